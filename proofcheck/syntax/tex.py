"""LaTeX mathematics, with its macros expanded, to the tokens that plain text gives."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import groupby

from . import commands
from .errors import past_limit
from .macros import END, MAX_EXPANSION, RUNAWAY, Expansion, Macros, Stream, Token, scan, spell
from .nodes import SET_APART, SPACED, TOUCHING, Node, at
from .plain import unusual
from .symbols import LAYOUT, attach, key, marked
from .vocabulary import FUNCTION_NAMES, GREEK_NAMES, SIGNS, WORDS, script, standard

_OUTSIDE_A_SUM = {"", "RELATION", "VAGUE", "PLUS", "OPEN", "CLOSE", "COMMA", "PERIOD", "FOR", "AND", *LAYOUT}


def tokenize(tokens: Sequence[Token], typed: bool) -> list[Node]:
    """`typed` text may mix in the words and functions of plain text, which a paper's displays do not."""
    tokens = _standardize(tokens)
    letters = {
        letter for token in tokens if token.text.isalpha() and not _is_wordy(token.text) for letter in token.text
    }
    prose = typed and any(token.text in ("$", "\\(") for token in tokens)
    return _Lexer(tokens, typed, letters, prose).run()


def tokenize_typed(text: str, macros: Macros | None, offset: int) -> list[Node]:
    return tokenize(list(Expansion(scan(text, offset), macros or Macros())), typed=True)


def _standardize(tokens: Sequence[Token]) -> list[Token]:
    """Replace look-alikes, and write runs of raised or lowered characters as scripts."""
    result: list[Token] = []
    for mark, group in groupby(tokens, lambda token: "" if token.text.isascii() else script(token.text[0])):
        run = list(group)
        if mark:
            text = f"{mark}{{{''.join(map(standard, unicodedata.normalize('NFKC', spell(run))))}}}"
            result += [Token(token.text, run[0].start, run[-1].end) for token in scan(text)]
        else:
            result += [t if t.text.isascii() else t._replace(text="".join(map(standard, t.text))) for t in run]
    return result


def _is_wordy(run: str) -> bool:
    is_known = run in GREEK_NAMES or run in FUNCTION_NAMES or run in WORDS or run in ("sum", "int", "eps", "lam")
    return is_known or len(run) > 3 and run.isalpha() and run[1:].islower()


class _Lexer:
    def __init__(self, tokens: Sequence[Token], typed: bool, letters: set[str], prose: bool = False) -> None:
        self.stream, self.typed, self.letters = Stream(tokens), typed, letters
        self.prose = prose  # outside the dollars of a sentence
        self.in_text = False  # inside \text
        self.one_formula = False  # in multline, where every row continues the last
        self.out: list[Node] = []
        self.gap = TOUCHING

    def run(self) -> list[Node]:
        while (token := self.stream.take()) is not END:
            text, place = token.text, Node("", token.text, token.start, token.end, gap=self.gap)
            if text == " " or text[0] == "%":
                self.gap = max(self.gap, SPACED)
            elif text in ("$", "\\(", "\\)", "\\[", "\\]"):
                self._switch_mode(text)
            elif text in commands.SPACES:
                self.gap = SET_APART
            elif text[0] == "\\":
                self._command(place)
            elif text.isascii() and text.isalpha():
                self._letters(place)
            elif self.in_text and self.prose and text.isdigit():
                self._emit(place.become("REMARK", text))
            elif text[0] in "0123456789" and text.isascii() or self._starts_decimal(text):
                self._number(place)
            else:
                self._character(place)
        return self._stacked()

    def _emit(self, *nodes: Node) -> None:
        for node in nodes:
            attach(self.out, node)
        self.gap = TOUCHING

    @property
    def _last(self) -> Node:
        return at(self.out, len(self.out) - 1)

    def _inner(self, tokens: Sequence[Token]) -> list[Node]:
        return _Lexer(tokens, False, self.letters).run()

    def _switch_mode(self, text: str) -> None:
        if text == "$" and self.stream.peek().text == "$":
            self.stream.take()
        opens = self.prose if text == "$" else text in ("\\(", "\\[")
        if opens and self.prose and self._last.kind in ("NAME", "NUMBER", "CLOSE", "SUP", "FRACTION", "ROOT"):
            self._emit(self._last.become("QUAD", " "))  # $a$ $b$ is two formulas, and no product
        self.prose, self.gap = not opens, SPACED

    def _letters(self, place: Node) -> None:
        run = place.text
        spaced = place.gap != TOUCHING or self._last.kind in ("", "COMMA", "OPEN")
        unseen = not self.letters >= set(run)  # some letter of it is no variable elsewhere
        as_word = self.prose or self.typed and (len(run) > 2 or spaced and unseen)
        if self.typed and run in ("sum", "integral", "all") and self.stream.peek().text == "(":
            self._emit(place.become("ALL" if run == "all" else "BINDER", run))
        elif as_word and (meaning := WORDS.get(run.lower() if self.in_text else run)):
            outside = "outside" * (meaning[0] == "FOR" and not self.in_text)  # so it is no word of a remark
            self._emit(place.become(meaning[0], meaning[1], note=meaning[2] or outside))
        elif self.in_text and self.prose:
            self._emit(place.become("REMARK", run))
        elif run in FUNCTION_NAMES and self._opens_arguments(run) and (run[2:] or unseen):
            self._emit(place.become("FUNCTION", FUNCTION_NAMES[run]))
        elif self.typed and len(run) > 2 and (run in GREEK_NAMES or run in ("eps", "lam")):
            self._emit(place.become("NAME", run))
        elif _is_wordy(run) and unseen and (self.typed or run[2:] or run == "ln") or run[2:] and run in FUNCTION_NAMES:
            advice = f"\\{run}" if run in GREEK_NAMES or run in FUNCTION_NAMES or run == "sum" else f"\\mathrm{{{run}}}"
            self._emit(place.refused(f"in LaTeX '{run}' is a product of letters; write {advice} or {'*'.join(run)}"))
        else:
            for index, letter in enumerate(run):
                start = min(place.start + index, place.end - 1)
                self._emit(Node("NAME", letter, start, start + 1, gap=self.gap))

    def _opens_arguments(self, function: str) -> bool:
        return self.stream.peek().text in (("(", "{", "\\{") if function in ("min", "max") else ("(",))

    def _starts_decimal(self, text: str) -> bool:
        after_operand = self._last.kind in ("NAME", "NUMBER", "CLOSE", "SUP", "REMARK", "FRACTION", "ROOT")
        return text == "." and self.stream.peek().text.isdigit() and not after_operand

    def _number(self, place: Node) -> None:
        """Digits, with a decimal point, thousands set apart, or an exponent that cannot be a multiple of e."""
        ahead = [self.stream.peek(index) for index in range(24)]
        text = place.text + "".join([token.text or "\n" for token in ahead])
        match = commands.NUMBER.match(text)
        length, end = match.end() if match else len(place.text), place.end
        taken = len(place.text)
        while taken < length:
            token = self.stream.take()
            taken, end = taken + len(token.text), token.end
        number = place.become("NUMBER", re.sub(r"\\,|\{,\}", "", text[:length]))._replace(end=end)
        if taken > length or match and match["comma"]:
            number = number.refused("write decimals with a point, and thousands with no comma")
        elif self.typed and (power := re.match(r"e[-+]?[0-9]+", text[length:])):
            number = number.refused(
                f"{number.text}{power[0]} is a power of ten or a multiple of e; write 10^{{...}} or *"
            )
        self._emit(number)

    def _character(self, place: Node) -> None:
        text = place.text
        if text in ("^", "_"):
            self._script(place)
        elif text == "{":
            self._group(place, self.stream.until("}", Token(text, place.start, place.end)))
        elif text == "&":
            self._emit(place.become("COLUMN", "&"))
        elif self.in_text and self.prose and text not in "()[],.":
            self._emit(place.become("REMARK", text))
        else:
            # TeX prints n!=1 as a factorial, and only a typist's x != 1 is an inequality.
            joins = text != "!" or self.typed and place.gap != TOUCHING
            while joins and text + self.stream.peek().text in SIGNS and self.stream.peek() is not END:
                token = self.stream.take()
                text, place = text + token.text, place._replace(end=token.end)
            self._emit(self._sign(text, place) if text in SIGNS else unusual(text, place))

    def _sign(self, text: str, place: Node) -> Node:
        kind, standard_text, note = SIGNS[text]
        return place.become(kind, standard_text, note=note)

    def _argument(self, command: Node, last: bool = True) -> Node:
        """One token or group, as TeX takes it."""
        first = self.stream.upcoming()
        tokens = self.stream.argument()
        if first.text != "{":
            for _ in range(commands.ARGUMENTS.get(first.text, 0)):
                tokens += [first._replace(text="{"), *self.stream.argument(), first._replace(text="}")]
        place = command._replace(end=max(command.end, tokens[-1].end + (first.text == "{"))) if tokens else command
        following = self.stream.peek().text + self.stream.peek(1).text
        if first.text != "{" and (not tokens or SIGNS.get(first.text, ("",))[0] == "RELATION"):
            reason = f"'{command.text}' lacks an argument"
        elif last and first.text.isdigit() and re.match(r"\.?[0-9]", following):
            reason = f"TeX gives '{command.text}' only the digit {tokens[0].text}; put the whole number in braces"
        elif first.text in ("(", "\\left") or first.text == "-" and re.match(r"[\w\\]", following):
            reason = f"TeX gives '{command.text}' only the '{first.text}'; use braces"
        else:
            return place.become("ARGUMENT", "", self._inner(tokens))
        if not first.text.isdigit():
            self.stream.put_back(tokens)
        return place.become("ARGUMENT", "", [place.refused(reason)], reason)

    def _script(self, place: Node) -> None:
        if place.text == "_" and self.stream.upcoming().text == "{" and _is_wordy(self.stream.peek(1).text):
            word = self.stream.peek(1)  # a label such as x_{min}
            self.stream.rest[-2:-1] = [word._replace(text=letter) for letter in reversed(word.text)]
        argument = self._argument(place)
        if argument.note:
            self._emit(*argument.children)
        elif argument.children:
            self._emit(argument._replace(kind="SUP" if place.text == "^" else "SUB", text=place.text))

    def _group(self, place: Node, tokens: list[Token]) -> None:
        """Bare braces print as nothing. Refuse them where reading them as brackets would give something else."""
        if tokens and tokens[0].text in commands.SWITCHES:  # {\rm e} is \mathrm{e}
            command, rest = tokens[0], tokens[1 + (spell(tokens[1:2]) == "") :]
            braces = [command._replace(text=text) for text in (commands.SWITCHES[command.text], "{", "}")]
            tokens = [*braces[:2], *rest, braces[2]]
        inside = self._inner(tokens)
        close = Node("CLOSE", "}", tokens[-1].end, tokens[-1].end + 1) if tokens else place
        following = self.stream.peek(self.stream.peek().text == " ").text
        outer = [node.kind for node in _outermost(inside)]
        scripted = following in ("^", "!") and len(outer) > 1
        is_argument = self._last.kind == "FUNCTION" and (outer[:1] == ["MINUS"] or "COMMA" in outer)
        if (
            self._last.kind == "IN"
            and {"COMMA", "DOTS"} & set(outer)
            or scripted
            and outer[1:] == ["SUP"]
            or is_argument
        ):
            inside = [place.become("OPEN", "{"), *inside, close]
        elif scripted and outer[0] != "FUNCTION" or self._hides_scope(outer, following):
            reason = "braces print as nothing, so they may or may not be meant as brackets; write ( )"
            inside = [place._replace(end=close.end).become("BAD", "{}", inside, reason)]
        if inside:
            self._emit(inside[0]._replace(gap=place.gap), *inside[1:])

    def _hides_scope(self, outer: list[str], following: str) -> bool:
        after = SIGNS.get(following, ("NAME",))[0]
        ends = following in commands.ENDINGS or after in _OUTSIDE_A_SUM - {"OPEN"} or after == "MINUS"
        if {"PLUS", "MINUS"} & set(outer[1:]) and "RELATION" not in outer:
            return self._last.kind not in _OUTSIDE_A_SUM - {"CLOSE"} or not ends
        before = next((node.kind for node in reversed(self.out[-3:]) if node.kind not in ("SUB", "SUP")), "")
        if before != "FUNCTION":
            return before == "SLASH" and not {"TIMES", "SLASH"}.isdisjoint(outer)
        if outer[:1] in (["NAME"], ["NUMBER"]) and (
            following.isalnum() and following not in WORDS or following[1:] in GREEK_NAMES
        ):
            return True
        argument = outer[outer[:1] == ["FUNCTION"] :]
        return len(argument) > 1 and not set(argument) <= {"NAME", "NUMBER", "SUP", "BANG", "SLASH", "BAR"}

    def _stacked(self) -> list[Node]:
        """Apply \\over and \\choose, which take the whole of their group."""
        for index, node in enumerate(self.out):
            if node.kind == "OVER":
                halves = [node.become("ARGUMENT", "", half) for half in (self.out[:index], self.out[index + 1 :])]
                whole = node._replace(start=self.out[0].start, end=self.out[-1].end)
                return [whole.become(*commands.STACKED[node.text], halves)]
        return self.out

    def _command(self, place: Node) -> None:
        name = place.text
        if name in SIGNS:
            self._emit(self._sign(name, place))
        elif name in commands.SIZES:
            self._delimiter(place)
        elif name in commands.DROPPED:
            if commands.DROPPED[name]:
                self.stream.accept("*")
                self.stream.optional()
            for _ in range(commands.DROPPED[name]):
                self.stream.argument()
            if name in commands.LEAVES:
                self._emit(place.become(commands.LEAVES[name], " "))
        elif name in commands.TRANSPARENT:
            for _ in range(commands.TRANSPARENT[name]):
                self.stream.argument()
            inside = self.stream.argument()
            braces = [Token(brace, place.start, place.end) for brace in "{}" if spell(inside[:1]) in commands.SWITCHES]
            self.stream.put_back([*braces[:1], *inside, *braces[1:]])
        elif name == "\\\\":
            if self.stream.peek().text == "*":
                self.stream.take()
            if self.stream.peek().text == "[" and any(unit in spell(self.stream.rest[-7:]) for unit in commands.UNITS):
                self.stream.optional()
            self._emit(place.become("ROW", "\\\\", note="one formula" * self.one_formula))
        elif name in ("\\eqno", "\\leqno"):
            self.stream.rest.clear()
        elif name in ("\\begin", "\\end"):
            self._environment(place)
        else:
            self._emit(*self._construct(place))

    def _construct(self, place: Node) -> Sequence[Node]:
        name = place.text
        if name in ("\\over", "\\choose"):
            return [place.become("OVER", name)]
        if name in commands.STACKED:
            halves = [self._argument(place, last=False), self._argument(place)]
            return [place._replace(end=halves[1].end).become(*commands.STACKED[name], halves)]
        if name == "\\sqrt":
            degree = self._inner(self.stream.optional() or [Token("2", place.start, place.end)])
            body = self._argument(place)
            return [body.become("ROOT", "sqrt", [place.become("ARGUMENT", "", degree), body])]
        if name in commands.DECORATIONS:
            return [self._decorated(place)]
        if name in commands.UPRIGHT or name in commands.TEXT:
            return self._upright(place)
        if name in ("\\underbrace", "\\overbrace", "\\underbracket", "\\overbracket"):
            return self._braced_off(place)
        if name in ("\\stackrel", "\\overset", "\\underset"):
            return self._annotated(place)
        if name == "\\not":
            negated = spell(self.stream.argument())
            return [self._sign("!=", place) if negated == "=" else self._sign("\\nleq", place)]
        return [_symbol(place)]

    def _delimiter(self, place: Node) -> None:
        """Sizes are dropped, but \\left and \\right say which way a bar faces."""
        sign = SIGNS.get(self.stream.upcoming().text, ("", ""))
        side = commands.SIZES[place.text]
        if sign[0] == "PERIOD":
            self.stream.take()
        elif sign[1] == "{" and not self.out and "\\begin" in (self.stream.peek(1).text, self.stream.peek(2).text):
            self.stream.take()  # a tall brace beside several rows
        elif side and (sign[0] == "BAR" or sign[1] in ("<", ">")):
            text = {"<": "⟨", ">": "⟩"}.get(sign[1], sign[1])
            self._emit(place._replace(end=self.stream.take().end).become(side, text))

    def _environment(self, place: Node) -> None:
        name = spell(self.stream.argument()).rstrip("*")
        self.one_formula |= name.startswith("multline")
        stands_alone = name.endswith("cases") and not self.out
        if place.text == "\\end" or name in commands.DISPLAYS or name in commands.ALIGNMENTS or stands_alone:
            if place.text == "\\begin":
                if spell(self.stream.rest[-3:]) in ("]t[", "]b[", "]c["):
                    self.stream.optional()
                if name in commands.WITH_COLUMNS:
                    self.stream.argument()
            return
        depth, inside = 1, []
        while depth and (token := self.stream.take()) is not END:
            depth += (token.text == "\\begin") - (token.text == "\\end")
            inside.append(token)
        place = place._replace(end=max(token.end + 1 for token in [token, *self.stream.argument()]))
        self._emit(place.become("BAD", spell(inside), note=f"the environment '{name}' is not read"))

    def _decorated(self, place: Node) -> Node:
        argument, mark = self._argument(place), commands.DECORATIONS[place.text]
        inside = argument.children
        if mark in ("bb", "bf") and key(inside) == "1":
            return argument.become("NAME", "indicator")
        if len(inside) == 1 and inside[0].kind in ("NAME", "OPERATOR"):
            symbol = marked(inside[0], mark)._replace(start=argument.start, end=argument.end, gap=place.gap)
            return symbol._replace(kind="OPERATOR") if symbol.text in commands.AVERAGES else symbol
        if key(inside).isalpha() and key(inside).isascii():
            return argument.become("NAME", f"{key(inside)}_{mark}")
        return argument.become("BAD", place.text, inside, f"'{place.text}' is read only on a single symbol")

    def _upright(self, place: Node) -> list[Node]:
        """A function, a name of several letters, or words."""
        self.stream.accept("*")
        tokens = self.stream.argument()
        place = place._replace(end=max(place.end, tokens[-1].end + 1)) if tokens else place
        word = "".join([token.text for token in tokens if token.text != "\\,"]).replace("\\_", "_")
        is_name = re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", word) and "_" not in [token.text for token in tokens]
        if is_name and place.text == "\\mathit":
            return [place.become("NAME", word, note="whole")]
        if word in FUNCTION_NAMES or word in ("h", "gamma") and place.text == "\\operatorname":
            return [place.become("FUNCTION", FUNCTION_NAMES.get(word, word))]
        if is_name and word not in WORDS:
            return [
                place.become(
                    "OPERATOR" if place.text == "\\operatorname" and word != "e" else "NAME", word, note="upright"
                )
            ]
        lexer = _Lexer(tokens, False, self.letters, prose=place.text in commands.TEXT or word.strip() in WORDS)
        lexer.in_text, lexer.gap = lexer.prose, SPACED
        inside = lexer.run()
        if place.text == "\\operatorname" and [node.kind for node in inside] != ["FUNCTION"]:
            return [place.become("OPERATOR", key(inside))]
        return inside

    def _braced_off(self, place: Node) -> Sequence[Node]:
        tokens = self.stream.argument()
        while self.stream.accept("_") or self.stream.accept("^"):
            self._argument(place)
        self._group(place, tokens)
        return []

    def _annotated(self, place: Node) -> Sequence[Node]:
        note, base = self._argument(place), self._argument(place).children
        kinds = [node.kind for node in base]
        if kinds == ["RELATION"] and not self.typed and key(note.children).lower().strip(".") in commands.NO_CLAIM:
            return [base[0].become("VAGUE", base[0].text, note="the sign is marked as a definition or a question")]
        if kinds in (["FUNCTION"], ["OPERATOR"], ["BIG_SUM"]) and place.text == "\\underset":
            return [*base, note._replace(kind="SUB", text="_")]
        if kinds == ["NAME"] and len(note.children) == 1 and note.children[0].kind in ("BAD", "VAGUE", "TIMES", "MARK"):
            return [place.become("BAD", place.text, [note, *base], "this may be an accent or a remark")]
        return base


def _symbol(place: Node) -> Node:
    name = place.text[1:]
    if name in GREEK_NAMES or name == "varpi":
        return place.become("NAME", name)
    if name.startswith("var") and name[3:] in GREEK_NAMES:  # a paper may use both phis, but has just one epsilon
        return place.become("NAME", name[3:], note="" if name == "varepsilon" else "var")
    if name in FUNCTION_NAMES and name not in ("abs", "floor", "ceil", "kl"):
        return place.become("FUNCTION", FUNCTION_NAMES[name])
    if place.text in commands.OPERATORS:
        return place.become("OPERATOR", name)
    if name in ("because", "therefore"):
        return place.become("REMARK", name)
    if place.text == RUNAWAY:
        return place.refused(past_limit("the number of tokens that this macro makes", MAX_EXPANSION))
    return place.refused(f"the macro {place.text} is not defined, or is not read")


def _outermost(nodes: Sequence[Node]) -> list[Node]:
    """The tokens outside brackets, with each bracket standing as its opener."""
    depth, outer = 0, []
    for node in nodes:
        if not depth and node.kind not in LAYOUT:
            outer.append(node)
        depth += (node.kind == "OPEN") - (node.kind == "CLOSE")
    return outer
