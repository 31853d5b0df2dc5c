"""Parse trees to terms. Wherever two careful readers could differ, the text is refused with both readings."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import partial, reduce

from flint import fmpq, fmpz

from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.language.printer import show
from proofcheck.kernel.language.terms import (
    OO,
    PI,
    ZERO,
    E,
    Term,
    bind,
    call,
    rational,
    substitute,
    subterms,
    total,
)

from .clauses import NO_NUMBER, Clauses
from .errors import MAX_LENGTH, past_limit
from .functions import applied, root
from .nodes import Node, ambiguous, at, error, members
from .products import Product
from .scope import Scope
from .sets import domain

LONG_SUM = 400  # a longer one is bracketed in halves, to stay within the kernel's limit on depth
_BINDERS = {"max": "maximum", "min": "minimum", "independent": "independent_family"}
_COUNTERS = ("i", "j", "k", "m", "n", "t", "N", "T")
_ENCLOSING = {"||": "abs", "⌊⌋": "floor", "⌈⌉": "ceil"}


def build(node: Node, scope: Scope) -> Term:
    try:
        term = _build(node, scope)
    except Rejected as refusal:
        reason = str(refusal)
        if reason.startswith("wrong arguments") and node.kind != "form":
            reason = NO_NUMBER
        raise error(reason, node) from None
    scope.places.setdefault(term, node)
    return term


def _build(node: Node, scope: Scope) -> Term:
    parts = node.children
    match node.kind:
        case "NUMBER":
            return number(node)
        case "NAME":
            return _name(node, scope)
        case "expression":
            return _sum(parts, scope)
        case "product" | "function" | "big_sum" | "RADICAL":
            return Product(parts if node.kind == "product" else [node], scope, build).read()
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
            return applied(parts[:-1], _arguments(parts[0], parts[-1], scope), scope, build)
        case "entry":
            indices = _arguments(parts[0], parts[1], scope)
            let = scope.lets.get(parts[0].text)
            if let and not let.parameters:  # `let eta_t = 1/t`, at another t
                return substitute(let.body, {let.name[-1]: indices[0]})
            if let:
                return applied(parts[:1], indices, scope, build)
            return Term("entry", tuple(indices), parts[0].text)
        case "stacked":
            top, bottom = build(parts[2], scope), build(parts[5], scope)
            return top / bottom if parts[0].kind == "FRACTION" else call("binomial", top, bottom)
        case "root":
            degree, body = build(parts[2], scope), build(parts[5], scope)
            return root(degree, body, node)
        case "binder" if parts[0].kind == "ALL":
            return Clauses(scope, build, nested=True).quantified(node)[0]
        case "binder":
            body = build(parts[6], scope.under(parts[2].text))
            return _bound(parts[0].text, parts[2], domain(parts[4], scope, build), body)
        case "form":
            from .forms import Form  # most statements start faster without it

            return Form(node, scope, build).read()
        case "at":
            return reduce(partial(call, "at"), [build(part, scope) for part in (parts[0], *members(parts[2]))])
        case "INFINITY":
            raise error("infinity is no real number; it may only end an interval", node)
    raise error("dots leave terms to be guessed; write a sum such as sum(i in 1..n, x[i])", node)


def _arguments(head: Node, bracket: Node, scope: Scope) -> list[Term]:
    """A definition may be given a defined family that lacks its last indices, as M does in KL(M, Q)."""
    arguments = []
    for member in members(bracket):
        let = scope.lets.get(member.text or at(member.children, 0).text) if member.kind in ("NAME", "entry") else None
        indices = members(member.children[1]) if member.kind == "entry" else ()
        if head.text in scope.lets and let and let.is_family and len(indices) < len(let.parameters):
            arguments.append(let.at(*(build(index, scope) for index in indices)))
        else:
            arguments.append(build(member, scope))
    return arguments


def number(node: Node) -> Term:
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
        return applied([node], [], scope, build)
    if not scope.in_paper and re.match("[NZQRC]_bb", node.text) and node.text not in scope.names:
        raise error("this set is no number; write a member as in n \\in \\mathbb{N}", node)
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
            inside = applied(head, [build(member, scope) ** exponent], scope, build)
            raise ambiguous(inside, f"({show(build(base, scope))})^{show(exponent)}", node, node)


def _factorial(node: Node, scope: Scope) -> Term:
    inner = node.children[0]
    term = build(inner, scope)
    if inner.kind == "factorial":
        raise ambiguous("a double factorial", call("factorial", term), node, node)
    if inner.kind == "call" and term.op in ("ln", "log2"):
        raise ambiguous(call("factorial", term), call(term.op, call("factorial", term.argument)), node, node)
    return call("factorial", term)


def _bound(word: str, index: Node, over: Term, body: Term) -> Term:
    """A sum or an integral. If its body lacks the index but has `xi`, pasting has flattened a subscript."""
    if index.text in ("e", "pi"):
        raise error(f"{index.text} is a constant; give the index another name", index)
    if index.text not in body.free:
        names = body.free | {part.op for part in subterms(body) if part is PI}
        if flat := sorted(name for name in names if len(name) == 2 and name[1] == index.text):
            raise error(f"{flat[0]} could be one number or the entry {flat[0][0]}[{index.text}]; write the one", index)
    op = "series" if word == "sum" and over.op == "onwards" else _BINDERS.get(word, word)
    if op == "limit" and over is call("towards", OO) and _is_sequence(body, index.text):
        over = call("onwards", _safe_start(body, index.text))
    if op in ("maximum", "minimum") and over.op in ("onwards", "interval"):
        op = "sup" if word == "max" else "inf"
        if over.label != ("<=", "<=") or not _is_continuous(body, index.text):
            raise error(f"over this set there may be no {_BINDERS[word]}; write {op}", index)
    return bind(op, index.text, over, body)


def _is_sequence(body: Term, index: str) -> bool:
    """Whether the n of a limit is an integer, where that matters: it counts, or the body oscillates with it."""
    varying = [part for part in subterms(body) if index in part.free]
    if any(part.op in ("range", "onwards") for part in varying):
        return True
    bases = [part.base for part in varying if part.op == "pow" and index not in part.base.free]
    may_be_negative = any(base.op not in ("number", "e", "pi") for base in bases)
    if index in ("n", "m", "k", "j") and any(part.op in ("sin", "cos", "tan", "floor", "ceil") for part in varying):
        return True
    return index in _COUNTERS and (may_be_negative or any(part.op == "entry" for part in varying))


def _safe_start(body: Term, index: str) -> int:
    """A sequence must be defined from its start, which may be put past the poles of 1/ln(n) and 1/(n - 5)."""
    varying = [part for part in subterms(body) if index in part.free]
    tight = [part.args[-1] for part in varying if part.op in ("div", "ln", "log2", "sqrt")]
    risky = [part for part in subterms(*tight) if part.op in ("sub", "ln", "log2") and index in part.free]
    numbers = [int(part.value.ceil()) for part in subterms(*risky) if part.op == "number"]
    return max([1, *numbers]) + 2 if risky else 1


def _is_continuous(body: Term, index: str) -> bool:
    """Whether it plainly is, wherever it is defined, and so attains its bounds on a closed interval."""
    varying = [part for part in subterms(body) if index in part.free]
    jumps = any(part.op in ("floor", "ceil", "binomial", "rel_entr") or not part.operator.scalar for part in varying)
    powers = [part for part in varying if part.op == "pow" and index in part.exponent.free]
    return not jumps and all(part.base is E or part.base.op == "number" and part.base is not ZERO for part in powers)


def _sum(parts: Sequence[Node], scope: Scope) -> Term:
    terms, signs = [build(part, scope) for part in parts[::2]], parts[1::2]
    reached: dict[str, Node] = {}
    for part, term in zip(parts[::2], terms):
        if escaped := sorted(term.free & reached.keys()):
            word = reached[escaped[0]].children[0].text.replace("prod", "product")
            raise error(f"it is unclear whether the {word} over {escaped[0]} reaches this term; add brackets", part)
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
