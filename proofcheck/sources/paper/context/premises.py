"""Which of the things said may serve a link, for all values of which letters, and under which conditions."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from proofcheck.sources.rows import Role
from proofcheck.syntax.nodes import descend

from .atoms import INDICES, NAMED, SORT, UNREAD, Atom
from .citations import circular_at, cited_at
from .generality import TUNED, general_in, only_names_a_sort, relied_on
from .hedges import holds_by_chance, is_restricted, outdated, particular
from .moods import Mood
from .sayings import Directed, Reach, Saying
from .scopes import Scopes, Setting

MAX_CLAIMS = 12  # earlier links and cited results, for one link
MAX_ASSUMED = 40
EMPTY = frozenset({NAMED, SORT, "real"})  # the signs of atoms that ask nothing of a number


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
        return self.saying.subjects - self.general


class Premises:
    """Those of one link."""

    def __init__(self, scopes: Scopes, setting: Setting, directed: Directed) -> None:
        self.setting, self.directed, self.atom = setting, directed, setting.saying.atom
        self.unread: list[Saying] = []
        circular = circular_at(setting, scopes)
        # A directive's definition outranks the paper's, and a cited one outranks one that is merely the latest.
        dictated = directed.defined | {it.atom.head for it in directed.sayings if it.role == "definition"}
        cited = (it for it in cited_at(setting, scopes) if it not in circular and _defined_by(it) not in dictated)
        self.cited = dict.fromkeys(cited)
        recalled = set(map(_defined_by, self.cited)) - {None}
        self.in_force = [
            it
            for it in (*setting.in_force, *setting.later)
            if it not in circular and _defined_by(it) not in dictated
            if _defined_by(it) not in recalled or it.is_local or it in self.cited
        ]
        self.in_force += directed.sayings
        self.present = set(self.in_force)

    @cached_property
    def spellings(self) -> set[str]:
        return {saying.spelling for saying in self.in_force if saying.is_assumed}

    @cached_property
    def subjects(self) -> set[str]:
        return {saying.atom.subject for saying in self.in_force if saying.is_assumed}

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
        old = outdated(premise.saying.clause for premise in claims)
        restricted = [it for it in (*claims, *bearing) if it.saying.clause in old or is_restricted(it.saying.clause)]
        self.unread += [premise.saying for premise in restricted]
        return sorted((it for it in (*claims, *bearing) if it not in restricted), key=self._distance)

    def _perhaps_in_force(self) -> Iterator[Saying]:
        """The hypotheses of some parts of the statement, and standing ones that a later "let" may not have replaced."""
        yield from (saying for saying in self.setting.perhaps if saying not in self.present)
        for saying in self.in_force:
            if saying.hides and saying.role != "definition" and saying.clause.mood in (Mood.LET, Mood.FOR):
                hidden = (old for old in saying.hides if old.is_assumed and old.reach > Reach.SECTION)
                yield from sorted(
                    (old for old in hidden if old.spelling not in self.spellings), key=lambda old: old.order
                )

    def _distance(self, premise: Premise) -> int:
        is_named = premise.role == "directive" or premise.saying in self.cited
        return 0 if is_named else abs(self.setting.saying.order - premise.saying.order)

    def _bearing(self, assumed: Sequence[Saying], letters: frozenset[str], near: frozenset[str]) -> list[Premise]:
        found = []
        for saying in assumed:
            atom = saying.atom
            if atom.sign == UNREAD or saying.clause.mood == Mood.MENTION:
                if saying.subjects & near - self.atom.running or atom.subject in near or not atom.letters:
                    self.unread.append(saying)
            elif _bears(saying, letters):
                found.append(saying)
        found.sort(key=lambda saying: not _bears(saying, near))
        self.unread += [saying for saying in found[MAX_ASSUMED:] if _bears(saying, near)]
        return [self._assumed(saying) for saying in found[:MAX_ASSUMED]]

    def _assumed(self, saying: Saying) -> Premise:
        atom = saying.atom
        cases = tuple(it.atom for it in saying.cases if it not in self.present)
        cases = () if saying.is_case or saying.is_premise and saying.role != "definition" else cases
        role = "directive" if saying in self.directed.sayings else saying.role
        plain = Premise(saying, role, atom.every, (*atom.ranges, *cases))
        if saying.is_standing:
            return replace(plain, general=plain.general | saying.indices)
        return self._for_every_index(plain)

    def _for_every_index(self, premise: Premise) -> Premise:
        """What was said of any one t holds for each t that meets what had been supposed of it."""
        saying = premise.saying
        if not (indices := saying.indices - premise.general):
            return premise
        supposed = [it for it in saying.under if "definition" not in (it.role, saying.role)]
        if any(not it.atom.letters and it.is_local and not it.is_premise for it in supposed):
            return premise  # as "assume that the claim holds so far"
        defined = [it for it in relied_on(saying) if it.role == "definition"]  # as r is by r = |x_t|
        pins = [it for it in (*supposed, *defined) if indices & it.fixed]
        if saying.role == "hypothesis" and any(it.atom.subject in indices - INDICES for it in pins):
            return premise  # as f(x) > 0 is, once x has been chosen
        if any(indices & it.fixed & particular(it.clause.sentence) for it in saying.under):
            return premise
        guards = tuple(it.atom for it in pins if it.atom not in premise.guards)
        return replace(premise, general=premise.general | indices, guards=(*premise.guards, *guards), fallback=premise)

    def _claims(self, near: frozenset[str]) -> tuple[list[Premise], list[Saying]]:
        own, wanted = self.atom.letters - self.atom.running, near - self.atom.running
        ranked = []
        for age, saying in enumerate(it for it in reversed(self.in_force) if _is_claim(it) and it not in self.cited):
            letters = saying.subjects or saying.atom.letters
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
        """What it relied on and is no longer in force is its condition. A citation may bring that along instead."""
        atom, is_cited = saying.atom, saying in self.cited
        if atom.sign == UNREAD or holds_by_chance(saying.clause) and _has_chance(self.atom):
            return None
        general = atom.every | (atom.letters if self._is_rule(saying) else frozenset())
        if saying.role == "cited":
            general = general_in(saying) if is_cited else general - TUNED
        guards, brought = list(atom.ranges), []
        for other in relied_on(saying):
            is_kept = general.isdisjoint(other.fixed)
            is_its_own = other.is_local or other.clause.sentence is saying.clause.sentence
            if other in self.present and (is_kept or not is_its_own) or other.spelling in self.spellings and is_kept:
                continue
            is_background = not other.is_local or other.clause.mood == Mood.WHERE and other.role == "definition"
            if is_cited and is_background and other.atom.subject not in self.subjects and (is_kept or not is_its_own):
                brought += [other] * is_kept
            elif not (is_cited and only_names_a_sort(other, atom)):
                guards.append(other.atom.under(other.indices - general - saying.indices, ()))
        if any(guard.sign == UNREAD for guard in guards):
            return None
        companions += brought
        return self._for_every_index(Premise(saying, "cited" if is_cited else saying.role, general, tuple(guards)))


def _defined_by(saying: Saying) -> str | None:
    return saying.atom.head if saying.role == "definition" else None


def _is_claim(saying: Saying) -> bool:
    return saying.role in ("link", "reason", "cited")


def _bears(saying: Saying, letters: frozenset[str]) -> bool:
    """A definition does if its name is among the letters, or else all of its several others are."""
    atom, own = saying.atom, saying.fixed
    if saying.role == "definition":
        others = own - atom.running - {atom.left[0].text}
        return atom.left[0].text in letters or len(others) > 1 and others <= letters
    return not saying.subjects.isdisjoint(letters) or atom.subject in own & letters


def _reached(letters: frozenset[str], assumed: Sequence[Saying], start: frozenset[str], rounds: int) -> frozenset[str]:
    """With the letters of their definitions, and those that a hypothesis compares them with."""
    letters |= start
    for _ in range(rounds):
        ties = [it for it in assumed if it.atom.right and it.atom.sign != UNREAD and it.clause.mood != Mood.MENTION]
        more = [it.fixed for it in ties if _bears(it, letters)]
        if letters == (letters := letters.union(*more)):
            break
    return letters


def _has_chance(atom: Atom) -> bool:
    return any(re.fullmatch(r"(?:E|P|Pr|Var)(?:_\w+)?", node.text) for node in descend([*atom.left, *atom.right]))
