"""Declared names, and definitions: a defined name stands for its body, with the arguments put in."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from proofcheck.kernel.errors import IllTyped
from proofcheck.kernel.language.operators import CONDITION, KINDS, NAME
from proofcheck.kernel.language.printer import show
from proofcheck.kernel.language.terms import Term, bind, call, fresh, is_binder, rebuilt, subterms, variable

_SYMBOLS = ("variable", "entry", "apply", "space")
RANDOM_KINDS = ("random", "event", "discrete")
_MOMENTS = ("E", "P", "Var", "Cov", "H", "I")
_MARK = variable("Θ")  # stands for a random argument, to see where it lands
_COMPATIBLE = ({"random", "event", "discrete"}, {"random", "discrete", "vector"}, {"random", "function"})


def expect(condition: bool, reason: str, part: Term) -> None:
    if not condition:
        raise IllTyped(f"{reason}: {show(part)}", part)


class Kinds:
    """What the conditions declare each name to be. Any other name is a real constant, or a family of them."""

    def __init__(self, conditions: Iterable[Term]) -> None:
        self._of: dict[str, set[str]] = {}
        for declaration in (condition for condition in conditions if condition.op in KINDS):
            kinds = self._of.setdefault(declaration.name, set())
            kinds.add(declaration.op)
            fits = len(kinds) == 1 or any(kinds <= together for together in _COMPATIBLE)
            expect(fits, f"{declaration.name} is declared as two things", declaration)

    def named(self, *kinds: str) -> list[str]:
        return sorted(name for name, its in self._of.items() if not its.isdisjoint(kinds))

    def has(self, symbol: Term, *kinds: str) -> bool:
        """Whether the term is a name, perhaps with indices or arguments, of one of these kinds."""
        return symbol.op in _SYMBOLS and not self._of.get(symbol.name, set()).isdisjoint(kinds)

    def is_random(self, term: Term) -> bool:
        """Whether it mentions a random name at all, inside an expectation or not."""
        return any(self.has(part, *RANDOM_KINDS, "filtration") for part in subterms(term))

    def varies(self, term: Term) -> bool:
        """Whether it may depend on the outcome, as X and E(X | Y) do, and E(X) does not."""
        if term.op in _MOMENTS:
            given = term.args[-1]
            return term.op not in ("H", "I") and given.op == "group" and given.left.sort != CONDITION
        return self.has(term, *RANDOM_KINDS) or any(map(self.varies, term.args))


class _Scope(NamedTuple):
    values: Mapping[str, Term]  # of a definition's parameters, and the new names of bound indices
    parameters: frozenset[str] = frozenset()
    indices: frozenset[str] = frozenset()  # those bound around this place, as they are written
    tuples: frozenset[Term] = frozenset()  # variables that are known to be tuples
    unfolding: tuple[str, ...] = ()  # the definitions that lead here
    bound: frozenset[Term] = frozenset()  # the indices of all the binders that lead here


class Definitions:
    """Writes out defined names. It also tells l[t] of a tuple l from an entry of a family l, which looks the same."""

    def __init__(self, conditions: Iterable[Term], kinds: Kinds, *others: Term) -> None:
        conditions = list(conditions)
        self.kinds = kinds
        self.table: dict[str, Term] = {}
        for definition in (condition for condition in conditions if condition.op == "definition"):
            self._enter(definition)
        self.taken = {part.label for part in subterms(*conditions, *others) if isinstance(part.label, str)}
        # A chain of definitions that each use the last one twice would otherwise take exponential time.
        self._free: dict[str, frozenset[str]] = {}
        self._written_out: dict[tuple[Term, frozenset[Term], frozenset[Term]], Term] = {}
        self.tuples: frozenset[Term] = frozenset()
        self.tuples = self._tuples_in(conditions)
        self._free.clear()  # it depends on the tuples
        self._written_out.clear()

    def _tuples_in(self, conditions: Iterable[Term]) -> frozenset[Term]:
        """The variables that these conditions, or the statement's, say to be tuples."""
        members = [it for it in conditions if it.op == "member" and it.left.op == "variable"]
        return self.tuples.union(it.left for it in members if holds_tuples(self.expanded(it.right)))

    def _enter(self, definition: Term) -> None:
        pattern = definition.left
        is_pattern = pattern.op in _SYMBOLS and all(arg.op == "variable" for arg in pattern.args)
        expect(is_pattern and len({*pattern.args}) == len(pattern.args), "only a name can be defined", pattern)
        expect(pattern.name not in self.table, f"{pattern.name} is defined twice", pattern)
        expect(not self.kinds.has(pattern, *KINDS), f"{pattern.name} is both declared and defined", pattern)
        self.table[pattern.name] = definition

    def expanded(self, term: Term, known: Iterable[Term] = ()) -> Term:
        return self._walk(term, _Scope({}, tuples=self._tuples_in(known)))

    def _walk(self, term: Term, scope: _Scope) -> Term:
        if is_binder(term):
            return self._binder(term, scope)
        if term.op == "variable" and term.name in scope.values:
            return scope.values[term.name]
        if term.op == "occurs":
            event = self._unfolded(term.argument, scope)
            return event if event.sort == CONDITION else call("occurs", event)
        if term.op in _SYMBOLS:
            value = self._unfolded(term, scope)
            expect(value.sort == term.sort, f"{term.name} is defined as something of another kind", term)
            return value
        expect(term.op not in (*KINDS, "definition"), "this must stand among the conditions, on its own", term)
        args = tuple(self._walk(arg, scope) for arg in term.args)
        if term.operator.label == NAME and term.name in scope.parameters:  # grad(f, x)
            return Term(term.op, args, self._name_given_for(term, scope))
        return rebuilt(term, args)

    def _name_given_for(self, symbol: Term, scope: _Scope) -> str:
        """Of a symbol that is named after a parameter."""
        argument = scope.values[symbol.name]
        expect(argument.op == "variable", f"{symbol.name} must be given as a name", symbol)
        return argument.name

    def _binder(self, binder: Term, scope: _Scope) -> Term:
        name, domain = binder.index, self._walk(binder.domain, scope)
        expect(not self.kinds.has(variable(name), *KINDS), f"the index {name} is also a declared name", binder)
        # Inside a definition, an index must not capture a variable of the arguments.
        entering = {free for key, value in scope.values.items() if key != name for free in self._brought_by(value)}
        index = variable(fresh(name, entering | self.taken) if name in entering else name)
        tuples = scope.tuples | {index} if holds_tuples(domain) else scope.tuples - {index}
        inner = scope._replace(values={**scope.values, name: index}, tuples=tuples, bound=scope.bound | {index})
        inner = inner._replace(parameters=scope.parameters - {name}, indices=scope.indices | {name})
        return bind(binder.op, index.name, domain, self._walk(binder.body, inner))

    def _brought_by(self, argument: Term) -> frozenset[str]:
        """Its variables, and those of a defined family that still waits for its indices."""
        definition = self.table.get(argument.name) if argument.op in ("variable", "entry") else None
        is_waiting = definition and len(argument.args) < len(definition.left.args)
        return argument.free | self._free_in(argument.name, ()) if is_waiting else argument.free

    def _unfolded(self, symbol: Term, scope: _Scope) -> Term:
        """A symbol's value. It is a condition if that is what the symbol is defined as."""
        if symbol.op not in _SYMBOLS or symbol.op == "variable" and symbol.name in scope.values:
            return self._walk(symbol, scope)
        args = [self._argument(arg, scope) for arg in symbol.args]
        holder = scope.values.get(symbol.name, variable(symbol.name))
        if symbol.op == "entry" and (holder in scope.tuples or symbol.name in scope.parameters):
            return self._indexed(holder, args, scope)
        if symbol.name in scope.parameters:
            return self._resolved(Term(symbol.op, tuple(args), self._name_given_for(symbol, scope)), scope)
        return self._resolved(rebuilt(symbol, args), scope)

    def _argument(self, arg: Term, scope: _Scope) -> Term:
        """A defined family that lacks its last indices, as M does in KL(M, Q), waits for them."""
        definition = self.table.get(arg.name) if arg.op in ("variable", "entry") else None
        if definition and arg.name not in scope.values and len(arg.args) < len(definition.left.args):
            self._check_place(arg, scope)
            return rebuilt(arg, (self._walk(index, scope) for index in arg.args))
        return self._walk(arg, scope)

    def _indexed(self, holder: Term, indices: list[Term], scope: _Scope) -> Term:
        """The entry of a tuple; or of a family that was given by its name and its first indices."""
        if holder in scope.tuples | scope.bound or holder.op not in ("variable", "entry"):
            for index in indices:
                holder = call("at", holder, index)
            return holder
        return self._resolved(Term("entry", (*holder.args, *indices), holder.name), scope._replace(indices=frozenset()))

    def _resolved(self, symbol: Term, scope: _Scope) -> Term:
        """Its arguments are written out already."""
        if (definition := self.table.get(symbol.name)) is None:
            return symbol
        pattern, body = definition.args
        fits = pattern.op == symbol.op and len(pattern.args) == len(symbol.args)
        expect(fits, f"the definition is of {show(pattern)}", symbol)
        self._check_place(symbol, scope)
        values = {parameter.name: arg for parameter, arg in zip(pattern.args, symbol.args)}
        unfolding = (*scope.unfolding, symbol.name)
        inner = _Scope(values, frozenset(values), frozenset(), scope.tuples, unfolding, scope.bound)
        if (key := (symbol, scope.tuples, scope.bound)) not in self._written_out:
            self._check_random_arguments(symbol, body, inner)
            self._written_out[key] = self._walk(body, inner)
        return self._written_out[key]

    def _check_random_arguments(self, symbol: Term, body: Term, scope: _Scope) -> None:
        """For F(x) = P(X <= x), F(X) is not P(X <= X): the mean is taken first, with x held fixed.

        Putting the argument in is the only reading if the mean has nothing else that is random, as in V(Z) = E(Z^2),
        or if the parameter is itself declared to be random.
        """
        numbers = [name for name in scope.values if not self.kinds.has(variable(name), *RANDOM_KINDS)]
        if not (marked := {name: _MARK for name in numbers if self.kinds.varies(scope.values[name])}):
            return
        for part in subterms(self._walk(body, scope._replace(values={**scope.values, **marked}))):
            if part.op in _MOMENTS and any(inner.label == _MARK.name for inner in subterms(part)):
                mixes = any(self.kinds.has(inner, *RANDOM_KINDS) for inner in subterms(part))
                advice = f"declare {min(marked)} random if the mean in {symbol.name} is to be over its argument too"
                expect(not mixes, f"a random argument cannot be held fixed under a mean; {advice}", symbol)

    def _check_place(self, symbol: Term, scope: _Scope) -> None:
        """A reader could take a definition's own variable for an index or a parameter of that name around its use."""
        shared = self._free_in(symbol.name, scope.unfolding) & (scope.indices | scope.parameters)
        advice = f"the definition of {symbol.name} has a {min(shared, default='')} of its own; make that a parameter"
        expect(not shared, advice, symbol)

    def _free_in(self, name: str, unfolding: tuple[str, ...]) -> frozenset[str]:
        """The variables on which a defined name depends, besides its parameters."""
        pattern, body = self.table[name].args
        expect(name not in unfolding, f"{name} is defined by itself", pattern)
        if name in self._free:
            return self._free[name]
        own = {part.name for part in subterms(body) if part.op in _SYMBOLS[1:]} | body.free
        used = (own - pattern.free) & self.table.keys()
        free = (body.free | (own & {whole.name for whole in self.tuples})) - pattern.free  # l[1] depends on a tuple l
        self._free[name] = free.union(*(self._free_in(other, (*unfolding, name)) for other in sorted(used)))
        return self._free[name]


def holds_tuples(domain: Term) -> bool:
    return holds_tuples(domain.domain) if domain.op == "subset" else domain.op == "tuples"
