"""The language gives a kind to a name. So x the vector, x[i] its entry and x(t) need a name each."""

from collections.abc import Iterable, Mapping

from proofcheck.kernel.language.operators import KINDS, OPERATORS
from proofcheck.kernel.language.subscripts import has_subscript
from proofcheck.kernel.language.terms import Term, bind, fresh, is_binder, substitute, variable
from proofcheck.kernel.translation.vectors import PROPERTIES
from proofcheck.sources.paper.notation.dependence import SYMBOLS
from proofcheck.sources.paper.notation.glossary import Glossary, Symbol

from .walks import Formula, parts, symbols, symbols_of

_SUFFIXES = {"variable": "_val", "entry": "_sub", "apply": "_of", "space": "_set"}
_MEASURES = ("mu", "nu", "xi", "rho", "kappa", "zeta", "p", "q", "P", "Q")
_RANKS = {"variable": 0, "apply": 1, "entry": 2, "space": 3}


def _without_false_subscripts(name: str, indices: set[str], free: set[str]) -> str:
    """Under a sum over h, the kernel would take the hat of x_hat for a subscript with an h in it."""
    if "_" not in name or not any(has_subscript(name, index, {*"ijkt", *indices}, free) for index in indices):
        return name
    stem, *pieces = name.split("_")
    return stem + "".join(piece[:1].upper() + piece[1:] for piece in pieces)


class Names:
    def __init__(self, glossary: Glossary, formulas: list[Formula], kinds: Mapping[Symbol, set[str]]) -> None:
        """The first formula is the link, whose symbols keep their names if any do."""
        self.glossary = glossary
        mine, everything = symbols(formulas[0]), frozenset[Symbol]().union(*map(symbols, formulas))
        free = {name for formula in formulas for term in formula for name in term.free}
        built_in = {part.operator.spelled or part.op for formula in formulas for part in parts(formula)}
        indices = {part.index for formula in formulas for part in parts(formula) if is_binder(part)}
        self.names: dict[Symbol, str] = {}
        self.kinds: dict[str, frozenset[str]] = {}
        for symbol in sorted(everything, key=lambda it: (it not in mine, _RANKS[it.op], it.arity, it.name)):
            if symbol.op == "variable" and symbol.name not in free:
                continue
            its = frozenset(kinds.get(symbol, ()) if symbol.op != "space" else ()) | (
                {"function"} if symbol.op == "apply" else set()
            )
            name = _without_false_subscripts(symbol.name, indices, free) if symbol.op != "apply" else symbol.name
            is_taken = self.kinds.get(name, its) != its or "function" in self.kinds.get(name, ())
            if is_taken or symbol.op == "apply" and name in OPERATORS and name in built_in:
                name = fresh(name + _SUFFIXES[symbol.op], {*self.kinds, *(other.name for other in everything)})
            self.names[symbol], self.kinds[name] = name, its
        self._indices: dict[str, str] = {}  # the old name of each index that was given a new one

    def renamed(self, term: Term, bound: frozenset[str] = frozenset()) -> Term:
        if is_binder(term):
            index, body = term.index, term.body
            if self.kinds.get(index):
                index = fresh(index, {*self.kinds, *body.free})
                body = substitute(body, {term.index: variable(index)})
                self._indices[index] = term.index
            return bind(term.op, index, self.renamed(term.domain, bound), self.renamed(body, bound | {index}))
        label = term.label
        if term.op in ("grad", *PROPERTIES):
            label = self.names[Symbol(term.name, "apply", 1)]
        elif (term.op in SYMBOLS or term.op == "space") and not (term.op == "variable" and label in bound):
            label = self.names[Symbol.of(term)]
        return Term(term.op, tuple([self.renamed(arg, bound) for arg in term.args]), label)

    def declarations(self, formula: Formula) -> list[Term]:
        """Of a formula that has not been renamed."""
        free = {name for term in formula for name in term.free}
        used = [it for it in symbols(formula) if it in self.names and (it.op != "variable" or it.name in free)]
        names = sorted({self.names[symbol] for symbol in used})
        return [Term(kind, (), name) for name in names for kind in KINDS if kind in self.kinds[name]]

    def general(self, names: Iterable[str], formula: Formula) -> tuple[str, ...]:
        """A name stands for the variable, if there is one, and otherwise for each family or function."""
        found, present = [], [symbol for symbol in symbols(formula) if symbol in self.names]
        for name in names:
            if (plain := Symbol(name, "variable", 0)) not in present:
                found += [self.names[it] for it in present if it.name == name]
            elif not any(self._is_part_of(other, plain) for other in present):
                found.append(self.names[plain])
        return tuple(sorted(set(found)))

    def _is_part_of(self, symbol: Symbol, whole: Symbol) -> bool:
        """As the entry x_i is of the vector x, and mu_E of mu: it would not change with it. The iterate x_t is not."""
        entry = self.glossary.entries.get(symbol)
        if symbol == whole or not entry or entry.letter != whole.name:
            return False
        is_alike = self.kinds[self.names[symbol]] == self.kinds[self.names[whole]]
        return not (symbol.op == "entry" and is_alike and whole.name not in _MEASURES)

    def spelling(self, formulas: Iterable[Formula]) -> dict[str, str]:
        """The author's LaTeX for each name, and for `name/n` that of its use with n indices or arguments."""
        found = {}
        for symbol in sorted({it for formula in formulas for term in formula for it in symbols_of(term)}):
            name, entry = self.names.get(symbol, symbol.name), self.glossary.entries.get(symbol)
            if entry and symbol.arity and symbol.op != "space":
                found[f"{name}/{symbol.arity}"] = entry.template
                if symbol.op == "apply" and symbol.arity == 1 and entry.template.endswith("(#1)"):
                    found.setdefault(name, entry.template.removesuffix("(#1)"))
            elif entry and "#" not in entry.template:
                found[name] = entry.template
        return found | {new: found[old] for new, old in self._indices.items() if old in found}
