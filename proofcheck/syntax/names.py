"""What each name is: a variable, a function, a family or the head of an opaque term. The result goes to the parser."""

from collections.abc import Iterator, Sequence

from .brackets import GROUPING, PAIRS, pair_bars
from .errors import MAX_PARTS, past_limit
from .nodes import NOTHING, SET_APART, SPACED, TOUCHING, Node, at, descend, error, split
from .pieces import tidy
from .scope import Scope
from .sums import index_of, limits, measure
from .symbols import LAYOUT, key, letters_in, suggest
from .vocabulary import BIG_OPERATORS, FUNCTION_NAMES, set_of
from .words import SIDES, Words

_ORDERS = set_of("O o Omega Theta omega O_tilde O_cal O_cal_tilde Omega_tilde Theta_tilde o_p O_p o_P O_P")
_ENDS_PRODUCT = SIDES | {"PLUS", "MINUS", "LATTICE", "VAGUE"}
_SCRIPTS = ("SUB", "SUP")
_ARGUMENT_LIST = frozenset({"COMMA", "RELATION", "IN", "VAGUE", "COLON"})


def resolve(claim: Sequence[Node], conditions: Sequence[Sequence[Node]], scope: Scope) -> list[list[Node]]:
    """Flat tokens for the claim and for each list of conditions."""
    words = Words(claim, conditions, scope)
    parts = [words.settle(part) for part in (claim, *conditions)]
    names = _Names(parts, scope)
    tokens = [names.flatten(part) for part in parts]
    names.refuse_clashes([token for part in tokens for token in part])
    return tokens


def bare_names(nodes: Sequence[Node]) -> Iterator[str]:
    """The symbols that occur with no bracket after them."""
    for index, node in enumerate(nodes):
        if node.kind == "NAME":
            if not _applied_to(nodes, index).kind and at(nodes, index - 1).text != "d":
                yield suggest([node]) if node.children else node.text
            elif node.note == "split":
                yield node.text
        elif node.kind != "SUB":
            yield from bare_names(node.children)


def _applied_to(nodes: Sequence[Node], index: int) -> Node:
    """The bracket after a name, or after a power of it as in f^2(x), if the name could be a function of it."""
    raised = at(nodes, index + 1).kind == "SUP"
    bracket = at(nodes, index + 1 + raised)
    if bracket.kind != "BRACKET" or bracket.text not in GROUPING:
        return NOTHING
    return bracket if _holds_arguments(bracket) or not raised and bracket.gap != SET_APART else NOTHING


def _holds_arguments(bracket: Node) -> bool:
    """Whether nobody would write this bracket as a factor: it holds one symbol, a list or an event."""
    kinds = [node.kind for node in bracket.children]
    return kinds in (["NAME"], ["NUMBER"]) or not _ARGUMENT_LIST.isdisjoint(kinds) or kinds.count("BAR") % 2 == 1


class _Names:
    def __init__(self, parts: Sequence[Sequence[Node]], scope: Scope) -> None:
        self.scope = scope
        everything = list(descend(node for part in parts for node in part))
        operators = [node for node in everything if node.text in BIG_OPERATORS]
        if len(operators) > MAX_PARTS:
            raise error(past_limit("the number of sums, maxima and other operators", MAX_PARTS), operators[MAX_PARTS])
        levels = [*parts, *(node.children for node in everything if node.children)]
        self.bare = {name for part in parts for name in bare_names(part)}
        self.functions = {
            suggest([node])
            for level in levels
            for index, node in enumerate(level)
            if scope.in_paper and node.kind == "NAME" and _holds_arguments(_applied_to(level, index))
        }
        self.indices = {name for level in levels for index in range(len(level)) if (name := index_of(level, index))}
        self.families = {name[:-2] for name in scope.names if name.endswith("[]")}
        self.families |= {name for name, let in scope.lets.items() if let.is_family}
        self.families |= {
            node.text
            for node in everything
            if node.kind == "NAME" and node.children and self._subscripts(node)
            if self.indices & letters_in(node.children)
        }
        sides = [side for part in parts[1:] for side in split(pair_bars(part), SIDES | LAYOUT)]
        self.bounded = {
            key([node for node in side if node.kind != "SUP" or side[0].kind == "OPERATOR"]) for side in sides
        }

    def flatten(self, nodes: Sequence[Node]) -> list[Node]:
        nodes = pair_bars(_without_layout(nodes))
        tokens: list[Node] = []
        index = 0
        while index < len(nodes):
            made, index = self._next(nodes, index)
            tokens += made
        return tokens

    def _wrap(self, node: Node, opener: str = "BEGIN", closer: str = "END") -> list[Node]:
        first = node._replace(end=node.start + 1).become(opener, node.text or "{")
        last = Node(closer, node.text[-1:] or "}", max(node.start, node.end - 1), node.end)
        return [first, *self.flatten(node.children), last]

    def _next(self, nodes: Sequence[Node], index: int) -> tuple[list[Node], int]:
        """The tokens for what starts at this place, and the place after it."""
        node = nodes[index]
        match node.kind:
            case "NAME":
                return self._name(nodes, index)
            case "FUNCTION":
                return self._function(nodes, index)
            case "BIG_SUM" | "OPERATOR":
                return self._operator(nodes, index)
            case "BRACKET":
                return self._bracket(nodes, index)
            case "FRACTION" if _is_derivative(node):
                raise error("derivatives are not read", node)
            case "FRACTION" | "BINOMIAL" | "ROOT":
                return [node, *self._wrap(node.children[0]), *self._wrap(node.children[1])], index + 1
            case "SUB" | "SUP":
                return [node, *self._wrap(node)], index + 1
            case "UNPAIRED":
                raise error(f"this '{node.text}' has no partner", node)
            case "TIMES" if _may_be_star(nodes, index):
                name = nodes[index - 1].text
                raise error(f"'{name}*' could be a starred symbol or a product; write {name}^* or add brackets", node)
        return [node], index + 1

    def _bracket(self, nodes: Sequence[Node], index: int) -> tuple[list[Node], int]:
        node = nodes[index]
        end = _after_scripts(nodes, index + 1)
        subscripts = [script for script in nodes[index + 1 : end] if script.kind == "SUB"]
        if node.text in ("‖‖", "⟨⟩") or subscripts or at(node.children, 0).kind == "REMARK":
            powers = [script for script in nodes[index + 1 : end] if script.kind == "SUP"]
            return self._opaque([node, *subscripts]) + self.flatten(powers), end
        if node.text not in PAIRS and at(nodes, index - 1).kind != "IN":
            raise error(f"this '{node.text[0]}' is closed by '{node.text[1]}'", node)
        inside = node.children
        if at(inside, 0).text == "forall" and (colons := [part for part in inside if part.kind == "COLON"]):
            inside = [part.become("COMMA", ",") if part is colons[0] else part for part in inside[1:]]
            return [node.become("ALL", "all"), *self._wrap(node._replace(children=inside), "OPEN", "CLOSE")], index + 1
        return self._wrap(node, "OPEN", "CLOSE"), index + 1

    def _function(self, nodes: Sequence[Node], index: int) -> tuple[list[Node], int]:
        node, end = nodes[index], _after_scripts(nodes, index + 1)
        scripts = list(nodes[index + 1 : end])
        if node.text in BIG_OPERATORS and scripts:
            return self._operator(nodes, index)
        if at(nodes, end).kind == "CARET" and at(nodes, end + 1).kind in ("NUMBER", "NAME"):  # log^2 T
            scripts.append(nodes[end + 1].become("SUP", "^", [nodes[end + 1]]))
            end += 2
        bracket = at(nodes, end)
        if bracket.kind != "BRACKET" or bracket.text not in GROUPING:
            return [node, *self.flatten(scripts)], end
        if node.text == "kl":
            inside = [part.become("COMMA", ",") if part.text == "‖" else part for part in bracket.children]
            bracket = bracket._replace(children=inside)
        return [node._replace(kind="CALL"), *self.flatten([*scripts]), *self._wrap(bracket, "OPEN", "CLOSE")], end + 1

    def _operator(self, nodes: Sequence[Node], index: int) -> tuple[list[Node], int]:
        node, end = nodes[index], _after_scripts(nodes, index + 1)
        if node.kind == "BIG_SUM" and (inside := limits(nodes[index + 1 : end])):
            return [node, *self._wrap(node._replace(children=inside))], end
        if not self.scope.in_paper and (integral := measure(nodes, index)):
            inside, end = integral
            whole = node._replace(text="()", children=inside, end=nodes[end - 1].end)
            return [node.become("BINDER", "integral"), *self._wrap(whole, "OPEN", "CLOSE")], end
        bracket = at(nodes, end)
        if node.text not in BIG_OPERATORS and bracket.kind == "BRACKET" and bracket.text in GROUPING:
            if node.text in self.scope.lets and end == index + 1:
                return [node.become("CALL", node.text)], end
            return self._opaque([*nodes[index:end], bracket._replace(text="[]")]), end + 1
        body = end
        while end < len(nodes) and (nodes[end].kind not in _ENDS_PRODUCT or end == body and node.text in BIG_OPERATORS):
            end += 1
        if node.text in BIG_OPERATORS:
            _refuse_longer_reach(nodes, index, body, end)
        return self._opaque(nodes[index:end]), end

    def _name(self, nodes: Sequence[Node], index: int) -> tuple[list[Node], int]:
        node, after = nodes[index], at(nodes, index + 1)
        decorated = node.children or not node.note and "_" in node.text or node.text in _TWO_FORMS
        name = self.scope.symbols.name([node]) if decorated else node.text
        let, bracket = self.scope.lets.get(name), _applied_to(nodes, index)
        square = after.text == "[]" and after.gap == TOUCHING and (node.note == "plain" or name in self.families)
        if after.kind == "BRACKET" and (square or after.text == "⁅⁆") and not (let and not let.parameters):
            if name.lower() in FUNCTION_NAMES and name not in self.families:
                raise error(f"{name}[...] would be a family; for the function write {name.lower()}(...)", node)
            return [node.become("FAMILY", name)], index + 1
        if let and let.parameters:
            tokens, length = self._function([node.become("FUNCTION", name), *nodes[index + 1 : index + 4]], 0)
            return tokens, index + length
        is_built_in = name in ("h", "Gamma") or name == "gamma" and node.note == "plain"
        if is_built_in and after.text == "()" and not let and not self._is_bare_in_paper(name):
            if name in self.bare or name in self.scope.names:
                raise error(
                    f"{name} is used both as a variable and as a function; write {name}*(...) for a product", node
                )
            return [node.become("CALL", name.lower())], index + 1
        if bracket.kind and not self._is_factor(name, bracket):
            end = index + 2 + (bracket is not after)
            if name in _ORDERS:
                raise error(f"{node.text.partition('_')[0]}(...) hides a constant; state it", node, bracket)
            return self._opaque(nodes[index:end]), end
        return self._variable(node, name), index + 1

    def _is_bare_in_paper(self, name: str) -> bool:
        return self.scope.in_paper and (name in self.bare or name in self.scope.names)

    def _is_factor(self, name: str, bracket: Node) -> bool:
        if name in self.functions or not _ARGUMENT_LIST.isdisjoint(node.kind for node in bracket.children):
            return False
        return name in self.bare or name in self.scope.names or name in self.scope.lets or name in ("e", "pi")

    def _variable(self, node: Node, name: str) -> list[Node]:
        if name not in self.scope.lets and node.text in self.families and (subscripts := self._subscripts(node)):
            return self._entry(node, node.text, subscripts)
        known = name in self.scope.names or name in self.scope.lets or key([node]) in self.bounded
        if not known and {"bf", "vec"} & set(node.text.split("_")[1:]) and node.note not in ("plain", "whole"):
            raise error("a bold symbol is a vector or a matrix, unless a condition bounds it", node)
        is_set = node.text.endswith("_bb") or node.text == "R"
        if not (known or is_set or self.scope.in_paper) and [key(script.children) for script in node.children] == ["+"]:
            raise error(f"this could be max({node.text}, 0) or a variable; write ({node.text})_+, or bound it", node)
        return self._dependent(node.become("NAME", name, note=node.note), node.children)

    def _subscripts(self, node: Node) -> list[list[Node]]:
        """The indices in a subscript, if it can be evaluated: p_{t,i} and p_{ti} both have two."""
        if [script.kind for script in node.children] != ["SUB"] or suggest([node]) in self.scope.lets:
            return []
        inside = node.children[0].children
        kinds = {part.kind for part in descend(inside)}
        if not kinds <= _IN_AN_INDEX or any(part.note == "upright" for part in inside):
            return []
        if all(part.kind == "NAME" for part in inside):
            return [[part] for part in inside]
        return split(inside, {"COMMA"})

    def _entry(self, place: Node, name: str, indices: Sequence[Sequence[Node]]) -> list[Node]:
        inside = [node for index in indices for node in (place.become("COMMA", ","), *index)][1:]
        bracket = place.become("BRACKET", "[]", inside)
        return [place.become("FAMILY", name, note="subscript"), *self._wrap(bracket, "OPEN", "CLOSE")]

    def _dependent(self, token: Node, inside: Sequence[Node]) -> list[Node]:
        """A symbol that mentions the index of a sum varies with it, and so is a family."""
        indices = (
            sorted(self.indices & _free_letters(inside)) if self.indices and token.text not in self.scope.lets else []
        )
        return (
            self._entry(token, token.text, [[token.become("NAME", name)] for name in indices]) if indices else [token]
        )

    def _opaque(self, nodes: Sequence[Node]) -> list[Node]:
        name, place = self.scope.symbols.name(nodes), nodes[0]._replace(end=nodes[-1].end)
        declared = name in self.scope.names or name in self.scope.lets or key(nodes) in self.bounded
        if not (declared or self.scope.in_paper or self._bounded_with_any_bracket(nodes)):
            if nodes[0].kind == "NAME":
                head = nodes[0].text
                raise error(f"unknown function {head}; for a product write {head}*(...)", place)
            if nodes[0].kind == "BIG_SUM":
                raise error("a sum is read with finite limits, as in \\sum_{i=1}^n, or over a named set", place)
            raise error("this term cannot be evaluated; write it out, or put a variable in its place", place)
        if any(node.text in _ORDERS and node.kind == "NAME" for node in nodes[1:-1]):
            raise error("an order of growth hides a constant; state it", place)
        return self._dependent(place.become("NAME", name, note="opaque"), nodes)

    def _bounded_with_any_bracket(self, nodes: Sequence[Node]) -> bool:
        return any(key([*nodes[:-1], nodes[-1]._replace(text=pair)]) in self.bounded for pair in GROUPING)

    def refuse_clashes(self, tokens: Sequence[Node]) -> None:
        families = {token.text for token in tokens if token.kind == "FAMILY"} - set(self.scope.lets)
        for index, token in enumerate(tokens):
            if token.kind == "NAME" and token.text in families and at(tokens, index - 1).kind != "IN":
                raise error(f"{token.text} is used both as a variable and as a family", token)


_TWO_FORMS = frozenset({"phi", "theta", "rho", "sigma", "kappa"})
_IN_AN_INDEX = set_of("NAME NUMBER PLUS MINUS TIMES COMMA SUB SUP BRACKET")


def _without_layout(nodes: Sequence[Node]) -> list[Node]:
    """Inside brackets, layout means nothing, except that a new row must not start a new factor."""
    result: list[Node] = []
    for index, node in enumerate(nodes := tidy(nodes)):
        if node.kind not in LAYOUT:
            result.append(node._replace(gap=SET_APART) if at(nodes, index - 1).kind in LAYOUT else node)
        elif node.kind == "ROW" and result and result[-1].kind not in _ENDS_PRODUCT | {"TIMES"}:
            following = next((other for other in nodes[index : index + 9] if other.kind not in LAYOUT), NOTHING)
            if following.kind not in _ENDS_PRODUCT | {"TIMES", ""}:
                result.append(node.refused("stacked rows inside brackets are not read"))
    return result


def _free_letters(nodes: Sequence[Node]) -> set[str]:
    """The letters of an opaque term, but for the indices of its own sums."""
    letters: set[str] = set()
    bound: set[str] = set()
    for place, node in enumerate(nodes):
        bound = set() if node.kind in _ENDS_PRODUCT else bound | {index_of(nodes, place)}
        letters |= (_free_letters(node.children) | letters_in([node._replace(children=())])) - bound
    return letters


def _after_scripts(nodes: Sequence[Node], index: int) -> int:
    while at(nodes, index).kind in _SCRIPTS:
        index += 1
    return index


def _is_derivative(fraction: Node) -> bool:
    top, bottom = (half.children for half in fraction.children)
    return key(top[:1]) == key(bottom[:1]) == "d" and at(bottom, 1).kind == "NAME"


def _may_be_star(nodes: Sequence[Node], index: int) -> bool:
    """As in `mu* - mu`."""
    before, after = at(nodes, index - 1), at(nodes, index + 1)
    spaced = SPACED in (after.gap, at(nodes, index + 2).gap)
    starred = before.kind == "NAME" and nodes[index].gap == TOUCHING and nodes[index].end - nodes[index].start == 1
    return starred and (after.kind == "PLUS" or after.kind == "MINUS" and (spaced or not before.note))


def _refuse_longer_reach(nodes: Sequence[Node], start: int, body: int, end: int) -> None:
    """In `max_i a_i + b_i` the operator may reach past the plus sign."""
    bound = (
        letters_in(split(at(nodes, start + 1).children, {"RELATION", "IN", "VAGUE"})[0]) if body > start + 1 else set()
    )
    side = split(nodes[end:], SIDES)[0]
    later = [term for term in split(side, _ENDS_PRODUCT) if all(node.text not in BIG_OPERATORS for node in term)]
    unfinished = nodes[start].text.endswith("int") and "d" not in {node.text for node in descend(nodes[body:end])}
    if unfinished and side or any(bound & letters_in(term) for term in later):
        raise error("it is unclear how far this operator reaches; add brackets", nodes[start])
