"""A paper's facts as premises: a general one is taken at the terms that the link holds."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.conditions import inside, provided, well_formed
from proofcheck.kernel.language.functions import literal
from proofcheck.kernel.language.operators import REAL
from proofcheck.kernel.language.terms import (
    TRUE,
    Statement,
    Term,
    body_at,
    call,
    is_binder,
    links,
    relation,
    substitute,
    variable,
)
from proofcheck.kernel.translation.names import RANDOM_KINDS, Kinds
from proofcheck.kernel.translation.vectors import PROPERTIES
from proofcheck.prove.plans import is_evident
from proofcheck.sources.occurrences import Occurrence, Scope, indices_of, occurrences
from proofcheck.symbolic.simplify import normal_form

from .screen import is_modelled
from .shapes import ARITHMETIC, MOMENTS, SYMBOLS, is_declaration, likeness, names, operators, symbols, throughout

_BEAM = 12
X, Y = variable("x0000"), variable("y0000")  # no paper has these names
_INFINITE = ("interval", "onwards", "reals")

Values = dict[tuple[bool, str], Term]  # by whether the name is a variable's, and the name


class Rule(NamedTuple):
    """The body holds wherever the guards do, for all values of the general names."""

    body: Term
    guards: tuple[Term, ...] = ()
    general: frozenset[str] = frozenset()
    is_property: bool = False  # of a function, at the two points X and Y


@lru_cache(maxsize=1 << 12)
def rules_of(statement: Statement, general: tuple[str, ...]) -> tuple[Rule, ...]:
    conditions = [link for it in statement.conditions if not is_declaration(it) for link in links(it)]
    if statement.claim is not TRUE:
        bodies, guards = links(statement.claim), conditions
    else:  # what it says of its general symbols alone is their range
        guards = [it for it in conditions if general and it.op in ("chain", "integer", "member")]
        bodies = [it for it in conditions if it not in guards]
    return tuple(rule for body in bodies for rule in _opened(Rule(body, tuple(guards), frozenset(general))))


def _opened(rule: Rule) -> Iterator[Rule]:
    """A quantifier over a finite domain stays, since a model can meet it and the kernel can take it apart."""
    body, guards, general, _ = rule
    if body.op == "all" and body.domain.op in _INFINITE:
        within = [it for it in inside(variable(body.index), body.domain) if it.left is not it.right or it.op != "chain"]
        yield from _opened(Rule(body.body, (*guards, *within), general | {body.index}))
    elif body.op == "implies":
        for part in links(body.consequence):
            yield from _opened(Rule(part, (*guards, *links(body.guard)), general))
    elif body.op in PROPERTIES:
        yield from (Rule(it, guards, general | {X.name, Y.name}, True) for it in _inequalities(body))
    else:
        yield Rule(body, guards, general & names(body).union(*map(names, guards)))


def _inequalities(property_: Term) -> list[Term]:
    """What a property of a function says of two points."""
    x, y = X, Y
    (at_x, at_y), (slope_x, slope_y) = ([Term(op, (it,), property_.name) for it in (x, y)] for op in ("apply", "grad"))
    tangent, distance = at_x + call("dot", slope_x, y - x), call("norm", y - x)
    if property_.op == "increasing":
        return [provided([relation(x, "<=", y)], relation(at_x, "<=", at_y))]
    if property_.op == "convex":
        return [relation(at_y, ">=", tangent)]
    c = property_.argument
    if property_.op == "lipschitz":
        return [relation(call("abs", at_y - at_x), "<=", c * distance), relation(call("norm", slope_x), "<=", c)]
    parabola = tangent + c / 2 * distance**2
    if property_.op == "strongly_convex":
        return [relation(at_y, ">=", parabola)]
    return [relation(at_y, "<=", parabola), relation(call("norm", slope_y - slope_x), "<=", c * distance)]


class _Match(NamedTuple):
    values: Values
    scope: Scope
    score: int  # the size of what has been matched


class Matcher:
    def __init__(self, kinds: Kinds, known: Iterable[Term]) -> None:
        """A guard that is among the `known` conditions is met."""
        self.kinds, self.known = kinds, {likeness(condition) for condition in known}
        self.meanings: dict[Term, Term] = {}  # what definitions give for some symbols
        self.targets: dict[str, list[Occurrence]] = {}

    def aim_at(self, term: Term) -> None:
        for target in occurrences(term):
            if _is_landmark(target.term) and target not in (same := self.targets.setdefault(target.term.op, [])):
                same.append(target)

    def instances(self, rule: Rule) -> Iterator[tuple[Term, bool]]:
        """Each with whether it is more than the rule with other letters."""
        for match in self._matches(rule) if rule.general else [_Match({}, (), 0)]:
            try:
                if (instance := self._instance(rule, match)) is not None:
                    yield instance, rule.is_property or any(value.op != "variable" for value in match.values.values())
            except Rejected:  # it would be of the wrong sort, or too large
                continue

    def _matches(self, rule: Rule) -> list[_Match]:
        """Each landmark of the rule meets one of the link's, or none; those that meet the most come first."""
        beam = [_Match({}, (), 0)]
        for pattern in _patterns(rule):
            grown = [
                _Match(values, scope, match.score + pattern.size)
                for match in beam
                for target in self.targets.get(pattern.op, ())
                if (values := self._match(pattern, target.term, rule, match.values)) is not None
                and (scope := _merged(match.scope, target.scope)) is not None
            ]
            best: dict[Hashable, _Match] = {}
            for match in sorted(grown + beam, key=_rank):
                best.setdefault((frozenset(match.values.items()), _needed(match)), match)
            beam = list(best.values())[:_BEAM]
        whole = [it for it in beam if not any(it.values.items() < other.values.items() for other in beam)]
        return [it for it in whole if 3 * it.score >= whole[0].score]

    def _match(self, pattern: Term, target: Term, rule: Rule, values: Values) -> Values | None:
        if rule.general.isdisjoint(names(pattern)):
            return values if likeness(pattern) == likeness(target) else None
        if pattern.op == "variable":
            return self._bound(pattern, target, rule, values)
        if pattern.op in ("add", "sub") and literal(pattern.right) is not None and pattern.left.op == "variable":
            shifted = target - pattern.right if pattern.op == "add" else target + pattern.right
            is_index = operators(target) <= {"variable", *ARITHMETIC}
            return self._match(pattern.left, normal_form(shifted), rule, values) if is_index else None
        if pattern.op != target.op or len(pattern.args) != len(target.args):
            return None
        if is_binder(pattern):
            return self._match_binders(pattern, target, rule, values)
        found: Values | None = values
        if pattern.op in SYMBOLS and pattern.name in rule.general - rule.body.free:
            found = self._bound(pattern, variable(target.name), rule, values)
        elif pattern.label != target.label:
            return None
        for part, other in zip(pattern.args, target.args):
            found = found if found is None else self._match(part, other, rule, found)
        return found

    def _match_binders(self, pattern: Term, target: Term, rule: Rule, values: Values) -> Values | None:
        index = variable(f"i{pattern.depth}000")
        found = self._match(pattern.domain, target.domain, rule, values)
        found = found if found is None else self._match(body_at(pattern, index), body_at(target, index), rule, found)
        return None if found is None or any(index.name in value.free for value in found.values()) else found

    def _bound(self, symbol: Term, value: Term, rule: Rule, values: Values) -> Values | None:
        key = (symbol.op == "variable", symbol.name)
        if key in values:
            return values if likeness(values[key]) == likeness(value) else None
        return values | {key: value} if value.sort == REAL and self._may_stand_for(value, symbol, rule) else None

    def _may_stand_for(self, value: Term, symbol: Term, rule: Rule) -> bool:
        """What holds of a constant inside a mean, or of a number, may fail for a random variable, or a vector."""
        has = self.kinds.has
        if symbol in (X, Y):
            return True
        if has(symbol, "vector") != self._is_vector(value):
            return False
        in_a_mean = any(part.op in MOMENTS and symbol.name in names(part) for part, _ in occurrences(rule.body))
        # What holds of each Z(f) may fail for an f that is chosen after seeing Z.
        picks = any(has(part, *RANDOM_KINDS) and symbol in part.args for part, _ in occurrences(rule.body))
        return has(symbol, *RANDOM_KINDS) and not picks or not (in_a_mean and self.kinds.varies(value))

    def _is_vector(self, term: Term) -> bool:
        if term.op in ("add", "sub", "neg", "mul", "div", "E", "sum", "grad"):
            return any(map(self._is_vector, term.args))
        return self.kinds.has(term, "vector")

    def _instance(self, rule: Rule, match: _Match) -> Term | None:
        scope, own = _needed(match), rule.body.free.union(*(guard.free for guard in rule.guards))
        unmatched = {name for name in own & rule.general if (True, name) not in match.values}
        if unmatched & {X.name, Y.name} or (own - rule.general) & {*indices_of(scope)}:
            return None
        body = _put(rule.body, match.values)
        if _says_nothing(body, match) or rule.is_property and not self._has_its_gradients(body):
            return None
        guards = [it for it in (_put(guard, match.values) for guard in rule.guards) if not self._is_met(it, scope)]
        return throughout(scope, provided(guards, body)) if all(map(is_modelled, guards)) else None

    def _has_its_gradients(self, body: Term) -> bool:
        """Whether the link speaks of them. Jensen's inequality takes the tangent at an average, and does not say so."""
        known = {likeness(target.term) for target in self.targets.get("grad", ())}
        gradients = [part for part, _ in symbols(body) if part.op == "grad"]
        points = [self.meanings.get(it.argument, it.argument) for it in gradients]
        is_jensen = body.label == (">=",) and all(_is_average(point, body.left.argument) for point in points)
        return is_jensen or all(likeness(part) in known for part in gradients)

    def _is_met(self, guard: Term, scope: Scope) -> bool:
        """What is known of a symbol says nothing of an index that has its name."""
        if guard.op == "chain" and guard.signs == ("==",) and guard.left is guard.right and not is_binder(guard.left):
            return True
        is_known = likeness(guard) in self.known and guard.free.isdisjoint(indices_of(scope))
        return is_known or _holds_throughout(guard, scope)


@lru_cache(maxsize=1 << 12)
def _holds_throughout(guard: Term, scope: Scope) -> bool:
    if guard.op not in ("chain", "integer", "member") or symbols(guard) and not scope:
        return False
    within = [it for index, domain in scope for it in (*well_formed(domain), *inside(variable(index), domain))]
    return is_evident(Goal((), guard).assuming(*within))


def _is_average(point: Term, other: Term) -> bool:
    is_combined = point.op in ("add", "E", "sum", "mul", "div") and point is not other
    return is_combined and any(part is other for part, _ in occurrences(point))


def _says_nothing(body: Term, match: _Match) -> bool:
    """As a fact about two points does, of one point taken twice."""
    points = [match.values.get((True, point.name)) for point in (X, Y)]
    is_trivial = body.op == "chain" and likeness(body.left) == likeness(body.right) and bool(match.values)
    return is_trivial or points[0] is not None and points[0] is points[1]


def _is_landmark(term: Term) -> bool:
    """Arithmetic is written in too many ways to be matched, but for a power."""
    return term.sort == REAL and bool(term.args) and (term.op not in ARITHMETIC or term.op == "pow")


@lru_cache(maxsize=1 << 12)
def _patterns(rule: Rule) -> list[Term]:
    """The landmarks that hold general names, the largest first."""
    found = [
        part
        for part, scope in occurrences(rule.body)
        if _is_landmark(part) and part.free.isdisjoint(indices_of(scope)) and not rule.general.isdisjoint(names(part))
    ]
    return sorted(dict.fromkeys(found), key=lambda part: -part.size)[:10]


def _rank(match: _Match) -> tuple[int, int]:
    """A fact about two points says little of one point taken twice."""
    repeats = len(match.values) - len(set(match.values.values()))
    return -match.score // (1 + 2 * repeats), sum(
        value is not variable(name) for (_, name), value in match.values.items()
    )


def _merged(scope: Scope, other: Scope) -> Scope | None:
    merged = tuple(dict.fromkeys((*scope, *other)))
    return merged if len({*indices_of(merged)}) == len(merged) else scope if not other else None


def _needed(match: _Match) -> Scope:
    """The binders on whose indices the values depend."""
    free = frozenset[str]().union(*(value.free for value in match.values.values()))
    kept: list[tuple[str, Term]] = []
    for index, domain in reversed(match.scope):
        if index in free:
            kept.insert(0, (index, domain))
            free |= domain.free
    return tuple(kept)


def _put(term: Term, values: Values) -> Term:
    renamed = {name: value.name for (is_variable, name), value in values.items() if not is_variable}

    def relabelled(part: Term) -> Term:
        is_named = isinstance(part.label, str) and part.op != "variable" and not is_binder(part)
        label = renamed.get(part.label, part.label) if is_named else part.label
        return Term(part.op, tuple(map(relabelled, part.args)), label)

    variables = {name: value for (is_variable, name), value in values.items() if is_variable}
    return _tidied(substitute(relabelled(term) if renamed else term, variables))


@lru_cache(maxsize=1 << 12)
def _tidied(term: Term) -> Term:
    """With x[t] for x[t - 1 + 1]."""
    args: Sequence[Term] = [_tidied(arg) for arg in term.args]
    if term.op in ("entry", "range"):
        args = [
            _shortest(arg) if operators(arg) <= {"variable", "number", "add", "sub", "neg"} else arg for arg in args
        ]
    return Term(term.op, tuple(args), term.label)


def _shortest(index: Term) -> Term:
    return index if index.size <= 3 and index.free else min(index, normal_form(index), key=lambda term: term.size)
