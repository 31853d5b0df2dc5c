"""The means under one law that bear on a goal, and the facts that are gathered about them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from proofcheck.kernel.language.conditions import for_all, inside
from proofcheck.kernel.language.terms import ONE, ZERO, Term, body_at, relation, subterms
from proofcheck.prove.plans import Draft
from proofcheck.prove.sums.shapes import aggregates_in

from .clerk import Clerk
from .conclusion import from_facts
from .enclosures import Encloser, Ends, bound_mean, enclose
from .expansion import Expander
from .shapes import key, mean_of, polynomial, put, variables_in
from .steps import aside, new_index, new_name

MAX_BODIES = 12
Parameter = tuple[Term, Term, Term]  # a variable, its domain, and the value that it is given in the end


class Moments:
    """`bodies` are those of the written means, and `units` their monomials, all at one outcome."""

    def __init__(self, clerk: Clerk, draft: Draft, expander: Expander, means: Sequence[Term]) -> None:
        self.clerk, self.draft, self.expander, self.law = clerk, draft, expander, means[0].domain
        self.outcome = new_index(draft, means[0], *means)
        self.bodies = _distinct(body_at(mean, self.outcome) for mean in means if mean.index in mean.body.free)
        self.units = _distinct(unit for body in self.bodies for unit in self.monomials(body))
        self.everything = _distinct([*self.bodies, *self.units])
        self.base: list[Term] = []  # the hypotheses in normal form, and the bounds; the draft holds them
        self._ends: dict[Term, tuple[Ends, Draft]] = {}

    def mean(self, body: Term) -> Term:
        return mean_of(body, self.outcome, self.law)

    def moves(self, term: Term) -> bool:
        return self.outcome.name in term.free

    def monomials(self, body: Term) -> list[Term]:
        return [monomial.term for _, monomial in polynomial(body, self.outcome.name) if monomial.term is not ONE]

    def is_written(self, body: Term) -> bool:
        """Whether the means of all its monomials are."""
        return {*map(key, self.monomials(body))} <= {*map(key, self.units)}

    def is_integrable(self, *bodies: Term) -> bool:
        return self.clerk.define(self.draft, *map(self.mean, bodies))

    def variables(self) -> list[Term]:
        return _distinct(own for body in self.bodies for own in variables_in(body, self.outcome))

    def at(self, body: Term, part: Term, value: Term) -> Term | None:
        """The body's value where the part has that value, if it is a function of the part."""
        result = put(body, {part: value})
        return None if self.moves(result) else result

    def ends(self, body: Term) -> Ends:
        if body not in self._ends:
            side_work = aside(self.draft)
            self._ends[body] = enclose(self.clerk, side_work, self.mean(body)), side_work
        return self._ends[body][0]

    def parameter(self, stem: str, *others: Term) -> Term:
        return new_name(self.draft, stem, *self.bodies, *others)

    def non_negative(self, draft: Draft, body: Term, parameters: Sequence[Parameter] = ()) -> Term | None:
        """Add and return that the mean of the body is not negative, as it is for any values of the parameters."""
        claim = self.for_any(draft, body, parameters)
        return claim and self.specialised(draft, claim, [value for _, _, value in parameters])

    def for_any(self, draft: Draft, body: Term, parameters: Sequence[Parameter]) -> Term | None:
        clerk, mean = self.clerk, self.mean(body)
        is_deep = any(part.op in ("exists", "all", "maximum", "minimum") for part in subterms(body))
        if not parameters:
            claim = for_all(self.outcome.name, self.law, relation(ZERO, "<=", body))
            fits = draft.have(claim, clerk.deeply if is_deep else clerk.pointwise) and clerk.apply(
                draft, "termwise", (), "<=", ((ONE, mean),)
            )
            return relation(ZERO, "<=", mean) if fits else None
        name, domain, _ = parameters[0]
        inner = aside(draft, *inside(name, domain))
        fact = self.for_any(inner, body, parameters[1:])
        return (
            for_all(name.name, domain, fact) if fact and clerk.keep_for_all(draft, name, domain, inner, fact) else None
        )

    def specialised(self, draft: Draft, claim: Term, values: Sequence[Term]) -> Term | None:
        fact = claim
        for value in values:
            fact = body_at(fact, value)
        fits = not values or self.clerk.apply(draft, "specialise", claim, tuple(values), by=self.clerk.sign)
        return fact if fits else None

    def kept(self, side_work: Draft, fact: Term | None) -> list[Term]:
        """A fact from side work, in normal form. The clerk keeps its proof, so that it clutters no other search."""
        if fact is None:
            return []
        fact = self.expander.relation(side_work, fact)
        return [fact] if self.clerk.remember(side_work, fact) else []

    def follows(self, draft: Draft, link: Term) -> bool:
        """Add a relation between means, if it follows from the plainest facts."""
        left, right = (self.expander(draft, side) for side in link.sides)
        fits = draft.have(relation(left, link.sign, right), lambda goal: from_facts(self.clerk, goal, self.base))
        return fits and self.clerk.chain(
            draft, link.left, left, right, link.right, signs=("==", link.sign, "=="), sign=link.sign
        )

    def expect(self, body: Term, side_work: Draft | None = None) -> list[Term]:
        """That the mean of the body is not negative, if the body never is."""
        draft = side_work or aside(self.draft)
        return self.kept(draft, self.non_negative(draft, body))

    def beside_ends(self, body: Term) -> Draft:
        """A draft for side work that has the body's bounds."""
        self.ends(body)
        return self._ends[body][1].fork()

    def by_lemma(self, body: Term, condition: Term, part: Term) -> list[Term]:
        """As `expect`, for a body that is not negative wherever the part meets the condition, whatever the part is."""
        draft, claim = aside(self.draft), relation(ZERO, "<=", body)
        inner = aside(draft, *inside(self.outcome, self.law))
        Encloser(self.clerk, inner, self.outcome)(part)
        fits = inner.have(condition, self.clerk.quickly) and self.clerk.lemma(inner, [condition], claim, [part])
        fits = fits and self.clerk.keep_for_all(draft, self.outcome, self.law, inner, claim)
        return self.kept(draft, self.non_negative(draft, body)) if fits else []

    def add_bounds(self, bodies: Iterable[Term]) -> None:
        """Each mean lies between the constants that its body does."""
        found = []
        for body in filter(self.is_integrable, bodies):
            for side, end in enumerate(self.ends(body)):
                found += self._bound(body, end, side) if end and not aggregates_in(end) else []
        self.base += [
            fact
            for fact in dict.fromkeys(found)
            if (aggregates_in(fact) or fact.free) and self.clerk.have(self.draft, fact)
        ]

    def _bound(self, body: Term, end: Term, side: int) -> list[Term]:
        draft, mean = self.beside_ends(body), self.mean(body)
        strict = for_all(self.outcome.name, self.law, relation(body, "<", end) if side else relation(end, "<", body))
        sign = "<" if draft.have(strict, lambda goal: self.clerk.opened(goal, self.clerk.quickly)) else "<="
        fits = bound_mean(self.clerk, draft, mean, end, side, sign)
        return self.kept(draft, relation(mean, sign, end) if side else relation(end, sign, mean)) if fits else []


def _distinct(terms: Iterable[Term]) -> list[Term]:
    found: dict[Term, Term] = {}
    for term in terms:
        found.setdefault(key(term), term)
    return list(found.values())[:MAX_BODIES]
