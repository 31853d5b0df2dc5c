"""Which results a reader should meet first, and which are errata or probes. Every kind of report asks here."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from proofcheck.claims.result import Result

LIBRARY = "Lemmas from proofcheck's library"
FAILING = ("refuted", "undefined", "vacuous")


def with_library_apart(results: Sequence[Result]) -> list[Result]:
    """The built-in lemmas beneath an author's claims get one heading, and none of the lecture notes' own marks."""
    by_name = {result.name: result for result in results}
    own = [result for result in results if result.file or not result.source]
    twins = [by_name[name] for it in own for name in (it.correction, it.sharper, it.probes) if name in by_name]
    lent = beneath(own + twins, by_name) | {twin.name for twin in twins}
    return [_as_lent(it) if it.name in lent and it.source and not it.file else it for it in results]


def _as_lent(lemma: Result) -> Result:
    return replace(lemma, source=LIBRARY, note="", main=0, correction="", sharper="")


def beneath(results: Sequence[Result], by_name: Mapping[str, Result]) -> set[str]:
    """The names of their lemmas, and of the lemmas of those."""
    names = list({name: None for result in results for name in result.uses})
    seen = set(names)
    for name in names:
        names += (deeper := by_name[name].uses.keys() - seen if name in by_name else set())
        seen |= deeper
    return seen


def is_from_a_paper(result: Result) -> bool:
    return result.written is not None or result.file.lower().endswith(".tex")


def is_probe(result: Result) -> bool:
    """It fails, as declared, to show that another claim cannot be improved."""
    return result.result == "pass" and result.verdict in FAILING and bool(result.probes)


def is_erratum(result: Result) -> bool:
    """It fails as declared, or it is true but has a correction, being too weak."""
    return result.result == "pass" and not is_probe(result) and (result.verdict in FAILING or bool(result.correction))


def main_results(results: Sequence[Result]) -> list[Result]:
    """Those that are marked, by rank. With none, the claims that nothing uses, those with the most lemmas first."""
    if marked := [result for result in results if result.main]:
        return sorted(marked, key=lambda result: result.main)
    by_name, used = {result.name: result for result in results}, {name for it in results for name in it.uses}
    tops = [result for result in results if result.name not in used and _may_be_main(result)]
    return sorted(tops, key=lambda result: -len(beneath([result], by_name)))


def _may_be_main(result: Result) -> bool:
    """A link of a paper is only a step, though nothing cites it."""
    is_a_claim = result.expect in ("proved", "conditional") and not result.correction and not is_from_a_paper(result)
    return is_a_claim and result.verdict not in ("skipped", "error", "rejected") and result.source != LIBRARY
