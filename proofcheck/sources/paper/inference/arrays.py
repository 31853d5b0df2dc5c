"""A raw term, once the shapes of its symbols are known, as a term of the language."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import reduce

from proofcheck.kernel.language.printer import show
from proofcheck.kernel.language.terms import (
    ONE,
    RESERVED,
    ZERO,
    Term,
    bind,
    call,
    is_binder,
    rebuilt,
    substitute,
    variable,
)
from proofcheck.kernel.translation.vectors import PROPERTIES
from proofcheck.sources.paper.notation.dependence import SYMBOLS
from proofcheck.sources.paper.notation.glossary import Entry, Symbol
from proofcheck.syntax import ReadError

from .shapes import LINEAR_BINDERS, MATRIX, NUMBER, OF_MATRICES, ROW, VECTOR, Shapes
from .walks import Formula, factors_of, parts
from .words import MAX_WORDS, Words

_IDENTITIES = ("I", "I_bf", "Id", "Id_bf", "id", "I_bb")
_TAKE_ARRAYS = ("group", "measurable", "independent", "distributed", "list", "tuple", "independent_family")
_HIGHEST_POWER = 4  # of a matrix, that is multiplied out
_EUCLID = "plain"


class Arrays:
    def __init__(self, shapes: Shapes, link: Formula, others: Iterable[Formula]) -> None:
        self.shapes, self.glossary = shapes, shapes.glossary
        identity = next((part for part in parts(link) if self._is_identity(part)), None)
        self.words = Words(self.glossary, identity or self.glossary.term("entry", "Id", [], Entry("I", "Id")))
        self._vectors: set[Symbol] = set()
        self._signatures: dict[Symbol, list[bool]] = {}  # which arguments of each function are arrays
        everything = [part for formula in (link, *others) for part in parts(formula)]
        described = {part.name for part in everything if part.op in ("grad", *PROPERTIES)}
        self._variables = {part.name for part in everything if part.op == "variable"} - described
        geometries = {geometry for part in parts(link) if (geometry := self._geometry(part))}
        self.euclid = geometries.pop() if len(geometries) == 1 and not self._has_its_weight(link) else _EUCLID

    @property
    def vectors(self) -> set[Symbol]:
        return self._vectors.union(map(Symbol.of, self.words.made))

    def of(self, formula: Formula) -> Formula:
        self.words.budget = MAX_WORDS
        return tuple(map(self.plain, formula))

    def _is_identity(self, term: Term) -> bool:
        is_named = term.op in ("variable", "entry") and self.glossary.entry(term).letter in _IDENTITIES
        return is_named and self.shapes.of(term) == MATRIX

    # Which inner product is Euclid's

    def _geometry(self, term: Term) -> tuple[str, tuple[Term, ...]] | str:
        """What tells the inner product of this norm, or this inner product, from others."""
        nature = self.shapes.nature(term)
        if nature.startswith(("euclidean", "weighted")):
            return term.name.partition("_")[2], term.args[1 + nature.endswith("dot") :]
        is_plain = term.op in ("norm", "dot") and self.shapes.of(term.left) == VECTOR
        return _EUCLID if is_plain or self.shapes.is_transpose(term) and self.shapes.of(term) == ROW else ""

    def _has_its_weight(self, link: Formula) -> bool:
        """Whether the W of a norm's subscript is also multiplied, or has a bound index."""
        weights = {part.right for part in parts(link) if self.shapes.nature(part).startswith("weighted")}
        inside = {it for weight in weights for it in parts((weight,)) if it.op in SYMBOLS}
        is_bound = any(not weight.free <= link[0].free for weight in weights)
        return is_bound or any(part.op == "mul" and not inside.isdisjoint(part.args) for part in parts(link))

    def is_general_norm(self, term: Term) -> bool:
        """Whether it is read as an unknown function, of which only the axioms of a norm are known."""
        if term.op == "norm":
            return self.shapes.of(term.argument) == MATRIX
        nature = self.shapes.nature(term)
        return nature == "norm norm" or nature == "weighted norm" and self._geometry(term) != self.euclid

    # Numbers and conditions

    def value(self, term: Term) -> Term:
        return self.array(term) if term.sort == "r" and self.shapes.is_array(term) else self.plain(term)

    def plain(self, term: Term) -> Term:
        """Anything but an array."""
        if term.sort == "r" and self.shapes.is_array(term):
            raise self._no_number(term)
        if is_binder(term):
            return self._binder(term, self.value if term.op in _TAKE_ARRAYS else self.plain)
        match term.op:
            case "variable" | "entry" | "apply" | "space":
                return self._symbol(term)
            case "mul" if any(map(self.shapes.is_array, factors_of(term))):
                return self._product(factors_of(term), is_number=True)
            case "norm" | "dot":
                return self._euclidean(term, _EUCLID)
            case "abs" if self.shapes.of(term.argument) == VECTOR:
                return call("norm", self.array(term.argument))
            case "abs" if self.shapes.is_array(term.argument):
                return self._unknown("abs_of", "|#|", [term.argument])
            case "grad":
                self._signatures.setdefault(Symbol(term.name, "apply", 1), [False])
            case "chain" if any(map(self.shapes.is_array, term.args)) and set(term.signs) <= {"==", "!="}:
                return rebuilt(term, map(self.array, term.args))
            case "member" if term.right.op == "space" and self.shapes.is_array(term.left):
                # A named set holds the numbers that encode its vectors.
                return rebuilt(term, (self._unknown("code_of", "{#}", [term.left]), self.plain(term.right)))
            case "member":
                return rebuilt(term, (self._slot(term.left), self.plain(term.right)))
        return rebuilt(term, map(self.value if term.op in _TAKE_ARRAYS else self.plain, term.args))

    def _no_number(self, term: Term) -> ReadError:
        arrays = [part for part in parts((term,)) if part.op in (*SYMBOLS, "grad") and self.shapes.is_array(part)]
        name = "a gradient" if arrays[0].op == "grad" else show(variable(arrays[0].name))
        kind = "a matrix" if self.shapes.of(arrays[0]) == MATRIX else "a vector"
        return ReadError(f"{name} is read as {kind}, and only real numbers are compared or put into functions")

    def _binder(self, term: Term, read: Callable[[Term], Term]) -> Term:
        """A bound array is known by a real number that encodes it."""
        index, body = term.index, term.body
        if shape := self.shapes.of(variable(index)) if self.shapes.is_array(variable(index)) else None:
            if term.domain.op in ("range", "onwards"):
                raise self._no_number(variable(index))
            written = self.glossary.entry(variable(index))
            code = self.glossary.term("entry", f"{index.replace('_', '')}Code", [], Entry(written.template or index))
            index, body = code.name, substitute(body, {index: self.decoded(code, shape)})
        return bind(term.op, index, self.plain(term.domain), read(body))

    def decoded(self, code: Term, shape: str) -> Term:
        point = self.glossary.term("entry", f"{shape}_of", [code], Entry("{#}", nature="word"))
        self.shapes.known[Symbol.of(point)] = shape
        return point

    def _slot(self, term: Term) -> Term:
        """An index of a family, which must be a number: a vector is encoded by its tuple."""
        return call("list", self.array(term)) if self.shapes.is_array(term) else self.plain(term)

    def _unknown(self, name: str, template: str, args: Sequence[Term]) -> Term:
        return self.glossary.term("entry", name, list(map(self._slot, args)), Entry(template, nature="word"))

    def _symbol(self, term: Term) -> Term:
        nature = self.shapes.nature(term)
        if nature == "transpose":
            return self.plain(term.left)
        if nature == "trace" and self.shapes.is_array(term.left):
            return self.words.trace(self.array(term.left))
        if nature.startswith(("euclidean", "weighted")) and not self.is_general_norm(term):
            return self._euclidean(term, self._geometry(term))
        arrays = [self.shapes.is_array(arg) for arg in term.args]
        if term.op == "apply" and not self.shapes.is_array(term):
            if args := self._as_value(term):
                return self._unknown("value", f"{{#}}({', '.join('#' * (len(args) - 1))})", args)
            signature = self._signatures.setdefault(Symbol.of(term), arrays)
            if all(arg is ZERO or has == wanted for arg, has, wanted in zip(term.args, arrays, signature)):
                return rebuilt(term, map(self.value, term.args))
        slots = list(map(self._slot, term.args))
        if term.op != "apply":
            return rebuilt(term, slots)
        entry = self.glossary.entry(term)
        return self.glossary.term("entry", term.name, slots, entry._replace(template=entry.template or term.name))

    def _as_value(self, term: Term) -> Sequence[Term]:
        """The function and its arguments, if the function is also an object, as f is in D_f or under sup_f.

        Whatever is then put for f is put for it in f(x) too.
        """
        entry = self.glossary.entry(term)
        if entry.nature == "value":
            return term.args
        name = f"{entry.letter}_own" if entry.letter in RESERVED else entry.letter
        if (
            name not in self._variables
            or entry.subscripts
            or not re.fullmatch(r"[^_^]*[(\[][#0-9, ]+[)\]]", entry.template)
        ):
            return ()
        is_bound = term.name.endswith("_at")
        return (
            ()
            if is_bound and term.right is not variable(name)
            else (variable(name), *term.args[: -1 if is_bound else None])
        )

    def _euclidean(self, term: Term, geometry: tuple[str, tuple[Term, ...]] | str) -> Term:
        is_norm = term.op == "norm" or self.shapes.nature(term).endswith("norm")
        args = term.args[: 2 - is_norm]
        if not any(map(self.shapes.is_array, args)):
            if self.shapes.nature(term).startswith("weighted"):
                raise ReadError("this norm of a number need not be its absolute value")
            return call("abs", self.plain(args[0])) if is_norm else self.plain(args[0]) * self.plain(args[1])
        is_matrix = self.shapes.of(args[0]) == MATRIX
        if is_matrix and term.op == "norm":
            return self.glossary.term("apply", "norm_2", [self.array(args[0])], Entry("\\|#\\|_2", nature="word"))
        vectors = [
            self.array(arg.left if self.shapes.of(arg) == ROW and self.shapes.is_transpose(arg) else arg)
            for arg in args
        ]
        if geometry != self.euclid and not (is_matrix and (geometry == _EUCLID or geometry[0] == "F")):
            vectors = self._measured(term, geometry, vectors)
        if is_norm:
            return call("norm", vectors[0])
        return call("dot", *vectors) if is_matrix else self.words.inner(*vectors)

    def _measured(self, term: Term, geometry: tuple[str, tuple[Term, ...]] | str, vectors: list[Term]) -> list[Term]:
        """Any other inner product is Euclid's, after a linear map."""
        if isinstance(geometry, str):
            raise ReadError("its norm may be another than the link's")
        if self.shapes.nature(term) == "weighted dot":
            return [vectors[0], self.words.product(self.array(term.right), vectors[1])]
        root = self._unknown(f"root_{geometry[0]}", "R" + "_{#}" * bool(geometry[1]), geometry[1])
        return [self.words.product(self._noted(root, MATRIX), vector) for vector in vectors]

    # Arrays

    def _noted(self, term: Term, shape: str | None, is_symmetric: bool = False) -> Term:
        if term.op in SYMBOLS:
            self._vectors.add(Symbol.of(term))
        return self.words.note(term, shape != MATRIX, is_symmetric and shape == MATRIX)

    def array(self, term: Term) -> Term:
        shape = self.shapes.of(term)
        if term is ZERO:
            return term
        if shape is None or shape == NUMBER:
            raise ReadError(
                f"{show(term)[:60]} is read as a number, and is added to or equated with a vector or a matrix"
            )
        match term.op:
            case "add" | "sub":
                return rebuilt(term, (self._summand(arg, shape) for arg in term.args))
            case "neg":
                return -self.array(term.argument)
            case "div":
                return self.array(term.left) / self.plain(term.right)
            case "mul":
                return self._product(factors_of(term), is_number=False)
            case "pow":
                return self._power(term, shape)
            case "E":
                return self._noted(rebuilt(term, (self.array(term.left), *map(self.plain, term.args[1:]))), shape)
            case "grad":
                self._signatures.setdefault(Symbol(term.name, "apply", 1), [True])
                return self._noted(rebuilt(term, [self.array(term.argument)]), shape)
            case _ if term.op in LINEAR_BINDERS:
                return self._binder(term, self.array)
            case "prod":
                factors = self._binder(bind("tuple", term.index, term.domain, term.body), self.array)
                return self._noted(
                    self.glossary.term("entry", "product", [factors], Entry("\\prod #", nature="word")), shape
                )
            case _ if term.op in OF_MATRICES:
                return self._noted(self._unknown(f"{term.op}_of", f"\\operatorname{{{term.op}}}(#)", term.args), shape)
        if self.shapes.is_transpose(term):
            return self.words.transpose(self.array(term.left))
        entry = self.glossary.entry(term)
        is_symmetric = (
            entry.nature == MATRIX or self.shapes.letters.is_symmetric(entry.letter) or self._is_identity(term)
        )
        return self._noted(self._symbol(term), shape, is_symmetric)

    def _summand(self, term: Term, shape: str) -> Term:
        """A number that is added to a matrix is a multiple of the identity."""
        if shape == MATRIX and term is not ZERO and not self.shapes.is_array(term):
            return self.plain(term) * self.words.term_of(())
        return self.array(term)

    def _power(self, term: Term, shape: str) -> Term:
        exponent, is_inverse = term.exponent, term.exponent.op == "neg"
        count = exponent.argument if is_inverse else exponent
        if shape == MATRIX and count.op == "number" and count.value.q == 1 and 0 < count.value <= _HIGHEST_POWER:
            base = self.words.inverse(self.array(term.base)) if is_inverse else self.array(term.base)
            return reduce(self.words.product, [base] * int(count.value.p))
        if shape == MATRIX and exponent is variable("T"):
            return self.words.transpose(self.array(term.base))
        return self._noted(self._unknown("power", "{#}^{#}", term.args), shape)

    def _product(self, factors: Sequence[Term], is_number: bool) -> Term:
        """Numbers commute with everything, and x^T A y is one."""
        numbers, arrays = list[Term](), list[Term]()
        for factor in factors:
            while factor.op == "div" and self.shapes.is_array(factor):
                numbers.append(ONE / self.plain(factor.right))
                factor = factor.left
            shapes = list(map(self.shapes.of, arrays))
            if not self.shapes.is_array(factor):
                numbers.append(self.plain(factor))
            elif arrays and (arrays[-1] is factor**-ONE or factor is arrays[-1] ** -ONE):
                arrays.pop()
            elif self.shapes.of(factor) == VECTOR and ROW in shapes and VECTOR not in shapes[shapes.index(ROW) :]:
                start = shapes.index(ROW)
                numbers.append(self._quadratic(arrays[start], [*arrays[start + 1 :], factor]))
                del arrays[start:]
            else:
                arrays.append(factor)
        if is_number:
            return _multiplied(numbers)
        arrays = [factor for factor in arrays if not self._is_identity(factor)] or arrays[:1]
        whole = reduce(self.words.product, map(self.array, arrays)) if arrays else self.words.term_of(())
        return -whole if numbers == [-ONE] else _multiplied(numbers) * whole if numbers else whole

    def _quadratic(self, row: Term, rest: Sequence[Term]) -> Term:
        if self.euclid != _EUCLID:
            raise ReadError("its inner product may be another than the link's")
        column = self.array(row.left) if self.shapes.is_transpose(row) else self.words.transpose(self.array(row))
        others = [self.array(factor) for factor in rest if not self._is_identity(factor)]
        return self.words.inner(column, reduce(lambda right, left: self.words.product(left, right), reversed(others)))


def _multiplied(numbers: Sequence[Term]) -> Term:
    if numbers[1:] and numbers[0] is -ONE:
        numbers = [-numbers[1], *numbers[2:]]
    return reduce(Term.__mul__, numbers)
