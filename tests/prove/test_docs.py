"""The examples in the pages about claims and sums."""

import re
from pathlib import Path

import pytest


@pytest.mark.parametrize(
    "page",
    [
        "claims.md",
        "entropy.md",
        "orders.md",
        "analysis.md",
        "polynomials.md",
        pytest.param("sums.md", marks=pytest.mark.slow),
    ],
)
def test_the_examples_run(page):
    text = (Path(__file__).parents[2] / "docs" / page).read_text(encoding="utf-8")
    examples = re.findall(r"```python\n(.*?)```", text, re.DOTALL)
    assert examples and all("\nassert " in example for example in examples)
    exec("\n".join(examples), {"__name__": "examples"})
