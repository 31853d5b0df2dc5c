"""The files of a paper: which may be opened, where each is looked for, and the places in those that were read."""

import os
import re
from bisect import bisect_right
from collections.abc import Sequence
from pathlib import Path

from proofcheck.sources.rows import MAX_FILE_SIZE
from proofcheck.syntax.errors import ReadError

MAX_INPUTS = 2_000
MAX_INPUT_DEPTH = 20


class Sources:
    """Every text read for one paper, laid end to end, so that one number gives a file, a line and a column."""

    def __init__(self) -> None:
        self.starts: list[int] = []
        self.files: list[tuple[str, str, list[int]]] = []
        self.size = 0

    def add(self, name: str, text: str) -> int:
        self.starts.append(self.size)
        self.files.append((name, text, [match.start() for match in re.finditer("\n", text)]))
        self.size += len(text) + 1
        return self.starts[-1]

    def locate(self, offset: int) -> tuple[str, int]:
        index = bisect_right(self.starts, offset) - 1
        name, _, breaks = self.files[index]
        return name, bisect_right(breaks, offset - self.starts[index] - 1) + 1

    def excerpt(self, start: int, end: int) -> str:
        """The text between two places, on one line and without its comments."""
        index = bisect_right(self.starts, start) - 1
        start, end = start - self.starts[index], min(end, start + 2_000) - self.starts[index]
        text = " ".join(re.sub(r"(?<!\\)%.*", "", self.files[index][1][start:end]).split())
        return text + "}" * (text.count("{") - text.count("}"))


class NotFound(ReadError):
    """No such file is among the paper's own. It may belong to TeX."""


class Files:
    def __init__(self, paper: Path, root: Path | None) -> None:
        self.folder = paper.parent.resolve()
        self.root = root.resolve() if root else self.folder
        if root and not (self.root.is_dir() and self.folder.is_relative_to(self.root)):
            raise ReadError(f"--root must be a folder that holds the paper, and {root} does not hold {paper}")
        self.limit = "the folder given as --root" if root else "the paper's folder; --root can allow it"
        self.sources = Sources()
        self.open: list[Path] = []
        self.imported: list[Path] = []  # the folders of \import and \subfile, which are searched first

    def name(self, path: Path) -> str:
        return Path(os.path.relpath(path, self.folder)).as_posix()

    def find(self, name: str, suffix: str, first: Sequence[Path] = ()) -> Path:
        """As TeX looks from the paper's folder. Beyond it, a paper may be built from the root, or part by part."""
        if len(self.sources.files) > MAX_INPUTS or self.sources.size > MAX_FILE_SIZE or self.open[MAX_INPUT_DEPTH:]:
            raise ReadError("the paper passes the limits on the number, depth and total size of its files")
        refusal: ReadError = NotFound("there is no such file")
        for folder in (*first, *reversed(self.imported), self.folder, self.open[-1].parent, self.root):
            for ending in (suffix, "") if suffix == ".tex" else (suffix,):
                path = Path(os.path.realpath(folder / f"{name}{ending}"))
                if not path.is_relative_to(self.root):
                    if folder in (*first, self.folder):
                        refusal = ReadError(f"it is outside {self.limit}")
                elif path in self.open:
                    refusal = ReadError("it includes itself")
                elif os.path.isfile(path):
                    return path
        raise refusal

    def has(self, name: str) -> bool | None:
        r"""For \IfFileExists. None if TeX may have it, or if it is where the paper may not look."""
        try:
            return bool(self.find(name, ".tex"))
        except NotFound:
            return False if name and Path(name).suffix in ("", ".tex") else None
        except ReadError:
            return None
