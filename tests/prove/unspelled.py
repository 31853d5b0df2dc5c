"""Statements with operators that the kernel has and the reader does not spell."""

import re

from proofcheck.kernel.language.terms import Statement, Term, fold
from proofcheck.syntax import read_statement

STAND_INS = {"cbrt": "asinh", "Phi": "atanh", "prod": "sum"}


def statement(text):
    """Each is read as another operator, and then put back. A product must not share its index with a sum."""
    products = re.findall(r"prod\((\w+) in", text)
    meant = {stand_in: name for name, stand_in in STAND_INS.items()}

    def restored(term, args):
        is_real_sum = term.op == "sum" and term.index not in products
        return Term(term.op if is_real_sum else meant.get(term.op, term.op), tuple(args), term.label)

    read = read_statement(re.sub("|".join(STAND_INS), lambda name: STAND_INS[name[0]], text))
    return Statement(fold(read.claim, restored), tuple(fold(condition, restored) for condition in read.conditions))
