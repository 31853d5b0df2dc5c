"""TeX's integers: reading them, printing them, and the counters that hold them. None is a number that is not known."""

import operator
from collections.abc import Callable

from .machine import MAX_DEPTH, Handler, Machine, Runaway, unclear
from .meanings import Counter, Unclear
from .tokens import END, Token, characters, spell

LARGEST = 2**31 - 1
COMPARISONS: dict[str, Callable[[float, float], bool]] = {"<": operator.lt, "=": operator.eq, ">": operator.gt}


def significant(machine: Machine) -> Token:
    """The next token after expansion that is no blank."""
    while (token := machine.pull()).text == " ":
        pass
    return token


def accept(machine: Machine, *texts: str) -> str:
    if (token := significant(machine)).text in texts:
        return token.text
    machine.stream.put_back([token] if token is not END else [])
    return ""


def number(machine: Machine, depth: int = 0) -> int | None:
    guesses, sign = machine.macros.guesses, 1
    while mark := accept(machine, "+", "-"):
        sign *= -1 if mark == "-" else 1
    value = _unsigned(machine, depth)
    return None if value is None or abs(value) > LARGEST or guesses != machine.macros.guesses else sign * value


def _unsigned(machine: Machine, depth: int) -> int | None:
    token = significant(machine)
    meaning = machine.macros.meaning(token.text)
    if isinstance(meaning, Counter):
        return meaning.value
    if token.text == "\\numexpr":
        value = expression(machine, depth + 1)
        accept(machine, "\\relax")
        return value
    if token.text == "`":
        return ord(machine.stream.single().text[-1:] or "\0")
    digits = ""
    while token.text.isascii() and token.text.isdigit():
        digits, token = digits + token.text, machine.pull()
    machine.stream.put_back([token] if token.text.strip() else [])
    return int(digits) if 0 < len(digits) < 20 and not machine.is_unclear(token) else None


def expression(machine: Machine, depth: int = 0) -> int | None:
    """As \\numexpr reads it."""
    if depth > MAX_DEPTH:
        raise Runaway
    value = _product(machine, depth)
    while sign := accept(machine, "+", "-"):
        value = _combined(value, sign, _product(machine, depth))
    return value


def _product(machine: Machine, depth: int) -> int | None:
    value: int | None = 1
    sign = "*"
    while sign:
        bracketed = accept(machine, "(")
        value = _combined(value, sign, expression(machine, depth + 1) if bracketed else number(machine, depth))
        if bracketed and not accept(machine, ")"):
            return None
        sign = accept(machine, "*", "/")
    return value


def _combined(a: int | None, sign: str, b: int | None) -> int | None:
    """/ rounds, as in \\numexpr, and \\divide cuts off."""
    if a is None or b is None or sign in ("/", "\\divide") and not b:
        return None
    if sign in ("/", "\\divide"):
        return (1 if a * b > 0 else -1) * ((2 * abs(a) + abs(b) * (sign == "/")) // (2 * abs(b)))
    value = a + b if sign in ("+", "\\advance") else a - b if sign == "-" else a * b
    return value if abs(value) <= LARGEST else None


def value_of(machine: Machine, tokens: list[Token]) -> int | None:
    """The integer expression that is the whole of an argument."""
    inner = machine.inner(tokens)
    try:
        value = expression(inner)
        return value if significant(inner) is END else None
    finally:
        inner.abandon_branches()


def _print(machine: Machine, command: Token) -> None:
    value = number(machine)
    if value is None:
        machine.push([unclear(command, f"the number that {command.text} prints is not known")])
    else:
        machine.say(str(value), command)


def _counter(machine: Machine) -> str:
    return f"\\c@{machine.text(machine.stream.argument())}"


def _value(machine: Machine, command: Token) -> None:
    machine.push([command._replace(text=_counter(machine))])


def assign(machine: Machine, name: str, everywhere: bool) -> None:
    """\\name = 3"""
    accept(machine, "=")
    machine.macros.define(name, Counter(number(machine)), everywhere)


def _present(machine: Machine, name: str) -> int | None:
    meaning = machine.macros.meaning(name)
    return meaning.value if isinstance(meaning, Counter) else None


def _is_followed(machine: Machine, name: str) -> bool:
    """The counters of LaTeX and its packages change unseen, so they are never known."""
    return isinstance(machine.macros.meaning(name), Counter | Unclear)


def _arithmetic(machine: Machine, command: Token, everywhere: bool) -> None:
    name = significant(machine).text
    if _is_followed(machine, name):
        if characters([machine.stream.upcoming()])[:2] == ("b", "y"):
            machine.stream.take()
        value = _combined(_present(machine, name), command.text, number(machine))
        machine.macros.define(name, Counter(value), everywhere)


def _new_count(machine: Machine, command: Token, everywhere: bool) -> None:
    name = spell(machine.stream.argument())
    machine.macros.define(name, Counter(0), everywhere=command.text == "\\newcount")
    if command.text == "\\chardef":
        assign(machine, name, everywhere)


def _new_counter(machine: Machine, command: Token, everywhere: bool) -> None:
    name = _counter(machine)
    if machine.stream.optional() is None:  # or else another counter resets it
        machine.macros.define(name, Counter(0), everywhere=True)


def _set_counter(machine: Machine, command: Token, everywhere: bool) -> None:
    name = _counter(machine)
    amount = 1 if "step" in command.text else value_of(machine, machine.stream.argument())
    if _is_followed(machine, name):
        value = _combined(0 if command.text == "\\setcounter" else _present(machine, name), "+", amount)
        machine.macros.define(name, Counter(value), everywhere=True)


EXPANDABLE: dict[str, Handler] = {"\\the": _print, "\\number": _print, "\\value": _value}
ASSIGNMENTS: dict[str, Callable[[Machine, Token, bool], None]] = {
    **dict.fromkeys(["\\advance", "\\multiply", "\\divide"], _arithmetic),
    **dict.fromkeys(["\\newcount", "\\chardef"], _new_count),
    **dict.fromkeys(["\\setcounter", "\\addtocounter", "\\stepcounter", "\\refstepcounter"], _set_counter),
    "\\newcounter": _new_counter,
}
