"""A written derivation as one proof for the kernel. Each part is a goal of its own, so a failure has a name."""

from __future__ import annotations

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import count

from proofcheck.certificate.steps import as_relation
from proofcheck.claims.claim import Assumption, Cases, Citation, Claim, Have, Induction, Instance, Obtain, Part, Step
from proofcheck.kernel.algebra.signs import ALLOWED, among
from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.conditions import for_all, inside
from proofcheck.kernel.language.printer import show
from proofcheck.kernel.language.terms import (
    EXTENDED,
    FALSE,
    ONE,
    Statement,
    Term,
    bind,
    call,
    deep_recursion,
    links,
    relation,
    subterms,
    variable,
)
from proofcheck.kernel.replay import goals_of
from proofcheck.kernel.rules import binders, logic
from proofcheck.kernel.rules.binders import composed
from proofcheck.kernel.translation.core import core_of
from proofcheck.kernel.translation.surroundings import OUTCOME, OUTCOMES
from proofcheck.kernel.translation.vectors import COORDINATE, COORDINATES
from proofcheck.syntax import ReadError

from .citations import Substitution, cite_assumption, cite_lemma, consequence, substitution_for
from .plans import EVIDENT, Draft, Plan, negated
from .sums.prover import EFFORTS, Prover, new_index
from .sums.scalars import already_known
from .sums.shapes import aggregates_in
from .tactics import general_prover
from .wording import Reader

Hypotheses = tuple[Term, ...]
Branch = tuple[Hypotheses, Proof]  # a case's conditions, and the proof under them

_GAP = Proof("gap in a derivation")  # holds a place after the first failure, in a proof that is thrown away


@dataclass
class Derived:
    proof: Proof | None = None
    steps: list[tuple[str, Statement]] = field(default_factory=list)  # each with its label
    lines: dict[str, int] = field(default_factory=dict)  # where each label's part was written
    failed_step: str | None = None  # the label of the first step that was not proved
    open_goal: Goal | None = None


@dataclass(frozen=True)
class Place:
    """Where in a derivation something stands."""

    reader: Reader
    conditions: tuple[Term, ...]  # as they are written: the claim's, and those of the cases and indices around here
    label: str = ""
    line: int = 0
    listed: bool = False  # a step with this label is among the results already
    cited: frozenset[Claim | Assumption] = frozenset()  # what the search may draw on by itself
    chain: tuple[Term, ...] = ()  # the links so far
    pointwise: bool = False  # something is supposed of the outcome in hand, so facts are about that one alone

    def fact(self, written: Term) -> Term:
        is_event = all(part.op not in ("measurable", "independent", "distributed") for part in subterms(written))
        return self.reader.term(written) if self.pointwise and is_event else self.reader.fact(written)

    def supposing(self, *facts: Term) -> Place:
        return replace(self, pointwise=self.pointwise or any(OUTCOME.name in fact.free for fact in facts))

    def under(self, label: str, *conditions: Term) -> Place:
        place = replace(self, reader=self.reader.knowing(*conditions), conditions=self.conditions + conditions)
        return replace(place, label=f"{self.label}, {label}" if self.label else label, listed=False) if label else place

    def at(self, part: Part) -> Place:
        return replace(self, line=part.origin.line)

    def one_of(self, kind: str, number: int, total: int) -> Place:
        """One of several things gets a number of its own."""
        return self.under(f"{kind} {number}") if total > 1 else self

    def citing(self, using: Sequence[Citation]) -> Place:
        lemmas = {item.lemma if isinstance(item, Instance) else item for item in using}
        return replace(self, cited=self.cited | {one for one in lemmas if isinstance(one, Assumption) or one in using})


class _Writer:
    """After the first failure nothing more is proved, but the remaining steps are still read and listed."""

    def __init__(
        self, claim: Claim, lemmas: Mapping[str, Statement], library: Mapping[str, Statement], seconds: float
    ) -> None:
        self.claim, self.lemmas, self.library, self.deadline = claim, lemmas, library, time.monotonic() + seconds
        self.result = Derived()
        self.provers: dict[tuple[frozenset[str], bool], Prover] = {}

    def search(self, goal: Goal, place: Place, efforts: Sequence[float], widely: bool = False) -> Proof | None:
        """With the lemmas that are cited, and with the library's theorems; `widely`, with its scalar lemmas too."""
        names = frozenset(lemma.name for lemma in place.cited if isinstance(lemma, Claim))
        if (names, widely) not in self.provers:
            cited = {name: self.lemmas[name] for name in sorted(names)}
            seconds = self.deadline - time.monotonic()
            self.provers[names, widely] = general_prover(cited, seconds, library=self.library, widely=widely)
        prover = self.provers[names, widely]
        prover.ignored = {c for a in self.claim.assumptions if a not in place.cited for c in a.clauses if c.op == "all"}
        return prover.solve(goal, efforts)

    def settle(self, goal: Goal, place: Place) -> Proof | None:
        if not self.library:
            return self.search(goal, place, EFFORTS)
        return self.search(goal, place, EFFORTS[:-1]) or self.search(goal, place, EFFORTS, widely=True)

    def demand(self, goal: Goal, place: Place) -> Proof:
        if self.result.open_goal is None:
            if proof := self.settle(goal, place):
                return proof
            self.result.failed_step, self.result.open_goal = self.list_step(goal.conclusion, place).label or None, goal
        return _GAP

    def list_step(self, condition: Term, place: Place) -> Place:
        """List a step as a statement of its own, which can be attacked. The place that comes back bears its label."""
        if place.listed or not place.label:
            return place
        labels = (f"{place.label} ({k})" if k > 1 else place.label for k in count(1))
        label = next(label for label in labels if label not in self.result.lines)
        self.result.lines[label] = place.line
        claim = place.reader.written(condition.argument if condition.op == "extended_link" else condition)
        if claim and (claim := as_relation(claim)).op == "chain":
            conditions = (*place.conditions, *[EXTENDED] * (condition.op == "extended_link"))
            definitions = place.reader.definitions_for([claim, *conditions])
            self.result.steps.append((label, Statement(claim, (*conditions, *definitions))))
        return replace(place, label=label, listed=True)

    def cite(self, draft: Draft, using: Sequence[Citation], place: Place) -> None:
        demand = partial(self.demand, place=place)
        for item in using:
            if isinstance(item, Claim):  # at its own symbols, if it applies there
                self.cite_as_it_stands(draft, item, place)
            elif isinstance(item, Instance) and isinstance(item.lemma, Assumption):
                cite_assumption(draft, item.lemma, item, place.reader, demand)
            elif isinstance(item, Instance):
                self.cite_instance(draft, item, place)

    def cite_as_it_stands(self, draft: Draft, lemma: Claim, place: Place) -> None:
        statement = self.lemmas[lemma.name]
        if self.result.open_goal is None and EXTENDED not in statement.conditions:
            substitution = substitution_for(lemma.at(), statement, place.reader)
            free = {name for term in (*draft.goal.hypotheses, draft.goal.conclusion) for name in term.free}
            if core_of(statement).statement.claim.free <= free | {pattern.name for pattern, _ in substitution}:
                cite_lemma(draft, lemma.name, substitution, partial(self.search, place=place, efforts=EFFORTS[:2]))

    def cite_instance(self, draft: Draft, item: Instance, place: Place) -> None:
        name, reader, ranges = item.lemma.name, place.reader, []
        if EXTENDED in (lemma := self.lemmas[name]).conditions:
            raise ReadError(f"{name} is stated in the extended reals, so it cannot be used as a lemma")
        for text in item.ranges:
            binder = reader.binder(text)
            ranges.append(reader.term(binder))
            reader = reader.knowing(binder, call("member", variable(binder.index), binder.domain))
        substitution = substitution_for(item, lemma, reader)
        fact = consequence(name, lemma, substitution)
        places = [(COORDINATE, COORDINATES), *[(OUTCOME, OUTCOMES)] * (not place.pointwise)]
        ranges += [for_all(at.name, domain, fact) for at, domain in reversed(places) if at.name in fact.free]
        if ranges:
            self.cite_for_each(draft, ranges, name, substitution, fact, place)
        else:
            cite_lemma(draft, name, substitution, partial(self.demand, place=place))

    def cite_for_each(
        self, draft: Draft, ranges: list[Term], name: str, substitution: Substitution, fact: Term, place: Place
    ) -> None:
        """`ranges` are binders, whose indices the instance may hold."""

        def proof_of(goal: Goal, remaining: list[Term]) -> Proof:
            if not remaining:
                inner = Draft(goal, lemmas=self.lemmas)
                cite_lemma(inner, name, substitution, partial(self.demand, place=place))
                return inner.finish(self.demand(inner.goal, place))
            index = variable(remaining[0].index)
            kept = _without(goal.hypotheses, index) if index in (OUTCOME, COORDINATE) else goal.hypotheses
            if any(index.name in hypothesis.free for hypothesis in kept):
                raise ReadError(
                    f"{place.label}: the index {index.name} is also the name of a variable; rename one of them"
                )
            *ends, last = binders.fix(Goal(kept, goal.conclusion), index)
            proofs = (*(self.demand(end, place) for end in ends), proof_of(last, remaining[1:]))
            return _keeping(goal.hypotheses, kept, Proof("fix", (index,), proofs))

        for binder in reversed(ranges):
            fact = for_all(binder.index, binder.domain, fact)
        _add_fact(draft, fact, [proof_of(goal, ranges) for goal in draft.goal.instead(fact)])
        if len(ranges) == 1 and ranges[0].index == OUTCOME.name and OUTCOME.name in draft.goal.conclusion.free:
            for link in links(fact):
                draft.apply("specialise", link, (OUTCOME,), by=already_known)

    def have(self, draft: Draft, fact: Term, using: Sequence[Citation], parts: Sequence[Part], place: Place) -> None:
        _add_fact(draft, fact, self.show(draft.goal.hypotheses, fact, using, parts, replace(place, chain=())))

    def show(
        self, hypotheses: Hypotheses, fact: Term, using: Sequence[Citation], parts: Sequence[Part], place: Place
    ) -> list[Proof]:
        """A proof of each link of the fact."""
        written = place.reader.written(fact)
        if fact.op == "all" and (written is None or not written.operator.shorthand and written.op != "independent"):
            return self.show_for_all(Goal(hypotheses, fact), using, parts, place)
        if fact.op == "implies" and written and written.op == "implies":
            within = Goal(hypotheses, fact).assuming(fact.guard).hypotheses
            there = place.under("", written.guard).supposing(fact.guard)
            return [Proof("suppose", (), tuple(self.show(within, fact.consequence, using, parts, there)))]
        place = self.list_step(fact, place).citing(using)
        draft = Draft(Goal(hypotheses, _conclusions(fact)[0]), lemmas=self.lemmas)
        self.cite(draft, using, place)
        return [draft.finish(proof) for proof in self.follow(draft.goal.hypotheses, fact, parts, place)]

    def show_for_all(self, goal: Goal, using: Sequence[Citation], parts: Sequence[Part], place: Place) -> list[Proof]:
        fact, kept = goal.conclusion, goal.hypotheses
        if fact.index in (OUTCOME.name, COORDINATE.name):  # an arbitrary one, and so not the one in hand
            kept = _without(kept, variable(fact.index))
        index = new_index(Goal(kept, fact), fact.index)
        if index.name != fact.index and (using or parts):
            raise ReadError(f"{place.label}: the index {fact.index} is also the name of a variable; rename one of them")
        left = binders.fix(Goal(kept, links(fact)[0]), index)
        ends = tuple(self.demand(end, place.under(f"the range of {fact.index}")) for end in left[:-1])
        body, domain = place.reader.opened(fact, index)
        inner = (
            place.under("", *_as_conditions(index, domain, place.reader)).supposing(fact.domain) if domain else place
        )
        proofs = self.show(left[-1].hypotheses, body, using, parts, inner)
        return [_keeping(goal.hypotheses, kept, Proof("fix", (index,), (*ends, proof))) for proof in proofs]

    def follow(self, hypotheses: Hypotheses, target: Term, parts: Sequence[Part], place: Place) -> list[Proof]:
        draft = Draft(Goal(hypotheses, _conclusions(target)[0]), lemmas=self.lemmas)
        for number, part in enumerate(parts, 1):
            place = place.at(part)
            here = place.under(_label(parts[:number]))
            if isinstance(part, Step):
                place = replace(place, chain=self.step(draft, target, part, here))
            elif isinstance(part, Have):
                place = self.facts(draft, part, here, place)
            elif number < len(parts):
                raise ReadError(f"{here.label}: {type(part).__name__} must be the last part of its derivation")
            else:
                return [draft.finish(proof) for proof in self.branch(draft.goal.hypotheses, target, part, place)]
        place, goals = place.under("the last step" if parts else ""), draft.goal.instead(*_conclusions(target))
        total = len(goals) if place.label and not place.listed else 1
        return [draft.finish(self.conclude(goal, place.one_of("link", k, total))) for k, goal in enumerate(goals, 1)]

    def facts(self, draft: Draft, part: Have, here: Place, place: Place) -> Place:
        """Prove what the part states. The place that comes back is that of the next part."""
        stated = here.reader.conditions(part.text)
        if EXTENDED in stated:
            raise ReadError(f"{here.label}: `extended` belongs among the claim's conditions")
        if isinstance(part, Obtain):
            return self.obtain(draft, stated, part, here, place)
        for k, written in enumerate(stated, 1):
            self.have(draft, here.fact(written), part.using, part.derivation, here.one_of("part", k, len(stated)))
        return replace(place, reader=place.reader.knowing(*stated))

    def obtain(self, draft: Draft, stated: tuple[Term, ...], part: Obtain, here: Place, place: Place) -> Place:
        if [written.op for written in stated] != ["exists"]:
            raise ReadError(f"{here.label}: Obtain takes one condition, exists(k in D, ...)")
        fact, member = here.reader.term(stated[0]), variable(stated[0].index)
        if OUTCOME.name in fact.free and call("member", OUTCOME, OUTCOMES) not in draft.goal.hypotheses:
            raise ReadError(
                f"{here.label}: {member.name} would be random; obtain it inside a Have about random variables"
            )
        self.have(draft, fact, part.using, part.derivation, here)
        if not draft.apply("obtain", fact, member, by=already_known):
            raise ReadError(f"{here.label}: {member.name} is also the name of a variable; rename one of them")
        return place.under("", *_as_conditions(member, stated[0].domain, place.reader), stated[0].body).supposing(fact)

    def step(self, draft: Draft, target: Term, part: Step, place: Place) -> tuple[Term, ...]:
        if target.op != "chain":
            raise ReadError(f"{place.label}: only a relation between real numbers is shown by a chain of steps")
        fact = place.reader.step(place.chain[-1].right if place.chain else target.left, part.text)
        chain = (*place.chain, *links(fact))
        if len(target.sides) == 2 and _missing(chain, target.sign) is None:
            raise ReadError(f"{place.label}: a chain with `{fact.signs[-1]}` here cannot show `{target.sign}`")
        self.link(draft, fact, part.using, place)
        return chain

    def link(self, draft: Draft, fact: Term, using: Sequence[Citation], place: Place) -> None:
        """Prove a link without the earlier ones, but for the last if that is how its sums are known to be defined."""
        needless = place.chain[:-1] if aggregates_in(fact.left) else place.chain
        kept = tuple(
            h for h in draft.goal.hypotheses if h not in needless or place.reader.written(h) in place.conditions
        )
        proofs = self.show(kept, fact, using, (), replace(place, chain=()))
        _add_fact(draft, fact, [_keeping(draft.goal.hypotheses, kept, proof) for proof in proofs])

    def conclude(self, goal: Goal, place: Place) -> Proof:
        """The chain gives the conclusion, with one more link if it stops short."""
        if not place.chain:
            return self.demand(goal, self.list_step(goal.conclusion, place) if goal.conclusion.op == "chain" else place)
        draft, (left, right), sign = Draft(goal), goal.conclusion.sides, goal.conclusion.sign
        sides = [place.chain[0].left, *(link.right for link in place.chain)]
        start = sides.index(left) if left in sides else len(sides)
        chain = place.chain[start : sides.index(right, start) if right in sides[start:] else None]
        missing = _missing(chain, sign) if chain else None
        if missing is not None and chain[-1].right is not right:
            chain = (*chain, relation(chain[-1].right, missing, right))
            self.link(draft, chain[-1], (), place)
        if not chain or not among(composed(link.sign for link in chain), ALLOWED[sign]):
            return self.conclude(goal, replace(place, chain=()))
        whole = Term("chain", (left, *(link.right for link in chain)), tuple(link.sign for link in chain))
        return draft.finish(Proof("transitive", (whole,)))

    def branch(self, hypotheses: Hypotheses, target: Term, part: Cases | Induction, place: Place) -> list[Proof]:
        if isinstance(part, Cases):
            return self.cases(hypotheses, target, part, place)
        return self.induction(hypotheses, target, part, place)

    def cases(self, hypotheses: Hypotheses, target: Term, part: Cases, place: Place) -> list[Proof]:
        branches = []
        for text, parts in ((case.text, case.derivation) for case in part.branches):
            written = [link for condition in place.reader.conditions(text) for link in links(condition)]
            conditions = tuple(map(place.reader.term, written))
            if any(condition.op != "chain" for condition in conditions):
                raise ReadError(f"the case `{text}` may hold only relations between real numbers")
            if (
                any(OUTCOME.name in it.free for it in conditions)
                and call("member", OUTCOME, OUTCOMES) not in hypotheses
            ):
                raise ReadError(f"the case `{text}` is random; split on it inside a Have about random variables")
            here = place.under(f"case {', '.join(map(show, place.reader.conditions(text)))}", *written)
            here = here.supposing(*conditions)
            within = Goal(hypotheses, target).assuming(*conditions).hypotheses
            branches.append((conditions, within, self.follow(within, target, parts, here)))
        return [
            self.join(Goal(hypotheses, link), [(c, Proof("weaken", (h,), (p[k],))) for c, h, p in branches], place)
            for k, link in enumerate(_conclusions(target))
        ]

    def join(self, goal: Goal, branches: list[Branch], place: Place) -> Proof:
        """A case that the earlier ones leave no room for is proved on the side, since its steps were written too."""
        reached: set[Proof] = set()
        whole = self.divide(goal, branches, place, reached)
        for conditions, proof in branches:
            if proof not in reached:
                fact = goal.conclusion
                for condition in reversed(conditions):
                    fact, proof = Term("implies", (condition, fact)), Proof("suppose", (), (proof,))
                whole = Proof("have", (fact,), (proof, Proof("weaken", (goal.hypotheses,), (whole,))))
        return whole

    def divide(self, goal: Goal, branches: list[Branch], place: Place, reached: set[Proof]) -> Proof:
        """Split on the first case's conditions. Where one of them fails, go on to the other cases."""
        here = place.under("the list of cases")
        if not branches:
            absurd = self.demand(Goal(goal.hypotheses, FALSE), here)
            return Proof("have", (FALSE,), (absurd, Proof("weaken", ((FALSE,),), (EVIDENT,))))
        (conditions, proof), *others = branches
        if (link := next((c for c in conditions if c not in goal.hypotheses), None)) is None:
            reached.add(proof)
            return proof
        arguments = (link.left - link.right, (link.sign, negated(link).sign))
        defined, *sides = logic.split(goal, *arguments)
        proofs = [self.demand(defined, here)]
        for side, fact, left in zip(sides, (link, negated(link)), (branches, others)):
            then = self.divide(
                goal.assuming(fact), left, place.under("", *filter(None, [place.reader.written(fact)])), reached
            )
            kept = Proof("weaken", (goal.assuming(fact).hypotheses,), (then,))
            proofs.append(Proof("have", (fact,), (self.demand(Goal(side.hypotheses, fact), here), kept)))
        return Proof("split", arguments, tuple(proofs))

    def induction(self, hypotheses: Hypotheses, target: Term, part: Induction, place: Place) -> list[Proof]:
        n, start, proofs = place.reader.value(part.on), place.reader.term(place.reader.value(part.start)), []
        if n.op != "variable" or n.name in start.free or place.chain:
            raise ReadError("Induction needs a variable, a start that does not depend on it, and no Step before it")
        for k, link in enumerate(_conclusions(target), 1):
            here = place.one_of("link", k, len(_conclusions(target)))
            *routine, base, step = binders.induction(Goal(hypotheses, link), n, start)
            children = [self.demand(goal, here.under("the start of the induction")) for goal in routine]
            before = (*place.conditions, *filter(None, [place.reader.written(link)]))
            for label, goal, parts, at in (("base", base, part.base, start), ("induction", step, part.step, n + 1)):
                place.reader.note_moved(link, n.name, at)
                moved = tuple(place.reader.moved(condition, n.name, at) for condition in place.conditions)
                conditions = tuple(dict.fromkeys(moved if goal is base else before + moved))
                there = replace(here, conditions=conditions).under(label)
                children += self.follow(goal.hypotheses, goal.conclusion, parts, there)
            proofs.append(Proof("induction", (n, start), tuple(children)))
        return proofs


def _add_fact(draft: Draft, fact: Term, proofs: Sequence[Proof]) -> None:
    """Even one that is a hypothesis already, since each written step is to be a goal of the proof."""
    draft.follow(Plan("have", (fact,), (*proofs, None)), lambda _: None)


def _without(hypotheses: Hypotheses, index: Term) -> Hypotheses:
    return tuple(hypothesis for hypothesis in hypotheses if index.name not in hypothesis.free)


def _keeping(hypotheses: Hypotheses, kept: Hypotheses, proof: Proof) -> Proof:
    return proof if kept == hypotheses else Proof("weaken", (kept,), (proof,))


def _label(parts: Sequence[Part]) -> str:
    """Of the last of these parts. Each kind is numbered apart."""
    kind = Have if isinstance(parts[-1], Have) else type(parts[-1])
    number = sum(isinstance(part, kind) for part in parts)
    return {Step: f"step {number}", Have: f"fact {number}"}.get(kind, f"part {len(parts)}")


def _conclusions(target: Term) -> list[Term]:
    if target.op == "extended_link":
        return [call("extended_link", link) for link in links(target.argument)]
    return links(target)


def _missing(chain: Sequence[Term], sign: str) -> str | None:
    """The weakest relation that one more link may have, for the chain to give this one."""
    signs = [link.sign for link in chain]
    for last in ("!=", "<=", ">=", "<", ">", "=="):
        if among(composed([*signs, last]), ALLOWED[sign]):
            return last
    return None


def _as_conditions(index: Term, domain: Term, reader: Reader) -> list[Term]:
    """At a point, the members of a named set are 1, 2, ... up to its size."""
    if domain.op == "space" and domain.name not in reader.translation.definitions.table:
        return inside(index, call("range", ONE, bind("sum", "member", domain, ONE)))
    return inside(index, domain) if domain.op in ("range", "onwards", "interval") else [call("member", index, domain)]


@deep_recursion()
def derive(
    claim: Claim, lemmas: Mapping[str, Statement], seconds: float, library: Mapping[str, Statement] = {}
) -> Derived:
    """`lemmas` holds the statement of each claim that this one cites. Steps may draw on the library unasked."""
    writer, statement = _Writer(claim, lemmas, library, seconds), core_of(claim.granted).statement
    target = call("extended_link", statement.claim) if EXTENDED in statement.conditions else statement.claim
    conditions = tuple(condition for condition in claim.statement.conditions if condition is not EXTENDED)
    place = Place(Reader(claim), conditions, line=claim.origin.line)
    proofs = writer.show(goals_of(claim.granted)[0].hypotheses, target, claim.using, claim.derivation, place)
    if writer.result.open_goal is None:
        writer.result.proof = Proof("links", (), tuple(proofs))
    return writer.result
