"""SymPy's proposals for the primitive of a sum's body. The kernel checks each one term by term."""

from typing import Any

import sympy
from sympy.concrete.gosper import gosper_term
from sympy.integrals.manualintegrate import manualintegrate

from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.language.terms import Term
from proofcheck.syntax.symbolic import from_sympy, to_sympy

_NO_ANSWER = (ValueError, TypeError, NotImplementedError, Rejected, sympy.polys.polyerrors.BasePolynomialError)


def _expression(body: Term, index: str) -> tuple[Any, Any]:
    plain = to_sympy(body)
    positive = {symbol: sympy.Symbol(symbol.name, positive=True) for symbol in plain.free_symbols}
    return plain.xreplace(positive), sympy.Symbol(index, positive=True)


def closed_form(body: Term, index: str) -> Term | None:
    """F with F(t) - F(t - 1) = body, by Gosper's algorithm."""
    try:
        f, t = _expression(body, index)
        ratio = gosper_term(f, t)
        return None if ratio is None else from_sympy(sympy.factor((f * ratio).subs(t, t + 1)))
    except _NO_ANSWER:
        return None


def antiderivative(body: Term, index: str) -> Term | None:
    try:
        f, t = _expression(body, index)
        area = manualintegrate(sympy.expand_power_base(f), t).replace(sympy.Piecewise, lambda *pieces: pieces[0][0])
        return None if area.has(sympy.Integral) else from_sympy(area)
    except _NO_ANSWER:
        return None
