"""A statement in the terms that the rules know."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from proofcheck.kernel.errors import IllTyped, Rejected
from proofcheck.kernel.language.conditions import inside
from proofcheck.kernel.language.operators import KINDS, OPERATORS, REAL
from proofcheck.kernel.language.subscripts import check_subscripts
from proofcheck.kernel.language.terms import (
    EXTENDED,
    OWN_LETTERS,
    Statement,
    Term,
    call,
    deep_recursion,
    subterms,
    variable,
)

from .names import RANDOM_KINDS, Definitions, Kinds, expect, holds_tuples
from .orders import GROWING
from .outcomes import Outcomes
from .probability import Generated
from .surroundings import OUTCOME, OUTCOMES, Surroundings
from .vectors import COORDINATE, COORDINATES, Vectors

# These are no shorthands, but a statement may use them in a way that needs translating.
_BUILT_TUPLES = frozenset({"list", "tuple", "append", "prefix"})
_READ_TUPLES = frozenset({"at", "length", "append", "prefix"})  # their first argument is a tuple
_TRANSLATED = frozenset(
    {"not", "member", "tuples", "independent", "independent_family", "distributed", *_BUILT_TUPLES, *_READ_TUPLES}
)
_UNDER_EXTENDED = frozenset({"entry", "sum", "prod", "integral", "range", "space", "reals", "all"})


class Core(NamedTuple):
    """What a proof must show is `statement`. What a point must meet, or violate, is `written`."""

    statement: Statement  # the written one, with the facts that hold in each model among its conditions
    written: Statement
    is_random: bool = False  # it speaks of a probability space
    random: tuple[str, ...] = ()  # the names that take the outcome as their last index
    filtrations: tuple[str, ...] = ()
    generated: tuple[Generated, ...] = ()
    discrete: tuple[str, ...] = ()  # the random names with finitely many values
    supposed: frozenset[Term] = frozenset()  # the conditions which say that the claim's own means are finite
    loose_gradients: tuple[Term, ...] = ()  # of a function that is neither convex nor smooth: any family at all


class Translation:
    """Of a statement, and then of any other terms that speak of the same things, as the steps of its proof do."""

    def __init__(self, statement: Statement, definitions: Iterable[Term] = ()) -> None:
        """`definitions` are further ones, which the statement itself does not use."""
        _check_names(statement)
        stated = [part for condition in statement.conditions for part in _conjuncts(condition)]
        self.kinds = Kinds(stated)
        self.definitions = Definitions(dict.fromkeys([*stated, *definitions]), self.kinds, statement.claim)
        others = [condition for condition in stated if condition.op not in (*KINDS, "definition")]
        claim, *conditions = map(self.definitions.expanded, (statement.claim, *others))
        self._conditions = conditions
        _check_tuples(claim, *conditions)
        self._check_subscripts(claim)
        self.vectors = Vectors(self.kinds, claim, *conditions)
        claim, conditions = self._open(claim), [*self.vectors.conditions, *map(self.vectors.plain, conditions)]
        self.outcomes = Outcomes(self.kinds, claim, *conditions)
        conditions = list(map(self.outcomes.hypothesis, conditions))
        self.outcomes.part = "claim"
        claim = self.outcomes.term(claim, Surroundings())
        self.outcomes.part = "steps"
        core = self._joined(claim, [part for condition in conditions for part in _conjuncts(condition)])
        self.core = core._replace(loose_gradients=tuple(self.vectors.loose_gradients))

    def _check_subscripts(self, term: Term) -> None:
        """A definition may have carried an x_i under a sum over i."""
        if self.definitions.table:
            try:
                check_subscripts(term, *self._conditions)
            except Rejected as error:
                raise IllTyped(str(error), term) from None

    def _expanded(self, term: Term, known: Iterable[Term]) -> Term:
        self._check_subscripts(result := self.definitions.expanded(term, known))
        return result

    def _open(self, term: Term) -> Term:
        """A vector, or an equation between vectors, is taken at the coordinate κ."""
        if term.op == "chain" and any(map(self.vectors.is_vector, term.sides)):
            return self.vectors.equation(term)
        return self.vectors.coordinate(term) if self.vectors.is_vector(term) else self.vectors.plain(term)

    def _joined(self, claim: Term, conditions: list[Term]) -> Core:
        """A claim about a coordinate or an outcome is made of an arbitrary one."""
        if COORDINATE.name in claim.free:
            conditions += inside(COORDINATE, COORDINATES)
        if OUTCOME.name in claim.free:
            conditions.append(call("member", OUTCOME, OUTCOMES))
        written = Statement(claim, tuple(conditions))
        random, filtrations = tuple(self.kinds.named(*RANDOM_KINDS)), tuple(self.kinds.named("filtration"))
        if OUTCOMES not in subterms(claim, *conditions) and not random and not filtrations:
            return Core(written, written)
        statement = Statement(claim, (*conditions, *self.outcomes.facts(conditions)))
        generated, discrete = tuple(self.outcomes.generated), tuple(self.kinds.named("discrete"))
        supposed = frozenset(self.outcomes.supposed).difference(conditions)
        return Core(statement, written, True, random, filtrations, generated, discrete, supposed)

    @deep_recursion()
    def term(self, term: Term, known: Iterable[Term] = ()) -> Term:
        """At the outcome ω, and for a vector at the coordinate κ. A relation is taken there too.

        `known` are further conditions, which may say that a variable is a tuple.
        """
        return self.outcomes.term(self._open(self._expanded(term, known)), Surroundings())

    @deep_recursion()
    def condition(self, condition: Term, known: Iterable[Term] = ()) -> Term:
        """As a condition of the statement would be: at every coordinate, and almost surely."""
        return self.outcomes.hypothesis(self.vectors.plain(self._expanded(condition, known)))


def _conjuncts(condition: Term) -> list[Term]:
    return [part for arg in condition.args for part in _conjuncts(arg)] if condition.op == "and" else [condition]


def _check_names(statement: Statement) -> None:
    """No name may be one of the kernel's own, or be printed as something else of the statement is."""
    parts = list(subterms(statement.claim, *statement.conditions))
    words = {part.operator.spelled or part.op for part in parts if part.op != "apply"}
    families = {part.name for part in parts if part.op == "entry"}
    filtrations = {part.name for part in parts if part.op == "filtration"}
    for part in parts:
        if part.op == "space":
            expect(part.name not in filtrations, f"{part.name} is both a filtration and a set", part)
        is_own = isinstance(part.label, str) and part.label[0] in OWN_LETTERS and part is not GROWING
        expect(not is_own and part.op not in ("mapping", "conditional"), "this arises only in proofs", part)
        if part.op == "apply":
            is_built_in = part.name in words and part.name in OPERATORS
            expect(not is_built_in, f"{part.name} is used both as it is built in and as the author's own", part)
        if part.op == "at" and part.left.op == "variable":
            expect(part.left.name not in families, f"{part.left.name} is both a tuple and a family", part)
        if part.op == "distributed":
            expect(part.right is not variable("Rademacher"), "a variable has the name of a law", part)


def _check_tuples(*terms: Term) -> None:
    """With definitions written out: a tuple is no number, and l[1] is not read as unrelated to a tuple l."""
    parts = list(subterms(*terms))
    families = {part.name for part in parts if part.op == "entry"}
    for part in parts:
        has_a_tuple = any(arg.op in _BUILT_TUPLES for arg in part.args)
        expect(not (has_a_tuple and part.operator.scalar and part.sort == REAL), "a tuple is not a number", part)
        is_read = part.op in _READ_TUPLES or part.op == "member" and holds_tuples(part.right)
        for whole in part.args[:1] if is_read else part.args if has_a_tuple and part.op == "chain" else ():
            if whole.op == "variable" and whole.name in families:
                advice = f"add the condition {whole.name} in tuples(...)"
                expect(False, f"{whole.name} is both a tuple and a family; {advice}", part)


@lru_cache(maxsize=256)
@deep_recursion()
def core_of(statement: Statement) -> Core:
    """Raises `IllTyped` if the statement has no meaning."""
    parts = subterms(statement.claim, *statement.conditions)
    if any(part.operator.shorthand or part.op in _TRANSLATED for part in parts):
        core = Translation(statement).core
    else:
        core = Core(statement, statement)
    if EXTENDED in statement.conditions:
        for part in subterms(core.statement.claim, *core.statement.conditions):
            fits = (part.operator.scalar or part.op in _UNDER_EXTENDED) and part is not OUTCOMES
            expect(fits, "the conventions of `extended` do not reach this", part)
    return core
