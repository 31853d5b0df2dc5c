"""Imports run one way, down the floors and with no cycle; what is trusted imports nothing that is not."""

import ast
import sys
from graphlib import TopologicalSorter
from importlib.util import resolve_name

import pytest

from tests.command import ROOT

# From the ground up. A part imports from itself and from the floors below.
FLOORS = [
    "kernel",
    "certificate syntax",
    "claims symbolic",
    "numeric",
    "falsify",
    "prove",
    "models",
    "lemmas sources",
    "engine",
    "constants api",
    "report",
    "cli pytest_plugin",
    "__main__ __init__",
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
def test_a_part_imports_only_from_below(part):
    assert not {other for other in PARTS[part] if FLOOR_OF[other] >= FLOOR_OF[part]}


def test_no_files_import_each_other():
    files = {module.removesuffix(".__init__"): module for module in MODULES if module != "proofcheck.__init__"}
    TopologicalSorter({name: files.keys() & set(imports(module)) for name, module in files.items()}).prepare()


def test_the_top_level_has_only_folders_and_the_ways_in():
    assert {path.stem for path in ROOT.glob("proofcheck/*.py")} == {"__init__", "__main__", "api"}


@pytest.mark.parametrize(("part", "libraries"), [("kernel", {"flint", "numpy"}), ("certificate", {"flint", "msgspec"})])
def test_what_is_trusted_imports_few_libraries_and_no_clock_or_chance(part, libraries):
    names = {name.split(".")[0] for module in MODULES if part_of(module) == part for name in imports(module)}
    assert names - sys.stdlib_module_names - {"proofcheck"} == libraries
    assert names.isdisjoint({"random", "time"}) and (part != "kernel" or "os" not in names)
