"""The graph search: its memory is bounded by counts, and it ends cleanly when it fails."""

import gc

from proofcheck.kernel.algebra.context import Context
from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.replay import check_proof, goals_of
from proofcheck.prove import engine
from proofcheck.syntax import read_statement

(OPEN,) = goals_of(
    read_statement("(1 - p)*exp(-t*p) + p*exp(t*(1 - p)) <= exp((1 - 2*p)*t^2/(4*ln((1 - p)/p))) for 0 < p < 1/2")
)


def contexts():
    gc.collect()
    return sum(isinstance(thing, Context) for thing in gc.get_objects())


def test_a_search_with_no_limit_on_time_or_steps_ends_and_keeps_few_contexts(monkeypatch):
    monkeypatch.setattr(engine, "MAX_LOAD", 300)
    held = {}
    for interval in (10**6, 50):
        monkeypatch.setattr(engine, "RELEASE_AFTER", interval)
        engine.context_of.cache_clear()
        search = engine.Search({}, seconds=float("inf"))
        others = contexts()  # which earlier tests left in caches
        assert search.solve(OPEN) is None and search.open_goal is not None
        assert len(search.nodes) < search.load and 300 < search.load < 1000  # a tier of moves is finished first
        held[interval] = contexts() - others
    assert held[50] < held[10**6] / 2


def test_a_proof_is_still_found_after_its_contexts_were_dropped(monkeypatch):
    monkeypatch.setattr(engine, "RELEASE_AFTER", 25)
    (goal,) = goals_of(read_statement("kl(p, q) >= 2*(p - q)^2 for 0 <= p <= 1, 0 < q < 1"))
    search = engine.Search({}, seconds=float("inf"))
    check_proof([goal], Proof("links", (), (search.solve(goal),)), {})
    assert search.load > 2 * 25


def test_an_open_goal_whose_unknowns_are_all_entries_is_given_up():
    (goal,) = goals_of(read_statement("ln(p[1]) > 0 for p[1] > 0"))
    assert engine.Search({}, seconds=600).solve(goal) is None
