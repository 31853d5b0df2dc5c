"""What a link's text cites, by label or by name."""

from collections.abc import Iterator, Sequence

from .environments import Part
from .sayings import Saying
from .scopes import Scopes, Setting
from .structure import Frame


def cited_at(setting: Setting, scopes: Scopes) -> Iterator[Saying]:
    """The nearest first. A statement has what its proof cites."""
    labels = [*setting.cites, *(label for proof in setting.frames[-1].proofs for label in proof.cites)]
    for label in dict.fromkeys(labels):
        found = scopes.structure.labelled.get(label, [])
        if isinstance(found, Frame):
            yield from _results_of(found)
        else:
            yield from (saying for saying in found if _may_be_cited(saying, setting.saying))
    for statement in scopes.titled:
        if any(statement.title in words for words in setting.words):
            yield from statement.conclusions


def circular_at(setting: Setting, scopes: Scopes) -> set[Saying]:
    """The conclusions under proof, and those that are proved from them."""
    stated = [frame.statement or frame for frame in setting.frames]
    return {saying for frame in stated for other in scopes.resting_on(frame) for saying in other.conclusions}


def _results_of(frame: Frame) -> Sequence[Saying]:
    if frame.part == Part.STATEMENT:
        return frame.conclusions
    return frame.lasting if frame.part in (Part.DEFINITION, Part.ASSUMPTION, Part.ALGORITHM) else ()


def _may_be_cited(saying: Saying, link: Saying) -> bool:
    """An equation further on is no premise, unless it is a result or a definition in its own right."""
    if saying.clause.insert is link.clause.insert:
        return False
    if saying.role == "cited":
        return not saying.clause.role.is_witness
    if saying.role == "definition":
        return not (saying.is_local and saying.atom.is_numeric)
    if saying.role == "hypothesis":
        return saying.is_standing or not saying.is_local
    return saying.order < link.order
