"""What a report says under a main result: its hypotheses in words, what it rests on, and how sharp it is."""

from collections.abc import Iterator, Mapping, Sequence

from proofcheck.claims.result import Result
from proofcheck.kernel.language.terms import ONE, ZERO, Term, links, relation, variable

from .prose import Link, Paragraph, Sentence, counted, line, listed, say
from .selection import beneath, is_probe
from .terminal import quoted


def hypotheses(result: Result) -> list[Paragraph]:
    """Those that are hard to recognise in symbols."""
    conditions = result.statement.conditions if result.statement else ()
    return [line("By its conditions, {}.", listed(said))] if (said := list(_distributions(conditions))) else []


def _distributions(conditions: Sequence[Term]) -> Iterator[Sentence]:
    """A family that is non-negative and has mass 1, under the same quantifiers."""
    stated = [_quantified(link) for condition in conditions for link in links(condition)]
    for ranges, link in stated:
        if link.op != "chain" or link.sign != "==" or link.right is not ONE or link.left.op not in ("sum", "integral"):
            continue
        mass, weight = link.left, link.left.body
        everywhere = (*ranges, (mass.index, mass.domain))
        signs = (relation(weight, ">=", ZERO), relation(ZERO, "<=", weight), relation(weight, ">", ZERO))
        if weight.op == "entry" and any((everywhere, sign) in stated for sign in signs):
            others = [variable(index) for index, _ in ranges if index in weight.free]
            each = say(", for each {}", listed(others)) if others else []
            kind = "distribution" if mass.op == "sum" else "density"
            yield say("{} is a probability {} in {}{}", weight, kind, variable(mass.index), each)


def _quantified(link: Term) -> tuple[tuple[tuple[str, Term], ...], Term]:
    ranges = []
    while link.op == "all":
        ranges.append((link.index, link.domain))
        link = link.body
    return tuple(ranges), link


def foundations(result: Result, by_name: Mapping[str, Result]) -> list[Paragraph]:
    """How many lemmas it rests on, and each of its own assumptions in its author's words."""
    if result.verdict not in ("proved", "conditional"):
        return []
    count = len(beneath([result], by_name).difference(result.assumptions))
    lemmas = f"It rests on {counted(count, 'lemma')}, {'all ' * (count > 1)}replayed, and" if count else "It"
    if not result.rests_on:
        return [line("{} assumes nothing beyond its conditions.", lemmas)]
    reasons = [
        line("{}{}: {}", Link(name), ", which is cited" * _is_cited(by_name[name]), quoted(by_name[name].reason))
        if name in by_name
        else line("{}", Link(name))
        for name in result.rests_on
    ]
    return [line("{} assumes, in its author's words:", lemmas, children=reasons)]


def _is_cited(assumption: Result) -> bool:
    return assumption.certificate is not None and assumption.certificate.cited


def sharpness(result: Result, sharper: Result | None, probes: Sequence[Result]) -> list[Paragraph]:
    """That one claim sharpens or probes another is the author's word; their statements and verdicts are replayed."""
    told = []
    if sharper is not None and sharper.statement and result.statement:
        same = set(sharper.statement.conditions) == set(result.statement.conditions)
        how = f"{sharper.verdict} under {'the same' if same else 'its own'} conditions"
        told.append(line("A sharper form, {}, is {}: {}.", Link(sharper.name), how, sharper.statement.claim))
    elif result.sharper:
        told.append(line("Its author names a sharper form, {}, which is not proved here.", Link(result.sharper)))
    if names := [Link(probe.name) for probe in probes if is_probe(probe)]:
        told.append(line("For what cannot be improved in it, see {}.", listed(names)))
    return told
