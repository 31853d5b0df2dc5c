"""The formulas of a paper as terms of the language.

The terms are raw: each name depends on its spelling alone, and nothing is declared. So x^T y is a product with a
transpose, and a subscript of E is a mark. `inference/` gives a link and its facts their kinds, all together.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

from proofcheck.kernel.language.terms import Statement, Term, bind, call, relation, subterms, total
from proofcheck.kernel.translation.orders import ORDERS
from proofcheck.sources.paper.usage import Letters
from proofcheck.syntax import Let, ReadError
from proofcheck.syntax.lets import written_out
from proofcheck.syntax.nodes import Node, at, descend, error, levels
from proofcheck.syntax.reader import located
from proofcheck.syntax.scope import Scope
from proofcheck.syntax.symbols import key, suggest

from .convexity import MATRIX_ORDERS, matrix_order, of_each
from .expressions import Expressions
from .glossary import Glossary
from .relations import DEFINED_AS, conditions_of
from .runs import Nodes, is_bracket, tidied
from .symbols import takes_arguments

HIDDEN_CONSTANTS = {"\\lesssim": ("<=", "O"), "\\gtrsim": (">=", "Omega"), "\\asymp": ("==", "Theta")}
ALSO_READ = frozenset({*HIDDEN_CONSTANTS, *MATRIX_ORDERS})  # the signs of links that compare no two numbers
_WITH_PI = re.compile(r"[0-9]pi(?![_{(])|pi\^\{2|\{2\}\{pi\}|frac\{\{pi\}\{[0-9]")

# The scope in which h, Gamma, kl and erf mean what the paper means; those of them that are unknown; and any doubt.
OwnFunctions = Callable[[Nodes, Scope], tuple[Scope, frozenset[str], str]]


class Reading(NamedTuple):
    statement: Statement
    doubt: str  # why a failure may come from the way in which it was read


@dataclass(frozen=True)
class Notation:
    """At one place of a paper. Each method raises ReadError for what it cannot read."""

    letters: Letters
    scope: Scope
    glossary: Glossary
    own_functions: OwnFunctions

    def term(self, nodes: Nodes) -> Term:
        with located(""):
            return self._reader(nodes).term(nodes)

    def conditions(self, nodes: Nodes) -> tuple[Term, ...]:
        with located(""):
            return tuple(conditions_of(self._reader(nodes), nodes))

    def of_each(self, function: Node, name: str, constant: Term | None) -> tuple[Term, ...]:
        """What it means that f_i has the property of this name, at any two points."""
        with located(""):
            return tuple(of_each(self._reader([function]), function, name, constant))

    def link(self, left: Nodes, sign: Node, right: Nodes, groups: Sequence[Nodes] = ()) -> Reading:
        """`groups` are the conditions beside it."""
        with located(""):
            reader = self._reader([*left, sign, *right])
            conditions = list[Term]()
            for group in groups:
                let = self._definition(group)
                if let and any(node.text == let.name for node in descend([*left, *right])):
                    reader = replace(reader, scope=replace(reader.scope, lets={**reader.scope.lets, let.name: let}))
                else:
                    conditions += self.conditions(group[group[0].kind == "FOR" :])
            one, other = reader.term(left), reader.term(right)
            order = MATRIX_ORDERS.get(sign.text)
            claim = matrix_order(reader, one, order, other, sign) if order else _claim(one, sign, other)
            conditions = [written_out(condition, reader.scope.lets) for condition in conditions]
            return Reading(Statement(claim, _quantified(claim, conditions)), next(iter(reader.doubts), ""))

    def _definition(self, group: Nodes) -> Let | None:
        """As in `where f(x) = 2x`."""
        nodes = tidied(group[1:])
        signs = [node for node in nodes if node.kind in ("RELATION", "VAGUE")]
        if group[0].text != "where" or len(signs) != 1 or signs[0].text not in DEFINED_AS or nodes[0].children:
            return None
        place = nodes.index(signs[0])
        parameters = [node for node in at(nodes, 1).children if node.kind != "COMMA"] if place == 2 else []
        is_head = place == 1 or place == 2 and is_bracket(nodes[1])
        if not is_head or any(node.kind != "NAME" or node.children for node in (nodes[0], *parameters)):
            return None
        if any(node.text == nodes[0].text for node in descend(nodes[place:])):
            return None
        return Let(nodes[0].text, tuple(node.text for node in parameters), self.term(nodes[place + 1 :]))

    def _reader(self, nodes: Nodes) -> Expressions:
        scope, own, doubt = self.own_functions(nodes, self.scope)
        if not _WITH_PI.search(key(nodes)):
            own |= self.letters.prose.own_constants & {"pi"}
        if not any(one.text == "e" and other.kind == "SUP" for run in levels([nodes]) for one, other in pairwise(run)):
            own |= self.letters.prose.own_constants & {"e"}
        uses = list(_uses(nodes))
        bare = frozenset(name for name, is_applied in uses if not is_applied)
        applied = frozenset(name for name, is_applied in uses if is_applied)
        return Expressions(self.letters, scope, self.glossary, bare, applied, own, doubts=[doubt] * bool(doubt))


def _uses(nodes: Nodes) -> Iterator[tuple[str, bool]]:
    """Each symbol that is plainly an operand, or plainly a function."""
    subscripts = {id(node.children) for node in descend(nodes) if node.kind == "SUB"}
    lists = {id(node.children) for node in descend(nodes) if is_bracket(node)}
    for run in levels([nodes]):
        for place, node in enumerate(run if id(run) not in subscripts else ()):
            before, following = at(run, place - 1), at(run, place + 1 + (at(run, place + 1).kind == "SUP"))
            is_argument = id(run) in lists and {before.kind, at(run, place + 1).kind} <= {"", "COMMA", "BAR", "BAD"}
            if node.kind != "NAME" or is_argument or node.text == "Delta" and following.kind == "NAME":
                continue
            if not is_bracket(following) and before.text not in ("d", "\\partial"):
                yield suggest([node]), False
            elif is_bracket(following) and takes_arguments(tidied(following.children), is_raised=True):
                yield node.text + "_" * bool(node.children), True


def _claim(left: Term, sign: Node, right: Term) -> Term:
    if sign.text in HIDDEN_CONSTANTS:
        comparison, order = HIDDEN_CONSTANTS[sign.text]
        return _with_orders(left, comparison, call(order, right))
    if sign.kind != "RELATION" and sign.text not in DEFINED_AS:
        raise error(sign.note, sign)
    return _with_orders(left, sign.text if sign.kind == "RELATION" else "==", right)


def _with_orders(left: Term, sign: str, right: Term) -> Term:
    """In a + O(f) = b + O(g), every term that the left side may stand for is of the form on the right."""
    if not any(part.op in ORDERS for part in subterms(left, right)):
        return relation(left, sign, right)
    (plain, hidden), (other, bounds) = _apart(left), _apart(right)
    if not bounds or hidden and (sign == ">=" or {term.op for _, term in (*hidden, *bounds)} != {"O"}):
        raise ReadError("a constant is hidden on the smaller side")
    if not hidden:
        return relation(left, sign, _joined([*other, *bounds]))
    sizes = [call("abs", term.argument) for _, term in hidden]
    if plain != other:
        gap = _joined([*plain, *((-weight, term) for weight, term in other)])
        sizes.append(call("abs", gap) if sign == "==" else call("max", gap, 0))
    return relation(total(sizes), "<=", total([term for _, term in bounds]))


_Summands = list[tuple[int, Term]]


def _apart(side: Term, weight: int = 1) -> tuple[_Summands, _Summands]:
    """Its summands with no order, and those that are one. c*O(f) is O(c*f)."""
    if not any(part.op in ORDERS for part in subterms(side)):
        return [(weight, side)], []
    if side.op in ("add", "sub"):
        halves = _apart(side.left, weight), _apart(side.right, weight if side.op == "add" else -weight)
        return halves[0][0] + halves[1][0], halves[0][1] + halves[1][1]
    if side.op == "neg":
        return _apart(side.argument, -weight)
    if side.op == "mul" and side.right.op == "O":
        side = call("O", side.left * side.right.argument)
    elif side.op in ("mul", "div") and side.left.op == "O":
        side = call("O", call(side.op, side.left.argument, side.right))
    if side.op not in ORDERS or any(part.op in ORDERS for part in subterms(side.argument)):
        raise ReadError("a constant is hidden inside another term")
    return [], [(weight, side)]


def _joined(summands: _Summands) -> Term:
    result = summands[0][1] if summands[0][0] > 0 else -summands[0][1]
    for weight, term in summands[1:]:
        result = result + term if weight > 0 else result - term
    return result


def _quantified(claim: Term, conditions: Sequence[Term]) -> tuple[Term, ...]:
    """Beside a sum over i, `p_i >= 0` is said of each of its terms."""
    sums = [part for part in subterms(claim) if part.operator.finite and part.index not in claim.free]
    domains = {part.index: part.domain for part in sums if part.domain.free <= claim.free}
    found = []
    for condition in conditions:
        running = sorted(condition.free & domains.keys())
        if running and not any(part.op == "entry" for part in subterms(condition)):
            continue  # it only gives the index its range
        for index in running:
            condition = bind("all", index, domains[index], condition)
        found.append(condition)
    return tuple(dict.fromkeys(found))
