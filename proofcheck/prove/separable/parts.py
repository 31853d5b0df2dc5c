"""A sum taken apart by its variables, and the proof that puts it together again."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.terms import ONE, ZERO, Term, fold, rebuilt, relation, substitute, total, variable
from proofcheck.prove.plans import Plan, instance
from proofcheck.symbolic.simplify import build

X = variable("x")  # a part's first variable, in its pattern


class Summand(NamedTuple):
    factor: Term  # a constant
    core: Term

    @property
    def term(self) -> Term:
        return build("mul", self.factor, self.core)


class Part(NamedTuple):
    """The summands of the goal, and of a condition on a sum, that hold some variables; and the conditions on those."""

    term: Term
    share: Term
    hypotheses: tuple[Term, ...]

    @property
    def names(self) -> list[str]:
        return sorted(self.term.free.union(self.share.free, *(h.free for h in self.hypotheses)))

    @property
    def renaming(self) -> dict[str, Term]:
        """From the variables of its pattern to its own."""
        return {f"x_{k}" if k else X.name: variable(name) for k, name in enumerate(self.names)}

    @property
    def pattern(self) -> Part:
        """With standard variables, so that parts which look alike are studied once."""
        at = {own.name: variable(name) for name, own in self.renaming.items()}
        return Part(
            substitute(self.term, at), substitute(self.share, at), tuple(substitute(h, at) for h in self.hypotheses)
        )


def summands(term: Term, factor: Term = ONE) -> Iterator[Summand]:
    """The terms that are added, with their constant factors apart."""
    if not term.free:
        yield Summand(factor, term)
    elif term.op in ("add", "sub"):
        yield from summands(term.left, factor)
        yield from summands(term.right, factor if term.op == "add" else build("neg", factor))
    elif term.op == "neg":
        yield from summands(term.argument, build("neg", factor))
    elif term.op in ("mul", "div") and not term.right.free:
        yield from summands(term.left, build(term.op, factor, term.right))
    elif term.op == "mul" and not term.left.free:
        yield from summands(term.right, build("mul", factor, term.left))
    else:
        yield Summand(factor, term)


def factors(term: Term) -> list[Term]:
    return [*factors(term.left), *factors(term.right)] if term.op == "mul" and term.free else [term]


def added(own: Sequence[Summand]) -> Term:
    return total([it.term for it in own])


def parts_of(terms: Sequence[Summand], shares: Sequence[Summand], hypotheses: Sequence[Term]) -> list[Part]:
    """Variables belong together if a summand or a hypothesis holds both."""
    groups: list[frozenset[str]] = []
    for names in filter(None, (*(it.core.free for it in (*terms, *shares)), *(h.free for h in hypotheses))):
        if not any(names <= group for group in groups):
            joined = names.union(*(group for group in groups if group & names))
            groups = [*(group for group in groups if not group & names), joined]
    found = []
    for group in groups:
        term, share = (added([it for it in own if it.core.free & group]) for own in (terms, shares))
        if term.free or share.free:
            found.append(Part(term, share, tuple(h for h in hypotheses if h.free and h.free <= group)))
    return found


def for_part(part: Part, claim: Term, more: Mapping[str, Term] = {}, given: Sequence[Term] = ()) -> Plan:
    """Prove a claim about the part's pattern, which may have more variables, and use it."""
    return instance(Goal((*part.pattern.hypotheses, *given), claim), part.renaming | dict(more))


def adding_up(goal: Goal, cores: Sequence[Term], facts: Sequence[tuple[Term, Term, Plan | None]]) -> Plan:
    """The goal is a sum of multiples of some facts, each of which has a plan, and of a constant that is not negative.

    The cores are named for this, since over a common denominator their sum could be huge.
    """
    names = {core: variable(f"u_{k + 1}") for k, core in enumerate(dict.fromkeys(cores)) if core.free}
    known = dict(names)
    conclusion, *conditions = (
        fold(link, rebuilt, known) for link in (goal.conclusion, *(fact for _, fact, _ in facts))
    )
    proof: Plan | None = None
    for (multiple, *_), condition in reversed(list(zip(facts, conditions))):
        proof = Plan("parts", (build("mul", multiple, condition.left),), (None, proof))
    use = instance(Goal(tuple(conditions), conclusion), {name.name: core for core, name in names.items()})
    return use._replace(then=(proof, *[None] * len(names), *(plan for *_, plan in facts), None))


def at_least(term: Term, sign: str = ">=") -> Term:
    return relation(term, sign, ZERO)
