"""Terms and proofs survive the trip through JSON, and nothing else gets in."""

import json

import pytest

from proofcheck.certificate import encoding
from proofcheck.certificate.encoding import decode_proof, decode_statement, decode_term, encode_proof, encode_statement
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.language.terms import deep_recursion
from proofcheck.syntax import read_statement, read_term


@pytest.mark.parametrize(
    "text",
    [
        "0.84 < x <= pi*e^(-1/2) for x != 0.0001, n integer",
        "sum(i in 1..N, p[i, 1/2]) == integral(x in mu[t], f[x]) for all(i in X, min(a, b, 0) > 0)",
        "kl(p, q) >= 0 for extended",
        f"x < {'7' * 5000}.{'0' * 50}1",
    ],
    ids=["scalars", "sums", "extended", "long number"],
)
def test_a_statement_comes_back_the_same(text):
    statement = read_statement(text)
    assert decode_statement(json.loads(json.dumps(encode_statement(statement)))) == statement


def test_a_proof_is_written_the_same_however_its_parts_are_shared():
    term = read_term("ln(x + 1)")

    def leaf():
        return Proof("leaf", (term, ("a", 3, None, (term * term,))))

    once = leaf()
    terms, inferences = encode_proof(Proof("root", (), (once, once)))
    assert (terms, inferences) == encode_proof(Proof("root", (), (leaf(), leaf())))
    assert terms == [["ln", ["add", "x", "1"]]]
    assert inferences == [("leaf", [{"term": 0}, ["a", 3, None, [{"term": ["mul", 0, 0]}]]], []), ("root", [], [0, 0])]
    assert decode_proof(terms, inferences).children[1].arguments == once.arguments


def test_a_proof_may_be_deeper_than_the_stack():
    proof = Proof("leaf")
    for _ in range(30_000):
        proof = Proof("step", (), (proof,))
    assert len(encode_proof(proof)[1]) == 30_001


@pytest.mark.parametrize(
    "node",
    ["x + 1", "-1", "1e5", "٣", "", "for", 0, -1, 1.5, None, {}, [], [1], ["add", "x"], ["add y", "x", "x"]]
    + [["variable pi"], ["number 3"], ["chain", "x", "y"], ["chain =<", "x", "y"], ["sum", ["space X"], "x"]],
    ids=str,
)
def test_a_malformed_term_is_rejected(node):
    with pytest.raises(Rejected):
        decode_term(node)


def test_a_table_that_doubles_at_each_entry_is_rejected():
    with pytest.raises(Rejected, match="size of a term"):
        decode_proof(["x", *(["add", n, n] for n in range(100))], [])


def test_limits(monkeypatch):
    deep = "x"
    for _ in range(20_000):
        deep = ["neg", deep]
    with deep_recursion(), pytest.raises(Rejected, match="nesting"):
        decode_term(deep)
    with pytest.raises(Rejected, match="number"):
        decode_term("9" * 10**6)
    monkeypatch.setattr(encoding, "MAX_RULES", 2)
    with pytest.raises(Rejected, match="number of inferences"):
        decode_proof([], [("leaf", [], [])] * 3)


@pytest.mark.parametrize("children", [[0], [1], [-1]])
def test_an_inference_rests_only_on_earlier_ones(children):
    with pytest.raises(Rejected):
        decode_proof([], [("loop", [], children)])
