"""A folder of certificates. Files appear whole or not at all, and no file of anyone else's is ever replaced."""

import os
import re
import unicodedata
from contextlib import suppress
from functools import cached_property
from pathlib import Path, PurePosixPath
from urllib.parse import quote

from proofcheck.kernel.errors import Rejected

from .listing import SUFFIX, Listing, dump_listing, load_listing
from .schema import MAX_BYTES, Certificate, digest, dumps, loads

BUILT_IN = "built-in"  # the source of the built-in suite

_OPENING = re.compile(rb'\{\s*"format": [12],\s*"name": ')
_UNSAFE = re.compile(r"[^\w.+-]|^\.|^(?=(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)).", re.IGNORECASE)  # Windows' devices


def file_name(name: str, suffix: str = ".json") -> str:
    """NAME.json, with whatever could leave the folder or upset a file system written as %XX."""
    stem = _UNSAFE.sub(lambda found: "".join(f"%{byte:02X}" for byte in found[0].encode(errors="replace")), name)
    if len(stem.encode()) > 200:
        stem = f"{quote(stem)[:150]}-{digest(stem)[:16]}"
    return stem + suffix


def _folded(file: str) -> str:
    """Files whose names fold alike are one file on macOS or Windows."""
    return unicodedata.normalize("NFD", file).casefold()


def contents(path: Path) -> bytes:
    if path.exists() and not path.is_file():
        raise Rejected("not a regular file")  # a pipe or a device may never end
    with path.open("rb") as file:
        return file.read(min(os.fstat(file.fileno()).st_size, MAX_BYTES + 1))


class Folder:
    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path)

    def files(self, suffix: str = ".json") -> list[Path]:
        """No file of ours that counts starts with a dot; those that macOS adds to an archive do."""
        return [self.path / file for file in self._entries() if file.endswith(suffix) and not file.startswith(".")]

    def _entries(self) -> list[str]:
        return sorted(os.listdir(self.path)) if self.path.is_dir() else []

    @cached_property
    def _spellings(self) -> dict[str, set[str]]:
        """The files that are there or have been asked for, by their folded names."""
        spellings: dict[str, set[str]] = {}
        for path in self.files():
            spellings.setdefault(_folded(path.name), set()).add(unicodedata.normalize("NFC", path.name))
        return spellings

    def path_of(self, name: str) -> Path:
        """NAME.json; but of names that differ only in case, all but the first get a mark."""
        plain, marked = file_name(name), file_name(name, f"~{digest(name)[:8]}.json")
        spelling = unicodedata.normalize("NFC", plain)
        is_first = spelling in self._spellings.setdefault(_folded(plain), {spelling})
        return self.path / (plain if is_first and _folded(marked) not in self._spellings else marked)

    def existing(self, name: str) -> Certificate | None:
        """The certificate of that name, unless it is absent or damaged. Raises if another file has its place."""
        path, data = self.path_of(name), b""
        try:
            data = contents(path)
            certificate = loads(data)
        except (FileNotFoundError, NotADirectoryError):
            return None
        except Rejected:
            if _OPENING.match(data):
                return None
            raise FileExistsError(f"{path} is not a certificate: move it, or choose another folder") from None
        if certificate.name != name:
            raise FileExistsError(f"{path} is the certificate of {certificate.name}, not of {name}")
        return certificate

    def certificates(self) -> dict[str, Certificate]:
        """Those that can be read and are where their names say."""
        found = {}
        for path in self.files():
            with suppress(OSError, Rejected):
                certificate = loads(contents(path))
                if _folded(self.path_of(certificate.name).name) == _folded(path.name):
                    found[certificate.name] = certificate
        return found

    def write(self, certificate: Certificate) -> None:
        """One that says the same is left as it is, whatever its line endings."""
        data, old = dumps(certificate), self.existing(certificate.name)
        if old is None or dumps(old) != data:
            write_whole(self.path_of(certificate.name), data)

    def withdraw(self, name: str, source: str) -> None:
        """Take a certificate out of force. Its evidence is set aside in a hidden file, as it may serve again."""
        old, path = self.existing(name), self.path_of(name)
        with suppress(FileNotFoundError):  # another process may have been first
            if old is not None and old.verdict not in ("unproved", "assumed"):
                path.replace(self.path / f".{digest(source)[:8]}-{digest(name)[:16]}.stale")
            else:
                path.unlink()

    def rescan(self) -> None:
        """Free the file names of certificates that are gone."""
        vars(self).pop("_spellings", None)

    def set_aside(self, source: str) -> dict[Path, Certificate]:
        found = {}
        for file in self._entries():
            if file.startswith(f".{digest(source)[:8]}-") and file.endswith(".stale"):
                with suppress(OSError, Rejected):
                    found[self.path / file] = loads(contents(self.path / file))
        return found

    def listing_path(self, source: str) -> Path:
        """Two sources may have one name in different folders, so the file's name has a mark of the path."""
        mark = "" if source == BUILT_IN else f"-{digest(source)[:8]}"
        return self.path / file_name(PurePosixPath(source).name, mark + SUFFIX)

    def listings(self) -> dict[str, Listing]:
        """By source. A damaged one is an error, as it is no longer known whose its certificates are."""
        found = {}
        for path in self.files(SUFFIX):
            try:
                listing = load_listing(contents(path))
            except FileNotFoundError:
                continue
            except Rejected as error:
                raise FileExistsError(f"{path} is {error}; restore or remove it") from None
            found[listing.source] = listing
        return found

    def write_listing(self, listing: Listing) -> None:
        path = self.listing_path(listing.source)
        with suppress(FileNotFoundError):
            if load_listing(contents(path)) == listing:
                return
        write_whole(path, dump_listing(listing))


def write_whole(path: Path, data: bytes) -> None:
    """Replace a file in one move, so that a full disk or a killed process cannot leave half of it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{os.urandom(8).hex()}.tmp")
    try:
        draft.write_bytes(data)
        draft.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        draft.unlink(missing_ok=True)
