"""From a link, and what the paper says around it, to the statement that is checked and the excuses for its failure."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

from proofcheck.kernel.language.functions import literal
from proofcheck.kernel.language.terms import ZERO, Statement, Term, subterms, variable
from proofcheck.sources.directives import Context
from proofcheck.sources.rows import CALLED_ABSURD, Alternative, Row
from proofcheck.sources.symbols import opaque_terms, symbol_of, symbols_in
from proofcheck.syntax import ReadError
from proofcheck.syntax.domains import whole_limits
from proofcheck.syntax.nodes import descend
from proofcheck.syntax.reader import located
from proofcheck.syntax.symbols import key

from . import decimals, ranges
from .files import Sources
from .functions import own_functions
from .inference import with_kinds
from .kinds import Kinds
from .links import Link
from .logarithms import Bases
from .notation import ALSO_READ, Notation
from .notation.glossary import Glossary, typeset
from .prose import Prose
from .usage import Letters, Usage

_ABSURD = re.compile(
    r"\b(?:contradict|absurd|impossible|(?:is|clearly|obviously) false|(?:this|which) fails|does not hold)"
)
_NOT_ASSERTED = re.compile(
    r"\b(?:whether|would (?:have|get|give|imply|mean)|(?:might|may) (?:hope|think|guess|expect)|tempt\w+"
    r"|not (?:true|the case)|is false|mistaken?|incorrect|erroneous|wrong|conventions?|contradiction"
    r"|(?:incorrect|erroneous|wrong)ly(?=,|:| (?:that|conclud|claim|stat|assert|writ|wrote|get|deduc|comput|believ))"
    r"\w*(?: \w+)?)"
    r"\b[^.:;\n]{0,50}[:\s]*$"
)
_REDEFINED = {
    name: re.compile(
        rf"\b(?:[Ll]et|and|where) \${letter}\$ (?:be|is|denotes?|the)\b(?![^.]{{0,30}}(?:base|Euler|circ|constant))"
        rf"|\${letter}(?::=|\\coloneqq )|\b(?:distribution|policy|prior|permutation|edge|error) \${letter}\$"
    )
    for name, letter in {"e": "e", "pi": r"\\pi "}.items()
}
_OWN_LOG = re.compile(r"\$\\l(?:og|n) [^$]{0,8}\$ (?:be|is|denotes?|for) the [^.]{0,20}\b(?:iterate|discrete|adic)")
_ITERATE = re.compile(r"\$(\\?\w+ ?)\^[^$]{1,8}\$ [^.]{0,40}(?:iterate|composition|convolution|derivative) of \$\1\$")
_UNUSUAL = {
    **dict.fromkeys(("ln", "log2"), (_OWN_LOG, "the text gives log a meaning of its own")),
    "pow": (_ITERATE, "an exponent here may count how often a map is applied"),
    "div": (re.compile("(?:Legendre|Jacobi|Kronecker) symbol"), "a fraction here may be a Legendre symbol"),
    "E": (re.compile("(?:sub-?linear|non-?linear|upper|lower|Choquet) expectation"), "this mean may not be linear"),
}
# Each use of one of these stands for another value.
_ANY_VALUE = re.compile(r"(?i:const(?:ant)?|cst)|(?:Bin|Binomial|Ber|Bern|Bernoulli|Poi|Poisson|Unif)\(\)")
_MODULAR = re.compile(r"\bmodulo\b|\\[bp]?mod |\\mathbb \{?[FZ]\}?(?:_\{?[0-9pq]|/)|\bcharacteristic \$?(?:2|two|p)\b")
_COMPLEX_SPACE = re.compile(r"complex (?:Hilbert|inner|vector)|Hermitian (?:inner|form)|\\mathbb \{?C\}*\^")

Contexts = Mapping[str, Context]  # the directives in force, as they read with each base of log


@dataclass
class Surroundings:
    """What the whole paper has to say about any of its links."""

    sources: Sources
    prose: Prose
    glossary: Glossary = field(default_factory=Glossary)

    @cached_property
    def bases(self) -> Bases:
        return Bases(self.prose)

    @cached_property
    def kinds(self) -> Kinds:
        return Kinds(self.prose)

    @cached_property
    def usage(self) -> Usage:
        return Usage(self.prose)

    def letters(self, place: int, context: Context) -> Letters:
        return Letters(self.kinds, self.usage, place, context.kinds, context.mentioned)

    def notation(self, place: int, context: Context) -> Notation:
        own = partial(own_functions, prose=self.prose, place=place)
        return Notation(self.letters(place, context), context.scope, self.glossary, own)


def row_of(link: Link, row: Row, contexts: Contexts, paper: Surroundings, place: int) -> Row:
    """Fill in a row with the link's raw statement, or the reason why it has none. `place` is its place in the prose."""
    row = replace(row, sides=(typeset(link.left), typeset([link.sign]), typeset(link.right)))
    if link.sign.text in ALSO_READ and link.skipped == link.sign.note:
        link = link._replace(skipped="")
    if link.skipped and not decimals.is_approximation(link):
        return replace(row, skipped=link.skipped)
    if paper.bases.of_exp_too and any(node.text == "exp" for node in descend(link.nodes)):
        return replace(row, skipped="the paper takes exp in the base of its log")
    base = paper.bases.at(place)
    try:
        row = _row(link, row, contexts.get(base.name, contexts["e"]), paper, place)
    except ReadError as error:
        if not link.chain.conditions:
            return replace(row, skipped=link.skipped or error.reason)
        # What holds without the conditions holds with them.
        alone = link._replace(chain=replace(link.chain, conditions=[]), doubt="the conditions beside it were not read")
        return row_of(alone, row, contexts, paper, place)
    if not row.statement or base.is_sure and base.name in contexts or not _may_have_log(link, contexts):
        return row
    others = {}
    for name in (name for name in contexts if name != base.name):
        with suppress(ReadError):
            if (other := _row(link, row, contexts[name], paper, place)).statement != row.statement:
                others[name] = other
    if others and base.name not in contexts:
        return replace(row, statement=None, skipped=f"the paper takes log in base {base.name}; use 'log base ...'")
    alternatives = list(row.alternatives)
    for name, other in others.items():
        if other.statement and (name != "10" or not symbols_in(other.statement.claim)):  # base 10 is for arithmetic
            reason = f"it may hold with log in base {name}; settle the base with 'log base ...'"
            alternatives.append(Alternative(other.statement, reason))
            alternatives += [alternative._replace(reason=reason) for alternative in other.alternatives]
    return replace(row, alternatives=tuple(alternatives))


def _may_have_log(link: Link, contexts: Contexts) -> bool:
    one, other = contexts["e"], contexts["2"]
    in_directives = one.conditions != other.conditions or one.scope.lets != other.scope.lets
    return in_directives or any(node.text in ("log", "h", "kl") for node in descend(link.nodes))


def _row(link: Link, row: Row, context: Context, paper: Surroundings, place: int) -> Row:
    written, doubt = paper.notation(place, context).link(*decimals.as_equation(link), link.chain.conditions)
    with located(""):
        mentioned, claim = context.mentioned | ranges.bounded(written), written.claim
        statement = context.applied_to(Statement(claim, (*written.conditions, *whole_limits(claim))))
    if link.skipped and symbols_in(claim):  # only a number is approximated to the digits shown
        return replace(row, skipped=link.skipped)
    if obstacle := _other_meaning(claim, paper.prose, place):
        return replace(row, skipped=obstacle)
    if obstacle := _not_real(claim, paper.letters(place, context)):
        return replace(row, skipped=obstacle)
    doubt = context.doubt or link.doubt or doubt or _misreading(link, statement, paper.prose.own_constants)
    doubt = doubt or _disclaimer(link, paper.prose, place) or ranges.doubt(link.chain, written, context.mentioned)
    left = claim.args[0]
    if link.sign.text == "==" and left.op == "variable" and left.label not in mentioned:
        doubt = doubt or f"it may assign a new value to {left.label}"
    with located(""):
        statement, alternatives = decimals.to_the_digits_shown(link, statement)
    alternatives += tuple(ranges.alternatives(statement, written.conditions, context.mentioned))
    return replace(row, statement=statement, doubt=doubt, alternatives=alternatives)


def _other_meaning(claim: Term, prose: Prose, place: int) -> str:
    """Why some part of the claim is not the one number that it was read as."""
    for term in subterms(claim):
        if term.op in _REDEFINED and prose.passage_has(_REDEFINED[term.op], place):
            return f"the text gives {term.op} a meaning of its own"
        if term.op in _UNUSUAL and prose.passage_has(_UNUSUAL[term.op][0], place):
            return _UNUSUAL[term.op][1]
        if _has_any_value(term):
            return f"{term.label} may have another value at each use"
    return ""


def _has_any_value(term: Term) -> bool:
    is_law = term.op == "apply" and term.name == "N_cal" and len(term.args) == 2 and term.left is ZERO
    return is_law or bool(_ANY_VALUE.fullmatch(symbol_of(term)))


def _not_real(claim: Term, letters: Letters) -> str:
    """Why it may hold of real numbers and fail of the complex ones that it is about. An identity holds of both."""

    def exposed(term: Term) -> list[str]:
        inner = [name for arg in term.args if term.op != "apply" for name in exposed(arg)]
        return [term.name] if term.op in ("variable", "entry") else inner

    ops = {term.op for term in subterms(claim)}
    if "dot" in ops and letters.prose.passage_has(_COMPLEX_SPACE, letters.place):
        return "a complex inner product is not read"
    for name in exposed(claim) if claim.label != ("==",) or "abs" in ops else []:
        if letters.kind(name) == "a complex number" and letters.is_recent(name):
            return f"{name} is a complex number, and only real numbers are compared"
    return ""


def typed(row: Row, paper: Surroundings, place: int, context: Context) -> Row:
    """A row with raw terms, once its facts are known, as one whose symbols have their kinds."""
    if not row.statement:
        return row
    vague = [fact for fact in row.facts if any(map(_has_any_value, subterms(fact.statement.claim)))]
    facts = tuple(fact for fact in row.facts if fact not in vague)
    row = replace(row, facts=facts, unread=(*row.unread, *(fact.text for fact in vague)))
    try:
        with located(""):
            row = with_kinds(row, paper.glossary, paper.letters(place, context))
    except ReadError as error:
        return replace(row, statement=None, skipped=error.reason, facts=(), goals=(), alternatives=())
    assert row.statement
    opaque, decisive = opaque_terms(row.statement, context.scope, row.guessed)
    return replace(row, opaque=opaque, decisive=decisive)


def _disclaimer(link: Link, prose: Prose, place: int) -> str:
    """Why the text around a link may not claim it of real numbers."""
    end = prose.sentence_end(place)
    if _ABSURD.search(prose.text, max(place, end - 300), end + 30):
        return CALLED_ABSURD
    if link.is_first and _NOT_ASSERTED.search(prose.text, max(place - 100, 0), place):
        return "the text before it does not assert it"
    if link.sign.text == "==" and prose.passage_has(_MODULAR, place):
        return "the arithmetic here may be modular"
    return ""


def _other_convention(term: Term) -> str:
    if term.op in ("sin", "cos", "tan") and (angle := literal(term.left)) and angle.q == 1 and abs(angle) >= 10:
        return "the angle may be in degrees"
    if term.op == "pow" and (base := literal(term.base)) and (power := literal(term.exponent)):
        is_odd_root = base < 0 and power.q > 1 and power.q % 2 == 1
        return "an odd root of a negative number may be the real one" if is_odd_root else ""
    return ""


def _misreading(link: Link, statement: Statement, own_constants: frozenset[str]) -> str:
    """Why a failure may come from notation, not from a slip."""
    ops = {term.op for term in subterms(statement.claim)}
    if constant := min(ops & own_constants, default=""):
        return f"{constant} was read as the constant, but the paper also uses that letter for something else"
    if any(re.fullmatch(r"\([0-9]+(\.[0-9]+)?\)", key(side)) for side in (link.left, link.right)):
        return "a number in brackets may refer to an equation"
    for node in descend(link.nodes):
        if node.kind == "SUP" and re.fullmatch(r"\([0-9]+\)", key(node.children)):
            return "a number raised in brackets may mark a factorial power or a derivative"
        if node.kind == "NUMBER" and re.fullmatch(r"[1-9][0-9]{0,2}\.000", node.text):
            return f"the point in {node.text} may part the thousands"
    if convention := next(filter(None, map(_other_convention, subterms(statement.claim))), ""):
        return convention
    if link.skipped and not link.is_first and decimals.is_numeral(link.left):
        return "the digits may be those of the side before them"
    is_of_all = any(term.op == "all" for term in statement.conditions)  # which says nothing between its values
    entries = [term for term in subterms(statement.claim) if term.op == "entry" and is_of_all]
    for index in sorted({name for term in entries for name in term.free} & statement.claim.free):
        if Term("integer", (variable(index),)) not in statement.conditions:
            return f"the index {index} is not said to be an integer"
    left, right = statement.claim.args
    fixed = any(term.op == "chain" and "==" in term.label and left.free & term.free for term in statement.conditions)
    if (
        link.sign.text == "=="
        and link.is_first
        and left.op == "variable"
        and left.label not in right.free
        and not fixed
    ):
        return f"it seems to define {left.label}; say so with 'let {left.label} = ...'"
    return ""
