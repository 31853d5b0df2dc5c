"""Statements beyond scalars, a subject at a time: some and ten times as many, through three interfaces."""

from collections.abc import Callable, Iterator

from . import inputs
from .interfaces import Interface, growth, run_claims_file, run_pytest
from .measure import Bench, Run

# Each is true for every K >= 2. There are two to a subject, so that the small input has the mix of the large one.
FORMS = {
    "probability": (
        "E(X + K)^2 <= E((X + K)^2) for X random",
        "P(X >= K) <= E(X)/K for X random, X >= 0",
    ),
    "analysis": (
        "integral(x in [0, a], x^K) == a^(K + 1)/(K + 1) for a > 0",
        "sum(k in 1..oo, K/k^2) <= 2*K",
    ),
    "vectors": (
        "dot(x, y) <= K*norm(x)^2/2 + norm(y)^2/(2*K) for x vector, y vector",
        "f(x - grad(f, x)/K) <= f(x) - norm(grad(f, x))^2/(2*K) for f function, x vector, smooth(f, K)",
    ),
    "entropy": (
        "K*H(X | Y) <= K*H(X) for X discrete, Y discrete",
        "(K + 1)*I(X; Y) <= K*H(X) + H(Y) for X discrete, Y discrete",
    ),
    "orders": (
        "n^2 + K*n <= O(n^2) for n >= 1",
        "ln(K*n) <= O(sqrt(n)) for n >= 1",
    ),
}


def statements(subject: str, count: int) -> list[str]:
    forms = FORMS[subject]
    return [forms[i % len(forms)].replace("K", str(i + 2)) for i in range(count)]


def interfaces(subject: str) -> dict[str, Interface]:
    def command(bench: Bench, count: int) -> Run:
        return run_claims_file(bench, statements(subject, count))

    def python(bench: Bench, count: int) -> Run:
        script = f"assert all(check(text).verdict == 'proved' for text in {statements(subject, count)})"
        return bench.python("-c", f"from proofcheck import check\n{script}").expect()

    def pytest(bench: Bench, count: int) -> Run:
        module = inputs.claims_module(statements(subject, count))
        return run_pytest(bench, bench.write(f"test_claims_{count}.py", module), count)

    return {"`run FILE.claims`": command, "`check()` in Python": python, "pytest": pytest}


def section(subject: str, description: str) -> Callable[[Bench], Iterator[str]]:
    def measure(bench: Bench) -> Iterator[str]:
        yield growth(bench, interfaces(subject), max(1, bench.size // 10), "claims")

    measure.__doc__ = f"{description}: some claims and ten times as many, through the command, Python and pytest."
    return measure


SECTIONS = {
    "probability": section("probability", "Means and probabilities"),
    "analysis": section("analysis", "Integrals and series"),
    "vectors": section("vectors", "Vectors and smooth functions"),
    "entropy": section("entropy", "Entropies"),
    "orders": section("orders", "O(.)"),
}
