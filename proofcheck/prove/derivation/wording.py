"""The text of a derivation as terms for the kernel, and those terms back as the author wrote them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from copy import copy

from proofcheck.claims.claim import Claim, exact
from proofcheck.kernel.errors import IllTyped
from proofcheck.kernel.language.terms import OWN_LETTERS, Term, body_at, is_binder, rebuilt, substitute, subterms
from proofcheck.kernel.translation.core import Translation
from proofcheck.syntax import ReadError, names_in, read_conditions, read_step


@contextmanager
def _meaningful() -> Iterator[None]:
    try:
        yield
    except IllTyped as error:
        raise ReadError(str(error)) from None


class Reader:
    """Reads the text of a derivation, in which the claim's names and definitions are known."""

    def __init__(self, claim: Claim) -> None:
        self.names, self.lets = frozenset(names_in(claim.granted)), claim.lets
        self.definitions = [let.definition for let in claim.lets]
        with _meaningful():
            self.translation = Translation(claim.granted, self.definitions)
        self.known: tuple[Term, ...] = ()  # conditions on the way here, as they are written
        self._written: dict[Term, Term] = {}  # shared by all the readers of one derivation
        self._note(self.translation.core.statement.claim, claim.statement.claim)

    def knowing(self, *terms: Term) -> Reader:
        reader = copy(self)
        reader.names, reader.known = self.names | names_in(*terms), self.known + terms
        return reader

    # Text, as it is written

    def conditions(self, text: str) -> tuple[Term, ...]:
        if not (found := read_conditions(text, self.names, self.lets)):
            raise ReadError("a condition is missing")
        return found

    def value(self, value: object) -> Term:
        return exact(value, self.names, self.lets)

    def binder(self, text: str) -> Term:
        """`i in 1..N` as a term that binds i."""
        return self.conditions(f"all({text}, 0 <= 0)")[0]

    # Terms for the kernel

    def term(self, written: Term) -> Term:
        """At the outcome and the coordinate in hand."""
        with _meaningful():
            return self._note(self.translation.term(written, self.known), written)

    def fact(self, written: Term) -> Term:
        """At every outcome and coordinate."""
        with _meaningful():
            return self._note(self.translation.condition(written, self.known), written)

    def step(self, start: Term, text: str) -> Term:
        """The chain from a term that is translated already."""
        signs, sides = read_step(text, self.names, self.lets)
        return Term("chain", (start, *map(self.term, sides)), signs)

    # And back

    def _note(self, term: Term, written: Term) -> Term:
        self._written[term] = written
        if term.op == "all" and term.index[0] in OWN_LETTERS:
            self._note(term.body, written)
        elif term.op == written.op and term.op in ("chain", "implies", "and") and len(term.args) == len(written.args):
            for part, its_words in zip(term.args, written.args):
                self._note(part, its_words)
        return term

    def written(self, term: Term) -> Term | None:
        """None if it is nothing that the author wrote, or could have."""
        if term in self._written:
            return self._written[term]
        if term.op in ("chain", "integer", "extended_link"):
            parts = [self.written(part) for part in term.args]
            return None if None in parts else rebuilt(term, filter(None, parts))
        return None if any(str(part.label)[0] in OWN_LETTERS for part in subterms(term)) else term

    def opened(self, binder: Term, index: Term) -> tuple[Term, Term | None]:
        """A quantifier's body at the index, and its domain as it was written."""
        body, written = body_at(binder, index), self.written(binder)
        if written is None or not is_binder(written) or binder.index[0] in OWN_LETTERS:
            return body, None
        return self._note(body, body_at(written, index)), written.domain

    def moved(self, written: Term, name: str, value: Term) -> Term:
        """With a value for a variable, which must then not hide in a definition."""
        if written.op == "definition" or written.operator.shorthand and not written.args:
            return written
        if any(
            name in definition.free - definition.left.free for definition in self.translation.definitions.table.values()
        ):
            written = self.translation.definitions.expanded(written, self.known)
        return substitute(written, {name: value})

    def note_moved(self, term: Term, name: str, value: Term) -> None:
        if written := self.written(term):
            self._note(substitute(term, {name: value}), self.moved(written, name, value))

    def definitions_for(self, terms: Iterable[Term]) -> list[Term]:
        """Those that the terms use, directly or not, and that are not among them."""
        found = list(terms)
        stated = len(found)
        for term in found:
            names = {part.label for part in subterms(term)}
            found += [it for it in self.definitions if it.left.name in names and it not in found]
        return found[stated:]
