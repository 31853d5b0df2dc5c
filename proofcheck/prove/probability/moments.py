"""The means under one law that bear on a goal, and the facts that are gathered about them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from proofcheck.kernel.language.conditions import for_all, inside
from proofcheck.kernel.language.terms import ONE, ZERO, Term, body_at, relation, subterms
from proofcheck.prove.plans import Draft

from .clerk import Clerk, aside, new_index, new_name
from .enclosures import Ends, bound_mean, enclose
from .expansion import Expander
from .shapes import key, mean_of, polynomial, put, variables_in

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
        self._ends: dict[Term, Ends] = {}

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
            self._ends[body] = enclose(self.clerk, self.draft, self.mean(body))
        return self._ends[body]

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
        """Add a fact from side work, in normal form."""
        if fact is None:
            return []
        fact = self.expander.relation(side_work, fact)
        return [fact] if self.clerk.keep(self.draft, side_work, fact) else []

    def expect(self, body: Term, parameters: Sequence[Parameter] = ()) -> list[Term]:
        inner = aside(self.draft)
        return self.kept(inner, self.non_negative(inner, body, parameters))

    def bounds(self, bodies: Iterable[Term]) -> Iterator[Term]:
        """Each mean lies between the constants that its body does."""
        for body in bodies:
            mean, ends = self.mean(body), self.ends(body)
            for side, end in enumerate(ends) if self.is_integrable(body) else ():
                for sign in ("<", "<=") if end is ZERO and side == 0 and body.op != "ind" else ("<=",):
                    if (
                        end
                        and self._is_strict(body, sign)
                        and bound_mean(self.clerk, self.draft, mean, end, side, sign)
                    ):
                        link = relation(mean, sign, end) if side else relation(end, sign, mean)
                        yield self.expander.relation(self.draft, link)
                        break

    def _is_strict(self, body: Term, sign: str) -> bool:
        claim = for_all(self.outcome.name, self.law, relation(ZERO, sign, body))
        return sign == "<=" or self.draft.have(claim, lambda goal: self.clerk.opened(goal, self.clerk.quickly))


def _distinct(terms: Iterable[Term]) -> list[Term]:
    found: dict[Term, Term] = {}
    for term in terms:
        found.setdefault(key(term), term)
    return list(found.values())[:MAX_BODIES]
