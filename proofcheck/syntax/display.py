"""Terms typeset for a reader, with liberties that would keep them from being read back."""

import re

from proofcheck.kernel.language.terms import ONE, Term, fold, is_aggregate, subterms

from .latex import to_latex

_INDEX = re.compile(r"(?<=[A-Za-z])\\lbrack ((?:(?!\\lbrack).)*?)\\rbrack ")
_BESIDE_A_WORD = re.compile(r"\\mathit\{[^{}]*\} (?=[A-Za-z])|(?<![\\A-Za-z])[A-Za-z] (?=\\mathit)")
_STANDING_FOR_AN_ENTRY = re.compile(r"\\mathit\{([A-Za-z])\\_\}")  # the search calls p[i] by the name p_


def for_reading(term: Term) -> str:
    """Every index is a subscript, and a name of several letters stands apart."""
    latex = _INDEX.sub(r"_{\1}", to_latex(fold(term, _without_towers))).replace(r"\mathit{eps}", r"\varepsilon ")
    latex = _STANDING_FOR_AN_ENTRY.sub(r"\\underline{\1}", latex)
    return _BESIDE_A_WORD.sub(r"\g<0>\\, ", latex)


def _without_towers(term: Term, args: list[Term]) -> Term:
    """A sum over N, or the root of a fraction over 32, is set as 1/N times the sum."""
    if term.op == "div" and args[1].size <= 3 and args[1].op != "div":
        top = args[0]
        if is_aggregate(top) or top.op == "sqrt" and any(part.op == "div" for part in subterms(top)):
            return ONE / args[1] * top
    return Term(term.op, tuple(args), term.label)
