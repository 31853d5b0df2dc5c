"""Integrals over outcomes, back as means, probabilities, entropies and what is said of laws."""

from __future__ import annotations

from proofcheck.kernel.language.operators import LAW
from proofcheck.kernel.language.terms import (
    TWO,
    ZERO,
    Term,
    bind,
    call,
    entry,
    is_binder,
    rebuilt,
    substitute,
    subterms,
    variable,
)
from proofcheck.kernel.translation.core import Translation
from proofcheck.kernel.translation.names import RANDOM_KINDS
from proofcheck.kernel.translation.surroundings import OUTCOME, OUTCOMES

Given = tuple[Term, ...]  # what stands after a bar; nothing, for the whole space


def holds_almost_surely(folded: Term) -> bool:
    """Whether it is a condition for all outcomes, which names none."""
    return folded.op == "all" and folded.domain is OUTCOMES and folded.index not in folded.body.free


class Means:
    """Each place has one outcome, `here`, that goes without saying. Any other is written out, as in X[ω1]."""

    def __init__(self, translation: Translation) -> None:
        self.kinds = translation.kinds
        self.generated = {algebra.name: algebra for algebra in translation.core.generated}
        self.done: dict[tuple[Term, str], Term] = {}

    def folded(self, term: Term, here: str) -> Term:
        if (term, here) not in self.done:
            self.done[term, here] = self._binder(term, here) if is_binder(term) else self._plain(term, here)
        return self.done[term, here]

    def _plain(self, term: Term, here: str) -> Term:
        if not self.kinds.has(term, "event") and (name := self._symbol(term, here)):
            return name
        is_event = term.label in ((">",), ("<=",)) and term.right is ZERO and self.kinds.has(term.left, "event")
        if is_event and (event := self._symbol(term.left, here)):
            return call("occurs", event) if term.sign == ">" else call("not", call("occurs", event))
        if term.op in ("independent", "distributed"):
            values = [arg if arg.sort == LAW else self._variable(arg) for arg in term.args]
            return term if None in values else rebuilt(term, filter(None, values))
        return _shortened(rebuilt(term, (self.folded(arg, here) for arg in term.args)))

    def _symbol(self, term: Term, here: str) -> Term | None:
        """X[i] for X[i, ω]."""
        if term.op != "entry" or not self.kinds.has(term, *RANDOM_KINDS) or not _is_named(term.args[-1], here):
            return None
        indices = [self.folded(index, here) for index in term.args[:-1]]
        return entry(term.name, *indices) if indices else variable(term.name)

    def _inside(self, term: Term, outcome: str) -> Term | None:
        """The term as a random variable, if it can do without naming its outcome."""
        folded = self.folded(term, outcome)
        return None if outcome in folded.free else folded

    def _variable(self, mapping: Term) -> Term | None:
        is_plain = mapping.op == "mapping" and mapping.domain is OUTCOMES
        return self._inside(mapping.body, mapping.index) if is_plain else None

    def _given(self, law: Term, here: str) -> Given | None:
        if law is OUTCOMES:
            return ()
        if law.op != "space" or not law.args or not _is_named(law.args[-1], here):
            return None
        indices = law.args[:-1]
        if any(here in index.free for index in indices):
            return None
        if self.kinds.has(law, "filtration") and len(indices) == 1:
            return (entry(law.name, self.folded(indices[0], here)),)
        if (algebra := self.generated.get(law.name)) and len(indices) == len(algebra.parameters):
            at = dict(zip(algebra.parameters, indices)) | {OUTCOME.name: variable(here)}
            values = [self._inside(substitute(value, at), here) for value in algebra.variables]
            return None if None in values else tuple(filter(None, values))
        return None

    def _binder(self, binder: Term, here: str) -> Term:
        index, domain = binder.index, binder.domain
        if binder.op == "integral" and (mean := self._entropy(binder) or self._mean(binder, here)):
            return mean
        if binder.op == "all" and domain is OUTCOMES:
            if said := self._measurable(binder) or self._unaffected(binder):
                return said
            if body := self._inside(binder.body, index):
                return bind("all", index, domain, body)
        if binder.op == "independent_family" and (member := self._variable(binder.body)):
            return bind(binder.op, index, self.folded(domain, here), member)
        # Where an outcome is bound by name, none goes without saying: a reader could take it for that one.
        names_one = index == here or domain.op == "space" and index.startswith(OUTCOME.name)
        return bind(binder.op, index, self.folded(domain, here), self.folded(binder.body, "" if names_one else here))

    def _mean(self, integral: Term, here: str) -> Term | None:
        given = self._given(integral.domain, here)
        if given is None or (body := self._inside(integral.body, integral.index)) is None:
            return None
        return _mean(body, given)

    def _entropy(self, integral: Term) -> Term | None:
        """The mean of minus the logarithm of the chance that the variables take the values that they have."""
        body = integral.body
        if integral.domain is not OUTCOMES or body.op != "neg" or body.argument.op != "ln":
            return None
        chance = body.argument.argument
        if chance.op != "integral" or chance.domain is not OUTCOMES or chance.body.op != "ind":
            return None
        if (joint := self._agreeing(chance.body.argument, integral.index, chance.index)) is None:
            return None
        return call("H", call("group", *(joint.args if joint.op == "list" and joint.args else [joint])))

    def _agreeing(self, equation: Term, here: str, other: str) -> Term | None:
        """The X of X[other] == X[here]."""
        if equation.op != "chain" or equation.signs != ("==",) or here == other:
            return None
        for there, value in (equation.sides, equation.sides[::-1]):
            folded = self._inside(value, here) if other not in value.free and here not in there.free else None
            if folded and folded is self._inside(there, other):
                return folded
        return None

    def _measurable(self, binder: Term) -> Term | None:
        inner = binder.body
        if inner.op != "all" or not (given := self._given(inner.domain, binder.index)):
            return None
        value = self._agreeing(inner.body, binder.index, inner.index)
        return value and call("measurable", value, *given)

    def _unaffected(self, binder: Term) -> Term | None:
        """A variable has the same law under each conditional law."""
        said = binder.body
        if said.op != "distributed" or said.left.op != "mapping":
            return None
        given, value = self._given(said.left.domain, binder.index), self._variable(said.right)
        if not given or value is None or binder.index in value.free:
            return None
        if value is not self._inside(said.left.body, said.left.index):
            return None
        return call("independent", value, given[0] if len(given) == 1 else call("list", *given))


def _is_named(term: Term, name: str) -> bool:
    return term.op == "variable" and term.name == name


def _bar(given: Given) -> list[Term]:
    return [call("group", *given)] if given else []


def _mean(value: Term, given: Given) -> Term:
    return call("P", value.argument, *_bar(given)) if value.op == "ind" else call("E", value, *_bar(given))


def _averaged(term: Term) -> tuple[Term, Given] | None:
    """The inverse of `_mean`."""
    if term.op not in ("E", "P"):
        return None
    return call("ind", term.left) if term.op == "P" else term.left, _after(term, 1)


def _after(term: Term, place: int) -> Given:
    return term.args[place].args if term.args[place:] else ()


def _shortened(term: Term) -> Term:
    """What is defined by other means: a variance, a mean given an event, a conditional entropy."""
    if term.op == "sub" and term.left.op == term.right.op == "H":
        return _information(term.left, term.right) or term
    if term.op not in ("sub", "div") or (first := _averaged(term.left)) is None:
        return term
    (value, given), second = first, term.right
    if term.op == "div":
        is_event = value.op == "mul" and value.right.op == "ind" and not given and second is _mean(value.right, ())
        is_total = is_event and all(part.op in _TOTAL for part in subterms(value.left))
        return _mean(value.left, (second.left,)) if is_total else term
    if value.op == "pow" and value.exponent is TWO and second is _mean(value.base, given) ** 2:
        return call("Var", value.base, *_bar(given))
    if value.op == "mul" and second is _mean(value.left, given) * _mean(value.right, given):
        return call("Cov", *value.args, *_bar(given))
    return term


_TOTAL = ("number", "variable", "entry", "add", "sub", "mul", "neg", "abs", "exp", "ind", "chain", "occurs")


def _information(first: Term, second: Term) -> Term | None:
    """H(X, Z) - H(Z) is H(X | Z), and H(X | Z) - H(X | Y, Z) is I(X; Y | Z)."""
    x, z, y, yz = first.left.args, _after(first, 1), second.left.args, _after(second, 1)
    if not z and not yz and {*y} < {*x}:
        return call("H", call("group", *(value for value in x if value not in y)), call("group", *y))
    if x == y and {*z} < {*yz}:
        return call("I", first.left, call("group", *(value for value in yz if value not in z)), *_bar(z))
    return None
