"""Check many claims: in dependency order, each within hard limits, and none afresh that has evidence already."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

from proofcheck.certificate.conclusion import USABLE
from proofcheck.certificate.folder import Folder
from proofcheck.claims.claim import Assumption, Claim
from proofcheck.claims.result import InputError, Result
from proofcheck.sources import Row

from . import verification
from .bookkeeping import Books, write_certificates
from .borrowing import shelved
from .declarations import Lemmas, failure, uncheckable
from .examination import examine, unproved
from .items import Item, RowClaim, is_built_in, lemmas_of, refuse_repeats, with_lemmas
from .renewal import Earlier, renewed
from .schedule import Task, in_order
from .settings import CLAIM_SECONDS, STATEMENT_SECONDS, Settings
from .workers import Stopped, Workers

MAX_SECONDS = 10**6
_LINK_SECONDS = 10.0  # for the attempts that count steps, beside the time of a full search
_SEARCH_SHARE = 0.9  # of the time limit; the rest is for the replay


@dataclass(frozen=True)
class Options:
    timeout: float | None = None  # for each claim
    seed: int = 0
    thorough: bool = True
    fresh: bool = False  # search and attack even where there is a certificate
    taken: frozenset[str] = frozenset()  # names under which no built-in lemma may be borrowed

    def __post_init__(self) -> None:
        if self.timeout is not None and not 0 < self.timeout <= MAX_SECONDS:
            raise InputError(f"the timeout is in seconds, above 0 and up to {MAX_SECONDS:,}, not {self.timeout}")

    def among(self, claims: Iterable[Item], books: Books | None) -> Self:
        own = [claim.name for claim in claims if not is_built_in(claim)]
        return replace(self, taken=self.taken.union(own, books.taken if books else ()))


def run(
    claims: Sequence[Item], options: Options, workers: Workers, known: dict[Item, Result], books: Books | None = None
) -> Iterator[Item]:
    """Check the claims, which come with all their lemmas, yielding each once its result is in `known` and on disk."""
    has_authors_claims = not all(map(is_built_in, claims))  # then the built-in ones are only their lemmas
    stopped: set[Item] = set()

    def task(claim: Item, lemmas: list[Result]) -> Task:
        if (result := known[claim] if claim in known else uncheckable(claim)) is not None:
            return result
        is_link = isinstance(claim, RowClaim) and claim.is_link
        is_anew = options.fresh or is_link and options.timeout is not None
        if books and not is_anew and (result := books.excused_before(claim, options.seed)) is not None:
            return result
        earlier = books.earlier(claim) if books else Earlier()
        if isinstance(claim, RowClaim) and is_link:
            result = yield from _link_checked(claim, earlier, options, workers, stopped)
            return books.remarks_before(claim, result) if books and result.kept else result
        is_lent = has_authors_claims and is_built_in(claim) and not earlier.certificates
        used = {lemma.name: lemma for lemma in lemmas}
        result = yield from _checked(claim, used, shelved(claim) if is_lent else earlier, options, workers)
        return _excused(claim.row, result) if isinstance(claim, RowClaim) else result

    try:
        for claim, result in in_order({claim: lemmas_of(claim) for claim in claims}, workers.jobs, task):
            if claim not in known:
                known[claim] = result
                if books:
                    books.record(claim, result, options.seed, is_final=claim not in stopped)
            yield claim
    finally:
        if books:
            books.flush()


def check(
    claim: Item, options: Options, workers: Workers, known: dict[Item, Result], books: Books | None = None
) -> Result:
    """One claim, after those of its lemmas that are not yet `known`."""
    claims = with_lemmas([claim])
    refuse_repeats(claims)
    for _ in run(claims, options, workers, known, books):
        pass
    return known[claim]


def _checked(claim: Item, lemmas: Lemmas, earlier: Earlier, options: Options, workers: Workers) -> Task:
    """Replay what an earlier run found. Search if that does not serve, or if a new search is asked for."""
    seconds = options.timeout or (STATEMENT_SECONDS if isinstance(claim, RowClaim) else CLAIM_SECONDS)
    settings = _settings(claim, options, seconds)
    if stalled := [name for name, lemma in lemmas.items() if lemma.verdict == "unproved" and not lemma.digest]:
        return failure(claim, "unproved", f"its lemma {stalled[0]} is unproved")
    kept = None
    if earlier.certificates:
        try:  # a short limit is for searches, and must not undo a proof
            limit = max(seconds, verification.SECONDS)
            kept = yield from workers.awaited(renewed, claim, lemmas, earlier, settings.seconds, seconds=limit)
        except Stopped as error:
            if not options.fresh:  # the certificate may be good, so it is left alone
                return failure(claim, "unproved", f"{error}, while its certificate was replayed")
    if kept is not None and not _wants_new_search(claim, kept, options):
        return kept
    try:
        found = yield from workers.awaited(examine, claim, lemmas, settings, seconds=seconds)
    except Stopped as error:
        found = unproved(claim, lemmas, str(error))
    return found if kept is None or _runs_authors_code(claim) else _better(claim, kept, found)


def _link_checked(claim: RowClaim, earlier: Earlier, options: Options, workers: Workers, stopped: set[Item]) -> Task:
    """A link that passes a limit is added to those that were `stopped`."""
    from .links.examination import examine_link  # before any worker starts, so that each has it

    seconds = options.timeout or STATEMENT_SECONDS
    is_patient = options.timeout is not None or bool(claim.row.declared)
    certificates = [] if options.fresh else list(earlier.certificates)
    arguments = (claim, certificates, _settings(claim, options, seconds), options.timeout is not None)
    try:
        return (yield from workers.awaited(examine_link, *arguments, seconds=seconds + _LINK_SECONDS * is_patient))
    except Stopped as error:
        stopped.add(claim)
        return failure(claim, "skipped", str(error))


def _settings(claim: Item, options: Options, seconds: float) -> Settings:
    settings = Settings(seconds * _SEARCH_SHARE, options.seed, options.thorough)
    if claim.origin.module.startswith("proofcheck.lemmas"):
        return settings
    return replace(settings, library=partial(built_in_lemmas, options.taken))


def _wants_new_search(claim: Item, kept: Result, options: Options) -> bool:
    return options.fresh or kept.falsification.get("seed") != options.seed or _runs_authors_code(claim)


def _runs_authors_code(claim: Item) -> bool:
    """An assumption's instances may have changed unseen, so an earlier run says nothing of them."""
    return isinstance(claim, Assumption) and claim.instances is not None and not is_built_in(claim)


def _better(claim: Item, kept: Result, found: Result) -> Result:
    """A search that finds less does not undo what is known."""
    if isinstance(claim, Claim) and kept.verdict in USABLE and found.verdict in ("refuted", "undefined", "vacuous"):
        return failure(
            claim, "fault", f"its certificate says {kept.verdict}, yet a new search finds it {found.verdict}"
        )
    return kept if _strength(kept) > _strength(found) else found


def _strength(result: Result) -> int:
    """An undefined point is settled for only when no violation is found, and is better with a proof of the rest."""
    if result.verdict == "undefined":
        return 2 if result.wherever_defined else 1
    return 0 if result.verdict == "unproved" else 3


def _excused(row: Row, result: Result) -> Result:
    """A failure that is no fault of the author's makes a skipped row."""
    reason = row.excuse(result.verdict)
    return replace(result, verdict="skipped", reason=reason, certificate=None) if reason else result


def record(result: Result, out: Folder) -> None:
    """Write the certificate of a statement that is named after its digest, unless a better one is there."""
    if result.verdict != "unproved" or out.existing(result.name) is None:
        write_certificates(result, out)


def built_in_lemmas(taken: frozenset[str] = frozenset()) -> list[Claim]:
    """The proved claims of the built-in suite, but for those whose certificates would need a name that is taken."""
    from proofcheck.lemmas import suite

    return [
        claim
        for claim in suite()
        if isinstance(claim, Claim)
        and claim.expected == "proved"
        and (not taken or taken.isdisjoint(lemma.name for lemma in with_lemmas([claim])))
    ]
