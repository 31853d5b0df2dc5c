"""Which symbols a claim depends on, so that nobody is accused through an opaque term or a loose symbol."""

import zlib
from collections.abc import Collection, Mapping
from functools import lru_cache

from proofcheck.kernel.language.terms import Statement, Term, fold, links, rebuilt, subterms
from proofcheck.syntax.scope import Scope

PRIME = 2**61 - 1


def symbols_in(term: Term) -> list[str]:
    """The free variables, families, functions and sets, in reading order."""
    named = (part for part in subterms(term) if part.op != "variable" or part.label in term.free)
    return list(dict.fromkeys(filter(None, map(symbol_of, named))))


def symbol_of(term: Term) -> str:
    """A hypothesis on a variable p says nothing of a family p, so that one is p[], and a function is p()."""
    if term.op in ("apply", "grad"):
        return f"{term.label}()"
    return f"{term.label}[]" if term.op == "entry" else term.label if term.op in ("variable", "space") else ""


def replaced(term: Term, changes: Mapping[Term, Term]) -> Term:
    """With each of these parts put in the place of the other, wherever it stands."""
    return fold(term, rebuilt, dict(changes)) if changes else term


def _is_opaque(symbol: str, scope: Scope) -> bool:
    return bool(scope.symbols.opaque([symbol.removesuffix("[]")]))


def opaque_terms(
    statement: Statement, scope: Scope, guessed: Collection[str] = ()
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """All those of a statement, `guessed` names among them; and those on whose values its truth may depend."""
    parts = [symbols_in(term) for term in (statement.claim, *statement.conditions)]
    names = dict.fromkeys(name for part in parts for name in part)
    opaque = [name for name in names if _is_opaque(name, scope) or name.rstrip("[]()") in guessed]
    tied = {name for part in parts[1:] if not set(part) <= set(opaque) for name in part}
    return tuple(opaque), tuple(name for name in opaque if name in tied or not _cancels(name, statement.claim))


def _cancels(symbol: str, claim: Term) -> bool:
    """Whether the difference of any two sides is plainly the same for every value of this symbol."""
    return all(_difference(link, None) == _difference(link, symbol) for link in links(claim))


@lru_cache(maxsize=64)  # each symbol of a link is compared with the same value
def _difference(link: Term, moved: str | None) -> int:
    return fingerprints(link, moved)[link]


def fingerprints(link: Term, moved: str | None = None) -> dict[Term, int]:
    """Each part modulo a prime, at an arbitrary point, with a hash for each function. A link is its difference."""

    def value(term: Term, args: list[int]) -> int:
        match term.op:
            case "number":
                return int(term.label.p % PRIME) * pow(int(term.label.q % PRIME), -1, PRIME) % PRIME
            case "add":
                return (args[0] + args[1]) % PRIME
            case "sub" | "chain":
                return (args[0] - args[1]) % PRIME
            case "neg":
                return -args[0] % PRIME
            case "mul":
                return args[0] * args[1] % PRIME
            case "div" if args[1]:
                return args[0] * pow(args[1], -1, PRIME) % PRIME
            case "pow" if term.args[1].op == "number" and term.args[1].label.q == 1 and args[1] < 100:
                return pow(args[0], args[1], PRIME)
        return pow(zlib.crc32(f"{term.op} {term.label} {symbol_of(term) == moved} {args}".encode()), 65537, PRIME)

    values: dict[Term, int] = {}
    fold(link, value, values)
    return values


def is_unbounded_in(symbol: str, link: Term) -> bool:
    """Whether the symbol occurs just once, as a term or a factor, so that some value of it breaks the link."""

    def count(term: Term, args: list[int]) -> int:
        linear = term.op in ("chain", "add", "sub", "neg", "mul", "sum") or term.op == "div" and not args[1]
        return int(symbol_of(term) == symbol) + sum(args) * (1 if linear else 2)

    return fold(link, count) == 1
