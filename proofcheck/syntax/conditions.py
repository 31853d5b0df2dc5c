"""A statement's lists of conditions."""

from collections.abc import Container, Sequence

from proofcheck.kernel.algebra.signs import MIRRORED
from proofcheck.kernel.language.printer import show
from proofcheck.kernel.language.terms import Term, links, relation

from .clauses import Clauses, fact_of
from .expressions import build
from .nodes import Node, ambiguous, error
from .scope import Scope


def read(trees: Sequence[Node], scope: Scope, indices: Container[str], typeset: bool) -> list[Term]:
    """The conditions of a statement, from one tree for each `for`."""
    lists = [[part for part in tree.children if part.kind != "FOR"] for tree in trees]
    for parts, following in zip(lists, trees[1:]):
        if following.children[0].text != "where" and (words := [part for part in parts if part.kind == "OR"]):
            raise error("'or' may join two statements here; put brackets round the alternatives", words[0])
    groups = [
        Clauses(scope, build).group(parts, indices if tree.children[0].text == "forall" else ())
        for tree, parts in zip(trees, lists)
    ]
    found = [condition for group in groups for conditions in group for condition in conditions]
    for parts, group in zip(lists, groups):
        _refuse_shared_bounds(parts, group, found, typeset)
    return [condition for group in groups for conditions in group for condition in conditions]


def _refuse_shared_bounds(parts: Sequence[Node], group: list[list[Term]], found: Sequence[Term], typeset: bool) -> None:
    """`0 < p, q < 1` may put both names in (0, 1), or give each one bound. Only `typeset` text shares `q < N` so."""
    for first, made in enumerate(group[:-1]):
        last = next((place for place in range(first + 1, len(group)) if len(parts[2 * place].children[0].children)), 0)
        if not last or len(made) != 1 or not group[last] or made[0].op != "chain" or group[last][-1].op != "chain":
            continue
        left, right = made[0], group[last][-1]
        if len(left.sides) + len(right.sides) > 4 or not left.sign[0] == right.sign[0] in "<>":
            continue
        (low, p), (q, high) = left.sides, right.sides
        if p is q or p.op != "variable" or q.op != "variable" or fact_of(parts[2 * last]).kind != "claim":
            continue
        others = [
            link for other in found if other not in (left, right) and other.op == "chain" for link in links(other)
        ]
        is_apart = low.free or high.free or any(p in link.sides or q in link.sides for link in others)
        may_share = typeset and not low.free and not p.free & high.free and not _is_closed(p, q, left.sign, others)
        if last == first + 1 and is_apart and not may_share:
            continue
        made[0] = relation(p, MIRRORED[left.sign], low)  # so that the echo is beyond doubt
        if parts[2 * first + 1].kind == "COMMA":
            both = ", ".join(show(Term("chain", (low, name, high), left.signs + right.signs)) for name in (p, q))
            raise ambiguous(f"'{both}'", f"'{show(made[0])}, {show(right)}'", parts[2 * first], parts[2 * last])


def _is_closed(p: Term, q: Term, sign: str, others: Sequence[Term]) -> bool:
    """Whether another condition gives p or q the bound that sharing would, so that sharing is not meant."""
    ordered = [link.sides if link.sign[0] == sign[0] else link.sides[::-1] for link in others if link.sign[0] in "<>"]
    is_fixed = any(link.sign == "==" and (p in link.sides or q in link.sides) for link in others)
    return is_fixed or any((first is p or last is q) and {first, last} != {p, q} for first, last in ordered)
