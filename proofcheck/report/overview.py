"""The one screen on which a run ends: the main results, what fails, and the counts."""

import re
import shlex
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from proofcheck.claims.result import Result
from proofcheck.kernel.language.printer import show
from proofcheck.kernel.language.terms import TRUE, Statement, Term
from proofcheck.syntax.printed import as_printed, without_code_names

from .selection import beneath, is_erratum, is_probe, main_results, with_library_apart
from .terminal import Terminal, counted, details, headline, named, one_line, quoted, spelling, style_of

if TYPE_CHECKING:
    from proofcheck.constants.repairs import Repair

HEIGHT, WIDTH = 40, 100  # of a screen; the width is taken for granted only when a program is reading
MOST_MAIN = 5
_INDENT = 15
_MOST_HINTS, _MOST_DETAILS, _MOST_CONDITIONS, _MOST_REASONS = 2, 24, 12, 2


def needing_attention(results: Sequence[Result]) -> list[Result]:
    """The failures, with those that only wait for a lemma last; and then the rows that were skipped unasked."""
    failing = [result for result in results if result.result == "fail"]
    failing.sort(key=lambda result: (result.reason.startswith("its lemma"), result.verdict == "unproved"))
    return failing + [result for result in results if result.verdict == "skipped" and not result.waived]


def overview(
    results: Sequence[Result], terminal: Terminal, repairs: Mapping[str, Sequence["Repair"]], folder: str
) -> str:
    """`folder` is where the certificates are. What fails gets the room that the rest leaves, and at least one place."""
    screen = _Screen(terminal, results)
    troubled = needing_attention(results)
    main = main_results(with_library_apart(results))
    opening = screen.main(main, brief=False)
    if screen.height(opening) > (HEIGHT // 3 if troubled else 2 * HEIGHT // 3):
        opening = screen.main(main, brief=True)
    closing = [*screen.declared(), *screen.pointer(folder), terminal.summary(results)]
    room = HEIGHT - screen.height([*opening, *closing]) - 4
    blocks = [opening, screen.failures(troubled, repairs, room), closing]
    return "\n\n".join("\n".join(block) for block in blocks if block)


class _Screen:
    def __init__(self, terminal: Terminal, results: Sequence[Result]) -> None:
        self.terminal, self.results, self.width = terminal, results, terminal.width or WIDTH
        self.by_name = {it.name: it for result in results for it in (*result.borrowed, result)}

    def height(self, blocks: Sequence[str]) -> int:
        return sum(1 + max(len(line) - 1, 0) // self.width for block in blocks for line in block.split("\n"))

    def clipped(self, text: str, lines: float = 1) -> str:
        room = int(max(self.width - _INDENT, 30) * lines) - 2 * (lines > 1)
        return text if len(text) <= room else textwrap.shorten(text, room, placeholder=" ...", break_on_hyphens=False)

    def entry(self, result: Result, lines: Sequence[str]) -> str:
        head = "  " + self.terminal.paint(result.verdict.ljust(_INDENT - 2), style_of(result))
        return self.terminal.hang(head, _INDENT, list(map(one_line, lines)))

    def names(self, opening: str, results: Sequence[Result]) -> str:
        """As many as one line holds."""
        text = one_line(opening + ", ".join(named(result.name) for result in results))
        fitting = text[: self.width - 4].rpartition(", ")[0]
        return f"{fitting}, ..." if fitting and len(text) > self.width else text

    def main(self, results: Sequence[Result], brief: bool) -> list[str]:
        """One that fails is told in full among the failures. If it is not even marked, that is its only place."""
        if not any(result.main for result in results):
            results = [result for result in results if result.result == "pass"]
        shown, rest = results[:MOST_MAIN], results[MOST_MAIN:]
        entries = [self.entry(result, self._main(result, brief)) for result in shown]
        more = [self.names(f"  and {len(rest)} more: ", rest)] if rest else []
        title = "Main results" if shown and shown[0].main else "Main results (the claims that nothing uses)"
        return [self.terminal.title(title), *entries, *more] if shown else []

    def _main(self, result: Result, brief: bool) -> list[str]:
        if (statement := result.statement) is None:
            return [self.clipped(f"{named(result.name)}: {spelling(result)}")]
        statement = as_printed(statement)
        claim, *conditions = map(without_code_names, (statement.claim, *statement.conditions))
        whole = f"{named(result.name)}: {show(Statement(claim, tuple(conditions)))}"
        if brief or self.clipped(whole) == whole:
            lines = [self.clipped(whole)]
        else:
            lines = [self.clipped(f"{named(result.name)}: {show(claim)}", 3), *self._conditions(conditions)]
        if result.result == "fail":
            return lines
        said = details(result)
        if not brief:
            lemmas = len(beneath([result], self.by_name).difference(result.assumptions))
            first_sentence = re.split(r"(?<=\.) (?=[A-Z])", result.note)[0]
            said += [f"from {counted(lemmas, 'lemma')}"] * bool(lemmas) + [quoted(first_sentence)] * bool(result.note)
        reasons = [(name, self.by_name[name].reason) for name in result.rests_on if name in self.by_name and not brief]
        in_words = [self.clipped(f"  {named(name)}: {quoted(reason)}") for name, reason in reasons[:_MOST_REASONS]]
        return [*lines, self.clipped("; ".join(said), 2), *in_words] if said else lines

    def _conditions(self, conditions: Sequence[Term]) -> list[str]:
        """Those that one line holds, each of them whole, and a count of the rest."""
        stated = [it for it in conditions if it.op != "definition"]
        defined = len(conditions) - len(stated)
        for count in reversed(range(min(len(stated), _MOST_CONDITIONS) + 1)):
            left = len(stated) - count
            parts = [show(Statement(TRUE, tuple(stated[:count]))).removeprefix(show(TRUE)).strip()] * bool(count)
            parts += [f"and {left} more" if count else f"under {counted(left, 'condition')}"] * bool(left)
            text = ", ".join(parts) + f"; with {counted(defined, 'definition')}" * bool(defined)
            if self.clipped(text) == text:
                break
        return [text.removeprefix("; ")] * bool(text)

    def failures(self, results: Sequence[Result], repairs: Mapping[str, Sequence["Repair"]], room: int) -> list[str]:
        entries: list[str] = []
        for result in results:
            entry = self.entry(result, list(self._failure(result, repairs.get(result.name, ()))))
            if entries and self.height([*entries, entry]) > room:
                break
            entries.append(entry)
        rest = results[len(entries) :]
        more = [self.names(f"  and {len(rest)} more: ", rest)] if rest else []
        title = "What fails" if any(result.result == "fail" for result in results) else "Not checked"
        return [self.terminal.title(title), *entries, *more] if entries else []

    def _failure(self, result: Result, repairs: Sequence["Repair"]) -> Iterator[str]:
        from .advice import remedies  # a run in which all pass has no use for it
        from .prose import plain

        yield self.clipped(headline(result), 3)
        if result.expect not in ("proved", "conditional") and result.verdict not in ("rejected", "skipped"):
            yield f"it was expected to be {result.expect}"
        told = details(result)
        yield from (line if len(line) < 4 * self.width else self.clipped(line, 4) for line in told[:_MOST_DETAILS])
        yield from ["..."] * (len(told) > _MOST_DETAILS)
        for remedy in remedies(result, repairs):
            hints = [f"May help: {plain(it.pieces)}" for it in remedy.children[:_MOST_HINTS]]
            yield from (self.clipped(f"-> {words}", 3) for words in hints or [plain(remedy.pieces)])

    def declared(self) -> list[str]:
        """What its author declares to be wrong is no failure, but a reader should hear of it."""
        kinds = (("Errata", is_erratum), ("Probes of sharpness", is_probe))
        found = ((title, list(filter(test, self.results))) for title, test in kinds)
        return [self.names(f"{title} ({len(its)}): ", its) for title, its in found if its]

    def pointer(self, folder: str) -> list[str]:
        if len(self.results) <= MOST_MAIN and not needing_attention(self.results):
            return []
        where = f" --from {shlex.quote(folder)}" * (folder != "certificates")
        return [one_line(f"For one claim in full: proofcheck explain NAME{where}. For every row: --verbose.")]
