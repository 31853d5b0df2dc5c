"""What is said about one link, in sentences that the terminal and the page share."""

from collections.abc import Iterable
from contextlib import suppress

from proofcheck.certificate.conclusion import USABLE
from proofcheck.claims.result import Given, Result
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.language.terms import Term
from proofcheck.report.premises import both_sides
from proofcheck.report.prose import Formula, Sentence, counted, listed, plain, say
from proofcheck.syntax import ReadError, read_term

from .notation import as_typed, entry_in_latex, in_latex, spelling_of
from .sorting import Question

_MOST_VALUES = 8
_MOST_LINES = 6


def typeset(latex: str) -> Formula:
    return Formula(as_typed(latex), latex)


def remarks(link: Result) -> list[Sentence]:
    if link.verdict in USABLE:
        sentences = [_provided(link), _from_the_paper(link, "From"), _constant(link)]
    elif link.verdict in ("refuted", "undefined", "suspect"):
        sentences = [_failure(link), _from_the_paper(link, "That meets"), _repairs(link), _reason(link)]
    else:
        sentences = [_reason(link), _comes_down_to(link)]
    return [sentence for sentence in sentences if sentence]


def asked(question: Question) -> Sentence:
    return say("Does {} hold?" if question.is_relation else "What is known of {}?", typeset(question.latex))


def gain(question: Question) -> str:
    """What an answer would do, and where."""
    lines = question.lines
    where = ", ".join(map(str, lines[:_MOST_LINES])) + ", ..." * bool(lines[_MOST_LINES:])
    verb = "A yes settles" if question.is_relation else "It bears on"
    return f"{verb} {counted(len(question.links), 'link')}: {question.file}, line{'s' * (len(lines) > 1)} {where}."


def _own(link: Result, terms: Iterable[Term]) -> list[Formula]:
    return [typeset(in_latex(term, spelling_of(link))) for term in terms]


def _provided(link: Result) -> Sentence:
    return say("Provided that {}.", listed(_own(link, link.provided))) if link.provided else []


def _constant(link: Result) -> Sentence:
    return [f"With the constant {link.constant}."] if link.constant else []


def _from_the_paper(link: Result, opening: str) -> Sentence:
    def with_place(fact: Given) -> Sentence:
        place = f"line {fact.line}" if fact.file == link.file else f"{fact.file}, line {fact.line}"
        return say("{} ({})", *_own(link, [fact.condition]), place)

    return say("{} {}.", opening, listed(map(with_place, link.given))) if link.given else []


def _equation(key: str, value: str, link: Result) -> Formula:
    """The value is in the strict spelling."""
    with suppress(ReadError, Rejected):
        value = in_latex(read_term(value), {})
    return typeset(f"{entry_in_latex(key, spelling_of(link))} = {value}")


def _failure(link: Result) -> Sentence:
    if link.witness is None:
        return []
    values: list[Sentence] = [[_equation(key, value, link)] for key, value in link.witness.items()]
    values[_MOST_VALUES:] = [[f"{len(values) - _MOST_VALUES} more values"]] * bool(values[_MOST_VALUES:])
    where = say(" at {}", listed(values)) if values else []
    if link.subterm:
        return say("{} is undefined{}.", link.subterm, where)
    sides = f": {plain(both_sides(link.sides))}" if link.sides else ""
    return say("It is false{}{}.", where, sides)


def _repairs(link: Result) -> Sentence:
    return say("Likely meant: {}.", listed(_own(link, link.repairs), " or ")) if link.repairs else []


def _comes_down_to(link: Result) -> Sentence:
    if link.comes_down_to is None or link.statement is None or link.comes_down_to is link.statement.claim:
        return []
    return say("It comes down to {}.", *_own(link, [link.comes_down_to]))


def _reason(link: Result) -> Sentence:
    if link.needs:
        return say("It needs a hypothesis on {}.", listed(_own(link, link.needs)))
    reason = " ".join(link.reason.split()).rstrip(".")
    starts_with_a_word = len(word := reason.partition(" ")[0]) > 1 and word.isalpha()
    return [(reason[0].upper() + reason[1:] if starts_with_a_word else reason) + "."] if reason else []
