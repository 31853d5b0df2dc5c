"""What each symbol of a link is. The link and its facts are read together, so that a symbol is the same in all.

`means` and `entropies` settle what E and H are, and `groups` whether sums are like those of numbers.
`shapes` finds the vectors and matrices, which `arrays` and `words` write in the language. `norms`, `extrema`,
`conventions` and `substitutions` add what the notation promises. `randomness` finds what is random, and `naming`
declares it all.
"""

from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import lru_cache

from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.language.operators import KINDS
from proofcheck.kernel.language.subscripts import check_subscripts
from proofcheck.kernel.language.terms import ONE, TRUE, ZERO, Statement, Term, call, relation
from proofcheck.kernel.translation.core import core_of
from proofcheck.kernel.translation.orders import explicit, has_order
from proofcheck.sources.paper.notation.glossary import Glossary, Symbol
from proofcheck.sources.paper.usage import Letters
from proofcheck.sources.rows import Fact, Role, Row
from proofcheck.sources.symbols import replaced
from proofcheck.syntax import ReadError
from proofcheck.syntax.domains import whole_limits

from .arrays import Arrays
from .conventions import conventions_of, of_projections
from .domains import stated_ranges
from .entropies import are_unknown_functions, by_joint_entropies, may_be_another_entropy
from .extrema import bounds_of
from .groups import Groups
from .means import Means, as_quotients
from .naming import Names
from .norms import axioms_of
from .randomness import Randomness, speaks_of_chance
from .shapes import MATRIX, Shapes
from .substitutions import products_in, with_equation, with_means_outside, with_ones
from .walks import Formula, parts, symbols

_LARGEST_PRODUCT = 60  # into which one more equation is put


def with_kinds(row: Row, glossary: Glossary, letters: Letters) -> Row:
    """A row with raw terms, as one whose statements all have a meaning. Raises ReadError if the link has none."""
    return _Inference(row, glossary, letters).row()


class _Inference:
    def __init__(self, row: Row, glossary: Glossary, letters: Letters) -> None:
        assert row.statement
        self.raw, self.glossary, self.letters = row, glossary, letters
        self.said = {kind: set[str]() for kind in KINDS}
        self.link = self._formula(row.statement)
        self.facts = list(row.facts)
        # The facts, the goals and the other readings. One that has no meaning beside the link is dropped.
        self.others: dict[Hashable, Formula] = {
            (role, place): self._formula(statement)
            for role, statements in (
                ("fact", [fact.statement for fact in row.facts]),
                ("goal", row.goals),
                ("alternative", [other.statement for other in row.alternatives]),
            )
            for place, statement in enumerate(statements)
        }
        self.is_expanded = False
        self.fixed: set[str] = set()  # the variables for which no fact may be given another value

    def _formula(self, statement: Statement) -> Formula:
        for declaration in (term for term in statement.conditions if term.op in KINDS):
            self.said[declaration.op].add(declaration.name)
        return (statement.claim, *(term for term in statement.conditions if term.op not in KINDS))

    def _change(self, change: Callable[[Formula], Formula]) -> None:
        self.link = change(self.link)
        for key, formula in list(self.others.items()):
            try:
                self.others[key] = change(formula)
            except (ReadError, Rejected):
                del self.others[key]

    def _change_each(self, change: Callable[[Term], Term]) -> None:
        self._change(lambda formula: tuple(map(change, formula)))

    def _add(self, condition: Term, text: str, general: tuple[str, ...] = ()) -> None:
        self._add_fact(replace(Fact.that(condition, self.raw.file, self.raw.line, text, "kind"), general=general))

    def _add_fact(self, fact: Fact) -> None:
        if fact not in self.facts:
            self.others["fact", len(self.facts)] = self._formula(fact.statement)
            self.facts.append(fact)

    def _stated(self) -> list[tuple[Fact, Formula]]:
        """The paper's own facts, as they are now."""
        return [
            (fact, self.others["fact", place])
            for place, fact in enumerate(self.raw.facts)
            if ("fact", place) in self.others
        ]

    def row(self) -> Row:
        if ranges := stated_ranges(self.link, list(self.others.values())):
            self._change_each(lambda term: replaced(term, ranges))
            self.link = tuple(dict.fromkeys([*self.link, *whole_limits(self.link[0])]))
        drawn = self._settle_means()
        self._settle_groups()
        kinds = {symbol: {"vector"} for symbol in self._settle_arrays()}
        for symbol, its in self._settle_chance(drawn, kinds).items():
            kinds.setdefault(symbol, set()).update(its)
        return self._declared(Names(self.glossary, [self.link, *self.others.values()], kinds))

    def _settle_means(self) -> Term | None:
        means = Means(self.glossary, self.link)
        self._change(lambda formula: tuple(map(means.resolved, formula)) if means.are_in(formula) else formula)
        self.fixed |= means.fixed
        for condition in means.masses(self.link[0]):
            self._add(condition, "a law has mass 1")
        if may_be_another_entropy(self.letters) or are_unknown_functions(self.glossary, self.link[0]):
            self._change_each(lambda term: by_joint_entropies(self.glossary, term))
        return means.drawn

    def _settle_groups(self) -> None:
        groups = Groups(self.glossary, self.letters)
        if groups.may_mislead(self.link):
            raise ReadError("it adds elements of a group, where x + x may be 0")
        self.others = {key: it for key, it in self.others.items() if not groups.may_mislead(self.link, it)}

    def _settle_arrays(self) -> set[Symbol]:
        shapes = Shapes(self.glossary, self.letters)
        shapes.infer(self.link, list(self.others.values()), self.said["vector"])
        self.link = (with_ones(self.link[0], shapes), *self.link[1:])
        arrays = Arrays(shapes, self.link, self.others.values())
        self._change_each(lambda term: with_means_outside(term, shapes))
        claim = self.link[0]
        said = [formula[0] for _, formula in self._stated()]
        for condition, text in (*axioms_of(claim, arrays, said), *conventions_of(claim, shapes)):
            self._add(condition, text)
        unguarded = [formula[0] for _, formula in self._stated() if len(formula) == 1 and formula[0].op == "chain"]
        for condition, text in (it for each in (claim, *unguarded) for it in bounds_of(each, claim, shapes)):
            self._add(condition, text)
        for general, formula in [((), self.link), *((fact.general, formula) for fact, formula in self._stated())]:
            for condition, text in of_projections(formula, self.link, shapes):
                self._add(condition, text, tuple(name for name in general if name in condition.free))
        self._substitute_in_words(shapes)
        sides = set(self.link[0].args)
        self._change(arrays.of)
        self.is_expanded = len(sides) > 1 and MATRIX in map(shapes.known.get, symbols(tuple(sides)))
        return arrays.vectors

    def _substitute_in_words(self, shapes: Shapes) -> None:
        """Each equation is said again of the link's products, as a fact with the same source."""
        claim = self.link[0]
        for product in dict.fromkeys(it for it in products_in(claim, shapes) if it.free <= claim.free):
            for fact, (equation, *guards) in self._stated():
                if again := with_equation(product, equation, shapes):
                    role: Role = "reason" if fact.role == "reason" else "kind"  # it is no mere repetition
                    self._add_fact(replace(fact, statement=Statement(again, tuple(guards)), role=role, general=()))
                    product = again.right if again.right.size < _LARGEST_PRODUCT else product

    def _settle_chance(self, drawn: Term | None, arrays: dict[Symbol, set[str]]) -> dict[Symbol, set[str]]:
        chancy = [key for key, formula in self.others.items() if speaks_of_chance(formula)]
        if not chancy and not speaks_of_chance(self.link):
            return {}
        chance = Randomness(self.glossary, self.letters, self.link, drawn)
        chance.infer(self.link, list(self.others.values()), self.said["random"])
        if not speaks_of_chance(self.link) and not symbols(self.link).isdisjoint(chance.kinds):
            # The link holds at each outcome or at none, so it is read without what the facts say of means.
            self.others = {key: formula for key, formula in self.others.items() if key not in chancy}
            return {}
        self._change_each(lambda term: chance.with_random_sets(replaced(term, chance.constants)))
        for entry, constant in chance.constants.items():
            if Symbol.of(entry) in arrays:
                arrays[Symbol.of(constant)] = {"vector"}
            self._add(relation(entry, "==", constant), "what stands outside every expectation is given")
        times = [
            part.left
            for part in parts(self.link)
            if part.op == "entry" and Symbol.of(part) in chance.named("filtration")
        ]
        for time in dict.fromkeys(time for time in times if time.free and time.free <= self.link[0].free):
            self.link = (*self.link, call("integer", time), relation(time, ">=", ZERO))
        return chance.kinds

    def _declared(self, names: Names) -> Row:
        def statement(formula: Formula) -> Statement:
            claim, *conditions = map(names.renamed, formula)
            declared = Statement(claim, tuple(dict.fromkeys([*names.declarations(formula), *conditions])))
            return replace(declared, claim=as_quotients(claim)) if _problem_with(declared) else declared

        link = statement(self.link)
        if problem := _problem_with(link):
            raise ReadError(problem)
        typed = {key: statement(formula) for key, formula in self.others.items()}
        typed = {key: it for key, it in typed.items() if not _problem_with(it)}
        facts = [
            replace(fact, statement=typed[key], general=names.general(set(fact.general) - self.fixed, self.others[key]))
            for place, fact in enumerate(self.facts)
            if (key := ("fact", place)) in typed
        ]
        lost = [fact for place, fact in enumerate(self.raw.facts) if ("fact", place) not in typed]
        alternatives = enumerate(self.raw.alternatives)
        return replace(
            self.raw,
            statement=link,
            facts=tuple(fact for fact in facts if fact.statement != Statement(TRUE)),
            goals=tuple(typed.get(("goal", place), goal) for place, goal in enumerate(self.raw.goals)),
            alternatives=tuple(
                it._replace(statement=typed[key])
                for place, it in alternatives
                if (key := ("alternative", place)) in typed
            ),
            unread=tuple(dict.fromkeys([*self.raw.unread, *(fact.text for fact in lost if fact.role != "link")])),
            is_expanded=self.is_expanded,
            guessed=tuple(sorted(self._guessed(names))),
            spelling=names.spelling([self.link, *self.others.values()]),
        )

    def _guessed(self, names: Names) -> set[str]:
        """Whatever is no plain number or family of numbers, unless the side file says what it is."""
        found = set()
        for symbol in symbols(self.link) & names.names.keys():
            entry, name = self.glossary.entries.get(symbol), names.names[symbol]
            if (names.kinds[name] or entry and entry.nature) and symbol.name not in self.letters.given:
                found.add(name)
        return found


@lru_cache(maxsize=1 << 12)
def _problem_with(statement: Statement) -> str:
    """Why the kernel finds no meaning in it."""
    try:
        check_subscripts(statement.claim, *statement.conditions)
        core_of(explicit(statement, ONE, ONE) if has_order(statement) else statement)
    except Rejected as refusal:
        return str(refusal)
    return ""
