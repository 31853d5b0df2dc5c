"""What a list of hypotheses plainly implies: normal forms, signs, enclosures and limits.

In the order of reading, each file resting on earlier ones alone:

    signs                                    sets of possible signs
    rings, spelling, polynomials, ratios     exact arithmetic, which knows nothing of signs
    normal, trigonometry, gamma, special     normal forms, given a way to tell signs
    intervals, bounds, ranges, deduction     the way to tell signs, given some facts
    context                                  the facts, read from hypotheses
    scales, series, limits                   asymptotic expansions

No answer depends on what the process did before. Every object that is shared is read-only, and every cache holds
finished values of a function of its key.
"""
