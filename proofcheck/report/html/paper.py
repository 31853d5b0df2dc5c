"""The view of a paper: its triage, and then its displays in order, with each link marked."""

from itertools import groupby

from markupsafe import Markup

from proofcheck.claims.result import Result
from proofcheck.report.collection import Collection
from proofcheck.report.prose import Formula, Sentence
from proofcheck.report.triage.remarks import asked, gain, remarks, typeset
from proofcheck.report.triage.sorting import Triage

from .markup import Writer, anchor, authors, text, verbatim
from .templates import template

_MOST_QUESTIONS = 8


def view(collection: Collection, writer: Writer) -> Markup:
    """Empty if the folder holds no paper."""
    triage = Triage(collection.results)
    if not triage.links:
        return Markup()
    return Markup(
        template("paper.jinja").render(
            write=writer,
            triage=triage,
            questions=[(asked(question), gain(question), question) for question in triage.questions(_MOST_QUESTIONS)],
            files=[(file, _displays(list(links))) for file, links in groupby(triage.links, lambda link: link.file)],
            remarks=remarks,
            sentence=_sentence,
            sides=_sides,
            mark=lambda link: anchor(link.name, "link"),
        )
    )


def _displays(links: list[Result]) -> list[list[tuple[Result, bool]]]:
    """Each link, and whether it goes on from the right side of the one before it."""
    displays = [list(group) for _, group in groupby(links, lambda link: link.written and link.written.display)]
    return [[(link, _continues(before, link)) for before, link in zip([None, *group], group)] for group in displays]


def _continues(before: Result | None, link: Result) -> bool:
    earlier, later = (
        result.written.sides if result is not None and result.written else () for result in (before, link)
    )
    return bool(earlier and later) and earlier[-1] == later[0]


def _sides(link: Result, continues: bool = False) -> Markup:
    if link.written is None or not link.written.sides:
        return verbatim(link.written.text if link.written else link.text)
    left, sign, right = link.written.sides
    return authors(typeset(f"{'' if continues else left} {sign} {right}"))


def _sentence(pieces: Sentence) -> Markup:
    return Markup().join(authors(piece) if isinstance(piece, Formula) else text(str(piece)) for piece in pieces)
