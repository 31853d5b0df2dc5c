"""Entropies of variables with finitely many values: Gibbs's inequality, submodularity and Fano's inequality.

A variable is a family on the space of a probability measure mu, and may stand for a tuple of others.
"""

from proofcheck.claims.claim import Cases, Claim, Have, Step

LETS = [
    "chance(a, x) = integral(y in mu, ind(a[y] == a[x]))",  # that a takes the value which it has at x
    "entropy(a) = integral(x in mu, -ln(chance(a, x)))",
]
MASS = "integral(x in mu, 1) == 1"
STEP = "Entropy"
ONE_POINT = {"mu": 1, "mu[1]": 1, "a[1]": 0}


def finitely_many(a: str) -> str:
    return f"{MASS}, eps > 0, all(x in mu, chance({a}, x) >= eps)"


def determines(given: str, a: str) -> str:
    """Each letter of `given` is a variable."""
    same = " and ".join(f"{name}[y] == {name}[x]" for name in given)
    return f"all(x in mu, all(y in mu, ({a}[y] == {a}[x] if {same})))"


def takes_values(a: str) -> str:
    return f"m integer, n integer, all(x in mu, {a}[x] in m..n)"


coarser_chance = Claim(
    "coarser-chance",
    f"chance(d, x) <= chance(a, x) <= 1 for {MASS}, all(y in mu, (a[y] == a[x] if d[y] == d[x]))",
    let=LETS,
    step=STEP,
    note="A function of d takes its value at least as often as d does.",
)

entropy_range = Claim(
    "entropy-range",
    f"0 <= entropy(d) <= -ln(eps) for {finitely_many('d')}",
    [Have("all(x in mu, chance(d, x) <= 1)"), Have("all(x in mu, 0 <= -ln(chance(d, x)) <= -ln(eps))")],
    let=LETS,
    step=STEP,
    note="An entropy is finite, and is not negative.",
)

bounded_fubini = Claim(
    "bounded-fubini",
    "integral(x in mu, integral(y in mu, g[x, y])) == integral(y in mu, integral(x in mu, g[x, y]))"
    f" for {MASS}, all(x in mu, all(y in mu, 0 <= g[x, y] <= B))",
    [
        Have("all(x in mu, 0 <= integral(y in mu, g[x, y]) <= B)"),
        Have("all(x in mu, 0 <= integral(y in mu, abs(g[x, y])) <= B)"),
        Have("all(y in mu, 0 <= integral(x in mu, g[x, y]) <= B)"),
    ],
    step=STEP,
)

one_value = Claim(
    "one-value",
    f"integral(x in mu, S[x]/chance(d, x)) <= 1 for {finitely_many('d')}, all(x in mu, 0 <= S[x] <= 1),"
    " all(x in mu, all(y in mu, S[x]*S[y] <= S[x]*ind(d[y] == d[x])))",
    [
        Have("0 <= size <= 1"),
        Have("all(x in mu, S[x]*size <= S[x]*chance(d, x))"),
        Have("all(x in mu, 0 <= S[x]/chance(d, x) <= S[x]/eps)"),
        Have("0 <= integral(x in mu, S[x]/chance(d, x)) <= size/eps"),
        Have("all(x in mu, size*(S[x]/chance(d, x)) <= S[x])"),
        Have("size*integral(x in mu, S[x]/chance(d, x)) <= size"),
    ],
    let=[*LETS, "size = integral(y in mu, S[y])"],
    step=STEP,
    note="A set on which d is constant is no more likely than that value of d.",
)

gibbs_conditional = Claim(
    "gibbs-conditional",
    f"entropy(d) - entropy(c) <= integral(x in mu, -ln(q[x])) for {finitely_many('d')}, {determines('d', 'c')},"
    " low > 0, all(x in mu, low <= q[x] <= 1),"
    " all(y in mu, integral(x in mu, ind(c[y] == c[x])*q[x]/chance(d, x)) <= 1)",
    [
        Have("all(x in mu, chance(d, x) <= chance(c, x) <= 1)", using=coarser_chance.at({"a[x]": "c[x]"})),
        Have("entropy(d) >= 0", using=entropy_range.at()),
        Have("entropy(c) >= 0", using=entropy_range.at({"d[x]": "c[x]"})),
        Have("all(x in mu, 0 <= -ln(q[x]) <= -ln(low))"),
        Have("all(x in mu, integral(y in mu, g[x, y]) == chance(c, x)*q[x]/chance(d, x))"),
        Have(
            "integral(x in mu, integral(y in mu, g[x, y])) <= 1",
            derivation=Step("== integral(y in mu, integral(x in mu, g[x, y]))", using=bounded_fubini.at(B="1/eps")),
        ),
        Have("all(x in mu, -ln(chance(d, x)) + ln(chance(c, x)) <= -ln(q[x]) + integral(y in mu, g[x, y]) - 1)"),
        Step("<= integral(x in mu, -ln(q[x])) + integral(x in mu, integral(y in mu, g[x, y])) - 1"),
    ],
    let=[*LETS, "g[x, y] = ind(c[y] == c[x])*q[x]/chance(d, x)"],
    step=STEP,
    note="q is the chance that some model gives to the value of d, once c is known.",
)

_DIAMOND = ", ".join(determines(*pair) for pair in (("d", "a"), ("d", "b"), ("a", "c"), ("b", "c"), ("ab", "d")))

same_value = Claim(
    "same-value",
    f"ind(b[u] == b[v]) <= ind(c[u] == c[v]) for u in mu, v in mu, {determines('b', 'c')}",
    step=STEP,
)

conditional_mass = Claim(
    "conditional-mass",
    f"integral(x in mu, B[x]*chance(a, x)/chance(d, x)) <= chance(c, w) for {finitely_many('d')},"
    " all(x in mu, 0 <= B[x] <= 1),"
    " all(z in mu, all(x in mu, S[z, x] <= ind(c[z] == c[w]))),"
    " all(z in mu, all(x in mu, all(y in mu, S[z, x]*S[z, y] <= S[z, x]*ind(d[y] == d[x]))))",
    [
        Have(
            "all(z in mu, integral(x in mu, g[x, z]) <= ind(c[z] == c[w]))",
            derivation=Cases(
                {
                    "c[z] == c[w]": Step("<= 1", using=one_value.at({"S[x]": "S[z, x]"})),
                    "c[z] != c[w]": Have(
                        "all(x in mu, 0 <= S[z, x] <= ind(c[z] == c[w]) <= 0), all(x in mu, S[z, x] == 0)"
                    ),
                }
            ),
        ),
        Have("all(x in mu, 0 <= chance(a, x) <= 1)"),
        Have("all(x in mu, all(z in mu, 0 <= g[x, z] <= 1/eps))"),
        Have("all(x in mu, integral(z in mu, g[x, z]) == B[x]*chance(a, x)/chance(d, x))"),
        Have(
            "integral(x in mu, integral(z in mu, g[x, z])) <= chance(c, w)",
            derivation=Step("== integral(z in mu, integral(x in mu, g[x, z]))", using=bounded_fubini.at(B="1/eps")),
        ),
        Step("== integral(x in mu, integral(z in mu, g[x, z]))"),
    ],
    let=[*LETS, "S[z, x] = B[x]*ind(a[z] == a[x])", "g[x, z] = S[z, x]/chance(d, x)"],
    step=STEP,
    note="If within an event B each value of a fixes d, and goes with one value of c.",
)

same_below = Claim(
    "same-below",
    "ind(b[w] == b[x])*ind(a[z] == a[x]) <= ind(c[z] == c[w]) for w in mu, x in mu, z in mu,"
    f" {determines('a', 'c')}, {determines('b', 'c')}",
    [
        Have("ind(b[w] == b[x]) <= ind(c[w] == c[x])", using=same_value.at(u="w", v="x")),
        Have("ind(a[z] == a[x]) <= ind(c[z] == c[x])", using=same_value.at({"b[x]": "a[x]"}, u="z", v="x")),
        Step("<= ind(c[w] == c[x])*ind(c[z] == c[x])"),
    ],
    step=STEP,
)

same_above = Claim(
    "same-above",
    f"S[x]*S[y] <= S[x]*ind(d[y] == d[x]) for x in mu, y in mu, {determines('ab', 'd')}",
    [
        Have("ind(a[y] == a[x])*ind(b[y] == b[x]) <= ind(d[y] == d[x])"),
        Step("<= S[x]*(ind(a[y] == a[x])*ind(b[y] == b[x]))"),
    ],
    let="S[v] = ind(b[w] == b[v])*ind(a[z] == a[v])",
    step=STEP,
)

same_chance = Claim(
    "same-chance",
    "ind(b[w] == b[x])*(p/chance(c, x)) == ind(b[w] == b[x])*p/chance(c, w) for chance(c, x) > 0, chance(c, w) > 0,"
    " ind(b[w] == b[x]) <= ind(c[w] == c[x])",
    Cases(
        {
            "c[w] == c[x]": Have("chance(c, x) == chance(c, w)"),
            "c[w] != c[x]": Have("ind(c[w] == c[x]) == 0, ind(b[w] == b[x]) == 0"),
        }
    ),
    let=LETS,
    step=STEP,
)

submodularity = Claim(
    "submodularity",
    f"entropy(d) + entropy(c) <= entropy(a) + entropy(b) for {finitely_many('d')}, {_DIAMOND}",
    [
        Have("all(x in mu, chance(d, x) <= chance(a, x) <= 1)", using=coarser_chance.at()),
        Have(
            "all(x in mu, chance(a, x) <= chance(c, x) <= 1)", using=coarser_chance.at({"d[x]": "a[x]", "a[x]": "c[x]"})
        ),
        Have("entropy(a) >= 0", using=entropy_range.at({"d[x]": "a[x]"})),
        Have("entropy(c) >= 0", using=entropy_range.at({"d[x]": "c[x]"})),
        Have("all(x in mu, eps <= q[x] <= 1)"),
        Have(
            "all(w in mu, integral(x in mu, ind(b[w] == b[x])*q[x]/chance(d, x)) <= 1)",
            derivation=[
                Have(
                    "all(x in mu, ind(b[w] == b[x])*q[x] == ind(b[w] == b[x])*chance(a, x)/chance(c, w))",
                    using=[same_value.at(u="w", v="x"), same_chance.at(p="chance(a, x)")],
                ),
                Have(
                    "integral(x in mu, ind(b[w] == b[x])*chance(a, x)/chance(d, x)) <= chance(c, w)",
                    using=[
                        same_below.each("z in mu", "x in mu"),
                        same_above.each("z in mu", "x in mu", "y in mu"),
                        conditional_mass.at({"B[x]": "ind(b[w] == b[x])"}),
                    ],
                ),
                Have(
                    "all(x in mu, ind(b[w] == b[x])*q[x]/chance(d, x)"
                    " == ind(b[w] == b[x])*chance(a, x)/chance(d, x)/chance(c, w))",
                    derivation=Step("== ind(b[w] == b[x])*chance(a, x)/chance(c, w)/chance(d, x)"),
                ),
                Have("all(x in mu, 0 <= ind(b[w] == b[x])*q[x]/chance(d, x) <= 1/eps)"),
                Step("== integral(x in mu, ind(b[w] == b[x])*chance(a, x)/chance(d, x))/chance(c, w)"),
            ],
        ),
        Have(
            "entropy(d) - entropy(b) <= integral(x in mu, -ln(q[x]))",
            using=gibbs_conditional.at({"c[x]": "b[x]"}, low="eps"),
        ),
        Have("integral(x in mu, -ln(q[x])) == entropy(a) - entropy(c)"),
    ],
    let=[*LETS, "q[x] = chance(a, x)/chance(c, x)"],
    step=STEP,
    note="H(X, Y, Z) + H(Z) ≤ H(X, Z) + H(Y, Z), with a = (X, Z), b = (Y, Z), c = Z and d = (X, Y, Z).",
)

cross_entropy = Claim(
    "cross-entropy",
    f"entropy(d) - entropy(c) <= integral(x in mu, -ln(r[c[x], a[x]])) for {finitely_many('d')}, {takes_values('a')},"
    f" {determines('d', 'c')}, {determines('ac', 'd')}, low > 0, all(x in mu, low <= r[c[x], a[x]] <= 1),"
    " all(y in mu, all(k in m..n, r[c[y], k] >= 0)), all(y in mu, sum(k in m..n, r[c[y], k]) <= 1)",
    [
        Have(
            "all(w in mu, integral(x in mu, ind(c[w] == c[x])*r[c[x], a[x]]/chance(d, x)) <= 1)",
            derivation=[
                Have(
                    "all(k in m..n, integral(x in mu, r[c[w], k]*S[w, k, x]/chance(d, x)) <= r[c[w], k])",
                    using=one_value.at({"S[x]": "S[w, k, x]"}),
                ),
                Have(
                    "all(x in mu, sum(k in m..n, r[c[w], k]*S[w, k, x]/chance(d, x))"
                    " == ind(c[w] == c[x])*r[c[x], a[x]]/chance(d, x))",
                    derivation=Step("== ind(c[w] == c[x])*r[c[w], a[x]]/chance(d, x)"),
                ),
                Have(
                    "integral(x in mu, sum(k in m..n, r[c[w], k]*S[w, k, x]/chance(d, x))) <= 1",
                    derivation=[
                        Step("== sum(k in m..n, integral(x in mu, r[c[w], k]*S[w, k, x]/chance(d, x)))"),
                        Step("<= sum(k in m..n, r[c[w], k])"),
                    ],
                ),
                Step("== integral(x in mu, sum(k in m..n, r[c[w], k]*S[w, k, x]/chance(d, x)))"),
            ],
        ),
        Step("<= integral(x in mu, -ln(r[c[x], a[x]]))", using=gibbs_conditional.at({"q[x]": "r[c[x], a[x]]"})),
    ],
    let=[*LETS, "S[w, k, x] = ind(c[w] == c[x])*ind(k == a[x])"],
    step=STEP,
    note="H(X | Y) is at most the mean of -ln r(Y, X), for any laws r(y, ·) on the alphabet of X.",
)

constant_entropy = Claim(
    "constant-entropy",
    f"entropy(c) == 0 for {MASS}, all(x in mu, c[x] == 0)",
    Have("all(x in mu, chance(c, x) == 1)"),
    let=LETS,
    step=STEP,
)

alphabet_size = Claim(
    "alphabet-size",
    f"entropy(a) <= ln(n - m + 1) for {finitely_many('a')}, {takes_values('a')}",
    [
        Have("m <= n", derivation=[Step("<= integral(x in mu, a[x])")]),
        Have("entropy(nothing) == 0", using=constant_entropy.at({"c[x]": "0"})),
        Step(
            "<= integral(x in mu, -ln(1/(n - m + 1)))",
            using=cross_entropy.at({"d[x]": "a[x]", "c[x]": "0", "r[y, k]": "1/(n - m + 1)"}, low="1/(n - m + 1)"),
        ),
    ],
    let=[*LETS, "nothing[x] = 0"],
    step=STEP,
    note="H(X) is at most the logarithm of the number of its values.",
)

event_times_constant = Claim(
    "event-times-constant",
    f"integral(x in mu, ind(a[x] == k)*z) == p*z for {MASS}, integral(y in mu, ind(a[y] == k)) == p",
    witness={**ONE_POINT, "k": 0, "p": 1, "z": 1},
    step=STEP,
)

entropy_formula = Claim(
    "entropy-formula",
    f"entropy(a) == -sum(k in m..n, rel_entr(p[k], 1)) for {finitely_many('a')}, {takes_values('a')},"
    " all(k in m..n, integral(y in mu, ind(a[y] == k)) == p[k])",
    [
        Have("all(k in m..n, p[k] >= 0)"),
        Have("all(x in mu, chance(a, x) == p[a[x]])"),
        Have(
            "all(k in m..n, integral(x in mu, ind(a[x] == k)*logarithm[k]) == rel_entr(p[k], 1))",
            derivation=Step("== p[k]*logarithm[k]", using=event_times_constant.at(z="logarithm[k]", p="p[k]")),
        ),
        Have(
            "all(x in mu, sum(k in m..n, ind(a[x] == k)*logarithm[k]) == ln(chance(a, x)))",
            derivation=Step("== logarithm[a[x]]"),
        ),
        Have(
            "sum(k in m..n, rel_entr(p[k], 1)) == integral(x in mu, sum(k in m..n, ind(a[x] == k)*logarithm[k]))",
            derivation=Step("== sum(k in m..n, integral(x in mu, ind(a[x] == k)*logarithm[k]))"),
        ),
        Have("entropy(a) >= 0", using=entropy_range.at({"d[x]": "a[x]"})),
        Step("== -integral(x in mu, sum(k in m..n, ind(a[x] == k)*logarithm[k]))"),
    ],
    witness={**ONE_POINT, "eps": 1, "m": 0, "n": 0, "p[0]": 1},
    let=[*LETS, "logarithm[k] = ln(p[k] + ind(p[k] == 0))"],
    step=STEP,
    note="H(X) is minus the sum of p ln p over the alphabet.",
)

GUESS = (
    f"{finitely_many('d')}, m < n, {takes_values('a')},"
    f" all(x in mu, c[x] in m..n), {determines('d', 'a')}, {determines('d', 'c')}, {determines('ac', 'd')}"
)
ERROR = "error = integral(y in mu, ind(a[y] != c[y]))"
ALIKE = Step("<= ind(a[y] == a[x])*ind(c[y] == c[x])")

fano_classical = Claim(
    "fano-classical",
    f"entropy(d) - entropy(c) <= h(error) + error*ln(n - m) for {GUESS}",
    [
        Have("0 <= error <= 1"),
        Have(
            "all(x in mu, all(y in mu, ind(d[y] == d[x]) <= ind(a[y] == a[x])*ind(c[y] == c[x])))",
            using=[same_value.at({"b[x]": "d[x]", "c[x]": f"{it}[x]"}, u="y", v="x") for it in "ac"],
        ),
        Have(
            "all(x in mu, eps/(n - m) <= r[c[x], a[x]] <= 1)",
            derivation=Cases(
                {
                    "a[x] == c[x]": [
                        Have("all(y in mu, ind(d[y] == d[x]) <= 1 - ind(a[y] != c[y]))", derivation=ALIKE),
                        Have("chance(d, x) <= 1 - error"),
                    ],
                    "a[x] != c[x]": [
                        Have("all(y in mu, ind(d[y] == d[x]) <= ind(a[y] != c[y]))", derivation=ALIKE),
                        Have("chance(d, x) <= error"),
                    ],
                }
            ),
        ),
        Have("all(y in mu, sum(k in m..n, r[c[y], k]) == 1)"),
        Have("all(x in mu, -ln(r[c[x], a[x]]) == -ind(a[x] != c[x])*if_wrong - (1 - ind(a[x] != c[x]))*if_right)"),
        Step("<= integral(x in mu, -ln(r[c[x], a[x]]))", using=cross_entropy.at(low="eps/(n - m)")),
        Step("== -error*if_wrong - (1 - error)*if_right"),
    ],
    let=[
        *LETS,
        ERROR,
        "r[v, k] = error/(n - m) + ind(k == v)*(1 - error - error/(n - m))",
        "if_wrong = ln(error/(n - m) + ind(error == 0))",
        "if_right = ln(1 - error + ind(error == 1))",
    ],
    step=STEP,
    note="H(X | Y) ≤ h(P(X ≠ Y)) + P(X ≠ Y) ln(M - 1), if X and Y take M values.",
)

fano_weakened = Claim(
    "fano-weakened",
    "h(p) + p*ln(M) <= ln(2) + p*ln(M + 1) for 0 <= p <= 1, M > 0",
    Have("h(p) <= ln(2), p*ln(M) <= p*ln(M + 1)"),
    step=STEP,
)

fano_classical_weak = Claim(
    "fano-classical-weak",
    f"entropy(d) - entropy(c) <= ln(2) + error*ln(n - m + 1) for {GUESS}",
    [
        Have("0 <= error <= 1"),
        Step("<= h(error) + error*ln(n - m)", using=fano_classical.at()),
        Step("<= ln(2) + error*ln(n - m + 1)", using=fano_weakened.at(p="error", M="n - m")),
    ],
    let=[*LETS, ERROR],
    step=STEP,
    note="H(X | Y) ≤ ln 2 + P(X ≠ Y) ln M.",
)

independent_entropies = Claim(
    "independent-entropies",
    f"entropy(d) == entropy(a) + entropy(b) for {finitely_many('d')}, {determines('d', 'a')}, {determines('d', 'b')},"
    f" {determines('ab', 'd')}, all(x in mu, integral(y in mu, both[x, y]) == chance(a, x)*chance(b, x))",
    [
        Have("all(x in mu, chance(d, x) <= chance(a, x) <= 1)", using=coarser_chance.at()),
        Have("all(x in mu, chance(d, x) <= chance(b, x) <= 1)", using=coarser_chance.at({"a[x]": "b[x]"})),
        Have("entropy(d) >= 0", using=entropy_range.at()),
        Have("entropy(a) >= 0", using=entropy_range.at({"d[x]": "a[x]"})),
        Have("entropy(b) >= 0", using=entropy_range.at({"d[x]": "b[x]"})),
        Have(
            "all(x in mu, chance(d, x) == chance(a, x)*chance(b, x))",
            derivation=Step("== integral(y in mu, both[x, y])"),
        ),
    ],
    let=[*LETS, "both[x, y] = ind(a[y] == a[x])*ind(b[y] == b[x])"],
    step=STEP,
    note="H(X, Y) = H(X) + H(Y) for independent X and Y.",
)
