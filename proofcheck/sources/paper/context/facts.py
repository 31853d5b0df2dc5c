"""A link's row, with the facts that bear on it, what it must not rest on, and what was not understood."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.language.terms import LINE, Statement, Term, bind, call, links, subterms
from proofcheck.sources.paper.files import Sources
from proofcheck.sources.rows import Fact, Row
from proofcheck.sources.symbols import PRIME, fingerprints, symbols_in
from proofcheck.syntax import ReadError
from proofcheck.syntax.nodes import descend
from proofcheck.syntax.reader import located

from .atoms import Atom
from .meanings import ANYWHERE, Notation, conditions_of, of_distribution
from .premises import Premise, Premises
from .sayings import Saying
from .scopes import Scopes, Setting
from .sentences import PLACEHOLDER

MAX_QUOTED = 240
_NO_CLAIM = {"hypothesis": "it is a hypothesis", "definition": "it is a definition"}
_DOUBTS = {
    "statement": "it is the statement of a result, which may rest on its whole proof",
    "goal": "the text does not assert it here",
}


class Facts:
    """For the links to which the same directives apply. `notation` gives the reader for a place in the prose."""

    def __init__(self, scopes: Scopes, sources: Sources, notation: Callable[[int], Notation]) -> None:
        self.scopes, self.sources, self.notation = scopes, sources, notation
        self._read: dict[Atom, tuple[Term, ...] | None] = {}
        self._made: dict[Premise, list[Fact] | None] = {}
        self._quoted: dict[Saying, tuple[str, int, str]] = {}

    def added_to(self, row: Row, setting: Setting, directed: frozenset[str]) -> Row:
        """Directives speak of the `directed` symbols, so a link about those alone is checked wherever it stands."""
        stance = setting.stance
        if not row.statement:
            return replace(row, stance=stance, skipped=_NO_CLAIM.get(stance, row.skipped))
        claim = row.statement.claim
        is_directed = directed.issuperset(symbols_in(claim))
        if stance in _NO_CLAIM and not is_directed:
            return replace(row, stance=stance, statement=None, skipped=_NO_CLAIM[stance], unmentioned=(), needs=())
        if stance == "statement" and is_directed:
            stance = "claim"
        premises = Premises(self.scopes, setting)
        chosen = premises.chosen()
        goals = [
            Statement(goal)
            for it in setting.goals
            for goal in self._conditions(it.atom, it) or ()
            if goal.op == "chain"
        ]
        facts, goals = self._facts(chosen, premises, claim, goals)
        return replace(
            row,
            stance=stance,
            doubt=row.doubt or _DOUBTS.get(stance, "") or _NO_CLAIM.get(stance, ""),
            facts=tuple(dict.fromkeys(facts)),
            goals=tuple(goal for goal in dict.fromkeys(goals) if goal.claim is not claim or stance == "claim"),
            unread=tuple(dict.fromkeys(self._quote(saying)[2] for saying in premises.unread)),
        )

    def _facts(
        self, chosen: Sequence[Premise], premises: Premises, claim: Term, goals: list[Statement]
    ) -> tuple[list[Fact], list[Statement]]:
        facts: list[Fact] = []
        for premise in chosen:
            if (found := self._made_of(premise)) is None:
                premises.unread.append(premise.saying)
            for fact in found or ():
                alike = [goal for goal in goals if restates(fact.statement.claim, goal.claim)]
                if alike and fact.role == "hypothesis" and not fact.general and premises.setting.is_induction:
                    goals = [goal for goal in goals if goal not in alike]  # it is now sought at the next index
                elif alike and fact.role != "definition":
                    continue
                if fact.role != "reason" or not restates(fact.statement.claim, claim):
                    facts.append(fact)
        terms = [claim, *(fact.statement.claim for fact in facts if fact.role == "definition")]
        for saying in (premise.saying for premise in chosen if premise.saying.atom.sign == "distribution"):
            for condition in of_distribution(saying.atom.left[0].text, terms):
                facts.append(Fact.that(condition, *self._quote(saying), "hypothesis"))
        return facts, goals

    def _conditions(self, atom: Atom, saying: Saying) -> tuple[Term, ...] | None:
        if atom not in self._read:
            self._read[atom] = None
            with suppress(ReadError), located(""):
                self._read[atom] = conditions_of(atom, self.notation(saying.clause.insert.place))
        return self._read[atom]

    def _bounded(self, saying: Saying) -> list[str]:
        """The symbols of which a hypothesis or a definition says something that was understood."""
        if saying.atom.sign == "real":
            return [saying.atom.left[0].text + "[]" * bool(saying.atom.left[0].children)]
        conditions = self._conditions(saying.atom, saying) or ()
        sides = [condition.left for condition in conditions] if saying.role == "definition" else conditions
        return [name for side in sides for name in symbols_in(side)]

    def _made_of(self, premise: Premise) -> list[Fact] | None:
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
        if atom.sign in ("independent", "iid"):
            needed = [guard for guard in needed if guard not in atom.ranges]
        guards = tuple(dict.fromkeys(term for guard in needed for term in self._guard(guard, saying)))
        for condition in conditions:
            named = {
                term.name
                for term in subterms(condition, *guards)
                if isinstance(term.label, str) and not term.operator.binds
            }
            general = tuple(
                sorted(
                    named & {*premise.general, ANYWHERE} - {condition.index}
                    if condition.operator.binds
                    else named & {*premise.general, ANYWHERE}
                )
            )
            if condition.op == "chain":
                statement = Statement(condition, guards)
            else:
                guarded = (
                    call("implies", call("and", *guards) if guards[1:] else guards[0], condition)
                    if guards
                    else condition
                )
                statement = Fact.that(guarded, "", 0, "", premise.role).statement
            yield Fact(statement, *self._quote(saying), premise.role, general)

    def _guard(self, guard: Atom, saying: Saying) -> Sequence[Term]:
        if (conditions := self._conditions(guard, saying)) is None or guard.sign in ("distribution", "minimiser"):
            raise ReadError("a condition is not understood")
        if guard.sign in ("independent", "iid") or not conditions or not (guard.every or guard.ranges):
            return conditions
        return [
            _for_all(guard, condition, [it for bound in guard.ranges for it in self._guard(bound, saying)])
            for condition in conditions
        ]

    def _quote(self, saying: Saying) -> tuple[str, int, str]:
        """Its file, its line and its text."""
        if saying not in self._quoted:
            clause, excerpt = saying.clause, self.sources.excerpt
            tokens, link = clause.insert.tokens, clause.link
            start = link.sign.start if link else tokens[0].start if tokens else clause.insert.start
            if link:
                ends = [link.sign, *link.right[-1:], *(node for node in link.left[:1] if node.start <= start)]
                text = excerpt(min(node.start for node in ends), max(node.end for node in ends))
            elif clause.in_words:
                texts = iter(
                    [
                        f"${excerpt(it.tokens[0].start, it.tokens[-1].end)}$" if it.tokens else "..."
                        for it in clause.sentence.inserts
                    ]
                )
                text = PLACEHOLDER.sub(lambda _: next(texts), clause.sentence.words)
            else:
                text = excerpt(start, tokens[-1].end)
            self._quoted[saying] = *self.sources.locate(start), text[:MAX_QUOTED]
        return self._quoted[saying]


def _for_all(guard: Atom, condition: Term, ranges: Sequence[Term]) -> Term:
    """A hypothesis of a lemma that is itself about every t must be shown for every t."""
    if ranges:
        condition = call("implies", call("and", *ranges) if ranges[1:] else ranges[0], condition)
    for index in sorted(guard.every & condition.free):
        condition = bind("all", index, LINE, condition)
    return condition


def restates(fact: Term, claim: Term) -> bool:
    """Whether the two compare the same things: the differences of their sides are in a fixed ratio."""
    if fact.op != "chain" or claim.op != "chain" or len(fact.args) != 2:
        return False
    return any(_is_multiple(fact, link) for link in links(claim))


def _is_multiple(one: Term, other: Term) -> bool:
    if one is other:
        return True
    first, second = (fingerprints(term)[term] for term in (one, other))
    symbols = {*symbols_in(one), *symbols_in(other)}
    if not (first and second and symbols):
        return False
    return all(
        (fingerprints(one, name)[one] * second - fingerprints(other, name)[other] * first) % PRIME == 0
        for name in symbols
    )
