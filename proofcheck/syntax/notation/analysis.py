"""Integrals, derivatives, limits, series, extrema over an index, and orders of growth."""

from collections.abc import Sequence
from itertools import takewhile

from proofcheck.syntax.keywords import approach, binder, form
from proofcheck.syntax.nodes import STARTS_OPERAND, Node, at, descend, error, levels, split, within
from proofcheck.syntax.opaque import ENDS_PRODUCT, after_scripts
from proofcheck.syntax.scope import Scope
from proofcheck.syntax.symbols import key, letters_in, subscript_letters
from proofcheck.syntax.vocabulary import ARROWS, GREEK_NAMES, set_of

_ONE_SIDED = {"\\downarrow": "PLUS", "↓": "PLUS", "\\searrow": "PLUS", "\\uparrow": "MINUS", "↑": "MINUS"}
_ORDERS = {"O": "O", "O_cal": "O", "Omega": "Omega", "Theta": "Theta"}
_HIDING = dict.fromkeys(set_of(r"≲ \lesssim"), ("<=", "O")) | dict.fromkeys(set_of(r"≳ \gtrsim"), (">=", "Omega"))
_HIDING |= dict.fromkeys(set_of(r"≍ \asymp"), ("==", "Theta"))
_COUNTERS = set_of("i j k m n")
_SIGNS = frozenset({"PLUS", "MINUS"})
_MEASURES = set_of("mu nu")


def _over(word: str, place: Node, index: Node, domain: Sequence[Node]) -> list[Node]:
    """The tokens of an operator that reaches as far as a typeset sum does."""
    return [place.become("BIG_SUM", word), place.become("SUB", "_", [index, index.become("IN", "in"), *domain])]


# Integrals and derivatives


def with_calculus(nodes: Sequence[Node], is_d_a_variable: bool) -> list[Node]:
    result = within(nodes, lambda inside: with_calculus(inside, is_d_a_variable))
    for place in reversed(range(len(result))):  # so that an inner integral takes the first dx
        if (result[place].kind, result[place].text) == ("OPERATOR", "int"):
            result[place:] = _integral(result[place], result[place + 1 :])
        elif result[place].kind == "FRACTION" and (index := _differentiated(result[place])):
            if is_d_a_variable and result[place].children[0].children[0].note != "upright":
                raise error("this could be a derivative or a quotient; write \\mathrm{d}, or add a *", result[place])
            result[place : place + 1] = _over("derivative", result[place], index, form("towards", index, [index]))
    return result


def _differential(nodes: Sequence[Node]) -> tuple[Node, int] | None:
    """The x of a dx that starts here, and the number of its tokens."""
    first, second = at(nodes, 0), at(nodes, 1)
    is_d = (
        first.kind in ("NAME", "WORD") and first.text == "d" and not first.children or first.text in ("\\partial", "∂")
    )
    if is_d and second.kind in ("NAME", "WORD"):
        return second, 2
    name = first.text[1:]
    if first.kind == "WORD" and first.text[0] == "d" and (len(name) == 1 or name in GREEK_NAMES):
        return first.become("WORD", name), 1
    return None


def _differentiated(fraction: Node) -> Node | None:
    top, bottom = (half.children for half in fraction.children)
    found = _differential(bottom)
    is_operator = key(top) in ("d", "\\partial", "∂") and found and found[1] == len(bottom)
    return found[0] if found and is_operator else None


def _integral(sign: Node, rest: list[Node]) -> list[Node]:
    """With all that follows it. One that has no limits, or is against a measure, is left as it is."""
    scripts, start = {script.kind: script.children for script in rest[: after_scripts(rest, 0)]}, after_scripts(rest, 0)
    if at(rest, start).kind == "CARET" and "SUP" not in scripts:
        scripts["SUP"] = inside.children if (inside := at(rest, start + 1)).text == "()" else [inside]
        start += 2
    if "SUB" not in scripts or not (found := _integrand(rest[start:])):
        return [sign, *rest]
    index, body, after = found
    later = takewhile(lambda node: node.kind not in ENDS_PRODUCT | {"BINDER"}, after)
    is_absent = index.text not in letters_in(body)
    if index.text in _MEASURES and is_absent or index.text.istitle() and is_absent or index.children:
        return [sign, *rest]
    if index.text in letters_in(list(later)) and index.text not in letters_in(rest[:start]):
        raise error("it is unclear where this integral ends; add brackets", sign, index)
    domain = form("between", sign, scripts["SUB"], scripts["SUP"]) if "SUP" in scripts else scripts["SUB"]
    return [
        *binder("integral", sign._replace(end=index.end), index, domain, body or [sign.become("NUMBER", "1")]),
        *after,
    ]


def _integrand(nodes: list[Node]) -> tuple[Node, list[Node], list[Node]] | None:
    """The variable, the integrand, and what follows the dx."""
    for place, node in enumerate(nodes):
        if node.kind in ("RELATION", "VAGUE", "COMMA", "AND", "FOR"):
            return None
        if found := _differential(nodes[place : place + 2]):
            after = nodes[place + found[1] :]
            if at(after, 0).kind not in STARTS_OPERAND - {"BAR"} | {"SUP", "CARET"} or _differential(after):
                return found[0], nodes[:place], after
        top = node.children[0].children if node.kind == "FRACTION" else ()
        if top and (found := _differential(top[-2:])) and found[1] == len(top[-2:]):  # \frac{dx}{1 + x}
            above = node.children[0]._replace(children=top[:-2] or [node.become("NUMBER", "1")])
            return found[0], [*nodes[:place], node._replace(children=[above, node.children[1]])], nodes[place + 1 :]
    return None


# Limits, series and extrema


def with_big_operators(nodes: Sequence[Node]) -> list[Node]:
    result = within(nodes, with_big_operators)
    for place in reversed(range(len(result))):
        node, end = result[place], after_scripts(result, place + 1)
        scripts = {script.kind: script.children for script in result[place + 1 : end]}
        if "SUB" not in scripts or node.kind not in ("OPERATOR", "FUNCTION", "BIG_SUM", "INFINITY"):
            continue
        if node.text == "lim":
            result[place:end] = _limit(node, scripts) or result[place:end]
        elif node.text == "sum":
            result[place:end] = _series(node, scripts) or result[place:end]
        elif node.text in ("max", "min", "sup", "inf") and at(result, place - 1).text != "arg":
            result[place:end] = _extremum(node, scripts, result[end:]) or [
                node.become("BIG_SUM", node.text),
                *result[place + 1 : end],
            ]
    return result


def _limit(sign: Node, scripts: dict[str, Sequence[Node]]) -> list[Node]:
    index, arrow, target = at(scripts["SUB"], 0), at(scripts["SUB"], 1), list(scripts["SUB"][2:])
    if index.kind != "NAME" or not target or len(scripts) > 1 or arrow.text not in {*ARROWS, *_ONE_SIDED}:
        return []
    if arrow.text in _ONE_SIDED and target[-1].kind != "INFINITY":
        target.append(arrow.become(_ONE_SIDED[arrow.text]))
    return _over("limit", sign, index, approach(arrow, target))


def _is_infinite(nodes: Sequence[Node]) -> bool:
    return [node.kind for node in nodes] in (["INFINITY"], ["PLUS", "INFINITY"])


def _series(sign: Node, scripts: dict[str, Sequence[Node]]) -> list[Node]:
    index, relation, first = at(scripts["SUB"], 0), at(scripts["SUB"], 1), list(scripts["SUB"][2:])
    is_endless = (
        _is_infinite(scripts["SUP"]) and relation.text == "==" if "SUP" in scripts else relation.text[:1] == ">"
    )
    if index.kind != "NAME" or not is_endless or not first or any(node.kind in ENDS_PRODUCT - _SIGNS for node in first):
        return []
    if relation.text == ">":
        first += [relation.become("PLUS", "+"), relation.become("NUMBER", "1")]
    return _over(sign.text, sign, index, form("onwards", relation, first))


def _extremum(sign: Node, scripts: dict[str, Sequence[Node]], body: Sequence[Node]) -> list[Node]:
    """For an index that is bounded by inequalities, and is no integer between two others."""
    below = scripts["SUB"]
    sides, signs = split(below, {"RELATION"}), [node.text for node in below if node.kind == "RELATION"]
    index = at(sides[len(sides) == 3], 0)
    if (
        len(scripts) > 1
        or len(sides[len(sides) == 3]) != 1
        or index.kind != "NAME"
        or not {*signs} <= {*"<>", "<=", ">="}
    ):
        return []
    counts = index.text in _COUNTERS or index.text not in GREEK_NAMES and _is_subscript(index.text, body)
    if len(signs) == 1 and counts:
        return _series(sign, scripts)
    if len(signs) == 2 and not counts and key(sides[0]) == "1" and index.text in "st":
        raise error(f"{index.text} could be an integer or a real; write \\in [T] or \\in [1, T]", sign, below[-1])
    infinity = [sign.become("INFINITY", "inf")]
    if len(signs) == 2 and not counts and {*signs} <= {"<", "<="}:
        ends = (sides[0], signs[0], signs[1], sides[2])
    elif len(signs) == 1 and signs[0][0] == ">":
        ends = (sides[1], signs[0], "<", infinity)
    elif len(signs) == 1 and not counts and index.text not in "st":
        ends = ([sign.become("MINUS", "-"), *infinity], "<", signs[0], sides[1])
    else:
        return []
    pair = "(["["=" in ends[1]] + ")]"["=" in ends[2]]
    return _over(
        sign.text, sign, index, [sign.become("BRACKET", pair, [*ends[0], sign.become("COMMA", ","), *ends[3]])]
    )


def _is_subscript(index: str, body: Sequence[Node]) -> bool:
    return any(
        index in (subscript_letters(node) or ()) or node.text in ("[]", "⁅⁆") and key(node.children) == index
        for node in descend(body)
    )


# Orders of growth


def with_hidden_constant(claim: Sequence[Node]) -> list[Node]:
    """`a \\lesssim b` as `a <= O(b)`."""
    signs = [place for place, node in enumerate(claim) if node.kind in ("RELATION", "VAGUE")]
    if len(signs) != 1 or (sign := claim[signs[0]]).text not in _HIDING:
        return list(claim)
    relation, order = _HIDING[sign.text]
    return [*claim[: signs[0]], sign.become("RELATION", relation), *form(order, sign, claim[signs[0] + 1 :])]


def with_orders(parts: Sequence[Sequence[Node]], scope: Scope) -> list[list[Node]]:
    """O, Omega and Theta are orders if they always stand before a bracket."""
    places = [(node, at(run, place + 1)) for run in levels(parts) for place, node in enumerate(run)]
    taken = {node.text for node, after in places if node.kind == "NAME" and after.text != "()"}
    words = _ORDERS.keys() - taken - scope.names - scope.lets.keys() - scope.kinds.keys()

    def marked(nodes: Sequence[Node]) -> list[Node]:
        return [
            node.become("FORM", _ORDERS[node.text])
            if node.kind in ("NAME", "OPERATOR")
            and not node.children
            and node.text in words
            and at(nodes, place + 1).text == "()"
            else node
            for place, node in enumerate(within(nodes, marked))
        ]

    return list(map(marked, parts))
