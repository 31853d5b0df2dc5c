"""What no reader should be shown, found in the output itself."""

import re

from proofcheck.kernel.language.terms import subterms
from proofcheck.report.explanation import stated
from proofcheck.report.prose import Formula, formula, terms_in, walk

IN_TEXT = {
    "a code name": r"rel_entr|lngamma",
    "a made-up name": r"\b[A-Za-z]+_\b|\bindex\d|\b[St]\d\b",
    "finite, as t = t": r"(?<![\w)\]] [-+] )(?<![*/^])\b(KL|(?:KL|E|integral)\([^=]*\)) ==? \1(?! [-+]|[*/])",
    "a measure as a number": r"\b(mu|nu) = \d",
}
IN_PROOFS = {
    "a factor 0 or 1": r"(?<![\w./^])[01]\*|\*[01](?![\w./])",
    "a term 0": r" [-+] 0(?![\w.])",
    "a power 0 or 1": r"\^[01](?![\w.])|(?<![\w./])1\^",
    "a shift that is undone": r" [-+] \d+ [-+] \d+(?![\w./*^])",
    "a symbol put for itself": r"^(.*) := \1$",
}
IN_LATEX = {
    "a code name": r"rel\\_entr|lngamma|operatorname\{(prefix|measurable|independent|tuple)\}",
    "a bracketed e": r"\(\\mathrm\{e\}\)",
    "an index in square brackets": r"\\lbrack",
    "a word set as a product of letters": r"\\mathit",
    "a measure as a set": r"\\in \\(mu|nu)\b",
    "a range of two with dots": r"\\\{0, \\dots, 1\\\}",
}


def formulas_in(paragraphs):
    return [piece for paragraph in walk(paragraphs) for piece in paragraph.pieces if isinstance(piece, Formula)]


def in_formulas(formulas, more=()):
    checks = [(what, pattern, "text") for what, pattern in (IN_TEXT | dict(more)).items()]
    checks += [(what, pattern, "latex") for what, pattern in IN_LATEX.items()]
    return [
        (what, it.text) for it in formulas for what, pattern, form in checks if re.search(pattern, getattr(it, form))
    ]


def clashes(terms, free=frozenset()):
    """Indices that are also free, or are bound within their own scope."""
    binders = [(term, it) for term in terms for it in subterms(term) if it.operator.binds and it.op != "derivative"]
    inner = lambda binder: {it.index for it in subterms(binder.body) if it.operator.binds and it.op != "derivative"}  # noqa: E731
    return [("a clash", formula("{}", term).text) for term, it in binders if it.index in term.free | free | inner(it)]


def free_in(result):
    claims, limits, conditions, _ = stated(result)
    return frozenset().union(*(term.free for term in (*claims, *limits, *conditions)))


def in_statement(result):
    terms = [term for part in stated(result) for term in part]
    return in_formulas([formula("{}", term) for term in terms]) + clashes(terms, free_in(result))


def in_proof(result, paragraphs):
    found = in_formulas(formulas_in(paragraphs), IN_PROOFS) + clashes(terms_in(paragraphs), free_in(result))
    derivative = r"^\w'\((\w+)\) = (exp\(\1\)|1/\1) >=? 0$"
    return found + [
        ("a needless derivative", it.text) for it in formulas_in(paragraphs) if re.search(derivative, it.text)
    ]
