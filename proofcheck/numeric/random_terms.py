"""Writing out a statement about random variables, as far as that does not depend on the probability space."""

from __future__ import annotations

from proofcheck.kernel.errors import require
from proofcheck.kernel.evidence import Point
from proofcheck.kernel.language.terms import ZERO, Statement, Term, call, links
from proofcheck.kernel.translation.core import core_of
from proofcheck.kernel.translation.surroundings import OUTCOME, OUTCOMES

from .coins import Variable
from .unrolling import Choices, Scope, Unroller


def declared(statement: Statement, *kinds: str) -> list[str]:
    """The names of those kinds, in the order of their declarations."""
    stated = (link for condition in statement.conditions for link in links(condition))
    return list(dict.fromkeys(link.name for link in stated if link.op in kinds))


class RandomUnroller(Unroller):
    """What does not depend on the space: which domains are laws, and which entries are random variables."""

    def __init__(self, statement: Statement, shape: Point, limit: int, choices: Choices) -> None:
        self.core = core_of(statement)
        super().__init__(self.core.written, shape, limit, choices)
        self.keys.pop(OUTCOME.name, None)
        self.fixed = self.fixed | {OUTCOME.name: ZERO}  # outcomes are numbered as they arise
        self.vectors = declared(statement, "vector")
        self.generated = {algebra.name: algebra for algebra in self.core.generated}

    def is_law(self, domain: Term) -> bool:
        return domain.op == "space" and (domain is OUTCOMES or domain.name in (*self.core.filtrations, *self.generated))

    def variable(self, name: str, indices: tuple[Term, ...]) -> Variable:
        return Variable(name, indices[:-1] if name in self.vectors else indices)

    def time(self, law: Term, scope: Scope) -> int:
        """The t of F[t, ω]."""
        time = self.exact(self.term(law.indices[0], scope))
        require(time.op == "number", "a filtration is known at the times 0, 1, 2, ...")
        return int(time.value)

    def generators(self, law: Term, scope: Scope, outcome: Term) -> Term:
        """The list of the variables that are conditioned on, at an outcome."""
        algebra = self.generated[law.name]
        parameters = dict(zip(algebra.parameters, (self.term(index, scope) for index in law.indices)))
        return self.term(call("list", *algebra.variables), self.fixed | parameters | {OUTCOME.name: outcome})

    def independent(self, condition: Term, scope: Scope) -> list[tuple[Term, Scope]]:
        """The mappings that a condition says are independent."""
        if condition.op == "independent":
            return [(mapping, scope) for mapping in condition.args]
        return [(condition.body, inner) for inner in self.scopes(condition, scope) or ()]
