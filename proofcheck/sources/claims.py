"""Files of claims: one statement or directive a line, and no code."""

import re
from dataclasses import replace
from functools import partial
from pathlib import Path

from proofcheck.claims.claim import LAST_RANK
from proofcheck.kernel.language.terms import Statement
from proofcheck.syntax import ReadError, names_in, read_statement

from .directives import DIRECTIVE, Context, with_plain_spaces
from .rows import Row, named_apart, read_text
from .symbols import opaque_terms

_COMMENT = re.compile(r"(?<!\\)#.*")
_MAIN = re.compile(r"(?i:main)\s+([^:<>=≤≥≠\\]+)")  # with no relation and no colon, it can be no statement
_NAMED = re.compile(r"(?!(?i:for|let|skip|if|forall)\s)(\w(?:[^<>=≤≥$\\∈]{0,200}[^\s<>=≤≥$\\∈])?)\s*:(?!=)\s*")


def read_claims(path: Path) -> list[Row]:
    context = Context()
    rows: list[Row] = []
    lines: dict[str, int] = {}
    marks: list[tuple[str, int]] = []
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if not (text := _COMMENT.sub("", with_plain_spaces(line)).strip()):
            continue
        if not context.skip and (marked := _MAIN.fullmatch(text)):
            marks += [(name.strip(), number) for name in marked[1].split(",") if name.strip()]
            continue
        name = f"{path.stem}-{number}"
        is_directive = not _NAMED.match(text) and DIRECTIVE.match(text)
        try:
            if is_directive:
                context = context.obey(text)
                continue
            if named := _NAMED.match(text):
                if (first := lines.setdefault(named[1], number)) != number:
                    raise ReadError(f"the name {named[1]} is already used on line {first}", 0, named.end(1), text)
                name, text = named[1], text[named.end() :]
            rows.append(_read(Row(name, path.name, number, text), context))
        except ReadError as error:
            rows.append(Row(name, path.name, number, text, error=str(error)))
            context = context.without(f"line {number}") if is_directive else context
    return named_apart(_marked(rows, marks, path))


def _marked(rows: list[Row], marks: list[tuple[str, int]], path: Path) -> list[Row]:
    """The rows that `main` lines name are ranked in that order. A name that no row has makes its line an error."""
    names = {row.name for row in rows}
    ranks = {name: rank for rank, name in enumerate(dict(marks), 1)}
    unknown = {
        line: Row(f"{path.stem}-{line}", path.name, line, f"main {name}", error=f"no row is named {name}")
        for name, line in reversed(marks)
        if name not in names
    }
    ranked = [replace(row, main=min(ranks[row.name], LAST_RANK)) if row.name in ranks else row for row in rows]
    return sorted([*ranked, *unknown.values()], key=lambda row: row.line)


def _under(context: Context, statement: Statement) -> Statement:
    if both := sorted(
        name[:-2] for name in names_in(statement) if name.endswith("[]") and context.is_variable(name[:-2])
    ):
        raise ReadError(f"{both[0]} is a variable above, and a family here; for a product write {both[0]}*(...)")
    return context.applied_to(statement)


def _read(row: Row, context: Context) -> Row:
    if context.skip:
        return replace(row, skipped=context.skip, waived=True)
    statement = read_statement(row.text, replace(context.scope, standing=partial(_under, context)))
    opaque, decisive = opaque_terms(statement, context.scope)
    doubt = context.doubt or str(next(iter(context.scope.symbols.doubts.values()), ""))
    return replace(row, statement=statement, opaque=opaque, decisive=decisive, doubt=doubt)
