"""Words around a link that may mean it for some values only, approximately, or in another arithmetic."""

import re

from proofcheck.syntax.vocabulary import set_of

from .sentences import Sentence

MOST_QUOTED = 6

# Any other word may restrict the link, as those of "for some", "to first order" and "by the choice of" do.
_PLAIN = set_of(
    "a an the this that these those it its we us one our is are be been was has have had can may also and or but of to "
    "in on at as by for from with into up then thus hence so therefore consequently whence now next first second "
    "finally further furthermore moreover similarly likewise again indeed clearly obviously trivially easily simply "
    "always altogether overall total particular addition other hand both each all any every where here which since "
    "because if when whenever let suppose assume fix such well known standard elementary simple direct easy short "
    "straightforward following above last previous left right side sides fact facts inequality inequalities identity "
    "bound bounds bounded estimate term terms sum product square squares algebra calculation computation calculus "
    "expansion definition proof claim result note notice observe recall see seen get gets obtain obtains find deduce "
    "conclude arrive know check verify show shows shown give gives yield yields imply implies follows holds hold true "
    "leads write written use uses used using apply applying combining together putting plugging substituting "
    "expanding rearranging simplifying multiplying dividing adding subtracting summing squaring factoring collecting "
    "otherwise completing taking logarithms out real reals number numbers integer integers positive negative non "
    "nonnegative am gm cauchy schwarz jensen young bernoulli holder pinsker triangle convexity concavity "
    "monotonicity s ie"
)
_CITED = re.compile(r"\b(?:lemma|theorem|proposition|corollary|equation|eq)s? ?\(?@")
_OTHER_ARITHMETIC = re.compile(r"\b(?:modulo|mod|binary|in base|semiring|characteristic|degrees|tropical)\b")


def hedges(sentence: Sentence) -> list[str]:
    """The words of a link's own sentence that do more than lead up to it."""
    return [word for word in re.findall("[a-z]+", _CITED.sub("", sentence.text)) if word not in _PLAIN]


def other_arithmetic(sentence: Sentence) -> str:
    """Why even a link between numerals may be right; empty if there is no such reason."""
    found = _OTHER_ARITHMETIC.search(sentence.text)
    return f"the word '{found[0]}' may give its signs another meaning" if found else ""
