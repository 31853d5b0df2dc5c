"""Wordings for cases, chains of steps, lemmas and changes of variable."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from proofcheck.kernel.algebra.signs import NULL, difference
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.language.terms import FALSE, Term, links, relation, substitute, variable
from proofcheck.kernel.replay import LEMMA_RULES
from proofcheck.kernel.rules.logic import assignments
from proofcheck.report.prose import Formula, Link, Paragraph, Sentence, Tag, formula, line, listed, say
from proofcheck.symbolic.presentation import balanced, factored, shortest
from proofcheck.symbolic.simplify import collected
from proofcheck.syntax.printed import is_trivial, tidied

from .narrator import Narrator, Wording, conditions, essential
from .outline import SPLITS, Node, general_part, has_opaque_part, is_definedness, only_names
from .phrases import phrase_for

_WORDLESS = ("have", "fix", "specialise", "domains", "summable", "count")
_LONGEST_REASON = 70  # nodes of a factored form that is still a help to see


def closing(node: Node, narrator: Narrator) -> list[Paragraph]:
    """The last words on a goal that the kernel finds evident."""
    cited, recent = narrator.citations(node), node.needs & narrator.recent
    if node.impossible or node.goal.conclusion is FALSE:
        return [line("With {}, this is a contradiction.", cited) if cited else line("This contradicts the hypotheses.")]
    if recent:
        return [line("With {}, the claim follows.", cited) if cited else line("The claim follows.")]
    if cited:
        return [line("This follows from {}.", cited)]
    if node.goal.conclusion.op == "extended_link":
        return [line("This is immediate by the conventions for infinite values.")]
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
            return say("The two sides differ by {}.", shortest(gap, context))
        if value.constant:
            return say("Interval arithmetic confirms this.")
        form = factored(gap, context)
        if allowed != NULL and form.size <= _LONGEST_REASON and form.op not in ("add", "sub", "variable"):
            return say("The two sides differ by {}, whose sign is plain from the hypotheses.", form)
    return say("This is plain from the hypotheses.")


def onwards(node: Node, narrator: Narrator) -> list[Paragraph]:
    """A step that needs no words of its own."""
    if node.routine:
        return closing(node, narrator)
    return [*narrator.sides(node.children[:-1]), *narrator.tell(node.children[-1])]


def stating(node: Node, narrator: Narrator, opening: Sentence, reasons: Sequence[Paragraph] = ()) -> list[Paragraph]:
    """A forward step: its opening words, the facts that it gives, and then the rest of the proof."""
    rest, tag = node.children[-1], Tag()
    worth = [fact for fact in node.facts if not is_trivial(fact) or is_definedness(fact)]
    facts = listed(fact if node.rule in LEMMA_RULES else narrator.shown(fact, rest.goal.context) for fact in worth)
    if all(map(is_definedness, worth)):
        return narrator.tell(rest)
    if node.goal.conclusion in node.facts and rest.routine:
        return [line("{} we get the claim.", opening, children=reasons)]
    return [line("{} {}{}.", opening, facts, tag, children=reasons), *narrator.knowing(node.facts, tag).tell(rest)]


def by_rule(node: Node, narrator: Narrator) -> list[Paragraph]:
    """For any rule that has no wording of its own."""
    if node.routine:
        return onwards(node, narrator)
    if node.forward:
        return stating(node, narrator, [phrase_for(node.rule).opening], narrator.sides(node.children[:-1]))
    return [line("Apply the rule {}.", node.rule), *narrator.sides(node.children, "It remains to show {}:")]


# Cases


def possible_cases(node: Node, before: tuple[Term, ...] = ()) -> Iterator[tuple[tuple[Term, ...], Node]]:
    """The cases that can occur, with those of a split within a split written out."""
    term = node.arguments[0]
    signs = [(sign, 0) for sign in node.arguments[1]] if node.rule == "split" else [("<=", 0), (">=", 1)]
    possible = {
        (sign, edge): child
        for (sign, edge), child in zip(signs, node.children[1:])
        if not child.impossible and not node.goal.assuming(relation(term, sign, edge)).context.impossible
    }
    easy = [sign for (sign, _), child in possible.items() if child.routine]
    if len(possible) == 3 and easy in (["<", "=="], ["==", ">"]):  # two easy cases that make one
        strict = "<" if "<" in easy else ">"
        possible[strict + "=", 0] = possible.pop((strict, 0))
        del possible["==", 0]
    for (sign, edge), child in possible.items():
        gap = collected(term - edge)
        case = balanced(relation(gap if gap.size < 8 else shortest(gap, node.goal.context), sign, 0))
        here, inner = essential((*before, case)) if len(possible) > 1 else before, _past_plain_facts(child)
        if inner.rule in SPLITS and not inner.routine and len(here) < 3 and not _is_contraposition(inner):
            yield from possible_cases(inner, here)
        else:
            yield here, child


def _past_plain_facts(node: Node) -> Node:
    plain = node.rule == "have" and node.arguments[0].size < 20 and all(side.routine for side in node.children[:-1])
    return _past_plain_facts(node.children[-1]) if plain else node


def _is_contraposition(node: Node) -> bool:
    """Either the conclusion holds, or else something that cannot be."""
    if node.rule != "split" or len(node.children) != 3:
        return False
    holds, fails = node.children[1:]
    return holds.routine and not holds.impossible and fails.rule == "have" and fails.children[-1].impossible


def cases(node: Node, narrator: Narrator) -> list[Paragraph]:
    if _is_contraposition(node):
        gap = narrator.best(node.arguments[0], node.goal.context)
        supposed = balanced(relation(gap, node.arguments[1][1], 0))
        return [line("Suppose, on the contrary, that {}.", supposed), *narrator.apart(node.children[2])]
    found = list(possible_cases(node))
    if len(found) <= 1:
        return narrator.tell(found[0][1]) if found else [line("Every case contradicts the hypotheses.")]
    easy = _in_brief([case for case, child in found if child.routine])
    how = " by the conventions for infinite values" * (node.goal.conclusion.op == "extended_link")
    if node.routine:
        cited = narrator.citations(node)
        given = say(", given {}", cited) if cited else []
        return [line("This is immediate{} in each {}{}.", how, say("of the cases {}", easy) if easy else "case", given)]
    hard: dict[Node, list[tuple[Term, ...]]] = {}
    for case, child in found:
        if not child.routine:
            hard.setdefault(_past_plain_facts(child) if _is_shared(child, found) else child, []).append(case)
    count = len(found) - sum(map(len, hard.values()))
    if len(hard) == 1 and not count:
        return narrator.tell(next(iter(hard)))
    opening = say("The case {} is" if count == 1 else "The cases {} are", easy) if easy else say("Other cases are")
    told = [line("{} immediate{}.", opening, how)] * bool(count)
    headings = {child: listed(map(conditions, its), "; or ") for child, its in hard.items()}
    if len(hard) == 1 and easy:
        ((child, its),) = hard.items()
        return [*told, line("So let {}.", headings[child]), *replace(narrator, case=its[0]).tell(child)]
    inner = replace(narrator, recent=frozenset())
    blocks = [
        Paragraph(say("Case {}.", headings[child]), replace(inner, case=its[0]).tell(child), "case")
        for child, its in hard.items()
    ]
    return told + blocks if easy else blocks + told


def _is_shared(child: Node, found: Sequence[tuple[tuple[Term, ...], Node]]) -> bool:
    return sum(_past_plain_facts(other) is _past_plain_facts(child) for _, other in found) > 1


def _in_brief(found: Sequence[tuple[Term, ...]]) -> Sentence:
    """Cases in a list, where one with several conditions is bracketed; or nothing, if they are too long to read."""
    if sum(condition.size for case in found for condition in case) > 50:
        return []
    return listed(say("({})", words) if len(words) > 1 else words for words in map(conditions, found))


def eliminate(node: Node, narrator: Narrator) -> list[Paragraph]:
    unknown, value = node.arguments
    rest = node.children[-1]
    if node.routine:
        return closing(node, narrator)
    equation = relation(unknown, "==", shortest(value, node.goal.context))
    told = narrator.sides(node.children[:-1], "First, {}:")
    if rest.goal.conclusion is node.goal.conclusion or rest.goal.conclusion.op == "extended_link":
        return [*told, *narrator.tell(rest)]
    sources = {substitute(fact, {unknown.name: value}): source for fact, source in narrator.sources.items()}
    after = replace(narrator, sources=sources, subject=None, gap=None)
    opening = say("The") if equation in narrator.case else say("With {}, the", equation)
    claim = rest.goal.conclusion
    if claim.op == "chain" and claim.left is not claim.right and tidied(claim.left) is tidied(claim.right):
        return [*told, line("{} two sides are both {}.", opening, claim.left)]
    return [*told, line("{} claim reads {}.", opening, narrator.stated(rest)), *after.tell(rest)]


# Facts on the way


def have(node: Node, narrator: Narrator) -> list[Paragraph]:
    fact, rest = node.arguments[0], node.children[-1]
    proofs = node.children[:-1]
    if fact is node.goal.conclusion and rest.routine:
        return narrator.proving(fact).tell(proofs[0])
    chain = _chain(node) if fact in narrator.written else []
    if len(chain) > 1 or chain and not narrator.sketcher:
        return _tell_chain(chain, narrator)
    if node.routine:
        return closing(node, narrator)
    if fact is FALSE:
        return [line("This case cannot occur:", children=narrator.apart(proofs[0]))]
    shown, tag = narrator.shown(fact, node.goal.context), Tag()
    if rest.impossible and fact not in narrator.written:
        shown = balanced(shown)
        return [line("We show that {}, which contradicts the hypotheses.", shown), *_each(proofs, narrator)]
    after = narrator.knowing(links(fact), tag)
    if fact not in narrator.written and all(proof.routine for proof in proofs):
        cited = narrator.citations(proofs[0])
        return (narrator.knowing(links(fact), cited) if cited else narrator).tell(rest)
    inner = narrator.proving(fact)
    if reason := _short_reason(proofs, inner):
        opening = "Note that" if is_definedness(fact) else "We have"
        return [line("{} {}{}, {}.", opening, shown, tag, reason), *after.tell(rest)]
    return [line("We claim that {}{}.", shown, tag, children=_each(proofs, inner)), *after.tell(rest)]


def _each(proofs: Sequence[Node], narrator: Narrator) -> list[Paragraph]:
    """The proofs of a fact's links."""
    return narrator.apart(proofs[0]) if len(proofs) == 1 else narrator.sides(proofs, "To see that {}:")


def _chain(node: Node) -> list[Node]:
    """The run of facts from here that each start where the last one ended, if they make a chain."""
    chain: list[Node] = []
    while node.rule == "have" and (fact := node.arguments[0]).op == "chain":
        if chain and fact.left is not chain[-1].arguments[0].right:
            break
        chain.append(node)
        node = node.children[-1]
    return chain if sum(len(step.children) - 1 for step in chain) > 1 else []


def _tell_chain(chain: list[Node], narrator: Narrator) -> list[Paragraph]:
    told = [Paragraph(say("{}", chain[0].arguments[0].left), kind="link")]
    tag, facts = Tag(), [link for node in chain for link in links(node.arguments[0])]
    for link, proof in zip(facts, (proof for node in chain for proof in node.children[:-1])):
        if is_trivial(link) and link is not facts[0]:
            continue
        short = _short_reason([proof], inner := narrator.proving(link))
        reason = [Paragraph(short)] if short else inner.apart(proof)
        told.append(Paragraph([formula(f"{link.sign} {{}}", link.right)], reason, "link"))
    if facts[0].left.size <= 9:  # a short start shares its line
        told[1].pieces, told = say("{}", facts[0]), told[1:]
    told[-1].pieces.append(tag)
    rest = chain[-1].children[-1]
    finished = rest.rule == "transitive" and rest.routine and rest.needs <= set(facts)
    return told if finished else told + narrator.knowing(facts, tag).tell(rest)


def _tools(node: Node, narrator: Narrator) -> list[Sentence] | None:
    """The lemmas and the rules for sums that a proof calls on; None if it does anything else of note."""
    if node.routine:
        return []
    if node.rule in LEMMA_RULES:
        found = [_citation(node, narrator)]
    elif node.rule == "termwise":
        found = [["linearity" if node.arguments[1] == "==" else "comparing term by term"]]
    elif in_brief := phrase_for(node.rule).in_brief:
        found = [[in_brief]]
    elif node.rule in _WORDLESS and node.arguments[0] not in narrator.written:
        found = []
    else:
        return None
    for child in node.children:
        if (more := _tools(child, narrator)) is None or len(found := found + [m for m in more if m not in found]) > 4:
            return None
    return found


def _short_reason(proofs: Sequence[Node], narrator: Narrator) -> Sentence:
    """A few words, "by ln-upper with x := 1 - u", if the proofs only cite lemmas and earlier facts."""
    lemmas: list[Sentence] = []
    if narrator.sketcher and not any(map(narrator.finds_steps, proofs)):
        lemmas = narrator.sketcher.tools(proofs)
    else:
        for proof in proofs:
            if (tools := _tools(proof, narrator)) is None:
                return []
            lemmas += [tool for tool in tools if tool not in lemmas]
    needs = frozenset[Term]().union(*(proof.needs for proof in proofs))
    if cited := [*lemmas, *narrator.cited(needs)]:
        valued = any(isinstance(piece, Formula) for tool in lemmas for piece in tool)
        return say("by {}", listed(cited, "; and ", "; ") if valued else listed(cited))
    if all(is_definedness(proof.goal.conclusion) for proof in proofs):
        return say("by a routine argument")
    identity = all(p.goal.conclusion.op == "chain" and p.goal.conclusion.signs == ("==",) for p in proofs)
    return say("by algebra" if identity and not any(map(has_opaque_part, needs)) else "directly")


def _values(pairs: Sequence[tuple[Term, Term]]) -> Sentence:
    return listed((formula("{} := {}", old, new) for old, new in pairs if old is not new), ", ")


def _citation(node: Node, narrator: Narrator) -> Sentence:
    changed = (
        [] if narrator.sketcher else [pair for pair in node.arguments[1] if narrator.folded(pair[1]) is not pair[0]]
    )
    name, values = Link(node.arguments[0]), _values(changed)
    return say("{} with {}", name, values) if values else [name]


def lemma(node: Node, narrator: Narrator) -> list[Paragraph]:
    conditions_met = narrator.sides(node.children[:-1], "It applies, as {}:")
    if node.facts == [node.goal.conclusion]:
        return [line("This is {}.", _citation(node, narrator), children=conditions_met)]
    return stating(node, narrator, say("By {},", _citation(node, narrator)), conditions_met)


def instance(node: Node, narrator: Narrator) -> list[Paragraph]:
    if node.routine:
        return closing(node, narrator)
    given, claim, pairs = node.arguments
    count, rest = general_part(node.arguments), node.children[-1]
    general, met = node.children[:count], narrator.sides(node.children[count:-1], "It applies, as {}:")
    values = {name: value for name, value in assignments(pairs).items() if value is not variable(name)}
    context, used = general[0].goal.context, frozenset[Term]().union(*(proof.needs for proof in general))
    mentioned = claim.free.union(*(hypothesis.free for hypothesis in used))
    values = {name: value for name, value in values.items() if name in mentioned}
    if not values and rest.routine and claim is node.goal.conclusion:
        return narrator.tell(general[0])
    about = [
        narrator.shown(link, context) for c in given for link in links(c) if link in used and link.free & set(values)
    ]
    wanted = say("{} for {}", narrator.shown(claim, context), conditions(about)) if conditions(about) else None
    wanted = wanted or say("{}", narrator.shown(claim, context))
    inside = replace(narrator, subject=None, taken=narrator.taken.union(values))
    shortened = [(variable(name), shortest(value, node.goal.context)) for name, value in values.items()]
    alone = only_names(node.goal, node.arguments) or not any(map(has_opaque_part, rest.needs.difference(node.facts)))
    if rest.routine and alone and all(name not in value.free for name in values for value in values.values()):
        change = listed(relation(name, "==", value) for name, value in shortened)
        opening = say("Put {}. ", change) if change else []
        cited = replace(narrator, recent=frozenset()).citations(node)
        enough = say("By {}, it", cited) if cited else say("It")
        return [line("{}{} is enough to show {}.", opening, enough, wanted, children=met), *_each(general, inside)]
    told = line("We first show {}:", wanted, children=_each(general, inside))
    return [told, *stating(node, narrator, say("With {},", _values(shortened)) if shortened else ["So"], met)]


def extend(node: Node, narrator: Narrator) -> list[Paragraph]:
    link = node.goal.conclusion.argument
    finite = [child for child in node.children if child.rule != "mentioned"]
    if not finite:
        return [line("By the conventions a side is infinite here, and {} holds.", link)]
    if finite[0].goal.conclusion is link or not finite[0].routine:
        return narrator.tell(finite[0])
    return [line("By the conventions, the claim reads {}.", finite[0].goal.conclusion), *narrator.apart(finite[0])]


def transitive(node: Node, narrator: Narrator) -> list[Paragraph]:
    return (
        closing(node, narrator)
        if node.routine
        else [line("We have {}.", *node.arguments), *narrator.sides(node.children)]
    )


WORDINGS: dict[str, Wording] = {
    **dict.fromkeys(["evident", "mentioned", "renamed"], closing),
    **dict.fromkeys(LEMMA_RULES, lemma),
    "weaken": onwards,
    "eliminate": eliminate,
    "have": have,
    "instance": instance,
    "extend": extend,
    "transitive": transitive,
}
