"""Parse trees to terms, for the operators that take more than numbers: E(f | G), ind(c), tuples(D, n), convex(f)."""

from collections.abc import Sequence

from proofcheck.kernel.language.operators import APPROACH, CONDITION, DOMAIN, OPERATORS
from proofcheck.kernel.language.terms import Term, call

from . import sets
from .clauses import Clauses
from .functions import Build
from .nodes import Node, error, members, split
from .scope import Scope

_BEFORE_THE_BAR = {"E": 1, "Var": 1, "Cov": 2}


class Form:
    """A word, and the clauses in its brackets with the signs between them."""

    def __init__(self, node: Node, scope: Scope, build: Build) -> None:
        self.node, self.scope, self.build = node, scope, build
        self.word, self.parts = node.children[0].text, node.children[2:-1]
        self.clauses = Clauses(scope, build, nested=True)

    def read(self) -> Term:
        if self.word in ("P", "H", "I", *_BEFORE_THE_BAR):
            return self._conditioned()
        if self.word == "=":
            return self._body()
        if self.word in ("()", "ind"):
            condition = self._condition(self.parts)
            return call("ind", condition) if self.word == "ind" else condition
        if self.word == "between":
            return sets.between([sets.end(node, self.scope, self.build) for node in self._list(self.parts)])
        operator, nodes = OPERATORS[self.word], self._list(self.parts)
        if operator.label:  # grad(f, x), convex(f)
            if [node.kind for node in nodes[:1]] != ["NAME"]:
                raise error(f"{self.word} starts with the name of a function", self.node)
            return Term(self.word, tuple(self.build(node, self.scope) for node in nodes[1:]), nodes[0].text)
        if operator.sort == APPROACH:
            return call(self.word, *(sets.end(node, self.scope, self.build) for node in nodes))
        count = operator.takes.count(DOMAIN)
        domains = [sets.domain(node, self.scope, self.build) for node in nodes[:count]]
        return call(self.word, *domains, *(self.build(node, self.scope) for node in nodes[count:]))

    def _body(self) -> Term:
        """Of a definition: a number, a set or an event."""
        if not self.parts or any(part.kind == "COMMA" for part in self.parts):
            raise error("a definition has one expression; write decimals with a point", self.node)
        fact = self.parts[0].children[0]
        if self.parts[1:] or self.parts[0].children[1:] or fact.kind in ("claim", "member"):
            return self._condition(self.parts)
        is_list = fact.kind == "bracket" and (len(members(fact)) > 1 or members(fact)[0].kind in ("range", "NAME"))
        if fact.kind == "range" or is_list and (len(members(fact)) > 1 or fact.children[0].text == "[]"):
            if fact.kind == "bracket" and fact.children[0].text == "()" and not any(map(sets.infinity, members(fact))):
                raise error("this could be an open interval or a pair; write {x in [a, b]: ...} or tuple(a, b)", fact)
            return sets.domain(fact, self.scope, self.build)
        term = self.build(fact, self.scope)
        return self._condition(self.parts) if self._is_event(term) and term.sort != CONDITION else term

    def _condition(self, parts: Sequence[Node]) -> Term:
        if not parts:
            raise error("a condition is missing here", self.node)
        return self.clauses.one(parts)

    def _list(self, parts: Sequence[Node]) -> list[Node]:
        """Of things with commas between them."""
        for part in parts:
            is_thing = len(part.children) == 1 and part.children[0].kind not in ("claim", "member")
            if part.kind != "COMMA" and not is_thing:
                raise error(f"{self.word}(...) takes a list of terms here, and no condition", part)
        return [part.children[0] for part in parts[::2]]

    def _values(self, parts: Sequence[Node]) -> list[Term]:
        return [self.build(node, self.scope) for node in self._list(parts)]

    def _conditioned(self) -> Term:
        main, *given = split(self.parts, {"GIVEN"})
        if self.word == "P":
            args = [self._condition(main)]
        elif self.word in ("H", "I"):
            args = [call("group", *self._values(group)) for group in self._groups(main)]
        elif len(args := self._values(main)) != _BEFORE_THE_BAR[self.word]:
            raise error(f"{self.word} takes {('one term', 'two terms')[self.word == 'Cov']}", self.node)
        return call(self.word, *args, *(call("group", *self._given(parts)) for parts in given))

    def _groups(self, parts: Sequence[Node]) -> list[list[Node]]:
        """The sides of the semicolon of I(X, Y; Z)."""
        groups = split([part.become("SEMICOLON") if part.note == "var" else part for part in parts], {"SEMICOLON"})
        if len(groups) != 1 + (self.word == "I"):
            raise error("write H(X, Y) with commas, and I(X; Y) with one semicolon", self.node)
        return groups

    def _given(self, parts: Sequence[Node]) -> list[Term]:
        """One event, or a list of variables."""
        facts = [clause.children[0] for clause in parts[::2]]
        is_list = all(part.kind == "COMMA" for part in parts[1::2]) and all(len(p.children) == 1 for p in parts[::2])
        if is_list and not any(fact.kind in ("claim", "member") for fact in facts):
            values = self._values(parts)
            if not any(map(self._is_event, values)):
                return values
        return [self._condition(parts)]

    def _is_event(self, term: Term) -> bool:
        if term.op not in ("variable", "entry", "apply"):
            return term.sort == CONDITION
        let = self.scope.lets.get(term.name)
        return let.body.sort == CONDITION if let else self.scope.has(term.name, "event")
