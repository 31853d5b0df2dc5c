"""Words for the rules that only add a fact. One line here is all that such a rule needs."""

from typing import NamedTuple


class Phrase(NamedTuple):
    opening: str  # of the sentence that states the fact
    in_brief: str = ""  # after "by", in the reason for a written step; with none, the step is told in full
    is_key: bool = False  # even a sketch of the proof states the fact


def _by(reason: str, is_key: bool = False) -> Phrase:
    return Phrase(f"By {reason},", reason, is_key)


_SUMS = {
    "unroll": Phrase("Written out,", "writing the terms out"),
    "peel": Phrase("Taking one term apart,", "taking one term apart"),
    "reindex": _by("a change of index"),
    "one_term": Phrase("A sum of non-negative terms is at least each of them, so", "keeping one term", True),
    "only_term": Phrase("All the other terms are 0, so", "dropping the terms that are 0"),
    "restrict": Phrase("With an indicator for the subset,", "writing a subset as an indicator"),
    "exchange": Phrase("Exchanging the order of summation,", "exchanging the order of summation"),
    "telescope": Phrase("The differences telescope:", "telescoping", True),
    "factorwise": Phrase("Factor by factor,", "comparing factor by factor"),
    "log_product": Phrase("As all the factors are positive,", "taking the logarithm of a product"),
    "extreme": Phrase("An extremum bounds each of its terms, so", "bounding a term by the extremum"),
    "tightest": Phrase("A bound on all the terms bounds their extremum, so", "bounding each term of the extremum"),
    "attained": Phrase("A finite extremum is attained, so", "taking a term at which the extremum is attained"),
}
_TUPLES = {
    "entries": Phrase("Entry by entry,", "reading a tuple's entries"),
    "assemble": Phrase("Its entries are all in the set, so", "assembling a tuple"),
    "spell_out": Phrase("A tuple is the tuple of its entries:", "reading a tuple's entries"),
    "no_entries": Phrase("There is one empty tuple, so", "summing over the one empty tuple"),
    "last_entry": Phrase("Summing over the last entry first,", "summing over the last entry first"),
}
_MEANS = {
    "indicator": _by("the definition of an indicator"),
    "dominated": Phrase("The integrand lies between two integrable functions, so", "domination"),
    "absolute": Phrase("The absolute value is integrable too:", "absolute integrability"),
    "negligible": Phrase("What is non-negative with mean 0 vanishes almost surely, so", "dropping a null set", True),
    "fubini": _by("Fubini's theorem", True),
    "atoms": _by("the definition of a conditional law"),
    "known": Phrase("A conditional mean is known given what it is conditioned on:", "taking out what is known"),
    "tower": _by("the tower rule", True),
    "tonelli": _by("the tower rule for non-negative variables", True),
    "factorise": _by("independence", True),
    "freeze": Phrase(
        "By independence, one variable may be held fixed:", "independence, holding a variable fixed", True
    ),
    "image": Phrase("A function keeps equality in law, so", "equality in law"),
    "transfer": Phrase("A mean depends on the law alone, so", "computing a mean from its law", True),
}
_LIMITS = {
    "envelope": Phrase("The error of an asymptotic series here has the sign of the first term left out, so"),
    "expansion": Phrase("By an asymptotic expansion,", "computing a limit"),
    "continuous": _by("continuity"),
    "both_sides": Phrase("The limits from the two sides agree:", "taking the limit from each side"),
    "subsequence": Phrase("Along a sequence of points,", "passing to a sequence"),
    "comparison": _by("comparison", True),
    "difference_quotient": _by("the definition of the derivative"),
    "differentiate": Phrase("Differentiating,", "differentiating", True),
}
_INTEGRALS = {
    "split_interval": Phrase("Splitting the interval,", "splitting the interval"),
    "integrable": Phrase("The integrand is continuous, and small enough at the ends:", "continuity"),
    "antiderivative": _by("the fundamental theorem of calculus", True),
    "substitution": _by("a change of variable", True),
    "quadrature": _by("interval arithmetic on each piece", True),
    "classical": _by("a classical formula", True),
    "gamma_identity": _by("an identity of the gamma function", True),
}
_SERIES = {
    "partial_sums": Phrase("A series is the limit of its partial sums:", "passing to partial sums"),
    "series_tail": Phrase("Taking the first terms apart,", "taking the first terms apart"),
    "series_shift": _by("a change of index"),
    "series_telescope": Phrase("The series telescopes:", "telescoping", True),
    "convergent": _by("comparison with a power"),
    "terms_vanish": Phrase("The terms of a convergent series tend to 0:", "the vanishing of the terms", True),
    "integral_test": _by("the integral test", True),
}
PHRASES = _SUMS | _TUPLES | _MEANS | _LIMITS | _INTEGRALS | _SERIES


def phrase_for(rule: str) -> Phrase:
    return PHRASES.get(rule, Phrase(f"By the rule {rule},"))
