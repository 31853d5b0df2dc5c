"""Which undeclared symbols are vectors."""

import re
from collections.abc import Collection, Iterator, Sequence

from proofcheck.kernel.errors import IllTyped
from proofcheck.kernel.language.terms import (
    ZERO,
    Term,
    is_binder,
    links,
    subterms,
)
from proofcheck.syntax.vocabulary import GREEK_NAMES, set_of

from .symbols import is_named, names_of

_NO_VECTORS = set_of("A B C H M W Sigma f")
_LINEAR = ("add", "sub", "neg", "E", "sum", "series", "integral", "limit", "derivative")


class Vectors:
    """Symbols under a norm or an inner product are vectors, and so is whatever is added to one or equated with one."""

    def __init__(self, terms: Sequence[Term], kinds: set[tuple[str, str]], reals: Collection[str]) -> None:
        self.parts = list(subterms(*terms))
        self.found = dict.fromkeys(name for name, kind in sorted(kinds) if kind == "vector")
        self.declared, self.reals = set(self.found), set(reals)
        self.numbers = {*reals, *(part.index for part in self.parts if is_binder(part))}
        self.numbers |= {name for name, kind in kinds if kind in ("event", "function")}
        for part in self.parts:
            for arg in self._scalar_arguments(part):
                self.numbers.update(self._linear_symbols(arg))
        self.equations = [link for term in terms for link in links(term) if link.op == "chain" and link.sign == "=="]

    def _scalar_arguments(self, term: Term) -> Sequence[Term]:
        if term.op == "chain":
            return term.args if set(term.signs) - {"==", "!="} else ()
        if term.op == "div":
            return term.args[1:]
        return term.args if term.operator.is_function or term.op in ("pow", "integer", "entry", "range") else ()

    def _linear_symbols(self, term: Term) -> Iterator[str]:
        if term.op in ("variable", "entry"):
            yield term.name
        elif term.op in (*_LINEAR, "mul", "div"):
            for arg in term.args[is_binder(term) :]:
                yield from self._linear_symbols(arg)

    def guesses(self) -> list[str]:
        wanted = [arg for part in self.parts if part.op in ("norm", "dot") for arg in part.args]
        bold = [part for part in self.parts if part.op in ("variable", "entry") and _is_bold(part.name)]
        wanted += bold if wanted or self.found else []
        for by_letter in (False, True):
            count = -1
            while count < len(self.found) and (wanted or self.found):
                count = len(self.found)
                for term in (*wanted, *self._beside_vectors()):
                    self._make(term, by_letter)
        self._refuse_doubts([term for term in wanted if term not in bold])
        return list(self.found)

    def _refuse_doubts(self, wanted: Sequence[Term]) -> None:
        for product in (part for part in self.parts if part.op == "mul" and self._is_vector(part)):
            unsaid = [x for x in product.args if x.op in ("variable", "entry") and not self._is_vector(x)]
            if self.found.keys() > self.declared and any(_may_be_a_matrix(x.name, self.numbers) for x in unsaid):
                raise IllTyped("this may be a matrix, which is not read; say that the factor is real", product)
        for term in (term for term in wanted if not self._is_vector(term)):
            if not set(self._linear_symbols(term)) <= self.reals:
                raise IllTyped("this is used both as a vector and as a number; write dot(x, y) or abs(x)", term)
        for x in (x for x in self.parts if is_named(x, self.found.keys() - self.declared)):
            if x.name.partition("_")[0] in _NO_VECTORS:
                raise IllTyped(f"{x.name} may be a matrix or a function; for a vector add 'for {x.name} vector'", x)
        for x in (x for x in self.parts if x.op == "variable" and x.name not in (*self.found, *self.reals)):
            if re.fullmatch(r"\w+_([0-9]+|[ijk])", x.name) and x.name.rpartition("_")[0] in self.found:
                raise IllTyped("this may be a coordinate of the vector, which is not read; or say that it is real", x)

    def _beside_vectors(self) -> Iterator[Term]:
        calls = [part for part in self.parts if part.op in ("apply", "grad")]
        on_vectors = {part.name for part in calls if self._is_vector(part.args[0])}
        yield from (part.args[0] for part in calls if part.name in on_vectors)
        for link in (*self.equations, *(part for part in self.parts if part.op in ("add", "sub"))):
            yield from link.args if any(map(self._is_vector, link.args)) else ()

    def _is_vector(self, term: Term) -> bool:
        if term.op == "grad":
            return self._is_vector(term.argument)
        if term.op in (*_LINEAR, "mul", "div"):
            return any(map(self._is_vector, term.args))
        return is_named(term, self.found)

    def _make(self, term: Term, by_letter: bool) -> None:
        """Take it that the term is a vector."""
        if term.op in ("variable", "entry") and term.name not in self.numbers:
            self.found[term.name] = None
        elif term.op in (*_LINEAR, "div", "grad") and term is not ZERO:
            for arg in [term.body] if is_binder(term) else term.args[: 2 if term.op in ("add", "sub") else 1]:
                self._make(arg, by_letter)
        elif term.op == "mul":
            able = [arg for arg in term.args if self._is_vector(arg)] or list(filter(self._may_be_vector, term.args))
            if len(able) == 2 and by_letter and not self._is_vector(term):
                able = [arg for arg in able if not _looks_like_a_factor(arg)]
                if len(able) != 1:
                    raise IllTyped("it is unclear which factor is the vector, and matrices are not read", term)
            if len(able) == 1:
                self._make(able[0], by_letter)

    def _may_be_vector(self, term: Term) -> bool:
        if term.op in ("add", "sub"):
            return all(map(self._may_be_vector, term.args))
        if term.op in (*_LINEAR, "mul", "div", "grad"):
            return any(map(self._may_be_vector, term.args[:1] if term.op == "div" else term.args))
        return term.op in ("variable", "entry") and term.name not in self.numbers


def _is_bold(name: str) -> bool:
    return not {"bf", "vec"}.isdisjoint(name.split("_")[1:])


def _may_be_a_matrix(name: str, numbers: Collection[str]) -> bool:
    return name[0].isupper() and name not in numbers


def _looks_like_a_factor(term: Term) -> bool:
    """By its letters: Greek ones, and c and t."""
    stems = {name.partition("_")[0] for name in names_of([term])}
    return stems <= GREEK_NAMES | {"c", "t"}
