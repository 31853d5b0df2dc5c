"""Plain text, ASCII or Unicode, to tokens."""

import re
import unicodedata
from itertools import groupby

from .nodes import SPACED, TOUCHING, Node
from .symbols import attach, letter
from .vocabulary import BINDER_WORDS, FUNCTION_NAMES, PYTHON_FUNCTIONS, SIGNS, WORDS, script, standard

_TOKEN = re.compile(
    rf"""(?P<number>(?:[0-9]+(?:_[0-9]{{3}})*(?:\.[0-9]+)?|(?<!\.)\.[0-9]+)(?:[eE][-+]?[0-9]+)?)
      | (?P<binder>(?:{"|".join(BINDER_WORDS)})(?=\ *\(\ *\w+'*(?:\ +in\b|\ *∈)))
      | (?P<python>(?:(?:np|numpy|math|sympy|sp|torch|jnp|mp|mpmath|scipy|special)\.)+[A-Za-z]\w*|pow(?=\())
      | (?P<hyphenated>non-negative\b)
      | (?P<logarithm>log(?=_))
      | (?P<word>[A-Za-z][A-Za-z0-9]*(?:_+[A-Za-z0-9]+)*_*(?![-+(\w\u0300-\u036f])
               | [A-Za-z][A-Za-z0-9]*(?:_+[A-Za-z0-9]+)*(?![\u0300-\u036f]))
      | (?P<subscript>_(?:[A-Za-z0-9]+(?:_[A-Za-z0-9]+)*|\++|[α-ω]|\([^()]*\)))
      | (?P<star>\^\*)
      | (?P<part>(?<=[)\]])\^\+(?!\ *[\w(]))
      | (?P<sign><=>|==>|\.\.\.?|\+/-|[<>=!:~/]=|=[>:]|<[<>]|>>|->|\*\*|//|&&)
      | [^ ][\u0300-\u036f]*""",
    re.VERBOSE,
)


def tokenize(text: str, offset: int = 0) -> list[Node]:
    text = "".join(map(standard, text))
    tokens: list[Node] = []
    for mark, characters in groupby(text, script):
        run = "".join(characters)
        if mark:
            inner = tokenize(unicodedata.normalize("NFKC", run), offset)
            attach(tokens, Node("SUP" if mark == "^" else "SUB", mark, offset, offset + len(run), inner))
        else:
            _scan(run, offset, tokens)
        offset += len(run)
    return tokens


def _scan(text: str, offset: int, tokens: list[Node]) -> None:
    for match in _TOKEN.finditer(text):
        gap = SPACED if text[match.start() - 1 : match.start()] == " " else TOUCHING
        token = _token(match.lastgroup, Node("", match[0], offset + match.start(), offset + match.end(), gap=gap))
        attach(tokens, token)


def _token(group: str | None, place: Node) -> Node:
    text = place.text
    match group:
        case "number":
            return place.become("NUMBER", text.replace("_", ""))
        case "binder":
            return place.become(BINDER_WORDS[text], text)
        case "python":
            return _from_library(place)
        case "subscript" if text[1] == "(":
            inner = tokenize(text[1:], place.start + 1)  # x_(i+1) has an index, but x_(i) may be an order statistic
            return place.become("SUB", "_", inner[1:-1] if len(inner) > 3 else inner)
        case "hyphenated":
            return place.become("QUALITY", "nonnegative")
        case "star":
            return place.become("MARK", "star")
        case "part":
            return place.become("POSITIVE_PART", "+")
        case "subscript":
            inner = [place.become("WORD", text[1:])] if "_" in text[1:] else tokenize(text[1:], place.start + 1)
            return place.become("SUB", "_", inner)
    if text in FUNCTION_NAMES:
        return place.become("FUNCTION", FUNCTION_NAMES[text])
    if text in ("inf", "infinity", "infty", "oo"):
        return place.become("INFINITY", "inf", note="oo" * (text == "oo"))
    if text in ("{", "}"):  # of {x in D: c}
        return place.become("OPEN" if text == "{" else "CLOSE", text)
    if meaning := WORDS.get(text) or SIGNS.get(text):
        return place.become(meaning[0], meaning[1], note=meaning[2])
    return place.become("WORD", text) if group == "word" else unusual(text, place)


def _from_library(place: Node) -> Node:
    """As in np.sqrt and math.pi."""
    name = place.text.rpartition(".")[2]
    if function := FUNCTION_NAMES.get(name) or PYTHON_FUNCTIONS.get(name):
        return place.become("FUNCTION", function)
    if name in ("pi", "e", "E", "inf", "oo"):
        return _token("word", place._replace(text=name.lower()))
    return place.refused(f"{place.text} is not read")


def unusual(text: str, place: Node) -> Node:
    """The token for a character that is neither a sign nor a plain letter or digit."""
    top, slash, bottom = unicodedata.normalize("NFKC", text).partition("⁄")
    if slash and top.isdigit() and bottom.isdigit():
        parts = [place.become("ARGUMENT", "", [place.become("NUMBER", digits)]) for digits in (top, bottom)]
        return place.become("FRACTION", "frac", parts)
    return letter(text, place)
