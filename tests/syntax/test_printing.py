"""Whatever is printed, as text, LaTeX or SymPy, reads back as what it was."""

import pytest
import sympy
from hypothesis import HealthCheck, Phase, assume, given, settings

from proofcheck.kernel.language.operators import OPERATORS
from proofcheck.kernel.language.printer import show
from proofcheck.kernel.language.terms import Term, call, links, subterms, variable
from proofcheck.kernel.translation.core import core_of
from proofcheck.kernel.translation.orders import has_order
from proofcheck.syntax import ReadError, names_in, read_statement, read_term
from proofcheck.syntax.domains import whole_limits
from proofcheck.syntax.latex import to_latex
from proofcheck.syntax.symbolic import from_sympy, statement_from_sympy, to_sympy
from tests.syntax.fuzz import spellings
from tests.syntax.strategies import ALL_TERMS, DECLARED, STATEMENTS, TERMS, TYPESET_TERMS

# Shrinking one of these takes minutes.
SEEDED = settings(
    phases=[Phase.generate], derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
x, y = sympy.symbols("x y")


def terms_of(statement):
    return statement.claim, *statement.conditions


@settings(SEEDED, max_examples=400)
@given(TERMS)
def test_a_term_reads_back(term):
    assert read_term(show(term)) is term
    assert read_term(f"${to_latex(term)}$") is term


@settings(SEEDED, max_examples=200)
@given(ALL_TERMS)
def test_a_term_with_any_operator_reads_back(term):
    assert read_term(show(term), names_in(term, *DECLARED)) is term


@settings(SEEDED, max_examples=200)
@given(TYPESET_TERMS)
def test_typeset_probability_and_analysis_read_back(term):
    assert read_term(f"${to_latex(term)}$", names_in(term, *DECLARED)) is term


@pytest.mark.parametrize("text", [outcome for _, is_read, outcome in spellings() if is_read][-80:])
def test_an_echo_reads_back_and_its_core_is_typeset(text):
    statement = read_statement(text)
    assert show(statement) == text
    if not has_order(statement):
        latex = to_latex(core_of(statement).statement)
        assert latex.isascii() and latex.count(r"\left") == latex.count(r"\right")


def test_different_meanings_are_typeset_differently():
    names = ["X:random", "Y:random", "H:function", "Gamma:function"]
    texts = ["integral(t from a to b, t)", "integral(t in (a, b), t)", "integral(t in [a, b], t)", "size(X)", "abs(X)"]
    texts += ["norm(X)", "limit(n -> oo, 1/n)", "limit(n in 1..oo, 1/n)", "limit(n -> 0, n)", "limit(n -> 0+, n)"]
    texts += ["max(i in 1..n, i)", "sup(i in 1..n, i)", "sup(i in [1, n], i)", "tuple(a, b)", "dot(a, b)", "omega"]
    texts += ["H(X)", "Gamma(X)", "gamma(X)", "E(X*Y)", "E(X)*Y", "E(X | Y)", "E(X^2)", "E(X)^2"]
    terms = [*(read_term(text, names) for text in texts), read_term("H(X)", names[:1]), Term("variable", (), "ω")]
    assert len(set(map(to_latex, terms))) == len(terms)


@settings(SEEDED, max_examples=100)
@given(STATEMENTS)
def test_a_statement_reads_back(statement):
    names = names_in(statement)
    assume(statement.free.isdisjoint(part.index for part in subterms(*terms_of(statement)) if part.operator.binds))
    assume(all(names_in(link) for condition in statement.conditions for link in links(condition) if link.op == "chain"))
    assert read_statement(show(statement), names) == statement
    entries = {(part.name, len(part.indices)) for part in subterms(*terms_of(statement)) if part.op == "entry"}
    assume(len(entries) == len(dict(entries)))  # subscripts of two lengths are refused
    typeset = read_statement(f"${to_latex(statement)}$", names)
    written, added = (typeset.conditions[: len(statement.conditions)], typeset.conditions[len(statement.conditions) :])
    assert (typeset.claim, written) == (statement.claim, statement.conditions)
    assert set(added) <= set(whole_limits(*terms_of(statement)))


@pytest.mark.parametrize(
    "text, latex",
    [
        ("2*u^2*(1 - u)", r"2u^{2}\,(1 - u)"),
        ("exp(-x)/sqrt(2*pi)", r"\frac{\mathrm{e}^{-x}}{\sqrt{2\pi}}"),
        ("sum(i in 1..N, p[i]*ln(p[i]))", r"\sum_{i = 1}^{N} p_{i} \ln(p_{i})"),
        ("cbrt(x) + Phi(x)", r"\sqrt[3]{x} + \Phi(x)"),
        ("E(X^2) + P(X > 0)", r"\mathbb{E}[X^{2}] + \mathbb{P}(X > 0)"),
        ("integral(x in (0, oo), exp(-x))", r"\int_{0}^{\infty} \mathrm{e}^{-x} \,\mathrm{d}x"),
        ("max(i in 1..n, a[i])", r"\max_{1 \le i \le n} a_{i}"),
        ("mu_hat_i - mu_star", r"\hat{\mu}_{i} - \mu^{*}"),
    ],
)
def test_latex_is_what_one_would_write(text, latex):
    assert to_latex(read_term(text)) == latex


@pytest.mark.parametrize("name, arity", [(name, op.arity) for name, op in OPERATORS.items() if op.is_function])
def test_every_function_has_every_back_end(name, arity):
    term = call(name, *[variable(letter) for letter in "xy"[:arity]])
    assert read_term(f"${to_latex(term)}$") is term
    assert to_sympy(from_sympy(to_sympy(term))) == to_sympy(term)


@pytest.mark.parametrize(
    "text, value",
    [
        ("kl(0, 1/2)", sympy.log(2)),
        ("h(1)", 0),
        ("cbrt(-8)", -2),
        ("Phi(0)", sympy.S.Half),
        ("log2(8)", 3),
        ("sum(i in 5..2, i)", 0),
        ("integral(x in (2, 1), x)", 0),
        ("integral(x from 2 to 1, x)", -sympy.S(3) / 2),
        ("sum(k in 1..oo, 2^(-k))", 1),
        ("limit(x -> 0-, abs(x)/x)", -1),
        ("derivative(x -> 3, x^2)", 6),
        ("0.84", sympy.S(21) / 25),
    ],
)
def test_sympy_gets_our_conventions(text, value):
    assert to_sympy(read_term(text)).doit() == value


@pytest.mark.parametrize(
    "expression, text",
    [
        (sympy.real_root(sympy.Symbol("x", real=True), 3), "cbrt(x)"),
        (x - 2 * y / 3 + 1, "x - 2*y/3 + 1"),
        (-x / sympy.sqrt(y), "-x/sqrt(y)"),
        (0.1 * x, "0.1*x"),
        (x - 0.25, "x + -0.25"),
        (sympy.Float("0.12345678901234567890123", 23), "0.12345678901234567890123"),
        (sympy.Mul(x, 1 / x, evaluate=False), "x/x"),
        (sympy.Sum(sympy.IndexedBase("p")[x], (x, 1, y)), "sum(x in 1..y, p[x])"),
        (sympy.Sum(1 / x**2, (x, 1, sympy.oo)), "sum(x in 1..oo, 1/x^2)"),
        (sympy.Integral(x, (x, 0, y)), "integral(x from 0 to y, x)"),
        (sympy.Integral(sympy.exp(-x), (x, 0, sympy.oo)), "integral(x in (0, oo), exp(-x))"),
        (sympy.Limit(x**x, x, 0), "limit(x -> 0+, x^x)"),
        (sympy.Limit(1 / x, x, sympy.oo), "limit(x -> oo, 1/x)"),
        (sympy.Derivative(x**3, x, 2), "derivative(x, derivative(x, x^3))"),
        (sympy.Piecewise((1, (x > 0) | (y > 0)), (0, True)), "ind(x > 0 or y > 0)"),
    ],
)
def test_from_sympy(expression, text):
    assert show(from_sympy(expression)) == text


def test_assumptions_on_symbols_become_conditions():
    n = sympy.Symbol("n", integer=True, positive=True)
    assert show(statement_from_sympy(n**2 >= n)) == "n^2 >= n for n integer, n > 0"


def test_a_statement_comes_back_from_sympy():
    statement = read_statement("x^2 <= x < exp(x) for n integer, x <= n, x >= 0")
    assert statement_from_sympy(to_sympy(statement)) == statement


@pytest.mark.parametrize(
    "fact",
    [
        sympy.S.true,
        x + 1,
        sympy.zeta(x) > 0,
        sympy.Function("f")(x) > 0,
        x < sympy.oo,
        sympy.Integral(x, x) > 0,
        sympy.Product(x, (x, 1, sympy.oo)) > y,
        sympy.Sum(x, (x, -sympy.oo, 0)) > y,
        sympy.Piecewise((x, x > 0), (y, True)) > 0,
        sympy.Symbol("pi") > 3,
        x > sympy.Symbol("x", positive=True),
        sympy.Symbol("n", prime=True) > x,
        (x > 0) & (y > 0),
        (x > 0) | (x < 1),
        "x > 0",
    ],
)
def test_what_has_no_counterpart_is_refused(fact):
    with pytest.raises(ReadError):
        statement_from_sympy(fact)
