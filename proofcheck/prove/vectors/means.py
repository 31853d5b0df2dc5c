"""Goals with finite sums of vectors, or with means: one inequality at a typical member, added up.

At a member i we suppose, wrongly, that each term equals its average: body(i) = A/n, and v(i).c = M.c/n where M is a
sum of vectors and c a fixed one. What is supposed adds up to 0. So if the multipliers of those equations do not depend
on i, they name a true inequality at i whose sum is the goal. That gives Jensen's inequality, the variance formulas,
the analysis of an unbiased step, and, with the differences of a potential among the sums, bounds on regret.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple, Protocol

from proofcheck.kernel.algebra.signs import POSITIVE
from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal, said_to_be_defined
from proofcheck.kernel.language.conditions import inside
from proofcheck.kernel.language.terms import ONE, Term, bind, body_at, is_binder, relation, substitute, subterms
from proofcheck.kernel.rules.sums import Combination, weighted
from proofcheck.kernel.translation.surroundings import OUTCOMES
from proofcheck.kernel.translation.vectors import COORDINATES
from proofcheck.prove.plans import Draft, Solver, attempt
from proofcheck.prove.probability.shapes import is_law
from proofcheck.prove.sums.prover import new_index
from proofcheck.prove.sums.shapes import Space, canonical, families_in, space_of
from proofcheck.symbolic.simplify import build

from .algebra import added, atoms_of, collected
from .coordinates import has_vectors, is_average, is_ours, outside_binders, squared_vector
from .exchanges import add_combination, add_exchanged
from .gram import Gram, functions_in, lines_through, scalar_points
from .potentials import differences_of, potentials, rounds_before
from .setting import Known, Setting
from .steps import A, B, C, D, first_proof, in_turn

MAX_CHOICES = 6  # of multipliers, that are tried at a member


class Prepare(Protocol):
    def __call__(self, draft: Draft, about: Sequence[Term] = ()) -> Setting: ...


class Level(NamedTuple):
    """A sum or an integral to be entered. The weights, in the member, add up to the mass."""

    space: Space
    member: Term
    weight: Term = ONE
    mass: Term = ONE

    def over(self, body: Term) -> Term:
        return bind(self.space[0], self.member.name, self.space[1], body)


class Supposition(NamedTuple):
    """That a body at the member is the average of the value, which is what it adds up to."""

    body: Term
    value: Term
    potential: Term | None = None  # the sum whose body's differences these are
    mean: Term | None = None  # the body is the inner product of this vector's term with the `other` vector
    other: Term = ONE


def _is_finite(domain: Term) -> bool:
    """Whether its total mass is."""
    return is_law(domain) or domain.op == "range" and domain is not COORDINATES


def _averages(setting: Setting) -> list[Term]:
    """The sums and means of numbers that stand in the setting, and those of vectors, at the coordinate k."""
    terms = setting.terms
    terms += [
        body_at(part, setting.k)
        for term in terms
        for part in subterms(term)
        if is_binder(part) and part.domain is COORDINATES
    ]
    free = {name for term in (*setting.terms, setting.k) for name in term.free}
    found = (part for term in terms for part in outside_binders(term) if is_average(part) and part.free <= free)
    return list({canonical(part): part for part in found}.values())


class Averaging:
    def __init__(
        self, setting: Setting, draft: Draft, prepare: Prepare, within: Callable[[Goal, Space], Proof | None]
    ) -> None:
        """The draft is as it was before the setting added to it. `within` proves a goal at a member of a space."""
        self.outer, self.steps, self.draft, self.prepare, self.within = setting, setting.steps, draft, prepare, within
        self.averages = _averages(setting)

    def prove(self, entered: Collection[Space]) -> Proof | None:
        own = [term for term in self.averages if self._speaks(term) or not any(map(self._speaks, self.averages))]
        spaces = [*map(space_of, own)] or [("sum", rounds) for rounds in rounds_before(self.draft.goal) if not entered]
        if not is_ours(self.draft.goal):  # what is said of every member may say something of the parameters
            clauses = [h for h in self.draft.goal.hypotheses if h.op == "all" and has_vectors(h.body)]
            spaces += [("integral" if is_law(h.domain) else "sum", h.domain) for h in clauses if _is_finite(h.domain)]
        for space in (space for space in dict.fromkeys(spaces) if space not in entered):
            for level in self._levels(space):
                one_way = partial(self._at, level=level)
                is_equation = self.draft.goal.conclusion.sign == "=="
                if proof := self.draft.close(partial(self.outer.both_ways, by=one_way) if is_equation else one_way):
                    return proof
        return None

    def _speaks(self, term: Term) -> bool:
        """Of vectors or functions."""
        names = {name.lstrip("∇") for name in families_in(term)}
        functions = [function.name for function in functions_in(self.outer)]
        return self.outer.k.name in term.free or has_vectors(term) or not names.isdisjoint(functions)

    def _levels(self, space: Space) -> Iterator[Level]:
        """With weights that are known to have a positive total, and then with equal ones."""
        level, domain = Level(space, new_index(self.draft.goal, "ω0" if is_law(space[1]) else "i0")), space[1]
        weights = [term for term in self.averages if space_of(term) == space and not self._speaks(term)]
        options = [
            level._replace(weight=body_at(term, level.member), mass=term) for term in weights if not is_law(domain)
        ]
        if domain.op == "range" or is_law(domain):
            options.append(
                level
                if is_law(domain)
                else level._replace(mass=self.outer.normal(domain.upper - domain.lower + 1).term)
            )
        return (option for option in options if self.outer.context.sign(self.outer.normal(option.mass).top) == POSITIVE)

    # Finding the inequality at a member

    def _at(self, goal: Goal, level: Level) -> Proof | None:
        averages = [term for term in self.averages if space_of(term) == level.space]
        numbers = [term for term in averages if self.outer.k.name not in term.free and term.body is not ONE]
        supposed = [Supposition(body_at(term, level.member), term) for term in numbers]
        supposed += [
            Supposition(body_at(differences, level.member), change, potential)
            for potential, differences, change in potentials(goal, level.space[1], numbers, self.outer.k)
        ]
        means = [term for term in averages if self.outer.k.name in term.free]
        setting = self._entered(goal, [level], supposed, means)
        attempts = [(level, self._multiples(setting, level, supposed, means))]
        for law in dict.fromkeys(term.domain for term in _averages(setting) if level.space[1] is OUTCOMES):
            if is_law(law) and level.member.name in law.free:
                attempts.append(
                    (
                        Level(("integral", law), new_index(setting.draft.goal, "ω0")),
                        self._given(goal, level, setting, law, supposed, means),
                    )
                )
        if any(map(is_average, subterms(*(each.body for each in supposed)))):
            attempts.append((level, self._as_written(goal, level, supposed)))
        if not is_ours(goal):
            attempts.append((level, iter([[]])))
        each = ((inner, multiples) for inner, choices in attempts for multiples in choices)
        return first_proof(partial(self._added_up, goal, level, *choice) for choice in islice(each, MAX_CHOICES))

    def _entered(self, goal: Goal, levels: list[Level], supposed: list[Supposition], means: list[Term]) -> Setting:
        """The goal at a member, for the search only."""
        k, member = self.outer.k, levels[-1].member
        draft = self.steps.prover.draft(
            goal.assuming(*(c for level in levels for c in inside(level.member, level.space[1])))
        )
        vectors = [self.outer.summed(body_at(mean, member) * mean) for mean in means]
        setting = self.prepare(draft, [*(term for each in supposed for term in each[:2]), *vectors])
        assert setting.k is k
        return setting

    def _multiples(
        self,
        setting: Setting,
        level: Level,
        supposed: list[Supposition],
        means: list[Term],
        given: Sequence[Supposition] = (),
        deeper: Term | None = None,
    ) -> Iterator[list[tuple[Term, Supposition]]]:
        """`given` are suppositions under a conditional law, whose member `deeper` then stands for the level's."""
        member = deeper or level.member
        moving = {level.member.name, member.name}
        supposed = supposed + self._products(setting, means, member, moving)
        facts = {
            relation(build("mul", level.mass, each.body), "==", build("mul", level.weight, each.value)): each
            for each in (*supposed, *given)
        }
        gap, sign = setting.draft.goal.inequality()
        conclusion = relation(build("mul", level.weight, gap), sign, 0)
        for gram in self._grams(setting, list(facts), member, conclusion):
            for tier in gram.tiers():
                for solution in gram.solutions(conclusion, tier):
                    used = [
                        (weight.term, facts[known.link]) for weight, known in solution.multiples if known.link in facts
                    ]
                    used = [(weight, each) for weight, each in used if each in supposed]
                    if used and all(weight.free.isdisjoint(moving) for weight, _ in used):
                        if deeper:
                            used = [
                                (w, each._replace(body=substitute(each.body, {deeper.name: level.member})))
                                for w, each in used
                            ]
                        yield used

    def _products(
        self, setting: Setting, means: list[Term], member: Term, moving: Collection[str]
    ) -> list[Supposition]:
        others = setting.base_vectors(moving)
        summed = setting.summed
        return [
            Supposition(summed(body_at(mean, member) * c), summed(mean * c), None, mean, c)
            for mean in means
            for c in others
        ]

    def _grams(self, setting: Setting, links: list[Term], member: Term, conclusion: Term) -> Iterator[Gram]:
        """What may have to multiply a supposition must be a parameter. The second time, norms are too."""
        ratios = [setting.reduced(link.left - link.right) for link in (conclusion, *links, *setting.given)]
        present = list(dict.fromkeys(atom for ratio in ratios for atom in atoms_of(ratio)))
        lines = lines_through(setting, lambda atom: member.name in atom.term.free)
        in_points = [atom for point in scalar_points(setting) for atom in atoms_of(point)]
        totals = [atom for atom in present if is_average(atom.term) and atom not in in_points]
        squared = [a for key in collected(ratios[0], totals.__contains__) if len(key) > 1 for a, _ in key]
        slopes = [f.slope(x) for f in functions_in(setting) if not f.on_vectors for x in f.points]
        fixed = [
            atom for slope in slopes for atom in atoms_of(setting.reduced(slope)) if member.name not in atom.term.free
        ]
        roots = [a for a, root in ratios[0].top.generators if root > 1 and squared_vector(a.term)]
        for more in ([], roots) if roots else ([],):
            yield Gram(setting, [*lines, *totals], list(map(Known, links)), [*fixed, *squared, *more], conclusion)

    def _given(
        self, goal: Goal, level: Level, middle: Setting, law: Term, supposed: list[Supposition], means: list[Term]
    ) -> Iterator[list[tuple[Term, Supposition]]]:
        """The member is drawn in two stages, the second from a conditional law."""
        inner = Level(("integral", law), new_index(middle.draft.goal, "ω0"))
        averages = [term for term in _averages(middle) if term.domain is law]
        vectors = [term for term in averages if middle.k.name in term.free]
        given = [Supposition(body_at(term, inner.member), term) for term in averages if term not in vectors]
        supposed = [each._replace(body=substitute(each.body, {level.member.name: inner.member})) for each in supposed]
        setting = self._entered(goal, [level, inner], supposed + given, means + vectors)
        given += self._products(setting, vectors, inner.member, {inner.member.name})
        yield from self._multiples(setting, level, supposed, means, given, inner.member)

    def _as_written(
        self, goal: Goal, level: Level, supposed: list[Supposition]
    ) -> Iterator[list[tuple[Term, Supposition]]]:
        """Where the terms hold sums of their own, compare them as the goal's own coefficients say."""
        by_atom = {self.outer.normal(each.value).top.generator: each for each in supposed if each.potential is None}
        parts = collected(self.outer.reduced(goal.inequality()[0]), lambda atom: (atom, 1) in by_atom)
        if any(parts) and all(len(key) <= 1 for key in parts):
            yield [((-weight).term, by_atom[key[0]]) for key, weight in parts.items() if key]

    # Adding it up

    def _added_up(
        self, goal: Goal, level: Level, inner: Level, multiples: list[tuple[Term, Supposition]]
    ) -> Proof | None:
        """With the multiples m of the sums A: at each member, mass*m*body is at most weight*(gap + m*A)."""
        draft, normal = self.steps.prover.draft(goal), self.outer.normal
        for weight, _ in multiples:
            normal(weight)  # a denominator may need cases
        if (sums := self._sums(draft, level, multiples)) is None:
            return None
        whole = level.over(level.weight)
        bound = (normal(goal.inequality()[0]) + added(normal(weight * term) for weight, term in sums)).term
        pairs = tuple((normal(level.mass * weight).term, term) for weight, term in sums)
        if not self._has_mass(draft, level) or not self.steps.ready(
            draft, bound, *(term for pair in pairs for term in pair)
        ):
            return None
        sign = "<" if goal.inequality()[1] == ">" else "<="
        at_member = partial(self._under, by=lambda left: self.within(left, level.space))
        if inner is level:
            if not draft.apply("termwise", pairs, sign, ((bound, whole),), by=at_member):
                return None
        elif sign == "<" or not self._by_tower(draft, level, inner, pairs, bound):
            return None
        low, link = weighted(pairs), relation(A, sign, B * D)
        compared = relation(A, sign, C if bound is ONE else B * C)
        if not self.steps.follows(draft, [compared, relation(C, "==", D)], link, low, bound, whole, level.mass):
            return None
        parts = [(ONE / level.mass, relation(low, sign, bound * level.mass))]
        return draft.close(partial(self.outer.by_squares, parts=parts))

    def _under(self, goal: Goal, by: Solver) -> Proof | None:
        """`by` for what is claimed of each member. Any other goal is routine."""
        claim = goal.conclusion
        if claim.op == "implies":
            return attempt(goal, "suppose", by=by)
        if claim.op != "all" or said_to_be_defined(claim.body):
            return self.steps.routine(goal)
        member = new_index(goal, claim.index)
        inner = partial(self._under, by=by) if claim.body.op == "implies" else by
        return attempt(goal, "fix", member, by=in_turn(self.steps.routine, inner, body_at(claim, member)))

    def _has_mass(self, draft: Draft, level: Level) -> bool:
        whole = level.over(level.weight)
        if level.weight is ONE and level.space[1].op == "range":
            draft.apply("count", whole, by=self.steps.routine)
        elif is_law(level.space[1]) and not draft.have(relation(whole, "==", ONE), self.steps.prover.prove):
            return False
        return draft.have(relation(whole, "==", level.mass), self.steps.routine)

    def _sums(
        self, draft: Draft, level: Level, multiples: list[tuple[Term, Supposition]]
    ) -> list[tuple[Term, Term]] | None:
        """The sums with their multipliers. The draft is given the value of each that the goal does not speak of."""
        sums = []
        for weight, each in (pair for pair in multiples if pair[1].mean is None):
            if each.potential is not None and not draft.apply("telescope", each.potential, by=self.steps.routine):
                return None
            sums.append((weight, each.value if each.potential is None else differences_of(each.potential)))
        for mean in dict.fromkeys(each.mean for _, each in multiples if each.mean is not None):
            other = added(
                self.outer.normal(weight * each.other) for weight, each in multiples if each.mean is mean
            ).term
            value = self.outer.summed(other * mean)
            if (product := add_exchanged(self.steps, draft, value, self.outer.k, ((other, mean),))) is None:
                return None
            sums.append((ONE, product))
        return sums

    def _by_tower(self, draft: Draft, level: Level, inner: Level, pairs: Combination, bound: Term) -> bool:
        """Compare the conditional mean of the combination with the bound."""
        mean, constant, scaled = (
            level.over(weighted(pairs, level.member)),
            level.over(bound),
            ((bound, level.over(ONE)),),
        )
        law = bind("conditional", level.member.name, OUTCOMES, inner.space[1])
        at_outcome = partial(self._under, by=lambda left: self.within(left, level.space))
        chain = [relation(A, "==", B), relation(A, "<=", C), relation(C, "==", D)], relation(B, "<=", D)
        return (
            add_combination(self.steps, draft, mean, pairs)
            and add_combination(self.steps, draft, constant, scaled)
            and draft.apply("tower", law, mean, "<=", constant, by=at_outcome)
            and self.steps.follows(draft, *chain, mean, weighted(pairs), constant, weighted(scaled))
        )
