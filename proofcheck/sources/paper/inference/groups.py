"""Elements of an abelian group, which are read as real numbers only where torsion can make no difference.

Over F_2, x + x is 0, and the pair (x + y, x - y) does not give x and y back. Sums whose matrix of coefficients is
totally unimodular determine one another in every abelian group just as they do on the line.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations, pairwise

from flint import fmpz_mat

from proofcheck.kernel.language.terms import ZERO, Term
from proofcheck.sources.paper.notation.glossary import Glossary
from proofcheck.sources.paper.usage import Letters

from .walks import Formula, parts, parts_of

_LARGEST = 14  # sums and elements together, among which every minor is computed

_Sum = Counter[Term]  # the coefficient of each element


class Groups:
    def __init__(self, glossary: Glossary, letters: Letters) -> None:
        self.glossary, self.letters = glossary, letters

    def may_mislead(self, link: Formula, fact: Formula = ()) -> bool:
        """Whether the link, or else this fact beside it, may say more of real numbers than of the group."""
        if not self.letters.usage.has_groups:
            return False
        everything = list(parts((*link, *fact)))
        if any(self._is_a_size(part) and self._is_compound(part.left) for part in everything):
            return True
        compared = [part for part in everything if part is not link[0]]  # an identity holds in any group
        return not _is_unimodular([_coefficients(term) for part in compared for term in self._told_apart(part)])

    def _is_a_size(self, term: Term) -> bool:
        return term.op in ("abs", "norm") or term.op == "apply" and self.glossary.entry(term).nature.endswith(" norm")

    def _is_compound(self, term: Term) -> bool:
        return term.op in ("add", "sub", "mul") and self._is_element(term)

    def _is_element(self, term: Term, is_random: bool = False) -> bool:
        if term.op in ("add", "sub", "neg", "mul", "sum"):
            return any(self._is_element(arg, is_random) for arg in term.args)
        letter = self.glossary.entry(term).letter if term.op in ("variable", "entry") else ""
        return bool(letter) and self.letters.is_in_a_group(letter, is_random)

    def _told_apart(self, part: Term) -> Iterator[Term]:
        """The sums whose values matter here, and not just their spelling."""
        if part.op in ("H", "I"):
            members = (member for group in parts_of(part) if group.op == "group" for member in group.args)
            yield from (member for member in members if self._is_element(member, is_random=True))
        elif part.op == "chain" and set(part.signs) <= {"==", "!="}:
            differences = (one - other for one, other in pairwise(part.args))
            yield from (term for term in differences if self._is_element(term, is_random=True))


def _coefficients(term: Term, weight: int = 1) -> _Sum:
    if term.op in ("add", "sub"):
        found = _coefficients(term.left, weight)
        found.update(_coefficients(term.right, weight if term.op == "add" else -weight))
        return found
    if term.op == "neg":
        return _coefficients(term.argument, -weight)
    if term.op == "mul":  # any multiple may vanish, as a double may
        return Counter({term: 2 * weight})
    return Counter({} if term is ZERO else {term: weight})


def _is_unimodular(sums: list[_Sum]) -> bool:
    if any(abs(weight) > 1 for one in sums for weight in one.values()):
        return False
    elements = list(dict.fromkeys(element for one in sums if len(one) > 1 for element in one))
    rows = {tuple(one[element] for element in elements) for one in sums if len(one) > 1}
    return len(rows) + len(elements) <= _LARGEST and all(
        abs(fmpz_mat([[row[column] for column in columns] for row in chosen]).det()) <= 1
        for size in range(2, len(rows) + 1)
        for chosen in combinations(rows, size)
        for columns in combinations(range(len(elements)), size)
    )
