"""The guides work as written, with proofcheck installed from a wheel and from a git URL. So do those of 0.1.0."""

import doctest
import os
import re
import shutil
import subprocess
import sys

import pytest

from tests.command import ROOT

BLOCK = re.compile(r"^```(\w+)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
PIP, ALONE = [sys.executable, "-m", "pip", "--quiet"], ["--no-deps", "--no-index", "--no-build-isolation"]
GIT = {f"GIT_{role}_{key}": "author" for role in ("AUTHOR", "COMMITTER") for key in ("NAME", "EMAIL")}

pytestmark = pytest.mark.skipif(not (shutil.which("git") and shutil.which("sh")), reason="the guide needs git and sh")


def shell(command, folder, **variables):
    variables = os.environ | GIT | {"GIT_CONFIG_GLOBAL": os.devnull} | variables
    return subprocess.run(command, shell=True, cwd=folder, env=variables, capture_output=True, encoding="utf-8")


def install(how, folder):
    """Into a folder of its own; the dependencies are those of this environment, so that no network is needed."""
    source, site = folder / "source", folder / "site"
    shutil.copytree(ROOT / "proofcheck", source / "proofcheck", ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copytree(ROOT / "certificates", source / "certificates")
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, source)
    if how == "wheel":
        subprocess.run([*PIP, "wheel", *ALONE, "--wheel-dir", folder, source], check=True)
        (origin,) = folder.glob("*.whl")
    else:
        assert shell("git init --quiet && git add . && git commit --quiet -m source", source).returncode == 0
        origin = f"git+{source.as_uri()}"
    subprocess.run([*PIP, "install", *ALONE, "--target", site, origin], check=True)
    path = os.pathsep.join([str(site / "bin"), os.path.dirname(sys.executable), os.environ["PATH"]])
    return {"PYTHONPATH": str(site), "PATH": path}


def follow(guide, folder, variables):
    """Save each block that starts with a file's name, and run each command. `...` in its output stands for anything."""
    commands = 0
    for language, block in BLOCK.findall(guide):
        if name := re.match(r"[#%] (\S+)\n", block):
            (folder / name[1]).parent.mkdir(parents=True, exist_ok=True)
            (folder / name[1]).write_text(block, encoding="utf-8")
        for session in re.split(r"(?m)^\$ ", block)[1:] if language == "console" else ():
            command, *expected = session.splitlines()
            done, commands = shell(command, folder, **variables), commands + 1
            assert done.returncode == any(line.startswith("refuted") for line in expected), done.stdout + done.stderr
            for line in expected:
                pattern = ".*".join(map(re.escape, line.split("...")))
                assert re.search(f"^{pattern}$", done.stdout, re.MULTILINE), f"{command} printed:\n{done.stdout}"
    return commands


@pytest.mark.parametrize("how", ["wheel", "git"])
def test_from_an_empty_folder_to_certificates_in_ci(how, tmp_path):
    guide = (ROOT / "docs/authors.md").read_text(encoding="utf-8")
    variables, paper = install(how, tmp_path), tmp_path / "paper"
    setup = [line for line in BLOCK.search(guide)[2].splitlines() if not re.match("python3 -m venv|pip ", line)]
    assert shell(" && ".join(setup), tmp_path).returncode == 0
    where = shell("python -c 'import proofcheck; print(proofcheck.__file__)'", paper, **variables).stdout
    assert where.startswith(variables["PYTHONPATH"])

    assert follow(guide, paper, variables) == guide.count("\n$ ")
    assert "<math>" in (paper / "claims.html").read_text(encoding="utf-8")

    if how == "git":  # once is enough: CI notices a claim that was changed without its certificate
        claims = paper / "test_steps.claims"
        claims.write_text(claims.read_text(encoding="utf-8").replace("4*ln(N)", "5*ln(N)"), encoding="utf-8")
        stale = shell("sh ci.sh", paper, **variables)
        assert stale.returncode == 1 and "out of date" in stale.stderr


def test_the_examples_on_the_page_about_commands(tmp_path):
    page = (ROOT / "docs/commands.md").read_text(encoding="utf-8").partition("## Verdicts")[0]
    path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
    assert follow(page, tmp_path, {"PATH": path, "PYTHONPATH": str(ROOT)}) == 1


def test_the_examples_on_the_page_about_reports(tmp_path):
    page = (ROOT / "docs/reports.md").read_text(encoding="utf-8")
    path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
    assert follow(page, tmp_path, {"PATH": path, "PYTHONPATH": str(ROOT)}) == 2
    (code,) = (block for language, block in BLOCK.findall(page) if language == "python")
    names = {}
    exec(code, names)
    assert str(names["left"]) == "exp(x)"


@pytest.mark.slow
def test_the_programs_in_the_docs_of_the_first_release(tmp_path, monkeypatch):
    """tests/release-0.1.0 has the code blocks of its pages. Of what a command prints, they keep the verdict."""
    path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
    for page in sorted((ROOT / "tests" / "release-0.1.0").glob("*.md")):
        (folder := tmp_path / page.stem).mkdir()
        monkeypatch.chdir(folder)
        assert shell("git init --quiet && echo __pycache__ > .gitignore", folder).returncode == 0
        text, names = page.read_text(encoding="utf-8"), {}
        assert follow(text, folder, {"PATH": path, "PYTHONPATH": str(ROOT)}) == text.count("\n$ ")
        for code in (block for language, block in BLOCK.findall(text) if language == "python"):
            if code.startswith(">>>"):
                example = doctest.DocTestParser().get_doctest(code, names, page.name, None, 0)
                assert not doctest.DocTestRunner().run(example).failed
            else:
                exec(code, names)
