"""Results with proofs written by hand, so that a wording's test does not depend on what the search happens to find."""

from proofcheck import Claim
from proofcheck.certificate.encoding import encode_point, encode_proof
from proofcheck.certificate.verdicts import conclude
from proofcheck.claims.claim import exact_point
from proofcheck.claims.result import Result
from proofcheck.engine.declarations import declare
from proofcheck.engine.examination import examine
from proofcheck.engine.runner import with_lemmas
from proofcheck.engine.settings import Settings
from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.replay import goals_of, subgoals
from proofcheck.report.explanation import explain
from proofcheck.report.prose import plain, walk
from proofcheck.report.text import as_text
from proofcheck.syntax import read_conditions, read_term

term = read_term


def condition(text):
    return read_conditions(text)[0]


def by(rule, *arguments, **children):
    """A step whose goals are all evident, but for those given as `_0=...`, `_1=...` or `last=...`."""

    def build(goal):
        left = subgoals(goal, Proof(rule, arguments), {})
        plans = {len(left) - 1 if key == "last" else int(key[1:]): plan for key, plan in children.items()}
        return Proof(
            rule, arguments, tuple(plans[k](g) if k in plans else Proof("evident") for k, g in enumerate(left))
        )

    return build


def proved_by(text, plan, **point):
    claim = Claim("example", text)
    terms, proof = encode_proof(Proof("links", (), tuple(map(plan, goals_of(claim.statement)))))
    result = conclude(declare(claim, {}, terms=terms, proof=proof, point=encode_point(exact_point(point))), {})
    assert result.verdict == "proved"
    return Result.of(result)


def checked(*claims, seconds=20):
    """The results of some claims and their lemmas, by name."""
    results = {}
    for claim in with_lemmas(claims):
        results[claim.name] = examine(claim, results, Settings(seconds))
    return results


def told(result, lemmas=()):
    """The explanation on one line."""
    return " ".join(as_text(explain(result, dict(lemmas))).split())


def said(paragraphs):
    return " ".join(plain(paragraph.pieces) for paragraph in walk(paragraphs))
