"""Whether an identity follows from the facts before it, by SymPy's algebra.

Its difference is brought to standard form, and must be a combination of the equations among the facts. Failing that,
sums are compared term by term, and indicators are taken by cases.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

import sympy

from .facts import LONGEST, Facts
from .formal import Expression, conjuncts, head, is_binder, put, size, unknown
from .reduction import Reducer, TooLong, simpler_forms

MOST_WORK = 1200  # subexpressions, in all the tries together
MOST_EQUATIONS = 8  # the latest ones
MOST_ROWS = 60
Row = dict[Expression, Expression]  # the rational coefficient of each product


def follows(difference: Expression, conditions: Sequence[Expression]) -> bool:
    with suppress(TooLong):
        return _Deduction().vanishes(difference, [part for it in conditions for part in conjuncts(it)], depth=3)
    return False


class _Deduction:
    def __init__(self) -> None:
        self.reducers: list[Reducer] = []

    def reducer(
        self, conditions: list[Expression], rules: Sequence[Expression] = (), cuts: Sequence[Expression] = ()
    ) -> Reducer:
        if sum(reducer.work for reducer in self.reducers) > MOST_WORK:
            raise TooLong
        self.reducers.append(reducer := Reducer(Facts(conditions), cuts))
        for condition in conditions:
            if head(condition) in (">", ">=", "!=") and size(condition) < LONGEST and condition.find(is_binder):
                reducer.facts.note(condition.func(reducer(condition.args[0])))
        for rule in rules:
            reducer.learn(rule)
        return reducer

    def vanishes(self, difference: Expression, conditions: list[Expression], depth: int) -> bool:
        if difference == 0 or any(unknown("==", side) in conditions for side in (difference, -difference)):
            return True
        plain = self.reducer(conditions)
        equations = [it for condition in conditions for it in _equations(condition, plain)][-MOST_EQUATIONS:]
        small = [it for it in equations if size(it) < 12]
        for rules in dict.fromkeys(map(tuple, ((), small, equations[-1:], equations, equations[::-1]))):
            with suppress(TooLong, RecursionError):
                if _is_combination(difference, equations, self.reducer(conditions, rules)):
                    return True
        with suppress(TooLong):
            if cuts := _cuts(difference):
                cutting = self.reducer(conditions, cuts=cuts)
                if _is_combination(cutting(difference), equations, cutting):
                    return True
            for parts in _ways_apart(difference, plain) if depth else ():
                if all(self.vanishes(part, [*conditions, more], depth - 1) for part, more in parts):
                    return True
        return False


def _equations(condition: Expression, reducer: Reducer) -> Iterator[Expression]:
    """Those that a condition states, perhaps under `all`. Independent variables have a mean that factorises."""
    kind, args = head(condition), condition.args
    if kind == "==" and args[0] != 0:
        yield condition
    elif kind == "and":
        yield from (it for part in args for it in _equations(part, reducer))
    elif kind == "all:":
        index = sympy.Dummy(real=True)  # nothing is known of it, whatever its name was
        yield from (condition.func(index, args[1], it) for it in _equations(put(args[2], args[0], index), reducer))
    elif kind == "implies" and (inner := list(_equations(args[1], reducer))):
        with suppress(TooLong):
            yield from inner if reducer(args[0]) == 1 else ()
    elif (
        kind == "independent" and len(args) == 2 and all(map(is_binder, args)) and args[0].args[:2] == args[1].args[:2]
    ):
        (outcome, space, x), y = args[0].args, args[1].args[2]
        both, first, second = (unknown("sum:", outcome, space, body) for body in (x * y, x, y))
        yield unknown("==", both - first * second)


def _cuts(difference: Expression) -> list[Expression]:
    """The ends of its ranges, and its sets of tuples that are one entry longer than another."""
    tuples = {part for part in difference.atoms(sympy.Function) if head(part) == "tuples"}
    longer = {part for part in tuples if unknown("tuples", part.args[0], part.args[1] - 1) in tuples}
    ranges = [part for part in difference.atoms(sympy.Function) if head(part) == "range"]
    ends = {end.as_coeff_Add()[1] for part in ranges for end in part.args}
    return sorted((ends - {sympy.S.Zero}) | longer, key=sympy.default_sort_key)


# Cases, and term by term


def _ways_apart(difference: Expression, reducer: Reducer) -> Iterator[list[tuple[Expression, Expression]]]:
    """Each way is a list of expressions that must vanish, each under one more condition."""
    for form in dict.fromkeys((difference, reducer(difference))):
        terms = [_as_sum(term) for term in sympy.Add.make_args(form)]
        if all(terms) and len(domains := {binder.args[1] for _, binder in filter(None, terms)}) == 1:
            index = sympy.Dummy(real=True)
            body = sum(factor * put(it.args[2], it.args[0], index) for factor, it in filter(None, terms))
            yield [(body, unknown("member", index, *domains))]
            break
    if (relation := next(_tests(reducer(difference)), None)) is not None:
        sign, gap = head(relation), relation.args[0]
        opposite = unknown("!=", gap) if sign == "==" else unknown(">=", -gap)
        yield [(difference, relation), (difference, opposite)]


def _as_sum(term: Expression) -> tuple[Expression, Expression] | None:
    sums = [factor for factor in sympy.Mul.make_args(term) if head(factor) == "sum:"]
    return (term / max(sums, key=size), max(sums, key=size)) if sums else None


def _tests(expression: Expression) -> Iterator[Expression]:
    """The conditions of the indicators that stand under no binder."""
    if head(expression) == "ind" and head(expression.args[0]) in ("==", ">"):
        yield expression.args[0]
    elif not is_binder(expression):
        yield from (test for arg in expression.args for test in _tests(arg))


# Combinations of equations


def _is_combination(difference: Expression, equations: list[Expression], reducer: Reducer) -> bool:
    reduced = reducer(difference)
    if reduced == 0 or _spans(reduced, equations, reducer):
        return True
    if any(form == 0 for form in simpler_forms(reduced)):
        return True
    top = sympy.numer(sympy.together(reduced)) if size(reduced) < 400 else reduced
    return top != reduced and _spans(reducer(top), equations, reducer)


def _spans(target: Expression, equations: list[Expression], reducer: Reducer) -> bool:
    """Gaussian elimination, on the multiples of equations that share a product with the target or with each other."""
    basis: dict[Expression, Row] = {}
    products, rest = list(_row(target)), _row(target)
    for product in islice(products, MOST_ROWS):  # the list grows meanwhile
        for multiple in (it for equation in reversed(equations) for it in _multiples(product, equation, reducer)):
            products += [new for new in _row(multiple) if new not in products]
            if row := _eliminated(_row(multiple), basis):
                basis[next(iter(row))] = row
                if not (rest := _eliminated(rest, basis)):
                    return True
            if len(basis) > MOST_ROWS:
                return False
    return not rest


def _row(expression: Expression) -> Row:
    terms = (term.as_coeff_Mul(rational=True) for term in sympy.Add.make_args(expression))
    return {product: number for number, product in terms if number}


def _eliminated(row: Row, basis: dict[Expression, Row]) -> Row:
    for pivot, other in basis.items():
        if pivot in row:
            ratio = row[pivot] / other[pivot]
            row = {key: value for key in row | other if (value := row.get(key, 0) - ratio * other.get(key, 0))}
    return row


def _multiples(product: Expression, equation: Expression, reducer: Reducer) -> Iterator[Expression]:
    """Expressions that vanish by the equation, and have this product among their terms."""
    for gap in _instances(equation, reducer, product):
        yield from (reducer(factor * gap) for factor in _cofactors(product, gap))
    if head(equation) == "all:" and (found := _as_sum(product)):
        index, domain, body = reducer.opened(found[1])
        for gap in _instances(equation, reducer, body, index):
            for factor in _cofactors(found[0] * reducer(body), gap):
                yield reducer(unknown("sum:", index, domain, factor * gap))


def _instances(
    equation: Expression, reducer: Reducer, near: Expression, index: Expression = None
) -> Iterator[Expression]:
    """Its gap, at members of its domains that are free in `near`."""
    if head(equation) == "==":
        if index is None or equation.has(index):
            yield reducer(equation.args[0])
        return
    own, domain, body = equation.args
    for value in sorted(near.free_symbols, key=sympy.default_sort_key):
        if reducer.facts.is_member(value, reducer(domain)):
            yield from _instances(put(body, own, value), reducer, near, index)


def _cofactors(product: Expression, gap: Expression) -> Iterator[Expression]:
    """The product over each term of the gap, where that divides by nothing new."""
    powers = product.as_powers_dict()
    for term in _row(gap):
        if term == 1 and product != 1:
            continue
        own = term.as_powers_dict().items()
        if all(base in powers and (powers[base] / power - 1).is_nonnegative for base, power in own if base != 1):
            yield product / term
