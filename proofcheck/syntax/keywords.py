"""Words that are the language's own only where they stand as such: `size` before a bracket, `N` after a tilde."""

from collections.abc import Iterator, Sequence

from proofcheck.kernel.language.operators import KINDS

from .nodes import TOUCHING, Node, at, error, split
from .scope import Scope
from .symbols import key, label_parts, suggest
from .vocabulary import ARROWS, FOLLOWS, FORM_WORDS, PROPERTIES, set_of

_BINDERS = set_of("sum prod integral max min sup inf limit derivative tuple independent all exists")
_LAWS = {
    name: names.split()[0]
    for names in (
        "Normal N N_cal Gaussian",
        "Bernoulli Bern Ber",
        "Binomial Binom Bin",
        "Poisson Pois Poi Po",
        "Uniform Unif U U_cal",
        "Exponential Exp",
        "Rademacher Rad",
    )
    for name in names.split()
}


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
    last = at(target, len(target) - 1)
    if last.kind == "NAME" and key(last.children[-1:]) in ("^{+}", "^{-}"):  # a^+ has been taken for one symbol
        target = [*target[:-1], last._replace(children=last.children[:-1]), *last.children[-1].children]
    elif last.kind == "SUP" and key(last.children) in ("+", "-"):
        target = [*target[:-1], *last.children]
    elif last.kind == "POSITIVE_PART" or at(target, len(target) - 2).kind == "CARET" and last.kind in ("PLUS", "MINUS"):
        target = [*target[: -1 - (last.kind != "POSITIVE_PART")], last.become("MINUS" if last.text == "-" else "PLUS")]
    side = {"PLUS": "from_above", "MINUS": "from_below"}.get(at(target, len(target) - 1).kind)
    return form(side, arrow, target[:-1]) if side else form("towards", arrow, target)


def law_at(nodes: Sequence[Node], start: int) -> tuple[list[Node], int] | None:
    """The tokens of a named distribution that starts here, and the place after it. TeX may have split its name."""
    end = start + 1
    while at(nodes, end).kind == "NAME" and nodes[end].gap == TOUCHING:
        end += 1
    law, bracket = _LAWS.get("".join(node.text for node in nodes[start:end])), at(nodes, end)
    if not law or nodes[start].kind == "FORM" or any(node.children for node in nodes[start:end]):
        return None
    if law == "Rademacher":
        return form(law, nodes[start]), end
    if bracket.text != "()" and (law, bracket.text) != ("Uniform", "[]"):
        return None
    if law == "Uniform" and len(bracket.children) == 1 and bracket.children[0].text == "[]":
        bracket = bracket.children[0]
    if law == "Normal" and nodes[start].text != law and key(split(bracket.children, {"COMMA"})[-1]) == "sigma":
        raise error("this could be the variance or the standard deviation; write the variance", bracket.children[-1])
    return form(law, nodes[start]._replace(end=bracket.end), bracket.children), end + 1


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
    if node.text in FOLLOWS and is_condition:
        law = law_at(nodes, place + 1) if after.text not in scope.lets and after.text not in scope.kinds else None
        return [node.become("RELATION", "~"), *(law[0] if law else ())], law[1] - place if law else 1
    if node.text == "{}" and at(node.children, 1).kind == "IN" and len(parts := split(node.children, {"COLON"})) > 1:
        return binder("subset", node, parts[0][0], parts[0][2:], node.children[len(parts[0]) + 1 :]), 1
    is_word = node.kind in ("WORD", "FUNCTION", "INFINITY", "LOGIC", "OPERATOR", "BINDER") or node.note == "upright"
    if not is_word or node.children or node.text in scope.lets or scope.has(node.text, "function"):
        return [node], 1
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
    if joint.kind == "IN" or word.kind == "BINDER" and joint.text == "in":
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
