"""Every way of giving a command or an environment a meaning."""

import re
from collections.abc import Callable, Sequence

from proofcheck.syntax.commands import DISPLAYS
from proofcheck.syntax.vocabulary import set_of

from .arguments import BODY, OPTIONAL, PLAIN, STAR, VERBATIM, from_letters, from_pattern
from .machine import UNCLEAR, Machine
from .meanings import Macro, Meaning, Parameter, Unclear, either
from .standard import is_available
from .tokens import END, Stream, Token, placed, scan, spell

Definer = Callable[[Machine, Token, set[str]], None]  # the set holds the prefixes, such as \global

# Style files redefine these in terms of themselves, or of TeX's insides. No formula's meaning depends on that.
_KEPT = set_of(
    r"\tiny \scriptsize \footnotesize \small \normalsize \large \Large \LARGE \huge \Huge \section \chapter \label "
    r"\ref \eqref \cite \tag \qed \qedhere \footnote \begin \end \input \include \usepackage \RequirePackage \\ \par "
    r"\newtheorem \left \right \document \enddocument \appendix \item \caption \maketitle \newcommand \newenvironment"
) | {f"\\{end}{name}{star}" for name in DISPLAYS for end in ("", "end") for star in ("", "*")}


def define(machine: Machine, name: str, meaning: Meaning, prefixes: set[str]) -> None:
    body = spell(meaning.body) if isinstance(meaning, Macro) else ""
    if name in _KEPT or name in ("\\[", "\\]") and "@" in body or name in "~{}$%#&^_ ":
        return
    if len(name) == 1 and name.isascii():  # a character that was made active, perhaps only in some places
        meaning = Unclear((name,), f"the paper gives the character {name} a meaning of its own")
    machine.macros.define(name, meaning, "\\global" in prefixes)


def _unread(name: str, command: Token) -> Unclear:
    return Unclear((), f"{name} is set by {command.text} in a way that is not read")


def _name(stream: Stream) -> str:
    stream.accept("*")
    return spell(stream.argument())


def _environment(machine: Machine) -> str:
    machine.stream.accept("*")
    return machine.text(machine.stream.argument()) or "?"


def _count(stream: Stream) -> int:
    digit = spell(stream.optional() or [])
    return int(digit) if re.fullmatch("[0-9]", digit) else 0


def _signature(stream: Stream) -> tuple[Parameter, ...]:
    """[2][default]"""
    count, default = _count(stream), stream.optional()
    first = () if default is None else (OPTIONAL._replace(default=default),)
    return first + (PLAIN,) * (count - len(first))


def _provide(machine: Machine, name: str, meaning: Meaning, command: Token) -> None:
    """Define it unless the command asks for that only if it is new. A package's own would mean the same."""
    old = machine.macros.meaning(name)
    if not command.text.lower().startswith("\\provide"):
        define(machine, name, meaning, set())
    elif isinstance(old, Unclear):
        options = [meaning if option in (name, "\\relax") else option for option in old.options]
        define(machine, name, either(options, old.reason) if options else old, set())
    elif is_available(machine, name) is not False:
        define(machine, name, meaning, set())


def _new_command(machine: Machine, command: Token, prefixes: set[str]) -> None:
    stream = machine.stream
    long, name, parameters = not stream.accept("*"), _name(stream), _signature(stream)
    protected = "robust" in command.text.lower() or any(parameter != PLAIN for parameter in parameters)
    _provide(machine, name, Macro(stream.argument(), parameters, long, protected), command)


def _new_command_x(machine: Machine, command: Token, prefixes: set[str]) -> None:
    """That of xargs, as LyX writes it: [2][usedefault, addprefix=\\global, 1=x] makes the first argument optional."""
    stream = machine.stream
    name, count, options = _name(stream), _count(stream), _keys(stream.optional() or [])
    optional = OPTIONAL._replace(kind="defaulted") if "usedefault" in options else OPTIONAL
    numbers = map(str, range(1, count + 1))
    parameters = tuple(optional._replace(default=options[key]) if key in options else PLAIN for key in numbers)
    _provide(machine, name, Macro(stream.argument(), parameters, protected=True), command)


def _glossary_entry(machine: Machine, command: Token, prefixes: set[str]) -> None:
    """What \\gls prints for it."""
    label, fields = _name(machine.stream), _keys(machine.stream.argument())
    if text := fields.get("text") or fields.get("name"):
        define(machine, f"\\glo@{label}", Macro([token for token in text if token.text != "$"]), {"\\global"})


def _keys(tokens: Sequence[Token]) -> dict[str, list[Token]]:
    """Of a list such as `a, b=1, c={2, 3}`."""
    items: list[list[Token]] = [[]]
    depth = 0
    for token in tokens:
        depth += (token.text == "{") - (token.text == "}")
        if token.text == "," and not depth:
            items.append([])
        else:
            items[-1].append(token)
    found = {}
    for item in items:
        sign = next((place for place, token in enumerate(item) if token.text == "="), len(item))
        value = Stream(item[sign + 1 :])
        found[spell(item[:sign])] = value.argument() if value.upcoming().text == "{" else item[sign + 1 :]
    return found


def _new_environment(machine: Machine, command: Token, prefixes: set[str]) -> None:
    name, parameters = _environment(machine), _signature(machine.stream)
    _provide(machine, f"\\{name}", Macro(machine.stream.argument(), parameters), command)
    _provide(machine, f"\\end{name}", Macro(machine.stream.argument()), command)


def _new_environ(machine: Machine, command: Token, prefixes: set[str]) -> None:
    name, parameters = _environment(machine), _signature(machine.stream)
    body = [*placed(["\\quote body", "{", "#", str(len(parameters) + 1), "}"], command), *machine.stream.argument()]
    define(machine, f"\\{name}", Macro(body, (*parameters, BODY)), set())
    define(machine, f"\\end{name}", Macro(machine.stream.optional() or []), set())


def _quote_body(machine: Machine, command: Token, prefixes: set[str]) -> None:
    define(machine, "\\BODY", Macro(machine.stream.argument(), quoted=True), set())


def _new_document_command(machine: Machine, command: Token, prefixes: set[str]) -> None:
    stream = machine.stream
    name, parameters, body = _name(stream), from_letters(stream.argument()), stream.argument()
    protected = "Expandable" not in command.text
    meaning = _unread(name, command) if parameters is None else Macro(body, parameters, protected=protected)
    _provide(machine, name, meaning, command)


def _new_document_environment(machine: Machine, command: Token, prefixes: set[str]) -> None:
    stream = machine.stream
    name, parameters = _environment(machine), from_letters(stream.argument())
    opening, closing = stream.argument(), stream.argument()
    body = [*placed(["\\def", f"\\end{name}", "{"], command), *closing, *placed("}", command), *opening]
    macro = Macro(body, parameters or ())  # the closing code can use the arguments too
    reason = f"the arguments of the environment {name} are not read"
    _provide(machine, f"\\{name}", Unclear((macro,), reason) if parameters is None else macro, command)


def _def(machine: Machine, command: Token, prefixes: set[str]) -> None:
    stream, pattern = machine.stream, []
    name = stream.upcoming() and stream.single().text
    while stream.peek().text not in ("{", "}", ""):
        pattern.append(stream.take())
    macro = Macro(stream.argument(), from_pattern(pattern), "\\long" in prefixes, "\\protected" in prefixes)
    meaning: Meaning = macro
    if command.text[-4:] in ("edef", "xdef"):
        body = machine.expanded(macro.body)
        reason = f"{name} is made by {command.text} from something that is not known"
        meaning = Unclear((macro,), reason) if body is None else macro._replace(body=body)
    define(machine, name, meaning, prefixes | {"\\global"} if command.text[-4:] in ("gdef", "xdef") else prefixes)


def _copy(machine: Machine, original: str) -> Meaning:
    return Unclear((), original[len(UNCLEAR) :]) if original.startswith(UNCLEAR) else machine.macros.meaning(original)


def _let(machine: Machine, command: Token, prefixes: set[str]) -> None:
    stream = machine.stream
    name = stream.upcoming() and stream.single().text
    stream.accept("=")
    define(machine, name, _copy(machine, stream.upcoming() and stream.single().text or "\\relax"), prefixes)


def _future_let(machine: Machine, command: Token, prefixes: set[str]) -> None:
    stream = machine.stream
    name, following = stream.single().text, [stream.single(), stream.single()]
    define(machine, name, _copy(machine, following[1].text or "\\relax"), prefixes)
    stream.put_back([token for token in following if token is not END])


def _copy_command(machine: Machine, command: Token, prefixes: set[str]) -> None:
    define(machine, _name(machine.stream), _copy(machine, _name(machine.stream)), prefixes)


def _new_if(machine: Machine, command: Token, prefixes: set[str]) -> None:
    name = _name(machine.stream)
    define(machine, name, "\\iffalse", prefixes)
    for value in ("true", "false"):
        define(machine, f"\\{name[3:]}{value}", Macro(placed(["\\let", name, f"\\if{value}"], command)), prefixes)


def _math_operator(machine: Machine, command: Token, prefixes: set[str]) -> None:
    name, text = _name(machine.stream), machine.stream.argument()
    define(machine, name, Macro([*scan("\\operatorname{"), *text, *scan("}")]), prefixes)


def _paired_delimiter(machine: Machine, command: Token, prefixes: set[str]) -> None:
    """Its star and its size come first, so each #1 of its own is two further on."""
    stream, extended = machine.stream, command.text.endswith("XPP")
    name, count = _name(stream), _count(stream) if "X" in command.text else 1
    before, left, right, after = (stream.argument() if wanted else [] for wanted in (extended, True, True, extended))
    inside = stream.argument() if "X" in command.text else scan("#1")
    body = [*before, *scan("\\left"), *(left or scan(".")), *inside, *scan("\\right"), *(right or scan(".")), *after]
    for index, (mark, token) in enumerate(zip(body, body[1:]), 1):
        if mark.text == "#" and token.text[0] in "1234567":
            body[index] = token._replace(text=f"{int(token.text[0]) + 2}{token.text[1:]}")
    define(machine, name, Macro(body, (STAR, OPTIONAL, *[PLAIN] * count), protected=True), prefixes)


def _append(machine: Machine, command: Token, prefixes: set[str]) -> None:
    name, more = _name(machine.stream), machine.stream.argument()

    def longer(old: Meaning) -> Meaning:
        if isinstance(old, Unclear):
            return old._replace(options=tuple(map(longer, old.options)))
        if not isinstance(old, Macro):
            return old if is_available(machine, name) is False else Unclear((), _unread(name, command).reason)
        machine.spend(0, len(old.body))
        return old._replace(body=[*more, *old.body] if "pre" in command.text else [*old.body, *more])

    is_new = is_available(machine, name)
    meaning = Macro(more) if is_new else longer(machine.macros.meaning(name))
    define(machine, name, meaning, {"\\global"} if command.text[1] == "g" else prefixes)


def _comment(machine: Machine, command: Token, prefixes: set[str]) -> None:
    """An environment whose text is hidden or verbatim, or one that is shown as it is."""
    name = _environment(machine)
    parameters = () if command.text.startswith("\\include") else (VERBATIM,)
    define(machine, f"\\{name}", Macro([], parameters), prefixes)
    define(machine, f"\\end{name}", Macro([]), prefixes)


def _not_read(arguments: int) -> Definer:
    def forget(machine: Machine, command: Token, prefixes: set[str]) -> None:
        stream = machine.stream
        stream.optional()
        name = _name(stream)
        while stream.optional() is not None:
            pass
        for _ in range(arguments):
            stream.argument()
        options = [machine.macros.meaning(name)]
        if "patch" not in command.text or name in machine.macros.defined:
            define(machine, name, _unread(name, command)._replace(options=tuple(options)), prefixes)

    return forget


def _loop_variable(machine: Machine, command: Token, prefixes: set[str]) -> None:
    if (name := machine.stream.single().text).startswith("\\"):
        define(machine, name, Unclear((), f"{name} is the variable of a loop, which is not run"), prefixes)


def _expl3(machine: Machine, command: Token, prefixes: set[str]) -> None:
    """\\cs_set:Npn and its kin, which the scanner sees in pieces."""
    stream = machine.stream
    head = re.match(r"_(g?set|new|const)\w*:N[a-zA-Z]*", spell(stream.rest[:-9:-1]))
    if head:
        while stream.peek().text[0] != "\\" and stream.rest[1:]:
            stream.take()
        name, function = stream.take(), command.text + head[0]
        if stream.peek().text == "_":
            return
        if re.fullmatch(r"\\cs_[a-z]+(_protected|_nopar)*:Npn|\\tl_[a-z]+:Nn", function):
            pattern = stream.until("{", command)
            body = stream.until("}", command)
            if not any(token.text == ":" for token in body):  # or else it calls functions that are not known
                text = [token for token in (*pattern, *placed("{", command), *body) if token.text != " "]
                definer = "\\def" if head[1] == "set" else "\\gdef"
                return machine.push([command._replace(text=definer), name, *text, *placed("}", command)])
        define(machine, name.text, _unread(name.text, command._replace(text=function)), {"\\global"})
    else:
        stream.put_back([command._replace(text=f"{UNCLEAR}the macro {command.text} is not defined, or is not read")])


def _each(names: Sequence[str] | str, definer: Definer) -> dict[str, Definer]:
    return {f"\\{name}": definer for name in (names.split() if isinstance(names, str) else names)}


_VERBS = ("New", "Renew", "Provide", "Declare")
DEFINERS: dict[str, Definer] = {
    **_each("newcommand renewcommand providecommand DeclareRobustCommand", _new_command),
    **_each("newrobustcmd renewrobustcmd providerobustcmd", _new_command),
    **_each("newenvironment renewenvironment provideenvironment", _new_environment),
    **_each("NewEnviron RenewEnviron", _new_environ),
    **_each([f"{verb}{kind}DocumentCommand" for verb in _VERBS for kind in ("", "Expandable")], _new_document_command),
    **_each([f"{verb}DocumentEnvironment" for verb in _VERBS], _new_document_environment),
    **_each("def gdef edef xdef protected@edef protected@xdef", _def),
    **_each("NewCommandCopy RenewCommandCopy DeclareCommandCopy LetLtxMacro", _copy_command),
    **_each("DeclarePairedDelimiter DeclarePairedDelimiterX DeclarePairedDelimiterXPP", _paired_delimiter),
    **_each("appto gappto preto gpreto g@addto@macro", _append),
    **_each("excludecomment includecomment excludeversion includeversion", _comment),
    **_each("lstnewenvironment DefineVerbatimEnvironment", _comment),
    **_each("newcommandx renewcommandx providecommandx", _new_command_x),
    **_each("pgfmathsetmacro pgfmathtruncatemacro FPeval FPset eappto xappto", _not_read(1)),
    **_each("apptocmd pretocmd xapptocmd xpretocmd", _not_read(3)),
    **_each("patchcmd xpatchcmd", _not_read(4)),
    **_each("cs tl", _expl3),
    "\\newglossaryentry": _glossary_entry,
    "\\@variable": _loop_variable,
    "\\let": _let,
    "\\futurelet": _future_let,
    "\\newif": _new_if,
    "\\DeclareMathOperator": _math_operator,
    "\\quote body": _quote_body,
}
