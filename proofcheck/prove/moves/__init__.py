"""The moves of the search for scalar goals. `prove/strategy.py` says which are tried when."""
