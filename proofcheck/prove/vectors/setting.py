"""A goal made ready for linear algebra: its equations are solved, and equal points of a function are known as such."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import partial
from itertools import combinations
from typing import NamedTuple

from proofcheck.kernel.algebra.normal import SignNeeded
from proofcheck.kernel.algebra.polynomials import Atom, Poly, expand
from proofcheck.kernel.algebra.ratios import Ratio
from proofcheck.kernel.algebra.signs import ANY, NULL, STRICT, difference
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal, defined, said_to_be_defined
from proofcheck.kernel.language.conditions import for_all, inside
from proofcheck.kernel.language.terms import ONE, TWO, ZERO, Term, bind, body_at, entry, is_opaque, relation, subterms
from proofcheck.kernel.rules.sums import weighted
from proofcheck.kernel.translation.vectors import COORDINATES, function_of, gradient_name, is_property
from proofcheck.prove.plans import Draft, Plan, Solver, attempt
from proofcheck.prove.sums.congruence import equate
from proofcheck.prove.sums.linear_algebra import FormalAlgebra
from proofcheck.prove.sums.prover import new_index
from proofcheck.prove.sums.scalars import already_known
from proofcheck.prove.sums.shapes import atoms

from .algebra import (
    Equations,
    Monomial,
    Square,
    added,
    atoms_below,
    collected,
    completed_squares,
    quotient,
    size_of,
    substituted,
)
from .coordinates import has_vectors, hopeful, outside_binders, over_coordinates, squared_vector, with_plain_times
from .instances import Instance, Instances
from .signs import note_signs
from .steps import A, B, Part, Steps, evidently, in_turn

MAX_POINTS = 8  # of one function


class Known(NamedTuple):
    """A relation that the search may use. It is proved only if it is used."""

    link: Term
    take: Callable[[Draft], bool] = lambda draft: True  # makes it a hypothesis
    cost: float = 1.0


class Setting:
    """Raises `SignNeeded` if the conclusion, or a kink in a hypothesis, has no normal form without one."""

    def __init__(self, steps: Steps, draft: Draft, about: Sequence[Term] = (), far: bool = False) -> None:
        """`about` are further terms that matter. The draft is given the facts that are found."""
        self.steps, self.draft, self.k = steps, draft, new_index(draft.goal, "κ0")
        self.about = [draft.goal.conclusion, *about]
        self.equations, self.sources = Equations(), list[Instance | Term]()
        self.given: list[Term] = []  # the relations among the hypotheses that are not used up as equations
        instances = Instances(draft.goal, self.k, self.about)
        self.has_far = bool(instances.far)
        chosen = [*instances.near.values(), *(instances.far.values() if far else ())]
        self._identify_means()
        self._read_hypotheses(self._taken(chosen))
        self.normal(difference(draft.goal.conclusion)[0])
        self.points = self._distinct_points()

    @property
    def terms(self) -> list[Term]:
        """All that is spoken of. Equations between vectors are at the coordinate k."""
        return [*self.about, *self.given, *(s if isinstance(s, Term) else s.link for s in self.sources)]

    def base_vectors(self, moving: Collection[str]) -> list[Term]:
        """At the coordinate k: those, the gradients included, that do not depend on the moving variables."""
        closed = [part for term in self.terms for part in outside_binders(term)]
        bodies = [body_at(p, self.k) for p in closed if over_coordinates(p) or over_coordinates(p, "tuple")]
        described = {function_of(h) for h in self.draft.goal.hypotheses if is_property(h)}
        bodies += [
            entry(gradient_name(f), p, self.k)
            for f in self.points
            if f in described
            for p in self.points[f]
            if p.op == "tuple"
        ]
        vectors = [part for term in (*bodies, *self.terms) for part in atoms(term) if self.k.name in part.free]
        return list(
            {self.reduced(vector): vector for vector in reversed(vectors) if vector.free.isdisjoint(moving)}.values()
        )

    # Normal forms

    def normal(self, term: Term) -> Ratio:
        return self.context.normal(term)

    def reduced(self, term: Term) -> Ratio:
        return self.equations.reduced(self.normal(term))

    def signs_of(self, ratio: Ratio) -> int:
        """A formal denominator may be negative."""
        return self.context.sign(ratio.top * expand(ratio.bottom))

    def has_coordinate(self, atom: Atom) -> bool:
        return self.k.name in atom.term.free

    def at_coordinate(self, point: Term) -> Term:
        """A point's coordinate k, or the number that it is."""
        return body_at(point, self.k) if point.op == "tuple" else point

    def summed(self, body: Term) -> Term:
        return bind("sum", self.k.name, COORDINATES, body)

    # Hypotheses

    def _taken(self, instances: list[Instance]) -> list[Instance]:
        """Add the instances to the draft. Those about a coordinate must wait for one, and are given back."""
        for instance in (instance for instance in instances if self.k not in instance.values):
            self.steps.are_vectors(self.draft, *instance.values)
            self.draft.apply("specialise", instance.clause, instance.values, by=self.steps.routine)
        return [instance for instance in instances if self.k in instance.values and instance.link.sign == "=="]

    def _identify_means(self) -> None:
        links = [*self.about, *(h for h in self.draft.goal.hypotheses if h.op == "chain")]
        for mean in dict.fromkeys(part for link in links for part in atoms(link) if has_vectors(part)):
            if (plain := with_plain_times(mean)) is not mean and self.steps.define(self.draft, plain):
                equate(self.steps.prover, self.draft, plain, mean)

    def _read_hypotheses(self, between_vectors: list[Instance]) -> None:
        note_signs(self.steps, self.draft)
        relations = [h for h in self.draft.goal.hypotheses if h.op == "chain" and not said_to_be_defined(h)]
        relations = [h for h in relations if h.left.op != "tuple" and h.sign != "!="]
        self.context = hopeful(self.draft.goal.assuming(*inside(self.k, COORDINATES)).hypotheses)
        for link in filter(self._is_readable, relations):
            if link.sign != "==" or not self._solve(link):
                self.given.append(link)
        for instance in between_vectors:
            if self._is_readable(instance.link):
                self._solve(instance)
        for square in dict.fromkeys(part for link in relations for part in atoms(link) if squared_vector(part)):
            if self.context.sign(self.normal(square).top) == NULL:
                self._note_vanishing(square)

    def _is_readable(self, link: Term) -> bool:
        try:
            self.normal(difference(link)[0])
        except Rejected as error:
            if isinstance(error, SignNeeded) and error.wanted == ANY and self._matters(link):
                raise
            return False
        return True

    def _matters(self, link: Term) -> bool:
        return has_vectors(link) or any(not link.free.isdisjoint(term.free) for term in self.about)

    def _note_vanishing(self, square: Term) -> None:
        """A vector of norm 0 is 0."""
        term = body_at(square, self.k)
        link = relation(term.left, "==", ZERO)

        def at_coordinate(goal: Goal) -> Proof | None:
            draft, small = Draft(goal), relation(A * A if term.op == "mul" else A**2, "<=", B)
            self.steps.not_negative(draft, square)
            bounded = draft.apply("one_term", square, self.k, by=self.steps.routine)
            conditions = [small, relation(B, "<=", ZERO)]
            vanishes = bounded and self.steps.follows(draft, conditions, relation(A, "==", ZERO), term.left, square)
            return draft.close(already_known) if vanishes else None

        self._add_for_each_coordinate(link, at_coordinate)

    def _add_for_each_coordinate(self, link: Term, by: Solver) -> None:
        clause = for_all(self.k.name, COORDINATES, link)
        if self.draft.have(clause, partial(self.at_each_coordinate, by=by)):
            self._solve(Instance(link, clause, (self.k,)))

    def at_each_coordinate(self, goal: Goal, by: Solver) -> Proof | None:
        """`by` for the body of a claim about all coordinates, at k. Any other goal is routine."""
        if not over_coordinates(goal.conclusion, "all"):
            return self.steps.routine(goal)
        return attempt(goal, "fix", self.k, by=in_turn(self.steps.routine, by, body_at(goal.conclusion, self.k)))

    # Equations

    def _solve(self, source: Instance | Term) -> bool:
        link = source if isinstance(source, Term) else source.link
        self.sources.append(source)
        sides = [self.normal(side).top.generator for side in link.sides]
        alone = [side[0] for side in sides if side]
        return self.equations.add(self.normal(link.left - link.right), partial(self._pivot, alone=alone))

    def _pivot(self, poly: Poly, alone: list[Atom]) -> Atom | None:
        """An atom to solve for: by choice one that stands alone on a side, and has a simple coefficient."""
        options = [atom for atom, root in poly.generators if root == 1 and not over_coordinates(atom.term)]
        if any(self.has_coordinate(atom) for atom, _ in poly.generators):
            options = list(filter(self.has_coordinate, options))
        slopes = {atom: parts[1] for atom in options if len(parts := poly.coefficients(atom)) == 2}
        options = [atom for atom in slopes if atom.term.op == "variable" or is_opaque(atom.term)]
        options = [atom for atom in options if self.context.sign(slopes[atom]) in STRICT]
        return min(options, key=lambda atom: ([*alone, atom].index(atom), size_of(Ratio(slopes[atom]))), default=None)

    def _equation_parts(self, draft: Draft, used: Mapping[int, Ratio]) -> list[Part] | None:
        parts = []
        for place, multiple in used.items():
            source = self.sources[place]
            if not isinstance(source, Term):
                if not draft.apply("specialise", source.clause, source.values, by=self.steps.routine):
                    return None
                source = source.link
            parts.append((multiple.term, source))
        return parts

    def by_squares(self, goal: Goal, squares: Iterable[Square] = (), parts: Sequence[Part] = ()) -> Proof | None:
        """Up to the equations, the gap between the sides is the sum of these parts and multiples of squares."""
        if goal.conclusion.sign == "==":
            return self.both_ways(goal, self.by_squares)
        parts = [*parts, *((weight.term, defined(line.term)) for weight, line in squares)]
        rest, used = self.equations.explained(self.normal(goal.inequality()[0]) - added(map(self.value_of, parts)))
        draft = Draft(goal)
        if not rest.is_zero or (equations := self._equation_parts(draft, used)) is None:
            return None
        parts += equations
        if not self.steps.ready(draft, *goal.conclusion.sides, *(t for c, link in parts for t in (c, *link.sides))):
            return None
        return draft.close(partial(self.steps.added_up, parts=parts))

    def value_of(self, part: Part) -> Ratio:
        multiplier, link = part
        return self.normal(multiplier * (link.left**2 if said_to_be_defined(link) else difference(link)[0]))

    def both_ways(self, goal: Goal, by: Solver) -> Proof | None:
        draft, (left, right) = Draft(goal), goal.conclusion.sides
        if proof := evidently(goal):
            return proof
        if not all(draft.have(relation(left, sign, right), by) for sign in ("<=", ">=")):
            return None
        both = [relation(A, "<=", B), relation(A, ">=", B)]
        return draft.close(lambda last: self.steps.infer(last, both, relation(A, "==", B), left, right))

    # Sums over the coordinates

    def certify(
        self,
        goal: Goal,
        multiples: Sequence[tuple[Ratio, Known]],
        squares: Sequence[Square] = (),
        weights: Mapping[Atom, Ratio] = {},
    ) -> Proof | None:
        """The gap is the sum of these multiples and squares, and of a sum of squares over the coordinates.

        A sum that also serves as a parameter has its weight in the last among `weights`. Raises `SignNeeded` if a
        denominator may vanish.
        """
        parts = [(multiplier.term, known.link) for multiplier, known in multiples]
        parts += [(weight.term, defined(line.term)) for weight, line in squares]
        rest = self.equations.reduced(self.normal(goal.inequality()[0]) - added(map(self.value_of, parts)))
        rest -= added(weight * Ratio.of(atom) for atom, weight in weights.items())
        linear = collected(rest, lambda atom: self.is_quadratic(atom) and atom not in weights)
        draft = Draft(goal)
        if any(len(monomial) > 1 for monomial in linear):
            rest = self._in_fewer_sums(draft, rest, parts)
            linear = collected(rest, lambda atom: self.is_quadratic(atom) and atom not in weights)
        if any(len(monomial) != 1 or monomial[0][1] != 1 for monomial in linear):
            return None
        sums = {monomial[0][0]: weight for monomial, weight in linear.items()} | dict(weights)
        pairs = tuple((weight.term, atom.term) for atom, weight in sums.items() if not weight.is_zero)
        body = added(self.reduced(weight * body_at(term, self.k)) for weight, term in pairs)
        if (inner := completed_squares(body, self.has_coordinate)) is None:
            return None
        for weight, line in inner:
            self.normal(weight.term * line.term)
        signed = [weight for weight, _ in (*inner, *squares)] + [m for m, known in multiples if known.link.sign != "=="]
        if not all(self._has_sign(draft, weight) for weight in signed):
            return None
        if not all(known.link in draft.goal.hypotheses or known.take(draft) for _, known in multiples):
            return None
        if pairs:
            each = partial(self.at_each_coordinate, by=partial(self.by_squares, squares=inner))
            self.steps.ready(draft, *(term for pair in pairs for term in pair))
            if not draft.apply("termwise", (), "<=", pairs, by=each):
                return None
            parts.append((ONE, relation(ZERO, "<=", weighted(pairs))))
        return draft.close(partial(self.by_squares, parts=parts))

    def _in_fewer_sums(self, draft: Draft, ratio: Ratio, parts: list[Part]) -> Ratio:
        """With each sum that is a combination of others written as that. The equations used are added to the parts."""
        sums = [atom for atom, root in ratio.top.generators if root == 1 and self.is_quadratic(atom)]
        formal = FormalAlgebra(self.context, self.k.name)
        bodies = [self.reduced(body_at(atom.term, self.k)).term for atom in sums]
        for place, recipe in formal.expressed(bodies, []):
            pairs = tuple((weight.term, sums[other].term) for other, weight in recipe.items())
            value, own = added(w * Ratio.of(sums[other]) for other, w in recipe.items()), sums[place]
            self.steps.ready(draft, own.term, value.term)
            if draft.apply(
                "termwise", ((ONE, own.term),), "==", pairs, by=partial(self.at_each_coordinate, by=self.by_squares)
            ):
                after = substituted(ratio, own, value)
                parts.append(
                    (quotient(ratio - after, Ratio.of(own) - value).term, relation(own.term, "==", weighted(pairs)))
                )
                ratio = after
        return ratio

    def _has_sign(self, draft: Draft, weight: Ratio) -> bool:
        return (
            weight.number is not None
            and weight.number >= 0
            or draft.have(relation(weight.term, ">=", ZERO), self.steps.routine)
        )

    def is_quadratic(self, atom: Atom) -> bool:
        """Whether it is a sum of products of two coordinates."""
        return self.products_in(atom) is not None

    def products_in(self, atom: Atom) -> dict[Monomial, Ratio] | None:
        if atom not in self._products:
            try:
                body = self.reduced(body_at(atom.term, self.k)) if over_coordinates(atom.term) else None
            except SignNeeded:
                raise
            except Rejected:
                body = None
            fits = body is not None and not any(map(self.has_coordinate, atoms_below(body)))
            found = collected(body if body and fits else Ratio.ONE, self.has_coordinate)
            self._products[atom] = found if all([root for _, root in key] == [1, 1] for key in found) else None
        return self._products[atom]

    # Points

    def _distinct_points(self) -> dict[str, list[Term]]:
        """For each function, the points at which it or its gradient is taken. Of equal ones, the first is kept."""
        self._products: dict[Atom, dict[Monomial, Ratio] | None] = {}
        described = {function_of(h) for h in self.draft.goal.hypotheses if is_property(h)}
        terms = self.terms
        found: dict[str, dict[Term, Term]] = {}
        closed = {part for term in terms for part in outside_binders(term)}
        for part in (part for term in terms for part in subterms(term) if part.op == "entry" and part.args):
            name, point = part.name.lstrip("∇"), part.args[0]
            is_function = name in described or over_coordinates(point, "tuple") and not part.args[1:]
            if is_function and point in closed:
                found.setdefault(name, {}).setdefault(self.normal(point).term, point)
        points = {name: sorted(each.values(), key=lambda point: point.depth) for name, each in found.items()}
        pairs = [(name, p, q) for name, each in points.items() for p, q in combinations(each[: 2 * MAX_POINTS], 2)]
        for name, p, q in sorted(pairs, key=lambda pair: pair[2].depth):
            if p in points[name] and q in points[name] and self._identify(name, p, q, name in described):
                points[name].remove(q)
        return {name: each[:MAX_POINTS] for name, each in points.items()}

    def _identify(self, name: str, p: Term, q: Term, has_gradient: bool) -> bool:
        """If two points are equal, so are the values and the gradients there."""
        if not self.reduced(self.at_coordinate(q) - self.at_coordinate(p)).is_zero:
            return False

        def congruent(goal: Goal) -> Proof | None:
            return attempt(goal, "congruent", by=partial(self.at_each_coordinate, by=self.by_squares))

        self.steps.ready(self.draft, p, q)
        if not self.draft.have(relation(q, "==", p), congruent if p.op == "tuple" else self.by_squares):
            return False
        for family in (name, gradient_name(name)) if has_gradient else (name,):
            coordinate = (self.k,) if family != name and p.op == "tuple" else ()
            link = relation(entry(family, q, *coordinate), "==", entry(family, p, *coordinate))
            if coordinate:
                self._add_for_each_coordinate(link, congruent)
            elif self.draft.have(link, congruent):
                self._solve(link)
        return True

    # Norms without their squares

    def through_squares(self, goal: Goal, low: Term, high: Term, by: Solver, sign_by: Solver) -> Proof | None:
        """The gap is high - low. `sign_by` shows that high is not negative, and `by` compares the squares."""
        draft = Draft(goal)
        if not self.steps.ready(draft, low, high, *goal.conclusion.sides):
            return None
        same, positive, squares = (step := Draft(draft.goal, Plan("increasing", (TWO, high, low)))).holes
        proofs = []
        for hole, solver in ((same, self.by_squares), (positive, sign_by), (squares, by)):
            if (proof := solver(hole)) is None:
                return None
            proofs.append(proof)
        return draft.finish(step.finish(*proofs))

    def from_squares(self, low: Term, high: Term, squared: Known | None = None, weight: Ratio = Ratio.ONE) -> Known:
        """low <= high, where their squares differ by a multiple of the known relation, and by a sum of squares."""
        link = relation(low, "<=", high)

        def squares(goal: Goal) -> Proof | None:
            return self.certify(goal, [(weight, squared)] if squared else [])

        prove = partial(self.through_squares, low=low, high=high, by=squares, sign_by=self.steps.routine)
        return Known(link, partial(Draft.have, fact=link, by=prove))
