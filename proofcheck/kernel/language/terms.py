"""Terms and statements: immutable trees that are never simplified, so that x/x keeps its pole."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from flint import fmpq, fmpz

from proofcheck.kernel.errors import require, within

T = TypeVar("T")

MAX_DEPTH = 500
MAX_SIZE = 1_000_000
MAX_BITS = 400_000
sys.setrecursionlimit(max(sys.getrecursionlimit(), 20 * MAX_DEPTH))  # a walk uses a few frames for each level

_UNARY = (
    "ln log2 exp sqrt abs floor ceil sin cos tan asin acos atan sinh cosh tanh asinh atanh erf erfc gamma factorial h"
)
FUNCTIONS = dict.fromkeys(_UNARY.split(), 1) | dict.fromkeys(["binomial", "kl", "rel_entr", "min", "max"], 2)
PROOF_FUNCTIONS = {"lngamma": 1, "polygamma": 2}  # these arise from gamma inside proofs
RELATIONS = ("<=", "<", ">=", ">", "==", "!=")
RESERVED = frozenset({"pi", "e", "for", "in", "and", "integer", "extended"})
BINDERS = frozenset({"sum", "integral", "all"})

# For each op, its own sort and a pattern for its arguments' sorts: r(eal), c(ondition) or d(omain).
_SHAPES = {name: ("r", "r" * arity) for name, arity in (FUNCTIONS | PROOF_FUNCTIONS).items()} | {
    **dict.fromkeys(["number", "variable", "pi", "e"], ("r", "")),
    **dict.fromkeys(["add", "sub", "mul", "div", "pow"], ("r", "rr")),
    **dict.fromkeys(["min", "max"], ("r", "rr+")),
    **dict.fromkeys(["sum", "integral"], ("r", "dr")),  # label: the bound index
    "neg": ("r", "r"),
    "entry": ("r", "r+"),  # p[i, j]; label: the family's name
    "range": ("d", "rr"),  # a..b
    "space": ("d", "r*"),  # a named finite set or measure, X or mu[theta]; label: its name
    "chain": ("c", "rr+"),  # a <= b < c; label: the tuple of relations
    "integer": ("c", "r"),
    "all": ("c", "dc"),  # label: the bound index
    "extended": ("c", ""),
    "extended_link": ("c", "c"),  # inside proofs: a link whose sides may be infinite
    # These arise only in goals and in the clauses of assumptions.
    "reals": ("d", ""),
    "implies": ("c", "cc"),  # the second is defined and true wherever the first is
    "member": ("c", "rd"),  # x in X
    "finite": ("c", ""),  # every space of this name is finite; label: the name
}
_NAMED = BINDERS | {"variable", "entry", "space", "finite"}
_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]{0,99}")
_interned: WeakValueDictionary[tuple[Any, ...], Term] = WeakValueDictionary()


class Term:
    """A real expression, a condition or a domain. Equal terms are one object, so `==` is `is`."""

    __slots__ = ("op", "args", "label", "sort", "free", "depth", "size", "__weakref__")
    op: str
    args: tuple[Term, ...]
    label: Any
    sort: str
    free: frozenset[str]  # the free variables; the names of families and spaces are not among them
    depth: int
    size: int

    def __new__(cls, op: str, args: tuple[Term, ...] = (), label: Any = None) -> Term:
        key = (op, args, (label.p, label.q) if type(label) is fmpq else label)  # an fmpq is slow to hash
        if (term := _interned.get(key)) is not None:
            return term
        _check_shape(op, args, label)
        free, depth, size = frozenset([label] if op == "variable" else ()), 1, 1
        for arg in args:
            free, depth, size = (
                free if arg.free <= free else free | arg.free,
                max(depth, arg.depth + 1),
                size + arg.size,
            )
        within(depth, MAX_DEPTH, "the nesting of a term")
        within(size, MAX_SIZE, "the size of a term")
        term = _interned[key] = object.__new__(cls)
        term.op, term.args, term.label, term.sort = op, args, label, _SHAPES[op][0]
        term.free = args[0].free | (args[1].free - {label}) if op in BINDERS else free
        term.depth, term.size = depth, size
        return term

    def __reduce__(self) -> tuple[Any, ...]:
        return Term, (self.op, self.args, self.label)

    def __repr__(self) -> str:
        return f"{self.op}({', '.join(map(str, self.args if self.label is None else (self.label, *self.args)))})"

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


def _check_shape(op: str, args: tuple[Term, ...], label: Any) -> None:
    """Refuse any tree that would print as something other than what it is."""
    require(op in _SHAPES, "unknown operation")
    sorts, pattern = "".join([arg.sort for arg in args]), _SHAPES[op][1]
    require(sorts == pattern or re.fullmatch(pattern, sorts) is not None, f"wrong arguments for {op}")
    if op == "number":
        require(isinstance(label, fmpq) and label >= 0, "a number is a non-negative rational")
        within(label.height_bits(), MAX_BITS, "the number of bits in a number")
        require(label.q == 1 or fmpz(10) ** label.q.bit_length() % label.q == 0, "a number is a finite decimal")
    elif op == "chain":
        require(isinstance(label, tuple) and len(label) == len(args) - 1, "a chain has a relation for each link")
        require(all(relation in RELATIONS for relation in label), "unknown relation")
    elif op in _NAMED:
        require(isinstance(label, str) and bool(_NAME.fullmatch(label)) and label not in RESERVED, "not a valid name")
        require(op != "integral" or args[0].op == "space", "an integral is taken against a named measure")
    else:
        require(label is None, f"{op} has no label")


def call(op: str, *args: Term | int) -> Term:
    return Term(op, tuple([arg if isinstance(arg, Term) else rational(arg) for arg in args]))


def variable(name: str) -> Term:
    return Term("variable", (), name)


@lru_cache(maxsize=1 << 12, typed=True)
def _whole(value: Any) -> Term:
    return Term("number", (), fmpq(value))


def rational(value: fmpq | int) -> Term:
    """The term that one would type for a rational: 3, -3, 1/2 or -1/2."""
    value = fmpq(value)
    top = _whole(value.p) if value >= 0 else -_whole(-value.p)
    return top if value.q == 1 else top / _whole(value.q)


def relation(left: Term | int, sign: str, right: Term | int) -> Term:
    return Term("chain", tuple([side if isinstance(side, Term) else rational(side) for side in (left, right)]), (sign,))


ZERO, ONE, TWO, PI, E = rational(0), rational(1), rational(2), Term("pi"), Term("e")
FALSE = relation(ZERO, ">", ZERO)
EXTENDED = Term("extended")


def total(terms: Sequence[Term]) -> Term:
    """The sum of the terms, bracketed so that a long one stays shallow."""
    if len(terms) > 40:
        return total(terms[: len(terms) // 2]) + total(terms[len(terms) // 2 :])
    return sum(terms[1:], terms[0]) if terms else ZERO


def links(condition: Term) -> list[Term]:
    """Conditions with one relation each, which together say the same."""
    if condition.op == "all":
        return [Term("all", (condition.args[0], link), condition.label) for link in links(condition.args[1])]
    if condition.op != "chain":
        return [condition]
    return [relation(a, sign, b) for a, sign, b in zip(condition.args, condition.label, condition.args[1:])]


def subterms(*terms: Term) -> Iterator[Term]:
    """Each distinct subterm once, left to right, children before their parent."""
    seen: set[Term] = set()
    stack = [(term, False) for term in reversed(terms)]
    while stack:
        term, finished = stack.pop()
        if finished:
            yield term
        elif term not in seen:
            seen.add(term)
            stack.append((term, True))
            stack.extend([(arg, False) for arg in reversed(term.args)])


def fold(term: Term, visit: Callable[[Term, list[T]], T], memo: dict[Term, T] | None = None) -> T:
    """The one walk behind every back end: `visit(node, its arguments' results)`. Entries of `memo` are not entered."""
    memo = {} if memo is None else memo
    if term not in memo:
        memo[term] = visit(term, [fold(arg, visit, memo) for arg in term.args])
    return memo[term]


def fresh(stem: str, taken: Iterable[str]) -> str:
    taken = set(taken)
    return next(name for n in range(len(taken) + 1) if (name := f"{stem}{n or ''}") not in taken)


def substitute(term: Term, values: Mapping[str, Term]) -> Term:
    """Put terms for free variables, all at once. A bound index is renamed rather than capture one of them."""
    memo: dict[Term, Term] = {}

    def walk(node: Term) -> Term:
        if node.free.isdisjoint(values):
            return node
        if node.op == "variable":
            return values[node.label]
        if node not in memo:
            memo[node] = (
                under_binder(node) if node.op in BINDERS else Term(node.op, tuple(map(walk, node.args)), node.label)
            )
        return memo[node]

    def under_binder(node: Term) -> Term:
        domain, body = node.args
        inner = {name: value for name, value in values.items() if name != node.label and name in body.free}
        entering = {name for value in inner.values() for name in value.free}
        index = fresh(node.label, entering | body.free) if node.label in entering else node.label
        return Term(node.op, (walk(domain), substitute(body, inner | {node.label: variable(index)})), index)

    return walk(term)


@dataclass(frozen=True)
class Statement:
    """`claim for conditions`: the claim is defined and true wherever the conditions are defined and true."""

    claim: Term
    conditions: tuple[Term, ...] = ()

    def __post_init__(self) -> None:
        require(self.claim.op == "chain", "a statement is a chain of relations")
        require(all(condition.sort == "c" for condition in self.conditions), "not a condition")

    @property
    def free(self) -> frozenset[str]:
        return self.claim.free.union(*(condition.free for condition in self.conditions))
