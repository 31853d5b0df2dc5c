"""To and from SymPy. SymPy simplifies as it builds, so a pole such as that of x/x is lost on its side."""

from collections.abc import Callable
from functools import partial, reduce
from typing import Any

import sympy
from flint import fmpq

from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.language.functions import definition
from proofcheck.kernel.language.operators import OPERATORS
from proofcheck.kernel.language.printer import show
from proofcheck.kernel.language.terms import (
    MINUS_OO,
    ONE,
    OO,
    PI,
    E,
    Statement,
    Term,
    bind,
    call,
    fold,
    interval,
    rational,
    relation,
    total,
    variable,
)

from .errors import ReadError
from .lets import written_out
from .reader import read_term
from .scope import Let
from .sets import between


def _rel_entr(a: Any, b: Any) -> Any:
    return a if a == 0 else a * sympy.log(a / b)


_SAME_NAME = (
    "exp floor sin cos tan asin acos atan sinh cosh tanh asinh atanh erf erfc gamma factorial binomial polygamma"
)
_FUNCTIONS = {name: getattr(sympy, name) for name in _SAME_NAME.split()}
_FUNCTIONS |= {"ln": sympy.log, "abs": sympy.Abs, "ceil": sympy.ceiling, "lngamma": sympy.loggamma}
_FUNCTIONS |= {"min": sympy.Min, "max": sympy.Max}
_OPS = {function: op for op, function in _FUNCTIONS.items()}
_WRITTEN_OUT = {"add": sympy.Sum, "mul": sympy.Product}
_AGGREGATES = {
    name: _WRITTEN_OUT[how.operation]
    for name, operator in OPERATORS.items()
    if (how := operator.written_out) and not how.weighted and how.operation in _WRITTEN_OUT
}
_RELATIONS = {"<=": sympy.Le, "<": sympy.Lt, ">=": sympy.Ge, ">": sympy.Gt, "==": sympy.Eq, "!=": sympy.Ne}
TO_SYMPY: dict[str, Callable[..., Any]] = _FUNCTIONS | {
    "pi": lambda: sympy.pi,
    "e": lambda: sympy.E,
    "add": lambda a, b: a + b,
    "sub": lambda a, b: a - b,
    "mul": lambda a, b: a * b,
    "div": lambda a, b: a / b,
    "pow": lambda a, b: a**b,
    "neg": lambda a: -a,
    "cbrt": lambda a: sympy.sign(a) * sympy.Abs(a) ** sympy.Rational(1, 3),  # SymPy's own cbrt is complex below 0
    "log2": lambda a: sympy.log(a, 2),
    "rel_entr": _rel_entr,
    "range": lambda low, high: (low, high),
    "onwards": lambda low: (low, sympy.oo),
    "oriented": lambda low, high: (low, high),
    "infinity": lambda: sympy.oo,
    "minus_infinity": lambda: -sympy.oo,
    "and": sympy.And,
    "or": sympy.Or,
    "not": sympy.Not,
    "implies": sympy.Implies,
    "ind": lambda condition: sympy.Piecewise((1, condition), (0, True)),
    "integer": lambda a: sympy.Contains(a, sympy.Integers, evaluate=False),
}
_SIDES = {"towards": "+-", "from_above": "+", "from_below": "-"}
_CONNECTIVES = {sympy.And: "and", sympy.Or: "or", sympy.Not: "not", sympy.Implies: "implies"}
_ASSUMPTIONS = {"positive": ">", "negative": "<", "nonnegative": ">=", "nonpositive": "<=", "nonzero": "!="}
_INFERRED = {"prime", "composite", "even", "odd", "irrational", "transcendental", "imaginary", "infinite"}


def to_sympy(thing: Term | Statement) -> Any:
    """Variables become real symbols, definitions are written out, and a statement with conditions an `Implies`."""
    if isinstance(thing, Term):
        return fold(thing, _to_sympy)
    lets = {term.left.name: Let.of(term) for term in thing.conditions if term.op == "definition"}
    terms = [term for term in (thing.claim, *thing.conditions) if term.op != "definition"]
    claim, *conditions = (to_sympy(written_out(term, lets)) for term in terms)
    return sympy.Implies(sympy.And(*conditions), claim, evaluate=False) if conditions else claim


def _to_sympy(term: Term, args: list[Any]) -> Any:
    match term.op:
        case "number":
            return sympy.Rational(int(term.value.p), int(term.value.q))
        case "variable":
            return sympy.Symbol(term.name, real=True)
        case "entry":
            return sympy.IndexedBase(term.name, real=True)[tuple(args)]
        case "chain":
            sides = zip(args, term.signs, args[1:])
            return sympy.And(*(_RELATIONS[sign](a, b, evaluate=False) for a, sign, b in sides))
        case "interval" | "towards" | "from_above" | "from_below":
            return tuple(args)
        case "integral" if term.domain.op == "interval":  # ours is 0 if it runs backwards
            low, high = args[0]
            return sympy.Integral(args[1], (sympy.Symbol(term.index, real=True), low, sympy.Max(high, low)))
        case "integral" | "series":
            kind = sympy.Sum if term.op == "series" else sympy.Integral
            return kind(args[1], (sympy.Symbol(term.index, real=True), *args[0]))
        case "limit" if term.domain.op in _SIDES:
            side = "+" if args[0][0].is_infinite else _SIDES[term.domain.op]
            return sympy.Limit(args[1], sympy.Symbol(term.index, real=True), args[0][0], side)
        case "derivative":
            index = sympy.Symbol(term.index, real=True)
            slope = sympy.Derivative(args[1], index)
            return slope if args[0][0] == index else sympy.Subs(slope, index, args[0][0])
        case op if op in _AGGREGATES:  # SymPy inverts one that runs backwards, where ours is empty
            low, high = args[0]
            return _AGGREGATES[op](args[1], (sympy.Symbol(term.index, real=True), low, sympy.Max(high, low - 1)))
    if term.op in TO_SYMPY:
        return TO_SYMPY[term.op](*args)
    if defined := definition(term):
        return fold(defined, _to_sympy, dict(zip(term.args, args)))
    raise ValueError(f"SymPy has no counterpart of '{term.op}'")


def from_sympy(expression: Any) -> Term:
    """The term or condition for a SymPy expression. A float is read as the decimal that it prints as."""
    _check(expression)
    try:
        return _from_sympy(expression)
    except Rejected as refusal:
        raise ReadError(f"{refusal} in {str(expression)[:200]}") from None


def _check(expression: Any) -> None:
    if not isinstance(expression, sympy.Basic):
        raise ReadError(f"expected a SymPy expression, not {type(expression).__name__}")
    names = [symbol.name for symbol in expression.free_symbols if isinstance(symbol, sympy.Symbol)]
    if twice := sorted({name for name in names if names.count(name) > 1}):
        raise ReadError(f"two different SymPy symbols are both named {twice[0]}")


def _from_sympy(it: Any) -> Term:
    if it.is_Rational:
        return rational(fmpq(it.p, it.q))
    if it.is_Float:
        return read_term(sympy.sstr(it, full_prec=False) if float(it) != it else repr(float(it)))
    if isinstance(it, sympy.Symbol):
        return variable(it.name)
    if it in (sympy.pi, sympy.E):
        return PI if it is sympy.pi else E
    if isinstance(it, sympy.Indexed):
        return Term("entry", tuple(map(_from_sympy, it.indices)), str(it.base))
    if op := next((op for op, kind in _AGGREGATES.items() if isinstance(it, kind)), None):
        return reduce(partial(_bound, op), it.limits, _from_sympy(it.function))
    if isinstance(it, sympy.Integral | sympy.Limit | sympy.Derivative):
        return _from_calculus(it)
    if it.func in _CONNECTIVES:
        return call(_CONNECTIVES[it.func], *map(_from_sympy, it.args))
    if (
        isinstance(it, sympy.Piecewise)
        and [piece.expr for piece in it.args] == [1, 0]
        and it.args[1].cond == sympy.true
    ):
        return call("ind", _from_sympy(it.args[0].cond))
    if it.is_Add:
        return _added(it.as_ordered_terms())
    if it.is_Mul or it.is_Pow:
        return _multiplied(it)
    if it.is_Relational:
        return relation(_from_sympy(it.lhs), it.rel_op, _from_sympy(it.rhs))
    if isinstance(it, sympy.Contains) and it.args[1] is sympy.Integers:
        return Term("integer", (_from_sympy(it.args[0]),))
    if isinstance(it, sympy.UnevaluatedExpr):
        return _from_sympy(it.args[0])
    if it.func is sympy.log and len(it.args) == 2:
        return call("ln", _from_sympy(it.args[0])) / call("ln", _from_sympy(it.args[1]))
    if it.func in _OPS:
        return call(_OPS[it.func], *map(_from_sympy, it.args))
    if it in (sympy.true, sympy.false):
        raise ReadError(f"SymPy has already reduced this relation to {it}; give it as text, or with evaluate=False")
    if it.is_infinite:
        raise ReadError("infinity is no real number; it may only end a sum, an integral or a limit")
    raise ReadError(f"SymPy's {type(it).__name__} has no counterpart here")


def _end(it: Any) -> Term:
    return OO if it is sympy.oo else MINUS_OO if it is -sympy.oo else _from_sympy(it)


def _from_calculus(it: Any) -> Term:
    result = _from_sympy(it.args[0])
    if isinstance(it, sympy.Limit):
        _, index, target, side = it.args
        approach = next(op for op, sign in _SIDES.items() if sign == str(side) or target.is_infinite)
        if target.is_infinite and index.is_integer:
            raise ReadError(f"SymPy's Limit lets the integer {index} take real values; give the limit as text")
        return bind("limit", index.name, call(approach, _end(target)), result)
    if isinstance(it, sympy.Derivative):
        if not all(index.is_Symbol and count.is_Integer and count < 100 for index, count in it.variable_count):
            raise ReadError("a derivative is taken by a variable, a stated number of times")
        for index in it.variables:
            result = bind("derivative", index.name, call("towards", variable(index.name)), result)
        return result
    for index, *ends in it.limits:
        if len(ends) != 2:
            raise ReadError("an integral needs both its limits")
        lower, upper = ends
        is_clamped = isinstance(upper, sympy.Max) and lower in upper.args and len(upper.args) == 2
        upper = next(arg for arg in upper.args if arg != lower) if is_clamped else upper
        over = interval(_end(lower), _end(upper)) if is_clamped else between([_end(lower), _end(upper)])
        result = bind("integral", index.name, over, result)
    return result


def _bound(op: str, body: Term, limit: Any) -> Term:
    index, low, high = limit
    if op == "sum" and high is sympy.oo:
        return bind("series", index.name, call("onwards", _from_sympy(low)), body)
    if isinstance(high, sympy.Max) and low - 1 in high.args:
        high = sympy.Max(*(arg for arg in high.args if arg != low - 1))
    return bind(op, index.name, Term("range", (_from_sympy(low), _from_sympy(high))), body)


def _added(terms: list[Any]) -> Term:
    if len(terms) > 40:
        return total([_from_sympy(term) for term in terms])
    result = _from_sympy(terms[0])
    for term in terms[1:]:
        negative = term.is_Rational and term < 0 or term.is_Mul and term.args[0].is_Rational and term.args[0] < 0
        result = result - _multiplied(term, negated=True) if negative else result + _from_sympy(term)
    return result


def _multiplied(product: Any, negated: bool = False) -> Term:
    """A quotient as one would type it. SymPy does no arithmetic here, since that could cancel a pole."""
    above: list[Term] = []
    below: list[Term] = []
    factors = list(sympy.Mul.make_args(product))
    for sign in [factor for factor in factors if isinstance(factor, sympy.sign)]:
        if (size := sympy.Abs(sign.args[0]) ** sympy.Rational(1, 3)) in factors:  # as `real_root` writes it
            factors = [factor for factor in factors if factor not in (sign, size)]
            above.append(call("cbrt", _from_sympy(sign.args[0])))
    for factor in factors:
        if factor.is_Rational:
            negated ^= factor.p < 0
            above += [rational(abs(factor.p))] * (abs(factor.p) != 1)
            below += [rational(factor.q)] * (factor.q != 1)
        elif factor.is_Pow and factor.exp.is_Rational and factor.exp < 0:
            below.append(_raised(factor.base, -factor.exp))
        else:
            above.append(_raised(*factor.args) if factor.is_Pow else _from_sympy(factor))
    first, *rest = above or [ONE]
    top = reduce(Term.__mul__, rest, -first if negated else first)
    return top / reduce(Term.__mul__, below) if below else top


def _raised(base: Any, exponent: Any) -> Term:
    if exponent == 1:
        return _from_sympy(base)
    return call("sqrt", _from_sympy(base)) if exponent is sympy.S.Half else _from_sympy(base) ** _from_sympy(exponent)


def statement_from_sympy(fact: Any) -> Statement:
    """From a relation, an `And` of relations that form a chain, or `Implies(conditions, claim)`.

    What a symbol is assumed to be (positive, an integer) becomes a condition, since SymPy may have relied on it.
    """
    _check(fact)
    given, claim = fact.args if isinstance(fact, sympy.Implies) else (sympy.true, fact)
    chain = _chain([from_sympy(link) for link in (claim.args if isinstance(claim, sympy.And) else [claim])])
    conditions = sorted((from_sympy(part) for part in sympy.And.make_args(given) if part is not sympy.true), key=show)
    free = Statement(chain, tuple(conditions)).free
    symbols = sorted((symbol for symbol in fact.atoms(sympy.Symbol) if symbol.name in free), key=str)
    assumed = [condition for symbol in symbols for condition in _assumed(symbol)]
    return Statement(chain, tuple(dict.fromkeys([*assumed, *conditions])))


def _assumed(symbol: Any) -> list[Term]:
    name, known = variable(symbol.name), {quality for quality, holds in symbol.assumptions0.items() if holds}
    if unread := sorted(known & _INFERRED - ({"even"} if "zero" in known else set())):
        raise ReadError(f"the assumption that {symbol.name} is {unread[0]} has no counterpart here")
    sign = "==" if "zero" in known else next((sign for quality, sign in _ASSUMPTIONS.items() if quality in known), "")
    return [Term("integer", (name,))] * ("integer" in known) + ([relation(name, sign, 0)] if sign else [])


def _chain(relations: list[Term]) -> Term:
    """Put the links back in a row: SymPy sorts the arguments of an And."""
    if any(link.op != "chain" for link in relations):
        raise ReadError("a statement is a relation, such as x**2 >= 0")
    for first in relations:
        sides, signs, left = list(first.sides), list(first.signs), [link for link in relations if link is not first]
        while link := next((link for link in left if link.left is sides[-1]), None):
            left.remove(link)
            sides, signs = [*sides, link.right], [*signs, *link.signs]
        if not left:
            return Term("chain", tuple(sides), tuple(signs))
    raise ReadError("these relations do not form one chain; check them one by one")
