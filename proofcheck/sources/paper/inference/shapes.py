"""Which symbols are numbers, which are vectors and which are matrices: by their use first, and then by the text."""

from collections.abc import Iterable, Iterator, Sequence

from proofcheck.kernel.language.terms import ONE, ZERO, Term, variable
from proofcheck.sources.paper.notation.dependence import SYMBOLS
from proofcheck.sources.paper.notation.glossary import Glossary, Symbol
from proofcheck.sources.paper.usage import Letters

from .walks import Formula, factors_of, parts

NUMBER, VECTOR, ROW, MATRIX = "number", "vector", "row", "matrix"
ARRAYS = (VECTOR, ROW, MATRIX)
LINEAR_BINDERS = ("sum", "integral", "series", "limit")
_ARITHMETIC = ("number", "add", "sub", "neg", "mul", "div", "pow", "abs", "exp", "min", "max")
_OF_A_MATRIX = ("det", "logdet", "rank", "lambda_max", "lambda_min", "sigma_max", "sigma_min")
_FLIPPED = {VECTOR: ROW, ROW: VECTOR}
_SAID = {"a vector": VECTOR, "a matrix": MATRIX, "an operator": MATRIX}
OF_MATRICES = ("exp", "ln", "sqrt")
_COEFFICIENTS = frozenset({"alpha", "beta", "gamma", "delta", "epsilon", "eta", "lambda", "rho", "tau", "c", "t", "n"})


def _operands(term: Term) -> Iterator[Term]:
    """The symbols that are no indices or arguments of others."""
    if term.op in SYMBOLS and term.name not in ("transpose", "trace"):
        yield term
    else:
        yield from (symbol for arg in term.args for symbol in _operands(arg))


class Shapes:
    """A shape is None while nothing is known of it. What is never known to be anything else is a number."""

    def __init__(self, glossary: Glossary, letters: Letters) -> None:
        self.glossary, self.letters = glossary, letters
        self.known: dict[Symbol, str] = {}
        self._shapes: dict[Term, str | None] = {}

    def infer(self, link: Formula, others: Sequence[Formula], vectors: Iterable[str]) -> None:
        """The link's own evidence comes first: a fact may be about another use of a letter."""
        mine, everything = list(parts(link)), list(dict.fromkeys(part for it in (link, *others) for part in parts(it)))
        names, operands = set(vectors), {it for formula in (link, *others) for it in _operands(formula[0])}
        # The text is no guide to a link that is plainly about numbers, as one with a norm is.
        is_plain = not any(part.op not in _ARITHMETIC and self.of(part) == NUMBER for part in mine if part.sort == "r")
        for part in mine:
            if part.operator.binds and part.domain.op in ("range", "onwards"):
                self._set(variable(part.index), NUMBER)
        firm = set(_operands(link[0])) if is_plain else set()
        for part in everything:
            if part.op in SYMBOLS and (shape := VECTOR if part.name in names else self._firm(part, part in firm)):
                self._set(part, shape)
        for symbol in (it for part in everything if part.op in OF_MATRICES for it in _operands(part)):
            if self._likely(symbol) == MATRIX and self.letters.is_recent(self.glossary.entry(symbol).letter):
                self._set(symbol, MATRIX)  # it has a logarithm and a root too
        for group in (mine, everything):
            self._spread(group)
            for part in group:
                self._note_numbers(part)
        for part in everything:
            if part.op in SYMBOLS and (part in operands or "_bf" in part.name) and (shape := self._likely(part)):
                self._set(part, shape)
        for part in everything:
            self._note_products(part)
        for group in (mine, everything):
            self._spread(group, guessing=True)
        if any(shape != NUMBER for shape in self.known.values()):
            for part in everything:
                self._note_numbers(part)

    # What a term is

    def of(self, term: Term) -> str | None:
        if term not in self._shapes:
            self._shapes[term] = self._of(term)
        return self._shapes[term]

    def is_array(self, term: Term) -> bool:
        return self.of(term) in ARRAYS

    def nature(self, term: Term) -> str:
        return self.glossary.entry(term).nature if term.op in SYMBOLS else ""

    def is_transpose(self, term: Term) -> bool:
        """A star on an array is one too."""
        nature = self.nature(term)
        return nature == "transpose" or nature == "adjoint" and self.is_array(term.left)

    def _of(self, term: Term) -> str | None:
        match term.op:
            case "variable" | "entry" | "apply":
                return self._of_symbol(term)
            case "grad":
                return NUMBER if self.of(term.argument) == NUMBER else VECTOR
            case "add" | "sub":
                shapes = [self.of(arg) for arg in term.args]
                return next((shape for shape in (MATRIX, VECTOR, ROW, NUMBER) if shape in shapes), None)
            case "neg" | "E" | "div" | "pow":
                return self.of(term.left)
            case "mul":
                return self._of_product(factors_of(term))
            case _ if term.op in LINEAR_BINDERS or term.op == "prod":
                return self.of(term.body)
            case _ if term.op in OF_MATRICES and self.of(term.argument) == MATRIX:
                return MATRIX
        return None if term is ZERO else NUMBER

    def _of_symbol(self, term: Term) -> str | None:
        nature = self.nature(term)
        if self.is_transpose(term):
            return _FLIPPED.get(shape := self.of(term.left) or "", shape) or None
        if nature.endswith((" norm", " dot")) or nature == "trace":
            return NUMBER
        return self.known.get(Symbol.of(term))

    def _of_product(self, factors: Sequence[Term]) -> str | None:
        shapes = [self.of(factor) for factor in factors]
        left: list[str] = []
        for shape in shapes:
            if shape == VECTOR and ROW in left and VECTOR not in left[left.index(ROW) :]:
                del left[left.index(ROW) :]
            elif shape in ARRAYS:
                left.append(shape or "")
        if not left:
            return NUMBER if None not in shapes or ROW in shapes else None
        if left[0] == ROW:
            return None if None in shapes[shapes.index(ROW) :] else ROW
        return VECTOR if left[-1] == VECTOR else MATRIX

    # What the text says

    def _said(self, term: Term) -> str | None:
        letter = self.glossary.entry(term).letter
        kind = self.letters.kind(letter) if letter else ""
        if kind == "an operator" and term.op == "apply":  # this is its value
            return None
        if "_bf" in letter and kind in _SAID:
            return MATRIX if letter[0].isupper() and (kind != "a vector" or not self._is_random(term)) else VECTOR
        return _SAID.get(kind)

    def _is_random(self, term: Term) -> bool:
        return self.letters.is_random(self.glossary.entry(term).letter, term.op == "entry")

    def _firm(self, term: Term, trusts_the_text: bool) -> str | None:
        """What no use can overrule."""
        entry = self.glossary.entry(term)
        if entry.nature in (NUMBER, VECTOR, MATRIX):
            return entry.nature
        if self.letters.given.get(entry.letter) in (NUMBER, VECTOR, MATRIX):
            return self.letters.given[entry.letter]
        is_plain = term.op == "variable" and term.name == entry.letter
        is_firm = "_bf" in term.name or trusts_the_text and self.letters.is_recent(term.name)
        return self._said(term) if is_plain and is_firm else None

    def _likely(self, term: Term) -> str | None:
        """x_i may be an entry of the vector x, and A_{ij} of the matrix A."""
        entry, said = self.glossary.entry(term), self._said(term)
        if said == VECTOR and term.op != "variable" and "_bf" not in entry.letter:
            return None
        return None if said == MATRIX and entry.subscripts > 1 and "_bf" not in entry.letter else said

    def _may_be_a_matrix(self, term: Term) -> bool:
        entry = self.glossary.entry(term)
        if entry.nature.endswith("perhaps a matrix") or self.letters.kind(entry.letter or "x").startswith("perhaps"):
            return True
        is_function = term.op == "apply" and len(entry.letter) == 1 and len(term.args) == 1
        return is_function and self.of(term.left) == MATRIX

    # What each use shows

    def _set(self, symbol: Term, shape: str) -> None:
        if Symbol.of(symbol) not in self.known:
            self.known[Symbol.of(symbol)] = shape
            self._shapes.clear()

    def _summands(self, term: Term) -> list[Term]:
        """The parts that have the shape of the whole."""
        if term.op in ("add", "sub"):
            return self._summands(term.left) + self._summands(term.right)
        if term.op in ("neg", "E", "div", "pow") or term.op in LINEAR_BINDERS:
            return self._summands(term.body if term.op in LINEAR_BINDERS else term.left)
        return [term]

    def _need_number(self, term: Term) -> None:
        for summand in self._summands(term):
            factors = factors_of(summand)
            arrays = [factor for factor in factors if self.is_array(factor)]
            if summand.op in SYMBOLS and not self.is_transpose(summand):
                self._set(summand, NUMBER)
            elif summand.op == "mul" and not arrays:
                for factor in factors:
                    self._need_number(factor)
            elif arrays[1:] and self.of(summand) != NUMBER and self.is_transpose(arrays[0]):
                self._narrow(arrays[0].left)
                self._narrow(arrays[-1])

    def _narrow(self, term: Term) -> None:
        """Where X^T Y is a number, these capitals are vectors."""
        for summand in self._summands(term):
            last = factors_of(summand)[-1]
            if last.op in SYMBOLS and self.known.get(Symbol.of(last)) == MATRIX and "_bf" not in last.name:
                self.known[Symbol.of(last)] = VECTOR
                self._shapes.clear()

    def _need_array(self, term: Term, shape: str, guessing: bool) -> None:
        """In a product, only a guess can tell which factor it is."""
        for summand in self._summands(term):
            if self.is_transpose(summand):
                self._need_array(summand.left, _FLIPPED.get(shape, shape), guessing)
            elif summand.op in SYMBOLS and self.of(summand) is None:
                self._set(summand, VECTOR if shape == ROW else shape)
            elif summand.op == "mul" and guessing and not any(map(self.is_array, factors := factors_of(summand))):
                unknown = [factor for factor in factors if self.of(factor) is None]
                likely = [factor for factor in unknown if not self._is_a_coefficient(factor)]
                likely += unknown[-1:] if likely and self._has_capital(likely[-1]) else []  # as in X beta
                for factor in (likely or unknown)[-1:]:
                    self._need_array(factor, shape, guessing)

    def _is_a_coefficient(self, term: Term) -> bool:
        names = [part.name.partition("_")[0] for part in self._summands(term) if part.op in SYMBOLS]
        return bool(names) and all(name in _COEFFICIENTS for name in names)

    def _need_its_own_array(self, term: Term, guessing: bool, is_matrix: bool = False) -> None:
        """Under a norm or a transpose, a symbol is a vector unless the text calls it a matrix."""
        symbols = [part for summand in self._summands(term) for part in factors_of(summand) if part.op in SYMBOLS]
        is_matrix |= self.of(term) == MATRIX or any(
            self._said(it) == MATRIX and self.of(it) is None for it in symbols[-1:]
        )
        is_matrix |= term.op == "pow" and term.exponent is -ONE
        self._need_array(term, MATRIX if is_matrix and self.of(term) != VECTOR else VECTOR, guessing)

    def _spread(self, group: Sequence[Term], guessing: bool = False) -> None:
        """From each array to what must be one too, until nothing more is learnt."""
        ends = {arg for part in group if part.op != "mul" for arg in part.args}
        wholes = [part for part in group if part.op != "mul" or part in ends]  # x^T A is only the start of x^T A x
        count = -1
        while count != len(self.known):
            count = len(self.known)
            for part in wholes:
                self._note_arrays(part, guessing)
            self._note_arguments([part for part in group if part.op in ("apply", "grad")], guessing)

    def _note_arrays(self, part: Term, guessing: bool) -> None:
        nature = self.nature(part)
        if nature == "trace" or part.op == "apply" and part.name in _OF_A_MATRIX and len(part.args) == 1:
            self._need_array(part.left, MATRIX, guessing)
        elif part.op in ("norm", "grad") or nature == "transpose" or nature.endswith(" norm"):
            is_matrix = nature == "transpose" and part.left.op == "variable" and self._has_capital(part.left)
            self._need_its_own_array(part.left, guessing, is_matrix)
        elif part.op == "dot" or nature.endswith(" dot"):
            for arg in part.args[:2]:
                self._need_its_own_array(arg, guessing)
        elif part.op in ("add", "sub") or part.op == "chain" and set(part.signs) <= {"==", "!="}:
            shapes = [shape for shape in map(self.of, part.args) if shape in ARRAYS]
            for arg in part.args if shapes else ():
                self._need_array(arg, shapes[0] or "", guessing)
        elif part.op == "mul":
            self._note_factors(factors_of(part), guessing)
        if nature.startswith("weighted"):
            self._need_array(part.right, MATRIX, guessing)

    def _note_factors(self, factors: Sequence[Term], guessing: bool) -> None:
        """A row needs a column after it, and a capital that multiplies an array is a matrix."""
        shapes = [self.of(factor) for factor in factors]
        if ROW in shapes and VECTOR not in shapes[(start := shapes.index(ROW)) :]:
            unknown = [factor for factor in factors[start:] if self.of(factor) is None]
            for factor in unknown[-1:] if guessing or len(unknown) == 1 else ():
                self._need_array(factor, VECTOR, guessing)
        elif guessing and MATRIX in shapes and shapes[-1] is None and shapes[-2] == MATRIX:
            self._need_array(factors[-1], MATRIX if self._has_capital(factors[-1]) else VECTOR, guessing)
        if guessing and any(shape in ARRAYS for shape in shapes):
            for factor in factors:
                if self.of(factor) is None and self._has_capital(factor):
                    self._need_array(factor, MATRIX, guessing)

    def _has_capital(self, term: Term) -> bool:
        is_fraction = term.op == "div"  # as in (L/2) x
        symbols = [factors_of(summand)[-1] for summand in self._summands(term)]
        return not is_fraction and any(
            it.op in SYMBOLS and (self.glossary.entry(it).letter[:1].isupper() or self._may_be_a_matrix(it))
            for it in symbols
        )

    def _note_arguments(self, values: Sequence[Term], guessing: bool) -> None:
        """A function takes the same kind of thing at each use."""
        uses: dict[tuple[str, int, int], list[Term]] = {}
        for value in values:
            for place, arg in enumerate(value.args if value.op == "grad" or self.glossary.entry(value).letter else ()):
                uses.setdefault((value.name, len(value.args), place), []).append(arg)
        for args in uses.values():
            shapes = [shape for shape in map(self.of, args) if shape]
            for arg in args if shapes and shapes[0] != NUMBER else ():
                self._need_array(arg, shapes[0], guessing)

    def _note_numbers(self, part: Term) -> None:
        needed: Sequence[Term] = ()
        if part.op in ("div", "pow"):
            needed = [part.right]
        elif part.op in ("chain", "add", "sub"):
            is_ordered = part.op == "chain" and not set(part.signs) <= {"==", "!="}
            shapes = [self.of(arg) for arg in part.args]
            needed = part.args if is_ordered or NUMBER in shapes and MATRIX not in shapes else ()
        elif part.op in ("range", "interval", "integer", "Var") or part.operator.is_function and part.op != "abs":
            needed = [arg for arg in part.args if arg.sort == "r"]
        for term in needed:
            self._need_number(term)

    def _note_products(self, part: Term) -> None:
        """Two symbols that may be matrices are, if they are multiplied and nothing shows them to be numbers."""
        factors = (
            factors_of(part) if part.op == "mul" else [part.base] * 2 if part.op == "pow" and part.base.args else []
        )
        doubtful = [
            [it for summand in self._summands(factor) for it in factors_of(summand) if it.op in SYMBOLS]
            for factor in factors
        ]
        doubtful = [
            [it for it in symbols if self.of(it) != NUMBER and self._may_be_a_matrix(it)] for symbols in doubtful
        ]
        if sum(map(bool, doubtful)) > 1 and len({it for symbols in doubtful for it in symbols}) > 1:
            for symbol in (it for symbols in doubtful for it in symbols):
                self._set(symbol, MATRIX)
