"""What a search hands to the kernel. It is plain data, and shows nothing until it has been replayed."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from .language.terms import Term

Argument = Term | str | int | None | tuple["Argument", ...]

# Exact values, as terms without variables. Keys are written `x`, `p[2]` or `P[1, 1/2]`. A key such as `f[x]` gives a
# whole family, by a formula in x.
Point = Mapping[str, Term]


@dataclass(frozen=True, eq=False)
class Proof:
    """A rule, its arguments, and a proof of each goal that it leaves. Subproofs may be shared."""

    rule: str
    arguments: tuple[Argument, ...] = ()
    children: tuple[Proof, ...] = ()


@dataclass(frozen=True)
class Evidence:
    """The verdict follows from what the kernel finds at the point.

    The claim holds there, and the proof proves the statement: proved.
    The claim fails there: refuted.
    The claim is undefined there: undefined, and a proof shows that it holds wherever it is defined.
    No point, and the proof derives a contradiction from the conditions: vacuous.
    Neither point nor proof: unproved.

    Where the point alone cannot settle a condition or the claim, as with an integral, `checks` proves what is so.
    """

    proof: Proof | None = None
    point: Point | None = None
    checks: Proof | None = None
