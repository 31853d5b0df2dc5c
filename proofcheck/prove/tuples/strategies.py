"""Which strategies are tried, and in what order."""

from proofcheck.prove.sums.prover import Strategy, Tactics

from . import counts, members, membership, reduction, sums

TACTICS = Tactics(
    define=[membership.define],
    preparations=[members.add_sizes, members.add_ranges, reduction.add_definedness, counts.add_integrality],
    conditions=[membership.by_membership],
    openings=[Strategy("reduction", reduction.by_reduction)],
    strategies=[
        Strategy("extensionality", membership.by_extensionality),
        Strategy("shorter tuples", sums.by_shorter_tuples),
        Strategy("length", sums.by_closed_form),
    ],
    last_resorts=[
        Strategy("constant tuples", membership.by_constant_tuples),
        Strategy("last entry", sums.by_last_entry),
        Strategy("length", sums.by_length),
    ],
)
