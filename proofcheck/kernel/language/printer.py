"""The strict spelling. It is trusted: a reader judges a certificate by the statement printed here."""

from flint import fmpq, fmpz

from .operators import APPROACH, CONDITION, GROUP, KINDS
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
    limits = [show(condition) for condition in thing.conditions if condition.op == "tends"]
    definitions = [show(condition) for condition in thing.conditions if condition.op == "definition"]
    stated = [condition for condition in thing.conditions if condition.op not in ("tends", "definition")]
    others = list(map(show, stated))
    others = [f"({text})" if it.op in ("and", "or") and others[1:] else text for it, text in zip(stated, others)]
    clauses = ((" as ", limits), (" for ", others), (" where ", definitions))
    return show(thing.claim) + "".join(word + ", ".join(parts) for word, parts in clauses if parts)


def decimal(value: fmpq) -> str:
    """All the digits of a non-negative finite decimal."""
    if value.q == 1:
        return str(value.p)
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
    if term.op in ("and", "or"):
        return f" {term.op} ".join(_bracket(piece, PRODUCT) for piece in pieces), SUM
    if term.op == "at":
        return f"{_bracket(pieces[0], ATOM)}[{pieces[1][0]}]", ATOM
    if term.op in ("from_above", "from_below"):
        return _bracket(pieces[0], ATOM) + ("+" if term.op == "from_above" else "-"), ATOM
    args = [text for text, _ in pieces]
    return (_spell_binder(term, *args) if is_binder(term) else _spell_closed(term, args)), ATOM


def _spell_binder(term: Term, domain: str, body: str) -> str:
    word, index = term.operator.spelled or term.op, term.index
    if term.op == "subset":
        return f"{{{index} in {domain}: {body}}}"
    if term.op == "mapping":
        return f"({index} in {domain} -> {body})"
    if term.op == "derivative" and domain == index:
        return f"derivative({index}, {body})"
    joint = " -> " if term.domain.sort == APPROACH else " " if term.domain.op == "oriented" else " in "
    return f"{word}({index}{joint}{domain}, {body})"


def _spell_closed(term: Term, args: list[str]) -> str:
    """What needs no brackets around it, whatever it stands in."""
    match term.op, args:
        case "number", _:
            return decimal(term.value)
        case "variable" | "entry" | "space", indices:
            return f"{term.name}[{', '.join(indices)}]" if indices else term.name
        case "range", [lower, upper]:
            return f"{lower}..{upper}"
        case "onwards", [lower]:
            return f"{lower}..oo"
        case "oriented", [lower, upper]:
            return f"from {lower} to {upper}"
        case "interval", [lower, upper]:
            opening, closing = term.signs
            return f"{'(' if opening == '<' else '['}{lower}, {upper}{')' if closing == '<' else ']'}"
        case "reals", _:
            return "(-inf, inf)"
        case "implies", [guard, consequence]:
            return f"({consequence} if {guard})"
        case "not", [condition]:
            return f"not ({condition})"
        case "member", [element, domain]:
            return f"{element} in {domain}"
        case "chain", [first, *others]:
            return first + "".join(f" {sign} {side}" for sign, side in zip(term.signs, others))
        case "integer", [argument]:
            return f"({argument}) integer" if term.argument.args else f"{argument} integer"
        case "definition", [name, event] if term.right.sort == CONDITION:
            return f"{name} = ({event})"
        case "definition" | "distributed" | "tends", [left, right]:
            return left + {"definition": " = ", "distributed": " ~ ", "tends": " -> "}[term.op] + right
        case "occurs" | "group" | "towards", _:
            return ", ".join(args)
        case kind, _ if kind in (*KINDS, "finite"):
            return f"{term.name} {kind}"
    return _spell_call(term, args)


def _spell_call(term: Term, args: list[str]) -> str:
    word = term.operator.spelled or term.op
    if term.op == "apply":
        word = term.name
    elif term.label is not None:  # grad(f, x), convex(f)
        args = [term.name, *args]
    if not args and term.op != "list":
        return word
    before_the_bar = 2 if term.op in ("Cov", "I") else 1
    if term.args and term.args[-1].sort == GROUP:
        joint, given = "; " if term.op == "I" else ", ", args[before_the_bar:]
        return f"{word}({' | '.join([joint.join(args[:before_the_bar]), *given])})"
    return f"{word}({', '.join(args)})"
