"""Which of the things said may serve a link, for all values of which letters, and under which conditions."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from proofcheck.sources.rows import Role
from proofcheck.syntax.nodes import Node, at, descend

from .atoms import NAMED, SORT, UNREAD, Atom
from .environments import Part
from .moods import Mood
from .sayings import INDICES, Directed, Reach, Saying, bound_in
from .scopes import Scopes, Setting
from .structure import Frame

MAX_CLAIMS = 12  # earlier links and cited results, for one link
MAX_ASSUMED = 40
EMPTY = frozenset({NAMED, SORT, "real"})  # the signs of atoms that ask nothing of a number
_BY_CHANCE = re.compile(r"\bwith (?:high |overwhelming )?probability\b(?! (?:one|1))|\bwh?p\b")
_TUNED = frozenset({"eta", "gamma", "alpha"})  # an algorithm's other symbols depend on these without showing it


@dataclass(frozen=True)
class Premise:
    saying: Saying
    role: Role
    general: frozenset[str] = frozenset()
    guards: tuple[Atom, ...] = ()
    fallback: "Premise | None" = None  # the same for fewer values, if a guard cannot be read

    @property
    def letters(self) -> frozenset[str]:
        """Those by which it is tied to a link."""
        return self.saying.atom.letters - self.general - INDICES or self.saying.atom.letters - self.general


class Premises:
    """Those of one link."""

    def __init__(self, scopes: Scopes, setting: Setting, directed: Directed) -> None:
        self.structure, self.titled, self.setting, self.directed = scopes.structure, scopes.titled, setting, directed
        self.atom = setting.saying.atom
        self.unread: list[Saying] = []
        stated = [frame.statement or frame for frame in setting.frames]
        banned = {it for frame in stated for other in scopes.resting_on(frame) for it in other.conclusions}
        self.cited = [it for it in dict.fromkeys(self._cited()) if it not in banned]
        recalled = {it.atom.head for it in self.cited if it.role == "definition"}
        dictated = directed.defined | {it.atom.head for it in directed.sayings if it.role == "definition"}
        self.cited = [it for it in self.cited if it.role != "definition" or it.atom.head not in dictated]

        def is_outranked(it: Saying) -> bool:
            """A definition is, by that of a directive or by one that is cited."""
            return it.atom.head in dictated or it.atom.head in recalled and not it.is_local and it not in self.cited

        said = (*setting.in_force, *setting.later)
        self.in_force = [it for it in said if it not in banned and not (it.role == "definition" and is_outranked(it))]
        self.in_force += directed.sayings
        self.present = set(self.in_force)

    @cached_property
    def spellings(self) -> set[str]:
        return {saying.atom.spelling for saying in self.in_force if saying.is_assumed}

    @cached_property
    def subjects(self) -> set[str]:
        return {saying.atom.subject for saying in self.in_force if saying.is_assumed}

    # What is cited

    def _cited(self) -> Iterator[Saying]:
        setting, frame = self.setting, self.setting.frames[-1]
        labels = list(setting.cites)
        if frame.part == Part.STATEMENT:
            labels += [label for proof in frame.proofs for label in proof.cites]
        for label in dict.fromkeys(labels):
            found = self.structure.labelled.get(label, [])
            if isinstance(found, Frame):
                yield from self._results_of(found)
            else:
                yield from (saying for saying in found if self._may_cite(saying))
        for statement in self.titled:
            if any(statement.title in words for words in setting.words):
                yield from self._results_of(statement)

    def _results_of(self, frame: Frame) -> Sequence[Saying]:
        if frame.part == Part.STATEMENT:
            return frame.conclusions
        if frame.part in (Part.DEFINITION, Part.ASSUMPTION, Part.ALGORITHM):
            return frame.lasting
        return ()

    def _may_cite(self, saying: Saying) -> bool:
        """An equation further on is no premise, unless it is a result or a definition in its own right."""
        if saying.role == "cited":
            return not saying.clause.role.is_witness
        if saying.role == "definition":
            return not (saying.is_local and saying.atom.is_numeric)
        if saying.role == "hypothesis":
            return saying.is_standing or not saying.is_local
        return (
            saying.order < self.setting.saying.order and saying.clause.insert is not self.setting.saying.clause.insert
        )

    # What bears on the link

    def chosen(self) -> list[Premise]:
        """The claims that share most with the link, and what is assumed of its symbols and of theirs."""
        assumed = [it for it in dict.fromkeys([*reversed(self.in_force), *self.cited]) if not _is_claim(it)]
        near = _reached(self.atom.letters, assumed, self.atom.letters, rounds=2)
        claims, companions = self._claims(near)
        assumed = list(dict.fromkeys([*assumed, *companions]))
        wider = self.atom.letters.union(*(premise.letters for premise in claims))
        wider |= {name for premise in claims for guard in premise.guards for name in guard.letters - premise.general}
        bearing = self._bearing(assumed, _reached(wider, assumed, near, rounds=3), near)
        self.unread += [it for it in self._perhaps_in_force() if it.atom.sign not in EMPTY and _bears(it, near)]
        return sorted([*claims, *bearing], key=self._distance)

    def _perhaps_in_force(self) -> Iterator[Saying]:
        """The hypotheses of some parts of the statement, and standing ones that a later "let" may not have replaced."""
        yield from (saying for saying in self.setting.perhaps if saying not in self.present)
        for saying in self.in_force:
            if saying.hides and saying.role != "definition" and saying.clause.mood in (Mood.LET, Mood.FOR):
                hidden = (old for old in saying.hides if old.is_assumed and old.reach > Reach.SECTION)
                yield from sorted(
                    (old for old in hidden if old.atom.spelling not in self.spellings), key=lambda old: old.order
                )

    def _distance(self, premise: Premise) -> int:
        return (
            0
            if premise.role == "directive" or premise.saying in self.cited
            else abs(self.setting.saying.order - premise.saying.order)
        )

    def _bearing(self, assumed: Sequence[Saying], letters: frozenset[str], near: frozenset[str]) -> list[Premise]:
        found = []
        for saying in assumed:
            atom = saying.atom
            if atom.sign == UNREAD or saying.clause.mood == Mood.MENTION:
                if atom.letters & near - INDICES or atom.subject in near or not atom.letters:
                    self.unread.append(saying)
            elif _bears(saying, letters):
                found.append(saying)
        found.sort(key=lambda saying: not _bears(saying, near))
        self.unread += [saying for saying in found[MAX_ASSUMED:] if _bears(saying, near)]
        return [self._assumed(saying) for saying in found[:MAX_ASSUMED]]

    def _assumed(self, saying: Saying) -> Premise:
        atom = saying.atom
        cases = tuple(it.atom for it in saying.under if it.is_case and it not in self.present)
        cases = () if saying.is_case or saying.is_premise and saying.role != "definition" else cases
        role = "directive" if saying in self.directed.sayings else saying.role
        plain = Premise(saying, role, atom.every, (*atom.ranges, *cases))
        if saying.role == "definition" and not saying.is_local or saying.is_standing:
            return replace(plain, general=plain.general | saying.indices)
        return self._for_every_index(plain)

    def _for_every_index(self, premise: Premise) -> Premise:
        """What was said of any one t holds for each t that meets what had been supposed of it."""
        saying = premise.saying
        if not (indices := saying.indices - premise.general):
            return premise
        if any(not it.atom.letters and it.is_local and not it.is_premise for it in saying.under):
            return premise  # as "assume that the claim holds so far"
        pins = [it for it in saying.under if indices & it.atom.letters - it.indices - it.atom.every - bound_in(it.atom)]
        guards = tuple(it.atom for it in pins if it.atom not in premise.guards)
        return replace(premise, general=premise.general | indices, guards=(*premise.guards, *guards), fallback=premise)

    def _claims(self, near: frozenset[str]) -> tuple[list[Premise], list[Saying]]:
        own, wanted = self.atom.letters - INDICES or self.atom.letters, near - INDICES or near
        ranked = []
        for age, saying in enumerate(it for it in reversed(self.in_force) if _is_claim(it) and it not in self.cited):
            letters = saying.atom.letters - INDICES - saying.atom.every or saying.atom.letters
            if letters & wanted or self._is_rule(saying):
                share = (len(letters & own) + len(letters & wanted)) / (len(letters | own) + len(letters) or 1)
                is_whole = saying.clause.ends is not None or saying.role == "cited"
                ranked.append((share + 2 * self._is_beside(saying) + is_whole / 8 + 1 / (2 + age), saying))
        ranked += [(2 + 1 / (2 + rank), it) for rank, it in enumerate(self.cited) if _is_claim(it)]
        found: list[Premise] = []
        companions: list[Saying] = []
        for _, saying in sorted(ranked, key=lambda entry: -entry[0]):
            if (
                len(found) < MAX_CLAIMS
                and saying.atom.sign not in EMPTY
                and (premise := self._claim(saying, companions))
            ):
                found.append(premise)
            elif saying in self.cited or saying.atom.letters & own and saying.atom.sign not in EMPTY:
                self.unread.append(saying)
        return found, companions

    def _is_beside(self, saying: Saying) -> bool:
        return saying.clause.mood == Mood.REASON and (
            saying.clause.sentence is self.setting.saying.clause.sentence or saying in self.setting.later
        )

    def _is_rule(self, saying: Saying) -> bool:
        """Whether it is given beside the link in letters of its own, as in "since 1 + x <= e^x"."""
        letters = saying.atom.letters
        is_apart = letters.isdisjoint(self.atom.letters) and self.subjects.isdisjoint(saying.atom.symbols)
        return self._is_beside(saying) and (is_apart and letters <= set("abcuvwxyzpqt") or letters <= saying.atom.every)

    def _claim(self, saying: Saying, companions: list[Saying]) -> Premise | None:
        atom, is_cited = saying.atom, saying in self.cited
        if atom.sign == UNREAD or _BY_CHANCE.search(saying.clause.sentence.text) and _has_chance(self.atom):
            return None
        lapsed = [it for it in _relied_on(saying) if it not in self.present]
        general = atom.every | (atom.letters if self._is_rule(saying) else frozenset())
        if saying.role == "cited":
            general = _general_in_result(saying, lapsed) if is_cited else general - _TUNED
        guards, brought = list(atom.ranges), []
        for other in lapsed:
            if other.atom.spelling in self.spellings and general.isdisjoint(other.atom.letters):
                continue
            is_free = other.atom.subject not in self.subjects and general.isdisjoint(other.atom.letters)
            if is_free and is_cited and (not other.is_local or other.clause.mood == Mood.WHERE and other.atom.head):
                brought.append(other)
            elif not (is_cited and _only_names_a_sort(other, atom)):
                guards.append(other.atom.under(other.indices - general - saying.indices, ()))
        if any(guard.sign == UNREAD for guard in guards):
            return None
        companions += brought
        role = "cited" if is_cited else saying.role
        return self._for_every_index(Premise(saying, role, general, tuple(guards)))


def _is_claim(saying: Saying) -> bool:
    return saying.role in ("link", "reason", "cited")


def _bears(saying: Saying, letters: frozenset[str]) -> bool:
    atom = saying.atom
    if saying.role == "definition":
        return (
            atom.left[0].text in letters
            or not atom.is_numeric
            and atom.letters - INDICES - {atom.left[0].text} <= letters
            and len(atom.letters - INDICES) > 2
        )
    own = atom.letters - atom.every - saying.indices
    return not (own - INDICES or own).isdisjoint(letters) or atom.subject in own & letters


def _reached(letters: frozenset[str], assumed: Sequence[Saying], start: frozenset[str], rounds: int) -> frozenset[str]:
    """With the letters of their definitions, and those that a hypothesis compares them with."""
    letters |= start
    for _ in range(rounds):
        ties = [it for it in assumed if it.atom.right and it.atom.sign != UNREAD and it.clause.mood != Mood.MENTION]
        more = [it.atom.letters - it.atom.every - it.indices for it in ties if _bears(it, letters)]
        if letters == (letters := letters.union(*more)):
            break
    return letters


def _relied_on(claim: Saying) -> list[Saying]:
    """The hypotheses that a claim may need: every local one, and those tied to its symbols."""
    letters = claim.atom.letters
    for _ in range(3):
        letters = letters.union(*(it.atom.letters - INDICES for it in claim.under if _is_about(it, letters)))
    return [it for it in claim.under if _is_about(it, letters) or _restricts_all(it)]


def _restricts_all(saying: Saying) -> bool:
    """A case or a hypothesis of a lemma may bear on symbols that it does not name."""
    is_explained = saying.role == "definition" and saying.clause.mood == Mood.WHERE and saying.clause.role.follows
    is_supposed = saying.clause.mood in (Mood.IF, Mood.SUPPOSE) or saying.is_premise and not is_explained
    return is_supposed and saying.is_local and not saying.is_standing


def _is_about(saying: Saying, letters: frozenset[str]) -> bool:
    atom = saying.atom
    if saying.role == "definition" or atom.sign == UNREAD and atom.subject:
        return atom.left[0].text in letters
    return not (atom.letters - INDICES or atom.letters).isdisjoint(letters)


def _general_in_result(result: Saying, lapsed: Sequence[Saying]) -> frozenset[str]:
    """A lemma holds for all values of the symbols that it brings in, unless it has others that may depend on them."""
    atom = result.atom
    local = [it for it in lapsed if it.is_local and not it.is_standing]
    own = frozenset(name for it in local for name in it.atom.letters) | atom.every
    fixed = {
        it.atom.left[0].text for it in result.under if it not in local and it.atom.subject and it.role == "definition"
    }
    own -= fixed
    nodes = [*atom.left, *atom.right]
    functions = _functions_in(nodes)
    if atom.letters - functions - bound_in(atom) - result.indices - {"pi"} <= own:
        outside = _outside_arguments(nodes) if functions - own else frozenset()
        return own - (outside - _inside_arguments(nodes) - atom.every)
    return atom.every - _TUNED


def _functions_in(nodes: Iterable[Node]) -> frozenset[str]:
    """The letters that have a bracket after them."""
    runs = [list(nodes), *(node.children for node in descend(nodes) if node.children)]
    return frozenset(node.text for run in runs for place, node in enumerate(run) if _is_applied(run, place))


def _is_applied(run: Sequence[Node], place: int) -> bool:
    following = at(run, place + 1 + (at(run, place + 1).kind == "SUP"))
    is_sum = any(node.kind == "NUMBER" for node in following.children[:1]) and len(following.children) > 1
    return run[place].kind in ("NAME", "OPERATOR") and following.kind == "BRACKET" and not is_sum


def _outside_arguments(nodes: Sequence[Node]) -> frozenset[str]:
    """The letters that stand as numbers do: neither as a function, nor in its argument, nor in a subscript."""
    found: set[str] = set()
    for place, node in enumerate(nodes):
        if node.kind == "NAME":
            found |= set() if _is_applied(nodes, place) else {node.text}
        elif not (node.kind == "SUB" or node.kind == "BRACKET" and place and _is_applied(nodes, place - 1)):
            found |= _outside_arguments(node.children)
    return frozenset(found)


def _inside_arguments(nodes: Sequence[Node]) -> frozenset[str]:
    runs = [nodes, *(node.children for node in descend(nodes) if node.children)]
    inside = [run[place + 1] for run in runs for place in range(len(run)) if _is_applied(run, place)]
    return frozenset(node.text for node in descend(inside) if node.kind == "NAME")


def _only_names_a_sort(hypothesis: Saying, result: Atom) -> bool:
    """As "let K be a Markov kernel" does, of a result that only hands K to its functions."""
    atom = hypothesis.atom
    is_typing = hypothesis.clause.mood in (Mood.LET, Mood.FOR) and (atom.sign == "in" or hypothesis.clause.in_words)
    is_unknown = atom.sign in (UNREAD, "in") and bool(atom.subject)
    return is_typing and is_unknown and atom.left[0].text not in _outside_arguments([*result.left, *result.right])


def _has_chance(atom: Atom) -> bool:
    return any(re.fullmatch(r"(?:E|P|Pr|Var)(?:_\w+)?", node.text) for node in descend([*atom.left, *atom.right]))
