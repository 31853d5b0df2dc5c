"""Sets, and what stands under a big operator: which indices it binds, and over what."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from proofcheck.kernel.language.terms import (
    LINE,
    MINUS_OO,
    ONE,
    OO,
    ZERO,
    Term,
    bind,
    call,
    fresh_variable,
    interval,
    rational,
    relation,
    subterms,
    variable,
)
from proofcheck.sources.symbols import replaced
from proofcheck.syntax.nodes import Node, at, split
from proofcheck.syntax.pieces import holds
from proofcheck.syntax.symbols import key, suggest
from proofcheck.syntax.vocabulary import set_of

from .dots import run_between
from .glossary import Entry, letter
from .reader import Reader
from .runs import SIGNS, Nodes, Unclear, is_bracket, separated, tidied, unclear, with_given

_NUMBERS = re.compile(r"([RNZ])_(?:bb|bf)(_star)?")
_POSITIVE = set_of(">0 ++ *+ +* star star+ >=1 \\setminus0")
_COUNTERS = set_of("i j k l m n t s h ell tau")
_DIFFERENCES = set_of(r"\setminus \backslash \smallsetminus -")
SET_OPERATIONS = set_of(r"\cup \cap \setminus \backslash \smallsetminus \triangle \bigcup \bigcap ∪ ∩")
INTEGERS = Term("space", (), "Z_bb")


class Index(NamedTuple):
    name: str
    written: Term  # as it stands in the body: a variable, or a symbol such as x_1
    domain: Term


def domain_of(reader: Reader, nodes: Nodes) -> Term:
    nodes = tidied(nodes)
    first = at(nodes, 0)
    if first.kind == "NAME" and _NUMBERS.fullmatch(first.text) and (numbers := _numbers(first, nodes[1:])):
        return numbers
    if len(nodes) == 1 and first.kind == "BRACKET" and (listed := _in_brackets(reader, first)):
        return listed
    is_punctured = len(nodes) > 2 and nodes[-2].text in _DIFFERENCES and nodes[-1].text == "{}"
    if is_punctured and not holds(nodes[-1].children, "COMMA", "COLON", "BAR"):
        removed = reader.slot(nodes[-1].children)
        member = fresh_variable("u", removed)
        return bind("subset", member.name, domain_of(reader, nodes[:-2]), relation(member, "!=", removed))
    named = reader.slot(nodes)
    if named.op not in ("variable", "entry", "apply"):
        return reader.glossary.term("space", "set", [named], Entry("#"))
    entry = reader.glossary.entry(named)
    return reader.glossary.term("space", named.name, named.args, entry._replace(template=entry.template or named.name))


def _numbers(name: Node, rest: Nodes) -> Term | None:
    """R^d is the line too, since a bound vector is known by a real number that encodes it."""
    marks = "star" * name.text.endswith("star") + re.sub(r"[_^{}]", "", key([*name.children, *rest]))
    is_positive = marks in _POSITIVE
    if name.text[0] == "R":
        if is_positive or marks in ("+", ">=0"):
            return interval(ZERO, OO, ("<" if is_positive else "<=", "<"))
        return LINE if not name.children and [node.kind for node in rest] in ([], ["SUP"]) else None
    if is_positive or marks == "+" and name.text[0] == "N":
        return call("onwards", ONE)
    if marks in ("+", ">=0") or name.text[0] == "N" and marks in ("", "0"):
        return call("onwards", ZERO)
    return None if marks else INTEGERS


def _in_brackets(reader: Reader, bracket: Node) -> Term | None:
    inside = tidied(bracket.children)
    items = split(inside, {"COMMA"})
    if bracket.text == "{}":
        return _described(reader, inside) if holds(inside, "COLON", "BAR") else _listed(reader, items)
    if bracket.text in ("[]", "⟦⟧") and len(items) == 1 and inside and not holds(inside, "COLON", "DOTS", *SIGNS):
        return call("range", ONE, reader.term(inside))
    if len(items) != 2 or not all(items):
        return None
    if bracket.text == "⟦⟧":
        return call("range", *map(reader.term, items))
    if bracket.text[0] not in "([" or bracket.text[1] not in ")]":
        return None
    lower, upper = (end_of(reader, item) for item in items)
    is_closed = (bracket.text[0] == "[" and lower is not MINUS_OO, bracket.text[1] == "]" and upper is not OO)
    return interval(lower, upper, ("<=" if is_closed[0] else "<", "<=" if is_closed[1] else "<"))


def end_of(reader: Reader, nodes: Nodes) -> Term:
    """A term, or an infinity."""
    return {"inf": OO, "+inf": OO, "-inf": MINUS_OO}.get(key(nodes)) or reader.term(nodes)


def _listed(reader: Reader, items: Sequence[Nodes]) -> Term | None:
    """{1, ..., n}, {0, 1, 2, ...}, {0, 1} or {-1, 1}."""
    spelled = [key(item).removeprefix("+") for item in items]
    if sorted(spelled) == ["-1", "1"] or spelled == ["\\pm1"]:
        return bind("subset", "u", call("range", -ONE, ONE), relation(variable("u"), "!=", ZERO))
    if all(text.isdigit() and len(text) < 9 for text in spelled):
        whole = sorted(map(int, spelled))
        return call("range", whole[0], whole[-1]) if whole == list(range(whole[0], whole[0] + len(whole))) else None
    if spelled.count("...") != 1 or not all(items):
        return None
    dots = spelled.index("...")
    before, after = ([reader.term(item) for item in part] for part in (items[:dots], items[dots + 1 :]))
    if len(before) == len(after) == 1 and not any(end.op in ("entry", "apply") for end in (*before, *after)):
        return call("range", *before, *after)
    run = run_between(before, after)
    if not run or run.general.op != "variable" or run.before + run.after < len(items) - 1:
        return None
    return call("onwards", run.first) if run.last is None else call("range", run.first, run.last)


def _described(reader: Reader, inside: Nodes) -> Term | None:
    """{x in X : c}"""
    try:
        nodes = inside if holds(inside, "COLON") else with_given(inside)
        place = next(place for place, node in enumerate(nodes) if node.kind in ("COLON", "GIVEN"))
        if at(nodes, 1).kind not in ("IN", "COLON", "GIVEN", "RELATION"):
            return None
        (index,) = indices_of(reader, [*nodes[:place], nodes[place].become("COLON", ":"), *nodes[place + 1 :]], ())
    except (Unclear, StopIteration, ValueError):
        return None
    return index.domain


def is_unstated(domain: Term) -> bool:
    return domain.op == "space" and domain.name.endswith("Range")


def range_name(index: str) -> str:
    """Sums over s, over s' and over s_1 run over the same."""
    return re.sub("_prime|_own|_|(?<=.)[0-9]$", "", index) + "Range"


def unstated(reader: Reader, index: Node) -> Term:
    """Over what a sum with no limits runs."""
    entry = Entry(f"\\mathrm{{range}}({letter(index._replace(text=index.text.replace('_prime', '')))})", nature="range")
    return reader.glossary.term("space", range_name(index.text), [], entry)


def indices_of(reader: Reader, below: Nodes, above: Nodes, are_whole: bool = True) -> list[Index]:
    """From the outermost in. If they `are_whole`, as a sum's are, then 1 <= i <= n is a range and no interval."""
    if not below:
        raise Unclear("this operator has no index")
    rows = [node.become("AND", "and") if node.kind == "ROW" else node for node in below]
    nodes = tidied(rows)
    if holds(nodes, "BAR") and holds(nodes[:3], "BAR") and nodes[0].kind == "NAME":
        nodes = [node.become("COLON", ":") if node.kind == "GIVEN" else node for node in with_given(nodes)]
    head, *conditions = _clauses(nodes)
    found = _indices(reader, head, above, are_whole)
    for clause in conditions:
        inner = reader.under(index.name for index in found)
        if _binds_anew(inner, clause):
            found += _indices(inner, clause, above, are_whole)
        else:
            found[-1] = _restricted(found, inner.event(clause))
    return found


def _clauses(nodes: Nodes) -> list[list[Node]]:
    """`i, j in S, i < j` is two, and `t = 1, ..., T` is one."""
    clauses: list[list[Node]] = [[]]
    parts, between = separated(nodes, lambda node: node.kind in ("COMMA", "COLON", "AND", "FOR"))
    for part, separator in zip(parts, [None, *between]):
        last = clauses[-1]
        is_list = separator is not None and separator.kind == "COMMA"
        is_between = at(last, 0).kind == "NUMBER" and sum(node.kind in SIGNS for node in last) == 1
        if separator and is_list and (not holds(last, *SIGNS) or not holds(part, *SIGNS) or is_between):
            last += [separator, *part]
        elif part:
            clauses += [part] if last else []
            last += [] if last else part
    return clauses


def _binds_anew(reader: Reader, clause: Nodes) -> bool:
    first, sign = at(clause, 0), at(clause, 1)
    return first.kind == "NAME" and not first.children and first.text not in reader.bound and sign.kind == "IN"


def _restricted(found: Sequence[Index], condition: Term) -> Index:
    condition = replaced(condition, {index.written: variable(index.name) for index in found})
    unknown = [part for part in subterms(condition) if part.op == "occurs"]  # here it is no random event
    condition = replaced(condition, {part: relation(part.argument, ">", ZERO) for part in unknown})
    last = found[-1]
    return last._replace(domain=bind("subset", last.name, last.domain, condition))


def _indices(reader: Reader, clause: Nodes, above: Nodes, are_whole: bool) -> list[Index]:
    sides, signs = separated(clause, lambda node: node.kind in SIGNS)
    texts = [sign.text for sign in signs]
    if not all(sides) or above and texts not in (["=="], []):
        raise unclear("these limits are not read", clause[0], clause[-1])
    if not signs:
        top = call("range", ONE, reader.term(above)) if above else None
        return [_index(reader, node, top or _described_in_words(reader, node, sides[0])) for node in _names(sides[0])]
    if texts == ["in"]:
        domain = domain_of(reader, sides[1])
        if len(sides[0]) == 1 and is_bracket(sides[0][0]):
            return _members_of_pairs(reader, sides[0][0], domain)
        return [_index(reader, node, domain) for node in _names(sides[0])]
    if texts == ["=="] and (above or holds(sides[1], "COMMA")) and _are_names(sides[0]):
        domain = _from_to(reader, sides[1], above)
        return [_index(reader, node, domain) for node in _names(sides[0])]
    if set(texts) <= {"<", "<="} and len(sides) > 2 and all(map(_are_names, sides[1:-1])):
        return _between(reader, sides, texts, are_whole)
    if len(signs) == 1 and _are_names(sides[0]) and texts[0] in ("<", "<=", ">", ">=", "!="):
        return _bounded(reader, sides, texts[0], are_whole)
    return _constrained(reader, clause)


def _described_in_words(reader: Reader, index: Node, nodes: Nodes) -> Term:
    return reader.atom(nodes[1:], "space") if holds(nodes, "REMARK") else unstated(reader, index)


def _are_names(nodes: Nodes) -> bool:
    return all(len(item) == 1 and item[0].kind == "NAME" for item in split(nodes, {"COMMA"}))


def _names(nodes: Nodes) -> list[Node]:
    if at(nodes, 1).kind == "REMARK" and nodes[0].kind == "NAME":  # as in "A measurable"
        return [nodes[0]]
    if not _are_names(nodes):
        raise unclear("these indices are not read", nodes[0], nodes[-1])
    return [node for node in nodes if node.kind == "NAME"]


def _index(reader: Reader, node: Node, domain: Term) -> Index:
    written = reader.under([node.text]).slot([node])
    if written.op == "variable":
        return Index(written.name, written, domain)
    name = suggest([node]).replace("_", "")
    return Index(name, written, domain)


def _members_of_pairs(reader: Reader, bracket: Node, domain: Term) -> list[Index]:
    """(i, j) in E"""
    found = [_index(reader, node, unstated(reader, node)) for node in _names(tidied(bracket.children))]
    pair = Term("list", tuple(index.written for index in found))
    return [*found[:-1], _restricted(found, call("member", pair, domain))]


def _from_to(reader: Reader, start: Nodes, above: Nodes) -> Term:
    if not above:
        if not (listed := _listed(reader, split(start, {"COMMA"}))):
            raise unclear("these limits are not read", start[0], start[-1])
        return listed
    lower, upper = end_of(reader, start), end_of(reader, above)
    if lower in (OO, MINUS_OO) or upper is MINUS_OO:
        raise unclear("a sum from minus infinity is not read", start[0], start[-1])
    return call("onwards", lower) if upper is OO else call("range", lower, upper)


def _is_whole(node: Node, are_whole: bool) -> bool:
    return are_whole or node.text.removesuffix("_prime") in _COUNTERS - {"s", "t", "h", "tau"}


def _step(end: Term, sign: str, step: int) -> Term:
    """The first or last integer that an inequality allows."""
    if sign in ("<=", ">="):
        return end
    return rational(end.value + step) if end.op == "number" else end + ONE if step > 0 else end - ONE


def _between(reader: Reader, sides: Sequence[Nodes], signs: Sequence[str], are_whole: bool) -> list[Index]:
    """1 <= i < j <= n"""
    lower, upper = end_of(reader, sides[0]), end_of(reader, sides[-1])
    found: list[Index] = []
    for side, sign in zip(sides[1:-1], signs):
        for node in _names(side):
            if not (_is_whole(node, are_whole) or node.text in ("t", "s") and lower is ONE):
                domain = interval(lower, upper, (sign, signs[-1]))
            elif upper is OO:
                domain = call("onwards", _step(lower, sign, 1))
            else:
                domain = call("range", _step(lower, sign, 1), _step(upper, signs[-1], -1))
            found.append(_index(reader, node, domain))
        lower = variable(found[-1].name)
    return found


def _bounded(reader: Reader, sides: Sequence[Nodes], sign: str, are_whole: bool) -> list[Index]:
    """i <= n, k >= 1, lambda > 0 or j != i"""
    names, other = _names(sides[0]), sides[1]
    if (key(sides[0]), key(other)) == ("i", "j") and "j" not in reader.bound:  # over both
        found = [_index(reader, node, unstated(reader, names[0])) for node in (names[0], other[0])]
        return [found[0], _restricted(found, relation(found[0].written, sign, found[1].written))]
    end, found = end_of(reader, other), []
    for node in names:
        if sign == "!=" or are_whole and node.text not in _COUNTERS:
            whole = _index(reader, node, unstated(reader, node) if are_whole or node.text in _COUNTERS else LINE)
            found.append(_restricted([whole], relation(whole.written, sign, end)))
        elif sign[0] == "<":
            is_whole = _is_whole(node, are_whole) or node.text in ("t", "s") and key(other) in ("T", "n", "N")
            if not is_whole:  # the t of `sup_{s <= t}` may start at 0, or nowhere
                whole = _index(reader, node, unstated(reader, node))
                found.append(_restricted([whole], relation(whole.written, sign, end)))
            else:
                found.append(_index(reader, node, call("range", ONE, _step(end, sign, -1))))
        elif _is_whole(node, are_whole):
            found.append(_index(reader, node, call("onwards", _step(end, sign, 1))))
        else:
            found.append(_index(reader, node, interval(end, OO, (sign.replace(">", "<"), "<"))))
    return found


def _constrained(reader: Reader, clause: Nodes) -> list[Index]:
    """||x|| <= 1 or S \\subseteq V: the index is the one letter on the left."""
    left = separated(clause, lambda node: node.kind in SIGNS)[0][0]
    inside = [node for part in left for node in (part.children if part.kind == "BRACKET" else [part])]
    names = [node for node in inside if node.kind == "NAME"]
    if len(names) != 1:
        raise unclear("it is unclear which letter is the index", clause[0], clause[-1])
    whole = _index(reader, names[0], unstated(reader, names[0]) if len(left) == 1 else LINE)
    return [_restricted([whole], reader.under([whole.name]).event(clause))]
