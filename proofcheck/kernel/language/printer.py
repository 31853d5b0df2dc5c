"""The strict spelling. It is trusted: a reader judges a certificate by the statement printed here."""

from flint import fmpq, fmpz

from .terms import Statement, Term, fold

SUM, PRODUCT, SIGNED, POWER, ATOM = range(5)  # how tightly a piece of text binds, as in Python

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


def _bracket(piece: tuple[str, int], least: int) -> str:
    return piece[0] if piece[1] >= least else f"({piece[0]})"


def _spell(term: Term, pieces: list[tuple[str, int]]) -> tuple[str, int]:
    if term.op in _INFIX:
        sign, strength, left, right = _INFIX[term.op]
        return _bracket(pieces[0], left) + sign + _bracket(pieces[1], right), strength
    if term.op == "neg":
        return "-" + _bracket(pieces[0], POWER), SIGNED
    return _spell_closed(term, [text for text, _ in pieces]), ATOM


def _spell_closed(term: Term, args: list[str]) -> str:
    match term.op:
        case "number":
            return decimal(term.label)
        case "variable" | "entry" | "space":
            return f"{term.label}[{', '.join(args)}]" if args else str(term.label)
        case "sum" | "integral" | "all":
            return f"{term.op}({term.label} in {args[0]}, {args[1]})"
        case "range":
            return f"{args[0]}..{args[1]}"
        case "reals":
            return "(-inf, inf)"
        case "implies":
            return f"({args[1]} if {args[0]})"
        case "member":
            return f"{args[0]} in {args[1]}"
        case "finite":
            return f"{term.label} finite"
        case "chain":
            return args[0] + "".join(f" {sign} {side}" for sign, side in zip(term.label, args[1:]))
        case "integer":
            return f"{args[0]} integer" if not term.args[0].args else f"({args[0]}) integer"
    return f"{term.op}({', '.join(args)})" if args else term.op
