"""Expectations, probabilities, variances, entropies and indicators."""

from proofcheck.kernel.language.conditions import conjunction
from proofcheck.kernel.language.terms import ZERO, E, Term, call
from proofcheck.syntax.nodes import STARTS_OPERAND, Node, at, split
from proofcheck.syntax.pieces import holds
from proofcheck.syntax.symbols import key
from proofcheck.syntax.vocabulary import FILTRATIONS, set_of

from .binders import bound, is_big, measure_of
from .dots import run_between
from .glossary import Entry, typeset
from .reader import Reader, refuse_what_may_vary
from .relations import membership
from .runs import (
    SIGNS,
    Nodes,
    Unclear,
    end_of_summand,
    is_bracket,
    letters_in,
    scripts_at,
    separated,
    tidied,
    unclear,
    with_given,
)
from .sets import SET_OPERATIONS, Index, domain_of
from .symbols import directed

_WORDS = {
    "E": "E E_bb E_bf Ex",
    "P": "P P_bb P_bf Pr Pr_bf Prob",
    "Var": "Var var Var_bf V_bb",
    "Cov": "Cov cov Cov_bf",
}
_AVERAGES = {name: word for word, names in _WORDS.items() for name in names.split()}
_TIMES = set_of("t k s tau")  # E_t is the mean given what is known at time t
_RAISED_LAWS = set_of("pi P Q mu nu x P_bb Q_bb")  # E^p may be a norm


def chance_at(reader: Reader, nodes: Nodes, start: int) -> tuple[Term, int] | None:
    """What starts at this place, if it is one of these, and the place after it."""
    node = nodes[start]
    if node.text in reader.scope.lets or node.text in reader.bound and not node.children:
        return None
    below, above, place = scripts_at([*node.children, *nodes[start + 1 :]], 0)
    place += start + 1 - len(node.children)
    bracket = at(nodes, place)
    if indicator := _indicator(reader, node, below, bracket, place):
        return indicator
    if node.text in ("H", "H_bb", "I", "I_bb") and is_bracket(bracket) and not (below or above):
        entropy = _entropy(reader, node.text[0], tidied(bracket.children))
        return (directed(reader, nodes[start : place + 1]) or entropy, place + 1) if entropy else None
    if node.text not in _AVERAGES or not _is_average(reader, node, bracket):
        return None
    if key(above) == "2" and not below and is_bracket(bracket):
        return _average(reader, _AVERAGES[node.text], bracket.children) ** 2, place + 1
    if above and key(above) not in _RAISED_LAWS:
        raise unclear("this superscript is not read", node)
    word, (body, end) = _AVERAGES[node.text], _operand(nodes, place, _AVERAGES[node.text])
    return directed(reader, nodes[start:end]) or _under(reader, word, tidied([*below, *above]), body), end


def _is_average(reader: Reader, node: Node, bracket: Node) -> bool:
    """A plain E or P is also a common name."""
    word = _AVERAGES[node.text]
    if node.text in ("E_bf", "P_bf") and not reader.letters.usage.has_bold_means and not is_bracket(bracket):
        return False
    is_a_name = word != "E" or node.text == "E" and node.note != "upright" and node.kind == "NAME"
    if is_a_name and not is_bracket(bracket):
        return word == "Var" and node.text != "V_bb" and bracket.kind in STARTS_OPERAND
    if node.kind == "OPERATOR" and node.text[-2:] != "bf" or node.note == "upright" or word not in ("E", "P"):
        return True
    if word == "E":
        is_square = bracket.text != "()" or node.text == "E_bf" and reader.letters.usage.has_bold_means
        return is_square or reader.letters.prose.says("expectation") and node.text not in reader.bare
    inside = tidied(bracket.children)
    if holds(inside, "REMARK", *SIGNS) or any(part.text in SET_OPERATIONS for part in inside):
        return True
    is_event = bool(inside) and (inside[0].text[0].isupper() or inside[0].note == "upright" or inside[0].kind == "BAD")
    return is_event and not node.children and reader.letters.prose.says("probabilit") and inside[0].text[0] not in "XYZ"


def _operand(nodes: Nodes, start: int, word: str) -> tuple[Nodes, int]:
    """Its bracket; or else the rest of its product, up to the next mean."""
    bracket, following = at(nodes, start), at(nodes, start + 1)
    if is_bracket(bracket):
        is_compound = len(tidied(bracket.children)) > 2 and not holds(with_given(tidied(bracket.children)), "GIVEN")
        is_sum = holds(bracket.children[1:], "PLUS", "MINUS")
        is_raised = following.kind == "SUP" and key(following.children).isalnum()
        goes_on = word == "E" and is_compound and is_sum and (is_raised or following.text == bracket.text == "()")
        if goes_on and bracket.text != "()":
            raise unclear("this power may be inside the expectation or outside it", bracket, following)
        if not goes_on:
            return bracket.children, start + 1
    end = end_of_summand(nodes, start)
    for place in range(start, end):
        if is_big(nodes, place):  # a sum may reach past a plus sign
            later = set(letters_in(nodes[end:])) & set(letters_in(scripts_at(nodes, place + 1)[0][:1]))
            if later and not any(is_big(nodes, other) for other in range(end, len(nodes))):
                raise unclear("it is unclear how far this expectation reaches", nodes[start])
            break
        is_mean = nodes[place].kind == "OPERATOR" and nodes[place].text in _AVERAGES
        if place > start and (is_mean or nodes[place].kind == "SLASH" and nodes[start].text not in _AVERAGES):
            end = place - (nodes[place - 1].kind == "TIMES")
            break
    if end == start:
        raise unclear("this mean lacks its argument", nodes[start - 1])
    return nodes[start:end], end


def _under(reader: Reader, word: str, law: Nodes, body: Nodes) -> Term:
    """A subscript that draws a variable binds it. Any other marks the mean, for inference/means.py."""
    if not law:
        return _average(reader, word, body)
    if word in ("E", "P") and (draws := _draws(reader, law)):
        mean = _average(reader.under(index.written.name for index in draws), word, body)
        if len(mean.args) == 1:
            return bound(reader, "integral", draws, call("ind", mean.left) if word == "P" else mean.left)
    refuse_what_may_vary(law)
    mean, names = _average(reader, word, body), letters_in(law)
    if len(names) == 1 and names[0] in _TIMES and law[0].text == names[0] and len(law) in (1, 3):
        return reader.glossary.term("apply", "at_time", [mean, reader.term(law)], Entry("#1", "", "law", 1))
    entry = Entry(f"#1{{}}_{{{typeset(law)}}}", nature="law")
    return reader.glossary.term("apply", f"under_{names[0] if names else ''}", [mean, *reader.variables(names)], entry)


def _draws(reader: Reader, law: Nodes) -> list[Index]:
    """x ~ p, or x ~ p, y ~ q(x). Nothing, if the subscript is of another form."""
    found: list[Index] = []
    for clause in split(law, {"COMMA", "ROW"}):
        if at(clause, 0).kind != "NAME" or at(clause, 1).text != "\\sim" or not clause[2:]:
            return []
        inner = reader.under(index.name for index in found)
        written = inner.under([clause[0].text]).slot(clause[:1])
        name = written.name if written.op == "variable" else f"{written.name}Drawn"
        found.append(Index(name, written, measure_of(inner, clause[2:], nature="law")))
    return found


def _average(reader: Reader, word: str, nodes: Nodes) -> Term:
    nodes = tidied(nodes)
    parts = separated(with_given(nodes), lambda node: node.kind == "GIVEN")[0]
    if not all(parts):
        raise unclear("this mean lacks its argument", at(nodes, 0))
    if word == "P":
        args = [reader.event(parts[0])]
    elif (
        word == "E"
        and len(halves := split(parts[0], {"COMMA"})) == 2
        and any(node.note == "var" and node.kind == "COMMA" for node in parts[0])
    ):
        args = [reader.term(halves[0]) * call("ind", reader.event(halves[1]))]  # E[X; A]
    else:
        args = [reader.term(item) for item in split(parts[0], {"COMMA"})]
        if len(args) != 1 + (word == "Cov"):
            raise unclear(f"{word} of a list is not read", nodes[0], nodes[-1])
    return call(word, *args, *(_given(reader, part, word) for part in parts[1:]))


def _given(reader: Reader, nodes: Nodes, word: str) -> Term:
    """An event, a sigma-algebra, or some random variables."""
    first = nodes[0]
    if len(nodes) == 1 and first.kind == "NAME" and first.text in FILTRATIONS and (first.children or "_" in first.text):
        return call("group", _filtration(reader, reader.slot(nodes)))
    is_event = holds(nodes, *SIGNS, "REMARK", "BAD") or key(nodes[-1:]) == "^{c}" or first.text.endswith("_bar")
    is_event |= first.text.partition("_")[0] in ("A", "B", "E") and not first.children or first.text == "E_cal"
    is_event |= word == "P" and first.text[0] not in "XYZxyz" and not holds(nodes, "DOTS", "COMMA")
    if is_event:
        if holds(nodes, *SIGNS) and any(not holds(item, *SIGNS, "DOTS") for item in split(nodes, {"COMMA"})):
            raise unclear("a condition on both events and variables is not read", first, nodes[-1])
        return call("group", reader.event(nodes))
    return call("group", *_variables(reader, nodes))


def _filtration(reader: Reader, written: Term) -> Term:
    """A lone sigma-algebra is the first of a filtration of its own."""
    if len(written.args) == 1:
        return written
    if written.args:
        raise Unclear("a sigma-algebra with several indices is not read")
    entry = reader.glossary.entry(written)
    return reader.glossary.term("entry", written.name, [ZERO], entry._replace(template=f"{{{entry.template}}}"))


def _variables(reader: Reader, nodes: Nodes, side_by_side: bool = False) -> list[Term]:
    """A list of them, with X_1, ..., X_n as one tuple. In an entropy, XY is a list too."""
    items = split(nodes, {"COMMA"})
    if side_by_side:
        items = [variable for item in items for variable in _side_by_side(item)]
    if not all(items):
        raise unclear("a variable is missing", at(nodes, 0))
    terms: list[Term | None] = [None if key(item) == "..." else reader.slot(item) for item in items]
    while None in terms:
        place = terms.index(None)
        before = [term for term in terms[:place] if term]
        after = terms[place + 1 :]
        run = run_between(before, [term for term in after[: (after + [None]).index(None)] if term])
        if not run or run.last is None:
            raise unclear("these dots are not read", nodes[0], nodes[-1])
        terms[place - run.before : place + run.after + 1] = [run.bound("tuple")]
    return [term for term in terms if term]


def _side_by_side(nodes: Nodes) -> list[list[Node]]:
    if not all(node.kind in ("DOTS", "SUP") or _is_capital(node) for node in nodes):
        return [list(nodes)]
    starts = [place for place, node in enumerate(nodes) if node.kind != "SUP"]
    return [list(nodes[start:end]) for start, end in zip(starts, [*starts[1:], len(nodes)])] or [[]]


def _is_capital(node: Node) -> bool:
    return node.kind == "NAME" and node.text[0].isupper()


def _entropy(reader: Reader, word: str, inside: Nodes) -> Term | None:
    """H(X | Y = y) and H(p) are left as unknown functions."""
    prose = reader.letters.prose
    if not (prose.says("entrop") or prose.says("mutual information")) or holds(inside, *SIGNS) or not inside:
        return None
    main, *given = separated(with_given(inside), lambda node: node.kind == "GIVEN")[0]
    groups = separated(main, lambda node: node.kind == "COLON" or node.kind == "COMMA" and node.note == "var")[0]
    if len(groups) != (2 if word == "I" else 1) or not all((*groups, *given)):
        return None
    if any(node.text == "{}" for node in inside):  # a whole process
        return None
    letters = [name for group in (*groups, *given) for item in split(group, {"COMMA"}) for name in [letters_in(item)]]
    if any(names and not any(name[0].isupper() for name in names) for names in letters) or not any(letters):
        return None
    nats = call(word, *(call("group", *_variables(reader, group, side_by_side=True)) for group in (*groups, *given)))
    return nats if reader.scope.log_base is E else nats / call("ln", reader.scope.log_base)


def _indicator(reader: Reader, node: Node, below: Nodes, bracket: Node, place: int) -> tuple[Term, int] | None:
    """1{X > 0}, 1_A and 1_A(x). A bold 1 alone, or with a lower-case subscript, is a vector."""
    is_one = node.text in ("indicator", "I_bb", "Ind", "ind") or node.kind == "NUMBER" and node.text == "1"
    if not (is_one or node.text in ("I", "chi")):
        return None
    inside, below = tidied(bracket.children) if is_bracket(bracket) else [], tidied(below)
    stated = below[0].children if len(below) == 1 and is_bracket(below[0]) else below
    if holds(stated, "RELATION", "IN"):
        return call("ind", reader.event(stated)), place
    is_named = is_one and bool(below) and (_is_capital(below[0]) or below[0].kind in ("BRACKET", "BAD"))
    if is_named and len(inside) == 1:
        return call("ind", conjunction(membership(reader.slot(inside), domain_of(reader, below)))), place + 1
    if is_named:
        return call("ind", reader.event(below)), place
    if below or holds(inside, "COLON") or any(part.note == "var" and part.kind == "COMMA" for part in inside):
        return None
    is_set = is_one and node.kind != "NUMBER" and bool(inside) and (bracket.text != "()" or _is_capital(inside[0]))
    if holds(inside, "RELATION", "IN") or is_set:
        return call("ind", reader.event(inside)), place + 1
    return None
