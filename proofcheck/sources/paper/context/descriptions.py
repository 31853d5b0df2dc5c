"""What words say of a symbol: "a positive integer $n$", "$f$ is convex and $L$-smooth"."""

import re
from collections.abc import Iterator, Sequence, Set
from typing import NamedTuple

from proofcheck.syntax.nodes import descend

from .atoms import COMPARISONS, SORT, UNREAD, Atom, Nodes, number, put
from .formulas import atoms_of, values_in

_PARAMETER = r"with (?:a |the )?(?:parameter|constant|modulus) \$"
# Each phrase, and what it says. A dollar is a formula that the property takes as its parameter.
_PHRASES = {
    r"(?:strictly )?positive(?![- ](?:semi|defin|measure|operator|part))": "> 0",
    r"non-? ?negative": ">= 0",
    r"(?:strictly )?negative(?![- ](?:semi|defin))": "< 0",
    r"non-? ?positive": "<= 0",
    r"non-? ?zero": "!= 0",
    r"integers?(?:-valued)?|whole numbers?": "integer",
    r"natural numbers?|number of [a-z]+(?: [a-z]+)?": "natural",
    r"\$ ?-? ?strongly[- ]convex|strongly[- ]convex(?: function)? " + _PARAMETER: "strongly_convex",
    r"\$ ?-? ?smooth|smooth(?: function)? " + _PARAMETER + r"|\$ ?-? ?lipschitz(?: continuous)? gradients?": "smooth",
    r"\$ ?-? ?lipschitz(?:[- ]continuous)?|lipschitz(?: continuous)? " + _PARAMETER: "lipschitz",
    r"(?:strictly |strongly )?convex(?! (?:\w+ )?(?:sub)?set| hull| comb| body| cone| domain| conj)": "convex",
    r"(?:strictly |monotonically |weakly )?(?:increasing|non-? ?decreasing)": "increasing",
    r"(?:strictly |monotonically |weakly )?(?:decreasing|non-? ?increasing)": "decreasing",
    r"(?:at least|no (?:less|smaller) than|(?:lower[- ]bounded|bounded (?:from )?below) by) \$": ">=",
    r"(?:at most|no (?:more|greater|larger) than|(?:upper[- ]bounded|bounded (?:from )?above) by) \$": "<=",
    r"(?:strictly )?(?:greater|larger|bigger) than \$": ">",
    r"(?:strictly )?(?:less|smaller) than \$": "<",
    r"\$ ?-? ?sub-?gaussian": "subgaussian",
    r"\$ ?-? ?measurable": "measurable",
    r"rademacher(?! complex| average)": "Rademacher",
    r"standard (?:normal|gaussian)(?! vector| random vector| matri| random matri)": "Normal",
    r"indicator(?: random)?(?: variables?)? (?:for|of) (?:the )?(?:event )?\$": "indicates",
    r"indicator(?: random)? variables?|bernoulli(?: random)? variables?": "indicator",
    r"unit(?:[- ]norm| length)? vectors?": "unit",
    r"iid|independent,? (?:and )?identically distributed": "iid",
    r"(?:mutually |jointly )?independent(?! of| from| set| cop)": "independent",
    r"pairwise[- ]independent": "pairwise",
    r"independent (?:of|from) \$": "independent_of",
    r"(?:mean[- ]zero|zero[- ]mean|cent(?:e?red|ered))|with (?:mean zero|zero mean)": "centred",
    r"with (?:the same |common )?(?:mean|expectation|expected value) \$": "mean",
    r"(?:with|and) (?:the same |common )?variance \$": "variance",
    r"(?:with|and) (?:the same |common )?(?:standard )?deviation \$": "deviation",
    r"(?:taking |with )?values in \$|\$ ?-valued|in \$|supported on \$": "values",
    r"(?:probability )?distributions?(?! function)|probability (?:vectors?|mass functions?)": "distribution",
    r"(?:global |unique )*minimi[sz]er(?: of \$)?|(?:global |unique )+minimum(?: of \$)?": "minimiser",
    r"functions?|mappings?|maps?": "function",
    r"vectors?|matri(?:x|ces)": "vector",
    r"reals?(?!-)": "real",
    r"real-valued|numbers?|scalars?|constants?|parameters?|arbitrary|fixed|given": SORT,
    r"step[- ]?sizes?|learning rates?|(?:time )?horizon|threshold|tolerance|accuracy|confidence(?: level)?": SORT,
    r"random|variables?|rvs?|points?|sequences?|events?|sets?|measures?|kernels?|spaces?"
    r"|(?:continuously |twice )*differentiable|continuous|measurable|integrable|finite|discrete|probability"
    r"|(?:on|over|defined on) \$|\$ ?-finite|non-?empty": SORT,
    r"an?|the|any|some|all|every|each|two|three|four|both|also|and|,": "",
}
_PHRASE = re.compile(
    r"\s*(?:"
    + "|".join(f"(?P<p{index}>{phrase})" for index, phrase in enumerate(_PHRASES))
    + r")(?:(?<=[$,])|(?![\w-]))"
)
_MEANINGS = {f"p{index}": meaning for index, meaning in enumerate(_PHRASES.values())}
_IN_ANOTHER_NORM = re.compile(r"\b(?:wrt|with respect to|relative to|norm)\b")
_CONDITIONALLY = re.compile(r"\b(?:given|condition\w+|or|not|except|unless)\b")
_ENDS_A_BOUND = re.compile(r"[^$]|\$\s*(?:$|[.,;:()]|(?:almost|as|everywhere|always|when\w*|with|by|since|at all)\b)")
OF_FUNCTIONS = frozenset({"convex", "strongly_convex", "smooth", "lipschitz", "increasing"})


class Description(NamedTuple):
    qualities: list[tuple[str, int]]  # each with the number of its parameter among the formulas of the text, or -1
    is_whole: bool  # no word was left over


def described(text: str) -> Description:
    """The qualities at the start of some words. None counts after a word that is unknown, as "not" or "of" is."""
    qualities, end = [], 0
    while match := _PHRASE.match(text, end):
        if meaning := _MEANINGS[match.lastgroup or ""]:
            qualities.append((meaning, text.count("$", 0, end) if "$" in match[0] else -1))
        end = match.end()
    if _CONDITIONALLY.search(text, end) or _IN_ANOTHER_NORM.search(text, end):
        return Description([], False)
    if qualities and qualities[-1][0] in COMPARISONS and not _ENDS_A_BOUND.match(text[:end][-1] + text[end:]):
        qualities.pop()  # "at least $b$ times larger"
    return Description(qualities, not text[end:].strip(" .,;:()"))


def described_before(text: str) -> Description:
    """The qualities at the end of some words."""
    if re.search(r"(?:\band|,) ?$", text):
        return Description([], False)
    for word in list(re.finditer(r"(?<![\w$-])[\w$]", text))[-8:]:
        found = described(text[word.start() :])
        if found.is_whole:
            before = text[: word.start()].split()[-1:]
            if before and re.fullmatch(r"\w+ly|not|non|pairwise|quasi|log|almost|piecewise|wise", before[0]):
                return Description([], False)
            shift = text.count("$", 0, word.start())
            return Description([(name, at + shift if at >= 0 else at) for name, at in found.qualities], True)
    return Description([], False)


def said_of(
    subjects: Sequence[Atom], description: Description, formulas: Sequence[Nodes], function: Nodes
) -> Iterator[Atom]:
    names = {name for name, _ in description.qualities}
    domains = [formulas[at] for name, at in description.qualities if name == SORT and 0 <= at < len(formulas)]
    for name, at in description.qualities:
        if name in (*OF_FUNCTIONS, "decreasing") and any(map(_is_interval, domains)):  # and perhaps nowhere else
            yield from (Atom(UNREAD, subject.left) for subject in subjects)
            continue
        parameter = formulas[at] if 0 <= at < len(formulas) else function if name == "minimiser" else ()
        if name in ("independent", "iid", "pairwise"):
            yield _together(name, subjects)
            continue
        if name == "indicator":  # which one it is remains unknown
            yield from (Atom(UNREAD, subject.left) for subject in subjects)
        for subject in subjects:
            for atom in _quality(name, subject.left, parameter, names):
                yield atom.under(subject.every, subject.ranges)
    if not description.is_whole:
        yield from (Atom(UNREAD, subject.left) for subject in subjects)


def _is_interval(nodes: Nodes) -> bool:
    return len(nodes) == 1 and nodes[0].kind == "BRACKET" and any(it.kind == "COMMA" for it in nodes[0].children)


def _monotone(term: Nodes, sign: str) -> list[Atom]:
    """Of a sequence, from its general term."""
    indices = [node for node in descend(term[0].children) if node.kind == "NAME"]
    if len(indices) != 1:
        return [Atom(UNREAD, term)]
    (index,) = indices
    following = put(term, index.text, [index, index.become("PLUS", "+"), *number(1, index)])
    return [Atom(sign, following, term, every=frozenset({index.text}))]


def _together(name: str, subjects: Sequence[Atom]) -> Atom:
    listed = [node for subject in subjects for node in (subject.left[0].become("COMMA", ","), *subject.left)][1:]
    if subjects[1:] and any(subject.every for subject in subjects):
        return Atom(UNREAD, listed)
    return Atom(name, listed, every=subjects[0].every, ranges=subjects[0].ranges)


def _quality(name: str, subject: Nodes, parameter: Nodes, names: Set[str]) -> list[Atom]:
    """`names` are all the qualities that are said with it."""
    is_function = "function" in names or not names.isdisjoint(OF_FUNCTIONS - {"increasing"})
    is_function |= name == "increasing" and not subject[0].children
    is_vector = "vector" in names
    zero = number(0, subject[0])
    if name in COMPARISONS or name.endswith(" 0"):
        is_pointwise = is_function and not subject[1:] or is_vector
        return [Atom("values " * is_pointwise + name.split()[0], subject, parameter or zero)]
    if name == "indicates" and parameter:
        event = parameter[0].children if parameter[0].kind == "BRACKET" and not parameter[1:] else parameter
        place = parameter[0]
        return [Atom("==", subject, [place.become("OPERATOR", "indicator"), place.become("BRACKET", "{}", event)])]
    if name == "indicator":
        return [Atom("integer", subject), Atom(">=", subject, zero), Atom("<=", subject, number(1, subject[0]))]
    if name in ("increasing", "decreasing") and not is_function:
        return _monotone(subject, ">=" if name == "increasing" else "<=")
    if name == "natural":
        return [Atom("integer", subject), Atom(">=", subject, zero)]
    if name == "values":
        if is_function and parameter:
            return values_in(subject, parameter)
        return atoms_of([*subject, subject[0].become("IN", "in"), *parameter]) if parameter else []
    if name in ("mean", "centred", "variance"):
        return [Atom("mean" if name == "centred" else name, subject, parameter or zero)]
    if name in OF_FUNCTIONS and len(parameter) > 2 and parameter[1].kind == "RELATION":  # with parameter L > 0
        return [Atom(name, subject, parameter[:1]), *atoms_of(parameter)]
    return [Atom(SORT if name in ("function", "vector") else name, subject, parameter)]
