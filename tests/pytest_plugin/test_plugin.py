"""Claims as pytest items, in a project of their own."""

import subprocess
import sys
from importlib.metadata import entry_points
from xml.etree import ElementTree

import pytest

from proofcheck import verify
from tests.command import environment

MODULE = """
from proofcheck import Claim, Step
from shelf import ln_upper, unused

good = Claim("good", "ln(2*y) <= 2*y for y > 0", [Step("<= 2*y - 1", using=[ln_upper.at(x="2*y")])])
Claim("wrong-step", "x <= x + 1 for x == 1/2", [Step("<= x^2")])
slips = [Claim(f"slip-{k}", f"x > {k}", expect="refuted") for k in (1, 2)]

def test_ordinary(proofcheck_result):
    assert proofcheck_result(good) is proofcheck_result(good)
    assert proofcheck_result(Claim("made-in-a-test", "x > 0", witness=lambda: {"x": -3})).witness == {"x": "-3"}
"""
SHELF = """
from proofcheck import Claim

ln_upper = Claim("ln-upper", "ln(x) <= x - 1 for x > 0")
unused = Claim("unused", "x > 0")
"""


@pytest.fixture
def project(tmp_path):
    (tmp_path / "test_paper.py").write_text(MODULE)
    (tmp_path / "shelf.py").write_text(SHELF)
    (tmp_path / "test_lines.claims").write_text("# a comment\nsquare: x^2 >= 0\nfalse: x^2 > 0\nbroken: x >\n")
    (tmp_path / "notes.claims").write_text("x > 0\n")
    return tmp_path


def run_pytest(folder, *words):
    variables = environment(PYTEST_DISABLE_PLUGIN_AUTOLOAD="1", PYTEST_ADDOPTS="")
    words = [sys.executable, "-m", "pytest", "-p", "proofcheck.pytest_plugin", "-q", *words]
    return subprocess.run(words, cwd=folder, env=variables, capture_output=True, text=True)


def test_the_plugin_is_active_on_install():
    assert "proofcheck.pytest_plugin" in {entry.value for entry in entry_points(group="pytest11")}


def test_the_claims_made_in_a_module_are_collected_and_imported_ones_are_not(project):
    assert run_pytest(project, "--collect-only").stdout.split("\n\n")[0].splitlines() == [
        *(f"test_lines.claims::{name}" for name in ("square", "false", "broken")),
        *(f"test_paper.py::{name}" for name in ("test_ordinary", "good", "wrong-step", "slip-1", "slip-2")),
    ]


@pytest.mark.parametrize("words", [[], ["-p", "xdist.plugin", "-n", "2"]], ids=["alone", "xdist"])
def test_failures_junit_and_certificates(project, words):
    done = run_pytest(project, "--junitxml=junit.xml", "--proofcheck-out=out", *words)
    assert "3 failed, 5 passed" in done.stdout and "runner.py" not in done.stdout
    cases = ElementTree.parse(project / "junit.xml").iter("testcase")
    failures = {case.get("name"): case.findtext("failure") for case in cases if case.findtext("failure")}
    assert sorted(failures) == ["broken", "false", "wrong-step"]
    assert all(part in failures["wrong-step"] for part in ("x <= x^2", "at x = 1/2", "right side: 1/4"))
    verdicts = {result.name: result.verdict for result in verify(project / "out")}
    assert (len(verdicts), verdicts["good"], verdicts["ln-upper"], verdicts["broken"]) == (
        9,
        "proved",
        "proved",
        "error",
    )
    assert "proofcheck: 3 proved, 4 refuted (2 expected), 1 unproved, 1 error" in done.stdout


def test_selecting_and_stopping(project):
    assert "2 passed, 6 deselected" in run_pytest(project, "-k", "slip").stdout
    assert "1 failed, 1 passed" in run_pytest(project, "-x", "test_lines.claims").stdout
    assert "1 passed" in run_pytest(project, "test_paper.py::slip-2").stdout
    assert not (project / "certificates").exists()


def test_a_project_without_claims_loads_only_the_hooks(tmp_path):
    (tmp_path / "test_plain.py").write_text(
        "import sys\ndef test_plain():\n"
        "    loaded = {name for name in sys.modules if name.startswith(('proofcheck', 'flint'))}\n"
        "    assert loaded == {'proofcheck', 'proofcheck.pytest_plugin'}"
    )
    assert "1 passed" in run_pytest(tmp_path).stdout


OWN_LISTS = {"text": "'the claims'", "words": "['one', 'two']", "table": "{'a': 1}", "tuple": "()", "nothing": "None"}


def test_a_module_may_use_the_name_of_the_list_for_anything(tmp_path):
    for name, value in OWN_LISTS.items():
        code = f"from proofcheck import Claim\n__claims__ = {value}\nClaim('{name}', '1 < 2')\n"
        unchanged = "" if name == "tuple" else f"assert __claims__ == {value}"
        (tmp_path / f"test_{name}.py").write_text(code + unchanged)
    (tmp_path / "test_none.py").write_text("__claims__ = 3")
    collected = run_pytest(tmp_path, "--collect-only").stdout.split("\n\n")[0].splitlines()
    assert collected == [f"test_{name}.py::{name}" for name in sorted(OWN_LISTS)]


def test_xdist_names_the_assumptions_and_a_module_that_breaks_empties_or_goes_stops_passing(tmp_path):
    module = "from proofcheck import *\nmodel = Assumption('model', 'a >= 1', reason='by design', fixed='a')\n"
    (tmp_path / "test_one.py").write_text(module + "Claim('doubled', '2*a >= 2', using=model)")
    (tmp_path / "test_two.py").write_text("from proofcheck import Claim\nClaim('plain', '1 < 2')")
    (tmp_path / "test_deleted.claims").write_text("2 < 3")
    (tmp_path / "test_skipped.py").write_text("from proofcheck import Claim\nClaim('other', '1 < 3')")
    done = run_pytest(tmp_path, "--proofcheck-out=out", "-p", "xdist.plugin", "-n", "2")
    assert "3 proved, 1 conditional, 1 assumed" in done.stdout and "assumed, not proved: model" in done.stdout
    (tmp_path / "test_one.py").write_text("1/0")
    (tmp_path / "test_two.py").write_text("")
    (tmp_path / "test_deleted.claims").unlink()
    (tmp_path / "test_skipped.py").write_text("import pytest\npytest.importorskip('absent')")
    run_pytest(tmp_path, "--proofcheck-out=out")
    left = {result.file: result.verdict for result in verify(tmp_path / "out")}
    assert left == {"test_one.py": "error", "test_skipped.py": "skipped"}
