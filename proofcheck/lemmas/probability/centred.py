"""Hoeffding's inequality in the form to which the search brings a user's sum: with terms of mean at most 0."""

from proofcheck.claims.claim import Claim, Have, Step

from .hoeffding import hoeffding

hoeffding_centred = Claim(
    "hoeffding-centred",
    "P(sum(i in 1..n, X[i]) >= t) <= exp(-2*t^2/v) for n integer, n >= 0, X random, independent(i in 1..n, X[i]),"
    " all(i in 1..n, a[i] <= X[i] <= b[i]), all(i in 1..n, E(X[i]) <= 0), sum(i in 1..n, (b[i] - a[i])^2) <= v,"
    " v > 0, t >= 0",
    [
        Have("sum(i in 1..n, X[i]) <= sum(i in 1..n, X[i] - E(X[i]))"),
        Step("<= P(sum(i in 1..n, X[i] - E(X[i])) >= t)"),
        Step("<= exp(-2*t^2/v)", using=hoeffding.at()),
    ],
    step=hoeffding.step,
    note="Hoeffding's inequality for terms whose means are at most 0.",
)
