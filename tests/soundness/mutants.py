"""Mutation testing: take one side condition out of a copy of the kernel, and see that a test fails."""

import ast
import os
import shutil
import signal
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[2]
KERNEL = Path("proofcheck/kernel")
GUARDS = {"require", "need", "ask", "insist", "_enough", "check_conditions", "check_subscripts"}
# In the other modules of rules/, lists and the arguments of `instead` hold the goals that a rule leaves.
NUMERICAL_RULES = {"boxes", "taylor", "models", "modelling", "modelled_pieces"}
# A module's own tests run first, which saves time. They are named after it, or after the module given here.
TESTED_IN = dict.fromkeys(["aggregates", "binders", "sums", "families"], "obligations")
TESTED_IN |= dict.fromkeys(["connectives", "extrema", "conditioning", "independence"], "side_conditions")
TESTED_IN |= {
    "functions": "operators",
    "goals": "logic",
    "taylor": "boxes",
    "valuation": "points",
    "judgement": "points",
}
TESTED_IN |= dict.fromkeys(["rules/limits", "integrals", "series", "classical", "quadrature"], "analysis")
TESTED_IN |= dict.fromkeys(["modelling", "modelled_pieces"], "models")
FOLDER_OF_TESTS = {"translation": "translation", "points": "kernel", "kernel": "kernel"}
PATIENCE = 40  # CPU seconds for the tests of one mutant


class Mutant(NamedTuple):
    path: Path  # within the kernel
    name: str
    node: ast.AST
    replacement: str


def _called(node):
    return isinstance(node, ast.Call) and getattr(node.func, "attr", getattr(node.func, "id", ""))


def _without(node, field, k):
    parts = getattr(node, field)
    return ast.unparse(type(node)(**{**vars(node), field: parts[:k] + parts[k + 1 :]}))


def _is_conjunction(node):
    return isinstance(node, ast.BoolOp) and isinstance(node.op, ast.And)


def _removals(node, in_rules):
    """For each condition at this node: the node to replace, its replacement, and what is thereby removed."""
    if isinstance(node, ast.Expr) and _called(node.value) in GUARDS:
        condition = node.value.args[0] if _called(node.value) == "require" else node
        if not _is_conjunction(condition):  # whose parts are taken out one by one
            yield node, "pass", condition
    elif isinstance(node, ast.If) and isinstance(node.body[0], ast.Raise):
        yield node.test, "False", node.test
    elif isinstance(node, ast.match_case) and node.guard and not _is_conjunction(node.guard):
        yield node.guard, "True", node.guard
    elif _is_conjunction(node):
        yield from ((node, f"({_without(node, 'values', k)})", part) for k, part in enumerate(node.values))
    elif isinstance(node, ast.keyword) and node.arg == "strictly" and ast.unparse(node.value) != "False":
        yield node.value, "False", node
    elif isinstance(node, ast.keyword) and node.arg == "domain" and isinstance(node.value, ast.Tuple):  # of a record
        yield from ((node.value, _without(node.value, "elts", k), part) for k, part in enumerate(node.value.elts))
    elif in_rules and isinstance(node, ast.AugAssign) and isinstance(node.op, ast.Add):
        yield node, "pass", node.value
    elif in_rules and isinstance(node, ast.Expr) and _called(node.value) == "append":
        yield node, "pass", node.value.args[0]
    elif in_rules and isinstance(node, ast.List) and isinstance(node.ctx, ast.Load):
        yield from ((node, _without(node, "elts", k), part) for k, part in enumerate(node.elts))
    elif in_rules and _called(node) == "instead" and len(node.args) > 1:
        yield from ((node, _without(node, "args", k), part) for k, part in enumerate(node.args))


def _nodes(node, owner):
    """Each node with the name of the function or table that it is in. Annotations are left out."""
    yield node, owner
    if isinstance(node, ast.FunctionDef):
        owner = node.name
    elif not owner and isinstance(node, ast.AnnAssign | ast.Assign):
        owner = ast.unparse(getattr(node, "target", None) or node.targets[0])
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.arguments | ast.Subscript) or isinstance(node, ast.expr):
            yield from _nodes(child, owner)


def mutants_in(kernel):
    found = {}
    for path in sorted(kernel.rglob("*.py")):
        in_rules = path.parent.name == "rules" and path.stem not in NUMERICAL_RULES
        for node, owner in _nodes(ast.parse(path.read_text("utf-8")), ""):
            for target, replacement, removed in _removals(node, in_rules):
                name = f"{path.stem}.{owner}: {ast.unparse(removed)}"
                while name in found:
                    name += " (again)"
                found[name] = Mutant(path.relative_to(kernel), name, target, replacement)
    return list(found.values())


def mutated(source, mutant):
    lines, node = source.encode().splitlines(keepends=True), mutant.node
    before = b"".join(lines[: node.lineno - 1]) + lines[node.lineno - 1][: node.col_offset]
    after = lines[node.end_lineno - 1][node.end_col_offset :] + b"".join(lines[node.end_lineno :])
    return before.decode() + mutant.replacement + after.decode()


def harmless():
    """The mutants that cannot make a verdict wrong, by name. The file gives the reason above each group."""
    lines = Path(__file__).with_name("harmless.txt").read_text("utf-8").splitlines()
    return {line for line in lines if line and not line.startswith("#")}


def tests_pass(folder, files):
    """Run test files on the copy, in a child that has imported pytest but nothing of proofcheck."""
    import pytest

    if child := os.fork():
        return os.waitpid(child, 0)[1] == 0
    status = 1
    try:
        os.chdir(folder)
        sys.path.insert(0, str(folder))
        sys.dont_write_bytecode = False
        os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        signal.setitimer(signal.ITIMER_PROF, PATIENCE)
        words = ["-xq", "--tb=no", "--assert=plain", "--import-mode=importlib", "-p", "no:cacheprovider"]
        status = int(pytest.main([*words, *map(str, files)]))
    finally:
        os._exit(status)


def _copy(folder):
    for part in ("proofcheck", "tests/kernel", "tests/soundness"):
        shutil.copytree(ROOT / part, folder / part, ignore=shutil.ignore_patterns("__pycache__"))
    return sorted((folder / "tests/kernel").rglob("test_*.py"))


def _survives(folder, files, mutant):
    path = folder / KERNEL / mutant.path
    source = path.read_text("utf-8")
    compile(text := mutated(source, mutant), path, "exec")
    tested = TESTED_IN.get(mutant.path.with_suffix("").as_posix(), TESTED_IN.get(path.stem, path.stem))
    folder_of_tests = FOLDER_OF_TESTS.get(path.parent.name)
    own = [file for file in files if file.stem == f"test_{tested}" or file.parent.name == folder_of_tests]
    near = [file for file in files if file not in own and ("algebra" in file.parts) == ("algebra" in mutant.path.parts)]
    far = [file for file in files if file not in own + near]
    try:
        _rewrite(path, text)
        return all(tests_pass(folder, group) for group in (own, near + far) if group)
    finally:
        _rewrite(path, source)


def _rewrite(path, text):
    path.write_text(text, "utf-8")
    for stale in path.parent.glob(f"__pycache__/{path.stem}.*"):
        stale.unlink()


def main(wanted):
    """Print a line for each mutant whose name or file holds one of the wanted texts: killed, harmless or SURVIVED.

    An entry of harmless.txt that names no mutant is STALE.
    """
    import flint  # noqa: F401  (once, for all the children)
    import mpmath  # noqa: F401

    sys.pycache_prefix = None
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        files, excused = _copy(folder), harmless()
        if not tests_pass(folder, files):
            raise SystemExit("the kernel's tests fail before any mutation")
        mutants = {mutant.name: mutant for mutant in mutants_in(folder / KERNEL)}
        for name in [*mutants, *sorted(excused - mutants.keys())]:
            place = mutants[name].path.as_posix() if name in mutants else ""
            if wanted and not any(text in name or text in place for text in wanted):
                continue
            if name in excused:
                fate = "harmless" if name in mutants else "STALE"
            else:
                fate = "SURVIVED" if _survives(folder, files, mutants[name]) else "killed"
            print(fate, name, flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
