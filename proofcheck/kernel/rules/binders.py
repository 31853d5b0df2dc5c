"""Rules for chains of relations, `all`, implication and induction; and what any binder asks of its domain.

A range a..b is well formed when a and b are integers. A named space is a set of reals, perhaps empty, with a measure.
"""

from collections.abc import Iterable
from functools import lru_cache

from proofcheck.kernel.algebra.normal import opaque_form
from proofcheck.kernel.algebra.signs import ALLOWED, ANY, NON_ZERO, NULL, among, flipped
from proofcheck.kernel.errors import require
from proofcheck.kernel.goals import Goal, a_list, a_name, a_real, defined, evaluated_parts, one_of, said_to_be_defined
from proofcheck.kernel.language.terms import (
    Statement,
    Term,
    bind,
    body_at,
    call,
    is_binder,
    is_finite_aggregate,
    relation,
    substitute,
    subterms,
)

_DEFINED_EVERYWHERE = frozenset({"number", "variable", "pi", "e", "entry", "add", "sub", "mul", "neg"})


# Side conditions


def for_all(index: str, domain: Term, condition: Term) -> Term:
    return bind("all", index, domain, condition)


def _is_whole_number(term: Term) -> bool:
    return term.op == "number" and term.value.q == 1


@lru_cache(maxsize=1 << 12)
def always_defined(term: Term) -> bool:
    """Whether it is plainly a polynomial in variables and entries."""
    if term.op == "div":
        return term.right.op == "number" and term.right.value != 0 and always_defined(term.left)
    if term.op == "pow":
        return _is_whole_number(term.exponent) and always_defined(term.base)
    return term.op in _DEFINED_EVERYWHERE and all(map(always_defined, term.args))


def definedness(*terms: Term) -> list[Term]:
    """Conditions which say that the terms are defined."""
    return [defined(term) for term in terms if not always_defined(term)]


def well_formed(domain: Term) -> list[Term]:
    """Conditions which say that a range has integer ends, or that the indices of a space are defined."""
    if domain.op == "range":
        return [call("integer", end) for end in (domain.lower, domain.upper) if not _is_whole_number(end)]
    return definedness(*domain.indices)


def finite(domain: Term) -> list[Term]:
    """Conditions which say that a well-formed domain is finite. A range always is, and the reals are refused."""
    one_of(domain, "range", "space")
    return [Term("finite", (), domain.name)] if domain.op == "space" else []


def inside(value: Term, domain: Term) -> list[Term]:
    """Conditions which say that the value is a member of the domain."""
    if domain.op == "range":
        return [call("integer", value), relation(domain.lower, "<=", value), relation(value, "<=", domain.upper)]
    if domain.op == "reals":
        return definedness(a_real(value))
    return [call("member", value, domain)]


def hypotheses_of(statement: Statement) -> tuple[Term, ...]:
    """A statement's conditions, and what it leaves unsaid: a named set is finite if a sum or the like runs over it."""
    parts = subterms(statement.claim, *statement.conditions)
    sets = {part.domain.name for part in parts if is_finite_aggregate(part) and part.domain.op == "space"}
    return (*statement.conditions, *(Term("finite", (), name) for name in sorted(sets)))


# Rules


def renamed(goal: Goal, hypothesis: Term) -> list[Goal]:
    """The conclusion is a hypothesis, but for the names of bound indices."""
    require(hypothesis in goal.hypotheses, "not among the hypotheses")
    require(opaque_form(hypothesis) is opaque_form(goal.conclusion), "the conclusion is not that hypothesis")
    return []


@lru_cache(maxsize=1 << 12)
def evaluated(term: Term) -> frozenset[Term]:
    """The evaluated parts of the term and of its binders' domains, with standard names for bound indices."""
    parts = evaluated_parts(term)
    in_domains = [evaluated(part.domain) for part in parts if is_binder(part)]
    return frozenset(map(opaque_form, parts)).union(*in_domains)


def mentioned(goal: Goal, hypothesis: Term) -> list[Goal]:
    """What is true is defined, and so is each of its parts."""
    require(hypothesis in goal.hypotheses, "not among the hypotheses")
    term = said_to_be_defined(goal.conclusion)
    require(term is not None and opaque_form(term) in evaluated(hypothesis), "it is not mentioned")
    return []


def composed(signs: Iterable[str]) -> int:
    """The possible signs of a - z, given a chain from a to z with these relations. It is the sum of the links' gaps."""
    so_far = NULL
    for step in (ALLOWED[sign] for sign in signs):
        if so_far & flipped(step) & NON_ZERO:  # a positive and a negative number may add up to anything
            return ANY
        strict_signs = (so_far | step) & NON_ZERO  # otherwise nothing cancels,
        zero = so_far & step & NULL  # so the sum is 0 only if both parts are
        so_far = strict_signs | zero
    return so_far


def transitive(goal: Goal, chain: Term) -> list[Goal]:
    """The ends of a chain compare as its links together say."""
    conclusion, chain = one_of(goal.conclusion, "chain"), one_of(chain, "chain")
    require(conclusion.sides == (chain.left, chain.right), "the chain has other ends")
    require(among(composed(chain.signs), ALLOWED[conclusion.sign]), "the links do not give the conclusion")
    return goal.owing([chain])


def fix(goal: Goal, member: Term) -> list[Goal]:
    """To show all(i in D, c), show c for a member of D about which nothing else is known."""
    claim, name = one_of(goal.conclusion, "all"), a_name(member)
    require(all(name not in term.free for term in (*goal.hypotheses, claim)), f"{name} is in use")
    at_member = goal.assuming(*inside(member, claim.domain)).instead(body_at(claim, member))
    return [*goal.owing(well_formed(claim.domain)), *at_member]


def suppose(goal: Goal) -> list[Goal]:
    """To show that a implies b, show b from a."""
    implication = one_of(goal.conclusion, "implies")
    return goal.assuming(implication.guard).instead(implication.consequence)


def specialise(goal: Goal, hypothesis: Term, values: tuple[Term, ...]) -> list[Goal]:
    """all(i in D, c) gives c at any member of D; an implication gives its consequence once its guard is shown."""
    require(hypothesis in goal.hypotheses, "not among the hypotheses")
    fact, needs, remaining = hypothesis, [], [a_real(value) for value in a_list(values)]
    while fact.op == "implies" or remaining:
        if fact.op == "implies":
            needs.append(fact.guard)
            fact = fact.consequence
        else:
            value = remaining.pop(0)
            needs += inside(value, one_of(fact, "all").domain)
            fact = body_at(fact, value)
    return goal.forward(needs, fact)


def induction(goal: Goal, n: Term, start: Term) -> list[Goal]:
    """Let P(n) say that the hypotheses about n imply the conclusion. Prove P(start), and P(n + 1) from P(n)."""
    name = a_name(n)
    require(name not in a_real(start).free, "the start depends on the variable")
    others = tuple(hypothesis for hypothesis in goal.hypotheses if name not in hypothesis.free)
    about_n = [hypothesis for hypothesis in goal.hypotheses if name in hypothesis.free]

    def goal_at(value: Term) -> Goal:
        moved = [substitute(hypothesis, {name: value}) for hypothesis in about_n]
        return Goal(others, substitute(goal.conclusion, {name: value})).assuming(*moved)

    holds_at_n = goal.conclusion
    for hypothesis in reversed(about_n):
        holds_at_n = call("implies", hypothesis, holds_at_n)
    reached = [call("integer", n), relation(n, ">=", start)]  # n is one of start, start + 1, ...
    step = goal_at(n + 1).assuming(*reached, holds_at_n)
    return [*goal.owing([call("integer", start), *reached]), goal_at(start), step]
