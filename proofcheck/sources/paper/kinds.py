"""What the text says, or its formulas show, that a letter is: a number, a vector, a matrix, a set, ..."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from typing import NamedTuple

from proofcheck.syntax.commands import DECORATIONS
from proofcheck.syntax.vocabulary import FONTS, GREEK_NAMES

from .prose import CHAPTER, SECTION, Prose

NUMBER = "a number"
_NOUNS = {
    "a matrix": r"matrix|matrices|tensors?|Hessians?|Jacobians?|Laplacians?",
    "an operator": r"operators?|projections?|projectors?|observables?|endomorphisms?"
    r"|(?:linear|bounded) maps?|permutations?|quaternions?|rotations?|(?:quantum|mixed) states?"
    r"|(?:group|ring) elements?|elements? of (?:a|an|the) (?:[\w-]+ )?(?:group|ring|algebra)",
    "a vector": r"(?:eigen)?vectors?",
    "a set": r"(?:[Tt]he|[Aa]n?|any|every|each|some|this) (?:[\w-]+ ){0,2}set"
    r"|[Ss]ets|events?|sub(?:set|space|group)s?|spaces|(?<=convex )bod(?:y|ies)|polytopes?|(?<=be )graphs",
    "a measure": r"(?:probability|finite|signed|Borel) measures?|(?<=be )measures|(?<=are )measures",
    "a complex number": r"complex(?: numbers?)?",
    NUMBER: r"numbers?|integers?|reals?(?! (?:[\w$\\-]+ ){0,3}(?:matri|vector))|scalars?|constants?(?! matri| vector)",
}
_NOUN = "|".join(f"(?P<kind{index}>{nouns})" for index, nouns in enumerate(_NOUNS.values()))
LIST = r"\$[^$]{1,80}\$(?:(?:,? and|,? or|,) +\$[^$]{1,80}\$){0,9}"
_NOUN_FIRST = re.compile(rf"\b(?=[A-Za-z][^$]{{2,60}}+\$)(?:{_NOUN}),? +(?P<list>{LIST})")
_NO_ADJECTIVE = "of|in|for|with|that|to|on|by|as|than|from|at|if|when|and"
_ADJECTIVE = rf"(?!(?:{_NO_ADJECTIVE})\b)(?:[\w-]+|\$[^$]{{1,30}}\$[\w-]*),? +"
_SUBJECT = rf"(?=\$)(?<!\bof )(?<!\bto )(?<!\bon )(?<!\bin )(?P<list>{LIST})"
_NOUN_LAST = re.compile(rf"{_SUBJECT} +(?:is|are|be|denotes?|will be) +(?:{_ADJECTIVE}){{0,7}}?(?:{_NOUN})\b")
_QUALITIES = r"(?:symmetric|Hermitian|self-adjoint|unitary|orthogonal|invertible|positive[- ](?:semi-?)?definite|PSD)"
_QUALIFIED = re.compile(rf"(?P<list>{LIST}) +(?:is|are|be) +(?:\w+ )?{_QUALITIES}|{_QUALITIES} +(?P<after>{LIST})")

_FONT = "|".join(command[1:] for command in DECORATIONS)
LETTER = rf"(?:\{{*\\(?:{_FONT}) ){{0,3}}\{{*(?:\\(?:var)?(?:{'|'.join(sorted(GREEK_NAMES))}) |[A-Za-z])\}}*"
SCRIPTS = r"(?:'|_(?:\{[^{}]*\}|\\\w+ |\w)|\^\{?(?:\*|\\star |\([a-z0-9]\))\}?){0,3}"
SYMBOL = LETTER + SCRIPTS
_ALONE = r"(?:(?<=[$,(=+&:-])|(?<=quad )|(?<=forall )|(?<=all\})|(?<=for\})|(?<=ere\}))"
_SYMBOLS = rf"{_ALONE}({SYMBOL}(?:,(?:\\[lc]?dots ,|{SYMBOL})){{0,9}}(?:{SYMBOL})?)"
_FIELD = r"\{*\\math(?:bb|bf|ds) \{?[A-Z]\}*"
# What may follow a list of symbols, by the kind that it shows them to be.
_FOLLOWERS = {
    "a matrix": r"\\in (?:[^$^=]{1,25}\^\{[^$]{0,20}?\\times |\\mathfrak "
    r"|\{*(?:\\\w+ \{?)?(?:M|Mat|GL|SL|SO|SU|S|U(?=\}*\())\}*[_^(]\{?[nd2-9+])"
    r"|\\in \{*(?:\\\w+ \{?)?(?:B|L|End)\}*\(|\\(?:succ|prec)|=(?:\\left .)?\\begin ?\{\w*(?:matrix|array)"
    r"|:?=(?:\\nabla \^\{?2|\{*\\\w+ \{diag)",
    "a vector": rf"\\in {_FIELD}\^(?!\{{?[+*])",
    "a set": r"\\su[bp]set|\\c[au]p |\\setminus |:?=(?:\\left )?\\\{",
    "a complex number": r"\\in \{*\\mathbb \{?C\b",
    NUMBER: r"\\in (?:\{*\\math(?:bb|ds) \{?[RNZQ]|[\[(][^$^]*\$)|(?:[<>]|\\[lg]eq? )[0-9]",
}
_FOLLOWED = re.compile(
    _SYMBOLS + "(?:" + "|".join(f"(?P<kind{index}>{text})" for index, text in enumerate(_FOLLOWERS.values())) + ")"
)
_TRANSPOSE = r"\^\{*(?:\\top |\\intercal |\\dagger |\\math(?:sf|rm) \{?T)"
_USES = {
    "a matrix": rf"(?<![A-Za-z\\_])({SYMBOL}){_TRANSPOSE}|([A-Z])\^\{{?T\b"
    rf"|(?:\\det |\{{(?:[Tt]r|trace|rank)\}}+)(?:\\left )?[(\[]?((?:{SYMBOL}){{1,3}})",
    "a vector": rf"\\(?:\||lVert) ({SYMBOL})(?:\\right )?\\(?:\||rVert) "
    rf"|\\langle ({SYMBOL},{SYMBOL})(?:\\right )?\\rangle",
    "a set": rf"\\(?:c[au]p|setminus|subseteq|subset|in) ({SYMBOL})(?![(^])",
}
_SPEAKS_OF_MATRICES = re.compile(r"(?i)\b(?:(?:forall)?matri(?:x|ces)|operators?|commut\w+)\b|\$[a-z]\\times [a-z]\$")
_HINTS_AT_MATRICES = re.compile(
    r"Hessian|Jacobian|Gram|covariance|precondition|project(?:ion|or)|(?:Markov|transition) kernel|ly stochastic"
    r"|definite\b|eigen|(?:be|are) linear|linear (?:map|transf)|\^\{[^${}]{1,12}\\times |\\top |\\succ|matri"
)
_NOT_COMMUTATIVE = re.compile(
    r"[Nn]on-?(?:commut|abelian)|[Qq]uaternion|Lie algebra|\b(?:a|the) (?:group|ring) \$"
    r"|\$ (?:be|is) an? (?:finite |arbitrary )?(?:group|ring|algebra)\b(?! of)"
)
_STATES = ("rho", "sigma")
_QUANTUM = re.compile(r"[Qq]uantum|density (?:operator|matri)|\\(?:rho|sigma) \$ (?:be|is|are) (?:\w+ ){0,2}states?\b")
_CAPITALS = re.compile(r"(?:[Cc]apital|[Uu]pper-? ?case)[^.]{0,80}(?:matrices|operators)|[Mm]atrices[^.]{0,60}capital")
_STANDING = re.compile(r"throughout|always|convention|from now on|henceforth|in the sequel", re.IGNORECASE)


class _Declaration(NamedTuple):
    place: int
    kind: str
    reach: str  # the mark in the prose at which it lapses, if it does


class Kinds:
    """What the text says, or shows, that each letter is."""

    def __init__(self, prose: Prose) -> None:
        self.prose = prose
        self.capitals_are_matrices = bool(_CAPITALS.search(prose.text))
        self.declared: dict[str, list[_Declaration]] = defaultdict(list)
        for letter, declaration in sorted(_declarations(prose.text), key=lambda entry: entry[1].place):
            self.declared[letter].append(declaration)

    def of(self, symbol: str, place: int, is_bounded: bool) -> str:
        """`is_bounded` by a directive, which makes it a number unless the passage itself says otherwise.

        It is empty if nothing is known.
        """
        prose, letter = self.prose, letter_of(symbol)
        passage, end = prose.passage_start(place), prose.sentence_end(place)
        known = self.declared.get(letter, [])
        for declaration in reversed(known[: bisect_right(known, end, key=lambda declaration: declaration.place)]):
            if declaration.place >= passage:
                return declaration.kind
            if not is_bounded and declaration.place >= prose.start_of(declaration.reach, place):
                if declaration.kind != NUMBER:
                    return declaration.kind
                break
        if is_bounded:
            return NUMBER
        if letter in _STATES and prose.passage_has(_QUANTUM, place):
            return "an operator"
        hints = (_SPEAKS_OF_MATRICES, _HINTS_AT_MATRICES)
        if (
            _is_capital(letter)
            and "_" not in letter
            and (self.capitals_are_matrices or any(prose.passage_has(it, place) for it in hints))
        ):
            return "perhaps a matrix"
        if prose.passage_has(_NOT_COMMUTATIVE, place):
            return "perhaps an element of a group or a ring"
        return "a vector" if letter.endswith(("_bf", "_vec")) else "a set" if letter.endswith("_cal") else ""

    def is_recent(self, symbol: str, place: int) -> bool:
        """Whether the last word on its kind was said in this section."""
        if letter_of(symbol) in _STATES and self.prose.passage_has(_QUANTUM, place):
            return True
        known, end = self.declared.get(letter_of(symbol), []), self.prose.sentence_end(place)
        count = bisect_right(known, end, key=lambda declaration: declaration.place)
        return bool(count) and known[count - 1].place >= self.prose.start_of(SECTION, place)


def _is_capital(letter: str) -> bool:
    return bool(re.fullmatch("[A-Z](_bf)?", letter)) or letter in GREEK_NAMES and letter.istitle()


def letter_of(symbol: str) -> str:
    """A_hat_t and A_t are of A's kind, but a font makes another letter."""
    stem, *parts = symbol.split("_")
    return "_".join([stem, *(part for part in parts[:2] if part in (*FONTS.values(), "vec"))])


def letters_in(symbols: str) -> Iterator[str]:
    for symbol in re.findall(SYMBOL, re.sub(r"\\[lc]?dots ", "", symbols)):
        *fonts, letter = re.findall(r"\\[A-Za-z]+|[A-Za-z]", re.split("[_^]", symbol)[0])
        yield letter_of("_".join([letter.removeprefix("\\var").lstrip("\\"), *map(DECORATIONS.__getitem__, fonts)]))


def _declarations(text: str) -> Iterator[tuple[str, _Declaration]]:
    for pattern in (_NOUN_FIRST, _NOUN_LAST, _QUALIFIED):
        for match in pattern.finditer(text):
            kind = "a matrix" if pattern is _QUALIFIED else _kind(match, _NOUNS)
            reach = "" if _STANDING.search(text, max(match.start() - 100, 0), match.end() + 50) else CHAPTER
            for formula in re.findall(r"\$[^$]*\$", match["list"] or match["after"]):
                if subjects := re.match(rf"\${_SYMBOLS}(?:[$=:<>(]|\\(?:in|su|[lg]e|colon))", formula):
                    yield from ((letter, _Declaration(match.end(), kind, reach)) for letter in letters_in(subjects[1]))
    shown = cache(_shown_by)  # most formulas come again and again
    for formula in re.finditer(r"\$[^$]*\$", text):
        for letter, kind, reach in shown(formula[0]):
            yield letter, _Declaration(formula.start(), kind, reach)


def _shown_by(formula: str) -> list[tuple[str, str, str]]:
    """Each letter whose kind a formula shows, with that kind and its reach."""
    shown = []
    for match in _FOLLOWED.finditer(formula):
        kind = _kind(match, _FOLLOWERS)
        for letter in letters_in(match[1]):
            if kind != NUMBER or "\\in " in match[0] or letter[0].islower():  # A > 0 is also said of matrices
                shown.append((letter, kind, CHAPTER))
    for kind, use in _USES.items():
        for match in re.finditer(use, formula):
            for letter in letters_in(match[match.lastindex or 0]):
                if kind == "a vector" and letter[0].isupper():  # a matrix has a norm too
                    continue
                its_kind = "a vector" if kind == "a matrix" and letter[0].islower() else kind
                shown.append((letter, its_kind, CHAPTER if letter[0].isupper() else SECTION))
    return shown


def _kind(match: re.Match[str], table: Mapping[str, str]) -> str:
    return next(kind for index, kind in enumerate(table) if match[f"kind{index}"] is not None)
