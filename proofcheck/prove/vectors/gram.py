"""A goal about vectors and functions, as multiples of known facts plus squares."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial, reduce
from itertools import combinations, islice
from typing import NamedTuple

from proofcheck.kernel.algebra.polynomials import Atom, Generator
from proofcheck.kernel.algebra.ratios import Ratio
from proofcheck.kernel.algebra.signs import NEGATIVE, POSITIVE, difference
from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.terms import ONE, ZERO, Term, body_at, is_scalar, relation, variable
from proofcheck.kernel.translation.vectors import function_of, is_property
from proofcheck.prove.plans import Draft
from proofcheck.prove.sums.shapes import atoms, canonical, canonical_atoms

from .algebra import Square, add_to, added, atoms_below, atoms_of, collected, completed_squares, substituted
from .coordinates import squared_vector
from .forms import Column, Factor, Form, Forms, Key, inner_product, key_of
from .functions import Function
from .multipliers import Block, Problem, multipliers
from .norms import Norms, product
from .sampled import Points
from .setting import Known, Setting
from .steps import first_proof

MAX_VECTORS = 16
MAX_LINEAR = 14  # facts that are multiplied with each other
MAX_CHOICES = 3  # of multipliers, that are handed to the kernel


class Solution(NamedTuple):
    multiples: list[tuple[Ratio, Known]]
    squares: list[Square]  # of numbers; those of vectors are what remains
    weights: dict[Atom, Ratio]  # as `Setting.certify` takes them


def functions_in(setting: Setting) -> list[Function]:
    names = dict.fromkeys(function_of(h) for h in setting.draft.goal.hypotheses if is_property(h))
    return [Function(setting, name) for name in names]


def scalar_points(setting: Setting) -> list[Ratio]:
    return [setting.reduced(point) for each in setting.points.values() for point in each if point.op != "tuple"]


def lines_through(setting: Setting, allowed: Callable[[Atom], bool] = bool) -> list[Atom]:
    """Atoms in which the points of the functions of a number are affine. They can be treated as vectors are."""
    points, chosen = scalar_points(setting), list[Atom]()
    below = [atom for point in points for atom in atoms_below(point)]
    alone = [key[0][0] for point in points for key in collected(point, lambda _: True) if len(key) == 1]
    slopes = [
        atom for point in points for atom in atoms_of(point) if atom.term.op == "entry" and atom.term.name[0] == "∇"
    ]
    for atom in dict.fromkeys(
        [
            *slopes,
            *sorted(alone, key=lambda atom: Ratio.of(atom) not in points),
            *(a for p in points for a in atoms_of(p)),
        ]
    ):
        trial = [*chosen, atom]
        keys = [key for point in points for key in collected(point, trial.__contains__)]
        if atom not in below and allowed(atom) and all([r for _, r in key] in ([], [1]) for key in keys):
            chosen = trial
    return chosen


class Gram:
    """The facts that may serve a goal, in ever larger sets, with one choice of what counts as a parameter."""

    def __init__(
        self,
        setting: Setting,
        numbers: Collection[Atom],
        supposed: Sequence[Known] = (),
        fixed: Collection[Atom] = (),
        conclusion: Term | None = None,
    ) -> None:
        """`numbers` are atoms that are to be unknowns, and `supposed` are facts that the caller will see to."""
        self.setting, self.functions = setting, functions_in(setting)
        self.given = [*map(Known, setting.given), *supposed]
        self.links = [conclusion or setting.draft.goal.conclusion, *(known.link for known in self.given)]
        in_points = [atom for point in scalar_points(setting) for atom in atoms_of(point)]
        self.forms = Forms(setting, self.links, numbers, [*fixed, *(atom for atom in in_points if atom not in numbers)])
        self.lines = [(atom, 1) for atom in numbers if atom in in_points]
        self.lines += [g for f in self.functions for g in self._slopes(f)] if self.lines else []
        self.columns: dict[Term, tuple[Known, Column]] = {}
        self.conditions = [
            h for h in setting.draft.goal.hypotheses if h.op == "integer" and h.argument.op == "variable"
        ]
        self._tiers: list[list[tuple[Known, Column]]] = []
        self._more = self._facts()
        self._points: dict[frozenset[Atom], Points] = {}

    def _slopes(self, function: Function) -> list[Generator]:
        slopes = [] if function.on_vectors else [self.setting.reduced(function.slope(x)) for x in function.points]
        return [(atom, 1) for slope in slopes for atom in atoms_of(slope) if self.forms.is_unknown(atom)]

    # Facts

    def _facts(self) -> Iterator[list[Known]]:
        """The plain ones; those that need further points; those about norms."""
        plain = [
            *self.given,
            Known(
                relation(ONE, ">", ZERO),
                lambda draft: draft.have(relation(ONE, ">", ZERO), self.setting.steps.routine),
                0.5,
            ),
        ]
        plain += [known for function in self.functions for known in function.instances()]
        plain += [self._squared(known) for known in self.given if self._is_bound(known)]
        gradients = [known for function in self.functions for known in function.gradient_bounds()]
        yield plain + gradients
        yield [known for function in self.functions for known in function.interpolations()]
        rooted = [atom.term for link in self.links for atom, root in self._ratio(link).top.generators if root > 1]
        rooted += [atom.term for atom in self.forms.fixed if squared_vector(atom.term)]
        is_curved = any(len(key) > 1 for key in self.forms.of_link(self.links[0]).form)
        if (
            rooted
            or is_curved
            or self.lines
            or any(function.lipschitz or not function.on_vectors for function in self.functions)
        ):
            norms = Norms(self.setting, dict.fromkeys(rooted))
            bounds = [known for function in self.functions for known in function.slope_bounds(norms.length)]
            bounds += [*norms.equalities, *norms.triangles()]
            yield [*bounds, *self._signs(bounds)]
            for square in (part for link in self.links for part in atoms(link) if squared_vector(part)):
                norms.length(body_at(square, self.setting.k).left)
            facts = [*norms.bounds([*self.given, *gradients]), *norms.facts()]
            yield facts + self._signs(facts)
            linear = [known for known, column in self.columns.values() if self._is_linear(column)][:MAX_LINEAR]
            yield [
                *(self._squared(known) for known in linear if self._is_bound(known)),
                *(product(self.setting, *pair) for pair in combinations(linear, 2)),
            ]

    def _ratio(self, link: Term) -> Ratio:
        return self.setting.reduced(difference(link)[0])

    def _signs(self, facts: list[Known]) -> list[Known]:
        """That the roots in these facts, and in the given ones, are not negative."""
        ratios = map(self._ratio, [*self.links, *(known.link for known in facts)])
        roots = [
            pair for ratio in ratios for pair in ratio.top.generators if pair[1] == 2 and self.forms.is_unknown(pair[0])
        ]
        links = [relation(Ratio.of(*root).term, ">=", ZERO) for root in dict.fromkeys(roots)]
        return [Known(link, partial(Draft.have, fact=link, by=self.setting.steps.routine), 0.5) for link in links]

    def _is_small(self, key: Key) -> bool:
        """Whether it is one unknown number that may be squared."""
        return len(key) == 1 and (key[0][1] == 2 or key[0] in self.lines)

    def _is_linear(self, column: Column) -> bool:
        return column.sign != "==" and all(self._is_small(key) for key in column.form if key)

    def _sides(self, form: Form) -> tuple[Ratio, Ratio]:
        """Of a form's roots, with their coefficients: those that are plainly added, and those plainly subtracted."""
        terms = [weight * Ratio.of(*key[0]) for key, weight in form.items() if len(key) == 1 and key[0][1] == 2]
        signs = [self.setting.signs_of(term) for term in terms]
        plus, minus = ([term for term, own in zip(terms, signs) if not own & sign] for sign in (NEGATIVE, POSITIVE))
        return added(plus), -added(minus)

    def _is_bound(self, known: Known) -> bool:
        """Whether it bounds some norms from above, or a number that is not negative by norms."""
        return not self._lesser_side(known).is_zero

    def _lesser_side(self, known: Known) -> Ratio:
        form = self.forms.of_link(known.link).form
        if known.link.sign == "==" or any(key and not self._is_small(key) for key in form) or not any(form):
            return Ratio.ZERO
        constant, low = form.get((), Ratio.ZERO), self._sides(form)[1]
        is_negative = not self.setting.signs_of(constant) & POSITIVE
        return low - constant if is_negative else low

    def _squared(self, known: Known) -> Known:
        """From a <= b with a >= 0: (b - a)*(b - a + 2*a) >= 0."""
        return product(self.setting, known, known, self._lesser_side(known).times(2).term)

    def tiers(self) -> Iterator[list[tuple[Known, Column]]]:
        yield from list(self._tiers)
        for facts in self._more:
            before = len(self.columns)
            for known in (known for known in facts if known.link not in self.columns):
                column = self.forms.of_link(known.link, known.cost)
                if any(column.form) or known.link.left is ONE and known.link.right is ZERO:
                    self.columns[known.link] = known, column
                elif column.form and not self._tiers and known in self.given:
                    self.conditions.append(relation(column.form[()].term, column.sign, ZERO))
                elif column.form or column.sign == ">":
                    self.columns[known.link] = known, column
            if len(self.columns) > before:
                self._tiers.append(list(self.columns.values()))
                yield self._tiers[-1]

    # Solving

    def solutions(self, conclusion: Term, facts: list[tuple[Known, Column]]) -> Iterator[Solution]:
        """Those that square no number come first, since their multipliers are simpler."""
        goal, sums = self.forms.of_link(conclusion), self.forms.fixed_sums()
        columns = [*(column for _, column in facts), *sums.values()]
        keys = dict.fromkeys(key for column in (goal, *columns) for key in column.form)
        numbers = [
            (a, root) for key in keys for a, root in key if isinstance(root, int) and self._is_small(((a, root),))
        ]
        numbers = list(dict.fromkeys(numbers))
        columns += [self.forms.squared(pair) for pair in numbers if pair[1] == 2]
        keys |= dict.fromkeys(key for column in columns for key in column.form)
        pairs = [key[0] for key in keys if len(key) == 1]
        vectors = list(dict.fromkeys(x for u, v in pairs if isinstance(v, Atom) for x in (u, v)))
        if len(vectors) > MAX_VECTORS:
            return
        things: list[Key] = [(), *((pair,) for pair in numbers)]
        gram: Block = [[inner_product(u, v) for v in vectors] for u in vectors]
        options = [[gram], [gram, [[key_of(*a, *b) for b in things] for a in things]]] if numbers else [[gram]]
        problems = (Problem(goal, columns, blocks, self._sampled([goal, *columns])) for blocks in options)
        for found in (found for problem in problems for found in islice(multipliers(problem), MAX_CHOICES)):
            rest = dict(goal.form)
            for place, weight in found.items():
                add_to(rest, columns[place].form, -weight)
            if (squares := _squares_of_numbers(rest, numbers)) is not None:
                multiples = [(weight, facts[place][0]) for place, weight in found.items() if place < len(facts)]
                multiples.sort(key=lambda pair: "=" in pair[1].link.sign)
                weights = {atom: found.get(place, Ratio.ZERO) for place, atom in enumerate(sums, len(facts))}
                yield Solution(multiples, squares, weights)

    def _sampled(self, columns: list[Column]) -> Points:
        parameters = dict.fromkeys(
            atom for column in columns for ratio in column.form.values() for atom in atoms_of(ratio)
        )
        if (key := frozenset(parameters)) not in self._points:
            squares = [relation(atom.term, ">=", ZERO) for atom in parameters if squared_vector(atom.term)]
            strict = [
                h for h in self.setting.draft.goal.hypotheses if h.op == "chain" and h.sign == "!=" and is_scalar(h)
            ]
            conditions = _related([*self.conditions, *squares, *strict], [atom.term for atom in parameters])
            self._points[key] = Points(conditions, [atom.term for atom in parameters])
        return self._points[key]

    def certified(self, goal: Goal, facts: list[tuple[Known, Column]]) -> Proof | None:
        return first_proof(
            partial(self.setting.certify, goal, *each) for each in self.solutions(goal.conclusion, facts)
        )

    def prove(self, goal: Goal) -> Proof | None:
        """If norms stand without squares, the squares of the sides are compared too."""
        high = self.greater_side(goal.conclusion)
        ways: list[Callable[..., Proof | None]] = (
            [self.certified] if high is None else [self.certified, partial(self._through_squares, high=high)]
        )
        return first_proof(partial(way, goal, facts=facts) for facts in self.tiers() for way in ways)

    def greater_side(self, conclusion: Term) -> Ratio | None:
        """If there are roots, the part of the gap to be squared. The rest is then subtracted from it."""
        gap = self.forms.of_link(conclusion).form
        if not any(len(key) == 1 and key[0][1] == 2 for key in gap):
            return None
        high, low = self._sides(gap)
        if all(self._is_small(key) for key in gap if key):
            unsure = [weight * Ratio.of(*key[0]) for key, weight in gap.items() if key]
            constant = gap.get((), Ratio.ZERO)
            is_negative = not self.setting.signs_of(constant) & POSITIVE
            return added(unsure) + low + (Ratio.ZERO if is_negative else constant)
        return None if high.is_zero else high

    def _through_squares(self, goal: Goal, high: Ratio, facts: list[tuple[Known, Column]]) -> Proof | None:
        low = high - self._ratio(goal.conclusion)
        squares = relation(high.term**2, goal.inequality()[1], low.term**2)
        if next(self.solutions(squares, facts), None) is None:
            return None

        def sign(left: Goal) -> Proof | None:
            return self.setting.steps.routine(left) or self.certified(left, facts)

        return self.setting.through_squares(goal, low.term, high.term, partial(self.certified, facts=facts), sign)


def grams(setting: Setting) -> Iterator[Gram]:
    """Numbers are first treated as vectors are, and then as parameters. Last, so is whatever else may multiply."""
    if lines := lines_through(setting):
        yield Gram(setting, lines)
    yield (plain := Gram(setting, []))
    gap = setting.reduced(difference(setting.draft.goal.conclusion)[0])
    factors = [a for key in collected(gap, plain.forms.is_unknown) if len(key) > 1 for a, root in key if root == 1]
    rising = [f for f in plain.functions if f.below and any(c.body.body.op == "implies" for c in f.clauses)]
    factors += [atom for f in rising for x in f.points for atom in atoms_of(setting.reduced(f.slope(x)))]
    if factors:
        yield Gram(setting, [], fixed=factors)


def _squares_of_numbers(rest: Form, numbers: list[Generator]) -> list[Square] | None:
    """A stand-in takes the place of each number meanwhile, since a root would not survive squaring."""
    stand_ins: dict[Factor, Atom] = {pair: Atom(variable(f"Θ{k}")) for k, pair in enumerate(numbers)}
    form = Ratio.ZERO
    for key, weight in rest.items():
        if all(pair in stand_ins for pair in key):
            form += reduce(Ratio.__mul__, (Ratio.of(stand_ins[pair]) for pair in key), weight)
    squares = completed_squares(form, set(stand_ins.values()).__contains__)
    for pair, atom in zip(numbers, stand_ins.values()):
        squares = squares and [(weight, substituted(line, atom, Ratio.of(*pair))) for weight, line in squares]
    return squares


def _related(conditions: list[Term], parameters: list[Term]) -> list[Term]:
    """The conditions that bear on the parameters, if only through others."""
    reach = {canonical(part) for parameter in parameters for part in atoms(parameter)}
    for _ in conditions:
        reach = reach.union(*(canonical_atoms(c) for c in conditions if canonical_atoms(c) & reach))
    return [condition for condition in conditions if canonical_atoms(condition) & reach]
