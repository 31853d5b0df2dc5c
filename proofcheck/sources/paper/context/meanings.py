"""Atoms as conditions of the language."""

from collections.abc import Iterator, Sequence
from typing import Protocol

from proofcheck.kernel.language.terms import (
    ONE,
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

from .atoms import COMPARISONS, NAMED, SORT, Atom

_OF_FUNCTIONS = {"convex": 0, "increasing": 0, "strongly_convex": 1, "smooth": 1, "lipschitz": 1}  # their parameters
TOGETHER = ("independent", "iid")  # what is said of a whole family, and not of each of its members
ANYWHERE = "any_point"  # the variable for all of whose values a minimiser is least


class Notation(Protocol):
    def conditions(self, nodes: Sequence[Node]) -> tuple[Term, ...]: ...

    def term(self, nodes: Sequence[Node]) -> Term: ...


def conditions_of(atom: Atom, read: Notation) -> tuple[Term, ...]:
    """Raises ReadError if it is not understood."""
    sign = atom.sign
    if sign in (NAMED, SORT, "real", "distribution"):
        return ()
    if sign in COMPARISONS or sign == "in":
        middle = atom.left[0].become("IN" if sign == "in" else "RELATION", sign)
        return _exact(read.conditions([*atom.left, middle, *atom.right]), atom)
    if sign in ("\\sim", "\\perp"):
        return read.conditions([*atom.left, *atom.right])
    if sign in TOGETHER:
        return _independent(atom, read)
    if sign not in (*_OF_FUNCTIONS, "integer", "mean", "variance", "independent_of", "minimiser"):
        raise ReadError("it is not understood")
    subject = read.term(atom.left)
    parameters = [read.term(atom.right)] if atom.right else []
    if sign == "integer":
        return (Term("integer", (subject,)),)
    if sign in ("mean", "variance"):
        return (relation(call("E" if sign == "mean" else "Var", subject), "==", parameters[0]),)
    if sign == "independent_of":
        return (Term("independent", (subject, *parameters)),)
    if sign == "minimiser" and parameters and parameters[0].op == "variable":
        least, other = (Term("apply", (point,), parameters[0].name) for point in (subject, variable(ANYWHERE)))
        return (relation(least, "<=", other),)
    if sign == "minimiser" or subject.op != "variable":
        raise ReadError("it is not understood")
    is_convex = sign == "strongly_convex" and not parameters
    return (Term("convex" if is_convex else sign, tuple(parameters)[: _OF_FUNCTIONS[sign]], subject.name),)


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
        alike = [Term("distributed", (other, members[0])) for other in members[1:] if atom.sign == "iid"]
        return (Term("independent", tuple(members)), *alike)
    ends = {bound.sign: read.term(bound.right) for bound in atom.ranges if bound.sign in ("<=", ">=")}
    if len(ends) < 2 or len(atom.every) != 1:
        raise ReadError("it is not said over what the family runs")
    (index,), domain = atom.every, Term("range", (ends[">="], ends["<="]))
    alike = [bind("all", index, domain, Term("distributed", (members[0], substitute(members[0], {index: ends[">="]}))))]
    return (bind("independent_family", index, domain, members[0]), *alike * (atom.sign == "iid"))


def of_distribution(name: str, terms: Sequence[Term]) -> Iterator[Term]:
    """What it means that p is a probability distribution. That depends on what these terms sum p over."""
    sums = [term for term in subterms(*terms) if term.op == "sum"]
    for total in sums:
        index = variable(total.index)
        for mass in subterms(total.body):
            if mass.op in ("entry", "apply") and mass.name == name and mass.args[-1:] == (index,):
                domains = {other.domain for other in sums if mass in subterms(other.body)}
                is_whole = len(domains) == 1 and _may_be_everything(total.domain)
                yield bind("all", total.index, total.domain, relation(mass, ">=", ZERO))
                yield relation(rebuilt(total, (total.domain, mass)), "==" if is_whole else "<=", ONE)


def _may_be_everything(domain: Term) -> bool:
    """A sum up to k, or over A, may be over some of the outcomes only."""
    if domain.op == "range":
        return (
            domain.lower is ONE
            and domain.upper.op == "variable"
            and domain.upper.name in ["n", "N", "K", "d", "m", "M"]
        )
    return domain.op == "space" and domain.name not in ["A", "B", "C", "E", "S", "T", "U"]
