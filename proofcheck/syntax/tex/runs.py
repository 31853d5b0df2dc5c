"""Runs of letters, which TeX prints as products, and runs of digits."""

import re

from proofcheck.syntax.nodes import TOUCHING, Node
from proofcheck.syntax.vocabulary import (
    ARROWS,
    BINDER_WORDS,
    FORM_WORDS,
    FUNCTION_NAMES,
    GREEK_NAMES,
    SHORT_GREEK,
    WORDS,
    set_of,
)

from .lexer import Lexer, sign

_NUMBER = re.compile(
    r"""[1-9][0-9]{0,2}(?:(?:\\,[0-9]{3})+|(?:\{,\}[0-9]{3}){2,}|\{,\}000)(?![0-9])(?:\.[0-9]+)?
      | [0-9]+(?P<comma>\{,\})[0-9]+
      | [0-9]*\.[0-9]+ | [0-9]+""",
    re.VERBOSE,
)
_DRESSING = r"(?:\\(?:math(?:rm|sf|tt)|text[a-z]*|mbox|rm|operatorname)\ ?|\\[!,]|[{}])*"
_EXPONENT = re.compile(rf"{_DRESSING}[eE]{_DRESSING}(?P<sign>[-+]?){_DRESSING}(?P<digits>[0-9]+)(?!\.[0-9])")
_BINDERS = ("limit", "derivative", "exists")
_PHRASES = set_of(
    "random event discrete filtration vector function variable independent mutually iid identically distributed convex "
    "strongly increasing nondecreasing smooth Lipschitz continuous measurable standard normal"
)
_SHORT_OPERATORS = ("Var", "Cov", "Pr", "var", "cov", "sgn", "det", "lim", "sup", "gcd")


def is_wordy(run: str) -> bool:
    is_known = run in GREEK_NAMES or run in FUNCTION_NAMES or run in WORDS or run in ("sum", "int", *SHORT_GREEK)
    return is_known or len(run) > 3 and run.isalpha() and run[1:].islower()


def letters(lexer: Lexer, place: Node) -> None:
    if word := _word(lexer, place):
        lexer.emit(word)
        return
    for index, letter in enumerate(place.text):
        start = min(place.start + index, place.end - 1)
        lexer.emit(Node("NAME", letter, start, start + 1, gap=lexer.gap))


def _word(lexer: Lexer, place: Node) -> Node | None:
    """The token for a run that is no product of its letters."""
    run, following = place.text, lexer.stream.peek().text
    spaced = place.gap != TOUCHING or lexer.last.kind in ("", "COMMA", "OPEN")
    unseen = not lexer.letters >= set(run)  # some letter of it is no variable elsewhere
    between_operands = lexer.last.kind in ("NAME", "NUMBER", "CLOSE", "SUP", "QUALITY") and following == " "
    as_word = lexer.prose or lexer.takes_words and (len(run) > 2 or spaced and (unseen or between_operands))
    if lexer.typed and run in BINDER_WORDS and following == "(":
        return place.become(BINDER_WORDS[run], run)
    is_form = following == "(" and (run in FORM_WORDS or run in _BINDERS) and run not in _SHORT_OPERATORS
    if lexer.typed and (is_form or not lexer.in_text and _is_of_a_phrase(lexer, place)):
        return place.become("WORD", run)
    if lexer.typed and run == "sum" and following == "_":
        return sign("\\sum", place)
    if lexer.typed and run == "in" and [node.kind for node in lexer.out[-3:]] == ["BINDER", "OPEN", "NAME"]:
        return sign("\\in", place)
    if as_word and (meaning := WORDS.get(run.lower() if lexer.in_text else run)):
        outside = "outside" * (meaning[0] == "FOR" and not lexer.in_text)  # so it is no word of a remark
        return place.become(meaning[0], meaning[1], note=meaning[2] or outside)
    if lexer.in_words:
        return place.become("REMARK", run)
    opens_arguments = following in (("(", "{", "\\{") if run in ("min", "max") else ("(",))
    if run in FUNCTION_NAMES and opens_arguments and (run[2:] or unseen):
        return place.become("FUNCTION", FUNCTION_NAMES[run])
    if run in _SHORT_OPERATORS and following in ("(", "[", "_", "\\left", " ") and (run[2:] or following != " "):
        return place.become("OPERATOR", run)
    is_greek = lexer.typed and (run in GREEK_NAMES or run in SHORT_GREEK)
    if is_greek and (run[2:] or unseen):
        return place.become("NAME", run)
    if is_greek or is_wordy(run) and (run[2:] and (unseen or run in FUNCTION_NAMES) or _is_slip(lexer, run, unseen)):
        advice = f"\\{run}" if run in GREEK_NAMES or run in FUNCTION_NAMES or run == "sum" else f"\\mathrm{{{run}}}"
        return place.refused(f"in LaTeX '{run}' is a product of letters; write {advice} or {'*'.join(run)}")
    return None


def _is_of_a_phrase(lexer: Lexer, place: Node) -> bool:
    """Whether it is a word of a condition such as `X random`. A short one may well be a product."""
    run, ahead = place.text, [lexer.stream.peek(step).text for step in range(5)]
    if run in _PHRASES or run.removesuffix("s") in _PHRASES:
        return lexer.takes_words or lexer.prose
    is_called_for = run == "as" and not ARROWS.isdisjoint(ahead) or (lexer.last.text, run) == ("independent", "of")
    return run in ("as", "of", "be") and place.gap != TOUCHING and ahead[0] == " " and (lexer.prose or is_called_for)


def _is_slip(lexer: Lexer, run: str, unseen: bool) -> bool:
    """Whether a word of two letters was meant as that word, with its backslash or its \\text forgotten."""
    return unseen and (lexer.takes_words or run == "ln") or run == "ln" and lexer.stream.peek().text in ("(", "\\left")


def starts_decimal(lexer: Lexer, text: str) -> bool:
    after_operand = lexer.last.kind in ("NAME", "NUMBER", "CLOSE", "SUP", "REMARK", "FRACTION", "ROOT")
    return text == "." and lexer.stream.peek().text.isdigit() and not after_operand


def number(lexer: Lexer, place: Node) -> None:
    """Digits, with a decimal point, thousands set apart, or an exponent that cannot be a multiple of e."""
    text = place.text + "".join([lexer.stream.peek(index).text or "\n" for index in range(24)])
    match = _NUMBER.match(text)
    length = match.end() if match else len(place.text)
    digits, refusal = re.sub(r"\\,|\{,\}", "", text[:length]), ""
    if power := _EXPONENT.match(text, length):
        exponent, unclosed = f"e{power['sign']}{power['digits']}", power[0].count("{") - power[0].count("}")
        if _is_power_of_ten(digits, power) and text.startswith("}" * unclosed, power.end()):
            digits, length = digits + exponent, power.end() + unclosed
        elif lexer.typed:
            refusal = f"{digits}{exponent} is a power of ten or a multiple of e; write 10^{{...}} or *"
    taken, end = len(place.text), place.end
    while taken < length:
        token = lexer.stream.take()
        taken, end = taken + len(token.text), token.end
    if taken > length or match and match["comma"]:
        refusal = "write decimals with a point, and thousands with no comma"
    node = place.become("NUMBER", digits)._replace(end=end)
    lexer.emit(node.refused(refusal) if refusal else node)


def _is_power_of_ten(digits: str, power: re.Match[str]) -> bool:
    """Nobody writes 1e for e, or sets the sign of a difference in braces. But 2e-1 may well be a difference."""
    bare = power[0][0] in "eE" and "." in digits
    return digits == "1" or bare or not power["sign"] or bool(re.search(r"\{[-+]|[-+][0-9]*\}|\\![-+]", power[0]))
