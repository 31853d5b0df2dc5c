"""A walk through the outline of a paper that follows what is in force, and notes it at each link."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count

from proofcheck.sources.paper.links import Link
from proofcheck.sources.rows import Role, Stance
from proofcheck.syntax.nodes import descend

from .atoms import NAMED, SORT, UNREAD
from .clauses import Clause, Links, Reading, read_sentence
from .environments import Part, part_of
from .moods import HYPOTHETICAL, Mood
from .outline import HEADINGS, Mark, Passage, cited_in, labels_in
from .sayings import INDICES, InForce, Reach, Saying, bound_in, indices_of, parameters_of, replaced_by
from .sentences import Sentence, sentences_of

_STANDING = re.compile(
    r"\b(?:throughout|from now on|henceforth|in the sequel|in what follows|always|standing assumption"
    r"|(?:in|of) (?:this|the) (?:paper|chapter|thesis|work|notes?|article|book))\b"
)
_SETTING = re.compile(r"(?i)setting|set-?up|prelim|notation|problem|model|assumption|definition|framework|formulation")
_ENDS_A_CASE = re.compile(
    r"^\W*(?:otherwise|else|conversely|on the other hand|in general|in contrast|case\b|for the (?:other|second|general"
    r"|converse|induct|remaining)|(?:the )?induct\w+ step|combining (?:the |these |both )?(?:two |three )?cases)"
    r"|\bin (?:both|all|either|any|each|the other|the remaining|the general) (?:\w+ )?cases?\b|\bthe (?:other"
    r"|remaining) case"
)
_SETTLES_A_CASE = re.compile(r"\b(?:trivial\w*|nothing to|done|obvious\w*|clear|immediate|evident|vacuous\w*)\b")
_ABSURD = re.compile(r"\b(?:contradict\w*|absurd|impossible)\b")
_EXAMPLE = re.compile(r"\b(?:for (?:example|instance)|eg|say|special case|in particular|in our experiments?)\b")
_EXPLAINS = re.compile(
    r"\W*(?:here|where|indeed|this (?:follows|holds|is (?:because|due|true)|uses)|(?:in |for )?(?:the )?(?:\w+ )?"
    r"(?:(?:in)?equalit(?:y|ies)|steps?|lines?|identity|equation)\b|(?:in )?\(?[a-z@]{1,3}\)? (?:follows|holds|uses|is"
    r"|we))"
)
_CONSEQUENCE = re.compile(r"\b(?:then|hence|thus|so|therefore|get|obtain|gives|yields|impl\w+|follows|have|find)\b")
_BY_CHANCE = re.compile(r"\bwith (?:high |overwhelming )?probability\b(?! (?:one|1))|\bwh?p\b")


@dataclass(eq=False)
class Frame:
    """An environment, or the paper itself."""

    part: Part
    name: str = ""
    start: int = 0  # of its own sayings, among those in force
    outer: Sequence[Saying] = ()
    title: str = ""
    base: Mood = Mood.CLAIM  # of a sentence with no cue
    said: list[Saying] = field(default_factory=list)
    conclusions: list[Saying] = field(default_factory=list)  # of a statement
    hypotheses: Sequence[Saying] = ()  # those that its proof may use
    lasting: Sequence[Saying] = ()  # what stays in force after it
    is_induction: bool = False
    cites: list[str] = field(default_factory=list)
    goals: list[Saying] = field(default_factory=list)
    statement: "Frame | None" = None  # that a proof proves
    proofs: list["Frame"] = field(default_factory=list)  # of a statement
    level: int = -1  # of the heading that ends a proof with no environment


@dataclass
class Setting:
    """All that bears on one link."""

    clause: Clause
    stance: Stance
    in_force: Sequence[Saying]
    frames: Sequence[Frame]
    goals: Sequence[Saying]
    cites: list[str]  # beside it
    earlier_cites: Sequence[str]  # in its proof
    order: int
    words: list[str]  # of the sentences around it, which may name a lemma
    later: list[Saying] = field(default_factory=list)  # what the next sentence gives as its reasons

    @property
    def is_induction(self) -> bool:
        return any(frame.is_induction for frame in self.frames)


class Scopes:
    def __init__(self, items: Sequence[Passage | Mark], links: Links, titles: Mapping[str, str]) -> None:
        self.links, self.titles = links, titles
        self.settings: dict[int, Setting] = {}  # by the identity of the link
        self.labelled: dict[str, Frame | list[Saying]] = {}
        self.statements: list[Frame] = []
        self.assumptions: list[Frame] = []
        self._force, self._order = InForce(), count()
        self._open = [Frame(Part.TEXT)]
        self._unproved: Frame | None = None
        self._is_setting = False
        self._last = Reading()
        self._waiting: list[Setting] = []
        for item in items:
            if isinstance(item, Mark):
                self._mark(item)
            else:
                for sentence in sentences_of(item):
                    self._sentence(sentence)
        self.titled = [statement for statement in self.statements if re.fullmatch(r"[a-z' -]{8,}", statement.title)]

    @property
    def _frame(self) -> Frame:
        """The innermost that is more than a list or a box."""
        return next(frame for frame in reversed(self._open) if frame.part not in (Part.LIST, Part.LAYOUT))

    @property
    def _start(self) -> int:
        return next(frame.start for frame in reversed(self._open) if frame.part != Part.LAYOUT)

    def _lapse(self, reach: Reach) -> None:
        self._force.lapse(self._start, lambda saying: saying.reach <= reach)

    # The structure

    def _mark(self, mark: Mark) -> None:
        frame = self._frame
        match mark.kind:
            case "begin":
                self._begin(mark.name, part_of(mark.name, self.titles), mark.title)
            case "end" if any(other.name == mark.name for other in self._open[1:]):
                while self._close().name != mark.name:
                    pass
            case "heading":
                self._heading(HEADINGS.index(mark.name), mark.title)
            case "item":
                self._end_item()
            case "label" if frame.part != Part.TEXT and frame.level < 0:
                self.labelled.setdefault(mark.name, frame)
            case "uses":
                frame.cites.append(mark.name)
            case "restate":
                self._unproved = self.statement_at(mark.name)
            case "proves" if frame.part == Part.PROOF and (statement := self.statement_at(mark.name)):
                self._force.replace(frame.outer)
                self._prove(frame, statement)

    def statement_at(self, label: str) -> Frame | None:
        found = self.labelled.get(label)
        return found if isinstance(found, Frame) and found.part == Part.STATEMENT else None

    def _begin(self, name: str, part: Part, title: Passage, level: int = -1) -> None:
        around = self._frame
        is_wrapped = part == around.part and not around.said and part != Part.PROOF
        if is_wrapped or part == Part.UNKNOWN and around.part != Part.TEXT:
            part = Part.LAYOUT
        if part == Part.STATEMENT and around.level == len(HEADINGS):
            self._close()
        if part not in (Part.LIST, Part.LAYOUT):
            self._lapse(Reach.PARAGRAPH if self._frame.part == Part.TEXT else Reach.SENTENCE)
            self._last, self._waiting = Reading(), []
        frame = Frame(part, name, len(self._force.all), self._force.all[:], title.text.lower(), level=level)
        frame.base = self._base_in(part)
        self._open.append(frame)
        if part == Part.PROOF:
            is_of_another = title.labels and re.match(r"(?i)\W*(?:proof|of|sketch)", title.text)
            if statement := self.statement_at(title.labels[0]) if is_of_another else self._unproved:
                self._prove(frame, statement)
            self._unproved = None

    def _base_in(self, part: Part) -> Mood:
        text = self._last.sentence.text
        if part == Part.LIST and re.search(r"\b(?:equivalent|one of)\b", text):
            return Mood.VOID
        if part == Part.LIST and ("following" in text or not text.endswith(".")) and self._last.ending != Mood.CLAIM:
            return self._last.ending
        return {Part.ASSUMPTION: Mood.SUPPOSE, Part.WRONG: Mood.VOID}.get(part, self._open[-1].base)

    def _prove(self, proof: Frame, statement: Frame) -> None:
        """Its proof may stand far from it, so all that was in force at the statement is so again."""
        proof.statement = statement
        statement.proofs.append(proof)
        then = [saying for saying in statement.outer if saying.is_assumed and saying.reach > Reach.PARAGRAPH]
        now = set(self._force.all)
        restored = [saying for saying in (*then, *statement.hypotheses) if saying not in now]
        subjects = {saying.atom.subject for saying in restored if saying.clause.mood == Mood.LET} - {""}
        since = now.difference(statement.outer)
        kept = [it for it in self._force.all if it not in since or not (it.is_assumed and it.atom.subject in subjects)]
        self._force.replace([*kept, *restored])
        proof.start = len(self._force.all)

    def _close(self) -> Frame:
        if self._open[-1].part == Part.LIST:
            self._end_item()
        frame = self._open.pop()
        if frame.part in (Part.LIST, Part.LAYOUT):
            return frame
        own = [saying for saying in self._force.all[frame.start :] if saying.reach > Reach.SENTENCE]
        self._force.replace(frame.outer)
        self._last, self._waiting = Reading(), []
        if frame.part == Part.STATEMENT:
            _sum_up(frame, own)
            self.statements.append(frame)
            self._unproved = frame
        elif frame.part == Part.PROOF:
            self._unproved = None
            for saying in frame.statement.conclusions if frame.statement else ():
                self._force.add(saying)
        elif frame.part == Part.ASSUMPTION:
            self.assumptions.append(frame)
        frame.lasting = _lasting(frame, own)
        for saying in frame.lasting:
            self._force.add(saying)
        return frame

    def _end_item(self) -> None:
        """What an item supposes in order to claim something ends with it. A list of hypotheses stays."""
        frame = self._open[-1]
        if frame.part != Part.LIST:
            return
        own = self._force.all[frame.start :]
        claims = any(clause.mood == Mood.CLAIM for clause in self._last.clauses) or any(it.role == "link" for it in own)
        if claims and frame.base != Mood.SUPPOSE:
            self._force.lapse(frame.start, lambda saying: saying.role == "hypothesis" or saying.is_case)
        self._force.lapse(frame.start, lambda saying: saying.is_case and frame.base != Mood.SUPPOSE)
        frame.start = len(self._force.all)

    def _heading(self, level: int, title: Passage) -> None:
        while self._open[-1].level >= level:
            self._close()
        self._last, self._waiting = Reading(), []
        if self._frame.part != Part.TEXT:
            return self._lapse(Reach.PARAGRAPH)
        self._lapse(
            [Reach.CHAPTER, Reach.CHAPTER, Reach.SECTION, Reach.HEADING, Reach.HEADING][level]
            if level < 5
            else Reach.PARAGRAPH
        )
        if level <= 3:
            self._is_setting = bool(_SETTING.search(title.text)) or level == 3 and self._is_setting
        if re.match(r"(?i)\W*proof\b", title.text) and (title.labels or level > 4):
            self._begin("", Part.PROOF, title, level)
        elif level <= 3:
            self._unproved = None

    # The sentences

    def _sentence(self, sentence: Sentence) -> None:
        text = sentence.text
        if self._frame.part == Part.TEXT and self._unproved and re.fullmatch(r"\W*proof(?: sketch)?\W*", text):
            return self._begin("", Part.PROOF, Passage(), level=len(HEADINGS))
        if sentence.opens_paragraph and self._frame.part != Part.STATEMENT:
            self._lapse(Reach.PARAGRAPH)
        _, clauses, cites, _ = reading = read_sentence(sentence, self.links, self._base_of(text))
        self._end_cases(sentence, clauses)
        if self._frame.part == Part.STATEMENT:
            self._adopt(sentence, cites)
        explained, self._waiting = self._waiting if _EXPLAINS.match(text) else [], []
        for clause in sorted(map(self._in_place, clauses), key=_turn):
            saying = self._say(clause, cites)
            if saying and not clause.link and clause.mood in (Mood.REASON, Mood.WHERE):
                for setting in explained:
                    setting.later.append(saying)
        for setting in explained:
            setting.cites += cites
            setting.words.append(text)
        self._frame.cites += cites
        self._frame.is_induction |= self._frame.part == Part.PROOF and "induct" in text
        self._lapse(Reach.SENTENCE)
        if _ABSURD.search(text) and not any(clause.mood in (Mood.SUPPOSE, Mood.IF) for clause in clauses):
            self._end_supposition()
        self._last = reading

    def _base_of(self, text: str) -> Mood:
        """A goal that is put in other words is still one."""
        was_goal = any(clause.mood in (Mood.GOAL, Mood.VOID) for clause in self._last.clauses)
        if was_goal and re.search(r"^\W*(?:or|ie|that is|rearranging|dividing|multiplying)\b|equivalent|becomes", text):
            return Mood.GOAL
        return self._open[-1].base

    def _end_cases(self, sentence: Sentence, clauses: Sequence[Clause]) -> None:
        is_new_case = any(clause.mood == Mood.IF and not clause.role.follows for clause in clauses)
        if self._frame.part == Part.STATEMENT and not self._frame.conclusions:
            return
        if _ENDS_A_CASE.search(sentence.text):
            if not any(saying.is_case for saying in self._force.all[self._start :]):
                self._end_supposition()
            self._force.lapse(self._start, lambda saying: saying.is_case)
        elif is_new_case:
            self._force.lapse(self._start, lambda saying: saying.is_case)

    def _end_supposition(self) -> None:
        own = [it for it in self._force.all[self._start :] if it.clause.mood in (Mood.SUPPOSE, Mood.IF)]
        if own and not own[-1].is_premise:
            self._force.lapse(
                self._start, lambda saying: saying in own and saying.clause.sentence is own[-1].clause.sentence
            )

    def _adopt(self, sentence: Sentence, cites: Sequence[str]) -> None:
        """Of the paper's assumptions, a statement that names some makes those alone. It may borrow another's, too."""
        frames = [frame for label in cites if isinstance(frame := self.labelled.get(label), Frame)]
        named = [frame for frame in frames if frame in self.assumptions]
        if len(named) > 1 and re.search(r"@\)? ?(?:-+|–|to|through) ?\(?@", sentence.text):
            named = self.assumptions[self.assumptions.index(named[0]) : self.assumptions.index(named[-1]) + 1] or named
        taken = [saying for frame in named for saying in frame.said if saying.is_assumed]
        if re.search(r"\b(?:assumptions?|conditions?|setting|hypothes[ie]s|notation) (?:of|in|as)\b", sentence.text):
            taken += [saying for frame in frames for saying in frame.hypotheses]
        adopted = {saying for saying in self._frame.said if saying.role == "hypothesis"}
        others = {it for frame in self.assumptions for it in frame.said} - {*taken} - adopted if named else set()
        for saying in taken:
            copy = replace(saying, reach=Reach.CHAPTER, hides=frozenset({*others, saying}))
            self._force.add(copy)
            self._frame.said.append(copy)

    def _in_place(self, clause: Clause) -> Clause:
        """Its mood, now that it is known what has been said of its symbols."""
        atom, mood, part = clause.atom, clause.mood, self._frame.part
        if mood == Mood.MENTION and atom.subject and re.search(r"\w $", clause.role.lead) and not clause.role.follows:
            is_range = atom.sign in ("integer", "real", SORT) or atom.is_numeric and atom.sign != "=="
            if is_range or atom.head and not atom.is_numeric:  # "the step size $\eta > 0$"
                return replace(clause, mood=Mood.WHERE)
        is_equation = mood == Mood.CLAIM and atom.head and (clause.link is None or clause.link.is_first)
        if is_equation and part in (Part.DEFINITION, Part.ALGORITHM):
            return replace(clause, mood=Mood.LET)
        if is_equation and clause.link and part != Part.STATEMENT and not atom.left[1:]:
            is_new = not any(atom.subject in saying.atom.symbols for saying in self._force.visible)
            if is_new or part != Part.PROOF and not _CONSEQUENCE.search(clause.sentence.text) and not atom.is_numeric:
                return replace(clause, mood=Mood.WHERE)
        return clause

    def _say(self, clause: Clause, cites: Sequence[str]) -> Saying | None:
        frame, mood, role = self._frame, clause.mood, _role(clause)
        is_conclusion = frame.part == Part.STATEMENT and (
            mood == Mood.CLAIM or clause.role.is_witness and role != "definition"
        )
        saying = Saying(
            clause,
            "cited" if is_conclusion else role,
            self._reach(clause, role),
            self._force.assumed,
            next(self._order),
        )
        saying.is_local = frame.part != Part.TEXT or mood in (Mood.IF, Mood.SUPPOSE) and saying.reach < Reach.SECTION
        saying.is_standing = frame.part == Part.ASSUMPTION
        saying.is_premise = frame.part in (Part.STATEMENT, Part.ASSUMPTION) or saying.reach > Reach.SECTION
        saying.indices = _meant_for_all(saying, frame.part)
        if clause.link:
            self._note(clause.link, saying, is_conclusion, cites)
        if mood == Mood.GOAL or is_conclusion or mood == Mood.MENTION and frame.part == Part.STATEMENT:
            frame.goals.append(saying)
        if mood in (Mood.GOAL, Mood.VOID):
            return None
        for label in labels_in(clause.insert.tokens) if clause.insert.display else ():
            if isinstance(known := self.labelled.setdefault(label, []), list):
                known.append(saying)
        if is_conclusion:
            frame.conclusions += [saying] * (not clause.role.is_witness)
            return None
        saying.hides = replaced_by(clause, role, self._force.visible)
        self._force.add(saying)
        frame.said.append(saying)
        return saying

    def _reach(self, clause: Clause, role: Role) -> Reach:
        atom, mood, text, part = clause.atom, clause.mood, clause.sentence.text, self._frame.part
        if mood == Mood.FOR and atom.subject in INDICES and part == Part.TEXT and atom.sign in ("integer", ">=", "<="):
            return Reach.SECTION  # t goes on counting the same rounds
        if mood in (Mood.IF, Mood.FOR) and part != Part.ASSUMPTION:
            is_brief = "#" not in text and (
                _SETTLES_A_CASE.search(text) or part != Part.PROOF and part != Part.STATEMENT
            )
            return Reach.SENTENCE if clause.role.follows or is_brief else Reach.PARAGRAPH
        if mood in (Mood.IF, Mood.FOR):
            return Reach.SENTENCE
        if mood == Mood.MENTION or _EXAMPLE.search(text) and role in ("hypothesis", "definition"):
            return Reach.PARAGRAPH if part != Part.STATEMENT else Reach.SECTION
        if mood == Mood.SUPPOSE and part == Part.PROOF and re.search(r"\b(?:first|case)\b", text):
            return Reach.PARAGRAPH
        if part != Part.TEXT:
            return Reach.SECTION
        if role in ("link", "reason"):
            return Reach.SECTION if clause.link else Reach.PARAGRAPH
        if _STANDING.search(text) and "section" not in text:
            return Reach.CHAPTER if "chapter" in text else Reach.PAPER
        if not atom.letters or "suppose" in text and "section" not in text and mood == Mood.SUPPOSE:
            return Reach.HEADING if atom.letters else Reach.PARAGRAPH
        if role == "definition":
            return Reach.CHAPTER if not atom.is_numeric or self._is_setting else Reach.SECTION
        return Reach.CHAPTER if self._is_setting else Reach.SECTION

    def _note(self, link: Link, saying: Saying, is_conclusion: bool, cites: Sequence[str]) -> None:
        clause, frames = saying.clause, [frame for frame in self._open if frame.part not in (Part.LIST, Part.LAYOUT)]
        stance: Stance = "claim"
        if is_conclusion:
            stance = "statement"
        elif clause.mood in (Mood.GOAL, Mood.VOID) or frames[-1].part == Part.WRONG:
            stance = "goal"
        elif saying.role == "definition" or clause.atom.defines:
            stance = "definition"
        elif clause.mood in HYPOTHETICAL:  # far from the word that makes it one, it may be a claim after all
            stance = "hypothesis" if clause.role.is_cued or saying.is_premise else "goal"
        goals = [goal for frame in frames for it in (frame, frame.statement) if it for goal in it.goals]
        if self._unproved and frames[-1].part == Part.TEXT:
            goals += self._unproved.goals
        beside = [*cited_in(clause.insert.tokens), *cites, *self._last.cites]
        earlier = [label for frame in frames[1:] for label in reversed(frame.cites)]
        words = [
            clause.sentence.text,
            self._last.sentence.text,
            "".join(token.text for token in clause.insert.tokens).lower(),
        ]
        setting = Setting(
            clause, stance, self._force.visible, frames, goals[-20:], beside, earlier, saying.order, words
        )
        self.settings[id(link)] = setting
        self._waiting.append(setting)


def is_by_chance(clause: Clause) -> bool:
    """Whether it is said to hold only with some probability."""
    return bool(_BY_CHANCE.search(clause.sentence.text))


def _turn(clause: Clause) -> int:
    """A sentence's hypotheses, and then its reasons, bear on its claims even if they come after them."""
    if clause.mood in HYPOTHETICAL:
        return 0
    return 1 if Mood.REASON in (clause.mood, clause.role.mood) else 2


def _role(clause: Clause) -> Role:
    if clause.mood in (Mood.LET, Mood.WHERE) and clause.atom.head or clause.atom.defines and clause.atom.head:
        return "definition"
    if clause.mood in HYPOTHETICAL or clause.mood == Mood.MENTION:
        return "hypothesis"
    return "link" if clause.link and clause.mood != Mood.REASON else "reason"


def _meant_for_all(saying: Saying, part: Part) -> frozenset[str]:
    """A bound on x_t is one on every x_t, unless it is a case, or the hypothesis of an induction."""
    clause, atom = saying.clause, saying.atom
    if saying.role == "definition":
        return indices_of(atom) & {node.text for node in descend(atom.left)} | parameters_of(atom)
    if clause.mood in (Mood.IF, Mood.FOR) or clause.mood == Mood.SUPPOSE and part in (Part.PROOF, Part.STATEMENT):
        return frozenset()
    return indices_of(atom)


def _sum_up(statement: Frame, own: Sequence[Saying]) -> None:
    """The hypotheses of a statement with several parts are those that all its parts share."""
    said = [saying for saying in statement.said if saying.is_assumed]
    parts = [set(goal.under) for goal in statement.goals if goal.clause.mood != Mood.MENTION] or [set(own)]
    last = max((goal.order for goal in statement.goals), default=0)
    statement.hypotheses = [
        saying
        for saying in said
        if all(saying in part for part in parts) or saying.clause.mood == Mood.WHERE and saying.order > last
    ]
    free = {name for goal in statement.goals for name in goal.atom.letters - bound_in(goal.atom)}
    for saying in said:
        if saying.clause.mood in (Mood.SUPPOSE, Mood.IF) and not saying.indices:
            saying.indices = indices_of(saying.atom) - free


def _lasting(frame: Frame, own: Sequence[Saying]) -> list[Saying]:
    """What outlasts its environment."""
    if frame.part == Part.ASSUMPTION:
        kept = [saying for saying in own if saying.is_assumed]
    elif frame.part in (Part.DEFINITION, Part.UNKNOWN, Part.ALGORITHM):
        kept = [saying for saying in frame.said if saying.role == "definition" and not saying.atom.is_numeric]
        if frame.part == Part.ALGORITHM:  # a name that is set twice, or in a branch, has no one value
            heads = [saying.atom.head for saying in frame.said]
            kept = [it for it in own if it.is_assumed and (not it.atom.head or heads.count(it.atom.head) == 1)]
            kept = [
                saying
                for saying in kept
                if saying.atom.sign not in (NAMED, UNREAD) and "branch" not in saying.clause.sentence.text
            ]
    else:
        return []
    for saying in kept:
        saying.reach = Reach.CHAPTER
    return kept
