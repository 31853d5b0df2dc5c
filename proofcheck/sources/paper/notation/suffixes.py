"""What follows an operand: a power, a transpose, a factorial, an index, or arguments."""

from __future__ import annotations

from proofcheck.kernel.language.terms import ONE, E, Term, call, subterms
from proofcheck.syntax.nodes import Node, at
from proofcheck.syntax.pieces import holds
from proofcheck.syntax.symbols import key

from .binders import mean_of_a_map
from .glossary import Entry
from .reader import Reader
from .runs import (
    OPENS_OPERAND,
    SIGNS,
    Nodes,
    is_bracket,
    letters_in,
    tidied,
    unclear,
)
from .symbols import arguments, indices, is_transposition, takes_arguments, transposed


def with_suffixes(reader: Reader, term: Term, nodes: Nodes, start: int, place: int) -> tuple[Term, int]:
    """Powers, transposes, factorials, entries, and the arguments of a function that is itself a term."""
    while True:
        node = at(nodes, place)
        if node.kind == "SUP":
            term = _raised(reader, term, nodes, start, place)
        elif node.kind == "BANG" and at(nodes, place + 1).kind != "BANG":
            term = call("factorial", term)
        elif node.kind == "POSITIVE_PART":
            term = call("max", term, 0)
        elif node.kind == "PERCENT":
            term /= 100
        elif node.kind == "SUB" and not holds(node.children, *SIGNS):
            script = indices(reader, node.children)
            entry = Entry(f"(#)_{{{script.template}}}", nature="part")
            term = reader.glossary.term("apply", "_".join(["part", *script.words]), [term, *script.terms], entry)
        elif is_bracket(node) and (value := _value(reader, term, nodes[start:place], node)):
            term = value
        elif node.kind in ("SUB", "MARK", "BANG"):
            raise unclear("this mark is not read", node)
        else:
            return term, place
        place += 1


def _value(reader: Reader, function: Term, written: Nodes, bracket: Node) -> Term | None:
    """(f + g)(x), but not (n + 1)(m)."""
    if mean := mean_of_a_map(reader, written, bracket):
        return mean
    inside = tidied(bracket.children)
    is_operation = function.op == "apply" and reader.glossary.entry(function).nature == "operation"
    has_number = any(part.op == "number" for part in (function, *function.args))
    if written[-1].kind == "SUP" or has_number and not is_operation:
        return None
    is_term = written[-1].kind == "BRACKET" and function.op not in ("norm", "abs", "dot", "E", "P", "Var")
    if not (is_operation or is_term and takes_arguments(inside) and inside[0].kind != "NUMBER"):
        return None
    given = arguments(reader, inside)
    return reader.glossary.term(
        "apply",
        "value",
        [function, *given.terms],
        Entry(f"(#)({given.template})", nature="value" * set(given.template).issubset("#,")),
    )


def _raised(reader: Reader, base: Term, nodes: Nodes, start: int, place: int) -> Term:
    raised = tidied(nodes[place].children)
    is_plain = key(raised) == "T" and _is_transposed(reader, base, nodes[start:place], at(nodes, place + 1))
    if is_plain or is_transposition(raised):
        return transposed(reader, base)
    if len(raised) == 2 and raised[0].kind == "MINUS" and is_transposition(raised[1:]):
        return transposed(reader, base) ** -ONE
    is_root = at(raised, 1).kind == "SLASH" and raised[0].kind == "PLUS"  # of a pseudoinverse
    is_sign = not raised or is_root or raised[-1].kind in ("PLUS", "MINUS", "TIMES", "MARK", "INFINITY")
    is_mark = is_sign or holds(raised, "BAD", "VAGUE", "COMMA") and raised[0].text != "{}"
    if is_mark or key(raised) == "c" and base.op != "number" and reader.in_slot:
        script = indices(reader, raised)
        nature = "adjoint" if key(raised) in ("*", "star") else "part"
        entry = Entry(f"(#)^{{{script.template}}}", nature=nature)
        return reader.glossary.term("apply", "_".join(["raised", *script.words]), [base, *script.terms], entry)
    exponent = reader.term(raised)
    return exponential(reader, exponent, nodes[start : place + 1]) if base is E else base**exponent


def exponential(reader: Reader, exponent: Term, written: Nodes) -> Term:
    """With a lone i in it, it may be complex."""
    subscripts = {name for part in subterms(exponent) if part.op == "entry" for name in part.free}
    if "i" in exponent.free - reader.bound - subscripts - reader.letters.bounded:
        return reader.atom(written)
    return call("exp", exponent)


def _is_transposed(reader: Reader, base: Term, written: Nodes, following: Node) -> bool:
    """Whether a plain T is no power."""
    if any(
        part.op == "grad" or "matrix" in reader.glossary.entry(part).nature
        for part in subterms(base)
        if part.op in ("grad", "apply")
    ):
        return True
    kinds = [reader.letters.kind(name) for name in letters_in(written)]
    if base.op in ("norm", "dot") or any(part.op == "number" for part in base.args if base.op != "entry"):
        return False
    is_latin = written[0].kind == "NAME" and len(written[0].text) == 1 and base is not E
    return bool({"a vector", "a matrix"} & set(kinds)) or is_latin and following.kind in OPENS_OPERAND
