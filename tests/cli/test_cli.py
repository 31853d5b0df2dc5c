"""The commands, their output and their exit statuses."""

import json
import sys

import pytest

from proofcheck.certificate.schema import digest
from tests.command import certificates, files, proofcheck, rows

PAPER = """
from proofcheck import Assumption, Claim, Step

print("this must not reach the JSON")
ln_upper = Claim("ln-upper", "ln(x) <= x - 1 for x > 0")
Claim("ln-double", "ln(2*y) <= 2*y for y > 0", [Step("<= 2*y - 1", using=[ln_upper.at(x="2*y")])])
Claim("slip", "ln(x) <= x - 2 for x > 0", expect="refuted", corrected_by=ln_upper)
model = Assumption("model", "a >= 1", reason="by design", fixed="a", instances=lambda: [{"a": 2}])
for k in (2, 3):
    Claim(f"times-{k}", f"{k}*a >= {k}", using=[model], witness={"a": 1})
"""


@pytest.fixture(scope="module")
def paper(tmp_path_factory):
    """A folder in which paper.py has been run once."""
    folder = tmp_path_factory.mktemp("paper")
    (folder / "paper.py").write_text(PAPER)
    return folder, proofcheck("run", "paper.py", "--json", "--jobs", 1, cwd=folder, PYTHONHASHSEED="1")


@pytest.mark.parametrize(
    ("statement", "verdict", "status"),
    [
        ("ln(x) <= x - 1 for x > 0", "proved", 0),
        ("-x^2<=0", "proved", 0),
        ("-h(p) <= 0 for 0 <= p <= 1", "proved", 0),
        ("x^2 > 0", "refuted", 1),
        ("x/x == 1", "undefined", 1),
        ("x > 5 for 1 <= x <= 0", "vacuous", 1),
    ],
)
def test_check(statement, verdict, status, tmp_path):
    done = proofcheck("check", "--json", "--timeout", 60, statement, cwd=tmp_path)
    assert (json.loads(done.stdout)["verdict"], done.returncode) == (verdict, status)
    assert not files(tmp_path)


def test_check_echoes_the_reading_and_shows_the_point_and_both_sides():
    assert proofcheck("check", "x**2>=x for x==1/2").stdout.startswith(
        "read as    x^2 >= x for x == 1/2\n"
        "refuted    false at x = 1/2\n"
        "             left side:  1/4\n"
        "             right side: 1/2\n"
    )


def test_check_goes_link_by_link():
    row = json.loads(proofcheck("check", "--json", "0 <= x^2 <= x <= 1 + x^2").stdout)
    assert (row["verdict"], row["link"]) == ("refuted", "x^2 <= x")
    assert [link["verdict"] for link in row["links"]] == ["proved", "refuted", "proved"]


def test_check_names_its_certificate_after_the_digest(tmp_path):
    proofcheck("check", "x**2>=0", "--out", tmp_path)
    assert list(files(tmp_path)) == [f"{digest('x^2 >= 0')[:16]}.json"]


@pytest.mark.parametrize("statement", ["ln(x) <= x - 1 for x > 0", "x^2 > 0"])
def test_an_easy_check_imports_nothing_heavy(statement):
    imports = proofcheck("check", "--json", statement, PYTHONPROFILEIMPORTTIME="1").stderr
    names = {line.split("|")[-1].strip().split(".")[0] for line in imports.splitlines()}
    assert "flint" in names and names.isdisjoint({"sympy", "numpy", "mpmath", "hypothesis", "rich", "matplotlib"})


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["check", "x <= (1 + "], "^"),
        (["check", "foo(x) <= 1"], "foo"),
        (["check", "(" * 20_000 + "x" + ")" * 20_000 + " > 1"], "limit"),
        (["check", "x > 0", "--timeout", "nan"], "--timeout"),
        (["check", "x > 0", "--jobs", "-1"], "--jobs"),
        (["run", "absent.py"], "absent.py"),
        (["run", "absent.claims"], "absent.claims"),
        ([], "COMMAND"),
    ],
    ids=range(8),
)
def test_bad_input(words, message, tmp_path):
    done = proofcheck(*words, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "") and message in done.stderr
    assert not files(tmp_path)


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("Claim(", "bad.py:2: SyntaxError"),
        ("1/0", "bad.py:2: ZeroDivisionError"),
        ("raise SystemExit(0)", "bad.py:2: SystemExit"),
        ("Claim('../up', 'x > 0')", "bad.py:2: ValueError"),
        ("Claim('a', 'x > 0', expect='unproved')", "bad.py:2: ValueError"),
        ("Claim('a', 'x > 0')\nClaim('a', 'x > 1')", "two claims are named a: "),
    ],
)
def test_a_bad_python_file(code, message, tmp_path):
    (tmp_path / "bad.py").write_text(f"from proofcheck import Claim\n{code}")
    done = proofcheck("run", "bad.py", cwd=tmp_path)
    assert done.returncode == 2 and message in done.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="needs a cap on memory")
@pytest.mark.parametrize("statement", ["9^9^9^9 > 1", "sum(i in 1..10^15, sin(i)/i) <= 2", "(x + y + 1)^(10^9) >= x"])
def test_monsters_end_within_the_limits(statement):
    cap = "import resource; resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30))"
    done = proofcheck("check", "--json", "--timeout", 1, statement, before=cap)
    assert json.loads(done.stdout)["verdict"] in ("proved", "refuted", "unproved")


def test_run(paper):
    folder, done = paper
    assert done.returncode == 0
    assert [(name, row["verdict"], row["line"], row["assumptions"]) for name, row in rows(done).items()] == [
        ("ln-upper", "proved", 5, []),
        ("ln-double", "proved", 6, []),
        ("slip", "refuted", 7, []),
        ("model", "assumed", 8, []),
        ("times-2", "conditional", 10, ["model"]),
        ("times-3", "conditional", 10, ["model"]),
    ]
    assert sorted(certificates(folder / "certificates")) == sorted(f"{name}.json" for name in rows(done))
    assert sorted(path.name for path in folder.iterdir()) == ["certificates", "paper.py"]


@pytest.mark.parametrize("before", [None, "import proofcheck.engine.workers as w; w._start_method = 'spawn'"])
def test_the_same_bytes_whatever_the_hash_seed_the_jobs_the_folder_and_the_start_method(paper, before, tmp_path):
    folder, first = paper
    done = proofcheck(
        "run", folder / "paper.py", "--json", "--jobs", 2, cwd=tmp_path, before=before, PYTHONHASHSEED="2"
    )
    assert done.stdout == first.stdout
    assert certificates(tmp_path / "certificates") == certificates(folder / "certificates")


def test_only_takes_the_lemmas_along_and_the_summary_names_the_assumptions(paper, tmp_path):
    done = proofcheck("run", paper[0] / "paper.py", "--only", "*-2", cwd=tmp_path)
    assert sorted(certificates(tmp_path / "certificates")) == ["model.json", "times-2.json"]
    assert "1 conditional, 1 assumed" in done.stdout and "assumed:   model" in done.stdout
    assert "passed" not in done.stdout
    assert proofcheck("run", paper[0] / "paper.py", "--only", "nothing", cwd=tmp_path).returncode == 3


def test_files_that_import_each_other_share_their_claims(tmp_path):
    (tmp_path / "one.py").write_text("from proofcheck import Claim\nfirst = Claim('first', 'x^2 > 0')")
    (tmp_path / "two.py").write_text("from one import *\nClaim('second', 'y^2 >= 0', using=[first.at(x='y')])")
    done = proofcheck("run", "--json", "two.py", "one.py", cwd=tmp_path)
    assert [row["verdict"] for row in rows(done).values()] == ["refuted", "unproved"]
    assert done.returncode == proofcheck("verify", "certificates", cwd=tmp_path).returncode == 1


def test_an_unreadable_claim_is_one_row_and_the_rest_goes_on(tmp_path):
    code = "bad = Claim('bad', 'x >')\nClaim('above', 'x^2 >= 0', using=[bad])\nClaim('good', 'x^2 >= 0')"
    (tmp_path / "mixed.py").write_text(f"from proofcheck import Claim\n{code}")
    done = proofcheck("run", "--json", "mixed.py", cwd=tmp_path)
    assert ([row["verdict"] for row in rows(done).values()], done.returncode) == (["error", "unproved", "proved"], 2)
    assert proofcheck("verify", "certificates", cwd=tmp_path).returncode == 2


def test_a_claims_file_with_hostile_names(tmp_path):
    names = ["a/../../up", "x\x1b[2Jy", "half 50% done", "théorème"]
    (tmp_path / "odd.claims").write_text("".join(f"{name}: x^2 >= 0\n" for name in names), encoding="utf-8")
    shown = proofcheck("run", "odd.claims", "--out", "deep/out", cwd=tmp_path, PYTHONIOENCODING="ascii")
    assert shown.returncode == 0 and "\x1b" not in shown.stdout
    written = [path for path in tmp_path.rglob("*") if path.is_file() and path.name != "odd.claims"]
    assert [path.parent for path in written] == [tmp_path / "deep" / "out"] * (len(names) + 1)
    assert sorted(rows(proofcheck("verify", "--json", "deep/out", cwd=tmp_path))) == sorted(names)


def test_a_row_that_moves_and_changes_leaves_no_passing_certificate(tmp_path):
    for text in ("x^2 >= 0", "\nx^2 >= 1"):
        (tmp_path / "rows.claims").write_text(text)
        proofcheck("run", "rows.claims", cwd=tmp_path)
    assert list(certificates(tmp_path / "certificates")) == ["rows-2.json"]


def test_a_paper_gets_a_form_for_its_hypotheses_which_is_never_overwritten(tmp_path):
    (tmp_path / "paper.tex").write_text("\\begin{document}\n\\[ x^2 \\le x \\]\n\\[ y \\le 1 \\]\n\\end{document}\n")
    done = proofcheck("run", "paper.tex", cwd=tmp_path)
    form = tmp_path / "certificates" / "paper.proofcheck"
    assert done.returncode == 3 and "What is known of $x$?" in done.stdout and "false" not in done.stdout
    assert not certificates(form.parent) and form.name in done.stdout
    form.write_text("for 0 <= x <= 1\n")
    done = proofcheck("run", "--json", "paper.tex", "--side", form, cwd=tmp_path)
    assert [(row["line"], row["verdict"]) for row in rows(done).values()] == [(2, "proved"), (3, "skipped")]
    assert (done.returncode, form.read_text()) == (3, "for 0 <= x <= 1\n")
