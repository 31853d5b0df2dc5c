from proofcheck.report.html import graph
from proofcheck.report.html.graph import drawings

USES = {f"claim-{k}": [f"claim-{j}" for j in sorted({k // 2, k // 3, k // 7}) if j < k] for k in range(80)}


def lines(rows):
    return [(rows[here - row.rise].name, row.name) for here, row in enumerate(rows) if here]


def reached(top, pairs):
    found = [top]
    for name in found:
        found += [lemma for user, lemma in pairs if user == name and lemma not in found]
    return set(found)


def test_a_drawing_has_a_results_whole_ancestry_and_unfolds_each_claim_once():
    every = [(name, lemma) for name in USES for lemma in USES[name]]
    drawn = drawings(USES | {"alone": []})
    assert {rows[0].name for rows in drawn} == {f"claim-{k}" for k in range(40, 80)}
    for rows in drawn:
        assert sorted(row.name for row in rows if not row.repeated) == sorted(reached(rows[0].name, every))
        assert set(lines(rows)) <= set(every) and len(set(lines(rows))) == len(rows) - 1
        assert all(reached(row.name, lines(rows)) == reached(row.name, every) for row in rows)


def test_a_line_passes_only_to_the_left_of_other_claims():
    for rows in drawings(USES):
        for here, row in list(enumerate(rows))[1:]:
            assert rows[here - row.rise].level == row.level - 1
            assert all(passed.level >= row.level for passed in rows[here - row.rise + 1 : here])


def test_an_implied_line_is_left_out():
    (rows,) = drawings({"a": ["b", "c"], "b": ["c"], "c": []})
    assert lines(rows) == [("a", "b"), ("b", "c")]


def test_main_results_come_first_even_if_something_uses_them():
    assert [rows[0].name for rows in drawings({"a": ["b"], "b": ["c"], "c": []}, ["b", "c"])] == ["b", "a"]


def test_many_results_on_one_long_chain_do_not_swell_the_page():
    chain = {f"step-{k}": [f"step-{k - 1}"] * (k > 0) for k in range(1200)}
    drawn = drawings(chain | {f"result-{k}": ["step-1199"] for k in range(100)})
    assert 1200 < sum(map(len, drawn)) <= graph.MOST_ROWS
