"""A link's row, with the facts that bear on it, what it must not rest on, and what was not understood."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache

from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.language.conditions import provided
from proofcheck.kernel.language.terms import LINE, Statement, Term, bind, subterms
from proofcheck.sources.paper.files import Sources
from proofcheck.sources.rows import Fact, Row
from proofcheck.sources.symbols import symbols_in
from proofcheck.syntax import ReadError
from proofcheck.syntax.nodes import descend
from proofcheck.syntax.reader import located
from proofcheck.syntax.scope import SYMBOLS

from .atoms import Atom
from .environments import Part
from .hedges import MOST_QUOTED, hedges, other_arithmetic, supposes_in_words
from .meanings import ANYWHERE, TOGETHER, Notation, conditions_of, is_pointwise, pointwise
from .premises import Premise, Premises
from .quotes import quote
from .restatements import restates
from .sayings import Directed, Saying
from .scopes import Scopes, Setting

MAX_UNREAD = 8  # that are quoted, the latest first
_NO_CLAIM = {"hypothesis": "it is a hypothesis", "definition": "it is a definition"}
_MISSING = "a directive could not be read, so a hypothesis may be missing"
_DOUBTS = {
    **_NO_CLAIM,
    "statement": "it is the statement of a result, which may rest on its whole proof",
    "goal": "the text does not assert it here",
}

_ABOUT_SIZE = re.compile(r"\b(negative|sign|small)\b")


class Facts:
    """For the links to which the same directives apply. `notation` gives the reader for a place in the prose."""

    def __init__(
        self, scopes: Scopes, sources: Sources, notation: Callable[[int], Notation], directed: Directed
    ) -> None:
        self.scopes, self.notation, self.directed = scopes, notation, directed
        self._quote = cache(lambda saying: quote(saying.clause, sources))
        self._read: dict[Atom, tuple[Term, ...] | None] = {}
        self._made: dict[Premise, list[Fact] | None] = {}
        self.unreadable = list(self._unreadable())

    def _unreadable(self) -> Iterator[tuple[Saying, str]]:
        """The directives in the paper's notation that have no meaning after all, and why."""
        for saying in self.directed.sayings:
            try:
                with located(""):
                    for atom in (saying.atom, *saying.atom.ranges):
                        conditions_of(atom, self.notation(saying.clause.insert.place))
            except ReadError as error:
                yield saying, error.reason

    def added_to(self, row: Row, setting: Setting) -> Row:
        stance = setting.stance
        if not row.statement:
            return replace(row, stance=stance, skipped=_NO_CLAIM.get(stance, row.skipped))
        claim, sentence = row.statement.claim, setting.saying.clause.sentence
        # If directives give all its symbols their ranges, it is checked wherever it stands.
        is_directed = self.directed.mentioned.issuperset(symbols_in(claim))
        if stance in _NO_CLAIM and not is_directed:
            return replace(row, stance=stance, statement=None, skipped=_NO_CLAIM[stance])
        if stance == "statement" and is_directed or stance == "goal" and not symbols_in(claim):
            stance = "claim"
        premises = Premises(self.scopes, setting, self.directed)
        goals = [goal for it in setting.goals for goal in self._conditions(it.atom, it) or () if goal.op == "chain"]
        facts, goals = self._facts(premises, claim, goals)
        unread = [
            self._quote(saying)[2] for saying in sorted(set(premises.unread), key=lambda it: -it.order)[:MAX_UNREAD]
        ]
        if any(frame.part == Part.PROOF and not frame.statement for frame in setting.frames) and symbols_in(claim):
            unread.append("the statement that is being proved, which was not found")
        restrictions = list(self._restrictions(premises)) if symbols_in(claim) else []
        unread += restrictions
        return replace(
            row,
            stance=stance,
            doubt=row.doubt
            or _DOUBTS.get(stance, "")
            or other_arithmetic(sentence)
            or _MISSING * bool(self.unreadable),
            facts=tuple(dict.fromkeys(facts)),
            goals=tuple(Statement(goal) for goal in dict.fromkeys(goals) if goal is not claim or stance == "claim"),
            unread=tuple(dict.fromkeys(unread)),
            restriction=next(iter(restrictions), ""),
            unsigned=tuple(sorted(self._unsigned(premises))),
        )

    def _restrictions(self, premises: Premises) -> Iterator[str]:
        """The words that describe the link's own symbols, or stand beside it, and were not understood."""
        setting = premises.setting
        for saying in sorted(set(premises.unread), key=lambda it: -it.order)[:MAX_UNREAD]:
            if saying.clause.in_words and saying.is_assumed and saying.atom.subject in premises.atom.symbols:
                yield self._quote(saying)[2]
        if words := hedges(setting.saying.clause.sentence):
            yield f"the words around it ({', '.join(words[:MOST_QUOTED])})"
        yield from filter(supposes_in_words, setting.words[1:2])

    def _unsigned(self, premises: Premises) -> set[str]:
        """No sign may be supplied for these."""
        real = [premise.saying for premise in premises.chosen() if premise.saying.atom.sign == "real"]
        vague = [saying for saying in premises.unread if _ABOUT_SIZE.search(self._quote(saying)[2])]
        return {re.split(r"[\W_]", saying.atom.subject)[0] for saying in (*real, *vague)}

    def _facts(self, premises: Premises, claim: Term, goals: list[Term]) -> tuple[list[Fact], list[Term]]:
        """With the goals that remain: one that an induction supposes is now sought at the next index."""
        facts: list[Fact] = []
        chosen, is_induction = premises.chosen(), any(frame.is_induction for frame in premises.setting.frames)
        for premise in chosen:
            if (found := self._made_of(premise)) is None:
                premises.unread.append(premise.saying)
            for fact in found or ():
                alike = [goal for goal in goals if restates(fact.statement.claim, goal)]
                if alike and fact.role == "hypothesis" and not fact.general and is_induction:
                    goals = [goal for goal in goals if goal not in alike]
                elif alike and fact.role not in ("definition", "directive"):
                    continue
                if fact.role != "reason" or not restates(fact.statement.claim, claim):
                    facts.append(fact)
        terms = [claim, *(fact.statement.claim for fact in facts if fact.role == "definition")]
        for premise in (premise for premise in chosen if is_pointwise(premise.saying.atom)):
            saying = premise.saying
            try:
                for condition in pointwise(saying.atom, self.notation(saying.clause.insert.place), terms):
                    facts.append(Fact(Statement(condition), *self._quote(saying), premise.role, _general([condition])))
            except (ReadError, Rejected):
                premises.unread.append(saying)
        return facts, goals

    def _conditions(self, atom: Atom, saying: Saying) -> tuple[Term, ...] | None:
        if atom not in self._read:
            self._read[atom] = None
            with suppress(ReadError), located(""):
                self._read[atom] = conditions_of(atom, self.notation(saying.clause.insert.place))
        return self._read[atom]

    def _made_of(self, premise: Premise) -> list[Fact] | None:
        """None if it, or one of its conditions, is not understood."""
        if premise not in self._made:
            self._made[premise] = None
            with suppress(ReadError, Rejected):
                self._made[premise] = list(self._make(premise))
        made = self._made[premise]
        return self._made_of(premise.fallback) if made is None and premise.fallback else made

    def _make(self, premise: Premise) -> Iterator[Fact]:
        saying, atom = premise.saying, premise.saying.atom
        if (conditions := self._conditions(atom, saying)) is None:
            raise ReadError("it is not understood")
        subscripts = {node.text for name in atom.names for node in descend(name.children)} & premise.general
        needed = [it for it in premise.guards if not (it.sign == "integer" and it.subject in subscripts)]
        needed = [guard for guard in needed if atom.sign not in TOGETHER or guard not in atom.ranges]
        guards = tuple(dict.fromkeys(term for guard in needed for term in self._guard(guard, saying)))
        for condition in conditions:
            if condition.op == "chain":
                fact = Fact(Statement(condition, guards), *self._quote(saying), premise.role)
            else:
                fact = Fact.that(provided(guards, condition), *self._quote(saying), premise.role)
            yield replace(fact, general=_general([condition, *guards], premise.general))

    def _guard(self, guard: Atom, saying: Saying) -> Sequence[Term]:
        """A hypothesis of a lemma that is itself about every t must be shown for every t."""
        if (
            (conditions := self._conditions(guard, saying)) is None
            or is_pointwise(guard)
            or guard.sign in ("minimiser", "subgaussian")
        ):
            raise ReadError("a condition is not understood")
        if guard.sign in TOGETHER and not any(term.free.intersection(ANYWHERE) for term in conditions):
            return conditions
        ranges = [term for bound in guard.ranges for term in self._guard(bound, saying)]
        found = [provided(ranges, condition) for condition in conditions]
        for index in [*sorted(guard.every), *ANYWHERE[:3]]:
            found = [bind("all", index, LINE, term) if index in term.free else term for term in found]
        return found


def _general(terms: Sequence[Term], letters: frozenset[str] = frozenset()) -> tuple[str, ...]:
    """Those of the letters that these terms have. A name such as x_t hides its t, which then cannot be varied."""
    free = frozenset().union(*(term.free for term in terms))
    named = free | {part.name for part in subterms(*terms) if part.op in SYMBOLS[1:]}
    hidden = {label[:1] for name in free for label in name.split("_")[1:] if label[1:2] in ("", "p", "m")}
    return tuple(sorted(named & letters.union(ANYWHERE) - hidden))
