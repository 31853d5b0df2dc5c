"""The kinds that a typed statement leaves undeclared. Each guess becomes a declaration, so the echo shows it."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence

from proofcheck.kernel.errors import IllTyped
from proofcheck.kernel.language.operators import KINDS, LAW, REAL
from proofcheck.kernel.language.printer import show
from proofcheck.kernel.language.terms import (
    ZERO,
    E,
    Statement,
    Term,
    call,
    fold,
    is_binder,
    links,
    rebuilt,
    relation,
    subterms,
    variable,
)

from . import lets
from .scope import Let, Scope, Symbol
from .vocabulary import FILTRATIONS, GREEK_NAMES, PROPERTIES, set_of

_MOMENTS = ("E", "P", "Var", "Cov")
_ABOUT_LAWS = ("independent", "independent_family", "distributed", "measurable")
_RANDOM = ("random", "event", "discrete")
_NO_VECTORS = set_of("A B C H M W Sigma f")
_LINEAR = ("add", "sub", "neg", "E", "sum", "series", "integral", "limit", "derivative")


def with_guesses(statement: Statement, scope: Scope, reals: Collection[str] = ()) -> Statement:
    """`reals` are the names that are said to be real numbers. Raises `IllTyped` where no guess is safe."""
    table = {term.left.name: Let.of(term) for term in statement.conditions if term.op == "definition"}
    said = [term for term in statement.conditions if term.op not in (*KINDS, "definition")]
    claim, *conditions = (lets.written_out(term, table) for term in (statement.claim, *said))
    kinds = {(term.name, term.op) for term in statement.conditions if term.op in KINDS}
    kinds |= {(name, kind) for name, its in scope.kinds.items() for kind in its}
    parts = list(subterms(claim, *conditions))
    guessed = [(part.name, "function") for part in parts if part.op in ("grad", *PROPERTIES)]
    guessed += _Chance(claim, conditions, kinds, scope).guesses(reals)
    guessed += [(name, "vector") for name in _Vectors([claim, *conditions], kinds, reals).guesses()]
    _refuse_unquantified(claim, conditions)
    opaque = scope.symbols.among(part.name for part in parts if part.op in ("variable", "entry"))
    if any("‖" in symbol.key for symbol in opaque) and (norms := [part for part in parts if part.op == "norm"]):
        raise IllTyped("beside other norms, this one may not be Euclid's", norms[0])
    used = {part.label for part in parts}
    guessed += sorted((name, kind) for name, kind in kinds if kind in KINDS and name in used)
    new = [Term(kind, (), name) for name, kind in dict.fromkeys(guessed)]
    new = [term for term in new if term not in statement.conditions and term.name in used]
    times = _times([claim, *conditions], [name for name, kind in {*guessed} - kinds if kind == "filtration"])
    new += [term for term in times if term not in statement.conditions]
    events = {name for name, kind in (*kinds, *guessed) if kind == "event"}
    claim, *conditions = (_given_events(term, events) for term in (statement.claim, *statement.conditions))
    return Statement(claim, tuple(dict.fromkeys([*new, *conditions])))


def _refuse_unquantified(claim: Term, conditions: Sequence[Term]) -> None:
    """Beside an integral over x, `f(x) >= 0` is meant for every x."""
    indices = {part.index for part in subterms(claim) if is_binder(part)} - claim.free
    for condition in conditions:
        for part in subterms(condition):
            if part.op == "apply" and (loose := sorted(part.free & condition.free & indices)):
                raise IllTyped(f"this could be for one {loose[0]} or for all; write all({loose[0]} in ..., ...)", part)


def _times(terms: Sequence[Term], filtrations: Collection[str]) -> list[Term]:
    """That the t of a guessed F[t] is one of the times 0, 1, 2, ..."""
    free = frozenset[str]().union(*(term.free for term in terms))
    times = [part.argument for part in subterms(*terms) if part.op == "entry" and part.name in filtrations]
    times = [time for time in times if time.free and time.free <= free]
    whole = [call("integer", variable(name)) for time in times for name in sorted(time.free)]
    return [*whole, *(relation(time, ">=", 0) for time in times)]


def _given_events(term: Term, events: Collection[str]) -> Term:
    """An event after a bar is conditioned on as an event, though it may have been read before it was known as one."""

    def visit(part: Term, args: list[Term]) -> Term:
        last = args[-1] if args else part
        if part.op in _MOMENTS and last.op == "group" and all(_is_named(arg, events) for arg in last.args):
            given = [call("occurs", arg) for arg in last.args]
            return rebuilt(part, [*args[:-1], call("group", call("and", *given) if given[1:] else given[0])])
        return rebuilt(part, args)

    return fold(term, visit) if events else term


def _is_named(term: Term, names: Collection[str]) -> bool:
    return term.op in ("variable", "entry") and term.name in names


def _symbols(term: Term, stop: Collection[str] = (), bound: frozenset[str] = frozenset()) -> Iterator[Term]:
    """Those that stand for values, and so are no index, limit of a sum or parameter of a law."""
    if term.op in ("variable", "entry"):
        yield from [term] * (term.name not in bound)
    elif is_binder(term) and term.op not in stop:
        yield from _symbols(term.body, stop, bound | {term.index})
    elif term.op not in stop and term.sort != LAW:
        for arg in term.args:
            yield from _symbols(arg, stop, bound)


def _names(terms: Iterable[Term], stop: Collection[str] = ()) -> list[str]:
    return list(dict.fromkeys(symbol.name for term in terms for symbol in _symbols(term, stop)))


class _Chance:
    """With nothing declared random, a symbol that the claim has only inside E, P or Var is."""

    def __init__(self, claim: Term, conditions: Sequence[Term], kinds: set[tuple[str, str]], scope: Scope) -> None:
        self.claim, self.terms, self.kinds, self.scope = claim, [claim, *conditions], kinds, scope
        self.parts = list(subterms(*self.terms))
        self.moments = [part for part in self.parts if part.op in _MOMENTS]
        self.given = [x for part in self.moments if part.args[-1].op == "group" for x in part.args[-1].args]
        self.declared = {name for name, _ in kinds}
        self.random = {name for name, kind in kinds if kind in _RANDOM}

    def guesses(self, reals: Collection[str]) -> list[tuple[str, str]]:
        found = [(name, "filtration") for name in self._filtrations()] + [(name, "event") for name in self._events()]
        taken = {name for name, _ in found} | {name for name, kind in self.kinds if kind in ("filtration", "function")}
        entropies = [part for part in self.parts if part.op in ("H", "I")]
        self._refuse_opaque_terms(bool(self.moments or entropies or self.random))
        found += [(name, "random") for name in self._kin() if name not in reals]
        if not self.random:
            self._refuse_bits(entropies)
            found += [(name, "discrete") for name in _names(entropies)]
            taken |= set(_names(entropies))
            found += [(name, "random") for name in self._variables({*taken, *reals})]
        self._refuse_constants({name for name, _ in found} | self.random, {name for name, _ in found})
        return found

    def _refuse_opaque_terms(self, is_random: bool) -> None:
        """An unknown g(X) would be taken for a constant."""
        for x in (x for term in self.terms for x in _symbols(term) if is_random):
            symbol = self.scope.symbols.by_name.get(x.name)
            if symbol and symbol.is_opaque and not set("([‖⟨|").isdisjoint(symbol.key):
                raise IllTyped("this term may be random, and is not read; define it, or declare its function", x)

    def _refuse_bits(self, entropies: Sequence[Term]) -> None:
        """Beside a number, or a logarithm to base 2, it matters whether an entropy is in bits."""
        sums = [part for part in self.parts if part.op in ("chain", "add", "sub")]
        summands = [arg for part in sums if not {*subterms(part)}.isdisjoint(entropies) for arg in part.args]
        has_unit = any(x is not ZERO and all(part.op in ("number", "div") for part in subterms(x)) for x in summands)
        for size in (part for part in self.parts if part.op == "abs" and entropies and "_cal" in show(part)):
            raise IllTyped("the number of a variable's values is not read", size)
        if entropies and (has_unit or self.scope.log_base is not E or "log2" in {part.op for part in self.parts}):
            raise IllTyped("this could be in bits or in nats; for nats declare the variables discrete", entropies[0])

    def _kin(self) -> list[str]:
        """After `X random`, X_1 and X_n are."""
        inside = [name for name in _names(self.moments) if name not in self.declared]
        kin = [name for name in inside if re.fullmatch("[0-9]+|[a-z]", name.rpartition("_")[2])]
        kin = [name for name in kin if name.rpartition("_")[0] in self.random]
        for name in (name for name in kin if name.rpartition("_")[0] in _names(self.terms)):
            self._may_be_constant(name)
        return kin

    def _may_be_constant(self, name: str) -> None:
        """A proof for a random variable covers a constant too, but a random value for it refutes nothing."""
        self.scope.symbols.add(Symbol(name, 0, 0, True, name, f"{name}, which may be meant as a constant"))

    def _filtrations(self) -> list[str]:
        others = [part.args[-1] for part in self.parts if part.op in ("measurable", "independent")]
        algebras = [x.name for x in (*self.given, *others) if x.op == "entry" and len(x.args) == 1]
        return [name for name in algebras if name in FILTRATIONS - self.declared]

    def _events(self) -> list[str]:
        occurring = [part.argument for part in self.parts if part.op == "occurs"]
        of_events = [
            part for part in self.moments if part.op == "P" and "occurs" in {x.op for x in subterms(part.left)}
        ]
        occurring += [x for part in of_events if part.args[-1].op == "group" for x in part.args[-1].args]
        names = [x.name for x in occurring if x.op in ("variable", "entry") and x.name not in self.declared]
        names = [name for name in names if name not in self._filtrations()]
        numbers = _names(self.terms, ("occurs", "group", "independent", "independent_family"))
        for x in (x for x in occurring if _is_named(x, names)):
            if x.name in numbers or not x.name[0].isupper() or x.name[0] in "XYZ":
                raise IllTyped(f"{show(x)} may be no event; write a relation, or add 'for {x.name} event'", x)
            stem, _, mark = x.name.rpartition("_")
            if mark in ("bar", "prime") and (stem in names or mark == "bar"):
                raise IllTyped(f"this could be an event of its own or a complement; write {stem}^c", x)
        return names

    def _variables(self, taken: set[str]) -> list[str]:
        laws = [part for part in self.parts if part.op in _ABOUT_LAWS]
        sure = [
            name for name in _names([*laws, *(x for x in self.given if x.sort == REAL)]) if name not in self._counters()
        ]
        outside = set(_names([self.claim], (*_MOMENTS, "H", "I"))) | self._counters()
        inside = [name for name in _names(self.moments) if name not in outside | self._equated_with_means()]
        for symbol in (x for x in _symbols(self.claim, _MOMENTS) if x.name in _names(self.moments)):
            if symbol.name not in (*sure, *taken) and (symbol.name[0] in "XYZ" or self.given and symbol.name.istitle()):
                raise IllTyped(f"{symbol.name} could be random or a constant; declare what is random", symbol)
        names = [name for name in dict.fromkeys([*inside, *sure]) if name not in taken]
        for name in names:
            self._doubt(name, [*names, *taken], sure)
        return names

    def _equated_with_means(self) -> set[str]:
        """After `mu == E(X)`, mu is a constant whichever way it is read."""
        equations = [
            link for term in self.terms[1:] for link in links(term) if link.op == "chain" and link.sign == "=="
        ]
        pairs = [pair for link in equations for pair in (link.sides, link.sides[::-1])]
        return {
            x.name for x, mean in pairs if x.op == "variable" and mean.op in _MOMENTS and mean.args[-1].op != "group"
        }

    def _counters(self) -> set[str]:
        """Indices, subscripts, the limits of sums and the parameters of laws, which are seldom random."""
        fixed = [part for part in self.parts if part.op in ("range", "onwards", "entry") or part.sort == LAW]
        return {name for part in fixed for name in part.free} | {part.index for part in self.parts if is_binder(part)}

    def _doubt(self, name: str, names: Sequence[str], sure: Collection[str]) -> None:
        """The c of Var(X + c) may be meant as a constant."""
        capitals = {other for other in names if other[0].isupper()}
        around = [its for moment in self.moments if name in (its := _names([moment]))]
        if name not in (*capitals, *sure) and around and all(capitals.intersection(its) for its in around):
            self._may_be_constant(name)

    def _refuse_constants(self, random: set[str], guessed: set[str]) -> None:
        """An E or a ~ with nothing random in it is more likely something else."""
        for part in (*self.moments, *(part for part in self.parts if part.op in _ABOUT_LAWS)):
            names = {x.label for x in subterms(part)}
            if random.isdisjoint(names) and (not self.random or part.op in _ABOUT_LAWS):
                raise IllTyped("nothing here is known to be random; declare it, as in 'for X random'", part)
            if part.op == "distributed" and part.right.sort != LAW and guessed & names and not self.moments:
                raise IllTyped("'~' is read only between random variables; declare them so", part)


class _Vectors:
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
        for x in (x for x in self.parts if _is_named(x, self.found.keys() - self.declared)):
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
        return _is_named(term, self.found)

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
    stems = {name.partition("_")[0] for name in _names([term])}
    return stems <= GREEK_NAMES | {"c", "t"}
