"""The standard functions, with brackets or without."""

from __future__ import annotations

from proofcheck.kernel.language.terms import ONE, Term, substitute
from proofcheck.syntax.functions import standard
from proofcheck.syntax.nodes import SET_APART, TOUCHING, Node, at, split
from proofcheck.syntax.pieces import holds
from proofcheck.syntax.symbols import key
from proofcheck.syntax.vocabulary import INVERSES

from .glossary import Entry
from .reader import Reader
from .runs import (
    SIGNS,
    Nodes,
    is_bracket,
    scripts_at,
    tidied,
    unclear,
)
from .suffixes import exponential, with_suffixes
from .symbols import arguments

_LOGARITHMS = ("log", "ln", "log2")


def function_at(reader: Reader, nodes: Nodes, start: int) -> tuple[Term, int]:
    name = nodes[start].text
    below, above, place = scripts_at(nodes, start + 1)
    if name in INVERSES and key(above) == "-1":
        name, above = INVERSES[name], ()
    if below and name != "log" or above and not key(above).replace("/", "").isalnum():
        raise unclear(f"these scripts of {name} are not read", nodes[start])
    following = at(nodes, place)
    if is_bracket(following) or following.kind == "BAD" and following.text == "{}":
        args, end = _listed(reader, name, following), place + 1
    elif name in ("max", "min"):
        raise unclear(f"it is unclear what this {name} is over", nodes[start])
    else:
        argument, end = _bare_argument(reader, nodes, place, name)
        args = [argument]
    if (let := reader.scope.lets.get(name)) and len(let.parameters) == len(args):
        term = substitute(let.body, dict(zip(let.parameters, args)))
    elif name in reader.own:
        term = reader.glossary.term(
            "apply", f"{name}_own", args, Entry(f"\\mathrm{{{name}}}({','.join('#' * len(args))})")
        )
    elif name == "exp" and len(args) == 1:
        term = exponential(reader, args[0], nodes[start:end])
    elif value := standard(name, args, reader.term(below) if below else reader.scope.log_base):
        term = value
    else:
        raise unclear(f"{name} has other arguments than usual", nodes[start])
    term = term ** reader.term(above) if above else term
    if name in _LOGARITHMS and _may_be_inside(at(nodes, end), tidied(following.children)):
        raise unclear("this power may be inside the logarithm or outside it", nodes[start], nodes[end])
    return (
        with_suffixes(reader, term, nodes, start, end)
        if at(nodes, end).kind in ("SUP", "POSITIVE_PART")
        else (term, end)
    )


def _listed(reader: Reader, name: str, bracket: Node) -> list[Term]:
    inside = tidied(bracket.children)
    if name == "kl" and not holds(inside, "COMMA"):
        return arguments(reader, inside).terms
    if holds(inside, "DOTS", "COLON", *SIGNS) and holds(inside, "COMMA", "COLON", *SIGNS):
        raise unclear(f"the arguments of {name} are not read", bracket)
    return [reader.term(item) for item in split(inside, {"COMMA"})]


def _bare_argument(reader: Reader, nodes: Nodes, start: int, name: str) -> tuple[Term, int]:
    """One fraction or one further function, or a run of numbers and letters."""
    first = at(nodes, start)
    argument, place = reader.factor(nodes, start)
    if argument is ONE and at(nodes, place).kind == "SLASH" and name in _LOGARITHMS:  # nobody writes log 1
        bottom, place = reader.denominator(nodes, start, place)
        return argument / bottom, place
    is_run = first.kind in ("NAME", "NUMBER") and argument.op not in ("apply", "P")
    while is_run and (node := at(nodes, place)).kind == "NAME" and node.gap != SET_APART:
        factor, place = reader.factor(nodes, place)
        if factor.op not in ("variable", "pi", "e", "pow") or node.gap != TOUCHING and argument.op != "number":
            raise unclear(f"it is unclear where the argument of {name} ends", nodes[start - 1], node)
        argument *= factor
    following = at(nodes, place)
    if following.kind == "SLASH" or is_run and is_bracket(following) and following.gap != SET_APART:
        raise unclear(f"it is unclear where the argument of {name} ends", nodes[start - 1], following)
    return argument, place


def _may_be_inside(suffix: Node, argument: Nodes) -> bool:
    """In print, log(1 + x)^n is as often the logarithm of a power. With a number, it is a power of the logarithm."""
    is_raised = suffix.kind in ("SUP", "BANG") and len(argument) > 1
    return is_raised and (not key(suffix.children).isdigit() or holds(argument, "FRACTION"))
