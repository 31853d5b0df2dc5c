"""A search with the built-in library, whose proof is replayed."""

from pathlib import Path

from proofcheck.engine.runner import built_in_lemmas
from proofcheck.kernel.replay import check_proof, goals_of
from proofcheck.prove.library import Library
from proofcheck.prove.search import prove
from proofcheck.syntax import read_statement

LIBRARY = Library(built_in_lemmas)


def cases(name):
    """Model-written statements, one to a line."""
    return Path(__file__).with_name(f"{name}.txt").read_text(encoding="utf-8").splitlines()


def lemmas_used(text, steps=None):
    """None if no proof is found."""
    statement = read_statement(text)
    proof = prove(statement, seconds=120, steps=steps, library=LIBRARY).proof
    return proof and check_proof(goals_of(statement), proof, LIBRARY).uses


def is_proved(text, steps=None):
    return lemmas_used(text, steps) is not None


def is_proved_without_lemmas(text, steps=None, blind=False):
    statement = read_statement(text)
    proof = prove(statement, seconds=120, steps=steps, blind=blind).proof
    return proof is not None and check_proof(goals_of(statement), proof, {}).uses == frozenset()
