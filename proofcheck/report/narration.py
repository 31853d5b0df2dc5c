"""A replayed proof, in words and formulas."""

from collections.abc import Mapping

from ..kernel.evidence import Proof
from ..kernel.replay import goals_of
from ..kernel.terms import FALSE, Term, links, subterms
from ..result import Result
from ..verdicts import usable_statements
from . import words_analysis, words_logic, words_sums
from .outline import Outliner
from .prose import Link, Paragraph, Sentence, flowing, line, number_tags, say
from .scope import Scope

WORDINGS = words_logic.WORDINGS | words_analysis.WORDINGS | words_sums.WORDINGS
_AIMS = {"vacuous": "vacuous", "undefined": "wherever-defined"}


def narrate(result: Result, lemmas: Mapping[str, Result]) -> list[Paragraph]:
    """Nothing if there is no proof. `lemmas` holds the results of those that it uses."""
    proof, statement = result.evidence.proof, result.granted
    if proof is None or statement is None:
        return []
    written = _written(result, proof)
    outliner = Outliner(usable_statements({name: lemmas[name] for name in result.uses}), written)
    nodes = list(map(outliner.node, goals_of(statement, _AIMS.get(result.verdict, "statement")), proof.children))
    symbols = {part.label for part in subterms(statement.claim, *statement.conditions) if isinstance(part.label, str)}
    sources: dict[Term, Sentence] = {}
    for name, clauses in result.clauses.items():
        sources |= dict.fromkeys(clauses, say("{}", Link(name)))
    bounds = tuple(side for given in statement.conditions if given.op == "chain" for side in given.args if side.free)
    scope = Scope(WORDINGS, written, bounds, frozenset(symbols), sources)
    if nodes[0].goal.conclusion is FALSE and result.verdict == "vacuous":
        told = [line("Suppose that the conditions hold."), *scope.tell(nodes[0])]
    elif len(nodes) == 1:
        told = scope.tell(nodes[0])
    else:
        told = [
            Paragraph(say("The link {}.", link), scope.tell(node), "case")
            for link, node in zip(links(statement.claim), nodes)
        ]
    number_tags(told)
    return flowing(told)


def _written(result: Result, proof: Proof) -> frozenset[Term]:
    """The facts in the proof that are steps of the author's. A step that the proof lacks is never shown as proved."""
    steps, found = {step.statement.claim for step in result.steps}, set()
    waiting, seen = [proof], {proof}
    for step in waiting:
        fact = step.arguments[0] if step.rule == "have" else None
        if isinstance(fact, Term) and _body(fact) in steps:
            found.add(fact)
        waiting += [child for child in dict.fromkeys(step.children) if child not in seen]
        seen.update(step.children)
    return frozenset(found).union(*map(links, found))


def _body(fact: Term) -> Term:
    return _body(fact.args[1]) if fact.op == "all" else fact
