"""Terms written with the author's own symbols."""

import re
from collections.abc import Mapping
from itertools import product
from string import ascii_lowercase

from proofcheck.claims.result import Result
from proofcheck.kernel.language.terms import Term, fold, subterms
from proofcheck.syntax.display import for_reading

_STAND_INS = ["Zq" + "".join(letters) for letters in product(ascii_lowercase, repeat=2)]
_STAND_IN = re.compile(r"\\(?:mathit|mathrm|operatorname)\{(Zq[a-z]{2})\}")
_LAYOUT = re.compile(r"\\(?:left|right|allowbreak|displaystyle|[Bb]ig[lr]?)(?![A-Za-z])|\\[,;!]")


def spelling_of(result: Result) -> Mapping[str, str]:
    return result.written.spelling if result.written else {}


def in_latex(term: Term, spelling: Mapping[str, str]) -> str:
    """The term is typeset with a stand-in for each name, and then the author's symbol is put in its place."""
    names = sorted({part.label for part in subterms(term) if isinstance(part.label, str)} & spelling.keys())
    stand_ins = dict(zip(names, _STAND_INS))
    symbols = {stand_in: spelling[name].strip() for name, stand_in in stand_ins.items()}

    def renamed(part: Term, args: list[Term]) -> Term:
        label = stand_ins.get(part.label, part.label) if isinstance(part.label, str) else part.label
        return Term(part.op, tuple(args), label)

    def symbol(found: re.Match[str]) -> str:
        text, following = symbols.get(found[1], found[0]), found.string[found.end() : found.end() + 1]
        if following in ("_", "^"):
            return f"{{{text}}}" if following in text else text
        return text + " "

    return _STAND_IN.sub(symbol, for_reading(fold(term, renamed)))


def as_typed(latex: str) -> str:
    """On one line, and without what only sizes and spaces it."""
    return re.sub(r" (?=[)}\],_^])|(?<=[({\[]) ", "", " ".join(_LAYOUT.sub(" ", latex).split()))


def entry_in_latex(key: str, spelling: Mapping[str, str]) -> str:
    """A key of a point, such as `x[1, 2]`."""
    name, bracket, indices = key.partition("[")
    symbol = spelling.get(name, name).strip()
    return (f"{{{symbol}}}" if "_" in symbol else symbol) + f"_{{{indices[:-1]}}}" if bracket else symbol
