"""Imports run one way, down the floors; the kernel trusts one library."""

import ast
import sys
from graphlib import TopologicalSorter
from importlib.util import resolve_name

import pytest

from tests.command import ROOT

# From the ground up. A part imports from its own floor and from those below.
FLOORS = [
    "kernel",
    "syntax certificate claims",
    "numeric symbolic",
    "prove falsify",
    "models",
    "lemmas sources",
    "engine",
    "constants",
    "api",
    "report",
    "cli pytest_plugin __main__ __init__",
]
FLOOR_OF = {part: floor for floor, parts in enumerate(FLOORS) for part in parts.split()}
MODULES = {".".join(path.relative_to(ROOT).with_suffix("").parts): path for path in ROOT.glob("proofcheck/**/*.py")}


def imports(module):
    """Every module that it names, inside functions too."""
    for node in ast.walk(ast.parse(MODULES[module].read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = resolve_name("." * node.level + (node.module or ""), module.rpartition(".")[0])
            for alias in node.names:
                name = f"{base}.{alias.name}"
                yield name if name in MODULES or f"{name}.__init__" in MODULES else base


def part_of(module):
    return module.split(".")[1]


def parts_imported_by(part):
    names = {name for module in MODULES if part_of(module) == part for name in imports(module)}
    return {part_of(name) for name in names if name.startswith("proofcheck.")} - {part}


PARTS = {part: parts_imported_by(part) for part in sorted(set(map(part_of, MODULES)))}


@pytest.mark.parametrize("part", PARTS)
def test_no_part_imports_from_above(part):
    assert not {other for other in PARTS[part] if FLOOR_OF[other] > FLOOR_OF[part]}


def test_no_parts_import_each_other():
    assert set(TopologicalSorter(PARTS).static_order()) == set(PARTS)


def test_the_kernel_imports_only_flint_and_the_standard_library():
    names = {name for module in MODULES if part_of(module) == "kernel" for name in imports(module)}
    outside = {name.split(".")[0] for name in names if not name.startswith("proofcheck.kernel")}
    assert outside - sys.stdlib_module_names == {"flint"}
    assert outside.isdisjoint({"random", "time", "os"})
