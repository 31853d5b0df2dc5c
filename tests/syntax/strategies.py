"""Random terms and statements, with every operation and awkward names."""

from flint import fmpq
from hypothesis import strategies as st

from proofcheck.kernel.language.operators import OPERATORS
from proofcheck.kernel.language.terms import EXTENDED, PI, RELATIONS, E, Statement, Term, call, variable

NAMES = ["x", "y", "d", "i", "T", "O", "E", "lambda", "eps", "Gamma", "phi", "ell", "Reg", "a1"]
NAMES += ["x_1", "x_m", "p_t_m", "mu_hat", "mu_star_2", "x_prime", "X_cal", "pi_t", "e_1", "x_bf"]
LEAVES = st.one_of(
    st.sampled_from(NAMES).map(variable),
    st.sampled_from([PI, E]),
    st.builds(fmpq, st.sampled_from([0, 1, 2, 3, 10, 100, 1234]), st.sampled_from([1, 1, 1, 2, 1000])).map(
        lambda value: Term("number", (), value)
    ),
)
INDICES = st.sampled_from(["k", "j", "x", "theta", "k_1"])
FUNCTIONS = {name: op.arity for name, op in OPERATORS.items() if op.is_function and op.in_claims}
ARITIES = FUNCTIONS | dict.fromkeys(["add", "sub", "mul", "div", "pow"], 2) | {"neg": 1}


def node(op, *arguments, label=None):
    return st.builds(Term, st.just(op), st.tuples(*arguments), st.none() if label is None else label)


def spaces(terms):
    return node("space", label=st.sampled_from(["X", "Theta"])) | node("space", terms, label=st.just("nu"))


def domains(terms):
    return node("range", terms, terms) | spaces(terms)


def larger(terms):
    def apply(ops):
        return st.sampled_from(ops).flatmap(lambda op: node(op, *[terms] * ARITIES[op]))

    families = st.sampled_from(["q", "W", "loss"])
    return st.one_of(
        apply(["mul", "mul", "div", "pow", "neg", "add", "sub"]),
        apply(["mul", "mul", "pow", "factorial", "abs", "exp", "ln"]),
        apply(sorted(ARITIES)),
        st.builds(call, st.just("max"), terms, terms, terms),
        node("entry", terms | INDICES.map(variable), label=families) | node("entry", terms, terms, label=families),
        node("sum", domains(terms), terms, label=INDICES) | node("prod", domains(terms), terms, label=INDICES),
        node("integral", spaces(terms), terms, label=INDICES),
    )


TERMS = st.recursive(LEAVES, larger, max_leaves=8)


def chains(relations):
    signs = st.lists(st.sampled_from(relations), min_size=1, max_size=2).map(tuple)
    return signs.flatmap(lambda label: node("chain", *[TERMS] * (len(label) + 1), label=st.just(label)))


SIMPLE_CONDITIONS = chains(RELATIONS) | node("integer", TERMS)
CONDITIONS = SIMPLE_CONDITIONS | st.just(EXTENDED) | node("all", domains(TERMS), SIMPLE_CONDITIONS, label=INDICES)
STATEMENTS = st.builds(Statement, chains(RELATIONS[:-1]), st.lists(CONDITIONS, max_size=3).map(tuple))
