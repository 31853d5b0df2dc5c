"""For each rule, a random goal that is likely to fail at a point, and arguments that the rule is likely to accept."""

from contextlib import suppress
from fractions import Fraction

from proofcheck.kernel.algebra.normal import opaque_form
from proofcheck.kernel.goals import Goal, defined
from proofcheck.kernel.language.conditions import for_all
from proofcheck.kernel.language.terms import (
    FALSE,
    ONE,
    RELATIONS,
    ZERO,
    Statement,
    Term,
    bind,
    call,
    relation,
    substitute,
    subterms,
    variable,
)
from proofcheck.kernel.rules.boxes import Pieces, halves
from proofcheck.syntax import read_statement

from . import drawing, oracle
from .drawing import SMOOTH, N, X, Y, written
from .oracle import NoValue

I, J = variable("i"), variable("j")  # noqa: E741
SET, MEASURE = Term("space", (), "X"), Term("space", (), "mu")
EXACT = ["add", "sub", "sub", "mul", "mul", "div", "abs", "floor", "max"]  # no rounding, so ties are decided
LEMMAS = {
    name: read_statement(text)
    for name, text in {
        "tangent": "ln(x) <= x/y - 1 + ln(y) for x > 0, y > 0",
        "whole": "0*x <= n^2 - n for n integer",
        "squares": "sum(i in X, a[i])^2 <= sum(i in X, 1)*sum(j in X, a[j]^2)",
        "weights": "sum(i in 1..n, x*a[i]) <= n*x*y for n integer, n >= 0, x >= 0, all(i in 1..n, a[i] <= y)",
        "mass": "integral(i in mu, a[i]) <= 1 for integral(i in mu, 1) == 1, all(i in mu, 0 <= a[i] <= 1)",
    }.items()
}
_SQUARES = bind("prod", "i", SET, Term("entry", (I,), "a") ** 2)
LEMMAS["product"] = Statement(relation(_SQUARES + X**2, ">=", 0))
MAKERS = {}


def makes(*rules, among=MAKERS):
    def register(maker):
        among.update(dict.fromkeys(rules, maker))

    return register


def small(draw, leaves=(X, Y, N)):
    return drawing.term(draw, draw.randint(0, 2), leaves, draw.choice([EXACT, EXACT, drawing.EVERY]))


def sign(draw):
    return draw.choice([">", ">="])


def claim(draw):
    return relation(small(draw), draw.choice(RELATIONS), small(draw))


def goal_at(draw, at, conclusion=FALSE, *more):
    return Goal(drawing.hypotheses(draw, at, EXACT), conclusion).assuming(*more)


def only_just_false(draw, f, at):
    """f is above its own value at the point, or above a little more."""
    with suppress(NoValue):
        value = oracle.value(f, at)
        if oracle.is_exact(value) and draw.random() < 0.3:
            return relation(f, ">", written(value))
        return relation(f, sign(draw), written(drawing.nearby(value, 1, 2)))
    return relation(f, ">=", -1000)


@makes("evident")
def _(draw, at):
    return goal_at(draw, at, draw.choice([claim(draw), defined(small(draw)), call("integer", small(draw))])), ()


@makes("have")
def _(draw, at):
    return goal_at(draw, at), (claim(draw),)


@makes("weaken")
def _(draw, at):
    goal = goal_at(draw, at)
    return goal, (tuple(h for h in (*goal.hypotheses, claim(draw)) if draw.random() < 0.5),)


@makes("split")
def _(draw, at):
    return goal_at(draw, at), (small(draw), tuple(draw.sample(RELATIONS, draw.randint(1, 3))))


@makes("gap")
def _(draw, at):
    return goal_at(draw, at), (small(draw),)


@makes("eliminate")
def _(draw, at):
    return goal_at(draw, at, claim(draw)), (X, draw.choice([small(draw), Y, written(at["x"])]))


@makes("instance")
def _(draw, at):
    return goal_at(draw, at), (tuple(claim(draw) for _ in range(draw.randint(0, 2))), claim(draw), _values(draw))


def _values(draw):
    return tuple((x, small(draw)) for x in (X, Y, N) if draw.random() < 0.6)


@makes("lemma")
def _(draw, at):
    return goal_at(draw, at), (draw.choice(sorted(LEMMAS)), _values(draw))


@makes("product")
def _(draw, at):
    a, b = small(draw), small(draw)
    return goal_at(draw, at, relation(draw.choice([a * b, a * b, small(draw)]), sign(draw), 0)), ((a, b),)


@makes("parts")
def _(draw, at):
    a = small(draw)
    return goal_at(draw, at, relation(a + small(draw), sign(draw), 0)), (a,)


@makes("increasing")
def _(draw, at):
    a, b = small(draw), small(draw)
    function = draw.choice(["ln", "exp", "atan", "asin", "erfc", "cos", "cbrt", "Phi", draw.choice(drawing.EXPONENTS)])
    return goal_at(draw, at, relation(draw.choice([a, a, small(draw)]), sign(draw), b)), (function, a, b)


@makes("envelope")
def _(draw, at):
    x = small(draw)
    function = draw.choice([call("erfc", x), call("lngamma", x), call("polygamma", draw.randint(0, 4), x)])
    return goal_at(draw, at), (function, draw.randint(0, 6))


def _on_a_line(draw, at):
    bounds = tuple(drawing.bounds(draw, "x", at, strict=0.9))
    f = drawing.term(draw, draw.randint(1, 3), (X, X, X, Y), SMOOTH)
    others = drawing.bounds(draw, "y", at)
    return Goal((*others, *bounds[draw.random() < 0.1 :]), only_just_false(draw, f, at)), (X, bounds, ())


def _length(draw):
    return draw.choice([0, 0, 2, 4])


@makes("monotone")
def _(draw, at):
    goal, line = _on_a_line(draw, at)
    return goal, (*line, draw.choice(["<", "<=", ">", ">="]), _length(draw))


@makes("hill")
def _(draw, at):
    goal, line = _on_a_line(draw, at)
    weight = draw.choice([ONE, ONE, -ONE, X, small(draw)])
    return goal, (*line, weight, draw.choice(["<", "<="]), _length(draw), _length(draw))


@makes("critical")
def _(draw, at):
    goal, line = _on_a_line(draw, at)
    return goal, (*line, _length(draw), _length(draw))


@makes("bisect")
def _(draw, at):
    goal = goal_at(draw, at, only_just_false(draw, drawing.term(draw, 3, (X, X, Y)), at))
    pieces, cuts = Pieces(goal, (X, Y)), ""
    pending = [pieces.whole]
    while pending:
        if len(cuts) > 40 or pieces.settled(box := pending[-1]):
            cuts, pending = cuts + ".", pending[:-1]
        else:
            which = draw.randint(0, 1)
            cuts, pending[-1:] = cuts + str(which), reversed(halves(box, (X, Y)[which]))
    return goal, ((X, Y), 53, cuts)


@makes("bisect_models")
def _(draw, at):
    reaches = {x: draw.choice([Fraction(1, 1024), Fraction(1, 16), 1]) for x in (X, Y)}
    bounds = [relation(x, ">=", written(at[x.label] - draw.choice([0, 1]) * reach)) for x, reach in reaches.items()]
    bounds += [relation(x, "<=", written(at[x.label] + reach)) for x, reach in reaches.items()]
    f = drawing.term(draw, 3, (X, X, Y), SMOOTH)
    goal = goal_at(draw, at, only_just_false(draw, f, at), *bounds)
    if draw.random() < 0.3:  # a true goal, so that the rule also accepts some
        goal = goal._replace(conclusion=relation(f, ">", -1000))
    words = [str(draw.randint(0, 1)) * 2**k for k in range(draw.randint(0, 5))]
    return goal, ((X, Y), " ".join([*words, "." * 2 ** len(words)]))


# Sums. Indices are often named like free variables, to provoke captures.


def whole(draw):
    return draw.choice([ZERO, ONE, ONE, N, N, N + 1, N - 2, written(3), X, ONE / X])


def domain(draw, named=0.25):
    return SET if draw.random() < named else call("range", whole(draw), whole(draw))


def body(draw, *indices):
    leaves = [*indices, X, N, *(Term("entry", (index,), name) for index in indices for name in "ab")]
    return drawing.term(draw, draw.randint(0, 2), leaves, EXACT)


def a_sum(draw, over=None, *outer, products=0.2):
    """Or at times a product, which a rule must refuse unless it holds of products too."""
    index, over = draw.choice([I, I, J, X, N]), over or domain(draw)
    op = "integral" if over is MEASURE else "prod" if draw.random() < products else "sum"
    return bind(op, index.name, over, body(draw, index, *outer))


def range_sum(draw):
    return a_sum(draw, domain(draw, named=0))


def for_every(draw):
    index = draw.choice([I, X, N])
    return for_all(index.label, domain(draw), relation(body(draw, index), draw.choice(RELATIONS), body(draw, index)))


def combination(draw, over):
    return tuple((draw.choice([ONE, small(draw)]), a_sum(draw, over)) for _ in range(draw.randint(0, 2)))


@makes("renamed")
def _(draw, at):
    fact = relation(total := a_sum(draw), draw.choice(RELATIONS), ONE)
    other = draw.choice([opaque_form(total), Term(draw.choice(["sum", "prod"]), total.args, draw.choice("ijxn"))])
    return goal_at(draw, at, relation(other, fact.label[0], ONE), fact), (fact,)


@makes("mentioned")
def _(draw, at):
    fact = draw.choice([for_every(draw), Term("implies", (claim(draw), claim(draw))), defined(a_sum(draw))])
    return goal_at(draw, at, defined(draw.choice([t for t in subterms(fact) if t.sort == "r"])), fact), (fact,)


@makes("transitive")
def _(draw, at):
    chain = Term("chain", tuple(small(draw) for _ in range(3)), tuple(draw.choices(RELATIONS, k=2)))
    return goal_at(draw, at, relation(chain.args[0], draw.choice(RELATIONS), chain.args[2])), (chain,)


@makes("fix")
def _(draw, at):
    return goal_at(draw, at, for_every(draw)), (draw.choice([I, J, X]),)


@makes("suppose")
def _(draw, at):
    return goal_at(draw, at, Term("implies", (claim(draw), claim(draw)))), ()


@makes("specialise")
def _(draw, at):
    fact = draw.choice([for_every(draw), Term("implies", (claim(draw), for_every(draw)))])
    return goal_at(draw, at, FALSE, fact), (fact, (whole(draw),))


@makes("induction")
def _(draw, at):
    return goal_at(draw, at, relation(body(draw, N), sign(draw), body(draw, N))), (N, whole(draw))


@makes("summable", "domains")
def _(draw, at):
    return goal_at(draw, at), (draw.choice([a_sum(draw), a_sum(draw), a_sum(draw, MEASURE), for_every(draw)]),)


@makes("dominated")
def _(draw, at):
    return goal_at(draw, at), (a_sum(draw, MEASURE), combination(draw, MEASURE), combination(draw, MEASURE))


@makes("termwise")
def _(draw, at):
    over = draw.choice([domain(draw), domain(draw), MEASURE])
    return goal_at(draw, at), (combination(draw, over), draw.choice(["<", "<=", "==", "!="]), combination(draw, over))


@makes("one_term", "peel")
def _(draw, at):
    return goal_at(draw, at), (range_sum(draw), whole(draw))


@makes("exchange")
def _(draw, at):
    index = draw.choice([I, N])
    inner = a_sum(draw, draw.choice([domain(draw), MEASURE, call("range", ONE, index)]), index)
    return goal_at(draw, at), (bind(draw.choice(["sum", "sum", "prod"]), index.name, domain(draw), inner),)


@makes("count")
def _(draw, at):
    op = draw.choice(["sum", "sum", "prod"])
    return goal_at(draw, at), (bind(op, "i", domain(draw, named=0), draw.choice([ONE, ONE, I])),)


@makes("unroll")
def _(draw, at):
    return goal_at(draw, at), (range_sum(draw), draw.randint(0, 3))


@makes("reindex")
def _(draw, at):
    total, offset, mirrored = range_sum(draw), whole(draw), draw.randint(0, 1)
    first, last = total.args[0].args
    ends = [offset - last, offset - first] if mirrored else [first - offset, last - offset]
    ends[draw.randint(0, 1)] += draw.choice([0, 0, 0, 1])
    return goal_at(draw, at), (total, call("range", *ends), offset, mirrored)


@makes("telescope")
def _(draw, at):
    return goal_at(draw, at), (range_sum(draw),)


@makes("factorwise")
def _(draw, at):
    over = domain(draw)
    left, right = (tuple(a_sum(draw, over, products=0.95) for _ in range(draw.choice([0, 1, 1, 2]))) for _ in "lr")
    return goal_at(draw, at), (left, draw.choice(["<=", "<=", "<=", "==", "<"]), right)


@makes("log_product")
def _(draw, at):
    return goal_at(draw, at), (a_sum(draw, products=0.9),)


@makes("family_lemma")
def _(draw, at):
    index = draw.choice([I, J, X])
    pairs = [
        *_values(draw),
        (Term("entry", (index,), "a"), substitute(body(draw, index, J), {"j": draw.choice([N, X])})),
        (SET, domain(draw)),
        (MEASURE, domain(draw)),
        (Term("entry", (index,), "mu"), draw.choice([ONE, ONE / N, body(draw, index)])),
    ]
    return goal_at(draw, at), (draw.choice(["squares", "weights", "mass", "product"]), tuple(draw.sample(pairs, 4)))


def junk(draw, argument):
    """Something else in an argument's place, or in the place of one of its parts."""
    if isinstance(argument, tuple) and argument and draw.random() < 0.6:
        k = draw.randrange(len(argument))
        return (*argument[:k], junk(draw, argument[k]), *argument[k + 1 :])
    terms = [X, small(draw), claim(draw), a_sum(draw), a_sum(draw, MEASURE), for_every(draw), domain(draw)]
    odd = [Term("reals"), Term("extended"), call("extended_link", claim(draw)), call("polygamma", X, X)]
    return draw.choice([None, True, -1, 0, 3, 10**30, "", "<", "ln", "0..", (), (argument,), (X, X), *terms, *odd])
