"""Words around a formula that may mean it for some values only, approximately, or in another sense."""

import re
from collections import Counter
from collections.abc import Iterable

from proofcheck.syntax.vocabulary import set_of

from .atoms import symbol_of
from .clauses import Clause
from .formulas import nodes_of
from .sentences import PLACEHOLDER, Sentence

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
    "monotonicity s ie arms rounds steps experts actions samples iterations players points"
)
_CITED = re.compile(r"\b(?:lemma|theorem|proposition|corollary|equation|eq)s? ?\(?@")
_SUPPOSES = re.compile(r"\b(?:assume|suppose|wlog|without loss of generality)\b")
_OTHER_ARITHMETIC = re.compile(r"\b(?:modulo|mod|binary|in base|semiring|characteristic|degrees|tropical)\b")


def hedges(sentence: Sentence) -> list[str]:
    """The words of a link's own sentence that do more than lead up to it."""
    return [word for word in re.findall("[a-z]+", _CITED.sub("", sentence.text)) if word not in _PLAIN]


def supposes_in_words(text: str) -> bool:
    """As "by symmetry we may assume the first is smaller" does, with no formula."""
    return bool(_SUPPOSES.search(text)) and not PLACEHOLDER.search(text)


def other_arithmetic(sentence: Sentence) -> str:
    """Why even a link between numerals may be right; empty if there is no such reason."""
    found = _OTHER_ARITHMETIC.search(sentence.text)
    return f"the word '{found[0]}' may give its signs another meaning" if found else ""


# What is said of a fact

_SOME_ONLY = re.compile(
    r"\bfor (?:infinitely many|all but|most|many|almost (?:all|every))\b|\b(?:previous|prior|earlier) works? assume"
    r"|\bmodulo\b"
)
_WEAKER_SENSE = re.compile(
    r",? ?(?:holds )?(?:in (?:expectation|distribution|law|probability)|on average|stochastically|asymptotically"
    r"|on \$)"
    r"| (?:over(?! all)|before|after|up to|lexicographically|in (?:the )?(?:[\w-]+ ){1,2}order(?:ing)?)\b"
)
_SUBSTRUCTURE = re.compile(
    r" (?:be|is|are|as) (?:[\w-]+ ){0,3}sub-?(?:group|space|module|ring|field|algebra|graph)s?\b"
)
_STOPS_A_TIME = re.compile(r"\b(?:first|last) (?:time|round|step|index|iteration) (?:\$ )?(?:that|when) $")
_CONDITIONAL = re.compile(r"\b(?:independent|iid),? (?:given|under|condition\w+)\b|^condition\w+ on\b")
_CONSTRAINED = re.compile(r"\bm(?:in|ax)imi[sz]er of \$ (?:over|on|in|subject)\b")
_BY_CHANCE = re.compile(
    r"\bwith (?:high |overwhelming )?probability\b(?! (?:one|1))|\bwh?p\b"
    r"|\b(?:on|under) (?:the|this|that) (?:[\w-]+ )?event\b|^condition(?:ed|al|ally) on\b|^under \$"
)
_BRINGS_ONE = re.compile(r"\b(?:some|there (?:is|exists?)(?: an?)?|at least one)(?: [\w-]+){0,2} $")
_PICKS = re.compile(r"\b(?:let|choose|pick|take|fix|select|consider)(?: an?| the| any)?(?: [\w-]+)? $")
_ONLY_MENTIONS = re.compile(
    r"\b(?:(?:tests|checks|(?:runs?|loops?|continues?|repeats?) while|regime(?: where)?|without)|typically,?|usually,?"
    r"|sometimes,?|(?:may|can|might) (?:happen|be) that|sufficient condition (?:\w+ )*is(?: that)?"
    r"|one of(?: \$ and)?) $"
)
_FOR_A_KIND = re.compile(r" for (?!all|any|each|every)[a-z-]+ [a-z]+s\b(?! \$)")  # "for convex losses"
_RELATIVE = re.compile(r"[\w$] (having|satisfying|with|such that|(?:for|in|at|on) which) (?:\$,? (?:and )?)*$")
_INTRODUCES = re.compile(
    r"\b(?:let|suppose|assume|consider|fix|choose|pick|take|select|given|define|denote|set|exists?|there (?:is|are)"
    r"|for (?:all|any|each|every|an?|some)|where|if|get|obtain|find)\b|\$ (?:is|are|be) (?!called|said)"
)
_PREDICATE = re.compile(r" ?(?:is|are|has|have|can|will|must|do|does|contributes?)\b")
_OF_SOME = re.compile(r"\b(?:call|those|all|any|each|every)\b")
_BY_A_PROPERTY = re.compile(
    r",?(?: be(?: [\w-]+){0,3},?)? (?:such that|st|so that|with|where|satisfying|(?:at|for|in) which"
    r"|and (?:suppose|assume)(?: that)?) $"
)


def is_restricted(clause: Clause) -> bool:
    """Whether words that were not read make it say less than its formula does."""
    text, gaps = clause.sentence.text, clause.sentence.gaps
    place = next((place for place, insert in enumerate(clause.sentence.inserts) if insert is clause.insert), None)
    if place is None or _SOME_ONLY.search(text):
        return place is not None
    if clause.in_words:
        pattern = {"independent": _CONDITIONAL, "iid": _CONDITIONAL, "minimiser": _CONSTRAINED}.get(clause.atom.sign)
        return bool(pattern and pattern.search(text))
    after = gaps[place + 1] + "$" * (place + 2 < len(gaps))
    if clause.atom.sign in ("<", "<=", ">=", ">") and _SUBSTRUCTURE.match(after):
        return True
    before = "$".join(gaps[: place + 1])
    is_inline = not clause.insert.display
    if is_inline and (_ONLY_MENTIONS.search(before) or _FOR_A_KIND.match(after) or text.rstrip().endswith("?")):
        return True
    return bool(_STOPS_A_TIME.search(before) or _WEAKER_SENSE.match(after)) or _singles_out(before, after)


def _singles_out(before: str, after: str) -> bool:
    """In "the arms satisfying ... are pulled often", the formula picks some out, and is claimed of none."""
    if not (found := _RELATIVE.search(before)) or _INTRODUCES.search(before):
        return False
    return found[1] != "with" or bool(_PREDICATE.match(after) or _OF_SOME.search(before))


def holds_by_chance(clause: Clause) -> bool:
    """Whether it is claimed of some outcomes only, and so says nothing of a mean."""
    return bool(_BY_CHANCE.search(clause.sentence.text))


def outdated(claims: Iterable[Clause]) -> set[Clause]:
    """Each "for some $C$" brings in a C of its own, so only what is said of the last one is kept."""
    found, seen = set[Clause](), dict[str, Sentence]()
    for clause in sorted(claims, key=lambda it: -it.insert.place):
        for symbol, times in _witnesses(clause.sentence).items():
            is_last = symbol not in clause.atom.symbols or seen.setdefault(symbol, clause.sentence) is clause.sentence
            if not is_last or times > 1 and symbol in clause.atom.symbols:
                found.add(clause)
    return found


def _witnesses(sentence: Sentence) -> Counter[str]:
    brought = (it for before, it in zip(sentence.gaps, sentence.inserts) if _BRINGS_ONE.search(before))
    formulas = (nodes_of(insert.tokens) for insert in brought if not insert.display and not insert.labels)
    return Counter(symbol_of(nodes[0]) for nodes in formulas if nodes and nodes[0].kind == "NAME")


def particular(sentence: Sentence) -> frozenset[str]:
    """The letters of "for some $t$" and "let $i$ be such that", which stand for one value and not for each."""
    found, gaps = set(), sentence.gaps
    for before, insert, after in zip(gaps, sentence.inserts, gaps[1:]):
        is_one = _BRINGS_ONE.search(before) or _PICKS.search(before) and _BY_A_PROPERTY.match(after)
        if is_one and not insert.display and not insert.labels and (nodes := nodes_of(insert.tokens)):
            found.add(nodes[0].text)
    return frozenset(found)
