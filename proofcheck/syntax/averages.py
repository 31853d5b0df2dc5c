"""Where E, P and Var are an expectation, a probability or a variance, and no variable or family."""

from collections.abc import Sequence

from .brackets import GROUPING
from .nodes import STARTS_OPERAND, TOUCHING, Node, at, descend, levels
from .scope import Scope
from .sums import index_of
from .symbols import label_parts
from .vocabulary import set_of

_AVERAGES = set_of("E E_hat E_tilde E_bar P Pr Prob Var Cov var cov")
_OF_RANDOM_VARIABLES = set_of("H I V")  # these are common families, so only H[X] and its like are taken for operators
_RANDOM = set_of("X Y Z")
INITIALS = tuple(_AVERAGES | _OF_RANDOM_VARIABLES)  # how each word that may hold one starts
_USUAL_INDICES = set_of("i j k l m n s t")


def is_applied(nodes: Sequence[Node], place: int) -> bool:
    """Whether the name here stands as an operator would: before a bracket or, for E, before any operand."""
    node = nodes[place]
    stem, below = label_parts(node)
    if node.kind != "NAME" or stem not in _AVERAGES | _OF_RANDOM_VARIABLES:
        return False
    following = at(nodes, place + 1)
    if stem in _OF_RANDOM_VARIABLES:
        return following.text == "[]" and any(part.text in _RANDOM for part in descend(following.children))
    if following.kind == "BRACKET" and following.text in GROUPING:
        return True
    if stem in ("P", "Pr", "Prob") or (following.text, following.note) == ("d", "upright"):  # an integrand ends there
        return False
    if following.kind == "BAR":
        return at(nodes, place + 2).kind in STARTS_OPERAND | {"MINUS", "BIG_SUM"}
    if below or node.children:  # E_0 t is a product
        return following.kind == "BRACKET" or following.kind == "NAME" and following.text[0] in _RANDOM
    return following.kind in STARTS_OPERAND | {"BIG_SUM", "BINDER"}


def with_operators(parts: Sequence[Sequence[Node]], scope: Scope) -> list[list[Node]]:
    """Make an operator of each such name that is never anything else."""
    runs = list(levels(parts))
    places = [(run, place) for run in runs for place in range(len(run))]
    applied = [(run, place) for run, place in places if is_applied(run, place)]
    if not applied:
        return [list(part) for part in parts]
    others = {
        run[place].text
        for run, place in places
        if run[place].kind == "NAME" and not run[place].children and not is_applied(run, place)
    }
    others |= {name.removesuffix("[]") for name in scope.names} | set(scope.lets)
    integers = {index_of(run, place) for run, place in places} | _integers(places) | scope.parameters
    names = {run[place].text for run, place in applied if not _is_entry(run[place], run[place + 1], integers)}
    upright = {run[place].text for run, place in applied if run[place].note == "upright"} - set(scope.lets)
    return [_convert(part, names - others, names & upright) for part in parts]


def _convert(nodes: Sequence[Node], names: set[str], upright: set[str]) -> list[Node]:
    result = []
    for place, node in enumerate(nodes):
        if (node.text in names or node.text in upright and node.note == "upright") and is_applied(nodes, place):
            result += [node._replace(kind="OPERATOR", children=()), *node.children]
        else:
            result.append(node._replace(children=_convert(node.children, names, upright)) if node.children else node)
    return result


def _integers(places: Sequence[tuple[Sequence[Node], int]]) -> set[str]:
    """The names that are said to be integers, or that end a range."""
    return {
        run[place].text
        for run, place in places
        if at(run, place - 1).kind == "DOTS" or at(run, place + 1).text in ("integer", "integers", "...", "in")
    }


def _is_entry(name: Node, bracket: Node, integers: set[str]) -> bool:
    """Whether the bracket plainly holds a list of indices, as in E[t + 1] and P[u, x]."""
    if not (bracket.text == "[]" and bracket.gap == TOUCHING and name.note == "plain" or bracket.text == "⁅⁆"):
        return False
    inside = bracket.children
    names = [node for node in inside if node.kind == "NAME"]
    is_list = all(node.kind in ("NAME", "NUMBER", "COMMA") for node in inside)
    for node in inside:
        if node.kind == "NAME":
            is_member = is_list and node.text.islower() and (len(inside) > 1 or name.text[0] != "E")
            is_usual = node.text in _USUAL_INDICES and sum(other.text not in integers for other in names) == 1
            if not (node.text in integers or is_usual or is_member):
                return False
        elif node.kind not in ("NUMBER", "PLUS", "MINUS", "TIMES", "COMMA"):
            return False
    return True
