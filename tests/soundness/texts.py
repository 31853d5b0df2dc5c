"""The way from typed text to a statement, and back to what the reader is shown."""

import tempfile
from pathlib import Path

from proofcheck.kernel.language.printer import show
from proofcheck.kernel.language.terms import Statement, Term, bind, call, entry, rational, relation, subterms, variable
from proofcheck.report.html.markup import mathml
from proofcheck.report.prose import formula
from proofcheck.sources import read_file
from proofcheck.syntax import ReadError, read_statement

from . import oracle
from .arguments import I
from .drawing import expect
from .model_oracle import HERE, KINDS, World
from .models import Coins
from .oracle import NoValue, Unsure
from .writers import MACROS, Writer

A, B, C, N, U, V, X, Y = map(variable, "abcnuvXY")
NUMBERS = list(map(rational, (1, 2, 2, 3, 10)))
DECLARED = {"X": "random", "Y": "random", "R": "random", "u": "vector", "v": "vector"}
OPERATIONS = ["add", "sub", "mul", "mul", "mul", "div", "div", "pow", "neg"] * 2
OPERATIONS += ["sqrt", "abs", "exp", "ln", "max", "floor"]
OPERATIONS += ["sum", "sum", "prod", "maximum", "E", "E", "Var", "P", "ind", "norm", "dot"]


def tree(draw, depth, leaves=(A, B, C, N)):
    """X and Y stand only under a mean, and i only under its binder."""
    if depth <= 0 or draw.random() < 0.1:
        return draw.choice([*leaves, *leaves, *NUMBERS])
    op = draw.choice(OPERATIONS)
    if op in ("sum", "prod", "maximum") and I not in leaves:
        members = [entry("R" if X in leaves else "p", I)] * 3
        return bind(op, "i", call("range", 1, N), tree(draw, depth - 1, (*leaves, I, *members)))
    if op in ("E", "Var", "P") and X not in leaves:
        body = _of_chance(draw, depth, leaves)
        given = [call("group", _event(draw, Y, 0, leaves))] * (op != "Var" and draw.random() < 0.3)
        return call(op, _event(draw, body, depth - 2, leaves) if op == "P" else body, *given)
    if op in ("norm", "dot"):
        vectors = [U, V, U - V, U + A * V, U * 2]
        return call(op, *draw.choices(vectors, k=1 + (op == "dot")))
    first, second = tree(draw, depth - 1, leaves), tree(draw, depth - draw.randint(1, 2), leaves)
    if op == "ind":
        return call(op, _event(draw, first, 0, leaves))
    if op == "pow":
        return first ** draw.choice([*NUMBERS[1:4], N, -N, N + 1])
    if op in ("add", "sub", "mul", "div", "max"):
        return call(op, *draw.sample([first, second], 2))
    return call(op, first) if op in ("neg", "sqrt", "abs", "exp", "ln", "floor") else first


def _of_chance(draw, depth, leaves):
    body = tree(draw, depth - 1, (*leaves, X, X, Y))
    return body if {X, Y} & set(subterms(body)) else X * body


def _event(draw, term, depth, leaves):
    return relation(term, draw.choice(["<=", ">", ">="]), tree(draw, depth, leaves))


def _meaning(statement, term, at):
    try:
        return World(statement, at).value(term, {HERE: at[HERE]})
    except NoValue:
        return None


def _differ(x, y):
    return (x is None) != (y is None) or x is not None and oracle.differ(x, y)


def _declaring(term):
    names = {part.label for part in subterms(term)}
    declarations = tuple(Term(kind, (), name) for name, kind in DECLARED.items() if name in names)
    return Statement(relation(term, "<=", A + B + C + N), declarations)


def _in_a_paper(text):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "paper.tex")
        path.write_text(
            rf"\documentclass{{article}}\usepackage{{mathtools}}{MACROS}\begin{{document}}"
            rf"Let $X$, $Y$ and $R_i$ be random variables, and $u, v \in \mathbb{{R}}^d$. Let $a$, $b$, $c$ and $p_i$"
            rf" be real constants. Then \[ {text} . \]\end{{document}}",
            encoding="utf-8",
        )
        rows = read_file(path)
    return rows[0].statement if len(rows) == 1 else None


def spelling(draw, _):
    """In the strict, loose, Unicode or LaTeX spelling, or in a paper, a statement is read as meant, or refused."""
    name = draw.choice(["strict", "loose", "unicode", "latex", "paper"])
    meant = _declaring(tree(draw, draw.randint(1, 4)))
    text = show(meant) if name == "strict" else Writer(draw, name).text(meant.claim)
    try:
        read = _in_a_paper(text) if name == "paper" else read_statement(text)
    except ReadError:
        read = None
    if read is None:
        return f"{name} refused"
    if _has_unknowns(read, meant):
        return f"{name} read with an unknown"
    for at in (Coins(draw) for _ in range(3)):
        values = [_meaning(statement, statement.claim.args[0], at) for statement in (meant, read)]
        if name == "paper" and values[1] is None:  # E[f | A] is read as E[f 1_A]/P(A), which asks more of f
            continue
        expect(not _differ(*values), "misread", text, show(read), at)
    return f"{name} read"


def _has_unknowns(read, meant):
    """An unknown term, or a number that is taken to be random or a vector, only asks for more of a proof."""

    def names(statement):
        parts = list(subterms(statement.claim, *statement.conditions))
        symbols = {part.label for part in parts if part.op in ("variable", "entry", "apply")} - {"i"}
        kinds = {(part.label, part.op) for part in parts if part.op in KINDS}
        return symbols | kinds - {("u", "vector"), ("v", "vector")}

    return not names(read) <= names(meant)


ECHOES = {"terminal": show, "appendix": lambda t: formula("{}", t).latex, "page": lambda t: mathml(formula("{}", t))}
_seen = {name: {} for name in ECHOES}


def _neighbour(draw, term):
    """The same leaves in the same order, with one bracket moved, which is how two echoes would come to agree."""
    places = [(k, arg) for k, arg in enumerate(term.args) if arg.args and arg.sort == "r"]
    if not places:
        raise Unsure
    k, inner = draw.choice(places)
    j = draw.choice([0, len(inner.args) - 1])

    def with_argument(whole, place, argument):
        return Term(whole.op, (*whole.args[:place], argument, *whole.args[place + 1 :]), whole.label)

    if draw.random() < 0.3:
        return with_argument(term, k, _neighbour(draw, inner))
    if inner.args[j].sort != "r" or term.sort != "r":
        raise Unsure
    return with_argument(inner, j, with_argument(term, k, inner.args[j]))


def echo(draw, _):
    """Two terms that are shown alike, in the terminal, the appendix or the page, have the same values."""
    first, shared = tree(draw, draw.randint(2, 3)), False
    for term in (first, _neighbour(draw, first)):
        for place, shown in ECHOES.items():
            if (other := _seen[place].setdefault(shown(term), term)) is not term:
                shared = True
                for at in (Coins(draw) for _ in range(3)):
                    values = [_meaning(_declaring(term + other), it, at) for it in (term, other)]
                    expect(not _differ(*values), f"one echo in the {place}", term, other, at)
    return "one echo, and one meaning" if shared else "distinct"
