import pytest

from proofcheck.kernel.assumptions import closure
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.evidence import Evidence, Proof
from proofcheck.kernel.language.subscripts import check_subscripts
from proofcheck.kernel.language.terms import ONE, ZERO, Statement, Term, bind, call, relation, total, variable
from proofcheck.kernel.replay import replay

# The trees are built by hand, since the reader does not let these through.
M, N = variable("m"), variable("n")


def summed(body, index="i", op="sum"):
    return bind(op, index, Term("space", (), "mu") if op == "integral" else call("range", ONE, M + N), body)


def entry(name, index):
    return Term("entry", (variable(index),), name)


@pytest.mark.parametrize(
    ("name", "index"),
    [
        *((name, "i") for name in ("x_i", "x_ij", "x_ji", "x_it", "x_ii", "x_in", "x_i_j", "x_1_i", "x_i1", "x_2i")),
        *((name, "i") for name in ("x_ip1", "x_im1", "x_np1mi", "mu_hat_i", "x_i_star", "E_of_X_i", "N_i_of_T")),
        ("x_sup_t", "t"),
        ("p_theta", "theta"),
        ("p_mu", "mu"),
        ("x_i_1", "i_1"),
        ("x_k1", "k1"),
    ],
)
def test_a_variable_with_the_index_as_its_subscript_is_refused(name, index):
    with pytest.raises(Rejected, match=rf"{name} .* not vary with {index}; .*\[{index}\]"):
        check_subscripts(summed(variable(name), index))


@pytest.mark.parametrize(
    ("name", "index"),
    [
        *(
            (name, "i")
            for name in ("x_j", "x_n", "x_0", "xi", "i_0", "i_star", "x_I", "x_min", "x_init", "x_hi", "V_pi")
        ),
        *((name, "t") for name in ("mu_hat", "x_tilde", "mu_star", "x_T", "L_opt", "t_max", "x_theta")),
        ("x_sup_t", "p"),
        ("x_k", "k1"),
    ],
)
def test_other_names_are_left_alone(name, index):
    check_subscripts(summed(variable(name), index))


@pytest.mark.parametrize(
    "term",
    [
        summed(variable("f_x"), "x", "integral"),
        summed(relation(variable("p_i"), ">", 0), op="all"),
        summed(summed(variable("x_i"), "j")),
        summed(bind("sum", "j", call("range", ONE, variable("n_i")), ONE)),
        summed(summed(entry("p_i", "j"), "j")),
        summed(entry("p", "a_i")),
        summed(bind("sum", "x", Term("space", (), "X_i"), ONE)),
    ],
)
def test_every_binder_and_every_kind_of_symbol_counts(term):
    with pytest.raises(Rejected, match="would not vary"):
        check_subscripts(term)


@pytest.mark.parametrize(
    "term",
    [
        summed(variable("i")) + variable("x_i"),
        bind("sum", "i", call("range", ONE, variable("n_i")), ONE),
        summed(entry("f_x", "x"), "x"),
        summed(summed(entry("f_x", "x") * entry("f_x", "y"), "y"), "x"),
        summed(variable("sigma_n") * variable("a_k") * variable("k")),
        summed(variable("x_l")) + summed(variable("x_il"), "j"),
        summed(summed(variable("i_k"), "i_k"), "k"),
        summed(summed(variable("i_k"), "i_k"), "k") + variable("i_k"),
        summed(summed(variable("i_k"), "k"), "i_k"),
    ],
)
def test_a_name_outside_the_binder_or_that_does_vary_is_left_alone(term):
    check_subscripts(term)


EVERY_LETTER = relation(total([variable(letter) for letter in "abcdfghlmnpqrsuvwxyz"]), ">", 0)


@pytest.mark.parametrize("index", "ijknstx")
@pytest.mark.parametrize(
    "name",
    [
        *("p_min", "c_1", "T_0", "R_T", "x_best", "t_mix", "c_crit", "n_train", "p_data", "p_unif", "K_lip", "d_tv"),
        *("x_hi", "x_start", "L_smooth", "c_lin", "r_std"),
    ],
)
def test_words_are_left_alone_whatever_letters_are_variables(name, index):
    check_subscripts(relation(summed(variable(name), index), ">", 0), EVERY_LETTER)


@pytest.mark.parametrize(
    "name", ["x_ni", "x_ia", "x_iab", "x_ijkl", "x_ijmn", "x_ilns", "x_nm1pi", "x_12ai", "x_aijk", "x_n10i"]
)
def test_indices_are_seen_whatever_letters_are_variables(name):
    with pytest.raises(Rejected, match="would not vary"):
        check_subscripts(relation(summed(variable(name)), ">", 0), EVERY_LETTER)


MEAN, SPREAD = variable("mu_i"), variable("s_i")
USES_BOTH = relation(summed(MEAN * SPREAD), ">", 0)


def test_a_name_that_a_condition_makes_constant_is_left_alone():
    mean = relation(MEAN, "==", summed(entry("x", "i")))
    check_subscripts(USES_BOTH, mean, relation(summed(entry("x", "i") - MEAN), "==", SPREAD))


@pytest.mark.parametrize(
    "conditions",
    [
        [relation(MEAN, ">=", 1)],
        [relation(MEAN, "==", variable("i"))],
        [relation(MEAN, "==", 1), relation(variable("i"), "==", 1)],
        [relation(MEAN, "==", variable("y_i") + 1)],
        [call("integer", MEAN)],
    ],
)
def test_other_conditions_excuse_no_name(conditions):
    with pytest.raises(Rejected, match="mu_i is only a name"):
        check_subscripts(USES_BOTH, relation(SPREAD, "==", 1), *conditions)


def test_one_entry_does_not_make_a_family_constant():
    with pytest.raises(Rejected, match="would not vary"):
        check_subscripts(relation(summed(summed(entry("p_i", "j"), "j")), ">", 0), relation(entry("p_i", "j"), "==", 1))


def test_the_claim_itself_makes_no_name_constant():
    with pytest.raises(Rejected, match="would not vary"):
        check_subscripts(relation(MEAN, "==", 1), relation(summed(MEAN), "==", M + N))


def test_no_verdict_is_given_on_such_a_statement():
    constant = summed(variable("x_i"))
    point = dict.fromkeys(["x_i", "m", "n"], ONE)
    evident = Proof("links", (), (Proof("evident"),))
    for statement, evidence in (
        (Statement(relation(constant, "<", 0)), Evidence(None, point)),
        (Statement(relation(ONE, ">", 0), (relation(constant, ">", 0),)), Evidence(evident, point)),
        (Statement(relation(constant, "<", 0), (relation(ZERO, ">", 0),)), Evidence(evident, None)),
    ):
        with pytest.raises(Rejected, match="would not vary"):
            replay(statement, evidence, {})
        assert replay(statement, Evidence(), {}).verdict == "unproved"


def test_the_clauses_of_an_assumption_count_but_not_its_unwritten_quantifiers():
    clause = relation(summed(variable("x_i")), "<=", 1)
    with pytest.raises(Rejected, match="would not vary"):
        closure([clause], [], ["m", "n"])
    with pytest.raises(Rejected, match="would not vary"):
        check_subscripts(bind("all", "x_i", Term("reals"), clause))
    check_subscripts(*closure([relation(entry("f", "x"), "<=", variable("L_x"))], [], ["L_x"]))
