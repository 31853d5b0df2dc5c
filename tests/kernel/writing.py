"""Short ways to write goals and steps in the kernel's tests."""

import re
from fractions import Fraction

from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.printer import show
from proofcheck.kernel.language.terms import Term
from proofcheck.kernel.replay import subgoals
from proofcheck.syntax import read_conditions, read_term
from tests.soundness import oracle
from tests.soundness.steps import leaves_a_false_goal


def t(text):
    """A real term, or one condition. The two functions that only proofs use are written as families."""
    is_condition = re.search(r"[<>=]|integer|extended", text)
    return _with_proof_functions(read_conditions(text)[0] if is_condition else read_term(text))


def _with_proof_functions(term):
    args = tuple(map(_with_proof_functions, term.args))
    return Term(term.label, args) if term.label in ("lngamma", "polygamma") else Term(term.op, args, term.label)


def ts(*texts):
    return tuple(map(t, texts))


def goal(text):
    if isinstance(text, Goal):
        return text
    conclusion, _, hypotheses = text.partition(" for ")
    return Goal((), t(conclusion)).assuming(*map(_with_proof_functions, read_conditions(hypotheses)))


def point(text):
    return {key: Fraction(value) for key, value in re.findall(r"(\w+(?:\[.*?\])?) = ([-\d/.e]+)", text)}


def values(text):
    """A point for the kernel, such as "x = 1; y = sqrt(2)"."""
    return {key: t(value) for key, _, value in (pair.partition(" = ") for pair in text.split("; ") if pair)}


def left_by(text, rule, *arguments, lemmas=None):
    """The goals that a step leaves: "show C", "assume H", or a whole new goal."""
    parent = goal(text)
    return [_brief(parent, child) for child in subgoals(parent, Proof(rule, arguments), lemmas or {})]


def _brief(parent, child):
    known = len(parent.hypotheses)
    if child.hypotheses == parent.hypotheses:
        return f"show {show(child.conclusion)}"
    if child.hypotheses[:known] == parent.hypotheses and child.conclusion is parent.conclusion:
        return f"assume {', '.join(map(show, child.hypotheses[known:]))}"
    return f"{show(child.conclusion)} for {', '.join(map(show, child.hypotheses))}".removesuffix(" for ")


def is_stopped(text, at, rule, *arguments):
    """The goal fails at the point, and the step is refused or leaves a goal that fails."""
    false, step = goal(text), Proof(rule, arguments)
    assert oracle.fails(*false, point(at)), "the test's goal must fail at its point"
    try:
        left = subgoals(false, step, {})
    except Rejected:
        return True
    return leaves_a_false_goal(step, left, point(at))
