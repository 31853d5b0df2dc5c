"""The meaning of terms, written a second time with fractions and mpmath. It shares no arithmetic with the kernel.

A value is an exact Fraction or a Rough number. Where rounding could change an answer, the answer is `Unsure`.
"""

import itertools
import math
from collections import Counter
from fractions import Fraction
from functools import cmp_to_key, reduce
from typing import NamedTuple

from mpmath import mp

from proofcheck.kernel.language.terms import links

mp = mp.clone()
mp.prec = 400
ROUNDING = mp.mpf(2) ** -370
SIGNS = {"<": {-1}, "<=": {-1, 0}, "==": {0}, "!=": {-1, 1}, ">=": {0, 1}, ">": {1}}
ZERO, ONE = Fraction(0), Fraction(1)


class NoValue(Exception):
    """The term is certainly undefined."""


class Unsure(Exception):
    """Rounding, or the size of a number, hides the answer."""


class Rough(NamedTuple):
    middle: object
    error: object


def rough(x):
    if isinstance(x, Rough):
        return x
    middle = mp.mpf(x.numerator) / x.denominator
    return Rough(middle, abs(middle) * ROUNDING)


def approximately(x):
    return rough(x).middle


def is_exact(*values):
    return all(isinstance(x, Fraction) and x.numerator.bit_length() + x.denominator.bit_length() < 8000 for x in values)


def sign(x):
    if isinstance(x, Fraction):
        return (x > 0) - (x < 0)
    if abs(x.middle) <= 1024 * x.error:
        raise Unsure
    return 1 if x.middle > 0 else -1


def need(condition):
    if not condition:
        raise NoValue


def add(x, y):
    if is_exact(x, y):
        return x + y
    (a, da), (b, db) = rough(x), rough(y)
    return Rough(a + b, da + db + abs(a + b) * ROUNDING)


def neg(x):
    return -x if isinstance(x, Fraction) else Rough(-x.middle, x.error)


def sub(x, y):
    return add(x, neg(y))


def mul(x, y):
    if x == 0 or y == 0:
        return ZERO
    if is_exact(x, y):
        return x * y
    (a, da), (b, db) = rough(x), rough(y)
    return Rough(a * b, abs(a) * db + abs(b) * da + da * db + abs(a * b) * ROUNDING)


def div(x, y):
    need(sign(y) != 0)
    return mul(x, 1 / y if isinstance(y, Fraction) else smooth(lambda t: 1 / t, y))


def differ(x, y):
    """Whether two values are certainly not the same."""
    try:
        return sign(sub(x, y)) != 0
    except Unsure:
        return False


def smooth(function, x, largest=mp.inf):
    """The error is estimated by moving the argument through its own error."""
    middle, error = rough(x)
    if abs(middle) > largest or abs(mp.mag(middle or 1)) > 10**30 or error > abs(middle) * 2**-40 + 2**-200:
        raise Unsure
    value, moved = function(middle), function(middle + error)
    if not all(isinstance(v, mp.mpf) and mp.isfinite(v) for v in (value, moved)):
        raise Unsure
    return Rough(value, 4 * abs(moved - value) + abs(value) * ROUNDING + error**2 * abs(value))


def through(function, exact, largest=mp.inf):
    """A function with the given exact values."""
    return lambda x: Fraction(exact[x]) if x in exact else smooth(function, x, largest)


exp = through(mp.exp, {0: 1}, 1e25)
sin, cos = through(mp.sin, {0: 0}, 1e60), through(mp.cos, {0: 1}, 1e60)


def floor(x):
    if isinstance(x, Fraction):
        return Fraction(math.floor(x))
    if abs(x.middle) > 1e80:
        raise Unsure
    nearest = Fraction(int(mp.nint(x.middle)))
    return nearest - (sign(sub(x, nearest)) < 0)


def is_integer(x):
    return floor(x) == x


def ln(x):
    need(sign(x) > 0)
    return ZERO if x == 1 else smooth(mp.log, x)


def power(x, y):
    if y == 0:
        return ONE
    if sign(x) == 0:
        need(sign(y) > 0)
        return ZERO
    if sign(x) < 0:
        need(is_integer(y))
        return mul(power(neg(x), y), Fraction(-1 if y % 2 else 1))
    if is_exact(x, y) and abs(y.numerator) <= 400 and y.denominator in (1, 2):
        root = x if y.denominator == 1 else Fraction(math.isqrt(x.numerator), math.isqrt(x.denominator))
        if root**y.denominator == x:
            return root**y.numerator
    return exp(mul(y, ln(x)))


def within_one(function, exact, closed):
    def inside(x):
        need(min(sign(sub(ONE, x)), sign(add(ONE, x))) >= (0 if closed else 1))
        if x in (1, -1) and x not in exact:
            return smooth(lambda _: function(int(x)), ONE)
        return through(function, exact)(x)

    return inside


def gamma(x):
    need(sign(x) > 0 or not is_integer(x))
    if isinstance(x, Fraction) and x.denominator == 1 and x < 500:
        return Fraction(math.factorial(int(x) - 1))
    return smooth(mp.gamma, x, 1e20)


def on_positives(function, x):
    need(sign(x) > 0)
    return smooth(function, x, 1e60)


def binomial(n, k):
    if is_integer(k) and k >= 0:  # the falling factorial, whatever n is
        if k <= 200:
            return reduce(mul, (div(sub(n, Fraction(j)), Fraction(j + 1)) for j in range(int(k))), ONE)
        if is_integer(n) and n < k:
            return ZERO if n >= 0 else mul(power(-ONE, k), binomial(k - n - 1, k))
    need(not is_integer(n) or n >= 0)
    if is_integer(k) and k < 0:
        return ZERO
    above = gamma(add(n, ONE))
    try:
        return div(above, mul(gamma(add(k, ONE)), gamma(add(sub(n, k), ONE))))
    except NoValue:  # the language leaves open whether a pole below the line is a zero
        raise Unsure from None


def rel_entr(a, b):
    need(sign(a) >= 0 and sign(b) >= sign(a))
    return ZERO if a == 0 else mul(a, ln(div(a, b)))


def kl(p, q):
    need(sign(q) > 0 and sign(sub(ONE, q)) > 0)
    return add(rel_entr(p, q), rel_entr(sub(ONE, p), sub(ONE, q)))


def log2(x):
    if isinstance(x, Fraction) and x > 0 and (x.numerator * x.denominator).bit_count() == 1:
        return Fraction(x.numerator.bit_length() - x.denominator.bit_length())
    return div(ln(x), ln(Fraction(2)))


def cbrt(x):
    if sign(x) < 0:
        return neg(cbrt(neg(x)))
    if is_exact(x):
        root = Fraction(*(int(mp.nint(mp.cbrt(whole))) for whole in x.as_integer_ratio()))
        if root**3 == x:
            return root
    return smooth(mp.cbrt, x)


def tan(x):
    return div(sin(x), cos(x))


_ORDER = cmp_to_key(lambda x, y: sign(sub(x, y)))
FUNCTIONS = {f.__name__: f for f in (add, sub, mul, div, neg, ln, log2, floor, gamma, binomial, rel_entr, kl, tan)} | {
    "pi": lambda: Rough(+mp.pi, 4 * ROUNDING),
    "e": lambda: exp(ONE),
    "pow": power,
    "exp": exp,
    "sin": sin,
    "cos": cos,
    "sqrt": lambda x: power(x, ONE / 2),
    "cbrt": cbrt,
    "Phi": through(mp.ncdf, {0: ONE / 2}, 1e12),
    "abs": lambda x: abs(x) if isinstance(x, Fraction) else Rough(abs(x.middle), x.error),
    "ceil": lambda x: -floor(neg(x)),
    "min": lambda *xs: min(xs, key=_ORDER),
    "max": lambda *xs: max(xs, key=_ORDER),
    "asin": within_one(mp.asin, {0: 0}, closed=True),
    "acos": within_one(mp.acos, {1: 0}, closed=True),
    "atanh": within_one(mp.atanh, {0: 0}, closed=False),
    "atan": through(mp.atan, {0: 0}),
    "asinh": through(mp.asinh, {0: 0}),
    "sinh": through(mp.sinh, {0: 0}, 1e25),
    "cosh": through(mp.cosh, {0: 1}, 1e25),
    "tanh": through(mp.tanh, {0: 0}, 1e25),
    "erf": through(mp.erf, {0: 0}, 1e12),
    "erfc": through(mp.erfc, {0: 1}, 1e12),
    "factorial": lambda x: gamma(add(x, ONE)),
    "h": lambda p: neg(add(rel_entr(p, ONE), rel_entr(sub(ONE, p), ONE))),
    "lngamma": lambda x: ZERO if x in (1, 2) else on_positives(mp.loggamma, x),
    "polygamma": lambda order, x: on_positives(lambda t: mp.psi(int(order), t), x),
}


class Entries(tuple):
    """A tuple of the language. Nothing is known of the number that encodes it."""


def number(x):
    if isinstance(x, Entries):
        raise Unsure
    return x


def equal(x, y):
    if isinstance(x, Entries) and isinstance(y, Entries):
        return len(x) == len(y) and all(map(equal, x, y))
    return sign(sub(number(x), number(y))) == 0


def exactly(x):
    """As text, which is the same for equal values."""
    if isinstance(x, Entries):
        return f"tuple({', '.join(map(exactly, x))})"
    if not is_exact(x):
        raise Unsure
    return str(x)


def entry(point, name, indices):
    """A point maps `x`, `p[1, 2]`, a set's name and a measure's weights to values, as the kernel's points do."""
    try:
        return point[f"{name}[{', '.join(map(exactly, indices))}]" if indices else name]
    except KeyError:
        raise Unsure from None


def members(domain, point, scope):
    """A named set is given by its size, or by a list of its members."""
    if domain.op == "subset":
        candidates = members(domain.domain, point, scope)
        return [k for k in candidates if _holds(domain.body, point, scope | {domain.index: k})]
    if domain.op == "tuples":
        letters, length = members(domain.left, point, scope), number(value(domain.right, point, scope))
        need(is_integer(length) and length >= 0)
        if length > 8 or len(letters) ** length > 300:
            raise Unsure
        return list(map(Entries, itertools.product(letters, repeat=int(length))))
    if domain.op not in ("range", "space"):
        raise Unsure
    ends = [value(arg, point, scope) for arg in domain.args]
    first, last = ends if domain.op == "range" else (ONE, entry(point, domain.label, ends))
    if isinstance(last, list):
        return last
    need(is_integer(number(first)) and is_integer(number(last)))
    if last - first > 300:
        raise Unsure
    return [Fraction(k) for k in range(int(first), int(last) + 1)]


def weights(measure, point, scope):
    indices = [value(arg, point, scope) for arg in measure.args]
    return {k: abs(entry(point, measure.label, [*indices, k])) for k in members(measure, point, scope)}


def value(term, point, scope=None):
    """`scope` holds the bound indices."""
    scope, seen = scope or {}, {}

    def walk(node):
        if node not in seen:
            seen[node] = _value(node, walk, point, scope)
        return seen[node]

    return walk(term)


def _value(term, walk, point, scope):
    if term.op == "number":
        return Fraction(int(term.label.p), int(term.label.q))
    if term.op == "variable" and term.label in scope:
        return scope[term.label]
    if term.op in ("variable", "entry"):
        return entry(point, term.label, [walk(arg) for arg in term.args])
    if term.op == "ind":
        return Fraction(_holds(term.argument, point, scope))
    if term.operator.binds:
        return _aggregate(term, point, scope)
    args = list(map(walk, term.args))
    return FUNCTIONS[term.op](*map(number, args)) if term.op in FUNCTIONS else _of_tuple(term.op, args)


def _of_tuple(op, args):
    if op == "list":
        return Entries(args)
    whole, last = args[0], args[-1]
    if not isinstance(whole, Entries) or op == "at" and not (is_exact(last) and last in range(1, len(whole) + 1)):
        raise Unsure
    return whole[int(last) - 1] if op == "at" else Fraction(len(whole)) if op == "length" else Entries((*whole, last))


def _aggregate(term, point, scope):
    terms = [value(term.body, point, scope | {term.index: k}) for k in members(term.domain, point, scope)]
    if term.op == "tuple":
        return Entries(terms)
    terms = list(map(number, terms))
    if term.op == "prod":
        return reduce(mul, terms, ONE)
    if term.op == "integral":
        terms = list(map(mul, weights(term.domain, point, scope).values(), terms))
    if term.op in ("sum", "integral"):
        return reduce(add, terms, ZERO)
    need(terms)
    return (max if term.op in ("maximum", "sup") else min)(terms, key=_ORDER)


def holds(condition, point, scope=None):
    """Whether the condition is defined and true."""
    try:
        return _holds(condition, point, scope or {})
    except NoValue:
        return False


def _holds(condition, point, scope):
    """True or False; or `NoValue` if it is neither."""
    op, args = condition.op, condition.args
    if op == "chain":
        sides = [value(side, point, scope) for side in args]
        each = zip(args, args[1:], sides, sides[1:], condition.label)
        return all(0 in SIGNS[relation] if a is b else _compares(x, relation, y) for a, b, x, y, relation in each)
    if op == "integer":
        return is_integer(number(value(args[0], point, scope)))
    if op == "member":
        x = value(args[0], point, scope)
        return any(equal(x, member) for member in members(args[1], point, scope))
    if op in ("and", "or"):
        return _joined(op == "or", [(part, scope) for part in args], point)
    if op in ("all", "exists"):
        each = [(args[1], scope | {condition.label: k}) for k in members(args[0], point, scope)]
        return _joined(op == "exists", each, point)
    if op == "not":
        return not _holds(args[0], point, scope)
    if op == "implies":
        return not holds(args[0], point, scope) or _holds(args[1], point, scope)
    if op == "finite":
        return True
    return _about_laws(condition, point, scope)


def _compares(x, relation, y):
    if relation in ("==", "!="):
        return equal(x, y) == (relation == "==")
    return sign(sub(number(x), number(y))) in SIGNS[relation]


def _joined(settling, parts, point):
    """One true part settles an `or`, and one false part an `and`, whatever the others are."""
    all_defined = True
    for part, scope in parts:
        try:
            if _holds(part, point, scope) == settling:
                return settling
        except NoValue:
            all_defined = False
    need(all_defined)
    return not settling


# Finite probability spaces, by the definitions. An outcome may have probability 0.


def _about_laws(condition, point, scope):
    op, args = condition.op, condition.args
    if op == "independent":
        return _independent([(mapping, scope) for mapping in args], point)
    if op == "independent_family":
        return _independent([(args[1], scope | {condition.label: k}) for k in members(args[0], point, scope)], point)
    if op == "distributed":
        return _law(args[0], point, scope) == _law(args[1], point, scope)
    if op == "conditional":
        return _is_conditional_law(condition, point, scope)
    raise Unsure  # the extended reals are not modelled


def _masses(pairs):
    found = Counter()
    for outcome, mass in pairs:
        found[outcome] += mass
    return +found


def _joint_law(mappings, point):
    """Of mappings on one space, each with its scope."""
    chances = weights(mappings[0][0].domain, point, mappings[0][1])
    need(sum(chances.values()) == 1)
    rows = [tuple(exactly(value(x.body, point, scope | {x.index: w})) for x, scope in mappings) for w in chances]
    return _masses(zip(rows, chances.values()))


def _law(term, point, scope):
    if term.op == "mapping":
        return _joint_law([(term, scope)], point)
    if term.op == "Rademacher":
        return _masses([(("1",), ONE / 2), (("-1",), ONE / 2)])
    if term.op not in ("Bernoulli", "Binomial"):
        return None  # no variable on a finite space has it
    n, p = [ONE, *(value(arg, point, scope) for arg in term.args)][-2:]
    if not is_exact(n, p) or n > 50:
        raise Unsure
    need(is_integer(n) and n >= 0 and 0 <= p <= 1)
    return _masses(((str(k),), math.comb(int(n), k) * p**k * (1 - p) ** (int(n) - k)) for k in range(int(n) + 1))


def _independent(mappings, point):
    if not mappings:
        return True
    joint, marginals = _joint_law(mappings, point), [_joint_law([mapping], point) for mapping in mappings]
    return all(
        joint[sum(values, ())] == math.prod(law[x] for law, x in zip(marginals, values))
        for values in itertools.product(*marginals)
    )


def _is_conditional_law(condition, point, scope):
    """The laws K[w] have mass 1, live on the parts of a partition, are one on each part, and mix to the measure."""
    whole = weights(condition.domain, point, scope)
    laws = {w: weights(condition.body, point, scope | {condition.index: w}) for w in whole}
    are_proper = all(w in law and all(laws.get(v) == law for v in law) for w, law in laws.items())
    mixture = _masses((v, whole[w] * mass) for w, law in laws.items() for v, mass in law.items())
    return are_proper and all(sum(law.values()) == 1 for law in (whole, *laws.values())) and mixture == +Counter(whole)


def outcome(conditions, claim, point):
    """What `judge` should say: "outside", "holds", "violated" or "undefined"; else "unclear"."""
    try:
        if not all(holds(link, point) for condition in conditions for link in links(condition)):
            return "outside"
        return "holds" if _holds(claim, point, {}) else "violated"
    except NoValue:
        return "undefined"
    except Unsure:
        return "unclear"


def fails(conditions, claim, point):
    return outcome(conditions, claim, point) in ("violated", "undefined")
