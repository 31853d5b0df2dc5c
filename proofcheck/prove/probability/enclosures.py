"""Constant bounds on a random term, by interval arithmetic with symbolic ends. Each step is a small scalar lemma."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.functions import definition, exp, literal, ln
from proofcheck.kernel.language.operators import RISING
from proofcheck.kernel.language.terms import ONE, TWO, ZERO, Term, bind, body_at, call, rebuilt, relation
from proofcheck.prove.plans import Draft, attempt
from proofcheck.prove.sums.shapes import ordered
from proofcheck.symbolic.simplify import build, collected

from .clerk import Clerk
from .recall import about
from .shapes import Monomial, combination, is_mean, key, multiplied_out, polynomial, random_names
from .steps import is_plainly, under

_RANGES = {"ind": (ZERO, ONE), "Phi": (ZERO, ONE), "erfc": (ZERO, TWO), "atan": (-TWO, TWO)}
_RANGES |= dict.fromkeys(("sin", "cos", "tanh", "erf"), (-ONE, ONE))


class Ends(NamedTuple):
    low: Term | None = None
    high: Term | None = None

    @property
    def known(self) -> list[Term]:
        return [end for end in self if end is not None]

    def around(self, term: Term) -> list[Term]:
        pairs = (self.low, term), (term, self.high)
        return [relation(a, "<=", b) for a, b in pairs if a is not None and b is not None and a is not b]


def _folded(op: str, *args: Term | None) -> Term | None:
    """The operation on ends. Numbers are folded, and anything else keeps its shape, so that a lemma can name it."""
    known = [arg for arg in args if arg is not None]
    if len(known) < len(args):
        return None
    return build(op, *known) if all(literal(arg) is not None for arg in known) else call(op, *known)


class Encloser:
    """Works in a draft in which the outcome is fixed, and adds there the bounds that it finds."""

    def __init__(self, clerk: Clerk, draft: Draft, outcome: Term, found: dict[Term, Ends] | None = None) -> None:
        self.clerk, self.draft, self.outcome, self.found = clerk, draft, outcome, dict(found or {})

    def __call__(self, term: Term) -> Ends:
        if self.outcome.name not in term.free:
            return Ends(term, term)
        if term not in self.found:
            self.found[term] = Ends()  # so that X <= Y does not lead back to X
            stated = self._stated(term)
            derived = stated if len(stated.known) == 2 else self._derived(term)
            self.found[term] = Ends(stated.low or derived.low, stated.high or derived.high)
        return self.found[term]

    def size(self, term: Term) -> Term | None:
        """A constant M with -M <= term <= M, which is added."""
        low, high = ends = self(term)
        if high is not None and low is -high:
            return high
        if low is None or high is None or not (size := _folded("max", _folded("neg", low), high)):
            return None
        claims = Ends(-size, size).around(term)
        return size if all(self._follows(claim, [(term, ends)]) for claim in claims) else None

    def _follows(self, claim: Term, parts: list[tuple[Term, Ends]], *conditions: Term) -> bool:
        given = [link for part, ends in parts for link in ends.around(part)]
        names = [term for part, ends in parts for term in (*ends.known, part)]
        return self.clerk.lemma(self.draft, [*conditions, *given], claim, names)

    def _checked(self, term: Term, ends: Ends, parts: list[tuple[Term, Ends]], *conditions: Term) -> Ends:
        low = ends.low and self._follows(relation(ends.low, "<=", term), parts, *conditions)
        high = ends.high and self._follows(relation(term, "<=", ends.high), parts, *conditions)
        return Ends(ends.low if low else None, ends.high if high else None)

    def _is(self, end: Term | None, sign: str) -> bool:
        if end is None or not self.clerk.define_parts(self.draft, end):
            return False
        return is_plainly(self.draft, relation(end, sign, ZERO))

    # What the hypotheses say

    def _stated(self, term: Term) -> Ends:
        ends: list[Term | None] = [None, None]
        for fact in about(self.draft.goal.hypotheses, term, "chain", "or") if term.op != "ind" else ():
            for side, end in self._implied(fact.term, term):
                if ends[side] is None and self.clerk.take(self.draft, fact):
                    ends[side] = self._bound(fact.term, term, side, end)
        return Ends(*ends)

    def is_stated(self, term: Term) -> bool:
        """Whether a hypothesis bounds the term as a whole."""
        return any(list(self._implied(fact.term, term)) for fact in about(self.draft.goal.hypotheses, term, "chain"))

    def _bound(self, fact: Term, term: Term, side: int, end: Term) -> Term | None:
        """The fact puts the term above the end (side 0) or below it. The end may be random itself."""
        with self.clerk.nested("bounds") as depth:
            constant = self(end)[side] if depth <= 3 else None
        if constant is None:
            return None
        sides = (constant, end, term) if side == 0 else (term, end, constant)
        link = relation(end, "<=", term) if side == 0 else relation(term, "<=", end)

        def by(goal: Goal) -> Proof | None:
            if fact.op == "or":
                return attempt(goal, "either", fact, by=self.clerk.quickly)
            return self.clerk(goal)

        fits = self.draft.have(link, by) and self.clerk.chain(self.draft, *sides, signs=("<=", "<="), sign="<=")
        return constant if fits else None

    def _implied(self, fact: Term, term: Term) -> Iterator[tuple[int, Term]]:
        if fact.op == "or":
            values = [literal(part.right) for part in fact.args if part.op == "chain" and part.left is term]
            if len(values) == len(fact.args) and None not in values:
                ends = sorted((part.right for part in fact.args), key=lambda end: literal(end) or 0)
                yield from enumerate((ends[0], ends[-1]))
            return
        low, sign, high = ordered(fact)
        if low is high or sign == "!=":
            return
        if low.op == "sqrt" and key(low.argument) is key(term):  # as a bound on a norm is
            yield 1, high**2
        gaps = (
            [high + 1 - low.base, high + 1 + low.base]
            if low.op == "pow" and low.exponent is TWO and self.outcome.name not in high.free
            else [high - low.argument, high + low.argument]
            if low.op == "abs"
            else [high - low]
        )
        if key(high) is key(term) or key(low) is key(term):
            yield from [(0, low)] if key(high) is key(term) else [(1, high)]
            yield from [] if sign != "==" else [(1, low)] if key(high) is key(term) else [(0, high)]
            return
        for gap in gaps + [low - high] * (sign == "=="):
            yield from self._solved(gap, term)

    def _solved(self, gap: Term, term: Term) -> Iterator[tuple[int, Term]]:
        """If a gap that is not negative is a number times the term, plus a rest that has other variables only."""
        scale, leading = (polynomial(term, self.outcome.name) or [(ONE, Monomial())])[-1]
        for weight, unit in polynomial(gap, self.outcome.name):
            if key(unit.term) is key(leading.term) and (number := literal(ratio := multiplied_out(weight / scale))):
                rest = combination((c, own.term) for c, own in polynomial(term - gap / ratio, self.outcome.name))
                if self.outcome.name not in rest.free or random_names(rest).isdisjoint(random_names(term)):
                    yield int(number < 0), collected(rest)

    # Interval arithmetic

    def _derived(self, term: Term) -> Ends:
        if term.op in _RANGES:
            return self._by_range(term)
        if term.op in ("sum", "prod", "maximum", "minimum") or is_mean(term):
            return self._of_aggregate(term)
        if term.operator.opaque:
            return Ends()
        parts = [(arg, self(arg)) for arg in term.args]
        (a, b), (c, d) = parts[0][1], parts[-1][1]
        match term.op:
            case "add":
                return self._checked(term, Ends(_folded("add", a, c), _folded("add", b, d)), parts)
            case "sub":
                return self._checked(term, Ends(_folded("sub", a, d), _folded("sub", b, c)), parts)
            case "neg":
                return self._checked(term, Ends(_folded("neg", b), _folded("neg", a)), parts)
            case "mul":
                return self._of_product(term, parts)
            case "div":
                return self._of_quotient(term, parts)
            case "pow" | "abs" | "sqrt":
                return self._of_power(term, parts)
            case "min" | "max":
                return self._of_choice(term, parts)
            case "exp":
                return self._checked(term, Ends(_folded("exp", a) or ZERO, _folded("exp", b)), parts)
            case "ln":
                ends = Ends(_folded("ln", a), _folded("ln", b))
                return self._checked(term, ends, parts, relation(a, ">", ZERO)) if a and self._is(a, ">") else Ends()
            case "floor" | "ceil":
                return self._checked(term, Ends(_folded("sub", a, ONE), _folded("add", b, ONE)), parts)
        if term.operator.direction == RISING and not term.operator.domain:
            return self._checked(term, Ends(_folded(term.op, a), _folded(term.op, b)), parts)
        return self._through(term, other) if (other := definition(term)) else Ends()

    def _by_range(self, term: Term) -> Ends:
        ends = Ends(*_RANGES[term.op])
        if term.op != "ind":
            return self._checked(term, ends, [(term.argument, Ends())])
        return ends if self.clerk.have(self.draft, *ends.around(term)) else Ends()

    def _through(self, term: Term, other: Term) -> Ends:
        """By way of an equal term."""
        ends, same = self(other), relation(term, "==", other)
        if not ends.known or not self.clerk.have(self.draft, same):
            return Ends()
        return self._checked(term, ends, [(other, ends), (term, Ends())], same)

    def _of_product(self, term: Term, parts: list[tuple[Term, Ends]]) -> Ends:
        for (factor, (a, b)), (_, (c, d)) in (parts, parts[::-1]):
            for sign, low, high in ((">=", c, d), ("<=", d, c)) if a is b is factor else ():
                if self._is(factor, sign):
                    ends = Ends(_folded("mul", factor, low), _folded("mul", factor, high))
                    return self._checked(term, ends, parts, relation(factor, sign, ZERO))
        (a, b), (c, d) = (ends for _, ends in parts)
        if a and c and self._is(a, ">=") and self._is(c, ">="):
            signs = relation(a, ">=", ZERO), relation(c, ">=", ZERO)
            return self._checked(term, Ends(_folded("mul", a, c), _folded("mul", b, d)), parts, *signs)
        if not (a and b and c and d and (first := self.size(term.left)) and (second := self.size(term.right))):
            return Ends()
        size = _folded("mul", first, second)
        given = [
            link for part, own in ((term.left, first), (term.right, second)) for link in Ends(-own, own).around(part)
        ]
        names = [(part, Ends()) for part in (first, second, *term.args)]
        return self._checked(term, Ends(_folded("neg", size), size), names, *given)

    def _of_quotient(self, term: Term, parts: list[tuple[Term, Ends]]) -> Ends:
        (_, (a, b)), (divisor, (c, d)) = parts
        if c is d is divisor and self._is(divisor, ">"):
            ends = Ends(_folded("div", a, divisor), _folded("div", b, divisor))
            return self._checked(term, ends, parts, relation(divisor, ">", ZERO))
        if term.left is not ONE:
            return self._through(term, term.left * (ONE / divisor))
        if c and self._is(c, ">"):
            ends = Ends(_folded("div", ONE, d) or ZERO, _folded("div", ONE, c))
            return self._checked(term, ends, parts, relation(c, ">", ZERO))
        return Ends()

    def _of_power(self, term: Term, parts: list[tuple[Term, Ends]]) -> Ends:
        """An absolute value and a square root are dealt with as powers are."""
        base, (low, high) = parts[0]
        power = literal(term.exponent) if term.op == "pow" else 1

        def at(end: Term | None) -> Term | None:
            if end is ZERO and power is None and self._is(term.exponent, ">"):
                return ZERO
            return _folded(term.op, end, *term.args[1:])

        if term.op == "pow" and (self.outcome.name in term.exponent.free or not self._is(term.exponent, ">=")):
            is_whole = power is not None and power < 0
            other = ONE / base ** build("neg", term.exponent) if is_whole else exp(term.exponent * ln(base))
            return self._through(term, other) if self._is(low, ">") else Ends()
        signs = [relation(exponent, ">=", ZERO) for exponent in term.args[1:] if power is None]
        signs += [relation(term.exponent, ">", ZERO)] if signs and self._is(term.exponent, ">") else []
        if low and self._is(low, ">="):
            return self._checked(term, Ends(at(low), at(high)), parts, relation(low, ">=", ZERO), *signs)
        if term.op == "sqrt" or power is None or power != int(power):
            return Ends()
        if term.op == "pow" and int(power) % 2:
            return self._checked(term, Ends(at(low), at(high)), parts)
        size = self.size(base)
        given = Ends(-size, size).around(base) if size else []
        names = [(part, Ends()) for part in (size, base) if part]
        return self._checked(term, Ends(ZERO, size if term.op == "abs" else at(size)), names, *given)

    def _of_choice(self, term: Term, parts: list[tuple[Term, Ends]]) -> Ends:
        """One bound on any argument bounds a minimum above, and a maximum below."""
        ends = []
        for side in (0, 1):
            found = [own[side] for _, own in parts]
            is_enough = side == (term.op == "min") and None in found
            ends.append(next(filter(None, found), None) if is_enough else _folded(term.op, *found))
        return self._checked(term, Ends(*ends), parts)

    def _of_aggregate(self, term: Term) -> Ends:
        clerk, draft = self.clerk, self.draft
        if self.outcome.name in term.domain.free and not is_mean(term) or not clerk.define(draft, term):
            return Ends()
        index, inner = under(draft, term, self.outcome)
        member = body_at(term, index)
        ends = Encloser(clerk, inner, index if is_mean(term) else self.outcome, None if is_mean(term) else self.found)(
            member
        )
        if any(self.outcome.name in end.free for end in ends.known):
            return Ends()
        for link in ends.around(member):
            clerk.keep_for_all(draft, index, term.domain, inner, link)
        return Ends(*(end and self._joined(term, index, end, side, ends) for side, end in enumerate(ends)))

    def _joined(self, term: Term, index: Term, end: Term, side: int, ends: Ends) -> Term | None:
        """A bound on the aggregate, from this one on each of its terms."""
        clerk, draft, bound = self.clerk, self.draft, bind(term.op, index.name, term.domain, end)
        if is_mean(term):
            return end if bound_mean(clerk, draft, term, end, side) else None
        low, high = (bound, term) if side == 0 else (term, bound)
        if term.op == "sum":
            return bound if clerk.apply(draft, "termwise", ((ONE, low),), "<=", ((ONE, high),)) else None
        if term.op == "prod":
            fits = ends.low is not None and clerk.apply(draft, "factorwise", (low,), "<=", (high,))
            return bound if fits else None
        if index.name not in end.free:
            bound = end
        low, high = (bound, term) if side == 0 else (term, bound)
        return bound if draft.have(relation(low, "<=", high), clerk.prover.prove) else None


def bound_mean(clerk: Clerk, draft: Draft, mean: Term, end: Term, side: int, sign: str = "<=") -> bool:
    """Add that a mean lies above a constant (side 0) or below it, as its body does."""
    if (one := clerk.mass(draft, mean.domain)) is None:
        return False
    sides = [((end, one),), ((ONE, mean),)][:: -1 if side else 1]
    scaled = one if end is ONE else end * one
    ends = (mean, scaled, end) if side else (end, scaled, mean)
    signs = (sign, "==") if side else ("==", sign)
    if not clerk.apply(draft, "termwise", sides[0], sign, sides[1], by=clerk.pointwise):
        return False
    return clerk.chain(draft, *ends, signs=signs, sign=sign)


def enclose(clerk: Clerk, draft: Draft, mean: Term, body: Term | None = None) -> Ends:
    """Constant bounds on the body of a mean, or on a part of it. They are added for every outcome."""
    outcome, inner = under(draft, mean)
    term = body_at(mean if body is None else rebuilt(mean, (mean.domain, body)), outcome)
    ends = Encloser(clerk, inner, outcome)(term)
    kept = all(clerk.keep_for_all(draft, outcome, mean.domain, inner, link) for link in ends.around(term))
    return ends if kept else Ends()
