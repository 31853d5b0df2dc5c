"""The kernel's answers owe nothing to what the process did before."""

import inspect
import json
import os
import subprocess
import sys
from contextlib import suppress
from itertools import count
from pathlib import Path
from random import Random

import pytest
from flint import ctx

from proofcheck.kernel import algebra
from proofcheck.kernel.algebra.context import context_of
from proofcheck.kernel.algebra.limits import Expander, limit
from proofcheck.kernel.algebra.normal import SignNeeded, Undefined
from proofcheck.kernel.algebra.polynomials import Atom, Poly
from proofcheck.kernel.algebra.signs import ALLOWED, ANY
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.language.printer import show
from proofcheck.kernel.language.terms import substitute, subterms, variable
from tests.kernel.writing import goal, left_by, t
from tests.soundness import drawing
from tests.soundness.oracle import NoValue, Unsure

ROOT = Path(__file__).parents[3]


def questions(number=60):
    """Several terms in each context. The variables have names of their own, so that no other test has met them."""
    draw, found = Random(5), []
    names = {name: variable(f"{name}_unmet") for name in "xyn"}
    for _ in range(number):
        with suppress(NoValue, Unsure):
            given = tuple(substitute(h, names) for h in drawing.hypotheses(draw, drawing.point(draw, 0.02)))
            found += [(given, substitute(drawing.term(draw, draw.randint(1, 3)), names)) for _ in range(5)]
    return found


def answer(given, term):
    context = context_of(given)
    found = [context.impossible, [show(hypothesis) for hypothesis in context.unread]]
    try:
        form = context.normal(term)
        found += [show(form.term), context.sign(form.top), context.is_integer(form)]
        found += [str(end.man_exp()) for end in context.range(term) if end.is_finite()]
        found += [show(context.normal(form.term).term), show(context.slope(form, "x_unmet").term)]
        found += [show(limit(Expander(context_of(()), "x_unmet", None, -1, 2), form.term).value)]
    except SignNeeded as needed:
        found += ["needs the sign of", show(needed.poly.term)]
    except Rejected as refusal:
        found += [str(refusal)]
    return found


class Interrupted(BaseException):
    pass


def interrupted(calls, work, *args):
    """Whether the work was stopped, as by a time limit or a RecursionError, after so many calls inside the algebra."""
    counter, folder = count(), str(Path(algebra.__file__).parent)

    def watch(frame, event, _):
        code = frame.f_code
        inside = code.co_filename.startswith(folder) and not code.co_flags & inspect.CO_GENERATOR
        if event == "call" and inside and next(counter) == calls:
            raise Interrupted

    before = sys.getprofile()
    sys.setprofile(watch)
    try:
        work(*args)
    except Interrupted:
        return True
    finally:
        sys.setprofile(before)
    return False


def test_answers_are_the_same_in_any_order_and_after_any_other_work():
    words = [sys.executable, "-m", "tests.kernel.algebra.test_history"]
    environment = os.environ | {"PYTHONHASHSEED": "1"}
    fresh = json.loads(subprocess.run(words, cwd=ROOT, env=environment, capture_output=True, check=True).stdout)

    draw, asked = Random(6), questions()
    false_laws = [Atom(part, (2, Poly.ONE)) for _, term in asked for part in subterms(term)]
    used, stops = {}, 0
    for k in draw.sample(range(len(asked)), len(asked)):
        with ctx.workprec(draw.choice([2, 30, 53, 3000])):
            answer(draw.choice(asked)[0], draw.choice(asked)[1])
            stops += sum(interrupted(draw.randrange(most), answer, *asked[k]) for most in (10, 30, 100, 300))
            used[k] = answer(*asked[k])
    assert false_laws and stops > len(asked) > 200
    assert [used[k] for k in range(len(asked))] == fresh
    context_of.cache_clear()
    assert [answer(*question) for question in reversed(asked)] == fresh[::-1]


def test_a_false_law_stays_with_whoever_gave_it():
    lawful = Atom(variable("lawful"), (2, Poly.ONE))
    assert Poly.of(lawful) ** 2 == Poly.ONE
    with pytest.raises(Rejected):
        left_by("lawful^2 <= 1", "evident")


def test_an_atom_without_its_law_does_not_hide_the_law():
    lawless = Atom(t("sin(lawless)"))
    assert left_by("sin(lawless)^2 + cos(lawless)^2 == 1", "evident") == []
    assert lawless.law is None


def test_a_term_is_refused_alike_after_it_was_printed_elsewhere():
    form = goal("0 > 0 for first > 0, second > 0").context.normal(t("ln(first) - ln(second)"))
    assert show(form.term) == "ln(first) - ln(second)"
    with pytest.raises(Undefined):  # and not a question about the sign of `second`
        goal("0 > 0 for first < 0").context.normal(form.term)


def test_what_the_kernel_hands_out_is_read_only():
    context = goal("0 > 0 for 0 < x < 1, n integer").context
    form = context.normal(t("x/(x + 1)"))
    ((atom, root),) = form.top.generators
    for thing in (context, form, form.top, atom):
        for name in [name for name in dir(thing) if not name.startswith("_")] + ["anything"]:
            with pytest.raises(AttributeError):
                setattr(thing, name, None)
    for table in (context.given, context.ranks, context.bounds((atom, root), 1), ALLOWED):
        with pytest.raises(TypeError):
            table[0] = ANY


def test_changing_flints_polynomial_changes_only_a_copy():
    poly = context_of(()).normal(t("x^2 + 1")).top
    poly.raw.imul(-1)
    assert left_by("x^2 + 1 > 0", "evident") == []
    assert poly.raw.coeffs() == [1, 1]


if __name__ == "__main__":
    print(json.dumps([answer(*question) for question in questions()]))
