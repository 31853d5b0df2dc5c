"""A name is only a name: under a sum over i, the variable x_i is one constant, though every reader sees x[i].

A statement that holds such a name would be judged as one thing and read as another, so it gets no verdict.
"""

import re
from collections.abc import Collection

from proofcheck.kernel.errors import Rejected

from .terms import Term, is_binder, subterms

# Letters that are read as indices even where the statement does not otherwise use them, as j is in x_ij.
_USUAL_INDICES = "ijkt"
# Subscripts that are read as words even where each letter is a variable, as in x_min with m, i and n.
_WORDS = re.compile(
    "min|max|sup|inf|lim|sum|tot|avg|mean|mid|opt|init|int|out|of"
    "|hat|bar|dot|star|tilde|prime|pi|xi|phi|psi|chi|eta|mu|nu|tau"
)


def check_subscripts(*terms: Term) -> None:
    """Refuse a variable, family or space that seems by its name to depend on an index bound around it, but does not."""
    parts = list(subterms(*terms))
    # An assumption's `all` over the reals is no index that its author wrote: those variables count as free.
    binders = [part for part in parts if is_binder(part) and part.domain.op != "reals"]
    free = {name for term in terms for name in term.free}
    free |= {part.index for part in parts if is_binder(part) and part.domain.op == "reals"}
    letters = free.union(_USUAL_INDICES, [binder.index for binder in binders])
    suspects = {part for part in parts if part.op in ("variable", "entry", "space") and "_" in part.name}
    for binder in binders if suspects else ():
        for symbol in subterms(binder.body):
            if symbol not in suspects or binder.index in symbol.free:  # f_x[x] does depend on x
                continue
            if symbol.op == "variable" and not (symbol.name in free and symbol.name in binder.body.free):
                continue  # it is itself a bound index
            if has_subscript(symbol.name, binder.index, letters):
                raise Rejected(_reason(symbol, binder))


def has_subscript(name: str, index: str, letters: Collection[str]) -> bool:
    """Whether the index stands in a subscript: x_i, mu_hat_i, x_i_j; or among other `letters`, in x_ij, x_2i, x_ip1."""
    if f"_{index}_" in f"{name}_":
        return True
    # A subscript is spelled with letters and digits, and with p and m between them for plus and minus.
    token = "|".join([*sorted(letters, key=len, reverse=True), r"\d", "(?<=.)[pm](?=.)"])
    for subscript in name.split("_")[1:]:
        tokens = re.findall(token, subscript)
        if index in tokens and "".join(tokens) == subscript and not _WORDS.fullmatch(subscript):
            return True
    return False


def _reason(symbol: Term, binder: Term) -> str:
    name, index = symbol.name, binder.index
    example = f"{name.partition('_')[0]}[{index}{', ...' if symbol.indices else ''}]"
    return (
        f"{name} is only a name, so inside {binder.op}({index} in ...) it would not vary with {index};"
        f" write the index in square brackets, as in {example}, or else rename {name}"
    )
