"""h, Gamma, kl and erf are the usual functions only in a paper that does not make them its own."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from proofcheck.kernel.language.terms import E, call, variable
from proofcheck.syntax import Let, ReadError, read_let
from proofcheck.syntax.nodes import Node, descend
from proofcheck.syntax.scope import Scope

from .prose import SECTION, Prose

_WRITTEN = {"h": "h", "Gamma": "\\Gamma "}
_USUAL_DEFINITION = {"kl": r"\\l[no]|KL", "erf": r"\\int"}  # any that has this in it is taken to be the usual one


def own_functions(nodes: Sequence[Node], scope: Scope, prose: Prose, place: int) -> tuple[Scope, frozenset[str], str]:
    """The scope in which these letters mean what the paper means; those of them that are unknown; and any doubt."""
    names = {node.text for node in descend(nodes) if node.kind in ("NAME", "FUNCTION") and not node.children}
    unknown, doubt = {"h", "Gamma"} - names | scope.names & {"h", "Gamma"}, ""
    for name in sorted(names & _USUAL_DEFINITION.keys() - scope.lets.keys()):
        if any(own.formula and not re.search(_USUAL_DEFINITION[name], own.formula) for own in prose.definitions(name)):
            if let := _definition(name, scope, prose, place):
                scope = replace(scope, lets={**scope.lets, name: let})
            else:
                unknown.add(name)
        elif name == "kl" and scope.log_base is not E:  # the built-in one is in nats
            unknown.add(name)
    for name in sorted(names & _WRITTEN.keys() - scope.names - scope.lets.keys()):
        is_entropy = name == "h" and (prose.says("binary entropy") or prose.says("entropy function"))
        if let := _definition(name, scope, prose, place):
            scope = replace(scope, lets={**scope.lets, name: let})
            doubt = "its h leaves out that 0 log 0 is 0" * is_entropy
        elif name == "h" and not is_entropy or prose.definitions(_WRITTEN[name]) and not is_entropy:
            unknown.add(name)
        elif name == "Gamma":
            doubt = "" if prose.says("gamma function") else "Gamma was read as the gamma function"
        elif any(not prose.says_near("entropy", other.start) for other in prose.definitions("h")):
            unknown.add(name)
        else:
            doubt = "h was read as the binary entropy; define it with 'let h(x) = ...'"
            if scope.log_base is not E:
                entropy = Let("h", ("p",), call("h", variable("p")) / call("ln", scope.log_base))
                scope = replace(scope, lets={**scope.lets, "h": entropy})
    return scope, frozenset(unknown), doubt


def _definition(name: str, scope: Scope, prose: Prose, place: int) -> Let | None:
    """The last one in this section, if it can be read and the link's own sentence gives no other."""
    known = prose.definitions(_WRITTEN.get(name, name))
    count = bisect_right(known, prose.sentence_end(place), key=lambda definition: definition.start)
    if (
        count
        and (last := known[count - 1]).formula
        and prose.start_of(SECTION, place) <= last.start < last.end <= place
    ):
        with suppress(ReadError):
            return read_let(last.formula, scope)
    return None
