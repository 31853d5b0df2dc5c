"""A formula of the prose taken apart into atoms: its lists, chains, memberships and quantifiers."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from proofcheck.syntax import ReadError, tex
from proofcheck.syntax.brackets import nest
from proofcheck.syntax.macros import Token
from proofcheck.syntax.nodes import TOUCHING, Node, at, descend, split
from proofcheck.syntax.reader import located
from proofcheck.syntax.symbols import LAYOUT, key
from proofcheck.syntax.vocabulary import set_of

from .atoms import AS_WRITTEN, COMPARISONS, NAMED, SORT, UNREAD, Atom, Nodes, has_names, is_head, number, put

_DEFINED_AS = set_of(r":= \doteq \triangleq \gets \leftarrow \coloneqq \equiv ==")  # among the signs that are VAGUE
_SIGNS = frozenset({"RELATION", "VAGUE", "IN"})
_BREAKS = frozenset({"COMMA", "AND", "QUAD"})
_NUMBERS = re.compile(r"([RNZQ])(?:_(?:bb|bf|ds))(_star|_plus|_pos)?")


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
        return _mapping(nodes[:1], nodes[2:])
    if not all(sides) or any(node.kind in ("REMARK", "COLON") for node in nodes):
        return [Atom(UNREAD, nodes)] if signs else []
    if [sign.text for sign in signs] == ["=="] and any(node.kind == "COMMA" for node in sides[1]):
        return [atom for subject in _listed(sides[0]) for atom in _among(subject, sides[1])]
    if len(signs) == 1 and (signs[0].kind == "IN" or _is_equality(signs[0])) and (best := optimal(*sides)):
        return best
    atoms: list[Atom] = []
    for left, sign, right in zip(sides, signs, sides[1:]):
        if sign.kind == "IN":  # of the x, in x := ... \in A
            left = sides[0] if is_head(sides[0]) and all(_is_equality(it) for it in signs[:-1]) else left
            atoms += [it.under(one.every, one.ranges) for one in _listed(left) for it in _member(one.left, right)]
            continue
        is_equation = _is_equality(sign) and has_names(left) and has_names(right)  # S = {x} is not S = x
        for one in [Atom(NAMED, left)] if is_equation else _listed(left):
            for other in [Atom(NAMED, right)] if is_equation else _listed(right):
                atom = related(one.left, sign, other.left)
                atoms.append(atom.under(one.every | other.every, (*one.ranges, *other.ranges)))
    return atoms


def _mapping(name: Nodes, nodes: Nodes) -> list[Atom]:
    """`f : A -> [0, 1]`, or `f : x \\mapsto x^2`."""
    arrows = [place for place, node in enumerate(nodes) if node.kind == "VAGUE"]
    if len(arrows) != 1 or not (target := nodes[arrows[0] + 1 :]):
        return [Atom(UNREAD if arrows else SORT, name)]
    if nodes[arrows[0]].text != "\\mapsto":
        return [Atom(SORT, name), *values_in(name, target)]
    if arrows != [1] or nodes[0].kind != "NAME":
        return [Atom(UNREAD, name)]
    return [
        Atom("==", [*name, nodes[0].become("BRACKET", "()", nodes[:1])._replace(gap=TOUCHING)], target, defines=True)
    ]


def values_in(name: Nodes, domain: Nodes) -> list[Atom]:
    """The bounds on all the values of a function, or on all the entries of a vector."""
    bounds = [atom for atom in _member(name, domain) if atom.sign in (">", ">=", "<", "<=")]
    return [Atom(f"values {bound.sign}", name, bound.right) for bound in bounds]


def optimal(subject: Nodes, nodes: Nodes) -> list[Atom]:
    """What `x = \\arg\\min_{y \\in A} f(y)` says: that x is in A, and f(x) <= f(y) for each y there."""
    if at(nodes, 0).text == "arg":
        nodes = [at(nodes, 1)._replace(text=f"arg{at(nodes, 1).text}"), *nodes[2:]]
    if at(nodes, 0).text not in ("argmin", "argmax") or not is_head(subject):
        return []
    below, *body = [*nodes[0].children, *nodes[1:]] or [nodes[0]]
    body = list(body[0].children) if len(body) == 1 and body[0].kind == "BRACKET" else body
    every, ranges = quantifier(below.children)
    if below.kind != "SUB" or len(every) != 1 or not body:
        return [Atom(UNREAD, subject)]
    (index,) = every
    best = Atom("<=" if nodes[0].text == "argmin" else ">=", put(body, index, subject), body)
    inside = [replace(it, left=put(it.left, index, subject), right=put(it.right, index, subject)) for it in ranges]
    return [Atom(NAMED, subject), best.under(every, ranges), *inside]


def _is_equality(sign: Node) -> bool:
    return sign.text == "==" or sign.text in _DEFINED_AS


def related(left: Nodes, sign: Node, right: Nodes) -> Atom:
    if _is_equality(sign) and is_head(left) and at(right, 0).text.endswith("_bb") and _NUMBERS.match(right[0].text):
        return Atom(SORT, left)
    if sign.kind == "RELATION":
        return Atom(sign.text, left, right)
    if sign.text == "==" and "defin" not in sign.note:
        return Atom(UNREAD, left, [sign, *right])
    if sign.text == "=:" or sign.text in _DEFINED_AS and is_head(right) and not is_head(left):
        return Atom("==", right, left, defines=True)
    if sign.text in _DEFINED_AS:
        atom = Atom("==", left, right, defines=True)
        if atom.head or sign.text not in ("\\gets", "\\leftarrow", "\\equiv") and not is_head(left):
            return atom
    if sign.text in AS_WRITTEN:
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
    if first.kind == "NAME" and not (first.children and domain[1:]) and (numbers := _NUMBERS.fullmatch(first.text)):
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
    if (
        len(domain) == 2 and domain[1].kind == "SUP" and (first.kind == "BRACKET" or first.text.endswith("_bb"))
    ):  # as [0, 1]^K
        return [Atom(SORT, subject), *values_in(subject, domain[:1])]
    if first.text.startswith("Delta") and len(subject) == 1:
        return [Atom("distribution", subject)]
    is_space = first.text.endswith("_bb") or first.text == "dom" or first.text.endswith("_cal") and domain[1:]
    return [Atom(SORT if is_space and at(domain, 1).kind in ("", "BRACKET", "SUP") else "in", subject, domain)]


def _is_infinite(end: Nodes) -> bool:
    return len(end) <= 2 and end[-1].kind == "INFINITY"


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
