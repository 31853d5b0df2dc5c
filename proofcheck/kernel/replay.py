"""Replay: the only place where evidence becomes a verdict."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from inspect import signature

from .errors import Rejected, require, within
from .evidence import Evidence, Proof
from .goals import Goal, defined
from .language.subscripts import check_subscripts
from .language.terms import EXTENDED, FALSE, Statement, call, deep_recursion, links
from .points import Judgement, judge
from .rules import aggregates, binders, boxes, calculus, extended, families, logic, products, sums

MAX_STEPS = 200_000

RULES: dict[str, Callable[..., list[Goal]]] = {
    rule.__name__: rule
    for rule in (
        logic.evident,
        logic.have,
        logic.weaken,
        logic.split,
        logic.gap,
        logic.eliminate,
        logic.instance,
        logic.product,
        logic.parts,
        logic.increasing,
        logic.envelope,
        calculus.monotone,
        calculus.hill,
        calculus.critical,
        boxes.bisect,
        extended.extend,
        binders.renamed,
        binders.mentioned,
        binders.transitive,
        binders.fix,
        binders.suppose,
        binders.specialise,
        binders.induction,
        aggregates.summable,
        aggregates.domains,
        aggregates.unroll,
        aggregates.peel,
        aggregates.reindex,
        sums.dominated,
        sums.termwise,
        sums.one_term,
        sums.exchange,
        sums.count,
        sums.telescope,
        products.factorwise,
        products.log_product,
    )
}
LEMMA_RULES = ("lemma", "family_lemma")
_ARITY = {name: len(signature(rule).parameters) - 1 for name, rule in RULES.items()}


@dataclass(frozen=True)
class Replayed:
    """A proof that has been checked: its first goals, and the goals that each inference left."""

    roots: tuple[tuple[Goal, Proof], ...] = ()
    left: Mapping[tuple[Goal, Proof], list[Goal]] = field(default_factory=dict)

    @property
    def uses(self) -> frozenset[str]:
        """The names of the lemmas that it used."""
        return frozenset(str(step.arguments[0]) for _, step in self.left if step.rule in LEMMA_RULES)


@dataclass(frozen=True)
class Finding:
    verdict: str
    judgement: Judgement | None = None  # of the evidence's point
    replayed: Replayed = Replayed()
    wherever_defined: bool = False  # an undefined statement is proved wherever it is defined

    @property
    def uses(self) -> frozenset[str]:
        return self.replayed.uses


def goals_of(statement: Statement, aim: str = "statement") -> list[Goal]:
    """What a proof must show: each link; or that the conditions are "vacuous"; or each link "wherever-defined"."""
    start = Goal((), FALSE).assuming(*(given for given in binders.hypotheses_of(statement) if given is not EXTENDED))
    if EXTENDED in statement.conditions:
        extended.check_conditions(statement)
    if aim == "vacuous":
        return [start]
    if EXTENDED in statement.conditions:
        require(aim == "statement", "an extended statement is proved whole")
        return start.instead(*(call("extended_link", link) for link in links(statement.claim)))
    if aim == "wherever-defined":
        start = start.assuming(*map(defined, statement.claim.sides))
    return start.instead(statement.claim)


def subgoals(goal: Goal, proof: Proof, lemmas: Mapping[str, Statement]) -> list[Goal]:
    """The goals that the first step of a proof leaves."""
    if proof.rule in LEMMA_RULES:
        require(len(proof.arguments) == 2, "wrong number of arguments")
        name, values = proof.arguments
        require(name in lemmas, "the lemma is missing")
        lemma = lemmas[str(name)]
        require(EXTENDED not in lemma.conditions, "an extended statement is not a lemma")
        if proof.rule == "family_lemma":
            return families.family_instance(goal, lemma, values)
        return logic.apply(goal, binders.hypotheses_of(lemma), lemma.claim, logic.assignments(values))
    require(_ARITY.get(proof.rule) == len(proof.arguments), "unknown rule, or wrong number of arguments")
    return RULES[proof.rule](goal, *proof.arguments)


@deep_recursion()
def check_proof(goals: list[Goal], proof: Proof, lemmas: Mapping[str, Statement]) -> Replayed:
    """Check a proof whose root, "links", has a child for each goal."""
    require(
        proof.rule == "links" and not proof.arguments and len(proof.children) == len(goals),
        "not a proof of this statement",
    )
    roots = tuple(zip(goals, proof.children))
    pending = list(roots)
    checked: dict[tuple[Goal, Proof], list[Goal]] = {}
    while pending:  # a Proof is immutable and built from its children, so it has no cycle
        goal, step = pending.pop()
        if (goal, step) in checked:
            continue
        within(len(checked) + 1, MAX_STEPS, "the number of steps in a proof")
        try:
            left = checked[goal, step] = subgoals(goal, step, lemmas)
        except Rejected as error:
            raise Rejected(f"rule {step.rule!r}: {error}") from None
        require(len(left) == len(step.children), f"rule {step.rule!r} leaves {len(left)} goals")
        pending += zip(left, step.children)
    return Replayed(roots, checked)


@deep_recursion()
def replay(statement: Statement, evidence: Evidence, lemmas: Mapping[str, Statement]) -> Finding:
    """The verdict that the evidence supports. `lemmas` are statements that have themselves replayed as proved."""
    proof, point = evidence.proof, evidence.point
    if proof is not None or point is not None:  # "unproved" is right however the statement is read
        check_subscripts(statement.claim, *statement.conditions)
    if point is None:
        if proof is None:
            return Finding("unproved")
        return Finding("vacuous", replayed=check_proof(goals_of(statement, "vacuous"), proof, lemmas))
    judgement = judge(statement, point)
    if judgement.outcome == "violated" and proof is None:
        return Finding("refuted", judgement)
    if judgement.outcome == "undefined":
        replayed = check_proof(goals_of(statement, "wherever-defined"), proof, lemmas) if proof else Replayed()
        return Finding("undefined", judgement, replayed, wherever_defined=proof is not None)
    if judgement.outcome != "holds" or proof is None:
        raise Rejected(f"the point is judged {judgement.outcome!r}, which does not fit the evidence")
    return Finding("proved", judgement, check_proof(goals_of(statement), proof, lemmas))
