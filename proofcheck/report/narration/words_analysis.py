"""Wordings for factoring, comparing through a function, differentiating and bisecting."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from functools import reduce

from proofcheck.kernel.algebra.context import Context
from proofcheck.kernel.algebra.limits import Expander, limit
from proofcheck.kernel.algebra.signs import POSITIVE, difference
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.language.terms import ONE, TWO, ZERO, Term, relation, substitute
from proofcheck.kernel.rules.calculus import Fibre
from proofcheck.report.prose import Formula, Paragraph, Sentence, counted, formula, line, listed, say
from proofcheck.symbolic.presentation import factored, shortest
from proofcheck.symbolic.simplify import collected

from .narrator import Function, Narrator, Wording, conditions, multiple
from .outline import SPLITS, Node, beneath_factoring
from .words_logic import cases, closing, possible_cases

_OPPOSITE = str.maketrans("<>", "><")
_RISING = {"sqrt": "the square root", "cbrt": "the cube root"} | {it: it for it in ("log2", "sinh", "tanh", "erf")}
_APPLYING = {"ln": "Taking logarithms", "exp": "Exponentiating"}


def product(node: Node, narrator: Narrator) -> list[Paragraph]:
    if node.routine:
        return closing(node, narrator)
    (f, sign), context = node.goal.inequality(), node.goal.context
    if (rest := beneath_factoring(node)) is node:
        shown = listed(shortest(term, context) for term in node.arguments[0])
        return [
            line("The two sides differ by the product of {}.", shown),
            *narrator.sides(node.children, "To see that {}:"),
        ]
    core = rest.goal.inequality()[0]
    if multiple(f, core, context) == 1:  # the kernel has only expanded it
        return replace(narrator, gap=replace(narrator, gap=narrator.gap or f).best(f, context)).tell(rest)
    factor = _common_factor(node, rest)
    how = "positive" if context.sign(context.normal(factor).top) == POSITIVE else "non-negative"
    factor = shortest(factor, context)
    what = say("the {} factor {}", how, factor) if factor.size < 25 else say("a {} factor", how)
    wanted = relation(shortest(core, context), sign, 0)
    after = replace(narrator, gap=wanted.left)
    if rest.rule in ("monotone", "hill", "critical", "increasing"):  # these say what is left
        return [line("Take out {}.", what), *after.tell(rest)]
    return [line("Apart from {}, this says {}.", what, wanted), *after.tell(rest)]


def _common_factor(node: Node, rest: Node) -> Term:
    """All that was taken out on the way down to `rest`."""
    if node is rest:
        return ONE
    hard = next(child for child in node.children if not child.routine)
    easy = [term for term, child in zip(node.arguments[0], node.children[1:]) if child is not hard]
    return reduce(Term.__mul__, easy, _common_factor(hard, rest))


def parts(node: Node, narrator: Narrator) -> list[Paragraph]:
    (f, sign), context = node.goal.inequality(), node.goal.context
    whole, part = narrator.best(f, context), shortest(node.arguments[0], context)
    first, second = node.children
    if part is ZERO and first.routine:
        return narrator.tell(second)
    if second.routine:
        rest, cited = factored(f - part, context), narrator.citations(second)
        why = say("By {}", cited) if cited else say("As {}", relation(rest, ">=", 0))
        enough = line("{}, it is enough to show {}.", why, relation(part, sign, 0))
        return [enough, *replace(narrator, recent=frozenset(), gap=part).tell(first)]
    return [
        line("We show that {}.", formula(f"{{}} >= {{}} {sign} 0", whole, part)),
        line("For the first inequality:", children=narrator.apart(second)),
        line("The second is plain.") if first.routine else line("For the second:", children=narrator.apart(first)),
    ]


def increasing(node: Node, narrator: Narrator) -> list[Paragraph]:
    function, a, b = node.arguments
    context, rest = node.goal.context, node.children[-1]
    before = relation(shortest(a, context), node.goal.inequality()[1], shortest(b, context))
    if isinstance(function, Term):
        how = say("Squaring") if function is TWO else say("Raising to the power {}", function)
    else:
        how = [_APPLYING.get(function, f"Applying {function}")]
    link = rest.goal.conclusion
    after = Term("chain", tuple(shortest(side, context) for side in link.sides), link.signs)
    told = line("Write this as {}. {}, it is enough to show {}.", before, how, after)
    told.children = narrator.sides(node.children[:-1])
    return [told, *replace(narrator, recent=frozenset(), gap=difference(after)[0]).tell(rest)]


def bisect(node: Node, narrator: Narrator) -> list[Paragraph]:
    unknowns, *_, cuts = node.arguments
    pieces, cited = cuts.count("."), narrator.citations(node)
    where = say(" on each of {} that cover the range of {}", counted(pieces, "piece"), listed(unknowns))
    given = say(", given {}", cited) if cited else []
    means = "Interval arithmetic" if node.rule == "bisect" else "A cubic Taylor polynomial with a bound on its error"
    return [line("{} confirms this{}{}.", means, where if pieces > 1 else [], given)]


class _Study:
    """A function of one variable on an interval, under the name that the reader knows it by."""

    def __init__(self, node: Node, narrator: Narrator) -> None:
        self.x, bounds, facts = node.arguments[:3]
        self.fibre = Fibre(node.goal, self.x, bounds, facts)
        self.context: Context = self.fibre.region.context
        f, known = node.goal.inequality()[0], narrator.subject
        self.turn = multiple(known.term, f, self.context) if known and known.variable in (None, self.x) else 0
        if not self.turn:
            narrator, self.turn = narrator.naming(narrator.best(f, self.context)), 1
        self.function = replace(narrator.function, variable=self.x)
        self.narrator = replace(narrator, subject=self.function, recent=frozenset())
        self.opening = narrator.sides(node.children[: len(self.fibre.obligations)])
        self.is_new = narrator.subject is not known
        if self.is_new:
            spelled = [
                Term("chain", tuple(narrator.familiar(t, self.context) for t in b.sides), b.signs) for b in bounds
            ]
            where = say(" on {}", conditions(spelled)) if bounds else []
            self.opening.append(_definition(self.function.name, self.x, self.function.term, where))
        self.next_word = "Then" if self.opening else "We have"
        self.rest = node.children[len(self.fibre.obligations) :]

    def signed(self, sign: str) -> str:
        """The kernel may be looking at the negative of the named function."""
        return sign if self.turn > 0 else sign.translate(_OPPOSITE)

    def oriented(self, term: Term) -> Term:
        return term if self.turn > 0 else -term

    def derivative(self) -> Function:
        return replace(self.function, term=self.oriented(self.fibre.slope.term), order=self.function.order + 1)

    def end(self, side: int, length: int, node: Node) -> Paragraph:
        """The value or the limit at an end, with its sign."""
        (value, _), sign = node.goal.conclusion.sides, node.goal.conclusion.sign
        context, name, ends = node.goal.context, self.function.name, self.fibre.ends[side]
        at = (
            formula("{}", self.narrator.familiar(ends[0][0], context))
            if ends
            else formula("-inf" if side > 0 else "inf")
        )
        shown = shortest(self.oriented(value), context)
        result = formula("0") if shown is ZERO else formula(f"{{}} {self.signed(sign)} 0", shown)
        reasons = [] if node.routine else replace(self.narrator, subject=None).apart(node)
        if ends and not length and self.has_value(ends[0][0], context):
            return line("{}", formula("{}({}) = {}", name, at, result), children=reasons)
        expander = Expander(context, self.fibre.name, ends[0][0] if ends else None, side, length)
        if length and limit(expander, self.fibre.f.term)[1]:
            result = formula("inf" if self.turn > 0 else "-inf")
            reasons = self.narrator.sides([node], "Its leading coefficient is positive, {}:")
        return line(
            "{} as {}",
            formula("{} -> {}", self.function.value, result),
            formula("{} -> {}", self.x, at),
            children=reasons,
        )

    def has_value(self, end: Term, context: Context) -> bool:
        """The kernel's form of a function may reach an end where the reader's has only a limit."""
        with suppress(Rejected):
            return context.normal(substitute(self.function.term, {self.fibre.name: end})) is not None
        return False

    def conclusion(self) -> Formula:
        return formula(f"{{}} {self.signed(self.fibre.sign)} 0", self.function.name)


def _signed_term(name: Formula, term: Term, sign: str, node: Node, context: Context) -> Formula:
    """`f' = ... >= 0`. A sign that is left unexplained must be one that can be read off."""
    short = shortest(term, context)
    product_form = factored(term, context) if node.routine else short
    shown = product_form if product_form.size <= 2 * short.size else short
    return formula("{} = 0", name) if shown is ZERO else formula(f"{{}} = {{}} {sign} 0", name, shown)


def _monotone_function(term: Term, x: Term, strictly: bool) -> Sentence:
    """Such as "exp is increasing", if x occurs just once, and only under functions that everyone knows to be
    monotone. No reader wants to see their derivatives.
    """
    courses: dict[str, None] = {}
    while term is not x:
        if len(inside := [arg for arg in term.args if x.name in arg.free]) != 1:
            return []
        if direction := 1 if term.op in _RISING else term.operator.direction:
            course = "strictly " * strictly + ("increasing" if direction > 0 else "decreasing")
            courses[f"{_RISING.get(term.op, term.op)} is {course}"] = None
        elif term.op not in ("add", "sub", "neg", "mul", "div") or term.op == "div" and inside[0] is term.right:
            return []
        (term,) = inside
    return listed(courses)


def monotone(node: Node, narrator: Narrator) -> list[Paragraph]:
    study, (sign, length) = _Study(node, narrator), node.arguments[3:]
    slope, anchor = study.rest
    ends = study.fibre.ends[-1 if "<" in sign else 1]
    linear = study.fibre.name not in study.fibre.slope.term.free
    if ends and study.is_new and linear and all(child.routine for child in node.children[:-1]):
        worst = relation(study.x, "==", narrator.familiar(ends[0][0], anchor.goal.context))
        told = [
            line("This is linear in {}, and worst at {}, where it reads {}.", study.x, worst, narrator.stated(anchor))
        ]
        return told + replace(narrator, subject=None).apart(anchor)
    inner = (
        _monotone_function(study.function.term, study.x, "=" not in sign) if study.is_new and slope.routine else None
    )
    if inner and ends and not length and all(child.routine for child in node.children):
        worst = relation(study.x, "==", narrator.familiar(ends[0][0], anchor.goal.context))
        there = shortest(anchor.goal.conclusion.left, anchor.goal.context)
        if there is ZERO:
            return [line("This holds since {}, and the two sides are equal at {}.", inner, worst)]
        return [line("Since {}, the worst case is {}, where it reads {}.", inner, worst, narrator.stated(anchor))]
    derivative, shown_sign = study.derivative(), study.signed(sign)
    end = study.end(-1 if "<" in sign else 1, length, anchor)
    course = f"{'strictly ' * ('=' not in sign)}{'decreasing' if '<' in shown_sign else 'increasing'}"
    if inner:
        told = [line("Recall that {}.", inner)]
    elif slope.routine:
        told = [
            line(
                "{} {}.",
                study.next_word,
                _signed_term(derivative.value, derivative.term, shown_sign, slope, study.context),
            )
        ]
    else:
        value = formula("{} = {}", derivative.value, shortest(derivative.term, study.context))
        wanted = formula(f"{{}} {shown_sign} 0", derivative.name)
        why = replace(study.narrator, subject=derivative).apart(slope)
        told = [line("{} {}, and we show that {}:", study.next_word, value, wanted, children=why)]
    name = study.function.name
    if end.children:
        last = line("So {} is {}, and it remains to see that {}.", name, course, end.pieces, children=end.children)
    else:
        last = line("So {} is {}, and since {}, we get {}.", name, course, end.pieces, study.conclusion())
    return [*study.opening, *told, last]


def cases_with_one_function(node: Node, narrator: Narrator) -> list[Paragraph]:
    """If every case studies the same function, it is named once. If it falls and then rises, that is one sentence."""
    found = [child for _, child in possible_cases(node) if not child.routine]
    studies = list(map(beneath_factoring, found))
    if len(found) < 2 or any(s.rule != "monotone" or s.arguments[0] is not studies[0].arguments[0] for s in studies):
        return cases(node, narrator)
    x, f, context = studies[0].arguments[0], node.goal.inequality()[0], node.goal.context
    if any(multiple(study.goal.inequality()[0], f, study.goal.context) != 1 for study in studies):
        return cases(node, narrator)
    opening = []
    if not (
        narrator.subject and narrator.subject.variable in (None, x) and multiple(narrator.subject.term, f, context)
    ):
        narrator = narrator.naming(replace(narrator, gap=narrator.gap or f).best(f, context))
        opening = [_definition(narrator.function.name, x, narrator.function.term, [])]
    one_split = all(child in node.children for _, child in possible_cases(node))
    return opening + (one_split and _valley(studies, narrator) or cases(node, narrator))


def _valley(nodes: list[Node], narrator: Narrator) -> list[Paragraph]:
    if len(nodes) != 2 or not all(child.routine for node in nodes for child in node.children):
        return []
    falling, rising = sorted(nodes, key=lambda node: node.arguments[3])
    left, right = _Study(falling, narrator), _Study(rising, narrator)
    bottom = [end for end, _ in left.fibre.ends[-1]]
    if "<" not in falling.arguments[3] or ">" not in rising.arguments[3] or falling.arguments[4] or rising.arguments[4]:
        return []
    if not bottom or bottom != [end for end, _ in right.fibre.ends[1]] or left.fibre.slope != right.fibre.slope:
        return []
    first, x = right.derivative(), right.x
    slope = formula("{} = {}", first.value, factored(first.term, right.context))
    sign = collected(x - bottom[0] if right.turn > 0 else bottom[0] - x)
    extreme, value = "least" if right.turn > 0 else "greatest", right.end(1, 0, right.rest[-1]).pieces
    return [
        line("Then {} has the sign of {}.", slope, sign),
        line(
            "So {} is {} at {}, and {}.", right.function.name, extreme, relation(x, "==", collected(bottom[0])), value
        ),
    ]


def _definition(name: Formula, x: Term, term: Term, where: Sentence) -> Paragraph:
    return line(
        "Let {}{}{}.", formula("{}({}) = {}", name, x, term), where, ", the rest being fixed" * (len(term.free) > 1)
    )


def _ends(study: _Study, lengths: tuple[int, int], nodes: tuple[Node, ...]) -> list[Paragraph]:
    ends = [study.end(side, length, node) for side, length, node in zip((1, -1), lengths, nodes)]
    if not any(end.children for end in ends):
        return [line("At the ends, {}.", listed((end.pieces for end in ends), ", and "))]
    return [
        line("At the {} end, {}.", which, e.pieces, children=e.children) for which, e in zip(("lower", "upper"), ends)
    ]


def hill(node: Node, narrator: Narrator) -> list[Paragraph]:
    study, (weight, bend, *lengths) = _Study(node, narrator), node.arguments[3:]
    positive, falling, *anchors = study.rest
    context, first, sign = study.context, study.derivative(), study.signed(bend)
    second = study.oriented(falling.goal.conclusion.left)
    name, weight = study.function.name, shortest(weight, context)
    if multiple(weight, ONE, context) == 1:
        bent = replace(first, term=second, order=first.order + 1)
        inner = replace(study.narrator, subject=bent)
        told = say("{} {}", study.next_word, _signed_term(bent.value, second, sign, falling, context))
        shape = "is concave" if "<" in sign else "is convex"
    else:
        inner = replace(study.narrator, subject=None)
        weighted = formula("({}*{})'", _bracketed(weight), first.name)
        told = say("{} {}", study.next_word, _signed_term(weighted, second, sign, falling, context))
        shape = "can only rise and then fall" if "<" in sign else "can only fall and then rise"
    reasons = [*study.narrator.sides([positive]), *([] if falling.routine else inner.apart(falling))]
    extreme = "least" if study.turn > 0 else "greatest"
    return [
        *study.opening,
        line("{}{}", told, ":" if reasons else ".", children=reasons),
        line("So {} {}, and is {} at an end.", name, shape, extreme),
        *_ends(study, (lengths[0], lengths[1]), tuple(anchors)),
    ]


def _bracketed(term: Term) -> Formula:
    return formula("({})" if term.op in ("add", "sub", "neg") else "{}", term)


def critical(node: Node, narrator: Narrator) -> list[Paragraph]:
    study = _Study(node, narrator)
    inside, *anchors = study.rest
    first = study.derivative()
    stationary = formula("{} = {} = 0", first.value, shortest(first.term, study.context))
    curved = formula(f"{{}} {study.signed('>=')} 0", replace(first, order=first.order + 1).name)
    extreme = "minimum" if study.turn > 0 else "maximum"
    return [
        *study.opening,
        *_ends(study, node.arguments[3:], tuple(anchors)),
        line(
            "So it is enough to show {} at a local {}, where {} and {}.",
            study.conclusion(),
            extreme,
            stationary,
            curved,
        ),
        *([line("There is none.")] if inside.impossible else replace(study.narrator, subject=None).apart(inside)),
    ]


WORDINGS: dict[str, Wording] = {
    wording.__name__: wording for wording in (product, parts, increasing, bisect, monotone, hill, critical)
} | dict.fromkeys(SPLITS, cases_with_one_function)
WORDINGS["bisect_models"] = bisect
