"""Terms written with the author's own symbols."""

import re
from collections.abc import Mapping, Sequence
from itertools import product
from string import ascii_lowercase

from proofcheck.claims.result import Result
from proofcheck.kernel.language.terms import Term, variable
from proofcheck.syntax.display import for_reading

_STAND_INS = ["Zq" + "".join(letters) for letters in product(ascii_lowercase, repeat=2)]
_STAND_IN = re.compile(r"\\(?:mathit|mathrm|operatorname)\{(Zq[a-z]{2})\}")
_LAYOUT = re.compile(r"\\(?:left|right|allowbreak|displaystyle|[Bb]ig[lr]?)(?![A-Za-z])|\\[,;!]")


def spelling_of(result: Result) -> Mapping[str, str]:
    return result.written.spelling if result.written else {}


def in_latex(term: Term, spelling: Mapping[str, str]) -> str:
    """The term is typeset with a stand-in for each symbol, and then the author's LaTeX is put in its place."""
    stand_ins: dict[str, str] = {}  # by the LaTeX that each stands for

    def stand_in(latex: str) -> str:
        return stand_ins.setdefault(latex, _STAND_INS[len(stand_ins) % len(_STAND_INS)])

    def masked(part: Term) -> Term:
        name = part.label if isinstance(part.label, str) else ""
        if part.op in ("entry", "apply") and (template := spelling.get(f"{name}/{len(part.args)}")):
            slots = [arg.argument if arg.op == "list" and len(arg.args) == 1 else arg for arg in part.args]
            return variable(stand_in(_filled(template, [in_latex(slot, spelling) for slot in slots])))
        label = stand_in(spelling[name]) if name in spelling else part.label
        return Term(part.op, tuple(map(masked, part.args)), label)

    def unmasked(found: re.Match[str]) -> str:
        latex, script = symbols[found[1]].strip(), found.string[found.end() : found.end() + 1]
        return f"{{{latex}}}" if script in ("_", "^") and script in latex else f"{latex} "

    latex = for_reading(masked(term))
    symbols = {name: latex for latex, name in stand_ins.items()}
    return _STAND_IN.sub(unmasked, latex)


def _filled(template: str, slots: Sequence[str]) -> str:
    """A template is such as `x_{#1}`."""
    return re.sub(r"#([1-9])", lambda found: "".join(slots[int(found[1]) - 1 :][:1]), template)


def as_typed(latex: str) -> str:
    """On one line, and without what only sizes and spaces it."""
    return re.sub(r" (?=[)}\],_^])|(?<=[({\[]) ", "", " ".join(_LAYOUT.sub(" ", latex).split()))


def entry_in_latex(key: str, spelling: Mapping[str, str]) -> str:
    """A key of a point, such as `x[1, 2]`."""
    name, _, inside = key.removesuffix("]").partition("[")
    indices = inside.split(", ") if inside else []
    if template := spelling.get(f"{name}/{len(indices)}"):
        return _filled(template, indices)
    return spelling.get(name, name).strip() + f"[{inside}]" * bool(inside)
