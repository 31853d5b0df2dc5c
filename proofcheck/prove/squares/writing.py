"""A solution in the kernel's rules. An identity is checked by `parts`, which takes one summand off at a time."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache, reduce
from itertools import groupby

from flint import fmpq

from proofcheck.kernel.algebra.deduction import MAX_BOUNDED_TERMS
from proofcheck.kernel.algebra.rings import factors_of
from proofcheck.kernel.algebra.signs import ANY, NULL, POSITIVE, SPELLED
from proofcheck.kernel.algebra.spelling import written_sum
from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.terms import ONE, TWO, ZERO, Term, rational, relation, total, variable
from proofcheck.prove.plans import EVIDENT, Draft, Plan, is_evident, pairs

from .forms import Form, Powers, Problem, degree, moved, terms_of
from .reading import Derived, Reading
from .solutions import Cases, Cone, Factored, Fork, Part, Plain, Rewritten, Solution, Squares

MAX_DIRECT_PARTS = 12  # with more, the coordinates are given letters of their own
MAX_CHAIN = 30  # a longer sum is taken in halves, to keep the proof shallow
MAX_FACTORED = 24  # terms of a base that is worth writing in factors

Step = Plan | Proof
Summand = tuple[Term, Step]  # with the proof of its sign

_U, _V = variable("u"), variable("v")
SQUARE = Goal((), relation(_U**TWO, ">=", 0))
NULL_PRODUCT = Goal((relation(_U, "==", 0),), relation(_V * _U, ">=", 0))
CANCELLING = {
    ">=": Goal((relation(_U, ">", 0), relation(_U * _V, ">=", 0)), relation(_V, ">=", 0)),
    ">": Goal((relation(_U, ">=", 0), relation(_U * _V, ">", 0)), relation(_V, ">", 0)),
}


def cited(general: Goal, values: dict[str, Term], proof: Step = EVIDENT, reasons: Sequence[Step] = ()) -> Plan:
    """A goal that is word for word an instance. The reasons are for its last conditions; the others are evident."""
    plain = [EVIDENT] * (len(values) + len(general.hypotheses) - len(reasons))
    arguments = (general.hypotheses, general.conclusion, pairs(values))
    return Plan("instance", arguments, (proof, *plain, *reasons, EVIDENT))


def added(summands: Sequence[Summand]) -> Step:
    """The goal's gap is the sum of these. If it is strict, so is the first."""
    if len(summands) > MAX_CHAIN:
        halves = summands[: len(summands) // 2], summands[len(summands) // 2 :]
        summands = [(total([term for term, _ in half]), added(half)) for half in halves]
    step: Step = EVIDENT
    for term, reason in reversed(summands):
        step = Plan("parts", (term,), (reason, step))
    return step


def product(factors: Sequence[Term]) -> Term:
    return reduce(Term.__mul__, [factor for factor in factors if factor is not ONE] or [ONE])


def _multiplied(factors: Sequence[Summand]) -> Summand:
    kept = [(term, reason) for term, reason in factors if term is not ONE] or [(ONE, EVIDENT)]
    terms, reasons = zip(*kept)
    return kept[0] if len(kept) == 1 else (product(terms), Plan("product", (terms,), (EVIDENT, *reasons)))


def _power(base: Term, power: int) -> Term:
    return base if power == 1 or base is ONE else base ** rational(power)


@lru_cache(maxsize=1 << 13)
def _monomial(coordinates: tuple[Term, ...], powers: Powers) -> Term:
    present = [(y, power) for y, power in zip(coordinates, powers) if power]
    return product([_power(y, power) for y, power in present])


def written(form: Form, coordinates: Sequence[Term]) -> Term:
    """With its positive terms first, and of those the highest."""
    own, terms = tuple(coordinates), list(terms_of(form).items())
    ones = [k for k, y in enumerate(own) if y is ONE]
    terms.sort(key=lambda term: (term[1] < 0, [term[0][k] for k in ones]))
    return written_sum([(number, _monomial(own, powers)) for powers, number in terms])


def _null(equation: Term, cofactor: Term) -> Summand:
    return cofactor * equation, cited(NULL_PRODUCT, {"u": equation, "v": cofactor})


class Writer:
    """Proves goals whose gap is a solution's target at some coordinates, where its conditions are evident."""

    def __init__(self, coordinates: Sequence[Term], hypotheses: tuple[Term, ...], letters: Iterator[Term]) -> None:
        self.coordinates, self.hypotheses, self.letters = list(coordinates), hypotheses, letters
        self.is_atomic = all(y is ONE or y.op == "variable" for y in coordinates)

    def term(self, form: Form) -> Term:
        return written(form, self.coordinates)

    def step(self, solution: Solution) -> Step:
        if not self.is_atomic and not _is_short(solution):
            return self._in_cases(Cone(list(solution.problem.ring.gens()), solution))
        match solution:
            case Plain(problem):
                return added([self._plain(problem)])
            case Factored(_, factors, rest):
                known = [it for base, power in factors for it in self._known(base, power, solution.problem)]
                terms, reasons = zip(*known, (self.term(rest.problem.target), self.step(rest)))
                return Plan("product", (terms,), (EVIDENT, *reasons))
            case Squares():
                return self._squares(solution)
            case Rewritten():
                return self._rewritten(solution)
            case Cases(_, tree):
                return self._in_cases(tree)

    # Plain signs

    def _plain(self, problem: Problem) -> Summand:
        """Shown from the coordinates' signs alone, since more hypotheses can hide what fewer make evident."""
        form, problem = problem.target, Problem(problem.target, problem.strict, problem.signs)
        letters = (variable(f"u_{k}") for k in range(problem.size))
        names = self.coordinates if self.is_atomic else [ONE if y is ONE else next(letters) for y in self.coordinates]
        general = _statement(problem, names)
        step = _evidently(problem, names, general.hypotheses)
        if general.hypotheses == self.hypotheses and self.is_atomic:
            return self.term(form), Plan("weaken", (self.hypotheses,), (step,))
        values = {name.name: y for name, y in zip(names, self.coordinates) if name is not ONE}
        return self.term(form), cited(general, values, step)

    def _known(self, base: Form, power: int, problem: Problem) -> list[Summand]:
        if power % 2 == 0 and not problem.strict:
            return [_square(self.term(base), power // 2)]
        if len(base) == 1:
            return [(_power(self.term(base), power), EVIDENT)]
        return [self._plain(Problem(base, problem.strict, problem.signs))] * power

    # Squares

    def _squares(self, solution: Squares) -> Step:
        problem = solution.problem
        nulls = [_null(self.term(e), self.term(q)) for e, q in zip(problem.equations, solution.cofactors) if q]
        identity = added([*self._summands(solution.parts, problem, problem.strict), *nulls])
        if not solution.multiplier:
            return identity
        summands, target = self._summands(solution.multiplier, problem, not problem.strict), self.term(problem.target)
        multiplier = total([term for term, _ in summands])
        general, values = CANCELLING[">" if problem.strict else ">="], {"u": multiplier, "v": target}
        if problem.strict or POSITIVE in problem.signs or problem.norm not in solution.multiplier[0].factors:
            return added([(target, cited(general, values, reasons=[added(summands), identity]))])
        # The multiplier is 0 at the origin, and only there.
        away = cited(general, values, reasons=[added(summands), EVIDENT])
        step: Step = EVIDENT
        for y, sign in zip(self.coordinates, problem.signs):
            relations, cases = (("<", ">", "=="), (away, away)) if sign == ANY else ((">", "<="), (away,))
            step = Plan("split", (y, relations), (EVIDENT, *cases, step))
        return added([(target, Plan("have", (relation(multiplier * target, ">=", 0),), (identity, step)))])

    def _summands(self, parts: list[Part], problem: Problem, strict: bool) -> list[Summand]:
        """A sum over its images for each part. Monomials are gathered into one polynomial."""
        found, monomials = [], problem.ring.constant(0)
        for place, part in enumerate(parts):
            whole = reduce(Form.__mul__, part.factors, part.base**2 * part.weight)
            if len(whole) == 1 and (place or not strict):
                ((powers, number),) = terms_of(whole).items()
                monomials += problem.ring.from_dict({moved(powers, p): number for p in part.images})
                continue
            images = [_part(part, [self.coordinates[k] for k in p]) for p in part.images]
            found.append(images[0] if len(images) == 1 else (total([term for term, _ in images]), added(images)))
        return [*found, self._plain(Problem(monomials, False, problem.signs))] if monomials else found

    def _rewritten(self, solution: Rewritten) -> Step:
        problem, inner = solution.problem, solution.cone.solution
        whole = written(inner.problem.target, [self.term(value) for value in solution.cone.values])
        step = self._cone(solution.cone, {}, [next(self.letters) for _ in solution.cone.values])
        known = [(self.term(solution.lift), EVIDENT), (whole, step)]
        identity = added([_multiplied(known), _null(self.term(problem.equations[0]), self.term(solution.cofactor))])
        values = {"u": self.term(solution.scale), "v": (target := self.term(problem.target))}
        return added([(target, cited(CANCELLING[">" if problem.strict else ">="], values, reasons=[identity]))])

    # Cases

    def _in_cases(self, tree: Fork | Cone) -> Step:
        """Each new coordinate gets a letter, unless it is the same variable, or 1, in every case."""
        columns = [{self.term(value) for value in column} for column in zip(*(it.values for it in _cones(tree)))]
        kept = [column.pop() if len(column) == 1 else ZERO for column in columns]
        return self._cases(tree, {}, [y if y is ONE or y.op == "variable" else next(self.letters) for y in kept])

    def _cases(self, tree: Fork | Cone, proved: dict[Solution, tuple[Goal, Proof]], names: list[Term]) -> Step:
        if isinstance(tree, Cone):
            return self._cone(tree, proved, names)
        below, above = (self._cases(branch, proved, names) for branch in (tree.below, tree.above))
        return Plan("split", (self.term(tree.form), ("<=", ">=")), (EVIDENT, below, above))

    def _cone(self, cone: Cone, proved: dict[Solution, tuple[Goal, Proof]], names: list[Term]) -> Step:
        """The smaller problem is proved once, in letters of its own."""
        values, problem = [self.term(value) for value in cone.values], cone.solution.problem
        if cone.solution not in proved:
            general = _statement(problem, names)
            step = Writer(names, general.hypotheses, self.letters).step(cone.solution)
            proved[cone.solution] = general, Draft(general, step).finish()
        general, proof = proved[cone.solution]
        instance = cited(general, {name.name: value for name, value in zip(names, values) if name is not ONE}, proof)
        # All cases check their identities under the same hypotheses, so that they share the gap's normal form.
        same = Plan("weaken", (self.hypotheses,), (EVIDENT,))
        return Plan("parts", (written(problem.target, values),), (instance, same))


def _cones(tree: Fork | Cone) -> list[Cone]:
    return [tree] if isinstance(tree, Cone) else _cones(tree.below) + _cones(tree.above)


def _is_short(solution: Solution) -> bool:
    match solution:
        case Plain(problem):
            return len(problem.target) <= MAX_DIRECT_PARTS
        case Factored(_, _, rest):
            return _is_short(rest)
        case Squares(_, multiplier, parts):
            return not multiplier and len(parts) <= MAX_DIRECT_PARTS
    return False


def _statement(problem: Problem, names: list[Term]) -> Goal:
    signed = [relation(y, SPELLED[sign], 0) for y, sign in zip(names, problem.signs) if sign != ANY and y is not ONE]
    sides = [relation(written(side.form, names), ">" if side.strict else ">=", 0) for side in problem.sides]
    equations = [relation(written(equation, names), "==", 0) for equation in problem.equations]
    claim = relation(written(problem.target, names), ">" if problem.strict else ">=", 0)
    return Goal(tuple(dict.fromkeys([*signed, *sides, *equations])), claim)


def _evidently(problem: Problem, names: list[Term], hypotheses: tuple[Term, ...]) -> Step:
    """The kernel factors what it is asked about, and a^3 + b^3 has a factor that is not plain. Then it gets halves."""
    form, sign = problem.target, ">" if problem.strict else ">="
    is_short = len(form) <= MAX_BOUNDED_TERMS
    if len(form) <= 1 or is_short and is_evident(Goal(hypotheses, relation(written(form, names), sign, 0))):
        return EVIDENT
    terms = list(terms_of(form).items())
    if problem.strict:
        terms.sort(key=lambda term: not problem.is_plainly_positive(problem.ring.term(1, term[0])))
    first = problem.ring.from_dict(dict(terms[: len(terms) // 2]))
    halves = Problem(first, problem.strict, problem.signs), Problem(form - first, False, problem.signs)
    return added([(written(half.target, names), _evidently(half, names, hypotheses)) for half in halves])


def _square(base: Term, power: int = 1) -> Summand:
    """The kernel would factor a long square to find its sign."""
    if power > 1 or base.size < 8:
        return _power(base, 2 * power), EVIDENT
    return base**TWO, cited(SQUARE, {"u": base})


def _part(part: Part, coordinates: list[Term]) -> Summand:
    number, bases = factors_of(part.base) if 1 < len(part.base) <= MAX_FACTORED else (fmpq(1), [(part.base, 1)])
    alone = reduce(Form.__mul__, (it for it in part.factors if len(it) == 1), part.base**0)
    alone = reduce(Form.__mul__, (base ** (2 * power) for base, power in bases if len(base) == 1), alone)
    ((powers, scale),) = terms_of(alone).items()
    factors: list[Summand] = [(rational(part.weight * number**2 * scale), EVIDENT)]
    factors += [(_power(y, power), EVIDENT) for y, power in zip(coordinates, powers) if power]
    for side, same in groupby(it for it in part.factors if len(it) > 1):
        factors.append((_power(written(side, coordinates), len(list(same))), EVIDENT))
    factors += [_square(written(base, coordinates), power) for base, power in bases if len(base) > 1]
    return _multiplied(factors)


# From the goal to the problem


def proof_of(goal: Goal, reading: Reading, solution: Solution, taken: frozenset[str]) -> Step:
    """For a goal whose gap is the polynomial that was read. The `taken` names are not used for new letters."""
    unknowns, problem = reading.unknowns, solution.problem
    coordinates = [written(form, unknowns) for form in reading.coordinates]
    is_idle = not problem.sides and not problem.equations
    needed = [(_link(it, unknowns), it) for it in reading.facts if not is_idle or _is_coordinate(it, reading)]
    missing = [(link, fact) for link, fact in needed if not is_evident(Goal(goal.hypotheses, link))]
    writer = Writer(coordinates, goal.hypotheses, _letters(taken))
    step = _lifted(reading, writer.step(solution), writer.term(problem.target))
    for link, fact in reversed(missing):
        step = Plan("have", (link,), (_derivation(fact, reading), step))
    return step


def _letters(taken: frozenset[str]) -> Iterator[Term]:
    rounds = (letter + (f"_{k}" if k else "") for k in range(10_000) for letter in "uvwpqrst")
    return (variable(name) for name in rounds if name not in taken)


def _link(fact: Derived, unknowns: list[Term]) -> Term:
    return relation(written(fact.form, unknowns), SPELLED[fact.signs], 0)


def _is_coordinate(fact: Derived, reading: Reading) -> bool:
    return degree(fact.form) == 1 and any((fact.form % form).is_zero() for form in reading.coordinates)


def _nulls(derived: Derived, reading: Reading, sign: int) -> list[Summand]:
    used = ((e, q) for e, q in zip(reading.equations, derived.cofactors) if q)
    return [_null(written(e, reading.unknowns), written(q * sign, reading.unknowns)) for e, q in used]


def _derivation(fact: Derived, reading: Reading) -> Step:
    unknowns = reading.unknowns
    if fact.signs != NULL:
        own = _multiplied([(written(form, unknowns), EVIDENT) for form in (fact.scale, fact.origin)])
        return added([own, *_nulls(fact, reading, 1)])
    term = written(fact.form, unknowns)
    step: Step = EVIDENT
    for sign, symbol in ((1, ">="), (-1, "<=")):
        step = Plan("have", (relation(term, symbol, ZERO),), (added(_nulls(fact, reading, sign)), step))
    return step


def _lifted(reading: Reading, step: Step, whole: Term) -> Step:
    """From the problem's target back to the polynomial, which differs from it by the equations that were used up."""
    target = reading.target
    if nulls := _nulls(target, reading, -1):
        step = added([(whole, step), *nulls])
    if (scale := written(target.scale, reading.unknowns)) is ONE:
        return step
    origin = written(target.origin, reading.unknowns)
    return added([(origin, cited(CANCELLING[SPELLED[target.signs]], {"u": scale, "v": origin}, reasons=[step]))])
