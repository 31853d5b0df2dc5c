"""A normal form for means: a polynomial in the means of monomials that no rule takes further apart."""

from __future__ import annotations

from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.functions import literal
from proofcheck.kernel.language.terms import (
    ONE,
    ZERO,
    Term,
    bind,
    body_at,
    is_aggregate,
    is_scalar,
    rebuilt,
    relation,
    subterms,
)
from proofcheck.prove.plans import Draft
from proofcheck.prove.sums.shapes import in_atom, integer_value
from proofcheck.symbolic.simplify import build, collected

from .clerk import Clerk
from .conditioning import conditioned, finer_laws, has_conditional_factor, taken_out, unconditioned
from .diagonals import off_diagonal, partners, with_diagonal
from .events import simpler
from .independence import factorised, iterated, multiplied
from .laws import by_two_values, has_density, transferred
from .linearity import exchanged, expanded
from .ranges import as_power, peeled, shortened, unrolled
from .recall import about, clauses, matching
from .shapes import (
    has_mean,
    is_mean,
    is_random,
    key,
    like,
    means_in,
    monomial_of,
    multiplied_out,
    order,
    polynomial,
    random_names,
    tidy,
)
from .steps import aside, under

MAX_UNROLLED = 4
MAX_DEPTH = 40
MAX_EQUATIONS = 2  # that are being solved at once


class Expander:
    """Rewrites the terms of one goal. Each result comes with the fact that it equals the term."""

    def __init__(self, clerk: Clerk, goal: Goal) -> None:
        self.clerk, self.stated = clerk, goal.hypotheses
        parts = list(subterms(goal.conclusion, *(h for h in goal.hypotheses if h.op != "all")))
        self._written = {key(part) for part in parts if part.op in ("sum", "prod", "entry")}
        self._in_use: frozenset[Term] = frozenset()  # equations that are being solved, and so cannot be used
        self._done: dict[tuple[Term, frozenset[Term]], list[tuple[tuple[Term, ...], Term, Proof | None]]] = {}
        self._depth = 0

    def __call__(self, draft: Draft, term: Term) -> Term:
        if not term.args or is_scalar(term) or self._depth > MAX_DEPTH:
            return term
        if term.sort != "r":
            return self._parts(draft, term)
        hypotheses = draft.goal.hypotheses
        assumed = (
            h for h in hypotheses if h.free & term.free and (h.op == "member" or h.op == "chain" and is_scalar(h))
        )
        done = self._done.setdefault((term, self._in_use.union(assumed)), [])
        found = next((each for each in done if each[1] is term or {*each[0]} <= {*hypotheses}), None)
        if found is None:
            self._depth += 1
            try:
                done.append(found := (hypotheses, *self._worked_out(aside(draft), term)))
            finally:
                self._depth -= 1
        used, new, proof = found
        if proof and used != hypotheses:
            proof = Proof("weaken", (used,), (proof,))
        return new if new is term or draft.have(relation(term, "==", new), lambda _: proof) else term

    def relation(self, draft: Draft, link: Term) -> Term:
        """Add a relation that is a hypothesis, with both sides rewritten, and return it."""
        left, right = (self(draft, side) for side in link.sides)
        signs = ("==", link.sign, "==")
        fits = self.clerk.chain(draft, left, *link.sides, right, signs=signs, sign=link.sign)
        return relation(left, link.sign, right) if fits else link

    def _worked_out(self, draft: Draft, term: Term) -> tuple[Term, Proof | None]:
        sides = [term, self._parts(draft, term)]
        if sides[1] is not term and not self.clerk.chain(draft, *sides):
            sides = [term, term]
        if (new := self._step(draft, sides[-1])) is not None:
            sides += [new, self(draft, new)]
        if sides[-1] is term or not self.clerk.chain(draft, *sides):
            return term, None
        return sides[-1], self.clerk.finished(draft, relation(term, "==", sides[-1]))

    def _parts(self, draft: Draft, term: Term) -> Term:
        if term is not tidy(term) and (term.op == "entry" or term.operator.binds):
            return (
                tidy(term)
                if term.sort != "r" or not self.clerk.chain(draft, term, tidy(term))
                else self(draft, tidy(term))
            )
        if not term.operator.binds:
            return term if term.op == "entry" else rebuilt(term, (self(draft, arg) for arg in term.args))
        if not is_aggregate(term) or term.op not in ("sum", "prod", "maximum", "minimum") and not is_mean(term):
            return term
        index, inner = under(draft, term)
        body = body_at(term, index)
        if (new := self(inner, body)) is body:
            return term
        whole = bind(term.op, index.name, term.domain, new)
        fits = self.clerk.keep_for_all(draft, index, term.domain, inner, relation(body, "==", new))
        return whole if fits and self.clerk.equate(draft, term, whole) else term

    def _step(self, draft: Draft, term: Term) -> Term | None:
        if is_mean(term):
            return self._of_mean(draft, term) if self.clerk.define(draft, term) else None
        if term.op in ("sum", "prod"):
            return self._of_range(draft, term) or (
                (self._of_sum if term.op == "sum" else self._of_product)(draft, term)
            )
        if term.op == "ind":
            return simpler(self.clerk, draft, term)
        return self._by_formula(draft, term) if term.op == "entry" and is_random(term) else None

    # Means

    def _of_mean(self, draft: Draft, mean: Term) -> Term | None:
        clerk = self.clerk
        if mean.body is ONE:
            return ONE if clerk.have(draft, relation(mean, "==", ONE)) else None
        if has_density(draft, mean):
            return transferred(clerk, draft, mean)
        for step in (
            taken_out,
            expanded,
            self._by_hypothesis,
            exchanged,
            unconditioned,
            transferred,
            factorised,
            multiplied,
        ):
            if (new := step(clerk, draft, mean)) is not None:
                return new
        return (
            by_two_values(clerk, draft, mean) or self._one_at_a_time(draft, mean) or self._by_conditioning(draft, mean)
        )

    def _one_at_a_time(self, draft: Draft, mean: Term) -> Term | None:
        """Of two independent variables, one with a density is averaged out first."""
        for trial, whole, inner in iterated(self.clerk, draft, mean) if clauses(self.stated, "distributed") else ():
            if has_density(trial, inner):
                draft.adopt(trial)
                return whole
        return None

    def _by_hypothesis(self, clerk: Clerk, draft: Draft, mean: Term) -> Term | None:
        """Solve an equation for the largest of its means."""
        for fact in about(self.stated, mean, "chain") if len(self._in_use) < MAX_EQUATIONS else ():
            link, source, trial = fact.term, (fact.source or fact).term, draft.fork()
            if link.sign != "==" or fact.only_defines or source in self._in_use or not _is_about(link, mean):
                continue
            if clerk.take(trial, fact) and (value := self._solved(trial, link, source, mean)) is not None:
                draft.adopt(trial)
                return value
        return None

    def _solved(self, draft: Draft, link: Term, source: Term, mean: Term) -> Term | None:
        before, self._in_use = self._in_use, self._in_use | {source}
        try:
            link = self.relation(draft, link)
        finally:
            self._in_use = before
        gap = multiplied_out(link.left - link.right)
        means = means_in(gap)
        if not means or key(largest := max(means, key=_rank)) is not key(mean):
            return None
        pairs, rest = in_atom(gap, largest)
        if len(pairs) != 1 or not literal(weight := collected(pairs[0][0])) or key(mean) in map(key, subterms(rest)):
            return None
        value = collected(build("div", build("neg", rest), weight))
        claim = relation(mean, "==", value)
        return value if self.clerk.linearly(draft, link, claim) else None

    def _by_conditioning(self, draft: Draft, mean: Term) -> Term | None:
        """Condition on a finer law if a conditional mean is a factor, or if more is known of the mean there."""
        for law in finer_laws(self.clerk, draft, mean) if monomial_of(mean) else ():
            trial = draft.fork()
            if (new := conditioned(self.clerk, trial, mean, law)) is None:
                continue
            value = self._parts(trial, new)
            if (value is not new or has_conditional_factor(mean, law)) and self.clerk.chain(trial, mean, new, value):
                draft.adopt(trial)
                return value
        return None

    # Sums

    def _of_range(self, draft: Draft, term: Term) -> Term | None:
        """A short range is written out, and a last term is set apart if the sum of the others is written too."""
        if term.domain.op != "range":
            return None
        length = integer_value(term.domain.upper - term.domain.lower + 1)
        if length is not None and length <= MAX_UNROLLED:
            return unrolled(self.clerk, draft, term, max(length, 0))
        return peeled(self.clerk, draft, term) if key(shortened(term)) in self._written else None

    def _of_sum(self, draft: Draft, term: Term) -> Term | None:
        if is_random(term) and not has_mean(term.body):
            return None
        if term.body is ONE:
            return draft.goal.hypotheses[-1].right if self._counted(draft, term) else None
        return expanded(self.clerk, draft, term) or self._by_diagonal(draft, term)

    def _of_product(self, draft: Draft, term: Term) -> Term | None:
        return (
            as_power(self.clerk, draft, term)
            if term.index not in term.body.free and term.domain.op == "range"
            else None
        )

    def _counted(self, draft: Draft, term: Term) -> bool:
        before = draft.goal
        return self.clerk.apply(draft, "count", term) and draft.goal != before

    def _by_diagonal(self, draft: Draft, term: Term) -> Term | None:
        """The terms at which two indices meet are set apart, if the others come to something simpler."""
        others = partners(self.clerk, draft, term)
        usual = others and off_diagonal(self.clerk, draft, term, others, self)
        return with_diagonal(self.clerk, draft, term, others, usual) if usual else None

    # Random terms

    def _by_formula(self, draft: Draft, entry: Term) -> Term | None:
        """A variable that a hypothesis gives by a formula. A recurrence is followed to entries that are written."""
        for clause in clauses(draft.goal.hypotheses, "chain"):
            name, formula = clause.link.sides
            if clause.link.sign == "==" and name.op == "entry" and clause.source.term in self.stated:
                fact = matching(clause, name, entry)
                if fact and self._is_progress(entry, fact.term.right) and self.clerk.take(draft, fact):
                    return fact.term.right if self.clerk.chain(draft, entry, *fact.term.sides) else None
        return None

    def _is_progress(self, entry: Term, formula: Term) -> bool:
        own = [part for part in subterms(formula) if part.op == "entry" and part.name == entry.name]
        is_same_outcome = all(part.args[-1] is entry.args[-1] for part in own)
        written = {key(rebuilt(part, (*part.args[:-1], ZERO))) for part in self._written if part.op == "entry"}
        return is_same_outcome and all(key(rebuilt(part, (*part.args[:-1], ZERO))) in written for part in own)


def _is_about(link: Term, mean: Term) -> bool:
    """Whether the mean will be among the link's, once their bodies are multiplied out."""
    others = [other for other in means_in(link) if key(other.domain) is key(mean.domain)]
    parts = (like(other, unit.term) for other in others for _, unit in polynomial(other.body, other.index))
    return (
        key(mean) in map(key, (*others, *parts))
        or mean.body.op == "ind"
        and any(other.body.op == "ind" and random_names(other) == random_names(mean) for other in others)
    )


def _rank(mean: Term) -> tuple[bool, tuple[int, str]]:
    return bool(mean.domain.args), order(mean)
