"""Statements as they are written, in a finite model: outcomes, a filtration, vectors, functions and definitions.

Nothing is translated. Each shorthand has its textbook meaning, such as the variance as a mean squared deviation.
"""

import math
import re
from collections import Counter
from fractions import Fraction
from functools import reduce
from itertools import product

from proofcheck.kernel.language.terms import subterms

from . import oracle
from .oracle import ONE, ZERO, Entries, NoValue, Unsure, add, div, exactly, mul, need, sign, sub

RANDOM = ("random", "event", "discrete")
KINDS = (*RANDOM, "filtration", "vector", "function")
PROPERTIES = ("convex", "strongly_convex", "smooth", "lipschitz", "increasing")
ABOUT_LAWS = ("independent", "independent_family", "distributed", "measurable")
HERE = "ω"  # the scope's key for the outcome, and the point's for that at which a claim is judged


def total(values):
    return reduce(add, values, ZERO)


def _vectors(*values):
    """The number 0 may stand for the zero vector."""
    size = max(len(x) for x in values if isinstance(x, Entries))
    return [x if isinstance(x, Entries) else Entries([x] * size) for x in values]


def _entrywise(function, *values):
    if not any(isinstance(x, Entries) for x in values):
        return function(*values)
    return Entries(map(function, *_vectors(*values)))


def dot(x, y):
    products = _entrywise(mul, x, y)
    return total(products) if isinstance(products, Entries) else products


class World:
    """`point` maps the keys of docs/foundations.md to fractions, and `formulas` maps others to terms."""

    def __init__(self, statement, point, formulas=()):
        self.statement, self.point = statement, point
        self.kinds = {(part.label, part.op) for part in statement.conditions if part.op in KINDS}
        self.definitions = {part.args[0].label: part.args for part in statement.conditions if part.op == "definition"}
        self.formulas = {}
        for key, formula in dict(formulas).items():
            name, *indices = re.findall(r"[^][, ]+", key)
            self.formulas[name, len(indices)] = indices, formula
        is_random = self._is("random", *RANDOM[1:], "filtration")
        rows = range(1, int(self._entry("Ω", [])) + 1) if is_random else [1]
        self.chances = {Fraction(k): self._entry("Ω", [Fraction(k)]) if is_random else ONE for k in rows}

    def _is(self, *kinds, name=None):
        return any(kind in kinds and name in (None, its) for its, kind in self.kinds)

    def _entry(self, name, indices):
        if formula := self.formulas.get((name, len(indices))):
            try:
                return oracle.value(formula[1], self.point, dict(zip(formula[0], indices)))
            except NoValue:
                raise Unsure from None
        return oracle.entry(self.point, name, indices)

    def _coordinates(self):
        return [Fraction(k) for k in range(1, int(self._entry("δ", [])) + 1)]

    def _symbol(self, term, scope):
        name = term.label
        if term.op == "variable" and name in scope:
            return scope[name](scope[HERE]) if callable(scope[name]) else scope[name]
        if name in self.definitions:
            return self.value(*self._unfolded(term, scope))
        indices, outcome = [self.value(arg, scope) for arg in term.args], [scope[HERE]] * self._is(*RANDOM, name=name)
        if self._is("vector", name=name):
            return Entries(self._entry(name, [*indices, k, *outcome]) for k in self._coordinates())
        found = self._entry(name, indices + outcome)
        return Fraction(sign(found) > 0) if self._is("event", name=name) else found

    def _unfolded(self, use, scope):
        """An argument is a function of the outcome, and the body sees none of the indices around the use."""
        pattern, body = self.definitions[use.label]
        given = {x.label: lambda w, a=a: self.value(a, scope | {HERE: w}) for x, a in zip(pattern.args, use.args)}
        for argument in given.values():
            argument(scope[HERE])
        return body, given | {HERE: scope[HERE]}

    def members(self, domain, scope):
        if domain.op != "range":
            raise Unsure
        first, last = (self.value(end, scope) for end in domain.args)
        need(oracle.is_integer(first) and oracle.is_integer(last))
        if last - first > 40:
            raise Unsure
        return [Fraction(k) for k in range(int(first), int(last) + 1)]

    def value(self, term, scope):
        op = term.op
        if op in ("variable", "entry", "apply"):
            return self._symbol(term, scope)
        if op in ("number", "pi", "e"):
            return oracle.value(term, {})
        if op == "ind":
            return Fraction(self.truth(term.args[0], scope))
        if op in ("E", "P", "Var", "Cov"):
            return self._moment(term, scope)
        if op in ("H", "I"):
            return self._information(term, scope)
        if term.operator.binds:
            return self._aggregate(term, scope)
        args = [self.value(arg, scope) for arg in term.args]
        if op == "grad":
            return self._gradient(term.label, args[0])
        if op in ("dot", "norm"):
            return dot(*args) if op == "dot" else oracle.power(dot(*args, *args), ONE / 2)
        if op == "list":
            return Entries(args)
        if op not in oracle.FUNCTIONS:
            raise Unsure
        return _entrywise(oracle.FUNCTIONS[op], *args) if args else oracle.FUNCTIONS[op]()

    def _aggregate(self, term, scope):
        values = [self.value(term.body, scope | {term.index: k}) for k in self.members(term.domain, scope)]
        if term.op in ("sum", "prod"):
            join, empty = (add, ZERO) if term.op == "sum" else (mul, ONE)
            return reduce(lambda x, y: _entrywise(join, x, y), values, empty)
        if term.op == "tuple":
            return Entries(values)
        need(values)
        return oracle.FUNCTIONS["max" if term.op in ("maximum", "sup") else "min"](*values)

    def _gradient(self, name, x):
        if isinstance(x, Entries):
            return Entries(self._entry(f"∇{name}", [x, k]) for k in self._coordinates())
        return self._entry(f"∇{name}", [x])

    # Probability

    def _column(self, terms, scope):
        """What some variables, or a filtration at some time, show of each outcome."""
        first = terms[0]
        if self._is("filtration", name=first.label) and first.op == "entry":
            time = self.value(first.args[0], scope)
            if not oracle.is_integer(time) or time < 0:
                raise Unsure
            times = range(int(time) + 1)
            return {w: tuple(self.point.get(f"{first.label}[{t}, {w}]", 0) for t in times) for w in self.chances}
        return {w: tuple(exactly(self.value(x, scope | {HERE: w})) for x in terms) for w in self.chances}

    def _given(self, group, scope):
        """The conditional probability of each outcome."""
        if not group:
            return self.chances
        if (first := group[0].args[0]).sort == "c":
            kept = [w for w in self.chances if self.truth(first, scope | {HERE: w})]
        else:
            shown = self._column(group[0].args, scope)
            kept = [w for w in self.chances if shown[w] == shown[scope[HERE]]]
        need(kept)
        return {w: self.chances[w] / sum(self.chances[v] for v in kept) for w in kept}

    def _moment(self, term, scope):
        bodies = [arg for arg in term.args if arg.op != "group"]
        law = self._given(term.args[len(bodies) :], scope)
        evaluate = (lambda c, inner: Fraction(self.truth(c, inner))) if term.op == "P" else self.value
        x, y = ({w: evaluate(body, scope | {HERE: w}) for w in law} for body in (bodies[0], bodies[-1]))

        def mean(values):
            return reduce(lambda a, b: _entrywise(add, a, b), (_entrywise(mul, law[w], values[w]) for w in law))

        if term.op in ("E", "P"):
            return mean(x)
        return mean({w: mul(sub(x[w], mean(x)), sub(y[w], mean(y))) for w in law})

    def _law(self, *columns):
        found = Counter()
        for w, chance in self.chances.items():
            found[tuple(column[w] for column in columns)] += chance
        return found

    def _information(self, term, scope):
        """The mean of -ln p(x | z), or of ln(p(x, y | z)/(p(x | z) p(y | z)))."""
        columns = [self._column(group.args, scope) for group in term.args]
        x, y = (columns[0], columns[0]) if term.op == "H" else columns[:2]
        z = columns[1 if term.op == "H" else 2 :]

        def chance(w, *chosen):
            return self._law(*chosen)[tuple(column[w] for column in chosen)]

        ratios = {w: chance(w, x, y, *z) * chance(w, *z) / (chance(w, x, *z) * chance(w, y, *z)) for w in self.chances}
        return total(mul(self.chances[w], oracle.ln(ratio)) for w, ratio in ratios.items())

    def _about_laws(self, condition, scope):
        op, args = condition.op, condition.args
        if op == "measurable":
            known = self._column(args[1:], scope)
            return len(self._law(known)) == len(self._law(known, self._column(args[:1], scope)))
        if op == "distributed":
            other = self._named_law(args[1], scope) if args[1].sort == "l" else self._law(self._column(args[1:], scope))
            return self._law(self._column(args[:1], scope)) == other
        if op == "independent":
            columns = [self._column([x], scope) for x in args]
        else:
            columns = [self._column(args[1:], scope | {condition.label: k}) for k in self.members(args[0], scope)]
        joint, marginals = self._law(*columns), [self._law(column) for column in columns]
        return all(
            joint[sum(values, ())] == math.prod(law[x] for law, x in zip(marginals, values))
            for values in product(*marginals)
        )

    def _named_law(self, law, scope):
        if law.op == "Rademacher":
            return Counter({(("1",),): ONE / 2, (("-1",),): ONE / 2})
        if law.op not in ("Bernoulli", "Binomial"):
            raise Unsure
        n, p = [ONE, *(self.value(arg, scope) for arg in law.args)][-2:]
        need(oracle.is_integer(n) and n >= 0 and 0 <= p <= 1)
        return +Counter({((str(k),),): math.comb(int(n), k) * p**k * (1 - p) ** (n - k) for k in range(int(n) + 1)})

    # Functions, at a few pairs of points

    def _has_property(self, condition, scope):
        name, c = condition.label, self.value(condition.args[0], scope) if condition.args else ZERO
        numbers = list(map(Fraction, (-3, "-1/2", 0, 1, 4)))
        is_on_vectors = (f"∇{name}", 2) in self.formulas or self._is("vector")
        points = [Entries(x / k for k in self._coordinates()) for x in numbers] if is_on_vectors else numbers
        return all(self._between(condition.op, name, c, x, y) for x in points for y in points if x != y)

    def _between(self, op, name, c, x, y):
        rise, step = sub(self._entry(name, [y]), self._entry(name, [x])), _entrywise(sub, y, x)
        if op == "increasing":
            return sign(mul(rise, step)) >= 0
        if op == "lipschitz":
            return sign(sub(mul(mul(c, c), dot(step, step)), mul(rise, rise))) >= 0
        curvature = div(sub(rise, dot(self._gradient(name, x), step)), div(dot(step, step), 2 * ONE))
        if op == "smooth":
            return sign(sub(c, curvature)) >= 0 and sign(add(c, curvature)) >= 0
        return sign(sub(curvature, c)) >= 0

    # Conditions

    def truth(self, condition, scope):
        """At one outcome: True or False, or `NoValue` if it is neither."""
        op, args = condition.op, condition.args
        if op == "chain":
            sides = [self.value(side, scope) for side in args]
            return all(map(self._compares, sides, condition.label, sides[1:]))
        if op == "occurs":
            if args[0].label in self.definitions:
                return self.truth(*self._unfolded(args[0], scope))
            return self.value(args[0], scope) == 1
        if op == "integer":
            return oracle.is_integer(self.value(args[0], scope))
        if op == "member":
            return self.value(args[0], scope) in self.members(args[1], scope)
        if op == "not":
            return not self.truth(args[0], scope)
        if op == "implies":
            return not self.is_true(args[0], scope) or self.truth(args[1], scope)
        if op in ("and", "or"):
            return self._joined(op == "or", [(part, scope) for part in args])
        if op in ("all", "exists"):
            each = [(args[1], scope | {condition.label: k}) for k in self.members(args[0], scope)]
            return self._joined(op == "exists", each)
        if op in ABOUT_LAWS or op in PROPERTIES:
            return (self._about_laws if op in ABOUT_LAWS else self._has_property)(condition, scope)
        if op in (*KINDS, "definition"):
            return True
        raise Unsure

    def _compares(self, x, relation, y):
        if isinstance(x, Entries) or isinstance(y, Entries):
            return oracle.equal(*_vectors(x, y)) == (relation == "==")
        return sign(sub(x, y)) in oracle.SIGNS[relation]

    def _joined(self, settling, parts):
        all_defined = True
        for part, scope in parts:
            try:
                if self.truth(part, scope) == settling:
                    return settling
            except NoValue:
                all_defined = False
        need(all_defined)
        return not settling

    def is_true(self, condition, scope):
        try:
            return self.truth(condition, scope)
        except NoValue:
            return False

    def surely(self, condition):
        return all(self.is_true(condition, {HERE: w}) for w in self.chances)

    def outcome(self):
        """What `judge` should say of the statement here."""
        if any(part.op == "extended" for part in subterms(*self.statement.conditions)):
            raise Unsure
        if not all(map(self.surely, self.statement.conditions)):
            return "outside"
        try:
            return "holds" if self.truth(self.statement.claim, {HERE: self.point.get(HERE, ONE)}) else "violated"
        except NoValue:
            return "undefined"
