"""One link to one finding. Models say what is worth trying, so that most links cost no search at all."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from proofcheck.certificate.schema import OWN, PROVIDED
from proofcheck.claims.claim import Claim
from proofcheck.engine.inquiry import Inquiry
from proofcheck.engine.orders import OrderInquiry
from proofcheck.engine.settings import Settings
from proofcheck.kernel.algebra.normal import opaque_form
from proofcheck.kernel.language.terms import Statement, Term
from proofcheck.kernel.translation.orders import has_order
from proofcheck.sources import Row
from proofcheck.sources.occurrences import occurrences
from proofcheck.sources.rows import needing

from .accusation import accused, blamed
from .findings import Finding
from .premises import Premise
from .proving import PATIENT, is_meaningful, spelled_out
from .relevance import mentions, unspoken
from .screen import holds
from .shapes import distinct, names, symbols
from .side_conditions import is_explicit
from .situation import Situation

SAME_SIDES = "repeats itself: both sides are read as the same term"
NO_PROOF = "it seems to follow from what was read, but no proof was found"
NO_FACT = "it does not follow from what was read"
_REPEATED = {"link": "an earlier link", "cited": "what it cites", "reason": "the reason given for it"}
_ANALYTIC = ("sup", "inf", "series", "integral", "limit", "derivative")
_MOST_NEEDS = 4


def decide(row: Row, settings: Settings, library: Mapping[str, Statement], patiently: bool = False) -> Finding:
    assert row.statement
    claim = row.statement.claim
    is_alike = len(claim.sides) == 2 and "=" in claim.sign and opaque_form(claim.left) is opaque_form(claim.right)
    if is_alike and not row.is_expanded:
        return Finding(SAME_SIDES)
    situation = Situation(row, settings.seed, library)
    is_supported = bool(names(claim)) and not has_order(row.statement) and situation.sample.supports(claim)
    if proved := situation.proved(claim) if is_supported else _proved_unseen(situation):
        return proved
    is_supported = situation.seemed_true
    if situation.is_repetition:
        return _unsettled(situation, is_supported)
    is_declared = bool(names(claim)) and names(situation.residue(claim)) <= {*row.declared}
    if (is_declared or patiently and is_supported) and (found := _searched(situation, settings, is_declared)):
        return found
    return accused(situation) or _unsettled(situation, is_supported)


def _proved_unseen(situation: Situation) -> Finding | None:
    """Where floats and small models cannot say, the prover is asked, if the link has no unknown that it cannot know."""
    claim, model = situation.claim, situation.sample.first
    if not names(claim):
        return situation.proved_from(claim, [it for it in situation.premises if it.role == OWN], PATIENT)
    analytic = [part for part, _ in occurrences(claim) if part.op in _ANALYTIC]
    is_unseen = any(map(is_explicit, analytic)) or has_order(Statement(claim)) or model and holds(claim, model) is None
    left, right = (mentions(side).outer for side in (claim.left, claim.right))
    if not is_unseen or any(token[1] != () for token in (left ^ right) & unspoken(claim, situation.stated)):
        return None
    premises = [it for it in situation.premises if it.role in (OWN, PROVIDED) or it.bound]
    premises = [it for it in premises if it.role == OWN or names(it.condition) <= names(claim)]
    return situation.proved_and_trimmed(claim, premises, [it for it in premises if it.role == OWN], is_tried=False)


def _searched(situation: Situation, settings: Settings, is_declared: bool) -> Finding | None:
    """The search that a statement on its own would get. Someone has taken trouble over this link, or asked for it."""
    needed = None if is_declared else situation.needed(situation.claim)
    premises = needed[0] if needed else situation.stated
    if not is_meaningful(statement := situation.statement(situation.claim, premises)):
        return None
    kind = OrderInquiry if has_order(statement) else Inquiry
    inquiry = kind(Claim("link", statement), {}, replace(settings, thorough=False))
    inquiry.gather()
    finding = Finding(statement=statement, premises=spelled_out(premises), evidence=inquiry.evidence())
    if "violated" in inquiry.points:
        return blamed(situation, finding, "refuted") if is_declared else None
    if "undefined" in inquiry.points:  # for this, a symbol that cancels counts too
        return blamed(situation, finding, "undefined") if names(situation.claim) <= {*situation.row.declared} else None
    return finding if "statement" in inquiry.proofs and "holds" in inquiry.points else None


def _unsettled(situation: Situation, is_supported: bool) -> Finding:
    if fact := situation.repeated:
        return Finding(f"repeats {_REPEATED.get(fact.role, f'a {fact.role}')}", premises=[fact])
    claim = situation.claim
    rest = situation.residue(claim)
    finding = Finding(NO_PROOF if is_supported else NO_FACT, comes_down_to=None if rest is claim else rest)
    if is_supported or not (needs := _needs(rest, situation.stated)):
        return finding
    return replace(finding, reason=needing(dict.fromkeys(symbol.name for symbol in needs)), needs=needs)


def _needs(link: Term, premises: list[Premise]) -> tuple[Term, ...]:
    """The symbols of which nothing is said; those on one side only, if there are any."""
    silent = {name for name, _ in unspoken(link, premises)}
    outer = [symbol for symbol, _ in symbols(link) if symbol.sort == "r" and _name(symbol) in silent]
    one_sided = [symbol for symbol in outer if not all(symbol.name in names(side) for side in link.sides)]
    return tuple(distinct(one_sided or outer))[:_MOST_NEEDS]


def _name(symbol: Term) -> str:
    return f"∇{symbol.name}" if symbol.op == "grad" else symbol.name
