"""Terms that cannot be evaluated, such as E[X] and f(x): how far each reaches, and why it may be refused."""

from collections.abc import Sequence

from .brackets import GROUPING
from .errors import ReadError
from .nodes import STARTS_OPERAND, Node, at, descend, error, split
from .sums import index_of
from .symbols import label_parts, letters_in
from .vocabulary import BIG_OPERATORS, set_of
from .words import SIDES

ENDS_PRODUCT = SIDES | {"PLUS", "MINUS", "LATTICE", "VAGUE", "OR", "FOR"}
ALWAYS_ORDERS = set_of("O o O_tilde O_cal O_cal_tilde O_star O_cal_star O_hat poly polylog negl")
_ORDERS = ALWAYS_ORDERS | set_of("Omega Theta omega Omega_tilde Theta_tilde")
_WHAT = {
    "expectations": "E E_bb E_bf",
    "probabilities": "P P_bb P_bf Q_bb Pr Prob",
    "variances": "Var var V_bb Cov cov",
    "integrals over intervals": "int iint oint",
    "limits": "lim limsup liminf",
    "maxima and minima over an index": "max min sup inf argmin argmax arg",
    "norms": "‖‖ norm",
    "inner products": "⟨⟩ dot",
}
_EXAMPLES = {
    "expectations": "E[X | Y], with no subscript",
    "probabilities": "P(X > 0 | Y), with no subscript",
    "variances": "Var(X | Y), with no subscript",
    "integrals over intervals": "\\int_a^b f \\, dx",
    "limits": "\\lim_{x \\to a} f",
    "maxima and minima over an index": "\\max_{1 \\le i \\le n} or \\sup_{x > 0}",
    "norms": "\\|x\\| or \\|x\\|_2, which are Euclid's",
    "inner products": "\\langle x, y \\rangle",
}
_KINDS = {name: kind for kind, names in _WHAT.items() for name in names.split()}


def is_order(nodes: Sequence[Node], place: int) -> bool:
    """Whether O(...), with or without a subscript, or one of its kin starts here."""
    following = at(nodes, after_scripts(nodes, place + 1))
    is_named = nodes[place].kind in ("NAME", "OPERATOR", "FORM") and label_parts(nodes[place])[0] in _ORDERS
    if nodes[place].text == "omega" and (nodes[place].children or place):  # more often a weight or a frequency
        return [node.text for node in following.children] == ["1"]
    return is_named and following.kind == "BRACKET" and following.text in GROUPING


def refuse_what_varies(nodes: Sequence[Node]) -> None:
    """Two terms that are spelled alike must be equal, which O(1), f(±1) and E[...] are not."""
    for run in (nodes, *(node.children for node in descend(nodes) if node.children)):
        for place, node in enumerate(run):
            if is_order(run, place):
                raise error(f"{node.text.partition('_')[0]}(...) hides a constant; state it", node, nodes[-1])
            if node.text in ("±", "∓", "\\pm", "\\mp") or node.kind == "DOTS" and len(run) == 1:
                raise error(
                    "this term stands for more than one number; write out the one you mean", nodes[0], nodes[-1]
                )


def refusal(nodes: Sequence[Node], evaluates: bool) -> ReadError:
    head, last = nodes[0], nodes[-1]
    if kind := _KINDS.get(label_parts(head)[0]):
        product = f"; for a product write {head.text}*..." if head.text in ("E", "P") else ""
        what = f"are read only as in {_EXAMPLES[kind]}" if evaluates else "are not read"
        return error(f"this term cannot be evaluated: {kind} {what}{product}", head, last)
    if head.kind == "NAME":
        advice = "define it after 'where'" + f", add 'for {head.text} function'" * evaluates
        return error(f"unknown function {head.text}; {advice}, or write {head.text}*(...)", head, last)
    if head.kind == "BIG_SUM":
        what, example = "sum" if head.text == "sum" else "product", f"\\{head.text}_{{i=1}}^n"
        limits = "limits" if evaluates and what == "sum" else "finite limits"
        return error(f"a {what} is read with {limits}, as in {example}, or over a named set", head, last)
    return error("this term cannot be evaluated; write it out, or put a variable in its place", head, last)


def after_scripts(nodes: Sequence[Node], index: int) -> int:
    while at(nodes, index).kind in ("SUB", "SUP"):
        index += 1
    return index


def takes_just_its_bracket(nodes: Sequence[Node], start: int, place: int) -> bool:
    """Whether the operator ends with the bracket at this place. E(X - m)^2 and E(X - a)(Y - b) may go on."""
    operator, bracket, following = nodes[start], at(nodes, place), at(nodes, place + 1)
    if operator.text in BIG_OPERATORS or bracket.kind != "BRACKET" or bracket.text not in GROUPING:
        return False
    if _KINDS.get(label_parts(operator)[0]) != "expectations" or len(bracket.children) == 1:
        return True
    is_sum = any(node.kind in ("PLUS", "MINUS") for node in bracket.children)
    is_factor = is_sum and bracket.text == "()" and following.kind in STARTS_OPERAND - {"OPERATOR"}
    return not (is_factor or following.kind in ("SUP", "CARET") and (is_sum or bracket.text == "()"))


def end_of_operand(nodes: Sequence[Node], start: int, body: int) -> int:
    """An operator with no bracket reaches to the end of its product."""
    is_big, end = nodes[start].text in BIG_OPERATORS, body
    while end < len(nodes) and (nodes[end].kind not in ENDS_PRODUCT or _is_sign(nodes, end, body, is_big)):
        end += 1
    if is_big:
        _refuse_longer_reach(nodes, start, body, end)
    return end


def _is_sign(nodes: Sequence[Node], place: int, body: int, is_big: bool) -> bool:
    opens_operand = place == body and is_big or nodes[place - 1].kind in ("CARET", "TIMES", "SLASH")
    return opens_operand and nodes[place].kind in ("PLUS", "MINUS")


def _refuse_longer_reach(nodes: Sequence[Node], start: int, body: int, end: int) -> None:
    """In `max_i a_i + b_i` the operator may reach past the plus sign."""
    below = at(nodes, start + 1).children if body > start + 1 else ()
    bound = letters_in(split(below, {"RELATION", "IN", "VAGUE"})[0])
    side = split(nodes[end:], SIDES)[0]
    later = [term for term in split(side, ENDS_PRODUCT) if all(node.text not in BIG_OPERATORS for node in term)]
    unfinished = nodes[start].text.endswith("int") and "d" not in {node.text for node in descend(nodes[body:end])}
    if unfinished and side or any(bound & letters_in(term) for term in later):
        raise error("it is unclear how far this operator reaches; add brackets", nodes[start])


def free_letters(nodes: Sequence[Node]) -> set[str]:
    """The letters of an opaque term, but for the indices of its own sums."""
    letters: set[str] = set()
    bound: set[str] = set()
    for place, node in enumerate(nodes):
        bound = set() if node.kind in ENDS_PRODUCT else bound | {index_of(nodes, place) or _own_index(nodes, place)}
        # The limits of a sum are outside it, so in the sum over t = 1..t the last t is free.
        above = free_letters(node.children) if node.kind == "SUP" and _is_limit(nodes, place) else set()
        letters |= (free_letters(node.children) | letters_in([node._replace(children=())])) - bound | above
    return letters


def _own_index(nodes: Sequence[Node], place: int) -> str:
    """The i of a product, a maximum or an opaque sum over `i`, `i = 1`, `i in I` or `1 <= i <= n`."""
    operator, script = nodes[place], at(nodes, place + 1)
    if operator.text not in BIG_OPERATORS or operator.text.endswith("int") or script.kind != "SUB":
        return ""
    sides = split(script.children, {"RELATION", "IN"})
    index = sides[1] if len(sides) == 3 else sides[0] if at(script.children, 1).text in ("", "==", "in") else []
    return index[0].text if [node.kind for node in index] == ["NAME"] else ""


def _is_limit(nodes: Sequence[Node], place: int) -> bool:
    return at(nodes, place - 1 - (at(nodes, place - 1).kind == "SUB")).text in BIG_OPERATORS
