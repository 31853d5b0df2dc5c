"""Variables that are likely something else, such as the imaginary unit. The echo would not show that mistake."""

import re
from collections.abc import Mapping, Sequence

from proofcheck.kernel.language.printer import show
from proofcheck.kernel.language.terms import PI, E, Statement, Term, links, subterms

from .nodes import NOTHING, TOUCHING, Node, at, error
from .scope import Scope, Symbol, names_in

_CONSTANTS = {"Pi": "pi", "PI": "pi", "EulerGamma": "of Euler", "GoldenRatio": "(1 + sqrt(5))/2", "Infinity": "∞"}
_DOUBTED = re.compile("|".join(_CONSTANTS) + r"|[ETIijPQXYZ]|gamma|delta_(ij|jk)|z_bar|[CHF]_\w+|\w+_under")
_FUNCTION = re.compile(r"([A-Z][a-z]{2,})+|avg|mean|var|cov|std")


def refuse_lookalikes(statement: Statement, tokens: Sequence[Node], scope: Scope, said: frozenset[str]) -> None:
    """Only a name of which nothing is `said` is doubted, so a condition such as `T real` settles each doubt."""
    places = {token.text: token for token in reversed(tokens) if token.kind in ("NAME", "FAMILY")}
    if "e" in places or "pi" in places:
        _refuse_constants_as_variables(statement.conditions, places)
    unsaid = statement.claim.free - said - scope.names
    _refuse_neighbours(tokens, statement, unsaid)
    for name in sorted(unsaid & places.keys()):
        if _DOUBTED.fullmatch(name) and (meaning := _meaning(name, statement.claim)):
            raise error(f"{name} could be a variable or {meaning}; for a variable add 'for {name} real'", places[name])
    _refuse_idle_bounds(statement, unsaid, places)
    if scope.lets or any(token.kind == "FAMILY" for token in tokens):
        _doubt_kin_of_families(statement, said | scope.names, scope, places)
        _refuse_functions_as_families(statement, said | scope.names, places)


def _refuse_neighbours(tokens: Sequence[Node], statement: Statement, unsaid: frozenset[str]) -> None:
    """The doubts that only the tokens beside a name or a number raise."""
    for place, token in enumerate(tokens):
        if token.text not in ("||", "pi", "Delta"):
            continue
        first, second, third = (at(tokens, place + step) for step in (1, 2, 3))
        if token.text == "||" and first.kind == "NAME" and _is_set(first.text, statement):
            raise error(f"{first.text} is a set; write its size as sum(i in {first.text}, 1)", first)
        is_applied = first.gap == TOUCHING and (first.kind, third.kind) == ("OPEN", "CLOSE") and second.text.isdigit()
        if token.text == "pi" and is_applied:
            raise error("this could be a product or the number of primes; write pi*...", token, third)
    after = [following for token, following in zip(tokens, [*tokens[1:], tokens[-1]]) if token.text == "Delta"]
    if "Delta" in unsaid and after and all(node.kind == "NAME" and node.text != "Delta" for node in after):
        raise error("Delta could be a factor or the change in this; write Delta*..., or one name", after[0])


def _stem(name: str) -> str:
    """The x of x_1, x1, x_max and xi."""
    return name[0] if re.fullmatch("[A-Za-z]([0-9]+|[ijk])", name) else name.partition("_")[0]


def _tail(name: str) -> str:
    return name.removeprefix(_stem(name))


def _refuse_idle_bounds(statement: Statement, unsaid: frozenset[str], places: Mapping[str, Node]) -> None:
    """In `x_1 >= 0 for x_m >= 0` the condition bears on nothing, unless it is meant for every entry."""
    kin = {_stem(name): name for name in sorted(unsaid) if re.fullmatch("_?([0-9]+|[a-z])", _tail(name))}
    for name in sorted(places.keys() & statement.free - statement.claim.free) if kin else ():
        is_general = _stem(name) in kin and re.fullmatch("_?[i-t]|_1_2", _tail(name))
        is_twin = any(name.replace("_", "") == other.replace("_", "") for other in unsaid)  # x1 and x_1
        if (is_general or is_twin and _stem(name) in kin) and all(
            term.free == {name} for term in statement.conditions if name in term.free
        ):
            reason = f"this may be meant for {kin[_stem(name)]} too; bound that, or write 'for all' and a subscript"
            raise error(reason, places[name])


def _doubt_kin_of_families(
    statement: Statement, said: frozenset[str], scope: Scope, places: Mapping[str, Node]
) -> None:
    """Beside the family x, x1 and x_bar may be its first entry and its mean. So they are opaque, and refute nothing."""
    families = {name[:-2] for name in names_in(statement) if name.endswith("[]")}
    defined = frozenset[str]().union(*(let.body.free for let in scope.lets.values())) - scope.names
    for name in sorted(name for name in statement.free if _stem(name) in families and _tail(name)):
        place = places.get(name, NOTHING)
        if name in defined and _tail(name)[1:].isdigit():
            entry = f"{_stem(name)}[{_tail(name)[1:]}]"
            raise error(f"{name} is one variable in a definition, and an entry here; write {entry} there", place)
        if name not in said:
            symbol = scope.symbols.by_name.get(name, Symbol(name, place.start, place.end, True, name))
            scope.symbols.add(symbol._replace(is_opaque=True))


def _refuse_functions_as_families(statement: Statement, said: frozenset[str], places: Mapping[str, Node]) -> None:
    """As in Norm[x], D[X] and avg[x^2]."""
    for entry in (part for part in subterms(statement.claim) if part.op == "entry"):
        place = places.get(entry.name, NOTHING)
        if entry.name in said or place.kind != "FAMILY" or place.note == "subscript" or entry.free - statement.free:
            continue
        is_argument = any(
            part.op in ("pow", "abs") or part.op == "variable" and part.name in ("A", "B", "X", "Y", "Z")
            for part in subterms(*entry.indices)
        )
        if is_argument or _FUNCTION.fullmatch(entry.name):
            reason = f"{entry.name}[...] could be an entry or a function; for an entry add 'for {show(entry)} real'"
            raise error(reason, place)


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
    if name in _CONSTANTS:
        return f"the constant {_CONSTANTS[name]}"
    match name:
        case "P" | "Q" | "X" | "Y" | "Z" if any(part.op in ("h", "kl") and name in part.free for part in parts):
            return "a random variable or its law, which is not read"
        case "gamma" if len(uses) == 1 and uses[0].op in ("chain", "add", "sub"):
            return "Euler's constant, which is not read"
        case "delta_ij" | "delta_jk":
            return "Kronecker's delta, which is not read"
        case "z_bar" if "z" in claim.free:
            return "a complex conjugate, which is not read"
        case "E" if claim.free == {name} and uses[0].op == "ln":
            return "the constant e"
        case "E" if is_base and any(power.exponent.op != "number" for power in powers):
            return "the constant e"
        case "T" if len(powers) == len(uses) and all(power.exponent.size == 1 and power.base.free for power in powers):
            return "" if is_base else "a transpose, which is not read"
        case "i" | "j" | "I" if claim.free == {name} and (claim.signs == ("==",) or "abs" in {it.op for it in parts}):
            return "the imaginary unit, which is not read"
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
    if name in ("H_n", "F_n") and "n" in claim.free or re.fullmatch("[HF]_[0-9]+", name) and claim.free == {name}:
        return "a harmonic or Fibonacci number, which is not read"
    return ""
