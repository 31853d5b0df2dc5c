"""The rule that bisects a bounded box until Taylor models settle every piece."""

from proofcheck.kernel.errors import require, within
from proofcheck.kernel.goals import Goal, a_list
from proofcheck.kernel.language.terms import Term

from .boxes import MAX_PIECES

MAX_UNKNOWNS = 10


def bisect_models(goal: Goal, unknowns: tuple[Term, ...], cuts: str) -> list[Goal]:
    """`cuts` has a word for each round, and in it a character for each piece that the round before has left.

    A digit halves the piece along that unknown, and a dot is a piece to settle.
    """
    require(isinstance(cuts, str) and 0 < len(a_list(unknowns)) <= MAX_UNKNOWNS, "malformed bisection")
    within(len(cuts), MAX_PIECES, "the number of pieces in a bisection")
    require(set(cuts) <= set(" ." + "0123456789"[: len(unknowns)]), "malformed bisection")
    from .modelled_pieces import ModelledPieces, follow  # no other rule waits for NumPy

    follow(ModelledPieces(goal, unknowns), cuts.split(" "))
    return []
