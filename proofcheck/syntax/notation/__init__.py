"""The notation of papers and textbooks, rewritten token by token as the strict spelling has it.

What is not rewritten here is an opaque term, or is refused.
"""

from collections.abc import Sequence

from proofcheck.syntax.nodes import Node
from proofcheck.syntax.scope import Scope

from . import analysis, probability, vectors


def before_words(parts: Sequence[Sequence[Node]]) -> list[list[Node]]:
    """What must be seen before runs of letters, such as dx, are taken apart."""
    is_d_a_variable = any(node.text == "d" and node.note != "upright" for part in parts[1:] for node in part)
    return [analysis.with_calculus(part, is_d_a_variable) for part in parts]


def before_sums(parts: Sequence[Sequence[Node]]) -> list[list[Node]]:
    return [analysis.with_big_operators(part) for part in parts]


def last(parts: Sequence[Sequence[Node]], scope: Scope) -> list[list[Node]]:
    """Once it is known where E and P are operators. The first part is the claim."""
    parts = probability.with_averages([analysis.with_hidden_constant(parts[0]), *parts[1:]], scope)
    return vectors.with_products(analysis.with_orders(parts, scope), scope)
