"""The value of an integral over an interval."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from proofcheck.kernel.algebra.context import Context, context_of
from proofcheck.kernel.algebra.polynomials import Poly
from proofcheck.kernel.algebra.ratios import Ratio
from proofcheck.kernel.algebra.signs import NON_NEGATIVE, NON_POSITIVE, POSITIVE
from proofcheck.kernel.errors import Rejected, require
from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal, defined
from proofcheck.kernel.language.functions import exp
from proofcheck.kernel.language.operators import INFINITE
from proofcheck.kernel.language.terms import (
    FALSE,
    MINUS_OO,
    ONE,
    OO,
    PI,
    ZERO,
    Term,
    bind,
    interval,
    is_scalar,
    relation,
    substitute,
    subterms,
    variable,
)
from proofcheck.kernel.rules.classical import formulas
from proofcheck.kernel.rules.sums import weighted
from proofcheck.prove.plans import EVIDENT, attempt
from proofcheck.prove.sums.prover import new_index
from proofcheck.symbolic.simplify import build
from proofcheck.symbolic.solve import zeros

from .antiderivatives import antiderivative
from .bodies import explicit_body
from .convergence import show_convergence
from .forms import Forms
from .work import Region, SignChanges, Work

MAX_QUARTER_TURNS = 16


def interior(term: Term) -> Term:
    return bind("integral", term.index, interval(term.domain.lower, term.domain.upper), term.body)


def before(work: Work, a: Term, b: Term) -> bool:
    """Whether a < b, for ends that may be infinite."""
    return a is MINUS_OO or b is OO if INFINITE in (a.sort, b.sort) else work.order(a, b)


def _of_no_member(work: Work, goal: Goal) -> Proof | None:
    if goal.conclusion.op == "all":
        return attempt(goal, "fix", new_index(goal, goal.conclusion.index), by=partial(_of_no_member, work))
    draft = work.prover.draft(goal)
    return draft.finish(EVIDENT) if draft.have(FALSE, work.solve) else work.solve(goal)


def integral_value(work: Work, term: Term) -> Term:
    is_empty = not before(work, *term.domain.args)
    if (inner := interior(term)) is not term:
        work.value(inner)
        work.use("split_interval", term, None, 1)
        return inner
    if is_empty:  # so its body is 0 at every member
        require(work.draft.apply("comparison", term, (), (), None, by=partial(_of_no_member, work)), "it is not empty")
        return ZERO
    region = Region(work, term, term.domain)
    try:
        if (body := explicit_body(region)) is not region.body:
            return _combined(work, term, ((ONE, region.with_body(body)),))
        if step := next((part for part in subterms(region.normal(body).term) if _is_step(part, region)), None):
            return in_pieces(work, term, _next_step(region, step))
    except SignChanges as change:
        return in_pieces(work, term, inner_zero(region, change.poly))
    for method in (_directly, _by_substitution):
        with work.trying():
            return method(region)
    for primitive in proposed_antiderivatives(region):
        with work.trying():
            return by_antiderivative(region, primitive)
    raise Rejected("no closed form was found")


def _directly(region: Region) -> Term:
    with region.work.trying():
        return by_antiderivative(region, own_antiderivative(region))
    return _by_classical_formulas(region)


def _combined(work: Work, term: Term, combination: tuple[tuple[Term, Term], ...]) -> Term:
    for _, part in combination:
        work.value(part)
    work.use("comparison", term, combination, combination, None)
    return weighted(combination)


# Pieces


def zeros_of(region: Region, poly: Poly) -> list[Term]:
    """Points at which it may be 0."""
    found = []
    with suppress(Rejected):
        found += zeros(context_of(region.hypotheses), poly, region.x.name)
    if any(part.op in ("sin", "cos") for part in subterms(poly.term)):
        turns = sorted(range(-MAX_QUARTER_TURNS, MAX_QUARTER_TURNS + 1), key=abs)
        for point in (PI * n / 4 for n in turns):
            with suppress(Rejected):
                found += [point] if Forms(region.work.context, region.x).at(Ratio(poly), point).is_zero else []
    return found


def inner_zero(region: Region, poly: Poly) -> Term:
    work, (a, b) = region.work, region.domain.args
    for point in zeros_of(region, poly):
        with suppress(Rejected):
            point = work.normal(point).term
            if before(work, a, point) and before(work, point, b):
                return point
    raise Rejected("the sign changes at an unknown point")


def _is_step(part: Term, region: Region) -> bool:
    return part.op == "floor" and region.x.name in part.free


def _next_step(region: Region, floor: Term) -> Term:
    """Of a floor that rises."""
    require(not region.binder.free and region.domain.upper is not OO, "the steps cannot be listed")
    level = substitute(floor, {region.x.name: region.domain.lower}) + 1
    return inner_zero(region, region.normal(floor.argument - level).top)


def in_pieces(work: Work, term: Term, cut: Term) -> Term:
    pieces = work.gives("split_interval", term, cut, 1).right
    for piece in pieces.args:
        work.value(piece)
    work.use("split_interval", term, cut, 1)
    return pieces


# Antiderivatives


def own_antiderivative(region: Region) -> Term:
    return region.signed(lambda context: antiderivative(Forms(context, region.x), context.normal(region.body)))


def proposed_antiderivatives(region: Region) -> Iterator[Term]:
    if region.work.hasty or region.work.prover.exhausted or not is_scalar(region.body):
        return
    from .proposals import antiderivatives

    context = context_of(region.hypotheses)
    positive = frozenset(x for x in region.body.free if context.has_sign(context.normal(variable(x)), POSITIVE))
    has_kink = any(part.op in ("abs", "min", "max") for part in subterms(region.body))
    yield from antiderivatives(region.normal(region.body).term if has_kink else region.body, region.x.name, positive)


def by_antiderivative(region: Region, primitive: Term) -> Term:
    work, term, f = region.work, region.binder, region.normal(region.body)
    context = context_of(region.hypotheses)
    primitive = region.in_index(primitive)
    change = work.gives("antiderivative", term, primitive, None).right
    for end in change.args:
        work.value(end)
    sign = ">=" if context.has_sign(f, NON_NEGATIVE) else "<=" if context.has_sign(f, NON_POSITIVE) else None
    if sign is None:
        with work.trying():
            show_convergence(work, term)
        if defined(term) not in work.draft.goal.hypotheses:
            sign = next((sign for sign in (">=", "<=") if region.holds(relation(region.body, sign, ZERO))), None)
            require(sign is not None, "it is not known to be integrable")
    work.use("antiderivative", term, primitive, sign)
    return change


# The classical integrals


def _gamma_parameters(forms: Forms, f: Ratio) -> list[Ratio]:
    """For f = c x^(s - 1) exp(-r x^p), x f'/f is s - 1 - r p x^p."""
    g = forms.x * forms.growth(f)
    h = forms.x * forms.slope(g)
    p = forms.over(forms.x * forms.slope(h), h)
    return [g - forms.over(h, p) + Ratio.ONE, forms.over(-h, p * p * forms.context.power(forms.x, p)), p]


def _beta_parameters(forms: Forms, f: Ratio) -> list[Ratio]:
    """For f = c x^(s - 1) (1 - x)^(t - 1), x (1 - x) f'/f is (s - 1) (1 - x) - (t - 1) x."""
    line = forms.x * (Ratio.ONE - forms.x) * forms.growth(f)
    require(not forms.moves(forms.slope(line)), "not a beta integral")
    return [Ratio.ONE + forms.at(line, ZERO), Ratio.ONE - forms.at(line, ONE)]


def _fourier_parameters(forms: Forms, f: Ratio) -> list[Ratio]:
    """For f = c exp(-r x^2) cos(t x)."""
    waves = [atom for atom, _ in f.top.generators if atom.term.op == "cos" and forms.moves(Ratio.of(atom))]
    require(len(waves) == 1 and len(f.top.coefficients(waves[0])) == 2, "not a Fourier transform")
    bell = Ratio(f.top.coefficients(waves[0])[1], f.bottom)
    rate = forms.over(forms.slope(forms.growth(bell)), Ratio.of(-2))
    return [rate, forms.slope(forms.normal(waves[0].term.argument))]


# How each formula's parameters are found, and what its body may be made of.
_CLASSICAL = {
    "gamma": (_gamma_parameters, ("variable", "exp")),
    "beta": (_beta_parameters, ("variable", "exp")),
    "fourier": (_fourier_parameters, ("exp", "cos")),
}


def _matched(context: Context, region: Region, name: str) -> list[tuple[Term, tuple[Term, ...]]]:
    """A weight and the formula's parameters for each summand."""
    forms, formula = Forms(context, region.x), formulas()[name]
    (find, functions), f = _CLASSICAL[name], context.normal(region.body)

    atoms = [atom for poly in (f.top, *(base for base, _ in f.bottom)) for atom, _ in poly.generators]
    moving = [atom for atom in atoms if region.x.name in atom.term.free]
    require(all(atom.radicand or atom.term.op in functions for atom in moving), "not of that form")

    def match(piece: Ratio) -> tuple[Term, tuple[Term, ...]]:
        parameters = find(forms, piece)
        require(not any(map(forms.moves, parameters)), "not of that form")
        values = tuple(value.term for value in parameters)
        at = dict(zip(formula.parameters, values)) | {formula.left.index: region.x}
        weight = forms.multiple(piece, context.normal(substitute(formula.left.body, at)))
        require(not forms.moves(weight), "not of that form")
        return weight.term, values

    with suppress(Rejected):
        return [match(f)]
    return [match(monomial) for monomial in forms.monomials(f)]


def _by_classical_formulas(region: Region) -> Term:
    work, term = region.work, region.binder
    names = [name for name in _CLASSICAL if formulas()[name].left.domain is term.domain]
    require(bool(names), "not the domain of a classical integral")
    combination = []
    for weight, values in region.signed(partial(_matched, region=region, name=names[0])):
        combination.append((weight, work.classical(names[0], values)))
    return _combined(work, term, tuple(combination))


def _changes(region: Region) -> Iterator[tuple[Term, Term, str]]:
    """New domains, with x as a function of the new variable, and the sign of its slope. They lead towards Euler's."""
    (a, b), u = region.domain.args, region.x
    ops = {part.op for part in subterms(region.body) if u.name in part.free}
    has_logarithm = "ln" in ops and "exp" not in ops
    if has_logarithm and a is ZERO and b is not OO:
        yield interval(ZERO, OO), build("mul", b, exp(-u)), "<"
    elif has_logarithm and (a, b) == (ONE, OO):
        yield interval(ZERO, OO), exp(u), ">"
    elif "ln" in ops and (a, b) == (ZERO, OO):  # a log-normal density
        yield interval(MINUS_OO, OO), exp(u), ">"
    elif a is MINUS_OO and b is not OO:
        yield interval(ZERO, OO), build("sub", b, u), "<"
    elif a is not MINUS_OO and b is OO:
        yield interval(ZERO, OO), build("add", a, u), ">"
        if "exp" not in ops:
            yield interval(ZERO, ONE), build("add", a, u / (ONE - u)), ">"
    elif (a, b) != (ZERO, ONE) and b is not OO:
        yield interval(ZERO, ONE), a + (b - a) * u, ">"


def _by_substitution(region: Region) -> Term:
    work, term = region.work, region.binder
    require(_has_power_or_logarithm(region), "a substitution would not help")
    if term.domain.args == (MINUS_OO, OO):
        return in_pieces(work, term, ZERO)
    for domain, g, slope in _changes(region):
        with work.trying():
            require(g is not region.x, "nothing changes")
            arguments = term, bind("integral", region.x.name, domain, g), slope, 1
            other = work.gives("substitution", *arguments).right
            inner = work.afresh()
            work.adopt(inner.equation(other, _directly(Region(inner, other, domain))))
            work.use_with_limits("substitution", *arguments)
            return other
    raise Rejected("no substitution is known")


def _has_power_or_logarithm(region: Region) -> bool:
    moving = [part for part in subterms(region.body) if region.x.name in part.free]
    ops = {part.op for part in moving}
    is_symbolic = any(part.op == "pow" and part.exponent.op != "number" for part in moving)
    return not ops & {"sin", "cos", "tan"} and (is_symbolic or bool(ops & {"ln", "sqrt", "exp", "cbrt"}))
