"""What a reader meets first: the main results, the errata apart from the probes, and the one screen of `run`."""

import pytest

from proofcheck import Assumption, Claim, check, verify
from proofcheck.claims.result import Result
from proofcheck.lemmas import suite
from proofcheck.report.appendix import appendix
from proofcheck.report.collection import Collection
from proofcheck.report.ledger import ledger_for
from proofcheck.report.opening import hypotheses
from proofcheck.report.overview import HEIGHT, WIDTH, overview
from proofcheck.report.selection import main_results, with_library_apart
from proofcheck.report.terminal import Terminal
from proofcheck.syntax import read_statement
from tests.command import proofcheck, rows
from tests.report.proofs import checked, said

SUITE = {claim.name: claim for claim in suite()}


def names(results):
    return [result.name for result in results]


def made_up(name, verdict="proved", uses=(), file="paper.py", **more):
    statement = read_statement("x^2 >= 0")
    return Result(name=name, verdict=verdict, statement=statement, uses=dict.fromkeys(uses, ""), file=file, **more)


@pytest.fixture(scope="module")
def paper():
    square = Claim("square", "x^2 >= 0")
    small = Assumption("small", "x <= 1", fixed="x", reason="By design.")
    other = Assumption("other", "y <= 1", fixed="y", reason="Elsewhere.")
    sharp = Claim("sharp", "x^2 + 1 >= 2*x", using=square.at(x="x - 1"))
    claims = [
        Claim("loose", "x^2 + 2 >= 2*x", sharper=sharp, main=2),
        Claim("theorem", "x <= 1 + x^2/9", using=[small, square], witness={"x": 0}, main=True, note="In words."),
        Claim("aside", "y <= 2", using=other, witness={"y": 0}),
        Claim("slip", "x^2 >= 2*x", expect="refuted", corrected_by=sharp, step="Page 3"),
        Claim("weak", "x^2 + 9 >= 2*x", corrected_by=sharp, step="Page 4"),
        Claim("too-far", "x^2 + 0.9 >= 2*x", expect="refuted", probes=sharp),
        sharp,
    ]
    return Collection(list(checked(*claims).values()), "certificates")


def test_marked_results_come_in_the_order_of_their_ranks(paper):
    assert paper.marked and names(paper.main) == ["theorem", "loose"]


def test_with_no_mark_they_are_the_claims_that_nothing_uses():
    results = [made_up("lemma"), made_up("aside"), made_up("theorem", uses=["lemma"]), made_up("later", "skipped")]
    results += [made_up("slip", "refuted", expect="refuted"), made_up("weak", correction="theorem")]
    results += [made_up("link", file="paper.tex")]
    assert names(main_results(results)) == ["theorem", "aside"]


def test_a_built_in_result_is_not_main_in_a_paper_that_cites_it():
    lent = [made_up(name, file="", source="Fano", main=1) for name in ("cited", "twin")]
    assert names(main_results(with_library_apart([*lent, made_up("own", uses=["cited"], sharper="twin")]))) == ["own"]


def test_a_main_result_gives_its_own_assumptions_in_words(paper):
    words = said(paper.about(paper.by_name["theorem"]))
    assert "1 lemma" in words and 'small: "By design."' in words and "Elsewhere" not in words


def test_errata_include_the_too_weak_and_exclude_the_probes(paper):
    assert names(paper.errata) == ["slip", "weak"] and names(paper.probes) == ["too-far"]
    assert {"slip", "weak", "too-far"}.isdisjoint(name for _, group in paper.groups() for name in names(group))
    assert "see too-far" in said(paper.sharpness(paper.by_name["sharp"]))


def test_a_loose_claim_shows_the_sharp_one_only_if_that_is_proved(paper):
    assert "proved under the same conditions: x^2 + 1 >= 2*x" in said(paper.sharpness(paper.by_name["loose"]))
    hopeful = Collection([made_up("loose", sharper="sharp"), made_up("sharp", "unproved")], "certificates")
    assert said(hopeful.sharpness(hopeful.by_name["loose"])).endswith("sharp, which is not proved here.")


@pytest.mark.parametrize(
    ("conditions", "words"),
    [
        ("all(i in 1..n, p[i] >= 0), sum(i in 1..n, p[i]) == 1", "p[i] is a probability distribution in i."),
        ("all(x in mu, f[x] >= 0), integral(x in mu, f[x]) == 1", "f[x] is a probability density in x."),
        ("sum(i in 1..n, p[i]) == 1", ""),
        ("all(i in 2..n, p[i] >= 0), sum(i in 1..n, p[i]) == 1", ""),
    ],
)
def test_only_a_distribution_is_called_one(conditions, words):
    result = Result(name="c", verdict="proved", statement=read_statement(f"a >= 0 for {conditions}"))
    assert said(hypotheses(result)) == (words and f"By its conditions, {words}")


def test_the_appendix_opens_with_the_main_results_and_has_each_claim_once(paper):
    latex = appendix(paper, "Title")
    order = ["Main results", "textbf{theorem}", "In words.", "By design.", "textbf{loose}", "{Assumptions}"]
    order += ["{Errata}", "Page 3", "but too weak", "What cannot be improved", "textbf{square}"]
    places = [latex.index(words) for words in order]
    assert places == sorted(places) and latex.count(r"\proofcheckhead{") == len(paper.results)


@pytest.mark.parametrize(
    ("wrong", "error"),
    [
        ({"main": "yes"}, ValueError),
        ({"main": -1}, ValueError),
        ({"probes": "name", "expect": "refuted"}, TypeError),
        ({"probes": Claim("twin", "1 > 0")}, ValueError),
        ({"sharper": 3}, TypeError),
    ],
)
def test_a_mark_that_means_nothing_is_refused(wrong, error):
    with pytest.raises(error, match="odd"):
        Claim("odd", "x^2 >= 0", **wrong)


def test_a_mark_is_kept_in_the_folder_and_changes_no_digest(tmp_path):
    before = check(Claim("square", "x^2 >= 0"), out=tmp_path)
    after = check(Claim("square", "x^2 >= 0", main=True), out=tmp_path)
    (replayed,) = verify(tmp_path)
    assert after.kept and before.digest == replayed.digest and (before.main, replayed.as_json()["main"]) == (0, 1)


def test_run_ends_on_the_main_results_and_what_fails(tmp_path):
    text = "main second, first\nfirst: x^2 >= 0\nsecond: x^4 >= 0\nminor: x^6 >= 0\npole: 1/x^2 >= 0\n"
    (tmp_path / "steps.claims").write_text(text)
    brief = proofcheck("run", "steps.claims", cwd=tmp_path)
    assert brief.returncode == 1 and "minor" not in brief.stdout
    assert brief.stdout.startswith("Main results\n  proved       second: x^4 >= 0\n  proved       first: x^2 >= 0\n")
    assert "pole (steps.claims:5)" in brief.stdout and "A missing condition is x^2 != 0" in brief.stdout
    verbose = proofcheck("run", "steps.claims", "--verbose", cwd=tmp_path).stdout
    assert "minor: x^6 >= 0" in verbose and verbose.endswith(brief.stdout)
    found = rows(proofcheck("run", "steps.claims", "--json", cwd=tmp_path))
    assert {name: row.get("main") for name, row in found.items()} == {
        "first": 2,
        "second": 1,
        "minor": None,
        "pole": None,
    }


def test_a_main_line_must_name_rows_and_a_main_row_stays_one_without_a_certificate(tmp_path):
    (tmp_path / "steps.claims").write_text("main typo, frist\ntypo: x +* 1 > 0\nskip prose\nmain idea of the proof\n")
    assert proofcheck("run", "steps.claims", cwd=tmp_path).returncode == 2
    unknown, typo, prose = verify(tmp_path / "certificates")
    assert (unknown.verdict, unknown.reason) == ("error", "no row is named frist")
    assert (typo.verdict, typo.main, prose.verdict) == ("error", 1, "skipped")


@pytest.mark.parametrize("failing", [0, 1, 300])
def test_the_overview_fits_a_screen_however_much_there_is(failing):
    long = read_statement(
        " + ".join(f"x^{k}" for k in range(200)) + " >= 0 for " + ", ".join(f"x > {k}" for k in range(50))
    )
    results = [Result(name=f"true-{k}", verdict="proved", statement=long, note="Long. " * 99) for k in range(300)]
    results += [made_up(f"open-{k}", "unproved", text="x^2 >= 0") for k in range(failing)]
    screen = overview(results, Terminal(width=WIDTH), {}, "certificates").splitlines()
    assert len(screen) <= HEIGHT and max(map(len, screen)) <= WIDTH
    assert "and 295 more" in "".join(screen) and ("open-0" in "".join(screen)) == bool(failing)


def test_the_suite_leads_with_its_theorem():
    marked = sorted((claim for claim in SUITE.values() if claim.main), key=lambda claim: claim.main)
    assert marked[0].name == "lower-bound" and len(marked) <= 5


def test_the_suites_errata_are_the_notes_own_and_each_has_its_line():
    errata = {name for name, claim in SUITE.items() if claim.corrected_by}
    assert {"fano-2-printed", "one-round-weak-printed"} <= errata
    assert all(SUITE[name].step.startswith("Line ") for name in errata)
    assert {"threshold-dropped", "round-foreseen", "birge-071"} <= {name for name, it in SUITE.items() if it.probes}


def test_each_sharper_form_in_the_suite_exists():
    twins = {name: getattr(it.sharper, "name", it.sharper) for name, it in SUITE.items() if it.sharper}
    assert twins["kl-half-4"] == "kl-half-sharp" and all(SUITE[twin].expected == "proved" for twin in twins.values())


def test_the_ledger_says_why_its_best_constant_is_below_the_proved_one():
    steps = ("kl-ge-quadratic", "kl-half-4", "half-bound")
    ledger = ledger_for({name: Result(name=name, verdict="proved", statement=SUITE[name].statement) for name in steps})
    assert "stops at 1/15.7, which is below the 1/14" in said(ledger.remarks)
