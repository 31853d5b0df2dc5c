"""What the less familiar signs of a statement mean."""

from proofcheck.claims.result import Result
from proofcheck.kernel.language.terms import ONE, call, relation, subterms, variable

from .prose import Paragraph, Sentence, line, listed, say


def glossary(result: Result) -> list[Paragraph]:
    statement = result.statement
    terms = (statement.claim, *statement.conditions) if statement else result.clauses.get(result.name, ())
    used = {part.op for part in subterms(*terms)}
    said = [words for op, words in _meanings().items() if op in used]
    return [line("Here {}.", listed(said, "; and ", "; "))] if said else []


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
        "H": say("entropies are in nats"),
        "I": say("mutual information is in nats"),
        "extended": say('"extended" allows infinite values, with the conventions of measure theory'),
    }
