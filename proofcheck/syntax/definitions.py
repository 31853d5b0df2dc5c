"""Definitions among a statement's conditions, as in `h(u) <= 1 where h(u) = u^2`. Each is read as a `let` is."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from proofcheck.kernel.language.terms import RESERVED

from .brackets import GROUPING
from .errors import ReadError
from .names import resolve
from .nodes import Node, at, descend, error, levels, split
from .pieces import SIGNS, holds
from .scope import Scope
from .sums import index_of
from .symbols import label_parts, letters_in, subscript_letters, suggest
from .vocabulary import ALSO_VARIABLES, FUNCTION_NAMES, GREEK_NAMES, set_of

_JOINTS = frozenset({"COMMA", "AND", "FOR"})
_DEFINING = set_of(r":= ≔ ≜ ≝ \coloneqq \coloneq \triangleq ≡ \equiv")
# Authors give these names their own meanings, as they do not `sin`.
REDEFINED = ALSO_VARIABLES | set_of("Gamma kl rel_entr erf erfc")


class Head(NamedTuple):
    name: str
    parameters: tuple[str, ...]
    is_family: bool = False


class Definition(NamedTuple):
    head: Head
    place: Node
    body: Sequence[Node]


def head_of(nodes: Sequence[Node], scope: Scope) -> Head | None:
    """What the left side of a definition defines: a name, f(x) or L[i, j]."""
    fresh = Scope(in_paper=True, symbols=scope.symbols)

    def name_of(symbol: Sequence[Node]) -> str:
        if len(symbol) == 1 and symbol[0].kind in ("WORD", "FUNCTION"):
            return symbol[0].text
        tokens = resolve(symbol, [], fresh)[0]
        return tokens[0].text if [token.kind for token in tokens] == ["NAME"] else ""

    bracket = at(nodes, 1)
    is_family = bracket.text in ("[]", "⁅⁆") and nodes[0].kind != "OPERATOR"
    if len(nodes) == 2 and (bracket.text == "()" or is_family):
        name, parameters = name_of(nodes[:1]), tuple(map(name_of, split(bracket.children, {"COMMA"})))
    else:
        name, parameters = name_of(nodes), ()
    fit = all(parameters) and len(set(parameters)) == len(parameters) and RESERVED.isdisjoint({name, *parameters})
    return Head(name, parameters, is_family) if name and fit and (parameters or name not in FUNCTION_NAMES) else None


def take_definitions(
    claim: Sequence[Node], groups: Sequence[Sequence[Node]], scope: Scope
) -> tuple[list[Definition], list[list[Node]]]:
    """The definitions, each after those that it uses, and the lists of conditions without them."""
    found: list[Definition] = []
    rest: list[list[Node]] = []
    clauses = [clause for group in groups for clause in split(group, _JOINTS)]
    named = {clause[0].text for clause in clauses if at(clause, 1).text == "()" and _is_equality(at(clause, 2))}
    announced = [clause for group in groups if group[0].text == "where" for clause in split(group, _JOINTS)]
    equated = Counter(suggest(clause[:1]) for clause in announced if any(map(_is_single, clause[1:3])))
    for group in groups:
        kept: list[Node] = []
        place = 0
        for clause in split(group, _JOINTS):
            place += len(clause) + 1
            where = group[0].text == "where"
            name = suggest(clause[:1]) if clause else ""
            is_use = not where and (name in equated or name in scope.lets) and at(clause, 2).text == "=="
            is_use &= not _is_single(at(clause, 2))  # f(x) == x says something of an f that is defined elsewhere
            definition = None if is_use else _definition(clause, where, named, [claim, *groups], scope)
            if not definition and where and scope.evaluates and equated[name] == 1:
                definition = _announced(clause, [claim, *groups], scope)
            if definition:
                found.append(definition)
            else:
                kept += [*clause, *group[place - 1 : place]]
        while kept and kept[-1].kind in ("COMMA", "AND", "FOR"):
            kept.pop()
        rest += [kept] if kept else []
    return _in_order(found), rest


def _is_single(sign: Node) -> bool:
    """Whether it is typed =, and not ==."""
    return sign.text == "==" and sign.end - sign.start == 1


def _is_equality(sign: Node) -> bool:
    return sign.text == "==" or sign.text in _DEFINING


def _definition(
    clause: Sequence[Node], where: bool, named: set[str], parts: Sequence[Sequence[Node]], scope: Scope
) -> Definition | None:
    size = next((size for size in (1, 2) if _is_equality(at(clause, size))), 0)
    is_loose = any(map(_is_single, clause))
    if (where or is_loose and len(letters_in(clause)) > 1) and (entropy := _equated_entropy(clause)):
        raise _unclear(entropy[0], entropy[1])
    left, sign, body = clause[:size], at(clause, size), clause[size + 1 :]
    if (
        not size
        or not body
        or holds(body, "OR", *SIGNS)
        and not (sign.text in _DEFINING and scope.evaluates)
        or left[0].kind not in ("NAME", "WORD", "FUNCTION", "OPERATOR")
    ):
        return None
    if size == 1 and (head := _sequence(left[0], body, where or sign.text in _DEFINING, parts)):
        return Definition(head, left[0], body)
    if scope.has(left[0].text, "function"):
        return None
    if sign.text in _DEFINING or size == 2 and _defines_a_function(left, sign, body, where, named):
        head = head_of(left, scope)
        if left[0].text in ("e", "pi") and not left[0].children:
            raise error(f"{left[0].text} is a constant; give this another name", left[0])
        return Definition(head, left[0], body) if head else None
    return None


def _announced(clause: Sequence[Node], parts: Sequence[Sequence[Node]], scope: Scope) -> Definition | None:
    """`where eta = ...` or `where W[t] = ...`, unless it can only be an equation."""
    size = 1 + (at(clause, 1).text in ("[]", "()"))
    left, sign, body = clause[:size], at(clause, size), clause[size + 1 :]
    if not _is_single(sign) or not body or holds(body, "OR", *SIGNS) or left[0].kind not in ("NAME", "WORD"):
        return None
    if not (head := head_of(left, scope)) or head.name in scope.kinds or head.name in scope.lets:
        return None
    inside = {id(node) for node in descend(clause)}
    others = [node for part in parts for node in descend(part) if id(node) not in inside]
    name, stem = suggest(left[:1]), label_parts(left[0])[0]
    forms = {suggest([node]) for node in others if node.kind in ("NAME", "WORD") and label_parts(node)[0] == stem}
    is_entry = name != stem and (
        len(forms - {name, stem}) > 0 or f"{stem}[]" in scope.names or _has_family(stem, parts)
    )
    is_recursive = any(suggest([node]) == name for node in descend(body) if node.kind in ("NAME", "WORD"))
    is_used = name in forms or size == 2 and not head.is_family
    if is_entry or is_recursive or not is_used or name.isalpha() and size == 1 and _is_run(name, others):
        return None
    bound = {index_of(run, place) for run in levels(parts) for place in range(len(run))}
    fixed = set(head.parameters) & letters_in(others) - bound - letters_in(body)  # a[n] = 0 speaks of one entry
    return None if fixed else Definition(head, left[0], body)


def _has_family(stem: str, parts: Sequence[Sequence[Node]]) -> bool:
    return any((node.text, after.text) == (stem, "[]") for run in levels(parts) for node, after in zip(run, run[1:]))


def _is_run(name: str, others: Sequence[Node]) -> bool:
    """Whether it may be a product, as in `where abc = 1`."""
    return len(name) > 1 and name not in GREEK_NAMES and set(name) <= letters_in(others)


def _equated_entropy(clause: Sequence[Node]) -> Sequence[Node]:
    """The h(x) of `x^2 = h(x)` or `h(x) = x^2 >= 4`, which may be a definition in an unusual shape."""
    sides = split(clause, SIGNS)
    calls = [side for side in sides if [node.text for node in side] == ["h", "()"]]
    if (
        len(sides) == 2
        and [node.text for node in sides[0][1:]] in (["()"], ["[]"])
        and sides[0][0].kind in ("NAME", "WORD")
        and sides[0] not in calls
    ):
        return ()  # g(x) = h(x) defines g
    is_equated = len(calls) == 1 and at(clause, len(sides[0])).text == "==" and calls[0] in sides[:2]
    return calls[0] if is_equated and (len(sides) > 2 or calls[0] is sides[1]) else ()


def _defines_a_function(left: Sequence[Node], sign: Node, body: Sequence[Node], where: bool, named: set[str]) -> bool:
    """`f(x) = x^2` does. `sin(x) = x/2`, `h(p) = 1/2` and `f(x) = g(x) + 1` say something of one x."""
    name, members = left[0].text, split(left[1].children, {"COMMA"})
    if left[1].text != "()" or any([node.kind for node in member] not in (["NAME"], ["WORD"]) for member in members):
        return False
    words = letters_in(body)
    mentioned = words.union(*(word for word in words if len(word) < 4))
    is_formula = all(member[0].text in mentioned for member in members)
    if any(node.text == name and not node.children for node in descend(body)):
        return False
    unclear = _unclear(left[0], sign)
    if name in REDEFINED:
        is_strict = sign.end - sign.start == 2 and not where
        if is_formula and (is_strict or len(body) == 1 and not where) or not is_formula and where and name == "h":
            raise unclear
        return is_formula
    if left[0].kind == "FUNCTION":
        if is_formula and where and name.startswith("log"):
            raise unclear
        return False
    return is_formula and (where or len(body) > 1 or bool(body[0].children)) and not _has_unknown_call(body, named)


def _unclear(function: Node, last: Node) -> ReadError:
    name = function.text
    advice = f"write 'where {name}(...) := ...' or 'for ... == {name}(...)'"
    return error(f"this could define {name} or restrict its argument; {advice}", function, last)


def _has_unknown_call(nodes: Sequence[Node], named: set[str]) -> bool:
    for run in levels([nodes]):
        for node, after in zip(run, run[1:]):
            is_applied = (
                node.kind in ("NAME", "WORD") and after.text in GROUPING and not holds(after.children, "PLUS", "MINUS")
            )
            if (node.kind == "OPERATOR" or is_applied) and node.text not in named | REDEFINED:
                return True
    return False


def _sequence(symbol: Node, body: Sequence[Node], announced: bool, parts: Sequence[Sequence[Node]]) -> Head | None:
    """`a_n = 1/n` defines a_1 and a_{n+1} too, if the statement has them."""
    stem, letters = label_parts(symbol)[0], subscript_letters(symbol)
    if not letters or suggest([symbol]) != f"{stem}_{min(letters)}" or not letters <= letters_in(body):
        return None
    everything = [node for part in parts for node in descend(part)]
    forms = {suggest([node]) for node in everything if node.kind in ("NAME", "WORD") and label_parts(node)[0] == stem}
    has_sums = any(node.kind in ("BIG_SUM", "BINDER") for node in everything)
    is_recursive = any(label_parts(node)[0] == stem for node in descend(body))
    is_meant = (len(forms) > 1 or has_sums) if announced else len(forms) > 1 and not has_sums and min(letters) in "ijkn"
    return Head(stem, tuple(letters), True) if is_meant and not is_recursive and stem not in forms else None


def _in_order(definitions: list[Definition]) -> list[Definition]:
    ordered: list[Definition] = []
    while definitions:
        pending = [definition.head.name for definition in definitions]
        ready = next((it for it in definitions if _names(it).isdisjoint(pending)), None)
        if not ready:
            raise error(f"{pending[0]} is defined by itself", definitions[0].place)
        if pending.count(ready.head.name) > 1:
            raise error(f"{ready.head.name} is defined twice; definitions by cases are not read", ready.place)
        ordered.append(ready)
        definitions = [definition for definition in definitions if definition is not ready]
    return ordered


def _names(definition: Definition) -> set[str]:
    symbols = [node for node in descend(definition.body) if node.kind in ("NAME", "WORD", "FUNCTION", "OPERATOR")]
    names = {name for node in symbols for name in (node.text, suggest([node]))}
    return names - set(definition.head.parameters)
