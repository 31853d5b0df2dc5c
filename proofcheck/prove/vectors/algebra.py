"""Formal algebra on the kernel's ratios: every division is allowed, since all of this only proposes."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import TypeVar

from proofcheck.kernel.algebra.polynomials import Atom, Generator, Poly, expand, factor, in_order
from proofcheck.kernel.algebra.ratios import Ratio

Monomial = tuple[Generator, ...]  # a factor is repeated for each power
Square = tuple[Ratio, Ratio]  # d and v stand for d*v^2
K = TypeVar("K")


def quotient(a: Ratio, b: Ratio) -> Ratio:
    number, factors = factor(b.top)
    return a * Ratio(expand(b.bottom).times(1 / number), in_order(dict(factors)))


def added(ratios: Iterable[Ratio]) -> Ratio:
    return sum(ratios, Ratio.ZERO)


def atoms_below(ratio: Ratio) -> list[Atom]:
    return [atom for base, _ in ratio.bottom for atom, _ in base.generators]


def atoms_of(ratio: Ratio) -> list[Atom]:
    return [*(atom for atom, _ in ratio.top.generators), *atoms_below(ratio)]


def collected(ratio: Ratio, chosen: Callable[[Atom], bool]) -> dict[Monomial, Ratio]:
    """The coefficient of each monomial in the chosen atoms, which must not stand in the denominator."""
    below = Ratio(Poly.ONE, ratio.bottom)
    return {monomial: Ratio(poly) * below for monomial, poly in _collected(ratio.top, chosen).items()}


def _collected(poly: Poly, chosen: Callable[[Atom], bool]) -> dict[Monomial, Poly]:
    atom, root = next((pair for pair in poly.generators if chosen(pair[0])), (None, 1))
    if atom is None:
        return {(): poly} if len(poly) else {}
    return {
        ((atom, 1),) * (degree // root) + ((atom, root),) * (degree % root) + rest: part
        for degree, coefficient in enumerate(poly.coefficients(atom))
        for rest, part in _collected(coefficient, chosen).items()
    }


def add_to(total: dict[K, Ratio], vector: Mapping[K, Ratio], weight: Ratio = Ratio.ONE) -> dict[K, Ratio]:
    """Changes `total`, and keeps no 0 in it."""
    for key, value in vector.items():
        total[key] = total.get(key, Ratio.ZERO) + weight * value
        if total[key].is_zero:
            del total[key]
    return total


def substituted(ratio: Ratio, atom: Atom, value: Ratio) -> Ratio:
    """Roots of the atom stay as they are, and so does a factor of the denominator that would vanish."""

    def at_value(poly: Poly) -> Ratio:
        if (atom, 1) not in poly.generators:
            return Ratio(poly)
        return added(Ratio(part) * value**degree for degree, part in enumerate(poly.coefficients(atom)))

    if atom not in atoms_below(ratio):
        return at_value(ratio.top) * Ratio(Poly.ONE, ratio.bottom) if (atom, 1) in ratio.top.generators else ratio
    result = at_value(ratio.top)
    for base, power in ratio.bottom:
        below = at_value(base)
        result = quotient(result, (Ratio(base) if below.is_zero else below) ** power)
    return result


def root_in(poly: Poly, atom: Atom) -> Ratio:
    """The value of the atom at which a polynomial of degree 1 in it is 0."""
    constant, slope = poly.coefficients(atom)
    return quotient(-Ratio(constant), Ratio(slope))


def size_of(ratio: Ratio) -> int:
    """Roughly, how long it is to write."""
    polys = [ratio.top, *(base for base, _ in ratio.bottom)]
    return sum(len(poly) * (1 + len(poly.generators)) for poly in polys)


def completed_squares(form: Ratio, chosen: Callable[[Atom], bool]) -> list[Square] | None:
    """A polynomial of degree 2 in the chosen atoms, as multiples of squares. Their signs remain to be seen."""
    found: list[Square] = []
    while (parts := collected(form, chosen)) and (pivots := [key for key in parts if key and key == key[:1] * 2]):
        pivot = min(pivots, key=lambda key: size_of(parts[key]))
        line = quotient(Ratio(form.top.partial(pivot[0][0]), form.bottom), parts[pivot].times(2))
        found.append((parts[pivot], line))
        form = form - parts[pivot] * line * line
        if pivot in collected(form, chosen):
            return None
    return None if parts.keys() - {()} else found + [(rest, Ratio.ONE) for rest in parts.values()]


class Equations:
    """Equations that are solved one after another, each for one atom."""

    def __init__(self) -> None:
        self.count = 0  # of those given, solved or not; they are known by their positions
        self._solved: list[tuple[Atom, Ratio, dict[int, Ratio]]] = []  # atom - value is that combination of them

    def add(self, gap: Ratio, choose: Callable[[Poly], Atom | None]) -> bool:
        """Whether the equation `gap == 0` is now used up. `choose` names an atom in which it has degree 1."""
        rest, used = self.explained(gap)
        self.count += 1
        if rest.is_zero or (atom := choose(rest.top)) is None:
            return rest.is_zero
        scale = quotient(Ratio.of(atom) - root_in(rest.top, atom), rest)
        self._solved.append((atom, root_in(rest.top, atom), add_to({self.count - 1: scale}, used, -scale)))
        return True

    def reduced(self, ratio: Ratio) -> Ratio:
        for atom, value, _ in self._solved:
            ratio = substituted(ratio, atom, value)
        return ratio

    def explained(self, ratio: Ratio) -> tuple[Ratio, dict[int, Ratio]]:
        """What it reduces to, and the multiples of the equations that make up the difference."""
        used: dict[int, Ratio] = {}
        for atom, value, recipe in self._solved:
            if (after := substituted(ratio, atom, value)) is not ratio:
                add_to(used, recipe, quotient(ratio - after, Ratio.of(atom) - value))
                ratio = after
        return ratio, used
