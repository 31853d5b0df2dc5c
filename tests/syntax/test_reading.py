import ast
import json
import random
from pathlib import Path

import pytest

from proofcheck.kernel.language.printer import show
from proofcheck.kernel.language.terms import E, Term, call, fold
from proofcheck.syntax import (
    ReadError,
    names_in,
    read_claim,
    read_conditions,
    read_let,
    read_statement,
    read_step,
    read_term,
    table,
)
from proofcheck.syntax.parser import TABLE
from tests.syntax.fuzz import spellings
from tests.syntax.strategies import written_out_with

TYPED = [json.loads(line) for line in (Path(__file__).parents[1] / "cases" / "typed.jsonl").open(encoding="utf-8")]


@pytest.mark.parametrize("text, is_read, outcome", list(spellings()))
def test_spelling(text, is_read, outcome):
    if is_read:
        assert show(read_statement(text)) == outcome
    else:
        with pytest.raises(ReadError) as refusal:
            read_statement(text)
        assert outcome in refusal.value.reason


def shape(statement):
    """The claim, with its variables numbered in order and e^x as exp(x)."""
    numbers = {}

    def rename(term, args):
        if term.op == "variable":
            return Term("variable", (), f"v{numbers.setdefault(term.label, len(numbers))}")
        return call("exp", args[1]) if term.op == "pow" and args[0] is E else Term(term.op, tuple(args), term.label)

    claim, *conditions = (fold(term, rename) for term in (statement.claim, *statement.conditions))
    return claim, set(conditions)


@pytest.mark.parametrize("case", TYPED, ids=lambda case: case["id"])
def test_labelled_case(case):
    if case["truth"] == "refused":
        with pytest.raises(ReadError):
            read_statement(case["statement"])
        return
    (claim, conditions), (meant, wanted) = (shape(read_statement(case[field])) for field in ("statement", "means"))
    assert claim is meant
    assert wanted <= conditions
    assert all(show(extra).endswith(">= 0") and "mathbb{N}" in case["statement"] for extra in conditions - wanted)


def as_python_reads(node):
    match node:
        case ast.BinOp(left, op, right):
            names = {ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.Div: "div", ast.Pow: "pow"}
            return call(names[type(op)], as_python_reads(left), as_python_reads(right))
        case ast.UnaryOp(op, operand):
            return -as_python_reads(operand) if isinstance(op, ast.USub) else as_python_reads(operand)
        case ast.Call(function, arguments):
            return call(function.id, *map(as_python_reads, arguments))
    return read_term(ast.unparse(node))


def test_plain_text_has_the_precedence_of_python():
    chance = random.Random(0)

    def operand(depth):
        inner = chance.choice(["({})", "ln({})"]).format(text(depth - 1)) if depth and chance.random() < 0.3 else ""
        return chance.choice(["", "", "", "-", "+", "--"]) + (inner or chance.choice(["x", "y", "2", "10", "e"]))

    def text(depth):
        rest = (chance.choice([" + ", "-", " * ", "/", "**"]) + operand(depth) for _ in range(chance.randint(0, 4)))
        return operand(depth) + "".join(rest)

    for _ in range(1_000):
        formula = text(2)
        assert read_term(formula) is as_python_reads(ast.parse(formula, mode="eval").body), formula


def test_a_refusal_points_at_the_place_and_gives_both_readings():
    with pytest.raises(ReadError) as refusal:
        read_statement(r"T > N \ln N / 16 s")
    assert str(refusal.value).splitlines() == [
        "this could mean N*ln(N)/(16*s) or N*ln(N)/16*s; write the one you mean",
        r"  T > N \ln N / 16 s",
        r"              ^^^^^^",
    ]


def test_a_refusal_holds_no_terminal_escape():
    with pytest.raises(ReadError) as refusal:
        read_statement("x \x1b[2J >= 0")
    assert "\x1b" not in str(refusal.value)


def test_decimals_are_exact_at_any_length():
    digits = "0." + "142857" * 2_000
    assert show(read_term(digits)) == digits


def test_a_step_uses_the_names_of_its_claim():
    names = names_in(read_statement("K*T >= p[1] for KL > 0"))
    assert show(read_term("2KT + KL")) == "2*KT + KL"
    assert show(read_term("2KT + KL + K(1 + T)", names)) == "2*K*T + KL + K*(1 + T)"
    assert show(read_term(r"p_{K + 1}", names)) == "p[K + 1]"
    signs, sides = read_step("≤ KT = T K", names)
    assert (signs, [show(side) for side in sides]) == (("<=", "=="), ["K*T", "T*K"])


@pytest.mark.parametrize(
    "lets, text, reading",
    [
        (["f(x) = x^2", "let g(x, y) = f(y) - x"], "g(y, x + 1)", "(x + 1)^2 - y"),
        (["L[w, t] = w/t"], "L[t, w]", "t/w"),
        (["S(a) = sum(i in 1..n, a*i)"], "S(i)", "sum(i1 in 1..n, i*i1)"),
        (["i = 3"], "i + sum(i in 1..2, i)", "3 + sum(i in 1..2, i)"),
        (["h(x) = 2x"], "h(3)", "2*3"),
        (["c = 1 + x"], "c(1 - x)", "(1 + x)*(1 - x)"),
        ([r"\eta_t = 1/\sqrt t"], r"\sum_{t=1}^T \eta_t", "sum(t in 1..T, 1/sqrt(t))"),
        (["eta[t] = 1/t"], r"\eta_{t+1}", "1/(t + 1)"),
        ([r"\mathbb{E}[X] = 1/2"], r"\mathbb{E}\left[X\right]^2", "(1/2)^2"),
        ([r"\operatorname{Reg}(T) = \sqrt T"], r"\operatorname{Reg}(4)", "sqrt(4)"),
    ],
)
def test_definitions(lets, text, reading):
    assert show(written_out_with(lets, text)) == reading


@pytest.mark.parametrize("text", ["x", "x = x + 1", "pi = 3", "f(x, x) = x", "f(2) = 1", "x + y = 1", "= 1", "x ="])
def test_bad_definitions(text):
    with pytest.raises(ReadError):
        read_let(text)


def test_a_definition_takes_just_its_arguments():
    for text in ("f", "f(1, 2)"):
        with pytest.raises(ReadError, match="argument"):
            read_term(text, lets=["f(x) = x"])


def test_conditions_alone():
    text = "all(i in 1..N, all(x in X, 0 <= p[i, x] <= 1)), integral(x in mu[t], f[x]) == 1, extended"
    assert ", ".join(map(show, read_conditions(text))) == text
    assert read_conditions(" ") == ()


LIMITS = {
    "brackets": "(" * 20_000 + "x" + ")" * 20_000,
    "braces": "{" * 20_000 + "x" + "}" * 20_000,
    "fractions": r"\frac{1}{" * 5_000 + "x" + "}" * 5_000,
    "roots": r"\sqrt" * 5_000 + "{" * 300 + "x" + "}" * 300,
    "bars": "|" * 20_000 + "x" + "|" * 20_000,
    "signs": "-" * 20_000 + "x",
    "powers": "x^" * 20_000 + "x",
    "functions": "ln " * 20_000 + "x",
    "length": "x + " * 30_000 + "x",
    "exponent": "1e999999999999",
    "long exponent": "1e" + "9" * 5_000,
    "digits": "9" * 30_000 + "e99999",
    "macro": r"\def\a{\a\a} \a",
    "macro with an argument": r"\def\a#1{\a{#1#1}} \a x",
    "macro that stands still": r"\def\a#1{\a{#1}} \a{" + "x+" * 5_000 + "}",
}


@pytest.mark.parametrize("kind", LIMITS)
def test_limits(kind):
    with pytest.raises(ReadError, match="passes the limit of") as refusal:
        read_statement(LIMITS[kind] + " > 0")
    assert len(str(refusal.value)) < 400


def test_definitions_cannot_make_a_term_explode():
    lets = ["f0(x) = x*x"] + [f"f{n + 1}(x) = f{n}(f{n}(x))" for n in range(30)]
    with pytest.raises(ReadError, match="passes the limit of"):
        read_term("f30(y)", lets=lets)


def test_a_long_sum_is_read():
    assert len(read_term(" - ".join(f"x{n}" for n in range(2_000))).free) == 2_000


def test_the_table_is_the_grammars():
    assert TABLE.read_text(encoding="utf-8") == table.build(), "run python -m proofcheck.syntax.table"


def test_a_reading_lists_its_opaque_terms():
    assert read_claim(r"\mathbb{E}_t[X] \le y for \mathbb{E}_t[X] \le 1").opaque == {"E_t_of_X": r"\mathbb{E}_t[X]"}
    assert read_claim("x_1 + p[1] >= 0").opaque == {}
    assert read_claim(r"\sum_{i=1}^n f(i) \ge 0 for f(i) \ge 0, i \in [n]").opaque == {"f_of_i": "f(i)"}


def test_an_opaque_term_is_still_one_inside_a_definition():
    let = read_let("c = 2 f(x)", names=["f_of_x"])
    assert read_claim("c >= 0", lets=[let]).opaque == {"f_of_x": "f(x)"}
