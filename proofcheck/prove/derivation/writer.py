"""A written derivation as one proof for the kernel. Each part is a goal of its own, so a failure has a name."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from proofcheck.claims.claim import Cases, Citation, Claim, Have, Induction, Obtain, Part, Step
from proofcheck.kernel.algebra.signs import ALLOWED, among
from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.conditions import inside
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
    variable,
)
from proofcheck.kernel.replay import goals_of
from proofcheck.kernel.rules import binders, logic
from proofcheck.kernel.rules.binders import composed
from proofcheck.kernel.translation.core import core_of
from proofcheck.kernel.translation.surroundings import OUTCOME, OUTCOMES
from proofcheck.kernel.translation.vectors import COORDINATE
from proofcheck.prove.plans import EVIDENT, Draft, negated
from proofcheck.prove.sums.prover import new_index
from proofcheck.prove.sums.scalars import already_known
from proofcheck.prove.sums.shapes import aggregates_in
from proofcheck.syntax import ReadError

from .citing import Citing
from .demands import Derived
from .places import Hypotheses, Place, add_fact, keeping, without
from .wording import Reader

Branch = tuple[Hypotheses, Proof]  # a case's conditions, and the proof under them


class _Writer(Citing):
    def have(self, draft: Draft, fact: Term, using: Sequence[Citation], parts: Sequence[Part], place: Place) -> None:
        add_fact(draft, fact, self.show(draft.goal.hypotheses, fact, using, parts, replace(place, chain=())))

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
        place, is_listed = self.list_step(fact, place).citing(using), place.listed
        place = replace(place, ends=[] if is_listed else self.result.ends.setdefault(place.label, []))
        draft = Draft(Goal(hypotheses, _conclusions(fact)[0]), lemmas=self.lemmas)
        self.cite(draft, using, place)
        return [draft.finish(proof) for proof in self.follow(draft.goal.hypotheses, fact, parts, place)]

    def show_for_all(self, goal: Goal, using: Sequence[Citation], parts: Sequence[Part], place: Place) -> list[Proof]:
        fact, kept = goal.conclusion, goal.hypotheses
        if fact.index in (OUTCOME.name, COORDINATE.name):  # an arbitrary one, and so not the one in hand
            kept = without(kept, variable(fact.index))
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
        return [keeping(goal.hypotheses, kept, Proof("fix", (index,), (*ends, proof))) for proof in proofs]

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
        add_fact(draft, fact, [keeping(draft.goal.hypotheses, kept, proof) for proof in proofs])

    def conclude(self, goal: Goal, place: Place) -> Proof:
        """The chain gives the conclusion, with one more link if it stops short."""
        if not place.chain:
            place.ends.append(goal)
            if goal.conclusion.op == "chain" and not place.listed:
                place = self.list_step(goal.conclusion, place)
                self.result.ends[place.label] = [goal]
            return self.demand(goal, place)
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
        place.ends.append(draft.goal)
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
    claim: Claim,
    lemmas: Mapping[str, Statement],
    seconds: float,
    library: Mapping[str, Statement] = {},
    is_wrong: Callable[[Statement], bool] = lambda _: False,
) -> Derived:
    """`lemmas` holds the statement of each claim that this one cites. Steps may draw on the library unasked."""
    writer, statement = _Writer(claim, lemmas, library, seconds, is_wrong), core_of(claim.granted).statement
    target = call("extended_link", statement.claim) if EXTENDED in statement.conditions else statement.claim
    conditions = tuple(condition for condition in claim.statement.conditions if condition is not EXTENDED)
    place = Place(Reader(claim), conditions, line=claim.origin.line)
    proofs = writer.show(goals_of(claim.granted)[0].hypotheses, target, claim.using, claim.derivation, place)
    if writer.result.open_goal is None:
        writer.result.proof = Proof("links", (), tuple(proofs))
    return writer.result
