"""A link with the premises that bear on it, and the attempts to prove it, or another claim, from them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from proofcheck.certificate.schema import OWN, PROVIDED
from proofcheck.kernel.goals import said_to_be_defined
from proofcheck.kernel.language.conditions import inside
from proofcheck.kernel.language.functions import literal
from proofcheck.kernel.language.terms import ZERO, Statement, Term, links, relation, variable
from proofcheck.kernel.translation.names import Kinds
from proofcheck.prove.sums.shapes import beneath_guards
from proofcheck.sources import Row

from .findings import Finding
from .premises import Premise, ranges_of
from .proving import BRIEF, QUICK, SHORT, is_meaningful, proof_of, spelled_out, statement_of, with_example
from .ranges import Range, key_of
from .relevance import candidates, relevant
from .residue import is_about_signs, plainly_positive, residue
from .screen import Screen
from .selection import consistent, needed_bounds, needed_facts, without_goals
from .shapes import ARITHMETIC, guards_of, is_declaration, likeness, names, operators, values_in
from .side_conditions import SideConditions, narrowed
from .stones import stepping_stones

_CHANCE = frozenset({"E", "P", "Var", "Cov", "H", "I", "binomial", "kl", "rel_entr"})  # these may want a lemma
_PLAIN, _SMALL = frozenset({"chain", "integer", "variable", *ARITHMETIC}), 9  # a relation such as T >= 2*K
_MOST_TRIMMED = 3  # premises that are tried without, one at a time


class Situation:
    def __init__(self, row: Row, seed: int, library: Mapping[str, Statement]) -> None:
        assert row.statement
        self.row, self.seed, self.library, self.claim = row, seed, library, row.statement.claim
        written = [*row.statement.conditions, *(it for fact in row.facts for it in fact.statement.conditions)]
        self.declarations = list(dict.fromkeys(filter(is_declaration, written)))
        self.kinds = Kinds(self.declarations)
        own = [link for it in row.statement.conditions if not is_declaration(it) for link in links(it)]
        everything = candidates(row, self.claim, self.kinds, own)
        self.repeated = next(filter(self._is_repeated, everything), None)
        others = [it for it in everything if not self._is_repeated(it) and (it.bound or not self.is_repetition)]
        facts = relevant(self.claim, own, others)
        self.screen = Screen(self.declarations, [self.claim, *own, *(it.condition for it in facts)], seed)
        self.stated = [Premise(it, OWN) for it in own] + self._trusted(without_goals(self.screen, facts, row.goals))
        self.mild = SideConditions(self.claim, self.stated, self.kinds, row)
        self.implying: list[Premise] = []  # the facts that stand in for a sign which would have been supplied
        supplied = self._not_implied(self.mild.all())
        self.premises, self.sample = consistent(self.screen, self.stated + supplied)
        # A denominator whose sign gave way to a fact must still not be 0.
        lost = [it.condition for it in supplied if it.bound and self.mild.is_necessary(it) and it not in self.premises]
        self.premises += [Premise(relation(it.left, "!=", ZERO), PROVIDED) for it in lost if it.op == "chain"]
        self.is_whole = all(premise in self.premises for premise in self.stated)
        self.seemed_true = False  # the link has withstood the closer look that comes before a search

    @property
    def is_repetition(self) -> bool:
        """What the paper said only under a guard, as in another case, is not merely repeated here."""
        return self.repeated is not None and "implies" not in operators(self.repeated.condition)

    def _is_repeated(self, premise: Premise) -> bool:
        """A strict relation is repeated by the weak one too."""
        said, claim = beneath_guards(premise.condition), self.claim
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
        plain = [it for it in self.stated if operators(it.condition) <= _PLAIN and it.condition.size <= _SMALL]
        tied = frozenset[str]().union(*(it.condition.free for it in plain if not it.bound))
        sample = self.screen.sample(plain)
        signs = [it for it in supplied if it.bound and it.bound[0] in tied and it.condition.op == "chain"]
        implied = [it for it in signs if sample.supports(it.condition)]
        near = frozenset[str]().union(*(it.condition.free for it in implied)) & self.claim.free
        near = near.union(*(it.condition.free for it in plain if it.condition.free & near))
        self.implying = [it for it in plain if it.condition.free <= near]
        return [it for it in supplied if it not in implied]

    def statement(self, claim: Term, premises: list[Premise]) -> Statement:
        return statement_of(claim, self.declarations, premises)

    def residue(self, claim: Term) -> Term:
        return residue(claim, self._is_plainly_positive)

    def _is_plainly_positive(self, term: Term) -> bool:
        ranges = ranges_of(self.premises)
        return plainly_positive(term, lambda symbol: ranges.get(key_of(symbol), Range()).low >= 0)

    # Choosing the premises of a claim that the models support

    def needed(self, claim: Term, among: list[Premise] | None = None) -> tuple[list[Premise], list[Premise]] | None:
        """The fewest premises; and those with the signs of all their symbols, which a proof may want.

        None if the claim fails on a closer look, or the side conditions would only restate it.
        """
        if (facts := needed_facts(self.screen, claim, among or self.premises)) is None:
            return None
        terms = [claim, *(it.condition for it in facts if it.role != PROVIDED and not it.bound)]
        facts = self._without_implied([it for premise in facts if (it := narrowed(premise, terms))])
        guarded = {name for it in facts for guard in guards_of(it.condition) for name in guard.free}
        fewest = needed_bounds(
            self.screen, claim, facts, lambda it: self.mild.is_necessary(it) or names(it.condition) <= guarded
        )
        if self._begs_the_question(claim, fewest):
            return None
        computed = {key_of(symbol) for term in terms for symbol, _ in values_in(term)}
        computed |= {premise.bound[0] for premise in fewest if premise.bound}
        signed = [it for it in facts if not it.bound or it.bound[0] in computed or it.role == OWN]
        signed += [it for it in self.implying if it in self.premises and it not in signed]
        return fewest, fewest if self._begs_the_question(claim, signed) else signed

    def _without_implied(self, premises: list[Premise]) -> list[Premise]:
        """A condition for a side to have a value is not provided if it follows from the rest."""
        for premise in [it for it in premises if it.role == PROVIDED and not it.is_optional]:
            rest = [it for it in premises if it is not premise]
            if premise.condition in self.mild.others and self._follows(premise.condition, rest):
                premises = rest
        return premises

    def _follows(self, need: Term, premises: list[Premise]) -> bool:
        scope = []
        while need.op == "all":
            scope += inside(variable(need.index), need.domain)
            need = need.body
        if said_to_be_defined(need):
            return False
        near = [it for it in premises if names(it.condition) & names(need) or it.bound]
        statement = self.statement(need, near + [Premise(it, OWN) for it in scope])
        return is_meaningful(statement) and proof_of(statement, BRIEF) is not None

    def _begs_the_question(self, claim: Term, premises: list[Premise]) -> bool:
        """Whether the side conditions would say what the claim does."""
        supplied, rest = [it for it in premises if it.role == PROVIDED], self.residue(claim)
        said = {likeness(beneath_guards(link)) for it in supplied for link in links(it.condition)}
        if likeness(claim) in said or likeness(rest) in said and rest.left is not rest.right:
            return True
        signed = {it.bound[0] for it in supplied if it.bound and it.bound[1].is_bounded}
        facts = [beneath_guards(it.condition) for it in premises if it.role != PROVIDED and not it.bound]
        if not signed or claim.signs == ("==",) or any(it.op != "chain" or it.sign != "==" for it in facts):
            return False
        others = [side for side in claim.sides if literal(side) is None]
        is_sign = len(others) == 1 and (bool(facts) or self._is_plainly_positive(others[0]))
        return is_sign and 0 in map(literal, claim.sides) or is_about_signs(rest, signed)

    # Proving

    def proved(self, claim: Term) -> Finding | None:
        """For a claim that the models support."""
        if (needed := self.needed(claim)) is None:
            return None
        self.seemed_true |= claim is self.claim
        if finding := self._proved_with(claim, *needed):
            return finding
        # An earlier link may rule out the counterexamples, where only the definitions give a proof.
        if not any(premise.role == "link" for premise in needed[0]):
            return None
        needed = self.needed(claim, [it for it in self.premises if it.role != "link" or it.bound])
        return self.proved_from(claim, needed[0], QUICK) if needed else None

    def _proved_with(self, claim: Term, fewest: list[Premise], signed: list[Premise]) -> Finding | None:
        if finding := self.proved_from(claim, fewest, QUICK):
            return finding
        facts = [premise.condition for premise in signed if premise.role != PROVIDED]
        stones = stepping_stones(claim, facts, self.screen.sample(signed))
        return self.proved_and_trimmed(claim, signed, fewest, stones) if stones or signed != fewest else None

    def proved_from(
        self, claim: Term, premises: list[Premise], steps: int, stones: Sequence[Term] = ()
    ) -> Finding | None:
        statement = self.statement(claim, premises)
        if not is_meaningful(statement):
            return None
        library = {} if operators(claim).isdisjoint(_CHANCE) else self.library
        proof = proof_of(statement, steps, library, stones)
        if proof is None or (evidence := with_example(statement, proof, self.seed)) is None:
            return None
        return Finding(statement=statement, premises=spelled_out(premises), evidence=evidence)

    def proved_and_trimmed(
        self,
        claim: Term,
        premises: list[Premise],
        kept: list[Premise],
        stones: Sequence[Term] = (),
        is_tried: bool = True,
    ) -> Finding | None:
        """The premises that are not to be `kept` go if another proof does without them: all at once, or one by one."""
        if (finding := self.proved_from(claim, premises, QUICK, stones)) is None:
            return None
        if (stones or not is_tried) and premises != kept and (leaner := self.proved_from(claim, kept, SHORT, stones)):
            return leaner
        for premise in [it for it in reversed(premises) if it not in kept][:_MOST_TRIMMED]:
            rest = [it for it in premises if it != premise]
            if rest != kept and (leaner := self.proved_from(claim, rest, SHORT, stones)):
                finding, premises = leaner, rest
        return finding
