"""What tests of several folders share."""

import pytest

from proofcheck.engine import inquiry, workers


@pytest.fixture(autouse=True)
def no_older_worker(request):
    """A worker that was kept from an earlier call would not see what a test patches."""
    if "monkeypatch" in request.fixturenames:
        request.getfixturevalue("monkeypatch").setattr(workers, "MOST_KEPT", 0)


@pytest.fixture
def stop_searching(monkeypatch):
    """Call it, and from then on no search finds anything, as on a machine that is far too slow."""

    def give_up(self):
        self.out_of_time = True

    return lambda: monkeypatch.setattr(inquiry.Inquiry, "gather", give_up)
