"""Finite products: compare them factor by factor, or take logarithms and go on with sums."""

from __future__ import annotations

from itertools import combinations

from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.language.functions import exp, ln
from proofcheck.kernel.language.terms import ONE, TWO, ZERO, E, Term, bind, relation
from proofcheck.kernel.rules.sums import weighted
from proofcheck.prove.plans import Draft
from proofcheck.symbolic.simplify import build

from .prover import Limits, Prover
from .relevant import Member, RelevantSums
from .shapes import aggregates_in, ordered, outer_parts, over_space, swapped
from .termwise import MAX_COMPARED, value_of

Factors = tuple[Term, ...]


def _products(prover: Prover, draft: Draft, limits: Limits) -> list[Term]:
    """Those that bear on the goal. Most goals have none, and are not kept waiting."""
    if all(term.op != "prod" for term in aggregates_in(draft.goal.conclusion, *draft.goal.hypotheses)):
        return []
    relevant = RelevantSums(prover, draft.goal, limits).aggregates
    return [term for term in relevant if term.op == "prod" and limits.works_on(term)][:MAX_COMPARED]


def _compare(prover: Prover, draft: Draft, low: Factors, sign: str, high: Factors) -> bool:
    """Add how two products of products compare. One with no factors is 1."""
    defined = all(prover.define(draft, term) for term in low + high)
    return defined and draft.apply("factorwise", low, sign, high, by=prover.pointwise)


def add_product_sign(prover: Prover, draft: Draft, product: Term) -> bool:
    """That it is positive, or else that it is not negative."""
    return _take_logarithm(prover, draft, product) or _compare(prover, draft, (product,), "<=", (product,))


def _take_logarithm(prover: Prover, draft: Draft, product: Term) -> bool:
    return prover.define(draft, product) and draft.apply("log_product", product, by=prover.pointwise)


def _factors(side: Term, power: int) -> Factors:
    """The products that a side multiplies by (power 1), or divides by (power -1)."""
    if side.op in ("mul", "div"):
        return _factors(side.left, power) + _factors(side.right, power if side.op == "mul" else -power)
    if side.op == "pow" and side.exponent is TWO:
        return _factors(side.base, power) * 2
    return (side,) if side.op == "prod" and power > 0 else ()


def by_factors(prover: Prover, draft: Draft, limits: Limits) -> Proof | None:
    """Compare the two sides; failing that, each product with 0, with 1 and with the others."""
    if not (products := _products(prover, draft, limits)):
        return None
    low, sign, high = ordered(draft.goal.conclusion)
    left, right = _factors(low, 1) + _factors(high, -1), _factors(high, 1) + _factors(low, -1)
    trial = draft.fork()
    for divisor in _factors(low, -1) + _factors(high, -1):
        add_product_sign(prover, trial, divisor)
    for each in ("==", "<=") if left or right else ():
        if _compare(prover, trial, left, each, right) and (proof := trial.close(prover.scalar)):
            return proof
    trial = draft.fork()
    for product in products:
        add_product_sign(prover, trial, product)
    if proof := trial.close(prover.scalar):
        return proof
    for a, b in combinations([(), *((product,) for product in products)], 2):
        if not _compare(prover, trial, a, "<=", b):
            _compare(prover, trial, b, "<=", a)
    return trial.close(prover.scalar)


def _logarithm(term: Term) -> Term:
    """With every factor taken to be positive. The logarithm of a product is spelled as the kernel spells it."""
    match term.op:
        case "prod":
            return bind("sum", term.index, term.domain, ln(term.body))
        case "mul" | "div":
            return build("add" if term.op == "mul" else "sub", _logarithm(term.left), _logarithm(term.right))
        case "pow":
            return build("mul", term.exponent, _logarithm(term.base))
        case "sqrt":
            return build("div", _logarithm(term.argument), TWO)
        case "exp":
            return term.argument
    return ONE if term is E else build("ln", term)


def _with_sums(link: Term) -> Term | None:
    """The link with no product in its logarithms, or else the link between the logarithms of its sides."""
    for part in outer_parts(link):
        if part.op == "ln" and any(term.op == "prod" for term in aggregates_in(part)):
            link = swapped(link, part, _logarithm(part.argument))
    if any(term.op == "prod" for term in aggregates_in(link)):
        link = relation(_logarithm(link.left), link.sign, _logarithm(link.right))
    return None if any(term.op == "prod" for term in aggregates_in(link)) else link


def by_logarithms(prover: Prover, draft: Draft, limits: Limits) -> Proof | None:
    """Where all factors are positive, the goal and the facts are about sums."""
    trial, products = draft.fork(), _products(prover, draft, limits)
    positive = [product for product in products if _take_logarithm(prover, trial, product)]
    if not positive or any(term in products and term not in positive for term in aggregates_in(trial.goal.conclusion)):
        return None
    facts, inner = RelevantSums(prover, draft.goal, limits).facts, limits.aside("logarithms", "factors", "induction")
    for product in positive:
        if value := value_of(facts, product):
            trial.have(relation(_logarithm(product), "==", _logarithm(value)), prover.plainly)
    restated = _with_sums(trial.goal.conclusion)
    if restated is None or not trial.have(restated, prover.within(inner.without("exponentials"))):
        return None
    return trial.close(prover.scalar)


def by_exponentials(prover: Prover, draft: Draft, limits: Limits) -> Proof | None:
    """A factor may vanish. So write the other side as a product of exponentials, and compare with that."""
    low, sign, high = ordered(draft.goal.conclusion)
    for product, other in ((low, high), (high, low)):
        if product.op != "prod" or sign != "<=" or not (bound := _as_product(prover, draft, other, product)):
            continue
        trial, (a, b) = draft.fork(), (product, bound) if product is low else (bound, product)
        same = prover.within(limits.without("exponentials", "factors", "induction"))
        if _compare(prover, trial, (a,), "<=", (b,)) and trial.have(relation(bound, "==", other), same):
            return trial.close(prover.scalar)
    return None


def _as_product(prover: Prover, draft: Draft, term: Term, like: Term) -> Term | None:
    """A product over the same domain that may equal the term. What is no sum is shared out among a range's members."""
    pairs, rest = over_space(_logarithm(term), ("sum", like.domain))
    if aggregates_in(rest) or rest is not ZERO and like.domain.op != "range":
        return None
    member = Member(prover, draft.goal, [like, *(each for _, each in pairs)])
    share = rest if rest is ZERO else member.formal.expanded(rest / (like.domain.upper - like.domain.lower + 1))
    return bind("prod", member.index.name, like.domain, exp(build("add", weighted(pairs, member.index), share)))
