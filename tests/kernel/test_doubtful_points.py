"""Points that must show nothing, or no more than they do."""

import pytest

from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.evidence import Evidence, Proof
from proofcheck.kernel.language.printer import show
from proofcheck.kernel.language.terms import call
from proofcheck.kernel.points import judge, left_to_prove
from proofcheck.kernel.replay import goals_at, replay
from proofcheck.kernel.translation.orders import GROWING
from proofcheck.syntax import read_statement
from tests.kernel.test_tables import NORMAL, table, values
from tests.kernel.writing import t

ZW = "Z random, W random"
TWO_NORMALS = NORMAL | {"W": call("Normal", 0, 1)}
WITH_A_COIN = table(["1/2", "1/2"], X=[0, 1]) | {"Z": call("Normal", 0, 1)}
PAIR = {"l": call("list", 1, 2)}
EVIDENT = Proof("evident")


@pytest.mark.parametrize(
    ("text", "point"),
    [
        # Laws that are drawn from
        ("0 > 1 for Z random", table(["1"]) | {"Z": call("Normal", 0, -1)}),
        ("E(Z) <= 0 for Z random", table(["1"]) | {"Z": call("Bernoulli", 1)}),
        ("ind(X > 0) >= 1 for X random, Z random", WITH_A_COIN | values("ω = 1")),
        ("E(Z/0) <= 0 for Z random, Z ~ Normal(0, 1), E(1/(X - X)) == 0 or 0 < 1, X random", WITH_A_COIN),
        ("0 > 1 for Z random, independent(Z, Z)", NORMAL),
        ("0 > 1 for Z random, X random, independent(Z*X - Z*(1 - X), X)", WITH_A_COIN),
        (f"0 > 1 for {ZW}, independent(ln(Z), W)", TWO_NORMALS),
        (f"0 > 1 for {ZW}, Z ~ 2*W", TWO_NORMALS),
        (f"0 > 1 for {ZW}, 2*Z ~ W", TWO_NORMALS),
        ("0 > 1 for Z random, 2*Z ~ Normal(0, 1)", NORMAL),
        ("0 > 1 for Z random, Z ~ Uniform(0, 1)", NORMAL),
        ("0 > 1 for Z random, X random, E(X | Z) == X", WITH_A_COIN),
        ("0 > 1 for X random, independent(i in 1..10^9, X[i])", table(["1"])),
        ("0 > 1 for X random, F filtration, measurable(X, F[-1])", table(["1"], X=[1])),
        # Tuples are no numbers
        ("l >= 3", PAIR),
        ("l + 1 >= 3", PAIR),
        ("0 > 1 for l <= m", PAIR | {"m": call("list", 1, 2)}),
        ("0 > 1 for l != 3", PAIR),
        ("sum(i in 1..1, l) == l", PAIR),
        ("E(X) == 0 for X random", table(["1"]) | {"X[1]": call("list", 1, 2)}),
        ("tuple(1, 2)[3/2] == 7", {}),
        ("length(l) == 7", values("l = 5")),
        # Values that are none
        ("x >= 1", {"x": call("Normal", 0, 1)}),
        ("x >= 1", {"x": t("0 < 1")}),
        ("a[1] >= 1", {"a[i]": t("b[i]"), "b[1]": t("0")}),
        ("a[1] >= 1", {"a[1]": t("sum(k in 1..oo, 1/k)")}),
    ],
)
def test_the_point_shows_nothing(text, point):
    judgement = judge(read_statement(text), point)
    assert judgement.outcome == "unclear" and not (judgement.admissible and text.startswith("0 > 1"))


@pytest.mark.parametrize(
    ("text", "point", "outcome"),
    [
        (
            "0 > 1 for X random, F filtration, measurable(X, F[1])",
            table(["1/2"] * 2, X=[0, 1]) | values("F[1, 1] = 0"),
            "outside",
        ),
        ("E(X)*sum(x in S, 1) == 1 for X random", table(["1"], X=[1]) | values("S = 3"), "violated"),
        ("tuple(1, 2) == tuple(1, 2, 3)", {}, "unclear"),
        ("0 > 1 for tuple(1, 2) == tuple(1, 2, 3)", {}, "outside"),
        ("0 > 1 for Z random, all(i in 1..2, i < 2)", NORMAL, "outside"),
        ("ind(0 < x < 1) == 0", values("x = 2"), "holds"),
        ("ind(1/x > 0 and 1 > 0) == 1", values("x = 0"), "undefined"),
        ("sum(l in tuples(0..1, x), 1) == 1", values("x = 1/2"), "undefined"),
        ("sum(l in tuples(0..1, x), 1) == 1", values("x = -1"), "undefined"),
    ],
)
def test_the_point_shows_just_this(text, point, outcome):
    assert judge(read_statement(text), point).outcome == outcome


def test_a_drawn_variable_may_be_undefined_on_a_null_set_only():
    assert judge(read_statement("1/x <= E(Z) for Z random"), NORMAL | values("x = 0")).outcome == "unclear"


@pytest.mark.parametrize(
    ("text", "point"),
    [
        ("0 > 1 for X random, all(k in 1..oo, E(X | X*k) == X)", table(["1/2"] * 2, X=[1, 2])),
        ("0 > 1 for all(x in S, x > 0)", values("S = 10^6")),
        ("ln(x) <= 0 for extended", values("x = 0")),
        ("0 > 1 for size({i in 1..2: all(x in (0, i), x < 1)}) == 0", {}),
        ("0 > 1 for sup(x in (0, 1), l) == 0", PAIR),
        ("0 > 1 for all(x in (0, 1), sum(y in {z in S: z > x}, 1) == 0)", values("S = 2")),
        ("0 > 1 for all(x in (0, 1), integral(y in mu[x], 1) == 0)", values("mu[s] = 1; mu[s, y] = s - 1")),
        ("0 > 1 for all(x in (0, 1), a[x] == 0)", values("a[1] = 0")),
        ("0 > 1 for all(x in (0, 1), tuple(x, 1) <= tuple(1, 1))", {}),
    ],
)
def test_nothing_can_be_proved_of_the_point(text, point):
    with pytest.raises(Rejected):
        left_to_prove(read_statement(text), point)


@pytest.mark.parametrize(
    ("text", "point", "left"),
    [
        ("0 > 1 for all(x in (0, 1), a[1/x] == 0)", values("a[i] = 0"), "all(u in (0, 1), 0 + 0*(1/u) == 0)"),
        ("0 > 1 for all(x in (0, 1), 0 < x)", {}, "all(u in (0, 1), 0 < u)"),
        ("0 > 1 for all(x in (0, 1), tuple(x) == tuple(1))", {}, "all(u in (0, 1), tuple(u) == tuple(1))"),
        ("0 > 1 for all(x in (0, 1), tuple(1) == tuple(x))", {}, "all(u in (0, 1), tuple(1) == tuple(u))"),
        ("0 > 1 for all(x in (0, 1), length(append(tuple(1), x)) == 2)", {}, "all(u in (0, 1), 0 <= 0)"),
        ("0 > 1 for ind(all(x in (0, 1), x < 1)) == 0", {}, "ind(all(u in (0, 1), u < 1)) == 0"),
        ("0 > 1 for sum(k in 1..oo, 0) == 1", {}, "sum(u in 1..oo, 0) == 1"),
        ("0 > 1 for sum(k in 1..oo, 1/k) + 1 == 0", {}, "sum(u in 1..oo, 1/u) + 1 == 0"),
        ("0 > 1 for all(l in tuples(1..oo, 1), length(l) == 1)", {}, "all(u in tuples(1..oo, 1), length(u) == 1)"),
    ],
)
def test_what_a_proof_must_still_show(text, point, left):
    assert list(map(show, left_to_prove(read_statement(text), point)[0])) == [left]


@pytest.mark.parametrize("claim", ["l == l", "l + 1 == 0", "sum(i in 1..2, l) == 0", "E(X) == 0 for X random"])
def test_a_claim_that_takes_a_tuple_for_a_number_is_not_written_out(claim):
    assert left_to_prove(read_statement(claim), PAIR | table(["1"]) | {"X[1]": PAIR["l"]})[1] is None


@pytest.mark.parametrize(
    ("text", "point", "outcome"),
    [
        ("x <= O(x) for x > 0", {"x": GROWING}, "admissible"),
        ("x <= O(x) for x > 0", {"x": GROWING}, "undefined"),
        ("x + y <= 1", values("x = 1"), "violated"),
        ("x <= 1", values("x = 1"), "holds"),
    ],
)
def test_an_outcome_that_cannot_be_checked(text, point, outcome):
    with pytest.raises(Rejected):
        goals_at(read_statement(text), point, outcome)


@pytest.mark.parametrize(
    ("text", "evidence"),
    [
        ("x <= 1", Evidence(None, None, Proof("violated", (0,)))),
        ("x <= 1 for x < x", Evidence(Proof("links", (), (EVIDENT,)), None, Proof("violated", (0,)))),
        ("x <= 1", Evidence(None, values("x = 2"), Proof("violated", (), (EVIDENT,)))),
        ("x <= O(x) for x > 0", Evidence(Proof("evident", (t("1"), t("1")), (EVIDENT,)), values("x = 1"))),
        ("x <= O(x) for x < x", Evidence(Proof("links", (t("1"), t("1")), (EVIDENT,)))),
    ],
)
def test_evidence_that_does_not_fit(text, evidence):
    with pytest.raises(Rejected):
        replay(read_statement(text), evidence, {})


def test_a_point_that_only_meets_the_conditions_serves_a_proof():
    statement = read_statement("a[x] <= a[x] for x > 0")
    assert replay(statement, Evidence(Proof("links", (), (EVIDENT,)), values("x = 1")), {}).verdict == "proved"
