"""Which of a paper's facts could bear on a link."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from proofcheck.kernel.language.terms import Term, is_binder
from proofcheck.kernel.translation.names import Kinds
from proofcheck.prove.sums.shapes import beneath_guards
from proofcheck.sources import Row

from .instances import Matcher, rules_of
from .premises import Premise
from .shapes import ARITHMETIC, SYMBOLS, likeness, names

MOST_FACTS = 150  # that are looked at, nearest first
MOST_INSTANCES = 4  # of one fact, in one round
MOST_PREMISES = 14  # besides those that only bound a variable
_LINEAR = ("chain", "all", "add", "sub", "neg", "mul", "sum", "integral", "series", "E", "dot")

Token = tuple[str, Hashable]  # a symbol's name, and its indices; None for those, if they may be any


class Mentions(NamedTuple):
    outer: frozenset[Token]  # those that stand in no index and no domain
    everything: frozenset[Token]
    loose: frozenset[Token]  # those in which it is linear, so that some value of any one of them meets it
    parts: frozenset[Hashable]  # the largest that are no arithmetic


@lru_cache(maxsize=1 << 13)
def mentions(condition: Term) -> Mentions:
    outer, inner, curved, parts = set[Token](), set[Token](), set[Token](), set[Hashable]()

    def walk(term: Term, bound: frozenset[str], is_outer: bool, is_linear: bool, is_top: bool) -> None:
        if is_top and term.sort == "r" and term.op not in ARITHMETIC:
            parts.add(likeness(term))
            is_top = False
        if term.op in SYMBOLS and not (term.op == "variable" and term.name in bound):
            name = f"∇{term.name}" if term.op == "grad" else term.name
            token = name, tuple(map(likeness, term.args)) if term.free.isdisjoint(bound) else None
            (outer if is_outer else inner).add(token)
            curved.update([] if is_linear and term.op != "grad" else [token])
        for place, arg in enumerate(term.args):
            under = bound | {term.index} if is_binder(term) and place else bound
            is_index = term.op in SYMBOLS or arg.sort == "d"
            stays_linear = term.op in _LINEAR or (term.op, place) in (("div", 0), ("implies", 1))
            walk(arg, under, is_outer and not is_index, is_linear and stays_linear and not is_index, is_top)

    walk(condition, frozenset(), True, True, True)
    return Mentions(frozenset(outer), frozenset(outer | inner), frozenset(outer - curved), frozenset(parts))


class Tokens:
    """How many conditions mention each symbol."""

    def __init__(self, conditions: Iterable[Term] = ()) -> None:
        self.exact, self.named = Counter[Token](), Counter[str]()
        for condition in conditions:
            self.add(condition)

    def add(self, condition: Term, times: int = 1) -> None:
        tokens = mentions(condition).everything
        self.exact.update(dict.fromkeys(tokens, times))
        self.named.update(dict.fromkeys({name for name, _ in tokens}, times))

    def count(self, token: Token, is_movable: bool = False) -> int:
        """`is_movable` says that an equation may make its indices equal to others."""
        name, indices = token
        return self.named[name] if indices is None or is_movable else self.exact[token] + self.exact[name, None]


def candidates(row: Row, claim: Term, kinds: Kinds, own: list[Term]) -> list[Premise]:
    """The row's facts, and their instances at the link's terms and then at those that equations bring in."""
    facts = row.facts[:MOST_FACTS]
    rules = [(place, rule) for place, fact in enumerate(facts) for rule in rules_of(fact.statement, fact.general)]
    matcher = Matcher(kinds, [*own, *(rule.body for _, rule in rules if not rule.guards and not rule.general)])
    equations = [rule.body for _, rule in rules if rule.body.op == "chain" and _is_equation(rule.body)]
    matcher.meanings = {it.left: it.right for it in reversed(equations) if it.left.op in SYMBOLS}
    found: dict[Hashable, Premise] = {}
    aims = [claim]
    for _ in range(2):
        for aim in aims:
            matcher.aim_at(aim)
        before = len(found)
        for place, rule in rules:
            for instance, differs in islice((it for it in matcher.instances(rule) if it[0] not in own), MOST_INSTANCES):
                if (old := found.get(likeness(instance))) is None or old.is_instance and not differs:
                    found[likeness(instance)] = Premise(instance, facts[place].role, place, differs)
        rules = [
            (place, rule) for place, rule in rules if rule.general and (rule.is_property or _is_equation(rule.body))
        ]
        known = Tokens([claim])
        aims = [it.condition for it in list(found.values())[before:] if _defines(it.condition, known)][:6]
        if not aims or not rules:
            break
    return sorted(found.values(), key=lambda premise: premise.fact or 0)


def _is_equation(condition: Term) -> bool:
    link = beneath_guards(condition)
    return link.op == "chain" and link.signs == ("==",)


def _defines(condition: Term, known: Tokens) -> bool:
    """Whether one of its sides is a symbol that is known."""
    link = beneath_guards(condition)
    sides = [side for side in link.args if side.op in SYMBOLS] if link.op == "chain" else []
    outer = mentions(condition).outer
    return _is_equation(link) and any(known.count(token) for side in sides for token in outer if token[0] == side.name)


def relevant(claim: Term, own: list[Term], premises: list[Premise]) -> list[Premise]:
    """Those that are tied to the link, the closest first; and last, the bounds on the variables of all of them."""
    premises = _without_loose([claim, *own], premises)
    bounds, others = [it for it in premises if it.bound], [it for it in premises if not it.bound]
    known, parts, chosen = Tokens([claim, *own]), set(mentions(claim).parts), list[Premise]()
    while len(chosen) < MOST_PREMISES:
        taken = Counter(it.fact for it in chosen)  # one fact's instances must not crowd out the other facts
        closeness = [
            _closeness(it.condition, known, parts) - 0.003 * (it.fact or 0) - 0.3 * taken[it.fact] for it in others
        ]
        if max(closeness, default=-1) <= -0.5:
            break
        chosen.append(best := others.pop(closeness.index(max(closeness))))
        known.add(best.condition)
        parts |= mentions(best.condition).parts
    chosen = [it for it in _without_loose([claim, *own], chosen + bounds) if not it.bound]
    used = names(claim).union(*map(names, own), *(names(it.condition) for it in chosen))
    return chosen + [it for it in bounds if names(it.condition) <= used]


def _closeness(condition: Term, known: Tokens, parts: set[Hashable]) -> float:
    """The share of its symbols, and of its larger parts, that have been met already; -1 if there is none."""
    its = mentions(condition)
    met = [token for token in its.outer if known.count(token)]
    elsewhere = [token for token in its.outer if token[1] and known.named[token[0]]]  # at other indices, perhaps
    shared = len(met) + 0.2 * len({*elsewhere} - {*met})
    if not shared:
        return -1
    is_rewriting = _defines(condition, known)
    return shared / len(its.outer) + len(its.parts & parts) / max(len(its.parts), 1) + 0.6 * is_rewriting


def _without_loose(fixed: list[Term], premises: list[Premise]) -> list[Premise]:
    """A premise says nothing of other symbols if it is linear in one that nothing else mentions."""
    tokens = Tokens([*fixed, *(premise.condition for premise in premises)])
    movable = _movable([*fixed[1:], *(premise.condition for premise in premises)], fixed[0])
    while True:
        kept = []
        for premise in premises:
            its = mentions(premise.condition)
            if any(_is_alone(token, its, tokens, token[0] in movable) for token in its.loose):
                tokens.add(premise.condition, -1)
            else:
                kept.append(premise)
        if len(kept) == len(premises):
            return kept
        premises = kept


def _is_alone(token: Token, its: Mentions, tokens: Tokens, is_movable: bool) -> bool:
    """A condition with both x[1] and x[i] is counted twice for x[1], unless only the name is counted."""
    is_twice = not is_movable and token[1] is not None and (token[0], None) in its.everything
    return tokens.count(token, is_movable) <= 1 + is_twice


def _movable(conditions: list[Term], claim: Term) -> set[str]:
    """The families and functions with an argument that an equation gives in another form."""
    equations = [beneath_guards(condition) for condition in conditions if _is_equation(condition)]
    given = {side.name for link in equations for side in link.sides if side.op in SYMBOLS}
    return (
        {name for term in (claim, *conditions) for name, inside in _arguments(term) if inside & given}
        if given
        else set()
    )


@lru_cache(maxsize=1 << 13)
def _arguments(term: Term) -> frozenset[tuple[str, frozenset[str]]]:
    """Each name that takes arguments, with the names in them."""
    found = frozenset[tuple[str, frozenset[str]]]().union(*map(_arguments, term.args))
    if term.op in SYMBOLS and term.args:
        found |= {(f"∇{term.name}" if term.op == "grad" else term.name, frozenset[str]().union(*map(names, term.args)))}
    return found


def unspoken(term: Term, premises: list[Premise]) -> set[Token]:
    """The symbols of a term about which no premise says more than a range."""
    tokens = Tokens(premise.condition for premise in premises if not premise.bound)
    return {token for token in mentions(term).outer if not tokens.count(token)}
