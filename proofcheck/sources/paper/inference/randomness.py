"""Which symbols are random. A constant is a random variable too, so that is the reading that proves less."""

import re
from collections.abc import Iterable, Iterator, Sequence

from proofcheck.kernel.language.printer import show
from proofcheck.kernel.language.terms import Term, call, is_binder, substitute, variable
from proofcheck.sources.paper.notation.dependence import MOMENTS, SYMBOLS, is_parameter
from proofcheck.sources.paper.notation.glossary import Entry, Glossary, Symbol
from proofcheck.sources.paper.usage import Letters
from proofcheck.sources.symbols import replaced
from proofcheck.syntax.vocabulary import FILTRATIONS

from .walks import Formula, parts, parts_of

ABOUT_LAWS = frozenset({"independent", "independent_family", "distributed", "measurable"})
_AVERAGED = MOMENTS | ABOUT_LAWS
_USUALLY_RANDOM = ("X", "Y", "Z", "W", "xi")
_BOUNDS = frozenset(
    {"a", "b", "c", "p", "q", "B", "C", "M", "alpha", "beta", "gamma", "delta", "eta", "lambda", "mu", "sigma"}
)
_TIMES = ("tau", "tau_prime", "tau_hat", "tau_star", "nu", "sigma", "N_hat", "T_hat")
_ANY_INDEX = variable("δi")
_DESCRIBING = ("grad", "convex", "strongly_convex", "smooth", "lipschitz", "increasing")
_FIXED = ("word", "operation", "part", "trace", "number", "adjoint")


def speaks_of_chance(formula: Formula) -> bool:
    return any(part.op in _AVERAGED or part.op == "occurs" for part in parts(formula))


def _free_symbols(term: Term, inside: bool, bound: frozenset[str] = frozenset()) -> Iterator[Term]:
    """Those outside every mean, or those `inside` means too. Each bound index in them is written alike."""
    if term.op in _AVERAGED and not inside:
        return
    if is_binder(term):
        yield from _free_symbols(term.domain, inside, bound)
        yield from _free_symbols(term.body, inside, bound | {term.index})
        return
    for arg in term.args:
        yield from _free_symbols(arg, inside, bound)
    if term.op in (*SYMBOLS, "space") and not (term.op == "variable" and term.name in bound):
        yield substitute(term, dict.fromkeys(bound, _ANY_INDEX))


def _means(term: Term, bound: frozenset[str] = frozenset()) -> Iterator[tuple[Term, frozenset[str]]]:
    """Inner ones first, with the indices around each."""
    for arg in term.args:
        yield from _means(arg, bound | {term.index} if is_binder(term) else bound)
    if term.op in _AVERAGED:
        yield term, bound


def _is_at(symbol: Term, times: Sequence[Term]) -> bool:
    return any(arg is _ANY_INDEX or arg in times for arg in symbol.args)


class Randomness:
    def __init__(self, glossary: Glossary, letters: Letters, link: Formula, drawn: Term | None) -> None:
        """A subscript may have named a variable that is `drawn`. Others may depend on it, though nothing shows that."""
        self.glossary, self.letters, self.drawn = glossary, letters, drawn
        self.kinds: dict[Symbol, set[str]] = {}
        self.exposed = set(_free_symbols(link[0], inside=False))
        self.averaged = set(_free_symbols(link[0], inside=True)) - self.exposed
        self.is_conditional = any(self._has_algebra(mean) for mean, _ in _means(link[0]))
        self.constants: dict[Term, Term] = {}  # entries of random families that stand outside every mean
        self._described: set[str] = set()
        self._limits: set[Symbol] = set()  # the random ones of sums inside means

    def infer(self, link: Formula, others: Sequence[Formula], said: Iterable[str]) -> None:
        """`said` are the names that facts declare to be random."""
        everything = [part for formula in (link, *others) for part in parts(formula)]
        self._described = {part.name for part in everything if isinstance(part.label, str) and part.op in _DESCRIBING}
        self._note_events(everything)
        if self.drawn:
            self._add(self.drawn, "random")
        names = set(said)
        for part in dict.fromkeys(everything):
            if part.op in SYMBOLS and (part.name in names or self._is_said_random(part)):
                self._make_random(part)
        for formula in (link, *others):
            self._note_means(formula, formula is link)
            self._note_limits(formula)
        count = -1
        while count != len(self.kinds):
            count = len(self.kinds)
            for part in dict.fromkeys(formula[0] for formula in others):
                self._note_relation(part)
        self._note_constants(link, others)

    def named(self, *kinds: str) -> set[Symbol]:
        return {symbol for symbol, its in self.kinds.items() if not its.isdisjoint(kinds)}

    def _add(self, symbol: Term, kind: str) -> None:
        self.kinds.setdefault(Symbol.of(symbol), set()).add(kind)

    def _has(self, symbol: Term, *kinds: str) -> bool:
        return symbol.op in (*SYMBOLS, "space") and not self.kinds.get(Symbol.of(symbol), set()).isdisjoint(kinds)

    def _varies(self, symbols: Iterable[Term]) -> bool:
        return any(self._has(symbol, "random", "discrete", "event") for symbol in symbols)

    def _make_random(self, symbol: Term) -> None:
        is_fixed = symbol.op == "apply" and symbol.name in self._described and len(symbol.args) == 1
        is_fixed |= self.glossary.entry(symbol).nature in _FIXED or self.glossary.entry(symbol).nature.endswith("norm")
        if not is_fixed and not self._has(symbol, "event", "filtration", "discrete"):
            self._add(symbol, "random")

    def _is_said_random(self, symbol: Term) -> bool:
        entry = self.glossary.entry(symbol)
        if entry.letter == "tau" and self.letters.prose.says("stopping time"):
            return True
        if self.letters.is_adaptive(entry.letter, bool(symbol.args)) and not self._is_a_function(symbol):
            return True
        return (
            not self._is_a_function(symbol)
            and bool(entry.letter)
            and self.letters.is_random(entry.letter, bool(symbol.args))
        )

    def _has_algebra(self, mean: Term) -> bool:
        return mean.op in ("E", "P", "Var", "Cov") and mean.right.op == "group" and mean.right.left.sort == "r"

    def _note_events(self, everything: Sequence[Term]) -> None:
        for part in everything:
            if part.op == "occurs":
                self._add(part.argument, "event")
            elif part.op in ("measurable", "independent") or part.op == "group" and len(part.args) == 1:
                algebra = part.right
                if (
                    algebra.op == "entry"
                    and len(algebra.args) == 1
                    and self.glossary.entry(algebra).letter in FILTRATIONS
                ):
                    self._add(algebra, "filtration")

    def _note_means(self, formula: Formula, is_link: bool) -> None:
        """What stands only inside means is random. So is something in each mean, or nobody would have taken it."""
        exposed = self.exposed if is_link else self.exposed.union(_free_symbols(formula[0], inside=False))
        for mean, bound in (found for term in formula for found in _means(term)):
            inner = bound | {mean.index} if is_binder(mean) else bound
            groups = [mean.body] if is_binder(mean) else [arg for arg in mean.args if arg.sort != "l"]
            members = [it for arg in groups for it in (arg.args if arg.op == "group" else [arg])]
            is_entropy = mean.op in ("H", "I")
            for member in members:
                symbols = list(dict.fromkeys(_free_symbols(member, True, inner)))
                if is_entropy:
                    self._note_discrete(symbols)
                elif not self._has(member, "filtration"):
                    self._note_averaged(symbols, exposed if not self._has_algebra(mean) else self._known(exposed))

    def _note_limits(self, formula: Formula) -> None:
        """A sum up to tau, up to a count N_a(t), or over a set S_t may have a random number of terms."""
        for mean, _ in (found for term in formula for found in _means(term)):
            bound = {part.index for part in parts(formula) if is_binder(part)}
            domains = [part.domain for part in parts_of(mean) if is_binder(part) and part is not mean]
            for symbol in (it for domain in domains if domain.op in ("range", "space") for it in parts_of(domain)):
                if symbol.op not in (*SYMBOLS, "space"):
                    continue
                entry = self.glossary.entry(symbol)
                if symbol.op == "space" and not entry.nature and not symbol.free.isdisjoint("tk"):
                    self._add(symbol, "random")
                is_fixed = symbol.name in bound or self.letters.given.get(entry.letter) == "number"
                if symbol.op in SYMBOLS and not is_fixed and (symbol.args or entry.letter in _TIMES):
                    self._make_random(symbol)
                    self._limits.add(Symbol.of(symbol))

    def _known(self, exposed: set[Term]) -> set[Term]:
        """Beside a conditional mean, what stands outside may be random too."""
        return {
            symbol
            for symbol in exposed
            if symbol.op == "space" or self._is_a_function(symbol) or self._is_a_bound(symbol)
        }

    def _is_a_function(self, symbol: Term) -> bool:
        """One whose values are vectors is a family by now."""
        return symbol.op == "apply" or symbol.op == "entry" and self.glossary.entry(symbol).template.endswith(")")

    def _is_a_bound(self, symbol: Term) -> bool:
        return is_parameter(self.glossary, symbol) or self.glossary.entry(symbol).letter in _BOUNDS

    def _note_discrete(self, symbols: Sequence[Term]) -> None:
        indices = {name for symbol in symbols if symbol.op == "entry" for name in symbol.free}
        for symbol in symbols:
            is_capital = symbol.name[0].isupper() and not (symbol.op == "variable" and symbol.name in indices)
            if symbol.op in ("variable", "entry") and is_capital and not self._has(symbol, "event"):
                self._add(symbol, "discrete")

    def _note_averaged(self, symbols: Sequence[Term], exposed: set[Term]) -> None:
        families = {Symbol.of(symbol) for symbol in exposed if symbol.op == "space" or self._is_a_function(symbol)}
        for symbol in symbols:
            letter = self.glossary.entry(symbol).letter
            is_usually_random = letter in _USUALLY_RANDOM and letter not in self.letters.bounded
            if symbol.op == "space":
                if symbol.args and Symbol.of(symbol) not in families and not self.glossary.entry(symbol).nature:
                    self._add(symbol, "random")
            elif self._is_a_function(symbol):
                is_bare = "_" not in letter.removesuffix("_bf")
                is_plain = is_bare and (letter[:1].islower() or letter in "PF") or "grad" in symbol.name
                if Symbol.of(symbol) not in families and not (is_plain and self._varies(parts_of(symbol))):
                    self._make_random(symbol)
            elif is_usually_random or symbol not in exposed and not is_parameter(self.glossary, symbol):
                self._make_random(symbol)
        if not self._varies(symbols):
            plain = [symbol for symbol in symbols if symbol.op in SYMBOLS]
            indices = {name for symbol in plain if symbol.op == "entry" for name in symbol.free}
            plain = [symbol for symbol in plain if symbol.name not in indices or symbol.args]
            for symbol in [it for it in plain if it not in exposed] or [it for it in plain if not self._is_a_bound(it)]:
                self._make_random(symbol)

    def _note_relation(self, claim: Term) -> None:
        """In S = X + Y, a constant S would say that X + Y is constant."""
        while claim.op in ("all", "implies"):
            claim = claim.args[1]
        symbols = list(_free_symbols(claim, inside=False)) if claim.op == "chain" else []
        if not self._varies(symbols) and not any(self._has_algebra(mean) for mean, _ in _means(claim)):
            return
        is_equation = claim.label == ("==",)
        indices = {name for symbol in symbols if symbol.op == "entry" for name in symbol.free}
        for symbol in symbols:
            is_index = symbol.op == "variable" and symbol.name in indices
            if is_equation and symbol is claim.left or not is_index and self._may_follow(symbol, is_equation):
                self._make_random(symbol)

    def _may_follow(self, symbol: Term, is_equation: bool) -> bool:
        """Whether it may be random just because a fact relates it to something that is."""
        if symbol.op == "space" or self._is_a_function(symbol) or is_parameter(self.glossary, symbol):
            return False
        if symbol not in self.exposed:
            return is_equation or not self._is_a_bound(symbol)
        return not self._is_a_bound(symbol) and (self.is_conditional or symbol.name[0].isupper())

    def _note_constants(self, link: Formula, others: Sequence[Formula]) -> None:
        """In E[f(x_{t+1})] <= f(x_t), the mean is given x_t."""
        if self.is_conditional or not any(_means(link[0])):
            return
        for symbol in self.exposed:
            if symbol.op != "entry" or not self._has(symbol, "random") or not self._has_later(symbol, link[0]):
                continue
            if Symbol.of(symbol) in self._limits or self._is_a_bound(symbol) and self._is_said_random(symbol):
                continue
            is_lower = self.glossary.entry(symbol).letter[:1].islower() and _ANY_INDEX.name not in symbol.free
            if is_lower and symbol.free.isdisjoint("ij") and not any(self._peeks(symbol, it[0]) for it in others):
                self.constants[symbol] = self._as_variable(symbol)

    def _peeks(self, symbol: Term, fact: Term) -> bool:
        """Whether a fact defines it by a random family that stands only inside means, as AdaGrad defines its step."""
        if fact.label != ("==",) or fact.left is not symbol:
            return False
        outside = {Symbol.of(it) for it in self.exposed}
        inside = _free_symbols(fact.right, inside=False)
        drawn = (it for it in inside if _is_at(it, symbol.args[-1:]) or it in self.averaged)
        return self._varies(it for it in drawn if Symbol.of(it) not in outside)

    def _as_variable(self, symbol: Term) -> Term:
        entry, slots = self.glossary.entry(symbol), list(map(show, symbol.args))
        written = re.sub(r"#([0-9])", lambda slot: slots[int(slot[1]) - 1], entry.template)
        name = "_".join([symbol.name, *slots]).replace(" + ", "p").replace(" - ", "m")
        return self.glossary.term("entry", name, [], Entry(written, entry.letter))

    def _has_later(self, symbol: Term, claim: Term) -> bool:
        """Whether each mean that has this symbol has another random one too."""
        for mean, bound in _means(claim):
            inside = [it for it in _free_symbols(mean, True, bound) if self._varies([it])]
            if symbol in inside and all(it in self.exposed for it in inside):
                return False
        return True

    def with_random_sets(self, term: Term) -> Term:
        """A set can vary only through a random index."""
        sets = [part for part in parts_of(term) if part.op == "space" and self._has(part, "random")]
        changes = {}
        for named in sets:
            draw = self.glossary.term("entry", f"{named.name}Drawn", [], Entry("\\omega"))
            self._add(draw, "random")
            changes[named] = self.glossary.term("space", named.name, [*named.args, draw], self.glossary.entry(named))
        groups = [part for part in parts_of(term) if part.op == "group" and self._has(part.left, "event")]
        changes |= {group: call("group", call("occurs", group.left)) for group in groups if len(group.args) == 1}
        return replaced(term, changes) if changes else term
