"""What `import proofcheck` offers beyond the parts of a claim. The command line uses the same functions."""

import os
import time
from dataclasses import replace
from typing import Any

from proofcheck.certificate import digest
from proofcheck.certificate.folder import Folder
from proofcheck.claims.claim import Assumption, Claim
from proofcheck.claims.result import InputError, Result
from proofcheck.engine import runner
from proofcheck.engine.examination import examine_links
from proofcheck.engine.runner import Options, with_lemmas
from proofcheck.engine.settings import STATEMENT_SECONDS, Settings
from proofcheck.engine.workers import Stopped, Workers, available_cores
from proofcheck.kernel.language.printer import show
from proofcheck.kernel.language.terms import links

_LINK_SECONDS = 3.0


def check(
    claim: Any,
    *,
    timeout: float | None = None,
    seed: int = 0,
    out: str | os.PathLike[str] | None = None,
    jobs: int | None = None,
) -> Result:
    """Prove or refute a Claim, with its lemmas, or a statement given as text or as a SymPy relation.

    `timeout` is in seconds for each claim. With `out`, the certificates are written into that folder.
    Raises ValueError if the claim cannot be read.
    """
    options = Options(timeout, seed, out=None if out is None else Folder(out))
    if isinstance(claim, Claim | Assumption):
        from proofcheck.falsify import instances, screen  # noqa: F401  (once here, and not in the workers of every call)

        claims = with_lemmas([claim])
        with Workers(min(jobs or available_cores(), len(claims)), claims) as workers:
            result = _checked(claims, options, workers)
    else:
        result = _check_statement(claim, replace(options, timeout=timeout or STATEMENT_SECONDS, thorough=False))
    if result.verdict == "error":
        raise InputError(f"{result.name}: {result.reason}")
    return result


def _checked(claims: list[Claim | Assumption], options: Options, workers: Workers) -> Result:
    runner.prepare(claims, options.out)
    return runner.check(claims[-1], options.among(claims), workers, {})


def _check_statement(text: Any, options: Options) -> Result:
    statement = Claim("statement", text).statement
    claim, seconds = Claim(digest(show(statement))[:16], statement), options.timeout or 0
    deadline, parts = time.monotonic() + seconds, links(statement.claim)
    with Workers() as workers:
        if len(parts) == 1:
            return _checked([claim], options, workers)
        whole = _checked([claim], replace(options, timeout=0.8 * seconds), workers)
        left = min(deadline - time.monotonic(), _LINK_SECONDS)
        if whole.verdict in ("proved", "vacuous"):
            texts = [show(replace(statement, claim=part)) for part in parts]
            return replace(whole, links=tuple(Result(name="", verdict=whole.verdict, text=text) for text in texts))
        try:
            settings = Settings(0.8 * left, options.seed)
            return replace(whole, links=workers.call(examine_links, statement, settings, seconds=max(left, 0.1)))
        except Stopped:
            return whole
