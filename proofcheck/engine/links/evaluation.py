"""A term's value in a model. Each term is turned once into a function of the model."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import lru_cache
from typing import Any

from proofcheck.kernel.language.functions import definition
from proofcheck.kernel.language.operators import CONDITION
from proofcheck.kernel.language.terms import Term, is_binder

from .models import Model
from .shapes import SYMBOLS, likeness, symbols

Compiled = Callable[[Model], Any]

MOST_WORK = 1200  # summands in one evaluation
LAST_TERM = 6  # at which a series is cut off, which keeps it linear and monotone
_NODES = (0.17, 0.5, 0.83)  # the places in an interval that stand for all of it
_DIGITS = 8  # to which two indices must agree
NO_VALUE = (ValueError, ZeroDivisionError)


class TooCostly(Exception):
    """The model cannot say."""


CANNOT_SAY = (TooCostly, OverflowError, TypeError, AttributeError)  # the last two, of terms whose kinds do not fit


def is_close(left: Any, right: Any) -> bool:
    return bool(abs(left - right) <= 1e-9 * (abs(left) + abs(right)) + 1e-12)


def compare(left: Any, sign: str, right: Any) -> bool:
    if isinstance(left, tuple) or isinstance(right, tuple):
        return (_key(left) == _key(right)) == (sign == "==")
    if is_close(left, right):
        return sign in ("==", "<=", ">=")
    return sign == "!=" or sign != "==" and (left < right) == ("<" in sign)


def _key(value: Any) -> Hashable:
    if isinstance(value, float):
        return round(value, _DIGITS)
    if isinstance(value, complex):
        return complex(round(value.real, _DIGITS), round(value.imag, _DIGITS))
    return tuple(map(_key, value)) if isinstance(value, tuple) else value


def _rel_entr(a: float, b: float) -> float:
    return 0.0 if a == 0 <= b else a * (math.log(a) - math.log(b))


def _binomial(n: float, k: float) -> float:
    if k != round(k):
        return math.gamma(n + 1) / (math.gamma(k + 1) * math.gamma(n - k + 1))
    if k > MOST_WORK:
        raise TooCostly
    return math.prod((n - j) / (j + 1) for j in range(int(k))) if k >= 0 else 0.0


_FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{
        name: getattr(math, name)
        for name in ["exp", "sin", "cos", "asin", "atan", "erfc", "gamma", "log2", "cbrt", "pow"]
    },
    **{name: getattr(operator, name) for name in ["neg", "add", "sub", "mul"]},
    "div": operator.truediv,
    "ln": math.log,
    "sqrt": lambda x: 0.0 if abs(x) < 1e-11 else math.sqrt(x),  # or rounding would be magnified
    "abs": abs,
    "norm": abs,
    "min": min,
    "max": max,
    "floor": lambda x: float(math.floor(round(x, _DIGITS))),
    "dot": lambda x, y: x.real * y.real + x.imag * y.imag,
    "rel_entr": _rel_entr,
    "binomial": _binomial,
    "list": lambda *entries: entries,
    "ind": float,
    "not": operator.not_,
    "occurs": lambda x: x > 0,
    "integer": lambda x: is_close(x, round(x)),
}
_JOINS: dict[str, Callable[[list[Any]], Any]] = {
    **dict.fromkeys(("sum", "series"), lambda values: sum(values, 0.0)),
    **dict.fromkeys(("sup", "maximum"), max),
    **dict.fromkeys(("inf", "minimum"), min),
    "prod": lambda values: math.prod(values, start=1.0),
    "tuple": tuple,
    "all": all,
    "exists": any,
}


@lru_cache(maxsize=1 << 15)
def compiled(term: Term) -> Compiled:
    if term.op in ("number", "pi", "e"):
        return _constant(term)
    if term.op in SYMBOLS and term.op != "space":
        return _symbol(term)
    if term.op in _FUNCTIONS:
        return _applied(_FUNCTIONS[term.op], list(map(compiled, term.args)))
    if term.op in _SPECIAL:
        return _SPECIAL[term.op](term)
    if term.op in _JOINS:
        join, each = _JOINS[term.op], _over_domain(term)
        return lambda model: join(each(model))
    if term.operator.is_function and (meaning := definition(term)):
        return compiled(meaning)
    return _unknown(term)


def _constant(term: Term) -> Compiled:
    if term.op == "number" and term.value.height_bits() > 1000:
        return _unknown(term)
    value = int(term.value.p) / int(term.value.q) if term.op == "number" else getattr(math, term.op)
    return lambda _: value


def _applied(function: Callable[..., Any], args: list[Compiled]) -> Compiled:
    if len(args) == 1:
        (x,) = args
        return lambda model: function(x(model))
    if len(args) == 2:
        x, y = args
        return lambda model: function(x(model), y(model))
    return lambda model: function(*[arg(model) for arg in args])


def _indices(term: Term) -> Callable[[Model], tuple[Hashable, ...]]:
    args = list(map(compiled, term.args))

    def indices(model: Model) -> tuple[Hashable, ...]:
        read, model.read = model.read, model.glimpsed
        found = tuple([_key(arg(model)) for arg in args])
        model.read = read
        return found

    return indices


def _symbol(term: Term) -> Compiled:
    name, indices = term.name, _indices(term)
    if term.op == "variable":
        return lambda model: model.bound[name] if name in model.bound else model.value(name)
    if term.op == "grad":
        return lambda model: model.gradient(name, (key := indices(model))[0], key)
    return lambda model: model.value(name, indices(model))


def _unknown(term: Term) -> Compiled:
    """What a small model has no room for, such as a limit, is one more unknown."""
    shape, free = likeness(term), sorted(term.free)

    def value(model: Model) -> Any:
        found = model.value("?", (shape, *(_key(model.bound.get(name)) for name in free)))
        return found > 0 if term.sort == CONDITION else found

    return value


# Domains


def members(domain: Term, model: Model) -> Sequence[Any]:
    match domain.op:
        case "range" | "onwards":
            ends = [compiled(end)(model) for end in domain.args] + [LAST_TERM]
            if not all(is_close(end, round(end)) for end in ends):
                raise ValueError("a range has integer ends")
            first, last = round(ends[0]), round(ends[1])
            _spend(model, last - first + 1)
            return list(map(float, range(first, last + 1)))
        case "space":
            _spend(model, 3)
            return model.members(set_named(domain, model))
        case "interval" | "oriented":
            low, high = _ends(domain, model)
            return [low + node * (high - low) for node in _NODES] if low <= high or domain.op == "oriented" else []
        case "subset":
            candidates = members(domain.domain, model)
            return [member for member, met in zip(candidates, _at_each(domain, candidates, model)) if met]
    return model.members(likeness(domain))


def set_named(space: Term, model: Model) -> Hashable:
    return space.name, *(_key(compiled(index)(model)) for index in space.indices)


def _spend(model: Model, summands: int) -> None:
    model.work += max(summands, 0)
    if model.work > MOST_WORK:
        raise TooCostly


def _charge(model: Model, term: Term, times: int) -> None:
    model.world.spent += term.size * times
    if model.world.spent > model.world.limit:
        raise TooCostly


def _ends(interval: Term, model: Model) -> tuple[float, float]:
    low, high = (compiled(end)(model) if end.sort == "r" else None for end in interval.args)
    low = low if low is not None else -2.0 if high is None else high - 3
    return low, high if high is not None else low + 5


def _at_each(binder: Term, values: Sequence[Any], model: Model) -> list[Any]:
    body, index, outer = compiled(binder.body), binder.index, model.bound
    _charge(model, binder.body, len(values))
    model.bound = bound = dict(outer)
    found = []
    for bound[index] in values:
        found.append(body(model))
    model.bound = outer
    return found


def _over_domain(binder: Term) -> Callable[[Model], list[Any]]:
    return lambda model: _at_each(binder, members(binder.domain, model), model)


def _integral(term: Term) -> Compiled:
    domain = term.domain

    def integral(model: Model) -> Any:
        values = _at_each(term, places := members(domain, model), model)
        if domain.op != "space":
            low, high = _ends(domain, model)
            return sum(values, 0.0) * (high - low) / len(_NODES)
        weights = (abs(model.value("μ", (set_named(domain, model), place))) for place in places)
        return sum(map(operator.mul, weights, values), 0.0)

    return integral


def _member(term: Term) -> Compiled:
    value, domain = compiled(term.left), term.right

    def is_member(model: Model) -> bool:
        x = value(model)
        if domain.op not in ("interval", "onwards"):
            return _key(x) in map(_key, members(domain, model))
        if domain.op == "onwards":
            return compare(x, ">=", compiled(domain.lower)(model)) and is_close(x, round(x))
        ends = zip(domain.args, (domain.signs[0].replace("<", ">"), domain.signs[1]))
        return all(compare(x, sign, compiled(end)(model)) for end, sign in ends if end.sort == "r")

    return is_member


def _chain(term: Term) -> Compiled:
    sides, signs = list(map(compiled, term.sides)), term.signs

    def holds(model: Model) -> bool:
        values = [side(model) for side in sides]
        return all(map(compare, values, signs, values[1:]))

    return holds


def _connective(term: Term) -> Compiled:
    parts = list(map(compiled, term.args))
    if term.op == "implies":
        return lambda model: not parts[0](model) or parts[1](model)
    join = all if term.op == "and" else any
    return lambda model: join(part(model) for part in parts)


# Probability


def _column(term: Term, model: Model, outcomes: Sequence[int]) -> list[Any]:
    value, here, found = compiled(term), model.outcome, []
    _charge(model, term, len(outcomes))
    for model.outcome in outcomes:
        found.append(value(model))
    model.outcome = here
    return found


def _labels(terms: Sequence[Term], model: Model) -> list[tuple[Hashable, ...]]:
    """What some variables show of each outcome."""
    read, model.read = model.read, model.glimpsed
    columns = [map(_key, _column(term, model, range(len(model.chances)))) for term in terms]
    model.read = read
    return list(zip(*columns))


def alike_outcomes(given: Sequence[Term], model: Model) -> Sequence[int]:
    """Those of an event; or those that a filtration, or some variables, do not tell from the present one."""
    everything = range(len(model.chances))
    if not given:
        return everything
    if model.world.kinds.has(given[0], "filtration"):
        time = compiled(given[0].indices[0])(model) if given[0].indices else 1
        seen = (1 << sum(time >= when for when in model.reveals)) - 1
        return [outcome for outcome in everything if outcome & seen == model.outcome & seen]
    labels = _labels(given, model)
    wanted = (True,) if given[0].sort == CONDITION else labels[model.outcome]
    return [outcome for outcome in everything if labels[outcome] == wanted]


def _moment(term: Term) -> Compiled:
    count = 2 if term.op == "Cov" else 1
    given = term.args[count].args if term.args[count:] else ()

    def moment(model: Model) -> Any:
        outcomes = alike_outcomes(given, model)
        chances = [model.chances[outcome] for outcome in outcomes]

        def mean(values: Iterator[Any] | list[Any]) -> Any:
            return sum(map(operator.mul, chances, values)) / sum(chances)

        if term.op == "P":
            event = _labels(term.args[:1], model)
            return mean(event[outcome] == (True,) for outcome in outcomes) + model.correction(_identity(term, model))
        x = _column(term.args[0], model, outcomes)
        y = _column(term.args[1], model, outcomes) if term.op == "Cov" else x
        return mean(x) if term.op == "E" else mean(map(operator.mul, x, y)) - mean(x) * mean(y)

    return moment


def _identity(term: Term, model: Model) -> Hashable:
    """Tells X[i] at i = 1 from X[i] at i = 2, and not from X[1]."""
    if term.op == "entry":
        return term.name, _indices(term)(model)
    if term.op == "variable":
        return term.name if term.name in model.world.random else _key(compiled(term)(model))
    if is_binder(term) or not symbols(term):
        return likeness(term), *(_key(model.bound.get(name)) for name in sorted(term.free))
    parts = [_identity(arg, model) for arg in term.args]
    return term.op, term.label, frozenset(parts) if term.op in ("add", "and", "or", "group") else tuple(parts)


def _entropy(terms: Sequence[Term], model: Model) -> float:
    if not terms:
        return 0.0
    law: dict[Hashable, float] = {}
    for label, chance in zip(labels := _labels(terms, model), model.chances):
        law[label] = law.get(label, 0) + chance
    correction = model.correction(frozenset(zip(*labels)))
    return correction - sum(chance * math.log(chance) for chance in law.values())


def _information(term: Term) -> Compiled:
    groups = [group.args for group in term.args] + [()]
    x, y, z = groups[:3] if term.op == "I" else (groups[0], (), groups[1])
    parts = [(1, x + z), (-1, z)] + ([(-1, x + y + z), (1, y + z)] if y else [])
    return lambda model: sum(sign * _entropy(terms, model) for sign, terms in parts)


_SPECIAL: dict[str, Callable[[Term], Compiled]] = {
    **dict.fromkeys(("E", "P", "Var", "Cov"), _moment),
    **dict.fromkeys(("H", "I"), _information),
    **dict.fromkeys(("and", "or", "implies"), _connective),
    "integral": _integral,
    "member": _member,
    "chain": _chain,
    "size": lambda term: lambda model: float(len(members(term.argument, model))),
}
