"""Which undeclared symbols are random variables, events and filtrations."""

import re
from collections.abc import Collection, Sequence

from proofcheck.kernel.errors import IllTyped
from proofcheck.kernel.language.operators import LAW, REAL
from proofcheck.kernel.language.printer import show
from proofcheck.kernel.language.terms import (
    ZERO,
    E,
    Term,
    call,
    is_binder,
    links,
    subterms,
)
from proofcheck.kernel.translation.names import Kinds
from proofcheck.syntax.scope import Scope
from proofcheck.syntax.vocabulary import FILTRATIONS

from .symbols import MOMENTS, is_named, names_of, symbols

_ABOUT_LAWS = ("independent", "independent_family", "distributed", "measurable")
_RANDOM = ("random", "event", "discrete")
_AVERAGES = (*MOMENTS, "H", "I")
_NO_SIZES = "the number of a variable's values is not read"
_STEP = re.compile("(.+)_([0-9]+|[a-z]([pm][0-9]+)?)")  # X_1, X_t and X_tp1
_INDICATOR = re.compile("(I|chi)_[A-Z].*")


def _beneath_all(condition: Term) -> Term:
    return _beneath_all(condition.body) if condition.op == "all" else condition


def _process_of(name: str) -> str:
    return step[1] if (step := _STEP.fullmatch(name)) else name


def _looks_like(name: str, random: Collection[str]) -> bool:
    """A capital does. So does a small Latin letter past c, if some random variable has one."""

    def is_small(name: str) -> bool:
        return re.fullmatch("[d-z](_.+)?", name) is not None

    return name[0].isupper() or is_small(name) and any(map(is_small, random))


class Chance:
    """With nothing declared random, a symbol that the claim has only inside E, P or Var is."""

    def __init__(self, claim: Term, conditions: Sequence[Term], kinds: set[tuple[str, str]], scope: Scope) -> None:
        self.claim, self.terms, self.kinds, self.scope = claim, [claim, *conditions], kinds, scope
        self.parts = list(subterms(*self.terms))
        self.moments = [part for part in self.parts if part.op in MOMENTS]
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
            found += [(name, "discrete") for name in names_of(entropies)]
            taken |= set(names_of(entropies))
            found += [(name, "random") for name in self._variables({*taken, *reals})]
        found += [(name, "random") for name in self._set_equal_to_random([*self.kinds, *found], reals)]
        self._refuse_constants({name for name, _ in found} | self.random, {name for name, _ in found})
        while likely := self._likely_random([*self.kinds, *found], reals):
            found += [(name, "discrete" if name in names_of(entropies) else "random") for name in likely]
        self._refuse_sizes(entropies)
        if entropies and self.scope.log_base is not E:
            raise IllTyped("this is in nats, though log has another base here; use 'log base e'", entropies[0])
        return found

    def _refuse_opaque_terms(self, is_random: bool) -> None:
        """An unknown g(X) would be taken for a constant."""
        for x in (x for term in self.terms for x in symbols(term) if is_random):
            symbol = self.scope.symbols.by_name.get(x.name)
            if symbol and symbol.is_opaque and not set("([‖⟨|").isdisjoint(symbol.key):
                raise IllTyped("this term may be random, and is not read; define it, or declare its function", x)

    def _refuse_bits(self, entropies: Sequence[Term]) -> None:
        """Beside a number, or a logarithm to base 2, it matters whether an entropy is in bits."""
        sums = [part for part in self.parts if part.op in ("chain", "add", "sub")]
        summands = [arg for part in sums if not {*subterms(part)}.isdisjoint(entropies) for arg in part.args]
        has_unit = any(x is not ZERO and all(part.op in ("number", "div") for part in subterms(x)) for x in summands)
        for size in (part for part in self.parts if part.op == "abs" and entropies and "_cal" in show(part)):
            raise IllTyped(_NO_SIZES, size)
        if entropies and (has_unit or "log2" in {part.op for part in self.parts}):
            raise IllTyped("this could be in bits or in nats; for nats declare the variables discrete", entropies[0])

    def _refuse_sizes(self, entropies: Sequence[Term]) -> None:
        """In H(X) <= ln|X|, the bars count the values of X."""
        for x in symbols(self.claim, (*MOMENTS, "H", "I")):
            if x.name in names_of(entropies) and (size := call("abs", x)) in self.parts and x.name[0].isupper():
                raise IllTyped(_NO_SIZES, size)

    def _kin(self) -> list[str]:
        """After `X random`, X_1 and X_n are."""
        inside = [name for name in names_of(self.moments) if name not in self.declared]
        kin = [name for name in inside if re.fullmatch("[0-9]+|[a-z]", name.rpartition("_")[2])]
        kin = [name for name in kin if name.rpartition("_")[0] in self.random]
        for name in (name for name in kin if name.rpartition("_")[0] in names_of(self.terms)):
            self._may_be_constant(name)
        return kin

    def _may_be_constant(self, name: str) -> None:
        """A proof for a random variable covers a constant too, but a random value for it refutes nothing."""
        self.scope.symbols.doubt(name, f"{name} may be meant as a constant; declare it random, or real")

    def _likely_random(self, known: Collection[tuple[str, str]], reals: Collection[str]) -> list[str]:
        """Undeclared names that look like the random ones. As constants they would make false statements true."""
        random = {name for name, kind in known if kind in _RANDOM}
        if not random:
            return []
        kinds = Kinds(Term("random", (), name) for name in random)
        settled = {*self.declared, *(name for name, _ in known), *reals, *self._equated_with_means()}
        outside = names_of([self.claim], _AVERAGES)
        alone = names_of(x for x in self._averaged() if not kinds.is_random(x))  # the Y of E(Y) and of Cov(X, Y)
        equated = set(names_of(filter(kinds.varies, self._equations()), _AVERAGES))  # the N of Y == X + N
        bounded = names_of(term for term in self.terms[1:] if not kinds.is_random(term))
        equated -= {*self._counters(), *filter(str.islower, bounded)}
        steps = {_process_of(name) for name in random}
        likely = []
        for x in (x for term in self.terms for x in symbols(term) if x.name not in settled):
            is_kin = _process_of(x.name) in steps and (x.name[0].isupper() or x.name not in outside)
            is_alike = _looks_like(x.name, random) and x.name not in outside and x.name in (*alone, *equated)
            if x.name[0] in "XYZ" or _INDICATOR.fullmatch(x.name) or is_kin or is_alike:
                if x.name in outside or x.name in self._counters():
                    raise IllTyped(f"{x.name} could be random or a constant; declare it random, or real", x)
                self._may_be_constant(x.name)
                likely.append(x.name)
        return list(dict.fromkeys(likely))

    def _averaged(self) -> list[Term]:
        """What the means and the entropies are taken of."""
        parts = [arg for part in self.parts if part.op in _AVERAGES for arg in part.args]
        return [x for part in parts for x in (part.args if part.op == "group" else [part])]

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
        numbers = names_of(self.terms, ("occurs", "group", "independent", "independent_family"))
        for x in (x for x in occurring if is_named(x, names)):
            if x.name in numbers or not x.name[0].isupper() or x.name[0] in "XYZ":
                raise IllTyped(f"{show(x)} may be no event; write a relation, or add 'for {x.name} event'", x)
            stem, _, mark = x.name.rpartition("_")
            if mark in ("bar", "prime") and (stem in names or mark == "bar"):
                raise IllTyped(f"this could be an event of its own or a complement; write {stem}^c", x)
        return names

    def _variables(self, taken: set[str]) -> list[str]:
        laws = [part for part in self.parts if part.op in _ABOUT_LAWS]
        sure = [
            name
            for name in names_of([*laws, *(x for x in self.given if x.sort == REAL)])
            if name not in self._counters()
        ]
        outside = set(names_of([self.claim], (*MOMENTS, "H", "I"))) | self._counters()
        inside = [name for name in names_of(self.moments) if name not in outside | self._equated_with_means()]
        for symbol in (x for x in symbols(self.claim, MOMENTS) if x.name in names_of(self.moments)):
            if symbol.name not in (*sure, *taken) and (symbol.name[0] in "XYZ" or self.given and symbol.name.istitle()):
                raise IllTyped(f"{symbol.name} could be random or a constant; declare what is random", symbol)
        names = [name for name in dict.fromkeys([*inside, *sure]) if name not in taken]
        for x in (x for x in self.given if x.op == "variable" and x.name in names and x.name in ("A", "B")):
            if x.name not in names_of((x for x in self._averaged() if x not in self.given), _AVERAGES):
                raise IllTyped(f"{x.name} could be an event or a random variable; declare it as one of them", x)
        for name in names:
            self._doubt(name, [*names, *taken], sure)
        return names

    def _equations(self) -> list[Term]:
        stated = [_beneath_all(link) for term in self.terms[1:] for link in links(term)]
        return [link for link in stated if link.op == "chain" and link.signs == ("==",)]

    def _set_equal_to_random(self, known: Collection[tuple[str, str]], reals: Collection[str]) -> list[str]:
        """As a constant, the Y of `Y = 2*X` would make X a constant too."""
        random = {name for name, kind in known if kind in _RANDOM}
        kinds = Kinds(Term("random", (), name) for name in random)
        for equation in self._equations():
            x = equation.left
            if x.op in ("variable", "entry") and x.name not in {*random, *reals} and kinds.varies(equation.right):
                if x.name in names_of([self.claim], MOMENTS):
                    raise IllTyped(f"{x.name} could be random or a constant; declare it random, or real", equation)
                return [x.name, *self._set_equal_to_random([*known, (x.name, "random")], reals)]
        return []

    def _equated_with_means(self) -> set[str]:
        """After `mu == E(X)`, mu is a constant whichever way it is read."""
        pairs = [pair for link in self._equations() for pair in (link.sides, link.sides[::-1])]
        return {
            x.name for x, mean in pairs if x.op == "variable" and mean.op in MOMENTS and mean.args[-1].op != "group"
        }

    def _counters(self) -> set[str]:
        """Indices, subscripts, the limits of sums and the parameters of laws, which are seldom random."""
        fixed = [part for part in self.parts if part.op in ("range", "onwards", "entry") or part.sort == LAW]
        return {name for part in fixed for name in part.free} | {part.index for part in self.parts if is_binder(part)}

    def _doubt(self, name: str, names: Sequence[str], sure: Collection[str]) -> None:
        """The c of Var(X + c) may be meant as a constant."""
        if _INDICATOR.fullmatch(name):
            self.scope.symbols.doubt(name, f"{name} may be meant as an indicator; write ind(...)")
        capitals = {other for other in names if other[0].isupper()}
        around = [its for moment in self.moments if name in (its := names_of([moment]))]
        if name not in (*capitals, *sure) and around and all(capitals.intersection(its) for its in around):
            self._may_be_constant(name)

    def _refuse_constants(self, random: set[str], guessed: set[str]) -> None:
        """An E or a ~ with nothing random in it is more likely something else."""
        for part in (*self.moments, *(part for part in self.parts if part.op in _ABOUT_LAWS)):
            names = {x.label for x in subterms(part)}
            if random.isdisjoint(names) and (not self.random or part.op in _ABOUT_LAWS):
                raise IllTyped("nothing here is known to be random; declare it, as in 'for X random'", part)
            for x in part.args if part.op in ("independent", "distributed", "measurable") else ():
                known = {*random, *self.declared}
                if (its := names_of([x])) and known.isdisjoint(inner.label for inner in subterms(x)):
                    raise IllTyped(f"{its[0]} is not declared random, and so would be a constant", x)
            if part.op == "distributed" and part.right.op == "exp" and not names_of([part.right]):
                raise IllTyped("this could be a number or a law; write Exponential(...)", part.right)
            if part.op == "distributed" and part.right.sort != LAW and guessed & names and not self.moments:
                raise IllTyped("'~' is read only between random variables; declare them so", part)
