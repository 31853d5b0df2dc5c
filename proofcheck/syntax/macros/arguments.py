"""The parameters of a macro: how \\def and \\NewDocumentCommand declare them, and how a use supplies them."""

from collections.abc import Sequence
from itertools import groupby

from .meanings import Group, Macro, Macros, Parameter
from .tokens import END, Stream, Token, characters, placed, spell

NO_VALUE, TRUE, FALSE = "\\NoValue", "\\BooleanTrue", "\\BooleanFalse"
PLAIN = Parameter("plain")  # one token or group
STAR = Parameter("flag", ("*",))  # whether this token comes next
OPTIONAL = Parameter("optional", ("[", "]"))  # it ends at the first ], where a "nested" one pairs its brackets
BODY = Parameter("body")  # all the rest of the environment
VERBATIM = Parameter("verbatim")  # likewise, up to the first \end of its name
# Besides: "literal", tokens that must follow the name; "until", all before some tokens; "marked", as in ^{...};
# "defaulted", an optional one that also takes its default if it is empty.


class Mismatch(Exception):
    """A use of a macro lacks a delimiter of its definition."""


def from_pattern(pattern: Sequence[Token]) -> tuple[Parameter, ...]:
    """Those of \\def\\name#1,#2\\stop."""
    first, *others = (tuple(part) for is_mark, part in groupby(("", *characters(pattern)), "#".__eq__) if not is_mark)
    parameters = [Parameter("literal", first[1:])] if first[1:] else []
    parameters += [Parameter("until", marks) if marks else PLAIN for marks in (part[1:] for part in others)]
    if pattern and pattern[-1].text == "#" and others:
        parameters[-1] = Parameter("until", ("{",))
    return tuple(parameters)


def from_letters(specification: Sequence[Token]) -> tuple[Parameter, ...] | None:
    """Those of \\NewDocumentCommand, or None if a letter is not known."""
    stream, parameters = Stream(specification), []
    while letter := spell(stream.argument()):
        if letter in ("m", "s", "b"):
            parameters.append({"m": PLAIN, "s": STAR, "b": BODY}[letter])
        elif letter in ("t", "u"):
            parameters.append(Parameter("flag" if letter == "t" else "until", characters(stream.argument())))
        elif letter.lower() in ("o", "g", "d", "r"):
            pair = {"o": "[]", "g": "{}"}.get(letter.lower()) or [spell(stream.argument()) for _ in "()"]
            parameters.append(Parameter("nested", tuple(pair), stream.argument() if letter.isupper() else None))
        elif letter in ("e", "E"):
            marks, defaults = characters(stream.argument()), Stream(stream.argument() if letter == "E" else [])
            parameters += [Parameter("marked", (mark,), defaults.argument() or None) for mark in marks if mark != " "]
        elif letter not in ("+", "!"):
            return None
    return tuple(parameters)


def read_arguments(macro: Macro, use: Token, stream: Stream, macros: Macros) -> list[list[Token]]:
    arguments: list[list[Token]] = []
    for is_marked, group in groupby(macro.parameters, lambda parameter: parameter.kind == "marked"):
        if is_marked:
            arguments += _in_any_order(list(group), use, stream)
            continue
        for parameter in group:
            if parameter.kind == "literal":
                _match(parameter.marks, stream)
            elif parameter.kind == "until":
                arguments.append(_delimited(parameter.marks, macro.long, stream, macros))
            elif parameter in (BODY, VERBATIM):
                arguments.append(environment_body(parameter, use, stream, macros))
            else:
                given = _undelimited(parameter, use, stream)
                arguments.append(substituted(_default(parameter, use), arguments, use) if given is None else given)
    return arguments


def _default(parameter: Parameter, use: Token) -> list[Token]:
    return placed([NO_VALUE] if parameter.default is None else [token.text for token in parameter.default], use)


def _undelimited(parameter: Parameter, use: Token, stream: Stream) -> list[Token] | None:
    if parameter.kind == "plain":
        return stream.argument()
    present = stream.upcoming().text == parameter.marks[0]
    if parameter.kind == "flag":
        return placed([TRUE if present and stream.take() else FALSE], use)
    if not present:
        return None
    opener, closer = stream.take(), parameter.marks[1]
    inside = stream.until(closer, opener)
    while parameter.kind == "nested" and closer not in ("}", opener.text) and _is_open(inside, opener.text, closer):
        inside += [opener._replace(text=closer), *stream.until(closer, opener)]
    if parameter.kind == "defaulted" and not inside:
        return None
    return inside if closer == "}" else _unbraced(inside)


def _is_open(tokens: Sequence[Token], opener: str, closer: str) -> bool:
    braces = depth = 0
    for token in tokens:
        braces += (token.text == "{") - (token.text == "}")
        depth += 0 if braces else (token.text == opener) - (token.text == closer)
    return depth > 0


def _in_any_order(parameters: Sequence[Parameter], use: Token, stream: Stream) -> list[list[Token]]:
    marks, given = [parameter.marks[0] for parameter in parameters], {}
    while (mark := stream.upcoming().text) in marks and mark not in given:
        stream.take()
        given[mark] = stream.argument()
    return [given.get(mark, _default(parameter, use)) for mark, parameter in zip(marks, parameters)]


def _match(marks: Sequence[str], stream: Stream) -> None:
    taken = [stream.single() for _ in marks]
    if [token.text for token in taken] != list(marks):
        stream.put_back([token for token in taken if token is not END])
        raise Mismatch


def _delimited(marks: tuple[str, ...], long: bool, stream: Stream, macros: Macros) -> list[Token]:
    """All before these marks. Runs of letters and digits are taken apart only if the marks need it."""
    take = stream.take if len(marks) == 1 and not marks[0].isalnum() else stream.single
    taken: list[Token] = []
    depth = 0
    while depth >= 0 and (token := take()) is not END:
        taken.append(token)
        macros.spent += 1
        if not depth and token.text == marks[-1] and tuple(last.text for last in taken[-len(marks) :]) == marks:
            stream.put_back([token] if token.text == "{" else [])
            return _unbraced(taken[: -len(marks)])
        if token.text == "\\par" and not long:
            break
        depth += (token.text == "{") - (token.text == "}")
    stream.put_back(taken)
    raise Mismatch


def _unbraced(tokens: list[Token]) -> list[Token]:
    """TeX drops the braces of an argument that is one group."""
    if tokens and tokens[0].text == "{" and tokens[-1].text == "}":
        stream = Stream(tokens)
        inside = stream.argument()
        return tokens if stream.rest else inside
    return tokens


def environment_body(parameter: Parameter, use: Token, stream: Stream, macros: Macros) -> list[Token]:
    """All before the \\end of the environment that this use begins, or of one that wraps it."""
    begun = [group for group in macros.groups if group.start == use.start and _is_environment(group)]
    depth, rest = 0, stream.rest
    for index in range(len(rest) - 1, -1, -1) if begun else ():
        macros.spent += 1
        if rest[index].text in ("\\begin", "\\end"):
            name = spell(rest[max(index - 12, 0) : index][::-1]).partition("}")[0][1:]
            if not any(group.kind == name for group in begun):
                continue
            if rest[index].text == "\\end" and not depth:
                body = rest[:index:-1]
                del rest[index + 1 :]
                return body
            depth += (parameter == BODY) * (1 if rest[index].text == "\\begin" else -1)
    raise Mismatch


def _is_environment(group: Group) -> bool:
    return group.kind[:1].isalpha()


def substituted(body: Sequence[Token], arguments: Sequence[list[Token]], use: Token, most: int = 10**6) -> list[Token]:
    """The body with #1 to #9 filled in, cut short after `most` tokens. Its own tokens take the place of the use."""
    result: list[Token] = []
    tokens = iter(body)
    for token in tokens:
        if token.text != "#":
            result.append(Token(token.text, use.start, use.end))
            continue
        number = next(tokens, END).text
        if number[:1] in "123456789"[: len(arguments)] and number:
            result += arguments[int(number[0]) - 1] + placed(filter(None, [number[1:]]), use)
        else:
            result += placed(["#"] if number in ("#", "") else ["#", number], use)
        if len(result) > most:
            break
    return result
