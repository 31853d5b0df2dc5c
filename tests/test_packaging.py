"""The wheel is complete."""

import json
import os
import shutil
import subprocess
import sys

import proofcheck
from tests.command import ROOT


def test_a_wheel_installed_outside_the_checkout_runs(tmp_path):
    source, site, elsewhere = (tmp_path / name for name in ("source", "site", "elsewhere"))
    shutil.copytree(ROOT / "proofcheck", source / "proofcheck", ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copytree(ROOT / "certificates", source / "certificates")
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, source)
    shipped = {path.relative_to(source) for path in (source / "proofcheck").rglob("*") if path.is_file()}
    pip, alone = [sys.executable, "-m", "pip", "--quiet"], ["--no-deps", "--no-index", "--no-build-isolation"]
    subprocess.run([*pip, "wheel", *alone, "--wheel-dir", tmp_path, source], check=True)
    wheel = tmp_path / f"proofcheck-{proofcheck.__version__}-py3-none-any.whl"
    subprocess.run([*pip, "install", *alone, "--no-compile", "--target", site, wheel], check=True)
    assert not [path for path in shipped if not (site / path).exists()]
    assert (site / "proofcheck" / "certificates" / "hoeffding.json").exists()

    def installed(*words):
        variables = os.environ | {"PYTHONPATH": str(site)}
        return subprocess.run(words, cwd=elsewhere, env=variables, capture_output=True, text=True, check=True).stdout

    elsewhere.mkdir()
    command = shutil.which("proofcheck", path=site / "bin")
    assert installed(sys.executable, "-c", "import proofcheck; print(proofcheck.__file__)").startswith(str(site))
    assert (
        json.loads(installed(command, "run", "--json", "--only", "kl-half-4").splitlines()[-1])["verdict"] == "proved"
    )
    assert "All passed." in installed(command, "verify", "certificates")
