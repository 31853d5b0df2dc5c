"""A letter with its scripts and its arguments: a variable, an entry of a family, or the value of a function."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from proofcheck.kernel.language.terms import PI, E, Term, call
from proofcheck.syntax.lets import written_out
from proofcheck.syntax.nodes import SET_APART, TOUCHING, Node, at, error
from proofcheck.syntax.pieces import holds
from proofcheck.syntax.symbols import key, suggest
from proofcheck.syntax.vocabulary import set_of

from .dots import run_between
from .glossary import SLOT, Entry, letter, typeset
from .reader import Reader, refuse_what_may_vary
from .runs import SIGNS, Nodes, is_bracket, letters_in, separated, tidied, unclear, with_given

TRANSPOSE = Entry("{#}^\\top", nature="transpose")
_TRANSPOSES = set_of(r"\top \intercal ⊤")
_LABELS = re.compile("min|max|lin|fin|in|init|int|mix|lip|hi|lo|up|op|id|tr|th|cl|eq|gt|kl|tv|KL|TV|lb|ub|LB|UB")
_OF_A_VARIABLE = set_of("P p Q q F f sigma mu I M rho phi Phi P_hat p_hat PDF CDF")  # as in P_X, which is no entry of P
_IN_NAMES = {"|": "given", "‖": "to", ":": "to", "==": "is"}
_EXPONENTS = set_of("a b d h i j k m n p q s t H K L M N T alpha beta gamma delta epsilon eta lambda")
_NO_EXPONENTS = ("pi", "theta", "ell")  # as in V^pi, unless a bare number is raised to them


class Written(NamedTuple):
    """Scripts or arguments: their LaTeX with a # for each term, and the words that they add to a name."""

    template: str
    terms: list[Term]
    words: list[str]


def is_transposition(raised: Nodes) -> bool:
    """A plain T may also be a power."""
    return len(raised) == 1 and (raised[0].text in _TRANSPOSES or raised[0].text == "T" and raised[0].note == "upright")


def transposed(reader: Reader, term: Term) -> Term:
    return reader.glossary.term("apply", "transpose", [term], TRANSPOSE)


def symbol_at(reader: Reader, nodes: Nodes, start: int) -> tuple[Term, int]:
    """The symbol whose letter is at this place, and the place after it. A power of it is left for the caller."""
    node, place = nodes[start], start + 1
    scripts = [script for script in node.children if not (script.kind == "SUP" and is_transposition(script.children))]
    is_transposed = len(scripts) < len(node.children)
    if (raised := at(nodes, place)).kind == "SUP" and _is_index(reader, node, raised.children, at(nodes, place + 1)):
        scripts, place = [*scripts, raised], place + 1
    head = node._replace(children=scripts)
    # As in f^2(x), which is the square of f(x).
    power = at(nodes, place) if at(nodes, place).kind == "SUP" and key(nodes[place].children).isdigit() else None
    bracket = at(nodes, place + bool(power))
    if _may_be_nonlinear(reader, head) and at(nodes, place).kind == "NAME" and nodes[place].text[0].isupper():
        end = place + 1 + (at(nodes, place + 1).kind == "SUP" and not key(nodes[place + 1].children).isdigit())
        return applied(reader, head, node.become("BRACKET", "()", nodes[place:end])), end
    is_raised = at(nodes, place + bool(power) + 1).kind in ("SUP", "BANG")
    if is_transposed or not _is_applied(reader, head, bracket, bool(power), is_raised):
        term = directed(reader, nodes[start:place]) or _unapplied(reader, head)
        return transposed(reader, term) if is_transposed else term, place
    place += 1 + bool(power)
    term = directed(reader, nodes[start:place]) or applied(reader, head, bracket)
    return term ** reader.term(power.children) if power else term, place


def _may_be_nonlinear(reader: Reader, head: Node) -> bool:
    """As Bellman's operator is, so that T V is T(V) and no product."""
    stem = head.text.removesuffix("_star").removesuffix("_bar").removesuffix("_hat")
    prose = reader.letters.prose
    if stem == "T_cal" and not prose.says("linear operator"):
        return True
    if stem == "T" and stem == head.text and not head.children and "operator" not in reader.letters.kind("T"):
        return False
    return stem in ("T", "T_cal", "B_cal") and prose.says("bellman")


def directed(reader: Reader, nodes: Nodes) -> Term | None:
    """What a directive speaks of as one variable, such as x_tp1 or E[X], is that variable."""
    scope = reader.scope
    if not (scope.names or scope.lets) or not reader.bound.isdisjoint(letters_in(nodes)):
        return None
    known = scope.symbols.by_key.get(key(nodes))
    name = known.name if known else suggest(nodes)
    if (let := scope.lets.get(name)) and not let.parameters:
        return let.body
    if name not in scope.names or f"{name}[]" in scope.names or len(nodes) == 1 and not nodes[0].children:
        return None
    scope.symbols.name(nodes)
    return Term("variable", (), name)


def _unapplied(reader: Reader, head: Node) -> Term:
    if head.text in ("e", "pi") and not head.children and _is_constant(reader, head):
        return E if head.text == "e" else PI
    scripts = _scripts(reader, head)
    entry = Entry(letter(_one_form(reader, head)) + scripts.template, head.text, subscripts=len(scripts.terms))
    if (let := reader.scope.lets.get(head.text)) and let.is_family and len(let.parameters) == len(scripts.terms):
        return written_out(let.at(*scripts.terms), reader.scope.lets)
    return reader.glossary.term("entry", "_".join([head.text, *scripts.words]), scripts.terms, entry)


def _one_form(reader: Reader, head: Node) -> Node:
    """\\varphi is \\phi, but in a paper that has both. So is an upright letter the same letter in italics."""
    prose = reader.letters.prose
    is_twin = head.note == "var" and f"\\{head.text} " in prose.commands and f"\\var{head.text} " in prose.commands
    return head if is_twin or head.note == "upright" and head.text[1:] else head._replace(note="")


def _is_constant(reader: Reader, head: Node) -> bool:
    return head.text not in reader.bound and head.text not in reader.own


def applied(reader: Reader, head: Node, bracket: Node) -> Term:
    given = arguments(reader, bracket.children)
    if not head.children and not given.words and (usual := _usual(reader, head, given.terms)):
        return usual
    scripts = _scripts(reader, head)
    opening, closing = ("[", "]") if bracket.text == "[]" else ("(", ")")
    template = f"{letter(_one_form(reader, head))}{scripts.template}{opening}{given.template}{closing}"
    stem = "_".join([head.text, *scripts.words, *given.words])
    entry = Entry(template, head.text, "functional" * (bracket.text == "[]" or bool(given.words)), len(scripts.terms))
    return reader.glossary.term("apply", stem, [*scripts.terms, *given.terms], entry)


def _usual(reader: Reader, head: Node, args: Sequence[Term]) -> Term | None:
    """A function that a directive defines, or that a letter usually stands for."""
    if (let := reader.scope.lets.get(head.text)) and let.parameters and head.text not in reader.bound:
        if len(args) != len(let.parameters):
            raise error(f"{head.text} takes {len(let.parameters)} arguments, not {len(args)}", head)
        return written_out(let.at(*args), reader.scope.lets)
    if len(args) != 1 or head.text in reader.own | reader.bound:
        return None
    if head.text in ("h", "Gamma"):
        return call("h" if head.text == "h" else "gamma", *args)
    if head.text.removesuffix("_bf").lower() in ("tr", "trace"):
        return reader.glossary.term("apply", "trace", args, Entry("\\operatorname{tr}(#)", nature="trace"))
    return None


def _is_applied(reader: Reader, head: Node, bracket: Node, has_power: bool, is_raised: bool) -> bool:
    """A product that is taken for a function's value only proves less, so doubt goes that way."""
    if not is_bracket(bracket) or not bracket.children:
        return False
    name, inside = suggest([head]), tidied(bracket.children)
    if (let := reader.scope.lets.get(name)) and name not in reader.bound:
        return bool(let.parameters)
    if head.text in ("e", "pi") and not head.children and _is_constant(reader, head) and not takes_arguments(inside):
        return False
    if takes_arguments(inside, is_raised) and not (has_power and name in reader.bare):
        return True
    if _may_be_nonlinear(reader, head) or reader.letters.is_called_a_function(head.text, bool(head.children)):
        return True
    if head.note == "upright" or head.text + "_" * bool(head.children) in reader.applied and bracket.gap != SET_APART:
        return True
    if name in reader.letters.bounded or bracket.gap == SET_APART:
        return False
    is_applied = reader.letters.is_applied(head.text, bool(head.children))
    is_needless = not holds(inside, "PLUS", "MINUS") and not is_raised  # as the brackets of a factor would be
    return is_applied and (name not in reader.bare or head.text in ("f", "g") or is_needless)


def takes_arguments(inside: Nodes, is_raised: bool = False) -> bool:
    """Whether nobody would put these brackets round a factor: they hold a list, or just one symbol."""
    if holds(inside, "COMMA", "COLON", *SIGNS) or sum(node.kind == "BAR" for node in inside) % 2:
        return True
    if (
        at(inside, 0).kind == "NAME"
        and inside[1:]
        and all(node.kind == "SUP" or is_bracket(node) for node in inside[1:])
    ):
        is_simple = all(node.kind == "SUP" or takes_arguments(node.children) for node in inside[1:])
        return is_simple and not (is_raised and holds(inside, "SUP"))
    return _is_a_string(inside) or len(inside) == 1 and inside[0].kind in ("NAME", "NUMBER", "TIMES", "INFINITY")


def _is_a_string(nodes: Nodes) -> bool:
    """As HHT is. A product would have a power."""
    are_letters = len(nodes) > 2 and all(node.kind == "NAME" for node in nodes)
    return are_letters and len({key([node]) for node in nodes}) < len(nodes)


def _is_index(reader: Reader, owner: Node, raised: Nodes, following: Node) -> bool:
    """Whether a superscript tells one symbol from another, and is no power."""
    spelled, name = key(raised), owner.text
    if is_transposition(raised) or name == "e" and not owner.children and _is_constant(reader, owner):
        return False
    is_applied = is_bracket(following) and takes_arguments(tidied(following.children))
    if spelled == "-1":
        return is_applied and "matrix" not in reader.letters.kind(name)
    if holds(raised, "BAD", "VAGUE", "INFINITY", "COMMA", "COLON", "MARK", "REMARK") or _is_word(reader, raised):
        return True
    if raised[-1].kind in ("PLUS", "MINUS", "TIMES") or spelled == "0" and name not in reader.bound:
        return True
    names = letters_in(raised)
    if reader.letters.is_iterate(name):
        is_numbered = spelled in ("1", "2", "3") and name[0].isupper() and not owner.children
        return is_numbered or bool(names) and (spelled != "T" or following.kind not in ("NAME", "BRACKET", "OPERATOR"))
    if not names or spelled == "T":
        return False
    if len(raised) == 1 and (spelled in _NO_EXPONENTS or "_" in spelled and not raised[0].children):
        return True
    if is_applied or name in reader.letters.bounded or len(names) > 1 or holds(raised, "FRACTION", "SLASH"):
        return is_applied
    if owner.children and name[0].islower():  # w_i^t is a weight at time t
        return names[0] not in _EXPONENTS or names == ["t"] and name not in ("gamma", "lambda", "rho", "beta")
    if owner.children:
        is_running = len(raised) == 1 and names[0] in reader.bound - {"n"}
        is_rate = names[0] == "gamma" and name[0] not in "VQJ"  # the value of a policy may show its discount
        return is_running or not is_rate and names[0] not in ("n", "k", "p", "q", "alpha", "beta")
    return name[0].isupper() and names[0] not in _EXPONENTS


def _is_word(reader: Reader, nodes: Nodes) -> bool:
    """As in x_{opt}, where x_{ij} has two indices."""
    if len(nodes) < 2 or any(node.kind != "NAME" or node.children or node.text[1:] for node in nodes):
        return any(node.note in ("upright", "whole") and node.text[1:] for node in nodes[:1])
    word = key(nodes)
    if set(word) <= reader.bound or any(node.gap != TOUCHING for node in nodes[1:]):
        return False
    return bool(_LABELS.fullmatch(word)) or len(word) > 2 and not set("aeou").isdisjoint(word)


def _scripts(reader: Reader, head: Node) -> Written:
    template, terms, words = "", list[Term](), list[str]()
    for script in head.children:
        nodes = tidied(script.children)
        is_enclosed = script.kind == "SUP" and len(nodes) == 1 and nodes[0].text == "()"
        inside = indices(reader, nodes[0].children if is_enclosed else nodes, head.text)
        template += f"{script.text}{{({inside.template})}}" if is_enclosed else f"{script.text}{{{inside.template}}}"
        terms += inside.terms
        words += ["sup"] * (script.kind == "SUP") + inside.words
    return Written(template, terms, words)


def indices(reader: Reader, nodes: Nodes, owner: str = "") -> Written:
    """What a script holds."""
    parts, between = separated(tidied(nodes), lambda node: node.kind in ("COMMA", "COLON"))
    template, terms, words = "", list[Term](), ["to" for node in between[:1] if node.kind == "COLON"]
    for part, separator in zip(parts, [*between, None]):
        if _is_label(reader, part, owner):
            # A label may depend on a bound letter, and on the t of P_{X_t} or the y of P_{X|Y=y}.
            is_word = _is_word(reader, part)
            running = [name for name in letters_in(part) if name in reader.bound or name.islower() and not is_word]
            running = [name for name in running if name in reader.bound or name not in ("e", "pi")]
            refuse_what_may_vary(part)
            template += typeset(part)
            terms += reader.variables(running)
            words.append(suggest(part).removeprefix("term_") or "mark" if part else "")
        elif _are_side_by_side(part):
            template += ",".join(SLOT * len(part))
            terms += [reader.under(("e", "pi")).slot([node]) for node in part]
        else:
            template += SLOT
            terms.append(reader.slot(part))
        template += typeset([separator]) if separator else ""
    return Written(template, terms, words)


def _are_side_by_side(part: Nodes) -> bool:
    """As the indices of x_{ij} and x_{i1} are, and 2n is not. An index e or pi is no constant."""
    is_multiple = len(part) > 1 and part[0].kind == "NUMBER" and part[0].text != "1"
    return not is_multiple and all(node.kind in ("NAME", "NUMBER") for node in part)


def _is_label(reader: Reader, part: Nodes, owner: str) -> bool:
    if not part or _is_word(reader, part) or part[-1].kind in ("PLUS", "MINUS", "TIMES", "FUNCTION", "OPERATOR"):
        return True
    is_joined = (
        len(part) > 2
        and part[0].kind == part[-1].kind == "NAME"
        and all(node.kind == "NAME" or node.text in ("\\circ", "\\otimes") for node in part)
    )
    if is_joined and holds(part, "BAD"):
        return False
    if holds(part, "REMARK", "FILLER", "MARK", "INFINITY", "BAD", "BAR", "DOTS", *SIGNS):
        return True
    names = [node for node in part if node.kind == "NAME"]
    if len(part) == 1 and names and names[0].note == "upright":
        return names[0].text not in reader.bound
    if any(node.text.endswith(("_cal", "_bb")) for node in names):
        return True
    is_variable = [node.text[0] in "XYZUVWR" or node.text[0] in "ABES" and not node.children for node in names]
    return owner in _OF_A_VARIABLE and bool(names) and all(is_variable)


def arguments(reader: Reader, nodes: Nodes) -> Written:
    """Of an unknown function. Its bars, colons and relation signs only part them."""
    nodes = tidied(nodes)
    if any(node.text in ("\\mapsto", "↦") for node in nodes):
        raise unclear("a function is given as an argument", nodes[0], nodes[-1])
    parts, between = separated(nodes, lambda node: node.kind in ("COMMA", "COLON", *SIGNS))
    items: list[Term | str] = []
    for part, separator in zip(parts, [*between, None]):
        for piece, bar in zip(*_at_bars(part)):
            is_blank = not piece or len(piece) == 1 and piece[0].kind in ("TIMES", "DOTS", "INFINITY")
            if is_blank:
                items.append(typeset(piece))
            elif _is_a_string(piece) and not reader.letters.kind(piece[0].text):  # ABA may be a product of matrices
                items.append(reader.atom(piece))
            else:
                items.append(reader.slot(piece))
            items += [typeset([bar])] if bar else []
        items += [typeset([separator])] if separator else []
    items = _without_dots(items)
    template = "".join(SLOT if isinstance(item, Term) else item for item in items)
    marks = [node.text for part in parts for node in _at_bars(part)[1] if node] + [node.text for node in between]
    words = [_IN_NAMES[mark] for mark in dict.fromkeys(marks) if mark in _IN_NAMES]
    return Written(template, [item for item in items if isinstance(item, Term)], words)


def _at_bars(nodes: Nodes) -> tuple[list[list[Node]], list[Node | None]]:
    pieces, bars = separated(with_given(nodes), lambda node: node.kind == "GIVEN")
    return pieces, [*bars, None]


def _without_dots(items: list[Term | str]) -> list[Term | str]:
    """x_1, ..., x_n is one tuple. Other dots stay a part of the function's name."""
    for place, item in enumerate(items):
        if item == "\\dots " and place > 1 and items[place - 1 : place + 2 : 2] == [",", ","]:
            before, after = (
                _listed(items[place - 2 :: -1] if place > 1 else [])[::-1],
                _listed(items[place + 2 :]),
            )
            if after and (run := run_between(before, after)):
                rest = _without_dots(items[place + 2 * run.after + 1 :])
                return [*items[: place - 2 * run.before], run.bound("tuple"), *rest]
    return items


def _listed(items: Sequence[Term | str]) -> list[Term]:
    """The terms that these start with, as far as commas part them."""
    terms: list[Term] = []
    for place, item in enumerate(items):
        if isinstance(item, Term):
            terms.append(item)
        elif item != "," or not place:
            break
    return terms
