"""A standard form for SymPy expressions with sums, in which equal things tend to be spelled alike.

Sums and integrals are linear and may be exchanged; that they exist is left to the kernel. A range is shifted and
trimmed to a standard one. The equations among the conditions rewrite what they speak of.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import permutations
from typing import NamedTuple

import sympy

from .facts import Facts
from .formal import Expression, head, is_binder, put, size, unknown

MOST_WORK = 1500  # subexpressions; SymPy cannot be interrupted, so it is only given what it will finish
MOST_TERMS = 150
MOST_PEELED = 3
MOST_OPERATIONS = 400
Scope = list[tuple[Expression, Expression]]  # indices with their domains, the outermost first


class TooLong(Exception):
    pass


class Rule(NamedTuple):
    pattern: Expression
    value: Expression
    scope: Scope  # the pattern's wildcards


class Reducer:
    def __init__(self, facts: Facts, cuts: Sequence[Expression] = ()) -> None:
        """A range is split at each of the `cuts` that lies in it. Tuples that are among them lose their last entry."""
        self.facts, self.cuts, self.rules, self.work = facts, cuts, list[Rule](), 0
        self._known: dict[Expression, Expression] = {}
        self._indices = sympy.numbered_symbols("@", real=True)

    def learn(self, equation: Expression) -> None:
        """Solve an equation, which may stand under `all`, for one of its parts."""
        scope: Scope = []
        while head(equation) == "all:":
            index, domain, equation = self.opened(equation)
            scope.append((index, domain))
        if head(equation) != "==":
            return
        gap = self(equation.args[0])
        terms = gap.as_coefficients_dict()
        parts = [part for part in terms if (part.is_Symbol or head(part)) and gap.count(part) == 1]
        if parts := [part for part in parts if _determines(part, scope)]:
            part = max(parts, key=lambda it: (is_binder(it) != (len(terms) == 2 and _has_symbol(terms)), _order(it)))
            wild = {index: sympy.Wild(index.name) for index, _ in scope}
            scope = [(wild[index], domain.xreplace(wild)) for index, domain in scope]
            self.rules.append(Rule(part.xreplace(wild), (part - gap / terms[part]).xreplace(wild), scope))
            self._known.clear()

    def __call__(self, expression: Expression) -> Expression:
        if expression.is_Number:
            return expression
        if expression not in self._known:
            self.work += 1
            if self.work > MOST_WORK:
                raise TooLong
            self._known[expression] = self._reduced(expression)
        return self._known[expression]

    def _reduced(self, expression: Expression) -> Expression:
        if is_binder(expression):
            return self._binder(expression)
        if isinstance(expression, sympy.exp) and not isinstance(power := self._powers(*expression.args), sympy.exp):
            return self(power)
        args = [self(arg) for arg in expression.args]
        if expression.is_Mul:
            return _multiplied_out(args)
        if expression.is_Pow:
            return self._power(*args)
        if head(expression) in ("and", "or", "min", "max") and all(arg.is_number for arg in args):
            return (sympy.Min if head(expression) in ("and", "min") else sympy.Max)(*args)
        if isinstance(expression, sympy.log):
            return sympy.Add(
                *[power * sympy.expand_log(sympy.log(base), factor=True) for base, power in self._sizes(*args)]
            )
        if isinstance(expression, sympy.exp):
            return _multiplied_out([self._exponential(term) for term in sympy.Add.make_args(args[0])])
        if isinstance(expression, sympy.Abs) and self.facts.is_non_negative(args[0]):
            return args[0]
        if isinstance(expression, sympy.Abs) and self.facts.is_non_negative(-args[0]):
            return -args[0]
        if isinstance(expression, sympy.binomial) and args[0] == 0 and self.facts.is_integer(args[1]):
            return self(unknown("ind", unknown("==", args[1])))
        if head(expression) == "integer" and self.facts.is_integer(*args):
            return sympy.S.One
        if head(expression) == "rel_entr" and (args[0] == 0 or args[0] == args[1]):
            return sympy.S.Zero
        if head(expression) == "rel_entr" and self.facts.is_positive(args[0]):
            return self(args[0] * sympy.log(args[0] / args[1]))
        if head(expression) == "at" and head(args[0]) == "tuple:" and args[0].args[1].args[0] == 1:
            return self(put(args[0].args[2], args[0].args[0], args[1]))
        if head(expression) == "at" and head(args[0]) == "append" and (entry := self._entry(*args)) is not None:
            return entry
        if head(expression) == "ind":
            return _indicator(*args)
        if head(expression) in ("==", "!=", ">", ">="):
            return self._decided(head(expression), *args)
        return self._rewritten(expression.func(*args) if args else expression)

    def _decided(self, sign: str, gap: Expression) -> Expression:
        """A relation is 1 or 0 if the facts settle it."""
        facts = self.facts
        if gap.is_number:
            return _relation(sign, gap)
        if sign in ("==", "!="):
            apart = gap in facts.non_zero or facts.is_positive(gap) or facts.is_positive(-gap)
            return sympy.Integer(sign == "!=") if apart else _relation(sign, gap)
        holds, fails = (facts.is_positive, facts.is_non_negative)[:: 1 if sign == ">" else -1]
        return sympy.S.One if holds(gap) else sympy.S.Zero if fails(-gap) else _relation(sign, gap)

    def _rewritten(self, part: Expression) -> Expression:
        for pattern, value, scope in self.rules:
            if not scope and part == pattern:
                return self(value)
            at = part.match(pattern) if scope and pattern.func == part.func else None
            if at and not all(wild in at for wild, _ in scope):  # the innermost domain holds the other indices
                inner, domain = scope[-1]
                at |= self.facts.domains.get(at.get(inner), sympy.S.Zero).match(domain.xreplace(at)) or {}
            if at and all(wild in at and self.facts.is_member(at[wild], domain.xreplace(at)) for wild, domain in scope):
                return self(value.xreplace(at))
        return part

    # Powers and logarithms

    def _sizes(self, value: Expression) -> list[tuple[Expression, Expression]]:
        """The absolute values of the factors of something that is not negative, each with its power."""
        factors = [factor.as_base_exp() for factor in sympy.Mul.make_args(sympy.factor(value, deep=False))]
        signs = [
            1 if self.facts.is_non_negative(b) else -1 if self.facts.is_non_negative(-b) else 0 for b, _ in factors
        ]
        if signs.count(0) == 1 and all(power.is_Integer for (_, power), sign in zip(factors, signs) if sign != 1):
            place = signs.index(0)
            if factors[place][1] % 2:  # the others leave it one sign
                signs[place] = sympy.prod([sign**power for (_, power), sign in zip(factors, signs) if sign])
        sizes = [(sign * base if sign else abs(base), power) for (base, power), sign in zip(factors, signs)]
        return [(sympy.expand(base, power_exp=False), power) for base, power in sizes]

    def _power(self, base: Expression, exponent: Expression) -> Expression:
        if exponent.is_Integer:
            if exponent > 1:
                return _multiplied_out([base] * int(exponent))
            return sympy.factor(base, deep=False) ** exponent
        if self.facts.is_integer(exponent):
            factors = [(factor, 1) for factor in sympy.Mul.make_args(base)]
        elif exponent.is_Rational or self.facts.is_non_negative(base):
            factors = self._sizes(base)
        else:
            return base**exponent
        return _multiplied_out([b ** (power * term) for b, power in factors for term in sympy.Add.make_args(exponent)])

    def _powers(self, exponent: Expression) -> Expression:
        """Its exponential, with exp(n*ln(b)) as b^n while b is still in one piece."""
        terms = sympy.Add.make_args(exponent)
        whole = [term for term in terms if any(isinstance(f, sympy.log) and f.args[0].is_Add for f in term.args)]
        whole = [term for term in whole if term.is_Mul and self.facts.is_integer(term.as_independent(sympy.log)[0])]
        return sympy.Mul(*map(self._exponential, whole)) * sympy.exp(exponent - sum(whole))

    def _exponential(self, term: Expression) -> Expression:
        logarithms = [factor for factor in sympy.Mul.make_args(term) if isinstance(factor, sympy.log)]
        return logarithms[0].args[0] ** (term / logarithms[0]) if len(logarithms) == 1 else sympy.exp(term)

    # Binders

    def opened(self, binder: Expression) -> tuple[Expression, Expression, Expression]:
        """With a new index."""
        old, domain, body = binder.args
        index, domain = next(self._indices), self(domain)
        self.facts.note_member(index, domain)
        return index, domain, put(body, old, index)

    def _binder(self, binder: Expression) -> Expression:
        if head(binder) == "sum:" and head(binder.args[1]) == "subset:":
            index, (own, whole, condition), body = binder.args[0], binder.args[1].args, binder.args[2]
            new = next(self._indices)
            return self(binder.func(new, whole, unknown("ind", put(condition, own, new)) * put(body, index, new)))
        if head(binder) in ("sum:", "prod:") and (pieces := self._cut(binder)):
            return self((sympy.Add if head(binder) == "sum:" else sympy.Mul)(*pieces))
        index, domain, body = self.opened(binder)
        body = self(body)
        if head(binder) == "sum:" and head(domain) == "tuples" and domain.args[1] == 0 and not body.has(index):
            return body
        if head(binder) == "tuple:" and (whole := self._whole_tuple(index, domain, body)):
            return whole
        if head(binder) == "sum:":
            return sympy.Add(*[self._trimmed("sum:", index, domain, term) for term in sympy.Add.make_args(body)])
        if head(binder) == "prod:":
            return self._trimmed("prod:", index, domain, body)
        return self._rewritten(_closed(head(binder), [(index, domain)], body))

    def _cut(self, binder: Expression) -> list[Expression]:
        index, domain, body = binder.args
        if head(binder) == "sum:" and domain in self.cuts and self.facts.is_positive(domain.args[1]):
            (entries, length), start, last = domain.args, next(self._indices), next(self._indices)
            inner = binder.func(last, entries, put(body, index, unknown("append", start, last)))
            return [binder.func(start, unknown("tuples", entries, length - 1), inner)]
        if head(domain) != "range":
            return []
        low, high = domain.args
        for cut in self.cuts:
            is_apart = head(cut) != "tuples" and not (cut - low).is_number and not (cut - high).is_number
            if is_apart and self.facts.is_member(cut, domain):
                before, after = (unknown("range", *ends) for ends in ((low, cut - 1), (cut + 1, high)))
                return [binder.func(index, before, body), put(body, index, cut), binder.func(index, after, body)]
        return []

    def _entry(self, appended: Expression, place: Expression) -> Expression:
        """None if it is not known whether the place is the last."""
        start, last = appended.args
        if head(domain := self.facts.domains.get(start, start)) != "tuples":
            return None
        if place == domain.args[1] + 1:
            return last
        return self(unknown("at", start, place)) if self.facts.is_non_negative(domain.args[1] - place) else None

    def _whole_tuple(self, index: Expression, domain: Expression, body: Expression) -> Expression:
        """The tuple w, if this lists all its entries."""
        own: Expression = self.facts.domains.get(body.args[0]) if head(body) == "at" and body.args[1] == index else None
        return body.args[0] if head(own) == "tuples" and domain == unknown("range", 1, own.args[1]) else None

    def _trimmed(self, op: str, index: Expression, domain: Expression, body: Expression) -> Expression:
        """Over a + 1..b, where a and b have no constant term; the terms that are left over stand beside it."""
        join = sympy.Add if op == "sum:" else sympy.Mul
        if head(domain) != "range" or not self.facts.is_non_negative(domain.args[1] - domain.args[0] + 1):
            return self._whole(op, index, domain, body)
        low, high = domain.args
        if (high - low).is_Integer and high - low < MOST_PEELED:
            return self(join(*[put(body, index, low + k) for k in range(high - low + 1)]))
        shifts = {
            k: self(put(body, index, index - k)) if k else body
            for k in ((0, 1, -1) if _is_shifted(body, index) else (0,))
        }
        shift = min(shifts, key=lambda k: _plainness(shifts[k], index))
        body, ends = shifts[shift], []
        (below, a), (above, b) = (end.as_coeff_Add() for end in (low + shift - 1, high + shift))
        if not all(number.is_Integer and abs(number) <= MOST_PEELED for number in (below, above)):
            return self._whole(op, index, unknown("range", low + shift, high + shift), body)
        for end, number, side in ((b, above, 1), (a, below, -1)):
            for k in range(min(number, 0), max(number, 0)):
                term = put(body, index, end + k + 1)
                ends.append(term if (number > 0) == (side > 0) else -term if op == "sum:" else 1 / term)
        whole = self._whole(op, index, unknown("range", a + 1, b), body, signed=True)
        return self(join(*ends)) + whole if op == "sum:" else _multiplied_out([self(join(*ends)), whole])

    def _whole(
        self, op: str, index: Expression, domain: Expression, body: Expression, signed: bool = False
    ) -> Expression:
        """A `signed` range is known not to run backwards."""
        if body == (1 if op == "prod:" else 0):
            return body
        if op == "prod:":
            return self._rewritten(_closed(op, [(index, domain)], body))
        if body.is_Add:
            return sympy.Add(*[self._whole(op, index, domain, term, signed) for term in body.args])
        if signed and not body.has(index):
            return _multiplied_out([body, domain.args[1] - domain.args[0] + 1])
        return self._summed([(index, domain)], body)

    def _summed(self, scope: Scope, term: Expression) -> Expression:
        """A product, summed over some indices. Inner sums join the scope, so that any index can be taken first."""
        constant, term = term.as_independent(*dict(scope), as_Add=False)
        factors, scope = list(sympy.Mul.make_args(term)), list(scope)
        while inner := next((factor for factor in factors if head(factor) == "sum:"), None):
            factors.remove(inner)
            index, domain, body = self.opened(inner)
            scope.append((index, domain))
            factors += sympy.Mul.make_args(body)
        for index, domain in reversed(scope):
            others = [pair for pair in scope if pair[0] != index]
            if not any(other.has(index) for _, other in others):
                rest, own = sympy.Mul(*factors).as_independent(index, as_Add=False)
                value = self._single(index, domain, own)
                if not others:
                    return _multiplied_out([constant, rest, value])
                if not is_binder(value) or not value.has(*dict(others)):
                    terms = sympy.Add.make_args(_multiplied_out([rest, value]))
                    return _multiplied_out([constant, sympy.Add(*[self._summed(others, it) for it in terms])])
        orders = [order for order in permutations(scope) if _is_nested(list(order))] if len(scope) <= 4 else [scope]
        nested = min((_closed("sum:", list(order), sympy.Mul(*factors)) for order in orders), key=_order)
        return _multiplied_out([constant, self._rewritten(nested)])

    def _single(self, index: Expression, domain: Expression, body: Expression) -> Expression:
        if body == 1 and head(domain) == "range" and self.facts.is_non_negative(domain.args[1] - domain.args[0] + 1):
            return domain.args[1] - domain.args[0] + 1
        if body == 1 and head(domain) in self.facts.laws:
            return body
        for value in _singled_out(index, body) if head(domain) == "range" else ():
            if self.facts.is_member(value, domain):
                return self(put(body, index, value))
        return self._rewritten(_closed("sum:", [(index, domain)], body))


def _singled_out(index: Expression, body: Expression) -> Iterator[Expression]:
    """The value v of each factor ind(index == v)."""
    for factor in sympy.Mul.make_args(body):
        if head(factor) == "ind" and head(factor.args[0]) == "==":
            gap = factor.args[0].args[0]
            yield from (value for value in (index - gap, index + gap) if not value.has(index))


def _determines(part: Expression, scope: Scope) -> bool:
    """Whether the values of all the indices can be read off an occurrence of the part."""
    if not scope:
        return True
    inner, domain = scope[-1]
    return part not in dict(scope) and part.has(inner) and all(part.has(it) or domain.has(it) for it, _ in scope)


def _has_symbol(terms: dict[Expression, Expression]) -> bool:
    return any(part.is_Symbol for part in terms)


def _order(expression: Expression) -> tuple[int, object]:
    return size(expression), sympy.default_sort_key(expression)


def _plainness(body: Expression, index: Expression) -> tuple[int, object]:
    """Least where the functions of the index have the shortest arguments, whatever multiplies them."""
    functions = [
        part for part in body.atoms(sympy.Function, sympy.Pow) if part.has(index) and not part.is_polynomial(index)
    ]
    return sum(_order(part)[0] for part in functions), _order(body)


def _is_shifted(body: Expression, index: Expression) -> bool:
    return any(part.has(index) and part.as_coeff_Add()[0] != 0 for part in body.atoms(sympy.Add))


def _is_nested(scope: Scope) -> bool:
    return not any(domain.has(index) for k, (_, domain) in enumerate(scope) for index, _ in scope[k:])


def _closed(op: str, scope: Scope, body: Expression) -> Expression:
    """Each index is named after the number of binders beneath it, so that equal sums are spelled alike."""
    for index, domain in reversed(scope):
        heights = [int(symbol.name[1:]) for symbol in body.atoms(sympy.Symbol) if symbol.name[0] == "#"]
        bound = sympy.Symbol(f"#{max(heights, default=0) + 1}", real=True)
        body = unknown(op, bound, domain, body.xreplace({index: bound}))
    return body


def _relation(sign: str, gap: Expression) -> Expression:
    """A condition on numbers is 1 or 0."""
    if gap.is_number:
        return sympy.Integer(bool(sympy.Rel(gap, 0, sign)))
    return unknown(sign, -gap if sign in ("==", "!=") and gap.could_extract_minus_sign() else gap)


def _indicator(condition: Expression) -> Expression:
    if condition.is_Integer:
        return condition
    if head(condition) == ">=":
        return 1 - unknown("ind", unknown(">", -condition.args[0]))
    return 1 - unknown("ind", unknown("==", *condition.args)) if head(condition) == "!=" else unknown("ind", condition)


def _multiplied_out(factors: list[Expression]) -> Expression:
    terms = [sympy.S.One]
    for factor in factors:
        terms = list(sympy.Add.make_args(sympy.Add(*[a * b for a in terms for b in sympy.Add.make_args(factor)])))
        if len(terms) > MOST_TERMS:
            raise TooLong
    return sympy.Add(*[_plain_indicators(term) for term in terms])


def _plain_indicators(term: Expression) -> Expression:
    powers = [factor.as_base_exp() for factor in sympy.Mul.make_args(term)]
    if not any(head(base) == "ind" and power.is_positive and power != 1 for base, power in powers):
        return term
    return sympy.Mul(*[base if head(base) == "ind" and power.is_positive else base**power for base, power in powers])


def simpler_forms(expression: Expression) -> Iterator[Expression]:
    """Rewritings that keep the value wherever the expression is real and defined, cheapest first."""
    yield expression
    if sympy.count_ops(expression) <= MOST_OPERATIONS:
        top = sympy.expand(sympy.numer(sympy.together(expression)))
        yield top if top == 0 else expression
        if expression.has(sympy.gamma, sympy.factorial, sympy.binomial):
            names = {binder: sympy.Dummy(real=True) for binder in expression.find(is_binder)}
            yield sympy.gammasimp(expression.xreplace(names).rewrite(sympy.gamma))
        if expression.has(sympy.sin, sympy.cos, sympy.tan, sympy.sinh, sympy.cosh, sympy.tanh):
            yield sympy.cancel(expression.rewrite(sympy.exp))
