"""Which hypotheses a claim relies on, and for all values of which letters a cited result holds."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from proofcheck.syntax.nodes import Node, at, descend, levels

from .atoms import UNREAD, Atom, Nodes
from .moods import Mood
from .sayings import Saying

TUNED = frozenset({"eta", "gamma", "alpha"})  # an algorithm's other symbols depend on these without showing it
_ROUNDS = 3  # of following one hypothesis to the next, through the letters that they share


@lru_cache(maxsize=512)  # the same claims serve many links in a row
def relied_on(claim: Saying) -> list[Saying]:
    """Every case and every hypothesis of its lemma, and whatever else is tied to its symbols."""
    letters = claim.atom.letters
    for _ in range(_ROUNDS):
        letters = letters.union(*(it.fixed - it.atom.running for it in claim.under if _is_about(it, letters)))
    return [it for it in claim.under if _is_about(it, letters) or _restricts_all(it)]


def _restricts_all(saying: Saying) -> bool:
    """Whether it may bear on symbols that it does not name."""
    is_explained = saying.role == "definition" and saying.clause.mood == Mood.WHERE and saying.clause.role.follows
    is_supposed = saying.clause.mood in (Mood.IF, Mood.SUPPOSE) or saying.is_premise and not is_explained
    return is_supposed and saying.is_local and not saying.is_standing


def _is_about(saying: Saying, letters: frozenset[str]) -> bool:
    atom = saying.atom
    if saying.role == "definition" or atom.sign == UNREAD and atom.subject:
        return atom.left[0].text in letters
    return not saying.subjects.isdisjoint(letters)


@lru_cache(maxsize=512)
def general_in(result: Saying) -> frozenset[str]:
    """A lemma holds for all values of the symbols that it brings in, unless it has others that may depend on them."""
    atom = result.atom
    nodes = [*atom.left, *atom.right]
    local = [it for it in result.under if it.is_local and not it.is_standing]
    outer = {it.atom.left[0].text: it.role for it in result.under if it not in local and it.atom.subject}
    own = atom.every.union(*(it.fixed for it in local)) - {it for it, role in outer.items() if role == "definition"}
    functions, as_numbers = {run[place].text for run, place in _calls(nodes)}, _as_numbers(nodes)
    foreign = result.fixed - own - functions - {"pi"}
    may_depend = {node.text for node in atom.names if node.children or "star" in node.text or "hat" in node.text}
    if foreign & (as_numbers | may_depend):
        return atom.every - TUNED
    # An unknown function may depend on any number that it is not handed.
    hidden = as_numbers - _handed(nodes) - atom.every if functions - own else frozenset()
    return own - hidden | foreign.difference(outer)


def only_names_a_sort(hypothesis: Saying, result: Atom) -> bool:
    """As "let K be a Markov kernel" does, of a result that only hands K to its functions."""
    atom = hypothesis.atom
    is_typing = hypothesis.clause.mood in (Mood.LET, Mood.FOR) and (atom.sign == "in" or hypothesis.clause.in_words)
    is_unknown = atom.sign in (UNREAD, "in") and bool(atom.subject)
    return is_typing and is_unknown and atom.left[0].text not in _as_numbers([*result.left, *result.right])


def _calls(nodes: Nodes) -> Iterator[tuple[Nodes, int]]:
    """Each letter that seems to be a function, as its run of nodes and its place there."""
    return ((run, place) for run in levels([nodes]) for place in range(len(run)) if _arguments(run, place))


def _arguments(run: Nodes, place: int) -> Sequence[Node]:
    following = at(run, place + 1 + (at(run, place + 1).kind == "SUP"))
    inside = following.children if following.kind == "BRACKET" and run[place].kind in ("NAME", "OPERATOR") else ()
    is_factor = at(inside, 0).kind == "NUMBER" and at(inside, 1).kind in ("PLUS", "MINUS")  # as in c(1 - x)
    return () if is_factor and not any(node.kind == "COMMA" for node in inside) else inside


def _as_numbers(nodes: Nodes) -> frozenset[str]:
    """The letters that stand as numbers do: neither as a function, nor in its argument, nor in a subscript."""
    found: set[str] = set()
    inside: Sequence[Node] = ()
    for place, node in enumerate(nodes):
        if node.kind == "NAME" or node.kind == "OPERATOR":
            inside = _arguments(nodes, place)
            found |= set() if inside or node.kind != "NAME" else {node.text}
        elif node.kind != "SUB" and node.children is not inside:
            found |= _as_numbers(node.children)
    return frozenset(found)


def _handed(nodes: Nodes) -> frozenset[str]:
    """The letters in the arguments and subscripts of its functions."""
    given = [part for run, place in _calls(nodes) for part in (*run[place].children, *_arguments(run, place))]
    return frozenset(node.text for node in descend(given) if node.kind == "NAME")
