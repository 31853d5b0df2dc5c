"""Sums, products, extrema, limits and integrals: how far each reaches, and what depends on its index."""

import re
from collections.abc import Sequence

from proofcheck.kernel.language.terms import (
    LINE,
    MINUS_OO,
    ONE,
    OO,
    Term,
    bind,
    call,
    interval,
    substitute,
    subterms,
    total,
    variable,
)
from proofcheck.sources.symbols import replaced
from proofcheck.syntax import ReadError
from proofcheck.syntax.nodes import Node, at, descend, error, split
from proofcheck.syntax.pieces import holds
from proofcheck.syntax.symbols import key
from proofcheck.syntax.vocabulary import ARROWS, set_of

from .dependence import MOMENTS, OUTCOME, depending_on, with_hidden_index, with_index
from .glossary import Entry
from .reader import Reader
from .runs import Nodes, end_of_summand, is_bracket, letters_in, scripts_at, separated, tidied, unclear
from .sets import Index, domain_of, end_of, indices_of, is_unstated

EXTREMA = {"max": "maximum", "min": "minimum", "sup": "sup", "inf": "inf"}
_OVER_ANY_DOMAIN = {"max": "sup", "min": "inf"}
_COUNTERS = set_of("i j k l m n t a s h ell")
_MEASURES = set_of("mu nu pi rho P Q P_bb Q_bb F Pr P_bf")
_INFINITE = set_of("N_bb Z_bb Q_bb R_bb N_bf Z_bf N_bb_star Z_bb_star")
_INDEX_LEFT_OUT = re.compile(
    r"_\w\$ for (?:short|brevity)|(?:drop|omit|suppress)\w* (?:\w+ ){0,2}(?:index|indices|subscript|dependence on)"
    r"|\$\\?[A-Za-z]+ ?\$ is the \w+ (?:at|in) (?:round|time|step) \$"
)
_ONE_SIDED = {"\\downarrow": "from_above", "\\uparrow": "from_below"}


def is_big(nodes: Nodes, place: int) -> bool:
    node = nodes[place]
    if node.kind == "FUNCTION":
        return node.text in EXTREMA and at(nodes, place + 1).kind == "SUB"
    return node.kind == "BIG_SUM" or node.kind == "OPERATOR" and node.text in ("sup", "inf", "lim", "int")


def big_operator_at(reader: Reader, nodes: Nodes, start: int) -> tuple[Term, int]:
    word = nodes[start].text
    below, above, place = scripts_at(nodes, start + 1)
    if place == len(nodes):
        raise error(f"{word} lacks its argument", nodes[start])
    if word == "int":
        return _integral(reader, nodes, below, above, place)
    below = below or _only_subscript(reader, nodes, place, word)
    if word == "sum" and (short := _over_a_list(reader, nodes, tidied(below), place)):
        return short
    if word == "lim":
        found = [_approach(reader, tidied(below), nodes[start])]
    else:
        found = indices_of(reader, below, above, are_whole=word in ("sum", "prod"))
    inner = reader.under(name for index in found for name in (index.name, index.written.name))
    end = _reach(reader, nodes, place, found, word)
    body = inner.term(nodes[place:end])
    if word == "prod" and (last := _last_factor(nodes, place, end)) > place and not _has_index(nodes[last:end], found):
        raise unclear("it is unclear where the product ends", nodes[start], nodes[end - 1])
    signs = [node.text for node in tidied(below) if node.kind == "RELATION"]
    if word in ("sum", "prod") and not above and signs in (["<"], ["<="]) and _start_matters(found[0], body, word):
        raise unclear(f"it is unclear whether this {word} starts at 0 or at 1", nodes[start], nodes[end - 1])
    return bound(reader, word, found, body), end


def _start_matters(index: Index, body: Term, word: str) -> bool:
    """Whether a term at 0 would have a value, and change the whole. A family starts wherever its terms do."""
    if index.domain.op != "range" or index.domain.lower is not ONE:
        return False
    own = variable(index.name)

    def vanishes(term: Term) -> bool:
        inner = term.args if term.op == "mul" else term.args[:1] if term.op in ("pow", "sqrt", "div", "neg") else ()
        return term is own or any(map(vanishes, inner))

    for part in subterms(body):
        if part.op in ("entry", "apply") and index.name in part.free:
            return False
        if part.op == "div" and vanishes(part.right) or part.op in ("ln", "log2") and vanishes(part.left):
            return False
    return word == "prod" or not vanishes(body)


def _only_subscript(reader: Reader, nodes: Nodes, start: int, word: str) -> Nodes:
    """The index of a sum that names none, as in \\sum a_i b_i."""
    body = nodes[start : end_of_summand(nodes, start)]
    below = [part for node in descend(body) if node.kind == "SUB" for part in descend(node.children)]
    free = {node.text: node for node in below if node.text in _COUNTERS - reader.bound and not node.children}
    has_other = any(node.kind in ("BIG_SUM", "RELATION") for node in descend(body))
    if len(free) == 1 and not has_other and word in ("sum", "prod"):
        return list(free.values())
    if start + len(body) < len(nodes) and word == "sum":
        raise error("this sum has no index, so it is unclear how far it reaches", nodes[start - 1])
    return ()


def _over_a_list(reader: Reader, nodes: Nodes, below: Nodes, start: int) -> tuple[Term, int] | None:
    """A sum over A in {U, V, W} is written out."""
    if [node.kind for node in below] != ["NAME", "IN", "BRACKET"] or below[2].text != "{}" or below[0].children:
        return None
    items = split(tidied(below[2].children), {"COMMA"})
    if not all(len(item) == 1 and item[0].kind == "NAME" for item in items):
        return None
    found = [Index(below[0].text, variable(below[0].text), LINE)]
    end = _reach(reader, nodes, start, found, "sum")
    body = depending_on(reader.glossary, reader.under([below[0].text]).term(nodes[start:end]), below[0].text)
    return total([substitute(body, {below[0].text: reader.slot(item)}) for item in items]), end


def sequence_at(reader: Reader, nodes: Nodes, start: int) -> tuple[Term, int] | None:
    """(x_i)_{i=1}^n is a tuple."""
    below, above, end = scripts_at(nodes, start + 1)
    if not is_bracket(nodes[start]) or not holds(below, "RELATION", "IN") or holds(nodes[start].children, "COMMA"):
        return None
    found = indices_of(reader, below, above)
    if len(found) != 1 or found[0].domain.op != "range":
        return None
    return bound(reader, "tuple", found, reader.under([found[0].name]).term(nodes[start].children)), end


def _has_index(nodes: Nodes, found: Sequence[Index]) -> bool:
    return not {index.written.name.partition("_")[0] for index in found}.isdisjoint(
        name.partition("_")[0] for name in letters_in(nodes)
    )


def _last_factor(nodes: Nodes, start: int, end: int) -> int:
    """Where it starts. A bracket may be the argument of the letter before it."""
    place = end - 1
    while place > start and (nodes[place].kind in ("SUB", "SUP", "BANG") or is_bracket(nodes[place])):
        place -= 1
    return place


def _reach(reader: Reader, nodes: Nodes, start: int, found: Sequence[Index], word: str) -> int:
    """To the end of its product, and on over each later term that has its index."""
    end = first_end = end_of_summand(nodes, start)
    if word != "sum":
        for place in range(start + 1, end):  # max_i a_i sum_j b_j is a product of the two
            opens = is_big(nodes, place) and not _is_all_operators(nodes[start:place])
            if opens and not _depends(reader, nodes[place:end], found):
                return place - (nodes[place - 1].kind in ("TIMES", "SLASH"))
    place = end
    while place < len(nodes):
        following = end_of_summand(nodes, place + 1)
        if _depends(reader, nodes[place + 1 : following], found):
            end = following
        elif place == first_end and word == "sum" and _is_compared(nodes[start:place], nodes[place:following]):
            end = following
            reader.doubts.append("it is unclear how far the sum reaches")
        place = following
    return end


def _is_all_operators(nodes: Nodes) -> bool:
    return all(node.kind in ("SUB", "SUP", "BIG_SUM", "OPERATOR", "FUNCTION", "FRACTION", "MINUS") for node in nodes)


def _depends(reader: Reader, nodes: Nodes, found: Sequence[Index]) -> bool:
    if not _has_index(nodes, found):
        return False
    try:
        term = reader.term(nodes)
    except ReadError:
        return True
    symbols = [part for part in subterms(term) if part.op in ("entry", "apply", "grad")]
    return any(
        index.name in term.free
        or index.name == "e_own"
        or any(part is index.written or part.name == index.name for part in symbols)
        for index in found
    )


def _is_compared(body: Nodes, following: Nodes) -> bool:
    """As in the sum over t of f(x_t) - f(x^*), which everyone reads as a sum of differences."""
    is_value = len(body) == 2 and len(following) == 3 and is_bracket(body[1]) and is_bracket(following[2])
    return is_value and following[0].kind == "MINUS" and key(body[:1]) == key(following[1:2])


def bound(reader: Reader, word: str, found: Sequence[Index], body: Term) -> Term:
    """The body under one binder for each index."""
    body = replaced(body, {index.written: variable(index.name) for index in found if index.written.op != "variable"})
    for index in reversed(found):
        if index.domain.op not in ("range", "onwards") or index.written.op != "variable":  # t_0 is no part of t
            body = depending_on(reader.glossary, body, index.name, index.written)
        if word in EXTREMA or word == "lim":
            body = _with_hidden_dependence(reader, body, index.name)
        elif reader.letters.prose.passage_has(_INDEX_LEFT_OUT, reader.letters.place):
            body = _all_varying(reader, body, index.name, reader.bound | {it.name for it in found} | index.domain.free)
        body = _binder(reader, word, index, body)
    return body


def _all_varying(reader: Reader, body: Term, index: str, fixed: frozenset[str]) -> Term:
    return with_index(reader.glossary, body, index, lambda it: it.op == "variable" and it.name not in fixed)


def _with_hidden_dependence(reader: Reader, body: Term, index: str) -> Term:
    """In the maximum over P of H(Y), nothing shows what varies with P."""
    if index not in body.free:
        body = with_hidden_index(reader.glossary, body, index, reader.bound)
        return body if index in body.free else _all_varying(reader, body, index, reader.bound)
    if index[0].islower() and index not in ("pi_own", "mu", "nu", "p", "q"):
        return body
    means = [part for part in subterms(body) if part.op in MOMENTS and index not in part.free]
    return replaced(body, {mean: _with_hidden_dependence(reader, mean, index) for mean in means})


def _is_finite(reader: Reader, domain: Term) -> bool:
    """A named set is, unless it is made of all the integers or the text says that it may not be."""
    if domain.op != "space":
        return domain.op == "range"
    if any(part.op in ("space", "variable") and not part.args and part.name in _INFINITE for part in subterms(domain)):
        return False
    names = [part.name for part in subterms(domain) if part.op == "variable"] if domain.name == "set" else [domain.name]
    return not any(map(reader.letters.may_be_infinite, [""] if is_unstated(domain) else names))


def _binder(reader: Reader, word: str, index: Index, body: Term) -> Term:
    domain = base = index.domain
    while base.op == "subset":
        base = base.domain
    if word in EXTREMA:
        if is_unstated(domain) and index.name.removesuffix("_prime") not in _COUNTERS:
            domain = base = LINE
        is_finite = _is_finite(reader, base) and word in _OVER_ANY_DOMAIN
        return bind(EXTREMA[word] if is_finite else _OVER_ANY_DOMAIN.get(word, word), index.name, domain, body)
    if word == "sum" and base.op == "onwards":
        body = body if domain is base else call("ind", call("member", variable(index.name), domain)) * body
        return bind("series", index.name, base, body)
    if word in ("sum", "prod") and not _is_finite(reader, base):
        raise unclear(f"this {word} is over an infinite set", Node("", "", 0, 0))
    return bind("limit" if word == "lim" else word, index.name, domain, body)


def _approach(reader: Reader, below: Nodes, operator: Node) -> Index:
    """n -> oo is the limit of a sequence."""
    if at(below, 0).kind != "NAME" or below[0].children or at(below, 1).text not in ARROWS | _ONE_SIDED.keys():
        raise unclear("this limit is not read", operator)
    name, target, side = below[0].text, list(below[2:]), _ONE_SIDED.get(below[1].text, "towards")
    if target[1:] and key(target[-1:]) in ("^{+}", "^{-}", "+", "-"):
        side = "from_above" if "+" in key([target.pop()]) else "from_below"
    end = end_of(reader, target)
    if end is OO and name in set_of("i j k m n N K T"):
        return Index(name, variable(name), call("onwards", ONE))
    return Index(name, variable(name), call("towards" if end in (OO, MINUS_OO) else side, end))


def _integral(reader: Reader, nodes: Nodes, below: Nodes, above: Nodes, start: int) -> tuple[Term, int]:
    count, nodes = len(nodes), _with_differential_first(nodes, start)
    place = _differential(nodes, start)
    if place is None:
        raise unclear("this integral has no differential that is read", nodes[start - 1])
    measure, end = nodes[place + 1], place + 2
    argument = at(nodes, end) if is_bracket(at(nodes, end)) else None
    end += argument is not None
    inside = list(nodes[start:place]) or [measure.become("NUMBER", "1")]
    sides, signs = separated(tidied(below), lambda node: node.kind == "IN")
    is_named = bool(signs) or len(sides[0]) == 1 and len(sides[0][0].text) == 1 and sides[0][0].text.islower()
    is_named &= not above and sides[0][0].kind == "NAME" if sides[0] else False
    point = (
        sides[0] if is_named else argument.children if argument else [] if _is_measure(measure, above) else [measure]
    )
    if holds(below, "COMMA") or point and (len(point) > 1 or point[0].kind != "NAME" or point[0].children):
        raise unclear("the variable of this integral is not read", nodes[start - 1], nodes[end - 1])
    name = reader.variables([point[0].text])[0].name if point else OUTCOME
    body = depending_on(reader.glossary, reader.under([point[0].text] if point else []).term(inside), name)
    body = with_hidden_index(reader.glossary, body, name, reader.bound)
    region = sides[-1] if signs or not is_named else []
    if point and point[0] is measure and (line := _stretch(reader, region, above)):
        return bind("integral", name, line, body), end
    against = [] if point and point[0] is measure else nodes[place + 1 : end - (not is_named and argument is not None)]
    return bind("integral", name, measure_of(reader, against, _from_to(region, above)), body), end - len(nodes) + count


def _from_to(below: Nodes, above: Nodes) -> Nodes:
    if not (below and above):
        return below or above
    return [below[0].become("BRACKET", "(]", [*below, below[0].become("COMMA", ","), *above])]


def _with_differential_first(nodes: Nodes, start: int) -> Nodes:
    """mu(dx) as d mu(x), if it closes the integral that starts here."""
    for place in range(start + 1, len(nodes) if _differential(nodes, start) is None else 0):
        bracket = nodes[place]
        if is_bracket(bracket) and len(inside := tidied(bracket.children)) == 2 and inside[0].text == "d":
            is_nested = any(node.text == "int" for node in nodes[start:place])
            rest = [inside[0]._replace(note="upright"), nodes[place - 1], bracket._replace(children=inside[1:])]
            return nodes if is_nested else [*nodes[: place - 1], *rest, *nodes[place + 1 :]]
    return nodes


def _is_measure(node: Node, above: Nodes) -> bool:
    return node.kind == "BRACKET" or not above and node.text.partition("_hat")[0] in _MEASURES


def _differential(nodes: Nodes, start: int) -> int | None:
    """The place of the d that closes the integral whose body starts here."""
    depth = 0
    for place in range(start, len(nodes) - 1):
        node, following = nodes[place], nodes[place + 1]
        depth += node.kind == "OPERATOR" and node.text == "int"
        is_d = node.kind == "NAME" and node.text == "d" and not node.children or node.text == "\\partial"
        if is_d and following.kind in ("NAME", "BRACKET", "OPERATOR") and not holds(following.children, "COMMA"):
            after = at(nodes, place + 2 + is_bracket(at(nodes, place + 2)))
            if node.note == "upright" or after.kind not in ("NAME", "BRACKET", "SUP") or after.text == "d":
                if not depth:
                    return place
                depth -= 1
    return None


def _stretch(reader: Reader, below: Nodes, above: Nodes) -> Term | None:
    """The interval that Lebesgue's integral is over, if it is one."""
    if not above:
        whole = domain_of(reader, below) if below else None
        is_interval = whole is not None and whole.op == "interval" and (whole is not LINE or len(below) == 1)
        return whole if is_interval else None
    lower, upper = end_of(reader, below), end_of(reader, above)
    if lower is OO or upper is MINUS_OO:
        return None
    in_order = lower.op == upper.op == "number" and lower.value < upper.value
    return interval(lower, upper) if in_order or lower is MINUS_OO or upper is OO else call("oriented", lower, upper)


def measure_of(reader: Reader, measure: Nodes, region: Nodes = (), nature: str = "measure") -> Term:
    """One family of measures has all those that are named, and Lebesgue's. Each may be restricted to a region."""
    slots = [reader.under(["pi"]).slot(nodes) for nodes in (measure, region) if nodes]
    template = ("#" if measure else "\\mathrm{d}") + "|_{#}" * bool(region)
    stem = (nature if measure else "volume") + "_on" * bool(region)
    return reader.glossary.term("space", stem, slots, Entry(template, nature=nature))


def mean_of_a_map(reader: Reader, measure: Nodes, bracket: Node) -> Term | None:
    """mu[x |-> f] is the integral of f."""
    inside = tidied(bracket.children)
    if at(inside, 1).text != "\\mapsto" or inside[0].kind != "NAME" or inside[0].children or not inside[2:]:
        return None
    name = reader.variables([inside[0].text])[0].name
    body = depending_on(reader.glossary, reader.under([inside[0].text]).term(inside[2:]), name)
    return bind("integral", name, measure_of(reader, measure), body)
