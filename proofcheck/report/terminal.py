"""Results as lines of text. Whatever an author wrote is shown with its control characters spelled out."""

import os
import re
import textwrap
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TextIO

from proofcheck.certificate.conclusion import USABLE, StepResult
from proofcheck.claims.result import VERDICTS, Result
from proofcheck.kernel.evidence import Evidence
from proofcheck.kernel.goals import a_real
from proofcheck.kernel.language.operators import KINDS
from proofcheck.kernel.language.printer import show
from proofcheck.kernel.language.terms import Statement, Term, subterms
from proofcheck.kernel.translation.orders import explicit, has_order
from proofcheck.syntax.printed import echo, echo_clauses, tidied, without_code_names

BOLD, DIM, RED, GREEN, YELLOW = "1", "2", "1;31", "32", "33"
_COLUMNS = "{:6}  {:11}  {:11}  "
_INDENT = len(_COLUMNS.format("", "", ""))
_MOST_ENTRIES = 40
EVERYWHERE = "at every point that meets the conditions"
FINITE = "wherever the expectations that it writes are finite"
_PLAIN_NAME = re.compile(r"[\w.+/-]*")
_PLAIN_LABEL = re.compile(r"((step|fact) \d+(, )?|the last step)*")


def harmless(text: str) -> str:
    """Text that cannot move the cursor, change colours or reorder what is around it."""
    return "".join(char if char.isprintable() or char == "\n" else ascii(char)[1:-1] for char in text)


def one_line(text: str) -> str:
    return harmless(text).replace("\n", "\\n")


def quoted(words: str) -> str:
    """Someone's words, which cannot close their own quotation."""
    return '"' + words.replace('"', "'") + '"'


def named(name: str) -> str:
    """A name could be taken for a finding if it held a formula or a sentence."""
    return name if _PLAIN_NAME.fullmatch(name) else f"the one named {quoted(name)}"


def step_named(result: Result, step: StepResult) -> str:
    plain = not result.quoted or _PLAIN_LABEL.fullmatch(step.label)
    written = result.as_written(step)
    file = f"{result.file}, " if result.file and _PLAIN_NAME.fullmatch(result.file) else ""
    line = f" ({file}line {written.line})" if written and written.line else ""
    return (step.label if plain else f"the step labelled {quoted(step.label)}") + line


def assuming(result: Result) -> str:
    return f"assuming {', '.join(map(named, result.rests_on))}" if result.rests_on else ""


def spelling(result: Result) -> str:
    """Its statement as it was read; or, if it could not be, as it was typed."""
    if result.statement is not None and result.text == show(result.statement):
        return echo(result.statement)
    if result.statement is None and result.name in result.clauses:
        return echo_clauses(result.clauses[result.name])
    return result.text if result.statement or result.clauses else " ".join(result.text.split())


def headline(result: Result) -> str:
    """Its name, its place if it fails, and its statement."""
    place = ":".join(str(part) for part in (result.file, result.line) if part)
    place = place if _PLAIN_NAME.fullmatch(place.replace(":", "")) else quoted(place)
    name = named(result.name) + (f" ({place})" if place and result.result == "fail" else "")
    return one_line(f"{name}: {text}" if (text := spelling(result)) else name)


def details(result: Result) -> list[str]:
    """Why the verdict is what it is: the point and both sides, the wrong step, or the goal that stayed open."""
    lines = [*_reason(result), *_finding(result), *_premises(result), *_steps(result), *_progress(result)]
    if result.correction:
        lines.append(f"its author's correction is {named(result.correction)}")
    if result.probes and result.result == "pass":
        lines.append(f"its author gives it to show a limit of {named(result.probes)}")
    if result.verdict == "fault":
        lines.append("THIS IS A BUG IN PROOFCHECK, and says nothing about the claim. Please report it.")
    return [one_line(line) for line in lines]


def _reason(result: Result) -> list[str]:
    if result.expect == "assumed" and result.certificate:
        return [f"the author's reason: {quoted(result.reason)}"]
    if result.quoted and result.reason:
        return [f"the author's run says: {quoted(result.reason)}"]
    if (step := result.failed_step) and result.reason == f"{step.label} is {_step_verdict(step)}":
        return []  # that step has a line of its own
    return result.reason.splitlines()


def _finding(result: Result) -> list[str]:
    lines = []
    if result.witness is not None and result.verdict == "skipped":
        lines.append(f"as read, it would fail{_where(_flat(result.witness))}")
    elif result.witness is not None and result.verdict == "suspect":
        lines += [f"as read, it fails{_where(_flat(result.witness))}", *_indented(_both(result.sides or ()))]
    elif result.witness is not None:
        lines += _at(result, result.witness, result.link, result.granted, result.evidence)
    if result.constant:
        lines.append(constants(result))
    match result.verdict:
        case "undefined":
            from .definedness import elsewhere

            lines.append(", ".join(filter(None, (elsewhere(result), assuming(result)))))
        case "vacuous":
            lines.append(", ".join(filter(None, ("no point meets the conditions", assuming(result)))))
        case "conditional" if result.rests_on:
            lines.append(assuming(result))
        case "assumed":
            lines.append(instances_tried(result))
    return lines


def _premises(result: Result) -> list[str]:
    if not (result.given or result.provided or result.comes_down_to):
        return []
    from .premises import premises
    from .prose import plain

    return list(map(plain, premises(result)))


def constants(result: Result) -> str:
    """Those with which a statement with O(.) is proved."""
    past = ", ".join(map(show, past_the_threshold(result)))
    return f"with the constant {result.constant}" + f", for {past}" * bool(past)


def past_the_threshold(result: Result) -> tuple[Term, ...]:
    """The conditions that stand for `as T -> oo` in its proof."""
    if not result.threshold or result.statement is None or (proof := result.evidence.proof) is None:
        return ()
    limits = tuple(condition for condition in result.statement.conditions if condition.op == "tends")
    return explicit(Statement(result.statement.claim, limits), *map(a_real, proof.arguments)).conditions


def writes_expectations(result: Result) -> bool:
    """Then the claim is made only where they are finite. A probability always is."""
    if (statement := result.statement) is None:
        return False
    terms = [statement.claim, *(condition for condition in statement.conditions if condition.op == "definition")]
    return any(part.op in ("E", "Var", "Cov") for part in subterms(*terms))


def instances_tried(result: Result) -> str:
    """Instances come from the author's code, so a replay can only report them."""
    instances = result.falsification.get("instances")
    count = counted(len(instances), "instance") if isinstance(instances, list) and instances else "no instance"
    return f"the author's run reports {count}; none was replayed" if result.quoted else f"it was checked on {count}"


def _step_verdict(step: StepResult) -> str:
    return "not proved" if step.witness is None else "wrong"


def _steps(result: Result) -> list[str]:
    if result.verdict in USABLE and (loose := sum(not step.proved for step in result.steps)):
        return [f"not checked, as they are no part of its proof: {loose} of its written steps"]
    if (step := result.failed_step) is None:
        return []
    lines = [f"{step_named(result, step)} is {_step_verdict(step)}: {echo(step.statement)}"]
    if step.witness is not None:
        lines += _indented(_at(step, step.witness, "", step.statement, result.against(step)))
    return lines


def _progress(result: Result) -> list[str]:
    step = result.failed_step
    if result.verdict != "unproved" or step and step.witness is not None:
        return []
    lines = [] if result.reason else ["no proof and no counterexample were found"]
    if result.open_goal:
        lines += _open_goal(result)
    if result.smallest_slack is not None:
        lines.append(f"smallest relative slack seen: {result.smallest_slack:.2g}")
    if result.kept:
        lines.append("this is an earlier run's result: --fresh or a longer --timeout searches again")
    return lines


def _open_goal(result: Result) -> list[str]:
    """What is missing, in words, and the goal itself unless those say it all."""
    from .narration.open_goals import what_is_missing, what_was_not_shown
    from .prose import plain

    opening = "the author's run left open: " if result.quoted else "open goal: "
    if (goal := result.stuck_at) is None:
        return [opening + result.open_goal]
    folding = result.folding()
    spelled = [opening + folding.spelled(goal, lambda term: without_code_names(tidied(term)))]
    lacks = what_is_missing(result, goal, folding)
    said = list(map(plain, lacks))
    return said if what_was_not_shown(folding.conclusion(goal)) else said + spelled


def _at(
    failure: Result | StepResult, witness: dict[str, str], link: str, statement: Statement | None, evidence: Evidence
) -> list[str]:
    where, more = _where(_flat(witness)), list[str]()
    if statement and evidence.point is not None and (evidence.checks or _is_structured(statement)):
        where, more = _described(statement, evidence)
    if failure.subterm:
        return [f"{failure.subterm} is undefined{where}", *_indented(more)]
    whole = not link or statement is not None and link == show(statement.claim)
    sides = _both(failure.sides or ())
    return [f"{'false' if whole else f'{link} is false'}{where}", *_indented(more + sides)]


def _both(sides: Sequence[str]) -> list[str]:
    from proofcheck.syntax.sides import in_one_form

    return [
        f"{label} {side.shown}" + (f"  (exactly {side.exact})" if side.exact else "  (rounded)" * side.is_rounded)
        for label, side in zip(("left side: ", "right side:"), in_one_form(sides) if sides else ())
    ]


def _is_structured(statement: Statement) -> bool:
    return has_order(statement) or any(
        part.op in (*KINDS, "E", "P", "space") for part in subterms(statement.claim, *statement.conditions)
    )


def _described(statement: Statement, evidence: Evidence) -> tuple[str, list[str]]:
    """Where it fails, and the lines beneath that."""
    from proofcheck.syntax.witnesses import described, proved_at

    point = described(statement, evidence.point or {})
    where = _where([value.text for value in point.values])
    if point.constant:
        where = f" with any constant {show(point.constant)} = 1, 2, ...{where and ',' + where}"
    if point.tables:
        where += ", on these outcomes:" if where else " on these outcomes:"
    lines = [*(line for table in point.tables for line in table.lines()), *point.remarks]
    if evidence.checks:
        denial = proved_at(statement, evidence)
        lines.append(f"proved there: {show(denial)}" if denial else "the certificate holds a proof of that")
    return where, lines


def _flat(witness: dict[str, str]) -> list[str]:
    return [f"{key} = {value}" for key, value in witness.items()]


def _where(values: list[str]) -> str:
    if len(values) > _MOST_ENTRIES:
        values[_MOST_ENTRIES:] = [f"and {len(values) - _MOST_ENTRIES} more"]
    return f" at {', '.join(values)}" if values else ""


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def tally(results: Sequence[Result]) -> str:
    """Each verdict counted on its own."""
    counts = Counter(result.verdict for result in results)
    expected = Counter(result.verdict for result in results if result.result == "pass")
    parts = []
    for verdict in filter(counts.__contains__, VERDICTS):
        foreseen = expected[verdict] if verdict in ("refuted", "undefined", "vacuous") else 0
        remark = "" if not foreseen else " as expected" if foreseen == counts[verdict] else f" ({foreseen} expected)"
        parts.append(f"{counts[verdict]} {verdict}{remark}")
    return ", ".join(parts)


@dataclass(frozen=True)
class Terminal:
    colour: bool = False
    width: int | None = None  # lines are not broken when a program is reading

    @classmethod
    def on(cls, stream: TextIO) -> "Terminal":
        if not stream.isatty():
            return cls()
        colour = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
        return cls(colour, os.get_terminal_size(stream.fileno()).columns or None)

    def paint(self, text: str, style: str) -> str:
        return f"\x1b[{style}m{text}\x1b[0m" if self.colour else text

    def hang(self, head: str, indent: int, lines: Sequence[str]) -> str:
        """Lines that start after `head` and stay to the right of it."""
        if self.width and self.width - indent >= 30:
            wrap = textwrap.TextWrapper(self.width - indent, subsequent_indent="  ", break_on_hyphens=False).wrap
            lines = [piece for line in lines for piece in wrap(line)]
        return head + ("\n" + " " * indent).join(lines)

    def labelled(self, label: str, lines: Sequence[str], style: str = DIM) -> str:
        return self.hang(self.paint(label.ljust(10), style) + " ", 11, lines).rstrip()

    def statement(self, result: Result) -> str:
        """The answer of `check`."""
        blocks = [self.labelled("read as", [one_line(spelling(result))])]
        for place, link in enumerate(result.links, 1):
            blocks.append(self.labelled(f"link {place}", [f"{link.verdict}: {link.text.split(' for ')[0]}"]))
        lines = details(result) or [EVERYWHERE]
        if result.verdict in ("proved", "conditional") and writes_expectations(result):
            lines.append(FINITE)
        if result.uses:
            lines.append(f"using {', '.join(result.uses)}")
        return "\n".join([*blocks, self.labelled(result.verdict, lines, style_of(result))])

    def title(self, words: str) -> str:
        return self.paint(words, BOLD)

    def heading(self) -> str:
        return self.paint(_COLUMNS.format("result", "expected", "verdict") + "claim", DIM)

    def row(self, result: Result) -> str:
        """A line of the table of `run` or `verify`, with its details beneath."""
        outcome = {"pass": "pass", "fail": "FAIL", None: "-"}[result.result]
        expect = "-" if result.verdict in ("skipped", "rejected") else result.expect
        head = self.paint(_COLUMNS.format(outcome, expect, result.verdict), style_of(result))
        return self.hang(head, _INDENT, [headline(result), *_indented(details(result))])

    def summary(self, results: Sequence[Result]) -> str:
        """The counts, the assumptions, and a last line that claims no more than was checked."""
        lines = [f"{counted(len(results), 'claim')}: {tally(results)}"] if results else []
        assumed = {result.name: result.text for result in results if result.verdict == "assumed"}
        assumed |= {name: echo_clauses(it.clauses[name]) for it in results for name in it.rests_on}
        if assumed:
            shown = {result.name for result in results if result.verdict == "assumed"}
            names = ", ".join(map(named, sorted(assumed)))
            spelled = [f"{named(name)}: {assumed[name]}" for name in sorted(assumed.keys() - shown)]
            lines.append(self.labelled("assumed:", [one_line(line) for line in (names, *spelled)], YELLOW))
        failed = [named(result.name) for result in results if result.result == "fail"]
        skipped = sum(result.verdict == "skipped" for result in results)
        if failed:
            more = f" and {len(failed) - 10} more" if len(failed) > 10 else ""
            lines.append(self.labelled("FAILED:", [one_line(", ".join(failed[:10])) + more], RED))
        elif skipped == len(results):
            lines.append(self.paint("Nothing was checked.", YELLOW))
        elif skipped or assumed:
            gaps = [f"{count} {what}" for count, what in ((skipped, "skipped"), (len(assumed), "assumed")) if count]
            lines.append(self.paint(f"Nothing fails, but not everything was checked: {' and '.join(gaps)}.", YELLOW))
        else:
            lines.append(self.paint("All passed.", GREEN))
        return "\n".join(lines)


def _indented(lines: Sequence[str]) -> list[str]:
    return [f"  {line}" for line in lines]


def style_of(result: Result) -> str:
    if result.verdict == "skipped":
        return DIM
    if result.verdict in ("unproved", "suspect", "assumed", "conditional"):
        return YELLOW if result.result == "pass" else f"{BOLD};{YELLOW}"
    return GREEN if result.result == "pass" else RED


@contextmanager
def progress(total: int, stream: TextIO) -> Iterator[Callable[[Sequence[str]], None]]:
    """Gives a function to call as each claim ends, with the lines that can now be printed above the bar."""
    if not stream.isatty():
        yield lambda lines: print(*lines, sep="\n", flush=True) if lines else None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    columns = ("checking", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    with Progress(*columns, console=Console(file=stream), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("", total=total)

        def advance(lines: Sequence[str]) -> None:
            bar.advance(task)
            if lines:
                bar.stop()
                print(*lines, sep="\n", flush=True)
                bar.start()

        yield advance
