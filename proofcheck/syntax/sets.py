"""Parse trees to domains: ranges of integers, intervals, named sets, and the sets that are made from them."""

import math
import re
from collections.abc import Sequence

from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.language.operators import APPROACH, DOMAIN
from proofcheck.kernel.language.terms import LINE, MINUS_OO, ONE, OO, ZERO, Term, call, interval, variable

from .functions import Build
from .nodes import Node, error, members
from .scope import Scope

ENDLESS = variable("infinity")  # ends a range until domains.py replaces it; typed, the word is no name
UNREAD_SET = "this set is not read; write an interval, a range of integers, or N, Z or R"
_SETS = {
    "": "R R_bb",
    ">= 0": "R_bb_p R_p R_bb_ge_0",
    "> 0": "R_bb_pp R_bb_gt_0 R_bb_star_p",
    "!= 0": "R_bb_star",
    "integer": "Z Z_bb",
    "integer, >= 0": "N N_bb N_bb_0 N_0 Z_bb_ge_0",
    "integer, >= 1": "N_bb_star N_star N_bb_p N_bb_sup_p N_bb_gt_0 N_bb_ge_1 N_bb_1 Z_bb_sup_p Z_bb_gt_0 Z_bb_ge_1",
}
_NAMED_SETS = {name: facts for facts, names in _SETS.items() for name in names.split()}
_AS_DOMAINS = {
    "": LINE,
    ">= 0": interval(ZERO, OO, ("<=", "<")),
    "> 0": interval(ZERO, OO),
    "integer, >= 1": call("onwards", ONE),
}


def named_set(where: Node, scope: Scope) -> str | None:
    """What N, Z or R says of a member, unless the letter is in use for something else."""
    is_own = where.text in scope.lets or where.text in scope.names and "_bb" not in where.text
    return None if where.kind != "NAME" or is_own else _NAMED_SETS.get(where.text)


def infinity(node: Node) -> int:
    """1 or -1 for an infinity, and 0 for anything else."""
    kinds = [part.kind for part in node.children] if node.kind == "product" else [node.kind]
    return 1 if kinds in (["INFINITY"], ["PLUS", "INFINITY"]) else -1 if kinds == ["MINUS", "INFINITY"] else 0


def end(node: Node, scope: Scope, build: Build) -> Term:
    """Of an interval, or of a limit."""
    return {1: OO, -1: MINUS_OO}.get(infinity(node)) or build(node, scope)


def integers(node: Node, scope: Scope, build: Build) -> tuple[Term, Term | None] | None:
    """The ends of `a..b`, `[K]` or `{a, ..., b}`. There may be no upper end."""
    if node.kind == "range":
        lower, _, upper = node.children
        return build(lower, scope), None if infinity(upper) > 0 else build(upper, scope)
    if node.kind != "bracket":
        return None
    pair, inside = node.children[0].text, members(node)
    if len(inside) == 1 and inside[0].kind == "range":
        return integers(inside[0], scope, build)
    if len(inside) == 1 and pair in ("[]", "⟦⟧"):
        return ONE, build(inside[0], scope)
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


def is_interval(node: Node) -> bool:
    is_pair = node.kind == "bracket" and len(members(node)) == 2
    return is_pair and node.children[0].text in ("()", "[]", "(]", "[)")


def between(ends: Sequence[Term]) -> Term:
    """Of a typeset integral: the open interval if its ends are plainly in order."""
    if len(ends) != 2 or ends[0] is OO or ends[1] is MINUS_OO:
        raise Rejected("an integral has two limits, and does not run down from infinity")
    lower, upper = ends
    is_ordered = lower is MINUS_OO or upper is OO or _is_below(_roughly(lower), _roughly(upper))
    return interval(lower, upper) if is_ordered else call("oriented", lower, upper)


def _is_below(a: float, b: float) -> bool:
    return a < b and not math.isclose(a, b)


def _roughly(term: Term) -> float:
    """The value of a small number or a multiple of a constant; otherwise nan."""
    match term.op, term.args:
        case "number", _ if term.value.height_bits() < 60:
            return float(term.value)
        case "pi" | "e", _:
            return math.pi if term.op == "pi" else math.e
        case "neg", (x,):
            return -_roughly(x)
        case "mul" | "div", (x, y) if y is not ZERO and term.size < 8:
            return _roughly(x) * _roughly(y) if term.op == "mul" else _roughly(x) / (_roughly(y) or math.nan)
    return math.nan


def domain(node: Node, scope: Scope, build: Build) -> Term:
    if (ends := integers(node, scope, build)) and (ends[1] or scope.evaluates):
        return call("range", ends[0], ends[1]) if ends[1] else call("onwards", ends[0])
    if node.kind in ("NAME", "entry"):
        name = node.text or node.children[0].text
        if not re.match("[NZRQ]_bb", name) and (name not in scope.lets or scope.lets[name].body.sort == DOMAIN):
            indices = members(node.children[1]) if node.kind == "entry" else ()
            return Term("space", tuple(build(index, scope) for index in indices), name)
    if scope.evaluates and (found := _infinite_or_made(node, scope, build)):
        return found
    raise error(f"an index runs over a..b{', an interval' * scope.evaluates} or over a named set", node)


def _infinite_or_made(node: Node, scope: Scope, build: Build) -> Term | None:
    if node.kind in ("form", "binder", "call") and (made := build(node, scope)).sort in (DOMAIN, APPROACH):
        return made
    if is_interval(node):
        lower, upper = (end(member, scope, build) for member in members(node))
        opening, closing = node.children[0].text[0], node.children[0].text[1]
        is_open = (opening == "(" or lower is MINUS_OO, closing == ")" or upper is OO)
        return Term("interval", (lower, upper), tuple("<" if it else "<=" for it in is_open))
    facts = named_set(node, scope)
    return None if facts is None else _AS_DOMAINS.get(facts)
