"""Sentences that take back what was said: "we now drop this assumption", "now replace $x$ by $x + 1$"."""

import re
from collections.abc import Sequence

from .atoms import is_head, symbol_of
from .formulas import nodes_of
from .sayings import Saying
from .sentences import Sentence

_DROPS = re.compile(
    r"(?:\bnow,? (?:we |let us )?(?:drop|remove|relax|lift|dispense with)|^(?:dropping|removing|relaxing|without))"
    r" (?:this|that|these|the|our) (?P<name>(?:[\w-]+ ){0,2})(?:assumption|restriction|hypothes[ie]s|condition)s?\b"
    r"|\bno longer (?:assume|suppose|require)\b"
)
# With a citation or a display, it only substitutes in that formula.
_CHANGES = re.compile(r"(?:(?:now|next|then|we),? )*(?:replace|increment|decrement|double|halve|redefine) \$[^#@]*")
_STEM = 6  # letters, so that "independence" finds "independent"


def withdrawn_by(sentence: Sentence, in_force: Sequence[Saying]) -> list[Saying]:
    if _CHANGES.fullmatch(sentence.text) and is_head(nodes := nodes_of(sentence.inserts[0].tokens)):
        return [saying for saying in in_force if symbol_of(nodes[0]) in saying.atom.symbols]
    if not (found := _DROPS.search(sentence.text)):
        return []
    supposed = [saying for saying in in_force if saying.role == "hypothesis"]
    stems = [word[:_STEM] for word in (found["name"] or "").split()]
    inline = [insert for insert in sentence.inserts if not insert.display and not insert.labels]
    symbols = {symbol_of(node) for insert in inline for node in nodes_of(insert.tokens) if node.kind == "NAME"}
    named = [it for it in supposed if it.atom.subject in symbols or any(s in it.clause.sentence.text for s in stems)]
    return named or [it for it in supposed if it.clause.sentence is supposed[-1].clause.sentence]
