"""Letters for the long expressions that a proof keeps repeating, and for the names that the search made up."""

import re
from collections import Counter
from collections.abc import Collection, Sequence

from proofcheck.kernel.language.terms import Term, fold, rebuilt, relation, subterms, variable
from proofcheck.report.prose import Paragraph, line, listed, rewritten, terms_in
from proofcheck.syntax.printed import letter_like, names_of

_MADE_UP = re.compile(r"[A-Za-z]\w*[_0-9]")
_LETTERS = "ABEHJMRYZ"
_MOST, _SHORTEST, _LEAST_SAVING = 4, 10, 32  # letters; and, in nodes, a term's size and what naming it must save


def abbreviated(proof: list[Paragraph], fixed: Collection[str], moving: Collection[str]) -> list[Paragraph]:
    """No letter hides a `moving` variable. A variable that is not `fixed` by the statement becomes an index."""
    definitions: list[Term] = []
    for _ in range(_MOST):
        terms = terms_in(proof)
        taken = {part.label for part in subterms(*terms, *definitions)}.union(fixed)
        letter = next((letter for letter in _LETTERS if letter not in taken), None)
        if letter is None or (term := _most_repeated(terms + definitions, fixed, moving)) is None:
            break
        indices = tuple(map(variable, sorted(term.free.difference(fixed))))
        short = {term: Term("entry", indices, letter) if indices else variable(letter)}
        proof = _shortened(proof, short)
        inner = [old for old in definitions if _replaced(old, short) is old]
        outer = [_replaced(old, short) for old in definitions if old not in inner]
        definitions = [*inner, relation(short[term], "==", term), *outer]
    return [line("Write {}.", listed(definitions)), *proof] if definitions else proof


def with_plain_letters(proof: list[Paragraph], authors: Collection[str]) -> list[Paragraph]:
    """A name that the search made up, such as y_ or S1, becomes a letter that the proof has no other use for."""
    parts = list(subterms(*terms_in(proof)))
    taken = names_of(parts).union(authors, "fgFG")  # those are for the functions that a proof studies
    letters: dict[str, str] = {}
    for name in dict.fromkeys(part.label for part in parts if part.op == "variable" or part.operator.binds):
        if name not in authors and _MADE_UP.fullmatch(name):
            taken.add(letters.setdefault(name, letter_like(name, taken)))

    def renamed(term: Term, args: list[Term]) -> Term:
        is_named = term.op == "variable" or term.operator.binds
        return Term(term.op, tuple(args), letters.get(term.label, term.label) if is_named else term.label)

    return rewritten(proof, lambda term: fold(term, renamed)) if letters else proof


def _most_repeated(terms: Sequence[Term], fixed: Collection[str], moving: Collection[str]) -> Term | None:
    counts = Counter(terms)
    for term in reversed(list(subterms(*terms))):  # parents first
        for arg in term.args:
            counts[arg] += counts[term]
    savings = {
        term: (term.size - 3) * (count - 1)
        for term, count in counts.items()
        if term.sort == "r" and term.size >= _SHORTEST and count >= 3
        if term.free.isdisjoint(moving) and len(term.free.difference(fixed)) <= 2
    }
    best = max(savings, key=savings.__getitem__, default=None)
    return best if best is not None and savings[best] >= _LEAST_SAVING else None


def _replaced(term: Term, short: dict[Term, Term]) -> Term:
    return fold(term, rebuilt, dict(short))


def _shortened(paragraphs: Sequence[Paragraph], short: dict[Term, Term]) -> list[Paragraph]:
    return rewritten(paragraphs, lambda term: _replaced(term, short))
