import pytest

from proofcheck.sources import read_file


@pytest.fixture
def read(tmp_path):
    """The rows of a paper with this text, and perhaps this side file."""

    def read(text, side=None):
        (tmp_path / "p.tex").write_text(text, encoding="utf-8")
        if side is not None:
            (tmp_path / "p.proofcheck").write_text(side, encoding="utf-8")
        return read_file(tmp_path / "p.tex")

    return read
