"""Parse trees to conditions: chains, membership, declarations, connectives, and lists of names that share one."""

from collections.abc import Container, Sequence
from functools import reduce
from operator import mul

from proofcheck.kernel.algebra.signs import MIRRORED
from proofcheck.kernel.language.conditions import always_defined, conjunction
from proofcheck.kernel.language.operators import CONDITION, KINDS, REAL
from proofcheck.kernel.language.printer import show
from proofcheck.kernel.language.terms import (
    EXTENDED,
    ONE,
    ZERO,
    Term,
    bind,
    call,
    rational,
    relation,
    subterms,
)

from . import sets
from .functions import Build
from .nodes import TOUCHING, Node, ambiguous, at, error, members, split
from .scope import SYMBOLS, Scope

NO_NUMBER = "a condition or a set stands where a number must"
_BELOW = ("<", "<=")
_SYMBOLS = ("NAME", "entry")
_QUALITIES = {"positive": "> 0", "nonnegative": ">= 0", "negative": "< 0", "natural": "integer, >= 0", "real": ""}
_QUALITIES |= {"integer": "integer", "integers": "integer", "reals": ""} | {kind: kind for kind in KINDS}


def fact_of(clause: Node) -> Node:
    return next(part for part in clause.children if part.kind not in ("QUALITY", "NOT"))


def chain(parts: Sequence[Node], scope: Scope, build: Build) -> Term:
    for before, side in zip(parts[:-4:2], parts[2:-2:2]):  # as in x > 0 y > 0
        kinds = [factor.kind for factor in side.children]
        if before.kind == "NAME" and kinds == ["NUMBER", "NAME"] and side.children[1].gap != TOUCHING:
            raise error("a comma or a * is missing here", side)
    is_finite = len(parts) == 3 and parts[1].text == "<" and sets.infinity(parts[2]) > 0
    if is_finite and (term := build(parts[0], scope)).op in ("series", "integral", "sup"):
        return relation(term, "==", term)  # it has a value
    sides = tuple([build(side, scope) for side in parts[::2]])
    for term, place in zip(sides, parts[::2]):
        if term.sort != REAL:
            raise error(NO_NUMBER, place)
    whole = Term("chain", sides, tuple([sign.text for sign in parts[1::2]]))
    scope.places.setdefault(whole, parts[0]._replace(end=parts[-1].end))
    return whole


class Clauses:
    """Reads clauses and the words between them.

    A statement's own conditions are taken apart as far as they go: `k in 1..n` is two. A `nested` one is one term.
    """

    def __init__(self, scope: Scope, build: Build, nested: bool = False) -> None:
        self.scope, self.build, self.nested = scope, build, nested

    def _term(self, node: Node) -> Term:
        return self.build(node, self.scope)

    def one(self, parts: Sequence[Node]) -> Term:
        """All that the parts say, as one condition."""
        group = Clauses(self.scope, self.build, nested=True).group(parts)
        return conjunction(condition for made in group for condition in made)

    def group(self, parts: Sequence[Node], indices: Container[str] = ()) -> list[list[Term]]:
        """The conditions of each clause. A name that stands alone shares those of the clause after it.

        But one of the `indices` shares only with another: `for all i, p_i > 0` does not make i positive.
        """
        if any(part.kind not in ("COMMA", "AND") for part in parts[1::2]):
            return self._connected(parts, indices)
        result: list[list[Term]] = []
        waiting: list[Node] = []
        leading: list[Node] = []  # as in "integers m, n"
        for place in range(0, len(parts), 2):
            clause, fact = parts[place], fact_of(parts[place])
            last = place == len(parts) - 1
            qualities = leading + [part for part in clause.children if part.kind == "QUALITY"]
            is_index = any(node.text in indices for node in (fact, *fact.children[:1]))
            if waiting and not is_index and all(name.text in indices for name in waiting):
                result[-1] += [made for name in waiting for made in self._clause(name, [], leading)]
                qualities, waiting, leading = qualities[len(leading) :], [], []
            if clause.children[0].kind == "NOT" or not qualities and self._is_event(fact):
                if waiting:
                    raise error(f"{show(self._term(waiting[0]))} is given no condition", waiting[0])
                result.append([self._negated(parts[place:]) if fact is not clause.children[0] else self._event(fact)])
                continue
            if fact.kind in _SYMBOLS and clause.children[-1] is fact and not last:
                waiting, leading = [*waiting, fact], qualities
                result.append([])
                continue
            if fact.kind in _SYMBOLS and not qualities and any(result) and fact.text not in indices:
                raise error(f"{show(self._term(fact))} is given no condition", fact)
            if waiting and fact.kind == "claim" and (leading or at(parts, place - 1).kind == "AND"):
                raise error("it is unclear which names this condition covers; give each its own", waiting[0], fact)
            result.append(self._clause(fact, waiting, qualities))
            waiting, leading = [], []
        return result

    def _connected(self, parts: Sequence[Node], indices: Container[str]) -> list[list[Term]]:
        """With `or` or `if` among them. A comma binds less tightly than `or`, and `if` least of all."""
        if strays := [part for part in parts[1::2] if part.kind not in ("COMMA", "AND", "OR", "IF")]:
            raise error(f"unexpected '{strays[0].text}'", strays[0])
        if len(halves := split(parts, {"IF"})) > 1:
            if len(halves) > 2 or any(part.kind == "COMMA" for part in halves[0]):
                raise error("it is unclear how far this 'if' reaches; add brackets", parts[len(halves[0])])
            return [[call("implies", self.one(halves[1]), self.one(halves[0]))]]
        items = split(parts, {"COMMA"})
        first = next(place for place, item in enumerate(items) if any(part.kind == "OR" for part in item))
        start = sum(len(item) + 1 for item in items[:first])
        before, after = parts[: max(start - 1, 0)], parts[start + len(items[first]) + 1 :]
        either = self._either(items[first])
        if before and before[-1].children[-1].kind in _SYMBOLS and not self._is_event(fact_of(before[-1])):
            raise error("it is unclear which names this 'or' covers; add brackets", before[-1], items[first][-1])
        earlier, later = (self.group(side, indices) if side else [] for side in (before, after))
        if self.nested and (before or after) or _may_reach_further(either, earlier, later):
            word = next(part for part in items[first] if part.kind == "OR")
            raise error("it is unclear how far this 'or' reaches; add brackets", word)
        return [*earlier, [either], *([] for _ in items[first][1::2]), *later]

    def _either(self, parts: Sequence[Node]) -> Term:
        if any(part.kind == "AND" for part in parts[1::2]):
            word = next(part for part in parts if part.kind == "OR")
            raise error("it is unclear how far this 'or' reaches; add brackets", word)
        return call("or", *(self.one([part]) for part in parts[::2]))

    def _negated(self, parts: Sequence[Node]) -> Term:
        """The first clause, which starts with `not`."""
        return call("not", self.one([parts[0]._replace(children=parts[0].children[1:])]))

    def _is_event(self, fact: Node) -> bool:
        """Whether it is a name that stands for a condition."""
        if fact.kind not in (*_SYMBOLS, "call"):
            return False
        name = fact.text or fact.children[0].text
        if let := self.scope.lets.get(name):
            return let.body.sort == CONDITION
        is_unknown = self.nested and fact.kind != "call" and name not in self.scope.kinds
        return is_unknown or self.scope.has(name, "event") and (self.nested or name in self.scope.names)

    def _event(self, fact: Node) -> Term:
        return term if (term := self._term(fact)).sort == CONDITION else call("occurs", term)

    def quantified(self, binder: Node) -> list[Term]:
        """`all(i in D, ...)` and its like."""
        word, _, index, _, where, _, *body, _ = binder.children
        inner = Clauses(self.scope.under(index.text), self.build, self.nested)
        if word.text == "all" and not self.nested:
            over = self._every(where)
            return [bind("all", index.text, over, condition) for made in inner.group(body) for condition in made]
        return [bind(word.text, index.text, sets.domain(where, self.scope, self.build), inner.one(body))]

    def _every(self, where: Node) -> Term:
        """The domain of an `all` among the conditions. See `domains.bounded` for one with no end."""
        facts = sets.named_set(where, self.scope)
        if facts and facts.startswith("integer, "):
            return call("range", ONE if facts.endswith("1") else ZERO, sets.ENDLESS)
        ends = sets.integers(where, self.scope, self.build)
        if ends and not ends[1] and where.children[-1].note != "oo":
            return call("range", ends[0], sets.ENDLESS)
        return sets.domain(where, self.scope, self.build)

    def _clause(self, fact: Node, others: Sequence[Node], qualities: Sequence[Node]) -> list[Term]:
        parts = fact.children
        if fact.kind == "EXTENDED" or fact.kind == "binder" and parts[0].text in ("all", "exists"):
            if others or qualities:
                raise error("a condition is missing here", (*others, *qualities)[0])
            return [EXTENDED] if fact.kind == "EXTENDED" else self.quantified(fact)
        if fact.kind == "claim":
            subjects = [side for side in parts[::2] if side.kind in _SYMBOLS]
            if others and parts[0] not in subjects or qualities and len(subjects) != 1 and parts[0] not in subjects:
                first = (*others, fact)[0]
                raise error("it is unclear which names this condition covers; give each its own", first, fact)
            subjects = [*others, *subjects[:1]]
            found = [made for first in (*others, parts[0]) for made in self._bounds([first, *parts[1:]])]
        elif fact.kind == "member":
            subjects, where = [*others, parts[0]], parts[2]
            if parts[0].kind == "bracket" and where.kind in ("raised", "power"):  # (p, q) in [0, 1]^2
                subjects, where = [*others, *members(parts[0])], where.children[0]
            found = [made for subject in subjects for made in self._member(self._term(subject), where)]
        elif qualities or fact.kind in _SYMBOLS and not self.nested:
            subjects, found = [*others, fact], []
        else:
            return [self._whole(fact, others)]
        facts = ", ".join(_QUALITIES[quality.text] for quality in qualities)
        return [made for subject in subjects for made in _facts(self._term(subject), facts, subject)] + found

    def _whole(self, fact: Node, others: Sequence[Node]) -> Term:
        """A condition that is one piece, such as `convex(f)` or one in brackets."""
        while fact.kind == "bracket" and len(members(fact)) == 1 and fact.children[0].text in ("()", "{}", "[]"):
            fact = members(fact)[0]
        if self._is_event(fact):
            return self._event(fact)
        if fact.kind not in ("form", "binder") or (term := self._term(fact)).sort != CONDITION:
            raise error("a condition needs a relation, such as x > 0; write decimals with a point", fact)
        if others:
            raise error(f"{show(self._term(others[0]))} is given no condition", others[0])
        return term

    def _bounds(self, parts: Sequence[Node]) -> list[Term]:
        """A chain, without an end such as `< inf`, which says only that its neighbour is a number."""
        if any(sign.text == "~" for sign in parts[1::2]):
            if len(parts) > 3:
                raise error("'~' stands between two things, and in no chain", parts[0], parts[-1])
            return [call("distributed", self._term(parts[0]), self._term(parts[2]))]
        if sets.infinity(parts[-1]) == (1 if parts[-2].text in _BELOW else -1) and parts[-2].text[0] in "<>":
            parts = parts[:-2]
        if parts[1:] and sets.infinity(parts[0]) == (-1 if parts[1].text in _BELOW else 1) and parts[1].text[0] in "<>":
            parts = parts[2:]
        if parts[1:]:
            return [chain(parts, self.scope, self.build)]
        term = self._term(parts[0])
        return [relation(term, "==", term)] if not self.scope.in_paper and _may_diverge(term, self.scope) else []

    def _member(self, subject: Term, where: Node) -> list[Term]:
        if (facts := sets.named_set(where, self.scope)) is not None:
            return _facts(subject, facts, where)
        if where.text in ("R_bb_sup_p", "Z_bb_p"):
            raise ambiguous(relation(subject, ">", 0), relation(subject, ">=", 0), where, where)
        if self.nested and (where.kind == "range" or sets.is_interval(where)):
            return [call("member", subject, sets.domain(where, self.scope, self.build))]
        if ends := sets.integers(where, self.scope, self.build):
            return [call("integer", subject), *_between(ends[0], ("<=", "<="), subject, ends[1])]
        pair, inside = (where.children[0].text, members(where)) if where.kind == "bracket" else ("", ())
        if pair == "{}":
            values = list(map(self._term, inside))
            if values[1:] and values in ([rational(low + step) for step in range(len(values))] for low in (0, 1)):
                return [call("integer", subject), *_between(values[0], ("<=", "<="), subject, values[-1])]
            return [relation(reduce(mul, [subject - value for value in values]), "==", 0)]
        if sets.is_interval(where):
            low = None if sets.infinity(inside[0]) < 0 else self._term(inside[0])
            high = None if sets.infinity(inside[1]) > 0 else self._term(inside[1])
            return _between(low, ["<" if end in "()" else "<=" for end in pair], subject, high)
        is_named = where.kind == "NAME" and "_bb" not in where.text
        is_made = where.kind in ("entry", "call", "form", "binder")
        if is_named and subject.op == "variable" or (is_named or is_made) and self.scope.evaluates:
            return [call("member", subject, sets.domain(where, self.scope, self.build))]
        raise error(sets.UNREAD_SET, where)


def _may_diverge(term: Term, scope: Scope) -> bool:
    lets = [scope.lets[part.name] for part in subterms(term) if part.op in SYMBOLS and part.name in scope.lets]
    return not always_defined(term) or any(let.is_elsewhere or not always_defined(let.body) for let in lets)


def _may_reach_further(either: Term, earlier: list[list[Term]], later: list[list[Term]]) -> bool:
    """As in `x > 0, y > 0 or x < 0, y < 0`, where a neighbour of one case is about what the other case is."""
    first, last = either.args[0], either.args[-1]
    pairs = [(made[-1], last, first) for made in earlier[-1:] if made] + [(m[0], first, last) for m in later[:1] if m]
    return any(near.op == "chain" and near.free == far.free != own.free for near, far, own in pairs)


def _facts(subject: Term, facts: str, place: Node) -> list[Term]:
    return [_fact(subject, fact, place) for fact in facts.split(", ") if fact]


def _fact(subject: Term, fact: str, place: Node) -> Term:
    if fact not in KINDS:
        return call("integer", subject) if fact == "integer" else relation(subject, fact[:-2], int(fact[-1]))
    if subject.op not in ("variable", "entry"):
        raise error(f"only a name can be declared {fact}", place)
    return Term(fact, (), subject.name)


def _between(low: Term | None, signs: Sequence[str], subject: Term, high: Term | None) -> list[Term]:
    if low and high:
        return [Term("chain", (low, subject, high), tuple(signs))]
    return [relation(subject, MIRRORED[signs[0]], low)] if low else [relation(subject, signs[1], high)] if high else []
