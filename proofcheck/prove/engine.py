"""The search itself: a graph of goals and moves, in which effort is shared out in favour of the lighter goals."""

from __future__ import annotations

import gc
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import takewhile
from math import inf, log2
from operator import attrgetter

from flint import ctx

from proofcheck.kernel.algebra.context import context_of
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.terms import Statement, Term, is_scalar

from .boxes.tier import long_box_proof
from .goal_state import GoalState, OutOfBudget, SearchState, SeemsFalse
from .plans import EVIDENT, Draft, Move, is_evident
from .samples import BITS
from .separable.tier import STEPS, proof_by_parts
from .strategy import Tier, tiers
from .weights import goal_weight

MAX_DEPTH = 120
DOUBLING = 3.0  # a move that is this much heavier than another gets half of its effort
HEAD_START = 5.0  # steps that count as spent on every move, so that the lightest is followed for a while first
RANK = 0.7  # how much a move's place in the list counts, besides its weight
SPREAD = 22  # no move counts as more than this much heavier than the best one

# Memory grows with the load: the goals in the graph, and the steps spent on algebra.
RELEASE_AFTER = 3000  # each unit leaves about 50 kB in contexts and samples, which can be built again
MAX_LOAD = 18_000  # and about 12 kB for good: the graph, and the strings that FLINT leaks when it prints a polynomial


@dataclass(eq=False)
class Option:
    draft: Draft
    weight: float
    decisive: list[Goal]  # if one of these is false, so is the goal
    effort: float = 0
    nodes: list[Node] = field(default_factory=list)  # of the goals that it leaves, as far as they have been looked at


@dataclass(eq=False)
class Node:
    state: GoalState
    tiers: Iterator[Tier]
    coming: Tier | None = None
    options: list[Option] = field(default_factory=list)  # lightest first
    proof: Proof | None = None
    dead: bool = False  # no move is left
    false: bool = False  # by the samples, here or further down


_PROOF = attrgetter("proof")


def fits_scalar_search(*conditions: Term) -> bool:
    """The moves use no rule of logic for an implication."""
    return is_scalar(*conditions) and all(condition.op != "implies" for condition in conditions)


@contextmanager
def _fewer_collections() -> Iterator[None]:
    """The search builds many small objects and few cycles."""
    before = gc.get_threshold()
    gc.set_threshold(200_000, 50, 100)
    try:
        yield
    finally:
        gc.set_threshold(*before)


class Search(SearchState):
    """Budgets count steps, so that results repeat; the clock is a backstop."""

    def __init__(
        self, lemmas: Mapping[str, Statement], seconds: float, steps: int | None = None, blind: bool = False
    ) -> None:
        super().__init__(lemmas, blind)
        self.deadline, self.limit, self.spent = time.monotonic() + seconds, inf if steps is None else steps, 0.0
        self.open_goal: Goal | None = None
        self.nodes: dict[Goal, Node] = {}
        self.trusting = True  # a goal is given up once an equivalent one seems false
        self.load = self._released_at = 0.0

    def spend(self, steps: float, algebra: bool = True) -> None:
        self.spent += steps
        self.load += steps if algebra else 0
        if self.spent > self.limit or time.monotonic() > self.deadline:
            raise OutOfBudget

    def admit(self, lemmas: Mapping[str, Statement]) -> None:
        """Go on with lemmas. The goals that were given up may now have a move, so then the graph starts anew."""
        self.lemmas = lemmas
        if lemmas and any(node.dead and not node.false and node.state.postponed for node in self.nodes.values()):
            self._keep_only_proofs()

    def _keep_only_proofs(self) -> None:
        self.nodes = {goal: node for goal, node in self.nodes.items() if node.proof}
        self.reduced = set()

    def solve(self, goal: Goal, steps: float = inf) -> Proof | None:
        """A proof of the goal, if one is found within the budget and within about `steps` more steps."""
        state = GoalState(goal, self)
        try:  # first what needs no normal form of a long goal, since that or its sign could take seconds
            with ctx.workprec(BITS):
                proof = proof_by_parts(state, lambda part: self._by_moves(part, min(steps, STEPS)))
                proof = proof or long_box_proof(state)
        except OutOfBudget:
            self.open_goal = goal
            return None
        return proof or self._by_moves(goal, steps)

    def _by_moves(self, goal: Goal, steps: float) -> Proof | None:
        self.originals = [goal.conclusion, *(h for h in goal.hypotheses if h.op == "chain")]
        node, stop = self._node(goal), self.spent + steps
        with ctx.workprec(BITS), _fewer_collections(), suppress(OutOfBudget):
            if not node.proof and self.seems_false(goal):
                self.suspect_samples(goal)
            elif not self._work(goal, stop) and node.false:  # the samples further down may be wrong
                self._keep_only_proofs()
                self.trusting, node = False, self._node(goal)
                self._work(goal, min(stop, self.spent + 100))
                self.trusting = True
        self.open_goal = None if node.proof else self._most_tried(goal)
        return node.proof

    def _work(self, goal: Goal, stop: float) -> bool:
        node = self.nodes[goal]
        while not node.proof and not node.dead and self.spent <= stop and self._advance(node, set()):
            self.spend(0.002)
        return node.proof is not None

    def _node(self, goal: Goal) -> Node:
        if goal not in self.nodes:
            self.load += 1
            state = GoalState(goal, self)
            node = self.nodes[goal] = Node(state, tiers(state))
            node.coming, node.proof = Tier(0, ()), EVIDENT if is_evident(goal) else None
        return self.nodes[goal]

    def _advance(self, node: Node, path: set[Node]) -> bool:
        """Do one piece of work beneath the goal. False if there is none, short of going round in a circle."""
        blocked, path = set[Option](), path | {node}
        while not self._settle(node):
            if self.lemmas and node.state.postponed:
                self._take(node, node.state.postponed.pop(0)(node.state))
                continue
            option = self._choose(node, blocked)
            if option is None:
                if node.coming is None:
                    return False
                self._grow(node)
                self._settle(node)
                break
            below, before = next(below for below in option.nodes if not below.proof), self.spent
            if below in path or len(path) > MAX_DEPTH or not self._advance(below, path):
                blocked.add(option)
                continue
            option.effort = (option.effort + self.spent - before) * (0.5 if below.proof else 1)
            self._settle(node)
            break
        return True

    def _settle(self, node: Node) -> bool:
        """Bring a node up to date with the goals beneath it. True if it is now proved or hopeless."""
        for option in list(node.options):
            for below in option.nodes:
                if below.dead:
                    node.false |= self.trusting and any(
                        n.false and n.state.goal in option.decisive for n in option.nodes
                    )
                    node.options.remove(option)
                    break
            else:
                if not node.proof and self._is_done(option):
                    node.proof = option.draft.finish(*[below.proof for below in option.nodes if below.proof])
        node.dead = not node.proof and (node.false or not node.options and node.coming is None)
        return node.dead or node.proof is not None

    def _is_done(self, option: Option) -> bool:
        """A goal is not looked at before the earlier ones are proved, since even asking if it is evident takes time."""
        while all(map(_PROOF, option.nodes)):
            if len(option.nodes) == len(option.draft.holes):
                return True
            option.nodes.append(self._node(option.draft.holes[len(option.nodes)]))
        return False

    def _choose(self, node: Node, blocked: set[Option]) -> Option | None:
        """The option that has had least effort for its weight, or None if it is time for the next tier."""
        options = [option for option in node.options if option not in blocked]
        if not options or node.coming is not None and sum(option.effort for option in options) >= node.coming.patience:
            return None
        best = options[0].weight
        claims = [
            min(option.weight - best, SPREAD) / DOUBLING + log2(option.effort + HEAD_START) + RANK * log2(1 + rank)
            for rank, option in enumerate(options)
        ]
        return options[claims.index(min(claims))]

    def _grow(self, node: Node) -> None:
        """Add the moves of the coming tier. If the budget ends on the way, a later turn starts the tiers again."""
        self.spend(0.05)
        self._bound_memory()
        goal, tier, node.coming = node.state.goal, node.coming, None
        try:
            node.false |= not node.options and self.is_sampled(goal) and self.seems_false(goal)
            if tier and not node.false:
                self._take(node, tier.moves)
            with suppress(Rejected, ArithmeticError):
                node.coming = None if node.false else next(node.tiers, None)
        except SeemsFalse:
            node.false = True
        except OutOfBudget:
            node.tiers, node.coming = tiers(node.state), Tier(0, ())
            raise

    def _take(self, node: Node, moves: Iterable[Move]) -> None:
        try:
            with suppress(Rejected, ArithmeticError):  # a limit of the kernel, or of floats; keep what there is
                self._add(node, moves)
        except SeemsFalse:
            node.false = True
        finally:
            node.options.sort(key=lambda option: option.weight)

    def _bound_memory(self) -> None:
        """A context remembers every answer that it gave, so from time to time all of them are dropped."""
        if self.load > MAX_LOAD:
            raise OutOfBudget
        self.trim_samples()
        if self.load > self._released_at + RELEASE_AFTER:
            self._released_at = self.load
            for node in self.nodes.values():
                node.state.release()
            self._samples.clear()
            self._tables.clear()
            context_of.cache_clear()
            gc.collect()

    def _add(self, node: Node, moves: Iterable[Move]) -> None:
        known = {tuple(option.draft.holes) for option in node.options}
        for move in moves:
            if (option := self._weigh(node.state.goal, move)) and tuple(option.draft.holes) not in known:
                known.add(tuple(option.draft.holes))
                option.nodes = [self.nodes[hole] for hole in takewhile(self.nodes.__contains__, option.draft.holes)]
                node.options.append(option)
                if self._is_done(option):
                    return

    def _weigh(self, goal: Goal, move: Move) -> Option | None:
        """Run the move through the kernel, and drop it if a goal that it leaves seems false."""
        try:
            draft = Draft(goal, move.plan, self.lemmas)
            holes = draft.holes
            self.spend(0.03 + sum(hole.conclusion.size for hole in holes) / 2500)
            rule = move.plan.rule
            decisive = holes[-1:] if move.exact or rule in ("eliminate", "increasing", "extend") else []
            if rule in ("split", "gap", "have") and not move.doubtful:
                decisive += [hole for hole in holes if hole.conclusion is goal.conclusion]
            if move.exact and self.trusting and self._hopeless(holes[-1]):
                raise SeemsFalse
            fresh = [hole for hole in holes if hole.conclusion is not goal.conclusion or move.doubtful]
            if goal in holes or any(self.seems_false(hole) for hole in fresh if self.is_sampled(hole)):
                return None
            if any(map(self._hopeless, fresh)):
                return None
            if move.weight is not None:
                return Option(draft, move.weight, decisive)
            weights = {hole: goal_weight(GoalState(hole, self)) for hole in holes if not self._node(hole).proof}
        except Rejected:
            return None
        heaviest = max(weights.values(), default=0)
        return Option(draft, heaviest + (sum(weights.values()) - heaviest) / 4 + move.bias, decisive)

    def _hopeless(self, goal: Goal) -> bool:
        if goal.conclusion.size > 60 and self.seems_false(goal):  # cheaper than asking whether it is evident
            return True
        return not self._node(goal).proof and self.seems_false(goal)

    def _most_tried(self, goal: Goal) -> Goal:
        """The goal that took most of the effort, a few moves down."""
        for _ in range(12):
            options = self.nodes[goal].options
            total, most = sum(o.effort for o in options), max(options, key=lambda o: o.effort, default=None)
            if most is None or most.effort <= 0.8 * total:
                break
            goal = next((below.state.goal for below in most.nodes if not below.proof), goal)
        return goal
