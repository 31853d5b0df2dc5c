"""What a certificate holds, and its bytes. Format 2 is written; format 1 is the same with fewer fields."""

import hashlib
import json
from typing import Any, Literal, TypeVar

import msgspec

from proofcheck.kernel.errors import Rejected, within

from .encoding import Inference, Node

MAX_BYTES = 32 * 2**20
OWN, PROVIDED = "own", "provided"  # a condition of the display itself, and one that the paper does not state

S = TypeVar("S", bound=msgspec.Struct)

Expectation = Literal["proved", "conditional", "assumed", "refuted", "undefined", "vacuous"]
Verdict = Literal[Expectation, "unproved"]


class WrittenStep(msgspec.Struct, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """A part of the author's derivation, as a statement of its own."""

    label: str
    statement: str
    proved: bool = False
    supposing: list[str] = []
    tree: list[Node]
    failed: bool = False
    line: int | None = None
    witness: dict[str, str] | None = None
    point: dict[str, Node] | None = None
    sympy: Literal["confirmed", "follows", "instances", "undecided"] | None = None
    falsification: dict[str, Any] | None = None


class Ground(msgspec.Struct, kw_only=True, omit_defaults=True, forbid_unknown_fields=True, frozen=True):
    """Where one condition of a paper's link comes from. The replay does not check that the paper says it."""

    role: str  # OWN, PROVIDED, or what the fact is in the paper, such as "hypothesis"
    file: str = ""
    line: int = 0
    text: str = ""


class Attempt(msgspec.Struct, kw_only=True, forbid_unknown_fields=True):
    """A search that ran its course and left the claim unproved."""

    seconds: float
    version: str
    lines: list[int]  # of the parts of the derivation, to which its messages point


class Certificate(msgspec.Struct, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """A claim, its verdict, and the evidence from which the kernel recomputes that verdict."""

    format: Literal[1, 2]
    name: str
    statement: str
    verdict: Verdict
    result: Literal["pass", "fail"]
    expect: Expectation
    witness: dict[str, str] | None
    assumptions: list[str]
    digest: str = ""
    file: str = ""
    line: int | None = None
    source: str = ""
    note: str = ""
    correction: str = ""
    main: int = 0
    sharper: str = ""
    probes: str = ""
    reason: str = ""
    cited: bool = False
    fixed: list[str] = []
    uses: dict[str, str]
    derivation_digest: str = ""
    context_digest: str = ""  # of a paper's link, with all that was read around it
    grounds: list[Ground] = []  # of a paper's link: one for each condition
    attempt: Attempt | None = None
    falsification: dict[str, Any]
    tree: list[Node]
    point: dict[str, Node] | None = None
    open_goal: list[Node] = []
    steps: list[WrittenStep] = []
    terms: list[Node] = []
    proof: list[Inference]
    check_terms: list[Node] = []
    checks: list[Inference] = []


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()


def dumps(certificate: Certificate) -> bytes:
    return laid_out(certificate, tables=("grounds", "steps", "terms", "proof", "check_terms", "checks"))


def loads(data: bytes) -> Certificate:
    return decoded(data, Certificate, "a certificate of format 1 or 2")


def laid_out(record: msgspec.Struct, tables: tuple[str, ...]) -> bytes:
    """One line for each field and for each entry of a table, so that a change makes a small diff."""
    encode = msgspec.json.Encoder(order="deterministic").encode
    lines = []
    for key, value in msgspec.to_builtins(record).items():
        if key in tables and value:
            lines.append(b' "%s": [\n  %s\n ]' % (key.encode(), b",\n  ".join(map(encode, value))))
        else:
            lines.append(b' "%s": %s' % (key.encode(), msgspec.json.format(encode(value), indent=0)))
    return b"{\n%s\n}\n" % b",\n".join(lines)


def decoded(data: bytes, kind: type[S], what: str) -> S:
    """Read with `json`: msgspec would let a repeated key pass, and a person might believe the one that it ignores."""
    within(len(data), MAX_BYTES, "the number of bytes in a file")
    try:
        return msgspec.convert(json.loads(data, object_pairs_hook=_without_repeats), kind)
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        raise Rejected(f"not {what}: {error}") from None


class _Head(msgspec.Struct):
    uses: dict[str, str]


def lemmas_named(data: bytes) -> list[str]:
    """The lemmas that a certificate uses, found without building the rest of it; none if it cannot be read."""
    try:
        return list(msgspec.json.decode(data.decode("utf-8-sig"), type=_Head).uses)
    except (ValueError, msgspec.DecodeError, RecursionError):
        return []


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        raise ValueError("a key is repeated")
    return fields
