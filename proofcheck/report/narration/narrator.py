"""What the reader of a proof knows at some place in it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Protocol

from proofcheck.kernel.algebra.context import Context
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.terms import ZERO, Term, relation
from proofcheck.prove.plans import is_evident
from proofcheck.report.prose import Formula, Paragraph, Sentence, Tag, formula, in_a_row, line, listed, say
from proofcheck.symbolic.presentation import balanced, shortest
from proofcheck.symbolic.simplify import collected

from .outline import Node, is_definedness

Wording = Callable[[Node, "Narrator"], list[Paragraph]]


class Sketcher(Protocol):
    def sketch(self, node: Node, narrator: Narrator) -> list[Paragraph]: ...

    def tools(self, nodes: Sequence[Node]) -> list[Sentence]: ...


@dataclass(frozen=True)
class Function:
    """A term that the proof has named, such as f or f'."""

    letter: Formula
    term: Term
    variable: Term | None = None  # in which it is differentiated
    order: int = 0

    @property
    def name(self) -> Formula:
        if self.order > 3:
            return Formula(f"{self.letter.text}^({self.order})", f"{self.letter.latex}^{{({self.order})}}")
        return formula("{}" + "'" * self.order, self.letter)

    @property
    def value(self) -> Formula:
        return self.name if self.variable is None else formula("{}({})", self.name, self.variable)


@dataclass(frozen=True)
class Narrator:
    wordings: Mapping[str, Wording]
    written: frozenset[Term]  # the author's steps, which are shown as they were typed
    bounds: tuple[Term, ...]  # the sides of the statement's conditions
    taken: frozenset[str]  # letters that are in use
    sources: Mapping[Term, Sentence] = field(default_factory=dict)  # how to cite each fact
    recent: frozenset[Term] = frozenset()  # the facts just stated, which need no citing
    subject: Function | None = None  # the function last named
    gap: Term | None = None  # a good way to write the term whose sign is at stake
    case: tuple[Term, ...] = ()  # the conditions of the case just announced
    told: dict[Node, tuple[Term, ...]] = field(default_factory=dict)  # with its case; shared by the whole proof
    sketcher: Sketcher | None = None  # if there is one, it tells whatever the author did not write
    searched: frozenset[Term] = frozenset()  # the author's steps that have no derivation of their own
    folded: Callable[[Term], Term] = field(kw_only=True)  # a term as the reader will see it

    @property
    def function(self) -> Function:
        assert self.subject is not None
        return self.subject

    def tell(self, node: Node) -> list[Paragraph]:
        """The proof from here on."""
        if not node.routine and node.children and node in self.told:
            where = say("in the case {}", conditions(self.told[node])) if self.told[node] else say("above")
            return [line("The argument is the same as {}.", where)]
        self.told[node] = self.case
        if self.sketcher and not self.finds_steps(node) and not node.routine:
            return self.sketcher.sketch(node, self)
        return self.wordings[node.rule](node, self)

    def finds_steps(self, node: Node) -> bool:
        return node.holds_written and bool(self.written)

    def proving(self, fact: Term) -> Narrator:
        """Beneath a step that the search proved, a fact is the search's, even if the author wrote it elsewhere."""
        return replace(self, written=frozenset()) if self.sketcher and fact in self.searched else self

    def apart(self, node: Node) -> list[Paragraph]:
        """The proof of another goal."""
        return replace(self, recent=frozenset(), gap=None, case=()).tell(node)

    def sides(self, nodes: Iterable[Node], opening: str = "Here {}:") -> list[Paragraph]:
        """Side goals, but for the routine ones."""
        hard = [node for node in dict.fromkeys(nodes) if not node.routine and node.goal.conclusion.op != "integer"]
        return [line(opening, self.stated(node), children=self.apart(node)) for node in hard]

    def stated(self, node: Node) -> Term:
        return self.shown(node.goal.conclusion, node.goal.context)

    def shown(self, condition: Term, context: Context) -> Term:
        """A condition, tidied unless the author wrote it."""
        if condition.op == "extended_link":
            return condition.argument
        if condition in self.written or condition.op != "chain" or self.sketcher:
            return condition
        if len(condition.sides) == 2 and condition.right is ZERO:
            return relation(shortest(condition.left, context), condition.sign, 0)
        sides = [
            shortest(side, context) if side.op in ("add", "sub", "mul", "div") else collected(side)
            for side in condition.sides
        ]
        return Term("chain", tuple(sides), condition.signs) if len(set(sides)) == len(sides) else condition

    def knowing(self, facts: Iterable[Term], source: Sentence | Tag) -> Narrator:
        cited = dict.fromkeys(facts, source if isinstance(source, list) else say("{}", source))
        return replace(self, sources={**self.sources, **cited}, recent=self.recent.union(cited))

    def citations(self, node: Node) -> Sentence:
        """The earlier facts that a step uses, apart from those just stated."""
        return listed(self.cited(node.needs - self.recent))

    def cited(self, facts: frozenset[Term]) -> list[Sentence]:
        return list({id(source): source for fact, source in self.sources.items() if fact in facts}.values())

    def naming(self, term: Term) -> Narrator:
        """With a new letter for a function."""
        letters = [*"fgFG", *(f"f_{k}" for k in range(1, len(self.taken) + 2))]
        letter = next(letter for letter in letters if letter not in self.taken)
        latex = letter if len(letter) == 1 else f"f_{{{letter[2:]}}}"
        return replace(self, taken=self.taken | {letter}, subject=Function(Formula(letter, latex), term))

    def familiar(self, term: Term, context: Context) -> Term:
        """A bound as the statement's conditions spell it, if they do."""
        same = (side for side in self.bounds if side.free == term.free and multiple(side, term, context) == 1)
        return next(same, None) or shortest(term, context)

    def best(self, term: Term, context: Context) -> Term:
        """A term as it was first written, unless there is a much shorter way."""
        short = shortest(term, context)
        if self.gap is not None and multiple(self.gap, term, context) == 1 and self.gap.size <= short.size + 4:
            return collected(self.gap)
        return short


def multiple(a: Term, b: Term, context: Context) -> int:
    """1 if a is b, -1 if it is -b, and otherwise 0."""
    with suppress(Rejected):
        return 1 if context.normal(a - b).is_zero else -1 if context.normal(a + b).is_zero else 0
    return 0


def essential(given: Sequence[Term]) -> tuple[Term, ...]:
    """Without those that a later one plainly implies."""
    return tuple(c for k, c in enumerate(given) if not any(is_evident(Goal((later,), c)) for later in given[k + 1 :]))


def conditions(given: Sequence[Term]) -> Sentence:
    """Conditions in a sentence, with the two bounds on a variable joined into one chain."""
    plain = essential([balanced(condition) for condition in dict.fromkeys(given) if not is_definedness(condition)])
    joined: list[Term] = []
    for condition in plain:
        for place, earlier in enumerate(joined):
            if both := _chained(earlier, condition) or _chained(condition, earlier):
                joined[place] = both
                break
        else:
            joined.append(condition)
    return in_a_row(joined)


def _rising(link: Term) -> Term | None:
    if link.op != "chain" or len(link.sides) != 2 or link.sign in ("==", "!="):
        return None
    return link if "<" in link.sign else relation(link.right, link.sign.replace(">", "<"), link.left)


def _chained(first: Term, second: Term) -> Term | None:
    a, b = _rising(first), _rising(second)
    if a and b and a.right is b.left and a.right.free and a.left is not b.right:
        return Term("chain", (*a.sides, b.right), a.signs + b.signs)
    return None
