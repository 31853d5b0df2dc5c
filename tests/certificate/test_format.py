"""Certificates that have been written must always replay, and the page and the schema say what they are."""

import json
import re
from pathlib import Path

import jsonschema
import msgspec
import pytest

from proofcheck import verify
from proofcheck.certificate import encoding, schema
from proofcheck.certificate.schema import Certificate, dumps, loads
from proofcheck.claims.result import VERDICTS
from proofcheck.kernel import replay
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.language import terms
from proofcheck.syntax import read_conditions, read_term
from tests.command import ROOT

FROZEN = [Path(__file__).with_name(name) for name in ("format-1", "format-2")]
SCHEMA = ROOT / "docs" / "certificate.schema.json"
PAGE = (ROOT / "docs" / "certificates.md").read_text(encoding="utf-8")


def test_the_frozen_certificates_replay_and_use_every_rule_and_verdict():
    results = verify(*FROZEN, timeout=600)
    assert [result.reason for result in results if result.verdict == "rejected"] == []
    assert {result.verdict for result in results} == set(VERDICTS[:7])
    inferences = [step for result in results for step in (*result.certificate.proof, *result.certificate.checks)]
    assert {rule for rule, _, _ in inferences} >= {*replay.RULES, *replay.LEMMA_RULES}


def test_those_whose_verdict_was_wrong_are_rejected_with_the_reason():
    results = verify(Path(__file__).with_name("wrong-in-format-1"))
    assert {result.verdict for result in results} == {"rejected"}
    reasons = {result.name: result.reason for result in results}
    assert "x[i]" in reasons["reversed-cauchy-schwarz"] and "gives 'undefined'" in reasons["binomial-at-a-pole"]
    assert "says 'undefined'" in reasons["negative-binomial"]


def test_the_published_schema_is_the_one_in_force():
    def unordered(node):  # versions of msgspec list the members of a union in different orders
        return {key: sorted(value, key=str) if key == "anyOf" else value for key, value in node.items()}

    in_force = json.dumps(msgspec.json.schema(Certificate))
    assert json.loads(SCHEMA.read_text(), object_hook=unordered) == json.loads(in_force, object_hook=unordered)


def test_the_frozen_certificates_meet_the_schema_and_are_written_back_unchanged():
    validator = jsonschema.Draft202012Validator(json.loads(SCHEMA.read_text()))
    for path in (path for folder in FROZEN for path in folder.glob("*.json")):
        data = path.read_bytes()
        validator.validate(json.loads(data))
        assert dumps(loads(data)) == data
    assert not validator.is_valid(json.loads(data) | {"verdict": "probably"})


def test_the_page_has_every_field_and_limit():
    assert not [field for field in Certificate.__struct_fields__ if f"`{field}`" not in PAGE]
    limits = (encoding.MAX_TERMS, encoding.MAX_RULES, replay.MAX_STEPS, terms.MAX_DEPTH, terms.MAX_SIZE, terms.MAX_BITS)
    assert not [limit for limit in (*limits, schema.MAX_BYTES >> 20) if f"| {limit:,} " not in PAGE]


def test_the_pages_terms():
    examples = re.findall(r"\| `(.*)` \| `(\[.*\])` \|", PAGE)
    assert len(examples) == 3
    for text, node in examples:
        assert encoding.encode_term(read_conditions(text)[0] if "<" in text else read_term(text)) == json.loads(node)


def test_a_file_past_the_size_limit_is_not_parsed():
    with pytest.raises(Rejected, match="number of bytes"):
        loads(b" " * (schema.MAX_BYTES + 1))
