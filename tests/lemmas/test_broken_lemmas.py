"""A false constant or a dropped hypothesis in a lemma beneath the theorem fails that lemma, and the theorem."""

from dataclasses import replace

import pytest

from proofcheck import Claim, verify
from proofcheck.certificate.verdicts import usable_statements
from proofcheck.engine.examination import examine
from proofcheck.engine.items import with_lemmas
from proofcheck.engine.settings import Settings
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.language.terms import Term, fold, rational, subterms
from proofcheck.kernel.points import judge
from proofcheck.kernel.replay import replay
from proofcheck.lemmas.notes.lower_bound import lower_bound
from proofcheck.syntax import names_in, read_conditions
from tests.command import ROOT

CLAIMS = {claim.name: claim for claim in with_lemmas([lower_bound]) if isinstance(claim, Claim)}

KNOCKED_ON = {}  # a failed lemma -> the result of the next claim up; the ways up meet, so each stretch is run once

NEEDED = [
    ("ln-upper", "x > 0"),
    ("refined-pinsker", "q != 1/2"),
    ("kl-half-4", "0 <= u <= 1/2"),
    ("half-bound", "N >= 2"),
    ("subset-ratio", "1 <= s <= N"),
    ("threshold-sufficient", "T > N*ln(N)/(16*s)"),
    ("fano-2-scalar", "K >= kl(p, q)"),
    ("data-processing-variables", "all(x in mu, 0 <= Z[x] <= 1)"),
    ("kl-convex-integral", "integral(t in nu, 1) == 1"),
    ("next-entry", "all(t in 1..n, sum(x in X, p[t, x]) == 1)"),
    ("coins-sparse", "sum(j in 1..N, x[j]) > s"),
    ("picks-total", "all(t in 1..T, all(h in tuples(X, t - 1), sum(j in 1..N, a[h, j]) == 1))"),
]


@pytest.fixture(scope="module")
def sound():
    """The results of the claims as they stand."""
    results = {result.name: result for result in verify(ROOT / "certificates" / "lower-bound.json", beneath=True)}
    assert results["lower-bound"].verdict == "proved"
    return results


def with_other_constants(chain):
    """The chain with one of its numbers changed; at last, with a constant added to a side."""
    for number in (term for term in subterms(chain) if term.op == "number"):
        for other in (number + 1, number * 100, number / 100):
            yield fold(chain, lambda term, args: Term(term.op, tuple(args), term.label), {number: other})
    for added in (100, -100):
        yield Term("chain", (chain.args[0] + rational(added), *chain.args[1:]), chain.label)


def way_up(claim):
    """The claims from this one's user to the theorem."""
    while claim is not lower_bound:
        claim = next(user for user in reversed(CLAIMS.values()) if claim in user.uses)
        yield claim


def assert_fails_with_the_theorem(broken, sound):
    with pytest.raises(Rejected):
        replay(broken.granted, sound[broken.name].evidence, usable_statements(sound))
    failed = examine(broken, sound, Settings(seconds=0.5))
    assert failed.verdict in ("refuted", "undefined", "unproved") and failed.result == "fail", failed.reason
    for user in way_up(CLAIMS[broken.name]):
        if (cause := (failed.name, failed.verdict)) not in KNOCKED_ON:
            KNOCKED_ON[cause] = examine(user, sound | {failed.name: failed}, Settings(seconds=0))
        above = KNOCKED_ON[cause]
        assert (above.result, above.reason) == ("fail", f"its lemma {failed.name} is {failed.verdict}")
        failed = above
    assert failed.name == "lower-bound"


@pytest.mark.parametrize("name", CLAIMS)
def test_a_false_constant(name, sound):
    claim, point = CLAIMS[name], sound[name].evidence.point
    changed = (replace(claim.statement, claim=chain) for chain in with_other_constants(claim.statement.claim))
    false = next(statement for statement in changed if judge(statement, point).outcome == "violated")
    # The point refutes it. With a derivation, much time would go on finding the step to blame.
    assert_fails_with_the_theorem(replace(claim, text=false, witness=point, derivation=()), sound)


@pytest.mark.parametrize(("name", "hypothesis"), NEEDED)
def test_a_dropped_hypothesis(name, hypothesis, sound):
    statement = CLAIMS[name].statement
    kept = list(statement.conditions)
    kept.remove(*read_conditions(hypothesis, names_in(statement)))
    assert_fails_with_the_theorem(replace(CLAIMS[name], text=replace(statement, conditions=tuple(kept))), sound)
