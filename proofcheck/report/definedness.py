"""For a claim with a side that has no value: what is missing, and whether it has a value anywhere."""

from functools import lru_cache

from proofcheck.claims.result import Result
from proofcheck.kernel.evidence import Point
from proofcheck.kernel.goals import defined
from proofcheck.kernel.language.functions import definition, domain_conditions
from proofcheck.kernel.language.terms import ONE, TRUE, ZERO, Statement, Term, call, relation, subterms
from proofcheck.kernel.points import judge
from proofcheck.kernel.replay import goals_of


def elsewhere(result: Result) -> str:
    """A clause on the other points. A proof for wherever the claim is defined says nothing if that is nowhere."""
    if not result.wherever_defined or (statement := result.granted) is None:
        return "whether it holds at the other points is open"
    if is_defined_nowhere(result):
        return "it has a value at no point that meets the conditions"
    if _is_defined_somewhere(statement):
        return "it is proved wherever it is defined"
    return "it is false at no point, but none was found at which it has a value"


def is_defined_nowhere(result: Result) -> bool:
    """Whether the conditions plainly rule out every point at which it would have a value."""
    if not result.wherever_defined or (statement := result.granted) is None:
        return False
    return all(goal.context.impossible for goal in goals_of(statement, "wherever-defined"))


@lru_cache(maxsize=64)
def _is_defined_somewhere(statement: Statement) -> bool:
    from proofcheck.falsify import find_example

    for wanted in (statement, Statement(TRUE, (*statement.conditions, *map(defined, statement.claim.sides)))):
        if (point := find_example(wanted)) is not None and judge(statement, point).outcome == "holds":
            return True
    return False


def missing_conditions(part: Term, point: Point) -> list[Term]:
    """What a part that has no value at the point needs: all but the conditions that are seen to hold there."""
    needs = dict.fromkeys(_needs(part))
    return [need for need in needs if judge(Statement(need), point).outcome != "holds"]


def _needs(part: Term) -> list[Term]:
    match part.op:
        case "div":
            return [relation(part.right, "!=", 0)]
        case "pow" if part.exponent.op == "neg" and part.exponent.argument.op == "number":
            return [relation(part.base, "!=" if part.exponent.argument.value.q == 1 else ">", 0)]
        case "pow":
            is_root = not part.exponent.free and all(it.op != "neg" for it in subterms(part.exponent))
            return [relation(part.base, ">=" if is_root else ">", 0)]
        case "rel_entr":
            return [relation(part.left, ">=", 0), relation(part.right, ">", 0)]
        case "gamma":
            return [relation(part.argument, ">", 0)]
        case "maximum" | "minimum" if part.domain.op == "range":
            return [relation(part.domain.lower, "<=", part.domain.upper)]
        case "kl" | "h":
            return [Term("chain", (ZERO, part.left, ONE), ("<=", "<=")), *domain_conditions(part)]
        case "tan":
            return [relation(call("cos", part.argument), "!=", 0)]
    if not part.operator.is_function:
        return []
    inner = [it for it in subterms(body) if it not in set(subterms(*part.args))] if (body := definition(part)) else []
    return [*domain_conditions(part), *(need for it in inner if it.free for need in _needs(it))]
