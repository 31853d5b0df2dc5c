"""Which terms and goals belong here."""

from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.terms import Term, subterms
from proofcheck.prove.sums.shapes import aggregates_in


def is_analytic(term: Term) -> bool:
    """Whether it is an integral over an interval, a series, a limit or a derivative."""
    return term.op in ("series", "limit", "derivative") or term.op == "integral" and term.domain.op == "interval"


def is_explicit(term: Term) -> bool:
    """Whether no family depends on the binder's index."""
    return all(part.op != "entry" or term.index not in part.free for part in subterms(term.body))


def analytic_parts(goal: Goal) -> list[Term]:
    """Of the conclusion, and of the hypotheses that are relations."""
    relations = [h for h in goal.hypotheses if h.op == "chain" and h.left is not h.right]
    return list(filter(is_analytic, aggregates_in(goal.conclusion, *relations)))
