"""Maximal inequalities. Each is an induction on the horizon, in which `hit(k)` says that the level is reached by k."""

from proofcheck.claims.claim import Cases, Claim, Have, Induction, Obtain, Step

from .independence import INDEPENDENT, PARTIAL_SUM, uncorrelated

STEP = "Library, maximal inequalities"
PROCESS = (
    "T integer, T >= 0, M random, F filtration, all(t in 0..T, measurable(M[t], F[t])), all(t in 0..T, M[t] >= 0),"
    " x > 0"
)
HIT = "hit(k) = ind(exists(t in 0..k, M[t] >= x))"
_AT_THE_START = Have(
    "hit(0)*(M[0] - x) >= 0",
    derivation=Cases({"hit(0) == 0": [], "hit(0) != 0": [Obtain("exists(r in 0..0, M[r] >= x)"), Have("r == 0")]}),
)

ville = Claim(
    "ville",
    f"P(exists(t in 0..T, M[t] >= x)) <= E(M[0])/x for {PROCESS}, all(t in 1..T, E(M[t] | F[t - 1]) <= M[t - 1])",
    [
        Have(
            "all(k in 0..T, E(stopped(k)) <= E(M[0]))",
            derivation=Induction(
                "k",
                0,
                base=[_AT_THE_START, Have("0 <= stopped(0) <= M[0]")],
                step=[
                    Have("E(stopped(k)) <= E(M[0])"),
                    Have("measurable(hit(k), F[k])"),
                    Have("E(M[k + 1] | F[k]) <= M[k]"),
                    Have("0 <= stopped(k + 1) <= onwards(k)"),
                    Have(
                        "E(onwards(k) | F[k]) <= stopped(k)",
                        derivation=Step("== x*hit(k) + (1 - hit(k))*E(M[k + 1] | F[k])"),
                    ),
                    Have("E(onwards(k)) <= E(stopped(k))"),
                    Step("<= E(onwards(k))"),
                ],
            ),
        ),
        Have("E(stopped(T)) <= E(M[0])"),
        Have("hit(T) <= stopped(T)/x"),
        Step("<= E(stopped(T))/x"),
    ],
    let=[HIT, "stopped(k) = x*hit(k) + (1 - hit(k))*M[k]", "onwards(k) = x*hit(k) + (1 - hit(k))*M[k + 1]"],
    step=STEP,
    note="Ville's inequality for a non-negative supermartingale, over a finite horizon.",
)

doob = Claim(
    "doob",
    f"P(exists(t in 0..T, M[t] >= x)) <= E(M[T])/x for {PROCESS}, all(t in 1..T, E(M[t] | F[t - 1]) >= M[t - 1])",
    [
        Have(
            "E(M[0]) >= 0",
            derivation=Cases(
                {"T == 0": [], "T >= 1": Have("0 <= M[0] <= E(M[1] | F[0]), E(E(M[1] | F[0])) == E(M[1])")}
            ),
            note="So that mean is finite too.",
        ),
        Have(
            "all(k in 0..T, E(hit(k)*(M[k] - x)) >= 0)",
            derivation=Induction(
                "k",
                0,
                base=_AT_THE_START,
                step=[
                    Have("E(hit(k)*(M[k] - x)) >= 0"),
                    Have("measurable(hit(k), F[k])"),
                    Have("E(M[k + 1] | F[k]) >= M[k]"),
                    Have("hit(k + 1)*(M[k + 1] - x) >= hit(k)*(M[k + 1] - x)"),
                    Have(
                        "E(hit(k)*(M[k + 1] - x) | F[k]) >= hit(k)*(M[k] - x)",
                        derivation=Step("== hit(k)*(E(M[k + 1] | F[k]) - x)"),
                    ),
                    Step(">= E(hit(k)*(M[k + 1] - x))"),
                    Step(">= E(hit(k)*(M[k] - x))"),
                ],
            ),
        ),
        Have("E(hit(T)*(M[T] - x)) >= 0"),
        Have("hit(T) <= (M[T] - hit(T)*(M[T] - x))/x"),
        Step("<= (E(M[T]) - E(hit(T)*(M[T] - x)))/x"),
    ],
    let=HIT,
    step=STEP,
    note="Doob's maximal inequality for a non-negative submartingale.",
)

kolmogorov = Claim(
    "kolmogorov",
    "P(exists(k in 1..n, abs(sum(i in 1..k, X[i])) >= x)) <= sum(i in 1..n, E(X[i]^2))/x^2"
    f" for {INDEPENDENT}, all(i in 1..n, E(X[i]) == 0), x > 0",
    [
        Have(
            "all(m in 0..n, E(stopped(m)) <= sum(i in 1..m, E(X[i]^2)))",
            derivation=Induction(
                "m",
                0,
                base=Have("stopped(0) == 0"),
                step=[
                    Have("E(stopped(m)) <= sum(i in 1..m, E(X[i]^2))"),
                    Have("-x <= running(m) <= x"),
                    Have("independent(running(m), X[m + 1])"),
                    Have("E(running(m)*X[m + 1]) == 0", using=uncorrelated.at(X="running(m)", Y="X[m + 1]")),
                    Have("S(m + 1) == S(m) + X[m + 1]"),
                    Have("0 <= stopped(m + 1) <= stopped(m) + 2*running(m)*X[m + 1] + X[m + 1]^2"),
                    Step("<= E(stopped(m)) + 2*E(running(m)*X[m + 1]) + E(X[m + 1]^2)"),
                    Step("<= sum(i in 1..m, E(X[i]^2)) + E(X[m + 1]^2)"),
                ],
            ),
        ),
        Have("E(stopped(n)) <= sum(i in 1..n, E(X[i]^2))"),
        Have("hit(n) <= stopped(n)/x^2"),
        Step("<= E(stopped(n))/x^2"),
    ],
    let=[
        PARTIAL_SUM,
        "hit(m) = ind(exists(r in 1..m, abs(S(r)) >= x))",
        "stopped(m) = x^2*hit(m) + (1 - hit(m))*S(m)^2",
        "running(m) = (1 - hit(m))*S(m)",
    ],
    step=STEP,
    note="Kolmogorov's maximal inequality.",
)
