"""A walk through the sentences of a paper that follows what is in force, and notes it at each link."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count

from proofcheck.sources.rows import Stance
from proofcheck.syntax.macros import spell

from . import induction, properties
from .atoms import SORT
from .clauses import Clause, Links, Reading, read_sentence
from .environments import Part
from .hedges import particular
from .lifetimes import indices_meant, reach_of, role_of
from .meanings import is_pointwise
from .moods import HYPOTHETICAL, Mood
from .outline import Mark, Passage, cited_in, labels_in
from .sayings import Reach, Saying, replaced_by
from .sentences import Sentence, sentences_of
from .structure import UNHEADED, Frame, Structure
from .withdrawals import withdrawn_by

MAX_GOALS = 20
_ENDS_A_CASE = re.compile(
    r"^\W*(?:otherwise|else|conversely|on the other hand|in general|in contrast|case\b|(?:the )?induct\w+ step"
    r"|for the (?:other|second|general|converse|induct|remaining)|combining (?:\w+ ){0,2}cases)"
    r"|\bin (?:both|all|either|any|each|the general) (?:\w+ )?cases?\b|\bthe (?:other|remaining) case"
)
_ABSURD = re.compile(r"\b(?:contradict\w*|absurd|impossible)\b")
_EXPLAINS = re.compile(
    r"\W*(?:here|where|indeed|this (?:follows|holds|is (?:because|due|true)|uses)"
    r"|(?:in |for )?(?:the )?(?:\w+ )?(?:(?:in)?equalit(?:y|ies)|steps?|lines?|identity|equation)\b"
    r"|(?:in )?\(?[a-z@]{1,3}\)? (?:follows|holds|uses|is|we))"
)
_OF_WHAT = re.compile(r"\W*(?:proof )?of (?:\w+ )?@")
_JUSTIFIES = re.compile(
    r"\W*(?:(?P<long>to (?:see|prove|show|verify|check) (?:this|it|why))|indeed"
    r"|this (?:follows|holds|is (?:true|because)))\b"
)
_REWORDS = re.compile(r"^\W*(?:or|ie|that is|rearranging|dividing|multiplying)\b|equivalent|becomes")
_CONSEQUENCE = re.compile(r"\b(?:then|hence|thus|so|therefore|get|obtain|gives|yields|impl\w+|follows|have|find)\b")


@dataclass
class Setting:
    """All that bears on one link."""

    saying: Saying
    stance: Stance
    in_force: Sequence[Saying]
    frames: Sequence[Frame]
    goals: Sequence[Saying]
    cites: list[str]  # the nearest first
    words: list[str]  # of the sentences around it, which may name a lemma
    perhaps: Sequence[Saying]  # hypotheses that may be in force too
    later: list[Saying] = field(default_factory=list)  # what the next sentence gives as its reasons


class Scopes:
    def __init__(self, items: Sequence[Passage | Mark], links: Links, titles: Mapping[str, str]) -> None:
        self.links = links
        self.structure = Structure(titles)
        self.settings: dict[int, Setting] = {}  # by the identity of the link
        self._force, self._order = self.structure.force, count()
        self._properties: list[properties.Property] = []
        self._latest: list[Setting] = []  # those of the last sentence
        self._justified: list[Saying] = []
        self._withdrawn: dict[Frame, set[Saying]] = {}  # until the end of that frame
        self._is_long = False  # whether their proof may take several sentences
        self.faults: list[Exception] = []  # bugs, each of which left a sentence unread
        for item in items:
            if isinstance(item, Mark):
                self.structure.meet(item)
                item = (
                    item.title if re.match(r"(?i)\W*case\b", item.title.text) and item.kind == "heading" else Passage()
                )
            for sentence in sentences_of(item):
                try:
                    self._sentence(sentence)
                except Exception as error:  # it may have ended what was said before it, but must not cost the paper
                    self.faults.append(error)
                    self.structure.lapse(Reach.PARAGRAPH)
        self.titled = [it for it in self.structure.statements if re.fullmatch(r"[a-z' -]{8,}", it.title)]

    @cached_property
    def _users(self) -> dict[Frame, list[Frame]]:
        users: dict[Frame, list[Frame]] = {}
        for statement in self.structure.statements:
            for label in (label for proof in statement.proofs for label in proof.cites):
                if cited := self.structure.statement_at(label):
                    users.setdefault(cited, []).append(statement)
        return users

    def resting_on(self, statement: Frame) -> list[Frame]:
        """It, and the statements whose proofs cite it, if only through others. None of them may serve its proof."""
        found, seen = [statement], {statement}
        for frame in found:
            found += (new := [user for user in dict.fromkeys(self._users.get(frame, ())) if user not in seen])
            seen.update(new)
        return found

    def _sentence(self, sentence: Sentence) -> None:
        structure, text = self.structure, sentence.text
        frame = structure.frame
        if frame.part == Part.TEXT and structure.stated and re.fullmatch(r"\W*proof(?: sketch)?\W*", text):
            return structure.begin("", Part.PROOF, Passage(), UNHEADED)
        if sentence.opens_paragraph and frame.part != Part.STATEMENT:
            structure.lapse(Reach.PARAGRAPH)
        if not structure.open[1:]:
            self._force.forget_the_oldest()
        reading = read_sentence(sentence, self.links, self._base_of(text))
        self._end_cases(reading)
        if withdrawn := withdrawn_by(sentence, self._force.visible):
            self._withdrawn.setdefault(frame, set()).update(withdrawn)
        if reading.cites and _OF_WHAT.match(text):
            structure.redirect(reading.cites[0])
        elif reading.cites:
            structure.adopt(reading)
        explained = self._latest if structure.last.clauses and _EXPLAINS.match(text) else []
        self._note_what_is_justified(sentence)
        self._latest = []
        clauses = [*map(self._in_place, reading.clauses), *self._of_induction(sentence)]
        clauses += properties.supposed_in(reading, self._properties)
        self._properties += properties.defined_in(reading) if frame.part == Part.DEFINITION or "say" in text else ()
        said = [saying for clause in sorted(clauses, key=_turn) if (saying := self._say(clause, reading.cites))]
        for setting in explained:
            setting.later += [it for it in said if not it.clause.link and it.clause.mood in (Mood.REASON, Mood.WHERE)]
            setting.cites[:0] = reading.cites
            setting.words.append(text)
        frame.cites += reading.cites
        structure.lapse(Reach.SENTENCE)
        if _ABSURD.search(text) and not any(clause.mood in (Mood.SUPPOSE, Mood.IF) for clause in clauses):
            self._end_supposition()
        structure.last = reading

    def _kept(self, sayings: tuple[Saying, ...]) -> tuple[Saying, ...]:
        """Those that the text has not taken back."""
        gone = [self._withdrawn[frame] for frame in self.structure.frames if frame in self._withdrawn]
        return tuple(it for it in sayings if not any(it in some for some in gone)) if gone else sayings

    def _note_what_is_justified(self, sentence: Sentence) -> None:
        """After "to see this", the paragraph goes on to prove the display before. So does "this follows because"."""
        if found := _JUSTIFIES.match(sentence.text):
            self._justified, self._is_long = [setting.saying for setting in self._latest], bool(found["long"])
        elif sentence.opens_paragraph or not self._is_long:
            self._justified = []

    def _base_of(self, text: str) -> Mood:
        """A goal that is put in other words is still one."""
        was_goal = any(clause.mood in (Mood.GOAL, Mood.VOID) for clause in self.structure.last.clauses)
        return Mood.GOAL if was_goal and _REWORDS.search(text) else self.structure.open[-1].base

    def _of_induction(self, sentence: Sentence) -> list[Clause]:
        proof = self.structure.frame
        proof.is_induction |= proof.part == Part.PROOF and "induct" in sentence.text
        if not proof.is_induction:
            return []
        proof.induction_on = induction.index_named(sentence) or proof.induction_on
        goals = proof.goals[-1:] or (proof.statement.conclusions if proof.statement else [])
        return list(induction.hypotheses_in(sentence, proof.induction_on, goals))

    def _end_cases(self, reading: Reading) -> None:
        frame, start = self.structure.frame, self.structure.start
        if frame.part == Part.STATEMENT and not frame.conclusions:
            return
        is_over = _ENDS_A_CASE.search(reading.sentence.text)
        if is_over and not any(saying.is_case for saying in self._force.all[start:]):
            self._end_supposition()
        if is_over or any(clause.mood == Mood.IF and not clause.role.follows for clause in reading.clauses):
            self._force.lapse(start, lambda saying: saying.is_case)

    def _end_supposition(self) -> None:
        start = self.structure.start
        own = [it for it in self._force.all[start:] if it.clause.mood in (Mood.SUPPOSE, Mood.IF)]
        if own and not own[-1].is_premise:
            self._force.lapse(start, lambda saying: saying in own and saying.clause.sentence is own[-1].clause.sentence)

    def _in_place(self, clause: Clause) -> Clause:
        """Its mood, now that it is known where it stands and what has been said of its symbols."""
        atom, part = clause.atom, self.structure.frame.part
        is_named = atom.subject and re.search(r"\w $", clause.role.lead) and not clause.role.follows
        is_range = atom.sign in ("integer", "real", SORT) or is_pointwise(atom) or atom.is_numeric and atom.sign != "=="
        if clause.mood == Mood.MENTION and is_named and (is_range or atom.head and not atom.is_numeric):
            return replace(clause, mood=Mood.WHERE)  # "the step size $\eta > 0$"
        if part == Part.ALGORITHM and clause.mood in (Mood.CLAIM, Mood.MENTION) and atom.subject and not clause.link:
            return replace(clause, mood=Mood.FOR if atom.subject.islower() and not atom.head else Mood.LET)
        if clause.mood != Mood.CLAIM or not atom.head or clause.insert.display and not clause.is_first:
            return clause
        if part in (Part.DEFINITION, Part.ALGORITHM):
            return replace(clause, mood=Mood.LET)
        if not clause.link or part == Part.STATEMENT or atom.left[1:]:
            return clause
        is_new = not any(atom.subject in saying.atom.symbols for saying in self._force.visible)
        is_given = part != Part.PROOF and not _CONSEQUENCE.search(clause.sentence.text) and not atom.is_numeric
        return replace(clause, mood=Mood.WHERE) if is_new or is_given else clause

    def _say(self, clause: Clause, cites: Sequence[str]) -> Saying | None:
        """The saying, if it comes into force."""
        frame, mood = self.structure.frame, clause.mood
        saying = self._saying(clause)
        if clause.link:
            self.settings[id(clause.link)] = setting = self._setting(saying, cites)
            self._latest.append(setting)
        if mood == Mood.GOAL or saying.role == "cited" or mood == Mood.MENTION and frame.part == Part.STATEMENT:
            frame.goals.append(saying)
        if mood in (Mood.GOAL, Mood.VOID):
            return None
        for label in labels_in(clause.insert.tokens) if clause.insert.display else ():
            if isinstance(known := self.structure.labelled.setdefault(label, []), list):
                known.append(saying)
        if saying.role == "cited":
            frame.conclusions += [saying] * (not clause.role.is_witness)
            return None
        saying.hides = replaced_by(clause, saying.role, self._force.visible)
        self._force.add(saying)
        frame.said.append(saying)
        return saying

    def _saying(self, clause: Clause) -> Saying:
        part, role = self.structure.frame.part, role_of(clause)
        if part == Part.STATEMENT and (clause.mood == Mood.CLAIM or clause.role.is_witness and role != "definition"):
            role = "cited"
        reach = reach_of(clause, part, self.structure.is_setting)
        # What an induction knows of x_t, it has yet to show of the next one.
        is_inductive = role != "definition" and (self.structure.frame.is_induction or "induct" in clause.sentence.text)
        return Saying(
            clause,
            role,
            reach,
            self._kept(self._force.assumed),
            next(self._order),
            indices=frozenset() if is_inductive else indices_meant(clause, part) - particular(clause.sentence),
            is_local=part != Part.TEXT or clause.mood in (Mood.IF, Mood.SUPPOSE) and reach < Reach.SECTION,
            is_standing=part == Part.ASSUMPTION,
            is_premise=part in (Part.STATEMENT, Part.ASSUMPTION) or reach > Reach.SECTION,
        )

    def _setting(self, saying: Saying, cites: Sequence[str]) -> Setting:
        structure, tokens = self.structure, saying.clause.insert.tokens
        frames, last = structure.frames, structure.last
        statements = [frame.statement for frame in frames if frame.statement]
        if frames[-1].part == Part.TEXT and structure.stated and not structure.stated.proofs:
            statements.append(structure.stated)  # the text after it may be its proof
        earlier = [label for frame in (*frames[:0:-1], *statements) for label in reversed(frame.cites)]
        return Setting(
            saying,
            _stance(saying, frames[-1].part),
            self._kept(self._force.visible),
            frames,
            goals=[goal for frame in (*frames, *statements) for goal in frame.goals[-MAX_GOALS:]] + self._justified,
            cites=[*cited_in(tokens), *cites, *last.cites, *earlier],
            words=[saying.clause.sentence.text, last.sentence.text, spell(tokens).lower()],
            perhaps=[it for statement in statements for it in statement.said if it.is_assumed],
        )


def _stance(saying: Saying, part: Part) -> Stance:
    clause = saying.clause
    if saying.role == "cited":
        return "statement"
    if clause.mood in (Mood.GOAL, Mood.VOID) or part == Part.WRONG:
        return "goal"
    if saying.role == "definition" or clause.atom.defines:
        return "definition"
    if clause.mood in HYPOTHETICAL:  # far from the word that makes it one, it may be a claim after all
        return "hypothesis" if clause.role.is_cued or saying.is_premise else "goal"
    return "claim"


def _turn(clause: Clause) -> int:
    """A sentence's hypotheses, and then its reasons, bear on its claims even if they come after them."""
    if clause.mood in HYPOTHETICAL:
        return 0
    return 1 if Mood.REASON in (clause.mood, clause.role.mood) else 2
