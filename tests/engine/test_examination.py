"""One claim to one result."""

from types import SimpleNamespace

import pytest

from proofcheck import Assumption, Claim, Have, Step, check, verify
from proofcheck.certificate.folder import Folder
from proofcheck.engine import inquiry
from proofcheck.engine.examination import examine
from proofcheck.engine.items import with_lemmas
from proofcheck.engine.runner import built_in_lemmas, record
from proofcheck.engine.settings import Settings
from proofcheck.kernel.evidence import Proof
from proofcheck.prove.derivation import derive
from proofcheck.prove.search import LongSearch, prove
from proofcheck.symbolic import identities
from proofcheck.syntax import read_term

ln_upper = Claim("ln-upper", "ln(x) <= x - 1 for x > 0")


def result_of(claim, **settings):
    results = {}
    for each in with_lemmas([claim]):
        results[each.name] = examine(each, results, Settings(60, **settings))
    return results[claim.name]


def kl_half(middle, using=ln_upper):
    steps = [
        Step("== (1/2 - u)*ln(1 - 2*u) + (1/2 + u)*ln(1 + 2*u)"),
        Step(middle, using=[using.at(x="1 - 2*u"), using.at(x="1 + 2*u")]),
        Step("<= 4*u^2"),
    ]
    return Claim("kl-half", "kl(1/2 - u, 1/2) <= 4*u^2 for 0 < u < 1/2", steps)


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("exp(x) >= 1 + x", "proved"),
        ("exp(x) > 1 + x", "refuted"),
        ("x/x == 1", "undefined"),
        ("ln(x) <= 5", "refuted"),  # undefined at the simplest points, but a violation comes first
        ("x > 5 for 1 <= x <= 0", "vacuous"),
        ("2 + 2 == 5", "refuted"),
    ],
)
def test_verdicts(text, verdict):
    result = result_of(Claim("claim", text))
    assert (result.verdict, result.result) == (verdict, "pass" if verdict == "proved" else "fail")
    assert (result.witness is not None) == (verdict in ("refuted", "undefined"))


def test_an_undefined_statement_says_what_is_undefined_and_whether_the_rest_holds():
    result = result_of(Claim("claim", "1 + x/x == 2"))
    assert (result.witness, result.subterm, result.wherever_defined) == ({"x": "0"}, "x/x", True)


def test_a_derivation_is_attacked_step_by_step_and_its_identities_go_to_sympy():
    result = result_of(kl_half("<= (1/2 - u)*(-2*u) + (1/2 + u)*(2*u)"), thorough=True)
    assert (result.verdict, list(result.uses)) == ("proved", ["ln-upper"])
    assert [step.sympy for step in result.certificate.steps] == ["confirmed", None, None]
    assert all(step.falsification for step in result.certificate.steps)


def test_a_wrong_step_fails_a_true_claim_and_is_named_with_its_own_counterexample():
    result = result_of(kl_half("<= 2*u^2"))
    assert (result.verdict, result.result) == ("unproved", "fail")
    assert result.failed_step is result.steps[1]
    assert result.failed_step.label in result.reason
    assert list(result.failed_step.witness) == ["u"] and len(result.failed_step.sides) == 2


@pytest.mark.parametrize("expect", [None, "refuted"])
def test_a_claim_fails_with_its_lemma_even_if_the_lemma_is_a_known_erratum(expect):
    wrong = Claim("wrong", "ln(x) <= x - 2 for x > 0", expect=expect)
    result = result_of(kl_half("<= 4*u^2", using=wrong))
    assert (result.verdict, result.result, result.reason) == ("unproved", "fail", "its lemma wrong is refuted")


def test_an_erratum_keeps_its_witness_and_its_correction():
    right = Claim("right", "x^2 >= 0")
    result = result_of(Claim("slip", "x^2 >= x", expect="refuted", witness={"x": "2/7"}, corrected_by=right))
    assert (result.result, result.witness, result.sides) == ("pass", {"x": "2/7"}, ("4/49", "2/7"))
    assert result.certificate.correction == "right"


def test_an_erratum_with_a_wrong_witness_fails():
    result = result_of(Claim("slip", "x^2 >= x", expect="refuted", witness={"x": 2}))
    assert (result.result, result.reason) == ("fail", "its witness is wrong: there the statement holds")


def test_assumptions_make_a_claim_conditional_unless_an_instance_breaks_them():
    def doubled(*values):
        model = Assumption("model", "a >= 1", reason="by design", fixed="a", instances=lambda: values)
        return Claim("doubled", "2*a >= 2", using=[model], witness={"a": 1})

    result = result_of(doubled({"a": 1}, {"a": 3}))
    assert (result.verdict, result.result, result.assumptions) == ("conditional", "pass", ["model"])
    assert result_of(doubled({"a": 1}, {"a": 0})).reason == "its lemma model is refuted"


def test_a_conditional_claim_needs_no_witness_and_can_be_refuted():
    plain = Assumption("plain", "a >= 1", reason="by design", fixed="a")
    assert result_of(Claim("claim", "2*a >= 2", using=[plain])).verdict == "conditional"
    assert result_of(Claim("claim", "2*a >= 3", using=[plain])).witness == {"a": "1"}
    instance = {"a": 1, "u[1]": 0, "u[2]": 1}
    general = Assumption("general", "a + u^2 >= 1", reason="by design", fixed="a", instances=lambda: [instance])
    assert result_of(Claim("claim", "b >= 1 for b > a", using=[general.at(u=0)])).verdict == "conditional"


def test_a_mistake_in_the_authors_code_is_theirs():
    result = result_of(Assumption("model", "a >= 1", reason="by design", fixed="a", instances=lambda: 1 / 0))
    assert result.verdict == "error" and "ZeroDivisionError" in result.reason


def prover_that_returns(proof):
    return lambda *_, **__: SimpleNamespace(proof=proof, open_goal=None, suspects=())


def test_a_proof_that_the_kernel_refuses_is_a_fault(monkeypatch):
    monkeypatch.setattr(LongSearch, "turn", prover_that_returns(Proof("trust me")))
    result = result_of(Claim("claim", "x^2 >= 0"))
    assert (result.verdict, result.certificate) == ("fault", None)


def test_a_counterexample_to_a_proved_claim_is_a_fault(monkeypatch):
    monkeypatch.setattr(LongSearch, "turn", prover_that_returns(Proof("links")))
    monkeypatch.setattr(inquiry.falsify, "glance", lambda *_: None)
    result = result_of(Claim("claim", "x < 1000 for x > 0"), thorough=True)
    assert result.verdict == "fault" and "the statement is false" in result.reason


def test_a_point_that_refutes_nothing_is_not_believed(monkeypatch):
    monkeypatch.setattr(inquiry.falsify, "glance", lambda *_: {"x": read_term("3")})
    assert result_of(Claim("claim", "x^2 >= 0")).verdict == "proved"


def test_sympy_contradicting_the_kernel_is_a_fault(monkeypatch):
    monkeypatch.setattr(identities, "rederive", lambda _: "contradicted")
    claim = Claim("square", "(x + 1)^2 >= 2*x", [Step("== x^2 + 2*x + 1")])
    assert result_of(claim, thorough=True).verdict == "fault"


def test_an_identity_follows_from_an_earlier_fact_and_not_from_itself():
    claim = Claim("zero", "x*y <= 1 for x >= 0, x^3 <= 0", [Have("x == 0"), Step("== 0")])
    first, second, *_ = (step.sympy for step in result_of(claim, thorough=True).certificate.steps)
    assert (first, second) == ("instances", "follows")


def test_a_lemma_from_the_library_is_proved_before_it_is_used(monkeypatch, tmp_path):
    def only_with_lemmas(self, aim, *_):
        if self.statement.claim.free != {"y"}:
            self.proofs[aim] = prove(self.statement).proof
        else:
            self.proofs[aim] = derive(Claim("claim", self.statement, using=[lemma.at(x="y")]), self.library, 60).proof

    monkeypatch.setattr(inquiry.Inquiry, "prove", only_with_lemmas)
    claim, lemma = Claim("claim", "ln(y) <= y for y > 0"), Claim("above", "ln(x) < x for x > 0", using=[ln_upper])
    record(result_of(claim, library=lambda: [lemma, Claim("unused", "x^2 >= 0")]), Folder(tmp_path))
    assert {r.name: (r.verdict, list(r.uses)) for r in verify(tmp_path)} == {
        "claim": ("proved", ["above"]),
        "above": ("proved", ["ln-upper"]),
        "ln-upper": ("proved", []),
    }
    lemma = Claim("false", "ln(x) < x - 1 for x > 0")
    assert result_of(claim, library=lambda: [lemma]).verdict == "unproved"


def test_no_built_in_lemma_is_borrowed_under_a_name_of_the_authors():
    names = {lemma.name for lemma in built_in_lemmas()}
    assert {"ln-upper", "kl-half-4"} <= names and names.isdisjoint({"kl-half-printed"})
    assert {lemma.name for lemma in built_in_lemmas(frozenset({"ln-upper"}))}.isdisjoint({"ln-upper", "kl-half-4"})


def test_the_library_is_not_opened_for_an_easy_statement():
    assert result_of(Claim("claim", "x^2 >= 0"), library=pytest.fail).verdict == "proved"


@pytest.mark.parametrize("part", [Step("<= f[1]"), Have("all(i in 1..2, f[i] >= 2)")], ids=["step", "for-all"])
def test_a_step_that_is_false_at_the_authors_witness_is_wrong(part):
    shape = Assumption("shape", "f[x] >= 0", reason="by design", fixed="")
    witness = {"a": 2, "f[1]": 1, "f[2]": 5}
    result = result_of(Claim("claim", "a <= a + f[2]", part, using=shape.at(x=2), witness=witness))
    assert result.reason.endswith("is wrong") and result.failed_step.witness["f[1]"] == "1"
    assert result.as_json()["failed_step"]["line"] == part.origin.line


@pytest.mark.parametrize(
    "text",
    [
        r"\mathbb{E}_Q[X^2] \ge \mathbb{E}_Q[X]^2 for \mathbb{E}_Q[X^2] \ge 0, \mathbb{E}_Q[X] \ge 0",
        r"\sqrt{\mathbb{E}_Q[X^2]} \ge 0 for \mathbb{E}_Q[X^2] \le 1",
        r"0 \le \mathbb{E}_Q[X^2] \le 2 for \mathbb{E}_Q[X^2] \le 1",
    ],
)
def test_nothing_fails_through_opaque_terms(text):
    result = check(text)
    assert (result.verdict, result.witness) == ("unproved", None) and "outside the language" in result.reason
    assert {link.verdict for link in result.links} <= {"proved", "unproved"}


def test_nor_through_those_of_an_assumption():
    moment = Assumption("moment", r"\mathbb{E}[X^2] \le L", reason="by design", fixed="L")
    assert result_of(Claim("claim", "L >= 0", using=moment)).verdict != "refuted"
