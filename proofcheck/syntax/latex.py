"""Terms typeset as LaTeX, which reads back as the same term."""

import re
from typing import NamedTuple

from proofcheck.kernel.language.printer import ATOM, POWER, PRODUCT, SIGNED, SUM, decimal
from proofcheck.kernel.language.terms import Statement, Term, fold, subterms

from .vocabulary import BIG_OPERATORS, GREEK_NAMES

_RELATIONS = {"<=": r"\le", "<": "<", ">=": r"\ge", ">": ">", "==": "=", "!=": r"\ne"}
_ACCENTS = {"hat": r"\hat", "bar": r"\bar", "tilde": r"\tilde", "cal": r"\mathcal"}
_RAISED = {"star": "^{*}", "prime": "'"}
_COMMANDS = {name: "\\" + name for name in ["ln", "sin", "cos", "tan", "sinh", "cosh", "tanh", "min", "max"]}
_COMMANDS |= {"log2": r"\log_2", "asin": r"\arcsin", "acos": r"\arccos", "atan": r"\arctan", "gamma": r"\Gamma"}
_COMMANDS["Phi"] = r"\Phi"
_ENCLOSED = {
    "sqrt": r"\sqrt{%s}",
    "cbrt": r"\sqrt[3]{%s}",
    "abs": r"\left|%s\right|",
    "floor": r"\left\lfloor %s\right\rfloor",
    "ceil": r"\left\lceil %s\right\rceil",
    "binomial": r"\binom{%s}{%s}",
    "range": r"\{%s, \dots, %s\}",
    "integer": r"%s \in \mathbb{Z}",
    "member": r"%s \in %s",
    "implies": r"\left(%s \implies %s\right)",
    "extended_link": "%s",
    "extended": r"\text{extended}",
    "reals": r"\mathbb{R}",
    "pi": r"\pi",
    "e": r"\mathrm{e}",
}
_LETTERS = "|".join(sorted(GREEK_NAMES, key=len, reverse=True)) + "|[A-Za-z]"
_SYMBOL = re.compile(rf"({_LETTERS})(?:_({'|'.join(_ACCENTS)}))?(?:_(star|prime))?((?:_(?:[1-9][0-9]*|0|{_LETTERS}))*)")


class _Piece(NamedTuple):
    text: str
    strength: int = ATOM
    open_ended: bool = False  # it ends in a sum, which would swallow a factor written after it


def to_latex(thing: Term | Statement) -> str:
    terms = [thing] if isinstance(thing, Term) else [thing.claim, *thing.conditions]
    spell = _Typesetter(terms).spell
    first, *conditions = [fold(term, spell).text for term in terms]
    if any(part.op == "Phi" for part in subterms(*terms[1:])):  # a \Phi(x) with a condition is read as the author's own
        first, *conditions = [
            re.sub(r"\\Phi(?=\(|\\left\()", r"\\operatorname{Phi}", text) for text in (first, *conditions)
        ]
    return first + (r" \quad \text{for } " + r",\; ".join(conditions) if conditions else "")


def _letter(name: str) -> str:
    return "\\" + name if name in GREEK_NAMES else name


def _operator_name(name: str) -> str:
    return r"\operatorname{" + name.replace("_", r"\_") + "}"


def _bracket(piece: _Piece, least: int = ATOM + 1) -> str:
    if piece.strength >= least:
        return piece.text
    tall = any(command in piece.text for command in (r"\frac", r"\sum", r"\prod", r"\int", r"\binom", r"\left"))
    return rf"\left({piece.text}\right)" if tall else f"({piece.text})"


def _closed(piece: _Piece, least: int) -> str:
    return _bracket(piece) if piece.open_ended else _bracket(piece, least)


class _Typesetter:
    def __init__(self, terms: list[Term]) -> None:
        parts = list(subterms(*terms))
        free = frozenset[str]().union(*(term.free for term in terms))
        self.indices = {term.index for term in parts if term.operator.binds}
        self.variables = {term.name for term in parts if term.op == "variable"}
        # A subscript reads back as an index only where a sum binds it; any other family is written with brackets.
        entries = [term for term in parts if term.op == "entry"]
        self.subscripted = {
            term.name for term in entries if any(arg.label in self.indices - free for arg in term.indices)
        }
        self.subscripted -= {term.name for term in entries if not all(map(_is_simple_index, term.indices))}
        self.subscripted -= {name.partition("_")[0] for name in self.variables}
        self.subscripted &= {
            name for name in self.subscripted if re.fullmatch(_LETTERS, name) and self.indices.isdisjoint(free)
        }

    def name(self, name: str) -> str:
        match = _SYMBOL.fullmatch(name)
        below = match[4].split("_")[1:] if match else []
        if not match or name in self.indices and below or self.indices & set(below) or len(below) > 1 and "pi" in below:
            return r"\mathit{" + name.replace("_", r"\_") + "}"
        stem = f"{_ACCENTS[match[2]]}{{{_letter(match[1])}}}" if match[2] else _letter(match[1])
        return stem + _RAISED.get(match[3], "") + (f"_{{{','.join(map(_letter, below))}}}" if below else "")

    def spell(self, term: Term, args: list[_Piece]) -> _Piece:
        texts = [arg.text for arg in args]
        match term.op:
            case "number":
                return _Piece(decimal(term.value))
            case "variable":
                return _Piece(self.name(term.name), POWER if re.search("_(star|prime)", term.name) else ATOM)
            case "entry" if term.name in self.subscripted:
                return _Piece(f"{self.name(term.name)}_{{{', '.join(texts)}}}")
            case "entry" | "space":
                return _Piece(self.name(term.name) + (rf"\lbrack {', '.join(texts)}\rbrack " if args else ""))
            case "add" | "sub":
                right = _bracket(args[1]) if texts[1].startswith("-") else _bracket(args[1], PRODUCT)
                left = _bracket(args[0]) if _reaches(term.left, term.right) else texts[0]
                return _Piece(f"{left} {'+' if term.op == 'add' else '-'} {right}", SUM)
            case "neg":
                return _Piece("-" + _bracket(args[0], POWER), SIGNED, args[0].open_ended and args[0].strength >= POWER)
            case "mul":
                return self._product(args[0], args[1])
            case "div":
                return _Piece(rf"\frac{{{texts[0]}}}{{{_guard(texts)}}}", POWER)
            case "pow" | "exp":
                return self._power(term, args)
            case "factorial":
                simple = term.argument.op in ("number", "variable", "entry")
                return _Piece((texts[0] if simple else _bracket(args[0])) + "!", POWER)
            case _ if term.operator.binds:
                return self._binder(term, args)
            case "chain":
                links = (f" {_RELATIONS[sign]} {side}" for sign, side in zip(term.signs, texts[1:]))
                return _Piece(texts[0] + "".join(links))
            case "abs" if term.argument.op == "abs":  # two bars on each side would be a norm
                return _Piece(_operator_name("abs") + _bracket(args[0]), POWER)
            case "finite":
                return _Piece(self.name(term.name) + r" \text{ finite}")
        if term.op in _ENCLOSED:
            return _Piece(_ENCLOSED[term.op] % tuple(texts))
        command = _COMMANDS.get(term.op, "")
        if not command or command[1:] in self.variables & GREEK_NAMES:
            command = _operator_name(term.op)
        return _Piece(command + _bracket(_Piece(", ".join(texts))), POWER)

    def _product(self, left: _Piece, right: _Piece) -> _Piece:
        first, second = _closed(left, PRODUCT), _bracket(right, POWER)
        bracket = second.startswith(("(", r"\left("))
        is_one_e = re.search(r"(?<![0-9.])1$", first) and second.startswith(r"\mathrm{e}")  # as in 1e-3
        if second[0].isdigit() or is_one_e or first[-1].isdigit() and second.startswith((r"\frac", "e")):
            joint = r" \cdot "
        elif bracket and not first.endswith(")") and not first[-1].isdigit():
            joint = r" \cdot " if re.search(r"(h|Gamma|Phi|[EOPo])\}?$", first) or _holds_one_symbol(second) else r"\,"
        elif re.search(r"(?<![A-Za-z])(E|Sigma|Pi)\}?$", first):  # which would be taken for an operator
            joint = r" \cdot "
        else:
            joint = "" if first[-1].isdigit() else " "
        return _Piece(first + joint + second, PRODUCT, right.open_ended and right.strength >= POWER)

    def _power(self, term: Term, args: list[_Piece]) -> _Piece:
        exponent = args[-1].text
        if term.op == "exp":
            small = term.size <= 8 and r"\frac" not in exponent
            return _Piece(rf"\mathrm{{e}}^{{{exponent}}}" if small else r"\exp" + _bracket(args[0]), POWER)
        base = _bracket(args[0]) if term.base.op in ("e", "sqrt", "cbrt") else _bracket(args[0], ATOM)
        return _Piece(f"{base}^{{{exponent}}}", POWER)

    def _binder(self, term: Term, args: list[_Piece]) -> _Piece:
        index, (domain, body) = self.name(term.index), args
        if term.op == "all":
            return _Piece(rf"\left(\forall {index} \in {domain.text} : {body.text}\right)")
        inside = _bracket(body, PRODUCT) if not body.text.startswith("-") else _bracket(body)
        # Without brackets, a product's last factor might seem to stand outside it.
        if term.op == "prod" and (body.strength < POWER or body.open_ended):
            inside = _bracket(body)
        if term.op == "integral":
            return _Piece(rf"\int {inside} \,\mathrm{{d}}{domain.text}({index})", POWER)
        command = "\\" + term.op if term.op in BIG_OPERATORS else _operator_name(term.op)
        if term.domain.op != "range":
            return _Piece(rf"{command}_{{{index} \in {domain.text}}} {inside}", POWER, True)
        low, high = (fold(end, self.spell).text for end in (term.domain.lower, term.domain.upper))
        return _Piece(rf"{command}_{{{index} = {low}}}^{{{high}}} {inside}", POWER, True)


def _is_simple_index(term: Term) -> bool:
    plain = ("number", "add", "sub")
    return all(part.op in plain or part.op == "variable" and len(part.name) == 1 for part in subterms(term))


def _reaches(left: Term, right: Term) -> bool:
    """Whether a sum on the left would seem to bind a variable of the term on the right."""
    return bool(right.free) and any(part.operator.binds and part.index in right.free for part in subterms(left))


def _guard(halves: list[str]) -> str:
    """A denominator, kept from looking like that of a derivative."""
    return f"({halves[1]})" if all(half.startswith("d") for half in halves) and halves[1][:2] == "d " else halves[1]


def _holds_one_symbol(text: str) -> bool:
    return bool(re.match(r"\([^-+ ()]*\)", text))
