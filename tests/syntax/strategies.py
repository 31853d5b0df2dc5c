"""Random terms and statements, with every operation and awkward names."""

from flint import fmpq
from hypothesis import strategies as st

from proofcheck.kernel.language.operators import OPERATORS
from proofcheck.kernel.language.terms import EXTENDED, MINUS_OO, OO, PI, RELATIONS, E, Statement, Term, call, variable
from proofcheck.syntax import read_let, read_term
from proofcheck.syntax.lets import written_out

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


# The rest of the language. Its terms have the right sorts, but need have no meaning, so they are read as steps are.

DECLARED = tuple(
    Term(kind, (), name)
    for name, kind in {"U": "random", "V": "random", "A": "event", "F": "filtration", "g": "function"}.items()
)
BOUND = st.sampled_from(["k", "j", "z"])
SIMPLE = st.sampled_from(["y", "T", "U", "V", "lambda", "k", "z"]).map(variable) | st.sampled_from(
    [Term("number", (), fmpq(value)) for value in (0, 1, 2, 10)]
)


def one_of_ops(ops, *arguments, label=None):
    return st.sampled_from(ops.split()).flatmap(lambda op: node(op, *arguments, label=label))


def intervals(terms):
    signs = st.sampled_from(["<", "<="])
    return st.one_of(
        node("interval", terms, terms, label=st.tuples(signs, signs)),
        node("interval", terms, st.just(OO), label=st.tuples(signs, st.just("<"))),
        node("interval", st.just(MINUS_OO), terms, label=st.tuples(st.just("<"), signs)),
    )


def events(terms):
    relations = node("chain", terms, terms, label=st.sampled_from(RELATIONS).map(lambda sign: (sign,)))
    occurring = node("occurs", st.just(variable("A")))
    simple = relations | occurring | node("integer", terms) | node("member", terms, intervals(terms))

    def joined(parts):
        quantified = one_of_ops("all exists", node("range", terms, terms) | intervals(terms), parts, label=BOUND)
        return one_of_ops("and or implies", parts, parts) | node("not", parts) | quantified

    return simple | joined(simple | joined(simple))


def typeset_operators(terms):
    """Those whose LaTeX reads back."""
    variables = node("group", st.sampled_from("UV").map(variable))
    given = variables | node("group", events(terms)) | node("group", node("entry", terms, label=st.just("F")))
    finite, endless = node("range", terms, terms), node("onwards", terms)
    approaches = one_of_ops("towards from_above from_below", terms) | node("towards", st.just(MINUS_OO))
    return st.one_of(
        one_of_ops("add sub mul div pow dot", terms, terms) | one_of_ops("neg abs norm ln", terms),
        one_of_ops("E Var", terms) | one_of_ops("E Var", terms, given) | node("Cov", terms, terms),
        one_of_ops("P ind", events(terms)) | node("P", events(terms), given),
        node("H", variables) | node("H", variables, variables) | node("I", variables, variables, variables),
        one_of_ops("apply grad", terms, label=st.just("g")),
        one_of_ops("maximum minimum", finite, terms, label=BOUND) | node("series", endless, terms, label=BOUND),
        one_of_ops("sup inf integral", intervals(terms), terms, label=BOUND),
        node("limit", approaches, terms, label=BOUND),
        node("derivative", node("towards", st.just(variable("z"))), terms, label=st.just("z")),
    )


def all_operators(terms):
    finite = node("range", terms, terms) | spaces(terms)
    sets = finite | node("tuples", finite, terms) | node("subset", finite, events(terms), label=BOUND)
    tuples = node("list") | node("list", terms, terms) | node("tuple", node("range", terms, terms), terms, label=BOUND)
    tuples |= one_of_ops("append prefix", terms, terms)
    return st.one_of(
        typeset_operators(terms),
        tuples | node("at", tuples, terms) | node("length", terms) | node("size", sets),
        one_of_ops("sum maximum", sets, terms, label=BOUND),
        node("integral", node("oriented", terms, terms), terms, label=BOUND),
        node("limit", node("onwards", terms), terms, label=BOUND),
        node("derivative", node("towards", terms), terms, label=BOUND),
    )


TYPESET_TERMS = st.recursive(SIMPLE, typeset_operators, max_leaves=6)
ALL_TERMS = st.recursive(SIMPLE, all_operators, max_leaves=6)


def written_out_with(texts, text, names=()):
    """The term, with the definitions written out."""
    lets = []
    for definition in texts:
        lets.append(read_let(definition, names, lets))
    return written_out(read_term(text, names, lets), {let.name: let for let in lets})
