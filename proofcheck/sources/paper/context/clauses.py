"""A sentence as a list of the single things that it says, each with its mood and its own conditions."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

from proofcheck.sources.paper.links import Link
from proofcheck.syntax.macros import Token, spell
from proofcheck.syntax.nodes import descend
from proofcheck.syntax.symbols import key

from .atoms import NAMED, UNREAD, Atom
from .formulas import atoms_of, bound_by, nodes_of, optimal, quantifier, related, trimmed
from .moods import HYPOTHETICAL, Mood, Role, roles_in
from .outline import Insert
from .sentences import Sentence
from .words import Words

MAX_INSERTS = 60  # in one sentence; more are the cells of a table
_WAYS = ({"<", "<="}, {">", ">="}, {"=="})
_BECAUSE = re.compile(r"(?i)\b(?:since|because|as|using|by|from|use|substitut\w+|recall\w*|setting|letting)\b[^$]*$")

Links = Mapping[int, Sequence[Link]]  # those of each display, by the display's identity


@dataclass(frozen=True, eq=False)
class Clause:
    atom: Atom
    mood: Mood
    insert: Insert
    sentence: Sentence
    role: Role
    link: Link | None = None
    in_words: bool = False
    ends: tuple[Link, Link] | None = None  # the first and last links of a chain, if it is what the whole chain shows

    @property
    def is_first(self) -> bool:
        return self.link is not None and self.link.is_first


class Reading(NamedTuple):
    sentence: Sentence = Sentence("", [])
    clauses: Sequence[Clause] = ()
    cites: Sequence[str] = ()  # the labels that it relies on
    ending: Mood = Mood.CLAIM


def read_sentence(sentence: Sentence, links: Links, base: Mood) -> Reading:
    inserts = sentence.inserts
    if inserts[MAX_INSERTS:] and not any(insert.display for insert in inserts):
        return Reading(sentence)
    nodes = [() if insert.labels or links.get(id(insert.display)) else nodes_of(insert.tokens) for insert in inserts]
    atoms = [atoms_of(formula) if formula else [] for formula in nodes]
    roles, is_conditional, ending = roles_in(
        sentence, [bool(it.display or own) for it, own in zip(inserts, atoms)], base
    )
    clauses: list[Clause] = []
    for insert, role, own in zip(inserts, roles, atoms):
        if displayed := links.get(id(insert.display)):
            clauses += _displayed(displayed, Clause(Atom(UNREAD, ()), role.mood, insert, sentence, role))
        else:
            clauses += [Clause(atom, _inline_mood(atom, role), insert, sentence, role) for atom in own]
    for index, atom, mood in Words(sentence, roles, nodes, atoms).said():
        clauses.append(Clause(atom, mood, inserts[index], sentence, roles[index], in_words=True))
    cited = [(label, role) for insert, role in zip(inserts, roles) for label in insert.labels]
    if is_conditional and inserts and not any(role.mood in HYPOTHETICAL for _, role in cited):
        mood = Mood.SUPPOSE if re.search(r"\b(?:suppose|assume)", sentence.text) else Mood.IF
        clauses.append(Clause(Atom(UNREAD, ()), mood, inserts[0], sentence, Role(mood, "", False, True), in_words=True))
    cites = [label for label, role in cited if role.mood not in (Mood.GOAL, Mood.VOID)]
    return Reading(sentence, _with_conditions(sorted(clauses, key=lambda clause: clause.insert.place)), cites, ending)


def _inline_mood(atom: Atom, role: Role) -> Mood:
    if atom.defines and role.mood not in HYPOTHETICAL:
        return Mood.WHERE
    if role.mood == Mood.FOR and atom.sign == "==" and atom.is_numeric:
        return Mood.IF
    if role.mood in (Mood.CLAIM, Mood.REASON) and not role.is_cued:
        return Mood.MENTION
    return role.mood


def _displayed(links: Sequence[Link], blank: Clause) -> Iterator[Clause]:
    first = {id(link.chain): _atom_of(link) for link in reversed(links)}
    if blank.mood == Mood.GOAL and len(links) > len(first) + 1:  # so long a chain is the proof of the goal
        blank = replace(blank, role=blank.role._replace(mood=Mood.CLAIM))
    chains: dict[int, list[Clause]] = {}
    for link in links:
        atom = _atom_of(link)
        mood = Mood.REASON if link.is_reason else _link_mood(link, atom, first[id(link.chain)], blank.role)
        chains.setdefault(id(link.chain), []).append(clause := replace(blank, atom=atom, mood=mood, link=link))
        yield clause
        if clause.mood not in (Mood.GOAL, Mood.VOID) and atom.sign == "==" and (best := optimal(atom.left, atom.right)):
            yield from (replace(blank, atom=it.under(atom.every, atom.ranges), mood=Mood.LET) for it in best[1:])
    for chain in chains.values():
        yield from _end_to_end(chain)
    for tokens in _reasons_in_words(blank.insert.tokens):
        if not any(tokens[0].start <= link.sign.start <= tokens[-1].end for link in links):
            for atom in atoms_of(nodes_of(tokens)):
                yield replace(blank, atom=atom, mood=Mood.REASON, insert=Insert(tokens, blank.insert.place))


def _end_to_end(chain: Sequence[Clause]) -> Iterator[Clause]:
    """What a chain shows of its first and last sides, whatever is between them."""
    first, last = chain[0], chain[-1]
    signs = {clause.atom.sign for clause in chain} - {"=="} or {"=="}
    is_joined = all(key(one.atom.right) == key(other.atom.left) for one, other in pairwise(chain))
    is_claimed = all(clause.mood == Mood.CLAIM or clause is first and first.atom.head for clause in chain)
    if chain[1:] and is_joined and is_claimed and any(signs <= way for way in _WAYS) and first.link and last.link:
        atom = replace(last.atom, sign=min(signs), left=first.atom.left)
        yield replace(last, atom=atom, link=None, ends=(first.link, last.link))


def _atom_of(link: Link) -> Atom:
    atom = related(link.left, link.sign, link.right)
    if link.skipped and link.skipped != link.sign.note or link.chain.doubt:
        return Atom(UNREAD, link.left, [link.sign, *link.right])
    for group in link.chain.conditions:
        every, ranges = quantifier(trimmed([node for node in group if node.kind != "FOR"]))
        if group[0].text in ("if", "when") and not ranges:  # "if t is a good round"
            return Atom(UNREAD, link.left, [link.sign, *link.right])
        is_general = group[0].text not in ("if", "when", "where", "with")
        atom = atom.under(every if is_general else frozenset(), ranges)
    return atom


def _link_mood(link: Link, atom: Atom, first: Atom, role: Role) -> Mood:
    """Whatever the words make of the first link of a chain, the later ones may only work out its right side."""
    mood = Mood.CLAIM if role.mood == Mood.REASON else role.mood
    if atom.defines:
        return Mood.LET if mood == Mood.LET else Mood.WHERE
    if mood in (Mood.LET, Mood.WHERE) and not (first.head or role.is_cued and first.sign != "=="):
        return Mood.CLAIM  # as in "taking logarithms" and "where we used"
    if mood == Mood.FOR:
        return Mood.CLAIM
    works_out = bool(first.head) and mood in HYPOTHETICAL or not atom.letters - {"pi"} and mood != Mood.VOID
    works_out |= mood == Mood.GOAL and atom.sign == "==" and first.sign != "=="
    return Mood.CLAIM if works_out and not link.is_first else mood


def _reasons_in_words(tokens: Sequence[Token]) -> Iterator[Sequence[Token]]:
    r"""The formulas of \text{since $x > 0$}, in a display."""
    dollars = [index for index, token in enumerate(tokens) if token.text == "$"]
    is_reason, last = False, 0
    for opener, closer in zip(dollars[::2], dollars[1::2]):
        words = spell(tokens[last:opener]).rpartition("{")[2]
        is_reason = bool(_BECAUSE.search(words)) or is_reason and words in ("and", ",")
        if is_reason and closer > opener + 1 and not re.search(r"\b(?:for|if|when|with)\b", words):
            yield tokens[opener + 1 : closer]
        last = closer + 1


def _with_conditions(clauses: Sequence[Clause]) -> list[Clause]:
    """A "for all" binds whatever has its letters. An "if" that follows restricts what is straight before it."""
    quantifiers = [clause.atom for clause in clauses if clause.mood == Mood.FOR]
    if not quantifiers and not any(clause.mood == Mood.IF and clause.role.follows for clause in clauses):
        return list(clauses)
    clauses = [_as_meant(clause, clauses) for clause in clauses]
    result = []
    for place, clause in enumerate(clauses):
        if clause.mood not in (Mood.FOR, Mood.IF):
            trailing = _trailing(clauses[place + 1 :])
            leading = [it for it in clauses if it.mood == Mood.FOR and not it.role.follows]
            quantifiers = [it.atom for it in (*leading, *trailing) if it.mood == Mood.FOR and _may_bind(it, clause)]
            atom = _bound(clause.atom, quantifiers)
            guards = [it.atom for it in trailing if it.mood == Mood.IF and it.atom.sign != NAMED]
            clause = replace(clause, atom=atom.under(frozenset(), guards))
        result.append(clause)
    return result


def _as_meant(clause: Clause, sentence: Sequence[Clause]) -> Clause:
    """After a definition, "for" says what a symbol of its right side is, unless the left side has that too."""
    if clause.mood != Mood.FOR or not clause.role.follows:
        return clause
    others = [it for it in sentence if it.mood not in (Mood.FOR, Mood.IF) and clause.atom.subject in it.atom.symbols]
    is_defined = others and all(it.atom.head and it.mood in (Mood.LET, Mood.WHERE) for it in others)
    on_the_left = {node.text for it in others for node in descend(it.atom.left)}
    return replace(clause, mood=Mood.WHERE) if is_defined and clause.atom.subject not in on_the_left else clause


def _may_bind(quantifier: Clause, clause: Clause) -> bool:
    """In "for any delta, let c = ln(1/delta)", c is defined for that one delta. So is a hypothesis made for it."""
    atom, subject = clause.atom, quantifier.atom.subject
    if atom.head and clause.mood in (Mood.LET, Mood.WHERE):
        return not subject or any(node.text == subject for node in descend(atom.left))
    if clause.mood not in HYPOTHETICAL or quantifier.role.follows or quantifier.role.is_inner or not subject:
        return True
    return any(node.text == subject for name in atom.names for node in descend(name.children))


def _trailing(later: Sequence[Clause]) -> list[Clause]:
    """The first run of conditions among these."""
    found: list[Clause] = []
    for clause in later:
        if clause.mood in (Mood.FOR, Mood.IF) and clause.role.follows:
            found.append(clause)
        elif found:
            break
    return found


def _bound(atom: Atom, quantifiers: Sequence[Atom]) -> Atom:
    running = {node.text for name in atom.names for node in descend(name.children)}
    bearing = [other for other in quantifiers if other.subject in atom.symbols | running or not other.subject]
    ranges = [other for other in bearing if other.sign != NAMED and (other.letters & atom.letters or not other.letters)]
    return atom.under(bound_by(bearing), ranges)
