"""What is known of a norm that is not Euclid's, stated at the link's own terms."""

import re
from collections.abc import Iterator, Sequence
from hashlib import blake2b
from itertools import combinations, product

from proofcheck.kernel.language.functions import literal
from proofcheck.kernel.language.terms import ONE, ZERO, Term, call, rebuilt, relation, total, variable
from proofcheck.sources.occurrences import Occurrence, Scope, occurrences
from proofcheck.sources.paper.notation.symbols import TRANSPOSE
from proofcheck.sources.symbols import PRIME, fingerprints

from .arrays import Arrays
from .shapes import MATRIX, VECTOR
from .walks import factors_of, parts, throughout

Property = tuple[Term, str]  # a raw condition, and its name in words

_MOST_NORMS = 8
_DUALS = {"norm_1": "norm_inf", "norm_any": "norm_star", "norm_p": "norm_q"}
_RANKS = {"norm_inf": 0, None: 1, "norm_1": 2}  # the plain norm has no label
_SUBMULTIPLICATIVE = re.compile(r"norm_(?:op|sp|S|2|1|inf|any|F|star)$")


def axioms_of(claim: Term, arrays: Arrays, facts: Sequence[Term]) -> Iterator[Property]:
    """A product in the claim may also be bounded by a norm of which only a fact speaks."""
    found = list(dict.fromkeys(occurrences(claim)))
    norms = [(part, binders) for part, binders in found if arrays.is_general_norm(part)][:_MOST_NORMS]
    for norm, binders in norms:
        others = [other for other, _ in norms if other is not norm and _at(other, norm.left) is norm]
        for condition, name in (*_of_one_norm(norm, arrays), *_triangles(norm, others)):
            yield throughout((*(frame for _, around in norms for frame in around), *binders), condition), name
    stated = [Occurrence(part, ()) for part in dict.fromkeys(parts(tuple(facts))) if arrays.is_general_norm(part)]
    for part, binders in found:
        for condition, name in _of_products(part, norms + stated[:_MOST_NORMS], arrays):
            yield throughout(binders, condition), name
    yield from _comparisons(found, arrays)
    if any(part.operator.binds and arrays.shapes.of(variable(part.index)) == VECTOR for part, _ in found):
        for part, binders in found:
            if part.op in ("variable", "entry") and not binders and arrays.shapes.of(part) == VECTOR:
                yield (
                    relation(arrays.decoded(call("list", part), VECTOR), "==", part),
                    "a vector is known by its coordinates",
                )


def _comparisons(found: list[Occurrence], arrays: Arrays) -> Iterator[Property]:
    ranked = [
        (_RANKS[part.label], part, binders)
        for part, binders in found
        if part.op == "norm" or part.op == "apply" and part.name in _RANKS
    ]
    for (rank, one, binders), (other_rank, other, _) in product(ranked, repeat=2):
        if rank < other_rank and one.args == other.args and arrays.shapes.of(one.left) == VECTOR:
            yield throughout(binders, relation(one, "<=", other)), "a p-norm falls as p grows"


def _at(norm: Term, argument: Term) -> Term:
    """The same norm, of something else."""
    return rebuilt(norm, (argument, *norm.args[1:]))


def _of_one_norm(norm: Term, arrays: Arrays) -> Iterator[Property]:
    yield relation(norm, ">=", ZERO), "a norm is not negative"
    argument, shapes = norm.left, arrays.shapes
    factors = factors_of(argument.left if argument.op == "div" else argument)
    numbers = [factor for factor in factors if not shapes.is_array(factor)]
    rest = [factor for factor in factors if shapes.is_array(factor)]
    if rest and (numbers or argument.op == "div"):
        scale, inner = _product([ONE, *numbers][bool(numbers) :]), _at(norm, _product(rest))
        scale = scale / argument.right if argument.op == "div" else scale
        yield relation(norm, "==", call("abs", scale) * inner), "a norm is homogeneous"
        yield from _of_one_norm(inner, arrays)
    elif argument.op in ("sum", "integral") and argument.domain.op != "oriented":
        yield (
            relation(norm, "<=", rebuilt(argument, (argument.domain, _at(norm, argument.body)))),
            "the triangle inequality",
        )
        for condition, name in _of_one_norm(_at(norm, argument.body), arrays):
            yield throughout(((argument.index, argument.domain),), condition), name
    elif argument.op == "E":
        yield (
            relation(norm, "<=", rebuilt(argument, (_at(norm, argument.left), *argument.args[1:]))),
            "Jensen's inequality",
        )
    elif rest[1:] and (norm.op == "norm" or _SUBMULTIPLICATIVE.match(norm.name)) and not _may_be_functions(rest):
        yield relation(norm, "<=", _product([_at(norm, factor) for factor in rest])), "the norm is submultiplicative"
    if shapes.nature(norm) == "weighted norm":
        row = arrays.glossary.term("apply", "transpose", [argument], TRANSPOSE)
        yield relation(norm**2, "==", row * norm.right * argument), "the definition of a weighted norm"


def _may_be_functions(factors: list[Term]) -> bool:
    """As those of ||fg|| are, whose product is pointwise."""
    return all(factor.op == "variable" and factor.name.islower() and "_bf" not in factor.name for factor in factors)


def _product(factors: list[Term]) -> Term:
    return _product(factors[:-1]) * factors[-1] if factors[1:] else factors[0]


def _triangles(norm: Term, others: list[Term]) -> Iterator[Property]:
    """Wherever one argument is, up to signs, the sum of others. Their letters are compared in the order written."""
    value = _value(norm.left)
    for count in (1, 2, 3):
        for chosen in combinations(others, count):
            values = [_value(other.left) for other in chosen]
            sums = (sum(sign * it for sign, it in zip(signs, values)) for signs in product((1, -1), repeat=count))
            if any((value - whole) % PRIME == 0 for whole in sums):
                yield relation(norm, "==" if count == 1 else "<=", total(chosen)), "the triangle inequality"


def _value(term: Term) -> int:
    """A fingerprint that is linear in sums and in multiples by numerals, and knows no other product."""
    if term.op in ("add", "sub"):
        return (_value(term.left) + _value(term.right) * (1 if term.op == "add" else -1)) % PRIME
    if term.op == "neg":
        return -_value(term.argument) % PRIME
    if term.op == "mul" and literal(term.left) is not None:
        return fingerprints(term.left)[term.left] * _value(term.right) % PRIME
    sealed = Term("entry", (term,), "sealed") if term.op != "mul" else call("list", *factors_of(term))
    return int.from_bytes(blake2b(repr(sealed).encode(), digest_size=16).digest()) % PRIME


def _of_products(part: Term, norms: list[tuple[Term, Scope]], arrays: Arrays) -> Iterator[Property]:
    """Hölder's inequality, and the bound by an operator norm."""
    shapes = arrays.shapes
    if part.op == "norm" and shapes.of(part.left) == VECTOR:
        factors = [factor for factor in factors_of(part.left) if shapes.is_array(factor)]
        if factors[1:] and factors == factors_of(part.left) and all(shapes.of(it) == MATRIX for it in factors[:-1]):
            matrix = _product(factors[:-1])
            named = [norm for norm, _ in norms if norm.left is matrix and norm.label in ("norm_op", "norm_sp")]
            bound = (named[0] if named else call("norm", matrix)) * call("norm", factors[-1])
            yield relation(part, "<=", bound), "the definition of the operator norm"
            yield relation(bound.left, ">=", ZERO), "a norm is not negative"
    is_transposed = part.op == "mul" and shapes.is_transpose(part.left)
    if part.op == "dot" or is_transposed:
        pair = {_value(part.left.left if is_transposed else part.left), _value(part.right)}
        for (one, _), (other, _) in product(norms, repeat=2):
            if {_value(one.left), _value(other.left)} == pair and _are_dual(one, other, arrays):
                yield relation(call("abs", part), "<=", one * other), "Hölder's inequality"


def _are_dual(one: Term, other: Term, arrays: Arrays) -> bool:
    if arrays.shapes.nature(one) == arrays.shapes.nature(other) == "weighted norm":
        return other.right is one.right**-ONE
    return one.op == other.op == "apply" and _DUALS.get(one.name) == other.name and not one.args[1:] + other.args[1:]
