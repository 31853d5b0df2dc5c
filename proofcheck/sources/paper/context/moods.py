"""What each formula of a sentence is doing there: whether it is supposed, defined, asserted, or only aimed at."""

import re
from enum import Enum, auto
from typing import NamedTuple

from .sentences import Sentence


class Mood(Enum):
    LET = auto()  # brings in a symbol, anew
    SUPPOSE = auto()  # says more of one
    WHERE = auto()  # explains a symbol of the formula before it
    IF = auto()
    FOR = auto()
    CLAIM = auto()
    REASON = auto()  # a claim that is given in support of another
    GOAL = auto()
    VOID = auto()  # denied, doubted, or one of several alternatives
    MENTION = auto()  # no word tells


HYPOTHETICAL = frozenset({Mood.LET, Mood.SUPPOSE, Mood.WHERE, Mood.IF, Mood.FOR})

# The first of these that fits at a place counts.
_CUES = {
    "chance": r"with (?:high |overwhelming )?probability|whp|wp",
    "not": r"not(?! only| depend| hard| difficult)|never|cannot|can't|no longer|solv(?:e|ing)|instead of|rather than"
    r"|(?:even|maximi[sz]ed|maximal|largest|tight) (?:if|when)|(?:al)?though|unless|until|there (?:is|are|exists?) no",
    "void": r"if and only if|iff|only (?:if|when)|whether|either|neither|nor|would|ideally|tempting|conjectur\w+"
    r"|(?:might|may|could) (?:hope|think|guess|expect)|guess\w*|contradict(?:s|ing)|violat\w+"
    r"|(?:wrong|incorrect|erroneous)ly(?! is| are)|is false|by convention|convention that|equality (?:holds )?(?:if"
    r"|when|for)",
    "shown": r"(?:have|has|had|just|already|thus|we) (?:shown|showed|proved|proven|established|seen|verified)"
    r"|(?:can|may|easy to|easily|hard to|difficult to|straightforward to|be) (?:\w+ly )?(?:shown?|see|seen|check(?:ed)?"
    r"|verif(?:y|ied)|proved?)|(?:this|which|that) (?:shows|proves|establishes)",
    "goal": r"suffic(?:es|ient to)|enough (?:to|that)|remains to|(?:to|will|shall|must|now|first|next|we|us|'s) "
    r"(?:\w+ly )?(?:show|prove|establish|verify|check|argue|demonstrate|ensure|guarantee)|(?:show|prove|verify) that"
    r"|(?:theorem|lemma|proposition|result|section) (?:shows|states|says)(?<!@ shows)"
    r"|we claim|claim(?: that| is|:)|want|wish|would like|goal|aim|needs?|needed|requires?|required|in order"
    r"|^to (?:get|obtain|have|achieve|make|find)|to achieve|reduces to|amounts to|boils down|left to|seek"
    r"|look(?:ing)? for"
    r"|desired|(?:show|prov)ing",
    "same": r"equivalent(?:ly)?|ie|that is|in other words|namely",
    "exists": r"there (?:exists?|is|are|must be)|for some",
    "such": r"such that|st|satisfying|for which|in which|subject to",
    "suppose": r"suppose|assumes?|assumed (?:that|to)|(?:the|by|our) (?:assumption|hypothesis) (?:is )?that|wlog"
    r"|without loss of generality",
    "let": r"let(?! us|'s)|fix|define[sd]?|denote[sd]?|consider|introduc(?:e|ing)|pick|choose|chosen|put|take|select"
    r"|(?<!the )(?<!a )set(?! of)|write(?= \$)|given by|update[sd]?(?: rule)?|updating|initiali[sz]e[sd]?",
    "letting": r"letting|fixing|defining|denoting|picking|choosing|putting|taking|setting|writing(?= \$)|given|choice"
    r"|denoted",
    "if": r"if|when|whenever|provided|assuming|supposing|as (?:long|soon) as|in case|case(?= \$| \w{1,3}[:.)] | where)"
    r"|substituting|plugging|under the (?:condition|assumption)|on the event",
    "for": r"(?:at|in|on) (?:each|every|any|all)(?= (?:[\w-]+ ){0,2}\$)"
    r"|for(?= (?:all|any|each|every|almost)\b| (?:(?!that )[\w-]+ ){0,3}\$)(?! (?:the|this|that|example"
    r"|instance)\b)",
    "where": r"where|here",
    "with": r"with(?! respect| equality)",
    "reason": r"since|because|as(?= \$)|using|use[sd]?|by|from|due to|thanks to|the fact|recall(?:ing)?|noting"
    r"|observing|applying",
    "then": r"then|hence|thus|therefore|so|consequently|it follows|whence|note|notice|observe|indeed|clearly|but",
    "have": r"(?:we|one|to)(?: (?!not|never|would|cannot|need|want|must)\w+){0,2}? (?:ha(?:ve|s)|gets?|obtains?|finds?"
    r"|sees?|knows?|deduces?|concludes?|arrives? at"
    r"|derives?|writes?|rewrite|bound|compute)|gives|yields|impl(?:y|ies|ying)|holds|leads to|becomes|shows|means",
    "satisfies": r"satisf(?:y|ies)",
}
_CUE = re.compile("|".join([*(rf"\b(?P<{name}>{words})(?!\w)" for name, words in _CUES.items()), r"(?P<comma>[,;])"]))
_FILLER = re.compile(
    r"(?:[\s,:(]|\b(?:that|and|also|now|both|always|again|simply|further|finally|still|us|in particular|of course"
    r"|the (?:\w+ )?(?:inequality|bound|identity|estimate|relation|equality|assumption|hypothesis|definition))\b)*"
)
# What follows "such that" or "with" then picks out members, and says nothing of a symbol.
_COLLECTION = re.compile(
    r"\b(?:(?:set|number|class|family|collection|fraction|space|sum|all) of|events?|those|indices|probability"
    r"|chance|(?:first|last) (?:time|round|step|index|iteration)|over all)\b"
)
_OF_AN_EVENT = re.compile(r"\b(?:event|probability|chance|condition|property|constraints?|equation)s?(?: that| of)? $")
_DENIED = re.compile(
    r",? ?(?:(?:holds?|is true),? )?(?:if and only if|iff|(?:precisely|exactly|only) (?:if|when)|unless)\b"
    r"|,? ?or(?: else)? $| ?(?:is equivalent|would|cannot|can't|does not|fails|is (?:false|impossible|not|absurd))\b"
    r"|,? ?(?:which is |this is )?(?:a contradiction|absurd|impossible)"
)
_MAIN_CLAUSE = re.compile(rf"\b(?:then|{_CUES['have']}|satisfies|it follows)\b|#")


class Role(NamedTuple):
    mood: Mood
    lead: str  # the words between the last cue and the formula
    follows: bool  # it comes after the main formula of its sentence, as a condition or a reason may
    is_cued: bool  # its cue stands straight before it, or before the list that it is in
    is_witness: bool = False  # of "there exists"
    is_inner: bool = False  # it stands inside a supposition


class Roles(NamedTuple):
    each: list[Role]  # one for each insert
    is_conditional: bool  # the sentence has a condition that is all in words
    ending: Mood  # that of a list which goes on with it


class _Reader:
    """Goes through a sentence. `base` is the mood of the main clause, and `mood` that of the present one."""

    def __init__(self, sentence: Sentence, base: Mood) -> None:
        self.text, self.gaps = sentence.text, sentence.gaps
        self.base = self.mood = base
        self.is_dependent = False  # a comma ends the present clause
        self.has_main = self.is_witness = False
        self.is_denied = False  # until the next comma
        self.is_cued = True
        self.lead = self.clause_start = 0
        self.unmet: list[int] = []  # where each "if" or "suppose" stands that no formula follows in its clause

    def role(self, start: int, end: int, is_display: bool) -> Role:
        """Of the insert at `end`, whose gap begins at `start`."""
        self.read(start, end)
        lead = self.text[max(self.lead, start) : end]
        goes_on = re.search(r"\b(?:and|or) $", lead) or self.mood == Mood.IF and re.search(r"\bthen\b", self.text[end:])
        if is_display and self.is_dependent and start > self.lead and not goes_on:
            self._enter(self.base, end)  # the comma was left out
        self.is_cued &= bool(
            _FILLER.fullmatch(lead) or start > self.lead and re.fullmatch(r" (?:is|are) [^,]* and ", lead)
        )
        mood, follows = Mood.VOID if self.is_denied else self.mood, self.has_main
        if self.text[end] == "@":
            return Role(mood, lead, follows, self.is_cued)
        after = self.text[end + 1 : self._next_insert(end)]
        is_alternative = re.fullmatch(r",? ?or(?: else)? ", lead) and start > 0
        if _DENIED.match(after) or is_alternative or not is_display and _OF_AN_EVENT.search(self.text, start, end):
            mood = Mood.IF if mood == Mood.IF and not (is_alternative or _DENIED.match(after)) else Mood.VOID
        elif mood == Mood.CLAIM and not is_display and re.match(r" ?(?:implies|means|gives|yields)\b", after):
            mood = Mood.IF
        if mood in (Mood.IF, Mood.SUPPOSE):
            self.unmet = [place for place in self.unmet if place < self.clause_start]
        return Role(mood, lead, follows, self.is_cued, self.is_witness, self.base == Mood.SUPPOSE)

    def _next_insert(self, place: int) -> int:
        following = re.compile("[$#@]").search(self.text, place + 1)
        return following.start() if following else len(self.text)

    def read(self, start: int, end: int) -> None:
        for cue in _CUE.finditer(self.text, start, min(end + 1, len(self.text))):
            if cue.end() <= end:
                self._obey(cue.lastgroup or "", cue, end)

    def _enter(self, mood: Mood, place: int, is_dependent: bool = False) -> None:
        self.mood, self.is_dependent, self.lead, self.is_cued = mood, is_dependent, place, True

    def _begin(self, mood: Mood, place: int) -> None:
        self.base, self.clause_start, self.is_witness = mood, place, False
        self._enter(mood, place)

    def _obey(self, name: str, cue: re.Match[str], end: int) -> None:
        place, is_open = cue.end(), self.base not in (Mood.GOAL, Mood.VOID)
        after_comma = self.text[: cue.start()].rstrip().removesuffix("we").rstrip().endswith((",", ";", ":"))
        picks_out = bool(_COLLECTION.search(self.text, self.clause_start, cue.start()))
        ends_denial = name == "comma" and not re.match(" (?:that is|ie)\\b", self.text[place:])
        ends_denial &= not self.text.endswith(("that is", " ie"), 0, cue.start())
        self.is_denied = name == "not" or self.is_denied and not ends_denial and cue[0] not in ("then", "but", "so")
        match name:
            case "comma":
                self._comma(cue, end)
            case "void":
                self._begin(Mood.VOID, place)
            case "goal":
                self._begin(Mood.GOAL, place)
            case "shown":
                self._begin(Mood.CLAIM, place)
            case "such" | "with" | "where" | "if" if picks_out and not after_comma and cue[0] != "on the event":
                self._enter(Mood.VOID, place, is_dependent=True)
            case "suppose" | "let" if is_open or after_comma:
                self._begin(Mood.SUPPOSE if name == "suppose" else Mood.LET, place)
                is_aside = re.search(r"\bif (?:we|one) (?:\w+ )?$", self.text[: cue.start()])  # "if we set"
                self.unmet = self.unmet[: -1 if is_aside else None] + [place] * (name == "suppose")
            case "exists" if is_open:
                self._enter(self.mood if self.mood == Mood.IF else Mood.LET, place, is_dependent=cue[0] == "for some")
                self.is_witness = self.base == Mood.CLAIM
            case "such" if self.mood in (Mood.FOR, Mood.IF):
                self._enter(self.mood, place, self.is_dependent)
            case "such" if is_open:
                self.base = Mood.SUPPOSE
                self._enter(Mood.SUPPOSE, place)
            case "if" | "for" if self.base != Mood.VOID:
                self._enter(Mood.IF if name == "if" else Mood.FOR, place, is_dependent=True)
                if cue[0] in ("if", "provided", "assuming", "whenever", "on the event"):
                    self.unmet.append(place)
                    self.clause_start = place
            case "with" if self.mood in (Mood.IF, Mood.FOR, Mood.SUPPOSE):
                self._enter(self.mood, place, self.is_dependent)
            case "letting" | "with" if is_open:
                self._enter(Mood.WHERE if cue.start() and name == "with" else Mood.LET, place, is_dependent=True)
            case "where" if re.search(r"\b(?:points?|case|values?|times?|region|regime) $", self.text[: cue.start()]):
                self._enter(Mood.IF, place, is_dependent=True)
            case "where" if self.base != Mood.VOID:
                self._enter(self.mood if self.mood == Mood.IF and not after_comma else Mood.WHERE, place)
            case "reason" if self.mood not in (Mood.LET, Mood.SUPPOSE, Mood.IF) or cue[0] in (
                "since",
                "because",
                "using",
            ):
                if is_open or after_comma or cue[0] in ("since", "because"):
                    self._enter(Mood.REASON, place, is_dependent=True)
            case "then" if is_open or after_comma and cue[0] != "then" and self.base == Mood.GOAL:
                self._begin(Mood.CLAIM, place)
            case "then":
                self._enter(self.base, place)
            case "have" if (
                self.mood == Mood.IF and not after_comma and (cue[0] == "holds" or self.lead + 1 >= cue.start())
            ):
                self._enter(Mood.IF, place, is_dependent=True)
            case "have" | "chance":
                self.base = Mood.CLAIM if self.base == Mood.LET else self.base
                self._enter(self.base, place)
            case "satisfies" | "same":
                self._enter(self.mood, place, self.is_dependent)

    def _comma(self, cue: re.Match[str], end: int) -> None:
        if cue[0] == ";" and self.base != Mood.SUPPOSE:
            return self._begin(Mood.CLAIM if self.base == Mood.VOID else self.base, cue.end())
        if not self.is_dependent:
            return
        words, later = self.text[cue.end() : end].strip(), self.text[end + 1 :]
        follows_formula = re.search(r"\$(?: [\w-]+){0,2} ?$", self.text[: cue.start()])
        is_inline = self.text[end : end + 1] == "$"
        in_a_list = follows_formula and is_inline and (words.startswith("and") or not words)
        has_main_later = (
            _MAIN_CLAUSE.search(later) or re.search(r", (?!and)", later) and not re.match(" ?(?:is|are) ", later)
        )
        if in_a_list and (self.has_main or words or has_main_later or self.base != Mood.CLAIM):
            return
        if self.mood == Mood.IF and not self.has_main and re.search(r"\bthen\b", self.text[cue.end() :]):
            return
        self._enter(self.base, cue.end())


def roles_in(sentence: Sentence, is_relation: list[bool], base: Mood = Mood.CLAIM) -> Roles:
    reader, roles, start = _Reader(sentence, base), [], 0
    for gap, insert, relates in zip(reader.gaps, sentence.inserts, is_relation):
        roles.append(role := reader.role(start, start + len(gap), insert.display is not None))
        reader.has_main |= relates and role.mood not in (Mood.IF, Mood.FOR, Mood.REASON) and not reader.is_dependent
        start += len(gap) + 1
    reader.read(start, len(reader.text))
    return Roles(roles, bool(reader.unmet), Mood.SUPPOSE if reader.mood == Mood.IF else reader.base)
