"""That an integral or a series converges, by the size of its body at each end."""

from __future__ import annotations

from typing import NamedTuple

from flint import fmpq

from proofcheck.kernel.algebra.limits import Expander
from proofcheck.kernel.algebra.ratios import Ratio
from proofcheck.kernel.algebra.scales import FLAT, X, raised
from proofcheck.kernel.errors import Rejected, require
from proofcheck.kernel.goals import defined
from proofcheck.kernel.language.operators import INFINITE
from proofcheck.kernel.language.terms import Term, bind, body_at, subterms
from proofcheck.kernel.rules.limits import ABOVE, BELOW, approach

from .limits import expanded, simpler_limit
from .work import Work

STEEP = 6  # the power that stands in for an exponential


class Growth(NamedTuple):
    """A body is about X^power, where X is |x| at an infinite end, and 1/|x - end| at a finite one."""

    power: Ratio
    is_exact: bool = True  # no slower scale, such as a logarithm, multiplies it
    is_steep: bool = False  # it beats every power


def _growth(expander: Expander, f: Term) -> Growth:
    if (size := expander.expand(f).size) is None:
        return Growth(Ratio.of(-STEEP), False, True)
    if any(not isinstance(growth, int) for growth, _ in size):
        rest = tuple((growth, power) for growth, power in size if not isinstance(growth, int))
        side = expander.compare(rest, FLAT)
        if expander.compare(rest, raised(X, side * 100)) == side:
            return Growth(Ratio.of(side * STEEP), False, True)
    power = dict(size).get(0, Ratio.ZERO)
    return Growth(power, all(growth == 0 for growth, _ in size))


def towards_ends(term: Term) -> list[Term]:
    """The limits of the body at the end of a series, or at the two ends of an integral."""
    if term.domain.op == "onwards":
        return [bind("limit", term.index, term.domain, term.body)]
    ends = zip(term.domain.args, (ABOVE, BELOW))
    return [bind("limit", term.index, approach(end, side), term.body) for end, side in ends]


def growth_of(work: Work, limit: Term) -> Growth:
    try:
        return expanded(work, limit, _growth)[0]
    except Rejected:
        for other, _ in simpler_limit(work.afresh(), limit):
            return expanded(work, other, _growth)[0]
        raise


def is_infinite_end(limit: Term) -> bool:
    return limit.domain.op in ("onwards", "towards")


def _power(work: Work, limit: Term) -> Term:
    """Halfway between the body's own power and the first that does not converge."""
    power = growth_of(work, limit).power
    margin = -power - Ratio.ONE if is_infinite_end(limit) else Ratio.ONE - power
    require(work.order(Ratio.ZERO.term, margin.term), "the body is too large")
    return (Ratio.ONE + margin.times(fmpq(1 if is_infinite_end(limit) else -1, 2))).term


def show_convergence(work: Work, term: Term) -> None:
    if term.op == "series":
        work.use_with_limits("convergent", term, _power(work, *towards_ends(term)))
        return
    powers: list[Term | None] = []
    for end, limit in zip(term.domain.args, towards_ends(term)):
        is_regular = end.sort != INFINITE and work.afresh().shows(defined(body_at(term, end)))
        powers.append(None if is_regular and not _may_jump(term) else _power(work, limit))
    work.use_with_limits("integrable", term, *powers)


def _may_jump(term: Term) -> bool:
    """x^x has a value at 0, but the kernel does not take it to be continuous there."""
    return any(part.op == "pow" and all(term.index in arg.free for arg in part.args) for part in subterms(term.body))
