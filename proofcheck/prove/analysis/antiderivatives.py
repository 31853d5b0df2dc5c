"""Antiderivatives of the common integrands, found in the kernel's own algebra, so that SymPy need not be loaded."""

from __future__ import annotations

from flint import fmpq

from proofcheck.kernel.algebra.polynomials import Atom
from proofcheck.kernel.algebra.ratios import Ratio
from proofcheck.kernel.algebra.signs import POSITIVE
from proofcheck.kernel.errors import Rejected, require
from proofcheck.kernel.language.functions import exp, ln
from proofcheck.kernel.language.terms import PI, ZERO, Term, call, subterms, total

from .forms import Forms, Part

_BY_PARTS = ("ln", "atan", "asin", "erfc")  # differentiating these makes them simpler
_WAVES = ("sin", "cos")
MAX_ROUNDS = 12


def antiderivative(forms: Forms, f: Ratio, rounds: int = MAX_ROUNDS) -> Term:
    require(rounds > 0, "integration by parts does not end")
    parts = forms.parts(f)
    waves = [part for part in parts if _atom_among(part, _WAVES) and not _of_power(forms, part)]
    found = [_of_part(forms, part, rounds) for part in parts if part not in waves]
    if waves:
        found += _of_waves(forms, sum((part.whole for part in waves), Ratio.ZERO), rounds)
    return total([term for term in found if term is not ZERO])


def _atom_among(part: Part, ops: tuple[str, ...]) -> Atom | None:
    return next((atom for atom, root in part.factor.top.generators if root == 1 and atom.term.op in ops), None)


def _of_part(forms: Forms, part: Part, rounds: int) -> Term:
    if power := _of_power(forms, part):
        return power
    if atom := _atom_among(part, _BY_PARTS):
        *_, cofactor = degrees = part.whole.top.coefficients(atom)
        u = Ratio.of(atom) ** (len(degrees) - 1)
        v = antiderivative(forms, Ratio(cofactor, part.whole.bottom), rounds - 1)
        require(_functions(v) <= _functions(part.whole.term), "integration by parts brings in a new function")
        return v * u.term - antiderivative(forms, forms.normal(v) * forms.slope(u), rounds - 1)
    if part.factor == Ratio.ONE:
        return _of_rational(forms, part.rational)
    exact, rest = _reduced(forms, part)
    return exact if rest.is_zero else exact + _of_rest(forms, rest)


def _functions(term: Term) -> set[Term]:
    return {part for part in subterms(term) if part.op in _BY_PARTS and part.free}


def _of_power(forms: Forms, part: Part) -> Term | None:
    """c u^n u', for a function u that is an atom or stands below the line."""
    f = part.whole
    inner = [Ratio.of(atom) for atom, _ in part.factor.top.generators if atom.term.op in _BY_PARTS]
    inner += [Ratio(base) for base, _ in part.factor.bottom if base.generator is None or base.term.op != "exp"]
    for u in inner:
        try:
            g = forms.over(f, slope := forms.slope(u))
            n = forms.over(forms.growth(g) * u, slope) + Ratio.ONE
        except Rejected:
            continue
        if not forms.moves(n):
            return (g * u).term * ln(call("abs", u.term)) if forms.is_zero(n) else forms.over(g * u, n).term
    return None


def _reduced(forms: Forms, part: Part) -> tuple[Term, Ratio]:
    """If h'/h = u/v is rational, then (q v h)' is h times a polynomial for each polynomial q. Subtract the best one."""
    below = forms.denominator(part.rational)
    h = forms.over(part.factor, below)
    growth = _growth(forms, h)
    v = forms.denominator(growth)
    q, rest = forms.reduced(part.rational * below, lambda q: forms.slope(q * v) + q * v * growth)
    return ZERO if q.is_zero else forms.over(q * v, below).term * part.factor.term, rest * h


def _growth(forms: Forms, h: Ratio) -> Ratio:
    growth = forms.growth(h)
    require(forms.is_rational(growth), "the logarithmic derivative is not rational")
    return growth


def _of_rest(forms: Forms, f: Ratio) -> Term:
    """Of c exp(-a (x - m)^2), by erfc; or of c/sqrt(quadratic), by asin or ln."""
    x = forms.variable
    if (growth := forms.coefficients(_growth(forms, f))) and len(growth) == 2:
        a, middle = growth[1].times(fmpq(-1, 2)), forms.over(-growth[0], growth[1])
        forms.context.insist(a, POSITIVE)
        root = call("sqrt", a.term)
        z = root * (x - middle.term)
        return -forms.over(f, forms.normal(exp(-(z**2)))).term * call("sqrt", PI) / (root * 2) * call("erfc", z)
    square = forms.coefficients(forms.over(Ratio.ONE, f * f))
    if square is None or len(square) != 3:
        raise Rejected("no antiderivative is known")
    sign = forms.context.side(f.top, strictly=True)
    c, b, a = square
    slope = (a.times(2) * forms.x + b).term
    if forms.context.side(a.top, strictly=True) < 0:
        return call("asin", -slope / call("sqrt", (b * b - (a * c).times(4)).term)) / call("sqrt", -a.term) * sign
    root = call("sqrt", a.term)
    return ln(call("abs", slope + root * 2 * sign / f.term)) / root * sign


def _of_rational(forms: Forms, f: Ratio) -> Term:
    fractions, rest = forms.fractions(f)
    found = []
    for weight, offset, order in fractions:
        base = (forms.x + offset).term
        found.append(weight.term * (ln(call("abs", base)) if order == 1 else base ** (1 - order) / (1 - order)))
    if not rest.is_zero:
        exact, rest = _reduced(forms, Part(rest, Ratio.ONE))
        found += [exact] if rest.is_zero else [exact, _of_quadratic(forms, rest)]
    return total(found)


def _of_quadratic(forms: Forms, f: Ratio) -> Term:
    """Of a polynomial over a power of a quadratic with no real zero, once the exact part is gone."""
    moving = [(base, power) for base, power in f.bottom if forms.moves(base)]
    require(len(moving) == 1, "several quadratics are left to SymPy")
    ((base, power),) = moving
    below = Ratio(base)
    if (quadratic := forms.coefficients(below)) is None or len(quadratic) != 3:
        raise Rejected("not a quadratic")
    c, b, a = quadratic
    gap, slope = (a * c).times(4) - b * b, forms.slope(below)
    require(forms.context.side(gap.top, strictly=True) > 0, "the quadratic has a zero")
    found: list[Term] = []
    for n in range(power, 0, -1):  # f is (p slope + q)/below^n, and a part with a lower power below
        multiple, rest = forms.reduced(f * below**n, lambda m: m * below)
        p, q = forms.reduced(rest, lambda m: m * slope)
        if n == 1:
            root = call("sqrt", gap.term)
            found += [p.term * ln(below.term), q.term * 2 / root * call("atan", slope.term / root)]
            return total([*found, _of_rational(forms, multiple)])
        exact = forms.over(forms.over(q * slope, gap) - p, (below ** (n - 1)).times(n - 1))
        found.append(exact.term)
        f = f - forms.slope(exact)
    raise AssertionError("the power is at least 1")


def _of_waves(forms: Forms, f: Ratio, rounds: int) -> list[Term]:
    """Of a polynomial in the sine and the cosine of one angle w x, times polynomials and exponentials exp(r x)."""
    found: list[Term] = []
    for _ in range(4 * MAX_ROUNDS):
        waves = [part for part in forms.parts(f) if _atom_among(part, _WAVES)]
        if not waves:
            return [*found, antiderivative(forms, f, rounds - 1)]
        step = _leading_wave(forms, max(waves, key=_frequency))
        found.append(step.term)
        f = f - forms.slope(step)
    raise Rejected("the waves do not go away")


def _frequency(part: Part) -> int:
    top = part.factor.top
    return sum(len(top.coefficients(atom)) - 1 for atom, _ in top.generators if atom.term.op in _WAVES)


def _leading_wave(forms: Forms, part: Part) -> Ratio:
    """g with g' = part, but for lower degrees in x and lower frequencies.

    For h = exp(r x) times a wave of frequency n w, h is the derivative of (2 r h - h')/(r^2 + (n w)^2).
    """
    angles = {atom.term.argument for atom, _ in part.factor.top.generators if atom.term.op in _WAVES}
    require(len(angles) == 1 and forms.coefficients(part.rational) is not None, "not a plain wave")
    speed, wave = forms.slope(forms.normal(angles.pop())), Ratio.ONE
    for atom, _ in part.factor.top.generators:
        if atom.term.op in _WAVES:
            wave *= Ratio.of(atom) ** (len(part.factor.top.coefficients(atom)) - 1)
    rest = part.factor.top.over(wave.top)
    assert rest is not None
    rate = _growth(forms, Ratio(rest, part.factor.bottom))
    require(not forms.moves(rate) and not forms.moves(speed), "not a plain wave")
    h, frequency = part.factor, speed.times(_frequency(part))
    return part.rational * forms.over((rate * h).times(2) - forms.slope(h), rate**2 + frequency**2)
