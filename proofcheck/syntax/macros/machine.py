"""One step of expansion, the limits on all of them, and the reading of branches that cannot be chosen between."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from proofcheck.syntax.errors import ReadError, past_limit

from .arguments import Mismatch, read_arguments, substituted
from .meanings import Group, Macro, Macros, Meaning, Unclear
from .tokens import END, Stream, Token, is_word, placed, spell

MAX_EXPANSION = 20_000  # tokens made by one use of a macro
MAX_TOTAL_EXPANSION = 5_000_000  # and handled by all the uses in a paper
MAX_REACH = 5_000  # tokens after its end that an undecided branch may take as arguments
MAX_DEPTH = 40  # of undecided branches, and of commands that expand their own arguments

# No file can spell these.
RUNAWAY = "\\runaway macro"  # stands in for an expansion that passed a limit
UNCLEAR = "\\? "  # and then a reason: stands before a command whose meaning is not known for sure

# TeX would expand these to something that is not known here.
_KNOWN_TO_TEX = re.compile(r"\\(jobname|today|meaning|[Rr]oman.*|[Aa]lph|the(?!ta$|refore$).+|pdf.+|.*@.*|.*[^r]name)")

Handler = Callable[["Machine", Token], object]


class Runaway(Exception):
    """The use of a macro that is being expanded has passed a limit."""


@dataclass
class Conditional:
    """An \\if whose \\fi is still to come."""

    opener: Token
    testing: bool = True


@dataclass
class _Branches:
    reason: str
    waiting: list[Sequence[Token]]
    outcomes: list[dict[str, Meaning]]
    floor: int  # the branch is over when the stream is down to this length
    following: list[Token]  # each branch starts from the same stream and the same groups
    beyond: int  # how much of the stream comes after those tokens
    groups: list[Group]


class Machine:
    """A stream in which macros, and TeX's own expandable commands, can be replaced by what they stand for."""

    def __init__(
        self, tokens: Sequence[Token], macros: Macros, commands: Mapping[str, Handler], outer: Machine | None = None
    ) -> None:
        self.stream, self.macros, self.commands = Stream(tokens), macros, commands
        self.conditionals: list[Conditional] = []
        self.branches: list[_Branches] = []
        self.outermost: Machine = outer.outermost if outer else self
        self.spent = 0  # by the present use of a macro
        self.depth = 0

    def spend(self, made: int, handled: int = 0) -> None:
        self.outermost.spent += made
        self.macros.spent += made + handled
        if self.outermost.spent > MAX_EXPANSION or self.macros.spent > MAX_TOTAL_EXPANSION:
            raise Runaway

    def push(self, tokens: Sequence[Token]) -> None:
        """Put back what a command gives. A branch lasts until all that came of it is read."""
        for branches in self.branches:
            branches.floor = min(branches.floor, len(self.stream.rest))
        self.stream.put_back(tokens)

    def take(self) -> Token:
        while self.branches and len(self.stream.rest) <= self.branches[-1].floor:
            self._next_branch()
        return self.stream.take()

    def pull(self) -> Token:
        """The next token that cannot be expanded."""
        while (token := self.take()) is not END and self.expand(token, self.macros.meaning(token.text)):
            pass
        return token

    def expand(self, token: Token, meaning: Meaning) -> bool:
        """Replace a token that was just taken by what it stands for. False if it stands for itself."""
        if isinstance(meaning, Macro):
            self._call(token, meaning)
            return True
        name = meaning if isinstance(meaning, str) else "\\if?" if self.is_conditional(token.text) else ""
        if name not in self.commands:
            name = "\\if?" if name.startswith("\\if") and self.is_conditional(name, self.stream.peek()) else ""
        if not name or name in ("\\else", "\\or", "\\fi") and (not self.conditionals or self.conditionals[-1].testing):
            return False
        self.spend(1)
        self.drop_blank(token)
        self.outermost.depth += 1
        try:
            if self.outermost.depth > MAX_DEPTH:
                raise Runaway
            return self.commands[name](self, token) is not False
        finally:
            self.outermost.depth -= 1

    def is_conditional(self, name: str, following: Token = END) -> bool:
        """Whether a \\fi belongs to this command. An unknown \\ifname has one, unless it takes arguments."""
        meaning = self.macros.meaning(name)
        options = meaning.options if isinstance(meaning, Unclear) else [meaning]
        names = [option for option in options if isinstance(option, str) and option.startswith("\\if")]
        return any(
            self.commands[name] is self.commands["\\if"] if name in self.commands else following.text != "{"
            for name in names
            if name != "\\iff"
        )

    def drop_blank(self, command: Token) -> None:
        following = self.stream.peek()
        if following.text == " " and following.start <= command.end and is_word(command.text):
            self.stream.take()

    def _call(self, use: Token, macro: Macro) -> None:
        self.spend(1)
        self.drop_blank(use)
        try:
            arguments = read_arguments(macro, use, self.stream, self.macros) if macro.parameters else []
        except Mismatch:
            self.push([unclear(use, f"this use of {use.text} does not match its definition")])
            return
        if arguments and arguments[-1] and use.end <= arguments[-1][-1].end <= self.stream.peek().start:
            use = use._replace(end=self.stream.peek().start)
        # A macro that wraps a page of text is no runaway: each argument may be passed on a few times for nothing.
        passed = 3 * sum(map(len, arguments))
        result = macro.body if macro.quoted else substituted(macro.body, arguments, use, passed + MAX_EXPANSION)
        self.spend(0 if macro.quoted else max(0, len(result) - passed), len(result))
        ends_in_script = len(result) > 1 and result[-2].text in ("_", "^") and len(result[-1].text) == 1
        self.push([*result, use._replace(text=" ")] if ends_in_script else result)  # \log_2 8 is not \log_28

    def inner(self, tokens: Sequence[Token]) -> Machine:
        return Machine(tokens, self.macros, self.commands, self)

    def expanded(self, tokens: Sequence[Token]) -> list[Token] | None:
        """The tokens as \\edef leaves them, or None if that depends on something undecided."""
        guesses, inner = self.macros.guesses, self.inner(tokens)
        try:
            result = list(inner._all_expanded())
        finally:
            inner.abandon_branches()
        return result if guesses == self.macros.guesses else None

    def _all_expanded(self) -> Iterator[Token]:
        while (token := self.take()) is not END:
            meaning = self.macros.meaning(token.text)
            if meaning in ("\\noexpand", "\\protect"):
                yield self.stream.take()
            elif meaning == "\\unexpanded":
                while self.stream.upcoming().text == "\\expandafter":
                    self.expand(self.stream.take(), "\\expandafter")
                yield from self.stream.argument()
            elif isinstance(meaning, Macro) and meaning.protected or not self.expand(token, meaning):
                self.macros.guesses += self.is_unclear(token) or bool(_KNOWN_TO_TEX.fullmatch(token.text))
                yield token

    def is_unclear(self, token: Token) -> bool:
        return token.text.startswith(UNCLEAR) or isinstance(self.macros.meaning(token.text), Unclear)

    def text(self, tokens: Sequence[Token]) -> str | None:
        """A name that may be given through macros."""
        expanded = self.expanded(tokens) if any(token.text[0] == "\\" for token in tokens) else tokens
        return None if expanded is None else spell(expanded)

    def read_each(self, branches: Sequence[Sequence[Token]], reason: str, or_none: bool = False) -> None:
        """TeX would read one of these. Read them all, each in doubt and each from the same state."""
        if len(self.macros.doubts) >= MAX_DEPTH:
            raise Runaway
        following = self.stream.rest[-MAX_REACH:] if branches[1:] else []
        self.spend(1, len(following) // 100 + sum(map(len, branches)))
        self.push([])
        outcomes: list[dict[str, Meaning]] = [{}] if or_none else []
        floor, groups = len(self.stream.rest), self.macros.groups[:]
        self.branches.append(
            _Branches(reason, list(branches[1:]), outcomes, floor, following, floor - len(following), groups)
        )
        self.macros.begin_branch(reason)
        self.stream.put_back(branches[0])

    def _next_branch(self) -> None:
        branches = self.branches[-1]
        if branches.waiting and len(self.stream.rest) < branches.beyond:
            self.abandon_branches()
            reason = past_limit("the text that an undecided test may hide", MAX_REACH)
            raise ReadError(reason, branches.following[-1].start, branches.following[-1].end)
        branches.outcomes.append(self.macros.end_branch())
        if branches.waiting:
            branches.floor = min(branches.floor, len(self.stream.rest))
            self.stream.rest[branches.beyond :], self.macros.groups[:] = branches.following, branches.groups
            self.macros.begin_branch(branches.reason)
            self.stream.put_back(branches.waiting.pop(0))
        else:
            self.macros.join(self.branches.pop().outcomes, branches.reason)

    def abandon_branches(self) -> None:
        while self.branches:
            branches = self.branches.pop()
            self.macros.join([*branches.outcomes, self.macros.end_branch(), {}], branches.reason)

    def choose(self, command: Token, truth: bool | None, yes: Sequence[Token], no: Sequence[Token]) -> None:
        if truth is None:
            self.read_each([yes, no], undecided(command))
        else:
            self.spend(0, len(yes) + len(no))
            self.push(yes if truth else no)

    def say(self, text: str, place: Token) -> None:
        self.push(placed(text, place))


def unclear(place: Token, reason: str) -> Token:
    return place._replace(text=UNCLEAR + reason)


def undecided(command: Token) -> str:
    return f"it depends on a test by {command.text}, which cannot be decided without running TeX"
