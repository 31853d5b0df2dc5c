"""The search for points: counterexamples, undefined points and examples. The kernel confirms each one."""

from .attack import Attack, attack
from .simple import find_example, glance

__all__ = ["Attack", "attack", "find_example", "glance"]
