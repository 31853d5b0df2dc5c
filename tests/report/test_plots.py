import re

import numpy as np
import pytest

from proofcheck import Claim
from proofcheck.report.html.plot_grid import PlotGrid
from proofcheck.report.html.plots import plots
from proofcheck.report.html.svg import HEIGHT
from proofcheck.report.html.svg import WIDTH as PLOT_WIDTH
from proofcheck.syntax import read_statement
from tests.report.proofs import checked


def tight(text, *around):
    with np.errstate(all="ignore"):
        grid = PlotGrid(read_statement(text))
        return grid.tight(grid.window(around), 61)


def drawn(text):
    return plots(checked(Claim("example", text))["example"])


def test_a_tight_point_between_grid_points_is_found():
    (found,) = tight("ln(x) <= x/e for x > 0", 1)
    assert len(found) and np.allclose(found, np.e, atol=1e-6)


def test_a_tight_curve_is_followed():
    x, y = tight("x^4 + y^2 >= 2*x^2*y for 0 <= x <= 1, 0 <= y <= 1", 0, 0)
    assert len(x) > 60 and np.allclose(y, x**2, atol=1e-6)


@pytest.mark.parametrize(
    "text",
    [
        "x^2 + 1/10^6 >= 0",
        "sin(x) <= x for 0 < x < 1",  # only in the limit
        "ceil(x) + x/100 >= 1/2 for 0 < x < 4",  # rounding says little at a jump
    ],
)
def test_what_is_not_tight_is_not_marked(text):
    assert not len(tight(text, 0.5)[0])


def test_the_counterexample_is_marked_where_it_is():
    result = checked(Claim("example", "x <= y for 0 <= x <= 1, 0 <= y <= 2", witness={"x": "3/4", "y": "1/2"}))[
        "example"
    ]
    (plot,) = plots(result)
    across, down = (float(at) + 4 for at in re.search(r'class="cross" d="M(\S+) (\S+?)l', plot.svg).groups())
    assert (across, down) == (PLOT_WIDTH * 3 / 4, HEIGHT * 3 / 4)
    assert 'class="fails"' in plot.svg


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("exp(x) >= 1 + x", 2),
        ("x*y <= 1/4 for x + y == 1", 2),
        ("x^n <= 1 for n integer, n >= 1, 0 <= x <= 1", 1),
        ("m*n >= 1 for m integer, n integer, m >= 1, n >= 1", 1),
        ("ln(T) <= 18*T^0.02 for T >= 1", 2),
        ("1/x >= 0 for x >= 0", 2),
        ("x^2 + y^2 + z^2 >= 0", 0),
        ("1 < 2", 0),
        ("m*l*u*k >= 0 for u >= 0, k >= 0, m^2 == m, l^2 == l", 0),
        ("x > 5 for 1 <= x <= 0", 0),
        ("x < 10^400 for x >= 10^399", 0),
        ("n < 10^400 for n integer, n >= 10^399", 0),
        ("ln(x) > -1000 for 0 < x < 1", 2),
        ("ln(-x) > 0 for x > 0", 0),
        ("x + ln(-y^2) > 0", 0),
        ("sum(i in 1..n, 1) >= 0 for n integer", 0),
    ],
)
def test_which_claims_are_plotted(text, count):
    found = drawn(text)
    assert len(found) == count
    assert not any(re.search(r"\bnan\b|\binf\b", plot.svg) for plot in found)
