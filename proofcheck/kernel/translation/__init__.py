"""What the shorthands of the language mean, in the terms that the rules know.

Read `names.py` (declarations and definitions), `vectors.py`, `probability.py` and then `core.py`, which joins them.
`orders.py` comes before them all: a statement with O(.) has a translation only once its constant is named.
"""
