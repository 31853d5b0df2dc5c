"""The search for evidence about a statement with O(.): a constant that serves, or a path along which none does."""

from __future__ import annotations

from dataclasses import replace
from itertools import islice, product

from proofcheck.falsify.paths import paths
from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.language.terms import Term, rational
from proofcheck.kernel.translation.orders import explicit

from .inquiry import Inquiry

DOUBTFUL_CONSTANT = 5  # once an O(.) fails with it, a path is sought along which every constant does
MOST_PATHS = 4


class OrderInquiry(Inquiry):
    """Of a statement with O(.): the plain statement is examined with ever larger constants, between tries at a path."""

    def gather(self) -> None:
        has_threshold = any(condition.op == "tends" for condition in self.statement.conditions)
        sought_path = False
        for constant, threshold in ladder(has_threshold):
            if constant >= DOUBTFUL_CONSTANT and not sought_path:
                self.consider(islice(paths(self.statement, self.settings.seed), MOST_PATHS), self.share(0.5))
                sought_path = True
            if self.settled or not self.share(1):
                return
            self.try_constants(rational(constant), rational(threshold), brief=not sought_path and threshold > 1)

    def try_constants(self, constant: Term, threshold: Term, brief: bool) -> None:
        claim = self.claim.restated(explicit(self.claim.statement, constant, threshold))
        settings = replace(self.settings, seconds=self.share(0.15 if brief else 0.4))
        plain = Inquiry(claim, self.lemmas, settings)
        plain.gather()
        if "violated" not in plain.points:
            self.open_goal, self.out_of_time = plain.open_goal, self.out_of_time or plain.out_of_time
        if (found := plain.evidence()).proof and "holds" in plain.points and "statement" in plain.proofs:
            self.proofs["statement"] = Proof("links", (constant, threshold), found.proof.children)
            self.points, self.checks, self.steps, self.record = plain.points, plain.checks, plain.steps, plain.record


def ladder(has_threshold: bool) -> list[tuple[int, int]]:
    """Constants and thresholds. A small constant says more, so it may take a larger threshold."""
    constants, thresholds = (1, 2, 3, 5, 10, 100, 1000, 10**4, 10**8), (1, 10, 10**3, 10**9) if has_threshold else (1,)
    return sorted(product(constants, thresholds), key=lambda pair: constants.index(pair[0]) + thresholds.index(pair[1]))
