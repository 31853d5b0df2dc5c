"""A name is a variable or a family, and not both, unless it is a tuple or is passed whole to a definition."""

from collections.abc import Sequence

from proofcheck.kernel.language.operators import KINDS

from .nodes import NOTHING, Node, at, error
from .scope import Scope


def refuse_clashes(tokens: Sequence[Node], scope: Scope) -> None:
    families = {token.text for token in tokens if token.kind == "FAMILY"} - set(scope.lets)
    if scope.evaluates and families:  # a tuple is a value, and has entries too
        pairs = zip(tokens, tokens[1:], tokens[2:])
        families -= {name.text for name, sign, where in pairs if sign.kind == "IN" and _holds_tuples(where, scope)}
    for index, token in enumerate(tokens):
        if token.kind == "NAME" and token.text in families and not _names_a_family(tokens, index, scope):
            raise error(f"{token.text} is used both as a variable and as a family", token)


def _holds_tuples(where: Node, scope: Scope) -> bool:
    return where.text in ("tuples", "subset") or where.text in scope.lets


def _names_a_family(tokens: Sequence[Node], index: int, scope: Scope) -> bool:
    """Whether the name may stand without indices here: as a set, in a declaration, or as a whole argument."""
    before, after, name = at(tokens, index - 1), at(tokens, index + 1), tokens[index].text
    if before.kind == "IN" or not scope.evaluates:
        return before.kind == "IN"
    if scope.has(name, "tuple") or name in scope.parameters:
        return True
    following = next((token for token in tokens[index:] if token.kind not in ("NAME", "COMMA", "AND")), NOTHING)
    if following.kind == "QUALITY" and following.text in KINDS:
        return True
    is_whole = before.kind in ("OPEN", "COMMA") and after.kind in ("COMMA", "CLOSE")
    return is_whole and _caller(tokens, index).text in (*scope.lets, "length", "append", "prefix")


def _caller(tokens: Sequence[Node], index: int) -> Node:
    """What stands before the bracket around this place."""
    depth = 0
    while depth >= 0 and index:
        index -= 1
        depth += (tokens[index].kind == "CLOSE") - (tokens[index].kind == "OPEN")
    return at(tokens, index - 1)
