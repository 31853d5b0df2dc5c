"""Any term of the kernel as a SymPy expression. What SymPy has no word for is a function of which it knows nothing."""

from __future__ import annotations

from functools import lru_cache
from typing import Any

import sympy

from proofcheck.kernel.language.functions import definition
from proofcheck.kernel.language.operators import REAL
from proofcheck.kernel.language.terms import Term, fold
from proofcheck.syntax.symbolic import TO_SYMPY

Expression = Any


def unknown(name: str, *args: Expression) -> Expression:
    return sympy.Function(name, real=True)(*args)


def head(expression: Expression) -> str:
    """The name of an unknown function, and "" for anything else."""
    return str(expression.func.__name__) if isinstance(expression, sympy.core.function.AppliedUndef) else ""


def is_binder(expression: Expression) -> bool:
    """Then its arguments are an index, a domain and a body."""
    return head(expression).endswith(":")


def formal(term: Term) -> Expression:
    return fold(term, _formal)


def written_out(term: Term) -> Expression:
    """With logarithms for rel_entr, which `formal` leaves whole for the sake of the facts that speak of it."""
    return formal(term).replace(lambda part: head(part) == "rel_entr", lambda part: TO_SYMPY["rel_entr"](*part.args))


def _formal(term: Term, args: list[Expression]) -> Expression:
    op = term.op
    if op == "number":
        return sympy.Rational(int(term.value.p), int(term.value.q))
    if op == "variable":
        return sympy.Symbol(term.name, real=True)
    if term.operator.binds:
        return unknown(f"{'sum' if op == 'integral' else op}:", sympy.Symbol(term.index, real=True), *args)
    if op == "chain":
        parts = [_relation(a, sign, b) for a, sign, b in zip(args, term.signs, args[1:])]
        return parts[0] if len(parts) == 1 else unknown("and", *parts)
    if op in ("kl", "h") or op not in (*TO_SYMPY, "rel_entr") and not term.label and definition(term):
        return fold(definition(term), _formal, dict(zip(term.args, args)))  # type: ignore[arg-type]
    if op in TO_SYMPY and term.sort == REAL and op not in ("ind", "min", "max", "rel_entr") and "infinity" not in op:
        return TO_SYMPY[op](*args)
    return unknown(op if term.label is None else f"{op} {term.label}", *args)


def _relation(a: Expression, sign: str, b: Expression) -> Expression:
    """As the sign of a difference."""
    return unknown(sign.replace("<", ">"), b - a if sign[0] == "<" else a - b)


def put(expression: Expression, index: Expression, value: Expression) -> Expression:
    """Where the index is free."""
    if not expression.has(index) or expression == index:
        return value if expression == index else expression
    if is_binder(expression):
        own, domain, body = expression.args
        if own != index and value.has(own):  # it would capture the value
            own, body = (new := sympy.Dummy(real=True)), put(body, own, new)
        return expression.func(own, put(domain, index, value), body if own == index else put(body, index, value))
    return expression.func(*[put(arg, index, value) for arg in expression.args])


def conjuncts(condition: Expression) -> list[Expression]:
    return [part for arg in condition.args for part in conjuncts(arg)] if head(condition) == "and" else [condition]


@lru_cache(maxsize=4096)
def size(expression: Expression) -> int:
    return 1 + sum(map(size, expression.args))
