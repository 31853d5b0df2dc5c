"""Relations as the sign of one term, and the relations on which a term's having a value depends."""

from __future__ import annotations

from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple

from flint import arb, ctx

from proofcheck.kernel.algebra.signs import difference
from proofcheck.kernel.language.conditions import always_defined
from proofcheck.kernel.language.functions import HALF, definition, domain_conditions, literal
from proofcheck.kernel.language.operators import OPERATORS
from proofcheck.kernel.language.terms import PI, Term, call, substitute, subterms, total, variable, written_out
from proofcheck.symbolic.simplify import summands

from .driver import Driver
from .with_arb import ARB, constant

_TRIAL_VALUES = [arb(x) for x in (-100, -2, -1, -0.5, 0, 0.5, 1, 2, 100)]


class Fact(NamedTuple):
    """gap > 0, gap >= 0, gap == 0 or gap != 0."""

    gap: Term
    sign: str

    @property
    def strict(self) -> bool:
        return self.sign in (">", "!=")

    def slack(self, relative: bool = True) -> Term:
        """A term that falls to 0 or below as the fact fails. The relative one lies between -1 and 1."""
        gap = self.gap / total([call("abs", piece) for piece in summands(self.gap)]) if relative else self.gap
        return -(gap**2) if self.sign == "==" else gap**2 if self.sign == "!=" else gap

    def barrier(self) -> Term:
        """A term that is never negative, and grows without bound as an inequality nears failure."""
        return -call("ln", self.slack())


def fact_of(link: Term) -> Fact:
    if link.op == "integer":
        return Fact(call("sin", PI * link.argument), "==")
    if link.op != "chain":
        return Fact(call("ind", link) - HALF, ">")
    return Fact(difference(link)[0], link.sign.replace("<", ">"))


def facts_of(condition: Term) -> list[Fact]:
    """A written-out condition. An `or` also gives a fact with no jump, which can be solved or descended."""
    if condition.op != "or" or not all(part.op == "chain" and always_defined(part) for part in condition.args):
        return [fact_of(condition)]
    gaps, signs = zip(*map(fact_of, condition.args))
    if set(signs) == {"=="}:
        return [Fact(written_out("prod", gaps), "==")]
    return [fact_of(condition), *([Fact(call("max", *gaps), ">=")] if set(signs) <= {">", ">="} else [])]


@lru_cache(maxsize=1 << 12)
def vanishes(gap: Term) -> bool:
    """Whether it seems to be 0 whatever its variables are. One trial tells, unless it bends or jumps."""
    if any(part.op in ("abs", "min", "max", "ind", "floor", "ceil") and part.free for part in subterms(gap)):
        return False
    with ctx.workprec(256):
        trial = {variable(name): 1 / arb(17 + 3 * place).sqrt() for place, name in enumerate(sorted(gap.free))}
        value = Driver(ARB, trial)(gap)
    return bool(value.is_finite() and value.contains(0) and value.rad() < 1e-50)


def guards(*terms: Term) -> list[Fact]:
    """Facts whose failure leaves one of the terms undefined, or for powers may do so."""
    return list(dict.fromkeys(fact for term in subterms(*terms) for fact in _own_guards(term) if fact.gap.free))


def _own_guards(term: Term) -> list[Fact]:
    match term.op:
        case "div":
            return [Fact(term.right, "!=")]
        case "pow" if (power := literal(term.exponent)) is not None and power.q == 1:
            return [Fact(term.base, "!=")] if power < 0 else []
        case "pow":
            return [] if term.exponent.free else [Fact(term.base, ">=" if constant(term.exponent) > 0 else ">")]
        case "gamma":  # this vanishes at 0, -1, -2, ...
            return [Fact(call("sin", PI * term.argument) ** 2 + call("max", term.argument, 0) ** 2, "!=")]
    if not term.operator.is_function:
        return []
    arguments = dict(zip(term.operator.parameters, term.args))
    return [Fact(substitute(gap, arguments), sign) for gap, sign in _guards_of_function(term.op)]


@cache
def _guards_of_function(name: str) -> list[Fact]:
    """In its parameters: those of its definition that can fail, and its domain."""
    parameters = [variable(parameter) for parameter in OPERATORS[name].parameters]
    term = call(name, *parameters)
    inherited = guards(meaning) if (meaning := definition(term)) else []
    domain = [fact_of(link) for link in domain_conditions(term)]
    others = [fact for fact in inherited if Fact(fact.gap, ">") not in domain]
    return [fact for fact in others if _can_fail(fact, parameters)] + domain


def _can_fail(fact: Fact, parameters: list[Term]) -> bool:
    """By trial. The definition of tanh divides by exp(2*x) + 1, and a search for that pole would be wasted."""
    points = product(_TRIAL_VALUES, repeat=len(parameters))
    gaps = (Driver(ARB, dict(zip(parameters, values)))(fact.gap) for values in points)
    return not all(gap > 0 if fact.strict else gap >= 0 for gap in gaps)
