"""Mutated certificates. The forger is given the best chance: every field that can be recomputed is recomputed."""

import json
from contextlib import suppress
from functools import cache
from pathlib import Path

from proofcheck.certificate import dumps, loads
from proofcheck.certificate.encoding import decode_point, encode_point, encode_proof, encode_statement
from proofcheck.certificate.folder import file_name
from proofcheck.certificate.verdicts import conclude
from proofcheck.claims.claim import Claim
from proofcheck.engine.declarations import declare
from proofcheck.falsify import find_example
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.language.operators import OPERATORS
from proofcheck.kernel.language.terms import RELATIONS
from proofcheck.kernel.replay import LEMMA_RULES, RULES
from proofcheck.prove.search import prove

from . import drawing, oracle, statements
from .drawing import Fault, expect
from .oracle import Unsure
from .trials import Hang

SUITE = Path(__file__).parents[2] / "certificates"
LONGEST = 20_000  # bytes; longer certificates cost more to replay and teach no more
WORDS = [*RULES, *LEMMA_RULES, *OPERATORS, *RELATIONS, "x", "p", "0", "1", "2", "0.5"]
ODD = [
    None,
    True,
    -1,
    10**30,
    0.5,
    "",
    "9" * 400,
    "extended",
    [],
    [[]],
    {},
    {"term": 0},
    ["pow", "9", ["pow", "9", "99"]],
]


@cache
def built_in(name):
    certificate = loads((SUITE / file_name(name)).read_bytes())
    return conclude(certificate, {lemma: built_in(lemma) for lemma in certificate.uses})


@cache
def _searched(statement):
    proof, point = prove(statement, seconds=3, steps=30).proof, find_example(statement, 0)
    if proof and point is not None:
        terms, inferences = encode_proof(proof)
        return conclude(
            declare(Claim("case", statement), {}, terms=terms, proof=inferences, point=encode_point(point)), {}
        )


def genuine(draw):
    """The result of a certificate of the built-in suite, or of one for a labelled case."""
    if draw.random() < 0.3:
        files = [file for file in sorted(SUITE.glob("*.json")) if file.stat().st_size < LONGEST]
        result = built_in(loads(draw.choice(files).read_bytes()).name)
    else:
        files = statements.SUM_FILES if draw.random() < 0.3 else statements.SCALAR_FILES
        result = _searched(statements.true_statement(draw, files))
    if not (result is not None and result.statement) or len(dumps(result.certificate)) > LONGEST:
        raise Unsure
    return result


def _places(holder, key):
    yield holder, key
    if isinstance(value := holder[key], list | dict):
        for inner in range(len(value)) if isinstance(value, list) else value:
            yield from _places(value, inner)


def _scramble(draw, fields, *names):
    """Replace, remove or copy one JSON value somewhere in these fields."""
    places = [place for name in names if name in fields for place in _places(fields, name)]
    if not places:  # an earlier change removed them
        return
    holder, key = draw.choice(places)
    old, kind = holder[key], draw.random()
    alike = [value for h, k in places if type(value := h[k]) is type(old)]
    if kind < 0.5:
        holder[key] = json.loads(json.dumps(draw.choice(alike)))
    elif kind < 0.8 and isinstance(old, int | str):
        holder[key] = old + draw.choice([1, -1]) if isinstance(old, int) else draw.choice(WORDS)
    elif kind < 0.9:
        del holder[key]
    else:
        holder[key] = json.loads(json.dumps(draw.choice(ODD)))


def _change_throughout(draw, fields):
    """The same change to a number, a name or a function in the statement and in the proof."""
    old = draw.choice([h[k] for h, k in _places(fields, "tree") if isinstance(h[k], str)])
    new = f"chain {draw.choice(RELATIONS)}" if old.startswith("chain") else draw.choice(WORDS[-12:])
    text = json.dumps([fields.get(name, []) for name in ("tree", "terms", "proof")])
    fields["tree"], fields["terms"], fields["proof"] = json.loads(text.replace(json.dumps(old), json.dumps(new)))


def _forge(draw, result):
    """The bytes of a forgery, and points at which to test whatever it comes to state."""
    data = dumps(result.certificate)
    fields, kind, points = json.loads(data), draw.random(), []
    if kind < 0.1:
        k = draw.randrange(len(data))
        return data[:k] + draw.choice([b"", b"0", b"[", b"\xff", b'"', data[k // 2 : k]]) + data[k + 1 :], points
    if kind < 0.4 and result.verdict == "proved":
        _, false, at = statements.neighbour(draw, result.statement)
        fields["tree"], points = encode_statement(false), [at]
        if true := [p for p in _points_near(result) if oracle.outcome(false.conditions, false.claim, p) == "holds"]:
            fields["point"] = encode_point(drawing.as_terms(true[0]))
        if draw.random() < 0.3:
            _scramble(draw, fields, "terms", "proof")
    elif kind < 0.6:
        _change_throughout(draw, fields)
    else:
        for _ in range(draw.randint(1, 2)):
            _scramble(
                draw, fields, *draw.choice([["terms", "proof"], ["terms", "proof"], ["tree", "point"], list(fields)])
            )
    return json.dumps(fields).encode(), points


def _points_near(result):
    return [point for group in statements.pool(result.statement).values() for point in group][:25]


def _check_verdict(forged, original, points):
    statement = forged.granted
    if forged.verdict in ("refuted", "undefined"):
        at = {key: oracle.value(term, {}) for key, term in decode_point(forged.certificate.point).items()}
        found = oracle.outcome(statement.conditions, statement.claim, at)
        expect(found in ("unclear", forged.verdict.replace("refuted", "violated")), forged.verdict, forged.text, at)
    elif forged.verdict in ("proved", "conditional", "vacuous") and forged.text != original.text:
        allowed = ("outside", "unclear", "holds")[: 2 if forged.verdict == "vacuous" else 3]
        for at in points + _points_near(original):
            expect(
                oracle.outcome(statement.conditions, statement.claim, at) in allowed, forged.verdict, forged.text, at
            )


def forgery(draw, group):
    """A mutated certificate is rejected, or its verdict is right; it never crashes or hangs the replay."""
    original = genuine(group)
    data, points = _forge(draw, original)
    if _same_fields(data, dumps(original.certificate)):
        raise Unsure
    try:
        forged = conclude(loads(data), {name: built_in(name) for name in original.uses})
    except Rejected:
        return "rejected"
    except Hang:
        raise Fault(f"a forgery of {original.text} hangs the replay") from None
    if forged.statement:
        _check_verdict(forged, original, points)
    return f"replayed, with {'the same' if forged.text == original.text else 'another right'} statement"


def _same_fields(one, other):
    with suppress(ValueError):
        return json.loads(one) == json.loads(other)
    return False
