"""What each name is: a variable, a function, a family or the head of an opaque term. The result goes to the parser."""

from collections.abc import Iterator, Sequence

from . import averages, connectives, opaque
from .brackets import GROUPING, PAIRS, pair_bars
from .clashes import refuse_clashes
from .errors import MAX_PARTS, past_limit
from .keywords import with_keywords
from .nodes import NOTHING, SET_APART, SPACED, TOUCHING, Node, at, descend, error, levels, split
from .opaque import ENDS_PRODUCT, after_scripts
from .pieces import tidy
from .scope import TUPLES, Scope
from .subscripts import Subscripts
from .sums import completed, limits, measure
from .symbols import LAYOUT, key, label_parts, letters_in, suggest
from .vocabulary import ALSO_VARIABLES, BIG_OPERATORS, FUNCTION_NAMES, GREEK_NAMES, set_of
from .words import SIDES, Words

_ARGUMENT_LIST = frozenset({"COMMA", "RELATION", "IN", "VAGUE", "COLON"})
_FUNCTION_LETTERS = set_of("f g h F G H Gamma Phi Psi phi psi zeta")  # so f^2(x + 1) is no product, as p^2(1 - p) is
_NEVER_OPAQUE = set_of("ind tuple tuples append prefix measurable independent")
_BIG = ("sum", "Sigma", "prod", "Pi", "max", "min", "sup", "inf")
_SMALL_GREEK = frozenset(name for name in GREEK_NAMES if name.islower())
_ARITHMETIC = set_of(
    "NUMBER PLUS MINUS TIMES SLASH CARET RELATION COMMA FOR AND QUALITY ARGUMENT ROOT SUP BANG IN DOTS BINDER ALL"
)
_TWO_FORMS = frozenset({"phi", "theta", "rho", "sigma", "kappa"})


def resolve(
    claim: Sequence[Node], conditions: Sequence[Sequence[Node]], scope: Scope, whole: bool = False
) -> list[list[Node]]:
    """Flat tokens for the claim and for each list of conditions. They are `whole` if nothing else bears on them."""
    everything = [node for part in (claim, *conditions) for node in descend(part)]
    if len(operators := [node for node in everything if node.text in BIG_OPERATORS]) > MAX_PARTS:
        raise error(past_limit("the number of sums, maxima and other operators", MAX_PARTS), operators[MAX_PARTS])
    parts = [list(part) for part in (claim, *conditions)]
    has_notation = scope.evaluates and any(_may_be_notation(node) for node in everything)
    if has_notation:
        from . import notation  # most statements start faster without it

        parts = notation.before_words([with_keywords(part, scope, place > 0) for place, part in enumerate(parts)])
    words = Words(parts[0], parts[1:], scope, whole)
    parts = [words.settle(part) for part in parts]
    if has_notation:
        parts = notation.before_sums(parts)
    if not scope.in_paper and any(node.text.startswith(_BIG) for node in everything):
        parts = [completed(part, whole) for part in parts]
    if any("E" in node.text or node.text.startswith(averages.INITIALS) for node in everything):
        parts = averages.with_operators(parts, scope)
    if has_notation:
        parts = notation.last(parts, scope)
    subscripts = Subscripts(parts, scope)
    if subscripts.symbols:
        parts = [subscripts.spelled_out(part) for part in parts]
    names = _Names(parts, scope, subscripts)
    tokens = [names.flatten(part) for part in parts]
    refuse_clashes([token for part in tokens for token in part], scope)
    return tokens


def _may_be_notation(node: Node) -> bool:
    """Whether it may belong to more than arithmetic and the usual functions."""
    if node.kind in ("NAME", "WORD"):
        return node.text[0] in "EPHIOV" or len(node.text) > 2 and node.text not in _SMALL_GREEK
    if node.kind == "FRACTION":
        return _is_derivative(node)
    if node.kind == "FUNCTION":
        return node.text in ("max", "min")
    return node.kind not in _ARITHMETIC and node.text not in ("()", "[]") or key(node.children) == "T"


def bare_names(nodes: Sequence[Node]) -> Iterator[str]:
    """The symbols that occur with no bracket after them."""
    for index, node in enumerate(nodes):
        if node.kind == "NAME":
            if averages.is_applied(nodes, index):
                continue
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
    may_be_function = not raised or nodes[index].text in _FUNCTION_LETTERS
    return bracket if _holds_arguments(bracket) or may_be_function and bracket.gap != SET_APART else NOTHING


def _holds_arguments(bracket: Node) -> bool:
    """Whether nobody would write this bracket as a factor: it holds one symbol, a list or an event."""
    kinds = [node.kind for node in bracket.children]
    return kinds in (["NAME"], ["NUMBER"]) or not _ARGUMENT_LIST.isdisjoint(kinds) or kinds.count("BAR") % 2 == 1


class _Names:
    def __init__(self, parts: Sequence[Sequence[Node]], scope: Scope, subscripts: Subscripts) -> None:
        self.scope, self.subscripts = scope, subscripts
        self.indices, self.families = subscripts.indices, subscripts.families
        self.bare = {name for part in parts for name in bare_names(part)}
        self.functions = {
            suggest([node])
            for run in levels(parts)
            for index, node in enumerate(run)
            if node.kind == "NAME" and _holds_arguments(bracket := _applied_to(run, index))
            if scope.in_paper or bracket.children[0].kind != "NUMBER" and node.text != "e"
        }
        words = {node.text for part in parts for node in descend(part) if node.kind == "FORM"}
        self.has_vectors = not words.isdisjoint(("norm", "dot")) or any("vector" in it for it in scope.kinds.values())
        self.shapes: dict[str, int] = {}  # the number of indices in each family's subscripts
        sides = [side for part in parts[1:] for side in split(pair_bars(part), SIDES | LAYOUT)]
        self.bounded = {
            key([node for node in side if node.kind != "SUP" or side[0].kind == "OPERATOR"]) for side in sides
        }
        self.bounded_heads = {side[0].text for side in sides if len(side) == 2 and side[1].text == "()"}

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
            case "FORM" | "ALL":
                return self._form(node, nodes[index + 1]), index + 2
            case "BRACKET":
                return self._bracket(nodes, index)
            case "FRACTION" if _is_derivative(node):
                raise error(
                    "a derivative is read only as \\frac{d}{dx} before a formula"
                    if self.scope.evaluates
                    else "derivatives are not read",
                    node,
                )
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

    def _form(self, word: Node, bracket: Node) -> list[Node]:
        inside = bracket.children
        head = len(split(inside, {"COMMA"})[0]) + 1 if word.kind == "ALL" else 0
        inside = [*inside[:head], *connectives.in_brackets(inside[head:])]
        return [word, *self._wrap(bracket._replace(children=inside), "OPEN", "CLOSE")]

    def _is_index(self, nodes: Sequence[Node], index: int) -> bool:
        """Whether this bracket picks an entry of the tuple before it, as the second does in l[t][j]."""
        node, before, head = nodes[index], at(nodes, index - 1), at(nodes, index - 2)
        if node.text not in ("[]", "⁅⁆") or node.gap != TOUCHING or self.scope.in_paper:
            return False
        if before.kind == "NAME" and not before.children:
            return self.scope.names_a_tuple(before.text)
        if before.text == node.text:
            return (
                head.kind == "NAME" and (head.note == "plain" or node.text == "⁅⁆") or self._is_index(nodes, index - 1)
            )
        return before.text == "()" and (head.text in TUPLES or head.text in self.scope.lets)

    def _bracket(self, nodes: Sequence[Node], index: int) -> tuple[list[Node], int]:
        node = nodes[index]
        end = after_scripts(nodes, index + 1)
        subscripts = [script for script in nodes[index + 1 : end] if script.kind == "SUB"]
        if node.text in ("‖‖", "⟨⟩") or subscripts or at(node.children, 0).kind == "REMARK":
            powers = [script for script in nodes[index + 1 : end] if script.kind == "SUP"]
            return self._opaque([node, *subscripts]) + self.flatten(powers), end
        if self._is_index(nodes, index):
            return [node.become("INDEX", "["), *self._wrap(node, "OPEN", "CLOSE")], index + 1
        is_interval = node.text in ("(]", "[)") and len(split(node.children, {"COMMA"})) == 2 and self.scope.evaluates
        if node.text not in PAIRS and at(nodes, index - 1).kind != "IN" and not is_interval:
            raise error(f"this '{node.text[0]}' is closed by '{node.text[1]}'", node)
        inside = node.children
        word = {"forall": "all", "\\exists": "exists", "∃": "exists"}.get(at(inside, 0).text)
        if word and (colons := [part for part in inside if part.kind == "COLON"]):
            inside = [part.become("COMMA", ",") if part is colons[0] else part for part in inside[1:]]
            return self._form(node.become("ALL", word), node._replace(children=inside)), index + 1
        is_argument = at(nodes, index - 1).kind in ("BINDER", "NAME", "FUNCTION")
        is_plain = node.text == "()" or node.text == "{}" and self.scope.evaluates and at(nodes, index - 1).kind != "IN"
        if is_plain and not is_argument and connectives.is_condition(node):
            return self._form(node.become("FORM", "()"), node), index + 1
        return self._wrap(node, "OPEN", "CLOSE"), index + 1

    def _function(self, nodes: Sequence[Node], index: int) -> tuple[list[Node], int]:
        node, end = nodes[index], after_scripts(nodes, index + 1)
        scripts = list(nodes[index + 1 : end])
        if node.text in BIG_OPERATORS and scripts:
            return self._operator(nodes, index)
        if at(nodes, end).kind == "CARET" and at(nodes, end + 1).kind in ("NUMBER", "NAME"):  # log^2 T
            scripts.append(nodes[end + 1].become("SUP", "^", [nodes[end + 1]]))
            end += 2
        elif at(nodes, end).kind == "CARET" and (size := _minus_one(nodes[end + 1 : end + 3])):  # tanh^-1 y
            inverse = nodes[end + 1].children or nodes[end + 1 : end + 3]
            scripts.append(nodes[end].become("SUP", "^", inverse))
            end += 1 + size
        bracket = at(nodes, end)
        if bracket.kind != "BRACKET" or bracket.text not in GROUPING:
            return [node, *self.flatten(scripts)], end
        if node.text == "kl":
            inside = [part.become("COMMA", ",") if part.text == "‖" else part for part in bracket.children]
            bracket = bracket._replace(children=inside)
        return [node._replace(kind="CALL"), *self.flatten([*scripts]), *self._wrap(bracket, "OPEN", "CLOSE")], end + 1

    def _operator(self, nodes: Sequence[Node], index: int) -> tuple[list[Node], int]:
        node, end = nodes[index], after_scripts(nodes, index + 1)
        if node.kind == "BIG_SUM" and (inside := limits(nodes[index + 1 : end])):
            return [node, *self._wrap(node._replace(children=inside))], end
        if not self.scope.in_paper and (integral := measure(nodes, index)):
            inside, end = integral
            whole = node._replace(text="()", children=inside, end=nodes[end - 1].end)
            return [node.become("BINDER", "integral"), *self._wrap(whole, "OPEN", "CLOSE")], end
        if node.text in self.scope.lets and end == index + 1 and at(nodes, end).text in GROUPING:
            return [node.become("CALL", node.text)], end
        if opaque.takes_just_its_bracket(nodes, index, end):
            return self._opaque([*nodes[index:end], nodes[end]._replace(text="[]")]), end + 1
        end = opaque.end_of_operand(nodes, index, end)
        return self._opaque(nodes[index:end]), end

    def _name(self, nodes: Sequence[Node], index: int) -> tuple[list[Node], int]:
        node, after = nodes[index], at(nodes, index + 1)
        decorated = node.children or node.note in ("", "var") and "_" in node.text or node.text in _TWO_FORMS
        name = self.scope.symbols.name([node]) if decorated else node.text
        let, bracket = self.scope.lets.get(name), _applied_to(nodes, index)
        square = after.text == "[]" and after.gap == TOUCHING and (node.note == "plain" or name in self.families)
        if after.kind == "BRACKET" and (square or after.text == "⁅⁆") and not (let and not let.parameters):
            if name.lower() in FUNCTION_NAMES and name not in {*self.scope.names, *self.scope.lets}:
                if name.istitle() and not self.scope.in_paper and self.bare.isdisjoint("EI"):  # as in Mathematica
                    call = node.become("CALL", FUNCTION_NAMES[name.lower()])
                    return [call, *self._wrap(after._replace(text="()"), "OPEN", "CLOSE")], index + 2
                raise error(f"{name}[...] would be a family; for the function write {name.lower()}(...)", node)
            if hidden := sorted(self.subscripts.bound & letters_in(node.children) - letters_in(after.children)):
                raise error(f"write {hidden[0]} among the indices in the bracket, and not as a subscript", node, after)
            return [node.become("FAMILY", name)], index + 1
        if let and not let.parameters and (square or after.text == "⁅⁆") and not self.scope.in_paper:
            if self.scope.names_a_tuple(name):
                return [node.become("NAME", name)], index + 1
            if len(after.children) == 1:
                raise error(
                    f"{name} is not defined as a family or a tuple; for a product write {name}*...", node, after
                )
        if let and let.is_family and after.kind in ("", "COMMA") and not node.children:  # given to a definition
            return [node.become("NAME", name)], index + 1
        if let and let.parameters or self.scope.has(name, "function") and bracket.kind:
            tokens, length = self._function([node.become("FUNCTION", name), *nodes[index + 1 : index + 4]], 0)
            return tokens, index + length
        if after.text == "()" and not let and self._is_built_in(node, name, after):
            return [node.become("CALL", "gamma" if name == "Gamma" else name)], index + 1
        if bracket.text == "()" and name in ("Gamma", "Phi") and not let and self._is_built_in(node, name, bracket):
            function = node.become("FUNCTION", "gamma" if name == "Gamma" else name)  # to a power
            return self._function([function, after, bracket], 0)[0], index + 3
        is_order = opaque.is_order(nodes, index) and label_parts(node)[0] in opaque.ALWAYS_ORDERS and not let
        if is_order and (name not in self.bare | self.scope.names or self.scope.in_paper):
            return self._opaque(nodes[index : after_scripts(nodes, index + 1) + 1]), index
        if bracket.kind and not self._is_factor(name, bracket):
            end = index + 2 + (bracket is not after)
            return self._opaque(nodes[index:end]), end
        return self._variable(node, name), index + 1

    def _is_built_in(self, node: Node, name: str, bracket: Node) -> bool:
        """Whether h(...), Gamma(...) or Phi(...) is the known function, and not the author's own."""
        if name != "Gamma" and (name not in ALSO_VARIABLES or name == "gamma" and node.note != "plain"):
            return False
        is_variable = name in self.bare or name in self.scope.names
        if name == "Phi":  # potentials go by this name too
            is_own = name in self.bounded_heads and node.note != "plain"  # an echo must read back as it is
            is_own |= any(known.startswith("Phi_of_") for known in self.scope.names)
            return not (is_variable or is_own or self.scope.in_paper or len(split(bracket.children, {"COMMA"})) > 1)
        if name == "h" and {"f", "g"} & self.bounded_heads - set(self.scope.lets) and name in self.bounded_heads:
            return False
        if is_variable and not self.scope.in_paper:
            raise error(f"{name} is used both as a variable and as a function; write {name}*(...) for a product", node)
        return not is_variable

    def _is_factor(self, name: str, bracket: Node) -> bool:
        if name in self.functions or not _ARGUMENT_LIST.isdisjoint(node.kind for node in bracket.children):
            return False
        return name in self.bare or name in self.scope.names or name in self.scope.lets or name in ("e", "pi")

    def _variable(self, node: Node, name: str) -> list[Node]:
        is_bold = {"bf", "vec"} & set(node.text.split("_")[1:]) and node.note not in ("plain", "whole")
        known = name in self.scope.names or name in self.scope.lets or key([node]) in self.bounded
        is_entry = node.text in self.families and (self.scope.in_paper or f"{node.text}[]" in self.scope.names)
        if is_bold and not (known or is_entry or self.has_vectors):
            raise error("a bold symbol is a vector or a matrix, unless a condition bounds it", node)
        subscripts = [] if self.subscripts.is_settled(name, node) else self.subscripts.of(node)
        if subscripts and node.text in self.families:
            return self._entry(node, node.text, self._checked(node, name, subscripts))
        if len(subscripts) == 1 and node.text in self.subscripts.sequences:
            return self._entry(node, self.subscripts.sequences[node.text], subscripts)
        scripts = [key(script.children) for script in node.children]
        is_set = node.text.endswith("_bb") or node.text == "R"
        if not (known or is_set or self.scope.in_paper) and scripts in (["+"], ["-"]):
            part = node.text if scripts == ["+"] else f"-{node.text}"
            raise error(f"this could be max({part}, 0) or a variable; write ({part})_+, or bound it", node)
        raised = [script.children for script in node.children if script.kind == "SUP"]
        is_bracketed = raised and at(raised[0], 0).text == "()" and not (known or self.scope.in_paper)
        if is_bracketed and self.bare >= {node.text, *letters_in(raised[0])}:
            raise error("this could be a power or a label; write a power with no brackets round it", node)
        return self._dependent(node.become("NAME", name, note=node.note), node.children)

    def _checked(self, node: Node, name: str, subscripts: list[list[Node]]) -> list[list[Node]]:
        if self.scope.in_paper:
            return subscripts
        if name in self.scope.names:
            raise error(f"{name} is one variable elsewhere, and an entry here; write {node.text}[...] in both", node)
        if node.text in FUNCTION_NAMES:
            raise error(f"{node.text} takes no subscript", node)
        has_one_as_factor = any(key(index[:1]) == "1" and at(index, 1).kind == "NAME" for index in subscripts)
        if self.shapes.setdefault(node.text, len(subscripts)) != len(subscripts) or has_one_as_factor:
            raise error(f"it is unclear how many indices {node.text} has; put commas between them", node)
        return subscripts

    def _entry(self, place: Node, name: str, indices: Sequence[Sequence[Node]]) -> list[Node]:
        inside = [node for index in indices for node in (place.become("COMMA", ","), *index)][1:]
        bracket = place.become("BRACKET", "[]", inside)
        name += "_" * (name in ("pi", "e"))  # the constants keep their names
        return [place.become("FAMILY", name, note="subscript"), *self._wrap(bracket, "OPEN", "CLOSE")]

    def _dependent(self, token: Node, inside: Sequence[Node]) -> list[Node]:
        """A symbol that mentions an index varies with it, and so is a family. Nothing is known of its kin."""
        if not (self.indices and inside) or token.text in self.scope.lets:
            return [token]
        letters = opaque.free_letters(inside)
        lets = [self.scope.lets[name] for name in letters & self.scope.lets.keys()]
        indices = sorted(self.indices & letters.union(*(let.free for let in lets)))
        if not indices:
            return [token]
        self.scope.symbols.add(self.scope.symbols.by_name[token.text]._replace(is_opaque=True))
        return self._entry(token, token.text, [[token.become("NAME", name)] for name in indices])

    def _opaque(self, nodes: Sequence[Node]) -> list[Node]:
        opaque.refuse_what_varies(nodes)
        if not self.scope.in_paper and any(node.text in _NEVER_OPAQUE for node in descend(nodes)):
            raise opaque.refusal(nodes, self.scope.evaluates)
        name = self.scope.symbols.name(nodes, portable=not self.scope.in_paper)
        declared = name in self.scope.names or name in self.scope.lets or key(nodes) in self.bounded
        if not (declared or self.scope.in_paper or self._bounded_with_any_bracket(nodes)):
            raise opaque.refusal(nodes, self.scope.evaluates)
        return self._dependent(nodes[0]._replace(end=nodes[-1].end).become("NAME", name, note="opaque"), nodes)

    def _bounded_with_any_bracket(self, nodes: Sequence[Node]) -> bool:
        return any(key([*nodes[:-1], nodes[-1]._replace(text=pair)]) in self.bounded for pair in GROUPING)


def _without_layout(nodes: Sequence[Node]) -> list[Node]:
    """Inside brackets, layout means nothing, except that a new row must not start a new factor."""
    result: list[Node] = []
    for index, node in enumerate(nodes := tidy(nodes)):
        if node.kind not in LAYOUT:
            result.append(node._replace(gap=SET_APART) if at(nodes, index - 1).kind in LAYOUT else node)
        elif node.kind == "ROW" and result and result[-1].kind not in ENDS_PRODUCT | {"TIMES"}:
            following = next((other for other in nodes[index : index + 9] if other.kind not in LAYOUT), NOTHING)
            if following.kind not in ENDS_PRODUCT | {"TIMES", ""}:
                result.append(node.refused("stacked rows inside brackets are not read"))
    return result


def _minus_one(nodes: Sequence[Node]) -> int:
    """How many of these tokens spell -1 or (-1), if they start so."""
    return 1 if key(nodes[:1]) == "(-1)" else 2 if key(nodes) == "-1" else 0


def _is_derivative(fraction: Node) -> bool:
    top, bottom = (half.children for half in fraction.children)
    return key(top[:1]) == key(bottom[:1]) == "d" and at(bottom, 1).kind == "NAME"


def _may_be_star(nodes: Sequence[Node], index: int) -> bool:
    """As in `mu* - mu`."""
    before, after = at(nodes, index - 1), at(nodes, index + 1)
    spaced = SPACED in (after.gap, at(nodes, index + 2).gap)
    starred = before.kind == "NAME" and nodes[index].gap == TOUCHING and nodes[index].end - nodes[index].start == 1
    return starred and (after.kind == "PLUS" or after.kind == "MINUS" and (spaced or not before.note))
