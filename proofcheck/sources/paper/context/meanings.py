"""Atoms as conditions of the language."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Protocol

from proofcheck.kernel.language.conditions import provided
from proofcheck.kernel.language.terms import (
    ONE,
    TWO,
    ZERO,
    Term,
    bind,
    call,
    rebuilt,
    relation,
    substitute,
    subterms,
    variable,
)
from proofcheck.syntax import ReadError
from proofcheck.syntax.nodes import Node, descend, split

from .atoms import AS_WRITTEN, COMPARISONS, NAMED, SORT, UNREAD, Atom

TOGETHER = ("independent", "iid", "pairwise")  # what is said of a whole family, and not of each of its members
ANYWHERE = tuple(f"any_{name}" for name in "xyzuvwabcdfg")  # variables that stand for every value


class Notation(Protocol):
    def conditions(self, nodes: Sequence[Node]) -> tuple[Term, ...]: ...

    def term(self, nodes: Sequence[Node]) -> Term: ...

    def of_each(self, function: Node, name: str, constant: Term | None) -> tuple[Term, ...]: ...


def conditions_of(atom: Atom, read: Notation) -> tuple[Term, ...]:
    """Raises ReadError if it is not understood."""
    sign = atom.sign
    if sign in (NAMED, SORT, "real") or is_pointwise(atom):
        return ()
    if sign in COMPARISONS or sign == "in":
        if not atom.left:
            raise ReadError("it has no left side")
        middle = atom.left[0].become("IN" if sign == "in" else "RELATION", sign)
        return _exact(read.conditions([*atom.left, middle, *atom.right]), atom)
    if sign in AS_WRITTEN:
        return read.conditions([*atom.left, *atom.right])
    if sign in TOGETHER:
        return _independent(atom, read)
    if sign == UNREAD:
        raise ReadError("it is not understood")
    subject, parameter = read.term(atom.left), read.term(atom.right) if atom.right else None
    of_each = read.of_each(atom.left[0], sign, parameter) if subject.op == "entry" and not atom.left[1:] else ()
    return of_each or (_property(sign, subject, parameter),)


def _property(name: str, subject: Term, parameter: Term | None) -> Term:
    anywhere = variable(ANYWHERE[0])
    match name, parameter:
        case "integer", _:
            return call("integer", subject)
        case "unit", _:
            return relation(call("norm", subject), "==", ONE)
        case "Rademacher" | "Normal", _:
            return call("distributed", subject, call(name, *(ZERO, ONE) * (name == "Normal")))
        case "mean" | "variance", Term() as value:
            return relation(call("E" if name == "mean" else "Var", subject), "==", value)
        case "deviation", Term() as value:
            return relation(call("Var", subject), "==", value**2)
        case "independent_of", Term() as other:
            return call("independent", subject, other)
        case "measurable", Term(op="entry") as past:
            return call("measurable", subject, past)
        case "subgaussian", Term() as scale:
            # Authors differ on whether it is centred, and on which of sigma and its square they name.
            variance = scale if scale.op == "pow" and scale.exponent is TWO else scale**2
            if variance is scale or scale is ONE or scale.op == "variable" and scale.name in ("sigma", "R"):
                mean = call("E", call("exp", anywhere * (subject - call("E", subject))))
                return relation(mean, "<=", call("exp", anywhere**2 * variance / 2))
        case "minimiser", Term(op="variable") as function:
            return relation(Term("apply", (subject,), function.name), "<=", Term("apply", (anywhere,), function.name))
        case "stationary", Term(op="variable") as function:
            return relation(call("norm", Term("grad", (subject,), function.name)), "==", ZERO)
        case "convex" | "increasing", _ if subject.op == "variable":
            return Term(name, (), subject.name)
        case "strongly_convex" | "smooth" | "lipschitz", Term() as constant if subject.op == "variable":
            return Term(name, (constant,), subject.name)
    raise ReadError("it is not understood")


def _exact(conditions: tuple[Term, ...], atom: Atom) -> tuple[Term, ...]:
    """An equation with a decimal may be rounded, and an order hides a constant."""
    has_decimal = any(node.kind == "NUMBER" and "." in node.text for node in descend([*atom.left, *atom.right]))
    if has_decimal and atom.sign == "==" and not atom.head:
        raise ReadError("it may be rounded")
    if any(term.op in ("O", "Omega", "Theta") for term in subterms(*conditions)):
        raise ReadError("it hides a constant")
    return conditions


def _independent(atom: Atom, read: Notation) -> tuple[Term, ...]:
    members = [read.term(nodes) for nodes in split(atom.left, {"COMMA"})]
    if members[1:]:
        groups = combinations(members, 2) if atom.sign == "pairwise" else [members]
        alike = [call("distributed", other, members[0]) for other in members[1:] if atom.sign == "iid"]
        return (*(call("independent", *group) for group in groups), *alike)
    (member,), indices = members, atom.every or members[0].free
    ends = {bound.sign: read.term(bound.right) for bound in atom.ranges if bound.sign in ("<=", ">=")}
    if len(indices) != 1 or member.op != "entry" or any(it.sign not in ("<=", ">=", "integer") for it in atom.ranges):
        raise ReadError("it is not said over what the family runs")
    (index,), (one, other, last) = indices, map(variable, ANYWHERE[:3])
    first = ends.get(">=", ONE)
    if atom.sign == "pairwise":
        inside = [relation(it, sign, end) for it in (one, other) for sign, end in ends.items()]
        pair = call("independent", *(substitute(member, {index: it}) for it in (one, other)))
        return (provided([relation(one, "!=", other), *inside], pair),)
    domain = call("range", first, ends.get("<=", last))
    alike = [bind("all", index, domain, call("distributed", member, substitute(member, {index: first})))]
    return (bind("independent_family", index, domain, member), *alike * (atom.sign == "iid"))


def is_pointwise(atom: Atom) -> bool:
    """Whether it speaks of all the values of a symbol, so that its meaning depends on how a link writes those."""
    return atom.sign == "distribution" or atom.sign.startswith("values ")


def pointwise(atom: Atom, read: Notation, terms: Sequence[Term]) -> Iterator[Term]:
    """What it says of the values that these terms have."""
    name = atom.left[0]
    own = read.term(atom.left[:1])
    is_indexed = "." in atom.subject
    values = [
        term
        for term in subterms(*terms)
        if term.op in ("entry", "apply") and _is_spelled(term.name, own.name if own.op != "pi" else name.text)
        if len(term.args) > len(own.args) and (is_indexed or term.args[: len(own.args)] == own.args)
    ]
    for value in dict.fromkeys(values):
        fixed = () if is_indexed else own.args
        each = rebuilt(value, [*fixed, *map(variable, ANYWHERE[: len(value.args) - len(fixed)])])
        if atom.sign != "distribution":
            yield relation(each, atom.sign.removeprefix("values "), read.term(atom.right))
        elif len(value.args) == len(own.args) + 1:
            yield from (relation(each, ">=", ZERO), relation(each, "<=", ONE))
            yield from _masses(value, terms)


def _is_spelled(name: str, stem: str) -> bool:
    """Two symbols that are written with one letter are told apart by digits."""
    return name.startswith(stem) and bool(re.fullmatch("(?:_[0-9]{5})?", name.removeprefix(stem)))


def _masses(value: Term, terms: Sequence[Term]) -> Iterator[Term]:
    sums = [term for term in subterms(*terms) if term.op == "sum" and variable(term.index) is value.args[-1]]
    domains = {total.domain: total for total in sums if value in subterms(total.body)}
    for domain, total in domains.items():
        is_whole = len(domains) == 1 and _may_be_everything(domain)
        yield relation(rebuilt(total, (domain, value)), "==" if is_whole else "<=", ONE)


def _may_be_everything(domain: Term) -> bool:
    """A sum up to k, or over A, may be over some of the outcomes only."""
    if domain.op == "range":
        return (
            domain.lower is ONE
            and domain.upper.op == "variable"
            and domain.upper.name in ["n", "N", "K", "d", "m", "M"]
        )
    return domain.op == "space" and domain.name not in ["A", "B", "C", "E", "S", "T", "U"]
