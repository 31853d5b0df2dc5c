"""The strict spelling. It is trusted: a reader judges a certificate by the statement printed here."""

from flint import fmpq, fmpz

from .terms import Statement, Term, fold, is_binder

SUM, PRODUCT, SIGNED, POWER, ATOM = range(5)  # how tightly a piece of text binds, as in Python
_Piece = tuple[str, int]  # text, and how tightly it binds

# The sign, how tightly the result binds, and the least that the left and the right side must.
_INFIX = {
    "add": (" + ", SUM, SUM, PRODUCT),
    "sub": (" - ", SUM, SUM, PRODUCT),
    "mul": ("*", PRODUCT, PRODUCT, POWER),
    "div": ("/", PRODUCT, PRODUCT, POWER),
    "pow": ("^", POWER, ATOM, ATOM),
}


def show(thing: Term | Statement) -> str:
    if isinstance(thing, Term):
        return fold(thing, _spell)[0]
    return show(thing.claim) + (" for " + ", ".join(map(show, thing.conditions)) if thing.conditions else "")


def decimal(value: fmpq) -> str:
    """All the digits of a non-negative finite decimal."""
    places = value.q.bit_length()
    digits = str(value.p * fmpz(10) ** places // value.q).rjust(places + 1, "0")
    return f"{digits[:-places]}.{digits[-places:]}".rstrip("0").rstrip(".")


def _bracket(piece: _Piece, least: int) -> str:
    text, strength = piece
    return text if strength >= least else f"({text})"


def _spell(term: Term, pieces: list[_Piece]) -> _Piece:
    if term.op in _INFIX:
        sign, strength, least_left, least_right = _INFIX[term.op]
        left, right = pieces
        return _bracket(left, least_left) + sign + _bracket(right, least_right), strength
    if term.op == "neg":
        (operand,) = pieces
        return "-" + _bracket(operand, POWER), SIGNED
    return _spell_closed(term, [text for text, _ in pieces]), ATOM


def _spell_closed(term: Term, args: list[str]) -> str:
    """What needs no brackets around it, whatever it stands in."""
    match term.op, args:
        case _, [domain, body] if is_binder(term):
            return f"{term.op}({term.index} in {domain}, {body})"
        case "number", _:
            return decimal(term.value)
        case "variable" | "entry" | "space", indices:
            return f"{term.name}[{', '.join(indices)}]" if indices else term.name
        case "range", [lower, upper]:
            return f"{lower}..{upper}"
        case "reals", _:
            return "(-inf, inf)"
        case "implies", [guard, consequence]:
            return f"({consequence} if {guard})"
        case "member", [element, domain]:
            return f"{element} in {domain}"
        case "finite", _:
            return f"{term.name} finite"
        case "chain", [first, *others]:
            return first + "".join(f" {sign} {side}" for sign, side in zip(term.signs, others))
        case "integer", [argument]:
            return f"({argument}) integer" if term.argument.args else f"{argument} integer"
    return f"{term.op}({', '.join(args)})" if args else term.op
