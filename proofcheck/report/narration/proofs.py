"""A replayed proof, in words and formulas."""

from collections.abc import Mapping

from proofcheck.certificate.verdicts import usable_statements
from proofcheck.claims.result import Result
from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.language.terms import FALSE, Term, deep_recursion, links, subterms
from proofcheck.kernel.replay import RULES, goals_of
from proofcheck.report.prose import Link, Paragraph, Sentence, flowing, line, number_tags, say

from . import words_analysis, words_logic, words_sums
from .abbreviations import abbreviated
from .narrator import Narrator, Wording
from .outline import Outliner

WORDINGS: dict[str, Wording] = dict.fromkeys(RULES, words_logic.by_rule)
WORDINGS |= words_logic.WORDINGS | words_analysis.WORDINGS | words_sums.WORDINGS
_MOVING = ("monotone", "hill", "critical", "induction", "eliminate")  # the first argument is a variable
_AIMS = {"vacuous": "vacuous", "undefined": "wherever-defined"}


@deep_recursion()
def narrate(result: Result, lemmas: Mapping[str, Result]) -> list[Paragraph]:
    """Nothing if there is no proof. `lemmas` holds the results of those that it uses."""
    proof, statement = result.evidence.proof, result.granted
    if proof is None or statement is None:
        return []
    written = _written(result, proof)
    clauses = frozenset(clause for its in result.clauses.values() for clause in its)
    outliner = Outliner(usable_statements({name: lemmas[name] for name in result.uses}), written, clauses)
    nodes = list(map(outliner.node, goals_of(statement, _AIMS.get(result.verdict, "statement")), proof.children))
    symbols = {part.label for part in subterms(statement.claim, *statement.conditions) if isinstance(part.label, str)}
    sources: dict[Term, Sentence] = {}
    for name, its in result.clauses.items():
        sources |= dict.fromkeys(its, say("{}", Link(name)))
    bounds = tuple(side for given in statement.conditions if given.op == "chain" for side in given.sides if side.free)
    narrator = Narrator(WORDINGS, written, bounds, frozenset(symbols), sources)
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
    moving = {
        step.arguments[0].name for step in _steps(proof) if step.rule in _MOVING and isinstance(step.arguments[0], Term)
    }
    return flowing(abbreviated(told, statement.free, moving))


def _written(result: Result, proof: Proof) -> frozenset[Term]:
    """The facts in the proof that are steps of the author's. A step that the proof lacks is never shown as proved."""
    listed = {step.statement.claim for step in result.steps}
    facts = (step.arguments[0] for step in _steps(proof) if step.rule == "have")
    found = frozenset(fact for fact in facts if isinstance(fact, Term) and _body(fact) in listed)
    return found.union(*map(links, found))


def _steps(proof: Proof) -> list[Proof]:
    steps, seen = [proof], {proof}
    for step in steps:
        steps += [child for child in dict.fromkeys(step.children) if child not in seen]
        seen.update(step.children)
    return steps


def _body(fact: Term) -> Term:
    return _body(fact.body) if fact.op == "all" else fact
