"""Format 1: what a certificate holds, and its bytes."""

import hashlib
import json
from typing import Any, Literal

import msgspec

from proofcheck.kernel.errors import Rejected, within

from .encoding import Inference, Node

MAX_BYTES = 32 * 2**20

Expectation = Literal["proved", "conditional", "assumed", "refuted", "undefined", "vacuous"]
Verdict = Literal[Expectation, "unproved"]


class WrittenStep(msgspec.Struct, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """A part of the author's derivation, as a statement of its own."""

    label: str
    statement: str
    tree: list[Node]
    failed: bool = False
    witness: dict[str, str] | None = None
    point: dict[str, Node] | None = None
    sympy: Literal["confirmed", "undecided"] | None = None
    falsification: dict[str, Any] | None = None


class Certificate(msgspec.Struct, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """A claim, its verdict, and the evidence from which the kernel recomputes that verdict."""

    format: Literal[1]
    name: str
    statement: str
    verdict: Verdict
    result: Literal["pass", "fail"]
    expect: Expectation
    witness: dict[str, str] | None
    assumptions: list[str]
    file: str = ""
    line: int | None = None
    source: str = ""
    note: str = ""
    correction: str = ""
    reason: str = ""
    cited: bool = False
    fixed: list[str] = []
    uses: dict[str, str]
    derivation_digest: str = ""
    falsification: dict[str, Any]
    tree: list[Node]
    point: dict[str, Node] | None = None
    open_goal: list[Node] = []
    steps: list[WrittenStep] = []
    terms: list[Node] = []
    proof: list[Inference]


def digest(statement: str) -> str:
    """The SHA-256 of a statement's strict spelling."""
    return hashlib.sha256(statement.encode()).hexdigest()


def dumps(certificate: Certificate) -> bytes:
    """One line for each field and for each entry of a table, so that a change makes a small diff."""
    encode = msgspec.json.Encoder(order="deterministic").encode
    lines = []
    for key, value in msgspec.to_builtins(certificate).items():
        if key in ("steps", "terms", "proof") and value:
            lines.append(b' "%s": [\n  %s\n ]' % (key.encode(), b",\n  ".join(map(encode, value))))
        else:
            lines.append(b' "%s": %s' % (key.encode(), msgspec.json.format(encode(value), indent=0)))
    return b"{\n%s\n}\n" % b",\n".join(lines)


def loads(data: bytes) -> Certificate:
    """Read with `json`: msgspec would let a repeated key pass, and a person might believe the one that it ignores."""
    within(len(data), MAX_BYTES, "the number of bytes in a certificate")
    try:
        return msgspec.convert(json.loads(data, object_pairs_hook=_without_repeats), Certificate)
    except (ValueError, RecursionError) as error:
        raise Rejected(f"not a certificate of format 1: {error}") from None


class _Head(msgspec.Struct):
    uses: dict[str, str]


def lemmas_named(data: bytes) -> list[str]:
    """The lemmas that a certificate uses, found without building the rest of it; none if it cannot be read."""
    try:
        return list(msgspec.json.decode(data.decode("utf-8-sig"), type=_Head).uses)
    except (ValueError, RecursionError):
        return []


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        raise ValueError("a key is repeated")
    return fields
