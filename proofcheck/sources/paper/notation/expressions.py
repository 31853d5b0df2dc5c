"""Sums, products, powers and functions, from left to right."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import reduce

from proofcheck.kernel.language.terms import ZERO, Term, call
from proofcheck.syntax.expressions import number
from proofcheck.syntax.functions import root
from proofcheck.syntax.nodes import SET_APART, at, error
from proofcheck.syntax.pieces import holds
from proofcheck.syntax.symbols import attach, key, suggest
from proofcheck.syntax.vocabulary import set_of

from .binders import big_operator_at, is_big, mean_of_a_map, sequence_at
from .brackets import bracketed, signs_between_sets
from .chance import chance_at
from .dots import product_with_dots, sum_with_dots
from .evaluations import evaluation_at
from .functions import function_at
from .glossary import Entry, typeset
from .reader import Reader
from .relations import event_of
from .runs import (
    NO_TERMS,
    OPENS_OPERAND,
    Nodes,
    Unclear,
    end_of_summand,
    hides_a_constant,
    is_bracket,
    letters_in,
    paired,
    refusal,
    scripts_at,
    separated,
    tidied,
    unclear,
)
from .sets import SET_OPERATIONS
from .suffixes import with_suffixes
from .symbols import applied, directed, symbol_at
from .vectors import derivative_at, gradient_at, is_derivative, norm_at

# Operations that the language lacks. The loose ones may bind less tightly than a plus sign.
_LOOSE = SET_OPERATIONS - {"\\bigcup", "\\bigcap"} | set_of(r"\oplus \ominus \bmod \mod mod \sqcup")
_TIGHT = set_of(r"\otimes \circ \odot \boxtimes \diamond \bullet \oslash \parallel")
_CONVOLUTION = re.compile("[Cc]onvol")
_ORDERS = {"O": "O", "O_cal": "O", "Omega": "Omega", "Theta": "Theta"}


@dataclass(frozen=True)
class Expressions(Reader):
    def event(self, nodes: Nodes) -> Term:
        return event_of(self, nodes)

    def term(self, nodes: Nodes) -> Term:
        nodes = tidied(nodes)
        if not nodes:
            raise refusal(at(nodes, 0))
        if len(nodes) == 1 and nodes[0].kind == "DOTS":
            raise error("dots stand for a side that is not written", nodes[0])
        if stray := next((node for node in nodes if node.kind in NO_TERMS), None):
            if self.in_slot:
                return self.atom(nodes)
            raise refusal(stray)
        if self.in_slot and [node.text for node in nodes if node.kind == "BAR"] == ["‖"]:  # as in a parallel product
            nodes = [node.become("BAD", "\\parallel") if node.kind == "BAR" else node for node in nodes]
        try:
            return self._operations(paired(nodes))
        except Unclear as reason:
            if not self.in_slot and (holds(nodes, "BAR") or not letters_in(nodes)):
                raise error(reason.reason, nodes[0], nodes[-1]) from None
            return self.atom(nodes)

    def _operations(self, nodes: Nodes) -> Term:
        if holds(nodes, "LATTICE"):
            parts, signs = separated(nodes, lambda node: node.kind == "LATTICE")
            if holds(nodes[1:], "PLUS", "MINUS", "BIG_SUM") or len({sign.text for sign in signs}) > 1:
                raise unclear("it is unclear how far this minimum or maximum reaches", signs[0])
            return call(signs[0].text, *map(self.term, parts))
        if loose := [place for place, node in enumerate(nodes) if node.text in _LOOSE and place]:
            return self._operation(nodes, loose[-1])
        return self._sum(nodes)

    def _operation(self, nodes: Nodes, place: int) -> Term:
        """An unknown function of what stands on its two sides."""
        sign = nodes[place]
        if any(is_big(nodes, other) for other in range(place)) or at(nodes, place + 1).kind in ("SUB", "SUP"):
            raise unclear("it is unclear how far this operation reaches", sign)
        stem = "times" if sign.kind == "TIMES" else "plus" if sign.kind == "PLUS" else suggest([sign])
        entry = Entry(f"(# {typeset([sign])} #)", nature="operation")
        return self.glossary.term(
            "apply", stem.removeprefix("term_"), [self.slot(nodes[:place]), self.slot(nodes[place + 1 :])], entry
        )

    def _sum(self, nodes: Nodes) -> Term:
        items: list[tuple[bool, Term | None]] = []  # whether it is subtracted; and the term, or None for dots
        place = 0
        while place < len(nodes):
            sign = nodes[place].kind if nodes[place].kind in ("PLUS", "MINUS") else ""
            place += bool(sign)
            if at(nodes, place).kind == "DOTS" and at(nodes, place + 1).kind in ("", "PLUS", "MINUS"):
                term, place = None, place + 1
            else:
                term, place = self._summand(nodes, place)
            items.append((sign == "MINUS", term))
        if len(items) > 1 and (sets := signs_between_sets(self, nodes)):
            return self._operation(nodes, sets[-1])
        signed = sum_with_dots(items, nodes)
        first = _negated(signed[0][1]) if signed[0][0] else signed[0][1]
        return reduce(lambda total, item: total - item[1] if item[0] else total + item[1], signed[1:], first)

    def _summand(self, nodes: Nodes, start: int) -> tuple[Term, int]:
        end = end_of_summand(nodes, start)
        try:
            if (place := self._tight_operation(nodes, start, end)) is not None:
                return self._operation(nodes[start:end], place - start), end
            return self._product(nodes, start)
        except Unclear as reason:
            return self._rest_of_summand(nodes, start, reason)

    def _factor_or_rest(self, nodes: Nodes, start: int) -> tuple[Term, int]:
        """The factors before one that is not understood are still read."""
        try:
            return self.factor(nodes, start)
        except Unclear as reason:
            if nodes[start].kind not in ("OPERATOR", "BIG_SUM", "FUNCTION"):
                raise
            return self._rest_of_summand(nodes, start, reason)

    def _rest_of_summand(self, nodes: Nodes, start: int, reason: Unclear) -> tuple[Term, int]:
        """As one atom, unless it may reach further."""
        end = end_of_summand(nodes, start)
        rest = nodes[start:end]
        below = [name for node in rest if node.kind == "SUB" for name in letters_in(node.children[:1])]
        later = () if any(is_big(nodes, place) for place in range(end, len(nodes))) else nodes[end:]
        has_operator = holds(rest, "BIG_SUM", "OPERATOR", "FUNCTION", "BAD")
        if not letters_in(rest) or has_operator and not set(below).isdisjoint(letters_in(later)):
            raise reason
        braces = [node for node in rest if (node.kind, node.text) == ("BAD", "{}")]
        if holds(rest, "INFINITY") or any(holds(node.children[1:], "PLUS", "MINUS") for node in braces):
            raise error(reason.reason, rest[0], rest[-1])
        return self.atom(rest), end

    def _tight_operation(self, nodes: Nodes, start: int, end: int) -> int | None:
        """The place of the last one in this summand, unless it is under a big operator."""
        found = None
        for place in range(start, end):
            node = nodes[place]
            if is_big(nodes, place):
                break
            if place > start and (node.text in _TIGHT or node.kind == "TIMES" and self._is_no_product(nodes, place)):
                found = place
        return found

    def _is_no_product(self, nodes: Nodes, place: int) -> bool:
        """Whether a sign of multiplication may stand for a convolution, or a product of sets, measures or vectors."""
        beside = [node for node in (at(nodes, place - 1), at(nodes, place + 1)) if node.kind != "NUMBER"]
        kinds = {self.letters.kind(node.text) for node in beside if node.kind == "NAME"}
        if nodes[place].note == "var":
            return len(beside) == 2 and (self.in_slot or not kinds.isdisjoint(("a set", "a measure", "a vector")))
        return len(beside) == 2 and self.letters.prose.passage_has(_CONVOLUTION, self.letters.place)

    def _product(self, nodes: Nodes, start: int) -> tuple[Term, int]:
        factors: list[Term | None] = []
        place = start
        while at(nodes, place).kind not in ("PLUS", "MINUS", "") or not factors:
            node = at(nodes, place)
            if node.kind == "DOTS" and factors:
                factors.append(None)
                place += 1
            elif node.kind == "SLASH" and factors:
                bottom, place = self.denominator(nodes, start, place)
                factors = [product_with_dots(factors, nodes) / bottom]
            elif node.kind == "TIMES" and factors and at(nodes, place + 1).kind == "DOTS":
                place += 1
            else:
                if factors and node.kind != "TIMES":
                    _check_neighbours(nodes, place)
                place += node.kind == "TIMES" and bool(factors)
                factor, place = self._factor_or_rest(nodes, place) if factors else self.factor(nodes, place)
                factors.append(factor)
        return product_with_dots(factors, nodes), place

    def denominator(self, nodes: Nodes, start: int, slash: int) -> tuple[Term, int]:
        """By convention a/2b is a/(2b). But 1/2 x is not 1/(2x), and dy/dx is no quotient."""
        bottom, place = self.factor(nodes, slash + 1)
        if at(nodes, place).kind not in OPENS_OPERAND:
            return bottom, place
        is_fraction = nodes[slash - 1].kind == nodes[slash + 1].kind == "NUMBER"
        is_derivative = nodes[slash + 1].text == "d" and "d" in letters_in(nodes[start:slash])
        while at(nodes, place).kind in ("NAME", "ROOT") and nodes[place].gap != SET_APART:
            factor, place = self.factor(nodes, place)
            bottom *= factor
        if is_fraction or is_derivative or at(nodes, place).kind in OPENS_OPERAND or bottom.op != "mul":
            raise unclear("it is unclear where this denominator ends", nodes[slash], nodes[place - 1])
        self.doubts.append("a/bc was read as a/(bc)")
        return bottom, place

    def factor(self, nodes: Nodes, start: int) -> tuple[Term, int]:
        node = at(nodes, start)
        if node.kind in ("PLUS", "MINUS"):
            term, end = self.factor(nodes, start + 1)
            return -term if node.kind == "MINUS" else term, end
        if node.kind and is_big(nodes, start):
            return big_operator_at(self, nodes, start)
        if node.kind == "FUNCTION":
            return function_at(self, nodes, start)
        term, place = self._operand(nodes, start)
        return with_suffixes(self, term, nodes, start, place)

    def _operand(self, nodes: Nodes, start: int) -> tuple[Term, int]:
        node = at(nodes, start)
        if node.kind in ("NAME", "OPERATOR", "NUMBER") and (chance := chance_at(self, nodes, start)):
            return chance
        match node.kind:
            case "NUMBER":
                return number(node), start + 1
            case "NAME" | "OPERATOR":
                return self._named(nodes, start)
            case "FRACTION" if is_derivative(node):
                return derivative_at(self, nodes, start)
            case "FRACTION":
                return self.term(node.children[0].children) / self.term(node.children[1].children), start + 1
            case "BINOMIAL":
                return call("binomial", *(self.term(half.children) for half in node.children)), start + 1
            case "ROOT":
                return root(self.term(node.children[0].children), self.term(node.children[1].children), node), start + 1
            case "BRACKET" if node.text in ("‖‖", "⟨⟩"):
                term, end = norm_at(self, nodes, start)
                below = [other for other in nodes[start + 1 : end] if other.kind == "SUB"]
                if known := directed(self, [node, *below]):
                    term = known**term.exponent if term.op == "pow" else known
                return term, end
            case "BRACKET" if self.in_slot and (sequence := sequence_at(self, nodes, start)):
                return sequence
            case "BRACKET":
                return evaluation_at(self, nodes, start) or (bracketed(self, node), start + 1)
            case "BAD" if node.children and key(node.children) == "0":  # a bold zero
                return ZERO, start + 1
            case "BAD" if node.text == "{}" and not holds(node.children[1:], "PLUS", "MINUS"):
                inside = paired(tidied(node.children))
                if (found := self.factor(inside, 0))[1] == len(inside):
                    return found[0], start + 1
            case "BAD" if node.children and node.text != "{}" or " " in node.text or node.text == "\\emptyset":
                return self.atom([node]), start + 1
            case "" | "INFINITY" if not (self.in_slot and node.kind):
                raise refusal(node)
        raise unclear(refusal(node).reason, node)

    def _named(self, nodes: Nodes, start: int) -> tuple[Term, int]:
        node = nodes[start]
        if node.text in ("nabla", "nabla_bf"):
            return gradient_at(self, nodes, start)
        if node.text == "d" and node.note == "upright" and not is_bracket(at(nodes, start + 1)):
            raise unclear("a differential is not read", node)
        if hides_a_constant(nodes, start):
            if node.text not in _ORDERS or node.children or not is_bracket(nodes[start + 1]):
                raise error(f"{node.text.partition('_')[0]}(...) hides a constant in a way that is not read", node)
            return call(_ORDERS[node.text], self.term(nodes[start + 1].children)), start + 2
        if self._is_difference(nodes, start):
            symbol, end = symbol_at(self, nodes, start + 1)
            return self.glossary.term("apply", "change", [symbol], Entry("\\Delta #", "Delta", "part")), end
        if node.kind == "NAME":
            if mean := is_bracket(at(nodes, start + 1)) and mean_of_a_map(self, [node], nodes[start + 1]):
                return mean, start + 2
            return symbol_at(self, nodes, start)
        if node.text.startswith(("arg", "lim", "ess", "\\", "iint", "oint")):
            raise unclear(f"{node.text} is not read", node)
        end = scripts_at(nodes, start + 1)[2]
        is_letter = node.text[1:2] == "_"  # a bold E or P that is no mean
        named = [node.become("NAME", node.text, note="" if is_letter else "upright")]
        for script in nodes[start + 1 : end]:
            attach(named, script)
        if not is_letter and not is_bracket(at(nodes, end)):  # as in det A
            argument, place = self.factor(nodes, end) if end < len(nodes) else (None, end)
            if argument is None or at(nodes, place).kind in OPENS_OPERAND or named[1:]:
                raise unclear(f"it is unclear what {node.text} is taken of", node)
            return applied(self, named[0], node.become("BRACKET", "()", nodes[end:place])), place
        term, place = symbol_at(self, [*named, *nodes[end:]], 0)
        if place < len(named):
            return with_suffixes(self, term, named, 0, place)[0], end
        return term, end + place - len(named)

    def _is_difference(self, nodes: Nodes, start: int) -> bool:
        """Whether Delta x is one symbol, as it is unless Delta also stands alone as a number."""
        node = nodes[start]
        is_operator = node.text == "Delta" and not node.children and "Delta" not in self.bare | self.letters.bounded
        return is_operator and at(nodes, start + 1).kind == "NAME"


def _negated(term: Term) -> Term:
    """-ab is (-a)b, as it is typed."""
    return call(term.op, _negated(term.left), term.right) if term.op in ("mul", "div") else -term


def _check_neighbours(nodes: Nodes, place: int) -> None:
    """Refuse two factors side by side that may not be meant as a product."""
    left, right = nodes[place - 1], nodes[place]
    if (
        right.kind == "NUMBER"
        and left.kind in ("NUMBER", "BRACKET")
        and at(nodes, place + 1).kind not in OPENS_OPERAND | {"SUP", "SUB"}
    ):
        raise error("a number stands beside another factor, with no sign between them", left, right)
    if (
        left.kind == "NUMBER"
        and right.kind == "FRACTION"
        and all(key(half.children).isdigit() for half in right.children)
    ):
        raise error("this may be a mixed number or a product", left, right)
    if (
        left.kind == "NUMBER"
        and right.note == "upright"
        and right.text[2:]
        and at(nodes, place + 1).kind in ("", "PLUS", "MINUS")
        and not right.children
        and right.text.islower()
    ):
        raise error("words inside a formula are not read", right)
