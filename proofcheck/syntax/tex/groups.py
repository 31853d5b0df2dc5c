"""Arguments, scripts and bare braces."""

import re
from collections.abc import Sequence

from proofcheck.syntax import commands
from proofcheck.syntax.macros import Token, spell
from proofcheck.syntax.nodes import Node
from proofcheck.syntax.symbols import LAYOUT
from proofcheck.syntax.vocabulary import FUNCTION_NAMES, GREEK_NAMES, SIGNS, WORDS

from .lexer import Lexer
from .runs import is_wordy

_OUTSIDE_A_SUM = {"", "RELATION", "VAGUE", "PLUS", "OPEN", "CLOSE", "COMMA", "PERIOD", "FOR", "AND", *LAYOUT}


def argument(lexer: Lexer, command: Node, last: bool = True) -> Node:
    """One token or group, as TeX takes it. If it is refused, the reason is its note."""
    stream = lexer.stream
    first = stream.upcoming()
    tokens = stream.argument()
    if first.text != "{":
        for _ in range(commands.ARGUMENTS.get(first.text, 0)):
            tokens += [first._replace(text="{"), *stream.argument(), first._replace(text="}")]
    place = command._replace(end=max(command.end, tokens[-1].end + (first.text == "{"))) if tokens else command
    following = stream.peek().text + stream.peek(1).text
    if first.text != "{" and (not tokens or SIGNS.get(first.text, ("",))[0] == "RELATION"):
        reason = f"'{command.text}' lacks an argument"
    elif last and first.text.isdigit() and re.match(r"\.?[0-9]", following):
        reason = f"TeX gives '{command.text}' only the digit {tokens[0].text}; put the whole number in braces"
    elif first.text in ("(", "\\left") or first.text == "-" and re.match(r"[\w\\]", following):
        reason = f"TeX gives '{command.text}' only the '{first.text}'; use braces"
    elif lexer.typed and last and _is_meant_whole(first.text):
        reason = f"TeX gives '{command.text}' only the '{first.text[0]}' of '{first.text}'; use braces"
    else:
        return place.become("ARGUMENT", "", lexer.group(tokens))
    if not first.text.isdigit():
        stream.put_back(tokens)
    return place.become("ARGUMENT", "", [place.refused(reason)], reason)


def _is_meant_whole(run: str) -> bool:
    """As in x_max, a_ij and e^pi."""
    return run in FUNCTION_NAMES or run in GREEK_NAMES or len(run) > 1 and run in ("ijk", "ij", "ji", "jk", "ik")


def script(lexer: Lexer, place: Node) -> None:
    stream = lexer.stream
    if place.text == "_" and stream.upcoming().text == "{" and is_wordy(stream.peek(1).text):
        brace, word = stream.take(), stream.take()  # a label such as x_{min}, which subscripts.py puts together again
        stream.put_back([brace, *(word._replace(text=letter) for letter in word.text)])
    taken = argument(lexer, place)
    if taken.note:
        lexer.emit(*taken.children)
    elif taken.children:
        lexer.emit(taken._replace(kind="SUP" if place.text == "^" else "SUB", text=place.text))


def bare_braces(lexer: Lexer, place: Node, tokens: list[Token]) -> None:
    """They print as nothing. Refuse them where reading them as brackets would give something else."""
    if tokens and tokens[0].text in commands.SWITCHES:  # {\rm e} is \mathrm{e}
        command, rest = tokens[0], tokens[1 + (spell(tokens[1:2]) == "") :]
        braces = [command._replace(text=text) for text in (commands.SWITCHES[command.text], "{", "}")]
        tokens = [*braces[:2], *rest, braces[2]]
    inside = lexer.group(tokens)
    close = Node("CLOSE", "}", tokens[-1].end, tokens[-1].end + 1) if tokens else place
    following = lexer.stream.peek(lexer.stream.peek().text == " ").text
    outer = [node.kind for node in _outermost(inside)]
    if outer.count("BAR") == 2 and outer[0] == outer[-1] == "BAR":  # the bars are brackets enough
        outer = ["OPEN"]
    scripted = following in ("^", "!") and len(outer) > 1
    is_argument = lexer.last.kind == "FUNCTION" and (outer[:1] == ["MINUS"] or "COMMA" in outer)
    is_set = lexer.last.kind == "IN" and {"COMMA", "DOTS"} & set(outer)
    if is_set or is_argument or scripted and outer[1:] == ["SUP"]:
        inside = [place.become("OPEN", "{"), *inside, close]
    elif scripted and not _is_call(inside, outer) or _hides_scope(lexer, outer, following):
        reason = "braces print as nothing, so they may or may not be meant as brackets; write ( )"
        inside = [place._replace(end=close.end).become("BAD", "{}", inside, reason)]
    if inside:
        lexer.emit(inside[0]._replace(gap=place.gap), *inside[1:])


def _is_call(inside: Sequence[Node], outer: Sequence[str]) -> bool:
    """Whether this is a function and its arguments, as {dist(a, b)} is and {a(b + c)} may not be."""
    if [kind for kind in outer[1:] if kind not in ("SUB", "SUP")] != ["OPEN"]:
        return outer[0] == "FUNCTION"
    is_name = outer[0] == "NAME" and (inside[0].note == "upright" or len(inside) == 4)
    return is_name or outer[0] in ("FUNCTION", "OPERATOR") or any(node.kind == "COMMA" for node in inside)


def _hides_scope(lexer: Lexer, outer: list[str], following: str) -> bool:
    after = SIGNS.get(following, ("NAME",))[0]
    ends = following in commands.ENDINGS or after in _OUTSIDE_A_SUM - {"OPEN"} or after == "MINUS"
    if {"PLUS", "MINUS"} & set(outer[1:]) and "RELATION" not in outer:
        return lexer.last.kind not in _OUTSIDE_A_SUM - {"CLOSE"} or not ends
    before = next((node.kind for node in reversed(lexer.out[-3:]) if node.kind not in ("SUB", "SUP")), "")
    if before != "FUNCTION":
        return before == "SLASH" and not {"TIMES", "SLASH"}.isdisjoint(outer)
    letter_follows = following.isalnum() and following not in WORDS or following[1:] in GREEK_NAMES
    if outer[:1] in (["NAME"], ["NUMBER"]) and letter_follows:
        return True
    operand = outer[outer[:1] == ["FUNCTION"] :]
    return len(operand) > 1 and not set(operand) <= {"NAME", "NUMBER", "SUP", "BANG", "SLASH", "BAR"}


def _outermost(nodes: Sequence[Node]) -> list[Node]:
    """The tokens outside brackets, with each bracket standing as its opener."""
    depth, outer = 0, []
    for node in nodes:
        if not depth and node.kind not in LAYOUT:
            outer.append(node)
        depth += (node.kind == "OPEN") - (node.kind == "CLOSE")
    return outer
