"""Cheap tries that settle most steps of a paper, before any strategy is given the goal."""

from __future__ import annotations

from functools import partial

from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal, said_to_be_defined
from proofcheck.kernel.language.terms import ONE, ZERO, Term, bind, is_scalar, rebuilt, relation, substitute, variable
from proofcheck.kernel.translation.vectors import COORDINATES
from proofcheck.prove.plans import Draft, attempt
from proofcheck.symbolic.simplify import normal_form

from .facts import innermost
from .matching import arguments, by_spelling, same_shape, same_value
from .prover import Limits, Prover, new_index
from .ranges import over_ranges
from .scalars import already_known
from .shapes import OPAQUE, aggregates_in, atoms, canonical, canonical_atoms, doubtful_parts


def by_arithmetic(prover: Prover, goal: Goal) -> Proof | None:
    """From the hypotheses that are plain relations, with every sum, mean and entry as an unknown."""
    claim = goal.conclusion
    if claim.op != "chain" or said_to_be_defined(claim):
        return None
    links = [h for h in goal.hypotheses if h.op in ("chain", "integer") and not said_to_be_defined(h)]
    reached, facts = canonical_atoms(claim), list[Term]()
    while near := [h for h in links if h not in facts and canonical_atoms(h) & reached]:
        facts += near
        reached = reached.union(*map(canonical_atoms, near))
    draft = prover.draft(goal)
    if not all(prover.define(draft, part) for part in doubtful_parts(claim)):
        return None
    ordered = tuple(sorted((h for h in links if h in facts), key=lambda h: not is_scalar(h)))
    return draft.close(partial(prover.scalars.from_facts, facts=ordered, opaque=OPAQUE))


def by_telescopes(prover: Prover, goal: Goal) -> Proof | None:
    """Arithmetic, once each sum of F(t) - F(t + 1), or the reverse, is known. What F holds is not looked into."""
    draft = prover.draft(goal)
    sums = over_ranges(aggregates_in(goal.conclusion)) if goal.conclusion.op == "chain" else []
    differences = [term for term in sums if term.op == "sum" and term.body.op == "sub"]
    if not differences or not all(_is_carried(term, goal) for term in sums if term not in differences):
        return None
    if not [term for term in differences if _telescope(prover, draft, term)]:
        return None
    if proof := draft.close(partial(by_arithmetic, prover)):
        return proof
    for end in aggregates_in(*(h for h in draft.goal.hypotheses[len(goal.hypotheses) :] if h.op == "chain")):
        if goal.conclusion.sign != "==" and end.op == "integral":  # the last term is mostly just dropped
            draft.have(relation(ZERO, "<=", end), prover.within(Limits().aside("induction")))
    return draft.close(partial(by_arithmetic, prover)) or draft.close(prover.scalar)


def _is_carried(term: Term, goal: Goal) -> bool:
    """Whether arithmetic can dispose of a sum: it is on both sides, or a hypothesis compares it."""
    said = [h for h in goal.hypotheses if h.op == "chain" and not said_to_be_defined(h)]
    places = [canonical(term) in canonical_atoms(it) for it in (*goal.conclusion.sides, *said)]
    return term.domain is COORDINATES or sum(places) > 1


def _telescope(prover: Prover, draft: Draft, term: Term) -> bool:
    t, trial = variable(term.index), draft.fork()
    for later, earlier, weight in ((*term.body.args, -ONE), (*term.body.args[::-1], ONE)):
        if t.name not in later.free or not same_value(substitute(later, {t.name: t - 1}), earlier):
            continue
        if not trial.apply("telescope", bind("sum", t.name, term.domain, later), by=prover.pointwise):
            return False
        differences, change = trial.goal.hypotheses[-1].sides
        each = partial(_respelled, prover)
        if not trial.apply("termwise", ((-weight, term),), "==", ((ONE, differences),), by=each):
            return False
        for end in change.args:
            trial.have(relation(end, "==", _tidied(end)), each)
        draft.adopt(trial)
        return True
    return False


def _tidied(term: Term) -> Term:
    """With x[T] for x[T - 1 + 1]."""
    is_index = term.op in ("add", "sub") and is_scalar(term)
    return min(term, normal_form(term), key=lambda it: it.size) if is_index else rebuilt(term, map(_tidied, term.args))


def _respelled(prover: Prover, goal: Goal) -> Proof | None:
    """An equation that is arithmetic once its indices are tidied, perhaps for each value of an index."""
    claim = goal.conclusion
    if claim.op == "all":
        return attempt(goal, "fix", new_index(goal, claim.index), by=partial(_respelled, prover))
    if claim.op != "chain" or claim.sign != "==" or said_to_be_defined(claim):
        return prover.pointwise(goal)
    draft = prover.draft(goal)
    for part in (part for part in atoms(claim) if _tidied(part) is not part):
        prover.define(draft, part)
        draft.have(relation(part, "==", _tidied(part)), partial(by_spelling, prover.pointwise))
    return draft.close(already_known) or draft.close(partial(by_arithmetic, prover))


def by_instances(prover: Prover, draft: Draft, _: Limits) -> Proof | None:
    """An opening for a goal all of whose sums and means the hypotheses speak of, as they do under a sum of bounds."""
    trial, claim = draft.fork(), draft.goal.conclusion
    if said_to_be_defined(claim) or not all(prover.mention(trial, part) for part in doubtful_parts(claim)):
        return None
    return trial.close(prover.scalar)


def by_equals(prover: Prover, goal: Goal) -> Proof | None:
    """An equation whose sides have one shape, and differ only where a hypothesis says that the parts are equal."""
    claim = innermost(goal.conclusion)
    if claim.op != "chain" or claim.sign != "==" or said_to_be_defined(claim):
        return None
    equations = [link for link in map(innermost, goal.hypotheses) if link.op == "chain" and link.sign == "=="]
    sizes = {frozenset(side.size for side in link.sides) for link in equations if link.left is not link.right}
    return _descended(prover, goal) if _may_descend(claim.left, claim.right, sizes, is_top=True) else None


def _may_descend(a: Term, b: Term, sizes: set[frozenset[int]], is_top: bool = False) -> bool:
    """Sizes stand for the equations, since those under a quantifier have other names for their indices."""
    if canonical(a) is canonical(b) or not is_top and frozenset((a.size, b.size)) in sizes:
        return True
    return same_shape(a, b) and all(_may_descend(x, y, sizes) for x, y in arguments(a, b))


def _descended(prover: Prover, goal: Goal) -> Proof | None:
    claim, again = goal.conclusion, partial(_descended, prover)
    if proof := already_known(goal):
        return proof
    if claim.op == "all":
        return attempt(goal, "fix", new_index(goal, claim.index), by=again)
    if claim.op != "chain" or claim.sign != "==" or said_to_be_defined(claim):
        return prover.pointwise(goal)
    proof = attempt(goal, "congruent", by=again) if same_shape(*claim.sides) and claim.left.args else None
    return proof or prover.plainly(goal)
