"""Making a symbol depend on an index that its notation does not show."""

from collections.abc import Callable, Collection

from proofcheck.kernel.language.terms import Term, is_binder, rebuilt, variable
from proofcheck.syntax.vocabulary import set_of

from .glossary import Entry, Glossary

MOMENTS = frozenset({"E", "P", "Var", "Cov", "H", "I"})
SYMBOLS = frozenset({"variable", "entry", "apply"})
OUTCOME = "outcome"  # the index of a mean that names none

# The letters that stand for fixed numbers far more often than for anything that varies.
_PARAMETERS = set_of(
    "a b c d h i j k m n p q r s t B C D G K L M N T alpha beta gamma delta epsilon eta kappa lambda mu nu rho sigma"
)
_OFTEN_FUNCTIONS = set_of("h p q r rho")  # under an integral
_FIXED_FAMILIES = set_of("c C mu lambda Delta")


def is_parameter(glossary: Glossary, symbol: Term) -> bool:
    """Whether a symbol of which nothing is said is the same at every outcome: eta and x^* are; eta_t may not be."""
    letter = glossary.entry(symbol).letter
    if letter.endswith("_star"):
        return True
    if symbol.op == "entry":  # mu_a is a mean, but mu_t may be an estimate
        return letter in _FIXED_FAMILIES and symbol.free.isdisjoint("tkns")
    return symbol.op == "variable" and letter.removesuffix("_prime") in _PARAMETERS


def is_constant(glossary: Glossary, symbol: Term) -> bool:
    """Whether it is also the same at every point of an integral."""
    return is_parameter(glossary, symbol) and symbol.name not in _OFTEN_FUNCTIONS


def depending_on(glossary: Glossary, body: Term, index: str, written: Term | None = None) -> Term:
    """Under a binder over f, f(x) and f_i vary with f. Under one over the `written` x_1, so does an atom with an x."""
    letter = variable(written.name) if written is not None and written.op != "variable" else None

    def varies(symbol: Term) -> bool:
        entry = glossary.entry(symbol)
        if letter is not None:
            return letter in symbol.args
        return symbol.op != "variable" and index in (symbol.name, entry.letter, f"{entry.letter}_own")

    return with_index(glossary, body, index, varies)


def with_hidden_index(
    glossary: Glossary, body: Term, index: str, outer: Collection[str], estimates: bool = False
) -> Term:
    """If the body does not show its index, then whatever is no plain constant may vary with it.

    If it does, `estimates` such as theta_hat still may. The `outer` indices never do.
    """

    def is_free(symbol: Term) -> bool:
        return symbol.op != "variable" or symbol.name not in outer

    if index in body.free:
        return with_index(glossary, body, index, lambda it: estimates and is_free(it) and "_hat" in it.name)
    return with_index(glossary, body, index, lambda it: is_free(it) and not is_constant(glossary, it))


def with_index(glossary: Glossary, term: Term, index: str, varies: Callable[[Term], bool]) -> Term:
    """With one more index on each free symbol that varies. Such a symbol is no longer the one of its old name."""

    def walk(part: Term, bound: frozenset[str]) -> Term:
        if is_binder(part):
            return rebuilt(part, (walk(part.domain, bound), walk(part.body, bound | {part.index})))
        args = [walk(arg, bound) for arg in part.args]
        if part.op == "grad" and varies(Term("apply", part.args, part.name)):
            gradient = Entry(f"\\nabla {part.name}(#1)", nature="vector")
            return _indexed(glossary, f"grad_{part.name}", "apply", gradient, args, index)
        if part.op not in SYMBOLS or part.op == "variable" and part.name in bound or not varies(part):
            return rebuilt(part, args)
        if (entry := glossary.entry(part)).nature in ("transpose", "trace", "norm", "inner", "law", "operation"):
            return rebuilt(part, args)
        return _indexed(glossary, part.name, part.op, entry._replace(template=entry.template or part.name), args, index)

    return walk(term, frozenset({index}))


def _indexed(glossary: Glossary, name: str, op: str, entry: Entry, args: list[Term], index: str) -> Term:
    return glossary.term("apply" if op == "apply" else "entry", f"{name}_at", [*args, variable(index)], entry)
