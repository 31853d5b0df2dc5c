"""Domains that typed text leaves open: that of a sum with no limits, and the natural numbers."""

from collections.abc import Container, Iterator, Mapping, Sequence

from proofcheck.kernel.language.printer import show
from proofcheck.kernel.language.terms import (
    ONE,
    Statement,
    Term,
    bind,
    fold,
    fresh,
    rebuilt,
    relation,
    substitute,
    subterms,
    variable,
)

from .errors import ReadError
from .scope import Scope, Symbol, names_in
from .sets import ENDLESS
from .sums import UNSTATED


def entries_with_domains(term: Term, domains: Mapping[str, Term] = {}) -> Iterator[tuple[Term, Mapping[str, Term]]]:
    """Each entry, with the domain of each index that is bound around it."""
    stack, seen = [(term, dict(domains))], set[object]()
    while stack:
        part, around = stack.pop()
        if (state := (part, *around.items())) in seen:
            continue
        seen.add(state)
        if part.op == "entry":
            yield part, around
        if part.operator.binds:
            stack += [(part.domain, around), (part.body, {**around, part.index: part.domain})]
        else:
            stack += [(arg, around) for arg in part.args]


def is_unstated(domain: Term) -> bool:
    return domain.op == "space" and domain.name.startswith(UNSTATED)


def _replaced(terms: Sequence[Term], table: dict[Term, Term]) -> list[Term]:
    return [fold(term, rebuilt, table) for term in terms]


def settle_unstated(terms: Sequence[Term]) -> list[Term]:
    """Sums with no limits run over what other sums over the same letter, or the same family, do."""
    binders = [part for part in subterms(*terms) if part.operator.binds]
    unstated = list(dict.fromkeys(binder.domain for binder in binders if is_unstated(binder.domain)))
    if not unstated:
        return list(terms)
    clues: dict[Term, set[object]] = {}
    for binder in binders:
        clues.setdefault(binder.domain, set()).add(binder.index)
    for entry, domains in (use for term in terms for use in entries_with_domains(term)):
        for slot, arg in enumerate(entry.indices):
            if arg.op == "variable" and arg.name in domains:
                clues[domains[arg.name]].add((entry.name, slot))
    table: dict[Term, Term] = {}
    for domain in unstated:
        alike = [domain]
        for known in alike:
            alike += [
                other for other in clues if other not in alike and is_unstated(known) and clues[other] & clues[known]
            ]
        stated = [other for other in alike if not is_unstated(other)]
        if len(stated) > 1 or stated and stated[0].free & {ENDLESS.name, *(binder.index for binder in binders)}:
            raise ReadError(f"it is unclear what the sum over {domain.name[len(UNSTATED) :]} runs over; give it limits")
        table[domain] = stated[0] if stated else min(alike, key=unstated.index)
    return _replaced(terms, table)


def with_sets_named(statement: Statement) -> Statement:
    """What is still unstated is some finite set. Nobody means the empty one, for which the conditions say nothing."""
    terms = settle_unstated([statement.claim, *statement.conditions])
    table: dict[Term, Term] = {}
    for domain in filter(is_unstated, subterms(*terms)):
        table[domain] = Term("space", (), fresh("I", names_in(*terms, *table.values())))
    if not table:
        return Statement(terms[0], tuple(terms[1:]))
    sets = {domain.name[len(UNSTATED) :]: named for domain, named in table.items()}
    claim, *conditions = _replaced(terms, table)
    sizes = [relation(bind("sum", index, named, ONE), ">=", 1) for index, named in sets.items()]
    return Statement(claim, (*conditions, *(size for size in sizes if not _is_nonempty(size.left.domain, conditions))))


def _is_nonempty(domain: Term, conditions: Sequence[Term]) -> bool:
    totals = (term.left for term in conditions if term.op == "chain" and term.signs == ("==",) and term.right is ONE)
    return any(total.op == "sum" and total.domain is domain for total in totals)


def whole_limits(*terms: Term) -> list[Term]:
    """That the limits of the sums are integers, as whoever typesets a sum takes for granted."""
    free = frozenset[str]().union(*(term.free for term in terms))
    events = set(subterms(*(part for part in subterms(*terms) if part.op in ("P", "ind", "group"))))
    sums = [part for part in subterms(*terms) if part.operator.binds and (part.op != "all" or part in events)]
    sums = [part for part in sums if part.domain.op in ("range", "onwards")]
    wanted: list[Term] = []
    for end in (end for part in sums for end in part.domain.args if end.free <= free):
        if _keeps_integers(end, "pow", "factorial"):
            wanted += [part for part in subterms(end) if part.op == "variable"]
        is_rounded = any(part.op in ("floor", "ceil") for part in subterms(end))
        if end.free and not is_rounded and not _keeps_integers(end):
            wanted.append(end)
    return [Term("integer", (term,)) for term in dict.fromkeys(wanted)]


def least_limits(statement: Statement, known: Container[str]) -> list[Term]:
    """If nothing is said of the n that ends a sum, it is at least the m of m..n, or else 1, as in 0..2n - 1."""
    ranges = [part for part in subterms(statement.claim, *statement.conditions) if part.op == "range"]
    said = names_in(*(term for term in statement.conditions if all(part.op != "range" for part in subterms(term))))
    least: list[Term] = []
    for end in (variable(name) for name in sorted(statement.free - said) if name not in known):
        overs = [over for over in ranges if over.upper.free == end.free and _keeps_integers(over.upper, "pow", "div")]
        starts = [over.lower if over.upper is end else ONE for over in overs]
        starts = [start if start.free <= statement.free - end.free else ONE for start in starts]
        numbers = sorted((start for start in starts if start.op == "number"), key=lambda start: start.value)
        if starts and not any(_is_nonempty(over, statement.conditions) for over in overs):
            least.append(relation(end, ">=", (numbers or starts)[0]))
    return least


def whole_subscripts(terms: Sequence[Term], families: Container[str]) -> list[Term]:
    """That j is an integer in p_j, if the entries of p are counted through elsewhere."""
    uses = [use for term in terms for use in entries_with_domains(term) if use[0].name in families]
    slots = [(entry.name, slot, arg, domains) for entry, domains in uses for slot, arg in enumerate(entry.indices)]
    counted = {
        (name, slot)
        for name, slot, arg, domains in slots
        if any(domains[index].op in ("range", "onwards") for index in arg.free & domains.keys())
    }
    free = [
        arg.free - domains.keys()
        for name, slot, arg, domains in slots
        if (name, slot) in counted and _keeps_integers(arg)
    ]
    return [Term("integer", (variable(name),)) for name in sorted(frozenset[str]().union(*free))]


def stray_subscripts(
    statement: Statement, least: Sequence[Term], families: Container[str]
) -> Iterator[tuple[str, str]]:
    """Beside X_1, ..., X_n, whoever writes X_2 takes n >= 2, and the i of `i != j` is one of 1, ..., n.

    Each such name, with what it may mean. `least` are the bounds that `least_limits` has made up.
    """
    terms = (statement.claim, *statement.conditions)
    uses = [use for term in terms for use in entries_with_domains(term) if use[0].name in families]
    slots = [((entry.name, slot), arg, domains) for entry, domains in uses for slot, arg in enumerate(entry.indices)]
    ranges = {slot: domains[arg.name] for slot, arg, domains in slots if arg.op == "variable" and arg.name in domains}
    bounds = [term for term in statement.conditions if term.op != "integer" and term.label != ("!=",)]
    unbounded = statement.free.difference(*(term.free for term in bounds))
    starts = {bound.left: bound.right.value for bound in least if bound.right.op == "number"}
    for slot, arg, domains in slots:
        if (over := ranges.get(slot)) is None or over.op != "range":
            continue
        if arg.op == "variable" and arg.name in unbounded - over.free - domains.keys():
            yield arg.name, f"{arg.name} may be meant to lie in {show(over)}; say so"
        if arg.op == "number" and arg.value > starts.get(over.upper, arg.value):
            yield over.upper.name, f"{over.upper.name} may be meant to be at least {show(arg)}; say so"


def _keeps_integers(term: Term, *more: str) -> bool:
    ops = ("variable", "add", "sub", "mul", "neg", *more)
    return all(part.op in ops or part.op == "number" and part.value.q == 1 for part in subterms(term))


def with_no_end(terms: Sequence[Term]) -> list[Term]:
    ranges = [part for part in subterms(*terms) if part.op == "range" and part.upper is ENDLESS]
    return _replaced(terms, {over: Term("onwards", (over.lower,)) for over in ranges})


def bounded(statement: Statement, scope: Scope) -> Statement:
    """Read a condition on all naturals as one on those up to any number past the indices that the statement uses.

    That assumes less, so a proof holds for what was meant. A witness carries over only if its last entries can be
    repeated for ever. Otherwise the new number is opaque, and nothing is refuted.
    """
    endless = [term for term in statement.conditions if ENDLESS.name in term.free]
    if not endless:
        return statement
    parts = subterms(statement.claim, *statement.conditions)
    if any(part.op in ("onwards", "limit", "tends") or part.operator.shorthand for part in parts):
        return Statement(statement.claim, tuple(with_no_end(statement.conditions)))  # no finite part may be enough
    families = {part.name for part in subterms(*endless) if part.op == "entry"}
    others = [statement.claim, *(term for term in statement.conditions if term not in endless)]
    uses = [use for term in others for use in entries_with_domains(term) if use[0].name in families]
    reached = [
        substitute(arg, {index: domain.upper for index, domain in domains.items() if domain.op == "range"})
        for entry, domains in uses
        for arg in entry.indices
    ]
    ends = [end for end in dict.fromkeys(reached) if _keeps_integers(end) and end.free <= statement.free]
    last = variable(fresh("last", names_in(statement) | scope.names))
    is_covered = all(_is_counted(arg, domains) for entry, domains in uses for arg in entry.indices)
    if not (len(ends) == len(set(reached)) and is_covered and all(map(_is_pointwise, endless))):
        scope.symbols.add(Symbol(last.name, 0, 0, True, "∞", "∞"))
    numbers = sorted((end for end in ends if end.op == "number"), key=lambda end: end.value)
    starts = [part.lower for part in subterms(*endless) if part.op == "range" and part.lower.op == "number"]
    ends = [max([*numbers, *starts, ONE], key=lambda end: end.value), *(end for end in ends if end.op != "number")]
    conditions = [substitute(term, {ENDLESS.name: last}) for term in statement.conditions]
    return Statement(
        statement.claim, (*conditions, Term("integer", (last,)), *(relation(last, ">=", end) for end in ends))
    )


def _is_counted(index: Term, domains: Mapping[str, Term]) -> bool:
    """Whether an index is a numeral, or runs up from one."""
    domain = domains.get(index.name) if index.op == "variable" else None
    return (domain.lower if domain and domain.op == "range" else index).op == "number"


def _is_pointwise(condition: Term) -> bool:
    """Whether it asks the same of each entry, as `a[n] >= 0` does, and `a[n + 1] >= a[n]` and `a[n] <= 1/n` do not."""
    if condition.op != "all" or condition.body.op != "chain" or condition.domain.lower.op != "number":
        return False
    index = variable(condition.index)
    users = [part for part in subterms(condition.body) if index in part.args or part.op == "entry"]
    return all(part.op == "entry" and part.indices == (index,) for part in users)
