"""A formula of the prose taken apart into single relations, and the symbols in those. Nothing is read as a term yet."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from proofcheck.syntax import ReadError, tex
from proofcheck.syntax.brackets import nest
from proofcheck.syntax.macros import Token
from proofcheck.syntax.nodes import Node, at, descend, split
from proofcheck.syntax.reader import located
from proofcheck.syntax.symbols import LAYOUT, key
from proofcheck.syntax.vocabulary import set_of

COMPARISONS = frozenset({"<", "<=", "==", ">=", ">", "!="})
DEFINED_AS = set_of(r":= \doteq \triangleq \gets \leftarrow \coloneqq \equiv ==")  # among the signs that are VAGUE
# The signs of an atom that say no more than: this symbol is new, it is of some sort, or something was not understood.
NAMED, SORT, UNREAD = "named", "sort", "unread"
_SIGNS = frozenset({"RELATION", "VAGUE", "IN"})
_BREAKS = frozenset({"COMMA", "AND", "QUAD"})
_NUMBERS = re.compile(r"([RNZQ])(?:_(?:bb|bf|ds))(_star|_plus|_pos)?")
_RUNNING = re.compile(r"[a-z]|ell|tau")

Nodes = Sequence[Node]


@dataclass(frozen=True, eq=False)
class Atom:
    """One relation; or one property, such as `integer` or `convex`, of what is on its left."""

    sign: str
    left: Nodes
    right: Nodes = ()
    defines: bool = False  # its sign is :=, or one of its kin
    every: frozenset[str] = frozenset()  # the letters for all of whose values it is said
    ranges: tuple["Atom", ...] = field(default=())  # and the conditions under which it is

    @cached_property
    def names(self) -> list[Node]:
        return [node for node in descend([*self.left, *self.right]) if node.kind == "NAME" and node.text != "e"]

    @cached_property
    def letters(self) -> frozenset[str]:
        """Its symbols without their subscripts."""
        return frozenset(node.text for node in self.names)

    @cached_property
    def symbols(self) -> frozenset[str]:
        return frozenset(map(symbol_of, self.names))

    @cached_property
    def subject(self) -> str:
        """The symbol that it is about, if one stands alone on a side."""
        sides = (self.left, self.right) if self.sign in COMPARISONS else (self.left,)
        return next((symbol_of(side[0]) for side in sides if is_head(side)), "")

    @cached_property
    def head(self) -> str:
        """What it would define, if it is an equation with a name or f(x) on its left that is not on its right."""
        if self.sign != "==" or not is_head(self.left):
            return ""
        again = any(key([node]) == key(self.left[:1]) for node in descend(self.right) if node.kind == "NAME")
        if again and (not self.left[1:] or key(self.left) in key(self.right)):
            return ""
        return symbol_of(self.left[0]) + re.sub(r"[^\W\d]\w*", "", key(self.left[1:]))

    @cached_property
    def spelling(self) -> str:
        return f"{key(self.left)} {self.sign} {key(self.right)}"

    @property
    def is_numeric(self) -> bool:
        """Whether it compares one symbol with a number."""
        return bool(self.subject) and not all(map(has_names, (self.left, self.right)))

    def under(self, every: frozenset[str], ranges: Sequence["Atom"]) -> "Atom":
        return replace(self, every=self.every | every, ranges=(*self.ranges, *ranges)) if every or ranges else self


def has_names(nodes: Nodes) -> bool:
    return any(node.kind == "NAME" and node.text not in ("e", "pi") for node in descend(nodes))


def symbol_of(name: Node) -> str:
    """x_t and x_{t+1} are one symbol, a family. C_1 and C_2 are two."""
    scripts = [
        "." if any(part.kind == "NAME" and _RUNNING.fullmatch(part.text) for part in descend([it])) else key([it])
        for it in name.children
    ]
    return "".join([name.text, *scripts])


def is_head(side: Nodes) -> bool:
    """Whether it is a name, perhaps with a superscript that is an index and with arguments that are names."""
    if (
        at(side, 0).kind != "NAME"
        or side[0].text in ("e", "pi")
        and not side[0].children
        and at(side, 1).kind != "BRACKET"
    ):
        return False
    rest = side[1:]
    if at(rest, 0).kind == "SUP" and has_names(rest[:1]):
        rest = rest[1:]
    if len(rest) == 1 and rest[0].kind == "BRACKET":
        return all(node.kind not in ("PLUS", "MINUS", "FRACTION", "TIMES") for node in rest[0].children)
    return not rest


def nodes_of(tokens: Sequence[Token]) -> list[Node]:
    """Nothing, if they cannot be read."""
    try:
        with located(""):
            return trimmed(nest(tex.tokenize(tokens, typed=False)))
    except ReadError:
        return []


def trimmed(nodes: Nodes) -> list[Node]:
    result = [node for node in nodes if node.kind not in ("ROW", "COLUMN")]
    while result and result[-1].kind in ("PERIOD", "COMMA", "SEMICOLON", *LAYOUT):
        result.pop()
    return result


def number(value: int, place: Node) -> list[Node]:
    return [place.become("NUMBER", str(value))]


def atoms_of(nodes: Nodes) -> list[Atom]:
    """All that a formula says. One with no relation says nothing."""
    if any(node.kind == "LOGIC" for node in nodes):
        return [Atom(UNREAD, nodes)]
    if at(nodes, 0).kind == "FOR":
        return _quantified_first(nodes)
    claim, *conditions = split(nodes, {"FOR"})
    atoms = [atom for clause in _clauses(trimmed(claim)) for atom in _clause(clause)]
    for opener, condition in zip((node for node in nodes if node.kind == "FOR"), conditions):
        every, ranges = quantifier(trimmed(condition))
        atoms = [atom.under(every if opener.text != "if" else frozenset(), ranges) for atom in atoms]
    return atoms


def _quantified_first(nodes: Nodes) -> list[Atom]:
    """`\\forall x \\in A, f(x) > 0`. With no claim after it, it is the range alone."""
    ends = [index for index, node in enumerate(nodes) if node.kind in ("COLON", *_BREAKS)]
    if not ends or not any(node.kind == "RELATION" for node in nodes[ends[-1] :]):
        return atoms_of([node for node in nodes if node.kind != "FOR"])
    every, ranges = quantifier(trimmed([node for node in nodes[: ends[-1]] if node.kind != "FOR"]))
    return [atom.under(every, ranges) for atom in atoms_of(nodes[ends[-1] + 1 :])]


def quantifier(nodes: Nodes) -> tuple[frozenset[str], list[Atom]]:
    """The letters that `for all ...` runs over, and their ranges."""
    nodes = [node for node in nodes if node.kind != "FILLER"]
    atoms = atoms_of(nodes) or [Atom(NAMED, subject.left) for subject in subjects(nodes)] or [Atom(UNREAD, nodes)]
    return bound_by(atoms), [atom for atom in atoms if atom.sign != NAMED]


def bound_by(atoms: Sequence[Atom]) -> frozenset[str]:
    """Of `0 < s <= t`, the s alone: t may be fixed, and so may the T of `t <= T`. `x = 1` runs over nothing."""
    found: set[str] = set()
    for atom in atoms:
        if atom.subject and atom.sign != "==" and not (atom.sign in COMPARISONS and atom.letters & found):
            found.add(atom.subject)
    return frozenset(name for name in found if "." not in name)


def _clauses(nodes: Nodes) -> Iterator[list[Node]]:
    """`a, b > 0, t = 1, ..., T` is two."""
    clause: list[Node] = []
    pieces = [piece for piece in split(nodes, _BREAKS) if piece]
    for index, piece in enumerate(pieces):
        goes_on = _has_sign(clause) and _continues(clause, piece, pieces[index + 1 :])
        if _has_sign(clause) and not goes_on:
            yield clause
            clause = []
        clause += [piece[0].become("COMMA", ","), *piece] if clause else piece
    yield clause


def _has_sign(nodes: Nodes) -> bool:
    return any(node.kind in _SIGNS for node in nodes)


def _continues(clause: Nodes, piece: Nodes, later: Sequence[Nodes]) -> bool:
    if _has_sign(piece):  # as in 0 < p, q < 1
        signs = [node.text for node in (*clause, *piece) if node.kind in _SIGNS]
        is_between = not has_names(split(clause, _SIGNS)[0]) and clause[-1].kind == piece[0].kind == "NAME"
        return is_between and len(signs) == 2 and set(signs) <= {"<", "<="} and piece[1].kind == "RELATION"
    if piece[0].kind != "NAME" or clause[-1].kind == "DOTS":
        return True
    return not any(map(_has_sign, later)) or not has_names(split(clause, _SIGNS)[0])


def _clause(nodes: Nodes) -> list[Atom]:
    signs, sides = [node for node in nodes if node.kind in _SIGNS], split(nodes, _SIGNS)
    if at(nodes, 1).kind == "COLON" and nodes[0].kind == "NAME":
        return [Atom(UNREAD if any(node.text == "\\mapsto" for node in nodes) else SORT, nodes[:1])]
    if not all(sides) or any(node.kind in ("REMARK", "COLON") for node in nodes):
        return [Atom(UNREAD, nodes)] if signs else []
    if [sign.text for sign in signs] == ["=="] and any(node.kind == "COMMA" for node in sides[1]):
        return [atom for subject in _listed(sides[0]) for atom in _among(subject, sides[1])]
    atoms: list[Atom] = []
    for left, sign, right in zip(sides, signs, sides[1:]):
        if sign.kind == "IN":  # of the x, in x := ... \in A
            left = sides[0] if is_head(sides[0]) and all(_is_equality(it) for it in signs[:-1]) else left
            atoms += [it.under(one.every, one.ranges) for one in _listed(left) for it in _member(one.left, right)]
            continue
        for one in _listed(left):
            for other in _listed(right):
                atom = related(one.left, sign, other.left)
                atoms.append(atom.under(one.every | other.every, (*one.ranges, *other.ranges)))
    return atoms


def _is_equality(sign: Node) -> bool:
    return sign.text == "==" or sign.text in DEFINED_AS


def related(left: Nodes, sign: Node, right: Nodes) -> Atom:
    if sign.kind == "RELATION":
        return Atom(sign.text, left, right)
    if sign.text == "==" and "defin" not in sign.note:
        return Atom(UNREAD, left, [sign, *right])
    if sign.text == "=:" or sign.text in DEFINED_AS and is_head(right) and not is_head(left):
        return Atom("==", right, left, defines=True)
    if sign.text in DEFINED_AS:
        atom = Atom("==", left, right, defines=True)
        if atom.head or sign.text not in ("\\gets", "\\leftarrow", "\\equiv") and not is_head(left):
            return atom
    if sign.text in ("\\sim", "\\perp"):
        return Atom(sign.text, left, [sign, *right])
    return Atom(UNREAD, left, [sign, *right])


def _listed(side: Nodes) -> list[Atom]:
    return subjects(side) or [Atom(NAMED, side)]


def subjects(nodes: Nodes) -> list[Atom]:
    """The symbols of a list. That of `X_1, ..., X_n` is X_i, for every i in 1..n; so is that of `(X_i)_{i=1}^n`."""
    if at(nodes, 0).kind == "BRACKET" and all(node.kind in ("SUB", "SUP") for node in nodes[1:]):
        return _sequence(nodes[0].children, nodes[1:]) if nodes[1:] or nodes[0].text == "{}" else []
    items = [item for item in split(nodes, {"COMMA"}) if item]
    if not any(item[0].kind == "DOTS" for item in items):
        return [Atom(NAMED, item) for item in items] if all(map(is_head, items)) else []
    first, last = items[0], items[-1]
    if first[1:] or last[1:] or len(first[0].children) != 1 or last[0].kind != "DOTS" and last[0].text != first[0].text:
        return []
    script, ends = first[0].children[0], [item[0].children[0].children for item in (first, last) if item[0].children]
    if script.kind != "SUB":
        return []
    taken = {node.text for node in descend(nodes)}
    index = [script.become("NAME", next((name for name in "ijk" if name not in taken), "i"))]
    entry = first[0]._replace(children=[script._replace(children=index)])
    return [Atom(NAMED, [entry], every=frozenset({index[0].text}), ranges=tuple(_whole(index, *ends)))]


def _sequence(inside: Nodes, scripts: Nodes) -> list[Atom]:
    if len(inside) != 1 or not inside[0].children:
        return subjects(inside)
    lower, upper = (next((it.children for it in scripts if it.kind == kind), ()) for kind in ("SUB", "SUP"))
    if upper and at(lower, 1).text == "==":
        every, ranges = frozenset({lower[0].text}), _whole(lower[:1], lower[2:], upper)
    else:
        every, ranges = quantifier(lower or inside[0].children[0].children)
    return [Atom(NAMED, inside, every=every, ranges=tuple(ranges))]


def _whole(subject: Nodes, lower: Nodes = (), upper: Nodes = ()) -> list[Atom]:
    bounds = [Atom(sign, subject, end) for sign, end in ((">=", lower), ("<=", upper)) if end]
    return [Atom("integer", subject), *bounds]


def _among(subject: Atom, values: Nodes) -> list[Atom]:
    """`1, ..., T`, `0, 1, 2, ...` or `0, 1`."""
    items = [item for item in split(values, {"COMMA"}) if item]
    written = [key(item) for item in items if item[0].kind != "DOTS"]
    whole = [int(text) for text in written if re.fullmatch("-?[0-9]{1,9}", text)]
    if (
        items
        and len(written) < len(items)
        and items[0][0].kind != "DOTS"
        and all(item[0].kind != "DOTS" or not item[1:] for item in items)
    ):
        is_in_steps = (
            items[1][0].kind == "DOTS" or whole[1:2] == [whole[0] + 1] if whole else items[1][0].kind == "DOTS"
        )
        has_subscripts = any(node.kind == "NAME" and node.children for node in items[0])
        if is_in_steps and not has_subscripts and not re.search(r"[./]|frac", written[0]):
            return _whole(subject.left, items[0], () if items[-1][0].kind == "DOTS" else items[-1])
    elif whole and len(whole) == len(items):
        low, high = (items[whole.index(end(whole))] for end in (min, max))
        has_gaps = max(whole) - min(whole) >= len(set(whole))
        if sorted(whole) == [-1, 1]:
            return [*_whole(subject.left, low, high), Atom("!=", subject.left, number(0, values[0]))]
        return [*_whole(subject.left, low, high), *[Atom(UNREAD, subject.left)] * has_gaps]
    return [Atom(UNREAD, subject.left, values)]


def _member(subject: Nodes, domain: Nodes) -> list[Atom]:
    first = domain[0]
    if first.kind == "NAME" and (numbers := _NUMBERS.fullmatch(first.text)):
        return _in_numbers(subject, numbers[1], (numbers[2] or "") + key([*first.children, *domain[1:]]), first)
    if first.kind == "BRACKET" and not domain[1:]:
        ends = split(first.children, {"COMMA"})
        if first.text == "{}" and key(first.children) in ("±1", "\\pm1"):
            return [
                Atom(
                    "==",
                    [first._replace(text="()", children=subject), first.become("SUP", "^", number(2, first))],
                    number(1, first),
                )
            ]
        if first.text == "{}":
            return _among(Atom(NAMED, subject), first.children)
        if first.text == "[]" and len(ends) == 1 and ends[0]:
            return _whole(subject, number(1, first), ends[0])
        if len(ends) == 2 and all(ends) and set(first.text) <= set("()[]"):
            signs = (">=" if first.text[0] == "[" else ">", "<=" if first.text[1] == "]" else "<")
            finite = [Atom(sign, subject, end) for sign, end in zip(signs, ends) if not _is_infinite(end)]
            may_be_infinite = any(_is_infinite(end) and "=" in sign for sign, end in zip(signs, ends))
            return finite + [Atom(UNREAD, subject)] * may_be_infinite or [Atom("real", subject)]
    if first.text.startswith("Delta") and len(subject) == 1:
        return [Atom("distribution", subject)]
    is_space = first.text.endswith("_bb") or first.text == "dom" or first.text.endswith("_cal") and domain[1:]
    return [Atom(SORT if is_space and at(domain, 1).kind in ("", "BRACKET", "SUP") else "in", subject, domain)]


def _is_infinite(end: Nodes) -> bool:
    return len(end) <= 2 and end[-1].text in ("oo", "\\infty", "∞")


def _in_numbers(subject: Nodes, letter: str, scripts: str, place: Node) -> list[Atom]:
    marks = re.sub(r"[_^{}() ]", "", scripts)
    kind = Atom("integer" if letter in "NZ" else "real", subject)
    zero = number(0, place)
    if (
        marks in (">0", "++", "star+", "plusstar", "starplus")
        or letter in "NZ"
        and marks in ("+", "plus", "pos", ">=1")
    ):
        return [kind, Atom(">", subject, zero)]
    if letter == "N" and marks in ("star", "\\setminus0"):
        return [kind, Atom(">", subject, zero)]
    if marks in ("+", "plus", "pos", ">=0") or letter == "N" and marks in ("", "0"):
        return [kind, Atom(">=", subject, zero)]
    if not marks:
        return [kind]
    return [Atom(SORT if letter == "R" and re.fullmatch(r"\^.*", scripts) else UNREAD, subject)]
