"""Which subscripts are indices. `x_i` is one variable, unless something runs over i or x is a family."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from .nodes import TOUCHING, Node, at, descend, error, levels, split
from .scope import Scope, names_in
from .sums import index_of
from .symbols import key, label_parts, letters_in, subscript_letters, suggest
from .vocabulary import GREEK_NAMES, set_of

_IN_AN_INDEX = set_of("NAME NUMBER PLUS MINUS TIMES COMMA SUB SUP BRACKET")
_MAY_BIND = set_of("BRACKET BINDER ALL BIG_SUM OPERATOR")
_USUAL_INDICES = set_of("i j k n t")


class Subscripts:
    def __init__(self, parts: Sequence[Sequence[Node]], scope: Scope) -> None:
        """The first part is the claim, and the others are lists of conditions."""
        self.scope = scope
        runs = list(levels(parts))
        places = [(run, place) for run in runs for place, node in enumerate(run) if node.kind in _MAY_BIND]
        names = [node for run in runs for node in run if node.kind == "NAME"]
        self.symbols = [node for node in names if node.children or "_" in node.text]  # those with scripts
        self.bound = {index_of(run, place) for run, place in places} - {""}
        self.families = {name[:-2] for name in scope.names if name.endswith("[]")}
        self.families |= {name for name in scope.kinds if scope.has(name, "filtration")}
        self.families |= {name for name, let in scope.lets.items() if let.is_family}
        if scope.lets and not scope.in_paper:  # the x of `let S = sum(i in 1..n, x_i)`, wherever S is used
            used = [scope.lets[node.text].body for node in names if node.text in scope.lets]
            self.families |= {name[:-2] for name in names_in(*used) if name.endswith("[]")}
        self.families |= {
            run[place - 1].text for run, place in places if _is_entry(at(run, place - 1), run[place], scope)
        }
        self.indices = (
            self.bound | scope.parameters | (self._quantified(parts) if self.symbols and parts[1:] else set())
        )
        self.letters = self.indices | scope.names | _outside_subscripts(node for part in parts for node in part)
        # `let eta_t = 1/t` defines eta_1 too.
        self.sequences = {
            name[:-2]: name
            for name, let in scope.lets.items()
            if not let.parameters and re.fullmatch(r".+_[ijkmnst]", name) and name[-1] in let.body.free
        }
        indexed = [self._indexed(node) for node in self.symbols]
        self.families |= {node.text for node in indexed if self.of(node) and self.indices & letters_in(node.children)}

    def _quantified(self, parts: Sequence[Sequence[Node]]) -> set[str]:
        """The letters that conditions run over, as in `a_1 > 0 for a_n > 0 for all n`."""
        forms: dict[str, set[str]] = defaultdict(set)
        for node in (node for part in parts for node in descend(part) if subscript_letters(node) is not None):
            forms[_stem(node)].add(suggest([node]))
        in_claim = _all_letters(parts[0])
        found, waiting = set[str](), set[str]()
        for part in parts[1:]:
            alone = _outside_subscripts(part)
            is_universal = at(part, 0).text == "forall"
            found |= waiting & alone if is_universal else set()
            for node in descend(part):
                if len(forms.get(_stem(node), ())) > 1 or _stem(node) in self.families:
                    waiting |= subscript_letters(node) or set()
        universal = _outside_subscripts(node for part in parts[1:] if at(part, 0).text == "forall" for node in part)
        declared = _outside_subscripts(node for part in parts[1:] for node in part)
        numbered = any(form[-1].isdigit() for names in forms.values() if len(names) > 1 for form in names)
        usual = _USUAL_INDICES if numbered else _USUAL_INDICES & declared
        usual |= {
            node.text
            for part in parts[1:]
            for node, sign, where in zip(part, part[1:], part[2:])
            if sign.kind == "IN" and where.text in ("N", "N_bb", "{}")
        }
        if not parts[0]:
            return found
        if not self.scope.in_paper:
            _refuse_recurrences(parts, self.bound | universal)
        return found | (waiting - in_claim) & (universal | usual) | _equated(parts, forms)

    def spelled_out(self, nodes: Sequence[Node]) -> list[Node]:
        """With the subscripts of plain names such as x_i made tokens, wherever they are indices."""
        result = []
        for node in nodes:
            if node.kind == "NAME":
                indexed = self._indexed(node)
                node = indexed if self._is_wanted(node, indexed) else node
            result.append(node._replace(children=self.spelled_out(node.children)) if node.children else node)
        return result

    def _is_wanted(self, node: Node, indexed: Node) -> bool:
        if node.children or not indexed.children:
            return True
        if node.text in self.scope.names and not self.of(indexed):  # such as the name of an opaque term
            return False
        letters = letters_in(indexed.children)
        if self.indices & letters:
            return True
        is_family = indexed.text in self.families or indexed.text in self.sequences
        return is_family and not self.is_settled(node.text, indexed)

    def is_settled(self, name: str, node: Node) -> bool:
        """Whether x_1 is defined, or is known as a variable beside the family x."""
        names = frozenset() if self.scope.in_paper else self.scope.names
        is_apart = name in names and (f"{node.text}[]" in names or node.text in self.sequences)
        return name in self.scope.lets or is_apart and self.indices.isdisjoint(letters_in(node.children))

    def _indexed(self, node: Node) -> Node:
        """The symbol with each part of its subscript as a token: an index, a number or a label."""
        inside: Sequence[Node]
        if not node.children:
            stem, words = label_parts(node)
            if not words or node.text in self.bound:
                return node
            words = [below] if (below := "_".join(words)) in self.bound else words
            inside = [token for word in words for token in (node.become("COMMA", ","), *self._tokens(word, node))]
            return node.become("NAME", stem, [node.become("SUB", "_", inside[1:])])
        inside = node.children[0].children if node.children[0].kind == "SUB" else ()
        if len(inside) == 1 and inside[0].text in self.bound and inside[0].note == "upright":
            inside = [inside[0]._replace(note="")]
        elif len(inside) == 1 and inside[0].note == "plain" and inside[0].text not in self.bound:
            words = inside[0].text.split("_")
            inside = [token for word in words for token in (node.become("COMMA", ","), *self._tokens(word, node))][1:]
        elif all(part.kind == "NAME" and not part.children for part in inside) and self._is_label(inside):
            inside = [inside[0].become("NAME", key(inside), note="upright")]
        return (
            node._replace(children=[node.children[0]._replace(children=inside), *node.children[1:]]) if inside else node
        )

    def _is_label(self, letters: Sequence[Node]) -> bool:
        """Whether letters side by side spell a word, as in x_{max}, and are no indices, as in a_{ij}."""
        names = {letter.text for letter in letters}
        is_short = len(letters) == 2 and (names & self.indices or names <= _USUAL_INDICES)
        return len(letters) > 1 and all(len(name) == 1 for name in names) and not (is_short or names <= self.letters)

    def _tokens(self, word: str, place: Node) -> list[Node]:
        if word.isdigit():
            return [place.become("NUMBER", word)]
        if len(word) == 1 or word in GREEK_NAMES or word in self.indices:
            return [place.become("NAME", word)]
        has_index = not self.indices.isdisjoint(word)
        if word.isalpha() and set(word) <= self.letters | _USUAL_INDICES - {"n", "t"} and (has_index or len(word) == 2):
            return [place.become("NAME", letter)._replace(gap=TOUCHING) for letter in word]
        mixed = re.fullmatch(r"[0-9]+[a-z]|[a-z][pm]?[0-9]+", word)
        if has_index and (len(word) == 2 or mixed and self.indices & {word[0], word[-1]}):
            raise error(f"'{word}' could be a label or hold an index; write the entry as in x[i, j]", place)
        return [place.become("NAME", word, note="upright")]

    def of(self, node: Node) -> list[list[Node]]:
        """The indices in a subscript, if it can be evaluated: p_{t,i} and p_{ti} both have two."""
        if [script.kind for script in node.children] != ["SUB"] or suggest([node]) in self.scope.lets:
            return []
        inside = node.children[0].children
        if not {part.kind for part in descend(inside)} <= _IN_AN_INDEX or any(
            part.note == "upright" for part in inside
        ):
            return []
        if [part.kind for part in inside] == ["BRACKET"]:  # x_{(i)} is the i-th smallest
            return []
        if all(part.kind == "NAME" for part in inside):
            return [[part] for part in inside]
        return split(inside, {"COMMA"})


def _equated(parts: Sequence[Sequence[Node]], forms: dict[str, set[str]]) -> set[str]:
    """The letters of `x_i = x_j for i = j`, where two symbols must be one entry."""
    clauses = [clause for part in parts[1:] for clause in split(part, {"COMMA", "AND", "FOR"})]
    equated = {node.text for clause in clauses if len(clause) == 3 and clause[1].text == "==" for node in clause[::2]}
    varied = [node for node in descend(parts[0]) if len(forms.get(_stem(node), ())) > 1]
    return equated & _USUAL_INDICES & set[str]().union(*(subscript_letters(node) or () for node in varied))


def _refuse_recurrences(parts: Sequence[Sequence[Node]], running: set[str]) -> None:
    """`a_{n+1} = 2 a_n` says something of a_{n+2} only if it holds for every n."""
    given: dict[tuple[str, str], set[str]] = defaultdict(set)
    for node in (node for part in parts[1:] for node in descend(part)):
        for letter in (subscript_letters(node) or set()) - running:
            given[_stem(node), letter].add(suggest([node]))
    for node in descend(parts[0]):
        for letter in sorted(subscript_letters(node) or ()):
            if len(forms := given[_stem(node), letter]) > 1 and suggest([node]) not in forms:
                raise error(
                    f"the conditions may be for one {letter} or for all; add 'for all {letter}', or bound this", node
                )


def _stem(node: Node) -> str:
    return label_parts(node)[0]


def _is_entry(node: Node, after: Node, scope: Scope) -> bool:
    is_square = after.text == "[]" and after.gap == TOUCHING and node.note == "plain" or after.text == "⁅⁆"
    return node.kind == "NAME" and is_square and node.text not in scope.lets


def _outside_subscripts(nodes: Iterable[Node]) -> set[str]:
    found = set[str]()
    for node in nodes:
        found |= {node.text} if node.kind == "NAME" else _outside_subscripts(node.children)
    return found


def _all_letters(nodes: Sequence[Node]) -> set[str]:
    return letters_in(nodes).union(*(subscript_letters(node) or () for node in descend(nodes)))
