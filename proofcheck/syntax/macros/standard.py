"""What LaTeX and its packages have defined before a paper defines anything."""

import json
import re
from functools import cache
from pathlib import Path

from proofcheck.syntax.commands import DECORATIONS, DROPPED, STACKED, TRANSPARENT
from proofcheck.syntax.vocabulary import SIGNS, set_of

from .machine import Machine
from .meanings import Meaning, Unclear

_IN_AMSMATH = set_of(
    "text eqref tag align gather multline split binom tfrac dfrac operatorname DeclareMathOperator lvert rvert lVert "
    "rVert boldsymbol implies overset underset"
)
# These depend on the class, on the packages that others load, or on the program.
_PERHAPS = re.compile(
    r"(?!@?undefined$).*@.*|(pdf|Xe|lua|Lua|direct|eTeX|hyper|Hy|tikz|pgf|math|text|the|end|if|If|var|New|Declare).*"
    r"|.*(name|width|height|skip|fileversion|size|matter|style|color|setup)"
)
# They define no command that a paper would take for a switch of its own.
WELL_KNOWN = set_of(
    "article report book amsart amsbook scrartcl scrreprt scrbook memoir standalone subfiles minimal amsmath amssymb "
    "amsthm amsfonts mathtools mathrsfs bm bbm dsfont stmaryrd nicefrac xfrac cancel physics etoolbox ifthen xifthen "
    "environ xparse import comment verbatim version versions graphicx graphics color xcolor hyperref cleveref url "
    "natbib biblatex cite inputenc fontenc babel lmodern times microtype geometry fullpage setspace enumitem enumerate "
    "booktabs array multirow float caption subcaption tikz pgfplots algorithm algorithmic algpseudocode algorithm2e "
    "thmtools thm-restate xspace calc latexsym textcomp listings todonotes authblk appendix csquotes letltxmacro"
)


@cache
def _commands(when: str) -> frozenset[str]:
    """Those that pdflatex has `always`, or `perhaps`: with the usual classes, and packages such as amssymb."""
    return set_of(" ".join(json.loads(Path(__file__).with_suffix(".json").read_bytes())[when]))


def is_defined(machine: Machine, meaning: Meaning) -> bool | None:
    """None if that is not known."""
    if isinstance(meaning, Unclear):
        return True if all(is_defined(machine, option) for option in meaning.options) and meaning.options else None
    if not isinstance(meaning, str) or meaning[:1] != "\\" or meaning in machine.commands:
        return True
    name, macros = meaning[1:], machine.macros
    if name in _commands("always"):
        return True
    if name in _IN_AMSMATH:
        return True if macros.packages & {"amsmath", "mathtools", "amsart", "amsbook"} else None
    if name in ("mathbb", "mathfrak") and macros.packages & {"amssymb", "amsfonts"}:
        return True
    if name.lstrip("@") == "undefined":
        return False
    is_read = any(meaning in table for table in (SIGNS, DECORATIONS, DROPPED, STACKED, TRANSPARENT))
    is_usual = name in _commands("perhaps") or not name[:1].isalpha() or _PERHAPS.fullmatch(name)
    return None if macros.incomplete or is_read or is_usual else False


def is_available(machine: Machine, name: str) -> bool | None:
    """Whether LaTeX would let \\newcommand define it: it counts \\relax as undefined."""
    meaning = machine.macros.meaning(name)
    if isinstance(meaning, Unclear) and "\\relax" in meaning.options:
        return None
    defined = is_defined(machine, meaning)
    return True if meaning == "\\relax" else None if defined is None else not defined
