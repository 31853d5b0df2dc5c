"""Expectations, probabilities, entropies, indicators, and events that are written as sets."""

import re
from collections.abc import Sequence
from contextlib import suppress

from proofcheck.syntax.brackets import GROUPING, pair_bars, with_given
from proofcheck.syntax.connectives import is_condition
from proofcheck.syntax.errors import ReadError
from proofcheck.syntax.keywords import binder, form
from proofcheck.syntax.nodes import STARTS_OPERAND, Node, ambiguous, at, descend, error, split
from proofcheck.syntax.opaque import ENDS_PRODUCT, takes_just_its_bracket
from proofcheck.syntax.phrases import listed
from proofcheck.syntax.pieces import holds, tidy
from proofcheck.syntax.scope import Scope
from proofcheck.syntax.sums import limits
from proofcheck.syntax.symbols import LAYOUT, key, label_parts, letters_in
from proofcheck.syntax.vocabulary import FILTRATIONS, set_of

_AVERAGES = {
    name: word
    for word, names in {"E": "E E_bb E_bf", "P": "P P_bb P_bf Pr Prob", "Var": "Var var V_bb", "Cov": "Cov cov"}.items()
    for name in names.split()
}
_JOINTS = {"\\cup": "OR", "∪": "OR", "\\cap": "AND", "∩": "AND", "\\setminus": "BUT", "∖": "BUT"}
_UNIONS = {"\\bigcup": "exists", "⋃": "exists", "\\cup": "exists", "\\bigcap": "all", "⋂": "all", "\\cap": "all"}
_QUANTIFIERS = {"\\exists": "exists", "∃": "exists", "forall": "all"}
_COMPLEMENTS = set_of(r"c C \complement ∁")


def with_averages(parts: Sequence[Sequence[Node]], scope: Scope) -> list[list[Node]]:
    return list(map(_Averages(parts, scope).rewritten, parts))


class _Averages:
    def __init__(self, parts: Sequence[Sequence[Node]], scope: Scope) -> None:
        self.scope = scope
        names = [node for part in parts for node in descend(part) if node.kind == "NAME"]
        self.subscripted = {label_parts(node)[0] for node in names if node.children or label_parts(node)[1]}

    def rewritten(self, nodes: Sequence[Node]) -> list[Node]:
        nodes, result, place = _with_bars_paired(nodes), list[Node](), 0
        while place < len(nodes):
            made, place = self._next(nodes, place)
            result += made
        return result

    def _next(self, nodes: Sequence[Node], place: int) -> tuple[list[Node], int]:
        node, after = nodes[place], at(nodes, place + 1)
        is_own = node.text in self.scope.lets or node.text in self.scope.kinds
        if node.kind == "FORM" and node.text in ("Var", "Cov", "ind", "measurable", "independent"):
            return self._applied(node.text, node, after), place + 2
        if node.kind == "OPERATOR" and node.text in _AVERAGES and not is_own:
            return self._average(nodes, place)
        if node.text in ("H", "I") and not is_own and self._is_entropy(node, after):
            return self._applied(node.text, node, after), place + 2
        if not is_own and (event := _indicated(nodes, place)):
            return self._applied("ind", node, event[0]), event[1]
        return [node._replace(children=self.rewritten(node.children)) if node.children else node], place + 1

    def _average(self, nodes: Sequence[Node], place: int) -> tuple[list[Node], int]:
        node, after, word = nodes[place], at(nodes, place + 1), _AVERAGES[nodes[place].text]
        if after.kind == "BRACKET" and after.text in GROUPING:
            following = at(nodes, place + 2)
            is_strict = node.note == "plain" and (self.scope.kinds or not holds(after.children, "PLUS", "MINUS"))
            is_closed = len(after.children) == 1 or holds(with_given(after.children), "GIVEN")
            if not (is_strict or is_closed or takes_just_its_bracket(nodes, place, place + 1)):
                rest = "^2" if following.kind in ("SUP", "CARET") else "(...)"
                raise ambiguous(f"E[(...){rest}]", f"(E[...]){rest}", node, following)
            return self._applied(word, node, after), place + 2
        if word not in ("E", "Var") or after.kind not in STARTS_OPERAND | {"BIG_SUM", "BINDER"}:
            return [node], place + 1
        end = _end_of_operand(nodes, place + 1)
        is_letter = node.text == "E" and node.note != "upright"
        if is_letter and all(len(x.text) == 1 and not x.text.isupper() for x in descend(nodes[place + 1 : end])):
            raise error("this could be an expectation or a product; write E[...] or E*...", node, nodes[end - 1])
        return self._applied(word, node, nodes[end - 1].become("BRACKET", "()", nodes[place + 1 : end])), end

    def _is_entropy(self, name: Node, bracket: Node) -> bool:
        """H(X | Y) and I(X; Y) are, and H(p) is not."""
        if name.kind != "NAME" or name.children or bracket.text != "()" or name.text in self.scope.names:
            return False
        if name.text == "I" and not any(node.kind == "COMMA" and node.note == "var" for node in bracket.children):
            return False
        stems = [label_parts(node)[0] for node in bracket.children if node.kind == "NAME"]
        if any(self.scope.has(label_parts(x)[0], "random", "discrete", "event") for x in descend(bracket.children)):
            return True
        is_list = all(node.kind in ("NAME", "COMMA", "BAR", "DOTS") for node in bracket.children)
        return is_list and bool(stems) and all(stem[0].isupper() and stem not in ("P", "Q", "T") for stem in stems)

    def _applied(self, word: str, name: Node, bracket: Node) -> list[Node]:
        inside = [node for node in bracket.children if node.kind not in LAYOUT]
        inside = inside if word in ("ind", "measurable", "independent") else with_given(inside)
        bar = next((place for place, node in enumerate(inside) if node.kind == "GIVEN"), len(inside))
        main, given = inside[:bar], inside[bar + 1 :]
        if word in ("P", "ind"):
            main = _event(main)
        elif word in ("H", "I", "measurable", "independent"):
            main = self._variables(main)
        if word in ("H", "I"):
            _refuse_joint_variables(inside)
        inside = [*main, *inside[bar : bar + 1], *_event(self._variables(given))]
        return [name.become("FORM", word), bracket._replace(text="()", children=self.rewritten(inside))]

    def _variables(self, nodes: Sequence[Node]) -> list[Node]:
        """A list, with `X_1, ..., X_n` as a tuple, and a sigma-algebra as an entry of a filtration."""
        if [node.text for node in nodes] == ["sigma", "()"]:
            nodes = nodes[1].children
        result, place = list[Node](), 0
        while place < len(nodes):
            if run := listed(nodes, place):
                result += binder("tuple", nodes[place], run.letter, run.domain, [run.entry])
            else:
                result += self._algebra(nodes[place], at(nodes, place + 1))
            place += run.size if run else 1
        return result

    def _algebra(self, node: Node, after: Node) -> list[Node]:
        stem, labels = label_parts(node)
        is_algebra = self.scope.has(stem, "filtration") or stem in FILTRATIONS and stem not in self.scope.kinds
        if node.kind != "NAME" or not is_algebra or after.kind not in ("", "COMMA"):
            return [node]
        index = [node.become("NUMBER" if label.isdigit() else "NAME", label) for label in labels]
        if [script.kind for script in node.children] == ["SUB"]:
            index = list(node.children[0].children)
        elif not index and stem != "F" and stem not in self.subscripted:  # one that stands alone starts a filtration
            index = [node.become("NUMBER", "0")]
        return [node.become("NAME", stem), node.become("BRACKET", "⁅⁆", index)] if index else [node]


def _refuse_joint_variables(nodes: Sequence[Node]) -> None:
    """Information theorists write H(XY) for H(X, Y), and X^n for the first n of a sequence."""
    for place, node in enumerate(nodes):
        if node.kind not in ("NAME", "WORD") or not node.text[0].isupper():
            continue
        after = at(nodes, place + 1 + (at(nodes, place + 1).text in ("[]", "⁅⁆")))
        is_run = node.kind == "WORD" and re.fullmatch("([U-Z][0-9]*){2,}", node.text)
        if is_run or after.kind in ("NAME", "WORD") and after.text[0].isupper():
            raise error("this could be a product or a joint variable; write X*Y, or X, Y", node)
        raised = after.children if after.kind == "SUP" else [at(nodes, place + 2)] * (after.kind == "CARET")
        if letters_in(raised):
            raise error("this could be a power or a sequence; write (X)^n, or X_1, ..., X_n", node, after)


def _with_bars_paired(nodes: Sequence[Node]) -> Sequence[Node]:
    """Bars that do not pair may be inside an opaque term. Anywhere else they are refused later."""
    with suppress(ReadError):
        if holds(nodes, "BAR") and not holds(nodes, "ROW"):
            return pair_bars([node for node in nodes if node.kind not in LAYOUT])
    return nodes


def _end_of_operand(nodes: Sequence[Node], start: int) -> int:
    """With no bracket, E takes the rest of its product, up to the next such operator."""
    end = start + 1
    while end < len(nodes) and (nodes[end].kind not in ENDS_PRODUCT | {"GIVEN"} or nodes[end - 1].kind == "CARET"):
        following = at(nodes, end + (nodes[end].kind in ("TIMES", "SLASH")))
        if following.kind == "OPERATOR" and following.text in _AVERAGES and nodes[end - 1].kind != "SUB":
            break
        end += 1
    return end


def _indicated(nodes: Sequence[Node], place: int) -> tuple[Node, int] | None:
    """The event of an indicator that starts here, as a bracket, and the place after it."""
    node, after = nodes[place], at(nodes, place + 1)
    is_marked = node.kind == "NAME" and node.text in ("indicator", "I_bb")
    is_bare = (node.kind, node.text) in (("NUMBER", "1"), ("NAME", "I")) and not node.children
    if is_marked and [script.kind for script in node.children] == ["SUB"]:
        below = node.children[0]
        if after.text != "()":
            return below, place + 1
        if len(below.children) == 1 and len(split(below.children[0].children, {"COMMA"})) == 2:  # of an interval
            return below._replace(children=[*after.children, after.become("IN", "in"), *below.children]), place + 2
        if len(after.children) == 1:
            raise error("this could be a product or the indicator of a set; write 1\\{x \\in A\\}", node, after)
        return below, place + 1
    if is_bare and node.kind == "NUMBER" and after.kind == "SUB":
        return after, place + 2
    is_event = after.kind == "BRACKET" and after.text in GROUPING and not node.children
    is_stated = is_event and is_bare and is_condition(after) and (after.text != "()" or node.kind == "NAME")
    return (after, place + 2) if is_event and is_marked or is_stated else None


def _event(nodes: Sequence[Node]) -> list[Node]:
    """With unions, intersections and complements as `or`, `and` and `not`."""
    first = at(nodes, 0)
    if first.text in _QUANTIFIERS or first.text in _UNIONS and at(nodes, 1).kind == "SUB":
        return _quantified(first, nodes[1:])
    joints = [place for place, node in enumerate(nodes) if node.text in _JOINTS]
    if joints and any(holds(nodes[:place], "IN") for place in joints[:1]):  # X in A ∪ B
        return list(nodes)
    result: list[Node] = []
    for start, end in zip([-1, *joints], [*joints, len(nodes)]):
        kind = _JOINTS[nodes[start].text] if start >= 0 else ""
        if kind == "BUT":
            result += [nodes[start].become("AND", "and"), nodes[start].become("NOT", "not")]
        elif kind:
            result.append(nodes[start].become(kind, kind.lower()))
        result += _operand(nodes[start + 1 : end])
    return result


def _operand(nodes: Sequence[Node]) -> list[Node]:
    first = at(nodes, 0)
    size = 1 + (first.kind == "NAME" and at(nodes, 1).text in ("[]", "⁅⁆"))
    raised = nodes[size].children if at(nodes, size).kind == "SUP" else nodes[size + 1 :]
    is_power = [node.kind for node in nodes[size:]] in (["SUP"], ["CARET", "NAME"])
    if is_power and key(raised) in _COMPLEMENTS:
        return [nodes[size].become("NOT", "not"), *_operand(nodes[:size])]
    if len(nodes) == 1 and first.kind == "NAME" and key(first.children[-1:]) == "^{c}":  # an upright c
        return [first.become("NOT", "not"), first._replace(children=first.children[:-1])]
    if len(nodes) == 1 and first.text in GROUPING and (inside := _event(first.children)):
        return form("()", first, inside) if is_condition(first._replace(children=inside)) else inside
    return list(nodes)


def _quantified(sign: Node, rest: Sequence[Node]) -> list[Node]:
    if sign.text in _UNIONS:
        size = 1 + (at(rest, 1).kind == "SUP")
        scripts, body = list(rest[:size]), rest[size:]
        if any(node.text in _JOINTS for node in body):
            raise error("it is unclear how far this reaches; add brackets", sign, body[-1])
    else:
        rest = tidy(rest)
        size = next((place for place, node in enumerate(rest) if node.kind in ("COLON", "COMMA", "FOR")), len(rest))
        scripts, body = [sign.become("SUB", "_", rest[:size])], rest[size + 1 :]
    below, above = scripts[0].children, scripts[1].children if scripts[1:] else ()
    if [node.kind for node in above] == ["INFINITY"] and at(below, 1).text == "==" or at(below, 1).text == ">=":
        inside = [below[0], sign, *form("onwards", sign, below[2:])]
    elif not (inside := limits(scripts)):
        raise error("give the index its range, as in i \\in [n]", sign)
    return binder((_UNIONS | _QUANTIFIERS)[sign.text], sign, inside[0], inside[2:], _event(body))
