import random

import pytest

from tests.syntax.fuzz import mutant, read, seeds


@pytest.mark.parametrize("target, count", [("statement", 3_000), ("claims", 300), ("paper", 600)])
def test_only_clear_refusals_come_out(target, count, tmp_path):
    chance, samples = random.Random(0), seeds(target)
    readable = sum(bool(read(target, mutant(chance, samples), tmp_path)) for _ in range(count))
    assert count // 20 < readable < count
