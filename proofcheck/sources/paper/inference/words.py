"""Products of matrices and vectors, which the language lacks.

Every array is a vector of the language, so sums and multiples of arrays mean what they should. A product is expanded
over those, down to *words*: products of letters, each perhaps transposed or inverted. A word is an unknown function of
its letters, which do not commute. A word that is a number, as x^T A y or a trace, is the inner product of its halves.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from proofcheck.kernel.language.terms import ZERO, Term, bind, call, fresh, rebuilt, substitute, variable
from proofcheck.sources.paper.notation.glossary import Entry, Glossary
from proofcheck.syntax import ReadError

from .shapes import LINEAR_BINDERS

MAX_WORDS = 200  # that the products of one link and its facts may expand to


class Letter(NamedTuple):
    term: Term
    is_vector: bool
    is_symmetric: bool = False
    is_transposed: bool = False
    is_inverted: bool = False

    @property
    def transposed(self) -> "Letter":
        return self if self.is_symmetric else self._replace(is_transposed=not self.is_transposed)

    @property
    def is_row(self) -> bool:
        return self.is_vector and self.is_transposed


Word = tuple[Letter, ...]


def _transposed(word: Word) -> Word:
    return tuple(letter.transposed for letter in reversed(word))


class Words:
    """Its arguments are vectors of the language, in which each multiple has its number on the left."""

    def __init__(self, glossary: Glossary, identity: Term) -> None:
        self.glossary, self.identity = glossary, identity
        self.words: dict[Term, Word] = {identity: ()}  # of each term that is no sum or multiple
        self.made: dict[Term, None] = {}  # the vectors that were made here
        self.budget = MAX_WORDS

    def note(self, term: Term, is_vector: bool, is_symmetric: bool = False) -> Term:
        self.words.setdefault(term, (Letter(term, is_vector, is_symmetric),))
        return term

    def has_products(self, term: Term) -> bool:
        if term in self.words:
            return len(self.words[term]) != 1 or self.words[term][0].is_inverted
        return any(map(self.has_products, term.args))

    def linear(self, term: Term, value: Callable[[Word], Term], avoided: frozenset[str] = frozenset()) -> Term:
        """The linear map with these values at words. No index of a sum may capture the `avoided` variables."""
        if term in self.words or term is ZERO:
            self.budget -= 1
            if self.budget < 0:
                raise ReadError("its products of matrices expand to too many terms")
            return term if term is ZERO else value(self.words[term])
        if term.op in LINEAR_BINDERS:
            index = fresh(term.index, avoided | term.free) if term.index in avoided else term.index
            body = term.body if index == term.index else self._renamed(term.body, term.index, index)
            return bind(term.op, index, term.domain, self.linear(body, value, avoided))
        if term.op == "mul":
            return term.left * self.linear(term.right, value, avoided)
        if term.op == "div":
            return self.linear(term.left, value, avoided) / term.right
        return rebuilt(term, (self.linear(arg, value, avoided) for arg in term.args))

    def _renamed(self, body: Term, old: str, new: str) -> Term:
        values = {old: variable(new)}
        for term, word in list(self.words.items()):
            if old in term.free:
                renamed = tuple(letter._replace(term=substitute(letter.term, values)) for letter in word)
                self.words.setdefault(substitute(term, values), renamed)
        return substitute(body, values)

    def _bilinear(self, one: Term, other: Term, value: Callable[[Word, Word], Term]) -> Term:
        def at(first: Word) -> Term:
            free = frozenset[str]().union(*(letter.term.free for letter in first))
            return self.linear(other, lambda second: value(first, second), free)

        return self.linear(one, at, other.free)

    def product(self, one: Term, other: Term) -> Term:
        return self._bilinear(one, other, lambda first, second: self._reduced((*first, *second)))

    def transpose(self, term: Term) -> Term:
        return self.linear(term, lambda word: self.term_of(_transposed(word)))

    def inverse(self, term: Term) -> Term:
        if term.op == "mul":
            return self.inverse(term.right) / term.left
        if term not in self.words:
            is_symmetric = self.transpose(term) is term
            return self.term_of((Letter(term, False, is_symmetric, is_inverted=True),))
        if len(word := self.words[term]) > 1:  # its letters need not be square
            return self.term_of((Letter(term, False, word == _transposed(word), is_inverted=True),))
        return self.term_of(tuple(letter._replace(is_inverted=not letter.is_inverted) for letter in word))

    def inner(self, one: Term, other: Term) -> Term:
        """Of two vectors."""
        if not (self.has_products(one) or self.has_products(other)):
            return call("dot", one, other)
        return self._bilinear(one, other, lambda first, second: self._number((*_transposed(first), *second)))

    def trace(self, term: Term) -> Term:
        return self.linear(term, self._trace)

    def _reduced(self, word: Word) -> Term:
        """With each x^T A y in it taken out as a number."""
        word = _cancelled(word)
        for start, letter in enumerate(word):
            end = next((place for place in range(start + 1, len(word)) if word[place].is_vector), None)
            if letter.is_row and end is not None and not word[end].is_row:
                return self._number(word[start : end + 1]) * self._reduced((*word[:start], *word[end + 1 :]))
        return self.term_of(word)

    def _number(self, word: Word) -> Term:
        word = _cancelled(word)
        return self._in_halves([word, _transposed(word)])

    def _trace(self, word: Word) -> Term:
        turns = [_cancelled((*word[place:], *word[:place])) for place in range(len(word))] or [word]
        shortest = min(map(len, turns))
        turns = [turn for turn in turns if len(turn) == shortest]
        if from_rows := [turn for turn in turns if turn and turn[0].is_row]:
            return self._number(from_rows[0])
        if shortest < 2:
            plain = tuple(letter._replace(is_transposed=False) for letter in turns[0])
            template = Entry("\\operatorname{tr}(#)", nature="number")
            return self.glossary.term("entry", "trace", [call("list", self.term_of(plain))], template)
        return self._in_halves([*turns, *map(_transposed, turns)])

    def _in_halves(self, equal: Sequence[Word]) -> Term:
        """The same inner product, in whichever of these ways the number is written."""

        def halves(word: Word) -> tuple[Word, Word]:
            return _transposed(word[: len(word) // 2]), word[len(word) // 2 :]

        def order(pair: tuple[Word, Word]) -> tuple[int, list[str]]:
            letters = (*pair[0], *pair[1])
            return sum(letter.is_transposed for letter in letters), list(map(repr, letters))

        first, second = min(map(halves, equal), key=order)
        return call("dot", self.term_of(first), self.term_of(second))

    def term_of(self, word: Word) -> Term:
        if not word:
            term = self.identity
        elif word[1:]:
            term = self._unknown("times", "#" * len(word), [self.term_of((letter,)) for letter in word])
        elif word[0].is_inverted:
            term = self._unknown("inverse", "{(#)}^{-1}", [self.term_of((word[0]._replace(is_inverted=False),))])
        elif word[0].is_transposed:
            term = self._unknown("transposed", "{#}^\\top", [word[0].term])
        else:
            return word[0].term
        self.words.setdefault(term, word)
        self.made[term] = None
        return term

    def _unknown(self, name: str, template: str, args: Sequence[Term]) -> Term:
        slots = [call("list", arg) for arg in args]
        return self.glossary.term(
            "entry", name, slots, Entry(" ".join(template) if name == "times" else template, nature="word")
        )


def _cancelled(word: Word) -> Word:
    kept: list[Letter] = []
    for letter in word:
        if kept and kept[-1] == letter._replace(is_inverted=not letter.is_inverted):
            kept.pop()
        else:
            kept.append(letter)
    return tuple(kept)
