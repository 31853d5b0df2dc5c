"""Showing that a mean is finite, from the means that are written, from bounds, and from independence."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

from proofcheck.kernel.goals import Goal, defined
from proofcheck.kernel.language.functions import literal
from proofcheck.kernel.language.terms import (
    ONE,
    Term,
    bind,
    body_at,
    call,
    fresh_variable,
    rebuilt,
    relation,
    variable,
)
from proofcheck.kernel.rules.sums import Combination, weighted
from proofcheck.kernel.translation.vectors import COORDINATES
from proofcheck.prove.plans import Draft
from proofcheck.prove.sums.facts import Fact
from proofcheck.prove.sums.prover import Limits
from proofcheck.prove.sums.scalars import already_known
from proofcheck.prove.sums.shapes import ordered
from proofcheck.symbolic.simplify import build

from .clerk import Clerk
from .conditioning import conditionally, finer_laws, frozen, given, parted, unconditioned
from .enclosures import Encloser, Ends, enclose
from .independence import factorised, multiplied
from .laws import transferred
from .linearity import exchanged
from .recall import about, clauses, matching
from .shapes import (
    Monomial,
    is_mean,
    key,
    like,
    mean_of,
    means_in,
    monomial_of,
    polynomial,
    random_names,
    tidy,
    variables_in,
)
from .steps import aside, conditional, new_index, under

MAX_KNOWN = 6  # written means that are tried as bounds
Method = Callable[[Clerk, Draft, Term], object]


def _negated(pairs: Combination) -> Combination:
    return tuple((build("neg", weight), mean) for weight, mean in pairs)


def _is(clerk: Clerk, draft: Draft, mean: Term, *pairs: tuple[Term, Term]) -> bool:
    """Its body is this combination of other bodies."""
    means = tuple((weight, like(mean, body)) for weight, body in pairs)
    return clerk.apply(draft, "dominated", mean, means, means)


def _within(clerk: Clerk, draft: Draft, mean: Term, pairs: Combination, parts: list[Term], ends: list[Term]) -> bool:
    """Its size is at most this combination, whatever values the parts take, given some bounds on them."""
    outcome, inner = under(draft, mean)
    body, parts, ends = body_at(mean, outcome), *([_at(mean, t, outcome) for t in own] for own in (parts, ends))
    for link in Ends(weighted(_negated(pairs), outcome), weighted(pairs, outcome)).around(body):
        if not (clerk.lemma(inner, ends, link, parts) and clerk.keep_for_all(draft, outcome, mean.domain, inner, link)):
            return False
    return clerk.apply(draft, "dominated", mean, _negated(pairs), pairs)


def _at(mean: Term, term: Term, outcome: Term) -> Term:
    return body_at(bind("mapping" if term.sort == "r" else "all", mean.index, mean.domain, term), outcome)


def _size(clerk: Clerk, draft: Draft, mean: Term, body: Term) -> Term | None:
    """The mean of an absolute value, if the body is integrable."""
    return like(mean, call("abs", body)) if clerk.apply(draft, "absolute", like(mean, body)) else None


def _constant(clerk: Clerk, draft: Draft, mean: Term) -> bool:
    if mean.index in mean.body.free or not clerk.mass(draft, mean.domain):
        return False
    return mean.body is ONE or _is(clerk, draft, mean, (mean.body, ONE))


def _by_what_is_known(clerk: Clerk, draft: Draft, mean: Term) -> bool:
    new = frozen(clerk, draft, mean)
    return new is not None and clerk.define(draft, new) and clerk.equate(draft, new, mean)


def by_bounds(clerk: Clerk, draft: Draft, mean: Term) -> bool:
    low, high = enclose(clerk, draft, mean)
    if low is None or high is None or not (one := clerk.mass(draft, mean.domain)):
        return False
    return clerk.apply(draft, "dominated", mean, ((low, one),), ((high, one),))


def _by_stated_bounds(clerk: Clerk, draft: Draft, mean: Term) -> bool:
    return Encloser(clerk, draft, variable(mean.index)).is_stated(mean.body) and by_bounds(clerk, draft, mean)


def _by_a_stated_formula(clerk: Clerk, draft: Draft, mean: Term) -> bool:
    """A hypothesis expands a sum, as it may the squared norm of the next iterate."""
    outcome, inner = under(draft, mean)
    body = body_at(mean, outcome)
    for clause in clauses(draft.goal.hypotheses, "chain") if body.op == "sum" else ():
        left, right = clause.link.sides
        is_fit = clause.link.sign == "==" and left.op == "sum" and left is not right
        if is_fit and (fact := matching(clause, left, body)) and clerk.take(inner, fact):
            value = tidy(fact.term.right)
            other = mean_of(value, outcome, mean.domain)
            return (
                clerk.define(draft, other)
                and clerk.chain(inner, value, fact.term.right, fact.term.left, body)
                and clerk.keep_for_all(draft, outcome, mean.domain, inner, relation(value, "==", body))
                and clerk.equate(draft, other, mean)
            )
    return False


def _by_the_tower(clerk: Clerk, draft: Draft, mean: Term) -> bool:
    """An inner product with E(g | F), under another name, is the conditional mean of the inner product with g."""
    outcome = new_index(draft, mean)
    body = body_at(mean, outcome)
    if body.op != "sum" or body.body.op != "mul":
        return False
    for clause in clauses(draft.goal.hypotheses, "chain"):
        left, right = clause.link.sides
        for factor in body.body.args if clause.link.sign == "==" and is_mean(left) and left.domain.args else ():
            if not is_mean(right) and (fact := matching(clause, right, factor)):
                estimate, law = body_at(fact.term.left, outcome), tidy(fact.term.left.domain)
                product = rebuilt(body.body, (estimate if arg is factor else arg for arg in body.body.args))
                plain = mean_of(like(body, product), outcome, mean.domain)
                by = partial(conditionally, clerk, Limits())
                return clerk.define(draft, plain) and clerk.apply(
                    draft, "tower", conditional(mean.domain, law), plain, "==", mean, by=by
                )
    return False


def _by_parts(clerk: Clerk, draft: Draft, mean: Term) -> bool:
    body = mean.body
    moving = [arg for arg in body.args if mean.index in arg.free]
    match body.op:
        case "add" | "sub":
            return _is(clerk, draft, mean, (ONE, body.left), (ONE if body.op == "add" else -ONE, body.right))
        case "neg":
            return _is(clerk, draft, mean, (-ONE, body.argument))
        case "mul" if len(moving) == 1:
            return _is(clerk, draft, mean, (body.right if moving[0] is body.left else body.left, moving[0]))
        case "div" if moving == [body.left]:
            return _is(clerk, draft, mean, (ONE / body.right, body.left))
        case "abs":
            return _size(clerk, draft, mean, body.argument) is not None
        case "min" | "max":
            sizes = tuple((ONE, size) for arg in body.args if (size := _size(clerk, draft, mean, arg)))
            return len(sizes) == len(body.args) and _within(clerk, draft, mean, sizes, list(body.args), [])
        case "maximum" | "minimum" if mean.index not in body.domain.free:
            total = like(mean, bind("sum", body.index, body.domain, call("abs", body.body)))
            return clerk.define(draft, total) and _dominated(clerk, draft, mean, ((ONE, total),))
    return False


def _by_monomials(clerk: Clerk, draft: Draft, mean: Term) -> bool:
    pairs = [(weight, monomial.term) for weight, monomial in polynomial(mean.body, mean.index)]
    is_plain = len(pairs) == 1 and pairs[0][0] is ONE and key(like(mean, pairs[0][1])) is key(mean)
    return not is_plain and _is(clerk, draft, mean, *pairs)


def _written(draft: Draft, mean: Term) -> list[Term]:
    """Means under the same law that the hypotheses mention, and that have a variable in common with this one."""
    facts: list[Fact] = about(draft.goal.hypotheses, mean, "chain")
    found = [other for other in means_in(*(fact.term for fact in facts)) if key(other.domain) is key(mean.domain)]
    found = [like(mean, body_at(other, variable(mean.index))) for other in found if mean.index not in other.free]
    found = [other for other in found if random_names(other) & random_names(mean) and key(other) is not key(mean)]
    return sorted(found, key=lambda other: (random_names(other) != random_names(mean), other.size))[:MAX_KNOWN]


def _lower_powers(body: Term) -> Iterator[Term]:
    """Bodies that are integrable if this one is, and that are larger where they are large."""
    if body.op == "abs":
        yield body.argument
    if body.op == "pow" and (power := literal(body.exponent)) is not None and 1 < power <= 8:
        base = body.base.argument if body.base.op == "abs" else body.base
        yield from (base if n == 1 else base**n for n in range(1, int(power.floor()) + 1) if base**n is not body)


def _by_a_higher_power(clerk: Clerk, draft: Draft, mean: Term) -> bool:
    for other in _written(draft, mean):
        lower = list(_lower_powers(other.body))
        if any(key(like(mean, body)) is key(mean) for body in lower) and (
            size := _size(clerk, draft, mean, other.body)
        ):
            one = clerk.mass(draft, mean.domain)
            return one is not None and _within(clerk, draft, mean, ((ONE, one), (ONE, size)), lower[:1], [])
    return False


def _by_subtraction(clerk: Clerk, draft: Draft, mean: Term) -> bool:
    """It is a term of an integrable body, as X^2 is of (X - m)^2, and the other terms are integrable."""
    written = [other.body for other in _written(draft, mean)]
    for body in [*written, *(lower for own in written for lower in _lower_powers(own))]:
        pairs = [(weight, monomial.term) for weight, monomial in polynomial(body, mean.index)]
        for weight, unit in pairs:
            if key(like(mean, unit)) is key(mean) and key(like(mean, body)) is not key(mean):
                others = [(build("div", build("neg", c), weight), own) for c, own in pairs if own is not unit]
                if _is(clerk, draft.fork(), mean, (build("div", ONE, weight), body), *others):
                    return _is(clerk, draft, mean, (build("div", ONE, weight), body), *others)
    return False


def _by_a_bounded_factor(clerk: Clerk, draft: Draft, mean: Term) -> bool:
    monomial = monomial_of(mean) or Monomial()
    if len(monomial.factors) < 2:
        return False
    outcome, inner = under(draft, mean)
    encloser = Encloser(clerk, inner, outcome)
    bounded = [own for own in monomial.factors if len(encloser(body_at(like(mean, own.term), outcome)).known) == 2]
    small, rest = (
        Monomial().times(*bounded).term,
        Monomial().times(*(f for f in monomial.factors if f not in bounded)).term,
    )
    if not bounded or not (size := _size(clerk, draft, mean, rest)):
        return False
    factor = body_at(like(mean, small), outcome)
    if not (bound := encloser.size(factor)):
        return False
    if not all(
        clerk.keep_for_all(draft, outcome, mean.domain, inner, link) for link in Ends(-bound, bound).around(factor)
    ):
        return False

    whole, ends = like(mean, small * rest), Ends(-bound, bound).around(small)
    return _within(clerk, draft, whole, ((bound, size),), [bound, small, rest], ends) and clerk.equate(
        draft, whole, mean
    )


def _halves(monomial: Monomial) -> Iterator[tuple[Monomial, Monomial]]:
    """Ways to write it as a product of two factors whose degrees are about equal."""
    factors = [Monomial(((base, 1),)) for base, power in monomial.powers for _ in range(power)]
    factors += Monomial(tuple(pair for pair in monomial.powers if pair[1] < 0), monomial.exponent).factors
    if len(monomial.factors) > 1:
        yield Monomial().times(*factors[: len(factors) // 2]), Monomial().times(*factors[len(factors) // 2 :])


def _by_squares(clerk: Clerk, draft: Draft, mean: Term) -> bool:
    """|ab| <= a^2 + b^2. For X^j*Y^k, the bound is |X|^(j + k) + |Y|^(j + k)."""
    monomial = monomial_of(mean) or Monomial()
    bases, degree = [base for base, _ in monomial.powers], sum(power for _, power in monomial.powers)
    if len(bases) == 2 < degree <= 6 and not monomial.exponent and all(power > 0 for _, power in monomial.powers):
        sizes = tuple((ONE, size) for base in bases if (size := _size(clerk, draft, mean, base**degree)))
        if len(sizes) == 2 and _within(clerk, draft, mean, sizes, bases, []):
            return True
    for first, second in _halves(monomial) if degree <= 4 else ():
        a, b = first.term, second.term
        squares = ((ONE, like(mean, a**2)), (ONE, like(mean, b**2)))
        if "ind" not in (a.op, b.op) and clerk.define(draft, *(square for _, square in squares)):
            whole = like(mean, a * b)
            return _within(clerk, draft, whole, squares, [a, b], []) and clerk.equate(draft, whole, mean)
    return False


def _by_norms(clerk: Clerk, draft: Draft, mean: Term) -> bool:
    """An inner product is at most the sum of the two squared norms in size."""
    product = mean.body
    if product.op != "sum" or product.domain is not COORDINATES or product.body.op != "mul":
        return False
    squares = [like(product, factor**2) for factor in product.body.args]
    pairs = tuple((ONE, like(mean, square)) for square in squares)
    if not clerk.define(draft, *(square for _, square in pairs)):
        return False
    outcome, inner = under(draft, mean)
    whole, *sizes = (_at(mean, term, outcome) for term in (product, *squares))
    for sign in (ONE, -ONE):
        if not clerk.apply(inner, "termwise", ((sign, whole),), "<=", tuple((ONE, size) for size in sizes)):
            return False
    ends = Ends(weighted(_negated(pairs), outcome), weighted(pairs, outcome)).around(whole)
    kept = all(clerk.keep_for_all(draft, outcome, mean.domain, inner, link) for link in ends)
    return kept and clerk.apply(draft, "dominated", mean, _negated(pairs), pairs)


def _dominated(clerk: Clerk, draft: Draft, mean: Term, pairs: Combination) -> bool:
    return clerk.apply(draft, "dominated", mean, _negated(pairs), pairs, by=clerk.deeply)


def _by_comparison(clerk: Clerk, draft: Draft, mean: Term) -> bool:
    """On each side there is a constant, a bound that a hypothesis states, or 1 plus the sizes of the written bodies."""
    own = {*map(key, variables_in(mean.body, variable(mean.index)))}
    written = [
        other for other in _written(draft, mean) if other.body.op not in ("ind", "abs") or _is_alone(other, draft)
    ]
    covered = {key(each) for other in written for each in variables_in(other.body, variable(mean.index))}
    stated = list(_stated_bounds(clerk, draft, mean))
    if not (own <= covered or stated) or not (one := clerk.mass(draft, mean.domain)):
        return False
    with clerk.nested("comparison") as depth:
        return depth <= 2 and _between(clerk, draft, mean, one, written[:3], stated)


def _is_alone(size: Term, draft: Draft) -> bool:
    """Whether it is the mean of an absolute value that was not made from another mean on the way here."""
    inner = defined(like(size, size.body.argument)) if size.body.op == "abs" else None
    return inner is not None and not already_known(Goal(draft.goal.hypotheses, inner))


def _between(
    clerk: Clerk, draft: Draft, mean: Term, one: Term, written: list[Term], stated: list[tuple[int, Term]]
) -> bool:
    sizes = [(ONE, size) for other in written if (size := _size(clerk, draft, mean, other.body))]
    ends, found = enclose(clerk, draft, mean), []
    for side, sign in enumerate((-ONE, ONE)):
        options: list[Combination] = [((end, one),) for end in ends[side : side + 1] if end]
        options += [((ONE, other),) for own_side, other in stated if own_side == side]
        options += [((sign, one), (sign, size)) for _, size in sizes] + [
            ((sign, one), *((sign, size) for _, size in sizes))
        ]
        if not (
            bound := next((each for each in dict.fromkeys(options) if _lies(clerk, draft, mean, each, side)), None)
        ):
            return False
        found.append(bound)
    return clerk.apply(draft, "dominated", mean, *found)


def _stated_bounds(clerk: Clerk, draft: Draft, mean: Term) -> Iterator[tuple[int, Term]]:
    """Means whose bodies a hypothesis puts below this one's (side 0) or above it."""
    outcome, inner = under(draft, mean)
    body = body_at(mean, outcome)
    for fact in about(draft.goal.hypotheses, body, "chain"):
        (low, sign, high), found = ordered(fact.term), []
        if low.op == "abs" and key(low.argument) is key(body):
            found += [(0, -high), (1, high)]
        for side, (own, other) in enumerate(((high, low), (low, high)) if low is not high and sign != "!=" else ()):
            if key(own) is key(body) and outcome.name in other.free:
                found += [(side, other)] if sign != "==" else [] if is_mean(other) else [(0, other), (1, other)]
        if found and clerk.take(inner, fact):
            yield from ((side, mean_of(other, outcome, mean.domain)) for side, other in found)


def _lies(clerk: Clerk, draft: Draft, mean: Term, bound: Combination, side: int) -> bool:
    outcome = fresh_variable(mean.index, mean, *(part for pair in bound for part in pair))
    low, high = (weighted(bound, outcome), body_at(mean, outcome))[:: -1 if side else 1]
    everywhere = bind("all", outcome.name, mean.domain, relation(low, "<=", high))
    return clerk.define(draft, *(other for _, other in bound)) and draft.have(everywhere, clerk)


def _by_tonelli(clerk: Clerk, draft: Draft, mean: Term) -> bool:
    """A known integrable factor, times one whose size has a bounded conditional mean."""
    for law in finer_laws(clerk, draft, mean) if monomial_of(mean) else ():
        known, rest = (part.term for part in parted(clerk, draft, mean, law))
        trial = draft.fork()
        if rest is ONE:
            continue
        signed = all(enclose(clerk, trial, mean, part).low is not None for part in (known, rest)) and rest.op == "exp"
        a, b = (known, rest) if signed else (call("abs", known), call("abs", rest))
        whole = like(mean, a * b)
        for bound in _conditional_bounds(trial, mean, given(mean, law, b), given(mean, law, rest)):
            other = like(mean, a * bound)
            if (
                clerk.define(trial, other)
                and clerk.apply(
                    trial,
                    "tonelli",
                    conditional(mean.domain, law),
                    whole,
                    other,
                    by=partial(conditionally, clerk, Limits()),
                )
                and (
                    _is(clerk, trial, mean, (ONE, whole.body))
                    if signed
                    else _dominated(clerk, trial, mean, ((ONE, whole),))
                )
            ):
                draft.adopt(trial)
                return True
    return False


def _conditional_bounds(draft: Draft, mean: Term, size: Term, inner: Term) -> Iterator[Term]:
    for fact in about(draft.goal.hypotheses, inner, "chain", "distributed"):
        if fact.term.op == "distributed":
            yield like(mean, body_at(size, variable(mean.index)))
        elif not fact.only_defines and key(ordered(fact.term)[0]) is key(size):
            yield ordered(fact.term)[2]


def _by_law(clerk: Clerk, draft: Draft, mean: Term) -> bool:
    return transferred(clerk, draft, mean) is not None


_METHODS: tuple[Method, ...] = (
    _by_what_is_known,
    _by_stated_bounds,
    _by_parts,
    _by_a_stated_formula,
    _by_the_tower,
    _by_norms,
    _by_a_higher_power,
    _by_monomials,
    by_bounds,
    _by_subtraction,
    exchanged,
    unconditioned,
    factorised,
    multiplied,
    _by_law,
    _by_a_bounded_factor,
    _by_squares,
    _by_tonelli,
    _by_comparison,
)


def integrate(clerk: Clerk, draft: Draft, mean: Term) -> bool:
    """Add that the mean is defined."""
    for method in _METHODS if mean.index in mean.body.free else (_constant,):
        inner = aside(draft)
        if method(clerk, inner, mean) and already_known(Goal(inner.goal.hypotheses, defined(mean))):
            return clerk.keep(draft, inner, defined(mean))
    return False
