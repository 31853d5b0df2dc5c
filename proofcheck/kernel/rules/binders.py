"""Rules for chains of relations, `all`, implication and induction.

A range a..b is well formed when a and b are integers. A named space is a set of reals, perhaps empty, with a measure.
Most rules here and in sums.py work forwards: their last goal is the old one with a new fact.
"""

from collections.abc import Iterable
from functools import lru_cache

from proofcheck.kernel.algebra.normal import opaque_form
from proofcheck.kernel.algebra.signs import ALLOWED, ANY, NON_ZERO, NULL, among, flipped
from proofcheck.kernel.errors import Rejected, require
from proofcheck.kernel.goals import Goal, a_list, a_name, a_real, defined
from proofcheck.kernel.language.terms import BINDERS, Statement, Term, call, relation, substitute, subterms

_POLYNOMIAL = frozenset({"number", "variable", "pi", "e", "entry", "add", "sub", "mul", "neg"})


def one_of(argument: object, *ops: str) -> Term:
    if isinstance(argument, Term) and argument.op in ops:
        return argument
    raise Rejected(f"expected a term of this kind: {' or '.join(ops)}")


def body_at(binder: Term, value: Term) -> Term:
    return substitute(binder.args[1], {binder.label: value})


def for_all(index: str, domain: Term, condition: Term) -> Term:
    return Term("all", (domain, condition), index)


@lru_cache(maxsize=1 << 12)
def always_defined(term: Term) -> bool:
    if term.op in ("div", "pow") and term.args[1].op == "number":
        number = term.args[1].label
        return bool(number != 0 if term.op == "div" else number.q == 1) and always_defined(term.args[0])
    return term.op in _POLYNOMIAL and all(map(always_defined, term.args))


def definedness(*terms: Term) -> list[Term]:
    return [defined(term) for term in terms if not always_defined(term)]


def well_formed(domain: Term) -> list[Term]:
    if domain.op != "range":
        return definedness(*domain.args)
    return [call("integer", end) for end in domain.args if end.op != "number" or end.label.q != 1]


def finite(domain: Term) -> list[Term]:
    one_of(domain, "range", "space")
    return [Term("finite", (), domain.label)] if domain.op == "space" else []


def inside(value: Term, domain: Term) -> list[Term]:
    if domain.op == "range":
        return [call("integer", value), relation(domain.args[0], "<=", value), relation(value, "<=", domain.args[1])]
    return definedness(a_real(value)) if domain.op == "reals" else [Term("member", (value, domain))]


def hypotheses_of(statement: Statement) -> tuple[Term, ...]:
    """A statement's conditions, and what it leaves unsaid: a named set that it sums over is finite."""
    parts = subterms(statement.claim, *statement.conditions)
    summed = {part.args[0].label for part in parts if part.op == "sum" and part.args[0].op == "space"}
    return (*statement.conditions, *(Term("finite", (), name) for name in sorted(summed)))


def owed(goal: Goal, conditions: Iterable[Term]) -> list[Goal]:
    """A goal for each condition that is not a hypothesis word for word."""
    return [left for left in dict.fromkeys(goal.instead(*conditions)) if left.conclusion not in goal.hypotheses]


def _unused(goal: Goal, unknown: Term, *others: Term) -> None:
    name = a_name(unknown)
    require(all(name not in term.free for term in (*goal.hypotheses, goal.conclusion, *others)), f"{name} is in use")


def renamed(goal: Goal, hypothesis: Term) -> list[Goal]:
    """The conclusion is a hypothesis, but for the names of bound indices."""
    require(hypothesis in goal.hypotheses, "not among the hypotheses")
    require(opaque_form(hypothesis) is opaque_form(goal.conclusion), "the conclusion is not that hypothesis")
    return []


@lru_cache(maxsize=1 << 12)
def evaluated(term: Term) -> frozenset[Term]:
    """The parts that have a value wherever the term has one, with standard names for bound indices."""
    if term.op in BINDERS:
        parts = term.args[:1]
    else:
        parts = term.args if term.sort != "c" or term.op in ("chain", "integer", "member") else ()
    return frozenset([opaque_form(term)]).union(*map(evaluated, parts))


def mentioned(goal: Goal, hypothesis: Term) -> list[Goal]:
    """What is true is defined, and so is each of its parts."""
    require(hypothesis in goal.hypotheses, "not among the hypotheses")
    term = one_of(goal.conclusion, "chain").args[0]
    require(goal.conclusion is defined(term) and opaque_form(term) in evaluated(hypothesis), "it is not mentioned")
    return []


def composed(signs: Iterable[str]) -> int:
    """The possible signs of a - z, given a chain from a to z with these relations."""
    allowed = NULL
    for step in (ALLOWED[sign] for sign in signs):
        strict = (allowed | step) & NON_ZERO
        opposed = allowed & flipped(step) & NON_ZERO
        allowed = ANY if opposed else strict | allowed & step & NULL
    return allowed


def transitive(goal: Goal, chain: Term) -> list[Goal]:
    """The ends of a chain compare as its links together say."""
    ends = one_of(goal.conclusion, "chain")
    require(ends.args == (one_of(chain, "chain").args[0], chain.args[-1]), "the chain has other ends")
    require(among(composed(chain.label), ALLOWED[ends.label[0]]), "the links do not give the conclusion")
    return owed(goal, [chain])


def fix(goal: Goal, index: Term) -> list[Goal]:
    """To show all(i in D, c), show c for a member of D about which nothing else is known."""
    domain = one_of(goal.conclusion, "all").args[0]
    _unused(goal, index)
    member = goal.assuming(*inside(index, domain)).instead(body_at(goal.conclusion, index))
    return [*owed(goal, well_formed(domain)), *member]


def suppose(goal: Goal) -> list[Goal]:
    """To show that a implies b, show b from a."""
    guard, consequence = one_of(goal.conclusion, "implies").args
    return goal.assuming(guard).instead(consequence)


def specialise(goal: Goal, hypothesis: Term, values: tuple[Term, ...]) -> list[Goal]:
    """all(i in D, c) gives c at any member of D; an implication gives its consequence once its guard is shown."""
    require(hypothesis in goal.hypotheses, "not among the hypotheses")
    needs, remaining = [], [a_real(value) for value in a_list(values)]
    while hypothesis.op == "implies" or remaining:
        if one_of(hypothesis, "implies", "all").op == "implies":
            needs.append(hypothesis.args[0])
            hypothesis = hypothesis.args[1]
        else:
            needs += inside(remaining[0], hypothesis.args[0])
            hypothesis = body_at(hypothesis, remaining.pop(0))
    return [*owed(goal, needs), goal.assuming(hypothesis)]


def induction(goal: Goal, n: Term, start: Term) -> list[Goal]:
    """Let P(n) say that the hypotheses about n imply the conclusion. Prove P(start), and P(n + 1) from P(n)."""
    name = a_name(n)
    require(name not in a_real(start).free, "the start depends on the variable")
    others = tuple(hypothesis for hypothesis in goal.hypotheses if name not in hypothesis.free)
    about = [hypothesis for hypothesis in goal.hypotheses if name in hypothesis.free]

    def at(value: Term) -> Goal:
        moved = [substitute(hypothesis, {name: value}) for hypothesis in about]
        return Goal(others, substitute(goal.conclusion, {name: value})).assuming(*moved)

    so_far = goal.conclusion
    for hypothesis in reversed(about):
        so_far = Term("implies", (hypothesis, so_far))
    reached = [call("integer", n), relation(n, ">=", start)]
    return [*owed(goal, [call("integer", start), *reached]), at(start), at(n + 1).assuming(*reached, so_far)]
