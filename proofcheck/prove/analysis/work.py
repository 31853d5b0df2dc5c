"""Working forwards from some hypotheses, towards a fact that is not known in advance, such as an integral's value."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from typing import NamedTuple, TypeVar

from proofcheck.kernel.algebra.context import Context, context_of
from proofcheck.kernel.algebra.normal import SignNeeded
from proofcheck.kernel.algebra.ratios import Ratio
from proofcheck.kernel.algebra.signs import ALLOWED, NON_ZERO, NULL, POSITIVE, among
from proofcheck.kernel.errors import Rejected, require
from proofcheck.kernel.evidence import Argument, Proof
from proofcheck.kernel.goals import Goal, defined
from proofcheck.kernel.language.conditions import inside
from proofcheck.kernel.language.terms import (
    FALSE,
    ZERO,
    Term,
    body_at,
    fresh_variable,
    is_binder,
    links,
    rebuilt,
    relation,
    substitute,
    variable,
)
from proofcheck.prove.engine import fits_scalar_search
from proofcheck.prove.plans import EVIDENT, Draft, Plan, Solver, attempt, is_evident, keep, pairs, split
from proofcheck.prove.sums.prover import PLAIN, Limits, Prover, new_index
from proofcheck.prove.sums.scalars import already_known
from proofcheck.prove.sums.shapes import aggregates_in, canonical
from proofcheck.symbolic.solve import isolate

T = TypeVar("T")
MAX_SIGNS = 12  # that are proved for one computation
MAX_CASES = 4  # nested
_SIDE = Limits(spent=frozenset({"induction", "bounds by comparison", "enclosures", "series", "tails"}), thrifty=True)


class CaseNeeded(Exception):
    """The way on depends on the sign of a term in the parameters, which the hypotheses leave open."""

    def __init__(self, term: Term) -> None:
        self.term = term


class SignChanges(Rejected):
    """A polynomial in the index seems not to keep its sign."""

    def __init__(self, need: SignNeeded) -> None:
        self.poly = need.poly


class Known(NamedTuple):
    """A fact, with a proof of each of its links from just these hypotheses."""

    fact: Term
    hypotheses: tuple[Term, ...]
    proofs: tuple[Proof, ...]

    def add_to(self, draft: Draft) -> None:
        proofs = {
            link: Proof("weaken", (self.hypotheses,), (proof,)) for link, proof in zip(links(self.fact), self.proofs)
        }
        require(draft.have(self.fact, lambda goal: proofs[goal.conclusion]), "the fact does not fit")


def settle(prover: Prover, goal: Goal) -> Proof | None:
    """A side condition. Most are scalar, and evident."""
    claim = goal.conclusion
    if known := already_known(goal):
        return known
    if claim.op == "all":
        return attempt(goal, "fix", new_index(goal, claim.index), by=partial(settle, prover))
    if not fits_scalar_search(claim):
        limits = _SIDE if aggregates_in(claim) else PLAIN
        return EVIDENT if claim.op == "chain" and is_evident(goal) else prover.prove(goal, limits)
    scalar = Goal(tuple(filter(fits_scalar_search, goal.hypotheses)), claim)
    if is_evident(scalar):
        return EVIDENT if scalar == goal else Proof("weaken", (scalar.hypotheses,), (EVIDENT,))
    if not prover.exhausted and (proof := prover.scalars.solve(scalar)):
        return proof if scalar == goal else Proof("weaken", (scalar.hypotheses,), (proof,))
    return None


def with_values(term: Term, values: Mapping[Term, Term]) -> Term:
    """Outside binders, with a value for each part whose canonical form is a key."""
    if (value := values.get(canonical(term))) is not None:
        return value
    return term if is_binder(term) else rebuilt(term, (with_values(arg, values) for arg in term.args))


def by_values(goal: Goal, kept: tuple[Term, ...], values: Mapping[Term, Term], by: Solver) -> Proof | None:
    """Hypotheses say that some terms have these values. Prove the goal with the values in place, from the kept ones."""
    names: dict[Term, Term] = {}
    for part in values:
        names[part] = fresh_variable("S", goal.conclusion, *goal.hypotheses, *names.values())
    claim, conditions = with_values(goal.conclusion, names), [with_values(h, names) for h in kept]
    used = {part: name for part, name in names.items() if any(name.name in t.free for t in (claim, *conditions))}
    if not used:
        return by(goal)
    at = {name.name: values[part] for part, name in used.items()}
    plan = keep(substitute(condition, at) for condition in conditions)
    for part, name in used.items():
        plan = Plan("eliminate", (name, values[part]), (EVIDENT, plan))
    equations = [relation(name, "==", values[part]) for part, name in used.items()]
    general = Goal((), claim).assuming(*conditions, *equations)
    if (proof := Draft(general, plan).close(by)) is None:
        return None
    back = pairs({name.name: part for part, name in used.items()})
    return attempt(
        goal, "instance", general.hypotheses, claim, back, by=lambda it: proof if it == general else already_known(it)
    )


def by_cases(prover: Prover, goal: Goal, run: Solver, depth: int = MAX_CASES) -> Proof | None:
    """Split the goal for as long as the method asks for a sign."""
    try:
        return run(goal)
    except Rejected:
        return None
    except CaseNeeded as need:
        term = need.term
    if depth == 0 or prover.exhausted:
        return None

    def case(left: Goal) -> Proof | None:
        if left.hypotheses == goal.hypotheses:  # that the term is defined
            return settle(prover, left)
        draft = prover.draft(left)
        if draft.have(FALSE, partial(settle, prover)):
            return draft.close(lambda absurd: EVIDENT if is_evident(absurd) else None)
        for name in sorted(term.free) if left.hypotheses[-1].sign == "==" else ():
            value = isolate(term, name, ZERO)
            if value and draft.apply("eliminate", variable(name), value, by=partial(settle, prover)):
                break
        return draft.close(partial(by_cases, prover, run=run, depth=depth - 1))

    return Draft(goal, split(term)).close(case)


Finder = Callable[["Work", Term], Known]  # of the equation between an aggregate and its closed form


class Work:
    """Facts in the making. A step that cannot be taken raises `Rejected`."""

    def __init__(self, prover: Prover, hypotheses: tuple[Term, ...], find: Finder, hasty: bool = False) -> None:
        self.prover, self.find = prover, find
        self.hasty = hasty  # it is one try among many, so SymPy is not asked
        self.draft = prover.draft(Goal(hypotheses, FALSE))  # no step forwards looks at the conclusion
        self.given = hypotheses  # and the signs that were proved since
        self.values: dict[Term, Term] = {}  # by canonical form

    def afresh(self, *more: Term) -> Work:
        return Work(self.prover, Goal(self.given, FALSE).assuming(*more).hypotheses, self.find, self.hasty)

    @property
    def context(self) -> Context:
        return context_of(self.given)

    @property
    def last(self) -> Term:
        """The fact that came last."""
        return self.draft.goal.hypotheses[-1]

    @contextmanager
    def trying(self) -> Iterator[None]:
        """If a step within is refused, all are taken back."""
        before = self.draft.fork(), self.given, dict(self.values)
        try:
            yield
        except Rejected:
            self.draft, self.given, self.values = before

    # Steps

    def solve(self, goal: Goal) -> Proof | None:
        if known := already_known(goal):
            return known
        if goal.conclusion.op == "all":
            return attempt(goal, "fix", new_index(goal, goal.conclusion.index), by=self.solve)
        if with_values(goal.conclusion, self.values) is goal.conclusion:
            return settle(self.prover, goal)
        kept = tuple(h for h in goal.hypotheses if with_values(h, self.values) is h)
        return by_values(goal, kept, self.values, partial(settle, self.prover))

    def linearly(self, goal: Goal) -> Proof | None:
        """For what follows from the relations between the aggregates, with their values in place."""
        relations = tuple(h for h in goal.hypotheses if h.op != "all")
        kept = tuple(h for h in relations if h.op != "chain" or canonical(h.left) not in self.values or h.sign != "==")
        return already_known(goal) or by_values(goal, kept, self.values, self.prover.scalar)

    def use(self, rule: str, *arguments: Argument) -> None:
        require(not self.prover.exhausted and self.draft.apply(rule, *arguments, by=self.solve), f"{rule} fails")

    def use_with_limits(self, rule: str, *arguments: Argument) -> None:
        """Find the limits that the rule asks about first."""
        for goal in Draft(Goal((), FALSE), Plan(rule, arguments)).holes[:-1]:
            for term in aggregates_in(goal.conclusion):
                if term.op == "limit" and not already_known(Goal(self.draft.goal.hypotheses, defined(term))):
                    self.value(term)
        self.use(rule, *arguments)

    def gives(self, rule: str, *arguments: Argument) -> Term:
        """The last fact that the rule would add, without proving what it asks."""
        return self.all_given(rule, *arguments)[-1]

    def all_given(self, rule: str, *arguments: Argument) -> tuple[Term, ...]:
        return Draft(Goal((), FALSE), Plan(rule, arguments)).goal.hypotheses

    def shows(self, condition: Term) -> bool:
        """Add a condition on the parameters."""
        if not self.draft.have(condition, self.solve):
            return False
        self.given = Goal(self.given, FALSE).assuming(condition).hypotheses
        return True

    def order(self, a: Term, b: Term) -> bool:
        """Whether a < b, or else a >= b."""
        if self.shows(relation(a, "<", b)):
            return True
        if self.shows(relation(a, ">=", b)):
            return False
        raise CaseNeeded(self.normal(b - a).top.term)

    def value(self, term: Term) -> Term:
        """Add the closed form of an aggregate."""
        if (key := canonical(term)) not in self.values:
            self.adopt(self.find(self, term))
        return self.values[key]

    def adopt(self, equation: Known) -> None:
        equation.add_to(self.draft)
        self.values[canonical(equation.fact.left)] = equation.fact.right

    def note(self, term: Term, expression: Term, by: Solver | None = None) -> None:
        """Keep the value of a term that equals an expression in others with values. `by` shows that it does."""
        require(self.draft.have(relation(term, "==", expression), by or self.solve), "the two are not equal")
        fact, proof = self._equated(term, expression)
        require(self.draft.have(fact, proof), "the value does not follow")
        self.values[canonical(term)] = fact.right

    def classical(self, name: str, values: tuple[Term, ...]) -> Term:
        """The integral or the series of a classical formula, whose value is added."""
        term, value = self.gives("classical", name, values).sides
        self.use("classical", name, values)
        self.values[canonical(term)] = value
        return term

    def known(self, fact: Term, by: Solver | None = None) -> Known:
        """The end of the work."""
        proofs = []
        for goal in self.draft.goal.instead(fact):
            if (proof := (by or self.solve)(goal)) is None:
                raise Rejected("the fact does not follow")
            proofs.append(self.draft.finish(proof))
        return Known(fact, self.draft.start.hypotheses, tuple(proofs))

    def equation(self, term: Term, expression: Term) -> Known:
        """The work shows that the term equals an expression, whose aggregates have their values by now."""
        return self.known(*self._equated(term, expression))

    def _equated(self, term: Term, expression: Term) -> tuple[Term, Solver]:
        value = with_values(expression, self.values)
        with suppress(Rejected):
            value = self.context.normal(value).term
        chain = Term("chain", (term, expression, value), ("==", "=="))

        def by_chain(goal: Goal) -> Proof | None:
            return already_known(goal) or attempt(goal, "transitive", chain, by=self.solve)

        return relation(term, "==", value), by_chain

    # Signs

    def signed(self, compute: Callable[[Context], T]) -> T:
        """Compute, with whatever signs that turns out to need."""
        for _ in range(MAX_SIGNS):
            try:
                return compute(self.context)
            except SignNeeded as need:
                self.find_sign(need)
        raise Rejected("too many signs are needed")

    def find_sign(self, need: SignNeeded) -> None:
        if not any(map(self.shows, _news(self.context, need))):
            require(not need.poly.constant, "a constant is too close to 0")
            raise CaseNeeded(need.poly.term)

    def normal(self, term: Term) -> Ratio:
        return self.signed(lambda context: context.normal(term))


def _news(context: Context, need: SignNeeded) -> list[Term]:
    """Signs that would meet the need, and are possible."""
    is_strict, signs = need.wanted in (NON_ZERO, POSITIVE), context.sign(need.poly)
    possible = [sign for sign in (">", "<") if signs & ALLOWED[sign]]
    possible += [] if is_strict or not signs & NULL else [sign + "=" for sign in possible]
    return [relation(need.poly.term, sign, ZERO) for sign in possible if not among(signs, ALLOWED[sign])]


class Region:
    """The parameters, and a binder's index at any member of a domain. What is computed here only proposes."""

    def __init__(self, work: Work, binder: Term, domain: Term) -> None:
        self.work, self.binder, self.domain = work, binder, domain
        self.x = fresh_variable(binder.index, binder, domain, *work.draft.goal.hypotheses)
        self.body = body_at(binder, self.x)
        self.facts = inside(self.x, domain)

    @property
    def hypotheses(self) -> tuple[Term, ...]:
        return Goal(self.work.given, FALSE).assuming(*self.facts).hypotheses

    def holds(self, condition: Term) -> bool:
        return settle(self.work.prover, Goal(self.hypotheses, condition)) is not None

    def signed(self, compute: Callable[[Context], T]) -> T:
        for _ in range(MAX_SIGNS):
            try:
                return compute(context := context_of(self.hypotheses))
            except SignNeeded as need:
                if self.x.name not in need.poly.term.free:
                    self.work.find_sign(need)
                elif fact := next(filter(self.holds, _news(context, need)), None):
                    self.facts.append(fact)
                else:
                    raise SignChanges(need) from None
        raise Rejected("too many signs are needed")

    def normal(self, term: Term) -> Ratio:
        return self.signed(lambda context: context.normal(term))

    def in_index(self, term: Term) -> Term:
        """Written with the binder's own index."""
        return substitute(term, {self.x.name: variable(self.binder.index)})

    def with_body(self, body: Term, op: str = "") -> Term:
        """A binder like this one."""
        return Term(op or self.binder.op, (self.binder.domain, body), self.x.name)
