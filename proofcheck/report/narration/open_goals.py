"""A goal that stayed open, in words, where its formula alone would puzzle a reader."""

from __future__ import annotations

from proofcheck.kernel.goals import said_to_be_defined
from proofcheck.kernel.language.terms import FALSE, Term
from proofcheck.report.prose import Sentence, say


def what_was_not_shown(conclusion: Term) -> Sentence:
    """A clause with no full stop, or nothing if the formula speaks for itself. The kernel writes `t == t` for
    "t has a value".
    """
    if conclusion is FALSE:
        return say("the conditions were not shown to be impossible")
    if (term := said_to_be_defined(conclusion)) is None:
        return []
    if term.op == "integral":
        return say("{} was not shown to be integrable, so {} may have no value", term.body, term)
    return say("{} was not shown to be defined", term)
