"""Random goals and arguments for the rules of logic, extrema, tuples, and sums over subsets."""

from fractions import Fraction
from functools import partial

from proofcheck.kernel.language.terms import ONE, RELATIONS, ZERO, Term, bind, call, entry, relation, variable

from .arguments import MEASURE, SET, I, J, a_sum, body, domain, goal_at, makes, small, whole
from .drawing import N, X, Y

MAKERS = {}
makes = partial(makes, among=MAKERS)


def condition(draw, *indices, depth=2):
    """With connectives and quantifiers, and often with a part that is undefined."""
    op = draw.choice(["chain", "chain", "integer", "member", *["and", "or", "implies", "all", "exists"] * (depth > 0)])
    if op == "chain":
        sides = tuple(body(draw, *indices) for _ in range(draw.choice([2, 2, 2, 3])))
        return Term(op, sides, tuple(draw.choices(RELATIONS, k=len(sides) - 1)))
    if op in ("integer", "member"):
        return call(op, body(draw, *indices), *[SET] * (op == "member"))
    if op in ("all", "exists"):
        return quantified(draw, op, *indices, depth=depth - 1)
    return call(op, *(condition(draw, *indices, depth=depth - 1) for _ in "ab"))


def quantified(draw, op, *indices, depth=1):
    index = draw.choice([I, J, X, N])
    return bind(op, index.name, domain(draw), condition(draw, index, *indices, depth=depth))


def subset(draw):
    return quantified(draw, "subset", depth=0)


def any_set(draw):
    return draw.choice([domain, domain, subset])(draw)


@makes("exhibit")
def _(draw, at):
    return goal_at(draw, at, quantified(draw, "exists")), (whole(draw),)


@makes("obtain")
def _(draw, at):
    return goal_at(draw, at), (quantified(draw, "exists"), draw.choice([I, J, X, N]))


@makes("either")
def _(draw, at):
    return goal_at(draw, at), (call(draw.choice(["or", "or", "implies"]), condition(draw), condition(draw)),)


@makes("choose")
def _(draw, at):
    alternatives = call(draw.choice(["or", "or", "and"]), condition(draw), condition(draw))
    return goal_at(draw, at, alternatives), (draw.randint(0, 1),)


@makes("decide")
def _(draw, at):
    return goal_at(draw, at), (condition(draw),)


@makes("indicator")
def _(draw, at):
    return goal_at(draw, at), (condition(draw), draw.randint(0, 1))


def _changed(draw, term):
    """The same term, but for one part or label."""
    if term.op == "chain" and draw.random() < 0.3:
        return Term("chain", term.args, tuple(draw.choices(RELATIONS, k=len(term.signs))))
    if term.operator.binds and draw.random() < 0.3:
        return Term(term.op, term.args, draw.choice("ijxn"))
    if term.sort == "r" and (not term.args or draw.random() < 0.3):
        return draw.choice([term + ZERO, term, small(draw)])
    k = draw.randrange(len(term.args) or 1)
    return Term(term.op, tuple(_changed(draw, arg) if j == k else arg for j, arg in enumerate(term.args)), term.label)


@makes("congruent")
def _(draw, at):
    left = draw.choice([a_sum(draw, any_set(draw)), call("ind", condition(draw)), entry("a", small(draw)), small(draw)])
    return goal_at(draw, at, relation(left, draw.choice(["==", "==", "==", "<"]), _changed(draw, left))), ()


def _extremum(draw):
    index = draw.choice([I, J, X, N])
    return bind(draw.choice(["sup", "inf", "maximum", "minimum"]), index.name, any_set(draw), body(draw, index))


@makes("extreme")
def _(draw, at):
    return goal_at(draw, at), (_extremum(draw),)


@makes("tightest")
def _(draw, at):
    return goal_at(draw, at), (_extremum(draw), draw.choice([None, whole(draw), whole(draw)]), small(draw))


@makes("attained")
def _(draw, at):
    return goal_at(draw, at), (_extremum(draw), draw.choice([None, whole(draw), whole(draw)]))


@makes("only_term")
def _(draw, at):
    index, member = draw.choice([I, X, N]), whole(draw)
    flag = call("ind", relation(index, draw.choice(["==", "==", "<="]), draw.choice([member, ONE])))
    return goal_at(draw, at), (bind("sum", index.name, any_set(draw), flag * body(draw, index)), member)


@makes("restrict")
def _(draw, at):
    return goal_at(draw, at), (a_sum(draw, subset(draw)),)


@makes("absolute")
def _(draw, at):
    return goal_at(draw, at), (a_sum(draw, MEASURE),)


@makes("negligible")
def _(draw, at):
    f = draw.choice([ZERO, entry("a", I), call("ind", condition(draw, I, depth=0)), I - 2])
    g = draw.choice([f, ONE]) * body(draw, I)
    return goal_at(draw, at), (bind("integral", "i", MEASURE, f), bind("integral", "i", MEASURE, g))


@makes("fubini")
def _(draw, at):
    outer, inner = draw.choices([I, J, X], k=2)
    measure = draw.choice([MEASURE, SET, Term("space", (X,), "nu")])
    at.update({f"nu[{x}]": [Fraction(k) for k in (1, 2) if k != x] for x in (at["x"], 1, 2, 3)})
    inside = bind("integral", inner.name, measure, body(draw, inner, outer))
    return goal_at(draw, at), (bind("integral", outer.name, MEASURE, inside),)


def _length(draw):
    return draw.choice([ZERO, ONE, ONE + 1, ONE + 1, N, N - 1, X])


def _tuple(draw):
    listed = call("list", *(draw.choice([ONE, ONE, N, body(draw)]) for _ in range(draw.randint(0, 2))))
    index = draw.choice([I, N])
    built = bind("tuple", index.name, domain(draw, named=0), draw.choice([index, body(draw, index)]))
    return draw.choice([listed, listed, built, call("append", draw.choice([listed, built]), draw.choice([ONE, Y]))])


@makes("entries", "assemble")
def _(draw, at):
    return goal_at(draw, at), (_tuple(draw), call("tuples", any_set(draw), _length(draw)))


@makes("spell_out")
def _(draw, at):
    return goal_at(draw, at), (_tuple(draw), _length(draw))


def _over_tuples(draw, length):
    w = draw.choice([variable("w"), X, N])
    term = draw.choice([entry("b", w), entry("b", w) * X, call("length", w), ONE / entry("b", w)])
    return bind(draw.choice(["sum", "sum", "sum", "prod"]), w.name, call("tuples", any_set(draw), length), term)


@makes("no_entries")
def _(draw, at):
    return goal_at(draw, at), (_over_tuples(draw, draw.choice([ZERO, _length(draw)])),)


@makes("last_entry")
def _(draw, at):
    n = _length(draw) - draw.choice([0, 0, 1])
    return goal_at(draw, at), (_over_tuples(draw, n + draw.choice([1, 1, 1, 0])), n)
