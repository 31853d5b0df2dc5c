"""Defined names in terms. They keep their names, and the kernel writes them out wherever that is needed."""

from collections.abc import Collection, Iterable, Mapping

from proofcheck.kernel.language.terms import Statement, Term, bind, is_binder, rebuilt, subterms

from .scope import SYMBOLS, Let

Table = Mapping[str, Let]


def _expanded(term: Term, definitions: Iterable[Term]) -> Term:
    from proofcheck.kernel.translation.names import Definitions, Kinds  # most statements start faster without it

    return Definitions(definitions, Kinds(()), term).expanded(term)


def _used(term: Term) -> set[str]:
    return {part.name for part in subterms(term) if part.op in SYMBOLS[1:]} | term.free


def definitions_for(terms: Iterable[Term], lets: Table) -> list[Term]:
    """Of the names that the terms use, directly or through one another, in the order of their making."""
    wanted = [name for term in terms for name in _used(term) if name in lets] if lets else []
    for name in wanted:
        wanted += (_used(lets[name].definition.right) - {*lets[name].parameters, *wanted}) & lets.keys()
    return [let.definition for name, let in lets.items() if name in wanted and not let.is_elsewhere]


def with_definitions(statement: Statement, lets: Table) -> Statement:
    """With the definitions that it uses as its last conditions, and no others."""
    others = [term for term in statement.conditions if term.op != "definition"]
    own = {term.left.name: Let.of(term) for term in statement.conditions if term.op == "definition"}
    table = {name: let for name, let in lets.items() if name not in own} | own
    return Statement(statement.claim, (*others, *definitions_for([statement.claim, *others], table)))


def written_out(term: Term, lets: Table) -> Term:
    """With no defined name left."""
    if term.op == "definition" or not definitions_for([term], lets):
        return term
    if term.op == "and":
        return rebuilt(term, (written_out(part, lets) for part in term.args))
    term = uncaptured(term, lets)
    return _expanded(term, definitions_for([term], lets))


def uncaptured(term: Term, lets: Table, bound: Collection[str] = ()) -> Term:
    """After `let r = 1/t`, the r of sum(t in 1..T, r) varies with t. It is written out, so that this can be seen."""
    if not definitions_for([term], lets):
        return term
    if is_binder(term):
        inner = {name: let for name, let in lets.items() if name != term.index}
        body = uncaptured(term.body, inner, {*bound, term.index})
        return bind(term.op, term.index, uncaptured(term.domain, lets, bound), body)
    symbol = term.argument if term.op == "occurs" else term
    let = lets.get(symbol.name) if symbol.op in SYMBOLS else None
    if let and not let.is_elsewhere and not let.free.isdisjoint(bound) and len(symbol.args) == len(let.parameters):
        return uncaptured(_expanded(term, [let.definition]), lets, bound)
    return rebuilt(term, (uncaptured(arg, lets, bound) for arg in term.args))


def without(term: Term, let: Let) -> Term:
    """With this one name written out, as it must be before it is defined anew."""
    if term.op == "definition":
        hides = let.name in term.left.free - {term.left.name}
        return term if hides else rebuilt(term, (term.left, without(term.right, let)))
    return written_out(term, {let.name: let._replace(is_elsewhere=False)})


def defining(lets: Table, new: Let) -> dict[str, Let]:
    """The table with one more name. What was said of an earlier definition of it stays as it was meant."""
    if old := lets.get(new.name):
        lets = {
            name: let if old.name in let.parameters else let._replace(written=without(let.definition.right, old))
            for name, let in lets.items()
            if let is not old
        }
    return {**lets, new.name: new}
