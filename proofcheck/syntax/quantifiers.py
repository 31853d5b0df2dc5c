"""What typed text leaves unsaid about indices: which conditions hold for every index, and what each index runs over."""

from __future__ import annotations

from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from proofcheck.kernel.algebra.signs import MIRRORED
from proofcheck.kernel.language.terms import (
    MINUS_OO,
    ONE,
    OO,
    ZERO,
    Term,
    bind,
    interval,
    links,
    rational,
    subterms,
    variable,
)

from .domains import entries_with_domains, settle_unstated
from .nodes import Node, at, descend, error
from .sets import ENDLESS
from .vocabulary import FILTRATIONS

_UNKNOWN = ("apply", "grad", "E", "P", "Var", "Cov")  # functions of a variable that the statement does not spell out


class Clues(NamedTuple):
    """How the conditions were written."""

    places: dict[str, Node]  # each name that is an index of some entry
    subscripts: set[str]  # those that are written as subscripts
    members: set[str]  # those that are given a set, as by `i in [n]`
    universal: set[str]  # those that follow a `for all`
    trailing: set[str]  # those whose `for all` comes after an entry with them


def clues_in(trees: Sequence[Node]) -> Clues:
    clues = Clues({}, set(), set(), set(), set())
    for tree in trees:
        declaring = at(tree.children, 0).text == "forall"
        for clause in tree.children:
            entries = [node for node in descend([clause]) if node.kind == "entry"]
            declaring = declaring and not entries
            if declaring and clause.kind == "clause":
                declared = _subjects(clause)
                clues.universal.update(declared)
                clues.trailing.update(declared & clues.places.keys())
            if clause.kind == "clause" and clause.children[0].kind == "member":
                clues.members.update(_subjects(clause))
            for entry in entries:
                names = {node.text: node for node in descend(entry.children[1:]) if node.kind == "NAME"}
                clues.places.update(names | clues.places)
                clues.subscripts.update(names if entry.children[0].note == "subscript" else ())
    return clues


def with_inner_quantifiers(
    trees: Sequence[Node], conditions: Sequence[Term], claim: Term, clues: Clues, lets: Container[str]
) -> list[Term]:
    """In `... for E(exp(l*X)) <= exp(l^2) for all l > 0`, the condition speaks of every l.

    That is read of expectations and unknown functions. Of plain numbers, only an index may be quantified so.
    """
    inner = frozenset[str]().union(*(term.free for term in conditions)) - claim.free - clues.places.keys()
    result, earlier = list(conditions), set[str]()
    for tree in trees:
        word, clauses = tree.children[0], [part for part in tree.children if part.kind == "clause"]
        for name in sorted(claim.free & earlier & _subjects(clauses[0])) if word.text == "forall" else ():
            if any(part.op in _UNKNOWN and name in part.free and part.label not in lets for part in subterms(*result)):
                reason = f"this could be said of the claim or of the condition; write all({name} in ..., ...)"
                raise error(reason, word, clauses[0])
        for name in sorted(inner & _subjects(clauses[0])) if word.text == "forall" else ():
            if name not in earlier and word.note != "inner":
                continue
            is_shared = clauses[0].children[0].kind == "NAME" and any(
                it.children[0].kind == "claim" for it in clauses[1:2]
            )
            if is_shared or not (quantified := _for_all_reals(name, result)):
                reason = f"a condition that holds for all {name} is read only if {name} is a subscript"
                raise error(f"{reason}; write all({name} in ..., ...)", word, clauses[0])
            result = quantified
        earlier |= {node.text for node in descend([tree]) if node.kind == "NAME"}
    return result


def _for_all_reals(name: str, conditions: Sequence[Term]) -> list[Term]:
    """If all else that is said of the name is one bound on each side."""
    bodies = [term for term in conditions if name in term.free and any(it.operator.shorthand for it in subterms(term))]
    bounds = [link for term in conditions if name in term.free and term not in bodies for link in links(term)]
    ends = {"<": (OO, "<"), ">": (MINUS_OO, "<")}
    for bound in bounds:
        if bound.op != "chain" or variable(name) not in bound.sides or bound.sign[0] not in "<>":
            return []
        sign, end = (bound.sign, bound.right) if bound.left is variable(name) else (MIRRORED[bound.sign], bound.left)
        if name in end.free or ends[sign[0]][0] not in (OO, MINUS_OO):
            return []
        ends[sign[0]] = end, "<" + sign[1:]
    over = interval(ends[">"][0], ends["<"][0], (ends[">"][1], ends["<"][1]))
    kept = [term for term in conditions if name not in term.free or term in bodies]
    return [bind("all", name, over, term) if term in bodies else term for term in kept] if bodies else []


def _subjects(clause: Node) -> set[str]:
    """The i of `i`, `i in [n]`, `i <= n` and `1 <= i <= n`."""
    fact = next(part for part in clause.children if part.kind != "QUALITY")
    sides = fact.children[::2] if fact.kind in ("claim", "member") else [fact]
    return {side.text for side in (sides[1:-1] or sides[:1]) if side.kind == "NAME"}


def quantify(conditions: Sequence[Term], claim: Term | None, clues: Clues) -> list[Term]:
    """Read `p_i >= 0, i in [N]` and `p_i >= 0 for all i` as holding for every i."""
    result = list(conditions)
    declared = [name for term in result for name in clues.places if name in term.free and not _is_indexed(term, name)]
    for index in reversed(dict.fromkeys([*declared, *clues.places])):  # so that j in [i] is bound inside i
        if any(_is_indexed(term, index) for term in result) and _runs(index, result, claim, clues):
            result = _for_all(index, result, claim, clues)
    return result


def _is_indexed(term: Term, index: str) -> bool:
    return index in term.free and any(part.op == "entry" and index in part.free for part in subterms(term))


def _families(terms: Sequence[Term], index: str) -> set[str]:
    entries = (part for term in terms if index in term.free for part in subterms(term) if part.op == "entry")
    names = {entry.name for entry in entries if index in entry.free}
    is_random = any(part.op in ("group", "measurable", "independent") for part in subterms(*terms))
    return names - FILTRATIONS or names if is_random else names  # F[t - 1] goes with the D[t] beside it


def _runs(index: str, conditions: Sequence[Term], claim: Term | None, clues: Clues) -> bool:
    """Whether the conditions speak of every value of the index, and not of one."""
    parts = list(subterms(*conditions, *filter(None, [claim])))
    families = _families(conditions, index)
    in_claim = bool(claim and index in claim.free)
    is_summed = any(part.operator.binds and part.op != "all" and part.index == index for part in parts)
    is_limit = any(part.op == "range" and index in part.free for part in parts)
    is_declared = any(index in term.free and not _is_indexed(term, index) for term in conditions)
    if in_claim:
        forms = {part for part in parts if part.op == "entry" and part.name in families}
        is_meant = index in clues.trailing and len(forms) > len(families)
        return is_meant or is_summed and not is_limit and (index in clues.subscripts or index in clues.universal)
    if index in clues.universal and (claim or index in clues.subscripts) or is_summed and index in clues.subscripts:
        return True
    if not claim or is_limit:
        return False
    if index not in clues.subscripts | clues.members:  # the strict spelling speaks of one entry
        if is_summed:
            reason = f"this could be for every {index} or for one; write all({index} in ..., ...), or another letter"
            raise error(reason, clues.places[index])
        return False
    # Beside a condition on every p_i, one on p_k singles out an entry.
    others = [term for term in conditions if index not in term.free and _is_about_every(term, families, clues)]
    return not (others and is_declared)


def _is_about_every(condition: Term, families: set[str], clues: Clues) -> bool:
    if condition.op == "all":
        return bool(families & _families([condition.body], condition.index))
    return any(families & _families([condition], other) for other in clues.places)


def _for_all(index: str, conditions: Sequence[Term], claim: Term | None, clues: Clues) -> list[Term]:
    place, result, ranges = clues.places[index], list[Term](), dict[object, Term]()
    declarations = list(_declarations(index, conditions))
    first = next(number for number, term in enumerate(conditions) if _is_indexed(term, index))
    comes_first = bool(declarations) and declarations[0][0] < first
    for number, condition in enumerate(conditions):
        if _is_indexed(condition, index):
            before = [facts for at_number, facts in declarations if at_number < number][::-1]
            after = [facts for at_number, facts in declarations if at_number > number]
            facts = next(iter(before + after if comes_first else after + before), [])
            case = (*facts, *sorted(_families([condition], index)))
            over = ranges[case] = ranges.get(case) or _domain(
                index, facts, _families([condition], index), [*conditions, *filter(None, [claim])], clues
            )
            result.append(bind("all", index, over, condition))
        elif index not in condition.free:
            result.append(condition)
    if claim and index in claim.free:  # the claim's own index is one of them
        if len(set(ranges.values())) > 1 or over.op != "range":
            raise error(f"it is unclear which values the claim's own {index} takes; give it another letter", place)
        result += _member_of(variable(index), over)
    return list(dict.fromkeys(result))


def _member_of(index: Term, over: Term) -> list[Term]:
    sides = (over.lower, index) if over.upper is ENDLESS else (over.lower, index, over.upper)
    return [Term("integer", (index,)), Term("chain", sides, ("<=",) * (len(sides) - 1))]


def _declarations(index: str, conditions: Sequence[Term]) -> Iterator[tuple[int, list[Term]]]:
    """Each run of conditions on the index itself, with its place. A run that repeats the last is left out."""
    runs: list[tuple[int, list[Term]]] = []
    is_open = False
    for number, condition in enumerate(conditions):
        if _is_indexed(condition, index):
            is_open = False
        elif index in condition.free:
            runs += [] if is_open else [(number, [])]
            runs[-1][1].extend(links(condition))
            is_open = True
    yield from runs if any(facts != runs[0][1] for _, facts in runs) else runs[:1]


def _domain(index: str, facts: Sequence[Term], families: set[str], terms: Sequence[Term], clues: Clues) -> Term:
    place = clues.places[index]
    if len(facts) == 1 and facts[0].op == "member":
        return facts[0].args[1]
    lows, highs = _ends(index, facts, place)
    if ZERO in lows and len(lows) > 1:  # as in `n in N, n >= 1`
        lows.remove(ZERO)
    if len(lows) > 1 or len(highs) > 1:
        raise error(f"give {index} one range, as in {index} \\in [N]", place)
    if not facts and (summed := _domain_of_sums(index, families, terms)):
        return summed
    if not facts and index not in clues.universal:
        raise error(f"say which {index} this condition is for, as in {index} \\in [N]", place)
    used = [arg for part in subterms(*terms) if part.op == "entry" and part.name in families for arg in part.indices]
    starts = [part.lower for part in subterms(*terms) if part.op == "range"]
    free = frozenset[str]().union(*(term.free for term in terms)) - {index}
    may_be_zero = any(arg.free & free for arg in used) and any(part.op in _UNKNOWN for part in subterms(*terms))
    low = lows[0] if lows else ZERO if ZERO in used or ZERO in starts or may_be_zero and not highs else ONE
    return Term("range", (low, highs[0] if highs else ENDLESS))


def _ends(index: str, facts: Sequence[Term], place: Node) -> tuple[list[Term], list[Term]]:
    """The least and greatest values that the facts allow an integer index."""
    symbol, lows, highs = variable(index), list[Term](), list[Term]()
    for fact in dict.fromkeys(facts):
        if fact is Term("integer", (symbol,)):
            continue
        if fact.op != "chain" or symbol not in fact.sides or fact.sign in ("==", "!="):
            raise error(f"{index} may only be given a range, as in {index} \\in [N]", place)
        sign, end = (fact.sign, fact.right) if fact.left is symbol else (MIRRORED[fact.sign], fact.left)
        step = {"<": -1, ">": 1}.get(sign, 0)
        if end.op == "number" and end.value.q != 1 or index in end.free:
            raise error(f"{index} may only be given a range of integers", place)
        moved = rational(end.value + step) if end.op == "number" else end + 1 if step > 0 else end - 1 if step else end
        (highs if sign[0] == "<" else lows).append(moved)
    return lows, highs


def _domain_of_sums(index: str, families: set[str], terms: Sequence[Term]) -> Term | None:
    """The domain that the sums give the index, if the statement has no entry of these families outside it."""
    terms = settle_unstated(terms)
    uses = [use for term in terms for use in entries_with_domains(term) if use[0].name in families]
    slots = {(entry.name, slot) for entry, _ in uses for slot, arg in enumerate(entry.indices) if index in arg.free}
    summed, others = set[Term](), set[Term]()
    for entry, domains in uses:
        for arg in (arg for slot, arg in enumerate(entry.indices) if (entry.name, slot) in slots):
            if arg.op == "variable" and arg.name in domains:
                summed.add(domains[arg.name])
            elif arg is not variable(index):
                others.add(arg)
    if not summed:  # no sum has these families, so the letter decides
        summed = {part.domain for part in subterms(*terms) if part.operator.binds and part.index == index}
    if len(summed) != 1 or (only := summed.pop()).free & {name for _, domains in uses for name in domains}:
        return None
    return only if all(_is_inside(arg, only, terms) for arg in others) else None


def _is_inside(index: Term, domain: Term, conditions: Sequence[Term]) -> bool:
    if domain.op != "range":
        return False
    return index in (domain.lower, domain.upper) or _member_of(index, domain)[1] in conditions
