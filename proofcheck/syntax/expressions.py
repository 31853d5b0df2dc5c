"""Parse trees to terms. Wherever two careful readers could differ, the text is refused with both readings."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import reduce
from operator import mul

from flint import fmpq, fmpz

from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.language.operators import OPERATORS
from proofcheck.kernel.language.printer import show
from proofcheck.kernel.language.terms import (
    ONE,
    PI,
    TWO,
    ZERO,
    E,
    Term,
    bind,
    call,
    rational,
    substitute,
    subterms,
    total,
    variable,
)

from .errors import MAX_LENGTH, ReadError, past_limit
from .nodes import SET_APART, TOUCHING, Node, at, descend, error
from .scope import Scope
from .vocabulary import INVERSES

ENDLESS = variable("infinity")  # ends a range until domains.py replaces it; typed, the word is no name
LONG_SUM = 400  # a longer one is bracketed in halves, to stay within the kernel's limit on depth
_DERIVED: dict[str, Callable[..., Term]] = {
    "pow": lambda x, y: x**y,
    "square": lambda x: x**2,
    "acosh": lambda x: call("ln", x + call("sqrt", x**2 - 1)),
    "log10": lambda x: logarithm(x, rational(10)),
    "log1p": lambda x: call("ln", ONE + x),
    "expm1": lambda x: call("exp", x) - ONE,
    "cot": lambda x: call("cos", x) / call("sin", x),
    "sec": lambda x: ONE / call("cos", x),
    "csc": lambda x: ONE / call("sin", x),
    "coth": lambda x: call("cosh", x) / call("sinh", x),
    "sech": lambda x: ONE / call("cosh", x),
}
_ENCLOSING = {"||": "abs", "⌊⌋": "floor", "⌈⌉": "ceil"}
_OPERATORS = ("TIMES", "SLASH")


def logarithm(argument: Term, base: Term) -> Term:
    if base in (E, TWO):
        return call("ln" if base is E else "log2", argument)
    return call("ln", argument) / call("ln", base)


def ambiguous(one: Term | str, other: Term | str, first: Node, last: Node) -> ReadError:
    readings = [reading if isinstance(reading, str) else show(reading) for reading in (one, other)]
    return error(f"this could mean {readings[0]} or {readings[1]}; write the one you mean", first, last)


def members(bracket: Node) -> Sequence[Node]:
    return bracket.children[1:-1:2]


def build(node: Node, scope: Scope) -> Term:
    try:
        return _build(node, scope)
    except Rejected as refusal:
        raise error(str(refusal), node) from None


def _build(node: Node, scope: Scope) -> Term:
    parts = node.children
    match node.kind:
        case "NUMBER":
            return _number(node)
        case "NAME":
            return _name(node, scope)
        case "expression":
            return _sum(parts, scope)
        case "product" | "function" | "big_sum" | "RADICAL":
            return _Product(parts if node.kind == "product" else [node], scope).read()
        case "power":
            return build(parts[0], scope) ** build(parts[2], scope)
        case "signed_power":
            return -build(parts[1], scope) if parts[0].kind == "MINUS" else build(parts[1], scope)
        case "raised":
            exponent = build(parts[1].children[2], scope)
            _refuse_power_of_logarithm(node, exponent, scope)
            return call("exp", exponent) if parts[0].text == "e" else build(parts[0], scope) ** exponent
        case "factorial":
            return _factorial(node, scope)
        case "positive_part":
            inside = members(parts[0]) if parts[0].kind == "bracket" and parts[0].children[0].text == "[]" else parts
            return call("max", build(inside[0] if len(inside) == 1 else parts[0], scope), ZERO)
        case "bracket":
            return _bracket(node, scope)
        case "call":
            return _apply(parts[:-1], [build(member, scope) for member in members(parts[-1])], scope)
        case "entry":
            indices = [build(member, scope) for member in members(parts[1])]
            let = scope.lets.get(parts[0].text)
            if let and not let.parameters:  # `let eta_t = 1/t`, at another t
                return substitute(let.body, {let.name[-1]: indices[0]})
            if let:
                return _apply(parts[:1], indices, scope)
            return Term("entry", tuple(indices), parts[0].text)
        case "stacked":
            top, bottom = build(parts[2], scope), build(parts[5], scope)
            return top / bottom if parts[0].kind == "FRACTION" else call("binomial", top, bottom)
        case "root":
            degree, body = build(parts[2], scope), build(parts[5], scope)
            return _root(degree, body, node)
        case "binder":
            body = build(parts[6], binding(parts[2], scope))
            return _bound(parts[0].text, parts[2], domain(parts[4], scope), body)
        case "INFINITY":
            raise error("infinity is no real number; it may only end an interval", node)
    raise error("dots leave terms to be guessed; write a sum such as sum(i in 1..n, x[i])", node)


def _number(node: Node) -> Term:
    if len(node.text) < 3 and node.text.isdigit():
        return rational(int(node.text))
    digits, _, exponent = node.text.lower().partition("e")
    whole, _, places = digits.partition(".")
    if len(exponent) > 9 or abs(int(exponent or 0)) > MAX_LENGTH:
        raise error(past_limit("the exponent of a number", MAX_LENGTH), node)
    if re.fullmatch("0[0-9][0-9]", node.text):
        raise error("write thousands with no comma or space, and other numbers with no leading zero", node)
    return Term("number", (), fmpq(fmpz(whole + places)) * fmpq(10) ** (int(exponent or 0) - len(places)))


def _name(node: Node, scope: Scope) -> Term:
    if node.text in scope.lets:
        return _apply([node], [], scope)
    return {"pi": PI, "e": E}.get(node.text) or Term("variable", (), node.text)


def _bracket(node: Node, scope: Scope) -> Term:
    if len(members(node)) > 1:
        raise error("a list is no number: write decimals with a point, and a function before its arguments", node)
    inside, pair = build(node.children[1], scope), node.children[0].text
    if pair == "⟦⟧":
        raise error("these brackets are read only as a range of integers", node)
    is_symbol = node.children[1].kind in ("NAME", "NUMBER") and node.children[1].note != "opaque"
    is_symbol &= not (pair == "[]" and node.children[1].text.isdigit())  # which is its own floor
    is_quotient = inside.op == "div" and inside.size == 3 and inside.right.op == "number"
    if pair in ("[]", "{}") and (is_symbol or pair == "[]" and is_quotient):
        raise ambiguous(inside, call("floor", inside) if pair == "[]" else inside - call("floor", inside), node, node)
    return call(_ENCLOSING[pair], inside) if pair in _ENCLOSING else inside


def _refuse_power_of_logarithm(node: Node, exponent: Term, scope: Scope) -> None:
    """In print, log(1 + x)^n is as often the logarithm of a power. With a number, it is a power of the logarithm."""
    base = node.children[0]
    if base.kind == "call" and base.children[0].text in ("ln", "log", "log2") and exponent.free:
        (member, *more), head = members(base.children[-1]), base.children[:-1]
        if not more and member.kind not in ("NAME", "NUMBER", "entry"):
            inside = _apply(head, [build(member, scope) ** exponent], scope)
            raise ambiguous(inside, f"({show(build(base, scope))})^{show(exponent)}", node, node)


def _root(degree: Term, body: Term, node: Node) -> Term:
    """An odd root takes negative numbers, as a power does not."""
    if degree is TWO or degree is rational(3):
        return call("sqrt" if degree is TWO else "cbrt", body)
    power = ONE / degree
    is_odd = degree.op == "number" and degree.value.q == 1 and degree.value.p % 2 == 1
    if body.op == "number" or degree.op == "number" and not is_odd:
        return body**power
    if is_odd and body.op == "neg" and body.argument.op == "number":
        return -(body.argument**power)
    if is_odd:
        return call("max", body, 0) ** power - call("max", -body, 0) ** power
    if body.op == "neg" or degree.op in ("add", "sub") and degree.left.op == "mul" and degree.left.left is TWO:
        raise error("a root of unknown degree takes no negative number; write it as a power, with its sign", node)
    return body**power


def _factorial(node: Node, scope: Scope) -> Term:
    inner = node.children[0]
    term = build(inner, scope)
    if inner.kind == "factorial":
        raise ambiguous("a double factorial", call("factorial", term), node, node)
    if inner.kind == "call" and term.op in ("ln", "log2"):
        raise ambiguous(call("factorial", term), call(term.op, call("factorial", term.argument)), node, node)
    return call("factorial", term)


def _apply(head: Sequence[Node], arguments: Sequence[Term], scope: Scope) -> Term:
    """A function, with its base and power if it has them, applied."""
    name = head[0].text
    scripts = {script.kind: build(script.children[2], scope) for script in head[1:]}
    let = scope.lets.get(name)
    if not let and name in INVERSES and scripts.get("exponent") is -ONE:  # as every textbook has it
        return _apply(
            [head[0]._replace(text=INVERSES[name]), *(s for s in head[1:] if s.kind == "base")], arguments, scope
        )
    count = len(let.parameters) if let else len(OPERATORS[name].takes.rstrip("+")) if name in OPERATORS else 1
    if len(arguments) != count and (let or name not in ("min", "max") or len(arguments) < 2):
        raise error(f"{name} takes {count} argument{'s' * (count != 1)}, not {len(arguments)}", head[0])
    if "base" in scripts and name != "log":
        raise error(f"{name} takes no subscript", head[0], head[-1])
    if let:
        result = substitute(let.body, dict(zip(let.parameters, arguments)))
    elif name == "log":
        result = logarithm(arguments[0], scripts.get("base", scope.log_base))
    else:
        result = _DERIVED[name](*arguments) if name in _DERIVED else call(name, *arguments)
    for script in head[1:]:
        if script.kind == "exponent" and (scripts["exponent"] is -ONE or script.children[2].kind == "bracket"):
            raise ambiguous(result ** scripts["exponent"], f"an inverse or iterate of {name}", head[0], script)
    return result ** scripts["exponent"] if "exponent" in scripts else result


def _bound(op: str, index: Node, over: Term, body: Term) -> Term:
    """A sum or an integral. If its body lacks the index but has `xi`, pasting has flattened a subscript."""
    if index.text not in body.free:
        names = body.free | {part.op for part in subterms(body) if part is PI}
        if flat := sorted(name for name in names if len(name) == 2 and name[1] == index.text):
            raise error(f"{flat[0]} could be one number or the entry {flat[0][0]}[{index.text}]; write the one", index)
    return bind(op, index.text, over, body)


def binding(index: Node, scope: Scope) -> Scope:
    """The scope under a sum, where its index hides a definition of the same name."""
    if index.text not in scope.lets:
        return scope
    return replace(scope, lets={name: let for name, let in scope.lets.items() if name != index.text})


def integers(node: Node, scope: Scope) -> tuple[Term, Term | None] | None:
    """The ends of `a..b`, `[K]` or `{a, ..., b}`. The last may have no upper end."""
    if node.kind == "range":
        return build(node.children[0], scope), build(node.children[2], scope)
    if node.kind != "bracket":
        return None
    pair, inside = node.children[0].text, members(node)
    if len(inside) == 1 and pair in ("[]", "{}", "⟦⟧"):
        if inside[0].kind == "range":
            return integers(inside[0], scope)
        return None if pair == "{}" else (ONE, build(inside[0], scope))
    if len(inside) == 2 and pair == "⟦⟧":
        return build(inside[0], scope), build(inside[1], scope)
    dots = [place for place, member in enumerate(inside) if member.kind == "DOTS"]
    if pair not in ("{}", "[]") or len(dots) != 1 or not 0 < dots[0] >= len(inside) - 2:
        return None
    first = [build(member, scope) for member in inside[: dots[0]]]
    for step, term in enumerate(first[1:], 1):
        numeric = term.op == first[0].op == "number" and term.value == first[0].value + step
        if not numeric and term is not first[0] + step:
            raise error("only a range of consecutive integers is read", node)
    return first[0], build(inside[-1], scope) if inside[-1].kind != "DOTS" else None


def domain(node: Node, scope: Scope) -> Term:
    ends = integers(node, scope)
    if ends and ends[1]:
        return Term("range", (ends[0], ends[1]))
    if node.kind in ("NAME", "entry"):
        name = node.text or node.children[0].text
        if not re.match("[NZRQ]_bb", name) and name not in scope.lets:
            return Term("space", build(node, scope).indices, name)
    raise error("an index runs over a..b or over a named finite set", node)


def _sum(parts: Sequence[Node], scope: Scope) -> Term:
    terms, signs = [build(part, scope) for part in parts[::2]], parts[1::2]
    reached: dict[str, Node] = {}
    for part, term in zip(parts[::2], terms):
        if escaped := sorted(term.free & reached.keys()):
            raise error(f"it is unclear whether the sum over {escaped[0]} reaches this term; add brackets", part)
        reached |= {factor.children[2].text: factor for factor in part.children if factor.kind == "big_sum"}
    if any(sign.kind == "LATTICE" for sign in signs):
        return _lattice(parts, terms)
    if len(terms) > LONG_SUM:
        return total([terms[0], *(term if sign.kind == "PLUS" else -term for sign, term in zip(signs, terms[1:]))])
    result = terms[0]
    for sign, term in zip(signs, terms[1:]):
        result = result + term if sign.kind == "PLUS" else result - term
    return result


def _lattice(parts: Sequence[Node], terms: Sequence[Term]) -> Term:
    ops = [{"+": "add", "-": "sub"}.get(sign.text, sign.text) for sign in parts[1::2]]
    for place, (one, other) in enumerate(zip(ops, ops[1:])):
        if one != other and {one, other} & {"min", "max"}:
            a, b, c = terms[place : place + 3]
            raise ambiguous(call(other, call(one, a, b), c), call(one, a, call(other, b, c)), parts[0], parts[-1])
    if parts[0].kind == "product" and any(
        factor.kind in ("MINUS", "function", "big_sum") for factor in parts[0].children
    ):
        raise error(f"it is unclear how much of this the {ops[0]} takes; add brackets", parts[0], parts[1])
    return call(ops[0], *terms)


def _core(node: Node) -> Node:
    """A factor without its powers and factorials."""
    while node.kind in ("raised", "power", "factorial"):
        node = node.children[0]
    return node


def _is_letter(node: Node) -> bool:
    core = _core(node)
    return core.kind in ("NUMBER", "NAME", "entry")


def _refuse_unclear_end(product: Node, factors: Sequence[Node]) -> None:
    """A last factor without the index is the same inside a sum or outside it, but not so in a product."""
    index = product.children[2].text
    restarts = any(factor.kind == "big_sum" and factor.children[2].text == index for factor in factors)
    if restarts or len(factors) > 1 and all(node.text != index for node in descend(factors[-1:])):
        raise error(f"it is unclear where the product over {index} ends; add brackets", product, factors[-1])


class _Product:
    """Reads factors left to right, giving each function without brackets its argument."""

    def __init__(self, factors: Sequence[Node], scope: Scope) -> None:
        self.factors, self.scope, self.place = factors, scope, 0
        self.unclosed: tuple[Node, Term] | None = (
            None  # the function just read and its argument, if that had no brackets
        )

    @property
    def next(self) -> Node:
        return at(self.factors, self.place)

    def _take(self) -> Node:
        self.place += 1
        return self.factors[self.place - 1]

    def _juxtaposed(self) -> bool:
        return self.next.kind not in ("", *_OPERATORS)

    def read(self) -> Term:
        result = self._factor()
        while self.next.kind:
            if self.next.kind == "SLASH":
                result = self._quotient(result)
            else:
                if self.next.kind == "TIMES":
                    self._take()
                else:
                    self._check_neighbours()
                result = result * self._factor()
        return result

    def _quotient(self, top: Term) -> Term:
        unclosed, slash = self.unclosed, self._take()
        if self.next.kind == "big_sum" and any(factor.kind in _OPERATORS for factor in self.factors[self.place :]):
            raise error("it is unclear where the sum in this denominator ends; add brackets", slash, self.factors[-1])
        bottom = self._factor()
        if self._juxtaposed():
            rest = self._factor()
            raise ambiguous(top / (bottom * rest), top / bottom * rest, slash, self.factors[self.place - 1])
        if unclosed:
            function, argument = unclosed
            inside, outside = (_apply(function.children, [term], self.scope) for term in (argument / bottom, argument))
            raise ambiguous(inside, outside / bottom, function, self.factors[self.place - 1])
        return top / bottom

    def _factor(self) -> Term:
        node, self.unclosed = self._take(), None
        if node.kind in ("MINUS", "PLUS"):
            return -self._factor() if node.kind == "MINUS" else self._factor()
        if node.kind not in ("function", "RADICAL", "big_sum"):
            return build(node, self.scope)
        if not self._juxtaposed():
            name = node.text or node.children[0].text
            raise error(f"{name} lacks its argument; put that in brackets", node)
        if node.kind == "function":
            argument = self._argument(node)
            self.unclosed = node, argument
            return _apply(node.children, [argument], self.scope)
        if node.kind == "RADICAL":
            return self._root(node)
        index = node.children[2]
        if node.children[0].text == "prod":
            _refuse_unclear_end(node, self.factors[self.place :])
        body = _Product(self.factors[self.place :], binding(index, self.scope)).read()
        self.place = len(self.factors)
        return _bound(node.children[0].text, index, domain(node.children[4], self.scope), body)

    def _argument(self, function: Node) -> Term:
        """One fraction, one further function, or a run of numbers and letters."""
        first = self.next
        if first.kind == "big_sum" and any(factor.kind in _OPERATORS for factor in self.factors[self.place :]):
            raise error("it is unclear where this argument ends; add brackets", function, self.factors[-1])
        if first.kind != "stacked" and _core(first).kind == "stacked":
            raise error("it is unclear whether this power is inside the function; add brackets", function, first)
        argument = self._factor()
        if argument is ONE and self.next.kind == "SLASH" and function.children[0].text in ("log", "ln", "log2"):
            return self._quotient(ONE)  # nobody writes log 1
        if _is_letter(first):
            while _is_letter(self.next) and self.next.gap != SET_APART and _core(self.next).note != "opaque":
                self._check_neighbours()
                argument = argument * self._factor()
        elif _core(first).kind != "bracket":
            return argument
        following = _core(self.next).kind
        ended = following in ("function", "call", "big_sum") or following in ("root", "RADICAL") and argument.free
        if self._juxtaposed() and not ended:
            rest = self._factor()
            inside, outside = (_apply(function.children, [term], self.scope) for term in (argument * rest, argument))
            raise ambiguous(inside, outside * rest, function, self.factors[self.place - 1])
        return argument

    def _root(self, sign: Node) -> Term:
        """Pasting loses the bar of a root, so only a bracket shows where it ends."""
        node, root = self.next, "sqrt" if sign.text == "√" else "cbrt"
        body = self._factor()
        if node.kind in ("raised", "power") and body.op == "pow":
            raise ambiguous(call(root, body), call(root, body.base) ** body.exponent, sign, node)
        if node.kind != "bracket" and self._juxtaposed() and self.next.kind != "RADICAL":
            rest = self._factor()
            raise ambiguous(call(root, body * rest), call(root, body) * rest, sign, self.factors[self.place - 1])
        return call(root, body)

    def _check_neighbours(self) -> None:
        """Refuse two factors side by side that may not be meant as a product."""
        left, right = self.factors[self.place - 1], self.next
        core = _core(right)
        if left.kind == "power" and _exponent_may_go_on(left, right):
            base, exponent = build(left.children[0], self.scope), build(left.children[2], self.scope)
            rest = self._factor()
            raise ambiguous(base ** (exponent * rest), base**exponent * rest, left, right)
        following = _core(at(self.factors, self.place + 1))
        if left.kind == following.kind == "NUMBER" and right.text == "x" and right.gap != TOUCHING:
            raise error("this x could be a variable or a sign of multiplication; write *", right)
        if (left.text, core.text) == ("1", "e") and at(self.factors, self.place - 2).kind != "SLASH":
            raise error("this could be a power of ten or a multiple of e; write 1e-3, or e alone", left, right)
        if left.kind == "NUMBER" and core.kind == "NUMBER":
            raise error("two numbers side by side: write * between them, or join their digits", left, right)
        if left.kind == "NUMBER" and right.kind == "stacked" and right.children[0].kind == "FRACTION":
            terms = [build(node, self.scope) for node in (left, right)]
            if all(node.kind == "NUMBER" and node.text.isdigit() for node in (left, *right.children[2::3])):
                raise ambiguous(terms[0] + terms[1], reduce(mul, terms), left, right)
        closed = left.kind in ("bracket", "call", "NAME", "entry")
        if closed and right.kind == "NUMBER" and (right.gap == TOUCHING or at(self.factors, self.place + 1).kind == ""):
            base, number = build(left, self.scope), build(right, self.scope)
            raise ambiguous(base**number, base * number, left, right)


def _exponent_may_go_on(power: Node, following: Node) -> bool:
    """As in e^2x. In x^2(1 - x) and x^2 y it does not."""
    base, _, exponent = power.children
    while exponent.kind in ("power", "signed_power"):
        exponent = exponent.children[-1]
    if exponent.kind == "bracket":
        return False
    if following.gap != TOUCHING:
        return base.text == "e" and power.children[2].kind == "signed_power" and _is_letter(following)
    polynomial = exponent.kind == "NUMBER" and base.text != "e" and base.kind != "NUMBER"
    return not (polynomial and _core(following).kind == "bracket")
