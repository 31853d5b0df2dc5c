"""A name is only a name: under a sum over i, the variable x_i is one constant, though every reader sees x[i].

A statement that holds such a name would be judged as one thing and read as another, so it gets no verdict.
"""

import re
from collections.abc import Collection, Iterable

from proofcheck.kernel.errors import Rejected

from .terms import Term, is_binder, links, subterms

# Letters that are read as indices even where the statement does not otherwise use them, as j is in x_ij.
_USUAL_INDICES = "ijkt"
# Subscripts that are read as words even where each letter is a variable, as in x_min with m, i and n.
_WORDS = re.compile(
    "min|max|sup|inf|lim|sum|tot|avg|mean|mid|opt|init|int|out|of|tv|hi|lo"
    "|act|alg|app|bin|cap|crit|cut|dim|emp|err|est|exp|ext|fin|fit|fix|gap|gen|hit|ini|lin|lip|low|mix|net|new"
    "|old|par|pop|pos|ref|reg|rel|std|sub|tmp|top|val|var"
    "|hat|bar|dot|star|tilde|prime|pi|xi|phi|psi|chi|eta|mu|nu|rho|tau"
)


def check_subscripts(claim: Term, *conditions: Term) -> None:
    """Refuse a variable, family or space that seems by its name to depend on an index bound around it, but does not."""
    parts = list(subterms(claim, *conditions))
    symbols = [part for part in parts if part.op in ("variable", "entry", "space") and "_" in part.name]
    # An assumption's `all` over the reals is no index that its author wrote: those variables count as free.
    binders = [part for part in parts if is_binder(part) and part.domain.op != "reals"]
    free = claim.free.union(*(condition.free for condition in conditions))
    free |= {part.index for part in parts if is_binder(part) and part.domain.op == "reals"}
    indices = {*_USUAL_INDICES, *(binder.index for binder in binders)}
    for binder in binders:
        suspects = {symbol for symbol in symbols if has_subscript(symbol.name, binder.index, indices, free)}
        if binder.index not in free:  # otherwise an equation might speak of one value of the index only
            suspects = _without_constants(suspects, conditions)
        if suspects and (symbol := _unvarying(binder, suspects, free)):
            raise Rejected(_reason(symbol, binder))


def has_subscript(name: str, index: str, indices: Collection[str], free: Collection[str]) -> bool:
    """Whether the index stands in a subscript: x_i, mu_hat_i, x_i_j; or beside others, in x_ij, x_2i, x_ip1, x_ni."""
    if f"_{index}_" in f"{name}_":
        return True
    # A subscript is spelled with variables and digits, and with p and m between them for plus and minus.
    token = "|".join([*sorted({*indices, *free}, key=len, reverse=True), r"\d", "(?<=.)[pm](?=.)"])
    for subscript in name.split("_")[1:]:
        tokens = re.findall(token, subscript)
        if index in tokens and "".join(tokens) == subscript and not _is_word(tokens, indices):
            return True
    return False


def _is_word(tokens: list[str], indices: Collection[str]) -> bool:
    """A listed word; or a long one, such as train, with a vowel and another letter that are nowhere used as indices."""
    others = [token for token in tokens if token.isalpha() and token not in indices]
    is_long = len(tokens) > 3 and len(others) > 1 and not set(others).isdisjoint("aou")
    return is_long or bool(_WORDS.fullmatch("".join(tokens)))


def _without_constants(suspects: set[Term], conditions: Iterable[Term]) -> set[Term]:
    """After `mu_x == sum(x in X, x*p[x])`, even a reader who sees mu[x] sees one value for every x."""
    for link in (link for condition in conditions for link in links(condition)):
        if link.op == "chain" and link.sign == "==":
            for symbol, value in (link.sides, link.sides[::-1]):
                if symbol.op == "variable" and suspects.isdisjoint(subterms(value)):
                    suspects = suspects - {symbol}
    return suspects


def _unvarying(binder: Term, suspects: set[Term], free: Collection[str]) -> Term | None:
    """The first suspect in the body that does not vary with the index."""
    inside = [part for part in subterms(binder.body) if part in suspects]
    varying = {symbol.name for symbol in inside if binder.index in symbol.free}  # f_x[x], and so f_x[0] beside it
    for symbol in inside:
        if symbol.op == "variable":
            is_bound = symbol.name not in free or symbol.name not in binder.body.free - {binder.index}
            if not is_bound:
                return symbol
        elif symbol.name not in varying:
            return symbol
    return None


def _reason(symbol: Term, binder: Term) -> str:
    name, index = symbol.name, binder.index
    example = f"{name.partition('_')[0]}[{index}{', ...' if symbol.indices else ''}]"
    return (
        f"{name} is only a name, so inside {binder.op}({index} in ...) it would not vary with {index};"
        f" write the index in square brackets, as in {example}, or else rename {name}"
    )
