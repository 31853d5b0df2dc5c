"""What a folder keeps of a link, so that `verify` and `report` show what a run did, and no run redoes it."""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache

from proofcheck.certificate.encoding import decode_statement, decode_term, encode_statement, encode_term
from proofcheck.certificate.listing import ListedLink
from proofcheck.certificate.schema import Ground, digest
from proofcheck.claims.result import Given, Result, Written
from proofcheck.kernel.language.printer import show
from proofcheck.kernel.language.terms import Statement
from proofcheck.sources.rows import Fact, Row, as_text


def written_of(row: Row) -> Written:
    spelling = {as_text(name): as_text(latex) for name, latex in row.spelling.items()}
    return Written(as_text(row.text), row.display or 0, tuple(map(as_text, row.sides or ())), spelling, row.stance)


def context_digest(row: Row) -> str:
    """Of all that its verdict depends on. Lines are left out, so an edit elsewhere changes nothing."""
    statements = [row.statement, *row.goals, *(other.statement for other in row.alternatives)]
    words = (row.stance, row.doubt, row.unread, row.guessed, row.declared, row.unsigned, row.opaque, row.decisive)
    excuses = [other[1:] for other in row.alternatives]
    facts = [(_digest_of(fact.statement), fact.file, fact.text, fact.role, fact.general) for fact in row.facts]
    return digest(repr(([it and _digest_of(it) for it in statements], words, excuses, facts)))[:24]


@lru_cache(maxsize=1 << 14)
def _digest_of(statement: Statement) -> str:
    return digest(show(statement))[:16]


def ground_of(fact: Fact) -> Ground:
    return Ground(role=fact.role, file=as_text(fact.file), line=fact.line, text=as_text(fact.text))


def moved(ground: Ground, row: Row) -> Ground:
    """With the line on which its fact stands now."""
    now = map(ground_of, (fact for fact in row.facts if fact.role == ground.role))
    return next((it for it in now if (it.file, it.text) == (ground.file, ground.text)), ground)


def listed(result: Result, context: str) -> ListedLink | None:
    """Where there is a certificate, it has the statement and the premises."""
    if (written := result.written) is None:
        return None
    is_bare = result.certificate is None
    return ListedLink(
        typed=written.text,
        display=written.display,
        sides=list(written.sides),
        spelling=dict(written.spelling),
        stance=written.stance,
        context_digest=context,
        tree=encode_statement(result.statement) if result.statement and is_bare else [],
        given=[(encode_term(it.condition), it.ground) for it in result.given if is_bare],
        provided=[encode_term(it) for it in result.provided if is_bare],
        values=list(result.sides or ()) if is_bare else [],
        comes_down_to=encode_term(result.comes_down_to) if result.comes_down_to else None,
        needs=list(map(encode_term, result.needs)),
        repairs=list(map(encode_term, result.repairs)),
    )


def recalled(result: Result, link: ListedLink | None) -> Result:
    """With what the listing says of it. That adds no verdict, and changes nothing that a certificate has shown."""
    if link is None:
        return result
    result = replace(
        result,
        written=Written(link.typed, link.display, tuple(link.sides), link.spelling, link.stance),
        comes_down_to=None if link.comes_down_to is None else decode_term(link.comes_down_to),
        needs=tuple(map(decode_term, link.needs)),
        repairs=tuple(map(decode_term, link.repairs)),
    )
    if result.certificate is not None or not link.tree:
        return result
    statement = decode_statement(link.tree)
    return replace(
        result,
        statement=statement,
        given=tuple(Given.of(decode_term(node), ground) for node, ground in link.given),
        provided=tuple(map(decode_term, link.provided)),
        sides=tuple(link.values) or None,
        link=show(statement.claim) if link.values else "",
    )


def as_it_stands(result: Result, row: Row) -> Result:
    """An earlier run's result, with the places and the spelling that the paper has now."""
    given = tuple(Given.of(it.condition, moved(it.ground, row)) for it in result.given)
    return replace(result, written=written_of(row), given=given, kept=True)
