"""A goal that stayed open, in words, where its formula alone would puzzle a reader."""

from __future__ import annotations

from collections.abc import Iterator

from proofcheck.certificate.steps import as_relation
from proofcheck.claims.result import Result
from proofcheck.kernel.algebra.normal import opaque_form
from proofcheck.kernel.goals import Goal, evaluated_parts, said_to_be_defined
from proofcheck.kernel.language.operators import LAW
from proofcheck.kernel.language.terms import FALSE, ZERO, Term, links, subterms, variable
from proofcheck.kernel.translation.surroundings import OUTCOME, OUTCOMES
from proofcheck.report.prose import Sentence, listed, say
from proofcheck.syntax.folding import Folding, as_a_condition, is_bookkeeping

_SIGNS = {">": "positive", ">=": "non-negative", "<": "negative", "<=": "non-positive", "!=": "non-zero"}


def what_was_not_shown(conclusion: Term) -> Sentence:
    """A clause with no full stop, or nothing if the formula speaks for itself. The kernel writes `t == t` for
    "t has a value".
    """
    if conclusion is FALSE:
        return say("the conditions were not shown to be impossible")
    match conclusion.op, conclusion.args:
        case "independent", values:
            return say("{} were not shown to be independent", listed(values))
        case "independent_family", (domain, value):
            members = Term("member", (variable(conclusion.index), domain))
            return say("the {}, for {}, were not shown to be independent", value, members)
        case "measurable", (value, *given):
            return say("{} was not shown to be known given {}", value, listed(given))
        case "distributed", (value, law):
            return say("{} was not shown to have the law {}{}", value, "of " * (law.sort != LAW), law)
        case "integer", (value,):
            return say("{} was not shown to be an integer", value)
    if (term := said_to_be_defined(conclusion)) is None:
        return []
    if term.op == "integral":
        return say("{} was not shown to be integrable, so {} may have no value", term.body, term)
    if term.op in ("E", "Var", "Cov"):
        return say("{} is not known to be finite", term)
    return say("{} was not shown to {}", term, "converge" if term.op in ("series", "limit") else "be defined")


def what_is_missing(result: Result, goal: Goal, folding: Folding) -> list[Sentence]:
    """Clauses with no full stop. The first is about the goal itself, if there is anything to say of it."""
    conclusion = folding.conclusion(goal)
    lack = what_was_not_shown(as_a_condition(conclusion))
    if is_on_the_way(result, goal, folding):
        lack = lack or _sign(conclusion) or say("{} was not shown", conclusion)
        is_cited = result.uses and not is_bookkeeping(goal.conclusion)
        return [say("{}, and {} needs that", lack, "a lemma that the step cites" if is_cited else "the step")]
    return [lack] if lack else list(_unknown(goal, folding))


def is_on_the_way(result: Result, goal: Goal, folding: Folding) -> bool:
    """Whether the goal is not what the failed step says, but something that the step needs."""
    if (step := result.failed_step) is None or goal.conclusion.op == "extended_link":
        return False
    said = [core for core, written in folding.steps.items() if written is step.statement.claim]
    own = {opaque_form(_innermost(link)) for claim in said or [step.statement.claim] for link in links(claim)}
    return opaque_form(as_relation(_innermost(goal.conclusion))) not in own


def _innermost(condition: Term) -> Term:
    return _innermost(condition.body) if condition.op == "all" else condition


def _sign(conclusion: Term) -> Sentence:
    if (
        conclusion.op == "chain"
        and len(conclusion.sides) == 2
        and conclusion.right is ZERO
        and conclusion.sign in _SIGNS
    ):
        return say("{} was not shown to be {}", conclusion.left, _SIGNS[conclusion.sign])
    return []


def _unknown(goal: Goal, folding: Folding) -> Iterator[Sentence]:
    """What the goal's means commonly need, and no hypothesis says."""
    known = set(subterms(*goal.hypotheses))
    parts = evaluated_parts(_innermost(goal.conclusion))
    means = [it for it in subterms(goal.conclusion) if it in parts and it.op == "integral" and it.domain is OUTCOMES]
    if doubtful := [folding.term(mean) for mean in means if mean not in known and mean.body.op != "ind"]:
        verb = "is" if len(doubtful[:3]) == 1 else "are"
        yield say("no condition or earlier step says that {} {} finite", listed(doubtful[:3]), verb)
    if any(part.op in ("independent", "independent_family", "distributed") for part in known):
        return
    separate = {mean.body for mean in means}
    for product in (mean.body for mean in means if mean.body.op == "mul" and separate.issuperset(mean.body.args)):
        if all(OUTCOME.name in factor.free for factor in product.args):
            yield say("no condition says that {} are independent", listed(map(folding.term, product.args)))
