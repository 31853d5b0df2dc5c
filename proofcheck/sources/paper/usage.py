"""How a paper uses each letter: as a function, a number or a random variable, or with a superscript as its index."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property

from .kinds import LETTER, LIST, SCRIPTS, SYMBOL, Kinds, letter_of, letters_in
from .prose import CHAPTER, SECTION, Prose

_OPENS = r"\}*(?:\\mathopen \{\}\\mathclose \{)?(?:\\(?:left|[Bb]igg?l?) )?"
_CLOSES = r"(?:\\(?:right|[Bb]igg?r?) )?[)\]]"
_USE = re.compile(rf"(?<![\\_^])(?<![_^]\{{)(?P<letter>{LETTER})(?P<scripts>{SCRIPTS})|\\[A-Za-z]+ ")
_ARGUMENTS = re.compile(
    rf"{_OPENS}[(\[](?:(?:{SYMBOL}|[0-9]|\\cdot ){_CLOSES}|(?:(?!angle)[^()\[\]{{])*[,;])|:\\|\\colon "
)
_OPERAND = re.compile(r"[-+/<>]|&?=|\\[lg]eq? |\^\{?2|\\cdot ")
_MEAN = r"(?:(?<![A-Za-z])E|Ex|Var)\}*(?:_\{[^{}]*\}|_\w)?"
_RANDOM = re.compile(
    rf"{_MEAN}{_OPENS}[(\[](?:\\strut )?({SYMBOL})(?:\^\{{?2\}}?)?{_CLOSES}"
    rf"|(?:P\}}*|\\Pr ){_OPENS}[(\[](?:\\strut )?({SYMBOL})(?:[<>=]|\\[lg]eq? |\\in )"
    rf"|(?<=[${{,])({SYMBOL})(?:\\sim |:?=\\(?:min|inf) {_OPENS}\\\{{ ?[a-z](?::|>|\\(?:geq?|in|mid|colon) ))"
)
_ADAPTIVE = r"adaptive(?:ly)?|data-(?:dependent|driven)|predictable|adapted to"
_SAID_RANDOM = re.compile(
    rf"(?:random (?:variable|vector|matri[xc]e?|element|number|sample)s?|martingales?"
    rf"|(?:stopping|hitting|exit|return) times?|(?:{_ADAPTIVE})(?: [\w-]+){{0,2}}"
    rf"|r\.v\.s?|noise(?: terms?)?),? +({LIST})"
    rf"|({LIST}) +(?:is|are|be) +(?:[\w.,-]+ +|\$[^$]{{1,30}}\$[\w-]* +){{0,6}}?"
    r"(?:random\b|i\.?i\.?d|martingale|stopping time|independent(?! of)|Rademacher (?!compl|aver)"
    r"|noise\b(?! (?:level|var|rate|par|scale))|(?:arm|action) (?:played|pulled|chosen|drawn|taken|selected)"
    rf"|{_ADAPTIVE}|\$[^$]{{1,30}}\$-measurable|(?:first|last) (?:time|round|step|iteration)"
    r"|(?:hitting|exit|return) time"
    r"|number of (?:times|pulls|visits|arrivals|successes|\w+ (?:until|before)))"
    rf"|({LIST}) +(?:\w+ )?depends? on (?:\w+ ){{0,2}}(?:past|previous|history|data|samples?|observ|gradients)"
)
_ADAPTIVE_STEPS = re.compile(
    r"(?i)adaptive(?:ly)? (?:\w+ )?(?:step|learning.rate)|AdaGrad|\bAdam\b|RMSProp|line.search"
)
_STEPS = ("eta", "gamma", "alpha")
_IS = r" +(?:is|are|be|denotes?) +(?:(?!(?:of|in|on|to|for|by|with|from|than)\b)[\w,-]+ +|\$[^$]{1,30}\$-\w+ +){0,5}?"
_FUNCTION = r"(?:functions?|maps?|mappings?|activations?|non-?linearit(?:y|ies)|sigmoid|ReLU)\b(?! of)"
_SAID_FUNCTION = re.compile(rf"\b{_FUNCTION},? +({LIST})|({LIST}){_IS}{_FUNCTION}")
_ACTIVATION = re.compile("activation|sigmoid|ReLU")
_INFINITE = r"(?:(?:un)?countabl[ey]|denumerable|infinite)\b(?![- ](?:horizon|time))"
_SAID_INFINITE = re.compile(rf"\b{_INFINITE}(?: [\w-]+){{0,3}},? +({LIST})|({LIST}){_IS}\(?(?:possibly )?{_INFINITE}")
_INFINITE_RANGE = re.compile(rf"\bcountabl[ey]\b|{_INFINITE} (?:\w+ )?(?:alphabet|set|space|support)")
_TORSION = r"\{*\\mathbb \{?(?:F\}*_|Z\}*(?:/|_\{?[2-9mnpqN]))"
_GROUPS = re.compile(
    rf"{_TORSION}|(?:[Aa]belian|additive|finite|cyclic) group|finite field"
    r"|group \$[GH]\$|\$[GH]\$(?:-valued| \w+ a group)"
)
_IN_A_GROUP = re.compile(rf"(?<![A-Za-z\\_^])((?:{SYMBOL},){{0,5}}{SYMBOL})\\in (?:{_TORSION}|[GH](?![\w(]))")
_GROUP_VALUED = re.compile(
    rf"\$(?:[GH]'?|{_TORSION}[^$]*)\$-valued|(?:values in|uniform\w* \w+) (?:\$[GH]\$|\${_TORSION}|an? [\w ]*group)"
)
_ITERATE = re.compile(
    rf"({SYMBOL})\^\{{[kt]\+1\}}(?:_\w|_\{{\w+\}})?&?(?:&?:?=|\\gets |\\leftarrow )"
    rf"|(?:\\\| |\\lVert |\\nabla \w(?:_\w)?\()({SYMBOL})\^\{{?[kt]\b"
    rf"|(?<![A-Za-z])[HI]\}}*[(\[]({SYMBOL})\^\{{?[a-zN]"
    rf"|(?<![A-Za-z\\])((?=[^a-z]|\\){SYMBOL})\^(?:\{{1\}}|1(?![0-9]))"
)
_SUBJECT = re.compile(rf"[$,(]({SYMBOL})(?=[$,=:)]|\\(?:in |sim |succ|colon )|$)")
_ITS_ARGUMENTS = re.compile(r"(?<=[\w} ])\([^()$]*\)")  # what is said of f(x) is not said of x
_ACCENT = re.compile(r"hat |bar |tilde |overline |\*|star ")
_DEFINITE = re.compile(r"positive|PSD|covariance")
_DUAL_NORM = re.compile(r"(?:\\\| |Vert )\}*_\{?(?:\*|\\star |\\ast )")
_PLAIN_NORM = re.compile(
    r"\$(?:\\left )?\\(?:\||lVert) \{?(?:\\cdot |\.|[a-z])\}?(?:\\right )?\\(?:\||rVert) (?:\$|:?=)"
)
_EUCLIDEAN = re.compile(r"(?i)euclid|hilbert|inner[- ]product|frobenius|[^\\]2\}*\$?[- ]norm|\\sqrt |\\langle |\\top ")
_OTHER_NORM = re.compile(
    r"\b(?:an?|any|some|arbitrary|general|operator|spectral|sup|supremum|max|maximum|uniform)[- ]norm\b|Banach|normed"
    r"|[_^]\{?(?:1|p|\\infty )\}*\$[- ]norm|[|t] :?=\\(?:sup|max) |nearest integer"
)
_SYMMETRIC = re.compile(
    rf"({LIST}) +(?:is|are|be) +(?:[\w-]+ ){{0,3}}(?:symmetric|positive[- ](?:semi-?)?definite|PSD)"
    rf"|(?:symmetric|(?:positive[- ](?:semi-?)?)?definite|PSD|covariance|Hessian|Laplacian)(?: matri\w+)? +({LIST})"
    rf"|(\${SYMBOL})\\succ"
)


class Usage:
    """The places of each use. A letter with a subscript is another letter: gamma_t may be a number beside gamma(x)."""

    def __init__(self, prose: Prose) -> None:
        self.prose = prose
        self._places: dict[tuple[str, str], list[int]] = defaultdict(list)
        shown = cache(_shown_by)  # most formulas come again and again
        for formula in re.finditer(r"\$[^$]*\$", prose.text):
            for use in shown(formula[0]):
                self._places[use].append(formula.start())
        said = {"random": _SAID_RANDOM, "symmetric": _SYMMETRIC, "function": _SAID_FUNCTION, "infinite": _SAID_INFINITE}
        for role, pattern in said.items():
            for match in pattern.finditer(prose.text):
                for subject in _SUBJECT.findall(_ITS_ARGUMENTS.sub("", match[match.lastindex or 0])):
                    name = _marked(subject) if role in ("random", "function") else _plain(subject)
                    self._places[role, name].append(match.start())
                    if role == "symmetric" and _DEFINITE.search(match[0]):
                        self._places["definite", _plain(subject)].append(match.start())
        self.has_groups = bool(_GROUPS.search(prose.text))
        for match in _IN_A_GROUP.finditer(prose.text) if self.has_groups else ():
            for letter in letters_in(match[1]):
                self._places["in a group", letter].append(match.start())
        for match in _GROUP_VALUED.finditer(prose.text) if self.has_groups else ():
            self._places["group-valued", ""].append(match.start())
        for places in self._places.values():
            places.sort()

    def has(self, role: str, letter: str, part: str, place: int) -> bool:
        """Whether the letter has this role in the SECTION or CHAPTER around a place, or else anywhere in the paper."""
        places = self._places.get((role, letter), [])
        if not places or not part:
            return bool(places)
        index = bisect_left(places, self.prose.start_of(part, place))
        return index < len(places) and self.prose.start_of(part, places[index]) <= place

    def has_other_norm(self, place: int) -> bool:
        """Whether a norm with no subscript may not be Euclid's: by the last word on it, or since it has a dual."""
        chapter = self.prose.start_of(CHAPTER, place)
        said = [is_other for start, is_other in self._norms if chapter <= start <= place]
        return bool(said and said[-1]) or self.has("dual norm", "", SECTION, place)

    @cached_property
    def _norms(self) -> list[tuple[int, bool]]:
        text, found = self.prose.text, []
        for match in _PLAIN_NORM.finditer(text):
            before = re.split(r"\.\s|\n", text[max(match.start() - 100, 0) : match.start()])[-1]
            sentence = before + re.split(r"\.\s|\n", text[match.start() : match.end() + 150])[0]
            if _EUCLIDEAN.search(sentence) or _OTHER_NORM.search(sentence):
                found.append((match.start(), not _EUCLIDEAN.search(sentence)))
        return found

    @cached_property
    def inner_products(self) -> frozenset[str]:
        """The letters that stand under an inner product somewhere. A norm with such a subscript comes from it."""
        return frozenset(map(_plain, re.findall(rf"\\rangle \}}*_\{{?(?:\\! )?({LETTER})", self.prose.text)))

    @cached_property
    def has_bold_means(self) -> bool:
        """Whether a bold E is an expectation, and no matrix."""
        return bool(re.search(rf"\\(?:mathbf|bm|boldsymbol) \{{*E{_OPENS}\[", self.prose.text))


def _plain(symbol: str) -> str:
    return next(letters_in(symbol.lstrip("$")), "")


@cache
def _marked(symbol: str) -> str:
    return _plain(symbol) + "_" * ("_" in symbol)


def _shown_by(formula: str) -> set[tuple[str, str]]:
    shown = set(_roles_as_operand(formula))
    averaged = (match[match.lastindex or 0] for match in _RANDOM.finditer(formula))
    shown |= {("random", _marked(symbol)) for symbol in averaged if not _ACCENT.search(symbol)}
    if _DUAL_NORM.search(formula):
        shown.add(("dual norm", ""))
    if "^" in formula:
        shown |= {
            ("iterate", _plain(match[match.lastindex or 0]))
            for match in _ITERATE.finditer(formula)
            if not _closes_a_norm(match)
        }
    return shown


def _closes_a_norm(match: re.Match[str]) -> bool:
    return match[0].startswith("\\| ") and match.string.count("\\| ", 0, match.start()) % 2 == 1


def _roles_as_operand(formula: str) -> Iterator[tuple[str, str]]:
    for match in _USE.finditer(formula):
        if match["letter"] and _ARGUMENTS.match(formula, match.end()):
            yield "applied", _marked(match[0])
        elif match["letter"] and (_OPERAND.match(formula, match.end()) or _is_a_factor(formula, match)):
            yield "bare", _marked(match[0])


def _is_a_factor(formula: str, match: re.Match[str]) -> bool:
    """As in 2n, a/n, or a whole numerator or denominator."""
    is_half = formula.endswith(("\\frac ", "}"), 0, match.start()) and match[0][0] == "{" and match[0][-1] == "}"
    follows_a_number = formula[match.start() - 1] in "23456789/"
    return is_half or follows_a_number and not re.match(rf"{_OPENS}[(\[]", formula[match.end() : match.end() + 40])


@dataclass(frozen=True)
class Letters:
    """What is known of each letter at one place of a paper. A name may have accents and labels."""

    kinds: Kinds
    usage: Usage
    place: int
    given: Mapping[str, str] = field(default_factory=dict)  # by the side file, which has the last word
    bounded: frozenset[str] = frozenset()  # the names that directives speak of

    @property
    def prose(self) -> Prose:
        return self.usage.prose

    def kind(self, name: str) -> str:
        """One of those in kinds.py, or nothing."""
        if name in self.given:
            return {"random": "", "function": "", "iterate": "", "event": "a set"}.get(
                self.given[name], f"a {self.given[name]}"
            )
        return self.kinds.of(name, self.place, name in self.bounded)

    def is_recent(self, name: str) -> bool:
        """Whether its kind was given in this section, and so is unlikely to be that of another use of the letter."""
        return name in self.given or self.kinds.is_recent(name, self.place)

    def is_applied(self, name: str, has_subscript: bool) -> bool:
        """Whether name(a + b) is more likely the value of a function than a product."""
        if self.given.get(name) in ("function", "number"):
            return self.given[name] == "function"
        letter = letter_of(name) + "_" * has_subscript
        for part in (SECTION, CHAPTER, ""):
            for role in ("applied", "bare"):
                if self.usage.has(role, letter, part, self.place):
                    return role == "applied"
        return self.kind(name) not in ("a number", "a matrix") and not (name[0].isupper() and "_bf" in name)

    def is_random(self, name: str, has_subscript: bool) -> bool:
        if self.given.get(name) in ("random", "number"):
            return self.given[name] == "random"
        if "_" in name.replace("_bf", "").replace("_prime", ""):  # the mean of x_bar may be spoken of, and x be fixed
            return False
        part = CHAPTER if name[0] in "XYZ" else SECTION
        return self.usage.has("random", letter_of(name) + "_" * has_subscript, part, self.place)

    def is_adaptive(self, name: str, has_subscript: bool) -> bool:
        """Whether it is a step size, in a passage on those that are chosen from the data."""
        is_step = name in _STEPS and has_subscript and name not in self.given
        return is_step and self.prose.passage_has(_ADAPTIVE_STEPS, self.place)

    def is_called_a_function(self, name: str, has_subscript: bool) -> bool:
        if name in self.given or name in self.bounded:
            return False
        if name in ("sigma", "phi") and self.prose.passage_has(_ACTIVATION, self.place):
            return True
        return self.usage.has("function", letter_of(name) + "_" * has_subscript, SECTION, self.place)

    def may_be_infinite(self, name: str) -> bool:
        """Of a set. One with no name is that over which a sum with no limits runs."""
        if not name:
            return self.prose.passage_has(_INFINITE_RANGE, self.place)
        return self.usage.has("infinite", letter_of(name), CHAPTER, self.place)

    def is_in_a_group(self, name: str, may_be_random: bool) -> bool:
        """Where some random variables have their values in a group, every capital may."""
        if may_be_random and name[0].isupper() and self.usage.has("group-valued", "", "", self.place):
            return True
        return self.usage.has("in a group", letter_of(name), SECTION, self.place)

    def is_iterate(self, name: str) -> bool:
        """Whether name^t is the t-th of a sequence."""
        return self.given.get(name) == "iterate" or self.usage.has("iterate", letter_of(name), CHAPTER, self.place)

    def is_definite(self, name: str) -> bool:
        """Whether it is positive semidefinite."""
        return self.usage.has("definite", name, SECTION, self.place)

    def is_symmetric(self, name: str) -> bool:
        return self.usage.has("symmetric", name, SECTION, self.place)
