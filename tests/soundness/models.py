"""Statements about random variables, vectors and functions, against finite models of them."""

import math
import re
from contextlib import suppress
from fractions import Fraction
from functools import cache
from itertools import product
from pathlib import Path
from random import Random

from proofcheck.falsify import attack
from proofcheck.kernel.errors import IllTyped
from proofcheck.kernel.language.printer import show
from proofcheck.kernel.language.terms import Statement, Term, call, fold, links, relation, subterms
from proofcheck.kernel.points import judge
from proofcheck.kernel.points.valuation import FORMULA_KEY
from proofcheck.kernel.translation.core import core_of
from proofcheck.syntax import ReadError, read_statement

from . import drawing, oracle, statements
from .drawing import expect, written
from .model_oracle import HERE, KINDS, World
from .oracle import ONE, NoValue, Unsure

TESTS = Path(__file__).parents[1]
NAMES = {"random": "XYRZQ", "discrete": "DKJ", "event": "AG", "filtration": "F", "vector": "uvpZQ", "function": "fq"}
DECLARED = [f"{name} {kind}" for kind, names in NAMES.items() for name in names]
DEFINED = ["g(t) = t^2 - c", "W[t] = sum(i in 1..t, R[i])", "m = E(X)", "V(t) = E(t^2)", "r(t) = dot(t, u)"]
# A grammar: each word in angle brackets is replaced by one of its forms. The first forms of each kind are its leaves.
FORMS = {
    "constant": "c;c;n;2;1/2;0;-1;m|E(<term>);E(<term>);P(<event>);Var(<term>);Cov(<term>, <term>);V(<term>)"
    ";E(<term> ¦ <event>);P(<event> ¦ <event>);Var(<term> ¦ <event>);H(<few>);H(<few> ¦ <few>);I(<few>, <few>)"
    ";I(<few>, <few> ¦ <few>);norm(E(<vector>))^2;(<constant> + <constant>);<constant>*<constant>",
    "term": "X;X;Y;D;R[1];R[2];R[n];R[D];c;W[n];ind(A)|<constant>;(<term> + <term>);(<term> - <term>);<term>*<term>"
    ";<term>/(<term>);(<term>)^2;abs(<term>);max(<term>, <term>);ln(<term>);g(<term>);f(<term>);q(<vector>)"
    ";E(<term> ¦ <known>);E(<term> ¦ <known>);P(<event> ¦ <known>);Var(<term> ¦ <known>);Cov(<term>, <term> ¦ <known>)"
    ";dot(<vector>, <vector>);norm(<vector>);norm(<vector>)^2;r(<vector>);ind(<event>);sum(i in 1..n, R[i]*<term>)"
    ";prod(i in 1..2, E(R[i] ¦ F[i - 1]));max(i in 1..n, R[i] - <term>);sum(c in 1..2, E(<term> ¦ R[c]));W[<few>]",
    "vector": "u;v;Z;Z;p[1];Q[n]|(<vector> + <vector>);(<vector> - <vector>);<term>*<vector>;<vector>/(<term>)"
    ";E(<vector>);E(<vector> ¦ <known>);sum(i in 1..n, Q[i]);(-<vector>)",
    "event": "A;G[1];X > 0;X == Y;D in 1..n|<term> <= <term>;<term> > <term>;<term> == <term>;(not <event>)"
    ";(<event> and <event>);(<event> or <event>);exists(i in 1..n, R[i] > <term>);all(i in 1..n, G[i]);Z == u",
    "known": "F[0];F[1];F[1];F[2];F[n];X;Y;D;X, Y;Z|X + <term>;R[1], R[2];abs(X)",
    "few": "D;K;J[1];J[n]|D + K;D*K;ind(A)",
    "condition": "independent(X, Y);independent(X, Y, D);independent(i in 1..n, R[i]);X ~ Y;X ~ Rademacher"
    ";D ~ Bernoulli(1/2);measurable(X, F[1]);independent(Y, F[1]);all(i in 1..n, measurable(R[i], F[i]))"
    "|<term> <= <term>;<term> >= 0;<constant> == 0;<event>;measurable(<term>, <known>);independent(<term>, <term>)"
    ";independent(<term>, F[1]);<term> ~ <term>;independent(Z, <term>);<vector> == <vector>;(<event> if <event>)",
}
TABLES = [(0, 1), (0, 1), (-1, 1), (-1, 1), (1, 2), (0, 2), (1, 1), (0, 0), (-2, 1, 0, 3), (1, 2, 2, 1)]


def text_of(draw, kind, depth):
    leaves, others = (forms.split(";") for forms in FORMS[kind].split("|"))
    form = draw.choice(leaves if depth <= 0 or draw.random() < 0.15 else others)
    form = form.replace("I(<few>,", "I(<few>;").replace("¦", "|")
    for inner in FORMS:
        while f"<{inner}>" in form:
            form = form.replace(f"<{inner}>", text_of(draw, inner, depth - draw.randint(1, 2)), 1)
    return form


class Coins(dict):
    """A point on up to three coins. A variable depends on one or two of them, and the filtration shows one a round."""

    def __init__(self, draw):
        self.seed, biases = draw.random(), draw.choices([ONE / 2, ONE / 2, ONE / 3], k=draw.randint(1, 3))
        self.rows = list(product((0, 1), repeat=len(biases)))
        self.update({"Ω": Fraction(len(self.rows)), "δ": Fraction(draw.randint(1, 3)), "κ": ONE})
        self.update({"n": Fraction(draw.randint(0, 3)), HERE: Fraction(draw.randint(1, len(self.rows)))})
        first = draw.choice([0, 1, 1])
        for k, row in enumerate(self.rows, 1):
            self[f"Ω[{k}]"] = math.prod(p if side else 1 - p for p, side in zip(biases, row))
            self.update({f"F[{t}, {k}]": Fraction(side) for t, side in enumerate(row, first)})

    def __missing__(self, key):
        if key[0] not in "XYRDKJAGZQ":
            self[key] = Random(f"{self.seed} {key}").choice(drawing.PLAIN)
            return self[key]
        head, outcome = key[: len(key) - 2], int(key[-2])
        draw, row = Random(f"{self.seed} {head}"), self.rows[outcome - 1]
        table, (one, two) = draw.choice(TABLES), draw.choices(range(len(row)), k=2)
        self[key] = Fraction(table[row[one] + 2 * row[two] * (len(table) > 2)])
        return self[key]


def _read(claim, conditions):
    try:
        text = ", ".join([*DECLARED, "n integer", *conditions])
        statement = read_statement(f"{claim} for {text}", lets=DEFINED)
        core_of(statement)
    except (ReadError, IllTyped):
        raise Unsure from None
    return statement


def _drawn(draw, conditions):
    """A statement whose claim is about one term, and a point."""
    claim = f"{text_of(draw, draw.choice(['constant', 'term']), draw.randint(1, 3))} <= 0"
    return _read(claim, [text_of(draw, "condition", draw.randint(0, 2)) for _ in range(conditions)]), Coins(draw)


def _value(statement, at):
    return World(statement, at).value(statement.claim.args[0], {HERE: at[HERE]})


def shorthand(draw, _):
    """With its shorthands written out, a term has the value, and a condition the truth, that a textbook gives it."""
    statement, at = _drawn(draw, draw.randint(0, 1))
    with suppress(NoValue):
        value = _value(statement, at)
        is_exact, side = oracle.is_exact(value), draw.choice([1, -1])
        bound = value if is_exact else drawing.nearby(value, side, 12)
        claim = relation(statement.claim.args[0], "==" if is_exact else "<=", written(bound))
        statement = Statement(claim, statement.conditions)
    expected = World(statement, at).outcome()
    found = judge(statement, drawing.as_terms(at)).outcome
    expect(found in (expected, "unclear"), f"judged {found}, not {expected}", show(statement), at)
    return found


class _WithLaws(dict):
    """The point as the rules see it, with each conditional law as a measure of its own."""

    def __init__(self, at, core):
        rows = [Fraction(k) for k in range(1, len(at.rows) + 1)]
        super().__init__({"Ω": rows, "ε": min(at[f"Ω[{k}]"] for k in rows)})
        self.at = at
        for t in range(5):
            self._add(f"F[{t}, ", {w: [at.get(f"F[{s}, {w}]") for s in range(t + 1)] for w in rows})
        for algebra in core.generated:
            for values in product(map(Fraction, range(1, 4)), repeat=len(algebra.parameters)):
                scope, shown = dict(zip(algebra.parameters, values)), call("list", *algebra.variables)
                labels = {w: oracle.exactly(oracle.value(shown, self, scope | {HERE: w})) for w in rows}
                self._add(f"{algebra.name}[" + "".join(f"{value}, " for value in values), labels)

    def _add(self, head, labels):
        for w, label in labels.items():
            self[f"{head}{w}]"] = part = [v for v in labels if labels[v] == label]
            self.update({f"{head}{w}, {v}]": self[f"Ω[{v}]"] / sum(self[f"Ω[{u}]"] for u in part) for v in part})

    def __missing__(self, key):
        if key[0] in "FΩ" and key not in self.at:
            raise KeyError(key)
        return self.at[key]


def _cut_short(term, args):
    return call("range", args[0], 3) if term.op == "onwards" else Term(term.op, tuple(args), term.label)


def granted(draw, _):
    """What the translation lets a proof take for granted is true in each finite model of the conditions."""
    statement, at = _drawn(draw, draw.randint(0, 2))
    if World(statement, at).outcome() == "outside":
        raise Unsure
    core = core_of(statement)
    point = _WithLaws(at, core)
    for fact in core.statement.conditions:
        expect(oracle.holds(fold(fact, _cut_short), point), "granted, yet false", fact, show(statement), at)
    return "confirmed"


def random_model(draw, _):
    """Conditions that hold in a finite model, and a claim that only just fails there, are not proved."""
    statement, at = _drawn(draw, 5)
    world, term = World(statement, at), statement.claim.args[0]
    names = {part.label for part in subterms(term)} | {"X"}
    true = [c for c in statement.conditions if c.op in (*KINDS, "definition") or _is_met(world, c, names)]
    value = _value(statement, at)
    bound, sign = (value, draw.choice("<>")) if oracle.is_exact(value) else (drawing.nearby(value, -1, 2), "<=")
    statements.must_not_prove(draw, Statement(relation(term, sign, written(bound)), tuple(true)), at, violated=True)
    return "violated"


def _is_met(world, condition, names):
    with suppress(Unsure):
        return any(part.label in names for part in subterms(condition)) and world.surely(condition)
    return False


@cache
def _true_statements():
    files = ["prove/probability/true.txt", "prove/theorems.txt", "prove/entropies.txt"]
    lines = [line for file in files for line in (TESTS / file).read_text("utf-8").splitlines()]
    unnamed = [re.sub(r"^[\w-]+: ", "", line) for line in lines if line[:1] not in ("", "#")]
    return unnamed + [row["statement"] for row in statements.labelled(("vectors",), "true")]


def _spoiled(draw, statement):
    conditions = [link for condition in statement.conditions for link in links(condition)]
    hypotheses = [c for c in conditions if c.op not in (*KINDS, "definition", "integer")]
    if not hypotheses or draw.random() < 0.25:
        link = draw.choice(links(statement.claim))
        scaled = link.args[1] * written(draw.choice([ONE * 9 / 10, ONE * 11 / 10, ONE / 2]))
        return "rescaled", Statement(relation(link.args[0], link.label[0], scaled), tuple(conditions))
    dropped = draw.choice(hypotheses)
    kind = next((p.op for p in subterms(dropped) if p.sort == "c" and p.op not in ("chain", "all", "and")), "a bound")
    return f"without {kind}", Statement(statement.claim, tuple(c for c in conditions if c is not dropped))


def spoiled_model(draw, _):
    """Independence, adaptedness, convexity or a bound is dropped. What then fails in a model is not proved."""
    kind, statement = _spoiled(draw, read_statement(draw.choice(_true_statements())))
    try:
        point = attack(statement, seconds=0.5).point
    except IllTyped:
        point = None
    if point is None or any(value.sort == "l" for value in point.values()):
        raise Unsure
    formulas = {key: value for key, value in point.items() if FORMULA_KEY.fullmatch(key)}
    at = {key: oracle.value(value, {}) for key, value in point.items() if key not in formulas}
    expected, found = World(statement, at, formulas).outcome(), judge(statement, point).outcome
    expect(found in (expected, "unclear"), f"judged {found}, not {expected}", show(statement), at)
    if expected != "violated":
        raise Unsure
    statements.must_not_prove(draw, statement, at, violated=True)
    return kind
