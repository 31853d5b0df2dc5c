"""Files to claims."""

from pathlib import Path

from proofcheck.syntax import ReadError

from .rows import Row

__all__ = ["Row", "read_file"]


def read_file(path: Path, side_file: Path | None = None, root: Path | None = None) -> list[Row]:
    """The rows of a .claims file, or of a paper with its side file (by default NAME.proofcheck, if there is one).

    A paper reads files only under `root`, which is by default its own folder.
    """
    if path.suffix.lower() == ".claims":
        from .claims import read_claims

        return read_claims(path)
    if path.suffix.lower() == ".tex":
        from .paper.reader import read_paper

        return read_paper(path, side_file, root)
    raise ReadError(f"{path.name}: expected a .claims or a .tex file")
