"""A link with the premises that bear on it, and the attempts to prove it, or another claim, from them."""

from __future__ import annotations

from collections.abc import Mapping

from proofcheck.kernel.goals import said_to_be_defined
from proofcheck.kernel.language.conditions import inside
from proofcheck.kernel.language.terms import ZERO, Statement, Term, links, variable
from proofcheck.kernel.translation.names import Kinds
from proofcheck.sources import Row

from .findings import Finding
from .premises import OWN, PROVIDED, Premise, ranges_of
from .proving import QUICK, is_meaningful, proof_of, spelled_out, statement_of, with_example
from .ranges import Range
from .relevance import candidates, relevant
from .residue import is_about_signs, plainly_positive, residue
from .screen import Screen
from .selection import consistent, needed_bounds, needed_facts, without_goals
from .shapes import ARITHMETIC, innermost, is_declaration, likeness, names, operators
from .side_conditions import SideConditions

_CHANCE = frozenset({"E", "P", "Var", "Cov", "H", "I", "binomial", "kl", "rel_entr"})  # these may want a lemma
_PLAIN, _SHORT = frozenset({"chain", "integer", "variable", *ARITHMETIC}), 9  # a relation such as T >= 2*K
_BRIEF = 8  # steps to show that a side condition follows from the others


class Situation:
    def __init__(self, row: Row, seed: int, library: Mapping[str, Statement]) -> None:
        assert row.statement
        self.row, self.seed, self.library, self.claim = row, seed, library, row.statement.claim
        written = [*row.statement.conditions, *(it for fact in row.facts for it in fact.statement.conditions)]
        self.declarations = list(dict.fromkeys(filter(is_declaration, written)))
        self.kinds = Kinds(self.declarations)
        own = [link for it in row.statement.conditions if not is_declaration(it) for link in links(it)]
        self.candidates = candidates(row, self.claim, self.kinds, own)
        self.repeated = next(filter(self._is_repeated, self.candidates), None)
        others = [it for it in self.candidates if not self._is_repeated(it) and (it.bound or not self.is_repetition)]
        facts = relevant(self.claim, own, others)
        self.screen = Screen(self.declarations, [self.claim, *own, *(it.condition for it in facts)], seed)
        self.stated = [Premise(it, OWN) for it in own] + self._trusted(without_goals(self.screen, facts, row.goals))
        self.mild = SideConditions(self.claim, self.stated, self.kinds, frozenset(row.declared))
        self.premises, self.sample = consistent(self.screen, self.stated + self._not_implied(self.mild.all()))
        self.is_whole = all(premise in self.premises for premise in self.stated)

    @property
    def is_repetition(self) -> bool:
        """What the paper said only under a guard, as in another case, is not merely repeated here."""
        return self.repeated is not None and "implies" not in operators(self.repeated.condition)

    def _is_repeated(self, premise: Premise) -> bool:
        """A chain is repeated by any of its links, and a strict relation by the weak one."""
        said, claim = innermost(premise.condition), self.claim
        if premise.is_instance or premise.role == "kind" or said.op != "chain" or len(claim.sides) > 2:
            return False
        weak = Term("chain", said.sides, (said.sign + "=",)) if said.sign in ("<", ">") else said
        return likeness(claim) in (likeness(said), likeness(weak))

    def _trusted(self, facts: list[Premise]) -> list[Premise]:
        """The author's word for a law about numbers alone is not taken if a model breaks it."""
        bounds = [premise for premise in facts if premise.bound]

        def is_false(premise: Premise) -> bool:
            fact = self.row.facts[premise.fact or 0]
            is_law = premise.role == "reason" and fact.general and names(fact.statement.claim) <= {*fact.general}
            return bool(is_law) and not self.screen.sample(bounds).supports(premise.condition)

        return [premise for premise in facts if not is_false(premise)]

    def _not_implied(self, supplied: list[Premise]) -> list[Premise]:
        """After T >= K and K >= 2, it is the paper that makes T positive."""
        plain = [it for it in self.stated if operators(it.condition) <= _PLAIN and it.condition.size <= _SHORT]
        tied = frozenset[str]().union(*(it.condition.free for it in plain if not it.bound))
        sample = self.screen.sample(plain)
        return [
            it
            for it in supplied
            if not (it.bound and it.bound[0] in tied and it.condition.op == "chain" and sample.supports(it.condition))
        ]

    def statement(self, claim: Term, premises: list[Premise]) -> Statement:
        return statement_of(claim, self.declarations, premises)

    def residue(self, claim: Term) -> Term:
        ranges = ranges_of(self.premises)
        return residue(claim, lambda term: plainly_positive(term, lambda name: ranges.get(name, Range()).low >= 0))

    # Proving

    def proved(self, claim: Term) -> Finding | None:
        """For a claim that the models support."""
        facts = needed_facts(self.screen, claim, self.premises)
        if (fewest := self.needed(claim, facts)) is None:
            return None
        if finding := self.proved_from(claim, fewest, QUICK):
            return finding
        # The prover may want a sign that the claim does not.
        if facts == fewest or self._begs_the_question(claim, facts):
            return None
        return self.proved_and_trimmed(claim, facts, fewest, QUICK)

    def needed(self, claim: Term, facts: list[Premise] | None = None) -> list[Premise] | None:
        """The fewest premises that support the claim, unless the side conditions among them only restate it."""
        facts = needed_facts(self.screen, claim, self.premises) if facts is None else facts
        fewest = needed_bounds(self.screen, claim, self._without_implied(facts), self.mild.necessary)
        return None if self._begs_the_question(claim, fewest) else fewest

    def proved_from(self, claim: Term, premises: list[Premise], steps: int) -> Finding | None:
        statement = self.statement(claim, premises)
        if not is_meaningful(statement):
            return None
        library = {} if operators(claim).isdisjoint(_CHANCE) else self.library
        proof = proof_of(statement, steps, library)
        if proof is None or (evidence := with_example(statement, proof, self.seed)) is None:
            return None
        return Finding(statement=statement, premises=spelled_out(premises), evidence=evidence)

    def proved_and_trimmed(
        self, claim: Term, premises: list[Premise], kept: list[Premise], steps: int
    ) -> Finding | None:
        """The premises that are not to be `kept` go one by one, if another proof does without them."""
        if (finding := self.proved_from(claim, premises, steps)) is None:
            return None
        needed = {premise.condition for premise in spelled_out(kept)}
        for premise in [it for it in reversed(finding.premises) if it.condition not in needed][:6]:
            rest = [it for it in finding.premises if it != premise]
            finding = self.proved_from(claim, rest, steps) or finding
        return finding

    def _without_implied(self, premises: list[Premise]) -> list[Premise]:
        """A condition for a side to have a value is not provided if it follows from the rest."""
        for premise in [it for it in premises if it.role == PROVIDED and not it.bound]:
            rest, need = [it for it in premises if it is not premise], innermost(premise.condition)
            if self._follows(premise.condition, need, rest):
                premises = rest
        return premises

    def _follows(self, condition: Term, need: Term, premises: list[Premise]) -> bool:
        if need.op != "chain" or said_to_be_defined(need):
            return False
        scope, inner = [], condition
        while inner.op == "all":
            scope += inside(variable(inner.index), inner.domain)
            inner = inner.body
        statement = self.statement(need, premises + [Premise(it, OWN) for it in scope])
        return is_meaningful(statement) and proof_of(statement, _BRIEF) is not None

    def _begs_the_question(self, claim: Term, premises: list[Premise]) -> bool:
        """Whether the side conditions would say what the claim does."""
        supplied = [it for it in premises if it.role == PROVIDED]
        rest = self.residue(claim)
        if any(
            likeness(innermost(link)) in (likeness(claim), likeness(rest))
            for it in supplied
            for link in links(it.condition)
        ):
            return True
        signed = {it.bound[0] for it in supplied if it.bound and it.bound[1].is_bounded}
        facts = [innermost(it.condition) for it in premises if it.role != PROVIDED and not it.bound]
        has_inequality = any(it.op != "chain" or it.sign != "==" for it in facts)
        is_sign = ZERO in claim.sides and claim.signs != ("==",) and bool(signed) and bool(facts)
        return not has_inequality and (is_sign or is_about_signs(rest, signed))
