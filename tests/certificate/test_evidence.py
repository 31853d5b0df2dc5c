"""Evidence means what it shows: digests pin what lies beneath, steps are the proof's, and words are the author's."""

import json
import shutil

import pytest
from msgspec import structs

from proofcheck import Assumption, Cases, Claim, Have, Induction, Step, check, verify
from proofcheck.certificate.schema import digest, dumps, loads
from proofcheck.certificate.verdicts import conclude
from proofcheck.kernel.language.printer import show
from tests.command import ROOT, proofcheck

FORMAT_1 = ROOT / "tests" / "certificate" / "format-1"
FALSE_STEP = {"label": "step 9", "statement": "1 == 2", "tree": [["chain ==", "1", "2"]], "sympy": "confirmed"}


def tower(*clauses):
    model = Assumption("model", ["a >= 1", *clauses], reason="by design", fixed="a", instances=lambda: [{"a": 2}])
    middle = Claim("middle", "2*a >= 2", using=model)
    return Claim("top", "4*a >= 3", Step(">= 4", using=middle))


@pytest.fixture(scope="module")
def genuine(tmp_path_factory):
    folder = tmp_path_factory.mktemp("genuine")
    assert check(tower(), out=folder, jobs=1).verdict == "conditional"
    return folder


@pytest.fixture
def folder(genuine, tmp_path):
    return shutil.copytree(genuine, tmp_path / "certificates")


def change(path, **fields):
    path.write_text(json.dumps(json.loads(path.read_text()) | fields))


def outputs(path):
    """All that `verify`, `explain` and the reports say of a certificate."""
    page, appendix = path.parent / "page.html", path.parent / "appendix.tex"
    proofcheck("report", path, "--html", page, "--latex", appendix, "--jobs", 1)
    said = [proofcheck(command, path, "--jobs", 1).stdout for command in ("verify", "explain")]
    return [" ".join(text.split()) for text in (*said, page.read_text("utf-8"), appendix.read_text("utf-8"))]


def test_a_digest_pins_an_assumption_far_beneath(folder, tmp_path):
    stronger = check(tower("4*a >= 3"), out=tmp_path / "forged", jobs=1)
    assert stronger.digest != verify(folder / "top.json")[0].digest
    for name in ("model.json", "middle.json"):
        shutil.copy(tmp_path / "forged" / name, folder)
    (result,) = verify(folder / "top.json")
    assert result.verdict == "rejected" and "has changed" in result.reason


def test_a_forgery_of_format_1_shows_in_the_digest_and_the_assumption(tmp_path):
    folder = shutil.copytree(FORMAT_1, tmp_path / "certificates")
    before = verify(folder / "doubled.json")[0]
    model = loads((folder / "at-least-one.json").read_bytes())
    forged = conclude(structs.replace(model, tree=[*model.tree, ["chain <", "0", "7"]]), {})
    (folder / "at-least-one.json").write_bytes(dumps(forged.certificate))
    change(folder / "doubled.json", uses={"at-least-one": digest(forged.text)})
    assert verify(folder / "doubled.json")[0].digest not in ("", before.digest)
    assert "0 < 7" in proofcheck("verify", folder / "doubled.json").stdout


def test_verify_shows_what_is_assumed(genuine):
    assert "model: a >= 1" in proofcheck("verify", genuine / "top.json").stdout
    assert json.loads(proofcheck("verify", "--json", genuine / "top.json").stdout)["assumed"] == {"model": "a >= 1"}


@pytest.mark.parametrize(("text", "verdict"), [("x^2 <= 0 for x >= 2", "vacuous"), ("x^2/x <= 1", "undefined")])
def test_every_verdict_that_rests_on_an_assumption_names_it(text, verdict, tmp_path):
    small = Assumption("smallness", "x <= 1", reason="by design", fixed="x")
    result = check(Claim("one", text, using=small, expect=verdict), out=tmp_path, jobs=1)
    assert (result.verdict, result.rests_on) == (verdict, ["smallness"]) and "smallness" in result._repr_latex_()
    verified, explained, page, appendix = outputs(tmp_path / "one.json")
    assert "assuming smallness" in verified and "All passed" not in verified
    assert (
        "if smallness holds" in explained and "smallness</a> holds" in page and r"\textsf{smallness} holds" in appendix
    )


@pytest.mark.parametrize("proved", [True, False])
def test_a_step_that_is_no_part_of_the_proof_is_rejected(folder, proved):
    steps = json.loads((folder / "top.json").read_text())["steps"]
    change(folder / "top.json", steps=[*steps, FALSE_STEP | {"proved": proved}])
    assert verify(folder / "top.json")[0].verdict == "rejected"


def test_in_format_1_such_a_step_is_shown_as_unchecked(tmp_path):
    change(path := shutil.copy(FORMAT_1 / "ln-upper.json", tmp_path / "ln-upper.json"), steps=[FALSE_STEP])
    verified, explained, page, _ = outputs(path)
    assert all("no part of its proof" in text and "SymPy" not in text for text in (verified, explained, page))


def test_a_step_cannot_shed_the_condition_of_its_case(tmp_path):
    claim = Claim("one", "abs(x) >= x", Cases({"x >= 0": Step("== x"), "x < 0": []}))
    certificate = check(claim, out=tmp_path).certificate
    first, *others = certificate.steps
    assert (first.statement, first.proved, first.supposing) == ("abs(x) == x for x >= 0", True, [])
    bare = structs.replace(
        certificate, steps=[structs.replace(first, tree=first.tree[:1], statement="abs(x) == x"), *others]
    )
    assert [show(supposed) for supposed in conclude(bare, {}).steps[0].supposing] == ["x - 0 >= 0"]
    (tmp_path / "one.json").write_bytes(dumps(bare))
    assert verify(tmp_path)[0].verdict == "rejected"


@pytest.mark.parametrize(
    "claim",
    [
        Claim(
            "one",
            "2^n >= n + 1 for n integer, n >= 0",
            Induction("n", 0, step=[Step("== 2*2^n"), Step(">= 2*(n + 1)")]),
        ),
        Claim("one", "sum(i in X, p[i]^2) >= 0", Have("all(i in X, p[i]^2 >= 0)")),
        Claim("one", "2*n >= 0 for n integer, n >= 0", [Have("n + 1 integer, n >= 0"), Step(">= n >= 0")]),
        Claim("one", "x^2 >= 0 for x > 0", Cases({"x > 0": Step(">= 0"), "x > 1": Step(">= 1")})),
        Claim(
            "one",
            "kl(p, q) >= 0 for 0 <= p <= 1, 0 <= q <= 1, extended",
            Cases({"0 < q < 1": Have("kl(p, q) >= 0"), "q <= 0": [], "q >= 1": []}),
        ),
    ],
    ids=["induction", "all", "facts", "unreached", "extended"],
)
def test_each_kind_of_written_step_is_found_in_the_proof(claim):
    result = check(claim)
    assert result.verdict == "proved" and result.steps and all(step.proved for step in result.steps)


def test_a_step_whose_subscript_only_looks_like_an_index_is_not_passed():
    with pytest.raises(ValueError, match="x_i is only a name"):
        check(Claim("one", "n >= 1 for n integer, n >= 1", Have("sum(i in 1..n, c^2) >= 0"), let="c = x_i"))
    honest = check(Claim("one", "1 < 2", Have("sum(i in 1..2, c) == c + c"))).certificate
    forged = conclude(loads(dumps(honest).replace(b'"c"', b'"x_i"')), {})
    assert (forged.verdict, forged.steps[0].proved) == ("proved", False)


def test_a_name_is_not_taken_for_a_finding_and_a_proved_claim_has_no_reason(tmp_path):
    path = shutil.copy(ROOT / "certificates" / "ln-upper.json", tmp_path / "ln-upper.json")
    change(path, name="1 = 2", reason="so is Goldbach", note="and Riemann")
    for text in outputs(path):
        assert "Goldbach" not in text and text.count("and Riemann") == text.count("s note: ")
        assert text.count("1 = 2") == text.count("the one named") > 0


def test_instances_are_reported_as_the_authors(folder):
    change(folder / "model.json", falsification={"instances": ["a"] * 500})
    for text in outputs(folder / "model.json")[:3]:
        assert "run reports 500 instances; none was replayed" in text and "hecked on" not in text


__claims__ = []  # those above are data for the tests
