"""Which strategies are tried on a goal with sums, and in what order."""

from . import congruence, extrema, logic, members, nested, products, ranges, selections, tangents, telescopes, termwise
from .prover import Strategy, Tactics

TACTICS = Tactics(
    define=[nested.define, logic.define_indicator, extrema.define],
    openings=[Strategy("least bound", extrema.by_least_bound)],
    logic=[logic.by_logic],
    last_resorts=[
        Strategy("logic", logic.by_cases_last, costly=True, finds_signs=True),
        Strategy("attaining", extrema.by_attaining, costly=True, finds_signs=True),
        Strategy("inhabiting", members.by_inhabiting, costly=True, finds_signs=True),
    ],
    strategies=[
        Strategy("congruence", congruence.by_congruence),
        Strategy("logic", logic.by_cases_first, finds_signs=True),
        Strategy("extrema", extrema.by_extrema, finds_signs=True),
        Strategy("selection", selections.by_selection),
        Strategy("thresholds", selections.by_thresholds),
        Strategy("named terms", selections.by_named_terms),
        Strategy("best members", members.by_best_members),
        Strategy("alignment", ranges.by_alignment),
        Strategy("factors", products.by_factors, finds_signs=True),
        Strategy("logarithms", products.by_logarithms),
        Strategy("exponentials", products.by_exponentials),
        Strategy("linearity", termwise.by_linearity_alone),
        Strategy("terms", termwise.by_terms),
        Strategy("linearity", termwise.by_linearity),
        Strategy("exchange", nested.by_exchange),
        Strategy("expansion", nested.by_expansion),
        Strategy("differences", telescopes.by_differences),
        Strategy("bounds", termwise.by_bounds),
        Strategy("induction", ranges.by_induction),
        Strategy("signs", termwise.by_signs, finds_signs=True),
        Strategy("telescoping", telescopes.by_telescoping, costly=True),
        Strategy("tangents", tangents.by_tangents, costly=True),
        Strategy("single terms", termwise.by_single_terms, costly=True),
        Strategy("pairs", termwise.by_pairs, costly=True),
        Strategy("vanishing", termwise.by_vanishing, costly=True, finds_signs=True),
        Strategy("tangents", tangents.by_tangents, costly=True),
        Strategy("ends", ranges.by_ends, costly=True),
        Strategy("monomials", nested.by_monomials, costly=True),
        Strategy("cases", ranges.by_cases, costly=True),
        Strategy("both sides", termwise.by_both_sides, costly=True),
    ],
)
