"""From a link and its facts to a verdict."""

import pytest

from tests.engine.links.rows import checked, fact, lines, spelled

VECTORS = "x vector, z vector, g vector"
STEP = fact("x[k + 1] == x[k] - eta*g[k]", "definition", "k", VECTORS)
EXPANDED = "norm(x[t] - z)^2 - 2*eta*dot(g[t], x[t] - z) + eta^2*norm(g[t])^2"
FUNCTION = "x vector, z vector, f function"


@pytest.mark.parametrize(
    ("link", "facts", "given", "provided"),
    [
        ("K*ln(K) <= sqrt(K*T)*ln(K)", ["K >= 2", "T >= K", "eta > 0", "S <= T"], [1, 2], []),
        ("a/c + 1 == (a + c)/c", [], [], ["c > 0"]),
        ("eta*a + c <= eta*b + c", ["a <= b", "c <= 1"], [1], ["eta >= 0"]),
        ("x^2 > 9", ["x > 3"], [1], []),
        (f"norm(x[t + 1] - z)^2 == {EXPANDED} for {VECTORS}", [STEP], [1], []),
        ("sum(t in 1..T, a[t]) <= G*T for T integer", [fact("a[s] <= G for s >= 1", general="s")], [1], ["T >= 1"]),
        ("a[t] <= G + b^2", ["that T integer, all(t in 1..T, a[t] <= G)"], [1], ["t <= T", "t >= 1", "t integer"]),
        ("E(X*Y) == E(X)*E(Y) for X random, Y random", ["that X random, Y random, independent(X, Y)"], [1], []),
        ("P(A and B) == P(A | B)*P(B) for A event, B event", [], [], ["P(B) > 0"]),
        ("E(X*Y | F[1]) == X*E(Y | F[1]) for X random, Y random, F filtration", [], [], ["measurable(X, F[1])"]),
        ("sum(s in S, p[s]*a[s]) <= sum(s in S, p[s]*abs(a[s]))", [], [], ["all(s in S, p[s] >= 0)"]),
    ],
)
def test_a_settled_link_has_only_the_premises_that_it_needs(link, facts, given, provided):
    result = checked(link, *facts)
    assert (result.verdict, result.result) == ("conditional" if provided else "proved", "pass")
    assert lines(result) == given
    assert [it for it in spelled(result.provided) if it != "T integer"] == provided
    assert {*result.provided, *(it.condition for it in result.given)} <= {*result.statement.conditions}


def test_a_property_is_given_as_its_inequality():
    link = f"f(x) - f(z) <= norm(x - z)*G for {FUNCTION}"
    result = checked(link, "that f function, lipschitz(f, G)")
    assert result.verdict == "proved" and spelled(it.condition for it in result.given)[0].startswith("abs(f(")


def test_a_step_is_proved_through_the_parts_in_which_its_sides_differ():
    link = "c*prod(i in 1..n, E(exp(X[i]))) <= c*prod(i in 1..n, exp(s)) for X random, n integer, c > 0"
    assert checked(link, fact("E(exp(X[j])) <= exp(s) for X random", general="j")).verdict == "proved"


def test_a_supremum_is_provided_to_exist():
    result = checked("sup(f in F, A[f] + B[f]) <= sup(f in F, A[f]) + sup(f in F, B[f])")
    assert result.verdict == "conditional" and all(it.left is it.right for it in result.provided)


def test_overlapping_signs_of_one_family():
    assert checked("ln(W[T]/W[0]) == sum(t in 1..T, ln(W[t]/W[t - 1])) for T integer").verdict == "conditional"


@pytest.mark.parametrize(
    ("link", "facts", "fields"),
    [
        ("b <= b + c", [], {}),  # the side condition would be the link
        ("p + min(y, z) > 0", [], {}),
        ("min(i in 1..K, gap[i]) > 0 for K integer", [], {}),
        ("y >= 0", ["y == 2*w"], {}),
        ("(x + y)^2 >= x^2 + y^2", [], {"unsigned": ("x", "y")}),
        ("exp(x) - y <= 2*x", [fact("exp(x) <= y + 2*x", "cited")], {"goals": ["exp(x) - 2*x <= y"]}),
        ("y^2 <= -1 - z", ["y > 1", "y < 0"], {}),
        ("y <= z", ["a + b <= 1", "a + b >= 2", "y <= a", "z <= b"], {}),
        ("a[t] <= G", [fact("a[s] <= G for eta <= 1/L", "cited", "s")], {}),  # its guard is not met
        ("a[t + 1] <= G", ["a[t] <= G"], {}),  # it is said of one t
        ("E(X^2) == E(X*X)*2 - E(X)^2 for X random", [fact("E(c^2) == E(c)^2", "cited", "c")], {}),
        ("exp(y) >= 1 + 2*y + z - z", [fact("exp(w) >= 1 + 2*w", "reason", "w")], {}),
        ("x[k] <= 1 + y^2", ["x == 1"], {}),  # another x
    ],
)
def test_what_must_not_be_settled(link, facts, fields):
    assert checked(link, *facts, **fields).verdict in ("skipped", "suspect", "refuted")


@pytest.mark.parametrize("said", ["a*b <= c", "c >= b*a", "a*b < c"])
def test_a_repetition_is_skipped_with_its_place(said):
    result = checked("a*b <= c", "b > 0", said)
    assert (result.verdict, result.reason, lines(result)) == ("skipped", "repeats a hypothesis", [2])


def test_a_fact_with_other_letters_is_repeated_and_one_at_other_terms_is_applied():
    said = fact("h[t + 1] <= h[t]/2", "link", "t")
    assert checked("h[k + 1] <= h[k]/2", said).reason == "repeats an earlier link"
    assert checked("h[1] <= h[0]/2", said).verdict == "proved"


def test_a_stale_length_costs_no_other_fact():
    result = checked("sum(i in 1..n, c*a[i]) == c*S for n integer", "n == 24000", "S == sum(i in 1..n, a[i])")
    assert result.verdict == "proved" and lines(result) == [2]


@pytest.mark.parametrize(
    ("link", "rest", "needs"),
    [
        ("ln(y + z) + w <= ln(u + z) + w", "y <= u", ["u", "y"]),
        (
            "eta*sum(t in 1..T, norm(g[t])^2) <= eta*sum(t in 1..T, G^2) for g vector, T integer",
            "norm(g[t]) <= G",
            None,
        ),
        ("c - E(X) >= c - E(Y) for X random, Y random", "Y >= X", ["X", "Y"]),
        ("1/a <= 1/b", "b <= a", ["a", "b"]),
        ("f(a)*y <= f(a)*z for f function", None, None),  # the factor may be negative
    ],
)
def test_an_unsettled_link_says_what_it_comes_down_to(link, rest, needs):
    result = checked(link)
    assert result.verdict == "skipped" and spelled(filter(None, [result.comes_down_to])) == [rest] * bool(rest)
    assert needs is None or spelled(result.needs) == needs
