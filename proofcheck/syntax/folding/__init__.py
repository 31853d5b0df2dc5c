"""The way back from the kernel's core terms to what an author writes. It is for display, and no verdict rests on it.

What has no exact spelling stays as it is, so a folded term always means what the core term does.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress

from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.goals import Goal, said_to_be_defined
from proofcheck.kernel.language.operators import KINDS
from proofcheck.kernel.language.printer import show
from proofcheck.kernel.language.terms import ONE, Statement, Term, call, deep_recursion, links, rebuilt, subterms
from proofcheck.kernel.translation.core import Translation
from proofcheck.kernel.translation.orders import explicit, has_order
from proofcheck.kernel.translation.surroundings import OUTCOME, OUTCOMES
from proofcheck.kernel.translation.vectors import COORDINATE
from proofcheck.syntax.printed import can_diverge

from .definitions import Names
from .probability import Means, holds_almost_surely
from .vectors import Coordinates


class Folding:
    def __init__(self, statement: Statement, steps: Sequence[Statement] = ()) -> None:
        """The steps of its derivation bring their own wording, and the definitions of the claim's `let`."""
        self.statement = statement
        self.lets = _lets(statement, steps)
        self.steps: dict[Term, Term] = {}  # the claim of each step, in the core and as it is written
        self._written: dict[Term, Term] = {}
        self._stated: dict[Term, Term] = {}  # for each hypothesis of the statement, the condition that gives it
        self._folded: dict[Term, Term] = {}
        self.translation = translation = _translation(statement, self.lets)
        if translation is None:
            return
        self.lets = [let for let in self.lets if let.left.name in translation.definitions.table]
        self.means, self._coordinates = Means(translation), Coordinates(translation)
        self._names = Names(translation, self._shorthands)
        for condition in statement.conditions:
            if condition.op not in (*KINDS, "definition", "tends"):
                with suppress(Rejected):
                    self._stated |= dict.fromkeys(links(translation.condition(condition)), condition)
        for written in (*steps, statement):
            with suppress(Rejected):
                self._note(translation, written)

    def _note(self, translation: Translation, written: Statement) -> None:
        core = translation.term(written.claim, written.conditions)
        if written is not self.statement:
            self.steps[core] = written.claim
        if core.op == "chain" and COORDINATE.name not in core.free and core.signs == written.claim.signs:
            self._written |= dict(zip(core.sides, written.claim.sides))

    def _shorthands(self, term: Term, outcome: str = OUTCOME.name) -> Term:
        return self._coordinates.folded(self.means.folded(term, outcome))

    @deep_recursion()
    def term(self, term: Term, outcome: str = OUTCOME.name) -> Term:
        """A random name without an outcome stands for its value at the given one, or at that of the mean around it."""
        if self.translation is None:
            return term
        if outcome != OUTCOME.name:
            return self._names.folded(self._shorthands(term, outcome))
        if term not in self._folded:
            if term.op == "chain" and any(side in self._written for side in term.sides):
                self._folded[term] = rebuilt(term, map(self.term, term.sides))
            else:
                self._folded[term] = self._written.get(term) or self._names.folded(self._shorthands(term))
        return self._folded[term]

    def stated(self, hypothesis: Term) -> Term | None:
        """The statement's condition from which a hypothesis comes."""
        return self._stated.get(hypothesis)

    def is_granted(self, hypothesis: Term) -> bool:
        """Whether it holds in every model, or only says where an arbitrary outcome or coordinate lies."""
        if self.translation is None or hypothesis in self._stated:
            return False
        granted = (link for fact in self.translation.core.statement.conditions for link in links(fact))
        return hypothesis in granted or hypothesis is call("member", OUTCOME, OUTCOMES)

    def conditions(self, goal: Goal) -> tuple[list[Term], list[Term]]:
        """Its hypotheses, but for the routine ones: those of every outcome, and those of the outcome in hand."""
        always, here = [], []
        for hypothesis in goal.hypotheses:
            if self.is_granted(hypothesis) or is_bookkeeping(hypothesis) and hypothesis not in self._stated:
                continue
            if OUTCOME.name in hypothesis.free:
                here.append(self.term(hypothesis))
            elif self.translation and (stated := self.stated(hypothesis)) and _is_whole(stated, self._stated, goal):
                always.append(stated)
            else:
                always.append(as_a_condition(self.term(hypothesis)))
        return list(dict.fromkeys(always)), list(dict.fromkeys(here))

    def conclusion(self, goal: Goal) -> Term:
        """To hold at an arbitrary outcome is to hold at all, unless something is supposed of that outcome."""
        folded = self.term(goal.conclusion)
        return folded if self.conditions(goal)[1] else as_a_condition(folded)

    def spelled(self, goal: Goal, change: Callable[[Term], Term] = lambda term: term) -> str:
        """A goal as a statement, whose declarations and definitions are those of the claim."""
        always, here = self.conditions(goal)
        clauses = ((" for ", always), (" at an outcome where ", here))
        given = (words + ", ".join(_spelled(change(it)) for it in parts) for words, parts in clauses if parts)
        return _spelled(change(self.conclusion(goal))) + "".join(given)


def _is_whole(condition: Term, stated: dict[Term, Term], goal: Goal) -> bool:
    return all(link in goal.hypotheses for link, source in stated.items() if source is condition)


def _spelled(condition: Term) -> str:
    if (value := said_to_be_defined(condition)) is not None:
        return f"{show(value)} is {'finite' if can_diverge(value) else 'defined'}"
    return f"({show(condition)})" if condition.op in ("and", "or") else show(condition)


def is_bookkeeping(condition: Term) -> bool:
    """Whether it only says that a term has a value, or that a measure is a conditional law or has mass 1."""
    while condition.op in ("all", "implies"):
        condition = condition.args[1]
    if condition.op == "chain" and condition.signs == ("==",) and condition.right is ONE:
        mass = condition.left
        return mass.op == "integral" and mass.body is ONE and mass.index[0] == OUTCOME.name
    return said_to_be_defined(condition) is not None or condition.op in ("conditional", "finite")


def as_a_condition(folded: Term) -> Term:
    """Among a statement's conditions, "almost surely" goes without saying."""
    if holds_almost_surely(folded):
        return folded.body
    if folded.op in ("all", "implies"):
        return rebuilt(folded, (folded.args[0], as_a_condition(folded.args[1])))
    return rebuilt(folded, map(as_a_condition, folded.args)) if folded.op == "and" else folded


def _lets(statement: Statement, steps: Iterable[Statement]) -> list[Term]:
    """Definitions that the steps carry, of names that mean nothing in the statement."""
    taken = {part.label for part in subterms(statement.claim, *statement.conditions) if isinstance(part.label, str)}
    found = (it for step in steps for it in step.conditions if it.op == "definition")
    return list(dict.fromkeys(it for it in found if isinstance(it.left.label, str) and it.left.name not in taken))


def _translation(statement: Statement, lets: list[Term]) -> Translation | None:
    """None if there is nothing to fold, or the statement has no meaning."""
    if not lets and not any(part.operator.shorthand for part in subterms(statement.claim, *statement.conditions)):
        return None
    for definitions in (lets, []):  # the steps of a stranger's certificate may define a name in two ways
        with suppress(Rejected), deep_recursion():
            return Translation(explicit(statement, ONE, ONE) if has_order(statement) else statement, definitions)
    return None
