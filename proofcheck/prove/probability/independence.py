"""Independence of functions of independent variables, and the means of their products."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations

from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.conditions import conjunction, inside
from proofcheck.kernel.language.terms import (
    ONE,
    Term,
    bind,
    body_at,
    call,
    fresh_variable,
    is_binder,
    relation,
    subterms,
    variable,
)
from proofcheck.kernel.rules import independence
from proofcheck.kernel.rules.aggregates import over
from proofcheck.prove.plans import Draft, attempt
from proofcheck.prove.sums.facts import Fact
from proofcheck.symbolic.simplify import normal_form

from .clerk import Clerk
from .ranges import by_induction, peeled, unrolled
from .recall import about, clauses
from .shapes import Monomial, key, like, monomial_of, order, put, tidy, variables_in
from .steps import is_plainly, new_name

Occurrence = tuple[Term, dict[str, Term]]  # a random variable, and the domains of the indices that are bound around it


def _occurrences(term: Term, outcome: Term, bound: dict[str, Term]) -> Iterator[Occurrence]:
    if variables_in(term, outcome) == (term,):
        yield term, bound
    elif outcome.name in term.free:
        parts = term.args
        if is_binder(term):  # its index gets a name of its own, since another may be in the domain
            index = fresh_variable(term.index, term, *map(variable, bound), *bound.values())
            parts, bound = (term.domain, body_at(term, index)), bound | {index.name: term.domain}
        yield from (found for part in parts for found in _occurrences(part, outcome, bound))


def _variables(mapping: Term) -> list[Occurrence]:
    return list(_occurrences(mapping.body, variable(mapping.index), {}))


def _may_be_same(first: Occurrence, second: Occurrence) -> bool:
    (a, over_a), (b, over_b) = first, second
    if a.op != "entry" or b.op != "entry" or a.name != b.name:
        return False
    pairs = zip(a.args[:-1], b.args[:-1])
    return all(
        x.free & over_a.keys() or y.free & over_b.keys() or key(normal_form(x)) is key(normal_form(y)) for x, y in pairs
    )


def _places(source: Term, target: Term) -> tuple[int, ...]:
    """Those of the source's variables that the target is made of."""
    own = _variables(target)
    made_of = [any(_may_be_same(a, b) for a in own for b in _variables(mapping)) for mapping in source.args]
    return tuple(place for place, is_used in enumerate(made_of) if is_used)


def _members(source: Term, target: Term) -> list[Term] | None:
    """Sets of indices that hold the members of a family that the target is made of."""
    found, names = [], {own.name: own for own, _ in _variables(source.body) if own.op == "entry"}
    for used, bound in _variables(target):
        if used.op != "entry" or used.name not in names:
            return None
        for pattern, value in zip(names[used.name].args, used.args):
            if source.index in pattern.free:
                offset = normal_form(pattern - variable(source.index))
                found.append(_values_of(normal_form(value - offset), bound) or source.domain)
    return list(dict.fromkeys(found))


def _values_of(index: Term, bound: dict[str, Term]) -> Term | None:
    """A set that holds the values that it takes as the indices around it vary."""
    if not (moving := [name for name in bound if name in index.free]):
        return call("range", index, index)
    outer = dict(bound)
    domain, offset = outer.pop(moving[-1]), normal_form(index - variable(moving[-1]))
    if domain.op != "range" or moving[-1] in offset.free:
        return domain if index.op == "variable" else None
    first, last = (_values_of(normal_form(end + offset), outer) for end in domain.args)
    return call("range", first.lower, last.upper) if first and last and first.op == last.op == "range" else None


def _group(source: Term, target: Term) -> Term | None:
    if (sets := _members(source, target)) is None:
        return None
    if source.domain.op != "range":  # a single member of a named set is no range
        sets = [own for own in sets if own.op != "range" or own.lower is own.upper]
    elif len(sets) <= 1:
        return sets[0] if sets else call("range", 1, 0)
    k = fresh_variable("k", source, target, *sets)
    cases = [
        relation(k, "==", own.lower) if own.args[:1] == own.args[1:] != () else conjunction(inside(k, own))
        for own in sets
    ]
    return bind("subset", k.name, source.domain, call("or", *cases) if cases[1:] else cases[0]) if cases else None


def prove_independence(clerk: Clerk, goal: Goal) -> Proof | None:
    """Each variable of the conclusion is a function of its own group of some independent ones."""
    sources = about(goal.hypotheses, goal.conclusion, "independent", "independent_family")
    return clerk.recalled(goal) or next(filter(None, (_regrouped(clerk, goal, fact) for fact in sources)), None)


def _regrouped(clerk: Clerk, goal: Goal, fact: Fact) -> Proof | None:
    draft, source, is_family = Draft(goal), fact.term, goal.conclusion.op == "independent_family"
    arguments = _family_groups(draft, source) if is_family else _groups(source, goal.conclusion)
    if not arguments or not clerk.take(draft, fact):
        return None
    proof = attempt(draft.goal, "regroup_family" if is_family else "regroup", source, *arguments, by=clerk)
    return proof and draft.finish(proof)


def _groups(source: Term, claim: Term) -> tuple[tuple[Term, ...] | tuple[tuple[int, ...], ...]] | None:
    if source.op == "independent":
        return (tuple(_places(source, target) for target in claim.args),)
    groups = tuple(filter(None, (_group(source, target) for target in claim.args)))
    return (groups,) if len(groups) == len(claim.args) == len({*groups}) else None


def _family_groups(draft: Draft, source: Term) -> tuple[Term, Term] | None:
    k = new_name(draft, "k", source)
    group = _group(source, body_at(draft.goal.conclusion, k)) if source.op == "independent_family" else None
    return None if group is None else (k, group)


def _independent(mean: Term, *bodies: Term) -> Term:
    return call("independent", *(bind("mapping", mean.index, mean.domain, body) for body in bodies))


def _factorise(clerk: Clerk, draft: Draft, mean: Term, first: Term, second: Term) -> bool:
    """Add that the mean of first*second, as written, is the product of their means."""
    fact, means = _independent(mean, first, second), (like(mean, first), like(mean, second))
    if not (draft.have(fact, lambda goal: prove_independence(clerk, goal)) and clerk.apply(draft, "factorise", fact)):
        return False
    return clerk.have(draft, relation(like(mean, first * second), "==", means[0] * means[1]))


def _blocks(monomial: Monomial, outcome: Term) -> list[Monomial]:
    """Its factors, with those that share a variable put together."""
    blocks: list[tuple[set[Term], Monomial]] = []
    for factor in monomial.factors:
        own = set(map(key, variables_in(factor.term, outcome)))
        joined = [block for block in blocks if block[0] & own]
        blocks = [block for block in blocks if not block[0] & own]
        blocks.append((own.union(*(names for names, _ in joined)), factor.times(*(other for _, other in joined))))
    return [block for _, block in blocks]


def has_independence(draft: Draft) -> bool:
    return bool(clauses(draft.goal.hypotheses, "independent", "independent_family"))


def factorised(clerk: Clerk, draft: Draft, mean: Term) -> Term | None:
    """The mean of a product of two independent factors, as the product of their means."""
    if not has_independence(draft) or not (monomial := monomial_of(mean)):
        return None
    blocks = _blocks(monomial, variable(mean.index))
    for size in range(1, len(blocks) // 2 + 1):
        for chosen in combinations(blocks, size) if len(blocks) > 2 else [blocks[:1]]:
            first = Monomial().times(*chosen).term
            second = Monomial().times(*(block for block in blocks if block not in chosen)).term
            trial, both, value = draft.fork(), like(mean, first * second), like(mean, first) * like(mean, second)
            if _factorise(clerk, trial, mean, first, second) and clerk.equate(trial, both, mean):
                draft.adopt(trial)
                return value if clerk.chain(draft, mean, both, value) else None
    return None


class _Product:
    """The mean of a product over a range, or of the exponential of a sum, whose members are independent."""

    def __init__(self, clerk: Clerk, mean: Term, aggregates: list[Term]) -> None:
        self.clerk, self.mean, self.aggregates = clerk, mean, aggregates
        self.first, self.last = aggregates[0].domain.args
        self.index = fresh_variable(aggregates[0].index, mean, variable(mean.index))

    def up_to(self, last: Term) -> Term:
        return put(self.mean.body, {own: over(own, self.first, last) for own in self.aggregates})

    def member(self, index: Term) -> Term:
        return put(self.mean.body, {own: body_at(own, index) for own in self.aggregates})

    def claim(self, last: Term) -> Term:
        value = bind("prod", self.index.name, call("range", self.first, last), like(self.mean, self.member(self.index)))
        return relation(like(self.mean, self.up_to(last)), "==", value)

    def _pointwise(self, goal: Goal, last: Term, is_empty: bool) -> Proof | None:
        """The right side is the product up to `last`, which is taken apart."""
        if goal.conclusion.op != "chain" or goal.conclusion.left is goal.conclusion.right:
            return self.clerk(goal)
        draft, (value, whole), table = Draft(goal), goal.conclusion.sides, {}
        for own in _over_a_range(whole, call("range", self.first, last)):
            parts = unrolled(self.clerk, draft, own, 0) if is_empty else peeled(self.clerk, draft, own)
            if parts is None:
                return None
            table[own] = parts
        return draft.close(self.clerk) if self.clerk.chain(draft, whole, put(whole, table), value) else None

    def base(self, goal: Goal, start: Term) -> Proof | None:
        clerk, draft, (mean, value) = self.clerk, Draft(goal), goal.conclusion.sides
        one = clerk.mass(draft, mean.domain)
        if not one or not clerk.equate(draft, one, mean, lambda left: self._pointwise(left, start, True)):
            return None
        fits = unrolled(clerk, draft, value, 0) and clerk.chain(draft, mean, one, ONE, value)
        return draft.close(clerk) if fits else None

    def step(self, goal: Goal, k: Term) -> Proof | None:
        clerk, draft, (mean, value) = self.clerk, Draft(goal), goal.conclusion.sides
        before, new = self.up_to(k), tidy(self.member(k + 1))
        both, so_far = like(self.mean, before * new), self.claim(k)
        if not (clerk.have(draft, so_far) and _factorise(clerk, draft, self.mean, before, new)):
            return None
        if not clerk.equate(draft, both, mean, lambda left: self._pointwise(left, k + 1, False)):
            return None
        last = like(self.mean, new)
        if (parts := peeled(clerk, draft, value)) is None:
            return None
        fits = clerk.chain(draft, mean, both, so_far.left * last, so_far.right * last, parts, value)
        return draft.close(clerk) if fits else None


def _over_a_range(term: Term, domain: Term) -> list[Term]:
    if term.operator.opaque:
        return [term] if term.op in ("sum", "prod") and term.domain is domain else []
    return list(dict.fromkeys(found for arg in term.args for found in _over_a_range(arg, domain)))


def multiplied(clerk: Clerk, draft: Draft, mean: Term) -> Term | None:
    """The mean of a product over a range, as the product of the means."""
    if not clauses(draft.goal.hypotheses, "independent_family") or not (monomial := monomial_of(mean)):
        return None
    aggregates = [base for base, _ in monomial.powers] + [unit for _, unit in monomial.exponent]
    ops = ["prod"] * len(monomial.powers) + ["sum"] * len(monomial.exponent)
    if not aggregates or [own.op for own in aggregates] != ops or len({own.domain for own in aggregates}) > 1:
        return None
    domain = aggregates[0].domain
    if (
        domain.op != "range"
        or mean.index in domain.free
        or not is_plainly(draft, relation(domain.lower, "<=", domain.upper + 1))
    ):
        return None
    product = _Product(clerk, mean, aggregates)
    shown = by_induction(clerk, draft, product.claim, domain, product.base, product.step)
    return product.claim(domain.upper).right if shown else None


def iterated(clerk: Clerk, draft: Draft, mean: Term) -> Iterator[tuple[Draft, Term, Term]]:
    """For each variable that is independent of the others, the mean taken over it first, with the others held fixed.

    With that come a draft that has the equation, and the inner mean.
    """
    outcome = variable(mean.index)
    found = sorted(variables_in(mean.body, outcome), key=order)
    if not 2 <= len(found) <= 3 or not has_independence(draft) or any(not own.free <= mean.body.free for own in found):
        return
    for own in reversed(found):
        x, y = fresh_variable("x", mean), fresh_variable("y", mean)
        rest = put(mean.body, {own: y})
        others = [other for other in found if other is not own]
        whole = next(
            (
                part
                for part in subterms(rest)
                if mean.index not in put(rest, {part: x}).free
                and y.name not in part.free
                and variables_in(part, outcome)
            ),
            None,
        )
        if whole is None or len(others) > 1 and whole.op == "entry":
            continue
        trial, fact, g = draft.fork(), _independent(mean, whole, own), put(rest, {whole: x})
        if trial.have(fact, lambda goal: prove_independence(clerk, goal)) and clerk.apply(
            trial, "freeze", fact, x, y, g
        ):
            plain, both = independence.freeze(Goal((), fact), fact, x, y, g)[-1].hypotheses[-1].sides
            if clerk.chain(trial, mean, plain, both):
                yield trial, both, both.body
