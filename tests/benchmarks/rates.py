"""`python -m tests.benchmarks.rates STATEMENT` prints the points a second of the screen and of the plain test."""

import json
import sys
import time

from proofcheck.falsify.screen import Screen
from proofcheck.kernel.language.terms import Statement
from proofcheck.numeric.problem import unroll
from proofcheck.numeric.regions import region_of
from proofcheck.syntax import read_statement

from . import plain

POINTS = 1_000_000


def screened(statement: Statement) -> int:
    problem = unroll(statement, {})
    screen = Screen(region_of(problem), [link.slack() for link in problem.links], 0)
    screen.sample(POINTS)
    return screen.points


def rate(count_points, statement: Statement) -> float:
    count_points(statement)  # both libraries load more on first use
    start = time.process_time()
    return count_points(statement) / (time.process_time() - start)


if __name__ == "__main__":
    read = read_statement(sys.argv[1])
    print(json.dumps({"screen": rate(screened, read), "plain": rate(lambda s: plain.attack(s).drawn, read)}))
