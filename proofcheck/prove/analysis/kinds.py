"""Which terms and goals belong here."""

from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.terms import Term, is_scalar, subterms
from proofcheck.prove.sums.shapes import aggregates_in


def is_analytic(term: Term) -> bool:
    """Whether it is an integral over an interval, a series, a limit or a derivative."""
    return term.op in ("series", "limit", "derivative") or term.op == "integral" and term.domain.op == "interval"


def is_explicit(term: Term) -> bool:
    """Whether no family depends on the binder's index."""
    return all(part.op != "entry" or term.index not in part.free for part in subterms(term.body))


def analytic_parts(goal: Goal, merely_defined: bool = False) -> list[Term]:
    """Of the conclusion and of the relations among the hypotheses, and perhaps those only said to be defined."""
    relations = [h for h in goal.hypotheses if h.op == "chain" and (merely_defined or h.left is not h.right)]
    return list(filter(is_analytic, aggregates_in(goal.conclusion, *relations)))


def said_to_have_values(goal: Goal) -> list[Term]:
    """What the hypotheses mention, of all that may diverge."""
    terms = aggregates_in(*(h for h in goal.hypotheses if h.op == "chain"))
    return [t for t in terms if is_analytic(t) or t.op in ("sup", "inf") and t.domain.op in ("interval", "onwards")]


def initial_sums(goal: Goal) -> list[Term]:
    """The conclusion's sums of explicit terms, up to an end that the terms do not depend on."""
    sums = [term for term in aggregates_in(goal.conclusion) if term.op == "sum" and term.domain.op == "range"]
    return [
        term
        for term in sums
        if is_scalar(term.body) and term.index in term.body.free and term.domain.upper.free - term.body.free
    ]
