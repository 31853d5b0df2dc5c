"""Parse trees to conditions: chains, intervals, sets of numbers, and lists of names that share one."""

from collections.abc import Sequence
from functools import reduce
from operator import mul

from proofcheck.kernel.algebra.signs import MIRRORED
from proofcheck.kernel.language.printer import show
from proofcheck.kernel.language.terms import EXTENDED, ONE, ZERO, Term, links, relation, subterms

from .expressions import ambiguous, binding, build, domain, integers, members
from .nodes import TOUCHING, Node, at, descend, error
from .scope import Scope

_BELOW = ("<", "<=")
_QUALITIES = {"positive": "> 0", "nonnegative": ">= 0", "negative": "< 0", "natural": "integer, >= 0", "real": ""}
_QUALITIES |= {"integer": "integer", "integers": "integer", "reals": ""}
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


def chain(parts: Sequence[Node], scope: Scope) -> Term:
    for before, side in zip(parts[:-4:2], parts[2:-2:2]):  # as in x > 0 y > 0
        kinds = [factor.kind for factor in side.children]
        if before.kind == "NAME" and kinds == ["NUMBER", "NAME"] and side.children[1].gap != TOUCHING:
            raise error("a comma or a * is missing here", side)
    return Term("chain", tuple([build(side, scope) for side in parts[::2]]), tuple([sign.text for sign in parts[1::2]]))


def read(trees: Sequence[Node], scope: Scope) -> list[Term]:
    """The conditions of a statement, from one tree for each `for`."""
    groups = [_group(tree.children, scope) for tree in trees]
    found = [condition for group in groups for conditions in group for condition in conditions]
    for tree, group in zip(trees, groups):
        _refuse_shared_bounds(tree.children, group, found)
    return [condition for group in groups for conditions in group for condition in conditions]


def _fact(clause: Node) -> Node:
    return next(part for part in clause.children if part.kind != "QUALITY")


def _group(parts: Sequence[Node], scope: Scope) -> list[list[Term]]:
    """The conditions of each clause. A name that stands alone shares those of the clause after it."""
    result: list[list[Term]] = []
    waiting: list[Node] = []
    leading: list[Node] = []  # as in "integers m, n"
    for place in range(0, len(parts), 2):
        clause, fact = parts[place], _fact(parts[place])
        last = place == len(parts) - 1
        qualities = leading + [part for part in clause.children if part.kind == "QUALITY"]
        if fact.kind in ("NAME", "entry") and clause.children[-1] is fact and not last:
            waiting, leading = [*waiting, fact], qualities
            result.append([])
            continue
        if fact.kind in ("NAME", "entry") and not qualities and any(result):
            raise error(f"{show(build(fact, scope))} is given no condition", fact)
        if waiting and fact.kind == "claim" and (leading or at(parts, place - 1).kind == "AND"):
            raise error("it is unclear which names this condition covers; give each its own", waiting[0], fact)
        result.append(_clause(fact, waiting, qualities, scope))
        waiting, leading = [], []
    return result


def _clause(fact: Node, others: Sequence[Node], qualities: Sequence[Node], scope: Scope) -> list[Term]:
    parts = fact.children
    if fact.kind == "EXTENDED" or fact.kind == "binder" and parts[0].kind == "ALL":
        if others or qualities:
            raise error("a condition is missing here", (*others, *qualities)[0])
        if fact.kind == "EXTENDED":
            return [EXTENDED]
        inner = _group([parts[6]], binding(parts[2], scope))[0]
        return [Term("all", (domain(parts[4], scope), body), parts[2].text) for body in inner]
    if fact.kind == "claim":
        subjects = [side for side in parts[::2] if side.kind in ("NAME", "entry")]
        if others and parts[0] not in subjects or qualities and len(subjects) != 1 and parts[0] not in subjects:
            raise error("it is unclear which names this condition covers; give each its own", (*others, fact)[0], fact)
        subjects = [*others, *subjects[:1]]
        found = [made for first in (*others, parts[0]) for made in _bounds([first, *parts[1:]], scope)]
    elif fact.kind == "member":
        subjects, where = [*others, parts[0]], parts[2]
        if parts[0].kind == "bracket" and where.kind in ("raised", "power"):  # (p, q) in [0, 1]^2
            subjects, where = [*others, *members(parts[0])], where.children[0]
        found = [made for subject in subjects for made in _member(build(subject, scope), where, scope)]
    elif qualities or fact.kind in ("NAME", "entry"):
        subjects, found = [*others, fact], []
    else:
        raise error("a condition needs a relation, such as x > 0; write decimals with a point", fact)
    facts = ", ".join(_QUALITIES[quality.text] for quality in qualities)
    return [made for subject in subjects for made in _facts(build(subject, scope), facts)] + found


def _facts(subject: Term, facts: str) -> list[Term]:
    return [
        Term("integer", (subject,)) if fact == "integer" else relation(subject, fact[:-2], int(fact[-1]))
        for fact in facts.split(", ")
        if fact
    ]


def _infinity(node: Node) -> int:
    """1 or -1 for an infinity, and 0 for anything else."""
    kinds = [part.kind for part in node.children] if node.kind == "product" else [node.kind]
    return 1 if kinds in (["INFINITY"], ["PLUS", "INFINITY"]) else -1 if kinds == ["MINUS", "INFINITY"] else 0


def _bounds(parts: Sequence[Node], scope: Scope) -> list[Term]:
    """A chain, without an end such as `< inf` that says nothing."""
    if _infinity(parts[-1]) == (1 if parts[-2].text in _BELOW else -1) and parts[-2].text[0] in "<>":
        parts = parts[:-2]
    if len(parts) > 1 and _infinity(parts[0]) == (-1 if parts[1].text in _BELOW else 1) and parts[1].text[0] in "<>":
        parts = parts[2:]
    return [chain(parts, scope)] if len(parts) > 1 else []


def _between(low: Term | None, signs: Sequence[str], subject: Term, high: Term | None) -> list[Term]:
    if low and high:
        return [Term("chain", (low, subject, high), tuple(signs))]
    return [relation(subject, MIRRORED[signs[0]], low)] if low else [relation(subject, signs[1], high)] if high else []


def _member(subject: Term, where: Node, scope: Scope) -> list[Term]:
    if where.kind == "NAME" and where.text in _NAMED_SETS and where.text not in scope.names - {"R_bb", "Z_bb", "N_bb"}:
        return _facts(subject, _NAMED_SETS[where.text])
    if where.text in ("R_bb_sup_p", "Z_bb_p"):
        raise ambiguous(relation(subject, ">", 0), relation(subject, ">=", 0), where, where)
    if ends := integers(where, scope):
        return [Term("integer", (subject,)), *_between(ends[0], ("<=", "<="), subject, ends[1])]
    pair, inside = (where.children[0].text, members(where)) if where.kind == "bracket" else ("", ())
    if pair == "{}":
        values = [build(member, scope) for member in inside]
        if values == [ZERO, ONE]:
            return [Term("integer", (subject,)), *_between(ZERO, ("<=", "<="), subject, ONE)]
        return [relation(reduce(mul, [subject - value for value in values]), "==", 0)]
    if pair in ("()", "[]", "(]", "[)") and len(inside) == 2:
        low = None if _infinity(inside[0]) < 0 else build(inside[0], scope)
        high = None if _infinity(inside[1]) > 0 else build(inside[1], scope)
        return _between(low, ["<" if end in "()" else "<=" for end in pair], subject, high)
    raise error("this set is not read; write an interval, a range of integers, or N, Z or R", where)


def _refuse_shared_bounds(parts: Sequence[Node], group: list[list[Term]], found: Sequence[Term]) -> None:
    """`0 < p, q < 1` may put both names in (0, 1), or give each one bound."""
    for first, made in enumerate(group[:-1]):
        last = next((place for place in range(first + 1, len(group)) if len(parts[2 * place].children[0].children)), 0)
        if not last or len(made) != 1 or not group[last] or made[0].op != "chain" or group[last][-1].op != "chain":
            continue
        left, right = made[0], group[last][-1]
        if len(left.args) + len(right.args) > 4 or not left.label[0][0] == right.label[0][0] in "<>":
            continue
        (low, p), (q, high) = left.args, right.args
        if p is q or p.op != "variable" or q.op != "variable" or _fact(parts[2 * last]).kind != "claim":
            continue
        others = [
            link for other in found if other not in (left, right) and other.op == "chain" for link in links(other)
        ]
        if last == first + 1 and (low.free or high.free or any(p in link.args or q in link.args for link in others)):
            continue
        made[0] = relation(p, MIRRORED[left.label[0]], low)  # so that the echo is beyond doubt
        if parts[2 * first + 1].kind == "COMMA":
            both = ", ".join(show(Term("chain", (low, name, high), left.label + right.label)) for name in (p, q))
            raise ambiguous(f"'{both}'", f"'{show(made[0])}, {show(right)}'", parts[2 * first], parts[2 * last])


def quantify(conditions: Sequence[Term], trees: Sequence[Node], claim: Term | None) -> list[Term]:
    """Read `p_i >= 0, i in [N]` as holding for every i, when i is the index of a sum and is free nowhere else."""
    entries = [node for node in descend(trees) if node.kind == "entry" and node.children[0].note == "subscript"]
    bound = {term.label for term in subterms(*conditions, *filter(None, [claim])) if term.op == "sum"}
    result = list(conditions)
    for name in descend(entries):
        index = name.text
        about = [condition for condition in result if index in condition.free]
        if name.kind != "NAME" or index not in bound or not about or claim and index in claim.free:
            continue
        symbol = Term("variable", (), index)
        ranges = [term for term in about if term.label == ("<=", "<=") and term.args[1] is symbol]
        if not ranges:
            raise error(f"say which {index} this condition is for, as in {index} \\in [N]", name)
        over = Term("range", ranges[0].args[::2])
        result = [
            Term("all", (over, condition), index) if condition in about else condition
            for condition in result
            if condition not in (ranges[0], Term("integer", (symbol,)))
        ]
    return result
