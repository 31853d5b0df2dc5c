"""An earlier run's evidence, replayed for the claim as it stands now, so that nothing is searched for twice."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from msgspec import structs

from proofcheck import __version__
from proofcheck.certificate.conclusion import USABLE
from proofcheck.certificate.schema import Attempt, Certificate
from proofcheck.certificate.verdicts import conclude
from proofcheck.claims.claim import Claim, parts_in
from proofcheck.claims.result import Result
from proofcheck.kernel.errors import require

from .declarations import Lemmas, declare
from .items import Item, is_built_in

_EVIDENCE = ("falsification", "point", "steps", "terms", "proof", "check_terms", "checks")
_ACCOUNT = ("reason", "open_goal", "attempt")  # of a search that found no evidence


@dataclass(frozen=True)
class Earlier:
    """Certificates of the same claim, the most promising first; and those of the built-in lemmas beneath them."""

    certificates: Sequence[Certificate] = ()
    borrowed: Mapping[str, Certificate] = field(default_factory=dict)


def attempt_on(claim: Claim, seconds: float) -> Attempt:
    return Attempt(
        seconds=seconds, version=__version__, lines=[part.origin.line for part in parts_in(claim.derivation)]
    )


def renewed(claim: Item, lemmas: Lemmas, earlier: Earlier, seconds: float) -> Result | None:
    """The result of the first earlier certificate that still serves."""
    for old in earlier.certificates:
        try:
            return _renewed(claim, lemmas, old, earlier.borrowed, seconds)
        except MemoryError:
            raise
        except Exception:  # whatever is wrong with it, a new search is the cure
            continue
    return None


def _renewed(claim: Item, lemmas: Lemmas, old: Certificate, shelf: Mapping[str, Certificate], seconds: float) -> Result:
    borrowed: dict[str, Result] = {}
    used = {**lemmas, **{name: _borrowed(name, shelf, borrowed) for name in old.uses if name not in lemmas}}
    fields = _EVIDENCE + _ACCOUNT if old.verdict == "unproved" else _EVIDENCE
    result = Result.of(conclude(declare(claim, used, **{key: getattr(old, key) for key in fields}), used))
    require(result.verdict == old.verdict, "its evidence shows something else")
    require(result.verdict not in USABLE or all(step.proved for step in result.steps), "a step is not in its proof")
    if isinstance(claim, Claim):
        require(_fits(claim, result, old, seconds), "a new search may end otherwise")
    return replace(result, kept=True, borrowed=tuple(borrowed.values()))


def _fits(claim: Claim, result: Result, old: Certificate, seconds: float) -> bool:
    """What neither the replay nor the claim's fingerprint sees."""
    computed = callable(claim.witness) and not is_built_in(claim)  # the author's code may give another point by now
    if result.verdict == "unproved":
        tried = old.attempt is not None and old.attempt.seconds >= seconds
        same = old.attempt is not None and old.attempt == attempt_on(claim, old.attempt.seconds)
        return tried and same and result.uses == old.uses and not computed
    if claim.opaque and result.verdict in ("refuted", "undefined"):
        return False
    return not computed or claim.point == result.evidence.point


def _borrowed(name: str, shelf: Mapping[str, Certificate], done: dict[str, Result]) -> Result:
    if name not in done:
        beneath = {lemma: _borrowed(lemma, shelf, done) for lemma in shelf[name].uses}
        pins = {lemma: result.digest for lemma, result in beneath.items()}
        done[name] = Result.of(conclude(structs.replace(shelf[name], format=2, uses=pins), beneath))
        require(done[name].verdict == "proved", "a built-in lemma is not proved")
    return done[name]
