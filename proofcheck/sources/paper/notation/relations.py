"""Relations, memberships and quantifiers: the conditions of a link, and the events of a probability."""

from collections.abc import Sequence

from proofcheck.kernel.language.conditions import conjunction, inside, provided
from proofcheck.kernel.language.terms import LINE, MINUS_OO, OO, TWO, Term, bind, call, links, relation, variable
from proofcheck.sources.symbols import replaced
from proofcheck.syntax.nodes import Node, at, error, split
from proofcheck.syntax.pieces import holds
from proofcheck.syntax.symbols import key
from proofcheck.syntax.vocabulary import ARROWS, set_of

from .convexity import MATRIX_ORDERS, STRICT_ORDERS, matrix_order, subgradient
from .dependence import depending_on
from .dots import run_between
from .glossary import Entry
from .reader import Reader
from .runs import SIGNS, Nodes, Unclear, is_bracket, paired, refusal, scripts_at, separated, tidied, unclear
from .sets import INTEGERS, Index, domain_of, end_of, indices_of

DEFINED_AS = set_of(r":= =: ≔ ≜ \coloneqq \coloneq \eqqcolon \triangleq \doteq ==")
_OR = set_of(r"\cup ∪ or \lor")
_AND = set_of(r"\cap ∩ and ,")
_BUT_NOT = set_of(r"\setminus \backslash \smallsetminus")
_QUANTIFIERS = {"\\exists": "exists", "∃": "exists", "exists": "exists", "forall": "all"}
_UNIONS = {"\\bigcup": "exists", "\\cup": "exists", "\\bigcap": "all", "\\cap": "all"}
_LAWS = {"Bernoulli": "Bernoulli Ber Bern", "Binomial": "Binomial Bin Binom", "Poisson": "Poisson Poi Pois"}
_ARITIES = {"Bernoulli": 1, "Binomial": 2, "Poisson": 1}


def conditions_of(reader: Reader, nodes: Nodes) -> list[Term]:
    """All that a formula states. What `for all` or `if` adds to it restricts it."""
    nodes = [node for node in nodes if node.kind != "FILLER"]
    if at(nodes, 0).kind == "FOR":
        ends = [place for place, node in enumerate(nodes) if node.kind in ("COLON", "QUAD", "COMMA")]
        is_a_list = bool(ends) and nodes[ends[-1]].kind == "COMMA" and not holds(nodes[: ends[-1]], *SIGNS)
        if not ends or is_a_list or not holds(nodes[ends[-1] :], "RELATION"):
            return conditions_of(reader, nodes[1:])
        nodes = [*nodes[ends[-1] + 1 :], *nodes[: ends[-1]]]
    claim, *restrictions = split(nodes, {"FOR"})
    found = [condition for clause in _clauses(claim) for condition in _clause(reader, clause)]
    for restriction in restrictions:
        guards = conditions_of(reader, restriction) if holds(restriction, *SIGNS, "QUALITY") else []
        found = [provided(guards, condition) for condition in found]
    return found


def _clauses(nodes: Nodes) -> list[list[Node]]:
    """`a, b > 0, t = 1, ..., T` is two."""
    joins = {place for place, node in enumerate(nodes) if node.kind == "LATTICE" and node.text == "min"}
    joins = {place for place in joins if holds(nodes[:place], *SIGNS) and holds(nodes[place:], *SIGNS)}
    nodes = [node.become("AND", "and") if place in joins else node for place, node in enumerate(nodes)]
    pieces = [piece for piece in map(tidied, split(nodes, {"COMMA", "AND", "QUAD"})) if piece]
    clauses: list[list[Node]] = []
    for place, piece in enumerate(pieces):
        last = clauses[-1] if clauses else []
        waits = bool(last) and not holds(last, *SIGNS, "QUALITY")
        ends_a_list = bool(last) and not holds(piece, *SIGNS, "QUALITY") and not _starts_a_list(last, pieces[place:])
        if waits or ends_a_list or last and _is_between(last, piece):
            last += [piece[0].become("COMMA", ","), *piece]
        else:
            clauses.append(list(piece))
    return clauses


def _starts_a_list(before: Nodes, pieces: Sequence[Nodes]) -> bool:
    is_name = pieces[0][0].kind == "NAME" and before[-1].kind != "DOTS" and before[0].kind != "NUMBER"
    return is_name and any(holds(piece, *SIGNS, "QUALITY") for piece in pieces)


def _is_between(before: Nodes, piece: Nodes) -> bool:
    """As in 0 < p, q < 1."""
    signs = [node.text for node in (*before, *piece) if node.kind in SIGNS]
    is_bounded = before[0].kind == "NUMBER" and before[-1].kind == piece[0].kind == "NAME"
    return is_bounded and len(signs) == 2 and set(signs) <= {"<", "<="} and at(piece, 1).kind == "RELATION"


def _clause(reader: Reader, nodes: Nodes) -> list[Term]:
    if holds(nodes, "QUALITY"):
        return _with_qualities(reader, nodes)
    sides, signs = separated(nodes, lambda node: node.kind in SIGNS)
    if not signs or not all(sides):
        raise refusal(next((node for node in nodes if node.kind in ("BAD", "LOGIC", "REMARK")), at(nodes, 0)))
    if sum(sign.kind == "IN" for sign in signs) > 1:
        raise unclear("it is unclear where this set ends", signs[0])
    if key(signs) == "==" and holds(sides[1], "DOTS") and holds(sides[1], "COMMA"):
        signs, sides = [signs[0].become("IN", "in")], [sides[0], [signs[0].become("BRACKET", "{}", sides[1])]]
    found: list[Term] = []
    for left, sign, right in zip(sides, signs, sides[1:]):
        rights = [right] if sign.kind == "IN" else split(right, {"COMMA"})
        if rights[1:] and not all(at(item, 0).kind == "NAME" for item in rights):
            raise error("a list of values is not read here", right[0], right[-1])
        found += [it for one in split(left, {"COMMA"}) for other in rights for it in _related(reader, one, sign, other)]
    is_chain = len(found) == len(signs) > 1 and all(term.op == "chain" and len(term.args) == 2 for term in found)
    if is_chain and all(one.right is other.left for one, other in zip(found, found[1:])):
        return [Term("chain", (found[0].left, *(it.right for it in found)), tuple(it.sign for it in found))]
    return found


def _with_qualities(reader: Reader, nodes: Nodes) -> list[Term]:
    """As in `integers n >= 1`, or `x positive`."""
    words = {node.text.rstrip("s") for node in nodes if node.kind == "QUALITY"}
    rest = [node for node in nodes if node.kind != "QUALITY"]
    found = _clause(reader, rest) if holds(rest, *SIGNS) else []
    sides = split(rest, SIGNS)
    subjects = next((side for side in sides if at(side, 0).kind == "NAME"), sides[0])
    for subject in map(reader.term, split(subjects, {"COMMA"})):
        found += [call("integer", subject)] * bool(words & {"integer", "natural"})
        signs = {"positive": ">", "nonnegative": ">=", "natural": ">=", "negative": "<"}
        found += [relation(subject, sign, 0) for word, sign in signs.items() if word in words]
    return found


def _related(reader: Reader, left: Nodes, sign: Node, right: Nodes) -> list[Term]:
    if sign.kind == "IN" and at(right, 0).text == "dom":  # every function is read as defined everywhere
        return []
    if sign.kind == "IN" and (supporting := subgradient(reader, left, right)):
        return [supporting]
    if order := (MATRIX_ORDERS | STRICT_ORDERS).get(sign.text):
        return [matrix_order(reader, reader.term(left), order, reader.term(right), sign)]
    if sign.kind == "IN":
        return membership(reader.slot(left), domain_of(reader, right))
    if sign.text == "\\notin":
        return [call("not", call("member", reader.slot(left), domain_of(reader, right)))]
    if sign.text in ARROWS and len(left) == 1:
        return [call("tends", reader.term(left), call("towards", end_of(reader, right)))]
    if sign.text == "\\sim" and (law := _law(reader, right)):
        return [call("distributed", reader.term(left), law)]
    if sign.kind == "VAGUE" and sign.text not in DEFINED_AS:
        raise unclear(sign.note, sign)
    one, other = end_of(reader, left), end_of(reader, right)
    if sign.text in ("<", "<=") and (one is MINUS_OO or other is OO):
        return []
    if {one, other} & {OO, MINUS_OO}:
        raise unclear("infinity is no real number", sign)
    return [relation(one, "==" if sign.kind == "VAGUE" else sign.text, other)]


def membership(element: Term, domain: Term) -> list[Term]:
    if domain is INTEGERS:
        return [call("integer", element)]
    if domain.op in ("range", "interval") and not {OO, MINUS_OO} & set(domain.args):
        signs = domain.signs if domain.op == "interval" else ("<=", "<=")
        bounds = Term("chain", (domain.lower, element, domain.upper), signs)
        return [bounds] if domain.op == "interval" else [call("integer", element), bounds]
    if domain.op == "onwards":
        return [call("integer", element), relation(element, ">=", domain.lower)]
    if domain.op == "interval" and domain.lower is not MINUS_OO:
        return [relation(element, domain.signs[0].replace("<", ">"), domain.lower)]
    return [] if domain is LINE else inside(element, domain)


def _law(reader: Reader, nodes: Nodes) -> Term | None:
    if len(nodes) != 2 or not is_bracket(nodes[1]):
        return None
    name, parameters = nodes[0].text, [reader.term(item) for item in split(nodes[1].children, {"COMMA"})]
    if name in ("N", "N_cal") and len(parameters) == 2:  # any other second parameter may be the standard deviation
        is_variance = key(nodes[1].children[-1:]) == "1" or parameters[1].op == "pow" and parameters[1].right is TWO
        return call("Normal", *parameters) if is_variance else None
    law = next((law for law, names in _LAWS.items() if name in names.split()), None)
    return call(law, *parameters) if law and len(parameters) == _ARITIES[law] else None


def event_of(reader: Reader, nodes: Nodes) -> Term:
    """An event that is not understood is one unknown event."""
    nodes = tidied(nodes)
    if not nodes:
        raise Unclear("an event is missing")
    try:
        return _event(reader, paired(nodes))
    except Unclear:
        return call("occurs", reader.atom(nodes))


def _event(reader: Reader, nodes: Nodes) -> Term:
    first = nodes[0]
    if first.text in _QUANTIFIERS:
        return _quantified_first(reader, nodes)
    if first.text in _UNIONS and at(nodes, 1).kind == "SUB":
        below, above, place = scripts_at(nodes, 1)
        if not any(node.text in _OR | _AND for node in nodes[place:]):
            return _quantified(reader, _UNIONS[first.text], indices_of(reader, below, above), nodes[place:])
    if holds(nodes[1:], "FOR"):
        return _quantified_last(reader, nodes)
    if joined := _joined(reader, nodes):
        return joined
    if holds(nodes, *SIGNS):
        return conjunction(link for condition in _clause(reader, nodes) for link in links(condition))
    if first.text in ("\\neg", "\\lnot", "not") and nodes[1:]:
        return call("not", event_of(reader, nodes[1:]))
    if nodes[1:] and key(nodes[-1:]) in ("^{c}", "^{C}", "^{\\complement}"):
        return call("not", event_of(reader, nodes[:-1]))
    return _single(reader, nodes)


def _joined(reader: Reader, nodes: Nodes) -> Term | None:
    """Events with one connective between them. In X in A \\cup B, it joins sets."""
    joints = {"or": _OR, "and": _AND, "but": _BUT_NOT}
    if sum(node.kind in SIGNS for node in nodes) > 1 and holds(nodes, "LATTICE"):
        raise unclear("this may join events or numbers", nodes[0], nodes[-1])
    used = [op for op, signs in joints.items() if any(node.text in signs for node in nodes)]
    if not used or holds(nodes, "IN") and sum(node.kind in SIGNS for node in nodes) == 1:
        return None
    parts = separated(nodes, lambda node: node.text in joints[used[0]])[0]
    is_list = any(len(part) == 1 and part[0].text[:1].islower() for part in parts)  # as in x, y > 0
    if used[1:] or is_list and holds(nodes, *SIGNS):
        raise unclear("it is unclear how these events are grouped", nodes[0], nodes[-1])
    if any(key(part) == "..." for part in parts):
        return _with_dots(reader, used[0], parts)
    events = [event_of(reader, part) for part in parts]
    if used == ["but"]:
        return call("and", events[0], *(call("not", event) for event in events[1:]))
    return call(used[0], *events)


def _with_dots(reader: Reader, op: str, parts: Sequence[Nodes]) -> Term:
    place = [key(part) for part in parts].index("...")
    before, after = ([call("ind", event_of(reader, it)) for it in side] for side in (parts[:place], parts[place + 1 :]))
    run = run_between(before, after)
    if op == "but" or not run or run.before + run.after < len(parts) - 1:
        raise unclear("these dots are not read", parts[place][0])
    whole = run.bound("sum")
    return bind("exists" if op == "or" else "all", whole.index, whole.domain, whole.body.argument)


def _single(reader: Reader, nodes: Nodes) -> Term:
    first = nodes[0]
    if len(nodes) == 1 and is_bracket(first):
        return event_of(reader, first.children)
    if len(nodes) == 1 and first.kind == "BAD" and first.text in ("\\overline", "\\bar"):
        return call("not", event_of(reader, first.children))
    if len(nodes) == 1 and first.kind == "NAME" and first.text.endswith("_bar") and first.text[0].isupper():
        return call("not", _single(reader, [first._replace(text=first.text.removesuffix("_bar"))]))
    if holds(nodes, "REMARK", "FILLER", "COLON", "LOGIC"):
        raise unclear("words are not read", first, nodes[-1])
    named = reader.slot(nodes)
    is_named = named.op in ("variable", "entry", "apply") and first.text not in reader.bound
    if not is_named or first.text[0].islower() and first.note != "upright":  # a point, as in Pr[x]
        named = reader.glossary.term("entry", "hit", [named], Entry("{#}"))
    elif named.op == "apply":
        named = reader.glossary.term("entry", named.name, named.args, reader.glossary.entry(named))
    return call("occurs", named)


def _quantified_first(reader: Reader, nodes: Nodes) -> Term:
    """\\exists i <= n : c"""
    ends = [place for place, node in enumerate(nodes) if node.kind in ("COLON", "FOR") and place]
    ends = ends or [place for place, node in enumerate(nodes) if node.kind == "COMMA"][-1:]
    if not ends:
        raise unclear("it is unclear where this range ends", nodes[0])
    rest = [node for node in nodes[ends[0] + 1 :] if node.kind != "FILLER"]
    found = indices_of(reader, nodes[1 : ends[0]], (), are_whole=False)
    return _quantified(reader, _QUANTIFIERS[nodes[0].text], found, rest)


def _quantified_last(reader: Reader, nodes: Nodes) -> Term:
    """c for all i <= n, or c for some i <= n"""
    place = next(place for place, node in enumerate(nodes) if node.kind == "FOR" and place)
    words = (nodes[place].text, at(nodes, place + 1).text)
    is_some = words == ("for", "some")
    if not (is_some or words[0] == "forall" or words[0] == "for" and words[1] in ("all", "every", "each")):
        raise unclear("these words are not read", nodes[place])
    rest = [node for node in nodes[place + 1 + is_some :] if node.kind != "FILLER"]
    return _quantified(reader, "exists" if is_some else "all", indices_of(reader, rest, (), False), nodes[:place])


def _quantified(reader: Reader, op: str, found: Sequence[Index], nodes: Nodes) -> Term:
    body = event_of(reader.under(index.name for index in found), nodes)
    body = replaced(body, {index.written: variable(index.name) for index in found})
    for index in reversed(found):
        body = bind(op, index.name, index.domain, depending_on(reader.glossary, body, index.name, index.written))
    return body
