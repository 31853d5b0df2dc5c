"""Typed text as tokens, whichever way it is spelled."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from . import escapes, numerals, plain
from .brackets import nest
from .errors import MAX_LENGTH, ReadError, past_limit
from .nodes import Node
from .vocabulary import standard

if TYPE_CHECKING:
    from .macros import Macros


def tokenize(text: str, macros: Macros | None = None, offset: int = 0) -> list[Node]:
    """Typed text as tokens, its brackets nested. It is LaTeX if it has a backslash, a brace or a dollar."""
    if len(text) > MAX_LENGTH:
        raise ReadError(past_limit("the length of a formula", MAX_LENGTH), offset + MAX_LENGTH)
    if not text.isprintable() or "\\\\" in text:
        escapes.refuse_damage(text, offset)
    if not text.isascii():
        text = "".join([" " if c > "~" and standard(c) == " " else c for c in text])
        escapes.refuse_flattened_powers(text, offset)
    text = text.replace(" /\\ ", " ∧  ").replace(" \\/ ", " ∨  ")
    text = _with_plain_words(text)
    if not is_latex(text):
        nodes = nest(plain.tokenize(text, offset))
        return numerals.whole_numbers(nodes) if re.search("%|[0-9],[0-9]", text) else nodes
    escapes.refuse_doubtful_comments(text, offset)
    from . import tex  # plain text, the usual case, starts faster without it

    return numerals.whole_numbers(nest(tex.tokenize_typed(text, macros, offset)))


def _with_plain_words(text: str) -> str:
    """Without the stops of i.i.d., and without an `a.s.`, which goes without saying. Every place stays."""
    if "." in text or "surely" in text:
        text = re.sub(r"\bi\.i\.d\b\.?", lambda match: "iid".ljust(len(match[0])), text)
        if re.search(r"\b(E|P|Pr|Var|random)\b|[𝔼ℙ]", text):
            text = re.sub(r"\b(a\.s\.|almost surely)", lambda match: " " * len(match[0]), text)
    return re.sub(r"(?<= )~(?= (\\[a-z]+\{)?[A-Z]\w*\}?[(\[])", "∼", text) if "~" in text else text


def is_latex(text: str) -> bool:
    if re.search(r"[\\$]|[_^]\{", text):
        return True
    return ("{" in text or "}" in text) and not re.search(r"\{\s*\w+\s+(in|∈)\s.*:", text)
