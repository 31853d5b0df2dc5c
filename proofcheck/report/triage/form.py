"""The side file that a run offers: a paper's best questions, with room for the answers."""

from proofcheck.report.terminal import one_line

from .notation import as_typed
from .remarks import asked, gain
from .screen import in_words
from .sorting import Triage

_MOST_QUESTIONS = 12
_HEAD = r"""# Answer what you can: remove the # before a directive, mend it, and run again with --side and this file.
# Write as the paper does, as in `for \eta > 0`, or say what a symbol is, as in `for A matrix`.
"""


def form(triage: Triage) -> str:
    """Empty if there is nothing to ask. It changes nothing as it is."""
    parts = []
    for question in triage.questions(_MOST_QUESTIONS):
        first, last = question.lines[0], question.lines[-1]
        lines = [
            f"[{question.file} {first}{f'-{last}' * (last > first)}]",
            f"# {in_words(asked(question))} {gain(question)}",
            f"# for ${as_typed(question.latex)}{'' if question.is_relation else ' ...'}$",
        ]
        parts.append("\n".join(map(one_line, lines)) + "\n")
    return "\n".join([_HEAD, *parts]) if parts else ""
