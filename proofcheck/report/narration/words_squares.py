"""Wordings for sums of squares: an identity as one formula, a multiplier, and the cases of an ordering."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import permutations

from proofcheck.kernel.algebra.context import Context
from proofcheck.kernel.algebra.signs import difference
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.language.terms import FALSE, ZERO, Term, fold, relation, substitute, total, variable
from proofcheck.kernel.rules.logic import assignments
from proofcheck.prove.squares.summands import CANCELLING, NULL_PRODUCT, SQUARE
from proofcheck.report.prose import Formula, Paragraph, Sentence, capitalised, formula, line, listed, say
from proofcheck.symbolic.presentation import balanced
from proofcheck.symbolic.simplify import collected

from .narrator import Narrator, Wording, conditions
from .outline import Node

_LONGEST = 700  # nodes of the summands that are shown
_LONGEST_CLAIM = 500
_MOST_SYMMETRIC = 5  # variables of a sum over all permutations
_MOST_CASES = 6  # that are told in full

Summand = tuple[Term, Node]
Attempt = Callable[[Node, Narrator], list[Paragraph] | None]


# What a proof looks like


def _summands(node: Node) -> list[Summand] | None:
    """If the gap is taken apart until nothing is left: each part, with the proof of its sign."""
    found = []
    while node.rule == "parts":
        found.append((node.arguments[0], node.children[0]))
        node = node.children[1]
    with suppress(Rejected):
        if found and node.rule == "evident" and node.goal.context.normal(difference(node.goal.conclusion)[0]).is_zero:
            return found
    return None


def _cites(node: Node, *facts: tuple[tuple[Term, ...], Term]) -> bool:
    return node.rule == "instance" and node.arguments[:2] in facts


def _is_plain(node: Node) -> bool:
    """Whether it is a sum of products whose factors have evident signs."""
    if _cites(node, *CANCELLING.values()):
        return False
    if summands := _summands(node):
        return _is_added_up(node.goal.inequality()[0]) and all(_is_plain(reason) for _, reason in summands)
    return node.routine or node.rule in ("product", "instance") and all(map(_is_plain, node.children))


def _is_added_up(term: Term) -> bool:
    """No subtraction occurs in it, but in the base of a power or in a product."""
    return all(map(_is_added_up, term.args)) if term.op == "add" else term.op not in ("sub", "neg")


def _change(node: Node) -> dict[str, Term]:
    """The new variables of a step that proves the goal in other letters."""
    if node.rule != "instance" or _cites(node, SQUARE, NULL_PRODUCT, *CANCELLING.values()):
        return {}
    values = assignments(node.arguments[2])
    is_whole = substitute(node.arguments[1], values) is node.goal.conclusion
    return {name: value for name, value in values.items() if value is not variable(name)} if is_whole else {}


def _flattened(summands: list[Summand]) -> Iterator[Summand]:
    """An identity within an identity is a part of it, but for a sum over permutations."""
    for term, reason in summands:
        inner = _summands(reason)
        if inner and not _over_permutations([part for part, _ in inner], reason.goal.context):
            yield from _flattened(inner)
        else:
            yield term, reason


def _over_permutations(terms: Sequence[Term], context: Context) -> Formula | None:
    """Three or more terms as a cyclic or symmetric sum of the first, over all the variables in alphabetical order."""
    names = sorted(total(terms).free)
    orders = {"sum_cyc": [(*names[k:], *names[:k]) for k in range(len(names))]}
    orders["sum_sym"] = list(permutations(names)) if len(names) <= _MOST_SYMMETRIC else []
    with suppress(Rejected):
        for sign, images in orders.items():
            if len(images) == len(terms) >= 3 and total(terms).size > 24:
                turned = [substitute(terms[0], dict(zip(names, map(variable, image)))) for image in images]
                if Counter(map(context.normal, turned)) == Counter(map(context.normal, terms)):
                    return formula(sign + "({})", _neat(terms[0]))
    return None


def _neat(term: Term) -> Term:
    """With no brackets in a product, and with like terms collected where coordinates were put into a base."""

    def step(node: Term, args: list[Term]) -> Term:
        if node.op == "mul" and args[1].op == "mul":
            return step(node, [args[0], args[1].left]) * args[1].right
        if node.op == "pow" and args[0].op in ("add", "sub") and args[0].right.op in ("add", "sub"):
            return collected(args[0]) ** args[1]
        return Term(node.op, tuple(args), node.label)

    return fold(term, step)


# Identities


def identity(node: Node, narrator: Narrator) -> list[Paragraph] | None:
    if (summands := _summands(node)) is None:
        return None
    summands = list(_flattened(summands))
    nulls = [summand for summand in summands if _cites(summand[1], NULL_PRODUCT)]
    rest = [summand for summand in summands if summand not in nulls]
    if len(rest) == 1 and (told := _restated(rest[0][1], narrator, nulls)):
        return told
    if not all(_is_plain(reason) for _, reason in rest):
        return _one_by_one(node, narrator, rest) if len(rest) > 1 and not nulls else None
    if len(rest) == 1 and not nulls and rest[0][0] is node.goal.inequality()[0]:
        return [line("No term of this is negative{}.", ", and one is positive" * (node.goal.inequality()[1] == ">"))]
    return _displayed(node, narrator, rest, nulls) if rest else [line("This follows from {}.", _given(nulls))]


def _one_by_one(node: Node, narrator: Narrator, summands: list[Summand]) -> list[Paragraph] | None:
    """Products whose signs need proofs of their own, as in an expansion in the slack of a condition."""
    if node.goal.inequality()[1] == ">" or all(reason.rule != "product" for _, reason in summands):
        return None
    terms = [line("The term {}:", _neat(term), children=narrator.apart(reason)) for term, reason in summands]
    return [line("{} the sum of these terms, and none is negative.", capitalised([_subject(node, narrator)])), *terms]


def _subject(node: Node, narrator: Narrator) -> str:
    link = node.goal.conclusion
    if narrator.gap is link.left and link.left.op == "mul":
        return "the product equals"
    return "the left side equals" if link.right is ZERO and ">" in link.sign else "the two sides differ by"


def _given(nulls: list[Summand]) -> Sentence:
    return listed(balanced(relation(term.right, "==", ZERO)) for term, _ in nulls)


def _restated(reason: Node, narrator: Narrator, nulls: list[Summand]) -> list[Paragraph] | None:
    """The gap is one term, as far as the equations go, whose sign needs words of its own."""
    if _change(reason):
        return [line("Use {}.", _given(nulls))] * bool(nulls) + _substituted(reason, narrator, [])
    if _is_plain(reason):
        return None
    same = [line("Since {}, it is the same to show {}.", _given(nulls), _claim(reason))] if nulls else []
    if _cites(reason, *CANCELLING.values()):
        sign, whole = reason.children[-3:-1]
        how = "positive" if sign.goal.inequality()[1] == ">" else "non-negative"
        return [*same, *_multiplied(whole, narrator, say("which is {}", how))]
    if reason.rule == "have" and _is_origin(reason.children[-1]):
        how_else = say("which is 0 only where all the variables are, and there the claim is plain")
        return [*same, *_multiplied(reason.children[0], narrator, how_else)]
    return [*same, *narrator.apart(reason)] if nulls or reason.rule == "product" else None


def _is_origin(node: Node) -> bool:
    return node.rule == "split" and _cites(node.children[1], CANCELLING[False])


def _multiplied(whole: Node, narrator: Narrator, how: Sentence) -> list[Paragraph]:
    multiplier = whole.goal.conclusion.left.left
    opening = [line("Multiply by {}{}.", _neat(multiplier), say(", {}", how) if multiplier.free else [])]
    return [*opening, *replace(narrator, recent=frozenset(), gap=whole.goal.conclusion.left).tell(whole)]


def _displayed(node: Node, narrator: Narrator, summands: list[Summand], nulls: list[Summand]) -> list[Paragraph]:
    shown: list[Term | Formula] = []
    room = _LONGEST
    for term, reason in summands:
        inner = [part for part, _ in _summands(reason) or ()]
        short = _over_permutations(inner, reason.goal.context) if inner else None
        if (room := room - (inner[0] if short else term).size) < 0:
            break
        shown.append(short or _neat(term))
    more = sum(len(_summands(reason) or [reason]) for _, reason in summands[len(shown) :])
    whole = formula(" + ".join(["{}"] * len(shown)), *shown) if shown else ZERO
    what = say("{} further terms" if shown else "a sum of {} terms", str(more))
    rest = say("{}, each a square times non-negative factors, which the certificate lists", what)
    value = say("{} plus {}", whole, rest) if shown and more else rest if more else say("{}", whole)
    link, cited = node.goal.conclusion, narrator.citations(node)
    if link is FALSE:
        return [line("{} is 0{}, and yet it is positive.", value, say(", since {}", _given(nulls)) if nulls else [])]
    opening = [*(say("since {}, ", _given(nulls)) if nulls else []), _subject(node, narrator)]
    sign = ", and the first is positive" * (node.goal.inequality()[1] == ">")
    told = line("{} {}.", capitalised(opening), value)
    return [told, line("No term is negative{}{}.", say(", by {}", cited) if cited else [], sign)]


# Changes of variable, and orders


def _claim(node: Node) -> Sentence:
    link = node.goal.conclusion
    if link.size <= _LONGEST_CLAIM:
        return say("{}", _neat(link))
    sign = "positive" if link.sign == ">" else "not negative"
    return say("that the long polynomial which results, and which the certificate has, is {}", sign)


def _substituted(node: Node, narrator: Narrator, opening: Sentence) -> list[Paragraph]:
    general, change = node.children[0], _change(node)
    order = [name for link in node.arguments[0] for name in sorted(link.free)] + sorted(change)
    put = listed(relation(variable(name), "==", change[name]) for name in dict.fromkeys(order) if name in change)
    given = conditions([link for link in node.arguments[0] if not link.free.isdisjoint(change)])
    inside = replace(narrator, subject=None, taken=narrator.taken.union(change))
    told = line(
        "{}Put {}{}. It remains to show {}.", opening, put, say(", so that {}", given) if given else [], _claim(general)
    )
    if general.routine:
        return [told, line("No term of this is negative.")]
    return [told, *inside.apart(general)]


def _leaves(node: Node) -> Iterator[Node]:
    if node.rule == "split" and node.arguments[1] == ("<=", ">="):
        for child in node.children[1:]:
            yield from _leaves(child)
    else:
        yield node


def _order(node: Node) -> Sentence:
    """The order in which the new variables are the gaps."""
    gaps = {value.right: value.left for value in _change(node).values() if value.op == "sub"}
    chain = [low for low in gaps if low not in gaps.values()][:1]
    while chain and chain[-1] in gaps:
        chain.append(gaps.pop(chain[-1]))
    if chain and not gaps:
        return say("{}", Term("chain", tuple(reversed(chain)), (">=",) * (len(chain) - 1)))
    return conditions([relation(value, ">=", ZERO) for value in _change(node).values() if value.op != "variable"])


def orders(node: Node, narrator: Narrator) -> list[Paragraph] | None:
    """Cases that come to the same statement in new variables are one case, by symmetry."""
    leaves = [_summands(leaf) or [] for leaf in _leaves(node)]
    if len(leaves) < 2 or not all(len(leaf) == 1 and _change(leaf[0][1]) for leaf in leaves):
        return None
    cases: dict[Node, Node] = {}
    for ((_, step),) in leaves:
        cases.setdefault(step.children[0], step)
    steps = list(cases.values())
    if len(steps) == 1:
        return _substituted(steps[0], narrator, say("By symmetry we may assume {}. ", _order(steps[0])))
    opening = "By symmetry there are {} cases." if len(steps) < len(leaves) else "There are {} cases."
    blocks = [
        Paragraph(say("Case {}.", _order(it)), _substituted(it, narrator, []), "case") for it in steps[:_MOST_CASES]
    ]
    others = [line("The other cases go the same way; the certificate has them.")] * (len(steps) > _MOST_CASES)
    return [line(opening, str(len(steps))), *blocks, *others]


def in_front_of(wordings: Mapping[str, Wording]) -> dict[str, Wording]:
    """Each falls back on the general wording of its rule."""

    def either(attempt: Attempt, general: Wording) -> Wording:
        return lambda node, narrator: attempt(node, narrator) or general(node, narrator)

    return {"parts": either(identity, wordings["parts"]), "split": either(orders, wordings["split"])}
