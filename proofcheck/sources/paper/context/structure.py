"""The environments and headings of a paper: what each ends, what outlasts it, and which statement a proof proves."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from .atoms import NAMED, UNREAD
from .clauses import Reading
from .environments import Part, part_of
from .moods import Mood
from .outline import HEADINGS, Mark, Passage
from .sayings import InForce, Reach, Saying, indices_of

UNHEADED = len(HEADINGS)  # the level of a proof that only the word "Proof" opens
_ENDED_BY = dict(zip(HEADINGS, [Reach.CHAPTER, Reach.CHAPTER, Reach.SECTION, Reach.HEADING, Reach.HEADING]))
_SUBSECTION = HEADINGS.index("\\subsection")
_SETTING = re.compile(r"(?i)setting|set-?up|prelim|notation|problem|model|assumption|definition|framework|formulation")
_PROOF_OF = re.compile(r"\W*(?:proof |sketch )*of (?:the )?(?:main )?(theorem|lemma|proposition|corollary|claim)")
_BORROWS = re.compile(
    r"\b(?:under|in|with|keep|use|assume)\b[^.@]{0,15}\b(?:assumptions?|conditions?|setting|hypothes[ie]s"
    r"|notation) (?:of|in|as)\b"
    r"|\b(?:be|are|values) as in (?:\w+ )?@"
)
_SEE_THROUGH = (Part.LIST, Part.LAYOUT)


@dataclass(eq=False)
class Frame:
    """An environment, or the paper itself."""

    part: Part
    name: str = ""
    start: int = 0  # of its own sayings, among those in force
    outer: Sequence[Saying] = ()  # those that were in force before it
    title: str = ""
    level: int = -1  # of the heading that ends it, if it is a proof with no environment
    base: Mood = Mood.CLAIM  # of a sentence with no cue
    said: list[Saying] = field(default_factory=list)
    cites: list[str] = field(default_factory=list)
    goals: list[Saying] = field(default_factory=list)
    lasting: Sequence[Saying] = ()  # what stays in force after it
    # Of a statement
    conclusions: list[Saying] = field(default_factory=list)
    hypotheses: Sequence[Saying] = ()  # those that its proof may use
    proofs: list["Frame"] = field(default_factory=list)
    # Of a proof
    statement: "Frame | None" = None
    is_induction: bool = False
    induction_on: str = ""


class Structure:
    def __init__(self, titles: Mapping[str, str]) -> None:
        self.titles = titles
        self.force = InForce()
        self.open = [Frame(Part.TEXT)]
        self.labelled: dict[str, Frame | list[Saying]] = {}
        self.statements: list[Frame] = []
        self.assumptions: list[Frame] = []
        self.stated: Frame | None = None  # the last statement, to which a proof with no title belongs
        self.is_setting = False  # this section sets the scene for the whole paper
        self.last = Reading()  # the sentence before, in the same environment

    @property
    def frames(self) -> list[Frame]:
        """Those that are open, but for lists and boxes."""
        return [frame for frame in self.open if frame.part not in _SEE_THROUGH]

    @property
    def frame(self) -> Frame:
        return self.frames[-1]

    @property
    def start(self) -> int:
        """Of what was said in this environment, or in this item of a list."""
        return next(frame.start for frame in reversed(self.open) if frame.part != Part.LAYOUT)

    def lapse(self, reach: Reach) -> None:
        self.force.lapse(self.start, lambda saying: saying.reach <= reach)

    def statement_at(self, label: str) -> Frame | None:
        found = self.labelled.get(label)
        return found if isinstance(found, Frame) and found.part == Part.STATEMENT else None

    def meet(self, mark: Mark) -> None:
        frame = self.frame
        match mark.kind:
            case "begin":
                self.begin(mark.name, part_of(mark.name, self.titles), mark.title)
            case "end" if any(other.name == mark.name for other in self.open[1:]):
                while self.close().name != mark.name:
                    pass
            case "heading":
                self._heading(mark.name, mark.title)
            case "item":
                self._end_item()
            case "label" if frame.part != Part.TEXT and frame.level < 0:
                self.labelled.setdefault(mark.name, frame)
            case "uses":
                frame.cites.append(mark.name)
            case "restate":
                self.stated = self.statement_at(mark.name)
            case "proves":
                self.redirect(mark.name)

    def redirect(self, label: str) -> None:
        """The proof that has just begun says what it proves."""
        proof = self.frame
        if proof.part == Part.PROOF and not proof.said and (statement := self.statement_at(label)):
            if proof.statement:
                proof.statement.proofs.remove(proof)
            self.force.replace(proof.outer)
            self._prove(proof, statement)
            for inner in self.open[self.open.index(proof) :]:
                inner.start = proof.start

    def begin(self, name: str, part: Part, title: Passage, level: int = -1) -> None:
        around = self.frame
        is_wrapped = part == around.part and not around.said and (part != Part.PROOF or around.level < 0)
        if is_wrapped or part == Part.UNKNOWN and around.part != Part.TEXT:
            part = Part.LAYOUT
            around.title = around.title or title.text.lower() * is_wrapped
        if part == Part.STATEMENT and self.open[-1].level == UNHEADED:
            self.close()
        base = self._base_in(part)
        if part not in _SEE_THROUGH:
            self.lapse(Reach.PARAGRAPH if self.frame.part == Part.TEXT else Reach.SENTENCE)
            self.last = Reading()
        frame = Frame(part, name, len(self.force.all), self.force.all[:], title.text.lower(), level, base)
        self.open.append(frame)
        if part == Part.PROOF and (statement := self._meant_by(title)):
            self._prove(frame, statement)

    def _base_in(self, part: Part) -> Mood:
        """A list goes on with the sentence before it."""
        text = self.last.sentence.text
        if part == Part.LIST and re.search(r"\b(?:equivalent|one of)\b", text):
            return Mood.VOID
        if part == Part.LIST and ("following" in text or not text.endswith(".")) and self.last.ending != Mood.CLAIM:
            return self.last.ending
        return {Part.ASSUMPTION: Mood.SUPPOSE, Part.WRONG: Mood.VOID}.get(part, self.open[-1].base)

    def _meant_by(self, title: Passage) -> Frame | None:
        """The statement that a proof with this title proves."""
        text = title.text.lower()
        if title.labels and re.match(r"\W*(?:proof|of|sketch)", text):
            return self.statement_at(title.labels[0])
        if not (named := _PROOF_OF.match(text)):
            return self.stated
        alike = [it for it in self.statements if self.titles.get(it.name, it.name).lower()[:2] == named[1][:2]]
        waiting = [statement for statement in alike if not statement.proofs]
        return waiting[0] if len(waiting) == 1 else None

    def _prove(self, proof: Frame, statement: Frame) -> None:
        """A proof may stand far from its statement, so all that was in force there is so again."""
        proof.statement = statement
        statement.proofs.append(proof)
        then = [saying for saying in statement.outer if saying.is_assumed and saying.reach > Reach.PARAGRAPH]
        now = set(self.force.all)
        restored = [saying for saying in (*then, *statement.hypotheses) if saying not in now]
        subjects = {symbol for saying in statement.hypotheses for symbol in saying.atom.symbols}
        subjects |= {saying.atom.subject for saying in restored if saying.clause.mood == Mood.LET} - {""}
        since = {
            it
            for it in now.difference(statement.outer, statement.hypotheses)
            if it.is_assumed and it.atom.subject in subjects
        }
        self.force.replace([*(saying for saying in self.force.all if saying not in since), *restored])
        proof.start = len(self.force.all)

    def close(self) -> Frame:
        self._end_item()
        frame = self.open.pop()
        if frame.part in _SEE_THROUGH:
            return frame
        own = [saying for saying in self.force.all[frame.start :] if saying.reach > Reach.SENTENCE]
        self.force.replace(frame.outer)
        self.last = Reading()
        if frame.part == Part.STATEMENT:
            _sum_up(frame, own)
            self.statements.append(frame)
            self.stated = frame
        elif frame.part == Part.PROOF:
            self.stated = frame.statement  # another proof may follow, of its second part
        elif frame.part == Part.ASSUMPTION:
            self.assumptions.append(frame)
        frame.lasting = _lasting(frame, own)
        for saying in frame.lasting:
            self.force.add(saying)
        return frame

    def _end_item(self) -> None:
        """What an item supposes in order to claim something ends with it. A list of hypotheses stays."""
        frame = self.open[-1]
        if frame.part != Part.LIST:
            return
        own = self.force.all[frame.start :]
        claims = any(clause.mood == Mood.CLAIM for clause in self.last.clauses) or any(it.role == "link" for it in own)
        if frame.base != Mood.SUPPOSE:
            self.force.lapse(frame.start, lambda saying: saying.is_case or claims and saying.role == "hypothesis")
        frame.start = len(self.force.all)

    def _heading(self, command: str, title: Passage) -> None:
        level = HEADINGS.index(command)
        while self.open[-1].level >= level:
            self.close()
        self.last = Reading()
        if self.frame.part != Part.TEXT:
            return self.lapse(Reach.PARAGRAPH)
        self.lapse(_ENDED_BY.get(command, Reach.PARAGRAPH))
        if level <= _SUBSECTION:
            self.is_setting = bool(_SETTING.search(title.text)) or level == _SUBSECTION and self.is_setting
        if re.match(r"(?i)\W*proof\b", title.text) and (title.labels or command not in _ENDED_BY):
            self.begin("", Part.PROOF, title, level)
            self.stated = self.frame.statement
        elif level <= _SUBSECTION:
            self.stated = None

    def adopt(self, reading: Reading) -> None:
        """A statement that names some of the paper's assumptions makes those alone. Any text may borrow a lemma's."""
        text = reading.sentence.text
        frames = [frame for label in reading.cites if isinstance(frame := self.labelled.get(label), Frame)]
        named = [frame for frame in frames if frame in self.assumptions]
        if named[1:] and re.search(r"@\)? ?(?:-+|–|to|through) ?\(?@", text):
            named = self.assumptions[self.assumptions.index(named[0]) : self.assumptions.index(named[-1]) + 1] or named
        named = named if self.frame.part == Part.STATEMENT else []
        taken = [saying for frame in named for saying in frame.lasting]
        if _BORROWS.search(text) and (
            self.frame.part == Part.STATEMENT or not re.search("verif|check|satisf|hold", text)
        ):
            taken += [saying for frame in frames for saying in frame.hypotheses]
        others = {saying for frame in self.assumptions for saying in frame.lasting if named}
        for saying in taken:
            copy = replace(saying, reach=Reach.SECTION, hides=frozenset({*others, saying}))
            self.force.add(copy)
            self.frame.said.append(copy)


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
    # A hypothesis on x_t is meant for every t, unless the conclusion speaks of that t.
    free = {name for goal in statement.goals for name in goal.atom.free | goal.atom.every}
    for saying in said:
        if saying.clause.mood in (Mood.SUPPOSE, Mood.IF) and not saying.indices:
            saying.generalise(indices_of(saying.atom) - free)


def _lasting(frame: Frame, own: Sequence[Saying]) -> Sequence[Saying]:
    match frame.part:
        case Part.PROOF if frame.statement:
            kept = frame.statement.conclusions
        case Part.ASSUMPTION:
            kept = [saying for saying in own if saying.is_assumed]
        case Part.DEFINITION | Part.UNKNOWN:
            kept = [saying for saying in frame.said if saying.role == "definition" and not saying.atom.is_numeric]
        case Part.ALGORITHM:
            kept = [saying for saying in own if saying.is_assumed and _has_one_value(saying, frame)]
        case _:
            return ()
    for saying in kept:
        saying.reach = Reach.CHAPTER
        saying.is_local &= saying.role != "definition"
    return kept


def _has_one_value(saying: Saying, algorithm: Frame) -> bool:
    """A name that an algorithm sets twice, or after a branch, has not."""
    atom = saying.atom
    if saying.role != "definition":
        return atom.sign not in (NAMED, UNREAD) and "branch" not in saying.clause.sentence.text
    again = [
        it for it in algorithm.said if it.atom.subject == atom.subject and (it.atom.head or it.atom.sign == UNREAD)
    ]
    return len(again) == 1 and "branch" not in saying.clause.sentence.text
