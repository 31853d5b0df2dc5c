"""The lemmas that a search may use unasked. Each is read only when it is wanted, since most searches want few."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property

from proofcheck.claims.claim import Claim
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.operators import OPERATORS
from proofcheck.kernel.language.printer import show
from proofcheck.kernel.language.terms import EXTENDED, Statement, is_scalar
from proofcheck.kernel.translation.core import core_of

SPECIAL = ("kl", "h", "rel_entr", "binomial", "factorial", "gamma", "erf", "erfc", "Phi")
_WORD = re.compile(r"\w+(?=\()|\d[\d.]*")
_OF_ONE_PROOF = re.compile(r"\.(notes|inversion|birge_constant)\b")
_NOT_SCALAR = re.compile(r"\[|\bin\b|\b(random|event|discrete|vector|function)\b")


class Library(Mapping[str, Statement]):
    def __init__(self, load: Callable[[], Sequence[Claim]]) -> None:
        self._load = load

    @cached_property
    def claims(self) -> dict[str, Claim]:
        return {claim.name: claim for claim in self._load()}

    def __getitem__(self, name: str) -> Statement:
        return self.claims[name].statement

    def __iter__(self) -> Iterator[str]:
        return iter(self.claims)

    def __len__(self) -> int:
        return len(self.claims)

    def __bool__(self) -> bool:
        return self._load is not tuple

    def __contains__(self, name: object) -> bool:
        return name in self.claims

    def written_with(self, pattern: re.Pattern[str]) -> list[str]:
        """The names of those whose text has this in it."""
        return [name for name, claim in self.claims.items() if pattern.search(str(claim.text))]


def scalar_lemmas(library: Mapping[str, Statement], about: Sequence[Goal] | None = None) -> dict[str, Statement]:
    """With their definitions written out. With `about`, those that cannot bear on these goals are not even read."""
    names = list(library)
    if isinstance(library, Library):
        terms = [term for goal in about or () for term in (goal.conclusion, *goal.hypotheses)]
        words = _words(text := " ".join(map(show, terms)))
        if text.count("ln(") > 1 and re.search(r"ln\(+1 - ", text):  # it may be written out
            words.add("kl")
        if words & {"exp", "cosh", "sinh", "tanh"}:  # normal forms do not tell these apart, nor a ratio from its ln
            words |= {"exp", "ln", "tanh"}
        texts = {name: claim for name, claim in library.claims.items() if not _NOT_SCALAR.search(str(claim.text))}
        names = [name for name, claim in texts.items() if about is None or _may_bear(claim, words)]
    found = {name: core_of(library[name]).statement for name in names}
    return {
        name: it for name, it in found.items() if is_scalar(it.claim, *it.conditions) and EXTENDED not in it.conditions
    }


def _words(text: str) -> set[str]:
    """The functions and the numerals in a text."""
    return {word for word in _WORD.findall(text) if word in OPERATORS or word[0].isdigit()}


def _may_bear(lemma: Claim, words: set[str]) -> bool:
    """The goal must have the lemma's functions; and its numbers too, if the lemma is a step of one proof."""
    claim, _, conditions = str(lemma.text).partition(" for ")
    for let in reversed(lemma.let):
        name, _, meaning = let.partition("=")
        claim += f" {meaning}" if re.search(rf"\b{name.strip().partition('(')[0]}\b", claim) else ""
    own = _words(claim)
    functions = own & OPERATORS.keys()
    if _OF_ONE_PROOF.search(lemma.origin.module):
        return bool(functions) and own <= words
    needed = (own | _words(conditions)).intersection(SPECIAL) or functions - {"sqrt"} or functions
    return bool(needed) and needed <= words
