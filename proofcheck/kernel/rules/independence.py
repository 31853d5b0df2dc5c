"""Rules for independence and for equality in law.

They speak of mappings `(w in mu -> f)`: Borel functions on the space of a probability measure mu. A Borel function
that takes equal values wherever some others all do is a Borel function of those (Doob, Dynkin and Lusin).
"""

from collections.abc import Callable
from itertools import combinations

from proofcheck.kernel.errors import require
from proofcheck.kernel.goals import Goal, a_count, a_domain, a_list, a_name, a_real, defined, one_of
from proofcheck.kernel.language.conditions import agreement, conjunction, definedness, finite, for_all, inside, provided
from proofcheck.kernel.language.laws import law_of, mean_under
from proofcheck.kernel.language.operators import LAW
from proofcheck.kernel.language.terms import Term, bind, body_at, call, fresh_variable, relation, substitute

Agreement = Callable[[Term, Term], Term]  # that some variables have the same values at two outcomes


def _measure_of(*conditions: Term) -> Term:
    """The one measure under all the mappings of these conditions. It depends on no index."""
    measures = set()
    for condition in conditions:
        if one_of(condition, "independent", "independent_family").op == "independent":
            measures |= {one_of(part, "mapping").domain for part in condition.args}
        else:
            measures.add(one_of(condition.body, "mapping").domain)
            require(condition.index not in condition.body.domain.free, "the measure depends on the index")
    require(len(measures) == 1, "the variables are not on one space")
    return measures.pop()


def _agreement_of(*mappings: Term) -> Agreement:
    return lambda w, v: conjunction(agreement(body_at(x, w), body_at(x, v)) for x in mappings)


def _agreement_over(family: Term, indices: Term) -> Agreement:
    def at(w: Term, v: Term) -> Term:
        i = fresh_variable(family.index, family, indices, w, v)
        return for_all(i.name, indices, _agreement_of(body_at(family, i))(w, v))

    return at


def _function_of(mapping: Term, sources: Agreement, *around: Term) -> Term:
    """That the mapping is defined, and has equal values wherever its sources do."""
    w = fresh_variable(mapping.index, mapping, *around)
    v = fresh_variable(mapping.index, mapping, *around, w)
    determined = provided([sources(v, w)], _agreement_of(mapping)(v, w))
    return for_all(w.name, mapping.domain, for_all(v.name, mapping.domain, determined))


def _within(indices: Term, family: Term) -> Term:
    i = fresh_variable(family.index, family, indices)
    return for_all(i.name, indices, conjunction(inside(i, family.domain)))


def _wherever_they_meet(first: Term, second: Term, condition: Term) -> Term:
    """That the condition holds if the two sets of indices have a member in common."""
    i = fresh_variable("i", first, second, condition)
    return for_all(i.name, first, provided(inside(i, second), condition))


def regroup(goal: Goal, source: Term, groups: tuple[object, ...]) -> list[Goal]:
    """Functions of disjoint groups of independent variables are independent.

    There is a group for each variable of the conclusion: a list of places in the source, counted from 0, or, if the
    source is a family, a set of its indices.
    """
    targets = one_of(goal.conclusion, "independent").args
    _measure_of(source, goal.conclusion)
    require(len(a_list(groups)) == len(targets), "each variable needs a group")
    if source.op == "independent":
        places = [[a_count(place, len(source.args) - 1) for place in a_list(group)] for group in groups]
        require(all(set(a).isdisjoint(b) for a, b in combinations(places, 2)), "two groups share a variable")
        sources = [_agreement_of(*(source.args[place] for place in group)) for group in places]
        return goal.owing([source, *(_function_of(x, group, source) for x, group in zip(targets, sources))])
    sets = list(map(a_domain, groups))
    disjoint = [_wherever_they_meet(a, b, relation(0, ">", 0)) for a, b in combinations(sets, 2)]
    functions = [_function_of(x, _agreement_over(source, group), source, group) for x, group in zip(targets, sets)]
    return goal.owing([source, *(_within(group, source) for group in sets), *disjoint, *functions])


def regroup_family(goal: Goal, source: Term, k: Term, group: Term) -> list[Goal]:
    """The same for a family in the conclusion. Its member k is a function of the source's members in `group`."""
    target = one_of(goal.conclusion, "independent_family")
    _measure_of(one_of(source, "independent_family"), target)
    require(a_name(k) not in source.free | target.free, "the index is in use")
    other = fresh_variable(k.name, source, target, a_domain(group), k)
    disjoint = _wherever_they_meet(group, substitute(group, {k.name: other}), relation(k, "==", other))
    function = _function_of(body_at(target, k), _agreement_over(source, group), source, group, k)
    for_each = [_within(group, source), for_all(other.name, target.domain, disjoint), function]
    return goal.owing([source, *finite(target.domain), *(for_all(k.name, target.domain, need) for need in for_each)])


def _mean(mapping: Term) -> Term:
    return bind("integral", mapping.index, mapping.domain, mapping.body)


def factorise(goal: Goal, fact: Term) -> list[Goal]:
    """The product of two independent integrable variables is integrable, and its mean is the product of theirs."""
    measure = _measure_of(one_of(fact, "independent"))
    x, y, w = fact.left, fact.right, fresh_variable(fact.left.index, fact)
    product = bind("integral", w.name, measure, body_at(x, w) * body_at(y, w))
    return goal.forward([fact, defined(_mean(x)), defined(_mean(y))], relation(product, "==", _mean(x) * _mean(y)))


def freeze(goal: Goal, fact: Term, x: Term, y: Term, g: Term) -> list[Goal]:
    """For independent X and Y, the mean of g(X, Y) may be taken over Y first, with X held fixed (Fubini)."""
    measure = _measure_of(one_of(fact, "independent"))
    require(a_name(x) != a_name(y), "the two arguments have one name")
    w = fresh_variable(fact.left.index, fact, a_real(g))
    v = fresh_variable(w.name, fact, g, w)

    def at(first: Term, second: Term) -> Term:
        return substitute(g, {x.name: body_at(fact.left, first), y.name: body_at(fact.right, second)})

    whole, inner = bind("integral", w.name, measure, at(w, w)), bind("integral", v.name, measure, at(w, v))
    needs = [fact, defined(whole), for_all(w.name, measure, defined(inner))]
    return goal.forward(needs, relation(whole, "==", bind("integral", w.name, measure, inner)))


def image(goal: Goal, fact: Term, x: Term, g: Term) -> list[Goal]:
    """If X ~ Y, then g(X) ~ g(Y)."""
    means = [_mean_of(one_of(part, "mapping"), x, a_real(g)) for part in one_of(fact, "distributed").args]
    needs = [for_all(mean.index, mean.domain, need) for mean in means for need in definedness(mean.body)]
    images = [bind("mapping", mean.index, mean.domain, mean.body) for mean in means]
    return goal.forward([fact, *needs], call("distributed", *images))


def transfer(goal: Goal, fact: Term, x: Term, g: Term, side: int) -> list[Goal]:
    """If X ~ Y, then g(X) and g(Y) have the same mean, if one has. `side` says which: 0 for X, and 1 for Y.

    Y may be a named law. A series is then a mean only if it converges absolutely.
    """
    sides = [_mean_of(part, x, a_real(g)) for part in one_of(fact, "distributed").args]
    has_a_mean, other = sides[a_count(side, 1)], sides[1 - side]
    needs = [fact, defined(has_a_mean)]
    if has_a_mean.op == "series":
        needs.append(defined(mean_under(fact.right, x, call("abs", g))))
    if side == 0 and fact.right.sort == LAW and law_of(fact.right).atoms:
        needs += definedness(other)
    else:
        needs += [for_all(other.index, other.domain, need) for need in definedness(other.body)]
    return goal.forward(needs, relation(sides[0], "==", sides[1]))


def _mean_of(variable: Term, x: Term, g: Term) -> Term:
    """Of g, with a mapping or a named law for x."""
    a_name(x)
    if variable.sort == LAW:
        return mean_under(variable, x, g)
    w = fresh_variable(one_of(variable, "mapping").index, variable, g)
    return bind("integral", w.name, variable.domain, substitute(g, {x.name: body_at(variable, w)}))
