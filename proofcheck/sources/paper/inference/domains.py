"""Over what a sum with no limits runs: over what other sums with its index do, if they agree."""

from collections.abc import Sequence

from proofcheck.kernel.language.terms import Term
from proofcheck.sources.paper.notation.sets import is_unstated, range_name

from .walks import Formula, parts

_FINITE = ("sum", "prod", "maximum", "minimum")


def stated_ranges(link: Formula, facts: Sequence[Formula]) -> dict[Term, Term]:
    """For each unstated range. The link's own sums come first."""
    unstated = {part for formula in (link, *facts) for part in parts(formula) if is_unstated(part)}
    found = {}
    for domain in unstated:
        for formulas in ([link], facts):
            binders = (part for formula in formulas for part in parts(formula) if part.op in _FINITE)
            stated = {it.domain for it in binders if range_name(it.index) == domain.name and it.domain is not domain}
            if stated := {it for it in stated if it.op != "subset"}:
                whole = stated.pop()
                if not stated and _may_be_whole(whole, link[0]):
                    found[domain] = whole
                break
    return found


def _may_be_whole(domain: Term, claim: Term) -> bool:
    """Not if it moves with another index, or is plainly some part, as 2..n and S are."""
    bound = {part.index for part in parts((claim,)) if part.operator.binds}
    if domain.op == "range":
        return domain.free.isdisjoint(bound) and domain.lower.op == "number" and domain.lower.value <= 1
    return not domain.args and "_cal" in domain.name or domain.name in ("V", "E", "Omega")
