"""docs/notes.md says what the suite declares, and the suite leaves out no step of the notes."""

import doctest
import json
import re
from dataclasses import replace

from proofcheck import Claim
from proofcheck.kernel.translation.core import core_of
from proofcheck.lemmas import suite
from proofcheck.models.game import Game
from proofcheck.models.ledger import ledger, slack_chain
from tests.command import ROOT

PAGE = ROOT / "docs" / "notes.md"
SUITE = {claim.name: claim for claim in suite()}
SCALAR_STEPS = [json.loads(line) for line in (ROOT / "tests" / "cases" / "notes.jsonl").read_text().splitlines()]

# Every step of the notes that asserts something about distributions or about the game.
OTHER_STEPS = """
    kl-convex data-processing-events kl-convex-integral data-processing-variables bernoulli-reduction fano-1 fano-2
    fano-3 partition-average fano-1-partition birge fano-2-partition left-side-free-of-q restrict-to-dominating
    mixture-domination density-chain-rule compensation gibbs mixture-optimal upper-anytime upper-fixed-horizon
    upper-high-probability upper-expectation lower-bound marginals jensen-min best-mean tower-first tower-second
    round-loss regret-visits max-ge-average null-average fano-visits kl-additive kl-total visits-bound one-round-kl
    mixture-decomposition kl-permutation mixture-convexity component-kl fresh-losses rounds-product subset-mixture
"""


def declared(claim):
    """Its verdict, which the suite's own items confirm, and its correction."""
    twin = claim.corrected_by or claim.probes
    return [claim.expected] + ([f"`{twin.name}`"] if twin else [])


def on_the_page():
    lines = PAGE.read_text(encoding="utf-8").splitlines()
    rows = [line.strip("| ").split(" | ") for line in lines if line.startswith("| ")]
    return [(name, row[2:]) for row in rows for name in re.findall("`(.*?)`", row[1])]


def scalar_form(step):
    return SUITE.get(f"{step['id']}-scalar") or SUITE[step["id"]]


def test_each_row_gives_its_claims_verdict_and_correction():
    rows = on_the_page()
    assert rows == [(name, declared(SUITE[name])) for name, _ in rows]


def test_every_step_and_slip_has_a_row():
    special = {name for name, claim in SUITE.items() if claim.corrected_by or claim.probes}
    wanted = {*OTHER_STEPS.split(), *(scalar_form(step).name for step in SCALAR_STEPS), *special}
    assert wanted - dict(on_the_page()).keys() == set()


def test_the_scalar_steps_are_stated_in_full_and_rest_on_no_assumption():
    verdicts = {"true": "proved", "false": "refuted", "undefined": "undefined"}
    for step in SCALAR_STEPS:
        claim = scalar_form(step)
        as_listed = replace(claim, text=step["statement"], let=())
        assert core_of(claim.statement).statement == as_listed.statement, claim.name
        assert claim.expected == verdicts[step["truth"]], claim.name


def test_every_claim_has_its_place_and_every_erratum_a_witness_and_a_true_twin():
    assert len(SUITE) == len(suite())
    for claim in SUITE.values():
        assert claim.step, claim.name
        if claim.expect:
            assert claim.point and (claim.corrected_by or claim.probes).expected == "proved", claim.name


def test_nothing_is_assumed():
    assert all(isinstance(claim, Claim) and not claim.assumptions for claim in SUITE.values())


def test_the_page_gives_the_theorem_as_it_is_certified():
    (block,) = re.findall(r"```\n(max\(l in .*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)
    assert len(block.splitlines()) <= 10
    assert Claim("page", " ".join(block.split())).statement == SUITE["lower-bound"].granted


def test_the_ledger_names_claims_of_the_suite():
    names = {name for entry in ledger(3) for name in (entry.claim, entry.sharp_claim)}
    assert names.union(link.claim for link in slack_chain(Game(2, 1, 2))) - SUITE.keys() == {None}


def test_the_example_runs():
    outcome = doctest.testfile(str(PAGE), module_relative=False, encoding="utf-8")
    assert outcome.attempted and not outcome.failed
