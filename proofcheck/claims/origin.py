"""Where a claim was written, and which claims a module has made."""

import inspect
import sys
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

_MADE = "__proofcheck_made__"  # a module's own `__claims__` may be anything, so the full list is kept apart


class Origin(NamedTuple):
    module: str
    file: str
    line: int


class Enrolled:
    """What a module's top level is noted as having made."""

    home = ""  # the file of that module


def caller() -> Origin:
    """The first place in the stack that is the author's."""
    frame = inspect.currentframe()
    while frame and frame.f_back and frame.f_globals.get("__name__", "").startswith((__package__, "dataclasses")):
        frame = frame.f_back
    if frame is None:
        return Origin("", "", 0)
    return Origin(frame.f_globals.get("__name__", ""), frame.f_code.co_filename, frame.f_lineno)


def enrol(claim: Enrolled) -> None:
    """List it in the module whose top level is making it, so that none is missed for want of a variable."""
    frame = inspect.currentframe()
    while frame and frame.f_code.co_name != "<module>":
        frame = frame.f_back
    if frame is None or (module := frame.f_globals).get("__name__") == "__main__":
        return
    vars(claim)["home"] = module.get("__file__") or ""
    module.setdefault(_MADE, []).append(claim)
    listed = module.setdefault("__claims__", [])
    if type(listed) is list and all(isinstance(item, Enrolled) for item in listed[:1]):
        listed.append(claim)
    elif all(isinstance(item, Enrolled) for item in _flattened(listed)):
        module["__claims__"] = [*_flattened(listed), claim]


def listed_in(module: Mapping[str, Any]) -> list[Any]:
    """The claims in a module's `__claims__`. If it uses that name for something else, then also all that it made."""
    listed = list(_flattened(module.get("__claims__", ())))
    claims = [item for item in listed if isinstance(item, Enrolled)]
    return list(dict.fromkeys(claims if len(claims) == len(listed) else [*module.get(_MADE, ()), *claims]))


def made_in(file: str) -> list[Any]:
    modules = (getattr(module, "__dict__", {}) for module in list(sys.modules.values()))
    return next((module[_MADE] for module in modules if _MADE in module and module.get("__file__") == file), [])


def _flattened(value: object) -> Iterator[object]:
    if isinstance(value, list | tuple | set | frozenset):
        for item in value:
            yield from _flattened(item)
    else:
        yield value
