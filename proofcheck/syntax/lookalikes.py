"""Variables that are likely something else, such as the imaginary unit. The echo would not show that mistake."""

import re
from collections.abc import Mapping, Sequence

from proofcheck.kernel.language.printer import show
from proofcheck.kernel.language.terms import PI, E, Statement, Term, links, subterms

from .nodes import Node, error
from .scope import names_in


def refuse_lookalikes(statement: Statement, tokens: Sequence[Node], stated: frozenset[str]) -> None:
    """Only a variable of which nothing is said is doubted, so a condition such as `T real` settles each doubt."""
    places = {token.text: token for token in reversed(tokens) if token.kind == "NAME"}
    if "e" in places or "pi" in places:
        _refuse_constants_as_variables(statement.conditions, places)
    for bar, token in zip(tokens, tokens[1:]):
        if bar.text == "||" and token.kind == "NAME" and _is_set(token.text, statement):
            raise error(f"{token.text} is a set; write its size as sum(i in {token.text}, 1)", token)
    for name in sorted(statement.claim.free & places.keys() - stated):
        if re.fullmatch(r"Pi|PI|E|T|i|[CHF]_\w+|\w+_under", name) and (meaning := _meaning(name, statement.claim)):
            raise error(f"{name} could be a variable or {meaning}; for a variable add 'for {name} real'", places[name])


def _refuse_constants_as_variables(conditions: Sequence[Term], places: Mapping[str, Node]) -> None:
    for link in (link for condition in conditions for link in links(condition) if link.op == "chain"):
        for name in (side.op for side in link.sides if side in (E, PI) and side.op in places and not names_in(link)):
            reason = f"{name} is a constant, so '{show(link)}' is no hypothesis; give the variable another name"
            raise error(reason, places[name])


def _is_set(name: str, statement: Statement) -> bool:
    return any(part.op == "space" and part.name == name for part in subterms(statement.claim, *statement.conditions))


def _meaning(name: str, claim: Term) -> str:
    parts = list(subterms(claim))
    uses = [part for part in parts if any(arg.op == "variable" and arg.name == name for arg in part.args)]
    powers = [use for use in uses if use.op == "pow"]
    is_base = len(powers) == len(uses) and all(name not in power.exponent.free for power in powers)
    match name:
        case "Pi" | "PI":
            return "the constant pi"
        case "E" if is_base and any(power.exponent.op != "number" for power in powers):
            return "the constant e"
        case "T" if len(powers) == len(uses) and all(power.exponent.size == 1 and power.base.free for power in powers):
            return "" if is_base else "a transpose, which is not read"
        case "i":
            exponents = [part.args[-1] for part in parts if part.op == "exp" or part.op == "pow" and part.base is E]
            is_unit = (
                any(name in term.free and term.size > 1 for term in exponents) or is_base and claim.signs == ("==",)
            )
            return "the imaginary unit, which is not read" * is_unit
    if (
        name.startswith("C_")
        and is_base
        and (name[2:] in claim.free or claim.free == {name} and name not in ("C_0", "C_1"))
    ):
        return "a binomial coefficient, which is written binomial(n, k)"
    if name.endswith("_under") and len(powers) == len(uses) and not is_base:
        return "the length of a falling factorial, which is not read"
    if name in ("H_n", "F_n") and "n" in claim.free:
        return "a harmonic or Fibonacci number, which is not read"
    return ""
