"""The way back from the kernel's core terms."""

import pytest

from proofcheck.kernel.algebra.normal import opaque_form
from proofcheck.kernel.goals import defined
from proofcheck.kernel.language.printer import show
from proofcheck.kernel.language.terms import Statement, bind, call, entry, links, relation, variable
from proofcheck.kernel.replay import goals_of
from proofcheck.kernel.translation.surroundings import OUTCOME, OUTCOMES
from proofcheck.lemmas import suite
from proofcheck.syntax import names_in, read_conditions, read_statement, read_term
from proofcheck.syntax.folding import Folding, as_a_condition

SETTING = read_statement(
    "E(X | Z) + f(x) + g(a) + H(U, V, W) + norm(grad(f, x)) + E(norm(v))"
    " >= S[n] + norm(z) + P(Big) + half + KL(M, q)"
    " for X random, Y random, Z random, A event, F filtration, U discrete, V discrete, W discrete, x vector, y vector,"
    " v random, v vector, f function, smooth(f, L), g function, convex(g), 0 <= X <= 1"
    " where S[n] := sum(i in 1..n, Y[i]), eta := sqrt(a/b), z := x - eta*grad(f, x), Big := (X > eta), half := 1/2,"
    " KL(p, q) := sum(k in 1..m, rel_entr(p[k], q[k])), M[k] := (p[k] + q[k])/2"
)
FOLDING, NAMES = Folding(SETTING), names_in(SETTING)
OTHER = variable("ω1")


def core(text):
    return FOLDING.translation.term(read_term(text, NAMES))


@pytest.mark.parametrize(
    "text",
    [
        *("E(X*Y[1])", "X - E(X)", "E(exp(X - E(X)))", "P(X > 0)", "P(A)", "P(not (A))", "Var(X)", "Cov(X, Z)"),
        *("E(X | F[t - 1])", "E(E(X | F[2]) | F[1])", "Var(X | F[1])", "E(Y[1] | Z)", "E(X | Z > 0)", "P(A | X > 0)"),
        *("H(U)", "H(U, V)", "H(U | V)", "I(U; V)", "I(U; V | W)"),
        *("norm(x - 2*y)", "norm(x)^2", "dot(grad(f, x), y - x)", "f(x + y)", "g(a)", "grad(g, a)"),
        *("E(norm(v - E(v))^2)", "norm(sum(t in 1..T, x/t))"),
        *("S[T + 1]", "E(S[t]^2 | F[t])", "1/eta", "f(z)", "norm(z - y)", "P(Big)", "KL(p, q)", "KL(M, r[1])", "1/2"),
    ],
)
def test_what_an_author_writes_comes_back(text):
    assert show(FOLDING.term(core(text))) == text


@pytest.mark.parametrize(
    "text",
    [
        *("measurable(X, F[t])", "independent(X, F[1])", "independent(X, Z)", "independent(i in 1..n, Y[i])"),
        *("X ~ Z", "all(i in 1..n, Y[i] >= 0)", "x == y", "(X >= 0 if a > 0)"),
    ],
)
def test_a_condition_comes_back(text):
    (condition,) = read_conditions(text, NAMES)
    assert show(as_a_condition(FOLDING.term(FOLDING.translation.condition(condition)))) == text


def test_a_mean_with_a_variable_held_fixed_is_not_taken_for_the_mean_of_the_product():
    frozen = bind("integral", OTHER.name, OUTCOMES, entry("X", OTHER) * entry("Z", OUTCOME))
    assert show(FOLDING.term(frozen)) == "E(X*Z[ω])"
    assert show(FOLDING.term(bind("integral", OUTCOME.name, OUTCOMES, frozen))) == "integral(ω in Ω, E(X*Z[ω]))"


def test_two_outcomes_are_told_apart():
    assert show(FOLDING.term(relation(entry("X", OTHER), "==", entry("X", OUTCOME)))) == "X[ω1] == X"


def test_one_coordinate_is_not_taken_for_the_vector():
    assert show(FOLDING.term(core("x + y"))) == "x[κ] + y[κ]"
    assert show(FOLDING.term(bind("sum", "κ", core("norm(x)^2").domain, core("x")))) == "sum(κ in 1..δ, x[κ])"


@pytest.mark.parametrize(
    "text",
    [
        "sum(a in 1..3, sqrt(a/b))",  # eta has an a of its own
        "sum(k in 1..m, rel_entr(r[k, k], q[k]))",  # no argument can hold the index
        "sum(k in 1..m, rel_entr(p[k], q[j]))",
        "sum(i in 1..n, Y[n])",
    ],
)
def test_a_term_that_only_resembles_a_definition_keeps_its_form(text):
    assert show(FOLDING.term(core(text))) == text


def test_what_is_supposed_of_one_outcome_is_not_shown_as_holding_at_all():
    (goal,) = goals_of(statement := read_statement("E(X^2) <= a for X random, X <= 1"))
    folding, here = Folding(statement), relation(entry("X", OUTCOME), ">=", 0)
    assert folding.spelled(goal) == "E(X^2) <= a for X <= 1"
    assert folding.spelled(goal.assuming(call("member", OUTCOME, OUTCOMES), here)) == (
        "E(X^2) <= a for X <= 1 at an outcome where X >= 0"
    )
    everywhere = bind("all", OUTCOME.name, OUTCOMES, here)
    assert folding.spelled(goal.assuming(here).instead(everywhere)[0]).startswith("all(ω in Ω, X >= 0) for")
    assert folding.spelled(goal.instead(defined(goal.conclusion.left))[0]) == "E(X^2) is finite for X <= 1"


def test_the_properties_of_a_function_are_named():
    statement = read_statement("f(y) <= f(x) for f function, smooth(f, L), x vector, y vector")
    assert Folding(statement).spelled(*goals_of(statement)) == "f(y) <= f(x) for smooth(f, L)"


def test_a_step_cannot_rename_what_the_statement_speaks_of():
    statement = read_statement("sqrt(a + b) >= c")
    step = Statement(statement.claim, read_statement("c >= 0 where c = sqrt(a + b)").conditions)
    assert Folding(statement, [step]).term(statement.claim) is statement.claim


def test_statements_of_the_suite_fold_to_ones_with_the_same_core():
    count = 0
    for claim in list(suite())[::4]:
        if (folding := Folding(claim.statement)).translation:
            translation, known = folding.translation, claim.statement.conditions
            for link in links(translation.core.written.claim):
                folded = folding.term(call("neg", link.left - link.right))  # not a side, whose wording is on record
                assert opaque_form(translation.term(folded, known)) is opaque_form(-(link.left - link.right)), (
                    claim.name
                )
                count += 1
    assert count > 25
