"""Parse trees to conditions: chains, intervals, sets of numbers, and lists of names that share one."""

from collections.abc import Container, Sequence
from functools import reduce
from operator import mul

from proofcheck.kernel.algebra.signs import MIRRORED
from proofcheck.kernel.language.printer import show
from proofcheck.kernel.language.terms import EXTENDED, ONE, ZERO, Term, bind, call, links, rational, relation, subterms

from .expressions import ENDLESS, binding, build, domain, integers, members
from .nodes import TOUCHING, Node, ambiguous, at, error
from .scope import Scope

UNREAD_SET = "this set is not read; write an interval, a range of integers, or N, Z or R"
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


def read(trees: Sequence[Node], scope: Scope, indices: Container[str], typeset: bool) -> list[Term]:
    """The conditions of a statement, from one tree for each `for`."""
    lists = [[part for part in tree.children if part.kind != "FOR"] for tree in trees]
    for word in (part for parts in lists[:-1] for part in parts if part.kind == "OR"):
        raise error("'or' may join two statements here; write one statement at a time", word)
    groups = [
        _group(parts, scope, indices if tree.children[0].text == "forall" else ()) for tree, parts in zip(trees, lists)
    ]
    found = [condition for group in groups for conditions in group for condition in conditions]
    for parts, group in zip(lists, groups):
        _refuse_shared_bounds(parts, group, found, typeset)
    return [condition for group in groups for conditions in group for condition in conditions]


def _fact(clause: Node) -> Node:
    return next(part for part in clause.children if part.kind != "QUALITY")


def _group(parts: Sequence[Node], scope: Scope, indices: Container[str] = ()) -> list[list[Term]]:
    """The conditions of each clause. A name that stands alone shares those of the clause after it.

    But one of the `indices` shares only with another: `for all i, p_i > 0` does not make i positive.
    """
    if any(part.kind == "OR" for part in parts):
        return [[_either(parts, scope)]]
    result: list[list[Term]] = []
    waiting: list[Node] = []
    leading: list[Node] = []  # as in "integers m, n"
    for place in range(0, len(parts), 2):
        clause, fact = parts[place], _fact(parts[place])
        last = place == len(parts) - 1
        qualities = leading + [part for part in clause.children if part.kind == "QUALITY"]
        is_index = any(node.text in indices for node in (fact, *fact.children[:1]))
        if waiting and not is_index and all(name.text in indices for name in waiting):
            result[-1] += [made for name in waiting for made in _clause(name, [], leading, scope)]
            qualities, waiting, leading = qualities[len(leading) :], [], []
        if fact.kind in ("NAME", "entry") and clause.children[-1] is fact and not last:
            waiting, leading = [*waiting, fact], qualities
            result.append([])
            continue
        if fact.kind in ("NAME", "entry") and not qualities and any(result) and fact.text not in indices:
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
        inner = _group(parts[6:-1], binding(parts[2], scope))
        return [bind("all", parts[2].text, _every(parts[4], scope), body) for made in inner for body in made]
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


def _every(where: Node, scope: Scope) -> Term:
    """The domain of an `all`, which unlike that of a sum may have no end."""
    facts = _named_set(where, scope) if where.kind == "NAME" else None
    if facts and facts.startswith("integer, "):
        return Term("range", (ONE if facts.endswith("1") else ZERO, ENDLESS))
    if where.kind == "range" and _infinity(where.children[2]) > 0:
        return Term("range", (build(where.children[0], scope), ENDLESS))
    ends = integers(where, scope)
    return Term("range", (ends[0], ENDLESS)) if ends and not ends[1] else domain(where, scope)


def _named_set(where: Node, scope: Scope) -> str | None:
    """What N, Z or R says of a member, unless the letter is in use for something else."""
    return None if where.text in scope.names and "_bb" not in where.text else _NAMED_SETS.get(where.text)


def _either(parts: Sequence[Node], scope: Scope) -> Term:
    """`a >= b or c >= d` as max(a - b, c - d) >= 0. That is exact if both are alike, and defined everywhere."""
    word = next(part for part in parts if part.kind == "OR")
    if any(part.kind != "OR" for part in parts[1::2]):
        raise error("it is unclear how far this 'or' reaches; check each case as a statement of its own", word)
    cases = [[link for made in _group([part], scope)[0] for link in links(made)] for part in parts[::2]]
    every = [link for case in cases for link in case]
    signs = {link.sign.replace("<", ">") if link.op == "chain" and _is_total(link) else "" for link in every}
    if not all(cases) or signs not in ({">"}, {">="}, {"=="}) or signs == {"=="} and len(every) > len(cases):
        raise error("this 'or' is not read; check each case as a statement of its own", word)
    margins = [[_margin(link) for link in case] for case in cases]
    least = [call("min", *case) if case[1:] else case[0] for case in margins]
    return relation(reduce(mul, least) if signs == {"=="} else call("max", *least), signs.pop(), 0)


def _margin(link: Term) -> Term:
    high, low = link.sides[::-1] if link.sign in _BELOW else link.sides
    return high if low is ZERO else -low if high is ZERO else high + low.argument if low.op == "neg" else high - low


def _is_total(link: Term) -> bool:
    for part in subterms(*link.sides):
        by_number = part.op in ("div", "pow") and part.right.op == "number" and part.right is not ZERO
        is_safe = by_number and (part.op == "div" or part.right.value.q == 1)
        if (
            not is_safe
            and part.args
            and part.op not in ("add", "sub", "mul", "neg", "abs", "exp", "min", "max", "entry")
        ):
            return False
    return True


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
    if where.kind == "NAME" and (facts := _named_set(where, scope)) is not None:
        return _facts(subject, facts)
    if where.text in ("R_bb_sup_p", "Z_bb_p"):
        raise ambiguous(relation(subject, ">", 0), relation(subject, ">=", 0), where, where)
    if ends := integers(where, scope):
        return [Term("integer", (subject,)), *_between(ends[0], ("<=", "<="), subject, ends[1])]
    pair, inside = (where.children[0].text, members(where)) if where.kind == "bracket" else ("", ())
    if pair == "{}":
        values = [build(member, scope) for member in inside]
        if values[1:] and values in ([rational(low + step) for step in range(len(values))] for low in (0, 1)):
            return [Term("integer", (subject,)), *_between(values[0], ("<=", "<="), subject, values[-1])]
        return [relation(reduce(mul, [subject - value for value in values]), "==", 0)]
    if pair in ("()", "[]", "(]", "[)") and len(inside) == 2:
        low = None if _infinity(inside[0]) < 0 else build(inside[0], scope)
        high = None if _infinity(inside[1]) > 0 else build(inside[1], scope)
        return _between(low, ["<" if end in "()" else "<=" for end in pair], subject, high)
    if where.kind == "NAME" and "_bb" not in where.text and subject.op == "variable":
        return [Term("member", (subject, domain(where, scope)))]  # which only an index may be; see quantifiers.py
    raise error(UNREAD_SET, where)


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
        if p is q or p.op != "variable" or q.op != "variable" or _fact(parts[2 * last]).kind != "claim":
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
