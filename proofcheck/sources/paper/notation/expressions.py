"""Sums, products, powers and functions, from left to right."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import takewhile

from proofcheck.kernel.language.terms import ONE, ZERO, E, Term, call, substitute, subterms
from proofcheck.syntax.expressions import number
from proofcheck.syntax.functions import root, standard
from proofcheck.syntax.nodes import SET_APART, STARTS_OPERAND, TOUCHING, Node, at, error, split
from proofcheck.syntax.symbols import attach, key, suggest
from proofcheck.syntax.vocabulary import INVERSES, set_of

from .binders import big_operator_at, is_big, mean_of_a_map, sequence_at
from .chance import chance_at
from .dots import run_between
from .glossary import Entry, typeset
from .reader import Reader
from .relations import event_of
from .runs import (
    SIGNS,
    Nodes,
    Unclear,
    end_of_summand,
    has,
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
from .sets import SET_OPERATIONS, domain_of
from .symbols import applied, arguments, directed, indices, is_transposition, symbol_at, takes_arguments, transposed
from .vectors import derivative_at, gradient_at, is_derivative, norm_at

# Operations that the language lacks. The loose ones may bind less tightly than a plus sign.
_LOOSE = SET_OPERATIONS - {"\\bigcup", "\\bigcap"} | set_of(r"\oplus \ominus \bmod \mod mod \sqcup")
_TIGHT = set_of(r"\otimes \circ \odot \boxtimes \diamond \bullet \oslash \parallel")
_ORDERS = {"O": "O", "O_cal": "O", "Omega": "Omega", "Theta": "Theta"}
_LOGARITHMS = ("log", "ln", "log2")
_NO_TERMS = frozenset({*SIGNS, "REMARK", "FILLER", "QUALITY", "FOR", "AND", "LOGIC", "COMMA", "COLON", "PERIOD"})
_OPENS_OPERAND = STARTS_OPERAND | {"BIG_SUM"}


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
        if stray := next((node for node in nodes if node.kind in _NO_TERMS), None):
            if self.in_slot:
                return self.atom(nodes)
            raise refusal(stray)
        if self.in_slot and [node.text for node in nodes if node.kind == "BAR"] == ["‖"]:  # as in a parallel product
            nodes = [node.become("BAD", "\\parallel") if node.kind == "BAR" else node for node in nodes]
        try:
            return self._operations(paired(nodes))
        except Unclear as reason:
            if not self.in_slot and (has(nodes, "BAR") or not letters_in(nodes)):
                raise error(reason.reason, nodes[0], nodes[-1]) from None
            return self.atom(nodes)

    def _operations(self, nodes: Nodes) -> Term:
        if has(nodes, "LATTICE"):
            parts, signs = separated(nodes, lambda node: node.kind == "LATTICE")
            if has(nodes[1:], "PLUS", "MINUS", "BIG_SUM") or len({sign.text for sign in signs}) > 1:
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
        if len(items) > 1 and (sets := self._signs_between_sets(nodes)):
            return self._operation(nodes, sets[-1])
        signed = _without_dots(items, nodes)
        first = _negated(signed[0][1]) if signed[0][0] else signed[0][1]
        return reduce(lambda total, item: total - item[1] if item[0] else total + item[1], signed[1:], first)

    def _signs_between_sets(self, nodes: Nodes) -> list[int]:
        """A + A is not 2A."""
        is_set = [node.kind == "NAME" and not node.children and self._is_set(node, surely=True) for node in nodes]
        is_sum = all(known or node.kind in ("PLUS", "MINUS") for node, known in zip(nodes, is_set))
        return [place for place, known in enumerate(is_set) if place and is_sum and not known]

    def _is_set(self, node: Node, surely: bool = False) -> bool:
        is_set = self.letters.kind(node.text) == "a set"
        return is_set and self.letters.is_recent(node.text) if surely else is_set

    def _summand(self, nodes: Nodes, start: int) -> tuple[Term, int]:
        end = end_of_summand(nodes, start)
        try:
            if (place := self._tight_operation(nodes, start, end)) is not None:
                return self._operation(nodes[start:end], place - start), end
            return self.product(nodes, start)
        except Unclear as reason:
            return self._rest_of_summand(nodes, start, reason)

    def _factor_or_rest(self, nodes: Nodes, start: int) -> tuple[Term, int]:
        """The factors before one that is not understood are still read."""
        try:
            return self._factor(nodes, start)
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
        has_operator = has(rest, "BIG_SUM", "OPERATOR", "FUNCTION", "BAD")
        if not letters_in(rest) or has_operator and not set(below).isdisjoint(letters_in(later)):
            raise reason
        braces = [node for node in rest if (node.kind, node.text) == ("BAD", "{}")]
        if has(rest, "INFINITY") or any(has(node.children[1:], "PLUS", "MINUS") for node in braces):
            raise error(reason.reason, rest[0], rest[-1])
        return self.atom(rest), end

    def _tight_operation(self, nodes: Nodes, start: int, end: int) -> int | None:
        """The place of the last one in this summand, unless it is under a big operator."""
        found = None
        for place in range(start, end):
            node = nodes[place]
            if is_big(nodes, place):
                break
            is_cross = node.kind == "TIMES" and node.note == "var" and self._joins_no_numbers(nodes, place)
            if place > start and (node.text in _TIGHT or is_cross):
                found = place
        return found

    def _joins_no_numbers(self, nodes: Nodes, place: int) -> bool:
        beside = [node for node in (at(nodes, place - 1), at(nodes, place + 1)) if node.kind != "NUMBER"]
        kinds = [self.letters.kind(node.text) for node in beside if node.kind == "NAME"]
        return len(beside) == 2 and (self.in_slot or any(kind in ("a set", "a measure", "a vector") for kind in kinds))

    def product(self, nodes: Nodes, start: int) -> tuple[Term, int]:
        factors: list[Term | None] = []
        place = start
        while at(nodes, place).kind not in ("PLUS", "MINUS", "") or not factors:
            node = at(nodes, place)
            if node.kind == "DOTS" and factors:
                factors.append(None)
                place += 1
            elif node.kind == "SLASH" and factors:
                bottom, place = self._denominator(nodes, start, place)
                factors = [_multiplied(factors, nodes) / bottom]
            elif node.kind == "TIMES" and factors and at(nodes, place + 1).kind == "DOTS":
                place += 1
            else:
                if factors and node.kind != "TIMES":
                    _check_neighbours(nodes, place)
                place += node.kind == "TIMES" and bool(factors)
                factor, place = self._factor_or_rest(nodes, place) if factors else self._factor(nodes, place)
                factors.append(factor)
        return _multiplied(factors, nodes), place

    def _denominator(self, nodes: Nodes, start: int, slash: int) -> tuple[Term, int]:
        """By convention a/2b is a/(2b). But 1/2 x is not 1/(2x), and dy/dx is no quotient."""
        bottom, place = self._factor(nodes, slash + 1)
        if at(nodes, place).kind not in _OPENS_OPERAND:
            return bottom, place
        is_fraction = nodes[slash - 1].kind == nodes[slash + 1].kind == "NUMBER"
        is_derivative = nodes[slash + 1].text == "d" and "d" in letters_in(nodes[start:slash])
        while at(nodes, place).kind in ("NAME", "ROOT") and nodes[place].gap != SET_APART:
            factor, place = self._factor(nodes, place)
            bottom *= factor
        if is_fraction or is_derivative or at(nodes, place).kind in _OPENS_OPERAND or bottom.op != "mul":
            raise unclear("it is unclear where this denominator ends", nodes[slash], nodes[place - 1])
        self.doubts.append("a/bc was read as a/(bc)")
        return bottom, place

    def _factor(self, nodes: Nodes, start: int) -> tuple[Term, int]:
        node = at(nodes, start)
        if node.kind in ("PLUS", "MINUS"):
            term, end = self._factor(nodes, start + 1)
            return -term if node.kind == "MINUS" else term, end
        if node.kind and is_big(nodes, start):
            return big_operator_at(self, nodes, start)
        if node.kind == "FUNCTION":
            return self._function(nodes, start)
        term, place = self._operand(nodes, start)
        return self._with_suffixes(term, nodes, start, place)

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
                return self._bracket(node), start + 1
            case "BAD" if node.children and key(node.children) == "0":  # a bold zero
                return ZERO, start + 1
            case "BAD" if node.text == "{}" and not has(node.children[1:], "PLUS", "MINUS"):
                inside = paired(tidied(node.children))
                if (found := self._factor(inside, 0))[1] == len(inside):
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
            argument, place = self._factor(nodes, end) if end < len(nodes) else (None, end)
            if argument is None or at(nodes, place).kind in _OPENS_OPERAND or named[1:]:
                raise unclear(f"it is unclear what {node.text} is taken of", node)
            return applied(self, named[0], node.become("BRACKET", "()", nodes[end:place])), place
        term, place = symbol_at(self, [*named, *nodes[end:]], 0)
        if place < len(named):
            return self._with_suffixes(term, named, 0, place)[0], end
        return term, end + place - len(named)

    def _is_difference(self, nodes: Nodes, start: int) -> bool:
        """Whether Delta x is one symbol, as it is unless Delta also stands alone as a number."""
        node = nodes[start]
        is_operator = node.text == "Delta" and not node.children and "Delta" not in self.bare | self.letters.bounded
        return is_operator and at(nodes, start + 1).kind == "NAME"

    def _bracket(self, bracket: Node) -> Term:
        inside = tidied(bracket.children)
        if not inside:
            raise unclear("these brackets are empty", bracket)
        if bracket.text == "||":
            if self._is_a_set(inside):
                return call("size", domain_of(self, inside))
            return call("abs", self.term(inside))
        if bracket.text in ("⌊⌋", "⌈⌉"):
            return call("floor" if bracket.text == "⌊⌋" else "ceil", self.term(inside))
        if bracket.text == "()" and has(inside, "COMMA") and not has(inside, "DOTS", *SIGNS) and self.in_slot:
            return self.glossary.term(
                "apply",
                "pair",
                (given := arguments(self, inside)).terms,
                Entry(f"({given.template})", nature="operation"),
            )
        is_alone = (
            len(inside) == 1
            and bracket.text in ("[]", "{}")
            and (inside[0].kind == "NAME" or self.in_slot and inside[0].kind == "NUMBER")
        )
        if (
            not is_bracket(bracket)
            or is_alone
            or " " in inside[0].text
            or any(node.kind in _NO_TERMS for node in inside)
        ):
            return directed(self, [bracket]) or self.atom([bracket])
        if len(inside) == 1 and inside[0].note == "upright" and inside[0].text != "e":  # the name of a term, as (I) is
            return self.atom([bracket])
        return self.term(inside)

    def _is_a_set(self, nodes: Nodes) -> bool:
        first = nodes[0]
        if any(node.text in SET_OPERATIONS for node in nodes) or len(nodes) == 1 and first.text == "{}":
            return True
        is_symbol = first.kind == "NAME" and all(node.kind == "SUP" or is_bracket(node) for node in nodes[1:])
        return (
            is_symbol
            and self._is_set(first)
            and (not nodes[1:] or "_cal" in first.text or self._is_set(first, True))
            or bool(nodes[1:] and self._signs_between_sets(nodes))
        )

    def _with_suffixes(self, term: Term, nodes: Nodes, start: int, place: int) -> tuple[Term, int]:
        """Powers, transposes, factorials, entries, and the arguments of a function that is itself a term."""
        while True:
            node = at(nodes, place)
            if node.kind == "SUP":
                term = self._raised(term, nodes, start, place)
            elif node.kind == "BANG" and at(nodes, place + 1).kind != "BANG":
                term = call("factorial", term)
            elif node.kind == "POSITIVE_PART":
                term = call("max", term, 0)
            elif node.kind == "PERCENT":
                term /= 100
            elif node.kind == "SUB" and not has(node.children, *SIGNS):
                script = indices(self, node.children)
                entry = Entry(f"(#)_{{{script.template}}}", nature="part")
                term = self.glossary.term("apply", "_".join(["part", *script.words]), [term, *script.terms], entry)
            elif is_bracket(node) and (value := self._value(term, nodes[start:place], node)):
                term = value
            elif node.kind in ("SUB", "MARK", "BANG"):
                raise unclear("this mark is not read", node)
            else:
                return term, place
            place += 1

    def _value(self, function: Term, written: Nodes, bracket: Node) -> Term | None:
        """(f + g)(x), but not (n + 1)(m)."""
        if mean := mean_of_a_map(self, written, bracket):
            return mean
        inside = tidied(bracket.children)
        is_operation = function.op == "apply" and self.glossary.entry(function).nature == "operation"
        if (
            written[-1].kind == "SUP"
            or any(part.op == "number" for part in (function, *function.args))
            and not is_operation
        ):
            return None
        is_term = written[-1].kind == "BRACKET" and function.op not in ("norm", "abs", "dot", "E", "P", "Var")
        if not (is_operation or is_term and takes_arguments(inside) and inside[0].kind != "NUMBER"):
            return None
        given = arguments(self, inside)
        return self.glossary.term(
            "apply",
            "value",
            [function, *given.terms],
            Entry(f"(#)({given.template})", nature="value" * set(given.template).issubset("#,")),
        )

    def _raised(self, base: Term, nodes: Nodes, start: int, place: int) -> Term:
        raised = tidied(nodes[place].children)
        if (
            is_transposition(raised)
            or key(raised) == "T"
            and self._is_transposed(base, nodes[start:place], at(nodes, place + 1))
        ):
            return transposed(self, base)
        if len(raised) == 2 and raised[0].kind == "MINUS" and is_transposition(raised[1:]):
            return transposed(self, base) ** -ONE
        is_mark = (
            not raised
            or raised[-1].kind in ("PLUS", "MINUS", "TIMES", "MARK", "INFINITY")
            or has(raised, "BAD", "VAGUE", "COMMA")
            and raised[0].text != "{}"
        )
        if is_mark or key(raised) == "c" and base.op != "number" and self.in_slot:
            script = indices(self, raised)
            nature = "adjoint" if key(raised) in ("*", "star") else "part"
            entry = Entry(f"(#)^{{{script.template}}}", nature=nature)
            return self.glossary.term("apply", "_".join(["raised", *script.words]), [base, *script.terms], entry)
        exponent = self.term(raised)
        return self._exponential(exponent, nodes[start : place + 1]) if base is E else base**exponent

    def _exponential(self, exponent: Term, written: Nodes) -> Term:
        """With a lone i in it, it may be complex."""
        subscripts = {name for part in subterms(exponent) if part.op == "entry" for name in part.free}
        if "i" in exponent.free - self.bound - subscripts - self.letters.bounded:
            return self.atom(written)
        return call("exp", exponent)

    def _is_transposed(self, base: Term, written: Nodes, following: Node) -> bool:
        """Whether a plain T is no power."""
        if any(
            part.op == "grad" or "matrix" in self.glossary.entry(part).nature
            for part in subterms(base)
            if part.op in ("grad", "apply")
        ):
            return True
        kinds = [self.letters.kind(name) for name in letters_in(written)]
        if base.op in ("norm", "dot") or any(part.op == "number" for part in base.args if base.op != "entry"):
            return False
        is_latin = written[0].kind == "NAME" and len(written[0].text) == 1 and base is not E
        return bool({"a vector", "a matrix"} & set(kinds)) or is_latin and following.kind in _OPENS_OPERAND

    def _function(self, nodes: Nodes, start: int) -> tuple[Term, int]:
        name = nodes[start].text
        below, above, place = scripts_at(nodes, start + 1)
        if name in INVERSES and key(above) == "-1":
            name, above = INVERSES[name], ()
        if below and name != "log" or above and not key(above).replace("/", "").isalnum():
            raise unclear(f"these scripts of {name} are not read", nodes[start])
        following = at(nodes, place)
        if is_bracket(following) or following.kind == "BAD" and following.text == "{}":
            args, end = self._listed(name, following), place + 1
        elif name in ("max", "min"):
            raise unclear(f"it is unclear what this {name} is over", nodes[start])
        else:
            argument, end = self._bare_argument(nodes, place, name)
            args = [argument]
        if (let := self.scope.lets.get(name)) and len(let.parameters) == len(args):
            term = substitute(let.body, dict(zip(let.parameters, args)))
        elif name in self.own:
            term = self.glossary.term(
                "apply", f"{name}_own", args, Entry(f"\\mathrm{{{name}}}({','.join('#' * len(args))})")
            )
        elif name == "exp" and len(args) == 1:
            term = self._exponential(args[0], nodes[start:end])
        elif value := standard(name, args, self.term(below) if below else self.scope.log_base):
            term = value
        else:
            raise unclear(f"{name} has other arguments than usual", nodes[start])
        term = term ** self.term(above) if above else term
        if name in _LOGARITHMS and _may_be_inside(at(nodes, end), tidied(following.children)):
            raise unclear("this power may be inside the logarithm or outside it", nodes[start], nodes[end])
        return (
            self._with_suffixes(term, nodes, start, end)
            if at(nodes, end).kind in ("SUP", "POSITIVE_PART")
            else (term, end)
        )

    def _listed(self, name: str, bracket: Node) -> list[Term]:
        inside = tidied(bracket.children)
        if name == "kl" and not has(inside, "COMMA"):
            return arguments(self, inside).terms
        if has(inside, "DOTS", "COLON", *SIGNS) and has(inside, "COMMA", "COLON", *SIGNS):
            raise unclear(f"the arguments of {name} are not read", bracket)
        return [self.term(item) for item in split(inside, {"COMMA"})]

    def _bare_argument(self, nodes: Nodes, start: int, name: str) -> tuple[Term, int]:
        """One fraction or one further function, or a run of numbers and letters."""
        first = at(nodes, start)
        argument, place = self._factor(nodes, start)
        if argument is ONE and at(nodes, place).kind == "SLASH" and name in _LOGARITHMS:  # nobody writes log 1
            bottom, place = self._denominator(nodes, start, place)
            return argument / bottom, place
        is_run = first.kind in ("NAME", "NUMBER") and argument.op not in ("apply", "P")
        while is_run and (node := at(nodes, place)).kind == "NAME" and node.gap != SET_APART:
            factor, place = self._factor(nodes, place)
            if factor.op not in ("variable", "pi", "e", "pow") or node.gap != TOUCHING and argument.op != "number":
                raise unclear(f"it is unclear where the argument of {name} ends", nodes[start - 1], node)
            argument *= factor
        following = at(nodes, place)
        if following.kind == "SLASH" or is_run and is_bracket(following) and following.gap != SET_APART:
            raise unclear(f"it is unclear where the argument of {name} ends", nodes[start - 1], following)
        return argument, place


def _may_be_inside(suffix: Node, argument: Nodes) -> bool:
    """In print, log(1 + x)^n is as often the logarithm of a power. With a number, it is a power of the logarithm."""
    is_raised = suffix.kind in ("SUP", "BANG") and len(argument) > 1
    return is_raised and (not key(suffix.children).isdigit() or has(argument, "FRACTION"))


def _negated(term: Term) -> Term:
    """-ab is (-a)b, as it is typed."""
    return call(term.op, _negated(term.left), term.right) if term.op in ("mul", "div") else -term


def _check_neighbours(nodes: Nodes, place: int) -> None:
    """Refuse two factors side by side that may not be meant as a product."""
    left, right = nodes[place - 1], nodes[place]
    if (
        right.kind == "NUMBER"
        and left.kind in ("NUMBER", "BRACKET")
        and at(nodes, place + 1).kind not in _OPENS_OPERAND | {"SUP", "SUB"}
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


def _multiplied(factors: Sequence[Term | None], nodes: Nodes) -> Term:
    if None in factors:
        place = factors.index(None)
        before, after = ([it for it in side if it] for side in (factors[:place], factors[place + 1 :]))
        run = run_between(before, after) if factors.count(None) == 1 else None
        if not run or run.last is None:
            raise unclear("these dots are not read", nodes[0], nodes[-1])
        factors = [*before[: -run.before], run.bound("prod"), *after[run.after :]]
    return reduce(Term.__mul__, [factor for factor in factors if factor])


def _without_dots(items: Sequence[tuple[bool, Term | None]], nodes: Nodes) -> list[tuple[bool, Term]]:
    written = [(is_subtracted, term) for is_subtracted, term in items if term]
    if len(written) == len(items):
        return written
    place = [term for _, term in items].index(None)
    sign = items[place][0]
    before, after = (
        [term for _, term in takewhile(lambda item: item[0] == sign, side)]
        for side in (written[:place][::-1], written[place:])
    )
    is_whole = len(written) + 1 == len(items) and (after or place == len(written))
    if is_whole and not run_between(before[::-1], after) and (run := run_between(after[::-1], before)):  # it runs down
        return [*written[: place - run.after], (sign, run.bound("sum")), *written[place + run.before :]]
    if not (run := run_between(before[::-1], after) if is_whole else None):
        raise unclear("these dots are not read", nodes[0], nodes[-1])
    return [*written[: place - run.before], (sign, run.bound("sum")), *written[place + run.after :]]
