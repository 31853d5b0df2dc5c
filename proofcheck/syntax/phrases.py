"""Conditions that are said in words: `X random`, `X_1, ..., X_n i.i.d.`, `f convex and L-smooth`, `as T -> oo`.

They are rewritten before the text is cut into a claim and its conditions.
"""

from collections.abc import Sequence
from typing import NamedTuple

from proofcheck.kernel.language.operators import KINDS
from proofcheck.kernel.language.terms import fresh

from .keywords import approach, binder, form, law_at
from .nodes import TOUCHING, Node, at, descend, error
from .sums import UNSTATED
from .symbols import key, label_parts, letters_in, subscript_letters
from .vocabulary import ARROWS, FOLLOWS, set_of

_BREAKS = ("", "COMMA", "AND", "FOR", "PERIOD", "COLON", "QUAD")
_PERPENDICULAR = set_of(r"⊥ ⫫ ⟂ \perp \bot \indep")
# Each phrase, and what it says.
_PLAIN = {word: kind for kind in KINDS for word in (kind, f"{kind}s")} | {
    "random variable": "random",
    "random variables": "random",
    "independent": "independent",
    "mutually independent": "independent",
    "iid": "iid",
    "identically distributed": "alike",
    "convex": "convex",
    "increasing": "increasing",
    "nondecreasing": "increasing",
}
_WITH_CONSTANT = {"smooth": "smooth", "lipschitz": "lipschitz", "strongly convex": "strongly_convex"}
_WITH_CONSTANT |= {"lipschitz continuous": "lipschitz", "measurable": "measurable"}


class Run(NamedTuple):
    """X_1, ..., X_n: its general entry, its index and that index's domain, and the number of its tokens."""

    entry: Node
    letter: Node
    domain: Sequence[Node]
    size: int

    def at(self, index: Sequence[Node]) -> Node:
        return self.entry._replace(children=[self.entry.become("SUB", "_", index)])


class _Said(NamedTuple):
    what: str
    place: Node
    argument: Sequence[Node] = ()


def _is_name(node: Node) -> bool:
    return node.kind in ("NAME", "WORD")


def _subscript(node: Node) -> Sequence[Node]:
    if [script.kind for script in node.children] == ["SUB"]:
        return node.children[0].children
    labels = label_parts(node)[1]
    return [node.become("NUMBER" if label.isdigit() else "NAME", label) for label in labels if len(labels) == 1]


def listed(nodes: Sequence[Node], start: int) -> Run | None:
    """The `X_1, X_2, ..., X_n` that starts here."""
    first, place = nodes[start], start + 1
    if not _is_name(first) or key(lower := _subscript(first)) not in ("0", "1"):
        return None
    stem = label_parts(first)[0]
    second = at(nodes, place + 1)
    place += 2 * (label_parts(second)[0] == stem and key(_subscript(second)) == str(int(key(lower)) + 1))
    place += at(nodes, place).kind == "COMMA"
    if at(nodes, place).kind != "DOTS":
        return None
    place += 1 + (at(nodes, place + 1).kind == "COMMA")
    if label_parts(last := at(nodes, place))[0] != stem or not (upper := _subscript(last)):
        return None
    index = first.become("NAME", next(name for name in "ijkl" if name not in letters_in(upper)))
    entry = first.become("NAME", stem, [first.become("SUB", "_", [index])])
    return Run(entry, index, [*lower, first.become("DOTS", ".."), *upper], place + 1 - start)


def with_phrases(nodes: Sequence[Node]) -> list[Node]:
    result: list[Node] = []
    place = 0
    while place < len(nodes):
        made, place = _tending(nodes, place) or _described(nodes, place) or ([nodes[place]], place + 1)
        result += made
    return result


def _tending(nodes: Sequence[Node], place: int) -> tuple[list[Node], int] | None:
    """`as T -> oo`, or `(T -> oo)` after a claim."""
    node = nodes[place]
    if node.text == "()" and node.gap != TOUCHING and place and at(node.children, 1).text in ARROWS:
        inside = _tending(node.children, 0)
        return ([node.become("FOR", "for"), *inside[0]], place + 1) if inside else None
    is_word = node.text == "as" and node.kind in ("WORD", "REMARK")
    name = place + is_word
    opens = is_word or at(nodes, place - 1).kind in _BREAKS
    if not (opens and _is_name(at(nodes, name)) and at(nodes, name + 1).text in ARROWS):
        return None
    end = next(end for end in range(name + 1, len(nodes) + 1) if at(nodes, end).kind in _BREAKS)
    target = approach(nodes[name + 1], nodes[name + 2 : end])
    needs_word = is_word or place and all(before.kind != "FOR" for before in nodes[:place])
    return [node.become("FOR", "for")] * bool(needs_word) + form("tends", nodes[name], [nodes[name]], target), end


def _described(nodes: Sequence[Node], start: int) -> tuple[list[Node], int] | None:
    """Some names, and the words that describe them."""
    before = at(nodes, start - 1)
    if before.kind not in (*_BREAKS, "FILLER") or not _is_name(nodes[start]):
        return None
    if before.text in ("forall", "all") and at(nodes, start + 1).kind == "COMMA" and not listed(nodes, start):
        return None
    run, subjects, place = listed(nodes, start), list[Sequence[Node]](), start
    while not run and _is_name(at(nodes, place)) and not (subjects and _phrase(nodes, place)):
        size = 1 + (at(nodes, place + 1).text == "[]")
        subjects.append(nodes[place : place + size])
        place += size
        if at(nodes, place).kind not in ("COMMA", "AND"):
            break
        place += 1
    said, end = _phrases(nodes, start + run.size if run else place)
    is_own = any(it.what not in ("quality", "~") for it in said) or run and said
    if not is_own or at(nodes, end).kind not in _BREAKS:
        return None
    if chained := [it.place for it in said if it.what == "of" and it.place.text in _PERPENDICULAR][1:]:
        raise error("this could be mutual independence or that of pairs; write independent(X, Y, Z)", chained[0])
    run = run or _general(subjects, said, nodes)
    clauses = [clause for it in said for clause in (_of_run(run, it) if run else _of_each(subjects, it))]
    return [node for clause in clauses for node in (nodes[start].become("COMMA", ","), *clause)][1:], end


def _phrases(nodes: Sequence[Node], place: int) -> tuple[list[_Said], int]:
    said, end = list[_Said](), place
    while True:
        while at(nodes, place).kind in ("FILLER", "QUAD") or _is_article(nodes, place):
            place += 1
        if not (found := _phrase(nodes, place, bool(said))):
            return said, end
        said += found[0]
        place = end = found[1]
        place += at(nodes, place).kind in ("COMMA", "AND") and at(nodes, place + 1).kind != "QUALITY"


def _is_article(nodes: Sequence[Node], place: int) -> bool:
    is_word = (
        at(nodes, place).text == "be" or at(nodes, place).text == "a" and at(nodes, place - 1).text in ("is", "be")
    )
    return is_word or at(nodes, place).text == "a" and _words(nodes, place + 1, _PLAIN) is not None


def _words(nodes: Sequence[Node], place: int, phrases: dict[str, str]) -> tuple[str, int] | None:
    """What the longest of the phrases that start here says, and the place after it."""
    for size in (2, 1):
        words = nodes[place : place + size]
        text = " ".join(word.text.lower() for word in words)
        is_word = all(word.kind in ("WORD", "REMARK", "BAD") or word.note == "upright" for word in words)
        if len(words) == size and is_word and text in phrases and at(nodes, place + size).text != "()":
            return phrases[text], place + size
    return None


def _phrase(nodes: Sequence[Node], place: int, follows_one: bool = False) -> tuple[list[_Said], int] | None:
    node, after = at(nodes, place), at(nodes, place + 1)
    if node.kind == "QUALITY":
        return [_Said("quality", node)], place + 1
    if node.text in _PERPENDICULAR or (node.text, after.text) == ("independent", "of"):
        place += 1 + (after.text in (*_PERPENDICULAR, "of"))
        size = 1 + (at(nodes, place + 1).text == "[]")
        is_random = _is_name(at(nodes, place)) and (nodes[place].text[0].isupper() or node.text == "independent")
        return ([_Said("of", node, nodes[place : place + size])], place + size) if is_random else None
    if node.kind == "IN" and (end := _after_space(nodes, place + 1)) > place + 2:
        return [_Said("vector", node)], end
    if node.kind == "COLON" and at(nodes, end := _after_space(nodes, place + 1)).text in ARROWS:
        return ([_Said("function", node)], end + 2) if _after_space(nodes, end + 1) == end + 2 else None
    if found := _words(nodes, place, _PLAIN):
        return [_Said(found[0], node)], found[1]
    if after.text == "-" and (found := _words(nodes, place + 2, _WITH_CONSTANT)):
        return [_Said(found[0], node, [node])], found[1]
    has_sign = node.text.removeprefix("iid") in FOLLOWS
    if (has_sign or follows_one or at(nodes, place - 1).kind == "FILLER") and (law := law_at(nodes, place + has_sign)):
        return [_Said("independent", node)] * node.text.startswith("iid") + [_Said("~", node, law[0])], law[1]
    if (node.text, after.text.lower()) in (("standard", "normal"), ("standard", "gaussian")):
        return [_Said("law", node, form("Normal", node, *([node.become("NUMBER", it)] for it in "01")))], place + 2
    return None


def _after_space(nodes: Sequence[Node], place: int) -> int:
    """The place after R, or after an R^d whose d is the only dimension and is nothing else."""
    if at(nodes, place).text not in ("R", "R_bb") or nodes[place].children:
        return 0
    dimensions = {
        start: _exponent(nodes, start + 1) for start, node in enumerate(nodes) if node.text == nodes[place].text
    }
    letter, letters = dimensions[place], [it for it in dimensions.values() if it]
    if not letter:
        return place + 1
    is_alone = letter.isalpha() and [node.text for node in descend(nodes)].count(letter) == len(letters)
    return place + 2 + (nodes[place + 1].kind == "CARET") if is_alone and len(set(letters)) == 1 else 0


def _exponent(nodes: Sequence[Node], place: int) -> str:
    node = at(nodes, place)
    return at(nodes, place + 1).text if node.kind == "CARET" else key(node.children) if node.kind == "SUP" else ""


def _general(subjects: Sequence[Sequence[Node]], said: Sequence[_Said], nodes: Sequence[Node]) -> Run | None:
    """`X_i independent` speaks of the X_i that the statement sums."""
    together = [it for it in said if it.what in ("independent", "iid", "alike")]
    if len(subjects) > 1 or not together:
        return None
    name, *bracket = subjects[0]
    letters = letters_in(bracket) or subscript_letters(name) or set()
    stem, everything = label_parts(name)[0], list(descend(nodes))
    is_counted = any(label_parts(node)[0] == stem and key(_subscript(node)).isdigit() for node in everything)
    if len(letters) != 1 or is_counted or all(node.kind not in ("BIG_SUM", "BINDER") for node in everything):
        raise error(f"say which variables these are, as in '{stem}_1, ..., {stem}_n'", name, together[0].place)
    index = name.become("NAME", min(letters))
    entry = name.become("NAME", stem, [name.become("SUB", "_", [index])])
    return Run(entry, index, [name.become("NAME", UNSTATED + index.text, note="whole")], 1)


def _of_each(subjects: Sequence[Sequence[Node]], said: _Said) -> list[list[Node]]:
    what, place, argument = said
    follows = place.become("VAGUE", "~")
    if what in ("independent", "iid", "alike"):
        alike = [[*other, follows, *subjects[0]] for other in subjects[1:]]
        return [form("independent", place, *subjects)] * (what != "alike") + alike * (what != "independent")
    if what == "of":
        if place.text in _PERPENDICULAR and (subjects[1:] or not subjects[0][0].text[0].isupper()):
            raise error("this could mean independent or orthogonal; write independent(X, Y) or dot(x, y) == 0", place)
        together = form("list", place, *subjects) if subjects[1:] else subjects[0]
        return [form("independent", place, together, argument)]
    if what in ("~", "law"):
        return [[*subject, follows, *argument] for subject in subjects]
    if what == "quality" or what in KINDS:
        return [[*subject, place if what == "quality" else place.become("QUALITY", what)] for subject in subjects]
    return [form(what, place, subject, *[argument] * bool(argument)) for subject in subjects]


def _of_run(run: Run, said: _Said) -> list[list[Node]]:
    what, place, _ = said
    if what in KINDS:
        return [[run.entry._replace(children=()), place.become("QUALITY", what)]]
    if what == "of":
        return _of_each([binder("tuple", place, run.letter, run.domain, [run.entry])], said._replace(place=run.letter))
    clauses = [] if what in ("independent", "iid", "alike") else _of_each([[run.entry]], said)
    if what in ("iid", "alike"):
        other = run.letter.become("NAME", fresh("j", [run.letter.text, *letters_in(run.domain)]))
        alike = [run.entry, place.become("VAGUE", "~"), run.at(run.domain[:1] if run.domain[1:] else [other])]
        clauses.append(alike if run.domain[1:] else binder("all", place, other, run.domain, alike))
    clauses = [binder("all", place, run.letter, run.domain, clause) for clause in clauses]
    return [binder("independent", place, run.letter, run.domain, [run.entry])] * (
        what in ("independent", "iid")
    ) + clauses
