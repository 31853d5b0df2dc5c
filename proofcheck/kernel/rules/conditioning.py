"""Rules for conditional expectations.

`conditional(w in mu, K[w])` says that mu is a probability measure, and K a proper regular conditional law of it given
some sigma-algebra: each K[w] is a probability measure on a part of mu's space that holds w, all the members of that
part have the same K, and the mixture of the K[w] over mu is mu. Then E(f | ...) at w is the integral of f against K[w].
"""

from typing import NamedTuple

from proofcheck.kernel.errors import require
from proofcheck.kernel.goals import Goal, defined, one_of
from proofcheck.kernel.language.conditions import definedness, for_all, provided
from proofcheck.kernel.language.terms import ONE, ZERO, Term, bind, body_at, call, fresh_variable, relation


class _Conditioning(NamedTuple):
    law: Term  # the condition itself
    w: Term  # two outcomes, which are free in nothing else
    v: Term

    @classmethod
    def of(cls, law: Term, *integrals: Term) -> "_Conditioning":
        one_of(one_of(law, "conditional").body, "space")
        require(all(one_of(term, "integral").domain is law.domain for term in integrals), "another measure")
        w = fresh_variable(law.index, law, *integrals)
        return cls(law, w, fresh_variable(law.index, law, *integrals, w))

    def mean(self, integral: Term, outcome: Term) -> Term:
        """The conditional mean, at that outcome, of the integral's body."""
        x = fresh_variable(integral.index, integral, self.w, self.v)
        return bind("integral", x.name, body_at(self.law, outcome), body_at(integral, x))

    def always(self, condition: Term) -> Term:
        return for_all(self.w.name, self.law.domain, condition)

    def alike(self, condition: Term) -> Term:
        """For each w, and each v that the sigma-algebra does not tell from w."""
        return self.always(for_all(self.v.name, body_at(self.law, self.w), condition))


def atoms(goal: Goal, law: Term) -> list[Goal]:
    """Each K[w] has mass 1, holds w, and lies within the whole space."""
    given = _Conditioning.of(law)
    part = body_at(law, given.w)
    mass = relation(bind("integral", given.v.name, part, ONE), "==", ONE)
    facts = given.always(mass), given.always(call("member", given.w, part))
    return goal.forward([law], *facts, given.alike(call("member", given.v, law.domain)))


def known(goal: Goal, law: Term, integral: Term) -> list[Goal]:
    """The conditional mean of the integral's body is measurable: it is constant on each K[w]."""
    given = _Conditioning.of(law, integral)
    at_w, at_v = given.mean(integral, given.w), given.mean(integral, given.v)
    return goal.forward([law, given.always(defined(at_w))], given.alike(relation(at_v, "==", at_w)))


def tower(goal: Goal, law: Term, integral: Term, sign: str, other: Term) -> list[Goal]:
    """If f is integrable, then E(f | ...) is defined almost everywhere, and has the same mean as f.

    So it need be compared with the other integral's body only where it is defined. If they are equal, that body is
    integrable too.
    """
    require(sign in ("<=", "==", ">="), "this relation does not pass through")
    given = _Conditioning.of(law, integral, other)
    mean, bound = given.mean(integral, given.w), body_at(other, given.w)
    has_a_mean = list(map(given.always, definedness(bound))) if sign == "==" else [defined(other)]
    compared = given.always(provided([defined(mean)], relation(mean, sign, bound)))
    return goal.forward([law, defined(integral), *has_a_mean, compared], relation(integral, sign, other))


def tonelli(goal: Goal, law: Term, integral: Term, other: Term) -> list[Goal]:
    """If f >= 0 and E(f | ...) is at most an integrable g, then f is integrable, and its mean is at most that of g."""
    given = _Conditioning.of(law, integral, other)
    non_negative = given.always(relation(ZERO, "<=", body_at(integral, given.w)))
    bounded = given.always(relation(given.mean(integral, given.w), "<=", body_at(other, given.w)))
    return goal.forward([law, defined(other), non_negative, bounded], relation(integral, "<=", other))
