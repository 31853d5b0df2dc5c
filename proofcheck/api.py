"""`check`, for Python and for the command line."""

import os
import time
from dataclasses import replace
from typing import Any

from proofcheck.certificate.folder import Folder
from proofcheck.certificate.schema import digest
from proofcheck.claims.claim import Assumption, Claim
from proofcheck.claims.result import InputError, Result
from proofcheck.engine import runner
from proofcheck.engine.bookkeeping import Books
from proofcheck.engine.examination import examine_links
from proofcheck.engine.items import Item, with_lemmas
from proofcheck.engine.runner import Options
from proofcheck.engine.settings import STATEMENT_SECONDS, Settings
from proofcheck.engine.workers import Stopped, Workers, available_cores
from proofcheck.kernel.language.printer import show
from proofcheck.kernel.language.terms import deep_recursion, links

_LINK_SECONDS = 3.0


@deep_recursion()
def check(
    claim: Any,
    *,
    timeout: float | None = None,
    seed: int = 0,
    out: str | os.PathLike[str] | None = None,
    jobs: int | None = None,
    fresh: bool = False,
) -> Result:
    """Prove or refute a Claim, with its lemmas, or a statement given as text or as a SymPy relation.

    `timeout` is in seconds for each claim. With `out`, the certificates are written into that folder; one that is
    there already is replayed in place of a search, unless `fresh`. Raises ValueError if the claim cannot be read.
    """
    options, folder = Options(timeout, seed, fresh=fresh), None if out is None else Folder(out)
    if isinstance(claim, Claim | Assumption):
        from proofcheck.falsify import instances, screen  # noqa: F401  (once here, and not in each call's workers)

        claims = with_lemmas([claim])
        count = min(jobs or available_cores(), len(claims))
        with Workers(lasting=True) if _is_only_text(claim) else Workers(count, claims) as workers:
            result = _checked(claims, options, workers, folder)
    else:
        result = _check_statement(claim, replace(options, timeout=timeout or STATEMENT_SECONDS, thorough=False), folder)
    if result.verdict == "error":
        raise InputError(f"{result.name}: {result.reason}")
    return result


def _is_only_text(claim: Item) -> bool:
    """Whether it can be sent to a worker that started before it was made."""
    if type(claim) is not Claim or claim.uses or claim.twins:
        return False
    return isinstance(claim.text, str) and claim.witness is None


def _checked(claims: list[Item], options: Options, workers: Workers, folder: Folder | None) -> Result:
    books = Books(folder, claims) if folder else None
    result = runner.check(claims[-1], options.among(claims, books), workers, {}, books)
    if books:
        books.close()
    return result


def _check_statement(text: Any, options: Options, folder: Folder | None) -> Result:
    reading = Claim("statement", text).reading
    statement, seconds = reading.statement, options.timeout or 0
    claim, parts = Claim(digest(show(statement))[:16], reading), links(statement.claim)
    deadline = time.monotonic() + seconds
    with Workers(lasting=True) as workers:
        if len(parts) == 1:
            return _checked([claim], options, workers, folder)
        whole = _checked([claim], replace(options, timeout=0.8 * seconds), workers, folder)
        left = min(deadline - time.monotonic(), _LINK_SECONDS)
        if whole.verdict in ("proved", "vacuous"):
            texts = [show(replace(statement, claim=part)) for part in parts]
            return replace(whole, links=tuple(Result(name="", verdict=whole.verdict, text=text) for text in texts))
        try:
            settings = Settings(0.8 * left, options.seed)
            return replace(whole, links=workers.call(examine_links, reading, settings, seconds=max(left, 0.1)))
        except Stopped:
            return whole
