"""The answer of `best`, as lines of text."""

from proofcheck.constants.best import FAILING, Best, Bracket
from proofcheck.kernel.language.printer import show

from .terminal import Terminal, details

_WHERE = {"interior": "inside the region", "end": "at an end of the region", "limit": "only in a limit"}


def describe(best: Best, terminal: Terminal) -> str:
    rows = [("read as", [show(best.statement)]), *_overview(best)]
    for bracket in best.brackets:
        rows += _bracket(best.constant, bracket)
    return "\n".join(terminal.labelled(label, lines) for label, lines in rows)


def _overview(best: Best) -> list[tuple[str, list[str]]]:
    name, whole = best.constant, best.whole
    if best.valid == "other":
        return [("valid set", [f"not a half-line: the search found {len(best.brackets)} ends"])]
    if best.valid == "all" and whole is not None:
        claim = "works" if whole.verdict == "proved" else "survived the search"
        return [(whole.verdict, [f"every value of {name} {claim}", *details(whole)])]
    if best.valid == "none" and whole is not None:
        lines = [
            f"no value of {name} seems to work: it fails at {len(best.refuted_at)} values, from {best.refuted_at[0]} up"
        ]
        lines.append(f"with {name} = {best.refuted_at[-1]}:")
        return [(whole.verdict, lines + details(whole))]
    if best.valid == "unknown":
        return [
            (
                "unproved",
                [
                    best.reason or "the search for other ends did not finish",
                    *(details(whole) if whole is not None else []),
                ],
            )
        ]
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
    return f"{subject} {'is' if bracket.closed_form_verdict == 'proved' else 'seems to be'} {value}"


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
