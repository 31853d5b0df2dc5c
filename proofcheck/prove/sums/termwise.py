"""Facts about sums that follow from comparing their terms."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, islice, permutations, product

from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.functions import HALF
from proofcheck.kernel.language.terms import ONE, ZERO, Term, relation
from proofcheck.kernel.rules import binders, logic, sums
from proofcheck.kernel.rules.binders import for_all
from proofcheck.kernel.rules.sums import Combination
from proofcheck.prove.search import needs_sums
from proofcheck.symbolic.simplify import build, normal_form, without_sign

from .facts import Fact, indices_in, is_size
from .prover import Prover, Scope
from .script import Script, attempt
from .shapes import (
    Linear,
    Space,
    atoms,
    branches,
    families_in,
    holds,
    in_atom,
    isolated,
    key,
    keys,
    linear,
    linearised,
    ordered,
    over_space,
    replaced,
    space_of,
    sums_in,
)
from .spans import Formal
from .view import Member, View

MAX_COMPARED = 5
MAX_BOUNDED = 5  # the size of a body whose bound may serve inside another sum


def compare(prover: Prover, script: Script, pairs: Combination, sign: str) -> bool:
    """Add the fact `0 sign combination`, term by term. What is subtracted is written on the left."""
    signed = [(*without_sign(weight), term) for weight, term in pairs if weight is not ZERO]
    left, right = (tuple((size, term) for own, size, term in signed if own == side) for side in (-1, 1))
    trial = script.fork()
    for term in sums_in(*(part for pair in left + right for part in pair)):
        if not (count(prover, trial, term) or prover.define(trial, term)):
            return False
    if sign == "<":
        count(prover, trial, Term("sum", (pairs[0][1].args[0], ONE), pairs[0][1].label))
    if not trial.apply(sums.termwise, left, sign, right, by=prover.pointwise):
        return False
    script.adopt(trial)
    return True


def count(prover: Prover, script: Script, term: Term) -> bool:
    return term.args[1] is ONE and script.apply(sums.count, term, by=prover.plainly)


def _gap(link: Term, space: Space) -> Linear:
    low, _, high = ordered(link)
    return over_space(high, space).added(over_space(low, space), -ONE)


def by_terms(prover: Prover, script: Script, scope: Scope) -> Proof | None:
    """Compare the sides term by term, with multiples of the constraints to balance what is not a sum."""
    view, sign = View(prover, script.goal, scope), ordered(script.goal.conclusion)[1]
    for link, signs in _linear_forms(view, sign):
        for space in view.spaces:
            gap = _with_definitions(view, _gap(link, space), space)
            waits = any(holds(term, space) and space_of(term) != space for term in sums_in(gap.rest))  # for an exchange
            for pairs in (
                _balanced(view, gap, space) if not waits and any(scope.works_on(t) for _, t in gap.pairs) else ()
            ):
                added = any(compare(prover, script, pairs, each) for each in signs)
                if added and (proof := script.close(prover.scalar)):
                    return proof
    return None


def _linear_forms(view: View, sign: str) -> Iterator[tuple[Term, tuple[str, ...]]]:
    """Relations that are linear in the sums and might give the conclusion, with the signs to try for each."""
    (low, _, high), signs = ordered(view.goal.conclusion), {"<": ("<", "<="), "!=": ()}.get(sign, (sign,))
    link = relation(low, "<=", high)
    for form in dict.fromkeys([*branches(link), linearised(link)]):
        yield form, signs
    factors = [term for _, term in linear(high - low, view.own.__contains__).pairs]
    for term in view.own if len(view.own) <= 2 else ():
        if term in factors:
            continue
        if bound := isolated(high - low, term, ZERO):
            yield from ((relation(a, "<=", b), signs) for a, b in ((term, bound), (bound, term)))


def _with_definitions(view: View, gap: Linear, space: Space) -> Linear:
    """Where a fact such as K >= sum(...) stands in for sums over the space, put those sums for K."""
    for fact in view.facts:
        meaning = _gap(fact.term, space)
        for atom in atoms(meaning.rest) if meaning.pairs else ():
            if is_size(view.goal, atom) or atom.op == "entry":
                continue
            here, there = (in_atom(side.rest, atom) for side in (gap, meaning))
            if here.pairs and len(there.pairs) == 1:
                solved = Linear(meaning.pairs, there.rest).scaled(build("div", -ONE, there.pairs[0][0]))
                gap = Linear(gap.pairs, here.rest)
                for weight, _ in here.pairs:
                    gap = gap.added(solved, weight)
                break
    return gap


def _balanced(view: View, gap: Linear, space: Space) -> Iterator[Combination]:
    formal = Formal(Goal((), view.goal.conclusion).context)
    rest, constraints = formal.expanded(gap.rest), _constraints(view, space)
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


def _constraints(view: View, space: Space) -> list[Linear]:
    """The facts that tie sums over the space to a value that is not 0, and last the count of a range."""
    found = [_gap(fact.term, space) for fact in view.facts]
    found = [gap for gap in found if gap.pairs and not needs_sums(gap.rest) and normal_form(gap.rest) is not ZERO]
    if space[1].op == "range":
        first, last = space[1].args
        found.append(Linear(((ONE, Term("sum", (space[1], ONE), "i")),), normal_form(first - last - 1)))
    return found


def by_linearity(prover: Prover, script: Script, scope: Scope) -> Proof | None:
    """The linear relations between the sums' bodies, and the hypotheses about their terms, summed."""
    view, before = View(prover, script.goal, scope), script.goal
    for space in view.spaces:
        terms = view.over(space)
        if not scope.under or any(map(scope.works_on, terms)):
            for term in terms[:1] if any(term.args[1] is ONE for term in view.sums) else ():
                count(prover, script, term)
            for pairs, sign in _relations(prover, before, terms):
                if any(scope.works_on(term) for _, term in pairs):
                    compare(prover, script, pairs, sign)
    return script.close(prover.scalar) if script.goal != before else None


def by_linearity_alone(prover: Prover, script: Script, scope: Scope) -> Proof | None:
    """The same, but nothing is kept if it is not enough."""
    return by_linearity(prover, script.fork(), scope)


def _relations(prover: Prover, goal: Goal, terms: list[Term]) -> Iterator[tuple[Combination, str]]:
    member = Member(prover, goal, terms)
    known = [ordered(fact) for fact in member.facts if fact.op == "chain" and fact.args[0] is not fact.args[1]]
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


def add_sign(prover: Prover, script: Script, term: Term) -> bool:
    signs = ("<", "<=") if term.op == "sum" else ("<=",)
    return any(compare(prover, script, ((weight, term),), sign) for weight in (ONE, -ONE) for sign in signs)


def by_signs(prover: Prover, script: Script, scope: Scope) -> Proof | None:
    """The signs of the conclusion's own sums, and then of the others."""
    view = View(prover, script.goal, scope)
    for terms in (view.own, view.sums[len(view.own) :]):
        before = script.goal
        for term in filter(scope.works_on, terms):
            if not count(prover, script, term) and not _has_value(view.facts, term):
                add_sign(prover, script, term)
        if script.goal != before and (proof := script.close(prover.scalar)):
            return proof
    return None


def value_of(facts: list[Fact], term: Term) -> Term | None:
    """What a fact says that the sum equals, if that holds no sum."""
    for link in (fact.term for fact in facts if fact.term.label == ("==",)):
        for one, other in (link.args, link.args[::-1]):
            if key(one) is key(term) and not sums_in(other):
                return other
    return None


def _has_value(facts: list[Fact], term: Term) -> bool:
    return (value := value_of(facts, term)) is not None and not value.free


def by_pairs(prover: Prover, script: Script, scope: Scope) -> Proof | None:
    """Which of the sums lie below which."""
    view, before = View(prover, script.goal, scope), script.goal
    for space in view.spaces:
        for pair in combinations(view.over(space)[:MAX_COMPARED], 2):
            if any(map(scope.works_on, pair)) and not all(_has_value(view.facts, term) for term in pair):
                for low, high in (pair, pair[::-1]):
                    if compare(prover, script, ((-ONE, low), (ONE, high)), "<="):
                        compare(prover, script, ((-ONE, low), (ONE, high)), "<")
                        break
    return script.close(prover.scalar) if script.goal != before else None


def by_bounds(prover: Prover, script: Script, scope: Scope) -> Proof | None:
    """Where a body also depends on the index itself, put the bounds of its entries for them."""
    trial, table = script.fork(), {}
    for term in filter(scope.works_on, sums_in(script.goal.conclusion)):
        member = Member(prover, script.goal, [term])
        moving = [atom for atom in atoms(member.bodies[0]) if atom.op == "entry" and member.index.label in atom.free]
        if moving and member.index in atoms(member.bodies[0]):
            above = 1 if key(term) in keys(ordered(script.goal.conclusion)[0]) else 0
            for ends in islice(product(*(sum(member.bounds(atom), []) for atom in moving)), 8):
                body = replaced(member.bodies[0], dict(zip(map(key, moving), ends)))
                bound = Term(term.op, (member.domain, body), member.index.label)
                low, high = (term, bound) if above else (bound, term)
                if compare(prover, trial, ((-ONE, low), (ONE, high)), "<="):
                    table[key(term)] = bound
                    break
    return by_restating(prover, trial, scope.without("bounds"), table) if table else None


def by_restating(prover: Prover, script: Script, scope: Scope, table: dict[Term, Term]) -> Proof | None:
    """Prove the conclusion with some sums replaced by what they have been compared with."""
    restated = replaced(script.goal.conclusion, table)
    if restated is script.goal.conclusion:
        return script.close(prover.within(scope))
    return script.close(prover.scalar) if script.have(restated, prover.within(scope)) else None


def bound_terms(prover: Prover, script: Script, term: Term) -> bool:
    """Add that each term is at most the sum, if none is negative."""
    if term.op != "sum" or term.label in term.free or term.args[1] is ONE:
        return False
    domain, body = term.args

    def one(goal: Goal) -> Proof | None:
        if goal.conclusion.op != "chain" or goal.conclusion.args[1] is not term:
            return prover.plainly(goal)
        inner = Script(goal)
        return inner.close(prover.plainly) if inner.apply(sums.one_term, term, index, by=prover.plainly) else None

    index = Member(prover, script.goal, [term]).index
    trial = script.fork()
    if not (
        prover.define(trial, term)
        and trial.have(for_all(term.label, domain, relation(ZERO, "<=", body)), prover.pointwise)
    ):
        return False
    bounded = for_all(term.label, domain, relation(body, "<=", term))
    if not trial.have(bounded, lambda goal: attempt(goal, binders.fix, index, by=one)):
        return False
    script.adopt(trial)
    return True


def by_single_terms(prover: Prover, script: Script, scope: Scope) -> Proof | None:
    """A sum of non-negative terms bounds each of them."""
    view, trial = View(prover, script.goal, scope), script.fork()
    named = any(name in families_in(script.goal.conclusion) for (name, _), _ in indices_in(script.goal.conclusion))
    terms = [term for term in view.sums if scope.works_on(term) and (named or term.args[1].size <= MAX_BOUNDED)]
    if not [term for term in terms[:MAX_COMPARED] if bound_terms(prover, trial, term)]:
        return None
    return trial.close(prover.scalar) or by_terms(prover, trial, scope)


def by_vanishing(prover: Prover, script: Script, scope: Scope) -> Proof | None:
    """A sum of non-negative terms is positive, or else all its terms vanish, and perhaps other sums with them."""
    view = View(prover, script.goal, scope)
    for term in filter(scope.works_on, view.sums):
        trial = script.fork()
        if _has_value(view.facts, term) or prover.plainly(Goal(script.goal.hypotheses, relation(term, ">", ZERO))):
            continue
        if bound_terms(prover, trial, term):
            others = [other for other in view.sums if other.args[0] is term.args[0]]

            def vanishes(goal: Goal, others: list[Term] = others) -> Proof | None:
                case = Script(goal)
                if goal.conclusion is script.goal.conclusion:
                    for other in others:
                        compare(prover, case, ((ONE, other),), "==")
                return case.close(prover.plainly)

            if trial.apply(logic.split, term, ("<=", ">"), by=vanishes):
                # The bounds on single terms have served, and would only be in the way.
                trial.apply(logic.weaken, (*script.goal.hypotheses, trial.goal.hypotheses[-1]), by=prover.plainly)
                script.adopt(trial)
                if proof := script.close(prover.scalar):
                    return proof
    return None


def by_both_sides(prover: Prover, script: Script, scope: Scope) -> Proof | None:
    left, sign, right = ordered(script.goal.conclusion)
    if sign != "==" or scope.under:
        return None
    trial, solver = script.fork(), prover.within(scope.without("induction"))
    both = all(trial.have(relation(left, each, right), solver) for each in ("<=", ">="))
    return trial.close(prover.scalar) if both else None
