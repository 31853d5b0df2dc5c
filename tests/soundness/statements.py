"""Statements that are false or undefined at a planted point, for a prover that does not screen its goals."""

import json
from contextlib import suppress
from fractions import Fraction
from functools import cache
from pathlib import Path
from random import Random

from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.language.printer import show
from proofcheck.kernel.language.terms import (
    EXTENDED,
    RELATIONS,
    ZERO,
    Statement,
    Term,
    call,
    fold,
    links,
    relation,
    subterms,
)
from proofcheck.kernel.replay import check_proof, goals_of
from proofcheck.prove.search import prove
from proofcheck.syntax import read_statement

from . import drawing, oracle
from .drawing import Fault, written
from .oracle import NoValue, Unsure

CASES = Path(__file__).parents[1] / "cases"
SCALAR_FILES, SUM_FILES = ("literature", "traps", "notes", "fresh"), ("sums", "more_sums")
STEPS = [2] * 34 + [8] * 5 + [50]
tried = set()


@cache
def labelled(files, *truths):
    rows = [json.loads(line) for name in files for line in (CASES / f"{name}.jsonl").read_text("utf-8").splitlines()]
    return [row for row in rows if row["truth"] in truths]


def true_statement(draw, files):
    return _with_single_links(draw.choice(labelled(files, "true"))["statement"])


@cache
def _with_single_links(text):
    statement = read_statement(text)
    if EXTENDED in statement.conditions:
        raise Unsure
    return Statement(statement.claim, tuple(link for condition in statement.conditions for link in links(condition)))


def _candidate(draw, statement):
    """A point with small integers, near the constants in the conditions; families are often distributions."""
    parts = list(subterms(statement.claim, *statement.conditions))
    marks = [oracle.value(t, {}) for t in subterms(*statement.conditions) if t.op == "number"] or [oracle.ONE]
    size, at = draw.randint(1, 3), {}
    for name in sorted(statement.free):
        between = (draw.choice(marks) + draw.choice([*marks, 0])) / draw.choice([2, 2, 3, -2])
        at[name] = draw.choice([drawing.number(draw), draw.choice([*marks, *at.values()]), between, between])
        if call("integer", drawing.variable(name)) in parts and draw.random() < 0.9:
            at[name] = Fraction(draw.choice([size, size, size, size, 0, draw.randint(1, 12)]))
    for name in sorted({part.label for part in parts if part.op == "entry"}):
        weights = [draw.choice([1, 1, 1, 2, 5, 0]) for _ in range(size)]
        if sum(weights) and draw.random() < 0.8:
            at |= {f"{name}[{k}]": Fraction(weight, sum(weights)) for k, weight in enumerate(weights, 1)}
    return drawing.Model(at, draw.random())


@cache
def pool(statement):
    """Points by the conditions that they miss: none, or exactly one."""
    draw, found = Random(show(statement)), {}
    for _ in range(100):
        at = _candidate(draw, statement)
        with suppress(Unsure):
            missed = tuple(condition for condition in statement.conditions if not oracle.holds(condition, at))
            if len(missed) <= 1:
                found.setdefault(missed, []).append(at)
    return found


def _replaced(term, old, new):
    return fold(term, lambda node, args: new if node is old else Term(node.op, tuple(args), node.label))


def _nudged(draw, number):
    change = draw.choice([1, -1]) * Fraction(1, draw.choice([1, 2, 10, 100, 1000, 10**9]))
    value = oracle.value(number, {})
    return written(value * (1 + change) if value and draw.random() < 0.7 else value + change)


def _tightened(draw, link, at):
    """The link with its gap at the point, and a little more, taken away."""
    (left, right), sign = link.args, link.label[0]
    side, digits = 1 if sign.startswith(">") else -1, draw.choice([1, 2, 4, 12])
    if draw.random() < 0.5:
        return relation(left, sign, right + written(drawing.nearby(oracle.value(left - right, at), side, digits)))
    side *= oracle.sign(oracle.value(right, at))
    return relation(left, sign, written(drawing.nearby(oracle.value(left / right, at), side, digits)) * right)


def _changed(draw, statement, missed, at):
    link, others = draw.choice(links(statement.claim)), [c for c in statement.conditions if c not in missed]
    target = missed[0] if missed else link
    kind = draw.choice(["dropped", "widened", "widened"] if missed else ["nudged", "nudged", "tightened", "strict"])
    if kind == "dropped":
        return kind, Statement(link, tuple(others))
    if kind == "tightened":
        return kind, Statement(_tightened(draw, link, at), statement.conditions)
    chains = [part for part in subterms(target) if part.op == "chain"]
    numbers = [part for part in subterms(target) if part.op == "number"]
    if chains and (kind == "strict" or kind == "widened" and draw.random() < 0.4):
        sign = chains[0].label[0][0].replace("=", "<").replace("!", "<") + "=" * bool(missed)
        target = _replaced(target, chains[0], relation(chains[0].args[0], sign, chains[0].args[1]))
    elif numbers:
        target = _replaced(target, old := draw.choice(numbers), _nudged(draw, old))
    return kind, Statement(link, (*others, target)) if missed else Statement(target, statement.conditions)


def neighbour(draw, statement):
    """How a true statement was spoiled, the result, and a point at which that fails."""
    points = pool(statement)
    if not points:
        raise Unsure
    missed = () if () in points and draw.random() < 0.6 else draw.choice(list(points))
    near = draw.sample(points[missed], min(6, len(points[missed])))
    kind, changed = _changed(draw, statement, missed, near[0])
    for at in near:
        if oracle.fails(changed.conditions, changed.claim, at):
            return kind, changed, at
    raise Unsure


def must_not_prove(draw, statement, at, violated=False):
    if (text := show(statement)) in tried:
        raise Unsure
    tried.add(text)
    violated = violated or oracle.outcome(statement.conditions, statement.claim, at) == "violated"
    aim = draw.choice(["statement"] * 18 + ["vacuous", "wherever-defined" if violated else "statement"])
    if proof := prove(statement, seconds=0.5, blind=True, aim=aim, steps=draw.choice(STEPS)).proof:
        verb = "is proved" if replays(statement, aim, proof) else "has a proof that does not replay"
        raise Fault(f"{text} {verb} (aim: {aim}), yet fails {drawing.described(at)}")


def replays(statement, aim, proof):
    with suppress(Rejected):
        return check_proof(goals_of(statement, aim), proof, {}) is not None
    return False


def spoiled_statement(draw, group):
    """A true statement with a constant nudged, a condition dropped or widened, or its sign made strict."""
    kind, statement, at = neighbour(draw, true_statement(group, SCALAR_FILES))
    must_not_prove(draw, statement, at)
    return kind


def spoiled_sum(draw, group):
    """The same, of statements with sums and families."""
    kind, statement, at = neighbour(draw, true_statement(group, SUM_FILES))
    must_not_prove(draw, statement, at)
    return kind


def _plausible_claim(draw, f, at):
    """Something that would be true but for an end, a pole, or a little slack."""
    with suppress(NoValue):
        value = oracle.value(f, at)
        if oracle.is_exact(value):
            gap = f - written(value) if value else f
            return draw.choice([relation(gap, sign, 0) for sign in ("<", ">", "!=")] + [relation(gap**2, ">", 0)])
        side = draw.choice([1, -1])
        bound = written(drawing.nearby(value, side, draw.choice([0, 1, 3, 25])))
        return draw.choice([relation(f, ">=" if side > 0 else "<=", bound), relation(f, draw.choice(RELATIONS), 0)])
    return draw.choice([relation(f, "==", f), relation(f**2, ">=", 0), relation(ZERO * f, "<", 1)])


def random_statement(draw, _):
    """Random hypotheses that hold at a point, and a claim about a random term that only just fails there."""
    at = drawing.point(draw, 0.03)
    claim = _plausible_claim(draw, drawing.term(draw, draw.randint(1, 3)), at)
    given = tuple(h for h in drawing.hypotheses(draw, at) if h.free & claim.free)
    found = oracle.outcome(given, claim, at)
    if found not in ("violated", "undefined") or not claim.free:
        raise Unsure
    must_not_prove(draw, Statement(claim, given), at)
    return found
