"""When a link that fails in a model is worth the referee's attention, and when the paper is to blame."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction
from itertools import chain, islice

from flint import fmpq

from proofcheck import falsify
from proofcheck.certificate.schema import PROVIDED
from proofcheck.kernel.evidence import Evidence, Point
from proofcheck.kernel.language.conditions import negation
from proofcheck.kernel.language.terms import Term, call, rational, relation, variable
from proofcheck.kernel.points import judge
from proofcheck.kernel.translation.orders import has_order
from proofcheck.prove.sums.shapes import beneath_guards
from proofcheck.sources.rows import CALLED_ABSURD

from .findings import Finding
from .premises import Premise, ranges_of
from .proving import is_meaningful, spelled_out
from .relevance import mentions, unspoken
from .repairs import MOST_SIZE, neighbours, shifted, without_unit
from .screen import holds
from .shapes import names
from .side_conditions import is_count
from .situation import Situation

CONTRADICTED = "what the paper says before it rules it out"
NEAR_MISS = "it fails as it stands, and holds with one small change"
_ONLY_NARROWS = ("may restrict it", "conditions beside it", "needs a hypothesis")  # in the reader's doubts
_ATTACK_SECONDS = 2.0
_MOST_REPAIRS_TRIED = 2


def accused(situation: Situation) -> Finding | None:
    """For a link that the models do not support."""
    row = situation.row
    if row.statement is None or has_order(row.statement):
        return None
    contrary = _contrary(situation)
    found = _refuted(situation) if is_understood(situation) else None
    if found and found.point and row.restriction:  # a failure at some values is then no news
        found = Finding(f"it may be meant for some values only: {row.restriction}")
        contrary = contrary or _near_miss(situation)
    if found and (found.evidence or found.point or not contrary):
        return replace(found, repairs=contrary.repairs if contrary else ())
    suspect = contrary or (None if row.doubt else _near_miss(situation))
    if suspect and (excuse := _other_reading(situation, "refuted")):
        return Finding(excuse)
    return suspect


def _other_reading(situation: Situation, verdict: str) -> str:
    """Such as another base of the logarithm. It has the facts that the link has."""
    facts = tuple(premise.condition for premise in spelled_out(situation.premises))
    for other in situation.row.alternatives:
        statement = replace(other.statement, conditions=(*other.statement.conditions, *facts))
        if verdict in other.verdicts and other._replace(statement=statement).may_hold():
            return other.reason
    return ""


# The paper is to blame


def is_understood(situation: Situation) -> bool:
    """Whether each symbol is a number, with a range or a definition in the text."""
    row, conditions = situation.row, [premise.condition for premise in situation.stated]
    ranges = ranges_of(situation.stated)
    known = {name for name, allowed in ranges.items() if allowed.is_bounded} | {*row.declared}
    for _ in conditions:
        for link in (it for it in map(beneath_guards, conditions) if it.op == "chain" and it.left is not it.right):
            for side, other in (link.sides, link.sides[::-1]):
                known |= {side.name} if side.op == "variable" and names(other) <= known else set()
    used = names(situation.residue(situation.claim)).union(*map(names, conditions))
    is_plain = not any(it.name in used for it in situation.declarations)
    return (
        situation.is_whole and used <= known and (is_plain or used <= {*row.declared}) and used.isdisjoint(row.guessed)
    )


def _refuted(situation: Situation) -> Finding | None:
    """At a point that meets the side conditions too, and gives whole values to the letters that usually count."""
    row, claim = situation.row, situation.claim
    loose = sorted(claim.free - {*row.declared})
    whole = [
        Premise(call("integer", variable(name)), PROVIDED) for name in loose if is_count(name) or name in ("i", "j")
    ]
    everything = situation.statement(claim, situation.stated)
    # Earlier links mostly follow from the rest, and only make the point harder to read.
    for premises in dict.fromkeys(
        [tuple(it for it in situation.premises if it.role != "link"), (*situation.premises,)]
    ):
        point = _failing_point(situation, claim, [*premises, *whole], thoroughly=True)
        if point is None:
            return None
        if (outcome := judge(everything, point).outcome) in ("violated", "undefined"):
            stated = [it for it in premises if it.role != PROVIDED]
            finding = Finding("", situation.statement(claim, stated), spelled_out(stated), Evidence(None, point))
            return blamed(situation, finding, "refuted" if outcome == "violated" else outcome)
    return None


def blamed(situation: Situation, finding: Finding, verdict: str) -> Finding:
    """A failure stands unless the author may have meant something else."""
    row = situation.row
    if excuse := row.excuse(verdict) or _other_reading(situation, verdict):
        return Finding(excuse)
    if guessed := sorted(names(situation.residue(situation.claim)).intersection(row.guessed) - {*row.declared}):
        return Finding(f"it fails as it was read, but what {', '.join(guessed)} may be is a guess")
    if row.unread and not names(situation.claim) <= {*row.declared} and finding.evidence:
        reason = f"something that was not read may save it: {row.unread[0]}"
        return replace(finding, reason=reason, evidence=None, point=finding.evidence.point)
    return finding


def _failing_point(
    situation: Situation, claim: Term, premises: list[Premise], thoroughly: bool = False
) -> Point | None:
    statement = situation.statement(claim, premises)
    if not is_meaningful(statement):
        return None
    point = falsify.glance(statement, situation.seed)
    if thoroughly and (point is None or judge(statement, point).outcome != "violated"):
        return falsify.attack(statement, situation.seed, _ATTACK_SECONDS).point or point
    return point


# Something unread may save it


def _contrary(situation: Situation) -> Finding | None:
    """Words that may only narrow a link do not save one that the paper's own facts rule out."""
    row = situation.row
    if row.doubt == CALLED_ABSURD:
        return None
    if not row.doubt or row.stance != "claim":
        return _contradicted(situation)
    found = _contradicted(situation) if any(words in row.doubt for words in _ONLY_NARROWS) else None
    return found if found and any(premise.fact is not None for premise in found.premises) else None


def _contradicted(situation: Situation) -> Finding | None:
    """Its negation is proved; or, for an equation, that its sides differ by a number."""
    claim = situation.claim
    if len(claim.sides) > 2 or claim.sign == "!=":
        return None
    contrary = _with_offset(situation) or without_unit(claim) if claim.sign == "==" else negation(claim)
    if contrary is None or not situation.sample.supports(contrary) or not (proved := situation.proved(contrary)):
        return None
    if any(_is_another_example(claim, premise) for premise in proved.premises):
        return None
    is_reversed = claim.sign in ("<=", ">=")
    repair = relation(claim.left, contrary.sign + "=", claim.right) if is_reversed else contrary
    return _suspect(situation, proved, CONTRADICTED, repair)


def _is_another_example(claim: Term, premise: Premise) -> bool:
    """A text that works out one quantity twice, to two numbers, has changed the example in words."""
    said = premise.condition
    is_same = premise.role == "link" and said.label == claim.label == ("==",) and said.left is claim.left
    return is_same and not names(said.right) | names(claim.right)


def _with_offset(situation: Situation) -> Term | None:
    gaps = situation.sample.gaps(situation.claim, 2)
    if not gaps or not all(isinstance(gap, float) and abs(gap - gaps[0]) < 1e-7 for gap in gaps):
        return None
    offset = Fraction(gaps[0]).limit_denominator(100)
    is_plain = offset and abs(gaps[0] - offset) < 1e-7
    return shifted(situation.claim, rational(fmpq(*offset.as_integer_ratio()))) if is_plain else None


def _near_miss(situation: Situation) -> Finding | None:
    """An inequality has too many true neighbours for one of them to mean anything."""
    claim, model = situation.claim, situation.sample.first
    if claim.signs != ("==",) or claim.size > MOST_SIZE or model is None:
        return None
    left, right = (mentions(side).outer for side in claim.sides)
    one_sided = {name for name, _ in left} ^ {name for name, _ in right}
    if any(name in one_sided for name, _ in unspoken(claim, situation.stated)):
        return None
    likely = (it for it in neighbours(claim) if holds(it, model) and situation.sample.supports(it))
    for repair in islice(likely, _MOST_REPAIRS_TRIED):
        if proved := situation.proved(repair):
            return _suspect(situation, proved, NEAR_MISS, repair)
    return None


def _suspect(situation: Situation, proved: Finding, reason: str, repair: Term) -> Finding | None:
    """The point meets every fact that bears on the link if such a one is soon found, and else those of the proof."""
    claim, statement = situation.claim, situation.statement(situation.claim, proved.premises)
    points = (_failing_point(situation, claim, premises) for premises in (situation.premises, proved.premises))
    for point in chain(points, [proved.evidence.point] if proved.evidence else []):
        if point is not None and judge(statement, point).outcome == "violated":
            return Finding(reason, statement, proved.premises, point=point, repairs=(repair,))
    return None
