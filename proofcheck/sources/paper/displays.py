"""Where a display ends, and formulas that stand in no display that is known."""

from collections.abc import Callable, Iterator

from proofcheck.syntax.commands import DISPLAYS
from proofcheck.syntax.macros import END, Expansion, Token, spell
from proofcheck.syntax.macros.machine import UNCLEAR
from proofcheck.syntax.macros.tokens import placed
from proofcheck.syntax.vocabulary import GREEK_NAMES, set_of

from .events import Display, Event

_WITH_AN_ARGUMENT = set_of("alignat xalignat IEEEeqnarray empheq")
_COMPARISONS = set_of(r"\le \leq \leqslant \ge \geq \geqslant \approx")
_ONLY_IN_FORMULAS = _COMPARISONS | set_of(r"^ \frac \sqrt \sum \ln \log \exp \cdot") | {f"\\{n}" for n in GREEK_NAMES}
_PICTURES = ("tikz", "pgf", "picture", "pspicture", "axis", "forest", "xy", "asy", "circuit", "quantikz")


def is_display(environment: str) -> bool:
    return environment.rstrip("*") in DISPLAYS or environment == "empheq"


def read_display(
    opener: Token,
    name: str,
    tokens: Iterator[Token],
    expansion: Expansion,
    is_block: Callable[[str], bool],
    lead: str,
    doubt: str,
) -> Event:
    """As in amsmath, the end of any display closes any other."""
    stream, macros = expansion.stream, expansion.macros
    if name.rstrip("*") in _WITH_AN_ARGUMENT:
        stream.optional(), stream.argument()
    elif name.startswith("dmath"):
        stream.optional()
    display = Display(placed(["\\begin", "{", name, "}"], opener) * name.startswith("multline"), lead, doubt, {})
    unclear: dict[int, str] = {}
    for token in tokens:
        taken = [token, *(next(tokens, END) for _ in "{ }")] if token.text in ("\\begin", "\\end") else [token]
        inner = spell(taken[2:3])
        if name.startswith("gather") and inner.rstrip("*") == "align":  # the one display that amsmath lets nest
            display.tokens.append(token._replace(text="\\\\"))
            continue
        if token.text == "\\]" or token.text == "\\end" and is_display(inner):
            macros.leave(name or "\\[")
            return Event("display", opener, display=display._replace(unclear=unclear))
        if inner and is_block(inner):
            macros.leave(name or "\\[")
            stream.put_back(taken)
            break
        if token.text.startswith(("\\begin{", "\\end{")):
            continue
        if token.text.startswith(UNCLEAR):
            unclear[token.start] = token.text.removeprefix(UNCLEAR)
        elif macros.doubt and token.text != " ":
            unclear.setdefault(token.start, macros.doubt)
        display.tokens.extend([token._replace(text=" ")] if token.text == "\\par" else taken)
    return Event("unread", opener, doubt) if doubt else Event("error", opener, "this display is never closed")


class LooseFormulas:
    """Notices a relation among formula-like text outside all formulas: some unknown command opened a display."""

    def __init__(self) -> None:
        self.pictures = 0
        self._forget()

    def _forget(self) -> None:
        self.sign: Token | None = None
        self.is_formula = self.has_words = self.fills_environment = False

    def enter(self, environment: str) -> None:
        self.pictures += environment.startswith(_PICTURES)
        self.fills_environment = True

    def leave(self, environment: str) -> None:
        self.pictures -= self.pictures and environment.startswith(_PICTURES)

    def add(self, token: Token) -> None:
        text = token.text
        if text in _ONLY_IN_FORMULAS:
            self.is_formula = True
        elif len(text) > 2 and text.isalpha():
            self.has_words = True
        if not self.sign and (text in "<=>" and token.end == token.start + 1 or text in _COMPARISONS):
            self.sign = token

    def finish(self, closing: bool = False) -> Iterator[Event]:
        """At the end of a paragraph, and at either end of an environment."""
        sign, is_formula = self.sign, self.is_formula or closing and self.fills_environment and not self.has_words
        self._forget()
        if sign and is_formula and not self.pictures:
            yield Event("unread", sign, "this seems to be a formula, in a display that an unknown command opens")
