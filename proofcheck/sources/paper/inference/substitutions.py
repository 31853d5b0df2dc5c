"""Steps that a word hides from the provers, since it is only an unknown function of its letters."""

from collections.abc import Iterator

from proofcheck.kernel.language.terms import ONE, ZERO, Term, call, rebuilt, relation
from proofcheck.sources.paper.notation.glossary import Entry, Symbol
from proofcheck.sources.symbols import replaced

from .shapes import MATRIX, VECTOR, Shapes
from .walks import factors_of, parts_of

_USUALLY_RANDOM = ("X", "Y", "Z", "W")


def products_in(term: Term, shapes: Shapes) -> Iterator[Term]:
    """The largest parts that will be expanded to words."""
    arrays = [factor for factor in factors_of(term) if shapes.is_array(factor)] if term.op == "mul" else []
    has_words = any(shapes.of(part) == MATRIX for part in parts_of(term) if part.sort == "r")
    if has_words and (arrays[1:] or term.op == "dot" or shapes.nature(term) == "trace" or shapes.is_transpose(term)):
        yield term
    elif has_words:
        yield from (product for arg in term.args for product in products_in(arg, shapes))


def with_equation(product: Term, equation: Term, shapes: Shapes) -> Term | None:
    """What an equation for one of its letters says of a product: from y = a + b, that Ay = A(a + b)."""
    if equation.op != "chain" or equation.signs != ("==",) or not shapes.is_array(letter := equation.left):
        return None
    is_symbol = letter.op in ("variable", "entry", "apply", "grad") and letter not in parts_of(equation.right)
    binds = {part.index for part in parts_of(product) if part.operator.binds}
    if not is_symbol or letter not in parts_of(product) or not binds.isdisjoint(equation.free):
        return None
    return relation(product, "==", replaced(product, {letter: equation.right}))


def with_means_outside(term: Term, shapes: Shapes) -> Term:
    """A E[x] as E[A x], and tr E[A] as E[tr A]. What stands outside every mean, and is not said to vary, is fixed."""
    if term.op == "E" or not any(part.op == "E" for part in parts_of(term)):
        return term
    term = rebuilt(term, (with_means_outside(arg, shapes) for arg in term.args))
    means = [arg for arg in term.args if arg.op == "E" and len(arg.args) == 1 and shapes.is_array(arg)]
    is_product = term.op == "mul" and all(map(shapes.is_array, term.args))
    is_linear = is_product or shapes.is_transpose(term) or shapes.nature(term) == "trace"
    if len(means) != 1 or not is_linear or any(_may_vary(arg, shapes) for arg in term.args if arg is not means[0]):
        return term
    return call("E", rebuilt(term, (arg.left if arg is means[0] else arg for arg in term.args)))


def with_ones(equation: Term, shapes: Shapes) -> Term:
    """A numeral that is added to a side of an equation between vectors is that multiple of some vector of ones."""
    if equation.label != ("==",) or VECTOR not in map(shapes.of, equation.args):
        return equation

    def widened(term: Term) -> Term:
        if term.op in ("add", "sub"):
            return rebuilt(term, map(widened, term.args))
        if term.op != "number" or term is ZERO:
            return term
        ones = shapes.glossary.term("entry", "ones", [], Entry("\\mathbf{1}", nature="word"))
        shapes.known[Symbol.of(ones)] = VECTOR
        return ones if term is ONE else term * ones

    return rebuilt(equation, (widened(side) if side.args else side for side in equation.args))


def _may_vary(term: Term, shapes: Shapes) -> bool:
    for part in parts_of(term):
        letter = shapes.glossary.entry(part).letter if part.op in ("variable", "entry") else ""
        if part.op == "E" or letter in _USUALLY_RANDOM or letter and shapes.letters.is_random(letter, bool(part.args)):
            return True
    return False
