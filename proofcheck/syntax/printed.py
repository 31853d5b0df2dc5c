"""Terms as a mathematician would print them. Each change keeps the meaning, and no verdict rests on any."""

from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from functools import partial

from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.goals import said_to_be_defined
from proofcheck.kernel.language.printer import show
from proofcheck.kernel.language.terms import (
    ONE,
    TRUE,
    ZERO,
    Statement,
    Term,
    bind,
    call,
    deep_recursion,
    fold,
    fresh,
    rational,
    rebuilt,
    relation,
    substitute,
    subterms,
    variable,
)

INFINITY = variable("oo")  # the language has no such number, but reads `t < oo` as "t has a value"
_DIVERGING = ("E", "Var", "Cov", "integral", "series", "sup", "inf")
_DIVERGENCES = ("kl", "rel_entr")
_ALIKE = ("ijkmnrl", "tsrqu", "xyzwuv", "abcd", "pqr")  # letters that may stand in for one another
_CAPITALS, _SMALL = "UVWRYZABJM", "uvwzabckmr"
_REPEATED = 60  # nodes of a term that may be written twice


def can_diverge(term: Term) -> bool:
    return term.op in _DIVERGING


def echo(statement: Statement) -> str:
    """The strict spelling, but that something is finite is said as it is typed. It reads back the same."""
    return show(_with_finiteness(statement))


def echo_clauses(clauses: Sequence[Term]) -> str:
    return ", ".join(map(show, _with_finiteness(Statement(TRUE, tuple(clauses))).conditions))


def as_printed(statement: Statement) -> Statement:
    """No index of one of its parts is free in another."""
    terms = [statement.claim, *statement.conditions]
    free, taken = free_names(terms), names_of(terms)
    statement = _with_finiteness(statement)
    claim, *conditions = (with_indices_apart(it, free, taken) for it in (statement.claim, *statement.conditions))
    return Statement(claim, tuple(conditions))


def _with_finiteness(statement: Statement) -> Statement:
    """The language reads `t < oo` as `t == t`. That ln(x) has a value, or a claim that x == x, is left as it is."""
    if not any(said_to_be_defined(part) for part in subterms(statement.claim, *statement.conditions)):
        return statement
    defined = {it.left.label for it in statement.conditions if it.op == "definition"}

    def spelled(term: Term, args: list[Term], is_given: bool) -> Term:
        if (value := said_to_be_defined(term)) is None:
            return rebuilt(term, args)
        diverges = any(can_diverge(it) or it.op in _DIVERGENCES or it.label in defined for it in subterms(value))
        return relation(args[0], "<", INFINITY) if diverges or is_given and not value.operator.is_function else term

    conditions = (fold(it, partial(spelled, is_given=True)) for it in statement.conditions)
    return Statement(fold(statement.claim, partial(spelled, is_given=False)), tuple(conditions))


def without_code_names(term: Term) -> Term:
    """rel_entr and lngamma written out, unless that would make the two sides of a relation look the same."""

    def spelled(part: Term, args: list[Term]) -> Term:
        if part.op == "rel_entr" and args[0].size <= _REPEATED:
            return args[0] * call("ln", args[0] if args[1] is ONE else args[0] / args[1])
        if part.op == "lngamma":
            return call("ln", call("gamma", *args))
        return args[0].argument if part.op == "exp" and part.argument.op == "lngamma" else _unless_collapsed(part, args)

    return fold(term, spelled)


def _unless_collapsed(term: Term, args: list[Term]) -> Term:
    return term if term.op == "chain" and len(set(args)) < len(set(term.args)) else rebuilt(term, args)


def tidied(term: Term) -> Term:
    """Without what putting in values leaves behind, such as 2*0*m, x^1 and n + 1 - 1. The term must have a value."""
    return fold(term, _tidied)


def is_trivial(condition: Term) -> bool:
    """Whether it is an equation whose sides would be printed alike."""
    while condition.op in ("all", "implies"):
        condition = condition.args[1]
    if condition.op != "chain" or condition.signs != ("==",):
        return False
    return without_code_names(tidied(condition.left)) is without_code_names(tidied(condition.right))


def _tidied(term: Term, args: list[Term]) -> Term:
    if said_to_be_defined(term):  # 0*ln(x) has a value only where ln(x) has
        return term
    if term.op in ("add", "sub"):
        return _sum(term.op, *args)
    if term.op in ("mul", "div"):
        return _product(term.op, *args)
    match term.op, [{ZERO: 0, ONE: 1}.get(arg) for arg in args]:
        case ("pow", [_, 0] | [1, _]) | ("exp", [0]):
            return ONE
        case ("pow", [_, 1]) | ("sqrt" | "abs", [0 | 1]):
            return args[0]
        case ("ln", [1]) | ("neg", [0]) | ("rel_entr", [0, _] | [1, 1]):
            return ZERO
        case "pow", [0, _] if args[1].op == "number":
            return ZERO
        case "neg", _ if args[0].op == "neg":
            return args[0].argument
    return _unless_collapsed(term, args)


def _sum(op: str, left: Term, right: Term) -> Term:
    if right.op == "neg":
        op, right = "sub" if op == "add" else "add", right.argument
    if right is ZERO:
        return left
    if left is ZERO:
        return right if op == "add" else -right
    if not _is_whole(right):
        return call(op, left, right)
    shift = right.value if op == "add" else -right.value
    if _is_whole(left):
        return rational(left.value + shift)
    if left.op in ("add", "sub") and _is_whole(left.right):
        shift += left.right.value if left.op == "add" else -left.right.value
        return _sum("add", left.left, rational(shift))
    return call(op, left, right)


def _product(op: str, left: Term, right: Term) -> Term:
    if right is ONE:
        return left
    if left is ZERO and right is not ZERO or op == "mul" and right is ZERO:
        return ZERO
    if op == "div" and right.op == "div" and right.left is ONE:
        return _product("mul", right.right, left)
    if op == "mul" and left in (ONE, -ONE):
        return right if left is ONE else _tidied(-right, [right])
    return call(op, left, right)


def _is_whole(term: Term) -> bool:
    return term.op == "number" and term.value.q == 1


def free_names(terms: Iterable[Term]) -> frozenset[str]:
    """Their free variables. The parameters of a definition are its own."""
    return frozenset().union(*(t.right.free - _parameters(t) if t.op == "definition" else t.free for t in terms))


def _parameters(definition: Term) -> frozenset[str]:
    return frozenset().union(*(arg.free for arg in definition.left.args))


def names_of(terms: Iterable[Term]) -> set[str]:
    return {part.label for part in subterms(*terms) if isinstance(part.label, str)}


@deep_recursion()
def with_indices_apart(term: Term, free: Collection[str] = (), taken: Collection[str] = ()) -> Term:
    """No index is also free, here or among `free`, nor bound twice over. Its new letter is none of `taken`."""
    if not any(part.operator.binds for part in subterms(term)):
        return term
    used = names_of([term]).union(free, taken)
    done: dict[tuple[Term, frozenset[str]], Term] = {}

    def walk(part: Term, around: frozenset[str]) -> Term:
        if (part, around) not in done:
            done[part, around] = renamed(part, around) if part.operator.binds else inside(part, around)
        return done[part, around]

    def inside(part: Term, around: frozenset[str]) -> Term:
        return rebuilt(part, [walk(arg, around) for arg in part.args]) if part.args else part

    def renamed(binder: Term, around: frozenset[str]) -> Term:
        index, body = binder.index, binder.body
        if index in around and binder.op != "derivative":  # d/dx f(x) is meant to have x both ways
            index = letter_like(index, used | around)
            body = substitute(body, {binder.index: variable(index)})
        return bind(binder.op, index, walk(binder.domain, around), walk(body, around | {index}))

    with suppress(Rejected):
        return walk(term, term.free.union(free))
    return term


def letter_like(name: str, taken: Collection[str]) -> str:
    """A letter that is not taken, of the kind that the name begins with."""
    first = name[0]
    if not first.isascii():  # the kernel's own letters, such as that of an outcome, say what they range over
        return fresh(first, taken)
    letters = _CAPITALS if first.isupper() else "".join(its for its in _ALIKE if first in its) + _SMALL
    return next((letter for letter in letters if letter not in taken), None) or fresh(first, [*taken, first])
