"""Facts about sums that follow from comparing their terms."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, permutations

from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.conditions import for_all
from proofcheck.kernel.language.functions import HALF
from proofcheck.kernel.language.terms import (
    ONE,
    TWO,
    ZERO,
    Term,
    bind,
    body_at,
    fresh_variable,
    is_scalar,
    relation,
)
from proofcheck.kernel.rules.sums import Combination
from proofcheck.prove.plans import Draft, attempt
from proofcheck.symbolic.simplify import build, normal_form, without_sign

from .facts import Fact, indices_in, is_size
from .linear_algebra import FormalAlgebra
from .prover import Limits, Prover
from .relevant import Member, RelevantSums
from .shapes import (
    Linear,
    Space,
    aggregates_in,
    atoms,
    branches,
    canonical,
    canonical_atoms,
    families_in,
    has_sum_over,
    in_atom,
    is_additive,
    isolated,
    linear,
    linearised,
    ordered,
    outer_parts,
    over_space,
    replaced,
    space_of,
)

MAX_COMPARED = 5
MAX_MULTIPLIED = 2  # facts
MULTIPLES = (TWO, ONE, HALF)
MAX_BOUNDED = 5  # the size of a body whose bound may serve inside another sum


def compare(prover: Prover, draft: Draft, pairs: Combination, sign: str) -> bool:
    """Add the fact `0 sign combination`, term by term. What is subtracted is written on the left."""
    signed = [(*without_sign(weight), term) for weight, term in pairs if weight is not ZERO]
    left, right = (tuple((size, term) for own, size, term in signed if own == side) for side in (-1, 1))
    trial = draft.fork()
    for term in aggregates_in(*(part for pair in left + right for part in pair)):
        if not (count(prover, trial, term) or prover.define(trial, term)):
            return False
    if sign == "<":
        count(prover, trial, bind("sum", pairs[0][1].index, pairs[0][1].domain, ONE))
    if not trial.apply("termwise", left, sign, right, by=prover.pointwise):
        return False
    draft.adopt(trial)
    return True


def count(prover: Prover, draft: Draft, term: Term) -> bool:
    return term.body is ONE and draft.apply("count", term, by=prover.plainly)


def _gap(link: Term, space: Space) -> Linear:
    low, _, high = ordered(link)
    return over_space(high, space).added(over_space(low, space), -ONE)


def by_terms(prover: Prover, draft: Draft, limits: Limits) -> Proof | None:
    """Compare the sides term by term, with multiples of the constraints to balance what is not a sum."""
    relevant, sign = RelevantSums(prover, draft.goal, limits), ordered(draft.goal.conclusion)[1]
    for link, signs in _linear_forms(relevant, sign):
        for space in relevant.spaces:
            gap = _with_definitions(relevant, _gap(link, space), space)
            waits = any(
                has_sum_over(term, space) and space_of(term) != space for term in aggregates_in(gap.rest)
            )  # for an exchange
            for pairs in (
                _balanced(relevant, gap, space) if not waits and any(limits.works_on(t) for _, t in gap.pairs) else ()
            ):
                added = any(compare(prover, draft, pairs, each) for each in signs)
                if added and (proof := draft.close(prover.scalar)):
                    return proof
    return None


def _linear_forms(relevant: RelevantSums, sign: str) -> Iterator[tuple[Term, tuple[str, ...]]]:
    """Relations that are linear in the sums and might give the conclusion, with the signs to try for each."""
    (low, _, high), signs = ordered(relevant.goal.conclusion), {"<": ("<", "<="), "!=": ()}.get(sign, (sign,))
    link = relation(low, "<=", high)
    for form in dict.fromkeys([*branches(link), linearised(link)]):
        yield form, signs
    if (cleared := _cleared(relevant, high - low)) is not None:
        yield relation(ZERO, "<=", cleared), signs
    factors = [term for _, term in linear(high - low, relevant.own.__contains__).pairs]
    for term in relevant.own if len(relevant.own) <= 2 else ():
        if term in factors:
            continue
        if bound := isolated(high - low, term, ZERO):
            yield from ((relation(a, "<=", b), signs) for a, b in ((term, bound), (bound, term)))


def _cleared(relevant: RelevantSums, gap: Term) -> Term | None:
    """The numerator, if the gap divides by one of the conclusion's sums."""
    divisors = aggregates_in(*(part.right for part in outer_parts(gap) if part.op == "div"))
    if not any(term in relevant.own for term in divisors):
        return None
    formal = FormalAlgebra(Goal((), relevant.goal.conclusion).context)
    return formal.written(formal.ratio(gap).top.term)


def _with_definitions(relevant: RelevantSums, gap: Linear, space: Space) -> Linear:
    """Where a fact such as K >= sum(...) stands in for sums over the space, put those sums for K."""
    for fact in relevant.facts:
        meaning = _gap(fact.term, space)
        for atom in atoms(meaning.rest) if meaning.pairs else ():
            if is_size(relevant.goal, atom) or atom.op == "entry":
                continue
            here, there = (in_atom(side.rest, atom) for side in (gap, meaning))
            if here.pairs and len(there.pairs) == 1:
                solved = Linear(meaning.pairs, there.rest).scaled(build("div", -ONE, there.pairs[0][0]))
                gap = Linear(gap.pairs, here.rest)
                for weight, _ in here.pairs:
                    gap = gap.added(solved, weight)
                break
    return gap


def _balanced(relevant: RelevantSums, gap: Linear, space: Space) -> Iterator[Combination]:
    formal = FormalAlgebra(Goal((), relevant.goal.conclusion).context)
    rest, constraints = formal.expanded(gap.rest), _constraints(relevant, space)
    options: list[list[tuple[Linear, Term]]] = [[]]
    if rest is not ZERO:
        options += [[(one, rest)] for one in constraints]
        options += [[(one, build("mul", HALF, rest)) for one in two] for two in combinations(constraints[:4], 2)]
        options.insert(len(constraints), options.pop(0))
    else:
        options += [[(one, ONE), (other, -ONE)] for one, other in permutations(constraints[:3], 2)]
    for option in options:
        total = gap
        for constraint, share in option:
            total = total.added(constraint, formal.expanded(-share / constraint.rest))
        yield total.pairs


def _constraints(relevant: RelevantSums, space: Space) -> list[Linear]:
    """The facts that tie sums over the space to a value that is not 0, and last the count of a range."""
    found = [_gap(fact.term, space) for fact in relevant.facts]
    found = [gap for gap in found if gap.pairs and is_scalar(gap.rest) and normal_form(gap.rest) is not ZERO]
    if space[1].op == "range":
        first, last = space[1].args
        found.append(Linear(((ONE, bind("sum", "i", space[1], ONE)),), normal_form(first - last - 1)))
    return found


def by_multiples(prover: Prover, draft: Draft, limits: Limits) -> Proof | None:
    """A fact that compares sums with 0 leaves no rest to show which multiple of it is needed, so a few are tried."""
    relevant, sign = RelevantSums(prover, draft.goal, limits), ordered(draft.goal.conclusion)[1]
    for space in dict.fromkeys(map(space_of, relevant.own)) if sign != "!=" else ():
        gap, facts = _gap(draft.goal.conclusion, space), [(f.term, _gap(f.term, space)) for f in relevant.facts]
        usable = [(link, known) for link, known in facts if known.pairs and normal_form(known.rest) is ZERO]
        for link, known in usable[:MAX_MULTIPLIED] if gap.pairs else ():
            for multiple in (*MULTIPLES, *(-each for each in MULTIPLES if link.sign == "==")):
                trial, pairs = draft.fork(), next(_balanced(relevant, gap.added(known, -multiple), space))
                added = compare(prover, trial, pairs, "==" if sign == "==" else "<=")
                if added and (proof := trial.close(prover.scalar)):
                    return proof
    return None


def by_linearity(prover: Prover, draft: Draft, limits: Limits) -> Proof | None:
    """The linear relations between the sums' bodies, and the hypotheses about their terms, summed."""
    relevant, before = RelevantSums(prover, draft.goal, limits), draft.goal
    for space in relevant.spaces:
        terms = relevant.over(space)
        if not limits.under or any(map(limits.works_on, terms)):
            for term in terms[:1] if any(term.body is ONE for term in relevant.sums) else ():
                count(prover, draft, term)
            for pairs, sign in _relations(prover, before, terms):
                if any(limits.works_on(term) for _, term in pairs):
                    compare(prover, draft, pairs, sign)
    return draft.close(prover.scalar) if draft.goal != before else None


def by_linearity_alone(prover: Prover, draft: Draft, limits: Limits) -> Proof | None:
    """The same, but nothing is kept if it is not enough."""
    return by_linearity(prover, draft.fork(), limits)


def _relations(prover: Prover, goal: Goal, terms: list[Term]) -> Iterator[tuple[Combination, str]]:
    member = Member(prover, goal, terms)
    known = [ordered(fact) for fact in member.facts if fact.op == "chain" and fact.left is not fact.right]
    known = [link for link in known if link[1] != "!="]
    for place, recipe in member.formal.expressed(member.bodies, [high - low for low, _, high in known]):
        scale, weights = member.formal.cleared(recipe)
        pairs = tuple((weight, terms[k]) for k, weight in weights.items())
        if place < len(terms):
            yield ((build("neg", scale), terms[place]), *pairs), "=="
        elif pairs and scale is ONE:
            yield pairs, "==" if known[place - len(terms)][1] == "==" else "<="
        elif pairs:
            exact = tuple((member.formal.written(recipe[k].term), terms[k]) for k in recipe)
            yield exact, "==" if known[place - len(terms)][1] == "==" else "<="


def add_sign(prover: Prover, draft: Draft, term: Term) -> bool:
    signs = ("<", "<=") if term.op == "sum" else ("<=",)
    return any(compare(prover, draft, ((weight, term),), sign) for weight in (ONE, -ONE) for sign in signs)


def by_signs(prover: Prover, draft: Draft, limits: Limits) -> Proof | None:
    """The signs of the conclusion's own sums, and then of the others."""
    relevant = RelevantSums(prover, draft.goal, limits)
    for terms in (relevant.own, relevant.sums[len(relevant.own) :]):
        before = draft.goal
        for term in filter(limits.works_on, terms):
            if not count(prover, draft, term) and not _has_value(relevant.facts, term):
                add_sign(prover, draft, term)
        if draft.goal != before and (proof := draft.close(prover.scalar)):
            return proof
    return None


def value_of(facts: list[Fact], term: Term) -> Term | None:
    """What a fact says that the sum equals, if that holds no sum."""
    for link in (fact.term for fact in facts if fact.term.signs == ("==",)):
        for one, other in (link.sides, link.sides[::-1]):
            if canonical(one) is canonical(term) and not aggregates_in(other):
                return other
    return None


def _has_value(facts: list[Fact], term: Term) -> bool:
    return (value := value_of(facts, term)) is not None and not value.free


def by_pairs(prover: Prover, draft: Draft, limits: Limits) -> Proof | None:
    """Which of the sums lie below which."""
    relevant, before = RelevantSums(prover, draft.goal, limits), draft.goal
    for space in relevant.spaces:
        for pair in combinations(relevant.over(space)[:MAX_COMPARED], 2):
            if any(map(limits.works_on, pair)) and not all(_has_value(relevant.facts, term) for term in pair):
                for low, high in (pair, pair[::-1]):
                    if compare(prover, draft, ((-ONE, low), (ONE, high)), "<="):
                        compare(prover, draft, ((-ONE, low), (ONE, high)), "<")
                        break
    return draft.close(prover.scalar) if draft.goal != before else None


def by_bounds(prover: Prover, draft: Draft, limits: Limits) -> Proof | None:
    """Where a body also depends on the index itself, put the bounds of its entries for them."""
    trial, table = draft.fork(), {}
    for term in filter(limits.works_on, filter(is_additive, aggregates_in(draft.goal.conclusion))):
        member = Member(prover, draft.goal, [term])
        if member.index in atoms(member.bodies[0]):
            above = 1 if canonical(term) in canonical_atoms(ordered(draft.goal.conclusion)[0]) else 0
            for body in member.corners(member.bodies[0]):
                bound = bind(term.op, member.index.name, member.domain, body)
                low, high = (term, bound) if above else (bound, term)
                if compare(prover, trial, ((-ONE, low), (ONE, high)), "<="):
                    table[canonical(term)] = bound
                    break
    return by_restating(prover, trial, limits.without("bounds"), table) if table else None


def stated_bounds(member: Member, side: int) -> list[Term]:
    """What the facts put below (side 0) or above (side 1) the last body, if it varies with the index."""
    pairs = [ordered(fact) for fact in member.facts if fact.op == "chain" and fact.left is not fact.right]
    links = [(low, high) for low, sign, high in pairs if sign != "!="]
    links += [(high, low) for low, sign, high in pairs if sign == "=="]
    return [link[side] for link in links if canonical(link[1 - side]) is canonical(member.bodies[-1])]


def by_stated_bounds(prover: Prover, draft: Draft, limits: Limits) -> Proof | None:
    """Where a hypothesis bounds a body by something new, go on with the sum of that."""
    link = draft.goal.conclusion
    for term in filter(limits.works_on, filter(is_additive, aggregates_in(link))):
        member, side = Member(prover, draft.goal, [term]), int(canonical(term) in canonical_atoms(ordered(link)[0]))
        for body in [body for body in stated_bounds(member, side) if member.index.name in body.free][:2]:
            trial, bound = draft.fork(), bind(term.op, member.index.name, member.domain, body)
            low, high = (term, bound) if side else (bound, term)
            is_new = not families_in(body) <= families_in(term) or not families_in(body)
            if is_new and compare(prover, trial, ((-ONE, low), (ONE, high)), "==" if link.sign == "==" else "<="):
                inner = limits.aside("stated bounds", "induction")
                if proof := by_restating(prover, trial, inner, {canonical(term): bound}):
                    return proof
    return None


def by_sides(prover: Prover, draft: Draft, limits: Limits) -> Proof | None:
    """|a| <= c is two inequalities, and so are max(a, b) <= c and c <= min(a, b)."""
    low, sign, high = ordered(draft.goal.conclusion)
    lows = (low.argument, -low.argument) if low.op == "abs" else low.args if low.op == "max" else (low,)
    sides = [relation(a, sign, b) for a in lows for b in (high.args if high.op == "min" else (high,))]
    if sign not in ("<", "<=") or len(sides) == 1 or not aggregates_in(draft.goal.conclusion):
        return None
    trial = draft.fork()
    return trial.close(prover.plainly) if all(trial.have(side, prover.within(limits)) for side in sides) else None


def conclusion_bound(prover: Prover, goal: Goal, term: Term) -> Combination:
    """The combination of other sums that the conclusion compares this one with, if it is linear in them."""
    if goal.conclusion.op != "chain" or canonical(term) not in canonical_atoms(goal.conclusion):
        return ()
    relevant, space = RelevantSums(prover, goal, Limits()), space_of(term)
    gap = _with_definitions(relevant, _gap(goal.conclusion, space), space)
    pairs = next(_balanced(relevant, gap, space), ())
    own = [weight for weight, each in pairs if canonical(each) is canonical(term)]
    others = Linear(tuple(pair for pair in pairs if canonical(pair[1]) is not canonical(term)))
    return others.scaled(build("div", -ONE, own[0])).pairs if len(own) == 1 else ()


def by_restating(prover: Prover, draft: Draft, limits: Limits, table: dict[Term, Term]) -> Proof | None:
    """Prove the conclusion with some sums replaced by what they have been compared with."""
    restated = replaced(draft.goal.conclusion, table)
    if restated is draft.goal.conclusion:
        return draft.close(prover.within(limits))
    return draft.close(prover.scalar) if draft.have(restated, prover.within(limits)) else None


def bound_terms(prover: Prover, draft: Draft, term: Term) -> bool:
    """Add that each term is at most the sum, if none is negative."""
    if term.op != "sum" or term.body is ONE:
        return False
    own = fresh_variable(term.index, term)
    domain, body = term.domain, body_at(term, own)

    def one(goal: Goal) -> Proof | None:
        if goal.conclusion.op != "chain" or goal.conclusion.right is not term:
            return prover.plainly(goal)
        inner = Draft(goal)
        return inner.close(prover.plainly) if inner.apply("one_term", term, index, by=prover.plainly) else None

    index = Member(prover, draft.goal, [term]).index
    trial = draft.fork()
    if not (
        prover.define(trial, term)
        and trial.have(for_all(own.name, domain, relation(ZERO, "<=", body)), prover.pointwise)
    ):
        return False
    bounded = for_all(own.name, domain, relation(body, "<=", term))
    if not trial.have(bounded, lambda goal: attempt(goal, "fix", index, by=one)):
        return False
    draft.adopt(trial)
    return True


def by_single_terms(prover: Prover, draft: Draft, limits: Limits) -> Proof | None:
    """A sum of non-negative terms bounds each of them."""
    relevant, trial = RelevantSums(prover, draft.goal, limits), draft.fork()
    named = any(name in families_in(draft.goal.conclusion) for (name, _), _ in indices_in(draft.goal.conclusion))
    terms = [term for term in relevant.sums if limits.works_on(term) and (named or term.body.size <= MAX_BOUNDED)]
    if not [term for term in terms[:MAX_COMPARED] if bound_terms(prover, trial, term)]:
        return None
    return trial.close(prover.scalar) or by_terms(prover, trial, limits)


def by_vanishing(prover: Prover, draft: Draft, limits: Limits) -> Proof | None:
    """A sum of non-negative terms is positive, or else all its terms vanish, and perhaps other sums with them."""
    relevant = RelevantSums(prover, draft.goal, limits)
    for term in filter(limits.works_on, relevant.sums):
        trial = draft.fork()
        if _has_value(relevant.facts, term) or prover.plainly(Goal(draft.goal.hypotheses, relation(term, ">", ZERO))):
            continue
        if bound_terms(prover, trial, term):
            others = [other for other in relevant.sums if other.domain is term.domain]

            def vanishes(goal: Goal, others: list[Term] = others) -> Proof | None:
                case = Draft(goal)
                if goal.conclusion is draft.goal.conclusion:
                    for other in others:
                        compare(prover, case, ((ONE, other),), "==")
                return case.close(prover.plainly)

            if trial.apply("split", term, ("<=", ">"), by=vanishes):
                # The bounds on single terms have served, and would only be in the way.
                trial.apply("weaken", (*draft.goal.hypotheses, trial.goal.hypotheses[-1]), by=prover.plainly)
                draft.adopt(trial)
                if proof := draft.close(prover.scalar):
                    return proof
    return None


def by_both_sides(prover: Prover, draft: Draft, limits: Limits) -> Proof | None:
    left, sign, right = ordered(draft.goal.conclusion)
    if sign != "==" or limits.under:
        return None
    trial, solver = draft.fork(), prover.within(limits.without("induction"))
    both = all(trial.have(relation(left, each, right), solver) for each in ("<=", ">="))
    return trial.close(prover.scalar) if both else None
