"""Terms typeset as LaTeX, which reads back as the same term, unless it has tuples or is from a proof's core.

Two terms that differ in meaning are never typeset alike.
"""

import re
from typing import NamedTuple

from proofcheck.kernel.language.operators import APPROACH, KINDS, LAW
from proofcheck.kernel.language.printer import ATOM, POWER, PRODUCT, SIGNED, SUM, decimal
from proofcheck.kernel.language.terms import OWN_LETTERS, Statement, Term, fold, rational, subterms

from .sets import between
from .vocabulary import GREEK, GREEK_NAMES

_RELATIONS = {"<=": r"\le", "<": "<", ">=": r"\ge", ">": ">", "==": "=", "!=": r"\ne"}
_ACCENTS = {"hat": r"\hat", "bar": r"\bar", "tilde": r"\tilde", "cal": r"\mathcal"}
_RAISED = {"star": "^{*}", "prime": "'"}
_COMMANDS = {name: "\\" + name for name in ["ln", "sin", "cos", "tan", "sinh", "cosh", "tanh", "min", "max"]}
_COMMANDS |= {"log2": r"\log_2", "asin": r"\arcsin", "acos": r"\arccos", "atan": r"\arctan", "gamma": r"\Gamma"}
_COMMANDS |= {"Phi": r"\Phi", "Omega": r"\Omega", "Theta": r"\Theta", "O": r"\mathcal{O}", "Normal": r"\mathcal{N}"}
_AVERAGES = {"E": r"\mathbb{E}", "P": r"\mathbb{P}", "H": r"\mathrm{H}", "I": r"\mathrm{I}"}
_AVERAGES |= {"Var": r"\operatorname{Var}", "Cov": r"\operatorname{Cov}"}
_BIG = {"sum": "sum", "series": "sum", "prod": "prod", "maximum": "max", "minimum": "min", "sup": "sup", "inf": "inf"}
_QUANTIFIERS = {"all": r"\forall", "exists": r"\exists"}
_PROPERTIES = {"smooth": "smooth", "lipschitz": "Lipschitz", "strongly_convex": "strongly convex"}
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
    "infinity": r"\infty",
    "minus_infinity": r"-\infty",
    "norm": r"\left\lVert %s\right\rVert",
    "dot": r"\left\langle %s, %s\right\rangle",
    "not": r"\neg\left(%s\right)",
    "occurs": "%s",
    "towards": "%s",
    "tends": r"%s \to %s",
    "distributed": r"%s \sim %s",
    "definition": "%s := %s",
    "oriented": r"\text{from } %s \text{ to } %s",
}
_LETTERS = "|".join(sorted(GREEK_NAMES, key=len, reverse=True)) + "|[A-Za-z]"
_SYMBOL = re.compile(rf"({_LETTERS})(?:_({'|'.join(_ACCENTS)}))?(?:_(star|prime))?((?:_(?:[1-9][0-9]*|0|{_LETTERS}))*)")


class Piece(NamedTuple):
    text: str
    strength: int = ATOM
    open_ended: bool = False  # it ends in a sum, which would swallow a factor written after it


def to_latex(thing: Term | Statement) -> str:
    terms = [thing] if isinstance(thing, Term) else [thing.claim, *thing.conditions]
    spell = Typesetter(terms).spell
    first, *conditions = [fold(term, spell) for term in terms]
    clauses: dict[str, list[str]] = {"as": [], "for": [], "where": []}
    for term, piece in zip(terms[1:], conditions):
        clauses[{"tends": "as", "definition": "where"}.get(term.op, "for")].append(bracketed(piece, PRODUCT))
    lists = (rf" \quad \text{{{word} }} " + r",\; ".join(parts) for word, parts in clauses.items() if parts)
    text = first.text + "".join(lists)
    if any(part.op == "Phi" for part in subterms(*terms[1:])):  # a \Phi(x) with a condition is read as the author's own
        return re.sub(r"\\Phi(?=\(|\\left\()", r"\\operatorname{Phi}", text)
    return text


def _letter(name: str) -> str:
    return "\\" + name if name in GREEK_NAMES else name


def _operator_name(name: str) -> str:
    return r"\operatorname{" + name.replace("_", r"\_") + "}"


def _is_tall(text: str) -> bool:
    return any(command in text for command in (r"\frac", r"\sum", r"\prod", r"\int", r"\binom", r"\left"))


def enclosed(text: str, opening: str = "(", closing: str = ")") -> str:
    return rf"\left{opening}{text}\right{closing}" if _is_tall(text) else opening + text + closing


def bracketed(piece: Piece, least: int = ATOM + 1) -> str:
    return piece.text if piece.strength >= least else enclosed(piece.text)


def _own_name(name: str) -> str:
    """The kernel's own letters are bold, so that its outcome is not an author's omega."""
    below = name[1:].replace("_", r"\_")
    if name[0] == "∇":
        return rf"(\nabla \mathit{{{below}}})"
    return rf"\boldsymbol{{\{GREEK[name[0]]}}}" + (rf"_{{\mathrm{{{below}}}}}" if below else "")


def _closed(piece: Piece, least: int) -> str:
    return bracketed(piece) if piece.open_ended else bracketed(piece, least)


class Typesetter:
    def __init__(self, terms: list[Term]) -> None:
        parts = list(subterms(*terms))
        free = frozenset[str]().union(*(term.free for term in terms))
        self.indices = {term.index for term in parts if term.operator.binds}
        self.variables = {term.name for term in parts if term.op == "variable"}
        self.functions = {term.name for term in parts if term.op == "apply"}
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
        self.subscripted |= {
            term.name for term in parts if term.op == "filtration" and term.name in ("F", "G", "F_cal")
        }
        self.subscripted -= {term.left.name for term in parts if term.op == "definition"}

    def name(self, name: str) -> str:
        if name[0] in OWN_LETTERS:
            return _own_name(name)
        match = _SYMBOL.fullmatch(name)
        below = match[4].split("_")[1:] if match else []
        if not match or name in self.indices and below or self.indices & set(below) or len(below) > 1 and "pi" in below:
            return r"\mathit{" + name.replace("_", r"\_") + "}"
        stem = f"{_ACCENTS[match[2]]}{{{_letter(match[1])}}}" if match[2] else _letter(match[1])
        return stem + _RAISED.get(match[3], "") + (f"_{{{','.join(map(_letter, below))}}}" if below else "")

    def spell(self, term: Term, args: list[Piece]) -> Piece:
        texts = [arg.text for arg in args]
        match term.op:
            case "number":
                return Piece(decimal(term.value))
            case "variable":
                return Piece(self.name(term.name), POWER if re.search("_(star|prime)", term.name) else ATOM)
            case "entry" if term.name in self.subscripted:
                return Piece(f"{self.name(term.name)}_{{{', '.join(texts)}}}")
            case "entry" | "space":
                return Piece(self.name(term.name) + (rf"\lbrack {', '.join(texts)}\rbrack " if args else ""))
            case "add" | "sub":
                right = bracketed(args[1]) if texts[1].startswith("-") else bracketed(args[1], PRODUCT)
                left = bracketed(args[0]) if _reaches(term.left, term.right) else texts[0]
                return Piece(f"{left} {'+' if term.op == 'add' else '-'} {right}", SUM)
            case "neg":
                return Piece("-" + bracketed(args[0], POWER), SIGNED, args[0].open_ended and args[0].strength >= POWER)
            case "mul":
                return self._product(args[0], args[1])
            case "div":
                return Piece(rf"\frac{{{texts[0]}}}{{{_guard(texts)}}}", POWER)
            case "pow" | "exp":
                return self._power(term, args)
            case "factorial":
                simple = term.argument.op in ("number", "variable", "entry")
                return Piece((texts[0] if simple else bracketed(args[0])) + "!", POWER)
            case _ if term.operator.binds:
                return self._binder(term, args)
            case "chain":
                links = (f" {_RELATIONS[sign]} {side}" for sign, side in zip(term.signs, texts[1:]))
                return Piece(texts[0] + "".join(links))
            case "abs" if term.argument.op == "abs":  # two bars on each side would be a norm
                return Piece(_operator_name("abs") + bracketed(args[0]), POWER)
        if piece := self._set(term, args) or self._condition(term, args) or self._value(term, args):
            return piece
        if term.op in _ENCLOSED:
            return Piece(_ENCLOSED[term.op] % tuple(texts))
        command = _COMMANDS.get(term.op, "")
        if not command or command[1:] in (self.variables | self.functions) & GREEK_NAMES:
            command = _operator_name(term.operator.spelled or term.op)
        if term.sort == LAW and not args:
            return Piece(command)
        texts = [self.name(term.name), *texts] if term.label else texts
        return Piece(command + enclosed(", ".join(texts)), POWER)

    def _set(self, term: Term, args: list[Piece]) -> Piece | None:
        match term.op, [arg.text for arg in args]:
            case "interval", [lower, upper]:
                opening, closing = "[("[term.signs[0] == "<"], "])"[term.signs[1] == "<"]
                return Piece(enclosed(f"{lower}, {upper}", opening, closing))
            case "onwards", [lower]:
                return Piece(rf"\{{{lower}, {fold(_next(term.lower), self.spell).text}, \dots\}}")
            case "tuples", [_, length]:
                return Piece(f"{bracketed(args[0], ATOM)}^{{{length}}}", POWER)
            case "from_above" | "from_below", _:
                return Piece(bracketed(args[0], ATOM) + ("^{+}" if term.op == "from_above" else "^{-}"))
        return None

    def _condition(self, term: Term, args: list[Piece]) -> Piece | None:
        if term.op in ("and", "or"):
            return Piece(rf" \text{{ {term.op} }} ".join(bracketed(arg, PRODUCT) for arg in args), SUM)
        if term.op in (*KINDS, "finite", "convex", "increasing"):
            return Piece(rf"{self.name(term.name)} \text{{ {term.op}}}")
        if term.op in _PROPERTIES and term.argument.op in ("variable", "number"):
            return Piece(rf"{self.name(term.name)} \text{{ is }} {args[0].text}\text{{-{_PROPERTIES[term.op]}}}")
        if term.op == "definition" and term.right.sort != term.left.sort:
            return Piece(f"{args[0].text} := {bracketed(args[1])}")
        return None

    def _value(self, term: Term, args: list[Piece]) -> Piece | None:
        inside = ", ".join(arg.text for arg in args)
        match term.op:
            case "apply":  # an author's Gamma is not the gamma function
                is_taken = term.name in ("Gamma", "Phi", "Omega", "Theta", "O_cal", "N_cal")
                name = r"\mathit{" + term.name.replace("_", r"\_") + "}" if is_taken else self.name(term.name)
                return Piece(name + enclosed(inside), POWER)
            case "grad":
                return Piece(rf"\nabla {self.name(term.name)}{enclosed(inside)}", POWER)
            case "ind":
                return Piece(r"\mathbf{1}" + enclosed(inside, r"\{", r"\}"), POWER)
            case "at":
                return Piece(rf"{bracketed(args[0], ATOM)}\lbrack {args[1].text}\rbrack ")
            case "size":
                return Piece(rf"\#{bracketed(args[0], ATOM)}", POWER)
            case "group":
                return Piece(inside)
        return self._average(term, [arg.text for arg in args]) if term.op in _AVERAGES else None

    def _average(self, term: Term, texts: list[str]) -> Piece:
        count = 2 if term.op in ("Cov", "I") else 1
        main = ("; " if term.op == "I" else ", ").join(texts[:count])
        bar = r" \,\middle|\, " if any(map(_is_tall, texts)) else r" \mid "
        inside = bar.join([main, *texts[count:]])
        return Piece(_AVERAGES[term.op] + enclosed(inside, *("[]" if term.op == "E" else "()")), POWER)

    def _product(self, left: Piece, right: Piece) -> Piece:
        first, second = _closed(left, PRODUCT), bracketed(right, POWER)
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
        return Piece(first + joint + second, PRODUCT, right.open_ended and right.strength >= POWER)

    def _power(self, term: Term, args: list[Piece]) -> Piece:
        exponent = args[-1].text
        if term.op == "exp":
            small = term.size <= 8 and r"\frac" not in exponent
            return Piece(rf"\mathrm{{e}}^{{{exponent}}}" if small else r"\exp" + bracketed(args[0]), POWER)
        base = bracketed(args[0]) if term.base.op in ("e", "sqrt", "cbrt") else bracketed(args[0], ATOM)
        return Piece(f"{base}^{{{exponent}}}", POWER)

    def _binder(self, term: Term, args: list[Piece]) -> Piece:
        index, (domain, body) = self.name(term.index), args
        member = rf"{index} \in {domain.text}"
        match term.op:
            case "all" | "exists":
                return Piece(rf"\left({_QUANTIFIERS[term.op]} {member} : {body.text}\right)")
            case "subset":
                return Piece(enclosed(f"{member} : {body.text}", r"\{", r"\}"))
            case "mapping":
                return Piece(rf"\left({member} \mapsto {body.text}\right)")
            case "tuple":
                return Piece(bracketed(body) + self._limits(term, member), POWER)
            case "derivative":
                slope = rf"\frac{{\mathrm{{d}}}}{{\mathrm{{d}}{index}}} {bracketed(body)}"
                at_a_point = rf"\left.{slope}\right|_{{{index} = {domain.text}}}"
                return Piece(slope, POWER, True) if domain.text == index else Piece(at_a_point, POWER)
        inside = bracketed(body, PRODUCT) if not body.text.startswith("-") else bracketed(body)
        # Without brackets, the last factor of a product or a maximum might seem to stand outside it.
        if _BIG.get(term.op, "sum") != "sum" and (body.strength < POWER or body.open_ended):
            inside = bracketed(body)
        if term.op == "integral":
            return self._integral(term, domain.text, inside)
        if term.op == "limit":
            below = (
                rf"{index} \to {domain.text}" if term.domain.sort == APPROACH else rf"{member},\, {index} \to \infty"
            )
            return Piece(rf"\lim_{{{below}}} {inside}", POWER, True)
        if term.op not in _BIG:
            return Piece(_operator_name(term.operator.spelled or term.op) + enclosed(f"{member}, {body.text}"))
        return Piece(rf"\{_BIG[term.op]}{self._limits(term, member)} {inside}", POWER, True)

    def _ends(self, domain: Term) -> list[str]:
        return [fold(end, self.spell).text for end in domain.args]

    def _limits(self, term: Term, member: str) -> str:
        index, is_extremum = self.name(term.index), _BIG.get(term.op) in ("max", "min", "sup", "inf")
        if term.domain.op not in ("range", "onwards") or is_extremum and term.index not in "ijkmn":
            return f"_{{{member}}}"
        low, high = [*self._ends(term.domain), r"\infty"][:2]
        if not is_extremum:
            return f"_{{{index} = {low}}}^{{{high}}}"
        return rf"_{{{low} \le {index} \le {high}}}" if term.domain.op == "range" else rf"_{{{index} \ge {low}}}"

    def _integral(self, term: Term, domain: str, inside: str) -> Piece:
        """Limits above and below are those of an oriented integral, or of a plainly non-empty open interval."""
        index = self.name(term.index)
        if term.domain.op == "space":
            return Piece(rf"\int {inside} \,\mathrm{{d}}{domain}({index})", POWER)
        has_limits = term.domain.op == "oriented" or between(term.domain.args) is term.domain
        limits = "_{{{}}}^{{{}}}".format(*self._ends(term.domain)) if has_limits else f"_{{{domain}}}"
        return Piece(rf"\int{limits} {inside} \,\mathrm{{d}}{index}", POWER, True)


def _next(term: Term) -> Term:
    return rational(term.value + 1) if term.op == "number" and term.value.q == 1 else term + 1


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
