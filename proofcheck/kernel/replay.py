"""Replay: the only place where evidence becomes a verdict."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from inspect import signature

from .errors import Rejected, require, within
from .evidence import Evidence, Point, Proof
from .goals import Goal, a_count, a_real, defined
from .language.conditions import definedness, hypotheses_of, negation
from .language.functions import literal
from .language.subscripts import check_subscripts
from .language.terms import EXTENDED, FALSE, ONE, Statement, Term, call, deep_recursion, links, relation, subterms
from .points import Judgement, draws, judge, left_to_prove
from .rules import (
    aggregates,
    analysis,
    binders,
    boxes,
    calculus,
    conditioning,
    connectives,
    extended,
    extrema,
    families,
    independence,
    logic,
    models,
    products,
    sums,
    tuples,
)
from .translation.core import core_of
from .translation.orders import GROWING, explicit, has_order

MAX_STEPS = 200_000

_RULES: tuple[Callable[..., list[Goal]], ...] = (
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
    models.bisect_models,
    extended.extend,
    binders.renamed,
    binders.mentioned,
    binders.transitive,
    binders.fix,
    binders.suppose,
    binders.specialise,
    binders.induction,
    binders.exhibit,
    binders.obtain,
    connectives.either,
    connectives.choose,
    connectives.decide,
    connectives.indicator,
    connectives.congruent,
    aggregates.summable,
    aggregates.domains,
    aggregates.unroll,
    aggregates.peel,
    aggregates.reindex,
    sums.dominated,
    sums.absolute,
    sums.negligible,
    sums.termwise,
    sums.one_term,
    sums.only_term,
    sums.restrict,
    sums.exchange,
    sums.fubini,
    sums.count,
    sums.telescope,
    products.factorwise,
    products.log_product,
    extrema.extreme,
    extrema.tightest,
    extrema.attained,
    conditioning.atoms,
    conditioning.known,
    conditioning.tower,
    conditioning.tonelli,
    independence.regroup,
    independence.regroup_family,
    independence.factorise,
    independence.freeze,
    independence.image,
    independence.transfer,
    *tuples.RULES,
    *analysis.RULES,
)
RULES = {rule.__name__: rule for rule in _RULES}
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
    checked: Replayed = Replayed()  # the proof of what the point alone did not settle
    constants: tuple[Term, ...] = ()  # of a statement with O(.): the constant and the threshold that were certified

    @property
    def uses(self) -> frozenset[str]:
        return self.replayed.uses | self.checked.uses


def goals_of(statement: Statement, aim: str = "statement") -> list[Goal]:
    """What a proof must show: each link; or that the conditions are "vacuous"; or each link "wherever-defined"."""
    core = core_of(statement)
    statement = core.statement
    # A mean in the claim that is infinite does not make the conditions contradictory.
    left_out = {EXTENDED, *(core.supposed if aim == "vacuous" else ())}
    start = Goal((), FALSE).assuming(*(given for given in hypotheses_of(statement) if given not in left_out))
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
        lemma = core_of(lemmas[str(name)]).statement
        require(EXTENDED not in lemma.conditions, "an extended statement is not a lemma")
        if proof.rule == "family_lemma":
            return families.family_instance(goal, lemma, values)
        return logic.apply(goal, hypotheses_of(lemma), lemma.claim, logic.assignments(values))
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


def goals_at(statement: Statement, point: Point, outcome: str, place: int = 0) -> list[Goal]:
    """What must be proved for the point to be "admissible", to have "violated" a link, or to leave a side "undefined".

    `place` counts the links, or the sides, from 0. Against O(.), the point depends on the constant Γ, and does so for
    every Γ = 1, 2, 3, ..., which serves as the threshold too.
    """
    start, parameters = Goal((), FALSE), []
    if has_order(statement):
        require(outcome == "violated", "a path can only refute")
        start, parameters = start.assuming(call("integer", GROWING), relation(GROWING, ">=", 1)), [GROWING]
        statement = explicit(statement, GROWING, GROWING)
    conditions, claim = left_to_prove(statement, point, parameters)
    goals = start.instead(*conditions)
    if outcome == "admissible" and not draws(point):
        return goals
    if claim is None:
        raise Rejected("the claim cannot be written out at the point")
    if outcome == "admissible":  # nothing is claimed unless the expectations are finite
        return goals + start.instead(*definedness(*claim.sides))
    if outcome == "violated":
        link = links(claim)[a_count(place, len(claim.signs) - 1)]
        return goals + start.instead(*(defined(side) for side in claim.sides if side not in link.sides), negation(link))
    # A formula may have a pole that the family has not, and a drawn variable may meet one with probability 0.
    is_plain = not draws(point) and not any(value.free for value in point.values())
    # An implication is written out as an `or`, which lacks a value where its guard does.
    is_plain &= all(part.op != "implies" for part in subterms(core_of(statement).written.claim))
    require(outcome == "undefined" and is_plain, "this point cannot show that")
    return [*goals, start.assuming(defined(claim.sides[a_count(place, len(claim.signs))]))]


def _judged_by_proof(
    statement: Statement, point: Point, checks: Proof, lemmas: Mapping[str, Statement]
) -> tuple[Judgement, Replayed]:
    """The root of the checks names the outcome, and its one argument is the place."""
    require(len(checks.arguments) == 1, "wrong number of arguments")
    outcome, place = checks.rule, a_count(checks.arguments[0], len(statement.claim.signs))
    goals = goals_at(statement, point, outcome, place)
    checked = check_proof(goals, Proof("links", (), checks.children), lemmas)
    if outcome == "admissible":
        return Judgement("unclear", admissible=True), checked
    if outcome == "undefined":
        return Judgement(outcome, statement.claim, subterm=statement.claim.sides[place]), checked
    return Judgement(outcome, statement.claim if has_order(statement) else links(statement.claim)[place]), checked


def _constants_in(proof: Proof) -> tuple[Term, Term]:
    """The root of a proof of O(.) names the constant and the threshold. The larger they are, the less it says."""
    require(proof.rule == "links" and len(proof.arguments) == 2, "the proof names no constant")
    constant, threshold = map(a_real, proof.arguments)
    require(all((literal(number) or 0) > 0 for number in (constant, threshold)), "a constant is a positive number")
    return constant, threshold


@deep_recursion()
def replay(statement: Statement, evidence: Evidence, lemmas: Mapping[str, Statement]) -> Finding:
    """The verdict that the evidence supports. `lemmas` are statements that have themselves replayed as proved."""
    if evidence.proof is None and evidence.point is None:  # "unproved" is right however the statement is read
        require(evidence.checks is None, "there is no point to check")
        return Finding("unproved")
    check_subscripts(statement.claim, *statement.conditions)
    if evidence.proof is None or not has_order(statement):
        finding = _finding(statement, evidence, lemmas)
        if finding.verdict in ("refuted", "undefined"):
            plain = explicit(statement, ONE, ONE) if has_order(statement) else statement
            require(not core_of(plain).loose_gradients, "nothing ties this gradient to its function")
        return finding
    constants, proof = _constants_in(evidence.proof), Proof("links", (), evidence.proof.children)
    finding = _finding(explicit(statement, *constants), replace(evidence, proof=proof), lemmas)
    require(finding.verdict == "proved", "one constant can only prove")
    return replace(finding, constants=constants)


def _finding(statement: Statement, evidence: Evidence, lemmas: Mapping[str, Statement]) -> Finding:
    proof, point = evidence.proof, evidence.point

    def replayed(aim: str) -> Replayed:
        return check_proof(goals_of(statement, aim), proof, lemmas) if proof else Replayed()

    if point is None:
        require(evidence.checks is None, "there is no point to check")
        return Finding("vacuous", replayed=replayed("vacuous"))
    if evidence.checks is None:
        judgement, checked = judge(statement, point), Replayed()
    else:
        judgement, checked = _judged_by_proof(statement, point, evidence.checks, lemmas)
    if judgement.outcome == "violated" and proof is None:
        return Finding("refuted", judgement, checked=checked)
    if judgement.outcome == "undefined":
        return Finding("undefined", judgement, replayed("wherever-defined"), proof is not None, checked)
    if proof is None or judgement.outcome != "holds" and not judgement.admissible:
        raise Rejected(f"the point is judged {judgement.outcome!r}, which does not fit the evidence")
    return Finding("proved", judgement, replayed("statement"), checked=checked)
