"""Wordings for cases, chains of steps, lemmas and changes of variable."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from ..kernel.errors import Rejected
from ..kernel.logic import assignments
from ..kernel.replay import LEMMA_RULES
from ..kernel.signs import NULL, difference
from ..kernel.terms import FALSE, Term, links, relation, substitute, variable
from .neat import balanced, factored, neat, tidy
from .outline import FORWARD, Node, general_part, is_opaque, only_names
from .prose import Link, Paragraph, Sentence, Tag, formula, line, listed, say
from .scope import Scope, Wording, conditions

_LONGEST_REASON = 70  # nodes of a factored form that is still a help to see


def closing(node: Node, scope: Scope) -> list[Paragraph]:
    """The last words on a goal that the kernel finds evident."""
    cited, recent = scope.citations(node), node.needs & scope.recent
    if node.impossible or node.goal.conclusion is FALSE:
        return [line("This contradicts {}.", cited or "the hypotheses")]
    if recent:
        return [line("With {}, the claim follows.", cited) if cited else line("The claim follows.")]
    if cited:
        return [line("This follows from {}.", cited)]
    if node.goal.conclusion in node.goal.hypotheses:
        return [line("This is one of the hypotheses.")]
    return [Paragraph(_plain_reason(node))]


def _plain_reason(node: Node) -> Sentence:
    conclusion, context = node.goal.conclusion, node.goal.context
    with suppress(Rejected):
        gap, allowed = difference(conclusion)
        value = context.normal(gap)
        if value.is_zero:
            return say("The two sides are equal, by algebra.")
        if value.number is not None:
            return say("The two sides differ by {}.", neat(gap, context))
        if value.constant:
            return say("Interval arithmetic confirms this.")
        form = factored(gap, context)
        if allowed != NULL and form.size <= _LONGEST_REASON and form is not tidy(gap):
            return say("The two sides differ by {}, whose sign is plain from the hypotheses.", form)
    return say("This is plain from the hypotheses.")


def onwards(node: Node, scope: Scope) -> list[Paragraph]:
    """A step that needs no words of its own."""
    if node.routine:
        return closing(node, scope)
    return [*scope.sides(node.children[:-1]), *scope.tell(node.children[-1])]


def stating(node: Node, scope: Scope, opening: Sentence, reasons: Sequence[Paragraph] = ()) -> list[Paragraph]:
    """A forward step: its opening words, the facts that it gives, and then the rest of the proof."""
    rest, tag = node.children[-1], Tag()
    facts = listed(scope.shown(fact, rest.goal.context) for fact in node.facts)
    if node.goal.conclusion in node.facts and rest.routine:
        return [line("{} we get the claim.", opening, children=reasons)]
    return [line("{} {}{}.", opening, facts, tag, children=reasons), *scope.knowing(node.facts, tag).tell(rest)]


# Cases


def possible_cases(node: Node, before: tuple[Term, ...] = ()) -> Iterator[tuple[tuple[Term, ...], Node]]:
    """The cases that can occur, with those of a split within a split written out."""
    term = node.arguments[0]
    signs = [(sign, 0) for sign in node.arguments[1]] if node.rule == "split" else [("<=", 0), (">=", 1)]
    possible = [(sign, child) for sign, child in zip(signs, node.children[-len(signs) :]) if not child.impossible]
    easy = [sign for (sign, _), child in possible if child.routine]
    if easy in (["<", "=="], ["==", ">"]):  # two easy cases that make one
        possible = [pair for pair in possible if not pair[1].routine] + [
            (("<=" if "<" in easy else ">=", 0), next(child for _, child in possible if child.routine))
        ]
    for (sign, edge), child in possible:
        gap = tidy(term - edge)
        case = balanced(relation(gap if gap.size < 8 else neat(gap, node.goal.context), sign, 0))
        here = (*before, case) if len(possible) > 1 else before
        while child.rule == "have" and child.children[0].routine and child.arguments[0] in child.children[-1].needs:
            if len(child.children) > 2 or child.children[-1].rule not in ("split", "gap"):
                break
            child = child.children[-1]
        if child.rule in ("split", "gap") and len(here) < 2 and not _is_contraposition(child):
            yield from possible_cases(child, here)
        else:
            yield here, child


def _is_contraposition(node: Node) -> bool:
    """Either the conclusion holds, or else something that cannot be."""
    if node.rule != "split" or len(node.children) != 3:
        return False
    holds, fails = node.children[1:]
    return holds.routine and not holds.impossible and fails.rule == "have" and fails.children[-1].impossible


def cases(node: Node, scope: Scope) -> list[Paragraph]:
    if _is_contraposition(node):
        gap = scope.best(node.arguments[0], node.goal.context)
        supposed = balanced(relation(gap, node.arguments[1][1], 0))
        return [line("Suppose, on the contrary, that {}.", supposed), *scope.apart(node.children[2])]
    found = list(possible_cases(node))
    if len(found) <= 1:
        return scope.tell(found[0][1]) if found else [line("No case can occur.")]
    easy = [conditions(case) for case, child in found if child.routine]
    if len(easy) == len(found):
        return [line("This is immediate in each of the cases {}.", _apart(easy))]
    told = [line(f"The case{'s {} are' if easy[1:] else ' {} is'} immediate.", _apart(easy))] if easy else []
    hard = [(case, child) for case, child in found if not child.routine]
    if len(hard) == 1:
        return [*told, line("So let {}.", conditions(hard[0][0])), *replace(scope, case=hard[0][0]).tell(hard[0][1])]
    inner = replace(scope, recent=frozenset())
    return told + [
        Paragraph(say("Case {}.", conditions(case)), replace(inner, case=case).tell(child), "case")
        for case, child in hard
    ]


def _apart(items: Sequence[Sentence]) -> Sentence:
    """Cases in a list. One that has several conditions is bracketed."""
    return listed(say("({})", item) if len(item) > 1 else item for item in items)


def eliminate(node: Node, scope: Scope) -> list[Paragraph]:
    unknown, value = node.arguments
    rest = node.children[-1]
    if node.routine:
        return closing(node, scope)
    equation = relation(unknown, "==", neat(value, node.goal.context))
    told = scope.sides(node.children[:-1], "First, {}:")
    if rest.goal.conclusion is node.goal.conclusion:
        return [*told, *scope.tell(rest)]
    sources = {substitute(fact, {unknown.label: value}): source for fact, source in scope.sources.items()}
    after = replace(scope, sources=sources, subject=None, gap=None)
    opening = say("The") if equation in scope.case else say("With {}, the", equation)
    return [*told, line("{} claim reads {}.", opening, scope.stated(rest)), *after.tell(rest)]


# Facts on the way


def have(node: Node, scope: Scope) -> list[Paragraph]:
    fact, rest = node.arguments[0], node.children[-1]
    proofs = node.children[:-1]
    if fact in scope.written and (chain := _chain(node)):
        return _tell_chain(chain, scope)
    if node.routine:
        return closing(node, scope)
    if fact is FALSE:
        return [line("This case cannot occur:", children=scope.apart(proofs[0]))]
    shown, tag = scope.shown(fact, node.goal.context), Tag()
    if rest.impossible:
        shown = balanced(shown)
        return [line("We show that {}, which contradicts the hypotheses.", shown), *_each(proofs, scope)]
    after = scope.knowing(links(fact), tag)
    if fact not in scope.written and all(proof.routine for proof in proofs):
        cited = scope.citations(proofs[0])
        return (scope.knowing(links(fact), cited) if cited else scope).tell(rest)
    if reason := _short_reason(proofs, scope):
        return [line("We have {}{}, {}.", shown, tag, reason), *after.tell(rest)]
    return [line("We claim that {}{}.", shown, tag, children=_each(proofs, scope)), *after.tell(rest)]


def _each(proofs: Sequence[Node], scope: Scope) -> list[Paragraph]:
    """The proofs of a fact's links."""
    return scope.apart(proofs[0]) if len(proofs) == 1 else scope.sides(proofs, "To see that {}:")


def _chain(node: Node) -> list[Node]:
    """The run of facts from here that each start where the last one ended, if they make a chain."""
    chain: list[Node] = []
    start = node.goal.conclusion.args[0] if node.goal.conclusion.op == "chain" else None
    while node.rule == "have" and (fact := node.arguments[0]).op == "chain":
        if chain and fact.args[0] is not chain[-1].arguments[0].args[-1]:
            break
        chain.append(node)
        node = node.children[-1]
    return chain if len(chain) > 1 or chain and chain[0].arguments[0].args[0] is start else []


def _tell_chain(chain: list[Node], scope: Scope) -> list[Paragraph]:
    told = [Paragraph(say("{}", chain[0].arguments[0].args[0]), kind="link")]
    tag, facts = Tag(), [link for node in chain for link in links(node.arguments[0])]
    for link, proof in zip(facts, (proof for node in chain for proof in node.children[:-1])):
        short = _short_reason([proof], scope)
        reason = [Paragraph(short)] if short else scope.apart(proof)
        told.append(Paragraph([formula(f"{link.label[0]} {{}}", link.args[1])], reason, "link"))
    told[-1].pieces.append(tag)
    rest = chain[-1].children[-1]
    finished = rest.rule == "transitive" and rest.routine and rest.needs <= set(facts)
    return told if finished else told + scope.knowing(facts, tag).tell(rest)


def _short_reason(proofs: Sequence[Node], scope: Scope) -> Sentence:
    """A few words, "by ln-upper with x = 1 - u", if the proofs only cite lemmas and earlier facts."""
    lemmas: list[Sentence] = []
    for node in proofs:
        while not node.routine:
            if node.rule not in FORWARD or not all(side.routine for side in node.children[:-1]):
                return []
            if node.rule in LEMMA_RULES:
                lemmas += [cited for cited in [_citation(node)] if cited not in lemmas]
            elif node.rule not in ("have", "specialise", "domains", "summable") or node.arguments[0] in scope.written:
                return []
            node = node.children[-1]
    whole = replace(proofs[0], needs=frozenset[Term]().union(*(proof.needs for proof in proofs)))
    if cited := [*lemmas, *filter(None, [replace(scope, recent=frozenset()).citations(whole)])]:
        return say("by {}", listed(cited, ", and "))
    identity = all(p.goal.conclusion.op == "chain" and p.goal.conclusion.label == ("==",) for p in proofs)
    return say("by algebra" if identity else "by the hypotheses" if whole.needs else "plainly")


def _values(pairs: Sequence[tuple[Term, Term]]) -> Sentence:
    return listed((formula("{} := {}", old, new) for old, new in pairs if old is not new), ", ")


def _citation(node: Node) -> Sentence:
    name, values = Link(node.arguments[0]), _values(node.arguments[1])
    return say("{} with {}", name, values) if values else [name]


def lemma(node: Node, scope: Scope) -> list[Paragraph]:
    conditions_met = scope.sides(node.children[:-1], "It applies, as {}:")
    if node.facts == [node.goal.conclusion]:
        return [line("This is {}.", _citation(node), children=conditions_met)]
    return stating(node, scope, say("By {},", _citation(node)), conditions_met)


def instance(node: Node, scope: Scope) -> list[Paragraph]:
    if node.routine:
        return closing(node, scope)
    given, claim, pairs = node.arguments
    count, rest = general_part(node.arguments), node.children[-1]
    general, met = node.children[:count], scope.sides(node.children[count:-1], "It applies, as {}:")
    values = {name: value for name, value in assignments(pairs).items() if value is not variable(name)}
    context, used = general[0].goal.context, frozenset[Term]().union(*(proof.needs for proof in general))
    about = [scope.shown(link, context) for c in given for link in links(c) if link in used and link.free & set(values)]
    wanted = say("{} for {}", scope.shown(claim, context), conditions(about)) if conditions(about) else None
    wanted = wanted or say("{}", scope.shown(claim, context))
    inside = replace(scope, subject=None, taken=scope.taken.union(values))
    neatly = [(variable(name), neat(value, node.goal.context)) for name, value in values.items()]
    alone = only_names(node.arguments) or not any(map(is_opaque, rest.needs.difference(node.facts)))
    if rest.routine and alone and all(name not in value.free for name in values for value in values.values()):
        change = listed(relation(name, "==", value) for name, value in neatly)
        opening = say("Put {}. ", change) if change else []
        cited = replace(scope, recent=frozenset()).citations(rest)
        enough = say("By {}, it", cited) if cited else say("It")
        return [line("{}{} is enough to show {}.", opening, enough, wanted, children=met), *_each(general, inside)]
    told = line("We first show {}:", wanted, children=_each(general, inside))
    return [told, *stating(node, scope, say("With {},", _values(neatly)) if neatly else ["So"], met)]


def envelope(node: Node, scope: Scope) -> list[Paragraph]:
    opening = say("The error of an asymptotic series here has the sign of the first term left out, so")
    return stating(node, scope, opening, scope.sides(node.children[:-1]))


def extend(node: Node, scope: Scope) -> list[Paragraph]:
    link = node.goal.conclusion.args[0]
    finite = [child for child in node.children if child.rule != "mentioned"]
    if not finite:
        return [line("By the conventions a side is infinite here, and {} holds.", link)]
    if finite[0].goal.conclusion is link:
        return scope.tell(finite[0])
    return [line("By the conventions, the claim reads {}.", finite[0].goal.conclusion), *scope.apart(finite[0])]


def transitive(node: Node, scope: Scope) -> list[Paragraph]:
    return closing(node, scope) if node.routine else [line("We have {}.", *node.arguments), *scope.sides(node.children)]


WORDINGS: dict[str, Wording] = {
    **dict.fromkeys(["evident", "mentioned", "renamed"], closing),
    **dict.fromkeys(LEMMA_RULES, lemma),
    "weaken": onwards,
    "eliminate": eliminate,
    "have": have,
    "instance": instance,
    "envelope": envelope,
    "extend": extend,
    "transitive": transitive,
}
