"""Where a paper says something, and in what words."""

from proofcheck.sources.paper.files import Sources
from proofcheck.sources.paper.links import Link

from .clauses import Clause
from .outline import Insert
from .sentences import PLACEHOLDER

MAX_QUOTED = 240


def span_of(link: Link) -> tuple[int, int]:
    """Its left side may be in another display, or its tokens come from macros in another order."""
    ends = [link.sign, *link.right[-1:], *(node for node in link.left[:1] if node.start <= link.sign.start)]
    return min(node.start for node in ends), max(node.end for node in ends)


def quote(clause: Clause, sources: Sources) -> tuple[str, int, str]:
    """Its file, its line and its text."""

    def typed(insert: Insert) -> str:
        return sources.excerpt(insert.tokens[0].start, insert.tokens[-1].end) if insert.tokens else ""

    start = clause.insert.tokens[0].start if clause.insert.tokens else clause.insert.start
    if clause.link:
        start, text = clause.link.sign.start, sources.excerpt(*span_of(clause.link))
    elif clause.ends:
        first, last = clause.ends
        start = last.sign.start
        text = f"{sources.excerpt(span_of(first)[0], first.sign.end)} ... {sources.excerpt(start, span_of(last)[1])}"
    elif clause.in_words:
        texts = (f"${typed(insert)}$" if insert.tokens else "..." for insert in clause.sentence.inserts)
        text = PLACEHOLDER.sub(lambda _: next(texts), clause.sentence.words)
    else:
        text = typed(clause.insert)
    return *sources.locate(start), text[:MAX_QUOTED]
