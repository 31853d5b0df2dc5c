"""SymPy's proposals for an antiderivative. The kernel differentiates each one."""

import sys
from collections.abc import Callable, Iterator
from functools import lru_cache
from inspect import CO_GENERATOR
from types import FrameType
from typing import Any

import sympy
from sympy.integrals.heurisch import heurisch
from sympy.integrals.manualintegrate import manualintegrate
from sympy.integrals.rationaltools import ratint

from proofcheck.kernel.language.terms import Term
from proofcheck.syntax.symbolic import from_sympy, to_sympy

MAX_CALLS = 400_000  # of Python functions, by one method; a count, since SymPy may not end and has no clock


class _TooLong(BaseException):
    """Not an `Exception`, which SymPy would catch."""


def _briefly(method: Callable[..., Any], *arguments: Any) -> Any:
    calls = iter(range(MAX_CALLS))

    def count(frame: FrameType, *_: object) -> None:
        # Python would swallow the exception, and stop counting, if a generator or a weak reference were being dropped.
        is_late = next(calls, None) is None and not frame.f_code.co_flags & CO_GENERATOR
        if is_late and frame.f_globals.get("__name__", "").startswith("sympy."):
            raise _TooLong

    before = sys.gettrace()
    sys.settrace(count)
    try:
        return method(*arguments)
    finally:
        sys.settrace(before)


@lru_cache(maxsize=256)
def _by(method: Callable[..., Any], body: Term, name: str, positive: frozenset[str]) -> Term | None:
    try:
        plain = to_sympy(body)
        symbols = {it: sympy.Symbol(it.name, positive=True) for it in plain.free_symbols if it.name in positive}
        x = sympy.Symbol(name, real=True)
        f, x = plain.xreplace(symbols), symbols.get(x, x)
        if bool(f.is_rational_function(x)) != (method is ratint):
            return None
        found = _briefly(method, f, x).replace(sympy.Piecewise, lambda *pieces: pieces[0][0])
        return from_sympy(found.replace(sympy.log, lambda u: sympy.log(sympy.Abs(u, evaluate=False))))
    except (Exception, _TooLong):  # SymPy fails in many ways, and each means that it has no proposal
        return None


def antiderivatives(body: Term, name: str, positive: frozenset[str]) -> Iterator[Term]:
    """`positive` names the variables that are."""
    return filter(None, (_by(method, body, name, positive) for method in (ratint, manualintegrate, heurisch)))
