"""Words that are the language's own only where they stand as such: `size` before a bracket, `random` after a name."""

from collections.abc import Iterator, Sequence

from proofcheck.kernel.language.operators import KINDS

from .nodes import TOUCHING, Node, at, error, split
from .scope import Scope
from .symbols import label_parts, suggest
from .vocabulary import ARROWS, FORM_WORDS, PROPERTIES, set_of

_BINDERS = set_of("sum prod integral max min sup inf limit derivative tuple independent all exists")
_FOLLOWS = set_of(r"~ ∼ \sim")
_ENDS_CLAUSE = ("", "COMMA", "AND", "FOR", "PERIOD", "COLON", "QUAD", "QUALITY")
_KIND_WORDS = {word: kind for kind in KINDS for word in (kind, f"{kind}s")}


def form(word: str, place: Node, *arguments: Sequence[Node]) -> list[Node]:
    """The tokens of `word(a, b)`."""
    inside = [node for argument in arguments for node in (place.become("COMMA", ","), *argument)][1:]
    whole = place._replace(end=max([place.end, *(node.end for node in inside)]))
    return [place.become("FORM", word), whole.become("BRACKET", "()", inside)]


def binder(word: str, place: Node, index: Node, domain: Sequence[Node], body: Sequence[Node]) -> list[Node]:
    """The tokens of `word(index in domain, body)`."""
    _, bracket = form(word, place, [index, index.become("IN", "in"), *domain], body)
    return [place.become("ALL" if word in ("all", "exists", "subset") else "BINDER", word), bracket]


def approach(arrow: Node, target: Sequence[Node]) -> list[Node]:
    """The `-> a` or `-> a+` of a limit."""
    side = {"PLUS": "from_above", "MINUS": "from_below"}.get(at(target, len(target) - 1).kind)
    return form(side, arrow, target[:-1]) if side else form("towards", arrow, target)


def with_phrases(nodes: Sequence[Node]) -> list[Node]:
    """With `X random` and `as T -> oo` marked, before the text is cut into a claim and its conditions."""
    result: list[Node] = []
    place = 0
    while place < len(nodes):
        node, before = nodes[place], at(result, len(result) - 1)
        is_word = node.kind in ("WORD", "REMARK")
        is_limit = is_word and node.text == "as" or node.kind in ("COMMA", "AND") and _last_for(result).note == "as"
        name = place + 1 if is_limit else place
        if (is_limit or not place) and at(nodes, name + 1).text in ARROWS and _is_name(nodes[name]):
            end = next(end for end in range(name + 1, len(nodes) + 1) if at(nodes, end).kind in _ENDS_CLAUSE)
            result += [node.become("FOR", "for", note="as") if is_word else node] * is_limit
            result += form("tends", nodes[name], [nodes[name]], approach(nodes[name + 1], nodes[name + 2 : end]))
            place = end
            continue
        follows_a_name = before.kind in ("NAME", "WORD", "QUALITY", "FILLER", "BRACKET") and node.gap != TOUCHING
        is_kind = is_word and node.text in _KIND_WORDS and follows_a_name
        result.append(node.become("QUALITY", _KIND_WORDS[node.text]) if is_kind else node)
        place += 1
    return result


def _is_name(node: Node) -> bool:
    return node.kind in ("NAME", "WORD")


def _last_for(nodes: Sequence[Node]) -> Node:
    return next((node for node in reversed(nodes) if node.kind == "FOR"), at(nodes, -1))


def declared(groups: Sequence[Sequence[Node]]) -> Iterator[tuple[str, str]]:
    """Each name that the conditions declare, with its kind. A name that stands alone shares that of the next."""
    waiting: list[Node] = []
    for clause in (clause for group in groups for clause in split(group, {"COMMA", "AND", "FOR"})):
        names = [node for node in clause if node.kind != "QUALITY"]
        if at(names, 0).text in PROPERTIES and at(names, 1).text == "()" and names[1].children:
            yield suggest(names[1].children[:1]), "function"
        if at(names, 0).kind not in ("NAME", "WORD") or [node.text for node in names[1:]] not in ([], ["[]"]):
            waiting = []
            continue
        waiting.append(names[0])
        for kind in (node.text for node in clause if node.kind == "QUALITY" and node.text in KINDS):
            yield from ((name, kind) for node in waiting for name in (label_parts(node)[0], suggest([node])))
        waiting = [] if len(names) < len(clause) else waiting


def with_keywords(nodes: Sequence[Node], scope: Scope, is_condition: bool) -> list[Node]:
    """With each word that opens a binder or a form marked as that."""
    result: list[Node] = []
    place = 0
    while place < len(nodes):
        made, taken = _keyword(nodes, place, scope, is_condition)
        result += [
            node._replace(children=with_keywords(node.children, scope, is_condition)) if node.children else node
            for node in made
        ]
        place += taken
    return result


def _keyword(nodes: Sequence[Node], place: int, scope: Scope, is_condition: bool) -> tuple[list[Node], int]:
    node, after = nodes[place], at(nodes, place + 1)
    if node.text in _FOLLOWS and is_condition:
        return [node.become("RELATION", "~")], 1
    if node.text == "{}" and at(node.children, 1).kind == "IN" and len(parts := split(node.children, {"COLON"})) > 1:
        return binder("subset", node, parts[0][0], parts[0][2:], node.children[len(parts[0]) + 1 :]), 1
    is_word = node.kind in ("WORD", "FUNCTION", "INFINITY", "LOGIC", "OPERATOR", "BINDER") or node.note == "upright"
    if not is_word or node.children or node.text in scope.lets or scope.has(node.text, "function"):
        return [node], 1
    if node.text == "Rademacher" and at(nodes, place - 1).text in ("~", *_FOLLOWS) and after.text != "()":
        return form(node.text, node), 1
    if after.text != "()":
        return [node], 1
    if node.text in _BINDERS and (made := _binder(node, after)):
        return made, 2
    if node.text in FORM_WORDS and node.text not in scope.names:
        return [node.become("FORM", FORM_WORDS[node.text])], 1
    return [node], 1


def _binder(word: Node, bracket: Node) -> list[Node]:
    head = split(bracket.children, {"COMMA"})[0]
    index, joint, rest, body = at(head, 0), at(head, 1), head[2:], bracket.children[len(head) + 1 :]
    if joint.kind == "IN":
        return [word.become("ALL" if word.text in ("all", "exists") else "BINDER", word.text), bracket]
    if joint.text in ARROWS:
        domain = approach(joint, rest)
    elif joint.text == "from" and word.text == "integral":
        ends = split([node.become("TO") if node.text == "to" else node for node in rest], {"TO"})
        if len(ends) != 2:
            raise error("write integral(x from a to b, f)", word, bracket)
        domain = form("oriented", joint, *ends)
    elif word.text == "derivative" and len(head) == 1 and body:
        domain = form("towards", index, [index])
    else:
        return []
    return binder(word.text, word._replace(end=bracket.end), index, domain, body)
