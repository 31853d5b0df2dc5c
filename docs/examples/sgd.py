"""Stochastic gradient descent on a convex function: the averaged iterate has an expected error of D*G/sqrt(T) at most.

F[t] is what is known when the iterate x[t] has been computed. Given that, g[t] is an unbiased estimate of a
subgradient there. z is any point within D of the start, such as a minimiser.
Nothing is assumed to be integrable but the squared norm of g[t].
"""

from proofcheck import Claim, Have, Induction, Step

PATH = (
    "T integer, T >= 1, z vector, x vector, x random, g vector, g random, D > 0, norm(x[1] - z) <= D,"
    " all(t in 1..T, x[t + 1] == x[t] - eta*g[t]), G > 0, all(t in 1..T, E(norm(g[t])^2) <= G^2)"
)
MODEL = (
    f"{PATH}, f function, convex(f), F filtration,"
    " all(t in 1..T, measurable(x[t], F[t]) and E(g[t] | F[t]) == grad(f, x[t]))"
)
DISTANCE = "r(t) = E(norm(x[t] - z)^2)"
DEFINITIONS = [DISTANCE, "average = sum(t in 1..T, x[t])/T"]

sgd_linear_regret = Claim(
    "sgd-linear-regret",
    "sum(t in 1..T, E(dot(g[t], x[t] - z))) <= D^2/(2*eta) + eta*T*G^2/2"
    f" for {PATH}, eta > 0, all(t in 1..T + 1, r(t) < oo)",
    [
        Step("<= sum(t in 1..T, (r(t) - r(t + 1))/(2*eta) + eta*G^2/2)", note="The update, and the second moment."),
        Step("== (r(1) - r(T + 1))/(2*eta) + eta*T*G^2/2", note="The sum telescopes."),
        Step("<= D^2/(2*eta) + eta*T*G^2/2", note="The start is within D of z."),
    ],
    let=DISTANCE,
    note="This holds for any vectors g[t]. The next claim proves that the means r(t) are finite.",
)

sgd_any_step = Claim(
    "sgd-any-step",
    f"E(f(average)) - f(z) <= D^2/(2*eta*T) + eta*G^2/2 for {MODEL}, eta > 0",
    [
        Have(
            "all(t in 1..T, norm(x[t + 1] - z)^2 == norm(x[t] - z)^2 - 2*eta*dot(g[t], x[t] - z) + eta^2*norm(g[t])^2)",
            note="Expand the square.",
        ),
        Have("all(t in 1..T + 1, r(t) < oo)", derivation=Induction("t", 1), note="So each distance has a finite mean."),
        Have(
            "all(t in 1..T, E(dot(g[t], x[t] - z)) == E(dot(grad(f, x[t]), x[t] - z)))",
            note="The tower rule, since g[t] is unbiased.",
        ),
        Have(
            "all(t in 1..T, dot(grad(f, z), x[t] - z) + f(z) <= f(x[t]) <= f(z) + dot(grad(f, x[t]), x[t] - z))",
            note="Convexity. The lower bound only shows that f(x[t]) has a finite mean.",
        ),
        Step("<= sum(t in 1..T, E(f(x[t])) - f(z))/T", note="Jensen's inequality."),
        Step("<= sum(t in 1..T, E(dot(g[t], x[t] - z)))/T", note="Convexity and the tower rule, in each round."),
        Step("<= D^2/(2*eta*T) + eta*G^2/2", using=sgd_linear_regret.at()),
    ],
    let=DEFINITIONS,
)

sgd_rate = Claim(
    "sgd-rate",
    f"E(f(average)) - f(z) <= D*G/sqrt(T) for {MODEL}",
    Step("<= D^2/(2*eta*T) + eta*G^2/2", using=sgd_any_step.at(eta="eta")),
    let=[*DEFINITIONS, "eta = D/(G*sqrt(T))"],
    note="This step size makes the two terms equal.",
    main=True,
)
