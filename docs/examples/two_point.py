"""Le Cam's two-point method: n samples cannot tell two close laws apart.

The samples are drawn independently from p or from q, two laws on a finite set X. On seeing the sample w, a test
answers "q" with probability test[w]. So it is any test at all, and may toss coins of its own.
"""

from proofcheck import Claim, Have, Step
from proofcheck.lemmas.probability.information import bretagnolle_huber_testing
from proofcheck.lemmas.sequences import kl_tensorisation, product_mass

MODEL = (
    "n integer, n >= 1, all(x in X, p[x] >= 0 and q[x] >= 0), sum(x in X, p[x]) == 1, sum(x in X, q[x]) == 1,"
    " KL < oo, all(w in Samples, 0 <= test[w] <= 1)"
)
DEFINITIONS = [
    "Samples = tuples(X, n)",
    "Pn(w) = prod(t in 1..n, p[w[t]])",
    "Qn(w) = prod(t in 1..n, q[w[t]])",
    "error_p = sum(w in Samples, test[w]*Pn(w))",
    "error_q = sum(w in Samples, (1 - test[w])*Qn(w))",
    "KL = sum(x in X, rel_entr(p[x], q[x]))",
]

two_point_lower_bound = Claim(
    "two-point-lower-bound",
    f"max(error_p, error_q) >= exp(-n*KL)/4 for {MODEL}",
    [
        Have(
            "sum(w in Samples, Pn(w)) == 1, sum(w in Samples, Qn(w)) == 1",
            using=[product_mass.at({"p[t, x]": "p[x]"}), product_mass.at({"p[t, x]": "q[x]"})],
            note="The sample has the law Pn, or the law Qn.",
        ),
        Have(
            "sum(w in Samples, rel_entr(Pn(w), Qn(w))) == n*KL",
            using=kl_tensorisation.at({"p[t, x]": "p[x]", "q[t, x]": "q[x]", "K[t]": "KL"}),
            note="The divergences of independent samples add up.",
        ),
        Step(">= (error_p + error_q)/2", note="The larger error is at least their average."),
        Step(
            ">= exp(-n*KL)/4",
            using=bretagnolle_huber_testing.at({"f[w]": "Pn(w)", "g[w]": "Qn(w)", "Z[w]": "test[w]"}, mu="Samples"),
            note="The Bretagnolle-Huber inequality.",
        ),
    ],
    let=DEFINITIONS,
    main=True,
)

two_point_samples = Claim(
    "two-point-samples",
    f"n*KL >= ln(1/(4*delta)) for {MODEL}, error_p <= delta, error_q <= delta",
    Have("exp(-n*KL)/4 <= delta", using=two_point_lower_bound.at()),
    let=DEFINITIONS,
    note="A test that errs with probability at most delta needs ln(1/(4 delta))/KL samples.",
)
