"""From a link of a paper, and the facts in scope there, to its verdict. `decision.py` is the way in."""
