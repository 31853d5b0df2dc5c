"""The conditions from which a link may be proved."""

from typing import NamedTuple

from proofcheck.certificate.schema import PROVIDED
from proofcheck.kernel.language.terms import Term

from .ranges import Range, key_of, range_in


class Premise(NamedTuple):
    condition: Term
    role: str
    fact: int | None = None  # the place among the row's facts of the one that it comes from
    is_instance: bool = False  # something was put for a symbol of that fact
    is_optional: bool = False  # a side condition that is taken only if a model shows the need, as a fact is

    @property
    def bound(self) -> tuple[str, Range] | None:
        """A name and its range, if it says no more. A side condition on a family speaks of each entry in use."""
        is_several = self.role == PROVIDED and self.condition.op == "and"
        if (found := range_in(self.condition.left if is_several else self.condition)) is None:
            return None
        symbol, allowed = found
        is_variable = symbol.op == "variable" and self.condition.op != "all"
        return (key_of(symbol), allowed) if is_variable or self.role == PROVIDED else None


def ranges_of(premises: list[Premise]) -> dict[str, Range]:
    ranges: dict[str, Range] = {}
    for name, allowed in filter(None, (premise.bound for premise in premises)):
        ranges[name] = ranges.get(name, Range()) & allowed
    return ranges
