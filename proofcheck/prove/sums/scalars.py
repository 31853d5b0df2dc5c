"""Handing a goal to the scalar search, with its entries and sums turned into variables."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import partial

from proofcheck.kernel.algebra.normal import opaque_form
from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal, defined, said_to_be_defined
from proofcheck.kernel.language.conditions import always_defined
from proofcheck.kernel.language.terms import (
    ONE,
    ZERO,
    Statement,
    Term,
    call,
    fresh,
    rebuilt,
    relation,
    substitute,
    variable,
)
from proofcheck.kernel.rules import binders
from proofcheck.prove.engine import Search
from proofcheck.prove.plans import EVIDENT, Draft, Solver, attempt, is_evident, pairs

from .facts import Fact
from .screen import fails_at_a_glance
from .shapes import atoms, canonical, replaced

FLAG = "J"  # begins the name of a variable that stands for an indicator


def already_known(goal: Goal) -> Proof | None:
    """A proof that only points at a hypothesis."""
    conclusion = goal.conclusion
    if conclusion in goal.hypotheses:
        return EVIDENT
    if term := said_to_be_defined(conclusion):
        part = opaque_form(term)
        if source := next((h for h in goal.hypotheses if part in binders.evaluated(h)), None):
            return Proof("mentioned", (source,))
    alike = (h for h in goal.hypotheses if h.size == conclusion.size and opaque_form(h) is opaque_form(conclusion))
    return Proof("renamed", (source,)) if (source := next(alike, None)) else None


def generalised(goal: Goal, opaque: tuple[str, ...]) -> tuple[Goal, dict[str, Term]]:
    """The goal with a new variable for each opaque part, and what the variables stand for."""
    parts = [atom for term in (*goal.hypotheses, goal.conclusion) for atom in atoms(term, opaque)]
    taken = {part.name for part in parts if part.op == "variable"}
    table: dict[Term, Term] = {}
    values: dict[str, Term] = {}
    for part in parts:
        if part.op != "variable" and canonical(part) not in table:
            stem = f"{part.name}_" if part.op == "entry" else FLAG if part.op == "ind" else "S"
            name = fresh(stem, taken | values.keys())
            table[canonical(part)], values[name] = variable(name), part
    flags = [variable(name) for name, part in values.items() if part.op == "ind"]
    general = Goal((), replaced(goal.conclusion, table, opaque))
    general = general.assuming(*(replaced(h, table, opaque) for h in goal.hypotheses))
    unvalued = [flag for flag in flags if flag not in (h.left for h in general.hypotheses if _gives_bit(h))]
    bounds = [link for flag in unvalued for link in (relation(ZERO, "<=", flag), relation(flag, "<=", ONE))]
    bounds += [call("integer", flag) for flag in unvalued if general.conclusion.op == "integer"]
    return Goal(tuple(bounds), general.conclusion).assuming(*general.hypotheses), values


def _with_aliases(
    goal: Goal, general: Goal, values: dict[str, Term], proof: Proof
) -> tuple[Goal, dict[str, Term], Proof]:
    """Inside a function such as abs, the kernel may not see that x[t + 1 - 1] is x[t]. So each gets a variable."""
    names, aliases = {canonical(part): variable(name) for name, part in values.items()}, dict[Term, Term]()
    taken = {*values, *general.conclusion.free.union(*(h.free for h in general.hypotheses))}

    def named(term: Term, is_inner: bool = False) -> Term:
        if (name := names.get(canonical(term))) is None:
            return rebuilt(term, (named(arg, is_inner or term.operator.is_function) for arg in term.args))
        if not is_inner or opaque_form(term) is opaque_form(values[name.name]):
            return name
        return aliases.setdefault(term, variable(fresh(name.name, taken | {a.name for a in aliases.values()})))

    conclusion, hypotheses = named(goal.conclusion), list(map(named, goal.hypotheses))
    if not aliases:
        return general, values, proof
    proof = Proof("weaken", (general.hypotheses,), (proof,))
    for part, alias in aliases.items():
        proof = Proof("eliminate", (alias, names[canonical(part)]), (EVIDENT, proof))
    originals = {alias.name: names[canonical(part)] for part, alias in aliases.items()}
    merged = {substitute(h, originals) for h in hypotheses}
    bounds = [h for h in general.hypotheses if h not in merged]
    equations = (relation(alias, "==", names[canonical(part)]) for part, alias in aliases.items())
    return (
        Goal((), conclusion).assuming(*equations, *bounds, *hypotheses),
        values | {a.name: part for part, a in aliases.items()},
        proof,
    )


def _gives_bit(link: Term) -> bool:
    """Whether it is x == 0 or x == 1."""
    return link.op == "chain" and link.sign == "==" and link.left.op == "variable" and link.right in (ZERO, ONE)


def in_order(facts: Iterable[Fact], opaque: tuple[str, ...]) -> tuple[Term, ...]:
    """The scalar search bounds later unknowns by earlier ones, so the parameters come first."""
    terms = (fact.term for fact in facts)
    return tuple(sorted(terms, key=lambda term: any(atom.op != "variable" for atom in atoms(term, opaque))))


def _zero_or_one(link: Term) -> Term | None:
    """The variable x, if the link is x^2 == x."""
    x = link.right if link.op == "chain" else ZERO
    return x if x.op == "variable" and link is relation(x**2, "==", x) else None


def _whole_bit(goal: Goal) -> Term | None:
    """An integer between 0 and 1 that the conclusion speaks of."""
    for x in (h.argument for h in goal.hypotheses if h.op == "integer"):
        if x.op == "variable" and x.name in goal.conclusion.free:
            low, high = goal.context.range(x)
            if low == 0 and high == 1:
                return x
    return None


def _from(facts: tuple[Term, ...], goal: Goal, by: Solver) -> Proof | None:
    return attempt(goal, "weaken", facts, by=by)


class ScalarSearch:
    """The scalar search, with a number of steps for each goal."""

    def __init__(self, lemmas: Mapping[str, Statement], seconds: float, blind: bool) -> None:
        self.search = Search(lemmas, seconds, blind=blind)
        self.steps = float("inf")
        self.ran_out = False  # whether more steps might have helped
        self._failed: dict[Goal, float] = {}
        self.screened: set[Goal] = set()

    def solve(self, goal: Goal) -> Proof | None:
        if is_evident(goal):
            return EVIDENT
        if link := next((h for h in goal.hypotheses if _gives_bit(h) and h.left.name[0] == FLAG), None):
            return attempt(goal, "eliminate", *link.sides, by=self.solve)
        if self._failed.get(goal, 0) >= self.steps or self.seems_false(goal):
            return None
        if bit := next(filter(None, map(_zero_or_one, goal.hypotheses)), None):
            return self._both_values(goal, bit)
        if (bit := _whole_bit(goal)) and (proof := self._below_and_above(goal, bit)):
            return proof
        spent = self.search.spent
        if (proof := self.search.solve(goal, self.steps)) is None:
            ran_out = self.search.spent - spent > self.steps
            self._failed[goal], self.ran_out = self.steps if ran_out else float("inf"), self.ran_out or ran_out
        return proof

    def _below_and_above(self, goal: Goal, bit: Term) -> Proof | None:
        def case(left: Goal) -> Proof | None:
            value = ZERO if relation(bit, "<=", 0) in left.hypotheses else ONE
            return attempt(left, "eliminate", bit, value, by=self.solve)

        return attempt(goal, "gap", bit, by=lambda left: EVIDENT if is_evident(left) else case(left))

    def _both_values(self, goal: Goal, bit: Term) -> Proof | None:
        def case(left: Goal) -> Proof | None:
            if left.conclusion is defined(bit):
                return EVIDENT
            value = ZERO if relation(bit, "==", 0) in left.hypotheses else ONE
            draft, facts = (
                Draft(left),
                (relation(bit**2, "==", bit), relation(bit, "==" if value is ZERO else "!=", 0)),
            )
            settled = draft.apply("eliminate", bit, value, by=partial(_from, facts, by=self.search.solve))
            return draft.close(self.solve) if settled else None

        return attempt(goal, "split", bit, ("==", "!="), by=case)

    def seems_false(self, goal: Goal) -> bool:
        if goal.conclusion.op != "chain":
            return False
        self.screened.add(goal)
        return not self.search.blind and fails_at_a_glance(goal)

    def hopeless(self, goal: Goal, fewest: list[Fact], most: list[Fact], opaque: tuple[str, ...]) -> bool:
        """If even the most facts leave a counterexample, no smaller set of them need be tried."""
        small, large = (
            generalised(Goal(in_order(facts, opaque), goal.conclusion), opaque)[0] for facts in (fewest, most)
        )
        return not is_evident(small) and self.seems_false(large)

    def from_facts(self, goal: Goal, facts: tuple[Term, ...], opaque: tuple[str, ...]) -> Proof | None:
        """Prove the goal from some of its hypotheses, for all values of their opaque parts."""
        general, values = generalised(Goal(facts, goal.conclusion), opaque)
        if (proof := self.solve(general)) is None:
            return None
        if not values or proof is EVIDENT and is_evident(Goal(facts, goal.conclusion)):
            return proof if facts == goal.hypotheses else Proof("weaken", (facts,), (proof,))
        general, values, proof = _with_aliases(Goal(facts, goal.conclusion), general, values, proof)
        restated = substitute(general.conclusion, values)

        def routine(left: Goal) -> Proof | None:
            if left == general:
                return proof
            if known := already_known(left):
                return known
            if left.conclusion is defined(side := left.conclusion.left) and always_defined(side):
                return Proof("weaken", ((),), (EVIDENT,))
            kept = (*facts, restated) if restated in left.hypotheses else facts
            is_owed = left.conclusion is not goal.conclusion  # that an opaque part is defined, or an indicator bounded
            if is_owed and not is_evident(Goal(kept, left.conclusion)) and is_evident(left):
                return EVIDENT
            return _from(kept, left, self.search.solve)

        return attempt(goal, "instance", general.hypotheses, general.conclusion, pairs(values), by=routine)
