"""Norms, inner products, gradients and derivatives."""

import re
from dataclasses import replace

from proofcheck.kernel.language.terms import Term, bind, call, subterms
from proofcheck.syntax.nodes import Node, at
from proofcheck.syntax.scope import Scope
from proofcheck.syntax.symbols import key, suggest
from proofcheck.syntax.vocabulary import set_of

from .dependence import SYMBOLS, is_parameter
from .glossary import Entry, letter, typeset
from .reader import Reader
from .runs import Nodes, end_of_summand, is_bracket, letters_in, scripts_at, separated, tidied, unclear, with_given
from .symbols import Written, applied, indices, is_transposition, transposed

_FROBENIUS = set_of("F fro Fro Frob HS")
_QUASI = re.compile(r"quasi-?norm|[$<][pq](?:<|\\leq? )1(?![0-9/])|\$[pq]\\in (?:\\left )?\(0,1[)\]\\]")
_WEIGHTS = set_of("A G M P Q Sigma Lambda")


def norm_at(reader: Reader, nodes: Nodes, start: int) -> tuple[Term, int]:
    """A norm or an inner product, with its subscript and its power."""
    bracket = nodes[start]
    below, above, end = scripts_at(nodes, start + 1)
    below, inside = tidied(below), tidied(bracket.children)
    if bracket.text == "‖‖":
        args, op = [reader.term(inside)], "norm"
    else:
        halves = separated(inside, lambda node: node.kind == "COMMA")[0]
        halves = halves if halves[1:] else separated(with_given(inside), lambda node: node.kind == "GIVEN")[0]
        if len(halves) != 2 or not all(halves):
            raise unclear("these brackets hold no inner product", bracket)
        args, op = [reader.term(half) for half in halves], "dot"
    is_other = op == "norm" and reader.letters.usage.has_other_norm(reader.letters.place)
    is_euclidean = key(below) == "2" or not (below or is_other)
    term = call(op, *args) if is_euclidean else _subscripted(reader, op, args, below)
    return term ** reader.term(above) if above else term, end


def _subscripted(reader: Reader, op: str, args: list[Term], below: Nodes) -> Term:
    """Its nature says whether it comes from an inner product, since then all of Euclid's geometry holds for it."""
    first, spelled = at(below, 0), key(below)
    is_named = first.kind == "NAME" and all(node.kind == "SUP" for node in below[1:])
    is_weighted = is_named and spelled not in _FROBENIUS and _is_a_weight(reader, below)
    is_hilbert = is_named and (first.text in ("H_cal", *reader.letters.usage.inner_products) or spelled == "L^{2}")
    if spelled in _FROBENIUS:
        script, words, slots = "F", ["F"], []
    elif is_weighted or is_named and first.text.islower() and first.note != "upright":
        script, words, slots = "#", list[str](), [reader.slot(below)]
    else:
        script, words, slots = typeset(below), [suggest(below).removeprefix("term_") if below else "any"], []
        slots = reader.variables(
            name for name in letters_in(below) if name in reader.bound or name in ("t", "k", "n") and below[0].children
        )
    if op == "dot" or is_weighted or is_hilbert or spelled in _FROBENIUS:
        kind = "weighted" if is_weighted else "euclidean"
    else:
        is_distance = not below and reader.letters.prose.says("nearest integer")
        is_quasi = spelled.startswith("L") and "," in spelled  # a Lorentz space
        is_quasi |= spelled[-1:] in ("p", "q", "}") and reader.letters.prose.passage_has(_QUASI, reader.letters.place)
        words += ["quasi"] * is_quasi  # elsewhere the same spelling may be a norm
        kind = "size" if is_distance or is_quasi or spelled.startswith(("0", "1/", "frac")) else "norm"
    template = ("\\|#\\|" if op == "norm" else "\\langle #, #\\rangle") + f"_{{{script}}}" * bool(script)
    stem = "_".join(["norm" if op == "norm" else "inner", *words, *["by" if is_weighted else "of_order"] * (not words)])
    return reader.glossary.term("apply", stem, [*args, *slots], Entry(template, nature=f"{kind} {op}"))


def _is_a_weight(reader: Reader, below: Nodes) -> bool:
    """Whether a subscript is a matrix, and not a space."""
    name = below[0].text.removesuffix("_hat").removesuffix("_bar")
    if key(below[1:]) == "^{-1}" or name in _WEIGHTS or name in ("V", "W", "B", "D") and below[0].children:
        return True
    return name != "L" and reader.letters.kind(name) == "a matrix" or name[0].isupper() and name.endswith("_bf")


def gradient_at(reader: Reader, nodes: Nodes, start: int) -> tuple[Term, int]:
    """The gradient of a function of one argument; any other is an unknown function of its own."""
    below, above, place = scripts_at(nodes, start + 1)
    function, bracket = at(nodes, place), at(nodes, place + 1)
    if function.kind != "NAME" or key(above) not in ("", "2"):
        raise unclear("this gradient is not read", nodes[start])
    raised = [script for script in function.children if script.kind == "SUP" and is_transposition(script.children)]
    function = function._replace(children=[script for script in function.children if script not in raised])
    is_applied = is_bracket(bracket) and bool(bracket.children) and not raised
    own = replace(reader, own=reader.own | {function.text}, scope=Scope())
    value = applied(own, function, bracket) if is_applied else own.slot([function])
    if value.op not in ("variable", "entry", "apply"):
        raise unclear("this gradient is not read", nodes[start], function)
    if value.op == "apply" and len(value.args) == 1 and not function.children and not (below or above):
        return Term("grad", value.args, value.name), place + 2
    is_partial = key(below) in ("i", "j", "k") or at(below, 0).text == "i"
    # The x of a gradient in x is no value: it only names an argument.
    script = (
        (indices(reader, below) if is_partial else Written(typeset(below), [], [suggest(below)])) if below else None
    )
    nature = "matrix" if above else "number" if is_partial else "vector"
    written = re.sub(r"#[0-9]+", "#", reader.glossary.entry(value).template or letter(function))
    template = "\\nabla" + (f"_{{{script.template}}}" if script else "") + ("^2 " if above else " ") + written
    stem = "_".join(
        ["hessian" if above else "partial" if is_partial else "grad", *(script.words if script else []), value.name]
    )
    term = reader.glossary.term(
        "apply", stem, [*(script.terms if script else []), *value.args], Entry(template, nature=nature)
    )
    return transposed(reader, term) if raised else term, place + 1 + is_applied


def is_derivative(fraction: Node) -> bool:
    """Whether both halves start with a d. d/(d + 1) is a number."""
    top, bottom = (tidied(half.children) for half in fraction.children)
    starts = [at(half, 0).text in ("d", "\\partial") and not half[0].children for half in (top, bottom)]
    return all(starts) and at(bottom, 1).kind in ("NAME", "BRACKET", "OPERATOR", "BAD")


def derivative_at(reader: Reader, nodes: Nodes, start: int) -> tuple[Term, int]:
    """d/dx of what follows; or else one unknown, such as the density of one measure against another."""
    fraction = nodes[start]
    top, bottom = (tidied(half.children) for half in fraction.children)
    if top[1:] and not (len(top) == 2 and top[1].kind == "SUP"):
        if top[0].text == "d" and top[1].kind != "SUP":
            entry = Entry("\\frac{d#}{d#}", nature="operation")
            return reader.glossary.term(
                "apply", "density", [reader.slot(top[1:]), reader.slot(bottom[1:])], entry
            ), start + 1
        end = start + 1 + (at(nodes, start + 1).text == "()")  # the point at which it is taken is no factor
        return reader.atom(nodes[start:end]), end
    end = end_of_summand(nodes, start)
    is_followed = end > start + 2 and is_bracket(nodes[start + 1]) and nodes[start + 2].kind != "SUP"
    if len(top) > 1 or len(bottom) != 2 or bottom[1].children or end == start + 1 or is_followed:
        raise unclear("it is unclear what is differentiated", fraction)
    point, body = reader.term(bottom[1:]), reader.term(nodes[start + 1 : end])
    others = (part for part in subterms(body) if part.op in SYMBOLS and part is not point)
    is_explicit = all(part.op == "variable" and is_parameter(reader.glossary, part) for part in others)
    if point.op != "variable" or point.name not in body.free or not is_explicit:
        raise unclear("it is unclear what depends on this variable", fraction)
    return bind("derivative", point.name, call("towards", point), body), end
