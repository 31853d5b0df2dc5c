"""The Python interface."""

import json
import multiprocessing
import re
import subprocess
import sys

import pytest

import proofcheck
from proofcheck import Claim, check, verify
from tests.command import ROOT, environment


def test_the_manuals_examples(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = (ROOT / "docs" / "commands.md").read_text(encoding="utf-8")
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], {})
    statement, printed = re.search(r'\$ proofcheck check --json "(.*)"\n(.*)', page).groups()
    assert json.dumps(check(statement).as_json()) == printed


def test_every_public_name_exists():
    assert all(hasattr(proofcheck, name) for name in proofcheck.__all__)
    assert not hasattr(proofcheck, "absent")


def test_a_result_is_neither_true_nor_false():
    with pytest.raises(TypeError, match="verdict"):
        assert check("x^2 > 0")


def test_checking_from_the_callers_own_pool():
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert [result.verdict for result in pool.map(check, ["x^2 > 0", "x^2 >= 0"])] == ["refuted", "proved"]


def test_a_sympy_relation():
    import sympy

    x = sympy.Symbol("x")
    assert check(sympy.exp(x) >= 1 + x).verdict == "proved"


def test_unreadable_input_raises():
    for claim in ("x >", Claim("bad", "x >")):
        with pytest.raises(ValueError, match=r"\^"):
            check(claim)


@pytest.mark.parametrize("timeout", [0, -1, float("nan"), float("inf")])
def test_a_timeout_is_a_positive_number(timeout):
    with pytest.raises(ValueError, match="timeout"):
        check("x^2 >= 0", timeout=timeout)


def test_the_limits_hold_from_python_too(tmp_path):
    endless = Claim("endless", "x^2 >= 0", witness=lambda: {"x": 9**9**9})
    result = check(endless, timeout=0.3, out=tmp_path)
    assert (result.verdict, result.reason) == ("unproved", "stopped at the time limit")
    assert [replayed.verdict for replayed in verify(tmp_path)] == ["unproved"]


@pytest.mark.parametrize("start_method", ["fork", "spawn"] if sys.platform == "linux" else ["spawn"])
@pytest.mark.parametrize("words", [["script.py"], ["-c", "import script"]], ids=["run", "imported"])
def test_a_script_needs_no_main_guard(start_method, words, tmp_path):
    (tmp_path / "script.py").write_text(
        f"import proofcheck.engine.workers\nproofcheck.engine.workers._start_method = {start_method!r}\n"
        "def point(): return {'x': -7}\n"
        "print(proofcheck.check(proofcheck.Claim('slip', 'x > 0', witness=point)).witness)"
    )
    done = subprocess.run([sys.executable, *words], cwd=tmp_path, env=environment(), capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("{'x': '-7'}\n", "")
