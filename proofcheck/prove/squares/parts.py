"""Squares, added up over the symmetries and gathered as one would write them: each base once, with its coefficient."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations
from math import prod

from flint import fmpq

from .forms import Form, Permutation, Problem, content, permuted
from .solutions import Part

Square = tuple[tuple[Form, ...], fmpq, Form]  # factors, weight and base


def gathered(problem: Problem, squares: Sequence[Square], keeps_first: bool) -> list[Part]:
    """The first square may be kept apart, for the sake of its strict sign."""
    group, gens = sorted(problem.symmetries, key=_is_odd), problem.ring.gens()  # a cyclic sum is the more familiar
    parts: list[Part] = []
    known: dict[str, tuple[int, list[Permutation]]] = {}  # each image's part, and the permutations that lead to it
    for factors, weight, base in squares:
        common = base.term_content() * content(base)
        is_apart = keeps_first and not parts
        sides = tuple(it for it in factors if it not in gens and (is_apart or not problem.is_plain(it)))
        coefficient, base = prod((it for it in factors if it not in sides), start=common**2 * weight), base / common
        whole = prod(sides, start=base**2)
        if is_apart:
            images = _images(coefficient * whole, group)
            parts.append(Part(coefficient * (len(group) // len(images)), sides, base, _firsts(images)))
            continue
        if str(whole) not in known:
            images = _images(whole, group)
            known |= {image: (len(parts), ways) for image, ways in images.items()}
            parts.append(Part(0 * base, sides, base, _firsts(images)))
        place, ways = known[str(whole)]
        moved_back = (permuted(coefficient, tuple(map(p.index, range(problem.size)))) for p in ways)
        parts[place] = parts[place]._replace(coefficient=sum(moved_back, parts[place].coefficient))
    rest = sorted(parts[keeps_first:], key=lambda part: len(part.base) == 1 and not part.sides)
    return [*parts[:keeps_first], *rest]


def _images(form: Form, group: list[Permutation]) -> dict[str, list[Permutation]]:
    images: dict[str, list[Permutation]] = {}
    for p in group:
        images.setdefault(str(permuted(form, p)), []).append(p)
    return images


def _firsts(images: dict[str, list[Permutation]]) -> tuple[Permutation, ...]:
    return tuple(ways[0] for ways in images.values())


def _is_odd(permutation: Permutation) -> bool:
    return sum(a > b for a, b in combinations(permutation, 2)) % 2 == 1
