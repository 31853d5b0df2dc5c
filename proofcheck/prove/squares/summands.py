"""Forms as terms, and sums and products of terms whose signs are known, each with the kernel's steps that show it."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache, reduce
from itertools import count

from proofcheck.kernel.algebra.deduction import MAX_BOUNDED_TERMS
from proofcheck.kernel.algebra.signs import ANY, SPELLED
from proofcheck.kernel.algebra.spelling import written_sum
from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.terms import ONE, TWO, Term, rational, relation, substitute, total, variable
from proofcheck.prove.plans import EVIDENT, Plan, is_evident, pairs

from .forms import Form, Powers, Problem, terms_of

MAX_CHAIN = 30  # a longer sum is taken in halves, to keep the proof shallow

Step = Plan | Proof
Summand = tuple[Term, Step]  # with the proof of its sign

# Small facts that are cited for long terms, which the kernel would otherwise factor.
_U, _V = variable("u"), variable("v")
SQUARE = Goal((), relation(_U**TWO, ">=", 0))
NULL_PRODUCT = Goal((relation(_U, "==", 0),), relation(_V * _U, ">=", 0))
CANCELLING = {
    False: Goal((relation(_U, ">", 0), relation(_U * _V, ">=", 0)), relation(_V, ">=", 0)),
    True: Goal((relation(_U, ">=", 0), relation(_U * _V, ">", 0)), relation(_V, ">", 0)),
}


# Terms


def product(factors: Sequence[Term]) -> Term:
    return reduce(Term.__mul__, [factor for factor in factors if factor is not ONE] or [ONE])


def power(base: Term, exponent: int) -> Term:
    return base if exponent == 1 or base is ONE else base ** rational(exponent)


@lru_cache(maxsize=1 << 13)
def _monomial(coordinates: tuple[Term, ...], powers: Powers) -> Term:
    return product([power(y, exponent) for y, exponent in zip(coordinates, powers) if exponent])


def written(form: Form, coordinates: Sequence[Term]) -> Term:
    """With its positive terms first, and of those the highest."""
    own, terms = tuple(coordinates), list(terms_of(form).items())
    ones = [k for k, y in enumerate(own) if y is ONE]
    terms.sort(key=lambda term: (term[1] < 0, [term[0][k] for k in ones]))
    return written_sum([(number, _monomial(own, powers)) for powers, number in terms])


def statement(problem: Problem, names: Sequence[Term]) -> Goal:
    """The problem, with variables or 1 for its coordinates."""
    signed = [relation(y, SPELLED[sign], 0) for y, sign in zip(names, problem.signs) if sign != ANY and y is not ONE]
    sides = [relation(written(side.form, names), ">" if side.strict else ">=", 0) for side in problem.sides]
    equations = [relation(written(equation, names), "==", 0) for equation in problem.equations]
    claim = relation(written(problem.target, names), ">" if problem.strict else ">=", 0)
    return Goal(tuple(dict.fromkeys([*signed, *sides, *equations])), claim)


# Steps


def cited(general: Goal, values: dict[str, Term], proof: Step = EVIDENT, reasons: Sequence[Step] = ()) -> Plan:
    """For a goal that is word for word an instance. The reasons are for its last conditions; the others are evident."""
    evident = [EVIDENT] * (len(values) + len(general.hypotheses) - len(reasons))
    arguments = (general.hypotheses, general.conclusion, pairs(values))
    return Plan("instance", arguments, (proof, *evident, *reasons, EVIDENT))


def added(summands: Sequence[Summand]) -> Step:
    """For a goal whose gap is the sum of these. If it is strict, so is the first."""
    if len(summands) > MAX_CHAIN:
        summands = [summed(summands[: len(summands) // 2]), summed(summands[len(summands) // 2 :])]
    step: Step = EVIDENT
    for term, reason in reversed(summands):
        step = Plan("parts", (term,), (reason, step))
    return step


def summed(summands: Sequence[Summand]) -> Summand:
    return summands[0] if len(summands) == 1 else (total([term for term, _ in summands]), added(summands))


def multiplied(factors: Sequence[Summand]) -> Summand:
    kept = [(term, reason) for term, reason in factors if term is not ONE] or [(ONE, EVIDENT)]
    terms, reasons = zip(*kept)
    return kept[0] if len(kept) == 1 else (product(terms), Plan("product", (terms,), (EVIDENT, *reasons)))


def divided(multiplier: Summand, target: Term, strict: bool, whole: Step) -> Summand:
    """The target has the sign that `whole` shows its multiple to have."""
    term, reason = multiplier
    return target, cited(CANCELLING[strict], {"u": term, "v": target}, reasons=[reason, whole])


def null(equation: Term, cofactor: Term) -> Summand:
    return cofactor * equation, cited(NULL_PRODUCT, {"u": equation, "v": cofactor})


def square(base: Term, times: int = 1) -> Summand:
    if times > 1 or base.size < 8:
        return power(base, 2 * times), EVIDENT
    return base**TWO, cited(SQUARE, {"u": base})


def plain(problem: Problem, coordinates: Sequence[Term]) -> Summand:
    """A target with no negative term. It is shown from the coordinates' signs, which other hypotheses can obscure."""
    letters, problem = (variable(f"u_{k}") for k in count()), Problem(problem.target, problem.strict, problem.signs)
    is_atomic = all(y is ONE or y.op == "variable" for y in coordinates)
    names = [y if is_atomic or y is ONE else next(letters) for y in coordinates]
    general = statement(problem, names)
    values = {name.name: y for name, y in zip(names, coordinates) if name is not ONE}
    step = cited(general, values, _in_pieces(problem, names, general.hypotheses))
    return substitute(general.conclusion.left, values), step


def _in_pieces(problem: Problem, names: list[Term], hypotheses: tuple[Term, ...]) -> Step:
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
    return added([(written(half.target, names), _in_pieces(half, names, hypotheses)) for half in halves])
