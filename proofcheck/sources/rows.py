"""What a file of formulas is read into."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal, NamedTuple

from proofcheck.kernel.language.terms import TRUE, Statement, Term
from proofcheck.syntax.errors import ReadError, past_limit

MAX_FILE_SIZE = 20_000_000
_ALTERNATIVE_SECONDS = 5


class Alternative(NamedTuple):
    """Something else that the author may have meant. A row is accused only if that fails too."""

    statement: Statement
    reason: str
    verdicts: tuple[str, ...] = ("refuted", "undefined")  # that it may excuse

    def may_hold(self) -> bool:
        from proofcheck.falsify import attack  # few rows come to this, and the rest are read faster without it

        return attack(self.statement, seconds=_ALTERNATIVE_SECONDS).point is None


CALLED_ABSURD = "the text after it calls it a contradiction"  # a doubt under which a false link is as it should be
Role = Literal["hypothesis", "definition", "link", "cited", "directive", "kind", "reason"]
Stance = Literal["claim", "statement", "goal", "hypothesis", "definition"]


@dataclass(frozen=True)
class Fact:
    """Something that a paper says, and that a later link may rest on.

    The statement's conditions hold its declarations, and the range over which it is claimed. What is no relation,
    such as `n integer` or `convex(f)`, is a condition of the claim `0 <= 0`: see `Fact.that`.
    """

    statement: Statement
    file: str
    line: int
    text: str  # as typed
    role: Role  # "link" is an earlier one; "reason" is the author's unchecked word, as in a margin
    general: tuple[str, ...] = ()  # the symbols for all values of which it holds, so that it may be instantiated

    @classmethod
    def that(cls, condition: Term, file: str, line: int, text: str, role: Role) -> "Fact":
        """From any one condition."""
        statement = Statement(condition) if condition.op == "chain" else Statement(TRUE, (condition,))
        return cls(statement, file, line, text, role)


@dataclass(frozen=True)
class Row:
    """A line of a .claims file or a link of a paper. Exactly one of `statement`, `skipped` and `error` is set."""

    name: str
    file: str  # relative to the folder of the file that was asked for; a paper may \input others
    line: int
    text: str  # as typed
    statement: Statement | None = None
    skipped: str = ""
    error: str = ""
    waived: bool = False  # skipped because a `skip` directive says so
    main: int = 0  # its rank among the rows that a `main` line names
    opaque: tuple[str, ...] = ()  # the variables that stand for terms such as E[X]
    decisive: tuple[str, ...] = ()  # those of them that do not cancel
    doubt: str = ""  # why the author may have claimed less than the statement does
    alternatives: tuple[Alternative, ...] = ()
    stance: Stance = "claim"  # what the paper does with it; "statement" is that of a theorem
    declared: tuple[str, ...] = ()  # the names of which a `for` directive gives all the hypotheses
    unsigned: tuple[str, ...] = ()  # the names that the text lets be any real, or restricts in words such as "small"
    facts: tuple[Fact, ...] = ()  # those in scope that share symbols with it, if only through others; nearest first
    goals: tuple[Statement, ...] = ()  # what is being proved here: never a premise, nor is anything equivalent
    unread: tuple[str, ...] = ()  # hypotheses in scope, or words about its symbols, that were not understood
    restriction: str = ""  # the one of them, if any, that says what its symbols are or for which values it is meant
    guessed: tuple[str, ...] = ()  # the names whose kind is a guess, and those of atoms for what the language lacks
    is_expanded: bool = False  # its products of matrices were multiplied out, which may have made its sides alike
    spelling: Mapping[str, str] = field(default_factory=dict, hash=False)  # the author's LaTeX for each name
    display: int | None = None  # counts the paper's displays, in order; None if the row is not from a paper
    sides: tuple[str, str, str] | None = None  # the LaTeX of left, sign and right, with macros expanded

    def excuse(self, verdict: str) -> str:
        """Why this verdict is no fault of the author's, so that the row counts as skipped; empty if it stands."""
        if verdict not in ("refuted", "undefined"):
            return ""
        if opaque := self.decisive if verdict == "refuted" else self.opaque:
            return _depending_on(opaque)
        return self.doubt


def needing(symbols: Iterable[str]) -> str:
    return f"needs a hypothesis on {', '.join(symbols)}"


def _depending_on(opaque: Sequence[str]) -> str:
    """Such terms are tied to each other, and to the variables, by more than any conditions say."""
    names = ", ".join(name.rstrip("[]()") for name in opaque)
    return f"depends on what {names} stand{'s' * (len(opaque) == 1)} for, which is not looked into"


def named_apart(rows: Iterable[Row]) -> list[Row]:
    """The rows with no name twice, and with none of the bytes of a file name that is not UTF-8."""
    result, counts = [], Counter[str]()
    for row in rows:
        name = stem = as_text(row.name)
        while counts[name]:
            counts[stem] += 1
            name = f"{stem}.{counts[stem]}"
        counts[name] = 1
        result.append(replace(row, name=name, file=as_text(row.file)))
    return result


def as_text(words: str) -> str:
    """Python holds such bytes as characters that cannot be written."""
    return words.encode(errors="backslashreplace").decode()


def read_text(path: Path) -> str:
    """A byte that is not UTF-8 becomes U+FFFD, which is harmless in prose and refused in a formula."""
    if path.stat().st_size > MAX_FILE_SIZE:
        raise ReadError(past_limit(f"the size of {path.name}", MAX_FILE_SIZE))
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    if "\0" in text:
        raise ReadError(f"{path.name} is not UTF-8 text; save it as UTF-8")
    return text
