"""Claims from a Python file, which is run like any module that its author imports."""

import importlib
import importlib.util
import runpy
import sys
from collections.abc import Mapping
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

from proofcheck.claims.claim import Assumption, Claim
from proofcheck.syntax import ReadError


def read_python(path: Path) -> list[Claim | Assumption]:
    """The claims that the file makes, and those that it imports by name from the author's other files."""
    path.stat()
    writing, sys.dont_write_bytecode = sys.dont_write_bytecode, True  # a cache misses an edit made within a second
    try:
        with redirect_stdout(sys.stderr):
            namespace = _execute(path.resolve())
    except (Exception, SystemExit) as error:
        raise ReadError(_explained(error, path)) from None
    finally:
        sys.dont_write_bytecode = writing
    named = [value for value in namespace.values() if isinstance(value, Claim | Assumption)]
    imported = [claim for claim in named if not claim.origin.module.startswith("proofcheck.")]
    return list(dict.fromkeys([*made_by(namespace), *imported]))


def made_by(namespace: Mapping[str, Any]) -> list[Claim | Assumption]:
    """Every claim made while a module's top level ran, whether or not it was given to a variable."""
    return list(namespace.get("__claims__", ()))


def _execute(path: Path) -> Mapping[str, Any]:
    """Import it under its own name if it has one, so that a file which imports it gets the very same claims."""
    root = next(folder for folder in path.parents if not (folder / "__init__.py").exists())
    parts = path.relative_to(root).with_suffix("").parts
    if str(root) not in sys.path:
        sys.path.insert(0, str(root))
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
