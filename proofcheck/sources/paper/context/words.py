"""Which words of a sentence describe which of its symbols."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from .atoms import UNREAD, Atom, Nodes
from .descriptions import OF_FUNCTIONS, Description, described, described_before, said_of
from .formulas import subjects
from .moods import HYPOTHETICAL, Mood, Role
from .sentences import PLACEHOLDER, Sentence

_COPULA = re.compile(r" ?(?:to |will |is also |are also )?(?:be|is|are|denotes?|ha(?:s|ve)(?= (?:an? )?\$))\b")
_END_OF_WORDS = re.compile(
    r"[.;:(#@]|---|,? ?\b(?:then|such that|st|so that|where|let|we|it|if|(?<!indicator )(?<!variable )for|satisf\w+"
    r"|suppose|assume|which|that"
    r"|whose)\b"
    r"|(?:,|,? and|,? with) (?=\$(?! ?-| ?strongly| ?smooth| ?lipschitz| ?sub-?gauss))|,(?: and)? (?=the|has|there)"
    r"| and (?=has|the)"
    r"| with (?=an? (?:global |unique )*minim)"
)
_OBJECT = re.compile(r"\b(?:of|on|in|to|at|by|over|than|from|under|between|into|about|as|wrt|around|control) $")
_COUNTED = re.compile(r"\b(?:arm|round|time|step|iteration|episode|epoch|player|expert|action|coordinate|index)s? $")
_NOUN_OF = re.compile(
    r"(?:(?P<parameter>\$ ?- ?)|\b(?:the|by|using|from|use[sd]?|to|and) )(?P<noun>(?:strong )?convexity|smoothness"
    r"|independence|lipschitz\w*(?: continuity)?) of $"
)
_ADJECTIVES = {"c": "convex", "st": "strongly convex", "sm": "smooth", "i": "independent", "l": "lipschitz"}
_LIST = re.compile(r" ?(?:,|,? and) ?")
_RESTRICTS = re.compile(
    r"\b(?:prime|even|odd|small\w*|large\w*|\w*optimal|suitabl\w+|appropriate\w*|sufficiently|enough"
    r"|good|bad|(?:in)?active|remaining|surviving)\b"
)


class Words:
    def __init__(
        self, sentence: Sentence, roles: Sequence[Role], nodes: Sequence[Nodes], atoms: Sequence[Sequence[Atom]]
    ) -> None:
        self.text, self.gaps, self.roles, self.nodes, self.atoms = sentence.text, sentence.gaps, roles, nodes, atoms
        self.places = [match.start() for match in PLACEHOLDER.finditer(self.text)]
        self.taken = 0  # the words before this place describe an earlier symbol, and its formulas are parameters
        self.function: Nodes = ()  # the last that was named, whose minimiser "a minimiser" is

    def said(self) -> Iterator[tuple[int, Atom, Mood]]:
        """Each with the number of the formula that it is said of."""
        first = 0
        while first < len(self.roles):
            last, listed = self._list_at(first)
            is_free = self.places[first] >= self.taken and not self.gaps[last + 1].startswith("-")
            if listed and is_free and self.roles[first].mood not in (Mood.VOID, Mood.GOAL):
                for atom, mood in self._of(listed, first, last):
                    is_function = atom.sign in OF_FUNCTIONS or any(node.kind == "COLON" for node in self.nodes[first])
                    self.function = atom.left if is_function else self.function
                    yield first, atom, mood
                    if atom.sign == "minimiser" and _is_stationary(self.text):
                        yield first, replace(atom, sign="stationary"), mood
            first = last + 1

    def _list_at(self, first: int) -> tuple[int, list[Atom]]:
        """The symbols of "$x$, $y$ and $z$", and where that ends."""
        last, listed = first, _subjects(self.nodes[first], self.atoms[first])
        while listed and last + 1 < len(self.roles) and _LIST.fullmatch(self.gaps[last + 1]) and not self.atoms[last]:
            if (
                self.atoms[last + 1]
                or self.gaps[last + 2].startswith("-")
                or not (more := subjects(self.nodes[last + 1]))
            ):
                break
            last, listed = last + 1, [*listed, *more]
        return last, listed

    def _of(self, listed: Sequence[Atom], first: int, last: int) -> Iterator[tuple[Atom, Mood]]:
        role, place = self.roles[first], self.places[first]
        is_supposed, is_bare = role.mood in HYPOTHETICAL, not self.atoms[first]
        start = self.places[first - 1] if first and self.gaps[first].startswith("-") else place - len(self.gaps[first])
        before = self.text[max(start, self.taken) : place]
        parameters = self.nodes[first - before.count("$") : first]
        if role.mood == Mood.REASON and (noun := _NOUN_OF.search(before)):
            adjective = next(word for start, word in _ADJECTIVES.items() if noun["noun"].startswith(start))
            found = described("$-" * bool(noun["parameter"]) + adjective)
            yield from ((atom, role.mood) for atom in said_of(listed, found, parameters, ()))
        if is_bare and "line to line" in self.text:
            yield from ((Atom(UNREAD, subject.left), Mood.LET) for subject in listed)
        if _OBJECT.search(before) or is_bare and _COUNTED.search(before) and role.mood == Mood.WHERE:
            return
        leading = described_before(before)
        is_whole = not is_supposed or not _RESTRICTS.search(role.lead)
        if role.mood == Mood.FOR and is_bare:  # "for every suboptimal arm $i$" is not for every i
            is_whole &= described(_COUNTED.sub("", role.lead)).is_whole or before.startswith("$")
        for atom in said_of(listed, Description(leading.qualities, is_whole), parameters, self.function):
            yield atom, role.mood if is_supposed else Mood.MENTION
        if is_supposed or role.is_cued:
            for atom in said_of(
                listed, self._following(last, is_supposed, is_bare), self.nodes[last + 1 :], self.function
            ):
                yield atom, role.mood
        is_subject = role.is_cued or leading.is_whole or re.search(r"(?:\band|,) $", before)
        if role.mood in (Mood.LET, Mood.FOR) and is_bare and is_subject:
            yield from ((subject, role.mood) for subject in listed)

    def _following(self, last: int, is_supposed: bool, is_bare: bool) -> Description:
        start = self.places[last] + 1
        copula = _COPULA.match(self.text, start)
        start = copula.end() if copula else start
        end = stop.start() if (stop := _END_OF_WORDS.search(self.text, start)) else len(self.text)
        words = self.text[start:end]
        if not copula and (not is_supposed or words.lstrip().startswith((",", "and "))):
            return Description([], True)
        found = described(words)
        if found.qualities or copula:
            self.taken = end
        if not (copula or is_bare or re.match(" an? ", words)):  # "$K \\ge 2$ arms"
            return Description(found.qualities if found.is_whole else [], not _RESTRICTS.search(words))
        return found._replace(is_whole=found.is_whole or not is_supposed)


def _is_stationary(text: str) -> bool:
    """Whether the minimiser in this sentence is one of a differentiable function over the whole space."""
    return "global" in text and bool(re.search(r"\b(?<!-)(?:differentiable|smooth)\b", text)) and " over " not in text


def _subjects(nodes: Nodes, atoms: Sequence[Atom]) -> list[Atom]:
    """Of "$a, b > 0$ are integers", a and b."""
    if not atoms:
        return subjects(nodes)
    ranges = [atom for atom in atoms if atom.subject and (atom.is_numeric or not atom.right) and atom.sign != UNREAD]
    about = {atom.subject: atom for atom in reversed(ranges or atoms[:1])}
    sides = [(atom, subjects(atom.left) or subjects(atom.right) * atom.is_numeric) for atom in about.values()]
    return [subject.under(atom.every, atom.ranges) for atom, side in sides for subject in side][::-1]
