"""Signs that join relations: ∧ and ∨, which also stand for min and max, and the arrow of an implication."""

from collections.abc import Sequence

from proofcheck.kernel.language.terms import Statement, subterms

from .nodes import STARTS_OPERAND, TOUCHING, Node, at, error, split
from .pieces import SIGNS, holds, tidy
from .vocabulary import ARROWS, set_of

_FACTS = (*SIGNS, "IN", "QUALITY", "ALL")
_BETWEEN_CLAUSES = ("", "COMMA", "AND", "FOR", "LOGIC", "OR", "COLON")
_IMPLIES = set_of(r"⇒ ⟹ => ==> \implies \Rightarrow \Longrightarrow implies")
_NOT = set_of(r"not ¬ \neg \lnot")
_OR = set_of(r"or \lor")
_OF_CHANCE = set_of("E P Var Cov H I random event discrete independent independent_family distributed")


def implication(nodes: Sequence[Node]) -> list[Node]:
    """`A => B` as `B for A`."""
    places = [place for place, node in enumerate(nodes) if node.text in _IMPLIES or node.text in ARROWS]
    if len(places) != 1:
        return list(nodes)
    arrow, before, after = nodes[places[0]], nodes[: places[0]], nodes[places[0] + 1 :]
    claim = after[: next((place for place, node in enumerate(after) if node.kind == "FOR"), len(after))]
    if not (_states_a_fact(before) and _states_a_fact(claim)):
        if arrow.text == "=>":
            raise error("'=>' stands between two statements; for 'at least' write >=", arrow)
        return list(nodes)
    if before[0].kind != "FOR" and any(node.kind == "FOR" and node.text != "forall" for node in tidy(before)):
        raise error("it is unclear whether this implication is a condition or the claim; put it before 'for'", arrow)
    bare = after[0].children if len(claim) == 1 and claim[0].text == "()" else claim
    return [*bare, *after[len(claim) :], arrow.become("FOR", "for", note="outside"), *before]


def refuse_unclear_if(groups: Sequence[Sequence[Node]]) -> None:
    """In `... for y > 1 if x > 2`, the last may be one more condition, or say when the one before it holds."""
    for before, group in zip(groups, groups[1:]):
        last = split(before, {"COMMA", "AND"})[-1]
        is_fact = holds(last, *SIGNS, "ALL") or at(last, len(last) - 1).text == "()"
        if group[0].text == "if" and before[0].start < group[0].start and before[0].text != "forall" and is_fact:
            raise error("this could mean 'for b, a' or 'for (b if a)'; write the one you mean", last[0], group[-1])


def refuse_unclear_given(groups: Sequence[Sequence[Node]], statement: Statement) -> None:
    """In `X, Y independent given Z` and `X <= 1 when Y > 0`, the last words are no condition of their own."""
    if all(part.op not in _OF_CHANCE for part in subterms(statement.claim, *statement.conditions)):
        return
    for place, group in enumerate(groups):
        word, is_bare = group[0], not _states_a_fact(group) and not holds(group, "FORM", "VAGUE", "BINDER")
        is_later = place and groups[place - 1][0].start < word.start and groups[place - 1][0].text != "forall"
        if word.text in ("given", "when", "whenever") and (is_later or is_bare):
            raise error("this could condition what is before it; write E(X | G), (b if a), or a comma", word, group[-1])


def with_implication(groups: Sequence[list[Node]]) -> list[list[Node]]:
    """Conditions that stand alone, where `b if a` is one."""
    if len(groups) == 2 and groups[1][0].text == "if" and not holds([*groups[0], *groups[1]], "COMMA"):
        inside = [*groups[0][groups[0][0].kind == "FOR" :], *groups[1]]
        return [[inside[0]._replace(end=inside[-1].end).become("BRACKET", "()", inside)]]
    refuse_unclear_if(groups)
    return list(groups)


def _states_a_fact(nodes: Sequence[Node]) -> bool:
    return holds(nodes, *_FACTS) or any(_is_clause(nodes, place) for place in range(len(nodes)))


def _is_clause(nodes: Sequence[Node], place: int) -> bool:
    """Whether a bracket holds a condition, as in `(x > 0) ∧ ...` and `p_i > 0 (i = 1, ..., n)`. P(X > 0) does not."""
    node, before = nodes[place], at(nodes, place - 1)
    apart = before.kind in (*_BETWEEN_CLAUSES, "LATTICE") or before.kind == "NUMBER" and node.gap != TOUCHING
    apart &= before.text != "exists"
    return node.text == "()" and apart and holds(node.children, *_FACTS) and not holds(node.children, "COLON")


def _between_relations(nodes: Sequence[Node]) -> set[int]:
    """The places that have a relation on each side, with no comma or word between."""
    found, facts = set[int](), list[int]()
    waiting = range(0)  # after the ∧ of `x > 0 ∧ y, z > 0`, the relation comes with a later name
    for place, node in enumerate(nodes):
        if node.kind in _FACTS or _is_clause(nodes, place):
            found.update(range(facts[-1] + 1, place) if facts else waiting)
            facts, waiting = [place], range(0)
        elif node.kind in _BETWEEN_CLAUSES and facts:
            facts, waiting = (
                [],
                range(place - 2, place - 1) if node.kind == "COMMA" and facts[-1] < place - 2 else range(0),
            )
    return found


def in_claim(nodes: Sequence[Node]) -> list[Node]:
    """`a <= b ∧ c <= d` is two statements, or a chain through a minimum."""
    result, joining = list(nodes), _between_relations(nodes) if holds(nodes, "LATTICE") else set()
    for place, node in enumerate(nodes):
        if node.kind == "LATTICE" and place in joining:
            word = "and" if node.text == "min" else "or"
            reason = (
                f"this could mean '{word}' or {node.text}; write one statement, and {node.text}(a, b) for the other"
            )
            result[place] = node.become("BAD" if word == "and" else "LOGIC", node.text, note=reason)
    return result


def in_conditions(nodes: Sequence[Node], keeps_brackets: bool = False) -> list[Node]:
    """Between conditions, ∧ and ∨ are `and` and `or`, and brackets round a condition are dropped."""
    nodes = _after_quantifier(nodes)
    result, joining = list[Node](), _between_relations(nodes)
    for place, node in enumerate(nodes):
        if node.kind == "LATTICE" and place in joining:
            result.append(node.become(*(("AND", "and") if node.text == "min" else ("OR", "or"))))
        elif node.text in ("^", "v") and place in joining and _may_be_a_wedge(nodes, place):
            result.append(node.refused(f"this {node.text} may join two conditions; write a comma, or close it up"))
        elif node.kind == "LOGIC" and node.text in _OR:
            result.append(node.become("OR", "or"))
        elif node.kind == "LOGIC" and node.text in _NOT:
            result.append(node.become("NOT", "not"))
        elif _is_clause(nodes, place) and not (keeps_brackets or _needs_brackets(nodes, place)):
            inside = tidy(node.children)
            needs_comma = at(nodes, place - 1).kind == "NUMBER"
            result += [node.become("COMMA", ",")] * needs_comma + in_conditions(inside)
        else:
            result.append(node)
    return result


def _needs_brackets(nodes: Sequence[Node], place: int) -> bool:
    """Whether a connective beside them or inside would reach further without them."""
    inside = nodes[place].children
    near = [at(nodes, place - 1), at(nodes, place + 1), *inside]
    has_if = any(node.kind == "FOR" and node.text == "if" for node in (*near[:2], *inside[1:]))
    return has_if or any(node.kind in ("LOGIC", "OR", "NOT") or node.text == "max" for node in near)


def in_brackets(nodes: Sequence[Node]) -> list[Node]:
    """The conditions inside a bracket, where `if` is a connective, and `a => b` is `b if a`."""
    nodes = [node.become("IF", "if") if node.kind == "FOR" and node.text == "if" else node for node in nodes]
    arrows = [place for place, node in enumerate(nodes) if node.text in _IMPLIES]
    if len(arrows) == 1 and not holds(nodes, "COMMA", "IF", "GIVEN"):
        nodes = [*nodes[arrows[0] + 1 :], nodes[arrows[0]].become("IF", "if"), *nodes[: arrows[0]]]
    return in_conditions(nodes, keeps_brackets=True)


def is_condition(bracket: Node) -> bool:
    inside = bracket.children
    if len(inside) == 1 and inside[0].text == "()":
        return is_condition(inside[0])
    return holds(inside, "RELATION", "IN", "QUALITY", "AND", "OR", "NOT") or any(
        node.text in _OR | _NOT | _IMPLIES or (node.kind, node.text) == ("FOR", "if") for node in inside
    )


def _may_be_a_wedge(nodes: Sequence[Node], place: int) -> bool:
    """As in `x <= 2 ^ y <= 1`."""
    first, sign, _, _, following = (at(nodes, place + step) for step in range(-3, 2))
    is_spaced = TOUCHING not in (nodes[place].gap, following.gap)
    return is_spaced and first.kind in ("NAME", "WORD") and sign.kind in SIGNS


def _after_quantifier(nodes: Sequence[Node]) -> Sequence[Node]:
    """With a comma where only a space ends the quantifier, as in `∀i p_i > 0` and `∀i ∈ [n] p_i > 0`."""
    end = 4 if at(nodes, 2).kind == "IN" else 2
    is_quantifier = at(nodes, 0).text == "forall" and at(nodes, 1).kind in ("NAME", "WORD")
    if is_quantifier and at(nodes, end).kind in STARTS_OPERAND and nodes[end].gap != TOUCHING:
        return [*nodes[:end], nodes[end].become("COMMA", ","), *nodes[end:]]
    return nodes
