"""What each sign, word and letter means, whichever way it was typed."""

import unicodedata
from functools import cache

from proofcheck.kernel.language.operators import OPERATORS, REAL


def set_of(words: str) -> frozenset[str]:
    return frozenset(words.split())


_SPELLED = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon phi chi psi "
    "omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega ell"
)
GREEK = dict(zip("αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΥΦΨΩℓ", _SPELLED.split(), strict=True))
GREEK_NAMES = frozenset(GREEK.values())
SHORT_GREEK = ("eps", "lam")
ACCENTS = {"\u0302": "hat", "\u0304": "bar", "\u0305": "bar", "\u0303": "tilde", "\u030c": "check", "\u0307": "dot"}
FONTS = {"DOUBLE-STRUCK": "bb", "SCRIPT": "cal", "FRAKTUR": "frak", "BOLD": "bf"}
MARKS = frozenset({*ACCENTS.values(), *FONTS.values(), "ddot", "breve", "under", "vec", "star", "prime", "dagger"})

_FUNCTIONS = [name for name, operator in OPERATORS.items() if operator.is_function]
# A function that is named by a letter, as h is, is one only before a bracket.
ALSO_VARIABLES = frozenset(name for name in _FUNCTIONS if len(name) == 1 or name in GREEK_NAMES)
FUNCTION_NAMES = {name: name for name in _FUNCTIONS if name not in ALSO_VARIABLES}
FUNCTION_NAMES |= {name: name for name in set_of("log log10 log1p expm1 cot sec csc coth sech acosh")}
INVERSES = {name: f"a{name}" for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")}
FUNCTION_NAMES |= {f"arc{name}": inverse for name, inverse in INVERSES.items()} | {"arcosh": "acosh"}
FUNCTION_NAMES |= {"arsinh": "asinh", "artanh": "atanh", "binom": "binomial", "ceiling": "ceil", "Abs": "abs"}
FUNCTION_NAMES |= {"Min": "min", "Max": "max"}
# What else Python's libraries call them. These are read after a prefix such as `np.`.
PYTHON_FUNCTIONS = {"maximum": "max", "minimum": "min", "fmax": "max", "fmin": "min", "fabs": "abs", "absolute": "abs"}
PYTHON_FUNCTIONS |= {"pow": "pow", "power": "pow", "square": "square", "comb": "binomial", "gamma": "gamma"}

# The kind of token for each word that opens `sum(i in D, ...)` and its like.
BINDER_WORDS = {
    name: "BINDER" if OPERATORS[name].sort == REAL else "ALL" for name in ("sum", "prod", "integral", "all")
}

# Each word that opens a form, such as ind(c), and its operator. E, P, H and I are common names; see averages.py.
FORM_WORDS = {
    name: name
    for name in set_of(
        "ind length append prefix size tuples Var Cov measurable independent dot norm grad convex strongly_convex "
        "smooth lipschitz increasing"
    )
} | {"tuple": "list"}
PROPERTIES = set_of("convex strongly_convex smooth lipschitz increasing")
FILTRATIONS = set_of("F F_cal G_cal H_cal F_frak")  # what a sigma-algebra is called, unless it is declared
FOLLOWS = set_of(r"~ ∼ \sim d== law==")
ARROWS = set_of(r"→ -> \to \rightarrow \longrightarrow")

# Each makes an opaque term that reaches to the end of its product, as a sum does.
BIG_OPERATORS = set_of("sum prod int iint oint sup inf lim limsup liminf min max argmin argmax arg")
AVERAGES = set_of("E_bb P_bb Q_bb V_bb E_bf P_bf")  # letters in a font that makes them operators

_SPELLINGS = {
    ("RELATION", "<="): r"<= ≤ ⩽ ≦ \le \leq \leqslant \leqq",
    ("RELATION", ">="): r">= ≥ ⩾ ≧ \ge \geq \geqslant \geqq",
    ("RELATION", "<"): r"< \lt",
    ("RELATION", ">"): r"> \gt",
    ("RELATION", "=="): "= ==",
    ("RELATION", "!="): r"!= ≠ \ne \neq",
    ("PLUS", "+"): "+",
    ("MINUS", "-"): "-",
    ("TIMES", "*"): r"* × · ⋅ ∙ \cdot \times \ast \cdotp",
    ("SLASH", "/"): r"/ ÷ \div \slash",
    ("CARET", "^"): "^ **",
    ("LATTICE", "min"): r"∧ \wedge",
    ("LATTICE", "max"): r"∨ \vee",
    ("BANG", "!"): "!",
    ("RADICAL", "√"): r"√ \surd",
    ("RADICAL", "∛"): "∛",
    ("BIG_SUM", "prod"): r"∏ \prod",
    ("OPERATOR", "int"): "∫",
    ("OPERATOR", "nabla"): "∇",
    ("NAME", "indicator"): "𝟙 𝟏",
    ("PERCENT", "%"): r"% \%",
    ("BIG_SUM", "sum"): r"∑ \sum",
    ("INFINITY", "inf"): r"∞ \infty",
    ("MARK", "prime"): r"' ′ ’ \prime",
    ("MARK", "star"): r"⋆ ★ \star",
    ("MARK", "dagger"): r"† \dagger \dag",
    ("OPEN", "("): r"( \lparen",
    ("CLOSE", ")"): r") \rparen",
    ("OPEN", "["): "[",
    ("CLOSE", "]"): "]",
    ("OPEN", "⁅"): r"\lbrack",
    ("CLOSE", "⁆"): r"\rbrack",
    ("OPEN", "{"): r"\{ \lbrace",
    ("CLOSE", "}"): r"\} \rbrace",
    ("OPEN", "⌊"): r"⌊ \lfloor",
    ("CLOSE", "⌋"): r"⌋ \rfloor",
    ("OPEN", "⌈"): r"⌈ \lceil",
    ("CLOSE", "⌉"): r"⌉ \rceil",
    ("OPEN", "⟨"): r"⟨ \langle",
    ("CLOSE", "⟩"): r"⟩ \rangle",
    ("OPEN", "⟦"): r"⟦ \llbracket",
    ("CLOSE", "⟧"): r"⟧ \rrbracket",
    ("OPEN", "|"): r"\lvert",
    ("CLOSE", "|"): r"\rvert",
    ("OPEN", "‖"): r"\lVert",
    ("CLOSE", "‖"): r"\rVert",
    ("BAR", "|"): r"| \vert \mid",
    ("BAR", "‖"): r"‖ ∥ \| \Vert \parallel",
    ("COMMA", ","): ", ;",
    ("COLON", ":"): r": \colon",
    ("PERIOD", "."): ".",
    ("DOTS", "..."): r".. ... … ⋯ \dots \ldots \cdots \dotsc \dotsb \dotsm \hdots",
    ("IN", "in"): r"∈ ∊ \in",
    ("FOR", "forall"): r"∀ \forall",
    ("AND", "and"): r"& && \& \land",
}
_UNCHECKABLE = {
    ("VAGUE", "hides a constant; state the constant, or ask for the best one"): (
        r"≲ ≳ ≪ ≫ ≍ ∝ << >> \lesssim \gtrsim \ll \gg \asymp \propto \lessapprox \gtrapprox"
    ),
    ("VAGUE", "has no tolerance, so it cannot be checked"): r"≈ ≃ ≅ ∼ ~ ~= \approx \simeq \cong \sim \approxeq",
    ("VAGUE", "makes a definition"): (
        r":= =: ≔ ≜ ≝ ≡ \coloneqq \coloneq \eqqcolon \triangleq \doteq \equiv \gets \leftarrow"
    ),
    ("VAGUE", "is a limit or a map"): r"→ ↦ -> \to \rightarrow \longrightarrow \mapsto \uparrow \downarrow",
    ("VAGUE", "is no comparison of real numbers"): (
        r"⊂ ⊆ ⊃ ⊇ ∉ ≺ ≻ ⪯ ⪰ \subset \subseteq \supset \supseteq \notin \prec \preceq \succ \succeq \preccurlyeq "
        r"\succcurlyeq \perp"
    ),
    ("VAGUE", "is a negated relation; state the opposite one"): r"≰ ≱ ≮ ≯ <> /= \nleq \ngeq \nless \ngtr",
    ("LOGIC", "joins or quantifies statements; write one statement, with its conditions after 'for'"): (
        r"⇒ ⟹ ⇔ ⟺ ⇐ ∃ ¬ => ==> <=> \implies \iff \impliedby \Rightarrow \Longrightarrow \Leftrightarrow \Leftarrow "
        r"\Longleftrightarrow \Longleftarrow \exists \nexists \neg \lnot \lor or iff implies exists some not unless"
    ),
    ("BAD", "stands for two statements; write each"): r"± ∓ +/- \pm \mp",
    ("BAD", "is no operation on real numbers"): (
        r"∘ ⊗ ⊕ ∪ ∩ ⊤ // \circ \otimes \oplus \odot \cup \cap \setminus \top \intercal \partial \emptyset \bmod \pmod "
        r"\mod mod \#"
    ),
}
# Each spelling's kind, standard text and note.
SIGNS = {sign: (kind, text, "") for (kind, text), signs in _SPELLINGS.items() for sign in signs.split()}
# These mean what their standard text does, except inside an opaque term: I(X; Y, Z) is not I(X, Y; Z).
SIGNS |= {sign: (*SIGNS[sign][:2], "var") for sign in (";", "×", "\\times")}
SIGNS["\\mid"] = ("BAR", "|", "mid")  # more likely "given" than an absolute value
SIGNS |= {
    sign: (kind, sign, f"'{sign}' {why}") for (kind, why), signs in _UNCHECKABLE.items() for sign in signs.split()
}
SIGNS |= {"\\colonequals": SIGNS[":="], "\\Coloneqq": SIGNS[":="], "\\equalscolon": SIGNS["=:"]}

_WORDS = {
    "FOR": "for forall where when whenever if with given assuming provided such",
    "FILLER": "all any every each is are an that number numbers holds",
    "QUALITY": "integer integers real reals positive nonnegative negative natural",
    "AND": "and",
    "IN": "in",
    "COLON": "then",
    "EXTENDED": "extended",
}
WORDS = {word: (kind, word, "") for kind, words in _WORDS.items() for word in words.split()}
WORDS |= {word.capitalize(): WORDS[word] for word in _WORDS["FOR"].split()} | {"FOR": WORDS["for"], "AND": WORDS["and"]}
WORDS |= dict.fromkeys(["Let", "Suppose", "Assume"], WORDS["if"]) | {"Then": WORDS["then"]}
WORDS |= {word: meaning for word, meaning in SIGNS.items() if word.isalpha()}

_LOOK_ALIKES = dict(zip("−–—‐‑‒﹣∗∕⁄∣∆ℯⅇℎϵϖ", "-------*//|Δeehεϖ", strict=True))


@cache
def standard(character: str) -> str:
    """The one character that all its look-alikes stand for. Scripts, fractions and fonts keep their meaning."""
    if character in _LOOK_ALIKES:
        return _LOOK_ALIKES[character]
    if character.isspace() or character in "\ufeff\u00ad\u180e\u200b\u200c\u200d\u200e\u200f\u2060\u2061\u2062\u2800":
        return " "
    if character in GREEK or character in SIGNS or font(character) or script(character):
        return character
    plain = unicodedata.normalize("NFKC", character)
    return _LOOK_ALIKES.get(plain, plain) if len(plain) == 1 else character


def font(character: str) -> str:
    words = unicodedata.name(character, "").split()
    return "" if character == "ℓ" else next((mark for word, mark in FONTS.items() if word in words), "")


def script(character: str) -> str:
    """^ for a raised character, _ for a lowered one."""
    return {"<super>": "^", "<sub>": "_"}.get(unicodedata.decomposition(character).partition(" ")[0], "")
