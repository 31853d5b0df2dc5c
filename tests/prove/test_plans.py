import pytest

from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.language.printer import show
from proofcheck.kernel.replay import check_proof, goals_of
from proofcheck.prove.plans import EVIDENT, Draft, Plan, is_evident, split
from proofcheck.syntax import read_conditions, read_statement, read_term

(GOAL,) = goals_of(read_statement("abs(x) >= x"))


def evidently(goal):
    return EVIDENT if is_evident(goal) else None


def test_work_goes_on_at_the_last_hole_of_a_plan():
    draft = Draft(GOAL, split(read_term("x"), ("<", ">=")))
    assert draft.have(*read_conditions("x > -1"), evidently)
    assert [list(map(show, hole.hypotheses)) for hole in draft.holes] == [[], ["x < 0"], ["x >= 0", "x > -1"]]
    assert len(check_proof([GOAL], Proof("links", (), (draft.close(evidently),)), {}).left) == 6


def test_a_step_that_fails_changes_nothing_and_nor_does_a_fork():
    draft = Draft(GOAL)
    assert not draft.have(*read_conditions("x > 0"), evidently)
    assert not draft.apply("split", read_term("x"), ("<", ">"), by=evidently)
    assert draft.fork().have(*read_conditions("x^2 >= 0"), evidently)
    assert draft.holes == [GOAL] and draft.close(evidently) is None and draft.finish(EVIDENT) is EVIDENT


def test_a_plan_that_does_not_apply_is_rejected():
    with pytest.raises(Rejected):
        Draft(GOAL, Plan("fix", (read_term("i"),)))
