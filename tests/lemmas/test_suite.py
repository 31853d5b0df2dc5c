"""The built-in suite, through the plugin; and certificates/ is its output. `proofcheck run` renews that folder."""

import json

import pytest

from proofcheck import verify
from proofcheck.certificate import dumps
from proofcheck.lemmas import suite
from tests.command import ROOT

FOLDER = ROOT / "certificates"

__claims__ = suite()


def essentials(data):
    """All but what depends on the installed NumPy, Hypothesis and SymPy."""
    return json.loads(
        data, object_hook=lambda part: {k: v for k, v in part.items() if k not in ("falsification", "sympy")}
    )


def test_the_folder_has_each_claim_and_nothing_else_and_replays():
    assert {result.name: result.result for result in verify(FOLDER)} == {claim.name: "pass" for claim in __claims__}


@pytest.mark.parametrize("claim", __claims__, ids=lambda claim: claim.name)
def test_the_committed_certificate_is_not_stale(claim, proofcheck_result):
    fresh = dumps(proofcheck_result(claim).certificate)
    assert essentials((FOLDER / f"{claim.name}.json").read_bytes()) == essentials(fresh)
