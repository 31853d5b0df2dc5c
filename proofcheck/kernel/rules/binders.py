"""Rules for chains of relations, quantifiers, implication and induction."""

from collections.abc import Iterable
from functools import lru_cache

from proofcheck.kernel.algebra.normal import opaque_form
from proofcheck.kernel.algebra.signs import ALLOWED, ANY, NON_ZERO, NULL, among, flipped
from proofcheck.kernel.errors import require
from proofcheck.kernel.goals import Goal, a_list, a_name, a_real, evaluated_parts, one_of, said_to_be_defined
from proofcheck.kernel.language.conditions import inside, well_formed
from proofcheck.kernel.language.terms import Term, body_at, call, is_binder, relation, substitute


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


def _require_new(name: str, goal: Goal) -> None:
    require(all(name not in term.free for term in (*goal.hypotheses, goal.conclusion)), f"{name} is in use")


def exhibit(goal: Goal, member: Term) -> list[Goal]:
    """To show exists(i in D, c), show c for one member of D."""
    claim = one_of(goal.conclusion, "exists")
    return goal.owing([*well_formed(claim.domain), *inside(a_real(member), claim.domain), body_at(claim, member)])


def obtain(goal: Goal, fact: Term, member: Term) -> list[Goal]:
    """From exists(i in D, c), give a new name to a member of D for which c holds."""
    name = a_name(member)
    _require_new(name, goal.assuming(one_of(fact, "exists")))
    return goal.forward([fact], *well_formed(fact.domain), *inside(member, fact.domain), body_at(fact, member))


def fix(goal: Goal, member: Term) -> list[Goal]:
    """To show all(i in D, c), show c for a member of D about which nothing else is known."""
    claim, name = one_of(goal.conclusion, "all"), a_name(member)
    _require_new(name, goal)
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
