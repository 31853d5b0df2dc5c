"""Terms and statements: read-only trees that are never simplified, so that x/x keeps its pole."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from threading import RLock
from typing import TYPE_CHECKING, Any, NoReturn, TypeVar
from weakref import WeakValueDictionary

from flint import fmpq, fmpz

from proofcheck.kernel.errors import Rejected, require, within

from .operators import CONDITION, DOMAINS_OF, ENDS, NAME, NUMBER, OPERATORS, REAL, SIGNS, Operator

T = TypeVar("T")

MAX_DEPTH = 500
MAX_SIZE = 1_000_000
MAX_BITS = 400_000
_SHALLOW = 50  # a walk over a term no deeper than this fits within Python's usual recursion limit

RELATIONS = ("<=", "<", ">=", ">", "==", "!=")
RESERVED = frozenset({"pi", "e", "for", "in", "and", "integer", "extended"})

OWN_LETTERS = "ωΩκδεΓΘ∇"  # these begin the names that the kernel makes up, so that they meet none of an author's
_NAME = re.compile(rf"(?:[A-Za-z]|[{OWN_LETTERS}][A-Za-z0-9]?)[A-Za-z0-9_]{{0,99}}")
_NO_NAMES: frozenset[str] = frozenset()
_interned: WeakValueDictionary[tuple[Any, ...], Term] = WeakValueDictionary()


class Term:
    """A real expression, a condition or a domain. Equal terms are one object, so `==` is `is`.

    `args` and `label` serve walks that treat all operators alike. Code that knows the operator uses the named parts.
    """

    __slots__ = ("op", "args", "label", "operator", "sort", "free", "depth", "size", "__weakref__")
    op: str  # the operator's name
    args: tuple[Term, ...]
    label: Any
    operator: Operator
    sort: str
    free: frozenset[str]  # the free variables; the names of families and spaces are not among them
    depth: int
    size: int

    def __new__(cls, op: str, args: tuple[Term, ...] = (), label: Any = None) -> Term:
        key = (op, args, label.p, label.q) if type(label) is fmpq else (op, args, label)  # an fmpq is slow to hash
        term = _interned.get(key)
        return _interned.setdefault(key, _new_term(op, args, label)) if term is None else term

    def _read_only(self, *_: object) -> NoReturn:
        raise AttributeError("terms are read-only")

    if not TYPE_CHECKING:  # a type checker would take __setattr__ to allow any attribute
        __setattr__ = __delattr__ = _read_only

    def __reduce__(self) -> tuple[Any, ...]:
        if self.depth <= _SHALLOW:
            return Term, (self.op, self.args, self.label)
        places = {part: place for place, part in enumerate(subterms(self))}  # a flat list, since pickle recurses
        return _from_rows, ([(part.op, [places[arg] for arg in part.args], part.label) for part in places],)

    def __repr__(self) -> str:
        return fold(self, _constructor_text)

    @property
    def value(self) -> fmpq:
        """Of a number."""
        return self.label

    @property
    def name(self) -> str:
        """Of a variable, of the family of an entry, or of a space."""
        name: str = self.label
        return name

    @property
    def indices(self) -> tuple[Term, ...]:
        """Of an entry p[i, j], or of a space mu[t]."""
        return self.args

    @property
    def left(self) -> Term:
        """Of a + b, a - b, a*b, a/b or a^b; or the first side of a chain."""
        return self.args[0]

    @property
    def right(self) -> Term:
        """Of a + b, a - b, a*b, a/b or a^b; or the last side of a chain."""
        return self.args[-1]

    @property
    def base(self) -> Term:
        """Of a power."""
        return self.args[0]

    @property
    def exponent(self) -> Term:
        """Of a power."""
        return self.args[1]

    @property
    def argument(self) -> Term:
        """The x of -x, f(x), polygamma(n, x) or `x integer`."""
        return self.args[-1]

    @property
    def order(self) -> Term:
        """The n of polygamma(n, x)."""
        return self.args[0]

    @property
    def sides(self) -> tuple[Term, ...]:
        """Of a chain."""
        return self.args

    @property
    def signs(self) -> tuple[str, ...]:
        """The relations of a chain; or those of an interval's members to its ends, as in a < x <= b."""
        signs: tuple[str, ...] = self.label
        return signs

    @property
    def sign(self) -> str:
        """The relation of a link, which is a chain with two sides."""
        return self.signs[0]

    @property
    def index(self) -> str:
        """The name that a binder binds."""
        index: str = self.label
        return index

    @property
    def domain(self) -> Term:
        """What a binder's index runs over."""
        return self.args[0]

    @property
    def body(self) -> Term:
        """Of a binder."""
        return self.args[1]

    @property
    def lower(self) -> Term:
        """The a of a..b, a..oo or an interval."""
        return self.args[0]

    @property
    def upper(self) -> Term:
        """The b of a..b or an interval."""
        return self.args[1]

    @property
    def guard(self) -> Term:
        """Of an implication."""
        return self.args[0]

    @property
    def consequence(self) -> Term:
        """Of an implication."""
        return self.args[1]

    def __add__(self, other: Term | int) -> Term:
        return call("add", self, other)

    def __sub__(self, other: Term | int) -> Term:
        return call("sub", self, other)

    def __mul__(self, other: Term | int) -> Term:
        return call("mul", self, other)

    def __truediv__(self, other: Term | int) -> Term:
        return call("div", self, other)

    def __pow__(self, other: Term | int) -> Term:
        return call("pow", self, other)

    def __neg__(self) -> Term:
        return call("neg", self)


def _new_term(op: str, args: tuple[Term, ...], label: Any) -> Term:
    """Refuses any tree that would print as something other than what it is."""
    if (operator := OPERATORS.get(op)) is None:
        raise Rejected("unknown operation")
    sorts, free, depth, size = "", _NO_NAMES, 0, 1
    for arg in args:
        sorts += arg.sort
        size += arg.size
        if arg.depth > depth:
            depth = arg.depth
        if not arg.free <= free:
            free = free | arg.free if free else arg.free
    if sorts != operator.takes and not re.fullmatch(operator.takes, sorts):
        raise Rejected(f"wrong arguments for {op}")
    if label is not None or operator.label is not None:
        label = _checked_label(operator, args, label)
    within(depth + 1, MAX_DEPTH, "the nesting of a term")
    within(size, MAX_SIZE, "the size of a term")
    if op == "variable":
        free = frozenset([label])
    elif operator.binds:
        domain, body = args
        _check_domain(operator, domain)
        free = domain.free | (body.free - {label})

    term, put = object.__new__(Term), object.__setattr__
    put(term, "op", operator.name)
    put(term, "args", args)
    put(term, "label", label)
    put(term, "operator", operator)
    put(term, "sort", operator.sort)
    put(term, "free", free)
    put(term, "depth", depth + 1)
    put(term, "size", size)
    return term


def _check_domain(binder: Operator, domain: Term) -> None:
    if binder.name in DOMAINS_OF:
        fits = domain.op in DOMAINS_OF[binder.name]
    else:
        fits = domain.op != "oriented" and not (binder.finite and domain.op in ("onwards", "interval"))
    require(fits, f"{binder.spelled or binder.name} does not run over a domain of this kind")


def _checked_label(operator: Operator, args: tuple[Term, ...], label: Any) -> Any:
    """A plain copy, so that a term keeps nothing of whoever happened to build it first."""
    if operator.label == NUMBER:
        require(type(label) is fmpq and label >= 0, "a number is a non-negative rational")
        within(label.height_bits(), MAX_BITS, "the number of bits in a number")
        require(label.q == 1 or fmpz(10) ** label.q.bit_length() % label.q == 0, "a number is a finite decimal")
        return fmpq(label)
    if operator.label == SIGNS:
        require(isinstance(label, tuple) and len(label) == len(args) - 1, "a chain has a relation for each link")
        require(all(sign in RELATIONS for sign in label), "unknown relation")
        return tuple(map(str, label))
    if operator.label == ENDS:
        require(isinstance(label, tuple) and len(label) == 2 and {*label} <= {"<", "<="}, "an end is open or closed")
        for end, sign, infinity in zip(args, label, ("minus_infinity", "infinity")):
            require(end.sort == REAL or (end.op, sign) == (infinity, "<"), "an interval is open at -oo and at oo")
        return tuple(map(str, label))
    require(operator.label == NAME, f"{operator.name} has no label")
    require(isinstance(label, str) and bool(_NAME.fullmatch(label)) and label not in RESERVED, "not a valid name")
    return str(label)


def _from_rows(rows: list[tuple[str, list[int], Any]]) -> Term:
    terms: list[Term] = []
    for op, places, label in rows:
        terms.append(Term(op, tuple([terms[place] for place in places]), label))
    return terms[-1]


def _constructor_text(term: Term, args: list[str]) -> str:
    return f"{term.op}({', '.join(args if term.label is None else [str(term.label), *args])})"


# Building terms


def call(op: str, *args: Term | int) -> Term:
    return Term(op, tuple([arg if isinstance(arg, Term) else rational(arg) for arg in args]))


def variable(name: str) -> Term:
    return Term("variable", (), name)


def bind(op: str, index: str, domain: Term, body: Term) -> Term:
    """`op(index in domain, body)`."""
    return Term(op, (domain, body), index)


def rational(value: fmpq | int) -> Term:
    """The term that one would type for a rational: 3, -3, 1/2 or -1/2."""
    if type(value) is int:
        return _fraction(value, 1)
    value = fmpq(value)
    return _fraction(int(value.p), int(value.q))  # an fmpq is slow to hash


@lru_cache(maxsize=1 << 12)
def _fraction(top: int, bottom: int) -> Term:
    size = Term("number", (), fmpq(abs(top)))
    signed = size if top >= 0 else -size
    return signed if bottom == 1 else signed / Term("number", (), fmpq(bottom))


def relation(left: Term | int, sign: str, right: Term | int) -> Term:
    return Term("chain", tuple([side if isinstance(side, Term) else rational(side) for side in (left, right)]), (sign,))


ZERO, ONE, TWO, PI, E = rational(0), rational(1), rational(2), Term("pi"), Term("e")
FALSE = relation(ZERO, ">", ZERO)
TRUE = relation(ZERO, "<=", ZERO)
EXTENDED = Term("extended")
OO, MINUS_OO = Term("infinity"), Term("minus_infinity")


def entry(name: str, *indices: Term) -> Term:
    return Term("entry", indices, name)


def interval(lower: Term, upper: Term, signs: tuple[str, str] = ("<", "<")) -> Term:
    """Open, unless the signs say otherwise."""
    return Term("interval", (lower, upper), signs)


LINE = interval(MINUS_OO, OO)


def rebuilt(term: Term, args: Iterable[Term]) -> Term:
    """The same operator, with other arguments."""
    return Term(term.op, tuple(args), term.label)


def written_out(op: str, terms: Sequence[Term]) -> Term:
    """The value of the binder `op` if these are its terms, bracketed so that a long one stays shallow."""
    if (how := OPERATORS[op].written_out) is None:
        raise Rejected(f"{op} cannot be written out")
    if not terms:
        return rational(how.empty)
    if len(terms) > 40:
        half = len(terms) // 2
        return call(how.operation, written_out(op, terms[:half]), written_out(op, terms[half:]))
    result = terms[0]
    for term in terms[1:]:
        result = Term(how.operation, (result, term))
    return result


def total(terms: Sequence[Term]) -> Term:
    return written_out("sum", terms)


# Kinds of term


def is_binder(term: Term) -> bool:
    """Whether it has an index, a domain and a body, as an aggregate or a quantifier does."""
    return term.operator.binds


def is_aggregate(term: Term) -> bool:
    """Whether it is a binder with a real value, such as a sum or an integral."""
    return term.operator.binds and term.sort == REAL


def is_finite_aggregate(term: Term) -> bool:
    """Whether it joins finitely many terms, perhaps none, as a sum does, and an integral or a maximum does not."""
    how = term.operator.written_out
    return how is not None and not how.weighted


def is_opaque(term: Term) -> bool:
    """Whether algebra treats it as an unknown, as it does an aggregate or an entry of a family."""
    return term.operator.opaque


def is_scalar(*terms: Term) -> bool:
    """Whether they speak of real variables alone: of no family, set or measure, and with no binder."""
    return all(part.operator.scalar for part in subterms(*terms))


# Walking over terms

_recursion_lock = RLock()
_outer_limits: list[int] = []  # one for each open `deep_recursion`, in any thread; the first is the host's own


@contextmanager
def deep_recursion() -> Iterator[None]:
    """Room to walk the deepest term, at a few frames a level. The host's limit comes back when the last user leaves."""
    with _recursion_lock:
        _outer_limits.append(sys.getrecursionlimit())
        sys.setrecursionlimit(max(_outer_limits[-1], 20 * MAX_DEPTH))
    try:
        yield
    finally:
        with _recursion_lock:
            sys.setrecursionlimit(_outer_limits.pop())


def links(condition: Term) -> list[Term]:
    """Conditions with one relation each, which together say the same."""
    quantifiers = []
    while condition.op == "all":
        quantifiers.append(condition)
        condition = condition.body
    found = [condition]
    if condition.op == "and":
        found = [link for part in condition.args for link in links(part)]
    if condition.op == "chain" and len(condition.sides) > 2:
        found = [relation(a, sign, b) for a, sign, b in zip(condition.sides, condition.signs, condition.sides[1:])]
    for quantifier in reversed(quantifiers):
        found = [bind("all", quantifier.index, quantifier.domain, link) for link in found]
    return found


def subterms(*terms: Term) -> Iterator[Term]:
    """Each distinct subterm once, left to right, children before their parent."""
    if len(terms) == 1:
        return iter(_parts(terms[0]))
    return iter(dict.fromkeys(chain.from_iterable(map(_parts, terms))))


@lru_cache(maxsize=1 << 12)
def _parts(whole: Term) -> tuple[Term, ...]:
    finished: dict[Term, None] = {}
    stack = [(whole, iter(whole.args))]
    while stack:
        for arg in stack[-1][1]:
            if arg not in finished:
                stack.append((arg, iter(arg.args)))
                break
        else:
            finished[stack.pop()[0]] = None
    return tuple(finished)


def fold(term: Term, visit: Callable[[Term, list[T]], T], memo: dict[Term, T] | None = None) -> T:
    """The one walk behind every back end: `visit(node, its arguments' results)`. Entries of `memo` are not entered."""
    memo = {} if memo is None else memo
    if term.depth <= _SHALLOW:
        return _fold(term, visit, memo)
    with deep_recursion():
        return _fold(term, visit, memo)


def _fold(term: Term, visit: Callable[[Term, list[T]], T], memo: dict[Term, T]) -> T:
    if term not in memo:
        memo[term] = visit(term, [_fold(arg, visit, memo) for arg in term.args])
    return memo[term]


def fresh(stem: str, taken: Iterable[str]) -> str:
    taken = set(taken)
    return next(name for n in range(len(taken) + 1) if (name := f"{stem}{n or ''}") not in taken)


def fresh_variable(stem: str, *terms: Term) -> Term:
    """A variable that is free in none of the terms."""
    return variable(fresh(stem, {name for term in terms for name in term.free}))


def substitute(term: Term, values: Mapping[str, Term]) -> Term:
    """Put terms for free variables, all at once. A bound index is renamed rather than capture one of them."""
    if term.depth <= _SHALLOW:
        return _substitute(term, values, {})
    with deep_recursion():
        return _substitute(term, values, {})


def _substitute(term: Term, values: Mapping[str, Term], memo: dict[Term, Term]) -> Term:
    if term.free.isdisjoint(values):
        return term
    if term.op == "variable":
        return values[term.label]
    if term not in memo:
        if term.operator.binds:
            inner = {name: value for name, value in values.items() if name != term.index and name in term.body.free}
            entering = {name for value in inner.values() for name in value.free}
            index = fresh(term.index, entering | term.body.free) if term.index in entering else term.index
            body = _substitute(term.body, inner | {term.index: variable(index)}, {})
            memo[term] = bind(term.op, index, _substitute(term.domain, values, memo), body)
        else:
            memo[term] = Term(term.op, tuple([_substitute(arg, values, memo) for arg in term.args]), term.label)
    return memo[term]


def body_at(binder: Term, value: Term) -> Term:
    """A binder's body, with the value for its index."""
    return substitute(binder.body, {binder.index: value})


@dataclass(frozen=True)
class Statement:
    """`claim for conditions`: the claim is defined and true wherever the conditions are defined and true."""

    claim: Term
    conditions: tuple[Term, ...] = ()

    def __post_init__(self) -> None:
        require(self.claim.op == "chain", "a statement is a chain of relations")
        require(all(condition.sort == CONDITION for condition in self.conditions), "not a condition")

    @property
    def free(self) -> frozenset[str]:
        return self.claim.free.union(*(condition.free for condition in self.conditions))
