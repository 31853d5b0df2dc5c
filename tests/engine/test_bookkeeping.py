"""A folder tells the truth about its sources, and loses nothing."""

import os
import shutil
import subprocess
import sys

import pytest

from proofcheck import Claim, check, verify
from tests.command import ROOT, certificates, environment, files, proofcheck, verdicts

PYTHON = "from proofcheck import *\n"


def paper(*formulas):
    return "\\begin{document}\n" + "".join(f"\\[ {formula} \\]\n" for formula in formulas) + "\\end{document}\n"


class Project:
    def __init__(self, path):
        self.path, self.out = path, path / "certificates"

    def write(self, name, text):
        (self.path / name).parent.mkdir(parents=True, exist_ok=True)
        (self.path / name).write_text(text, encoding="utf-8")

    def do(self, *words):
        return proofcheck(*words, "--jobs", 1, cwd=self.path)

    def run(self, name, text, *words):
        self.write(name, text)
        return self.do("run", name, *words)

    def verified(self):
        done = self.do("verify", "--json", "certificates")
        return verdicts(done), done.returncode


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


def test_skipped_links_are_seen_by_every_command(project):
    assert project.run("main.tex", paper("1 < 2", "x^2 \\le x", "y \\le 1")).returncode == 3
    assert project.verified() == ({"main-2": "proved", "main-3": "skipped", "main-4": "skipped"}, 3)
    shown = project.do("verify", "certificates").stdout
    assert "1 proved, 2 skipped" in shown and "All passed" not in shown and "hypothesis on y" in shown
    assert project.do("report", "certificates", "--html", "a.html", "--latex", "a.tex").returncode == 3
    page, appendix = ((project.path / report).read_text(encoding="utf-8") for report in ("a.html", "a.tex"))
    assert page.count("It needs a hypothesis on") == 2
    assert "2 skipped rows" in appendix and "hypothesis on y" in appendix
    assert "hypothesis on y" in project.do("explain", "main-4").stdout


def test_only_a_directive_lets_a_skipped_row_pass(project):
    assert project.run("a.claims", "one: x^2 >= 0\nskip later\ntwo: x > 0\n").returncode == 0
    assert project.verified() == ({"one": "proved", "two": "skipped"}, 0)


def test_an_unreadable_row_stays_an_error(project):
    assert project.run("a.claims", "one: x^2 >= 0\ntwo: x >\n").returncode == 2
    assert project.verified() == ({"one": "proved", "two": "error"}, 2)
    assert project.run("a.claims", "one: x^2 >= 0\ntwo: x > x - 1\n").returncode == 0
    assert project.verified() == ({"one": "proved", "two": "proved"}, 0)


def test_a_row_that_was_left_out_or_whose_certificate_was_removed_does_not_pass(project):
    assert project.run("a.claims", "one: x^2 >= 0\ntwo: x > 0\n", "--only", "one").returncode == 0
    assert project.verified() == ({"one": "proved", "two": "skipped"}, 3)
    project.do("run", "a.claims")
    (project.out / "two.json").unlink()
    assert project.verified() == ({"one": "proved", "two": "skipped"}, 3)


def test_an_old_certificate_cannot_stand_in_for_a_row_that_is_now_an_error(project):
    project.run("a.claims", "one: x^2 >= 0\n")
    old = (project.out / "one.json").read_bytes()
    project.run("a.claims", "one: x^2 >=\n")
    (project.out / "one.json").write_bytes(old)
    assert project.verified() == ({"one": "rejected"}, 4)


def test_a_damaged_listing_is_rejected_and_stops_a_run(project):
    project.run("a.claims", "one: x^2 >= 0\n")
    (listing,) = project.out.glob("*.rows")
    listing.write_text("{")
    assert project.verified()[1] == 4
    done = project.do("run", "a.claims")
    assert done.returncode == 2 and listing.name in done.stderr


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("a.claims", "kept: x^2 >= 0\nold: x < x + 1\n", "kept: x^2 >= 0\nnew: x < x + 1\n"),
        (
            "a.py",
            PYTHON + "Claim('kept', '1 < 2')\nClaim('old', '2 < 3')",
            PYTHON + "Claim('kept', '1 < 2')\nClaim('new', '2 < 3')",
        ),
    ],
    ids=["claims", "python"],
)
def test_a_renamed_claim_leaves_nothing_behind(project, name, before, after):
    project.run(name, before)
    project.run(name, after)
    assert [file for file in sorted(files(project.out)) if not file.endswith(".rows")] == ["kept.json", "new.json"]


def test_a_dropped_input_takes_its_certificates_along(project):
    project.write("part.tex", "\\[ 2 < 3 \\]\n")
    project.run("main.tex", "\\begin{document}\n\\[ 1 < 2 \\]\n\\input{part}\n\\end{document}\n")
    assert len(certificates(project.out)) == 2
    project.run("main.tex", paper("1 < 2"))
    assert project.verified() == ({"main-2": "proved"}, 0)


def test_a_lemma_deleted_from_an_imported_module_goes(project):
    project.write("shelf.py", PYTHON + "one = Claim('one', 'x^2 >= 0')\ntwo = Claim('two', 'x^4 >= 0')")
    project.run("a.py", PYTHON + "from shelf import one, two")
    project.write("shelf.py", PYTHON + "one = Claim('one', 'x^2 >= 0')\nunused = Claim('unused', 'x > 0')")
    project.run("a.py", PYTHON + "from shelf import one")
    assert project.verified() == ({"one": "proved"}, 0)


def test_a_file_that_no_longer_loads_stops_passing_and_loses_no_proof(project, stop_searching):
    text = PYTHON + "Claim('one', 'exp(x) >= 1 + x')\n"
    project.run("a.py", text)
    before = files(project.out)
    assert project.run("a.py", text + "1/0").returncode == 2
    assert project.verified() == ({"../a.py": "error"}, 2)
    assert str(project.path).encode() not in b"".join(files(project.out).values())
    stop_searching()
    assert project.run("a.py", text).returncode == 0
    assert files(project.out) == before


def test_a_file_that_is_gone_is_named_and_can_be_withdrawn(project):
    project.run("a.claims", "one: x^2 >= 0\n")
    (project.path / "a.claims").unlink()
    assert "`proofcheck run a.claims` withdraws" in project.run("b.claims", "two: x^4 >= 0\n").stderr
    assert project.do("run", "a.claims").returncode == 2
    assert project.verified() == ({"two": "proved"}, 0)


def test_a_renamed_file_takes_the_place_of_the_old_one(project):
    project.run("a.claims", "one: 1 < 2\n2 < 3\nthree: 3 < 4\n")
    (project.path / "a.claims").unlink()
    done = project.run("b.claims", "one: 1 < 2\n2 < 3\nthree: 3 < 5\n")
    assert (done.returncode, done.stderr, len(files(project.out))) == (0, "", 4)
    assert list(project.verified()[0]) == ["one", "b-2", "three"]


def test_a_certificate_of_another_claim_cannot_stand_in_for_a_row(project):
    project.run("a.claims", "one: 3 < 2\n")
    check(Claim("one", "2 < 3"), out=project.path / "other")
    for stranger in (project.path / "other" / "one.json", ROOT / "certificates" / "ln-upper.json"):
        shutil.copy(stranger, project.out / "one.json")
        assert project.verified() == ({"one": "rejected"}, 4)


def test_a_file_that_repeats_a_name_stops_passing(project):
    project.run("a.py", PYTHON + "Claim('a', '1 < 2')")
    assert project.run("a.py", PYTHON + "Claim('a', '3 < 2')\nClaim('a', '4 < 2')").returncode == 2
    assert project.verified() == ({"../a.py": "error"}, 2)


def test_one_script_cannot_replace_the_certificate_of_another(project):
    for name, text in (("a.py", "3 < 2"), ("b.py", "2 < 3")):
        project.write(name, PYTHON + f"check(Claim('one', {text!r}), out='certificates')")
        done = subprocess.run([sys.executable, name], cwd=project.path, env=environment(), capture_output=True)
    assert b"belongs to a claim from a file a.py" in done.stderr and project.verified() == ({"one": "refuted"}, 1)


@pytest.mark.parametrize(
    ("first", "second", "texts"),
    [
        ("A/main.tex", "B/main.tex", [paper("3 < 2", "1 < 2"), paper("2 < 3")]),
        ("a.claims", "b.claims", ["lemma1: 3 < 2", "lemma1: 2 < 3"]),
        ("a.py", "b.claims", [PYTHON + "Claim('lemma1', '3 < 2')", "lemma1: 2 < 3"]),
    ],
    ids=["papers", "claims", "python"],
)
def test_a_clash_is_refused_before_anything_is_touched(project, first, second, texts):
    project.run(first, texts[0])
    before = files(project.out)
    refused = project.run(second, texts[1])
    assert refused.returncode == 2 and os.path.normpath(first) in refused.stderr
    assert project.do("run", first, second).returncode == 2
    (project.path / first).unlink()
    assert project.do("run", second).returncode == 2
    assert files(project.out) == before


def test_two_papers_of_one_name_share_a_folder_if_their_rows_differ(project):
    project.run("A/main.tex", paper("3 < 2"))
    project.run("B/main.tex", "\n" + paper("2 < 3"))
    project.run("B/main.tex", "\n\n" + paper("2 < 3"))
    assert project.verified() == ({"main-2": "refuted", "main-4": "proved"}, 1)


def test_a_claim_may_move_between_files_that_are_run_together(project):
    project.run("a.claims", "one: 1 < 2\ntwo: 2 < 3\n")
    project.write("a.claims", "one: 1 < 2\n")
    project.run("b.claims", "two: 2 < 4\n", "a.claims")
    assert project.do("run", "b.claims", "a.claims").returncode == 0
    assert project.verified() == ({"one": "proved", "two": "proved"}, 0)


def test_python_cannot_replace_the_certificate_of_a_source(project):
    project.run("a.claims", "one: 3 < 2\n")
    before = files(project.out)
    with pytest.raises(ValueError, match="belongs to"):
        check(Claim("one", "2 < 3"), out=project.out)
    assert check(Claim("one", "3 < 2"), out=project.out).verdict == "refuted"
    assert files(project.out) == before


def test_a_claim_on_its_own_replaces_its_earlier_self(tmp_path):
    for text in ("x > 0", "x^2 >= 0"):
        check(Claim("one", text), out=tmp_path)
    assert list(files(tmp_path)) == ["one.json"] and verify(tmp_path)[0].verdict == "proved"


def test_names_that_differ_only_in_case_get_files_that_differ_in_more(project):
    text = "lem = Claim('lem', 'x^2 >= 0')\nLem = Claim('Lem', 'x^4 >= 0')\n"
    text += "Claim('top', 'x^2 + x^4 >= 0', using=[lem, Lem])"
    assert project.run("a.py", PYTHON + text).returncode == 0
    assert len({name.lower() for name in certificates(project.out)}) == 3
    assert project.verified() == (dict.fromkeys(["lem", "Lem", "top"], "proved"), 0)
    assert "x^4 >= 0" in project.do("explain", "Lem").stdout


def test_a_built_in_lemma_goes_with_its_last_user_and_has_no_heading_of_the_notes(project):
    cited = "from proofcheck.lemmas.pinsker import pinsker\n"
    cited += "Claim('mine', 'kl(p, 1/2) >= 0 for 0 <= p <= 1', using=pinsker.at(q='1/2'))"
    project.run("a.py", PYTHON + cited)
    project.do("report", "certificates", "--latex", "a.tex")
    appendix = (project.path / "a.tex").read_text(encoding="utf-8")
    assert "library" in appendix and "Fano" not in appendix
    project.run("a.py", PYTHON + "Claim('pinsker', '1 < 2')")
    assert project.verified() == ({"pinsker": "proved"}, 0)


def test_a_folder_of_format_1_is_taken_over_only_by_the_file_that_made_it(project):
    project.run("a.claims", "one: 1 < 2\ntwo: 3 < 2\n")
    next(project.out.glob("*.rows")).unlink()
    for path in project.out.iterdir():
        lines = path.read_text().replace('"format": 2', '"format": 1').splitlines()
        path.write_text("\n".join(line for line in lines if '"digest"' not in line))
    before = files(project.out)
    assert project.run("other/a.claims", "two: 2 < 3\n").returncode == 2 and files(project.out) == before
    assert project.run("a.claims", "two: 1 < 2\n").returncode == 0
    assert project.verified() == ({"two": "proved"}, 0) and b'"format": 2' in files(project.out)["two.json"]


def test_the_companion_files_of_macos_are_no_certificates(tmp_path):
    shutil.copy(ROOT / "certificates" / "ln-upper.json", tmp_path)
    for name in ("._ln-upper.json", "._built-in.rows"):
        (tmp_path / name).write_bytes(b"\0\5\26\7")
    assert [result.verdict for result in verify(tmp_path)] == ["proved"]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow no such name")
@pytest.mark.parametrize(
    ("suffix", "text"),
    [(".claims", "1 < 2"), (".py", PYTHON + "Claim('one', '1 < 2')"), (".tex", paper("1 < 2"))],
    ids=["claims", "python", "paper"],
)
def test_a_file_name_in_latin_1(project, suffix, text):
    name = os.fsdecode(b"th\xe9or\xe8me") + suffix
    assert project.run(name, text).returncode == 0 and project.do("run", name).stderr == ""
    assert project.verified()[1] == 0


@pytest.mark.parametrize("file", ["secrets.py", "a.py"])
def test_an_authors_module_may_have_a_standard_name(project, file):
    project.write("secrets.py", PYTHON + "one = Claim('one', 'exp(x) >= 1 + x')")
    project.write("a.py", "from secrets import one")
    done = proofcheck("run", "--json", file, cwd=project.path, PYTHONHASHSEED="0")
    assert verdicts(done) == {"one": "proved"}
