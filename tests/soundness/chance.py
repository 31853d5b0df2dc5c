"""Random goals and arguments for the rules of conditioning, independence and laws, on the space of two coins."""

from fractions import Fraction
from functools import partial

from proofcheck.kernel.language.terms import ONE, ZERO, Term, bind, call, entry, variable

from . import drawing
from .arguments import EXACT, I, goal_at, makes, whole
from .drawing import N, X, Y

MAKERS = {}
makes = partial(makes, among=MAKERS)

W, K = variable("w"), variable("k")
SPACE = Term("space", (), "P")
OUTCOMES = list(map(Fraction, (1, 2, 3, 4)))
# The first coin, the second, their sum modulo 2, and a constant. With fair coins, any two are independent.
COLUMNS = ([0, 0, 1, 1], [0, 1, 0, 1], [0, 1, 1, 0], [2, 2, 2, 2])


def two_coins(p=Fraction(1, 2), q=Fraction(1, 2), labels=COLUMNS[0]):
    """The measure P, the variables V[1] to V[4], and the conditional law K given the labels."""
    chances = dict(zip(OUTCOMES, [(1 - p) * (1 - q), (1 - p) * q, p * (1 - q), p * q]))
    point = {"P": OUTCOMES} | {f"P[{w}]": chance for w, chance in chances.items()}
    for i, column in enumerate(COLUMNS, 1):
        point |= {f"V[{i}, {w}]": Fraction(x) for w, x in zip(OUTCOMES, column)}
    for w, label in zip(OUTCOMES, labels):
        point[f"K[{w}]"] = part = [v for v, other in zip(OUTCOMES, labels) if other == label]
        mass = sum(chances[v] for v in part)
        point |= {f"K[{w}, {v}]": chances[v] / mass if mass else Fraction(1, len(part)) for v in part}
    return point


def _on_coins(draw, at, *conclusion):
    goal = goal_at(draw, at, *conclusion)
    p, q = draw.choices([Fraction(1, 2)] * 3 + [Fraction(1, 3), Fraction(0)], k=2)
    at.update(two_coins(p, q, draw.choices(range(3), k=4)))
    if draw.random() < 0.2:  # then K is seldom a conditional law
        at[draw.choice(["K[1, 1]", "P[1]"])] = Fraction(1, 5)
    return goal


def _of_coins(draw, op, *columns):
    """An integral or a mapping, whose index may be named like a free variable."""
    w = draw.choice([W, W, X, N])
    leaves = [entry("V", ONE * column if isinstance(column, int) else column, w) for column in columns]
    body = draw.choice([*leaves, drawing.term(draw, draw.randint(1, 2), [*leaves, *leaves, X, Y], EXACT)])
    return bind(op, w.name, SPACE, body)


def _mean(draw):
    return _of_coins(draw, "integral", 1, 2, 3)


def _variable(draw, *columns):
    return _of_coins(draw, "mapping", *columns or draw.sample(range(1, 5), draw.choice([1, 1, 2])))


def _law(draw):
    w = draw.choice([W, W, X])
    return bind("conditional", w.name, SPACE, Term("space", (w,), "K"))


def _near_conditional_mean(draw, mean):
    exact = bind("integral", mean.index, Term("space", (variable("v"),), "K"), mean.body)
    return draw.choice([bind("integral", "v", SPACE, exact + draw.choice([0, 0, 1, -1])), _mean(draw)])


@makes("atoms")
def _(draw, at):
    return _on_coins(draw, at), (_law(draw),)


@makes("known")
def _(draw, at):
    return _on_coins(draw, at), (_law(draw), _mean(draw))


@makes("tower")
def _(draw, at):
    mean, sign = _mean(draw), draw.choice(["<=", "==", ">=", "!="])
    return _on_coins(draw, at), (_law(draw), mean, sign, _near_conditional_mean(draw, mean))


@makes("tonelli")
def _(draw, at):
    mean = _mean(draw)
    return _on_coins(draw, at), (_law(draw), mean, _near_conditional_mean(draw, mean))


def _plain(column):
    return bind("mapping", W.name, SPACE, entry("V", column, W))


def _indices(draw):
    return call("range", *sorted(draw.choices(range(1, 5), k=2)))


def _family(draw):
    index = draw.choice([I, I, N])
    return bind("independent_family", index.name, call("range", 1, draw.randint(1, 3)), _plain(index))


@makes("regroup")
def _(draw, at):
    goal = _on_coins(draw, at, call("independent", *(_variable(draw) for _ in range(draw.randint(2, 3)))))
    if draw.random() < 0.5:
        return goal, (_family(draw), tuple(_indices(draw) for _ in goal.conclusion.args))
    source = call("independent", *(_plain(ONE * column) for column in draw.sample(range(1, 5), 3)))
    return goal, (source, tuple(tuple(draw.sample(range(3), draw.randint(0, 2))) for _ in goal.conclusion.args))


@makes("regroup_family")
def _(draw, at):
    member = _variable(draw, *draw.sample([I, I, ONE, I + 1], draw.randint(1, 2)))
    target, k = bind("independent_family", "i", call("range", 1, whole(draw) + 1), member), draw.choice([K, K, N])
    group = call("range", draw.choice([k, k, ONE]), k + draw.choice([0, 0, 1]))
    return _on_coins(draw, at, target), (_family(draw), k, group)


@makes("factorise")
def _(draw, at):
    return _on_coins(draw, at), (call("independent", *(_variable(draw) for _ in range(draw.randint(2, 3)))),)


def _function(draw):
    return drawing.term(draw, draw.randint(0, 2), [X, X, Y, N], EXACT)


@makes("freeze")
def _(draw, at):
    fact = call("independent", _variable(draw), _variable(draw))
    return _on_coins(draw, at), (fact, X, draw.choice([Y, Y, N, X]), _function(draw))


@makes("image")
def _(draw, at):
    return _on_coins(draw, at), (call("distributed", _variable(draw), _variable(draw)), X, _function(draw))


@makes("transfer")
def _(draw, at):
    first, second = (entry("V", ONE * column, W) for column in (1, 2))
    p = draw.choice([ONE / 2, ONE / 2, ONE / 3, ZERO, X])
    laws = [
        (first, call("Bernoulli", p)),
        (first + second, call("Binomial", 2, p)),
        (first * 2 - 1, Term("Rademacher")),
    ]
    body, law = draw.choice([*laws, (first, _variable(draw))])
    fact = call("distributed", bind("mapping", W.name, SPACE, body), law)
    return _on_coins(draw, at), (fact, X, _function(draw), draw.randint(0, 1))
