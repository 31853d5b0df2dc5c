from pathlib import Path

import pytest

from proofcheck.kernel.language.printer import show
from proofcheck.sources import read_file
from proofcheck.syntax import ReadError

SAMPLE = Path(__file__).parent / "samples" / "tuning.claims"


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "a.claims").write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_file(tmp_path / "a.claims")

    return read


def readings(rows):
    return [show(row.statement) if row.statement else "error" if row.error else "skipped" for row in rows]


def test_names_lines_and_directives():
    rows = read_file(SAMPLE)
    assert [(row.name, row.line) for row in rows[:4]] == [
        ("small-step", 5),
        ("tuning-6", 6),
        ("Théorème 2", 9),
        ("broken", 11),
    ]
    assert readings(rows) == [
        "eta <= 1/2 for K >= 2, T >= K where eta = sqrt(ln(K)/(K*T))",
        "ln(K)/eta + eta*K*T == 2*sqrt(K*T*ln(K)) for K >= 2, T >= K where eta = sqrt(ln(K)/(K*T))",
        "f(u) >= 0 for u > -1 where f(x) = x - ln(1 + x)",
        "error",
        "L[2, K] >= 4 for K >= 2, T >= K where L[w, t] = w*t",
        "log2(8) == 3 >= ln(8)",
    ]
    assert not rows[4].excuse("refuted")


@pytest.mark.parametrize("ending", ["\r\n", "\r", " \t\n", "\n\n"])
def test_however_it_was_saved(read, ending):
    text = "\ufeff" + SAMPLE.read_text(encoding="utf-8").replace("\n", ending)
    assert readings(read(text)) == readings(read_file(SAMPLE))


def test_another_encoding_spoils_only_the_formulas_that_need_it(read):
    assert readings(read("# déjà vu\nx > 0\nx² > 0".encode("cp1252"))) == ["x > 0", "error"]
    with pytest.raises(ReadError, match="UTF-8"):
        read("x > 0".encode("utf-16"))


def test_a_name_is_used_once(read):
    first, second = read("a: x > 0\na: y > 0")
    assert first.statement and "line 1" in second.error and second.name != first.name


def test_a_name_may_be_a_directives_word(read):
    assert [row.name for row in read("for: x > 0\nlet-2: x > 0")] == ["for", "let-2"]


def test_a_hypothesis_on_a_variable_follows_it_into_its_definition(read):
    assert readings(read("for c > 1\nlet d = 2c\nlet c = 1/x\nd > 2")) == ["d > 2 for c > 1 where d = 2*c, c = 1/x"]


def test_a_name_that_is_defined_anew_keeps_its_old_meaning_above(read):
    text = "let c = x\nfor c > 1\nlet d = 2c\nlet c = c + 1\nd > c"
    assert readings(read(text)) == ["d > c for x > 1 where d = 2*x, c = x + 1"]


def test_kinds_are_guessed_under_the_standing_hypotheses(read):
    assert readings(read("for E[Y] = 0, Z <= Y\nE[Z] <= 0")) == ["E(Z) <= 0 for Z random, Y random, E(Y) == 0, Z <= Y"]


def test_a_standing_declaration_reaches_the_lines_that_use_its_name(read):
    rows = read("for W random, W[1] >= 0, f convex\nlet m = E(W[1])\nf(m) >= 0\nx^2 >= 0")
    assert readings(rows) == ["f(m) >= 0 for f function, W random, W[1] >= 0, convex(f) where m = E(W[1])", "x^2 >= 0"]


def test_a_hypothesis_that_cannot_be_read_accuses_nobody(read):
    bad, row = read("for 0 < p, q < 1\np*q < 1")
    assert bad.error and "line 1" in row.excuse("refuted") and not row.excuse("proved")


def test_a_name_may_be_a_label(read):
    assert [row.name for row in read("lem:main : x > 0")] == ["lem:main"]


def test_a_variable_of_a_directive_is_not_taken_for_a_function_or_a_family(read):
    assert readings(read("for h, x > 0\nh(1 - y) > 0\nx[1 - y] > 0")) == ["error", "error"]


def test_a_false_hypothesis_is_never_dropped(read):
    assert readings(read("for 1 > 2\nx > 0")) == ["x > 0 for 1 > 2"]


@pytest.mark.parametrize(
    "line", ["for", "for y > 1: y > 0", "let x", "log base 1", "log base x", "for 0 < e < 1", "import os", "name:"]
)
def test_one_bad_line_is_one_error(read, line):
    assert readings(read(f"{line}\nx > 0")) == ["error", "x > 0"]


def test_no_two_rows_have_one_name(read):
    rows = read("Lem: x > 0\nlem: y > 0\na-4: x > 0\nx > 0\na-4.2: x > 0")
    assert [row.name for row in rows] == ["Lem", "lem", "a-4", "a-4.2", "a-4.2.2"]
    assert all(row.statement for row in rows)


def test_opaque_terms_accuse_nobody(read):
    text = "for \\mathbb{E}_t[X] \\ge 0, \\Pr(X > 2) \\ge 0\n\\Pr(X > 2) \\le \\mathbb{E}_t[X]/2\nx > 0\nE_t_of_X < 1"
    assert [bool(row.excuse("refuted")) for row in read(text)] == [True, False, True]


def test_only_a_directive_waives_a_row(read):
    assert [row.waived for row in read("x > 0\nx >\nskip cited\nx > 0")] == [False, False, True]


def test_any_space_is_a_space(read):
    assert readings(read("\u200bfor\xa0x > 1\n\u2060a\u202f:\xa0x > 0")) == ["x > 0 for x > 1"]
