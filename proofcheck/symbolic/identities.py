"""A second opinion on the identity steps of a derivation, from SymPy. It is recorded, and decides nothing."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import sympy

from proofcheck.kernel.language.terms import ZERO, Statement, Term, call, fold, links, substitute, subterms
from proofcheck.syntax.symbolic import to_sympy

_TOTAL = sympy.Function("total")
_MAX_SIZE = 400  # SymPy cannot be interrupted, so it is only given what it will finish


def rederive(statement: Statement) -> str:
    """`confirmed` if the sides' difference reduces to 0, `contradicted` if to another number, else `undecided`."""
    conditions = [link for condition in statement.conditions for link in links(condition)]
    opinions = {_opinion(link.left - link.right, conditions) for link in links(statement.claim)}
    return next(opinion for opinion in ("contradicted", "undecided", "confirmed") if opinion in opinions)


def _opinion(difference: Term, conditions: list[Term]) -> str:
    for condition in conditions:
        if condition.label == ("==",) and condition.left.op == "variable":
            difference = substitute(difference, {condition.left.name: condition.right})
    if difference.size > _MAX_SIZE or any(map(_high_power, subterms(difference))):
        return "undecided"
    positive = _positive_variables(conditions)
    with suppress(Exception):  # SymPy has many ways of giving up
        expression = to_sympy(fold(difference, _over_ranges))
        symbols = {s: sympy.Symbol(s.name, positive=True) for s in expression.free_symbols if str(s) in positive}
        for form in _simpler_forms(expression.xreplace(symbols)):
            if form.is_Rational:
                return "confirmed" if form == 0 else "contradicted"
    return "undecided"


def _over_ranges(term: Term, args: list[Term]) -> Term:
    """SymPy has no named sets or measures. Only linearity will be used, for which a sum over a range stands in."""
    if term.op == "space":
        return call("range", 1, Term("entry", (ZERO, *args), f"{term.name}_size"))
    return Term("sum" if term.op == "integral" else term.op, tuple(args), term.label)


def _linear(total: Any) -> Any:
    """A sum, with the factors that do not depend on its index taken out, and an index named by its depth."""
    expression = total.function
    for index, low, high in total.limits:
        parts = [part.as_independent(index, as_Add=False) for part in sympy.Add.make_args(sympy.expand(expression))]
        expression = sympy.S.Zero
        for constant, rest in parts:
            bound = sympy.Symbol(f"#{rest.count(_TOTAL)}")
            is_plain = rest == 1 or high == low - 1
            expression += constant * (high - low + 1 if is_plain else _TOTAL(rest.xreplace({index: bound}), low, high))
    return expression


def _high_power(term: Term) -> bool:
    if term.op not in ("pow", "factorial", "gamma", "binomial"):
        return False
    return any(part.op == "number" and part.value > 12 or part.op == "pow" for part in subterms(term.argument))


def _positive_variables(conditions: list[Term]) -> set[str]:
    """Those that the conditions put above a number or another such variable."""
    order = []
    for condition in conditions:
        if condition.op == "chain" and (sign := condition.sign) not in ("==", "!="):
            low, high = condition.sides if sign in ("<", "<=") else condition.sides[::-1]
            order.append((low, high, sign in ("<", ">")))
    positive: set[Term] = set()
    for _ in order:
        positive |= {
            high for low, high, strict in order if low in positive or low.op == "number" and (strict or low is not ZERO)
        }
    return {term.name for term in positive if term.op == "variable"}


def _simpler_forms(expression: Any) -> Iterator[Any]:
    """Rewritings that keep the value wherever the expression is real and defined, cheapest first."""
    yield expression
    expression = expression.replace(sympy.log, _split_logarithm)
    yield (expression := sympy.expand(expression.replace(lambda part: isinstance(part, sympy.Sum), _linear), log=False))
    yield sympy.cancel(sympy.together(expression))
    if expression.has(sympy.gamma, sympy.factorial, sympy.binomial):
        yield sympy.gammasimp(expression.rewrite(sympy.gamma))
    if sympy.count_ops(expression) < 60 and not expression.has(_TOTAL):
        yield sympy.simplify(expression)


def _split_logarithm(argument: Any) -> Any:
    """ln(a*b^k) = ln|a| + k*ln|b|, which needs no signs."""
    total = sympy.S.Zero
    for factor in sympy.Mul.make_args(sympy.factor(argument)):
        base, power = factor.as_base_exp()
        total += power * sympy.expand_log(sympy.log(sympy.Abs(base)), factor=True)
    return total
