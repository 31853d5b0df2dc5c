import pytest

from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.evidence import Evidence, Proof
from proofcheck.kernel.language.terms import call
from proofcheck.kernel.replay import goals_of, replay
from proofcheck.syntax import read_statement
from tests.kernel.writing import t

EVIDENT = Proof("evident")
LEMMAS = {"cube": read_statement("y^3 > 0 for y > 0"), "faces": read_statement("ln(0) < y for extended")}


def links(*proofs):
    return Proof("links", (), proofs)


def finding(text, proof, x):
    return replay(read_statement(text), Evidence(proof, None if x is None else {"x": t(x)}), LEMMAS)


def by_lemma(*arguments, children=3):
    return links(Proof("lemma", arguments, (EVIDENT,) * children))


@pytest.mark.parametrize(
    ("text", "proof", "x", "verdict"),
    [
        ("0 <= x^2 < x^2 + 1", links(EVIDENT, EVIDENT), "1", "proved"),
        ("x^2 > 0", None, "0", "refuted"),
        ("1/x > 0 for x >= 0", None, "0", "undefined"),
        ("x > 5 for x < 0, x > 1", links(EVIDENT), None, "vacuous"),
        ("x^2 >= 0", None, None, "unproved"),
        ("ln(0) < x for x/2 > 0, extended", links(Proof("extend", (), (EVIDENT,))), "1", "proved"),
    ],
)
def test_verdicts(text, proof, x, verdict):
    found = finding(text, proof, x)
    assert (found.verdict, found.wherever_defined) == (verdict, False)


def test_an_undefined_statement_may_be_proved_wherever_it_is_defined():
    proof = links(Proof("split", (t("x"), ("<", "==", ">")), (EVIDENT,) * 4))
    assert finding("x/x == 1", proof, "0").wherever_defined


def test_the_lemmas_used_are_reported():
    assert finding("x^3 > 0 for x > 0", by_lemma("cube", ((t("y"), t("x")),)), "1").uses == {"cube"}


@pytest.mark.parametrize(
    ("text", "proof", "x"),
    [
        ("x^2 > 0", links(EVIDENT), "1"),
        ("x^2 > 0", links(), "1"),
        ("x^2 > 0", links(EVIDENT), "0"),
        ("x^2 >= 0", None, "1"),
        ("x^2 >= 0", links(EVIDENT), None),
        ("x^2 >= 0", Proof("other", (), (EVIDENT,)), "1"),
        ("x^2 >= 0", Proof("links", (1,), (EVIDENT,)), "1"),
        ("x^2 >= 0", links(Proof("admit")), "1"),
        ("x^2 >= 0", links(Proof("evident", (1,))), "1"),
        ("0 <= x^2 <= 1", links(EVIDENT), "1"),
        ("x > 0", links(Proof("have", (t("1 > 0"),), (EVIDENT,))), "1"),
        ("x > 5 for x < 0, x > 1", links(EVIDENT), "7"),
        ("x > 5 for x < 0, x > 1", None, "0"),
        ("1/x > 0", links(EVIDENT), "0"),
        ("x^3 > 0", by_lemma("cube", ((t("y"), t("x")),)), "1"),
        ("x^2 >= 0", by_lemma("absent", ()), "1"),
        ("x^2 >= 0", by_lemma("cube"), "1"),
        ("x > 0 for x > 0, ln(x) > 0, extended", links(EVIDENT), None),
    ],
)
def test_evidence_that_does_not_show_its_verdict_is_rejected(text, proof, x):
    with pytest.raises(Rejected):
        finding(text, proof, x)


def test_an_extended_statement_is_no_lemma():
    with pytest.raises(Rejected, match="not a lemma"):
        finding("x > 0", by_lemma("faces", (), children=2), "1")


def test_an_extended_link_does_not_make_its_sides_defined():
    link = call("extended_link", t("ln(0) <= 0"))
    absurd = Proof("have", (t("ln(0) == ln(0)"),), (Proof("mentioned", (link,)), EVIDENT))
    with pytest.raises(Rejected, match="mentioned"):
        finding("x > 0", links(Proof("have", (link,), (Proof("extend", (), (EVIDENT,)), absurd))), "1")


@pytest.mark.parametrize(
    ("text", "aim"),
    [
        ("x > 0 for ln(x) < 0, extended", "statement"),
        ("x > 0 for rel_entr(x, 1) < 0, extended", "statement"),
        ("x > 0 for 1/x > 0, extended", "vacuous"),
        ("ln(x) < x for extended", "wherever-defined"),
    ],
)
def test_the_conventions_touch_only_the_claim_and_all_of_it(text, aim):
    with pytest.raises(Rejected):
        goals_of(read_statement(text), aim)
