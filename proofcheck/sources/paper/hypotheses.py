"""Which symbols a link depends on, so that a paper is not accused for want of a hypothesis."""

import zlib

from proofcheck.kernel.language.terms import Term, fold, subterms

_PRIME = 2**61 - 1


def symbols_in(term: Term) -> list[str]:
    """The free variables, families and sets, in reading order."""
    named = (part for part in subterms(term) if part.op != "variable" or part.label in term.free)
    return list(dict.fromkeys(filter(None, map(_symbol, named))))


def _symbol(term: Term) -> str:
    """A hypothesis on a variable p says nothing of a family p, so that one is p[]."""
    return f"{term.label}[]" if term.op == "entry" else term.label if term.op in ("variable", "space") else ""


def cancels(symbol: str, link: Term) -> bool:
    """Whether the difference of the two sides is plainly the same for every value of this symbol."""
    return _fingerprint(link, None) == _fingerprint(link, symbol)


def _fingerprint(link: Term, moved: str | None) -> int:
    """The difference of the sides modulo a prime, at an arbitrary point, with a hash standing for each function."""

    def value(term: Term, args: list[int]) -> int:
        match term.op:
            case "number":
                return int(term.label.p % _PRIME) * pow(int(term.label.q % _PRIME), -1, _PRIME) % _PRIME
            case "add":
                return (args[0] + args[1]) % _PRIME
            case "sub" | "chain":
                return (args[0] - args[1]) % _PRIME
            case "neg":
                return -args[0] % _PRIME
            case "mul":
                return args[0] * args[1] % _PRIME
            case "div" if args[1]:
                return args[0] * pow(args[1], -1, _PRIME) % _PRIME
            case "pow" if term.args[1].op == "number" and term.args[1].label.q == 1 and args[1] < 100:
                return pow(args[0], args[1], _PRIME)
        return pow(zlib.crc32(f"{term.op} {term.label} {_symbol(term) == moved} {args}".encode()), 65537, _PRIME)

    return fold(link, value)


def is_unbounded_in(symbol: str, link: Term) -> bool:
    """Whether the symbol occurs just once, as a term or a factor, so that some value of it breaks the link."""

    def count(term: Term, args: list[int]) -> int:
        linear = term.op in ("chain", "add", "sub", "neg", "mul", "sum") or term.op == "div" and not args[1]
        return int(_symbol(term) == symbol) + sum(args) * (1 if linear else 2)

    return fold(link, count) == 1


def whole_limits(link: Term) -> list[Term]:
    """That the limits of the link's sums are integers, as a paper takes for granted."""
    ends = [end for part in subterms(link) if part.op == "range" for end in part.args if end.free <= link.free]
    wanted: list[Term] = []
    for end in ends:
        if all(map(_keeps_integers, subterms(end))):
            wanted += [part for part in subterms(end) if part.op == "variable"]
        elif end.free and end.op not in ("floor", "ceil"):
            wanted.append(end)
    return [Term("integer", (term,)) for term in dict.fromkeys(wanted)]


def _keeps_integers(term: Term) -> bool:
    return term.op in ("variable", "add", "sub", "mul", "neg") or term.op == "number" and term.label.q == 1
