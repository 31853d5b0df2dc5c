"""Whose each name in a folder is. A run may replace its own sources' certificates, and no others."""

import os
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path, PurePath

from proofcheck.certificate.folder import BUILT_IN, Folder
from proofcheck.certificate.schema import Certificate
from proofcheck.claims.result import InputError
from proofcheck.sources.rows import as_text

from .declarations import fingerprint
from .items import Item, is_built_in, place_of


def source_name(folder: Folder, path: Path | None) -> str:
    """A source is known by its path from the folder, which stays the same when a project is moved or cloned."""
    if path is None:
        return BUILT_IN
    file, start = path.resolve(), folder.path.resolve()
    return as_text(PurePath(os.path.relpath(file, start) if file.drive == start.drive else file).as_posix())


def source_path(folder: Folder, source: str) -> Path:
    return Path(os.path.normpath(folder.path.resolve() / source))


def is_gone(folder: Folder, source: str) -> bool:
    """A name with an escaped byte in it cannot be looked for."""
    return source != BUILT_IN and "\\" not in source and not source_path(folder, source).exists()


def is_listed(folder: Folder, path: Path) -> bool:
    return folder.listing_path(source_name(folder, path)).exists()


def _with_lemmas(folder: Folder, names: Iterable[str]) -> dict[str, Certificate]:
    found: dict[str, Certificate] = {}
    waiting = list(names)
    for name in waiting:
        if name not in found and (certificate := folder.existing(name)):
            found[name] = certificate
            waiting += certificate.uses
    return found


class Owners:
    """A folder as a run finds it."""

    def __init__(self, folder: Folder, names: Iterable[str] | None = None) -> None:
        """With `names`, only those certificates and their lemmas are read, so that one claim costs little."""
        self.folder, self.listings = folder, folder.listings()
        self.certificates = folder.certificates() if names is None else _with_lemmas(folder, names)
        self.of = {row.name: source for source, listing in self.listings.items() for row in listing.rows}
        self.rows = {row.name: row for listing in self.listings.values() for row in listing.rows}

    def names_of(self, source: str) -> list[str]:
        return [name for name, owner in self.of.items() if owner == source]

    def is_library(self, name: str) -> bool:
        """Whether it is the certificate of a built-in lemma, which belongs to whoever uses it."""
        return name in self.certificates and not self.certificates[name].file and self.of.get(name) in (None, BUILT_IN)

    def holds(self, declared: Certificate | None) -> bool:
        """Whether it has a certificate of this very claim."""
        old = declared and self.certificates.get(declared.name)
        return declared is not None and old is not None and fingerprint(old) == fingerprint(declared)

    def adopt(self, source: str, files: Collection[str], declared: Mapping[str, Certificate | None]) -> None:
        """Give a source what is plainly its own, though no listing says so."""
        unchanged = {fingerprint(certificate) for certificate in declared.values() if certificate}
        for gone in [other for other in self.listings if other != source and is_gone(self.folder, other)]:
            names = self.names_of(gone)
            recur = [fingerprint(self.certificates[name]) in unchanged for name in names if name in self.certificates]
            renamed = source not in self.listings and 2 * sum(recur) > len(recur)
            for name in names:
                if renamed or name in declared and (name not in self.certificates or self.holds(declared[name])):
                    self.of[name] = source
        # Format 1 knows only the names of files. One unchanged claim shows that this is the file that was meant.
        unlisted = {name: old for name, old in self.certificates.items() if name not in self.of and old.file in files}
        links = {repr(new.tree[0]) for new in declared.values() if new and new.context_digest}
        recognised = any(
            fingerprint(old) in unchanged or repr(old.tree[:1])[1:-1] in links for old in unlisted.values()
        )
        for name, old in unlisted.items():
            if recognised if old.format == 1 else name in declared:
                self.of[name] = source

    def refuse_clash(self, claim: Item, declared: Certificate | None, listed: bool, running: Collection[str]) -> None:
        """`listed` says that the claim is a row of one of the `running` sources; otherwise it is checked on its own."""
        name, owner, old = claim.name, self.of.get(claim.name), self.certificates.get(claim.name)
        if old is None and declared is not None:
            self.folder.existing(name)  # raises if some other file has its place
        if owner in running or not listed and (self.holds(declared) or owner == self.home_of(claim)):
            return
        if owner is not None:
            raise InputError(self._clash(claim, self.described(owner), self._release(owner)))
        if old is not None and not self._may_replace(claim, old, listed, running):
            holder = f"a claim from a file {old.file}" if old.file else "a built-in lemma that other claims use"
            raise InputError(self._clash(claim, holder, f"delete {self.folder.path_of(name)} if it is out of date"))

    def home_of(self, claim: Item) -> str:
        return source_name(self.folder, None if is_built_in(claim) else Path(claim.home or claim.origin.file))

    def _may_replace(self, claim: Item, old: Certificate, listed: bool, running: Collection[str]) -> bool:
        """Of a certificate that no source lists."""
        if is_built_in(claim):
            return not old.file
        if old.file:
            file = claim.origin.file  # a notebook's cells are no files, and change their names
            return not listed and (old.file == as_text(os.path.basename(file)) or not os.path.isfile(file))
        self.certificates = self.folder.certificates()
        others = [name for name in self.certificates if self.of.get(name) not in running]
        return old.name not in self.beneath(set(others) - self.beneath(self.certificates))

    def beneath(self, names: Iterable[str]) -> set[str]:
        """The lemmas on which these certificates rest."""
        found: set[str] = set()
        waiting = list(names)
        for name in waiting:
            lemmas = self.certificates[name].uses.keys() - found if name in self.certificates else set()
            found |= lemmas
            waiting += lemmas
        return found

    def described(self, source: str) -> str:
        return "the built-in suite" if source == BUILT_IN else os.path.relpath(source_path(self.folder, source))

    def _release(self, source: str) -> str:
        if is_gone(self.folder, source):
            return f"as that file is gone, withdraw its certificates with `proofcheck run {self.described(source)}`"
        return "rename one claim" + ("" if source == BUILT_IN else ", or run both files if it has moved")

    def _clash(self, claim: Item, holder: str, remedy: str) -> str:
        return (
            f"{place_of(claim)}: in {self.folder.path}, the name {claim.name} belongs to {holder}. "
            f"Nothing was changed. Choose another folder with --out, or {remedy}"
        )
