"""Decorated symbols and opaque terms, and the names that they go by."""

import re
import unicodedata
import zlib
from collections.abc import Sequence

from .nodes import Node, at, descend
from .vocabulary import ACCENTS, AVERAGES, GREEK, GREEK_NAMES, MARKS, font, standard

LONGEST_NAME = 28
_IN_NAMES = {"+": "p", "-": "m", ",": "_", "*": "star", ">": "gt", ">=": "ge", "<": "lt", "<=": "le", "==": "eq"}
LAYOUT = frozenset({"ROW", "COLUMN", "QUAD"})


def letter(text: str, place: Node) -> Node:
    """The token for one character outside ASCII, perhaps with combining accents."""
    base, *accents = list(unicodedata.normalize("NFD", text))
    marks = [mark for mark in (font(base), *map(ACCENTS.get, accents)) if mark != ""]
    base = standard(unicodedata.normalize("NFKC", base)[0]) if font(base) else base
    if None not in marks and (base in GREEK or base.isascii() and base.isalpha()):
        name = "_".join([GREEK.get(base, base), *filter(None, marks)])
        return place.become("OPERATOR" if name in AVERAGES else "NAME", name)
    described = unicodedata.name(text[0], f"U+{ord(text[0]):04X}").lower()
    return place.become("BAD", text, note=f"'{text}' ({described}) has no meaning in a formula")


def marked(symbol: Node, mark: str) -> Node:
    """The symbol with one more decoration, which goes before any subscript."""
    stem, *parts = symbol.text.split("_")
    place = next((index for index, part in enumerate(parts) if part not in MARKS), len(parts))
    return symbol._replace(text="_".join([stem, *parts[:place], mark, *parts[place:]]))


def attach(tokens: list[Node], token: Node) -> None:
    """Append a token. A subscript, prime, star or label becomes part of the symbol before it."""
    if token.kind == "TIMES" and at(tokens, len(tokens) - 2).kind == "IN" and tokens[-1].text.endswith("_bb"):
        token = token.become("MARK", "star")  # n ∈ ℕ*
    if token.kind not in ("SUB", "SUP", "MARK"):
        tokens.append(token)
        return
    inside = token.children
    place = len(tokens) - 1 - (token.kind == "SUB" and at(tokens, len(tokens) - 1).kind == "SUP")
    owner = at(tokens, place)
    if owner.kind == "WORD" and (token.kind != "SUP" or _is_label(owner, inside)):
        owner = owner._replace(kind="NAME", note="run")  # in px₁ the subscript may belong to the x alone
    if token.kind != "MARK" and owner.kind == "CLOSE" and [part.kind for part in inside] == ["PLUS"]:
        tokens.insert(place + 1, token.become("POSITIVE_PART", "+"))
    elif token.kind == owner.kind:
        tokens.append(token.refused("two scripts in a row could nest in two ways; add braces"))
    elif owner.kind != "NAME":
        tokens.append(token)
    elif token.kind == "MARK":
        tokens[place] = marked(owner, token.text)._replace(end=token.end)
    elif token.kind == "SUP" and inside and inside[0].kind in ("MARK", "TIMES"):
        attach(tokens, token.become("MARK", inside[0].text.replace("*", "star")))
        if rest := inside[1 + (at(inside, 1).kind == "COMMA") :]:
            attach(tokens, token._replace(children=rest))
    elif token.kind == "SUB" or _is_label(owner, inside):
        scripts = sorted([*owner.children, token], key=lambda script: script.kind)
        tokens[place] = owner._replace(children=scripts, end=token.end)
    else:
        tokens.append(token)


def _is_label(owner: Node, raised: Sequence[Node]) -> bool:
    """Whether a superscript such as (t), + or an upright word names a new variable and is no power."""
    if owner.text == "e" and not owner.children or not raised:
        return False
    if len(raised) == 1:
        return raised[0].kind in ("PLUS", "MINUS", "FUNCTION") or raised[0].note == "upright" and raised[0].text != "e"
    inner = {part.kind for part in raised[1:-1]}
    return (raised[0].text, raised[-1].text) == ("(", ")") and not inner & {"OPEN", "SLASH", "FRACTION"}


def key(nodes: Sequence[Node], enclosed: bool = False) -> str:
    """A spelling that two runs of tokens share just when they print alike, layout apart.

    Outside brackets, the ways to write a product are one. Inside, they may be a cross and a dot product.
    """
    return "".join([_key(node, enclosed) for node in nodes if node.kind not in LAYOUT])


def _key(node: Node, enclosed: bool) -> str:
    if node.kind == "BRACKET":
        return node.text[0] + key(node.children, enclosed=True) + node.text[1]
    if node.note == "plain":  # N_i is spelled as LaTeX spells it
        stem, *parts = node.text.split("_")
        below = ",".join(part for part in parts if part not in MARKS)
        return "_".join([stem, *(part for part in parts if part in MARKS)]) + (f"{{_{{{below}}}}}" if below else "")
    is_variant = node.note == "var" and (enclosed or node.kind != "TIMES")
    return "\\var" * is_variant + node.text + (f"{{{key(node.children, enclosed)}}}" if node.children else "")


def suggest(nodes: Sequence[Node], signed: bool = False) -> str:
    """A readable name: eta_tp1 for a subscript t+1, N_i_of_T for N_i(T). A signed one ends in a digest of the term."""
    name = re.sub(r"[^A-Za-z0-9]+", "_", _spell(nodes)).strip("_")
    name = name if name[:1].isalpha() else f"term_{name}"
    if len(name) <= LONGEST_NAME and not signed:
        return name
    return f"{name[:18].rstrip('_')}_{zlib.crc32(key(nodes).encode()) >> 16:04x}"


def is_spelled_in_full(nodes: Sequence[Node]) -> bool:
    """Whether its name tells an opaque term from all others. f(x, y), f(x/y) and f(x | y) would all be f_of_x_y."""
    inside = [part for node in nodes for part in descend(node.children)]
    plain = ("NAME", "NUMBER", "PLUS", "MINUS", "RELATION", "SUB", "SUP", "FUNCTION")
    return all(part.kind in plain for part in inside) and all(
        node.kind in (*plain, "BRACKET", "OPERATOR") for node in nodes
    )


def _spell(nodes: Sequence[Node]) -> str:
    words = []
    for index, node in enumerate(nodes):
        inner = _spell(node.children)
        if node.kind == "BRACKET":
            word = {"‖‖": "norm", "⟨⟩": "inner", "||": "abs"}.get(node.text, "of" if index else "")
            words.append(f"_{word}_{inner}_")
        elif node.kind in ("SUB", "SUP"):
            words.append(f"_{inner}_" if node.kind == "SUB" else f"_sup_{inner}_")
        elif node.kind not in LAYOUT:
            text = node.text.removesuffix("_bb") if node.kind == "OPERATOR" else node.text
            word = _IN_NAMES.get(text, text) + inner
            words.append(f"_{word}_" if node.kind in ("FUNCTION", "FRACTION", "ROOT", "ARGUMENT", "RELATION") else word)
    return "".join(words)


def letters_in(nodes: Sequence[Node]) -> set[str]:
    """The variables on which a subscript or an opaque term may depend."""
    letters = set[str]()
    for node in descend(nodes):
        if node.kind in ("NAME", "WORD") and node.note != "upright" or node.kind == "REMARK" and len(node.text) == 1:
            letters.add(node.text)
        elif node.kind == "BAD":  # such as a matrix, which is kept as text
            letters |= {*re.sub(r"\\[A-Za-z]+|[^A-Za-z]", "", node.text), *re.findall(r"\\([A-Za-z]+)", node.text)}
    return letters


def label_parts(node: Node) -> tuple[str, list[str]]:
    """The stem of a name, with its accents, and what plain text has run on after it: mu_hat_i_1 is mu_hat, i and 1."""
    if node.kind not in ("NAME", "WORD", "OPERATOR") or node.children or node.note in ("whole", "upright"):
        return node.text, []
    stem, *parts = node.text.split("_")
    if not all(parts):
        return node.text, []
    return "_".join([stem, *(part for part in parts if part in MARKS)]), [part for part in parts if part not in MARKS]


def subscript_letters(node: Node) -> set[str] | None:
    """The letters in a symbol's subscript that could be indices, or None if it has no subscript."""
    if node.kind not in ("NAME", "WORD"):
        return None
    below = [script for script in node.children if script.kind == "SUB"]
    words = letters_in(below) if below else set(label_parts(node)[1])
    if not below and not words:
        return None
    runs = [word for word in words if re.fullmatch("[ijk]+", word)]
    return {word for word in words if word.isalpha() and (len(word) == 1 or word in GREEK_NAMES)}.union(*runs)
