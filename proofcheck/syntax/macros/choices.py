"""The tests of LaTeX, ifthen, etoolbox and xparse, which take their branches as arguments."""

import re
from collections.abc import Callable

from proofcheck.syntax.vocabulary import SIGNS

from .arguments import FALSE, NO_VALUE, TRUE
from .conditionals import are_same, compare_numbers
from .machine import MAX_DEPTH, UNCLEAR, Handler, Machine, Runaway, unclear, undecided
from .meanings import Macro, Unclear
from .numbers import COMPARISONS, value_of
from .standard import is_available, is_defined
from .tokens import END, Token, characters, placed, spell

Truth = bool | None
Test = Callable[[Machine], Truth]

# Other commands that run their arguments only sometimes, later, or several times.
_SOMETIMES = re.compile(
    r"\\(@?if(?!f$)|If|At[A-Z]|After[A-Z]|Before[A-Z]|AddToHook|DeclareOptionX|define@\w*key"
    r"|@?while|forloop|forcsv|(upper|lower)case).*"
)


def _negation(truth: Truth) -> Truth:
    return None if truth is None else not truth


def _written(machine: Machine) -> str | None:
    tokens = machine.stream.argument()
    return None if any(token.text.startswith(UNCLEAR) for token in tokens) else "".join(characters(tokens))


def _expanded(machine: Machine) -> str | None:
    tokens = machine.expanded(machine.stream.argument())
    return None if tokens is None else "".join(characters(tokens))


def _body(machine: Machine, name: str | None) -> str | None:
    meaning = machine.macros.meaning(name or UNCLEAR)
    machine.spend(0, len(meaning.body) if isinstance(meaning, Macro) else 0)
    return "".join(characters(meaning.body)) if isinstance(meaning, Macro) else None


def _equal(one: object, other: object) -> Truth:
    return None if one is None or other is None else one == other


def _expand_alike(machine: Machine) -> Truth:
    """A command that is not known may expand to anything."""
    one, other = (machine.expanded(machine.stream.argument()) for _ in range(2))
    if one is None or other is None:
        return None
    known = [bool(is_defined(machine, machine.macros.meaning(token.text))) for token in (*one, *other)]
    same = characters(one) == characters(other)
    return same if same or all(known) or any(known) and not (one and other) else None


def _command(machine: Machine) -> str:
    return spell(machine.stream.argument())


def _spelled(machine: Machine) -> str:
    name = _expanded(machine)
    return UNCLEAR if name is None else "\\" + name


def _is_blank(machine: Machine) -> Truth:
    text = _written(machine)
    return None if text is None else not text.strip()


def _switch(prefix: str) -> Test:
    def test(machine: Machine) -> Truth:
        meaning = machine.macros.meaning(f"{prefix}{_expanded(machine)}")
        if meaning == "\\ifmmode":
            return machine.macros.math
        return meaning == "\\iftrue" if meaning in ("\\iftrue", "\\iffalse") else None

    return test


def _comparison(sign: str | None) -> Test:
    def test(machine: Machine) -> Truth:
        left = value_of(machine, machine.stream.argument())
        compare = COMPARISONS.get(sign or _command(machine))
        right = value_of(machine, machine.stream.argument())
        return None if left is None or right is None or not compare else compare(left, right)

    return test


def _is_odd(machine: Machine) -> Truth:
    value = value_of(machine, machine.stream.argument())
    return None if value is None else value % 2 == 1


def _is_true(machine: Machine) -> Truth:
    return {TRUE: True, FALSE: False}.get(_expanded(machine) or "")


def _is_missing(machine: Machine) -> Truth:
    return _equal(_written(machine), NO_VALUE)


def _opposite(test: Test) -> Test:
    return lambda machine: _negation(test(machine))


def _formula(machine: Machine) -> Truth:
    inner = machine.inner(machine.stream.argument())
    try:
        truth = _connected(inner, 0)
        return truth if inner.stream.upcoming() is END else None
    finally:
        inner.abandon_branches()


def _connected(machine: Machine, depth: int) -> Truth:
    """Both \\ifthenelse and \\ifboolexpr read `and` and `or` from left to right."""
    truth = _operand(machine, depth)
    while (word := machine.stream.upcoming().text.lstrip("\\").lower()) in ("and", "or"):
        machine.stream.take()
        both, decisive = (truth, _operand(machine, depth)), word == "or"
        truth = decisive if decisive in both else None if None in both else not decisive
    return truth


def _operand(machine: Machine, depth: int) -> Truth:
    if depth > MAX_DEPTH:
        raise Runaway
    stream = machine.stream
    text = stream.upcoming().text
    if text in ("not", "\\not", "\\NOT"):
        stream.take()
        return _negation(_operand(machine, depth + 1))
    if text in ("(", "\\("):
        stream.take()
        truth = _connected(machine, depth + 1)
        return truth if stream.accept(")") or stream.accept("\\)") else None
    if stream.accept("test"):
        inner = machine.inner(stream.argument())
        test = _TESTS.get(inner.stream.single().text)
        return test(inner) if test else None
    if text in _OPERANDS:
        stream.take()
        return _OPERANDS[text](machine)
    return compare_numbers(machine)


_OPERANDS: dict[str, Test] = {
    "\\equal": _expand_alike,
    "\\isempty": _is_blank,
    "\\isodd": _is_odd,
    "\\isundefined": lambda machine: _negation(is_defined(machine, machine.macros.meaning(_command(machine)))),
    "\\boolean": _switch("\\if"),
    "bool": _switch("\\if"),
    "togl": _switch("\\toggle "),
}
_TESTS: dict[str, Test] = {
    "\\ifthenelse": _formula,
    "\\ifboolexpr": _formula,
    "\\ifbool": _switch("\\if"),
    "\\notbool": _opposite(_switch("\\if")),
    "\\iftoggle": _switch("\\toggle "),
    "\\nottoggle": _opposite(_switch("\\toggle ")),
    "\\@ifundefined": lambda machine: is_available(machine, _spelled(machine)),
    "\\ifcsundef": lambda machine: is_available(machine, _spelled(machine)),
    "\\ifundef": lambda machine: is_available(machine, _command(machine)),
    "\\ifdef": lambda machine: is_defined(machine, machine.macros.meaning(_command(machine))),
    "\\ifcsdef": lambda machine: is_defined(machine, machine.macros.meaning(_spelled(machine))),
    "\\ifdefequal": lambda machine: are_same(machine, [_command(machine), _command(machine)]),
    "\\ifdefempty": lambda machine: _equal(_body(machine, _command(machine)), ""),
    "\\ifdefstring": lambda machine: _equal(_body(machine, _command(machine)), _written(machine)),
    "\\ifstrequal": lambda machine: _equal(_written(machine), _written(machine)),
    "\\IfStrEq": _OPERANDS["\\equal"],
    "\\ifstrempty": lambda machine: _equal(_written(machine), ""),
    "\\ifblank": _is_blank,
    "\\@ifempty": _is_blank,
    "\\notblank": _opposite(_is_blank),
    "\\ifnumcomp": _comparison(None),
    "\\ifnumequal": _comparison("="),
    "\\ifnumless": _comparison("<"),
    "\\ifnumgreater": _comparison(">"),
    "\\ifnumodd": _is_odd,
    "\\IfBooleanTF": _is_true,
    "\\IfNoValueTF": _is_missing,
    "\\IfValueTF": _opposite(_is_missing),
    "\\IfBlankTF": _is_blank,
    "\\@ifrelation": lambda machine: SIGNS.get(_expanded(machine) or "", "?")[0] in ("RELATION", "VAGUE", "IN"),
    "\\IfFileExists": lambda machine: machine.macros.has_file(_expanded(machine) or ""),
    # A package that the paper does not load may have been loaded by another.
    "\\@ifpackageloaded": lambda machine: _expanded(machine) in machine.macros.packages or None,
    "\\@ifclassloaded": lambda machine: _expanded(machine) in machine.macros.packages or None,
}


def _choice(test: Test, branches: str = "TF") -> Handler:
    def choose(machine: Machine, command: Token) -> None:
        truth = test(machine)
        yes, no = (machine.stream.argument() if letter in branches else [] for letter in "TF")
        machine.choose(command, truth, yes, no)

    return choose


def _by_next_token(machine: Machine, command: Token) -> None:
    stream, is_star = machine.stream, machine.macros.meaning(command.text) == "\\@ifstar"
    wanted = "*" if is_star else _command(machine).replace("\\bgroup", "{")
    yes, no = stream.argument(), stream.argument()
    found = stream.upcoming().text
    machine.choose(
        command, stream.accept("*") if is_star else wanted == (found[0] if found.isalnum() else found), yes, no
    )


def _set_switch(prefix: str) -> Handler:
    def assign(machine: Machine, command: Token) -> None:
        name, value = f"{prefix}{_expanded(machine)}", (_expanded(machine) or "").lower()
        unknown = Unclear(("\\iftrue", "\\iffalse"), undecided(command))
        machine.macros.define("\\switch value", f"\\if{value}" if value in ("true", "false") else unknown)
        machine.push(placed(["\\let", name, "\\switch value"], command))

    return assign


def runs_sometimes(machine: Machine, command: Token) -> bool:
    """Read the arguments of an unknown test, hook or loop in doubt. False if this is no such command."""
    stream, groups = machine.stream, []
    if not _SOMETIMES.fullmatch(command.text):
        return False
    while stream.upcoming().text == "{":
        groups.append(stream.argument())
    machine.read_each([[unclear(command, undecided(command))], *groups], undecided(command))
    return True


EXPANDABLE: dict[str, Handler] = {
    **{name: _choice(test) for name, test in _TESTS.items()},
    **{name[:-2] + kept: _choice(test, kept) for name, test in _TESTS.items() if name[-2:] == "TF" for kept in "TF"},
    **dict.fromkeys(["\\@ifstar", "\\@ifnextchar", "\\kernel@ifnextchar", "\\new@ifnextchar"], _by_next_token),
    **dict.fromkeys(["\\setbool", "\\setboolean"], _set_switch("\\if")),
    "\\settoggle": _set_switch("\\toggle "),
}
