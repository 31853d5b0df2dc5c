"""Terms and proofs as JSON values, and back. Whatever is decoded goes through the kernel's own constructors."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from flint import fmpq, fmpz

from proofcheck.kernel.errors import Rejected, require, within
from proofcheck.kernel.evidence import Argument, Point, Proof
from proofcheck.kernel.language.printer import decimal
from proofcheck.kernel.language.terms import MAX_BITS, MAX_DEPTH, Statement, Term, subterms, variable

MAX_TERMS = 500_000
MAX_RULES = 200_000

# A leaf is its own spelling; a number refers to the table of shared terms; a list is ["op label", *arguments].
Node = str | int | list[Any]
# A rule, its arguments, and the places of its subproofs among the earlier entries.
Inference = tuple[str, list[Any], list[int]]

_CONSTANTS = ("pi", "e", "extended")
_NUMBER = re.compile(r"([0-9]+)(?:\.([0-9]+))?")


def encode_term(term: Term, shared: Mapping[Term, int] = {}) -> Node:
    if term in shared:
        return shared[term]
    if term.op == "number":
        return decimal(term.label)
    if term.op == "variable":
        return str(term.label)
    if term.op in _CONSTANTS:
        return term.op
    label = term.label if isinstance(term.label, tuple) else [] if term.label is None else [term.label]
    return [" ".join([term.op, *label]), *[encode_term(arg, shared) for arg in term.args]]


def decode_term(node: Any, shared: Sequence[Term] = (), depth: int = 1) -> Term:
    within(depth, MAX_DEPTH, "the nesting of a term")
    match node:
        case str():
            return _decode_leaf(node)
        case int() if 0 <= node < len(shared):
            return shared[node]
        case [str(head), *args]:
            op, _, label = head.partition(" ")
            decoded = tuple([decode_term(arg, shared, depth + 1) for arg in args])
            return Term(op, decoded, tuple(label.split(" ")) if op in ("chain", "interval") else label or None)
    raise Rejected("a term is malformed, or refers to no earlier term")


def _decode_leaf(text: str) -> Term:
    if number := _NUMBER.fullmatch(text):
        within(len(text), MAX_BITS, "the number of digits in a number")
        whole, places = number.groups("")
        return Term("number", (), fmpq(fmpz(whole + places), fmpz(10) ** len(places)))
    return Term(text) if text in _CONSTANTS else variable(text)


def encode_statement(statement: Statement) -> list[Node]:
    """The claim, then each condition."""
    return [encode_term(term) for term in (statement.claim, *statement.conditions)]


def decode_statement(tree: Sequence[Node]) -> Statement:
    require(bool(tree), "a statement is empty")
    claim, *conditions = map(decode_term, tree)
    return Statement(claim, tuple(conditions))


def encode_proof(proof: Proof) -> tuple[list[Node], list[Inference]]:
    """The shared terms and the inferences, the root last. Equal subproofs are written once, however they were built."""
    inferences = _distinct_inferences(proof)
    roots = [term for _, arguments, _ in inferences for term in _terms_in(arguments)]
    distinct = list(subterms(*roots))
    uses = Counter(roots) + Counter(arg for term in distinct for arg in term.args)
    shared: dict[Term, int] = {}
    table = []
    for term in distinct:
        if uses[term] > 1 and (term.size > 2 or term.op == "number" and term.label.height_bits() > 64):
            table.append(encode_term(term, shared))
            shared[term] = len(shared)
    return table, [(rule, _encode_argument(args, shared), list(children)) for rule, args, children in inferences]


def _distinct_inferences(root: Proof) -> list[tuple[str, tuple[Argument, ...], tuple[int, ...]]]:
    places: dict[tuple[str, tuple[Argument, ...], tuple[int, ...]], int] = {}
    place_of: dict[Proof, int] = {}
    stack = [root]
    while stack:
        proof = stack[-1]
        if waiting := [child for child in reversed(proof.children) if child not in place_of]:
            stack.extend(waiting)
        else:
            inference = (proof.rule, proof.arguments, tuple([place_of[child] for child in proof.children]))
            place_of[stack.pop()] = places.setdefault(inference, len(places))
    return list(places)


def _terms_in(argument: Argument) -> list[Term]:
    if isinstance(argument, tuple):
        return [term for part in argument for term in _terms_in(part)]
    return [argument] if isinstance(argument, Term) else []


def _encode_argument(argument: Argument, shared: Mapping[Term, int]) -> Any:
    if isinstance(argument, tuple):
        return [_encode_argument(part, shared) for part in argument]
    return {"term": encode_term(argument, shared)} if isinstance(argument, Term) else argument


def decode_proof(table: Sequence[Node], inferences: Sequence[Inference]) -> Proof | None:
    within(len(table), MAX_TERMS, "the number of shared terms")
    within(len(inferences), MAX_RULES, "the number of inferences")
    shared: list[Term] = []
    for node in table:
        shared.append(decode_term(node, shared))
    proofs: list[Proof] = []
    for rule, arguments, children in inferences:
        require(all(0 <= child < len(proofs) for child in children), "an inference rests on no earlier one")
        decoded = tuple([_decode_argument(argument, shared) for argument in arguments])
        proofs.append(Proof(rule, decoded, tuple([proofs[child] for child in children])))
    return proofs[-1] if proofs else None


def _decode_argument(value: Any, shared: Sequence[Term]) -> Argument:
    match value:
        case None | str() | int():
            return value
        case list():
            return tuple([_decode_argument(part, shared) for part in value])
        case {"term": node} if len(value) == 1:
            return decode_term(node, shared)
    raise Rejected("an argument of a rule is malformed")


def encode_point(point: Point | None) -> dict[str, Node] | None:
    return None if point is None else {key: encode_term(value) for key, value in sorted(point.items())}


def decode_point(nodes: Mapping[str, Node] | None) -> Point | None:
    return None if nodes is None else {key: decode_term(node) for key, node in sorted(nodes.items())}
