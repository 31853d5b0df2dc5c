"""What the usual notations promise: that P_X is a distribution, that a projection brings points closer, and so on."""

import re
from collections.abc import Iterator

from proofcheck.kernel.language.terms import ONE, ZERO, Term, bind, call, rebuilt, relation, variable
from proofcheck.sources.occurrences import Scope, indices_of, occurrences
from proofcheck.sources.paper.notation.sets import is_unstated

from .norms import Property
from .shapes import VECTOR, Shapes
from .walks import Formula, factors_of, parts, throughout

_MASS = re.compile(r"P_(?P<letter>[XYZUVW])(?P<more>[XYZUVW]*)(?:_[XYZUVW]+_given|_given)?")
_CONDITIONAL = re.compile(r"(?:p|q|P|Q|pi|P_hat|p_hat|P_bb)(?:_star)?_given(?:_[0-9]{5})?")
_DIVERGENCE = re.compile(r"(?:D_)?(?:KL|TV)(?:_to)?(?:_[0-9]{5})?")
_PROJECTION = re.compile(r"(?:Pi|[Pp]roj|P|P_cal)(?:_(?P<set>[A-Z](?:_cal)?))?(?:_[0-9]{5})?")
_OTHER_PROJECTION = re.compile(r"Bregman|[Nn]on-?convex (?:set|constr)|not convex|sparse|low-rank|manifold")
_DIMENSIONS = ("d", "n", "m", "p", "K", "N", "D")
_MOST_POINTS = 3
_SYMMETRIC = ("symmetric", "hermitian", "self-adjoint", "definite", "covariance", "hessian", "laplacian", "gram matri")


def conventions_of(claim: Term, shapes: Shapes) -> Iterator[Property]:
    for part, binders in dict.fromkeys(occurrences(claim)):
        for condition, name in (*_of_masses(part), *_of_divergences(part, shapes), *_of_forms(part, claim, shapes)):
            yield throughout(binders, condition), name
    yield from _of_coordinates(claim, shapes)
    yield from _of_largest_entries(claim, shapes)


def _of_masses(part: Term) -> Iterator[Property]:
    """P_X(x), and p(y | x) or pi(a | s). A lower-case p may be a density, unless it is summed."""
    if part.op == "apply" and _MASS.fullmatch(part.name):
        yield Term("chain", (ZERO, part, ONE), ("<=", "<=")), "it is a probability"
    elif part.op == "apply" and _CONDITIONAL.fullmatch(part.name):
        yield relation(part, ">=", ZERO), "it is a probability or a density"
    if part.op == "sum" and part.domain.op == "space":
        for mass in (inner for inner, binders in occurrences(part.body) if inner.op == "apply" and not binders):
            if _is_summed_whole(mass, part):
                yield relation(bind("sum", part.index, part.domain, mass), "==", ONE), "probabilities add up to 1"


def _is_summed_whole(mass: Term, whole: Term) -> bool:
    """Over its first argument, and over the set that has that argument's letter."""
    first, *others = mass.args
    if first is not variable(whole.index) or any(whole.index in other.free for other in others):
        return False
    named = _MASS.fullmatch(mass.name)
    letter = named["letter"] if named and not named["more"] else whole.index[0].upper()
    is_a_law = named and not named["more"] or _CONDITIONAL.fullmatch(mass.name)
    return (
        bool(is_a_law) and not whole.domain.args and (is_unstated(whole.domain) or whole.domain.name == f"{letter}_cal")
    )


def _of_divergences(part: Term, shapes: Shapes) -> Iterator[Property]:
    if part.op != "apply" or len(part.args) < 2:
        return
    prose, entry = shapes.letters.prose, shapes.glossary.entry(part)
    if _DIVERGENCE.fullmatch(part.name) and not prose.says("finite measure"):
        yield relation(part, ">=", ZERO), "a divergence is not negative"
    if (
        entry.letter in ("B", "D", "V", "D_cal")
        and (entry.subscripts, len(part.args)) == (1, 3)
        and prose.says("bregman")
    ):
        yield relation(part, ">=", ZERO), "a Bregman divergence is not negative"


def _of_forms(part: Term, claim: Term, shapes: Shapes) -> Iterator[Property]:
    """Of x^T A x."""
    factors = [factor for factor in factors_of(part) if shapes.is_array(factor)] if part.op == "mul" else []
    if len(factors) != 3 or not shapes.is_transpose(factors[0]) or factors[0].left is not factors[2]:
        return
    row, matrix, x = factors
    base = matrix.base if matrix.op == "pow" and matrix.exponent is -ONE else matrix
    if base.op in ("variable", "entry") and shapes.letters.is_definite(shapes.glossary.entry(base).letter):
        yield relation(row * matrix * x, ">=", ZERO), f"{base.name} is positive semidefinite"
    if not any(map(shapes.letters.prose.says, _SYMMETRIC)):  # Rayleigh's principle needs that
        return
    for eigenvalue in (it for it in parts((claim,)) if it.op == "apply" and it.args == (matrix,)):
        if sign := {"lambda_max": "<=", "lambda_min": ">="}.get(eigenvalue.name):
            yield relation(row * matrix * x, sign, eigenvalue * call("norm", x) ** 2), "Rayleigh's principle"


def _of_coordinates(claim: Term, shapes: Shapes) -> Iterator[Property]:
    """Where a link has both the vector x and a sum over all its entries x_i."""
    sums = [(part, binders) for part, binders in occurrences(claim) if part.op == "sum" and _may_be_all(part.domain)]
    if not sums or len({part.domain for part, _ in sums if _entries(part, claim, shapes)}) != 1:
        return
    has_norm = any(part.op == "norm" for part in parts((claim,)))
    has_product = any(part.op == "dot" or shapes.is_transpose(part) for part in parts((claim,)))
    for whole, binders in sums:
        entries = _entries(whole, claim, shapes)
        for x, x_i in entries.items():
            for y, y_i in entries.items():
                product, value = (call("norm", x) ** 2, x_i**2) if x is y else (call("dot", x, y), x_i * y_i)
                definition = relation(product, "==", rebuilt(whole, (whole.domain, value)))
                if has_norm if x is y else has_product and repr(x) < repr(y):
                    yield throughout(binders, definition), "an inner product is a sum over coordinates"
        for norm in _norms_in(claim, "norm_1"):
            if entry := _entry_of(norm.left, entries):
                definition = relation(norm, "==", rebuilt(whole, (whole.domain, call("abs", entry))))
                yield throughout(binders, definition), "the 1-norm is a sum over coordinates"


def _of_largest_entries(claim: Term, shapes: Shapes) -> Iterator[Property]:
    """As in |V(s) - W(s)| <= ||V - W||_oo, at each place where the link takes all of these vectors."""
    for norm in (it for it in _norms_in(claim, "norm_inf") if it.free <= claim.free):
        vectors = [it for it in parts((norm.left,)) if it.op in ("variable", "entry") and shapes.of(it) == VECTOR]
        places: dict[tuple[tuple[Term, ...], Scope], dict[Term, Term]] = {}
        for number, binders in occurrences(claim):
            for vector in vectors:
                if _is_entry(number, vector, shapes) and norm.free.isdisjoint(indices_of(binders)):
                    places.setdefault((number.args[len(vector.args) :], binders), {})[vector] = number
        for (_, binders), entries in places.items():
            if entry := _entry_of(norm.left, entries):
                yield throughout(binders, relation(call("abs", entry), "<=", norm)), "no entry exceeds the sup norm"


def _norms_in(claim: Term, name: str) -> list[Term]:
    return [it for it in parts((claim,)) if it.op == "apply" and it.name == name and len(it.args) == 1]


def _is_entry(number: Term, vector: Term, shapes: Shapes) -> bool:
    """x_i of x, or V_k(s) of V_k; but not V_k(s) of V."""
    count = len(vector.args)
    if number.op not in ("entry", "apply") or number.name != vector.name or number.args[:count] != vector.args:
        return False
    scripts = shapes.glossary.entry(number).subscripts if number.op == "apply" else len(number.args) - 1
    return scripts == count < len(number.args) and not shapes.is_array(number)


def _entry_of(array: Term, entries: dict[Term, Term]) -> Term | None:
    """Of a sum or a difference of vectors, if each of them has one."""
    if array.op not in ("add", "sub"):
        return entries.get(array)
    left, right = (_entry_of(arg, entries) for arg in array.args)
    return left and right and rebuilt(array, (left, right))


def _may_be_all(domain: Term) -> bool:
    if domain.op == "range":
        return domain.lower is ONE and domain.upper.op == "variable" and domain.upper.name in _DIMENSIONS
    return is_unstated(domain)


def _entries(whole: Term, claim: Term, shapes: Shapes) -> dict[Term, Term]:
    """Each vector of the claim that has an entry in this sum, with that entry: x_i, x_{t,i}, x_t(i) or grad_i f(x)."""
    index, found = variable(whole.index), {}
    vectors = [it for it in parts((claim,)) if it.op in ("variable", "entry", "grad") and shapes.of(it) == VECTOR]
    for number in parts((whole.body,)):
        if number.op in ("entry", "apply") and number.args.count(index) == 1 and not shapes.is_array(number):
            others = tuple(arg for arg in number.args if arg is not index)
            letter = shapes.glossary.entry(number).letter
            for vector in vectors:
                if vector.op == "grad":
                    is_its_own = number.name == f"partial_{vector.name}"
                else:
                    is_its_own = shapes.glossary.entry(vector).letter in (letter, f"{letter}_bf") and bool(letter)
                    is_its_own &= ("_sup" in vector.name) == ("_sup" in number.name)
                if is_its_own and vector.args == others and whole.index not in vector.free:
                    found[vector] = number
    return found


def of_projections(formula: Formula, link: Formula, shapes: Shapes) -> Iterator[Property]:
    """For those of a formula, which is the link or a fact. The set is taken to be convex if the paper has such sets."""
    prose = shapes.letters.prose
    if not (prose.says("project") and prose.says("convex")):
        return
    if prose.passage_has(_OTHER_PROJECTION, shapes.letters.place):
        return
    images = [part for part in parts(formula[:1]) if _projected_onto(part) and part.free <= formula[0].free]
    images = [image for image in images if shapes.of(image) == shapes.of(image.right) == VECTOR]
    points = [
        it for it in parts(link[:1]) if it.op == "variable" and it.name in link[0].free and shapes.of(it) == VECTOR
    ]
    text = "a projection onto a convex set"
    for image in images:
        for point in points[:_MOST_POINTS]:
            inside = call("member", point, Term("space", (), _projected_onto(image)))
            nearer = relation(call("norm", image - point) ** 2, "<=", call("norm", image.right - point) ** 2)
            obtuse = relation(call("dot", image.right - image, point - image), "<=", ZERO)
            yield from ((call("implies", inside, condition), text) for condition in (nearer, obtuse))
        for other in images:
            if _projected_onto(other) == _projected_onto(image) and repr(image) < repr(other):
                before, after = (call("norm", gap) ** 2 for gap in (image.right - other.right, image - other))
                yield relation(after, "<=", before), text


def _projected_onto(term: Term) -> str:
    """The name of the set, which is a label or an index."""
    match = _PROJECTION.fullmatch(term.name) if term.op == "apply" else None
    if match and match["set"] and len(term.args) == 1:
        return match["set"]
    is_indexed = match and not match["set"] and term.name[:2] != "P_" and term.name != "P" and len(term.args) == 2
    return term.left.name if is_indexed and term.left.op == "variable" and term.left.name[0].isupper() else ""
