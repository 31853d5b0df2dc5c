"""Means with a subscript. Each subscript names a law of its own; a link with only one is read with that as its E."""

from collections.abc import Hashable, Iterator

from proofcheck.kernel.language.terms import (
    ONE,
    ZERO,
    Term,
    bind,
    call,
    fold,
    fresh,
    is_binder,
    rebuilt,
    relation,
    substitute,
    variable,
)
from proofcheck.sources.occurrences import occurrences
from proofcheck.sources.paper.notation.dependence import OUTCOME, is_parameter, with_hidden_index, with_index
from proofcheck.sources.paper.notation.glossary import Entry, Glossary
from proofcheck.syntax import ReadError
from proofcheck.syntax.vocabulary import set_of

from .walks import Formula, parts, throughout

_MEANS = ("E", "P", "Var", "Cov")
_PLAIN = "plain"
_DRAWN = set_of("x y z w i j X Y Z W S U V xi zeta sigma epsilon omega")  # under an E, the others may name a law


def as_quotients(term: Term) -> Term:
    """E(f | A) as E(f*ind(A))/P(A). The language takes it so only if f is plainly defined outside A."""

    def visit(part: Term, args: list[Term]) -> Term:
        if part.op not in ("E", "P") or args[-1].op != "group" or (event := args[-1].left).sort != "c":
            return rebuilt(part, args)
        both = call("P", call("and", args[0], event)) if part.op == "P" else call("E", args[0] * call("ind", event))
        return both / call("P", event)

    return fold(term, visit)


class Means:
    def __init__(self, glossary: Glossary, link: Formula) -> None:
        self.glossary = glossary
        laws = list(self._laws(link[0]))
        is_one = len({law for law, _ in laws}) == 1 and all(is_fixed for _, is_fixed in laws)
        self.main: Hashable = laws[0][0] if is_one else _PLAIN
        self.fixed = self.main.free if isinstance(self.main, Term) else frozenset[str]()  # the law's own variables
        self.drawn: Term | None = None  # the random variable that has the main law, if a subscript names one
        self._taken = link[0].free

    def _laws(
        self, term: Term, bound: frozenset[str] = frozenset(), is_drawn: bool = False
    ) -> Iterator[tuple[Hashable, bool]]:
        """That of each mean, and whether it could be the plain one: it is the same at each use, and draws but once."""
        if self._is_marked(term):
            law = self._law_of(term)
            yield law, law.free.isdisjoint(bound)
            inner = term.left.args
        elif term.op == "integral" and self._is_law(term.domain):
            yield term.domain, term.domain.free.isdisjoint(bound) and not is_drawn
            inner, is_drawn = (term.body,), True
        else:
            yield from [(_PLAIN, True)] * (term.op in _MEANS)
            inner = term.args
        for arg in inner:
            yield from self._laws(arg, bound | {term.index} if is_binder(term) else bound, is_drawn)

    def _is_marked(self, term: Term) -> bool:
        return term.op == "apply" and self.glossary.entry(term).nature == "law"

    def _is_law(self, domain: Term) -> bool:
        return domain.op == "space" and self.glossary.entry(domain).nature == "law"

    def _law_of(self, marked: Term) -> Term:
        template = self.glossary.entry(marked).template.removeprefix("#1{}_") if marked.name != "at_time" else "#"
        return self.glossary.term("space", marked.name, marked.args[1:], Entry(f"P_{template}", nature="law"))

    def resolved(self, term: Term, bound: frozenset[str] = frozenset()) -> Term:
        """With no mark left."""
        if self._is_marked(term):
            law = self._law_of(term)
            if law is not self.main and not self._is_partial(term):
                return self._integral(term.left, law, bound)
            mean = rebuilt(term.left, (self.resolved(arg, bound) for arg in term.left.args))
            return mean if law is self.main or mean.right.op == "group" else self._conditional(mean, term, bound)
        if term.op in _MEANS and self.main != _PLAIN:
            raise ReadError("its mean may be under another law than the link's")
        if not is_binder(term):
            return rebuilt(term, (self.resolved(arg, bound) for arg in term.args))
        body = self.resolved(term.body, bound | {term.index})
        if term.op == "integral" and term.domain is self.main:
            self.drawn = self.drawn or variable(fresh(term.index, self._taken))
            body = substitute(body, {term.index: self.drawn})
            return call("P", body.argument) if body.op == "ind" else call("E", body)
        if term.op == "integral" and self._is_law(term.domain):
            body = with_hidden_index(self.glossary, body, term.index, bound, estimates=True)
        return rebuilt(term, (self.resolved(term.domain, bound), body))

    def _is_partial(self, marked: Term) -> bool:
        """Whether it is over some of what is random, as E_t and E_xi f(x, xi) are, and not under another law."""
        inside = {
            "xi",
            "xi_bf",
            "zeta",
            *(part.name for part in parts((marked.left,)) if part.op in ("variable", "entry")),
        }
        drawn = marked.args[1:2]
        return marked.name == "at_time" or any(
            it.name in inside and it.name.partition("_")[0] in _DRAWN for it in drawn
        )

    def _conditional(self, mean: Term, marked: Term, bound: frozenset[str]) -> Term:
        """Such a mean is given all the rest."""
        if marked.name == "at_time":
            known = self.glossary.term("entry", "History", marked.args[1:], Entry("\\mathcal{F}_{#}", "F_cal"))
        elif bound.isdisjoint(name for arg in marked.args[1:] for name in arg.free):
            subscript = self.glossary.entry(marked).template.removeprefix("#1{}_")
            known = self.glossary.term("entry", "Rest", [ZERO], Entry(f"\\neg{subscript}", "F_cal"))
        else:
            return self._integral(mean, self._law_of(marked), bound)
        return call(mean.op, *mean.args, call("group", known))

    def _integral(self, mean: Term, law: Term, bound: frozenset[str]) -> Term:
        """Under a law that is not the main one, whatever may vary is a function of a point."""
        if mean.op == "Var" and not mean.args[1:]:
            square, first = (self._integral(call("E", it), law, bound) for it in (mean.left**2, mean.left))
            return square - first**2
        if mean.op not in ("E", "P") or mean.args[1:]:
            raise ReadError("a covariance or a conditional mean is not read beside means under other laws")
        index = fresh(OUTCOME, bound)
        body = self.resolved(call("ind", mean.left) if mean.op == "P" else mean.left, bound | {index})

        def varies(symbol: Term) -> bool:
            is_drawn = symbol.op == "variable" and symbol in law.args[:1] and symbol.name not in bound
            return is_drawn or not (
                is_parameter(self.glossary, symbol) or symbol.op == "variable" and symbol.name in bound
            )

        return bind("integral", index, law, with_index(self.glossary, body, index, varies))

    def masses(self, claim: Term) -> list[Term]:
        """That each law of a resolved claim has mass 1."""
        return [
            throughout(binders, relation(bind("integral", part.index, part.domain, ONE), "==", ONE))
            for part, binders in occurrences(claim)
            if part.op == "integral" and self._is_law(part.domain)
        ]

    def are_in(self, formula: Formula) -> bool:
        return any(
            part.op in _MEANS or part.op in ("apply", "space") and self.glossary.entry(part).nature == "law"
            for part in parts(formula)
        )
