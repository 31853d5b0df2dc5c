"""The built-in suite: every step of the lecture notes on Fano-type inequalities and sparse losses, a module a topic."""

from importlib import import_module
from pkgutil import walk_packages

from proofcheck.claims.claim import Assumption, Claim


def suite() -> list[Claim | Assumption]:
    """Every claim and assumption of this package, each after those that it cites."""
    ordered: dict[Claim | Assumption, None] = {}

    def add(lemma: Claim | Assumption) -> None:
        if lemma not in ordered:
            for used in lemma.uses if isinstance(lemma, Claim) else ():
                add(used)
            ordered[lemma] = None

    for module in sorted(walk_packages(__path__, f"{__name__}."), key=lambda module: module.name.rpartition(".")[2]):
        for value in vars(import_module(module.name)).values():
            if isinstance(value, Claim | Assumption):
                add(value)
    return list(ordered)
