"""A claim's evidence as a file."""

from .schema import Certificate, WrittenStep, digest, dumps, lemmas_named, loads

__all__ = ["Certificate", "WrittenStep", "digest", "dumps", "lemmas_named", "loads"]
