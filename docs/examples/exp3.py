"""EXP3: with N arms and losses in [0, 1], the expected regret after T rounds is at most sqrt(2 T N ln N).

The learner draws the arm I[t] from p[t, .], sees that arm's loss alone, and runs Hedge on the estimates g.
"""

from hedge import MIXED, SIZES, WEIGHTS, potential

from proofcheck import Claim, Have, Step

one_round = Claim(
    "exp3-round",
    "ln(sum(i in 1..N, p[i]*exp(-eta*y[i]))) <= -eta*sum(i in 1..N, p[i]*y[i]) + eta^2/2*sum(i in 1..N, p[i]*y[i]^2)"
    " for N integer, N >= 2, eta > 0, all(i in 1..N, p[i] >= 0), sum(i in 1..N, p[i]) == 1, all(i in 1..N, y[i] >= 0)",
    note="exp(-x) <= 1 - x + x^2/2 for x >= 0, and ln(1 + x) <= x.",
)

second_order = Claim(
    "exp3-second-order",
    f"sum(t in 1..T, loss[t]) - sum(t in 1..T, l[t, k]) <= ln(N)/eta + eta/2*sum(t in 1..T, square[t]) for {SIZES},"
    " eta > 0, all(t in 1..T, all(i in 1..N, l[t, i] >= 0 and p[t, i] == w[t - 1, i]/W[t - 1]))",
    [
        Have(
            "all(t in 1..T, mixed[t] <= -eta*loss[t] + eta^2/2*square[t])",
            using=one_round.at({"p[i]": "p[t, i]", "y[i]": "l[t, i]"}),
        ),
        Have("sum(t in 1..T, mixed[t]) <= -eta*sum(t in 1..T, loss[t]) + eta^2/2*sum(t in 1..T, square[t])"),
        Step("<= ln(N)/eta + eta/2*sum(t in 1..T, square[t])", using=potential.at()),
    ],
    let=[
        *WEIGHTS,
        MIXED,
        "loss[t] = sum(i in 1..N, p[t, i]*l[t, i])",
        "square[t] = sum(i in 1..N, p[t, i]*l[t, i]^2)",
    ],
    note="Hedge's regret for any losses that are not negative.",
)

regret = Claim(
    "exp3-regret",
    f"E(sum(t in 1..T, l[t, I[t]])) - sum(t in 1..T, l[t, k]) <= sqrt(2*T*N*ln(N)) for {SIZES},"
    " all(t in 1..T, all(i in 1..N, 0 <= l[t, i] <= 1)), F filtration, I random, p random,"
    " all(t in 1..T, all(i in 1..N, p[t, i] == w[t - 1, i]/W[t - 1])), all(t in 1..T, I[t] in 1..N),"
    " all(t in 1..T, all(i in 1..N, P(I[t] == i | F[t - 1]) == p[t, i]))",
    [
        Have("all(t in 1..T, all(i in 1..N, p[t, i] > 0 and g[t, i] >= 0))"),
        Have(
            "all(t in 1..T, all(i in 1..N, E(g[t, i]) <= l[t, i]))",
            derivation=[Have("measurable(p[t, i], F[t - 1])"), Have("E(g[t, i] | F[t - 1]) == l[t, i]")],
            note="The estimates are unbiased, of which this half is needed.",
        ),
        Have("all(t in 1..T, sum(i in 1..N, p[t, i]*g[t, i]) == l[t, I[t]])", note="Their mean is the loss suffered."),
        Have("all(t in 1..T, sum(i in 1..N, p[t, i]*g[t, i]^2) <= sum(i in 1..N, g[t, i]))", note="The variance."),
        Have(
            "sum(t in 1..T, l[t, I[t]]) <= sum(t in 1..T, g[t, k]) + ln(N)/eta"
            " + eta/2*sum(t in 1..T, sum(i in 1..N, g[t, i]))",
            using=second_order.at({"l[t, i]": "g[t, i]"}),
        ),
        Step("<= ln(N)/eta + eta/2*sum(t in 1..T, sum(i in 1..N, l[t, i]))", note="Take expectations."),
        Step("<= ln(N)/eta + eta*T*N/2"),
        Step("== sqrt(2*T*N*ln(N))", note="The tuning."),
    ],
    let=[
        "eta = sqrt(2*ln(N)/(T*N))",
        "g[t, i] = ind(I[t] == i)*l[t, i]/p[t, i]",
        "w[t, i] = exp(-eta*sum(s in 1..t, g[s, i]))",
        "W[t] = sum(j in 1..N, w[t, j])",
    ],
    witness={
        **{"T": 1, "N": 2, "k": 1, "l[t, i]": 1, "Ω": 2, "Ω[k]": "1/2"},
        **{"I[1, 1]": 1, "I[1, 2]": 2, "p[t, i, k]": "1/2"},
    },
    main=True,
)
