"""Factors side by side: how far a quotient, a root, a typeset sum or a function with no brackets reaches."""

from collections.abc import Sequence

from proofcheck.kernel.language.terms import ONE, Term, call

from .functions import Build, applied
from .nodes import SET_APART, TOUCHING, Node, ambiguous, at, descend, error
from .scope import Scope

_EXTREMA = ("max", "min", "sup", "inf")
_OPERATORS = ("TIMES", "SLASH")


def _core(node: Node) -> Node:
    """A factor without its powers and factorials."""
    while node.kind in ("raised", "power", "factorial"):
        node = node.children[0]
    return node


def _is_letter(node: Node) -> bool:
    core = _core(node)
    return core.kind in ("NUMBER", "NAME", "entry")


def _restarts(factor: Node, operator: Node) -> bool:
    return factor.kind == "big_sum" and factor.children[2].text == operator.children[2].text


def _varies(factor: Node, operator: Node) -> bool:
    return any(node.text == operator.children[2].text for node in descend([factor]))


def _refuse_unclear_end(operator: Node, factors: Sequence[Node]) -> None:
    """A last factor without the index is the same inside a sum or outside it, but not so in a product or a maximum."""
    what, index = operator.children[0].text.replace("prod", "product"), operator.children[2].text
    if any(_restarts(factor, operator) for factor in factors) or factors[1:] and not _varies(factors[-1], operator):
        raise error(f"it is unclear where the {what} over {index} ends; add brackets", operator, factors[-1])


class Product:
    """Reads factors left to right, giving each function without brackets its argument."""

    def __init__(self, factors: Sequence[Node], scope: Scope, build: Build) -> None:
        self.factors, self.scope, self.build, self.place = factors, scope, build, 0
        # The function just read and its argument, if that had no brackets.
        self.unclosed: tuple[Node, Term] | None = None

    @property
    def next(self) -> Node:
        return at(self.factors, self.place)

    def _take(self) -> Node:
        self.place += 1
        return self.factors[self.place - 1]

    def _term(self, node: Node) -> Term:
        return self.build(node, self.scope)

    def _applied(self, function: Node, argument: Term) -> Term:
        return applied(function.children, [argument], self.scope, self.build)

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
            inside, outside = (self._applied(function, term) for term in (argument / bottom, argument))
            raise ambiguous(inside, outside / bottom, function, self.factors[self.place - 1])
        return top / bottom

    def _factor(self) -> Term:
        node, self.unclosed = self._take(), None
        if node.kind in ("MINUS", "PLUS"):
            return -self._factor() if node.kind == "MINUS" else self._factor()
        if node.kind not in ("function", "RADICAL", "big_sum"):
            return self._term(node)
        if not self._juxtaposed():
            name = node.text or node.children[0].text
            raise error(f"{name} lacks its argument; put that in brackets", node)
        if node.kind == "function":
            argument = self._argument(node)
            self.unclosed = node, argument
            return self._applied(node, argument)
        if node.kind == "RADICAL":
            return self._root(node)
        return self._big_sum(node)

    def _big_sum(self, node: Node) -> Term:
        """It takes all the factors that are left, as if they stood in the brackets of `sum(i in D, ...)`."""
        word, rest = node.children[0].text, self.factors[self.place :]
        if word in _EXTREMA:  # max_i a_i sum_i b_i is a product of the two
            again = (place for place, factor in enumerate(rest) if place and _restarts(factor, node))
            rest = rest[: next(again, len(rest))]
            rest = rest[:-1] if rest[-1].kind in _OPERATORS else rest
        self.place += len(rest)
        if word == "prod" or word in _EXTREMA:
            _refuse_unclear_end(node, rest)
        if word == "derivative" and rest[1:] and (_core(rest[0]).kind == "bracket" or not _varies(rest[-1], node)):
            raise error("it is unclear how much of this is differentiated; add brackets", node, rest[-1])
        body = Node("product", "", rest[0].start, rest[-1].end, rest)
        return self._term(node._replace(kind="binder", children=[*node.children, body]))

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
            inside, outside = (self._applied(function, term) for term in (argument * rest, argument))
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
            base, exponent = self._term(left.children[0]), self._term(left.children[2])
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
            terms = [self._term(node) for node in (left, right)]
            if all(node.kind == "NUMBER" and node.text.isdigit() for node in (left, *right.children[2::3])):
                raise ambiguous(terms[0] + terms[1], terms[0] * terms[1], left, right)
        closed = left.kind in ("bracket", "call", "NAME", "entry")
        if closed and right.kind == "NUMBER" and (right.gap == TOUCHING or at(self.factors, self.place + 1).kind == ""):
            base, number = self._term(left), self._term(right)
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
