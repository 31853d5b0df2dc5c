"""A folder of certificates. Files appear whole or not at all, and no file but a certificate is ever replaced."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

from proofcheck.kernel.errors import Rejected

from .schema import MAX_BYTES, Certificate, digest, dumps, loads

_OPENING = re.compile(rb'\{\s*"format": 1,\s*"name": ')
_UNSAFE = re.compile(r"[^\w.+-]|^\.|^(?=(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)).", re.IGNORECASE)  # Windows' devices


def file_name(name: str) -> str:
    """NAME.json, with whatever could leave the folder or upset a file system written as %XX."""
    stem = _UNSAFE.sub(lambda found: "".join(f"%{byte:02X}" for byte in found[0].encode(errors="replace")), name)
    if len(stem.encode()) > 200:
        stem = f"{quote(stem)[:150]}-{digest(stem)[:16]}"
    return f"{stem}.json"


def contents(path: Path) -> bytes:
    if path.exists() and not path.is_file():
        raise Rejected("not a regular file")  # a pipe or a device may never end
    with path.open("rb") as file:
        return file.read(min(os.fstat(file.fileno()).st_size, MAX_BYTES + 1))


class Folder:
    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path)

    def existing(self, name: str) -> Certificate | None:
        """The certificate of that name, unless it is absent or damaged. Raises if another file has its place."""
        path = self.path / file_name(name)
        data = b""
        try:
            data = contents(path)
            certificate = loads(data)
        except FileNotFoundError:
            return None
        except Rejected:
            if _OPENING.match(data):
                return None
            raise FileExistsError(f"{path} is not a certificate: move it, or choose another folder") from None
        if certificate.name != name:
            raise FileExistsError(f"{path} is the certificate of {certificate.name}, not of {name}")
        return certificate

    def others(self, names: Iterable[str]) -> Iterator[Certificate]:
        """The certificates that belong to none of these names."""
        files = set(map(file_name, names))
        for path in self.path.glob("*.json"):
            with suppress(OSError, Rejected):
                if path.name not in files and path.name == file_name((certificate := loads(contents(path))).name):
                    yield certificate

    def remove(self, name: str) -> None:
        if self.existing(name):
            (self.path / file_name(name)).unlink(missing_ok=True)

    def write(self, certificate: Certificate) -> None:
        self.existing(certificate.name)
        write_whole(self.path / file_name(certificate.name), dumps(certificate))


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
