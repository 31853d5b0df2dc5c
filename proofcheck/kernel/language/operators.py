"""One record for each operator: what it takes, what it binds, and what the kernel takes for granted about it.

Formulas are in the strict spelling, and speak of the function's parameters. `functions.py` turns them into terms.
"""

from __future__ import annotations

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

# The sorts of terms. A tuple is a value like any other: it is taken to be a real number that encodes it.
REAL, CONDITION, DOMAIN = "r", "c", "d"
INFINITE = "i"  # oo or -oo, as the end of an interval
APPROACH = "a"  # the x -> a of a limit
GROUP = "g"  # the random variables, or the one event, on one side of a bar
LAW = "l"  # a named distribution
MAPPING = "m"  # a term as a function of the outcome

NUMBER, NAME, SIGNS, ENDS = "number", "name", "signs", "ends"  # what a term may carry besides its arguments
RISING, FALLING = 1, -1


class WrittenOut(NamedTuple):
    """Over a finite domain, a binder is its terms joined by an associative and commutative operation."""

    operation: str
    empty: int  # its value over an empty domain
    weighted: bool = False  # each term is first multiplied by the weight that the measure gives its member


class Operator(NamedTuple):
    name: str
    sort: str
    takes: str  # its arguments' sorts, as a regular expression: "rr+" is two reals or more
    label: str | None = None
    in_claims: bool = True  # otherwise it arises only in proofs, and in the clauses of assumptions
    shorthand: bool = False  # `kernel/translation/` defines it by others, so no rule meets it
    spelled: str = ""  # its word in the strict spelling, if that is not its name

    binds: bool = False  # its arguments are a domain and a body, and its label is an index that the body may use
    opaque: bool = False  # algebra treats it as an unknown, and does not look inside
    scalar: bool = True  # it has nothing to do with families, sets or measures
    written_out: WrittenOut | None = None
    finite: bool = False  # it binds an index that runs over a finite domain

    # The rest is for functions and constants.
    parameters: tuple[str, ...] = ()
    domain: tuple[str, ...] = ()  # it is undefined wherever one of these fails
    definition: str | None = None  # within `domain`, this has its value, and is undefined exactly where it is
    smooth_form: str | None = None  # wherever this is defined, the function is smooth nearby and equal to it
    slope: str | None = None  # in the last parameter; wherever both are defined, the function is analytic
    direction: int = 0  # RISING or FALLING, if it is strictly monotone and its domain is an interval
    values: tuple[tuple[int, str], ...] = ()  # exact pairs (x, f(x)) of a monotone function
    open_range: tuple[str | None, str | None] = (None, None)  # its values lie strictly between these

    @property
    def is_function(self) -> bool:
        """Whether it is written `name(x, ...)`, with real arguments."""
        return bool(self.parameters)

    @property
    def arity(self) -> int:
        """The number of a function's arguments; for min and max, the least number."""
        return len(self.parameters)


def _function(name: str, parameters: str = "x", takes: str | None = None, **facts: Any) -> Operator:
    names = tuple(parameters.split(", "))
    return Operator(name, REAL, takes or REAL * len(names), parameters=names, **facts)


def _aggregate(name: str, written_out: WrittenOut | None = None, takes: str = "dr", **facts: Any) -> Operator:
    """A binder with a real value. Its rules are in `kernel/rules/`."""
    return _binder(name, REAL, takes, opaque=True, written_out=written_out, **facts)


def _binder(name: str, sort: str, takes: str, **facts: Any) -> Operator:
    return _structure(name, sort, takes, NAME, binds=True, **facts)


def _structure(name: str, sort: str, takes: str, label: str | None = None, **facts: Any) -> Operator:
    return Operator(name, sort, takes, label, scalar=False, **facts)


def _shorthand(name: str, sort: str, takes: str, label: str | None = None, **facts: Any) -> Operator:
    return _structure(name, sort, takes, label, shorthand=True, opaque=sort == REAL, **facts)


_ARITHMETIC = (
    Operator("number", REAL, "", NUMBER),  # a non-negative finite decimal
    Operator("variable", REAL, "", NAME),
    Operator("pi", REAL, ""),
    Operator("e", REAL, "", definition="exp(1)"),
    Operator("neg", REAL, "r"),
    Operator("add", REAL, "rr"),
    Operator("sub", REAL, "rr"),
    Operator("mul", REAL, "rr"),
    Operator("div", REAL, "rr"),
    Operator("pow", REAL, "rr"),  # 0^0 is 1, and a negative base needs an integer exponent
)

# Functions that the algebra knows for themselves.
_PRIMITIVE_FUNCTIONS = (
    _function("ln", domain=("x > 0",), slope="x^(-1)", direction=RISING, values=((1, "0"),)),
    _function("exp", slope="exp(x)", direction=RISING, values=((0, "1"),), open_range=("0", None)),
    _function("abs", slope="x/abs(x)"),
    _function("floor"),
    _function("min", "x, y", takes="rr+"),
    _function("max", "x, y", takes="rr+"),
    _function("sin", slope="cos(x)"),
    _function("cos", slope="-sin(x)"),
    _function(
        "asin",
        domain=("x >= -1", "x <= 1"),
        slope="(1 - x^2)^(-(1/2))",
        direction=RISING,
        values=((0, "0"), (1, "pi/2"), (-1, "-pi/2")),
    ),
    _function(
        "atan",
        slope="(1 + x^2)^(-1)",
        direction=RISING,
        values=((0, "0"), (1, "pi/4"), (-1, "-pi/4")),
        open_range=("-pi/2", "pi/2"),
    ),
    _function("erfc", slope="-2/pi^(1/2)*exp(-x^2)", direction=FALLING, values=((0, "1"),), open_range=("0", "2")),
    # 0 if a = 0. Otherwise it also needs b > 0.
    _function("rel_entr", "a, b", domain=("a >= 0", "b >= 0"), smooth_form="a*(ln(a) - ln(b))"),
    # Undefined at 0, -1, -2, ...
    _function("gamma", smooth_form="exp(lngamma(x))"),
    _function("lngamma", domain=("x > 0",), slope="polygamma(0, x)", in_claims=False),
    _function("polygamma", "order, x", domain=("x > 0",), slope="polygamma(order + 1, x)", in_claims=False),
    # For k = 0, 1, 2, ... it is n*(n - 1)*...*(n - k + 1)/k!, whatever n is. For any other k it is undefined if n is a
    # negative integer, and otherwise 0 if k is one. What is left is the quotient of factorials. Where only (n - k)! has
    # a pole, as in binomial(1/2, 3/2), the kernel says neither that it has a value nor that it has none.
    _function("binomial", "n, k", smooth_form="factorial(n)/(factorial(k)*factorial(n - k))"),
)

# Functions that are defined by others. An entry here is all that the kernel needs.
_DEFINED_FUNCTIONS = (
    _function("sqrt", definition="x^(1/2)"),
    # The real cube root. One of the two powers is 0, and neither has a negative base.
    _function(
        "cbrt",
        definition="max(x, 0)^(1/3) - max(-x, 0)^(1/3)",
        smooth_form="x/abs(x)^(2/3)",
        slope="cbrt(x)/(3*x)",
        direction=RISING,
    ),
    _function("log2", definition="ln(x)/ln(2)"),
    _function("ceil", definition="-floor(-x)"),
    _function("tan", definition="sin(x)/cos(x)"),
    _function("acos", definition="pi/2 - asin(x)"),
    _function("sinh", definition="(exp(x) - exp(-x))/2"),
    _function("cosh", definition="(exp(x) + exp(-x))/2"),
    _function("tanh", definition="1 - 2/(exp(2*x) + 1)"),
    _function("asinh", definition="ln(x + (x^2 + 1)^(1/2))"),
    _function("atanh", definition="(ln(1 + x) - ln(1 - x))/2"),
    _function("erf", definition="1 - erfc(x)"),
    _function("Phi", definition="erfc(-x/sqrt(2))/2", direction=RISING),  # the normal distribution function
    _function("factorial", definition="gamma(x + 1)"),
    _function("kl", "p, q", domain=("q > 0", "q < 1"), definition="rel_entr(p, q) + rel_entr(1 - p, 1 - q)"),
    _function("h", "p", definition="-rel_entr(p, 1) - rel_entr(1 - p, 1)"),  # the binary entropy, in nats
)

_AGGREGATES = (
    _aggregate("sum", WrittenOut("add", empty=0), finite=True),
    _aggregate("prod", WrittenOut("mul", empty=1), finite=True),
    _aggregate("integral", WrittenOut("add", empty=0, weighted=True)),  # against a named measure, or Lebesgue's
    _aggregate("maximum", spelled="max", finite=True),  # these four are undefined over an empty domain
    _aggregate("minimum", spelled="min", finite=True),
    _aggregate("sup"),
    _aggregate("inf"),
    _aggregate("series", spelled="sum"),  # over a..oo: the limit of the partial sums
    _aggregate("limit", takes="[ad]r"),  # of a function as x -> a, or of a sequence that is defined all over a..oo
    _aggregate("derivative", takes="ar"),  # at the point that x approaches
)

# Algebra treats these as unknowns. All but `ind` and `tuple` have a value wherever their arguments do.
_OPAQUE_VALUES = (
    _structure("entry", REAL, "r+", NAME, opaque=True),  # p[i, j]
    _structure("ind", REAL, "c", opaque=True),  # 1 where the condition holds, and 0 where its negation does
    _aggregate("tuple"),  # over a range; entries are numbered from 1
    _structure("list", REAL, "r*", opaque=True, spelled="tuple"),  # the tuple of these entries
    _structure("at", REAL, "rr", opaque=True),  # l[t] for a tuple l; beyond its ends, nothing is known of the value
    _structure("length", REAL, "r", opaque=True),
    _structure("append", REAL, "rr", opaque=True),
    _shorthand("prefix", REAL, "rr"),  # the tuple of the first entries
    _shorthand("size", REAL, "d"),
)

_DOMAINS = (
    _structure("range", DOMAIN, "rr"),  # a..b
    _structure("onwards", DOMAIN, "r"),  # a..oo
    _structure("space", DOMAIN, "r*", NAME),  # a named set or measure: X, or mu[theta]
    _structure("interval", DOMAIN, "[ri][ri]", ENDS),  # its label says which ends are open: ("<", "<=") is (a, b]
    _structure("tuples", DOMAIN, "dr"),  # of that length, with entries in that domain
    _binder("subset", DOMAIN, "dc"),  # {x in D: c}
    _structure("reals", DOMAIN, "", in_claims=False),  # over which an assumption's variables range
    _shorthand("oriented", DOMAIN, "rr"),  # of an integral from a to b, which changes sign if b < a
    _structure("infinity", INFINITE, "", spelled="oo"),
    _structure("minus_infinity", INFINITE, "", spelled="-oo"),
    _structure("towards", APPROACH, "[ri]"),  # x -> a, from both sides if a is finite
    _structure("from_above", APPROACH, "r"),  # x -> a+
    _structure("from_below", APPROACH, "r"),  # x -> a-
)

_CONDITIONS = (
    Operator("chain", CONDITION, "rr+", SIGNS),  # a <= b < c
    Operator("integer", CONDITION, "r"),
    _structure("member", CONDITION, "rd"),  # x in X
    _structure("and", CONDITION, "cc+"),
    _structure("or", CONDITION, "cc+"),  # one part is defined and true, whatever the others are
    _structure("not", CONDITION, "c"),  # `conditions.negation` says what that means
    Operator("implies", CONDITION, "cc"),  # the second is defined and true wherever the first is
    _binder("all", CONDITION, "dc"),
    _binder("exists", CONDITION, "dc"),
    Operator("extended", CONDITION, ""),  # the claim is read in the extended reals
    Operator("extended_link", CONDITION, "c", in_claims=False),  # a link whose sides may be infinite
    _structure("finite", CONDITION, "", NAME, in_claims=False),  # every space of this name is finite
)

KINDS = ("random", "event", "discrete", "filtration", "vector", "function")
_NAMES = (
    *(_shorthand(kind, CONDITION, "", NAME) for kind in KINDS),  # X random
    _shorthand("definition", CONDITION, "r[rc]|dd"),  # a pattern, such as eta, W[t] or f(x), and what it stands for
    _shorthand("apply", REAL, "r+", NAME),  # f(x), for a function that is declared or defined
    _shorthand("occurs", CONDITION, "r"),  # an event that is declared or defined, written as its name alone
)

_PROBABILITY = (
    _shorthand("E", REAL, "rg?"),
    _shorthand("P", REAL, "cg?"),
    _shorthand("Var", REAL, "rg?"),
    _shorthand("Cov", REAL, "rrg?"),
    _shorthand("H", REAL, "gg?"),
    _shorthand("I", REAL, "ggg?"),
    _shorthand("group", GROUP, "c|r+"),
    _shorthand("measurable", CONDITION, "rr+"),  # with respect to F[t], or to the other variables
    # A claim writes these three of real terms. In a proof they are about mappings, which carry their measure.
    _structure("independent", CONDITION, "rr+|mm+"),  # mutually
    _binder("independent_family", CONDITION, "d[rm]", spelled="independent", finite=True),
    _structure("distributed", CONDITION, "r[rl]|m[ml]"),  # X ~ Y
    _binder("mapping", MAPPING, "dr", in_claims=False),  # (w in mu -> f), where f is defined all over mu
    _binder("conditional", CONDITION, "dd", in_claims=False),  # w -> K[w] is a conditional law of mu
    _structure("Bernoulli", LAW, "r"),
    _structure("Rademacher", LAW, ""),
    _structure("Binomial", LAW, "rr"),
    _structure("Poisson", LAW, "r"),
    _structure("Uniform", LAW, "rr"),
    _structure("Exponential", LAW, "r"),
    _structure("Normal", LAW, "rr"),
)

_VECTORS_AND_FUNCTIONS = (
    _shorthand("dot", REAL, "rr"),
    _shorthand("norm", REAL, "r"),
    _shorthand("grad", REAL, "r", NAME),  # the label is the function's name, here and below
    _shorthand("convex", CONDITION, "", NAME),
    _shorthand("strongly_convex", CONDITION, "r", NAME),
    _shorthand("smooth", CONDITION, "r", NAME),
    _shorthand("lipschitz", CONDITION, "r", NAME),
    _shorthand("increasing", CONDITION, "", NAME),
)

_ORDERS = (
    _shorthand("O", REAL, "r"),
    _shorthand("Omega", REAL, "r"),
    _shorthand("Theta", REAL, "r"),
    _shorthand("tends", CONDITION, "ra"),  # as T -> oo
)

_GROUPS = (_ARITHMETIC, _PRIMITIVE_FUNCTIONS, _DEFINED_FUNCTIONS, _AGGREGATES, _OPAQUE_VALUES, _DOMAINS, _CONDITIONS)
OPERATORS: Mapping[str, Operator] = MappingProxyType(
    {
        operator.name: operator
        for group in (*_GROUPS, _NAMES, _PROBABILITY, _VECTORS_AND_FUNCTIONS, _ORDERS)
        for operator in group
    }
)

# The domains that a binder takes, if not all.
DOMAINS_OF: Mapping[str, tuple[str, ...]] = MappingProxyType(
    {
        "integral": ("space", "interval", "oriented"),
        "series": ("onwards",),
        "limit": ("onwards", "towards", "from_above", "from_below"),
        "derivative": ("towards",),
        "tuple": ("range",),
        "mapping": ("space",),
        "conditional": ("space",),
    }
)
