"""One record for each operator: what it takes, what it binds, and what the kernel takes for granted about it.

Formulas are in the strict spelling, and speak of the function's parameters. `functions.py` turns them into terms.
"""

from __future__ import annotations

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

REAL, CONDITION, DOMAIN = "r", "c", "d"  # the sorts of terms
NUMBER, NAME, SIGNS = "number", "name", "signs"  # what a term may carry besides its arguments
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

    binds: bool = False  # its arguments are a domain and a body, and its label is an index that the body may use
    opaque: bool = False  # algebra treats it as an unknown, and does not look inside
    scalar: bool = True  # it has nothing to do with families, sets or measures
    written_out: WrittenOut | None = None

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


def _aggregate(name: str, written_out: WrittenOut) -> Operator:
    """A binder with a real value. Its rules are in `kernel/rules/`."""
    return Operator(name, REAL, DOMAIN + REAL, NAME, binds=True, opaque=True, scalar=False, written_out=written_out)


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

_FAMILIES_AND_DOMAINS = (
    Operator("entry", REAL, "r+", NAME, opaque=True, scalar=False),  # p[i, j]
    _aggregate("sum", WrittenOut("add", empty=0)),
    _aggregate("prod", WrittenOut("mul", empty=1)),
    _aggregate("integral", WrittenOut("add", empty=0, weighted=True)),
    Operator("range", DOMAIN, "rr", scalar=False),  # a..b
    Operator("space", DOMAIN, "r*", NAME, scalar=False),  # a named set or measure: X, or mu[theta]
    Operator("reals", DOMAIN, "", scalar=False, in_claims=False),
)

_CONDITIONS = (
    Operator("chain", CONDITION, "rr+", SIGNS),  # a <= b < c
    Operator("integer", CONDITION, "r"),
    Operator("all", CONDITION, "dc", NAME, binds=True, scalar=False),
    Operator("extended", CONDITION, ""),  # the claim is read in the extended reals
    Operator("extended_link", CONDITION, "c", in_claims=False),  # a link whose sides may be infinite
    Operator("implies", CONDITION, "cc", in_claims=False),  # the second is defined and true wherever the first is
    Operator("member", CONDITION, "rd", scalar=False, in_claims=False),  # x in X
    Operator("finite", CONDITION, "", NAME, scalar=False, in_claims=False),  # every space of this name is finite
)

OPERATORS: Mapping[str, Operator] = MappingProxyType(
    {
        operator.name: operator
        for group in (_ARITHMETIC, _PRIMITIVE_FUNCTIONS, _DEFINED_FUNCTIONS, _FAMILIES_AND_DOMAINS, _CONDITIONS)
        for operator in group
    }
)
