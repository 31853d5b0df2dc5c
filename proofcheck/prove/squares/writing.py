"""A solution in the kernel's rules. An identity is checked by `parts`, which takes one summand off at a time."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby

from flint import fmpq

from proofcheck.kernel.algebra.rings import factors_of
from proofcheck.kernel.algebra.signs import ANY, POSITIVE
from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.terms import ONE, ZERO, Term, rational, relation, substitute
from proofcheck.prove.plans import EVIDENT, Draft, Plan

from .forms import Form, Permutation, Problem, content, degree, permuted, terms_of
from .solutions import Cases, Cone, Factored, Fork, Part, Piece, Plain, Rewritten, Solution, Squares
from .summands import (
    Step,
    Summand,
    added,
    cited,
    divided,
    multiplied,
    null,
    plain,
    power,
    square,
    statement,
    summed,
    written,
)

MAX_DIRECT_TERMS = 12  # with more, coordinates that are not variables get letters of their own
MAX_FACTORED = 24  # terms of a base that is worth writing in factors

Proved = dict[Solution, tuple[Goal, Proof]]


class Writer:
    """Proves goals whose gap is a solution's target at some coordinates, where its conditions are evident."""

    def __init__(self, coordinates: Sequence[Term], hypotheses: tuple[Term, ...], letters: Iterator[Term]) -> None:
        self.coordinates, self.hypotheses, self.letters = list(coordinates), hypotheses, letters

    def term(self, form: Form) -> Term:
        return written(form, self.coordinates)

    def step(self, solution: Solution) -> Step:
        if not all(y is ONE or y.op == "variable" for y in self.coordinates) and not _is_short(solution):
            return self._in_cases(Cone(list(solution.problem.ring.gens()), solution))
        match solution:
            case Plain(problem):
                return added([plain(problem, self.coordinates)])
            case Factored():
                return self._factored(solution)
            case Squares():
                return self._squares(solution)
            case Rewritten():
                return self._rewritten(solution)
            case Cases(_, tree):
                return self._in_cases(tree)

    def _factored(self, solution: Factored) -> Step:
        problem, factors = solution.problem, list[Summand]()
        for base, times in solution.factors:
            if len(base) == 1:
                factors.append((power(self.term(base), times), EVIDENT))
            elif times % 2 == 0 and not problem.strict:
                factors.append(square(self.term(base), times // 2))
            else:
                factors += [plain(Problem(base, problem.strict, problem.signs), self.coordinates)] * times
        return added([multiplied([*factors, (self.term(solution.rest.problem.target), self.step(solution.rest))])])

    def _rewritten(self, solution: Rewritten) -> Step:
        problem, scale = solution.problem, solution.scale
        identity = added([*map(self._piece, solution.pieces), *self._nulls(problem, solution.cofactors)])
        if scale.problem.target == 1:
            return identity
        multiplier = self.term(scale.problem.target), self.step(scale)
        if problem.strict:  # all that is asked of it is then that it is not negative
            multiplier = multiplier[0], Plan("have", (relation(multiplier[0], ">", 0),), (multiplier[1], EVIDENT))
        return added([divided(multiplier, self.term(problem.target), problem.strict, identity)])

    def _piece(self, piece: Piece) -> Summand:
        target, factors = piece.solution.problem.target, [(self.term(factor), EVIDENT) for factor in piece.factors]
        if piece.values is None:
            return multiplied([*factors, (self.term(target), self.step(piece.solution))])
        step = self._cone(Cone(piece.values, piece.solution), {}, [next(self.letters) for _ in piece.values])
        return multiplied([*factors, (written(target, [self.term(value) for value in piece.values]), step)])

    def _nulls(self, problem: Problem, cofactors: list[Form]) -> list[Summand]:
        return [null(self.term(e), self.term(q)) for e, q in zip(problem.equations, cofactors) if q]

    # Squares

    def _squares(self, solution: Squares) -> Step:
        problem = solution.problem
        witness = problem.signs.index(POSITIVE) if POSITIVE in problem.signs else None
        identity = added([*self._sums(solution.parts, problem, witness), *self._nulls(problem, solution.cofactors)])
        if not solution.multiplier:
            return identity
        multiplier, target = summed(self._sums(solution.multiplier, problem, witness)), self.term(problem.target)
        if problem.strict or witness is not None or problem.norm not in solution.multiplier[0].sides:
            return added([divided(multiplier, target, problem.strict, identity)])
        # The multiplier is 0 at the origin, and only there.
        step: Step = EVIDENT
        for k, (y, sign) in enumerate(zip(self.coordinates, problem.signs)):
            _, away = divided(summed(self._sums(solution.multiplier, problem, k)), target, False, EVIDENT)
            relations, cases = (("<", ">", "=="), (away, away)) if sign == ANY else ((">", "<="), (away,))
            step = Plan("split", (y, relations), (EVIDENT, *cases, step))
        return added([(target, Plan("have", (relation(multiplier[0] * target, ">=", 0),), (identity, step)))])

    def _sums(self, parts: list[Part], problem: Problem, witness: int | None) -> list[Summand]:
        """The witness is a coordinate that is not 0, for which the norm is positive."""
        return [summed([self._image(part, p, problem, witness) for p in part.images]) for part in parts]

    def _side(self, side: Form, times: int, problem: Problem, witness: int | None) -> Summand:
        term: Term = self.term(side)
        reason: Step = EVIDENT
        if side == problem.norm and witness is not None and len(side) > 1:
            own = problem.ring.gen(witness) ** degree(side)
            reason = added(
                [(self.term(own), EVIDENT), plain(Problem(side - own, False, problem.signs), self.coordinates)]
            )
        return (power(term, times), multiplied([(term, reason)] * times)[1])

    def _image(self, part: Part, p: Permutation, problem: Problem, witness: int | None) -> Summand:
        """A number, a monomial, a plain polynomial, the sides, and the square in factors."""
        if not part.coefficient:
            return ZERO, EVIDENT
        turned = [self.coordinates[k] for k in p]
        number, bases = factors_of(part.base) if 1 < len(part.base) <= MAX_FACTORED else (fmpq(1), [(part.base, 1)])
        coefficient = permuted(part.coefficient, p) * number**2
        common = coefficient.term_content() * content(coefficient)
        if len(part.base) == 1 and not part.sides and len(coefficient) > 1:
            common **= 0
        ((powers, weight),) = terms_of(common).items()
        factors: list[Summand] = [(rational(weight), EVIDENT)]
        factors += [(power(y, k), EVIDENT) for y, k in zip(self.coordinates, powers) if k]
        if len(coefficient) > 1:
            factors.append(plain(Problem(coefficient / common, False, problem.signs), self.coordinates))
        for side, same in groupby(part.sides):
            factors.append(self._side(permuted(side, p), len(list(same)), problem, witness))
        return multiplied([*factors, *(square(written(base, turned), times) for base, times in bases if len(base) > 1)])

    # Cases

    def _in_cases(self, tree: Fork | Cone) -> Step:
        """Each new coordinate gets a letter, unless it is the same variable, or 1, in every case."""
        columns = [{self.term(value) for value in column} for column in zip(*(it.values for it in _cones(tree)))]
        kept = [column.pop() if len(column) == 1 else ZERO for column in columns]
        return self._cases(tree, {}, [y if y is ONE or y.op == "variable" else next(self.letters) for y in kept])

    def _cases(self, tree: Fork | Cone, proved: Proved, names: list[Term]) -> Step:
        if isinstance(tree, Cone):
            return self._cone(tree, proved, names)
        below, above = (self._cases(branch, proved, names) for branch in (tree.below, tree.above))
        return Plan("split", (self.term(tree.form), ("<=", ">=")), (EVIDENT, below, above))

    def _cone(self, cone: Cone, proved: Proved, names: list[Term]) -> Step:
        """The smaller problem is proved once, in letters of its own."""
        values, problem = [self.term(value) for value in cone.values], cone.solution.problem
        if cone.solution not in proved:
            general = statement(problem, names)
            step = Writer(names, general.hypotheses, self.letters).step(cone.solution)
            proved[cone.solution] = general, Draft(general, step).finish()
        general, proof = proved[cone.solution]
        at = {name.name: value for name, value in zip(names, values) if name is not ONE}
        # All cases check their identities under the same hypotheses, so that they share the gap's normal form.
        same = Plan("weaken", (self.hypotheses,), (EVIDENT,))
        return Plan("parts", (substitute(general.conclusion.left, at),), (cited(general, at, proof), same))


def _cones(tree: Fork | Cone) -> list[Cone]:
    return [tree] if isinstance(tree, Cone) else _cones(tree.below) + _cones(tree.above)


def _is_short(solution: Solution) -> bool:
    match solution:
        case Plain(problem):
            return len(problem.target) <= MAX_DIRECT_TERMS
        case Factored(_, _, rest):
            return _is_short(rest)
        case Squares(_, multiplier, parts):
            return not multiplier and sum(len(it.coefficient) + len(it.base) - 1 for it in parts) <= MAX_DIRECT_TERMS
    return False
