"""Rules for tuples(D, n), the set of the tuples of n members of D. Entries are looked up by the normal form."""

from proofcheck.kernel.goals import Goal, a_real, defined, one_of
from proofcheck.kernel.language.conditions import conjunction, finite, for_all, inside, well_formed
from proofcheck.kernel.language.terms import Term, bind, body_at, call, fresh_variable, relation


def _is_a_tuple(value: Term, domain: Term) -> list[Term]:
    """That the value is the tuple of its first n entries, and that those lie in D."""
    members, n = one_of(domain, "tuples").args
    i, places = fresh_variable("i", a_real(value), domain), call("range", 1, n)
    at_i = call("at", value, i)
    each = for_all(i.name, places, conjunction(inside(at_i, members)))
    return [*well_formed(domain), each, relation(value, "==", bind("tuple", i.name, places, at_i))]


def entries(goal: Goal, value: Term, domain: Term) -> list[Goal]:
    """A member of tuples(D, n) has n entries, each in D, and is the tuple of them."""
    facts = _is_a_tuple(value, domain)
    return goal.forward(inside(value, domain), *facts, relation(call("length", value), "==", domain.right))


def assemble(goal: Goal, value: Term, domain: Term) -> list[Goal]:
    """A tuple of n members of D is in tuples(D, n)."""
    return goal.forward(_is_a_tuple(value, domain), *inside(value, domain))


def spell_out(goal: Goal, value: Term, n: Term) -> list[Goal]:
    """What is built as a tuple, and has the length n, is the tuple of its n entries."""
    i = fresh_variable("i", one_of(value, "tuple", "list", "append"), a_real(n))
    its_entries = bind("tuple", i.name, call("range", 1, n), call("at", value, i))
    return goal.forward([relation(call("length", value), "==", n)], relation(value, "==", its_entries))


def no_entries(goal: Goal, term: Term) -> list[Goal]:
    """There is one tuple of length 0."""
    _, n = one_of(one_of(term, "sum").domain, "tuples").args
    return goal.forward([defined(term), relation(n, "==", 0)], relation(term, "==", body_at(term, call("list"))))


def last_entry(goal: Goal, term: Term, n: Term) -> list[Goal]:
    """A sum over the tuples of length n + 1 is a sum over the first n entries, and then over the last."""
    members, length = one_of(one_of(term, "sum").domain, "tuples").args
    earlier = fresh_variable(term.index, term, a_real(n))
    last = fresh_variable("x", term, n, earlier)
    inner = bind("sum", last.name, members, body_at(term, call("append", earlier, last)))
    needs = [defined(term), *finite(members), relation(length, "==", n + 1), relation(n, ">=", 0)]
    return goal.forward(needs, relation(term, "==", bind("sum", earlier.name, call("tuples", members, n), inner)))


RULES = (entries, assemble, spell_out, no_entries, last_entry)
