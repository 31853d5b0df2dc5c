"""The LaTeX commands that are read, by what they do. Signs and letters are in vocabulary.py."""

from .vocabulary import BIG_OPERATORS, set_of


def _each(names: str, value: int) -> dict[str, int]:
    return dict.fromkeys(names.split(), value)


DISPLAYS = set_of("equation displaymath align alignat flalign eqnarray gather multline dmath IEEEeqnarray xalignat")
ALIGNMENTS = set_of("aligned alignedat split gathered multlined math subequations array")
WITH_COLUMNS = set_of("alignat alignedat xalignat IEEEeqnarray array")
UNITS = ("pt", "em", "ex", "mm", "cm", "in", "\\jot", "\\baselineskip")

SPACES = frozenset({"~", "\\ ", "\\\n", *set_of(r"\, \; \: \> \thinspace \medspace \thickspace \enspace \space")})
SPACES |= {"\\enskip"}
KERNS = set_of(r"\mkern \mskip \kern \hskip")  # each is followed by a length
SIZES = {"\\left": "OPEN", "\\mleft": "OPEN", "\\right": "CLOSE", "\\mright": "CLOSE", "\\middle": ""} | {
    f"\\{size}{side}": kind
    for size in ("big", "Big", "bigg", "Bigg")
    for side, kind in {"": "", "m": "", "l": "OPEN", "r": "CLOSE"}.items()
}

# Layout, with the number of arguments that go with it, and what it leaves behind.
DROPPED = _each(
    r"\! \/ \displaystyle \textstyle \scriptstyle \scriptscriptstyle \limits \nolimits \nonumber \notag \qedhere \qed "
    r"\quad \qquad \hfill \allowbreak \displaybreak \nobreak \xspace \relax \protect \strut \mathstrut \MoveEqLeft "
    r"\small \footnotesize \scriptsize \normalsize \large \negthinspace \negmedspace \negthickspace \IEEEnonumber "
    r"\IEEEyesnumber",
    0,
)
DROPPED |= _each(
    r"\label \tag \hspace \vspace \mspace \phantom \hphantom \vphantom \color \intertext \shortintertext \footnote "
    r"\ref \eqref \cref \Cref \autoref \cite \citep \citet",
    1,
)
DROPPED |= {"\\rule": 2}
LEAVES = dict.fromkeys(set_of(r"\quad \qquad \hfill \hspace"), "QUAD")
LEAVES |= dict.fromkeys([r"\intertext", r"\shortintertext"], "ROW")
LEAVES |= dict.fromkeys(set_of(r"\ref \eqref \cref \Cref \autoref \cite \citep \citet"), "REMARK")
# Commands that print their last argument as it is, with the number of arguments before it.
TRANSPARENT = _each(
    r"\ensuremath \boxed \smash \lefteqn \mathop \mathrel \mathbin \mathord \mathopen \mathclose \mathinner \mathclap "
    r"\mathllap \mathrlap \shoveleft \shoveright \substack \mathnormal",
    0,
) | {"\\textcolor": 1}
ENDINGS = frozenset(
    {"", "&", "$", "for", "\\\\", "\\]", "\\end", "\\right", "\\text", "\\stackrel", "\\overset", *DROPPED}
)

STACKED = dict.fromkeys(set_of(r"\frac \tfrac \dfrac \cfrac \nicefrac \sfrac \over"), ("FRACTION", "frac"))
STACKED |= dict.fromkeys(set_of(r"\binom \tbinom \dbinom \choose"), ("BINOMIAL", "binomial"))
DECORATIONS = {
    f"\\{command}": mark
    for mark, names in {
        "hat": "hat widehat",
        "bar": "bar overline widebar",
        "tilde": "tilde widetilde",
        "check": "check widecheck",
        "dot": "dot",
        "ddot": "ddot",
        "breve": "breve",
        "under": "underline",
        "vec": "vec",
        "bb": "mathbb mathds mathbbm Bbb",
        "cal": "mathcal mathscr",
        "frak": "mathfrak",
        "bf": "mathbf boldsymbol bm pmb",
    }.items()
    for command in names.split()
}
SWITCHES = {f"\\{font}": f"\\math{font}" for font in ("rm", "it", "bf", "sf", "tt", "cal")}
UPRIGHT = set_of(r"\mathrm \mathit \mathsf \mathtt \operatorname")
TEXT = set_of(r"\text \textrm \textnormal \textup \textit \textsf \texttt \textsc \textbf \emph \mbox \hbox")
# How many arguments a command brings along when it is itself a script without braces, as in x^\frac12.
ARGUMENTS = dict.fromkeys(STACKED, 2) | dict.fromkeys([*DECORATIONS, *UPRIGHT, *TEXT, "\\sqrt"], 1)

# These make opaque terms.
OPERATORS = frozenset(f"\\{name}" for name in (*BIG_OPERATORS, "Pr", "det", "dim", "deg", "gcd", "nabla"))

# What is written over a relation that then is no claim about numbers.
NO_CLAIM = frozenset({"def", "df", "delta", "\\triangle", "\\vartriangle", "?", "!"})
IN_LAW = frozenset({"d", "law", "d_cal", "l_cal", "st"})
