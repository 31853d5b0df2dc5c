"""The search for one goal with vectors or functions: settle the signs that it needs, then look for multipliers."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from proofcheck.kernel.algebra.normal import SignNeeded
from proofcheck.kernel.algebra.polynomials import factor
from proofcheck.kernel.algebra.signs import ALLOWED, ANY, NON_ZERO, NULL, SINGLE, SPELLED, STRICT
from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal, said_to_be_defined
from proofcheck.kernel.language.terms import FALSE, ZERO, Term, bind, call, relation, subterms
from proofcheck.kernel.translation.surroundings import OUTCOMES
from proofcheck.kernel.translation.vectors import COORDINATES, is_property
from proofcheck.prove.plans import Draft, attempt
from proofcheck.prove.probability.shapes import is_law
from proofcheck.prove.sums.prover import Prover
from proofcheck.prove.sums.shapes import Space, families_in

from .coordinates import coordinate_in, has_vectors, hopeful, is_average, is_ours
from .exchanges import exchange_means
from .gram import Gram, functions_in, grams
from .means import Averaging
from .setting import Setting
from .signs import note_signs
from .steps import A, B, C, Steps, evidently, first_proof, in_turn

MAX_DEPTH = 6  # of nested cases
MAX_GOALS = 80


class Search:
    def __init__(self, prover: Prover) -> None:
        self.prover, self.steps, self.goals = prover, Steps(prover), 0
        self.entered: list[Space] = []  # the sums and means within which the present goal stands

    def prove(self, goal: Goal, depth: int = 0) -> Proof | None:
        self.goals += 1
        self.prover.work += 10  # each may solve a programme
        if depth > MAX_DEPTH or self.goals > MAX_GOALS or self.prover.exhausted:
            return None
        if hopeful(goal.hypotheses).impossible:
            return self.steps.absurd(goal)
        draft = self.prover.draft(goal)
        try:
            return self._directly(draft, depth)
        except SignNeeded as need:
            return draft.close(partial(self._with_sign, need=need, depth=depth + 1))

    def _with_sign(self, goal: Goal, need: SignNeeded, depth: int) -> Proof | None:
        """Prove the sign that is wanted, or else go through the cases."""
        context, poly = hopeful(goal.hypotheses), need.poly
        if need.wanted == NON_ZERO:
            poly = next((base for base, _ in factor(poly)[1] if context.sign(base) not in STRICT), poly)
        term, open_signs, deeper = poly.term, context.sign(poly), partial(self.prove, depth=depth)
        wanted = [">=", "<="] if need.wanted == ANY else [SPELLED[need.wanted]] if need.wanted & NULL else [">", "<"]
        is_deep = is_ours(Goal(goal.hypotheses, relation(term, ">", ZERO))) and need.wanted != ANY

        def by(left: Goal) -> Proof | None:
            return self.steps.routine(left) or (deeper(left) if is_deep else None)

        for sign in wanted:
            draft = self.prover.draft(goal)
            if ALLOWED[sign] & open_signs and draft.have(relation(term, sign, ZERO), by):
                return draft.close(deeper)
        cases = (">=", "<=") if need.wanted == ANY else tuple(SPELLED[sign] for sign in SINGLE)
        return self._by_cases(goal, term, cases, depth)

    def _by_cases(self, goal: Goal, term: Term, cases: tuple[str, ...], depth: int) -> Proof | None:
        each = in_turn(self.steps.routine, partial(self.prove, depth=depth), goal.conclusion)
        return attempt(goal, "split", term, cases, by=each)

    def setting(self, draft: Draft, about: Sequence[Term] = (), far: bool = False) -> Setting:
        """With what follows from a function's being both convex and smooth."""
        for member in (h for h in draft.goal.hypotheses if h.op == "member" and is_law(h.right)):
            draft.have(call("member", member.left, OUTCOMES), self.prover.plainly)
        setting = Setting(self.steps, draft, about, far)
        before = draft.goal
        for function in functions_in(setting):
            function.order_curvatures(draft)
            function.note_quadratic(draft)
            function.note_slopes(draft)
        return setting if draft.goal == before else Setting(self.steps, draft, about, far)

    def _directly(self, draft: Draft, depth: int) -> Proof | None:
        conclusion = draft.goal.conclusion
        note_signs(self.steps, draft)
        if said_to_be_defined(conclusion):
            hopeful(draft.goal.hypotheses).normal(conclusion.left)
            return draft.close(self.steps.routine)
        if hopeful(draft.goal.hypotheses).impossible:
            return draft.close(self.steps.absurd)
        if conclusion.sign == "==" and (proof := draft.close(partial(self._at_a_coordinate, depth=depth))):
            return proof
        exchange_means(self.steps, draft)
        pristine = draft.fork()
        setting = self.setting(draft)
        if proof := self._in(setting):
            return proof
        averaging = Averaging(setting, pristine, self.setting, partial(self._within, depth=depth + 1))
        if proof := first_proof([partial(averaging.prove, self.entered), partial(self._squared, setting, depth)]):
            return proof
        if setting.has_far and (proof := self._in(self.setting(draft.fork(), far=True))):
            return proof
        for function in functions_in(setting):
            bounds = [h for h in draft.goal.hypotheses if h.op == "all" and h.domain is function.clauses[0].domain]
            is_bounded = any(not is_property(h) and function.name in families_in(h) for h in bounds)
            if is_bounded and (proof := self._in(self.setting(draft.fork(), function.after_descent()))):
                return proof
            if (term := function.unordered_pair()) is not None:
                return draft.close(partial(self._in_order, term=term, depth=depth + 1))
        return self._by_contradiction(draft) if depth or not is_ours(draft.goal) else None

    def _in_order(self, goal: Goal, term: Term, depth: int) -> Proof | None:
        """Settle the sign of the difference of two points, which may take the geometry of vectors."""
        deeper = partial(self.prove, depth=depth)
        for sign in (">=", "<=") if has_vectors(term) else ():
            if (draft := self.prover.draft(goal)).have(relation(term, sign, ZERO), deeper):
                return draft.close(deeper)
        return self._by_cases(goal, term, (">=", "<=") if "=" in goal.conclusion.sign else ("<", "==", ">"), depth)

    def _squared(self, setting: Setting, depth: int) -> Proof | None:
        """The norm of a sum or of a mean is bounded through its square."""
        goal = setting.draft.goal
        if goal.conclusion.sign == "==" or not any(map(is_average, subterms(goal.conclusion))):
            return None
        if (high := Gram(setting, []).greater_side(goal.conclusion)) is None:
            return None
        low, deeper = high - setting.reduced(goal.inequality()[0]), partial(self.prove, depth=depth + 1)

        def sign(left: Goal) -> Proof | None:
            return self.steps.routine(left) or deeper(left)

        squared = partial(setting.through_squares, low=low.term, high=high.term, by=deeper, sign_by=sign)
        return setting.draft.close(squared)

    def _by_contradiction(self, draft: Draft) -> Proof | None:
        """A case may be one that the hypotheses rule out."""
        if not draft.have(FALSE, lambda goal: self._in(self.setting(self.prover.draft(goal)))):
            return None
        return draft.close(evidently)

    def _at_a_coordinate(self, goal: Goal, depth: int) -> Proof | None:
        """Two vectors are equal, by the equations between vectors or because their difference has the norm 0."""
        if (k := coordinate_in(goal)) is None:
            return None
        left, right = goal.conclusion.sides
        square, draft = bind("sum", k.name, COORDINATES, (left - right) ** 2), self.prover.draft(goal)
        if not draft.have(relation(square, "<=", ZERO), partial(self.prove, depth=depth + 1)):
            return None
        bounds = [relation((A - B) ** 2, "<=", C), relation(C, "<=", ZERO)]
        draft.apply("one_term", square, k, by=self.steps.routine)
        return draft.close(lambda last: self.steps.infer(last, bounds, relation(A, "==", B), left, right, square))

    def _within(self, goal: Goal, space: Space, depth: int) -> Proof | None:
        self.entered.append(space)
        try:
            return self.prove(goal, depth)
        finally:
            self.entered.pop()

    def _in(self, setting: Setting) -> Proof | None:
        """With each choice of what counts as a parameter."""
        is_equation = setting.draft.goal.conclusion.sign == "=="
        solvers = (partial(setting.both_ways, by=gram.prove) if is_equation else gram.prove for gram in grams(setting))
        return first_proof(partial(setting.draft.close, solver) for solver in solvers)
