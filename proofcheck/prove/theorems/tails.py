"""Bounds on the probability that a sum of independent terms, a martingale or one light-tailed variable is large."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from proofcheck.kernel.language.terms import (
    ONE,
    ZERO,
    Term,
    bind,
    body_at,
    call,
    entry,
    fresh_variable,
    substitute,
    subterms,
    variable,
)
from proofcheck.prove.sums.shapes import Linear, aggregates_in
from proofcheck.symbolic.simplify import build

from .estimates import LOWER, UPPER, Estimates, is_zero
from .instances import Instance, instance_of


class _Sum(NamedTuple):
    """The event that the sum of `term`, over i in 1..n, is at least `level`."""

    outer: Estimates
    inner: Estimates  # for an arbitrary i
    i: Term
    indices: Term
    term: Term
    level: Term

    def total(self, constant: Term, side: int = UPPER) -> Term:
        """A bound on the sum of a constant that depends on i."""
        written = Term("sum", (self.indices, constant), self.i.name)
        return next(self.outer.stated(written, side), None) or self.outer.bound(written, side)

    def instance(self, name: str, families: dict[str, Term], **values: Term) -> Instance:
        """The theorems count from 1. A family takes the outcome as an index if its name is a capital."""
        shift = build("sub", self.indices.lower, ONE)
        pairs = {variable(key): self.outer.simplified(value) for key, value in values.items()}
        pairs[variable("T" if "D" in families else "n")] = self.outer.simplified(self.indices.upper - shift)
        for family, value in families.items():
            pattern = entry(family, self.i, self.outer.outcome) if family.isupper() else entry(family, self.i)
            pairs[pattern] = substitute(value, {self.i.name: build("add", self.i, shift)})
        return instance_of(name, pairs, self.outer.measure)


def _joined(form: Linear) -> Term:
    """Its random part."""
    terms = [build("mul", weight, part) for weight, part in form.pairs]
    return build("add", terms[0], _joined(Linear(form.pairs[1:]))) if terms else ZERO


def tail_bounds(at: Estimates, gap: Term) -> Iterator[Instance]:
    """Theorems that bound the probability of gap >= 0."""
    form = _as_increments(at, at.parts(gap))
    if not form.pairs:
        return
    weight, first = form.pairs[0]
    if (
        first.op != "sum"
        or first.domain.op != "range"
        or any(part.args[:1] != first.args[:1] for _, part in form.pairs)
    ):
        yield from _of_one_variable(at, _joined(form), at.simplified(-form.rest))
        return
    inner, i = at.at_member(first)
    scale = build("mul", weight, -ONE if at.sign(weight) < 0 else ONE)
    term = _joined(Linear(tuple((at.simplified(w / scale), body_at(part, i)) for w, part in form.pairs)))
    event = _Sum(at, inner, i, first.domain, term, at.simplified(-form.rest / scale))
    kinds = {part.op for part in subterms(*at.goal.hypotheses)}
    if "independent_family" in kinds:
        yield from _of_independent_terms(event)
    if "conditional" in kinds:
        yield from _of_a_martingale(event)


def _as_increments(at: Estimates, form: Linear) -> Linear:
    """M[n] - M[0] as the sum of M[k] - M[k - 1]; and M[n] likewise, if M[0] is known."""
    is_process = [part.op == "entry" and len(part.indices) == 2 for _, part in form.pairs]
    if not is_process or not all(is_process) or not _filtrations(at):
        return form
    (weight, last), *others = sorted(form.pairs, key=lambda pair: pair[1].left.op == "number")
    first = others[0][1] if others else entry(last.name, ZERO, at.outcome)
    start = ZERO if others else next(at.stated(first, UPPER), None)
    if start is None or others[1:] or first.name != last.name:
        return form
    k = fresh_variable("k", last, first, at.goal.conclusion, *at.goal.hypotheses)
    step = entry(last.name, k, at.outcome) - entry(last.name, k - 1, at.outcome)
    increments = bind("sum", k.name, call("range", build("add", first.left, ONE), last.left), step)
    return Linear(((weight, increments),), build("add", form.rest, build("mul", weight, start)))


def _of_one_variable(at: Estimates, x: Term, level: Term) -> Iterator[Instance]:
    for mean in dict.fromkeys([ZERO, at.bound(at.mean(x), UPPER)]):
        if proxy := at.proxy(centred := build("sub", x, mean)):
            values = {entry("X", at.outcome): centred, variable("v"): proxy, variable("t"): at.simplified(level - mean)}
            yield instance_of("subgaussian-tail", values, at.measure)
    for sign in (ONE, -ONE):  # Chernoff's bound on either tail of Poisson's law, at its best exponent
        for law in (law for law in at.laws(at.simplified(sign * x)) if law.op == "Poisson"):
            rate = build("mul", sign, call("ln", at.simplified(sign * level) / law.argument))
            values = {entry("X", at.outcome): x, variable("l"): rate, variable("t"): level}
            yield instance_of("chernoff", values, at.measure)


def power_bounds(at: Estimates, x: Term, level: Term) -> Iterator[Instance]:
    """Markov's inequality for x >= level, with each moment of a symbolic order that the goal writes."""
    for mean in aggregates_in(at.goal.conclusion):
        power = body_at(mean, at.outcome) if mean.op == "integral" else mean
        if power.op == "pow" and power.base is x and power.exponent.free:
            values = {entry("X", at.outcome): power, variable("t"): level**power.exponent}
            yield instance_of("markov", values, at.measure)


def _of_independent_terms(event: _Sum) -> Iterator[Instance]:
    at, inner = event.outer, event.inner
    form = inner.parts(event.term)
    x, mean = _joined(form), inner.bound(inner.mean(_joined(form)), UPPER)
    deviation = event.level - event.total(inner.simplified(mean + form.rest))
    low, high = inner.span(x)
    centred = event.term if is_zero(inner.simplified(mean + form.rest)) else build("sub", x, mean)
    if low and high:
        shift = inner.simplified(centred - x)
        ranges = {"X": centred, "a": build("add", low, shift), "b": build("add", high, shift)}
        yield event.instance("hoeffding-centred", ranges, v=event.total(_square(inner, high - low)), t=deviation)
        yield from _chernoff(event._replace(term=x, level=event.level - event.total(form.rest)), low, high)
    most = inner.span(centred).high
    for b in dict.fromkeys(it for it in (most, high and low and inner.simplified(high - low)) if it):
        for v in _variances(event, x, centred) if event.i.name not in b.free else ():
            yield from (
                event.instance(name, {"X": centred}, v=v, b=b, t=deviation) for name in ("bernstein", "bennett")
            )
            for exponent in _exponents(at, deviation, b):
                yield event.instance("bernstein-deviation", {"X": centred}, v=v, b=b, x=exponent)
    if not (low and high) and (proxy := inner.proxy(centred) or inner.proxy(event.term)):
        term, level = (
            (centred, deviation) if inner.proxy(centred) and mean.op != "integral" else (event.term, event.level)
        )
        yield event.instance("subgaussian-sum", {"X": term, "w": proxy}, v=event.total(proxy), t=level)


def _square(at: Estimates, term: Term) -> Term:
    """Without the absolute values that squaring makes needless."""
    square = at.simplified(term)
    sizes = [part for part in subterms(square) if part.op == "abs"]
    if len(sizes) == 1 and sizes[0] not in subterms(factor := at.simplified(square / sizes[0])):
        return at.simplified(factor**2 * sizes[0].argument ** 2)
    return at.simplified(square**2)


def _variances(event: _Sum, x: Term, centred: Term) -> list[Term]:
    inner, forms = event.inner, []
    for y in dict.fromkeys([x, *(part for weight, part in event.inner.parts(x).pairs if weight is -ONE)]):
        forms += [inner.mean(y**2) - inner.mean(y) ** 2, inner.mean(y**2)]
    forms.append(inner.mean(centred**2))
    sums = [Term("sum", (event.indices, form), event.i.name) for form in forms]
    stated = [bound for whole in sums for bound in event.outer.stated(whole, UPPER)]
    in_the_claim = [
        part for part in subterms(event.outer.goal.conclusion) if part.op == "sum" and not event.outer.is_random(part)
    ]
    return list(dict.fromkeys([*stated, event.total(forms[-1]), *(it for it in in_the_claim if _has_moments(it))]))[:3]


def _has_moments(term: Term) -> bool:
    return any(part.op == "integral" and part.body.op == "pow" for part in subterms(term))


def _exponents(at: Estimates, deviation: Term, b: Term) -> Iterator[Term]:
    """The x for which the claim may say that a probability is at most exp(-x)."""
    if any(part.op == "sqrt" for part in subterms(deviation)):
        yield from {part: None for part in subterms(deviation) if part.op == "ln"}
        yield from {build("neg", part.argument): None for part in subterms(at.goal.conclusion) if part.op == "exp"}


def _chernoff(event: _Sum, low: Term, high: Term) -> Iterator[Instance]:
    """For terms in [0, 1]; or in [-1, 0], which is a lower tail."""
    at, inner = event.outer, event.inner
    for side, names in ((UPPER, ("chernoff-upper", "chernoff-kl")), (LOWER, ("chernoff-lower", "chernoff-kl-lower"))):
        x, level = (inner.simplified(term if side == UPPER else -term) for term in (event.term, event.level))
        least, most = (low, high) if side == UPPER else (-high, -low)
        if inner.sign(least) > 0 and inner.sign(ONE - most) > 0:
            mean, n = event.total(inner.mean(x), side), event.indices.upper - event.indices.lower + 1
            excess = (level / mean - 1) if side == UPPER else (ONE - level / mean)
            for name in (names[0], f"{names[0]}-sharp"):
                yield event.instance(name, {"X": x}, m=mean, d=excess)
            yield event.instance(names[1], {"X": x}, p=mean / at.simplified(n), q=level / at.simplified(n))


def _of_a_martingale(event: _Sum) -> Iterator[Instance]:
    at, inner = event.outer, event.inner
    for name in _filtrations(at):
        past = Term("space", (event.i - 1, at.outcome), name)

        def instance(theorem: str, families: dict[str, Term], v: Term, name: str = name) -> Instance:
            found = event.instance(theorem, {"D": event.term, **families}, v=event.total(v), x=event.level)
            time, shift = variable("time"), build("sub", event.indices.lower, ONE)
            law = Term("space", (build("add", time, shift), at.outcome), name)
            return found._replace(values=found.values.put(Term("space", (time, at.outcome), "F"), law))

        low, high = inner.span(event.term)
        if low and high:
            size = next(inner.stated(Term("abs", (event.term,)), UPPER), None) or inner.larger(-low, high)
            yield instance("azuma", {"c": size}, _square(inner, size))
        for start, width in _predictable_ranges(event):
            yield instance("hoeffding-azuma", {"A": start, "c": width}, _square(inner, width))
        if not (low and high) and (proxy := inner.proxy(event.term, past)):
            yield instance("azuma-subgaussian", {"w": proxy}, proxy)


def _filtrations(at: Estimates) -> list[str]:
    laws = [part.body for part in subterms(*at.goal.hypotheses) if part.op == "conditional"]
    return list(dict.fromkeys(law.name for law in laws if len(law.indices) == 2))


def _predictable_ranges(event: _Sum) -> Iterator[tuple[Term, Term]]:
    """Where an interval that holds the term starts, and its length: one part is new, and the rest may be known."""
    at = event.inner
    form = at.parts(event.term)
    for place, (weight, part) in enumerate(form.pairs):
        low, high = at.span(build("mul", weight, part))
        if low and high and part.op != "integral":
            others = _joined(Linear(form.pairs[:place] + form.pairs[place + 1 :]))
            yield build("add", build("add", low, form.rest), others), at.simplified(high - low)
    for start in filter(at.is_random, at.stated(event.term, LOWER)):
        widths = (at.simplified(end - start) for end in at.stated(event.term, UPPER))
        yield from ((start, width) for width in widths if not at.is_random(width))


def mean_bounds(at: Estimates, body: Term) -> Iterator[Instance]:
    """Theorems that bound the mean of a maximum."""
    if body.op == "maximum" and body.domain.op == "range" and body.domain.lower is ONE:
        inner, i = at.at_member(body)
        x = body_at(body, i)
        name, x = ("subgaussian-max-abs", x.argument) if x.op == "abs" else ("subgaussian-max", x)
        if (proxy := inner.proxy(x)) and i.name not in proxy.free:
            values = {entry("X", i, at.outcome): x, variable("v"): proxy, variable("n"): body.domain.upper}
            yield instance_of(name, values, at.measure)
