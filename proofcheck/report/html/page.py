"""The page for reviewers: one file that needs no network."""

from __future__ import annotations

from base64 import b64encode
from collections import Counter
from functools import cache
from hashlib import sha256
from importlib.resources import files

from jinja2 import Environment, StrictUndefined, Template
from markupsafe import Markup

from proofcheck import __version__
from proofcheck.certificate.folder import file_name
from proofcheck.claims.result import VERDICTS, Result, location
from proofcheck.engine.workers import Stopped, Workers, outcome
from proofcheck.report.collection import SIGNATURE, STANDINGS, Collection, standing
from proofcheck.report.explanation import advice, attack, finding, proof, stated, untold
from proofcheck.report.ledger import ledger_for, reciprocal, step
from proofcheck.report.prose import Formula, Link, Paragraph, counted, formula, line, listed, separator
from proofcheck.report.terminal import named

from . import graph
from .markup import Writer, mathml, text
from .plots import Plot, plots

MOST_TOLD = 12_000  # characters of a proof; the rest is left to `proofcheck explain`
_FEW = 12  # on a page with no more claims than this, the proofs start unfolded


def anchor(name: str) -> str:
    return "claim-" + file_name(name).removesuffix(".json").replace("%", "~")


def page(collection: Collection, title: str, jobs: int = 1, seconds: float = 60) -> str:
    results, writer = collection.results, Writer(lambda name: anchor(name) if name in collection.by_name else None)
    counts = Counter((result.verdict, standing(result)) for result in results)
    script = _resource("page.js")
    return _template().render(
        signature=SIGNATURE,
        title=title,
        version=__version__,
        style=Markup(_resource("page.css")),
        script=Markup(script),
        script_digest=b64encode(sha256(script.encode()).digest()).decode(),
        collection=collection,
        counts=sorted(counts.items(), key=lambda item: (VERDICTS.index(item[0][0]), item[0][1])),
        legend={
            name: words for name, words in STANDINGS.items() if name in {kind for _, kind in counts} | {"sound", "step"}
        },
        drawings=graph.drawings(collection.uses),
        places={result.name: place for place, result in enumerate(results)},
        details=_all_details(collection, jobs, seconds),
        ledger=ledger_for(collection.by_name),
        unfolded=len(results) <= _FEW,
        write=writer,
    )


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
        drawn = plots(result)
    except Exception as error:  # one plot must not cost the whole report
        drawn = [
            Plot(Markup(), [f"The plot could not be written out: {location(error)}, a bug in proofcheck"], Markup())
        ]
    return Writer(anchor).paragraphs(shown), drawn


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


def _resource(name: str) -> str:
    return (files(__package__) / name).read_text(encoding="utf-8")


def _shown(value: object) -> object:
    """Whatever reaches the page and is not markup is someone's text."""
    return text(value) if type(value) is str else value


@cache
def _template() -> Template:
    environment = Environment(
        autoescape=True, finalize=_shown, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {"math": lambda term: mathml(formula("{}", term)), "links": lambda n: listed(map(Link, n))}
    helpers = (anchor, standing, stated, finding, advice, attack, named, counted, separator, step, reciprocal)
    environment.globals |= {helper.__name__: helper for helper in helpers} | {"graph": graph}
    return environment.from_string(_resource("page.jinja"))
