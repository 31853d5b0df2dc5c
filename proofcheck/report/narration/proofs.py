"""A replayed proof, in words and formulas."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from proofcheck.certificate.verdicts import usable_statements
from proofcheck.claims.result import Result
from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal, a_count, a_real
from proofcheck.kernel.language.operators import KINDS
from proofcheck.kernel.language.terms import FALSE, TRUE, Statement, Term, deep_recursion, links, subterms
from proofcheck.kernel.replay import RULES, goals_at, goals_of
from proofcheck.kernel.translation.orders import explicit, has_order
from proofcheck.report.prose import (
    Link,
    Paragraph,
    Sentence,
    flowing,
    line,
    listed,
    number_tags,
    rewritten,
    say,
    terms_in,
)
from proofcheck.syntax.folding import Folding
from proofcheck.syntax.printed import free_names, names_of, tidied, with_indices_apart
from proofcheck.syntax.witnesses import at_a_point

from . import words_analysis, words_connectives, words_logic, words_squares, words_sums
from .abbreviations import abbreviated, with_plain_letters
from .narrator import Narrator, Wording
from .outline import Node, Outliner, is_definedness
from .sketches import Sketches

WORDINGS: dict[str, Wording] = dict.fromkeys(RULES, words_logic.by_rule)
WORDINGS |= words_logic.WORDINGS | words_analysis.WORDINGS | words_sums.WORDINGS | words_connectives.WORDINGS
WORDINGS |= words_squares.in_front_of(WORDINGS)
_MOVING = ("monotone", "hill", "critical", "induction", "eliminate")  # the first argument is a variable
_AIMS = {"vacuous": "vacuous", "undefined": "wherever-defined"}


@deep_recursion()
def narrate(result: Result, lemmas: Mapping[str, Result]) -> list[Paragraph]:
    """Nothing if there is no proof. `lemmas` holds the results of those that it uses."""
    evidence, statement = result.evidence, result.granted
    if statement is None:
        return []
    if evidence.proof is None:
        return _at_the_point(result, statement, lemmas) if evidence.checks else []
    proof, folding = evidence.proof, result.folding()
    if has_order(statement):
        statement = explicit(statement, *map(a_real, proof.arguments))
    goals = goals_of(statement, _AIMS.get(result.verdict, "statement"))
    nodes, narrator = _outlined(result, statement, goals, proof, lemmas, folding)
    if nodes[0].goal.conclusion is FALSE and result.verdict == "vacuous":
        told = [line("Suppose that the conditions hold."), *narrator.tell(nodes[0])]
    elif len(nodes) == 1:
        told = narrator.tell(nodes[0])
    else:
        told = [
            Paragraph(say("The link {}.", link), narrator.tell(node), "case")
            for link, node in zip(links(statement.claim), nodes)
        ]
    number_tags(told)
    told = _as_printed(rewritten(told, folding.term), result, lemmas)
    if not narrator.sketcher and not folding.translation:  # a letter might hide what a term depends on
        moving = {a.name for step in _steps(proof) if step.rule in _MOVING and isinstance(a := step.arguments[0], Term)}
        told = abbreviated(told, statement.free, moving)
    return flowing([line("Write {}.", listed(folding.lets))] * bool(folding.lets) + _with_connectives(told))


def _as_printed(told: list[Paragraph], result: Result, lemmas: Mapping[str, Result]) -> list[Paragraph]:
    own = [statement for statement in (result.granted, *(step.statement for step in result.steps)) if statement]
    cited = [statement for name in result.uses if (statement := lemmas[name].granted)]
    told = with_plain_letters(told, names_of(_terms(own + cited)))
    free, taken = free_names(_terms(own[:1])), names_of([*terms_in(told), *_terms(own)])
    return rewritten(told, lambda term: with_indices_apart(tidied(term), free, taken))


def _terms(statements: Iterable[Statement]) -> list[Term]:
    return [term for statement in statements for term in (statement.claim, *statement.conditions)]


def _with_connectives(told: list[Paragraph]) -> list[Paragraph]:
    """A chain that follows an inner proof would seem to be a part of it."""
    joined: list[Paragraph] = []
    for before, paragraph in zip([None, *told], told):
        if paragraph.kind == "link" and before and before.kind != "link" and before.children:
            joined.append(line("Now"))
        joined.append(replace(paragraph, children=_with_connectives(paragraph.children)))
    return joined


def _outlined(
    result: Result,
    statement: Statement,
    goals: list[Goal],
    proof: Proof,
    lemmas: Mapping[str, Result],
    folding: Folding,
) -> tuple[list[Node], Narrator]:
    written = _written({step.statement.claim for step in result.steps}, proof, folding)
    clauses = frozenset(clause for its in result.clauses.values() for clause in its)
    outliner = Outliner(usable_statements({name: lemmas[name] for name in result.uses}), written, clauses)
    parts = list(subterms(statement.claim, *statement.conditions))
    symbols = frozenset(part.label for part in parts if isinstance(part.label, str))
    sources: dict[Term, Sentence] = {}
    for name, its in result.clauses.items():
        sources |= dict.fromkeys(its, say("{}", Link(name)))
    bounds = tuple(side for given in statement.conditions if given.op == "chain" for side in given.sides if side.free)
    sketcher = Sketches(folding) if any(part.op in (*KINDS, "tuples", "ind", "E", "P") for part in parts) else None
    searched = _written(_searched(result), proof, folding)
    narrator = Narrator(
        WORDINGS, written, bounds, symbols, sources, sketcher=sketcher, searched=searched, folded=folding.term
    )
    return list(map(outliner.node, goals, proof.children)), narrator


def _at_the_point(result: Result, statement: Statement, lemmas: Mapping[str, Result]) -> list[Paragraph]:
    """The proof of what a counterexample alone does not settle. Its goals are about numbers, with no names left."""
    point, checks = result.evidence.point, result.evidence.checks
    assert point is not None and checks is not None
    goals = goals_at(statement, point, checks.rule, a_count(checks.arguments[0], len(statement.claim.signs)))
    plain = Statement(TRUE)
    nodes, narrator = _outlined(result, plain, goals, checks, lemmas, Folding(plain))
    narrator = replace(narrator, sketcher=Sketches(Folding(plain)))
    told = [
        line("The side cannot have a value:", children=narrator.apart(node))
        if node.goal.conclusion is FALSE
        else line("There we have {}:", node.goal.conclusion, children=narrator.apart(node))
        for node in nodes
        if not is_definedness(node.goal.conclusion)
    ]
    told = rewritten(told, lambda term: at_a_point(term, statement))
    return flowing(with_plain_letters(told, names_of(_terms([statement]))))


def _searched(result: Result) -> set[Term]:
    """The claims of the steps that have none beneath them. A label starts with those of the parts around it."""
    labels = [step.label for step in result.steps]
    derived = [step for step in result.steps if any(label.startswith(f"{step.label}, ") for label in labels)]
    return {step.statement.claim for step in result.steps} - {step.statement.claim for step in derived}


def _written(stated: set[Term], proof: Proof, folding: Folding) -> frozenset[Term]:
    """The facts in the proof that are among these steps. A step that the proof lacks is never shown as proved."""
    claims = stated.union(core for core, claim in folding.steps.items() if claim in stated)
    facts = (step.arguments[0] for step in _steps(proof) if step.rule == "have")
    found = frozenset(fact for fact in facts if isinstance(fact, Term) and _body(fact) in claims)
    return found.union(*map(links, found))


def _steps(proof: Proof) -> list[Proof]:
    steps, seen = [proof], {proof}
    for step in steps:
        steps += [child for child in dict.fromkeys(step.children) if child not in seen]
        seen.update(step.children)
    return steps


def _body(fact: Term) -> Term:
    return _body(fact.args[1]) if fact.op in ("all", "implies") else fact
