"""The page for reviewers: one file that needs no network."""

from __future__ import annotations

from base64 import b64encode
from collections import Counter
from hashlib import sha256

from markupsafe import Markup

from proofcheck import __version__
from proofcheck.claims.result import VERDICTS, Result, location
from proofcheck.engine.workers import Stopped, Workers, outcome
from proofcheck.report.collection import SIGNATURE, STANDINGS, Collection, standing
from proofcheck.report.explanation import proof, untold
from proofcheck.report.ledger import ledger_for
from proofcheck.report.prose import Formula, Paragraph, line
from proofcheck.report.triage.sorting import is_link

from . import graph
from .contents import Contents
from .markup import Writer, anchor
from .paper import view
from .plots import Plot, plots
from .templates import resource, template

MOST_TOLD = 12_000  # characters of a proof; the rest is left to `proofcheck explain`
_FEW = 12  # on a page with no more claims than this, the proofs start unfolded
_LEADING = 6  # drawings that are listed outside the fold
_STYLES = ("page.css", "graph.css", "plots.css")
_SCRIPTS = ("filter.js", "graph.js", "page.js")


def page(collection: Collection, title: str, jobs: int = 1, seconds: float = 60) -> str:
    results = collection.results
    contents = Contents(collection)
    writer = Writer(lambda name: anchor(name) if name in contents.shown else None)
    paper = view(collection, writer)
    counts = Counter((result.verdict, standing(result)) for result in results)
    script = "".join(map(resource, _SCRIPTS))
    return template("page.jinja").render(
        signature=SIGNATURE,
        title=title,
        version=__version__,
        style=Markup("".join(map(resource, _STYLES + ("paper.css",) * bool(paper)))),
        noscript_style=Markup(resource("noscript.css")),
        script=Markup(script),
        script_digest=b64encode(sha256(script.encode()).digest()).decode(),
        collection=collection,
        contents=contents,
        paper=paper,
        counts=sorted(counts.items(), key=lambda item: (VERDICTS.index(item[0][0]), item[0][1])),
        details=_all_details(collection, jobs, seconds),
        ledger=ledger_for(collection.by_name),
        unfolded=len(results) <= _FEW,
        write=writer,
        **_graph(collection, contents),
    )


def _graph(collection: Collection, contents: Contents) -> dict[str, object]:
    """A paper's links rest only on the library's lemmas, which is not worth a drawing."""
    uses = {} if contents.only_links else collection.uses
    drawings = graph.drawings(uses, [result.name for result in contents.main])
    first_drawn = {row.name: drawing for drawing in reversed(drawings) for row in drawing}
    kinds = {standing(collection.by_name[name]) for name in first_drawn}
    return {
        "drawings": drawings,
        "first_drawn": first_drawn,
        "undrawn": sum(bool(uses[name] or collection.users[name]) for name in uses if name not in first_drawn),
        "legend": {kind: words for kind, words in STANDINGS.items() if kind in kinds},
        "leading": _LEADING,
    }


def _all_details(collection: Collection, jobs: int, seconds: float) -> dict[str, tuple[Markup, list[Plot]]]:
    """Telling a proof is much like replaying it, so it too is done in workers, within a time limit."""
    found: dict[str, tuple[Markup, list[Plot]]] = {name: (Markup(), []) for name in collection.by_name}
    with Workers(min(jobs, len(collection.results)), collection.results) as workers:
        futures = {
            result.name: workers.submit(
                _details, result, *map(Result.as_lemma, collection.lemmas(result).values()), seconds=seconds
            )
            for result in collection.results
            if result.certificate
        }
        for name, future in futures.items():
            try:
                found[name] = outcome(future)
            except Stopped as error:
                found[name] = Writer(anchor).paragraphs(untold(str(error))), []
    return found


def _details(result: Result, *lemmas: Result) -> tuple[Markup, list[Plot]]:
    shown, left = _abridged(proof(result, {lemma.name: lemma for lemma in lemmas}), MOST_TOLD)
    if left < 0:
        shown.append(line("The proof goes on. All of it has replayed, and `proofcheck explain` prints it in full."))
    try:
        drawn = plots(result) if result.witness is not None or not is_link(result) else []  # a paper has too many
    except Exception as error:  # one plot must not cost the whole report
        drawn = [
            Plot(Markup(), [f"The plot could not be written out: {location(error)}, a bug in proofcheck"], Markup())
        ]
    return Writer(anchor).of(result).paragraphs(shown), drawn


def _abridged(paragraphs: list[Paragraph], room: int) -> tuple[list[Paragraph], int]:
    """As much as there is room for, and the room that is left, which is negative if something was cut."""
    kept = []
    for paragraph in paragraphs:
        room -= sum(len(piece.text) if isinstance(piece, Formula) else 12 for piece in paragraph.pieces)
        if room < 0:
            break
        children, room = _abridged(paragraph.children, room)
        kept.append(Paragraph(paragraph.pieces, children, paragraph.kind))
    return kept, room
