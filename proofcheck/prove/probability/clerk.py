"""Routine goals: what is defined, which outcomes lie in which space, and what is measurable.

These are decided by their shape, since the steps about means leave many of them, and a search would be slow.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator

from proofcheck.kernel.algebra.normal import opaque_form
from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal, defined, said_to_be_defined
from proofcheck.kernel.language.conditions import always_defined, for_all, negation
from proofcheck.kernel.language.functions import domain_conditions, literal
from proofcheck.kernel.language.terms import (
    ONE,
    TRUE,
    ZERO,
    Term,
    bind,
    body_at,
    call,
    is_aggregate,
    is_finite_aggregate,
    is_opaque,
    is_scalar,
    links,
    relation,
    substitute,
    variable,
)
from proofcheck.kernel.rules import conditioning
from proofcheck.kernel.translation.surroundings import OUTCOMES
from proofcheck.prove.plans import EVIDENT, Draft, attempt, is_evident
from proofcheck.prove.sums.facts import innermost
from proofcheck.prove.sums.prover import UNDER_A_SUM, Limits, Prover
from proofcheck.prove.sums.scalars import already_known
from proofcheck.prove.sums.shapes import atoms

from .recall import about, clauses, matching, mentioning, stating
from .shapes import (
    is_law,
    is_mean,
    is_outcome,
    key,
    put,
    random_names,
    variables_in,
)
from .steps import Steps, conditional, plain_hypotheses

INDEX_STEPS = 15  # of the scalar search, for a comparison of indices, which may well be false
_ARITHMETIC = ("add", "sub", "mul", "neg", "div", "exp", "chain", "integer", "number", "pi", "e", "variable")
_LOGIC = frozenset({"logic", "congruence", "edges", "multipliers"})  # the strategies that do not look into sums
_SIDE = Limits(spent=frozenset({"induction", "tower", "freezing", "deeper facts"}), thrifty=True)


class Clerk(Steps):
    """A solver for routine goals. `integrate` shows that a mean is defined."""

    def __init__(self, prover: Prover, integrate: Callable[[Clerk, Draft, Term], bool]) -> None:
        super().__init__(prover)
        strategies = (*prover.tactics.openings, *prover.tactics.strategies, *prover.tactics.last_resorts)
        self._shallow = Limits(UNDER_A_SUM, frozenset(each.name for each in strategies) - _LOGIC, thrifty=True)
        self._integrate = integrate

    def _by_shape(self, goal: Goal) -> Proof | None:
        conclusion, draft = goal.conclusion, Draft(goal, lemmas=self.prover.lemmas)
        if conclusion.op in ("all", "implies"):
            return self.opened(goal, self)
        if term := said_to_be_defined(conclusion):
            return self._defined(draft, term)
        if conclusion.op in ("chain", "integer"):
            return self._relation(draft)
        if conclusion.op == "member" and is_law(conclusion.right):
            return self._member(draft)
        if conclusion.op == "or" and not random_names(conclusion):
            choices = (attempt(goal, "choose", place, by=self) for place in range(len(conclusion.args)))
            return next(filter(None, choices), None) or self.prover.plainly(goal)
        return self.recalled(goal) or (None if conclusion.op == "conditional" else self.prover.plainly(goal))

    def recalled(self, goal: Goal) -> Proof | None:
        """The conclusion is an instance of a hypothesis."""
        for fact in stating(goal.hypotheses, goal.conclusion):
            if self.take(draft := Draft(goal), fact) and (proof := draft.close(_known_or_evident)):
                return proof
        return None

    def _from_atoms(self, draft: Draft, whole: Term, part: Term, place: int, *values: Term) -> Proof | None:
        """By one of the three facts of the rule `atoms`."""
        law, trial = conditional(whole, part), draft.fork()
        fact = conditioning.atoms(Goal((), TRUE), law)[-1].hypotheses[place]
        if self.apply(trial, "atoms", law) and self.apply(trial, "specialise", fact, values):
            return trial.close(already_known)
        return None

    def _member(self, draft: Draft) -> Proof | None:
        outcome, law = draft.goal.conclusion.args
        if law.args and law.args[-1] is outcome:
            return self._from_atoms(draft, OUTCOMES, law, 1, outcome)
        parts = [h.right for h in draft.goal.hypotheses if h.op == "member" and h.left is outcome and h.right.args]
        proofs = (self._from_atoms(draft, law, part, 2, part.args[-1], outcome) for part in filter(is_law, parts))
        return next(filter(None, proofs), None)

    def _defined(self, draft: Draft, term: Term) -> Proof | None:
        if always_defined(term):
            return EVIDENT
        if is_aggregate(term):
            return draft.close(already_known) if self._define_aggregate(draft, term) else None
        if term.op == "ind":
            return attempt(draft.goal, "decide", term.argument, by=self)
        if not self.define_parts(draft, term):
            return None
        if proof := draft.close(_known_or_evident):
            return proof
        if is_opaque(term) or not self.define(draft, *term.args):
            return draft.close(self.prover.plainly) if is_opaque(term) else None
        for conditions in _ways_to_be_defined(term):
            trial = draft.fork()
            if all(trial.have(link, self.sign) for link in conditions) and self.lemma(
                trial, conditions, defined(term), term.args
            ):
                return trial.close(already_known)
        return draft.close(self.prover.plainly)

    def sign(self, goal: Goal) -> Proof | None:
        """A side condition, which may need a look inside the means and sums."""
        draft = Draft(goal)
        if not self.define_parts(draft, goal.conclusion):
            return None
        deep = any(map(is_aggregate, atoms(goal.conclusion)))
        return draft.close(self.quickly) or draft.close(self.prover.within(_SIDE) if deep else self.prover.plainly)

    def _define_aggregate(self, draft: Draft, term: Term) -> bool:
        for fact, spelled in mentioning(draft.goal.hypotheses, term):
            if self.take(draft, fact):
                return opaque_form(spelled) is opaque_form(term) or self.have(draft, relation(spelled, "==", term))
        if is_mean(term):
            return self._integrate(self, draft, term)
        return is_finite_aggregate(term) and self.apply(draft, "summable", term) or self.prover.define(draft, term)

    def _relation(self, draft: Draft) -> Proof | None:
        goal = draft.goal
        if is_scalar(link := goal.conclusion):
            return self._of_indices(goal)
        if link.op == "chain" and link.sign == "==":
            if is_mean(link.left) and link.left.body is link.right is ONE and link.left.domain.args:
                return self._from_atoms(draft, OUTCOMES, link.left.domain, 0, link.left.domain.args[-1])
            if (turned := relation(link.right, "==", link.left)) in goal.hypotheses:
                return draft.close(already_known) if self.lemma(draft, [turned], link, link.sides) else None
            if at_two_outcomes(link.left, link.right):
                return self.agreement(goal)
            if proof := self._by_congruence(goal):
                return proof
        return self.recalled(goal) or self.quickly(goal) or self.prover.plainly(goal)

    def _of_indices(self, goal: Goal) -> Proof | None:
        if is_evident(goal):
            return EVIDENT
        small = Goal(plain_hypotheses(goal), goal.conclusion)
        is_index = all(call("integer", variable(name)) in goal.hypotheses for name in goal.conclusion.free)
        if not is_index:
            return self.prover.plainly(goal)
        if goal.conclusion.free and is_evident(Goal(small.hypotheses, negation(goal.conclusion))):
            return None
        for choice in (h for h in goal.hypotheses if h.op == "or" and not random_names(h)):
            if not any({*links(part)} <= {*goal.hypotheses} for part in choice.args):
                return attempt(goal, "either", choice, by=self)
        proof = self.scalar_lemma(small, INDEX_STEPS)
        return proof and Proof("weaken", (small.hypotheses,), (proof,))

    def _by_congruence(self, goal: Goal) -> Proof | None:
        """The sides differ only in parts that the hypotheses equate, or in the spelling of indices."""
        a, b = goal.conclusion.sides
        if not _congruent(a, b, goal.hypotheses):
            return None
        return attempt(goal, "congruent", by=self)

    def agreement(self, goal: Goal) -> Proof | None:
        """A term has the same value at two outcomes, as it does if it is made of measurable parts."""
        a, b = goal.conclusion.sides
        for link in (goal.conclusion, relation(b, "==", a)):
            for fact in stating(goal.hypotheses, link):
                if self.take(draft := Draft(goal), fact) and self.chain(draft, link.left, *fact.term.sides, link.right):
                    return draft.close(self)
        if is_mean(a) and a.domain is not b.domain:
            return self._known(Draft(goal), a, b)
        is_variable = a.op == "entry" and is_outcome(a.args[-1])
        return self._by_equation(goal) if is_variable else attempt(goal, "congruent", by=self)

    def _by_equation(self, goal: Goal) -> Proof | None:
        """A variable that a hypothesis gives by a formula."""
        a, b = goal.conclusion.sides
        for clause in clauses(goal.hypotheses, "chain"):
            for side, name in enumerate(clause.link.sides):
                if (
                    clause.link.sign != "=="
                    or name.op != "entry"
                    or name.name in random_names(clause.link.sides[1 - side])
                ):
                    continue
                draft, (first, second) = Draft(goal), (matching(clause, name, own) for own in (a, b))
                if (
                    first
                    and second
                    and self.take(draft, first)
                    and self.take(draft, second)
                    and self.chain(draft, a, first.term.sides[1 - side], second.term.sides[1 - side], b)
                ):
                    return draft.close(already_known)
        return None

    def _known(self, draft: Draft, a: Term, b: Term) -> Proof | None:
        """A conditional mean is measurable."""
        law, whole = conditional(OUTCOMES, a.domain), bind("integral", a.index, OUTCOMES, a.body)
        fact = conditioning.known(Goal((), TRUE), law, whole)[-1].hypotheses[-1]
        for near, centre in ((a, b), (b, a)):
            outcomes, trial = (centre.domain.args[-1], near.domain.args[-1]), draft.fork()
            if self.have(trial, call("member", outcomes[1], centre.domain)) and self.apply(trial, "known", law, whole):
                shown = relation(near, "==", centre)
                if self.apply(trial, "specialise", fact, outcomes) and trial.have(shown, already_known):
                    return trial.close(self)
        return None

    def quickly(self, goal: Goal) -> Proof | None:
        """It is evident, perhaps once the facts about its variables are at hand, or its kinks are taken as unknowns."""
        draft = Draft(goal)
        if not self.define_parts(draft, goal.conclusion):
            return None
        if proof := draft.close(_known_or_evident) or draft.close(self._whatever_the_kinks):
            return proof
        before = draft.goal
        self.identify(draft)
        self.take_values(draft, draft.goal.conclusion)
        return None if draft.goal == before else draft.close(_known_or_evident) or draft.close(self._whatever_the_kinks)

    def identify(self, draft: Draft) -> None:
        """Where the conclusion speaks of an outcome and of one near it, add which variables agree at the two."""
        link = draft.goal.conclusion
        for member in (h for h in draft.goal.hypotheses if h.op == "member" and is_law(h.right) and h.right.args):
            near, centre = member.left, member.right.args[-1]
            for own in variables_in(link, centre) if variables_in(link, near) else ():
                if own.free <= link.free:
                    there = substitute(own, {centre.name: near})
                    if self.have(draft, relation(there, "==", own)):
                        self.take_values(draft, there)

    def take_values(self, draft: Draft, subject: Term) -> list[Term]:
        """Add what the hypotheses say of the values that the subject's variables take."""
        if not any(is_outcome(variable(name)) for name in subject.free):
            return []
        facts = about(draft.goal.hypotheses, subject, "chain")
        facts = [fact for fact in facts if not fact.only_defines and _is_at_one_outcome(fact.term)]
        return [fact.term for fact in facts if self.take(draft, fact)]

    def _whatever_the_kinks(self, goal: Goal) -> Proof | None:
        parts = {opaque_form(part): part for part in _beyond_arithmetic(goal.conclusion)}
        if all(map(is_opaque, parts)):
            return None
        names = {part: variable(f"x_{place}_") for place, part in enumerate(parts.values())}
        given = [
            h for h in goal.hypotheses if h.op == "chain" and {*map(opaque_form, _beyond_arithmetic(h))} <= {*parts}
        ]
        general = Goal((), put(goal.conclusion, names)).assuming(*(put(h, names) for h in given))
        values = {name.name: part for part, name in names.items()}
        if is_evident(general) and self.instance(draft := Draft(goal), general.hypotheses, general.conclusion, values):
            return draft.close(already_known)
        return None

    def pointwise(self, goal: Goal, deeply: bool = False) -> Proof | None:
        """For a rule that leaves one relation at every outcome, which may be hard, and some routine goals.

        Unless `deeply`, the sums and means in that relation are taken as unknowns.
        """
        if goal.conclusion.op != "all" or said_to_be_defined(innermost(goal.conclusion)):
            return self(goal)
        with self.nested("outcomes"):
            if proof := already_known(goal) or self.opened(goal, self.quickly):
                return proof
            return self.prover.pointwise(goal) if deeply else self.prover.prove(goal, self._shallow)

    def deeply(self, goal: Goal) -> Proof | None:
        return self.pointwise(goal, deeply=True)


def _known_or_evident(goal: Goal) -> Proof | None:
    return already_known(goal) or (EVIDENT if is_evident(goal) else None)


def _is_at_one_outcome(link: Term) -> bool:
    return sum(is_outcome(variable(name)) for name in link.free) == 1


def _beyond_arithmetic(term: Term) -> Iterator[Term]:
    power = literal(term.exponent) if term.op == "pow" else None
    if term.op in _ARITHMETIC or power is not None and power.q == 1:
        yield from (part for arg in term.args for part in _beyond_arithmetic(arg))
    else:
        yield term


def _ways_to_be_defined(term: Term) -> list[list[Term]]:
    """Sets of conditions on its arguments, any one of which will do."""
    a, b = term.args[0], term.args[-1]
    power = literal(b)
    if term.op == "div":
        return [[relation(b, ">", ZERO)], [relation(b, "!=", ZERO)]]
    if term.op == "pow" and power is not None and power.q == 1:
        return [[]] if power >= 0 else [[relation(a, "!=", ZERO)]]
    if term.op == "pow":
        return [[relation(a, ">=", ZERO), relation(b, ">=", ZERO)], [relation(a, ">", ZERO)]]
    if term.op in ("sqrt", "log2"):
        return [[relation(a, ">=" if term.op == "sqrt" else ">", ZERO)]]
    is_chance = [relation(ZERO, "<=", a), relation(a, "<=", ONE)] if term.op in ("h", "kl") else []
    return [domain_conditions(term) + is_chance]


def at_two_outcomes(a: Term, b: Term) -> bool:
    """Whether b is a, taken at another outcome."""
    for old in filter(is_outcome, map(variable, a.free - b.free)):
        others = filter(is_outcome, map(variable, b.free))
        if any(key(substitute(a, {old.name: new})) is key(b) for new in others):
            return True
    return any(
        any(key(substitute(b, {old.name: new})) is key(a) for new in filter(is_outcome, map(variable, a.free)))
        for old in filter(is_outcome, map(variable, b.free - a.free))
    )


def _congruent(a: Term, b: Term, hypotheses: tuple[Term, ...]) -> bool:
    """Whether they have one shape, down to parts that are given as equal or that differ in the spelling of indices."""
    if a.op != b.op or len(a.args) != len(b.args) or not a.args:
        return False
    if key(a) is key(b):
        return True
    if a.operator.binds:
        equal = for_all(a.index, a.domain, relation(a.body, "==", body_at(b, variable(a.index))))
        return key(a.domain) is key(b.domain) and already_known(Goal(hypotheses, equal)) is not None
    return a.label == b.label and all(
        x is y or x.sort == "r" and relation(x, "==", y) in hypotheses or _congruent(x, y, hypotheses)
        for x, y in zip(a.args, b.args)
    )
