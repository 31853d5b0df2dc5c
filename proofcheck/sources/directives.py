"""`for`, `let`, `log base` and `skip`, and the standing hypotheses that they build up."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from proofcheck.kernel.language.operators import KINDS
from proofcheck.kernel.language.printer import show
from proofcheck.kernel.language.terms import PI, E, Statement, Term, substitute, subterms
from proofcheck.syntax import Let, ReadError, names_in
from proofcheck.syntax.lets import defining, uncaptured, without, written_out
from proofcheck.syntax.macros import Macros
from proofcheck.syntax.reader import conditions_of, let_of, located, term_of
from proofcheck.syntax.scope import Scope
from proofcheck.syntax.tokens import tokenize
from proofcheck.syntax.vocabulary import PROPERTIES

from .symbols import symbols_in

_OF_NAMES = frozenset({*KINDS, *PROPERTIES, "apply", "grad"})
DIRECTIVE = re.compile(r"\s*(for|let|log\s+base|skip)(?:\s+|$)", re.IGNORECASE)


def with_plain_spaces(text: str) -> str:
    """Hard, thin and invisible spaces as blanks. The length stays, and so does every place."""
    return re.sub(r"[^\S\n]|[\u200b\u2060\ufeff]", " ", text)


@dataclass(frozen=True, eq=False)
class Context:
    scope: Scope = field(default_factory=Scope)
    conditions: tuple[Term, ...] = ()
    about: Mapping[str, tuple[int, ...]] = field(default_factory=dict)  # each name's conditions, by their places
    mentioned: frozenset[str] = frozenset()  # the names in `for` directives
    kinds: Mapping[str, str] = field(default_factory=dict)  # beside a paper: what each of these symbols is said to be
    skip: str = ""
    doubt: str = ""  # set once a directive could not be read, since a hypothesis may be missing

    def obey(self, text: str, macros: Macros | None = None, offset: int = 0) -> Self:
        """The context after one more directive."""
        text = with_plain_spaces(text)
        with located(text, offset):
            match = DIRECTIVE.match(text)
            rest = text[match.end() :] if match else ""
            if not match or not rest.strip() and match[1].lower() != "skip":
                raise ReadError(
                    "expected 'for ...', 'let ... = ...', 'log base ...' or 'skip ...'", offset, offset + len(text)
                )
            offset += match.end()
            match match[1].lower():
                case "for":
                    return self._assume(*conditions_of(tokenize(rest, macros, offset), self.scope))
                case "let":
                    return self._define(let_of(rest, self.scope, macros, offset))
                case "skip":
                    return replace(self, skip=rest.strip() or "skipped by a directive")
            base = term_of(tokenize(rest, macros, offset), self.scope)
            if base.op != "e" and (base.op != "number" or base.label <= 1):
                raise ReadError("the base of log is e or a number above 1", offset, offset + len(rest))
            return replace(self, scope=replace(self.scope, log_base=base))

    def _assume(self, conditions: tuple[Term, ...], named: frozenset[str]) -> Self:
        if closed := [term for term in conditions if not self._symbols(term) and {E, PI} & set(term.args)]:
            raise ReadError(f"e and pi are constants, so '{show(closed[0])}' is no hypothesis")
        written = names_in(*conditions)
        unbounded = {name for name in named - written if name not in self.scope.lets}  # as in `x in R`
        mentioned = self.mentioned.union(unbounded, *map(self._symbols, conditions))
        functions = [(term.name, "function") for term in conditions if term.op in PROPERTIES]
        scope = replace(self.scope, names=self.scope.names.union(written, unbounded)).declaring(functions)
        return replace(self, scope=scope, mentioned=mentioned)._extended(conditions)

    def _extended(self, conditions: Sequence[Term]) -> Self:
        about = dict(self.about)
        for place, condition in enumerate(conditions, len(self.conditions)):
            for name in self._symbols(condition) or [""]:
                about[name] = (*about.get(name, ()), place)
        return replace(self, conditions=(*self.conditions, *conditions), about=about)

    def _define(self, let: Let) -> Self:
        """What was said of a variable before it was defined is said of its definition."""
        old, lets = self.scope.lets.get(let.name), defining(self.scope.lets, let)
        conditions = [without(condition, old) for condition in self.conditions] if old else list(self.conditions)
        is_known = let.name in self.scope.names and not let.parameters and not old
        if is_known:
            value = {let.name: let.body}
            for name, other in lets.items():
                if other is not let and let.name not in other.parameters:
                    written = other.written if self.scope.evaluates else None
                    lets[name] = other._replace(body=substitute(other.body, value), written=written)
            if self.scope.evaluates:
                conditions = [uncaptured(condition, lets) for condition in conditions]
            else:
                conditions = [substitute(condition, value) for condition in conditions]
        scope = replace(self.scope, names=self.scope.names | (names_in(let.body) - set(let.parameters)), lets=lets)
        if not (old or is_known):
            return replace(self, scope=scope)
        return replace(self, scope=scope, conditions=(), about={})._extended(conditions)

    def _symbols(self, term: Term) -> list[str]:
        """Those of a claim or a condition, and of the definitions that it uses."""
        whole = written_out(term, self.scope.lets)
        declared = [part.name for part in subterms(whole) if part.label in self.scope.kinds or part.op in _OF_NAMES]
        return list(dict.fromkeys([*symbols_in(whole), *declared]))

    def is_variable(self, name: str) -> bool:
        """Whether a hypothesis speaks of the name as one number."""
        return name in self.about and name not in self.scope.kinds

    def without(self, place: str) -> Self:
        return replace(self, doubt=f"the directive at {place} could not be read, so a hypothesis may be missing")

    def applied_to(self, statement: Statement) -> Statement:
        """The statement under those standing hypotheses that bear on it, directly or through one another."""
        names = ["", *(name for term in (statement.claim, *statement.conditions) for name in self._symbols(term))]
        places: set[int] = set()
        for name in names:
            for place in set(self.about.get(name, ())) - places:
                places.add(place)
                names += [other for other in self._symbols(self.conditions[place]) if other != name]
        bearing = [self.conditions[place] for place in sorted(places)]
        return Statement(statement.claim, tuple(dict.fromkeys([*bearing, *statement.conditions])))
