"""Claims from a Python file, which is run like any module that its author imports."""

import importlib
import importlib.util
import os
import runpy
import sys
from collections.abc import Mapping
from contextlib import redirect_stdout
from pathlib import Path
from types import ModuleType
from typing import Any

from proofcheck.claims.claim import Assumption, Claim
from proofcheck.claims.origin import listed_in
from proofcheck.syntax import ReadError

_shadowing: dict[str, ModuleType] = {}  # the author's modules that have the names of standard ones


def read_python(path: Path) -> list[Claim | Assumption]:
    """The claims that the file makes, and those that it imports by name from the author's other files."""
    path.stat()
    writing, sys.dont_write_bytecode = sys.dont_write_bytecode, True  # a cache misses an edit made within a second
    try:
        with redirect_stdout(sys.stderr):
            sys.modules.update(_shadowing)
            namespace = _execute(path.resolve())
    except (Exception, SystemExit) as error:
        raise ReadError(_explained(error, path)) from None
    finally:
        sys.dont_write_bytecode = writing
        prefer_standard_library()
    named = [value for value in namespace.values() if isinstance(value, Claim | Assumption)]
    imported = [claim for claim in named if not claim.origin.module.startswith("proofcheck.")]
    return list(dict.fromkeys([*listed_in(namespace), *imported]))


def prefer_standard_library() -> None:
    """From now on, an author's `secrets.py` is not taken for the module that NumPy imports."""
    standard = os.path.dirname(os.__file__)
    sys.path.sort(key=lambda entry: not entry.startswith(standard) or "-packages" in entry)
    for name in sys.stdlib_module_names & sys.modules.keys():
        file = getattr(sys.modules[name], "__file__", None) or ""
        if file.endswith(".py") and not file.startswith(standard) and "-packages" not in file:
            _shadowing[name] = sys.modules.pop(name)


def _execute(path: Path) -> Mapping[str, Any]:
    """Import it under its own name if it has one, so that a file which imports it gets the very same claims."""
    root = next(folder for folder in path.parents if not (folder / "__init__.py").exists())
    parts = path.relative_to(root).with_suffix("").parts
    sys.path[:] = dict.fromkeys([str(root), *sys.path])
    if all(part.isidentifier() for part in parts) and parts[-1] != "__main__":
        top = importlib.util.find_spec(parts[0])
        if top and top.origin and Path(top.origin) in (path, root / parts[0] / "__init__.py"):
            return vars(importlib.import_module(".".join(parts).removesuffix(".__init__")))
    return runpy.run_path(str(path))


def _explained(error: BaseException, path: Path) -> str:
    import traceback

    if isinstance(error, SyntaxError):
        return f"{error.filename or path}:{error.lineno or 1}: {type(error).__name__}: {error.msg}"
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if frame.filename == str(path.resolve())]
    return f"{path}{f':{lines[-1]}' if lines else ''}: {type(error).__name__}: {error}"
