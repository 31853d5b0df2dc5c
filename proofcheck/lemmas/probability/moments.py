"""What the first two moments of a random variable say about it."""

from proofcheck.claims.claim import Cases, Claim, Have, Step

STEP = "Library, moments"

markov = Claim(
    "markov",
    "P(X >= t) <= E(X)/t for X random, X >= 0, t > 0",
    Have("ind(X >= t) <= X/t"),
    step=STEP,
    note="Markov's inequality.",
)

chebyshev = Claim(
    "chebyshev",
    "P(abs(X - E(X)) >= t) <= Var(X)/t^2 for X random, t > 0",
    [Have("ind(abs(X - E(X)) >= t) <= (X - E(X))^2/t^2"), Step("<= E((X - E(X))^2)/t^2")],
    step=STEP,
    note="Chebyshev's inequality.",
)

cantelli = Claim(
    "cantelli",
    "P(X - E(X) >= t) <= v/(v + t^2) for X random, Var(X) <= v, t >= 0, v + t^2 > 0",
    [
        Have("v >= 0", derivation=[Step(">= E((X - E(X))^2)")]),
        Have("ind(X - E(X) >= t) <= (t*(X - E(X)) + v)^2/(v + t^2)^2"),
        Step("<= E((t*(X - E(X)) + v)^2)/(v + t^2)^2"),
        Step("== (t^2*Var(X) + v^2)/(v + t^2)^2"),
    ],
    step=STEP,
    note="Cantelli's inequality, the one-sided form of Chebyshev's.",
)

jensen = Claim(
    "jensen",
    "f(E(X)) <= E(f(X)) for X random, f function, convex(f)",
    Have("f(E(X)) + grad(f, E(X))*(X - E(X)) <= f(X)", note="A convex function lies above its tangents."),
    step=STEP,
    note="Jensen's inequality.",
)

cauchy_schwarz = Claim(
    "cauchy-schwarz",
    "E(X*Y)^2 <= E(X^2)*E(Y^2) for X random, Y random",
    [
        Have("E(X^2) >= 0, E(Y^2) >= 0"),
        Have("all(c in (-oo, oo), 2*c*E(X*Y) <= E(X^2) + c^2*E(Y^2))", derivation=Have("2*c*X*Y <= X^2 + c^2*Y^2")),
        Cases(
            {
                "E(Y^2) > 0": Have("2*best*E(X*Y) <= E(X^2) + best^2*E(Y^2)"),
                "E(Y^2) == 0, E(X*Y) == 0": [],
                "E(Y^2) == 0, E(X*Y) != 0": Have("2*large*E(X*Y) <= E(X^2) + large^2*E(Y^2)", note="This cannot be."),
            }
        ),
    ],
    let=["best = E(X*Y)/E(Y^2)", "large = (E(X^2) + 1)/E(X*Y)"],
    step=STEP,
    note="The Cauchy-Schwarz inequality.",
)

union_bound = Claim(
    "union-bound",
    "P(exists(i in 1..n, A[i])) <= sum(i in 1..n, P(A[i])) for n integer, A event",
    [Have("ind(exists(i in 1..n, A[i])) <= sum(i in 1..n, ind(A[i]))"), Step("<= E(sum(i in 1..n, ind(A[i])))")],
    step=STEP,
    note="The union bound.",
)

paley_zygmund = Claim(
    "paley-zygmund",
    "P(X > r*E(X)) >= (1 - r)^2*E(X)^2/E(X^2) for X random, E(X) >= 0, E(X^2) > 0, 0 <= r <= 1",
    [
        Have("c >= 0"),
        Have(
            "ind(X > r*E(X)) >= 2*c*(X - r*E(X)) - c^2*X^2",
            derivation=Cases({"X > r*E(X)": [Step("== 1"), Step(">= 2*c*X - c^2*X^2")], "X <= r*E(X)": Step("== 0")}),
        ),
        Step(">= E(2*c*(X - r*E(X)) - c^2*X^2)"),
        Step("== 2*c*(1 - r)*E(X) - c^2*E(X^2)"),
    ],
    let="c = (1 - r)*E(X)/E(X^2)",
    step=STEP,
    note="The Paley-Zygmund inequality.",
)

chernoff = Claim(
    "chernoff",
    "P(X >= t) <= exp(-l*t)*E(exp(l*X)) for X random, l >= 0",
    Have("ind(X >= t) <= exp(-l*t)*exp(l*X)"),
    step=STEP,
    note="Markov's inequality for exp(lX).",
)
