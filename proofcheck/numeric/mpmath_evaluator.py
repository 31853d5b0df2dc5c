"""Terms at the positions of a region, in mpmath: a second opinion on what the balls say."""

from __future__ import annotations

from collections.abc import Sequence

from flint import arb
from mpmath import mp

from proofcheck.kernel.language.terms import Term, variable

from .coordinates import Position
from .evaluator import Evaluator
from .program import Program, run
from .with_mpmath import MPMATH, Real

DIGITS = 50


class MpmathEvaluator:
    """Evaluates terms in mpmath, at the points to which a evaluator's positions lead."""

    def __init__(self, evaluator: Evaluator, terms: Sequence[Term]) -> None:
        self.evaluator, self.program = evaluator, Program(MPMATH)
        self.inputs = self.program.compile([variable(axis.name) for axis in evaluator.region.axes])[1]
        self.steps, slots = self.program.compile([value for _, value in evaluator.region.formulas])
        self.program.known |= {variable(name): slot for (name, _), slot in zip(evaluator.region.formulas, slots)}
        steps, self.outputs = self.program.compile(terms)
        self.steps += steps

    def values(self, position: Position, bits: int = 4 * DIGITS) -> list[Real] | None:
        if (placed := self.evaluator.place_each(lambda index, _: position[index], bits)) is None:
            return None
        self.evaluator.tally.spend(len(self.steps) * (5 + bits // 100))
        with mp.workprec(bits):
            registers = self.program.registers(bits)
            for slot, (_, value, _) in zip(self.inputs, placed):
                registers[slot] = mp.mpf(tuple(map(int, value.mid().man_exp())))
            run(self.steps, registers)
        return [registers[slot] for slot in self.outputs]

    def first_value(self, position: Position, accuracy: int) -> arb | None:
        """The first term's value, with more digits where a small value shows that its parts cancel."""
        bits = 4 * DIGITS + accuracy // 64 * 64
        while (values := self.values(position, bits)) and mp.isfinite(value := values[0]):
            if bits > 1000 or value and mp.mag(value) > accuracy + 40 - bits:
                sign, mantissa, exponent, _ = value._mpf_
                return arb((int(-mantissa if sign else mantissa), int(exponent)))
            bits *= 2
        return None
