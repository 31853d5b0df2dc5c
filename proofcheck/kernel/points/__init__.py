"""A statement at one exact point: `judgement.py` gives the outcome, from the values that `valuation.py` works out."""

from .constants import sign_of_constant, value_text
from .judgement import Judgement, draws, judge, left_to_prove

__all__ = ["Judgement", "draws", "judge", "left_to_prove", "sign_of_constant", "value_text"]
