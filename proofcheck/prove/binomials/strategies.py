"""When the lemmas on binomial sums are tried: whole rows in closed form, known sums by their spelling, and tails."""

from collections.abc import Iterator, Mapping
from contextlib import suppress

from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.terms import (
    ONE,
    ZERO,
    Term,
    bind,
    call,
    entry,
    rational,
    relation,
    subterms,
    variable,
)
from proofcheck.kernel.translation.core import core_of
from proofcheck.prove.plans import Draft, is_evident
from proofcheck.prove.probability.clerk import Clerk
from proofcheck.prove.probability.integrability import integrate
from proofcheck.prove.probability.laws import named_law, transferred
from proofcheck.prove.probability.shapes import means_in
from proofcheck.prove.sums.prover import Limits, Prover, Strategy, Tactics
from proofcheck.prove.sums.ranges import moved
from proofcheck.prove.sums.shapes import aggregates_in, canonical, isolated, replaced, swapped
from proofcheck.prove.theorems.instances import Instance
from proofcheck.prove.theorems.matching import Matcher, Values
from proofcheck.symbolic.simplify import normal_form

from .summands import Summand, degree, slope, stein_form, summand_of

NAME = "binomials"
_IDENTITIES = ("hockey-stick", "vandermonde", "binomial-squares")
_TAILS = ("binomial-hoeffding", "binomial-kl", "binomial-relative")  # each has a twin for the lower tail


def _instance(name: str, families: Mapping[Term, Term] = {}, **scalars: Term) -> Instance:
    values = Values()
    for pattern, value in ({variable(symbol): value for symbol, value in scalars.items()} | dict(families)).items():
        values = values.put(pattern, value)
    return Instance(name, values)


def _row(summand: Summand) -> Term:
    return bind("sum", summand.k.name, call("range", ZERO, summand.n), summand.body)


class _Work:
    """Adds facts about the sums of one goal."""

    def __init__(self, prover: Prover, limits: Limits) -> None:
        self.prover, self.routine = prover, prover.within(limits.aside(NAME, "induction"))

    def cite(self, draft: Draft, instance: Instance, whole: Term | None = None, scale: Term = ONE) -> bool:
        """With that the given sum is, term by term, a multiple of the one that the lemma speaks of."""
        if instance.name not in self.prover.lemmas or not instance.cite(trial := draft.fork(), self.routine):
            return False
        own = instance.claim(self.prover.lemmas).left
        needs_comparing = whole is not None and (scale is not ONE or canonical(whole) is not canonical(own))
        if needs_comparing and not trial.apply("termwise", ((ONE, whole),), "==", ((scale, own),), by=self.routine):
            return False
        draft.adopt(trial)
        return True

    def evaluate(self, draft: Draft, whole: Term, summand: Summand | None) -> bool:
        """A known sum, or a row with a closed form if the range is that row but for a few terms."""
        for name in (name for name in _IDENTITIES if name in self.prover.lemmas):
            pattern = core_of(self.prover.lemmas[name]).statement.claim.left
            if any(self.cite(draft, Instance(name, values)) for values in Matcher()(pattern, whole, Values())):
                return True
        if summand is None or normal_form(whole.domain.upper - whole.domain.lower - summand.n).free:
            return False
        instance = _closed_form(summand)
        if instance is None or not self.cite(draft, instance, _row(summand), summand.scale):
            return False
        if summand.shift:
            moved(self.prover, draft, whole, call("range", ZERO, summand.n), rational(-summand.shift))
        return True

    def bounds(self, draft: Draft, whole: Term, summand: Summand) -> Iterator[Draft]:
        """Copies of the draft, each with one upper bound on the sum."""
        k, n, x, y, scale, weight, *_ = summand
        if x is y is weight is ONE and not whole.domain.lower.free:
            start = bind("sum", whole.index, call("range", ZERO, whole.domain.upper), whole.body)
            for instance in _first_terms(n, whole.domain.upper, draft.goal.conclusion):
                is_cited = self.cite(trial := draft.fork(), instance, start, scale)
                if is_cited and (start is whole or trial.have(relation(whole, "<=", start), self.routine)):
                    yield trial
        p, scale = normal_form(x / (x + y)), scale if normal_form(x + y) is ONE else scale * (x + y) ** n
        row, draft, (first, last) = _row(summand), draft.fork(), whole.domain.args
        event = weight.argument if weight.op == "ind" else None
        if weight is ONE and (first is ZERO) != (last is n):  # the range is the tail
            event = relation(k, "<=", last) if first is ZERO else relation(k, ">=", first)
            part = _instance("part-of-row", {entry("f", k): summand.body}, a=first, b=last, n=n)
            if not self.cite(draft, part, whole):
                return
            row, weight = part.claim(self.prover.lemmas).right, call("ind", event)
        for name, threshold in _tails(event, k, draft.goal) if event else ():
            instance = _instance(name, {entry("w", k): weight}, n=n, p=p, t=threshold)
            if self.cite(trial := draft.fork(), instance, row, scale):
                yield trial


def _closed_form(summand: Summand) -> Instance | None:
    k, n, x, y, _, weight, *_ = summand
    if weight is ONE:
        return _instance("binomial-theorem", n=n, x=x, y=y)
    if form := stein_form(summand):
        return _instance("binomial-moments", {entry("f", k): form[1]}, n=n, x=x, y=y, c=form[0])
    is_reciprocal = weight.op == "div" and weight.left is ONE and normal_form(weight.right - k) is ONE
    return _instance("binomial-reciprocal", n=n, x=x, y=y) if is_reciprocal else None


def _first_terms(n: Term, d: Term, conclusion: Term) -> Iterator[Instance]:
    """Bounds on sum(k in 0..d, binomial(n, k))."""
    for part in subterms(conclusion):
        if part.op == "h":
            yield _instance("binomial-entropy", n=n, d=d, a=part.argument)
    yield _instance("sauer", n=n, d=d)
    yield _instance("sauer-polynomial", n=n, d=d)
    yield _instance("partial-row", n=n, d=d, x=ONE)
    yield _instance("binomial-entropy", n=n, d=d, a=d / n)


def _tails(event: Term, k: Term, goal: Goal) -> Iterator[tuple[str, Term]]:
    """The lemmas that may bound the chance of an event about k, each with its threshold."""
    if event.op != "chain" or len(event.sides) != 2 or event.sign in ("==", "!="):
        return
    gap = event.left - event.right if ">" in event.sign else event.right - event.left
    if degree(gap, k) == 1 and (threshold := isolated(gap, k, ZERO)):
        is_lower = is_evident(Goal(goal.hypotheses, relation(slope(gap, k), "<", ZERO)))
        by_kl = any(part.op in ("kl", "ln") for part in subterms(goal.conclusion))
        for name in sorted(_TAILS, key=lambda name: by_kl != (name == "binomial-kl")):
            yield f"{name}-lower" if is_lower else name, threshold
    for distance in (part for part in subterms(gap) if part.op == "abs" and degree(part.argument, k) == 1):
        if radius := isolated(swapped(gap, distance, k), k, ZERO):
            yield "binomial-two-sided", radius / call("abs", slope(distance.argument, k))


def _binomial_sums(conclusion: Term, limits: Limits) -> list[Term]:
    sums = (term for term in aggregates_in(conclusion) if term.op == "sum" and term.domain.op == "range")
    return [term for term in sums if limits.works_on(term) and any(p.op == "binomial" for p in subterms(term.body))]


def by_binomial_lemmas(prover: Prover, draft: Draft, limits: Limits) -> Proof | None:
    if not prover.lemmas or not (sums := _binomial_sums(draft.goal.conclusion, limits)):
        return None
    work, summands = _Work(prover, limits), {whole: summand_of(whole) for whole in sums}
    left = [whole for whole in sums if not work.evaluate(draft, whole, summands[whole])]
    if len(left) < len(sums) and (proof := draft.close(prover.scalar)):
        return proof
    for whole in left if draft.goal.conclusion.sign != "==" else ():
        summand = summands[whole]
        with suppress(Rejected):
            for trial in work.bounds(draft, whole, summand) if summand else ():
                if proof := trial.close(prover.scalar):
                    return proof
    return None


def by_binomial_law(prover: Prover, draft: Draft, limits: Limits) -> Proof | None:
    """Write the means as sums at once. General theorems on bounded variables would cost more, and give less."""
    link = draft.goal.conclusion
    if not prover.lemmas or not any(part.op == "Binomial" for part in subterms(*draft.goal.hypotheses)):
        return None
    clerk, trial = Clerk(prover, integrate), draft.fork()
    means = [mean for mean in means_in(link) if (law := named_law(draft, mean)) and law.op == "Binomial"]
    sums = {canonical(mean): value for mean in means if (value := transferred(clerk, trial, mean))}
    if not sums or not trial.have(replaced(link, sums), prover.within(limits.aside("binomial law", "induction"))):
        return None
    return trial.close(prover.scalar)


TACTICS = Tactics(strategies=[Strategy("binomial law", by_binomial_law), Strategy(NAME, by_binomial_lemmas)])
