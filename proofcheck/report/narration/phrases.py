"""Words for the rules that only add a fact. One line here is all that such a rule needs, and it can do without."""

from typing import NamedTuple


class Phrase(NamedTuple):
    opening: str  # of the sentence that states the fact
    in_brief: str = ""  # after "by", in the reason for a written step; with none, the step is told in full


PHRASES = {
    "envelope": Phrase("The error of an asymptotic series here has the sign of the first term left out, so"),
    "unroll": Phrase("Written out,", "writing the terms out"),
    "peel": Phrase("Taking one term apart,", "taking one term apart"),
    "reindex": Phrase("By a change of index,", "a change of index"),
    "one_term": Phrase("A sum of non-negative terms is at least each of them, so", "keeping one term"),
    "exchange": Phrase("Exchanging the order of summation,", "exchanging the order of summation"),
    "telescope": Phrase("The differences telescope:", "telescoping"),
    "factorwise": Phrase("Factor by factor,", "comparing factor by factor"),
    "log_product": Phrase("As all the factors are positive,", "taking the logarithm of a product"),
    "dominated": Phrase("The integrand lies between two integrable functions, so", "domination"),
}


def phrase_for(rule: str) -> Phrase:
    return PHRASES.get(rule, Phrase(f"By the rule {rule},"))
