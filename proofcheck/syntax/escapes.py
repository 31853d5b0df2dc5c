"""Typed text that was damaged on its way here, or that would lose a part without a sign."""

import re
from functools import cache

from . import commands
from .errors import ReadError
from .vocabulary import FUNCTION_NAMES, GREEK_NAMES, SIGNS, WORDS

_ESCAPES = {"\a": "a", "\b": "b", "\f": "f", "\n": "n", "\r": "r", "\t": "t", "\v": "v"}
_INTACT = re.compile(r"\\[abfnrtv\\]")  # one of these shows that no escape was obeyed


def refuse_damage(text: str, offset: int) -> None:
    for match in () if _INTACT.search(text) else re.finditer(r"([\a\b\f\n\r\t\v])([A-Za-z]+)", text):
        command = f"\\{_ESCAPES[match[1]]}{match[2]}"
        before = text[: match.start()].rstrip()[-2:]
        opens_a_line = command == "\\ne" and (before == "\\[" or not re.search(r"[\w)\]}|!]$", before))
        if match[1] in "\a\b\f\v" or command in _commands() and not opens_a_line:
            reason = f'this may be {command}, whose start became a control character; in Python write r"..."'
            raise ReadError(reason, offset + match.start(), offset + match.end())
    for match in re.finditer(r"\\(\\[A-Za-z]{2,})", text):
        if match[1] in _commands():
            raise ReadError(
                f"this backslash is doubled; write {match[1]}", offset + match.start(), offset + match.end()
            )


def refuse_flattened_powers(text: str, offset: int) -> None:
    """Pasting from a PDF drops a power to the line, and leaves its minus sign touching the base."""
    spaced_sums = r"|(?<![\w.\\])e[−–][0-9]" if re.search(" [-−–+] ", text) else ""
    pattern = rf"(?<![\w.\\])e[−–](?=[^\W\d]|[(|])|[×·⋅] ?10[-−–][0-9]|\.[0-9]+ ?× ?10[0-9]{{1,2}}\b{spaced_sums}"
    pattern += r"|(?<![\w.])10[−–][0-9]" if spaced_sums or not re.search("[+=]", text) else ""
    pattern += "" if re.search(r"[\\^*²³ˣ]", text) else r"|(?<![\w.])e [xt]\b"
    if match := re.search(pattern, text):
        reason = "this may be a power that pasting has flattened; write ^, or put spaces round the sign"
        raise ReadError(reason, offset + match.start(), offset + match.end())
    if match := re.search(r"(?<![\w.])0·[0-9]", text):
        raise ReadError("write decimals with a point on the line", offset + match.start(), offset + match.end())


def refuse_doubtful_comments(text: str, offset: int) -> None:
    """In LaTeX, % hides the rest of its line. That is harmless only if words follow, which are no conditions."""
    for match in re.finditer(r"(?P<digit>[0-9](?P<gap> *))?(?<!\\)%+[ \t]*(?P<rest>.*)", text):
        word = re.match(r"[A-Za-z]{2,}|\\[A-Za-z]+|$", match["rest"])
        is_remark = word and word[0] not in WORDS and (not match["digit"] or match["gap"] and word[0].isalpha())
        if not is_remark:
            place = offset + match.start() + len(match["digit"] or "")
            raise ReadError("% starts a comment in LaTeX; write a percentage as 5\\%", place)


@cache
def _commands() -> frozenset[str]:
    letters = [*GREEK_NAMES, *(f"var{name}" for name in GREEK_NAMES), *FUNCTION_NAMES, "begin", "not", "nabla", "sqrt"]
    tables = (SIGNS, commands.SIZES, commands.DROPPED, commands.TRANSPARENT, commands.ARGUMENTS, commands.SWITCHES)
    return frozenset(f"\\{name}" for name in letters).union(*tables)
