"""Hedge: exponential weights over N experts has regret at most sqrt(T ln(N)/2) after T rounds of losses in [0, 1]."""

from proofcheck import Claim, Have, Step

SIZES = "T integer, T >= 1, N integer, N >= 2, k in 1..N"
WEIGHTS = ["w[t, i] = exp(-eta*sum(s in 1..t, l[s, i]))", "W[t] = sum(j in 1..N, w[t, j])"]
MIXED = "mixed[t] = ln(sum(i in 1..N, p[t, i]*exp(-eta*l[t, i])))"

potential = Claim(
    "hedge-potential",
    f"sum(t in 1..T, mixed[t]) >= -eta*sum(t in 1..T, l[t, k]) - ln(N) for {SIZES},"
    " all(t in 1..T, all(i in 1..N, p[t, i] == w[t - 1, i]/W[t - 1]))",
    [
        Have(
            "all(t in 1..T, sum(i in 1..N, p[t, i]*exp(-eta*l[t, i])) == W[t]/W[t - 1])",
            derivation=Have("all(i in 1..N, w[t, i] == w[t - 1, i]*exp(-eta*l[t, i]))"),
            note="The update of the weights.",
        ),
        Step("== sum(t in 1..T, ln(W[t]) - ln(W[t - 1]))"),
        Step("== ln(W[T]) - ln(W[0])", note="The sum telescopes."),
        Have("W[0] == N"),
        Step(">= -eta*sum(t in 1..T, l[t, k]) - ln(N)", note="The total weight is at least that of expert k."),
    ],
    let=[*WEIGHTS, MIXED],
)

one_round = Claim(
    "hedge-round",
    "ln(sum(i in 1..N, p[i]*exp(-eta*y[i]))) <= -eta*sum(i in 1..N, p[i]*y[i]) + eta^2/8 for N integer, N >= 2,"
    " eta > 0, all(i in 1..N, p[i] >= 0), sum(i in 1..N, p[i]) == 1, all(i in 1..N, 0 <= y[i] <= 1)",
    note="Hoeffding's lemma, which the search takes from the library.",
)

regret = Claim(
    "hedge-regret",
    f"sum(t in 1..T, loss[t]) - sum(t in 1..T, l[t, k]) <= sqrt(T*ln(N)/2) for {SIZES},"
    " all(t in 1..T, all(i in 1..N, 0 <= l[t, i] <= 1))",
    [
        Have(
            "all(t in 1..T, mixed[t] <= -eta*loss[t] + eta^2/8)",
            using=one_round.at({"p[i]": "p[t, i]", "y[i]": "l[t, i]"}),
        ),
        Have("sum(t in 1..T, mixed[t]) <= -eta*sum(t in 1..T, loss[t]) + T*eta^2/8", note="Sum over the rounds."),
        Step("<= ln(N)/eta + eta*T/8", using=potential.at()),
        Step("== sqrt(T*ln(N)/2)", note="The tuning."),
    ],
    let=[
        "eta = sqrt(8*ln(N)/T)",
        *WEIGHTS,
        "p[t, i] = w[t - 1, i]/W[t - 1]",
        "loss[t] = sum(i in 1..N, p[t, i]*l[t, i])",
        MIXED,
    ],
    main=True,
)
