"""Terms as straight-line programs, which any table of arithmetic can run."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import partial, reduce
from typing import Any

from proofcheck.kernel.language.functions import DEFINITIONS
from proofcheck.kernel.language.terms import Term, fold

Table = Mapping[str, Callable[..., Any]]
Step = tuple[Callable[..., Any], int, int, int]  # a function, its two arguments' registers (-1 for none), its result's


def run(steps: Iterable[Step], registers: list[Any]) -> None:
    for function, a, b, result in steps:
        if b >= 0:
            registers[result] = function(registers[a], registers[b])
        else:
            registers[result] = function(registers[a]) if a >= 0 else function()


class Program:
    """Each distinct subterm has one register. Subterms without variables are computed once for each precision."""

    def __init__(self, table: Table) -> None:
        self.table, self.size = table, 0
        self.slots: dict[Term, int] = {}
        self._constants: list[Step] = []
        self._loaded: dict[int, list[Any]] = {}

    def compile(self, terms: Iterable[Term], optional: bool = False) -> tuple[list[Step], list[int]]:
        """The steps not yet taken, and the terms' registers. No later piece relies on an optional one."""
        steps: list[Step] = []
        slots = dict(self.slots) if optional else self.slots

        def emit(closed: bool, function: Callable[..., Any], a: int = -1, b: int = -1) -> int:
            (self._constants if closed else steps).append((function, a, b, self.size))
            self.size += 1
            return self.size - 1

        def visit(term: Term, args: list[int]) -> int:
            if term.op == "variable":
                self.size += 1
                return self.size - 1
            if term.op == "number":
                return emit(True, partial(self.table["number"], term.label))
            if term.op not in self.table:
                return fold(DEFINITIONS[term.op](*term.args), visit, slots)
            step = partial(emit, not term.free, self.table[term.op])
            return reduce(step, args) if len(args) > 1 else step(*args)

        self._loaded.clear()
        return steps, [fold(term, visit, slots) for term in terms]

    def registers(self, precision: int) -> list[Any]:
        """Fresh registers with the constants in place. The table must already be working at that precision."""
        if precision not in self._loaded:
            self._loaded[precision] = [None] * self.size
            run(self._constants, self._loaded[precision])
        return self._loaded[precision].copy()
