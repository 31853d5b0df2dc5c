"""What tests of several folders share."""

import pytest

from proofcheck.engine import inquiry


@pytest.fixture
def stop_searching(monkeypatch):
    """Call it, and from then on no search finds anything, as on a machine that is far too slow."""

    def give_up(self):
        self.out_of_time = True

    return lambda: monkeypatch.setattr(inquiry.Inquiry, "gather", give_up)
