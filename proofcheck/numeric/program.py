"""Terms as straight-line programs, for evaluating them many times in one arithmetic."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from proofcheck.kernel.language.terms import Term

from .driver import Arithmetic, Driver

Step = tuple[Callable[..., Any], int, int, int]  # a function, its two arguments' registers (-1 for none), its result's


def run(steps: Iterable[Step], registers: list[Any]) -> None:
    for function, a, b, result in steps:
        if b >= 0:
            registers[result] = function(registers[a], registers[b])
        else:
            registers[result] = function(registers[a]) if a >= 0 else function()


class Program(Driver[int]):
    """The value of a subterm is its register. Subterms without variables are computed once for each precision."""

    def __init__(self, arithmetic: Arithmetic) -> None:
        super().__init__(arithmetic)
        self.size = 0  # the number of registers
        self._steps: list[Step] = []
        self._constants: list[Step] = []
        self._loaded: dict[int, list[Any]] = {}

    def new_variable(self, term: Term) -> int:
        self.size += 1
        return self.size - 1

    def apply(self, term: Term, function: Callable[..., Any], *args: int) -> int:
        a, b, *_ = *args, -1, -1
        (self._steps if term.free else self._constants).append((function, a, b, self.size))
        self.size += 1
        return self.size - 1

    def compile(self, terms: Iterable[Term], optional: bool = False) -> tuple[list[Step], list[int]]:
        """The steps not yet taken, and the terms' registers. No later piece relies on an optional one."""
        known = dict(self.known) if optional else self.known
        self._steps = []
        self._loaded.clear()
        slots = [self(term) for term in terms]
        self.known = known
        return self._steps, slots

    def registers(self, precision: int) -> list[Any]:
        """Fresh registers with the constants in place. The arithmetic must already be working at that precision."""
        if precision not in self._loaded:
            self._loaded[precision] = [None] * self.size
            run(self._constants, self._loaded[precision])
        return self._loaded[precision].copy()
