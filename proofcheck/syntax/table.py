"""Lark turns grammar.lark into table.json: `python -m proofcheck.syntax.table`, after each change to the grammar.

The table ships as plain data, so that reading a formula builds nothing, writes nothing and unpickles nothing.
"""

import json
from typing import Any

from lark import Lark
from lark.parsers.lalr_analysis import LALR_Analyzer, Shift

from .parser import TABLE

STARTS = ["claim", "step", "term", "conditions"]


def build() -> str:
    """For each state and symbol, the next state or the negated number of a rule. Any conflict is an error."""
    grammar = Lark(TABLE.with_name("grammar.lark").read_text("utf-8"), parser="lalr", lexer="basic", start=STARTS)
    analysis: Any = LALR_Analyzer(grammar.parser.parser_conf, strict=True)
    analysis.compute_lalr()
    table = analysis.parse_table
    order = [table.start_states[start] for start in STARTS]  # renumbered, because Lark's numbers vary by run
    rules: list[Any] = [None]
    states = []
    for state in order:
        actions = {}
        for symbol, (action, target) in sorted(table.states[state].items()):
            seen = order if action is Shift else rules
            entry = target if action is Shift else _describe(target)
            if entry not in seen:
                seen.append(entry)
            actions[symbol] = seen.index(entry) * (1 if action is Shift else -1)
        states.append(actions)
    ends = {start: [index, order.index(table.end_states[start])] for index, start in enumerate(STARTS)}
    return json.dumps({"starts": ends, "rules": rules, "states": states}, separators=(",", ":")) + "\n"


def _describe(rule: Any) -> tuple[str, int, str]:
    """The symbol made, how many it takes, and the kind of node: none where a lone child stands for itself."""
    name, length = str(rule.origin.name), len(rule.expansion)
    if rule.alias or not rule.options.expand1:
        return name, length, str(rule.alias or name)
    return name, length, "" if length == 1 and not rule.expansion[0].name.startswith("_") else f"?{name}"


if __name__ == "__main__":
    TABLE.write_text(build(), "utf-8")
