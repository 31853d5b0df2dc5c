"""Entropies beside unknown functions of the same variables, such as a distance d[X; Y], or a differential entropy.

Such a function depends on the law of X and not on its value. So there X is one fixed thing, and the joint entropy is
one more unknown function of it. The chain rules still hold, since the other entropies are defined by the joint one.
"""

import re

from proofcheck.kernel.language.terms import Term, fold, rebuilt
from proofcheck.sources.paper.notation.glossary import Entry, Glossary
from proofcheck.sources.paper.usage import Letters

from .walks import parts_of

_OTHER_ENTROPY = re.compile(r"Gaussian|normally|densit|Neumann|quantum|enyi|ényi|Tsallis|min-entropy")


def may_be_another_entropy(letters: Letters) -> bool:
    """Another than Shannon's, of discrete variables."""
    return letters.prose.says("differential entrop") or letters.prose.passage_has(_OTHER_ENTROPY, letters.place)


def are_unknown_functions(glossary: Glossary, claim: Term) -> bool:
    """Whether the link has no entropy of its own, or also has such a function."""
    return not any(part.op in ("H", "I") for part in parts_of(claim)) or _has_functional(glossary, claim)


def _has_functional(glossary: Glossary, term: Term) -> bool:
    if term.op == "apply":
        arguments = (part for arg in term.args[glossary.entry(term).subscripts :] for part in parts_of(arg))
        if any(part.op in ("variable", "entry") and part.name[0].isupper() for part in arguments):
            return True
    return term.op not in ("H", "I", "E", "P") and any(_has_functional(glossary, arg) for arg in term.args)


def by_joint_entropies(glossary: Glossary, term: Term) -> Term:
    def joint(*groups: Term) -> Term:
        members = sorted({member for group in groups for member in group.args}, key=repr)
        return glossary.term("apply", "entropy", members, Entry(f"H({', '.join('#' * len(members))})", nature="number"))

    def visit(part: Term, args: list[Term]) -> Term:
        if part.op == "H":
            return joint(*args) - joint(args[1]) if args[1:] else joint(*args)
        if part.op == "I":
            x, y, *z = args
            information = joint(x, *z) + joint(y, *z) - joint(x, y, *z)
            return information - joint(*z) if z else information
        return rebuilt(part, args)

    return fold(term, visit) if any(part.op in ("H", "I") for part in parts_of(term)) else term
