"""What the less familiar signs of a statement mean."""

from collections.abc import Sequence
from functools import cache

from proofcheck.claims.result import Result
from proofcheck.kernel.language.terms import ONE, call, relation, subterms, variable
from proofcheck.syntax.display import is_measure

from .prose import Formula, Paragraph, Sentence, line, listed, say


def glossary(result: Result, typeset: bool = True) -> list[Paragraph]:
    return in_a_sentence(meanings(result, typeset))


def in_a_sentence(clauses: Sequence[Sentence]) -> list[Paragraph]:
    return [line("Here {}.", listed(clauses, "; and ", "; "))] if clauses else []


def meanings(result: Result, typeset: bool = True) -> list[Sentence]:
    """A clause for each sign. Some signs arise only in typesetting."""
    statement = result.statement
    parts = list(
        subterms(*(statement.claim, *statement.conditions) if statement else result.clauses.get(result.name, ()))
    )
    used = {part.op for part in parts}
    ranges = (part.args[part.op == "member"] for part in parts if part.op in ("all", "exists", "member"))
    measures = dict.fromkeys(space.name for space in ranges if typeset and is_measure(space))
    spaces = [say("{} is the space of {}", Formula(it, rf"\Omega_{{\{it}}}"), variable(it)) for it in measures]
    return [words for op, words in _meanings().items() if op in used] + spaces


@cache
def _meanings() -> dict[str, Sentence]:
    p, q, k, x = map(variable, "pqkx")
    divergence = p * call("ln", p / q) + (ONE - p) * call("ln", (ONE - p) / (ONE - q))
    entropy = -(p * call("ln", p)) - (ONE - p) * call("ln", ONE - p)
    return {
        "kl": say("{} is the divergence between two Bernoulli laws", relation(call("kl", p, q), "==", divergence)),
        "h": say("{} is the binary entropy", relation(call("h", p), "==", entropy)),
        "rel_entr": say("{} is taken to be 0 if {}", call("rel_entr", p, q), relation(p, "==", 0)),
        "Phi": say("{} is the standard normal distribution function", call("Phi", x)),
        "prefix": say("{} is the tuple of the first {} entries of {}", call("prefix", x, k), k, x),
        "append": say("{} is the tuple {} with {} put at its end", call("append", x, p), x, p),
        "H": say("entropies are in nats"),
        "I": say("mutual information is in nats"),
        "extended": say('"extended" allows infinite values, with the conventions of measure theory'),
    }
