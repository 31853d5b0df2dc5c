"""For a claim that stayed unproved: what kind of hint would help, judged by its shape and by where it is written."""

from collections.abc import Iterator
from typing import Literal

from proofcheck.claims.result import Result
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.operators import OPERATORS
from proofcheck.kernel.language.terms import Term, is_aggregate, links, subterms

from .prose import Paragraph, line, listed
from .selection import is_from_a_paper

_CASES = ("abs", "min", "max", "floor", "ceil")
_FACTORIALS = ("gamma", "factorial", "binomial", "lngamma")
_FUNCTIONS = {name for name, operator in OPERATORS.items() if operator.is_function}
_TRANSCENDENTAL = tuple(_FUNCTIONS - {*_CASES, *_FACTORIALS, "sqrt", "cbrt"})
_SHORT = 30  # nodes of a term that is quoted


Home = Literal["python", "claims", "paper", "statement"]


def home_of(result: Result) -> Home:
    """Only a claim in Python can have steps, lemmas, cases or a witness."""
    if is_from_a_paper(result):
        return "paper"
    if result.file.lower().endswith(".claims"):
        return "claims"
    return "python" if result.file or result.source or result.steps else "statement"


def hints(goal: Goal, home: Home) -> list[Paragraph]:
    """The three likeliest, and then the one that always applies."""
    if home != "python":
        return list(_without_python(goal, home))
    last = line("Or put a Step between the two sides, so that each part is easier; or raise --timeout.")
    found = list(_hints(goal))[:3]
    return found + [last] if found else [line("Put a Step between the two sides, or raise --timeout.")]


def _without_python(goal: Goal, home: Home) -> Iterator[Paragraph]:
    if home == "paper":
        yield line(
            'A hypothesis that was not read, as a "for" line in the side file; or a definition, as a "let" line.'
        )
        yield line('A longer --timeout; or a "skip" line there, if the step is cited or argued in words.')
        return
    yield line("A term between the two sides, as in A <= M <= B: each link of a chain is proved on its own.")
    parts, each = list(subterms(goal.conclusion)), "row" if home == "claims" else "statement"
    if piecewise := next((part for part in parts if part.op in _CASES and part.free), None):
        yield line("One {} for each case that settles the value of {}.", each, _quoted(piecewise))
    elif goal.conclusion.free and not any(part.operator.shorthand for part in parts):
        yield line("One {} for each part of the range, to find the part that is hard.", each)
    yield line("A longer --timeout; or a Claim in a .py file, which can have steps, lemmas and induction.")


def _hints(goal: Goal) -> Iterator[Paragraph]:
    parts = list(subterms(goal.conclusion))
    integers = [h.argument for h in goal.hypotheses if h.op == "integer" and h.argument.op == "variable"]

    def first(*ops: str) -> Term | None:
        return next((part for part in parts if part.op in ops and part.free), None)

    if first("E", "P", "Var", "Cov"):
        yield line('A Have for a bound that holds at every outcome, or for a mean: Have("E(...) < oo").')
        yield line(
            "A theorem of the library, cited with using=[lemma.at(...)]; .given(...) is its conditional version."
        )
    if first("dot", "norm", "grad"):
        yield line('A Step "== ..." that expands a square, or a Have for the function\'s inequality at two points.')
    if total := next(filter(is_aggregate, parts), None):
        ends = [n for n in integers if n.label in total.domain.free]
        yield line(
            'A bound on each term: Have("all({} in ..., ...)"), or a scalar lemma with .at(...).each(...).', total.index
        )
        if ends:
            yield line(
                'Induction("{}", start), if the claim passes from {} to {}.', ends[0].label, ends[0], ends[0] + 1
            )
    if piecewise := first(*_CASES):
        yield line("Cases that settle the value of {}.", _quoted(piecewise))
    if first(*_FACTORIALS) and integers:
        yield line('Induction("{}", start), or a lemma that bounds the factorials.', integers[0].label)
    curved = [h for h in goal.hypotheses if h.op == "chain" and _is_curved(h)]
    if curved:
        yield line("A Have that turns the hypothesis {} into a plain bound on one variable.", curved[0])
    if function := first(*_TRANSCENDENTAL, *_FACTORIALS):
        yield line("A lemma that bounds {} by something simpler, cited with using=[lemma.at(...)].", _quoted(function))
    elif not total and not any(part.operator.shorthand for part in parts):
        yield line('A Step "== ..." that writes the difference as a sum of squares, or of other non-negative terms.')
    if len(names := sorted(goal.conclusion.free)) > 2:
        variables = listed(Term("variable", (), name) for name in names)
        yield line("A lemma in fewer variables, if {} enter only through a few combinations.", variables)
    if names:
        yield line("Cases that meet at the point where the two sides are equal, if there is one.")


def _is_curved(condition: Term) -> bool:
    parts = (part for link in links(condition) for part in subterms(link))
    return condition.args[0] is not condition.args[-1] and any(p.op in _TRANSCENDENTAL and p.free for p in parts)


def _quoted(term: Term) -> Term | str:
    return term if term.size <= _SHORT else f"the {term.op}"
