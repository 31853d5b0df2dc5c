"""Terms typeset for a reader, with liberties that would keep them from being read back."""

import re

from proofcheck.kernel.language.operators import CONDITION, KINDS
from proofcheck.kernel.language.printer import ATOM, POWER, PRODUCT, SUM
from proofcheck.kernel.language.terms import ONE, OWN_LETTERS, Term, fold, is_aggregate, subterms

from .latex import Piece, Typesetter, bracketed, enclosed
from .printed import INFINITY, names_of, without_code_names
from .vocabulary import GREEK_NAMES

_SHORT_FORMS = {"eps": r"\varepsilon ", "lam": r"\lambda ", INFINITY.name: r"\infty "}
_NUMBERED = re.compile(r"([A-Za-z]+?)([0-9]+)")
_KINDS = dict(zip(KINDS, ("random", "an event", "discrete", "a filtration", "a vector", "a function"), strict=True))
_PROPERTIES = {"smooth": "smooth", "lipschitz": "Lipschitz", "strongly_convex": "strongly convex"}


def for_reading(term: Term) -> str:
    """Every index is a subscript, a word is upright, and a condition with no sign of its own is in words."""
    term = fold(without_code_names(term), _without_towers)
    return fold(term, _ForReading(term).spell).text


def is_measure(space: Term) -> bool:
    """By its name alone, since a condition does not show what is integrated."""
    return space.op == "space" and space.name in GREEK_NAMES and space.name.islower()


def _without_towers(term: Term, args: list[Term]) -> Term:
    """A sum over N, or the root of a fraction over 32, is set as 1/N times the sum."""
    if term.op == "div" and args[1].size <= 3 and args[1].op != "div":
        top = args[0]
        if is_aggregate(top) or top.op == "sqrt" and any(part.op == "div" for part in subterms(top)):
            return ONE / args[1] * top
    return Term(term.op, tuple(args), term.label)


def _below(base: str, indices: str) -> Piece:
    """TeX allows one subscript and one superscript."""
    if "_" in base:
        return Piece(f"{{{base}}}_{{{indices}}}")
    return Piece(f"{base}_{{{indices}}}", POWER if re.search("['^]", base) else ATOM)


class _ForReading(Typesetter):
    def __init__(self, term: Term) -> None:
        super().__init__([term])
        self.names = names_of([term])
        self.families = {part.name for part in subterms(term) if part.op == "entry"}

    def name(self, name: str) -> str:
        if name in _SHORT_FORMS and not (name == "lam" and "lambda" in self.names):
            return _SHORT_FORMS[name]
        spelled = super().name(name)
        if name[0] in OWN_LETTERS or not spelled.startswith(r"\mathit"):
            return spelled
        stem, _, below = name.partition("_")
        if stem in ("eps", "lam") and below in ("hat", "bar", "tilde", "star", "prime"):
            return super().name(f"alpha_{below}").replace(r"\alpha", _SHORT_FORMS[stem])
        if numbered := _NUMBERED.fullmatch(name):
            stem, below = numbered.groups()
        if below[:1].isalnum() and self._may_be_lowered(name, stem, below):
            return _below(self.name(stem), below if below.isdigit() else self.name(below)).text
        return _upright(name)

    def _may_be_lowered(self, name: str, stem: str, below: str) -> bool:
        """K1 is set as K with a subscript, unless it could then be taken for K_1 or K[1]."""
        if below.isdigit():
            return f"{stem}_{below}" not in self.names - {name} and stem not in self.families
        if not self.indices.isdisjoint(below.split("_")):  # it does not depend on that index
            return False
        return any(len(part) == 1 or part in GREEK_NAMES or part in _SHORT_FORMS for part in (stem, below))

    def spell(self, term: Term, args: list[Piece]) -> Piece:
        return (
            self._indexed(term, args)
            or self._in_words(term, args)
            or self._sign(term, args)
            or super().spell(term, args)
        )

    def _indexed(self, term: Term, args: list[Piece]) -> Piece | None:
        inside = ", ".join(arg.text for arg in args)
        match term.op:
            case "entry":
                return _below(self.name(term.name), inside)
            case "space" if args:
                return _below(self.name(term.name), inside)
            case "at" if term.left.op in ("at", "entry") and args[0].text.endswith("}"):  # l[t][j] is one entry
                return args[0]._replace(text=f"{args[0].text[:-1]}, {args[1].text}}}")
            case "at":
                return _below(bracketed(args[0], ATOM), args[1].text)
            case "prefix":
                return _below(bracketed(args[0], ATOM), f"1:{bracketed(args[1], SUM)}")
            case "list":
                return Piece(enclosed(inside))
        return None

    def _in_words(self, term: Term, args: list[Piece]) -> Piece | None:
        texts = [arg.text for arg in args]
        match term.op:
            case kind if kind in _KINDS:
                return Piece(rf"{self.name(term.name)} \text{{ {_KINDS[kind]}}}")
            case kind if kind in _PROPERTIES:
                size = bracketed(args[0], POWER)
                return Piece(rf"{self.name(term.name)} \text{{ is }} {size}\text{{-{_PROPERTIES[kind]}}}")
            case "and" if all(part.op == "integer" for part in term.args):
                return Piece(", ".join(fold(it.argument, self.spell).text for it in term.args) + r" \in \mathbb{Z}")
            case "definition" if term.right.sort == CONDITION:
                return Piece(rf"{texts[0]} \text{{ means }} {texts[1]}")
            case "independent":
                return Piece(rf"{', '.join(texts)} \text{{ independent}}")
            case "independent_family":
                member = rf"{self.name(term.index)} \in {texts[0]}"
                return Piece(rf"{bracketed(args[1])}{self._limits(term, member)} \text{{ independent}}")
            case "measurable":
                return Piece(rf"{texts[0]} \text{{ is known given }} {', '.join(texts[1:])}")
        return None

    def _sign(self, term: Term, args: list[Piece]) -> Piece | None:
        texts = [arg.text for arg in args]
        match term.op:
            case "pow" if term.base.op == "e":
                return Piece(rf"\mathrm{{e}}^{{{texts[1]}}}", POWER)
            case "exp" if term.argument is ONE:
                return Piece(r"\mathrm{e}")
            case "range" if term.lower.op == term.upper.op == "number" and term.upper.value == term.lower.value + 1:
                return Piece(rf"\{{{texts[0]}, {texts[1]}\}}")
            case "maximum" | "minimum" | "sup" | "inf" if is_aggregate(term.body):  # both reach equally far
                return super().spell(term, [args[0], args[1]._replace(open_ended=False)])
            case "size":
                return Piece(rf"\left|{texts[0]}\right|")
            case "polygamma":
                return Piece(rf"\psi^{{({texts[0]})}}" + bracketed(args[1]), POWER)
            case "member" | "all" | "exists" if is_measure(term.args[term.op == "member"]):
                place = int(term.op == "member")
                return super().spell(
                    term, [_below(r"\Omega", it.text) if k == place else it for k, it in enumerate(args)]
                )
        return None

    def _product(self, left: Piece, right: Piece) -> Piece:
        """A word stands apart from the factor beside it."""
        product = super()._product(left, right)
        is_word = re.search(r"\\mathrm\{[^{}]{2,}\}$", left.text) or re.match(r"\\mathrm\{[^{}]{2,}\}", right.text)
        if is_word and left.strength >= PRODUCT and right.strength >= POWER and not left.open_ended:
            return product._replace(text=rf"{left.text} \, {right.text}") if not right.text[0].isdigit() else product
        return product


def _upright(word: str) -> str:
    """Words are joined by hyphens. Between letters that would look like a minus."""
    parts = word.split("_")
    joint = r"\text{-}" if all(len(part) > 1 for part in parts) else r"\_"
    return joint.join(rf"\mathrm{{{part}}}" if part else "" for part in parts)
