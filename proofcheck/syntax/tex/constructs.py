"""Commands: layout, delimiters, environments, fractions, roots, accents, fonts and symbols."""

import re
from collections.abc import Sequence

from proofcheck.syntax import commands
from proofcheck.syntax.errors import past_limit
from proofcheck.syntax.macros import END, MAX_EXPANSION, RUNAWAY, Token, spell
from proofcheck.syntax.nodes import SPACED, Node
from proofcheck.syntax.symbols import key, marked
from proofcheck.syntax.vocabulary import ALSO_VARIABLES, AVERAGES, FOLLOWS, FUNCTION_NAMES, GREEK_NAMES, SIGNS, WORDS

from .groups import argument, bare_braces
from .lexer import Lexer, sign

_EVALUATING_BAR = "a bar that evaluates a term at a point is not read"


def command(lexer: Lexer, place: Node) -> None:
    name, stream = place.text, lexer.stream
    if name in SIGNS:
        lexer.emit(sign(name, place))
    elif name in commands.SIZES:
        _delimiter(lexer, place)
    elif name in commands.DROPPED:
        _drop(lexer, place)
    elif name in commands.SWITCHES and len(stream.upcoming().text) == 1 and stream.peek().text.isalpha():
        stream.put_back([Token(commands.SWITCHES[name], place.start, place.end)])  # as in x \in \cal X
    elif name in commands.TRANSPARENT:
        for _ in range(commands.TRANSPARENT[name]):
            stream.argument()
        inside = stream.argument()
        braces = [Token(brace, place.start, place.end) for brace in "{}" if spell(inside[:1]) in commands.SWITCHES]
        stream.put_back([*braces[:1], *inside, *braces[1:]])
    elif name == "\\\\":
        _new_row(lexer, place)
    elif name in ("\\eqno", "\\leqno"):  # the rest of the display is its number
        while (
            stream.peek().text not in ("", "\\]", "\\end", "for") and stream.peek().text + stream.peek(1).text != "$$"
        ):
            stream.take()
    elif name in ("\\begin", "\\end"):
        _environment(lexer, place)
    else:
        lexer.emit(*_construct(lexer, place))


def stacked(nodes: list[Node]) -> list[Node]:
    """Apply \\over and \\choose, which take the whole of their group."""
    for index, node in enumerate(nodes):
        if node.kind == "OVER":
            halves = [node.become("ARGUMENT", "", half) for half in (nodes[:index], nodes[index + 1 :])]
            whole = node._replace(start=nodes[0].start, end=nodes[-1].end)
            return [whole.become(*commands.STACKED[node.text], halves)]
    return nodes


def _drop(lexer: Lexer, place: Node) -> None:
    if commands.DROPPED[place.text]:
        lexer.stream.accept("*")
        lexer.stream.optional()
    for _ in range(commands.DROPPED[place.text]):
        hidden = lexer.stream.argument()
        is_shown = lexer.typed and place.text in ("\\tag", "\\intertext", "\\shortintertext", "\\footnote")
        if is_shown and any(SIGNS.get(token.text, ("",))[0] in ("RELATION", "IN") for token in hidden):
            lexer.emit(place.refused("this note may restrict the statement; write its conditions after 'for'"))
    if place.text in commands.LEAVES:
        lexer.emit(place.become(commands.LEAVES[place.text], " "))


def _new_row(lexer: Lexer, place: Node) -> None:
    stream = lexer.stream
    if stream.peek().text == "*":
        stream.take()
    if stream.peek().text == "[" and any(unit in spell(stream.rest[-7:]) for unit in commands.UNITS):
        stream.optional()
    lexer.emit(place.become("ROW", "\\\\", note="one formula" * lexer.one_formula))


def _construct(lexer: Lexer, place: Node) -> Sequence[Node]:
    name = place.text
    if name in ("\\over", "\\choose"):
        return [place.become("OVER", name)]
    if name in commands.STACKED:
        halves = [argument(lexer, place, last=False), argument(lexer, place)]
        return [place._replace(end=halves[1].end).become(*commands.STACKED[name], halves)]
    if name == "\\sqrt":
        degree = lexer.group(lexer.stream.optional() or [Token("2", place.start, place.end)])
        body = argument(lexer, place)
        return [body.become("ROOT", "sqrt", [place.become("ARGUMENT", "", degree), body])]
    if name in commands.DECORATIONS:
        return [_decorated(lexer, place)]
    if name in commands.UPRIGHT or name in commands.TEXT:
        return _upright(lexer, place)
    if name in ("\\underbrace", "\\overbrace", "\\underbracket", "\\overbracket"):
        tokens = lexer.stream.argument()
        while lexer.stream.accept("_") or lexer.stream.accept("^"):
            argument(lexer, place)
        bare_braces(lexer, place, tokens)
        return []
    if name in ("\\stackrel", "\\overset", "\\underset"):
        return _annotated(lexer, place)
    if name == "\\xrightarrow":
        lexer.stream.optional(), lexer.stream.argument()
        return [sign("\\to", place)]
    if name == "\\not":
        negated = spell(lexer.stream.argument())
        if negated == "\\in":
            return [sign("\\notin", place)]
        return [sign("!=", place) if negated == "=" else sign("\\nleq", place)._replace(text=name + negated)]
    symbol = _symbol(place)
    return _with_arguments(lexer, symbol) if symbol.kind == "BAD" else [symbol]


def _with_arguments(lexer: Lexer, macro: Node) -> list[Node]:
    """What an unknown macro does with its arguments is unknown, so no relation in them is a claim."""
    nodes = [macro]
    while lexer.stream.peek().text == "{":
        inside = lexer.group(lexer.stream.argument())
        nodes += [
            node.become("VAGUE", node.text, note=macro.note) if node.kind == "RELATION" else node for node in inside
        ]
        nodes.append(macro._replace(start=nodes[-1].end, end=nodes[-1].end + 1))
    return nodes


def _delimiter(lexer: Lexer, place: Node) -> None:
    """Sizes are dropped, but \\left and \\right say which way a bar faces."""
    stream, side = lexer.stream, commands.SIZES[place.text]
    kind, text, _ = SIGNS.get(stream.upcoming().text, ("", "", ""))
    partner, opened_at = lexer.lefts.pop() if place.text.endswith("right") and lexer.lefts else ("", 0)
    if place.text.endswith("left"):
        lexer.lefts.append((text, len(lexer.out)))
    # Inside other brackets, a bar whose partner is invisible is the "given" of E[Z | G], and no absolute value.
    if kind == "PERIOD":
        stream.take()
        if partner == "|" and _is_enclosed(lexer.out[:opened_at], "([{"):
            lexer.out[opened_at] = lexer.out[opened_at]._replace(kind="BAR")
    elif text == "{" and not lexer.out and "\\begin" in (stream.peek(1).text, stream.peek(2).text):
        stream.take()  # a tall brace beside several rows
    elif partner == "." and kind == "BAR" and not _is_enclosed(lexer.out, text):
        bar = place._replace(end=stream.take().end).become("BAR", text)
        lexer.emit(bar.refused(_EVALUATING_BAR) if stream.peek().text == "_" else bar)
    elif side == "CLOSE" and text == "|" and stream.peek(1).text == "_" and not _is_enclosed(lexer.out, text):
        lexer.emit(place._replace(end=stream.take().end).become("BAD", text, note=_EVALUATING_BAR))
    elif side and (kind == "BAR" or text in ("<", ">")):
        lexer.emit(place._replace(end=stream.take().end).become(side, {"<": "⟨", ">": "⟩"}.get(text, text)))


def _is_enclosed(before: Sequence[Node], openers: str) -> bool:
    """Whether the innermost bracket that is still open is one of these."""
    depth = 0
    for node in reversed(before):
        depth += (node.kind == "CLOSE") - (node.kind == "OPEN")
        if depth < 0:
            return node.text in openers
    return False


def _environment(lexer: Lexer, place: Node) -> None:
    stream = lexer.stream
    name = spell(stream.argument()).rstrip("*")
    lexer.one_formula |= name.startswith("multline")
    stands_alone = name.endswith("cases") and not lexer.out
    is_alignment = name in commands.ALIGNMENTS and (name != "array" or lexer.last.kind != "OPEN")  # or else a matrix
    if place.text == "\\end" or name in commands.DISPLAYS or is_alignment or stands_alone:
        if place.text == "\\begin":
            if spell(stream.rest[-3:]) in ("]t[", "]b[", "]c["):
                stream.optional()
            if name in commands.WITH_COLUMNS:
                stream.argument()
        return
    depth, inside = 1, []
    while depth and (token := stream.take()) is not END:
        depth += (token.text == "\\begin") - (token.text == "\\end")
        inside.append(token)
    place = place._replace(end=max(token.end + 1 for token in [token, *stream.argument()]))
    if lexer.last.text == "{" and spell(stream.rest[:-5:-1]).replace(" ", "").startswith("\\right."):
        lexer.out.pop()  # the tall brace of a list of cases
    lexer.emit(
        place.become(
            "BAD",
            f"\\{name} {' '.join(token.text for token in inside if token.text != ' ')}",
            note=f"the environment '{name}' is not read",
        )
    )


def _decorated(lexer: Lexer, place: Node) -> Node:
    taken, mark = argument(lexer, place), commands.DECORATIONS[place.text]
    inside = taken.children
    if mark in ("bb", "bf") and key(inside) == "1":
        return taken.become("NAME", "indicator")
    if len(inside) == 1 and inside[0].kind in ("NAME", "OPERATOR"):
        symbol = marked(inside[0], mark)._replace(start=taken.start, end=taken.end, gap=place.gap)
        symbol = symbol._replace(note="var") if place.text == "\\mathscr" else symbol  # it is not \mathcal's letter
        return symbol._replace(kind="OPERATOR") if symbol.text in AVERAGES else symbol
    if key(inside).isalpha() and key(inside).isascii():
        return taken.become("NAME", f"{key(inside)}_{mark}")
    return taken.become("BAD", place.text, inside, f"'{place.text}' is read only on a single symbol")


def _upright(lexer: Lexer, place: Node) -> list[Node]:
    """A function, a name of several letters, or words."""
    lexer.stream.accept("*")
    tokens = lexer.stream.argument()
    place = place._replace(end=max(place.end, tokens[-1].end + 1)) if tokens else place
    word = "".join([token.text for token in tokens if token.text != "\\,"]).replace("\\_", "_")
    is_name = re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", word) and "_" not in [token.text for token in tokens]
    is_operator = place.text == "\\operatorname"
    if is_name and place.text == "\\mathit":
        return [place.become("NAME", word, note="whole")]
    if word in FUNCTION_NAMES or word in ALSO_VARIABLES and is_operator:
        return [place.become("FUNCTION", FUNCTION_NAMES.get(word, word))]
    if is_name and word not in WORDS:
        if word == "inf":  # a variable of that name would be taken for infinity
            return [place.become("OPERATOR", word)]
        return [place.become("OPERATOR" if is_operator and word != "e" else "NAME", word, note="upright")]
    inner = lexer.within(tokens)
    inner.in_text = inner.prose = place.text in commands.TEXT or word.strip() in WORDS
    inner.gap = SPACED
    inside = lexer.read(inner)
    if is_operator and [node.kind for node in inside] != ["FUNCTION"]:
        return [place.become("OPERATOR", key(inside))]
    return inside


def _annotated(lexer: Lexer, place: Node) -> Sequence[Node]:
    note, base = argument(lexer, place), argument(lexer, place).children
    kinds, remark = [node.kind for node in base], key(note.children).lower().strip(".")
    if kinds == ["RELATION"] and remark in commands.IN_LAW:
        return [base[0].become("VAGUE", f"{remark}{base[0].text}", note="the sign compares distributions")]
    if key(base) in FOLLOWS and remark:  # what is written over a tilde may say that the variables are independent
        return [base[0]._replace(text="iid~" if remark.replace(".", "") in ("iid", "ind") else f"{remark}\\sim?")]
    if kinds == ["RELATION"] and not lexer.typed and remark in commands.NO_CLAIM:
        return [base[0].become("VAGUE", base[0].text, note="the sign is marked as a definition or a question")]
    if kinds in (["FUNCTION"], ["OPERATOR"], ["BIG_SUM"]) and place.text == "\\underset":
        return [*base, note._replace(kind="SUB", text="_")]
    if kinds == ["NAME"] and note.children:
        return [place.become("BAD", place.text, [note, *base], "this may be an accent or a remark")]
    return base


def _symbol(place: Node) -> Node:
    name = place.text[1:]
    if name in GREEK_NAMES or name == "varpi":
        return place.become("NAME", name)
    if name.startswith("var") and name[3:] in GREEK_NAMES:  # a paper may use both phis, but has just one epsilon
        return place.become("NAME", name[3:], note="" if name == "varepsilon" else "var")
    if name in FUNCTION_NAMES and name not in ("abs", "floor", "ceil", "kl"):
        return place.become("FUNCTION", FUNCTION_NAMES[name])
    if place.text in commands.OPERATORS:
        return place.become("OPERATOR", name)
    if name in ("because", "therefore"):
        return place.become("REMARK", name)
    if place.text == RUNAWAY:
        return place.refused(past_limit("the number of tokens that this macro makes", MAX_EXPANSION))
    return place.refused(f"the macro {place.text} is not defined, or is not read")
