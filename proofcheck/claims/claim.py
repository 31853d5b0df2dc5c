"""What an author writes: claims, assumptions, and the parts of a derivation. Text is read on first use."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property
from typing import Any, Generic, TypeVar, cast

from proofcheck.kernel.assumptions import closure, granting
from proofcheck.kernel.evidence import Point
from proofcheck.kernel.language.operators import KINDS
from proofcheck.kernel.language.subscripts import check_subscripts
from proofcheck.kernel.language.terms import ONE, Statement, Term
from proofcheck.kernel.translation.core import core_of
from proofcheck.kernel.translation.names import Definitions, Kinds
from proofcheck.kernel.translation.orders import explicit, has_order
from proofcheck.syntax import (
    Let,
    Reading,
    declared_in,
    names_in,
    opaque_in,
    read_claim,
    read_conditions,
    read_let,
    read_term,
)

from .origin import Enrolled, Origin, caller, enrol

EXPECTED = ("proved", "conditional", "refuted", "undefined", "vacuous")
LAST_RANK = 1000
_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.+-]{0,99}")
_FIXED_MISSING = (
    'an Assumption must say which variables have one value throughout, as in fixed="N T". '
    'It is assumed for all values of the others; if that is meant of every variable, write fixed=""'
)

T = TypeVar("T")
Value = Any  # text, a Term, an int, a Fraction, an fmpq or a SymPy expression; never a float
Values = Mapping[str, Value]


class _Several(Generic[T]):
    """A field that is read as a tuple. It takes a list, or one item on its own."""

    def __init__(self, what: str, kinds: Callable[[], type | tuple[type, ...]], if_missing: str = "") -> None:
        self.what, self.kinds, self.if_missing = what, kinds, if_missing

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, instance: object, owner: type) -> tuple[T, ...]:
        default: Any = self if self.if_missing else ()  # a dataclass asks the class itself for the default
        items: tuple[T, ...] = default if instance is None else vars(instance)[self.name]
        return items

    def __set__(self, instance: object, given: T | Sequence[T]) -> None:
        if isinstance(given, _Several):
            raise TypeError(self.if_missing)
        items = tuple(given) if isinstance(given, Iterable) and not isinstance(given, str) else (given,)
        for item in items:
            if not isinstance(item, self.kinds()):
                raise TypeError(f"`{self.name}` takes {self.what}, not {item!r}")
        vars(instance)[self.name] = items


def _citations() -> _Several[Citation]:
    return _Several("claims, assumptions and their .at(...) instances", lambda: (Lemma, Instance))


def _parts() -> _Several[Part]:
    return _Several("Step, Have, Obtain, Cases and Induction", lambda: (Step, Have, Cases, Induction))


def _check_text(*texts: object) -> None:
    for text in texts:
        if not isinstance(text, str):
            raise TypeError(f"expected a formula in quotes, not {text!r}")


def _check_exact(*values: Value) -> None:
    for value in values:
        if isinstance(value, float):
            raise TypeError(f'{value!r} is a float, which is not exact: write "{value!r}" in quotes')


def exact(value: Value, names: Iterable[str] = (), lets: Iterable[Let] = ()) -> Term:
    """A value as a term. Floats are refused, since 0.1 is not 1/10."""
    if isinstance(value, Term):
        return value
    _check_exact(value)
    if hasattr(value, "free_symbols"):
        from proofcheck.syntax.symbolic import from_sympy

        term: Term = from_sympy(value)
        return term
    return read_term(str(value), names, lets)


def exact_point(values: Values) -> Point:
    return {", ".join(part.strip() for part in key.split(",")): exact(value) for key, value in values.items()}


@dataclass(frozen=True, eq=False)
class Instance:
    """A lemma with terms put for its symbols. They are read where the instance is used."""

    lemma: Claim | Assumption
    values: Values
    ranges: tuple[str, ...] = ()
    conditioning: str = ""

    def __post_init__(self) -> None:
        _check_text(*self.values, *self.ranges, self.conditioning)
        _check_exact(*self.values.values())

    def each(self, *ranges: str) -> Instance:
        """The instance for every value of some indices: `.each("i in 1..N", "x in X")`."""
        return replace(self, ranges=self.ranges + ranges)

    def given(self, what: str) -> Instance:
        """The instance with its means and probabilities conditioned: `.given("F[t - 1]")`."""
        return replace(self, conditioning=what)


@dataclass(frozen=True, eq=False)
class _Written:
    origin: Origin = field(default_factory=caller, repr=False, kw_only=True)


@dataclass(frozen=True, eq=False)
class Step(_Written):
    """The next link of a chain, such as `"<= 4*u^2"`. The chain starts from the left side of what is being shown."""

    text: str
    using: _Several[Citation] = _citations()
    note: str = ""

    def __post_init__(self) -> None:
        _check_text(self.text)


@dataclass(frozen=True, eq=False)
class Have(_Written):
    """A fact proved on the way, which all later parts may use. Inside `all(...)`, its derivation sees the index."""

    text: str
    using: _Several[Citation] = _citations()
    derivation: _Several[Part] = _parts()
    note: str = ""

    def __post_init__(self) -> None:
        _check_text(self.text)


class Obtain(Have):
    """A fact `exists(k in D, ...)`. In all later parts, k names a member of which that is true."""


@dataclass(frozen=True, eq=False)
class Cases(_Written):
    """A split: `Cases({"q >= 1/2": [...], "q < 1/2": [...]})`. Each case goes on to the end of the derivation."""

    cases: Mapping[str, Part | Sequence[Part]]
    note: str = ""
    branches: list[Have] = field(init=False)  # each case's conditions, with its derivation

    def __post_init__(self) -> None:
        if not isinstance(self.cases, Mapping) or not self.cases:
            raise TypeError("Cases takes a dictionary from each case's conditions to its derivation")
        object.__setattr__(self, "branches", [Have(text, derivation=parts) for text, parts in self.cases.items()])


@dataclass(frozen=True, eq=False)
class Induction(_Written):
    """Induction on an integer from `start`. `step` shows the claim at `on + 1` from the claim at `on`."""

    on: str
    start: Value
    base: _Several[Part] = _parts()
    step: _Several[Part] = _parts()
    note: str = ""

    def __post_init__(self) -> None:
        _check_text(self.on)
        _check_exact(self.start)


Part = Step | Have | Cases | Induction


def parts_in(parts: Iterable[Part]) -> Iterator[Part]:
    """Each part, and then those inside it."""
    for part in parts:
        yield part
        if isinstance(part, Have):
            yield from parts_in(part.derivation)
        elif isinstance(part, Cases):
            yield from parts_in(inner for case in part.branches for inner in case.derivation)
        elif isinstance(part, Induction):
            yield from parts_in((*part.base, *part.step))


@dataclass(frozen=True, eq=False, repr=False)
class Lemma(Enrolled):
    """What claims and assumptions share."""

    name: str
    _: KW_ONLY
    let: _Several[str] = _Several("definitions as text", lambda: str)  # "c = sqrt(N)", "f(x) = x^2", "L[t, j] = ..."
    note: str = ""
    step: str = ""  # its place in the paper
    origin: Origin = field(default_factory=caller)

    def __post_init__(self) -> None:
        if not isinstance(self.name, str) or not _NAME.fullmatch(self.name):
            raise ValueError(f"{self.name!r} cannot name a claim: use up to 100 letters, digits and - _ . +")
        if not self.origin.module.startswith("proofcheck."):
            enrol(self)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.name!r})"

    def _repr_latex_(self) -> str:
        """For Jupyter."""
        from proofcheck.syntax.notebook import typeset

        return typeset(self.name, self.clauses if isinstance(self, Assumption) else cast(Claim, self).statement)

    def each(self, *ranges: str) -> Instance:
        """At its own symbols, for every value of some indices: `.each("i in 1..N")`."""
        return Instance(cast("Claim | Assumption", self), {}, ranges)

    @cached_property
    def lets(self) -> tuple[Let, ...]:
        own = getattr(self, "text", ())
        texts = [text for text in (own if isinstance(own, tuple) else [own]) if isinstance(text, str)]
        read: list[Let] = []
        for text in self.let:
            read.append(read_let(text, declared_in(*texts), read))
        return tuple(read)


@dataclass(frozen=True, eq=False, repr=False)
class Assumption(Lemma):
    """A modelling fact or a cited result. Variables that are not `fixed` range over all values that meet `given`."""

    text: _Several[str] = _Several("clauses as text", lambda: str, "an Assumption needs its clauses")
    _: KW_ONLY
    reason: str
    fixed: _Several[str] = _Several("names", lambda: str, _FIXED_MISSING)  # families and spaces are always fixed
    given: str = ""
    instances: Callable[[], Iterable[Values]] | None = None  # real instances, on which it is checked exactly
    cited: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "fixed", " ".join(self.fixed).replace(",", " ").split())
        if not self.text or not self.reason.strip():
            raise ValueError(f"the assumption {self.name} needs a clause and a reason")

    @cached_property
    def clauses(self) -> tuple[Term, ...]:
        """Closed conditions, in which only the fixed symbols are free."""
        names = {*self.fixed, *declared_in(*self.text, self.given)}
        written = [clause for text in self.text for clause in read_conditions(text, names, self.lets)]
        given = read_conditions(self.given, names_in(*written), self.lets)
        # A variable that is not fixed may hide in a definition, so those are written out.
        definitions = Definitions([let.definition for let in self.lets], Kinds([*written, *given]), *written, *given)
        written, guards = (
            [it if it.op in KINDS else definitions.expanded(it) for it in some] for some in (written, given)
        )
        return closure(written, guards, self.fixed)

    @cached_property
    def opaque(self) -> dict[str, str]:
        """The terms outside the language that were read as variables, as they were typed."""
        return opaque_in([*self.text, self.given], self.fixed, self.lets)

    def at(self, **values: Value) -> Instance:
        """The clauses at given values of the variables that are not fixed."""
        if refused := sorted(set(values).intersection(self.fixed)):
            raise ValueError(f"{refused[0]} is a fixed symbol of the assumption {self.name}: nothing can be put for it")
        return Instance(self, values)


@dataclass(frozen=True, eq=False, repr=False)
class Claim(Lemma):
    """A named statement: text, a kernel Statement or a SymPy relation. With no derivation it is proved by search."""

    text: Any
    derivation: _Several[Part] = _parts()
    _: KW_ONLY
    using: _Several[Citation] = _citations()  # for the whole proof
    expect: str | None = None
    witness: Values | Callable[[], Values] | None = None  # where it fails; or else a point that meets its conditions
    corrected_by: Claim | Assumption | None = None  # an erratum's twin
    main: int = 0  # True for a main result; or its rank among them, from 1
    sharper: Claim | str | None = None  # the same with a better constant; its name, if it comes later
    probes: Claim | None = None  # the claim of which this one, by failing, shows that it cannot be improved

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.expect is not None and self.expect not in EXPECTED:
            raise ValueError(f"{self.name}: expect is one of {', '.join(EXPECTED)}, not {self.expect!r}")
        if not isinstance(self.main, int) or not 0 <= self.main <= LAST_RANK:
            raise ValueError(f"{self.name}: main is True, or a rank from 1 to {LAST_RANK}, not {self.main!r}")
        for word, kinds in (("corrected_by", Lemma), ("sharper", (Claim, str)), ("probes", Claim)):
            if (other := getattr(self, word)) is not None and not isinstance(other, kinds):
                raise TypeError(f"{self.name}: `{word}` takes a claim, not {other!r}")
        if self.probes and (self.corrected_by or self.expect not in ("refuted", "undefined")):
            raise ValueError(f'{self.name}: a probe has expect="refuted" or "undefined", and no corrected_by')
        if not isinstance(self.text, str | Statement | Reading) and not hasattr(self.text, "free_symbols"):
            raise TypeError(f"{self.name}: a statement is text or a SymPy relation, not {self.text!r}")

    def at(self, families: Values | None = None, /, **values: Value) -> Instance:
        """An instance: `.at(x="1 - u")`, `.at({"a[i]": "w[i]*p[i]"}, X="1..N")`. Other symbols stand for themselves.

        A measure may become a weighted sum: `.at({"mu[i]": "w[i]"}, mu="1..N")`, with weight 1 if none is given.
        """
        return Instance(self, {**(families or {}), **values})

    def given(self, what: str) -> Instance:
        """At its own symbols, with its means and probabilities conditioned: `.given("F[t - 1]")`."""
        return self.at().given(what)

    def restated(self, statement: Statement) -> Claim:
        """The same derivation, of another statement. It is enrolled nowhere."""
        other = copy(self)
        vars(other).update(reading=self.reading._replace(statement=statement), witness=None)
        vars(other).pop("granted", None)
        return other

    @cached_property
    def reading(self) -> Reading:
        if isinstance(self.text, Reading):
            return self.text
        if isinstance(self.text, Statement):
            return Reading(self.text, {})
        if isinstance(self.text, str):
            return read_claim(self.text, [name for of in self.assumptions for name in of.opaque], self.lets)
        from proofcheck.syntax.symbolic import statement_from_sympy

        return Reading(statement_from_sympy(self.text), {})

    @property
    def statement(self) -> Statement:
        return self.reading.statement

    @cached_property
    def opaque(self) -> dict[str, str]:
        """The terms outside the language that were read as variables, here or in an assumption, as they were typed."""
        return {name: text for of in self.assumptions for name, text in of.opaque.items()} | self.reading.opaque

    @cached_property
    def uses(self) -> tuple[Claim | Assumption, ...]:
        """The claims and assumptions that it cites itself, in order."""
        steps = (part for part in parts_in(self.derivation) if isinstance(part, Step | Have))
        cited = (*self.using, *(citation for step in steps for citation in step.using))
        return tuple(dict.fromkeys(item.lemma if isinstance(item, Instance) else item for item in cited))

    @property
    def twins(self) -> tuple[Claim | Assumption, ...]:
        """The claims that a report shows beside it."""
        return tuple(it for it in (self.corrected_by, self.sharper, self.probes) if isinstance(it, Claim | Assumption))

    @cached_property
    def assumptions(self) -> tuple[Assumption, ...]:
        """Every assumption beneath it, by name."""
        beneath = {a for used in self.uses for a in ((used,) if isinstance(used, Assumption) else used.assumptions)}
        return tuple(sorted(beneath, key=lambda assumption: assumption.name))

    @cached_property
    def granted(self) -> Statement:
        """The statement with its assumptions' clauses as conditions: what is replayed, and what serves as a lemma."""
        check_subscripts(self.statement.claim, *self.statement.conditions)
        granted = granting(self.statement, {assumption.name: assumption.clauses for assumption in self.assumptions})
        core_of(explicit(granted, ONE, ONE) if has_order(granted) else granted)  # which refuses it if it has no meaning
        return granted

    @property
    def expected(self) -> str:
        return self.expect or ("conditional" if self.assumptions else "proved")

    @property
    def point(self) -> Point | None:
        """The witness, as exact terms."""
        values = self.witness() if callable(self.witness) else self.witness
        if values is None:
            return None
        names = names_in(self.statement)
        return {_as_entry(key, names): value for key, value in exact_point(values).items()}


def _as_entry(key: str, names: frozenset[str]) -> str:
    """x_1 is x[1] if x is a family, in a witness as in the statement."""
    entry = re.fullmatch(r"(\w+?)((?:_\d+)+)", key)
    if entry and key not in names and f"{entry[1]}[]" in names:
        return f"{entry[1]}[{', '.join(entry[2].split('_')[1:])}]"
    return key


Citation = Claim | Assumption | Instance
