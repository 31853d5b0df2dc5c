"""TeX's own conditionals, \\csname and \\expandafter. A test gives None if it cannot be decided."""

import re
from collections.abc import Callable, Iterator, Sequence

from proofcheck.syntax.errors import ReadError

from .machine import UNCLEAR, Conditional, Handler, Machine, unclear, undecided
from .meanings import Macro, Meaning, Unclear, is_same
from .numbers import COMPARISONS, accept, number
from .standard import is_defined
from .tokens import END, Token

_HARMLESS = str.maketrans("\\{}$%#", "＼｛｝＄％＃")  # what \string gives is no longer special
_NAMING = ("\\newif", "\\def", "\\newcommand", "\\providecommand", "\\renewcommand")


def _conditional(machine: Machine, command: Token, negated: bool = False) -> bool:
    meaning, place = machine.macros.meaning(command.text), len(machine.conditionals)
    test = _TESTS.get(meaning) if isinstance(meaning, str) else None
    machine.conditionals.append(conditional := Conditional(command))
    outcome = test(machine) if test else None
    conditional.testing = False
    if outcome is None:
        return _read_every_branch(machine, command, place)
    if case := outcome if meaning == "\\ifcase" else -1 if outcome == negated else 0:
        _skip_to(machine, case, place)
    return True


def _marks(machine: Machine, depth: int = 0) -> Iterator[tuple[str, int]]:
    """Each \\or, \\else and \\fi of the present conditional, with its index in the stream."""
    rest, defined = machine.stream.rest, machine.macros.defined
    for index in range(len(rest) - 1, -1, -1):
        machine.macros.spent += 1
        meaning = defined.get(text := rest[index].text, text)
        if meaning in ("\\or", "\\else", "\\fi"):
            if not depth:
                yield str(meaning), index
            depth -= meaning == "\\fi"
        elif text[0] == "\\" and machine.is_conditional(text, rest[index - 1] if index else END):
            before = [token.text for token in rest[index + 1 : index + 3] if token.text not in (" ", "{")]
            depth += text in defined or meaning in _TESTS or not before or before[0] not in _NAMING


def _skip_to(machine: Machine, case: int | None, place: int) -> None:
    """Pass so many \\or, or else stop at \\else. With no case, go to the \\fi."""
    opener, inside = machine.conditionals[place].opener, len(machine.conditionals) - place - 1
    del machine.conditionals[place + 1 :]
    for mark, index in _marks(machine, inside):
        case = case - 1 if case and mark == "\\or" else case
        if mark == "\\fi" or case is not None and (mark == "\\else" or not case):
            del machine.stream.rest[index + 1 :]
            machine.drop_blank(machine.stream.take())
            del machine.conditionals[place + (mark != "\\fi") :]
            return
    del machine.conditionals[place:]
    raise ReadError(f"this '{opener.text}' has no \\fi", opener.start, opener.end)


def _read_every_branch(machine: Machine, command: Token, place: int) -> bool:
    rest, branches, has_else = machine.stream.rest, [], False
    inside, top = len(machine.conditionals) - place - 1, len(rest)
    del machine.conditionals[place:]
    for mark, index in _marks(machine, inside):
        branches.append(_without_expandafter(rest[top - 1 : index : -1]))
        top, has_else = index, has_else or mark == "\\else"
        if mark == "\\fi":
            del rest[index:]
            meaning = machine.macros.meaning(command.text)
            reason = meaning.reason if isinstance(meaning, Unclear) else undecided(command)
            machine.read_each(branches if has_else else [*branches, []], reason)
            return True
    return False  # with no \fi, it was no conditional


def _without_expandafter(branch: list[Token]) -> list[Token]:
    """In `\\expandafter\\next\\else`, it only serves to clear the conditional away, which has been done."""
    marks = [index for index, token in list(enumerate(branch))[-8:] if token.text != " "]
    while len(marks) > 1 and branch[marks[-2]].text == "\\expandafter":
        del branch[marks[-2]], marks[-2:]
    return branch


def _end_of_branch(machine: Machine, command: Token) -> None:
    if machine.macros.meaning(command.text) == "\\fi":
        machine.conditionals.pop()
    else:
        _skip_to(machine, None, len(machine.conditionals) - 1)


def are_same(machine: Machine, names: Sequence[str]) -> bool | None:
    """As \\ifx decides it."""
    macros = machine.macros
    meanings: list[Meaning] = [macros.meaning(name) for name in names]
    machine.spend(0, sum(len(meaning.body) for meaning in meanings if isinstance(meaning, Macro)))
    defined = [is_defined(machine, meaning) for meaning in meanings]
    if any(isinstance(meaning, Unclear) for meaning in meanings):
        return False if set(defined) == {True, False} else None
    if is_same(*meanings):
        return True
    for index, name in enumerate(names):
        if name in macros.named and defined[index] is False:
            meanings[index], defined[index] = "\\relax", True
    if None in defined:
        # Nobody makes a package's command mean a character, or one of LaTeX's own other than \relax.
        known = [meaning for meaning, sure in zip(meanings, defined) if sure and isinstance(meaning, str)]
        return False if known and known != ["\\relax"] and (known[0][0] == "\\" or not macros.incomplete) else None
    return is_same(*meanings) or not any(defined)


def _same_meaning(machine: Machine) -> bool | None:
    return are_same(machine, [machine.stream.single().text for _ in range(2)])


def _same_character(machine: Machine) -> bool | None:
    guesses, codes = machine.macros.guesses, []
    for _ in range(2):
        token = machine.stream.first_of(machine.pull())
        meaning = machine.macros.meaning(token.text)
        machine.drop_blank(token)
        # Any other command may be a macro of LaTeX's, which \if would expand.
        codes.append(meaning if isinstance(meaning, str) and (meaning[:1] != "\\" or meaning == "\\relax") else None)
    return None if None in codes or guesses != machine.macros.guesses else codes[0] == codes[1]


def compare_numbers(machine: Machine) -> bool | None:
    left, sign = number(machine), accept(machine, *COMPARISONS)
    right = number(machine) if sign else None
    return None if left is None or right is None else COMPARISONS[sign](left, right)


def _compare_lengths(machine: Machine) -> bool | None:
    """Only plain lengths in one unit are known."""
    text = ""
    while len(text) < 40 and not re.search("[<=>].*[a-z]{2}", text):
        token = machine.pull()
        if token.text[:1] in ("", "\\"):
            machine.stream.put_back([token] if token is not END else [])
            return None
        text += token.text.strip()
    match = re.fullmatch(r"(-?[0-9]*\.?[0-9]{1,3})([a-z]{2})([<=>])(-?[0-9]*\.?[0-9]{1,3})\2", text)
    return COMPARISONS[match[3]](float(match[1]), float(match[4])) if match else None


def _is_odd(machine: Machine) -> bool | None:
    value = number(machine)
    return None if value is None else value % 2 == 1


def _name(machine: Machine, command: Token) -> Token:
    """The command that is spelled up to \\endcsname."""
    guesses, parts = machine.macros.guesses, []
    while (token := machine.pull()).text[:1] not in ("", "\\") or machine.is_unclear(token):
        machine.macros.guesses += machine.is_unclear(token)
        parts.append(token.text)
    if token.text != "\\endcsname":  # something of LaTeX's that is not known here stands in the name
        near = [other.text for other in machine.stream.rest[:-40:-1]]
        if "\\endcsname" in near:
            del machine.stream.rest[-1 - near.index("\\endcsname") :]
    if token.text != "\\endcsname" or guesses != machine.macros.guesses:
        return unclear(command, "the command that \\csname spells here is not known")
    machine.drop_blank(token)
    return command._replace(text="\\" + "".join(parts))


def _csname(machine: Machine, command: Token) -> None:
    token = _name(machine, command)
    machine.macros.named.add(token.text)
    machine.push([token])


def _expand_after(machine: Machine, command: Token) -> None:
    first, second = machine.stream.single(), machine.stream.take()
    guesses = machine.macros.guesses
    if second is not END and not machine.expand(second, machine.macros.meaning(second.text)):
        machine.push([second])
    if machine.is_unclear(second) or guesses != machine.macros.guesses:
        machine.push([unclear(second, f"what {second.text} stands for here is not known")])
    machine.push([first] if first is not END else [])


def _detokenize(machine: Machine, command: Token) -> None:
    while machine.stream.upcoming().text == "\\expandafter":
        machine.expand(machine.stream.take(), "\\expandafter")
    tokens = machine.stream.argument() if command.text == "\\detokenize" else [machine.stream.single()]
    if any(token.text.startswith(UNCLEAR) for token in tokens):
        return machine.push([unclear(command, f"what {command.text} is given here is not known")])
    text = "".join([token.text for token in tokens])
    machine.spend(len(text))
    machine.say(text.translate(_HARMLESS), command)


_TESTS: dict[str, Callable[[Machine], int | None]] = {
    "\\iftrue": lambda machine: True,
    "\\iffalse": lambda machine: False,
    "\\ifx": _same_meaning,
    "\\if": _same_character,
    "\\ifnum": compare_numbers,
    "\\ifdim": _compare_lengths,
    "\\ifodd": _is_odd,
    "\\ifcase": number,
    "\\ifmmode": lambda machine: machine.macros.math,
    "\\ifdefined": lambda machine: is_defined(machine, machine.macros.meaning(machine.stream.single().text)),
    "\\ifcsname": lambda machine: is_defined(machine, machine.macros.meaning(_name(machine, END).text)),
    **dict.fromkeys(["\\ifhmode", "\\ifvmode"], lambda machine: False if machine.macros.math else None),
    **dict.fromkeys(["\\if?", "\\ifcat", "\\ifinner", "\\ifvoid", "\\ifeof", "\\ifpdf"], lambda machine: None),
}
EXPANDABLE: dict[str, Handler] = {
    **dict.fromkeys(_TESTS, _conditional),
    **dict.fromkeys(["\\else", "\\or", "\\fi"], _end_of_branch),
    **dict.fromkeys(["\\detokenize", "\\string"], _detokenize),
    "\\unless": lambda machine, command: _conditional(machine, machine.stream.single(), negated=True),
    "\\csname": _csname,
    "\\expandafter": _expand_after,
}
