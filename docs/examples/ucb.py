"""UCB1 pulls a suboptimal arm at most 8 ln T/Delta^2 + 1 + pi^2/3 times on average, and the regret that follows.

There are K arms and T rounds. X[j, s] is the reward for pull number s of arm j, and I[t] the arm of round t. An arm
that has not been pulled has an infinite index, and ties are broken in any way. The proof is that of Auer, Cesa-Bianchi
and Fischer. It needs no independence between arms.
"""

from proofcheck import Claim, Have, Induction, Step

REWARDS = (
    "K integer, T integer, T >= 2, X random, all(j in 1..K, independent(s in 1..T, X[j, s])),"
    " all(j in 1..K, all(s in 1..T, 0 <= X[j, s] <= 1 and E(X[j, s]) == mu[j])),"
    " best in 1..K, all(j in 1..K, mu[j] <= mu[best])"
)
# An arm is pulled again only if every arm has been pulled, and none has a larger index.
RULE = (
    "I random, all(t in 1..T, I[t] in 1..K), all(t in 1..T, all(k in 1..K, all(j in 1..K,"
    " (N(j, t - 1) >= 1 and index(j, t) <= index(k, t) if I[t] == k and N(k, t - 1) >= 1))))"
)
PULLS = "N(j, t) = sum(u in 1..t, ind(I[u] == j))"
RADIUS = "c(t, s) = sqrt(2*ln(t)/s)"
DEFINITIONS = [
    PULLS,
    RADIUS,
    "mean(j, s) = sum(r in 1..s, X[j, r])/s",
    "index(j, t) = mean(j, N(j, t - 1)) + c(t, N(j, t - 1))",
    "Delta[j] = mu[best] - mu[j]",
]
# Three rounds with sure rewards, 1/2 for the first arm and 1 for the second.
TWO_ARMS = {
    "K": 2,
    "T": 3,
    "best": 2,
    "i": 1,
    "mu[j]": "j/2",
    "Ω": 1,
    "Ω[w]": 1,
    "X[j, s, w]": "j/2",
    "I[t, w]": "min(t, 2)",
}

late_pulls = Claim(
    "ucb-late-pulls",
    "N(i, T) <= l + 1 + late(T) for T integer, T >= 0, l >= 0",
    Induction(
        "T",
        0,
        step=[
            Have("late(T) >= 0"),
            Step("== N(i, T) + ind(I[T + 1] == i)"),
            Step("<= l + 1 + late(T) + ind(I[T + 1] == i and N(i, T) >= l)"),
        ],
    ),
    let=[PULLS, "late(n) = sum(t in 1..n, ind(I[t] == i and N(i, t - 1) >= l))"],
    note="All but l + 1 pulls of an arm are made when it has had l already.",
)

small_radius = Claim(
    "ucb-small-radius",
    "2*c(t, s) <= gap for 1 <= t <= T, gap > 0, s > 0, s >= 8*ln(T)/gap^2",
    let=RADIUS,
    note="After 8 ln T/gap^2 pulls, the confidence interval is no longer than the gap.",
)

ucb_regret = Claim(
    "ucb-regret",
    f"E(N(i, T)) <= 8*ln(T)/Delta[i]^2 + 1 + pi^2/3 for {REWARDS}, {RULE}, i in 1..K, Delta[i] > 0",
    [
        Have("all(t in 1..T, all(s in 1..t, P(upper(t, s) <= mu[best]) <= 1/t^4))", note="Hoeffding's inequality."),
        Have("all(t in 1..T, all(s in 1..t, P(lower(t, s) >= mu[i]) <= 1/t^4))", note="And for the other tail."),
        Have(
            "all(t in 1..T, (exists(s in 1..t, upper(t, s) <= mu[best]) or exists(s in 1..t, lower(t, s) >= mu[i])"
            " if I[t] == i and N(i, t - 1) >= l))",
            derivation=[
                Have("N(i, t - 1) in 1..t, N(best, t - 1) in 1..t", note="Both arms have been pulled."),
                Have("index(best, t) <= index(i, t)", note="The rule."),
                Have(
                    "2*c(t, N(i, t - 1)) <= Delta[i]",
                    using=small_radius.at(s="N(i, t - 1)", gap="Delta[i]"),
                    note="Arm i has had enough pulls.",
                ),
                Have(
                    "index(best, t) <= mu[best] or lower(t, N(i, t - 1)) >= mu[i]",
                    note="Or else the gap would be less than twice the radius.",
                ),
            ],
            note="A late pull means that the best arm is underestimated, or that arm i is overestimated.",
        ),
        Step(
            "<= l + 1 + sum(t in 1..T, P(I[t] == i and N(i, t - 1) >= l))",
            using=late_pulls.at(l="l"),
            note="Set the first l + 1 pulls aside.",
        ),
        Step(
            "<= l + 1 + sum(t in 1..T,"
            " sum(s in 1..t, P(upper(t, s) <= mu[best])) + sum(s in 1..t, P(lower(t, s) >= mu[i])))",
            note="The union bound, over the number of pulls.",
        ),
        Step("<= l + 1 + sum(t in 1..T, 2/t^3)", note="The two tails."),
        Step("<= l + 1 + pi^2/3", note="The series of 1/t^2 has the sum pi^2/6."),
    ],
    let=[
        *DEFINITIONS,
        "l = 8*ln(T)/Delta[i]^2",
        "upper(t, s) = mean(best, s) + c(t, s)",
        "lower(t, s) = mean(i, s) - c(t, s)",
    ],
    witness=TWO_ARMS,
    main=True,
)

ucb_total_regret = Claim(
    "ucb-total-regret",
    "E(sum(t in 1..T, mu[best] - mu[I[t]])) <= sum(i in Worse, 8*ln(T)/Delta[i] + (1 + pi^2/3)*Delta[i])"
    f" for {REWARDS}, {RULE}",
    [
        Have(
            "sum(t in 1..T, mu[best] - mu[I[t]]) == sum(i in Worse, Delta[i]*N(i, T))",
            derivation=Step("== sum(i in 1..K, Delta[i]*N(i, T))"),
            note="Group the rounds by the arm that is pulled.",
        ),
        Step("== E(sum(i in Worse, Delta[i]*N(i, T)))"),
        Step("== sum(i in Worse, Delta[i]*E(N(i, T)))", note="The mean is linear."),
        Step(
            "<= sum(i in Worse, Delta[i]*(8*ln(T)/Delta[i]^2 + 1 + pi^2/3))",
            using=ucb_regret.each("i in Worse"),
            note="The bound for each arm.",
        ),
    ],
    let=[*DEFINITIONS, "Worse = {j in 1..K: Delta[j] > 0}"],
    witness=TWO_ARMS,
)
