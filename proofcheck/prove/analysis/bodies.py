"""Making a body explicit: closed forms for the aggregates in it, and 0 or 1 for its indicators."""

from __future__ import annotations

from functools import partial

from proofcheck.kernel.algebra.context import Context
from proofcheck.kernel.algebra.normal import SignNeeded
from proofcheck.kernel.algebra.signs import NON_ZERO, among, difference
from proofcheck.kernel.errors import Rejected, require
from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.conditions import for_all, negation
from proofcheck.kernel.language.terms import ONE, ZERO, Term, is_aggregate, links, relation
from proofcheck.prove.plans import attempt
from proofcheck.prove.sums.shapes import atoms, canonical

from .kinds import is_analytic
from .work import CaseNeeded, Region, Work, with_values


def _truth(context: Context, condition: Term) -> bool:
    match condition.op:
        case "chain" if len(condition.sides) == 2:
            gap, allowed = difference(condition)
            signs = context.sign(top := context.normal(gap).top)
            if signs & allowed and not among(signs, allowed):
                raise SignNeeded(top, NON_ZERO)
            return bool(signs & allowed)
        case "chain" | "and":
            return all(_truth(context, link) for link in links(condition))
        case "or":
            return any(_truth(context, part) for part in condition.args)
        case "not":
            return _truth(context, negation(condition.argument))
    raise Rejected("the condition is not explicit")


def explicit_body(region: Region) -> Term:
    """Add that the body equals this all over the region."""
    work, x = region.work, region.x
    inner = [part for part in atoms(region.body) if is_aggregate(part) or part.op == "ind"]
    moving = [part for part in inner if x.name in part.free]
    for part in inner:
        if part not in moving:
            with work.trying():
                if is_analytic(part):
                    work.value(part)
                    moving.append(part)
            require(part in moving or work.shows(relation(part, "==", part)), "a parameter is not defined")
    if not moving:
        return region.body
    flags = {part: region.signed(partial(_truth, condition=part.argument)) for part in moving if part.op == "ind"}
    sums = [part for part in moving if part.op != "ind"]

    def at_member() -> Work:
        there = work.afresh(*region.facts)
        for flag, is_true in flags.items():
            there.use("indicator", flag.argument, int(is_true))
            there.values[canonical(flag)] = ONE if is_true else ZERO
        for term in sums:
            there.value(term)
        return there

    try:
        there = at_member()
    except CaseNeeded as need:
        require(x.name not in need.term.free, "a closed form changes with the index")
        raise
    body = with_values(region.body, there.values)
    known = there.known(relation(region.body, "==", body))

    def pointwise(goal: Goal) -> Proof | None:
        if goal.conclusion is not known.fact:
            return work.solve(goal)
        draft = work.prover.draft(goal)
        require(all(draft.have(fact, work.solve) for fact in region.facts), "a sign is lost")
        known.add_to(draft)
        return draft.close(work.solve)

    everywhere = for_all(x.name, region.domain, known.fact)
    require(work.draft.have(everywhere, lambda goal: attempt(goal, "fix", x, by=pointwise)), "the body is not explicit")
    return body
