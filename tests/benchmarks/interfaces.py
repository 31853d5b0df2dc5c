"""Each interface on a small input and on one ten times as large."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial

from . import inputs
from .measure import Bench, Broken, Run, duration, figure, table

MOST_GROWTH = 12
MOST_MEGABYTES = 500
Interface = Callable[[Bench, int], Run]  # runs on an input of the given size, and checks that the work was done


def passing(run: Run, count: int) -> Run:
    if (passed := sum(row["result"] == "pass" for row in run.expect().rows)) != count:
        raise Broken(f"`python {' '.join(run.words)}` passed {passed} claims, not {count}")
    return run


def explain(bench: Bench, folder: str) -> Run:
    longest = max(sorted((bench.folder / folder).glob("*.json")), key=lambda path: path.stat().st_size)
    return bench.proofcheck("explain", longest).expect()


def report(option: str, suffix: str, bench: Bench, folder: str) -> Run:
    run = bench.proofcheck("report", folder, option, f"{folder}.{suffix}").expect()
    if not (bench.folder / f"{folder}.{suffix}").is_file():
        raise Broken(f"`report {option}` wrote no file")
    return run


html, latex = partial(report, "--html", "html"), partial(report, "--latex", "tex")


def run_file(bench: Bench, name: str, count: int) -> Run:
    return passing(bench.proofcheck("run", "--json", "--jobs", bench.jobs, "--out", f"out-{count}", name), count)


def run_pytest(bench: Bench, name: str, count: int) -> Run:
    run = bench.python("-m", "pytest", "-q", "-p", "no:cacheprovider", name).expect()
    if not re.search(rf"\b{count} passed", run.output):
        raise Broken(f"pytest did not pass {count} claims: {run.output[-300:]}")
    return run


def run_python(bench: Bench, name: str, count: int) -> Run:
    script = (
        f"from proofcheck import check; from {name.removesuffix('.py')} import CLAIMS\n"
        f"assert [check(claim).result for claim in CLAIMS] == ['pass'] * {count}"
    )
    return bench.python("-c", script).expect()


def certified(bench: Bench, count: int) -> str:
    """The folder that `run` has filled for this many claims."""
    if len(list((bench.folder / f"out-{count}").glob("*.json"))) < count:
        raise Broken(f"`run` did not leave {count} certificates")
    return f"out-{count}"


def on_claims(module: Callable[[int], str]) -> dict[str, Interface]:
    """The interfaces that take a module of claims or its certificates; `run` comes first, to write those."""

    def on_module(command: Callable[[Bench, str, int], Run]) -> Interface:
        return lambda bench, count: command(bench, bench.write(f"test_claims_{count}.py", module(count)), count)

    def on_certificates(command: Callable[[Bench, str], Run]) -> Interface:
        return lambda bench, count: command(bench, certified(bench, count))

    return {
        "`run FILE.py`": on_module(run_file),
        "`check()` in Python": on_module(run_python),
        "pytest": on_module(run_pytest),
        "`verify`": lambda bench, count: passing(bench.proofcheck("verify", "--json", certified(bench, count)), count),
        "`explain`, one certificate of the folder": on_certificates(explain),
        "`report --html`": on_certificates(html),
        "`report --latex`": on_certificates(latex),
    }


def growth(bench: Bench, interfaces: dict[str, Interface], size: int, unit: str) -> str:
    rows = []
    for title, interface in interfaces.items():
        try:
            small, large = interface(bench, size), interface(bench, 10 * size)
        except Broken as error:
            bench.fault(f"{title}: {error}")
            rows.append([title, "**failed**", *"-----"])
            continue
        ratio, each = large.seconds / small.seconds, (large.seconds - small.seconds) / (9 * size)
        memory = f"{large.megabytes:.0f} MB" + ("" if large.megabytes <= MOST_MEGABYTES else ", **too large**")
        times = [duration(small.seconds), duration(large.seconds), figure(ratio, ".1f", most=MOST_GROWTH)]
        rows.append([title, *times, f"{1000 * each:.1f} ms", memory])
    header = ["Interface", f"{size} {unit}", f"{10 * size} {unit}", "Ratio", "Each further one"]
    return table([*header, "Largest process"], rows)


def run_claims_file(bench: Bench, texts: list[str]) -> Run:
    count = len(texts)
    name = bench.write(f"claims-{count}.claims", inputs.claims_file(texts))
    return passing(bench.proofcheck("run", "--json", "--jobs", bench.jobs, "--out", f"rows-{count}", name), count)


def claims(bench: Bench) -> Iterator[str]:
    """The command, Python, pytest, `verify`, `explain` and both reports, on some claims and on ten times as many."""
    interfaces = {"`run FILE.claims`": lambda bench, count: run_claims_file(bench, inputs.statements(count))}
    interfaces |= on_claims(lambda count: inputs.claims_module(inputs.statements(count)))
    yield growth(bench, interfaces, bench.size, "claims")


def tenfold(bench: Bench) -> Iterator[str]:
    """The same interfaces on the built-in suite and on ten copies of it. Slow, so it runs only when named."""
    size = int(bench.python("-c", "from proofcheck.lemmas import suite; print(len(suite()))").expect().output)
    yield growth(bench, on_claims(inputs.suite_module), size, "claims")


def run_paper(bench: Bench, checkable: int, skipped: int) -> Run:
    stem = f"paper-{checkable}-{skipped}"
    name = bench.write(f"{stem}.tex", inputs.paper(checkable, skipped))
    run = bench.proofcheck("run", "--json", "--jobs", bench.jobs, "--out", stem, name).expect(3 if skipped else 0)
    if (verdicts := Counter(row["verdict"] for row in run.rows)) != Counter(proved=checkable, skipped=skipped):
        raise Broken(f"{name} should give {checkable} proved and {skipped} skipped links, not {dict(verdicts)}")
    return run


def paper(bench: Bench) -> Iterator[str]:
    """A .tex file with some links and with ten times as many, checkable or skipped."""
    interfaces = {
        "Links that are proved": lambda bench, count: run_paper(bench, count, 0),
        "Links that are skipped": lambda bench, count: run_paper(bench, 0, count),
        "Four links in five skipped": lambda bench, count: run_paper(bench, count // 5, count - count // 5),
    }
    yield growth(bench, interfaces, bench.size, "links")


def best_in_python(bench: Bench, count: int) -> Run:
    script = (
        f"from proofcheck import best\nassert all(best('C', s).verdict == 'proved' for s in {inputs.constants(count)})"
    )
    return bench.python("-c", script).expect()


def best_to_digits(bench: Bench, digits: int) -> Run:
    return bench.proofcheck("best", "--digits", digits, "C", "ln(1 + x) <= C*sqrt(x) for x >= 0").expect()


def best(bench: Bench) -> Iterator[str]:
    """Best constants: ten times as many statements, and ten times as many digits."""
    yield growth(bench, {"`best()` in Python": best_in_python}, max(1, bench.size // 5), "constants")
    yield growth(bench, {"`best --digits`": best_to_digits}, 3, "digits")
