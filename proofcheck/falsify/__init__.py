"""The search for points: counterexamples, undefined points and examples. The kernel confirms each one."""

from .attack import AttackResult, attack
from .simple import find_example, glance

__all__ = ["AttackResult", "attack", "find_example", "glance"]
