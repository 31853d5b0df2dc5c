"""A paper's links, sorted by what a referee should do about them."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from proofcheck.certificate.conclusion import USABLE
from proofcheck.claims.result import Result
from proofcheck.kernel.language.terms import Term
from proofcheck.report.prose import counted

from .notation import as_typed, in_latex, spelling_of

MOST_QUESTIONS = 5
_UNCHECKED = ("skipped", "unproved")
_LONGEST_QUESTION = 160  # characters; a longer relation is no quicker to check than its link


class Question(NamedTuple):
    """Whether a relation holds, or what is known of a term. A symbol may mean something else in another file."""

    file: str
    latex: str
    is_relation: bool
    links: Sequence[Result]

    @property
    def lines(self) -> list[int]:
        return sorted({link.line or 0 for link in self.links})


def is_link(result: Result) -> bool:
    return result.written is not None


def is_flagged(result: Result) -> bool:
    return is_link(result) and result.verdict not in (*USABLE, *_UNCHECKED)


class Triage:
    def __init__(self, results: Iterable[Result]) -> None:
        self.links = sorted(filter(is_link, results), key=_in_the_paper)
        self.settled = [link for link in self.links if link.verdict in USABLE]
        self.suspects = [link for link in self.links if link.verdict == "suspect"]
        self.unchecked = [link for link in self.links if link.verdict in _UNCHECKED]
        self.errors = [link for link in self.links if is_flagged(link) and link.verdict != "suspect"]

    def questions(self, most: int = MOST_QUESTIONS) -> list[Question]:
        """Each in turn bears on the most links that no earlier one does."""
        asked: dict[tuple[str, str, bool], dict[Result, float]] = defaultdict(dict)
        for link in self.unchecked:
            for term, weight in _wanted_by(link):
                if len(as_typed(latex := in_latex(term, spelling_of(link)))) <= _LONGEST_QUESTION:
                    asked[link.file, latex, term is link.comes_down_to][link] = weight
        chosen: list[Question] = []
        while len(chosen) < most and any(asked.values()):
            best = max(asked, key=lambda key: (sum(asked[key].values()), -len(key[1])))
            chosen.append(Question(*best, links=list(asked.pop(best))))
            answered = set(chosen[-1].links)
            asked = {key: {k: v for k, v in links.items() if k not in answered} for key, links in asked.items()}
        return chosen

    def share(self) -> str:
        """One sentence that claims no more than was checked."""
        total, count = len(self.links), len(self.settled)
        conditional = sum(link.verdict == "conditional" for link in self.settled)
        percent = f" ({100 * count // total}%)" if total >= 20 else ""
        sentence = f"{count:,} of {counted(total, 'link')}{percent} {'is' if count == 1 else 'are'} proved"
        sentence += f", {conditional:,} of them with side conditions that the paper does not state" * bool(conditional)
        return sentence + "."

    def gaps(self) -> list[tuple[str, int]]:
        """Why the rest were not checked, from the commonest reason down."""
        return Counter(map(_gap, self.unchecked)).most_common()


def _in_the_paper(link: Result) -> tuple[int, int, int, str]:
    return link.written.display if link.written else 0, link.line or 0, len(link.name), link.name


def _wanted_by(link: Result) -> list[tuple[Term, float]]:
    """A yes to what a link comes down to settles it. A hypothesis on one of several terms is only part of an answer."""
    if link.waived or link.written is None or link.written.stance != "claim":
        return []
    is_simpler = link.statement is not None and link.comes_down_to not in (None, link.statement.claim)
    relations = [(link.comes_down_to, 1.0)] if link.comes_down_to and is_simpler else []
    return relations + [(term, 1 / (len(link.needs) + 1)) for term in link.needs]


def _gap(link: Result) -> str:
    stance = link.written.stance if link.written else "claim"
    if link.waived:
        return "skipped by a directive"
    if stance in ("hypothesis", "definition"):
        return "definitions and hypotheses"
    if link.reason.startswith("repeats"):
        return "repetitions"
    if link.statement is None:
        return "not read"
    return "read, but not derived" if stance == "claim" else "statements to be proved"
