"""The answer of `best`, as lines of text."""

from proofcheck.constants.best import FAILING, Best, Bracket
from proofcheck.constants.candidates import own_conditions
from proofcheck.syntax.printed import echo

from .terminal import Terminal, details

_WHERE = {"interior": "inside the region", "end": "at an end of the region", "limit": "only in a limit"}


def describe(best: Best, terminal: Terminal) -> str:
    rows = [("read as", [echo(best.statement)]), *_overview(best)]
    for bracket in best.brackets:
        rows += _bracket(best.constant, bracket)
    return "\n".join(terminal.labelled(label, lines) for label, lines in rows)


def _overview(best: Best) -> list[tuple[str, list[str]]]:
    name, whole = best.constant, best.whole
    values = f"value of {name}" + (" that its conditions allow" if own_conditions(best.statement, name) else "")
    if best.valid == "other":
        return [("valid set", [f"not a half-line: the search found {len(best.brackets)} ends"])]
    if best.valid == "all" and whole is not None:
        if whole.verdict == "vacuous":
            return [(whole.verdict, details(whole))]
        claim = "works" if whole.verdict == "proved" else "survived the search"
        return [(whole.verdict, [f"every {values} {claim}", *details(whole)])]
    if best.valid == "none" and whole is not None:
        tried = best.refuted_at
        where = f"{len(tried)} values, from {tried[0]} up" if len(tried) > 1 else "the one value tried"
        lines = [f"no {values} seems to work: it fails at {where}", f"with {name} = {tried[-1]}:"]
        return [(whole.verdict, lines + details(whole))]
    if best.valid == "unknown":
        reason = best.reason or "the search for other ends did not finish"
        return [("unproved", [reason, *([] if whole is None else details(whole))])]
    return []


def _headline(name: str, bracket: Bracket) -> str:
    form, least = bracket.closed_form, bracket.direction == "min"
    subject = f"the {'least' if least else 'greatest'} {name}"
    if bracket.value is None:
        return f"the search did not close in on {subject}"
    if form is None:
        return f"{subject} is about {bracket.value}"
    if bracket.closed_form_verdict in FAILING:
        return f"it seems to hold for {name} {'>' if least else '<'} {form}, and fails at {form} itself"
    value = form if form == bracket.value else f"{form}, about {bracket.value}"
    certified = bracket.closed_form_verdict == "proved" and bracket.fails is not None
    return f"{subject} {'is' if certified else 'seems to be'} {value}"


def _bracket(name: str, bracket: Bracket) -> list[tuple[str, list[str]]]:
    holds, fails, rows = bracket.holds, bracket.fails, [("best", [_headline(name, bracket)])]
    if holds is not None:
        rows.append((holds.verdict, [f"with {name} = {bracket.holds_at}", *details(holds)]))
    if bracket.proved_at not in (None, bracket.holds_at):
        rows.append(("proved", [f"with the looser {name} = {bracket.proved_at}"]))
    if fails is not None:
        rows.append((fails.verdict, [f"with {name} = {bracket.fails_at}", *details(fails)]))
    if bracket.attained is not None and bracket.tight_at:
        place = ", ".join(f"{key} {text}" for key, text in bracket.tight_at.items())
        rows.append(("tight", [f"{_WHERE[bracket.attained]}: {place}"]))
    return rows
