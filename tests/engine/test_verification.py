"""`verify` believes nothing that a certificate says."""

import json
import shutil

import pytest
from msgspec import structs

from proofcheck import Assumption, Claim, Step, check, verify
from proofcheck.certificate.schema import digest, dumps, loads
from proofcheck.certificate.verdicts import conclude
from proofcheck.claims.result import exit_status
from tests.command import proofcheck, rows


@pytest.fixture(scope="module")
def genuine(tmp_path_factory):
    folder = tmp_path_factory.mktemp("genuine")
    base = Claim("base", "ln(x) <= x - 1 for x > 0")
    middle = Claim("middle", "ln(2*y) <= 2*y for y > 0", [Step("<= 2*y - 1", using=[base.at(x="2*y")])])
    model = Assumption("model", "a >= 1", reason="by design", fixed="a", instances=lambda: [{"a": 2}])
    for claim in (
        Claim("top", "ln(6*z) <= 6*z for z > 0", using=[middle.at(y="3*z")]),
        Claim("square", "x^2 + 1 >= 2*x"),
        Claim("slip", "x^2 >= x", expect="refuted", witness={"x": "1/2"}),
        Claim("doubled", "2*a >= 2", using=[model], witness={"a": 1}),
    ):
        assert check(claim, out=folder, jobs=1).result == "pass"
    return folder


@pytest.fixture
def folder(genuine, tmp_path):
    return shutil.copytree(genuine, tmp_path / "certificates")


def read(folder, name):
    return json.loads((folder / f"{name}.json").read_text())


def change(folder, name, /, **fields):
    (folder / f"{name}.json").write_text(json.dumps(read(folder, name) | fields))


def rejection(folder, name):
    (result,) = verify(folder / f"{name}.json")
    assert (result.verdict, exit_status([result])) == ("rejected", 4)
    return result.reason


def test_genuine_certificates_replay_with_no_search(genuine):
    done = proofcheck("verify", "--json", genuine, PYTHONPROFILEIMPORTTIME="1")
    assert done.returncode == 0
    assert {name: row["verdict"] for name, row in rows(done).items()} == {
        **dict.fromkeys(["base", "middle", "top", "square"], "proved"),
        **{"slip": "refuted", "model": "assumed", "doubled": "conditional"},
    }
    assert "proofcheck.kernel.replay" in done.stderr
    assert not any(name in done.stderr for name in ("proofcheck.prove", "proofcheck.falsify", "sympy", "numpy"))


def test_beneath_adds_the_lemmas(genuine):
    assert {result.name for result in verify(genuine / "top.json", beneath=True)} == {"top", "middle", "base"}


def test_layout_does_not_matter(folder):
    text = json.dumps(read(folder, "middle"), indent=4, sort_keys=True)
    (folder / "middle.json").write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert verify(folder / "top.json")[0].verdict == "proved"


@pytest.mark.parametrize(
    ("name", "fields"),
    [
        ("square", {"statement": "x^2 + 1 >= 3*x"}),
        (
            "square",
            {"statement": "x^2 + 1 >= 3*x", "tree": [["chain >=", ["add", ["pow", "x", "2"], "1"], ["mul", "3", "x"]]]},
        ),
        ("square", {"verdict": "refuted"}),
        ("square", {"expect": "refuted"}),
        ("square", {"expect": "unproved"}),
        ("square", {"proof": []}),
        ("square", {"proof": [], "point": None}),
        ("square", {"point": None}),
        ("square", {"proof": [["links", [], []]]}),
        ("square", {"format": 1}),
        ("square", {"format": 3}),
        ("square", {"digest": "0" * 64}),
        ("square", {"surplus": 1}),
        ("slip", {"verdict": "proved", "expect": "proved"}),
        ("slip", {"result": "fail"}),
        ("slip", {"witness": {"x": "1/3"}}),
        ("slip", {"witness": {"x": "2"}, "point": {"x": "2"}}),
        ("doubled", {"verdict": "proved", "expect": "proved"}),
        ("doubled", {"assumptions": []}),
        ("doubled", {"verdict": "proved", "expect": "proved", "assumptions": [], "uses": {}}),
        ("doubled", {"point": {"a": "0"}}),
        ("model", {"verdict": "proved", "expect": "proved"}),
        ("middle", {"uses": {}}),
    ],
    ids=lambda value: value if isinstance(value, str) else "+".join(value),
)
def test_a_changed_certificate_is_rejected(folder, name, fields):
    change(folder, name, **fields)
    assert rejection(folder, name)


def test_a_condition_that_a_point_can_only_sample_is_rejected(folder):
    tree = [*read(folder, "square")["tree"], ["all u", ["reals"], ["chain >", "u", "0"]]]
    statement = "x^2 + 1 >= 2*x for all(u in reals, u > 0)"
    change(folder, "square", tree=tree, statement=statement, point={"x": "0", "u[1]": "1"})
    assert "language" in rejection(folder, "square")


def test_a_borrowed_proof_is_rejected(folder):
    square = read(folder, "square")
    change(folder, "base", proof=square["proof"], terms=square.get("terms", []))
    assert rejection(folder, "base")


@pytest.mark.parametrize("fields", [{"statement": "y < 0"}, {"failed": True}, {"point": {"y": "1"}}], ids=str)
def test_a_changed_step_is_rejected(folder, fields):
    first, *others = read(folder, "middle")["steps"]
    change(folder, "middle", steps=[first | fields, *others])
    assert "step" in rejection(folder, "middle")


def test_lemmas_are_replayed_all_the_way_down(folder):
    change(folder, "base", proof=[])
    assert "base is rejected" in rejection(folder, "top")
    (folder / "base.json").unlink()
    assert "base is missing" in rejection(folder, "top")


def test_an_honestly_unproved_lemma_supports_nothing(folder):
    empty = structs.replace(loads((folder / "base.json").read_bytes()), proof=[], point=None)
    honest = conclude(empty, {})
    (folder / "base.json").write_bytes(dumps(honest.certificate))
    assert exit_status(verify(folder / "base.json")) == 3
    change(folder, "middle", uses={"base": honest.digest})
    assert "base is unproved" in rejection(folder, "middle")


def test_a_lemma_cannot_be_swapped_for_another_or_for_an_assumption(folder):
    shutil.copy(folder / "square.json", folder / "base.json")
    assert "holds the certificate of square" in rejection(folder, "middle")
    change(folder, "base", name="base")
    assert "has changed" in rejection(folder, "middle")
    shutil.copy(folder / "model.json", folder / "base.json")
    change(folder, "base", name="base")
    change(folder, "middle", uses={"base": read(folder, "model")["digest"]})
    assert rejection(folder, "middle")


def test_a_cycle_of_lemmas_is_rejected(folder):
    change(folder, "base", uses={"top": digest(read(folder, "top")["statement"])})
    assert "cycle" in rejection(folder, "top")


def test_a_lemma_is_not_sought_outside_the_folder(folder):
    shutil.copy(folder / "base.json", folder.parent)
    change(folder, "square", uses={"../base": digest(read(folder, "base")["statement"])})
    assert "missing" in rejection(folder, "square")


@pytest.mark.parametrize("data", [b"", b"\xff\xfe\x00", b"[]", b'{"format": 1, "na', b"[" * 100_000], ids=range(5))
def test_a_corrupt_file_is_rejected(folder, data):
    (folder / "square.json").write_bytes(data)
    assert "not a certificate" in rejection(folder, "square")


def test_a_repeated_key_is_rejected(folder):
    path = folder / "square.json"
    path.write_text(path.read_text().replace("{", '{"statement": "1 < 0",', 1))
    assert "repeated" in rejection(folder, "square")


def test_replay_is_stopped_at_the_time_limit(folder):
    tower = ["pow", ["add", ["add", "x", "y"], ["add", "z", "1"]], ["pow", "9", ["pow", "9", "9"]]]
    change(folder, "square", tree=[["chain >=", tower, "0"]], point={"x": "1", "y": "1", "z": "1"})
    assert verify(folder / "square.json", timeout=1)[0].verdict == "rejected"


def test_statuses(tmp_path):
    assert proofcheck("verify", tmp_path).returncode == 3
    assert proofcheck("verify", tmp_path / "absent.json").returncode == 2
    (tmp_path / "bad.json").write_text("{}")
    done = proofcheck("verify", tmp_path)
    assert done.returncode == 4 and "bad.json" in done.stdout
