"""Functions and roots as terms: the kernel's own, those derived from them, and those that a `let` defines."""

from collections.abc import Callable, Sequence

from proofcheck.kernel.language.operators import CONDITION, OPERATORS
from proofcheck.kernel.language.terms import ONE, TWO, E, Term, call, rational

from .nodes import Node, ambiguous, error
from .scope import Scope
from .vocabulary import INVERSES

Build = Callable[[Node, Scope], Term]  # how a part of a tree becomes a term

_DERIVED: dict[str, Callable[..., Term]] = {
    "pow": lambda x, y: x**y,
    "square": lambda x: x**2,
    "acosh": lambda x: call("ln", x + call("sqrt", x**2 - 1)),
    "log10": lambda x: _logarithm(x, rational(10)),
    "log1p": lambda x: call("ln", ONE + x),
    "expm1": lambda x: call("exp", x) - ONE,
    "cot": lambda x: call("cos", x) / call("sin", x),
    "sec": lambda x: ONE / call("cos", x),
    "csc": lambda x: ONE / call("sin", x),
    "coth": lambda x: call("cosh", x) / call("sinh", x),
    "sech": lambda x: ONE / call("cosh", x),
}


def _logarithm(argument: Term, base: Term) -> Term:
    if base in (E, TWO):
        return call("ln" if base is E else "log2", argument)
    return call("ln", argument) / call("ln", base)


def _value(name: str, arguments: Sequence[Term], base: Term) -> Term:
    if name == "log":
        return _logarithm(arguments[0], base)
    return _DERIVED[name](*arguments) if name in _DERIVED else call(name, *arguments)


def _arity(name: str) -> int:
    return len(OPERATORS[name].takes.rstrip("+")) if name in OPERATORS else 1


def standard(name: str, arguments: Sequence[Term], base: Term) -> Term | None:
    """A built-in function, if it takes these arguments. `base` is that of `log`."""
    fits = len(arguments) == _arity(name) or name in ("min", "max") and len(arguments) > 1
    return _value(name, arguments, base) if fits else None


def applied(head: Sequence[Node], arguments: Sequence[Term], scope: Scope, build: Build) -> Term:
    """A function, with its base and power if it has them, applied."""
    name = head[0].text
    scripts = {script.kind: build(script.children[2], scope) for script in head[1:]}
    let = scope.lets.get(name)
    if scope.has(name, "function"):
        if scripts:
            raise error(f"this could be a power or an iterate of {name}; write {name}(...)^2", head[0], head[-1])
        return Term("apply", tuple(arguments), name)
    if not let and name in INVERSES and scripts.get("exponent") is -ONE:  # as every textbook has it
        inverse = [head[0]._replace(text=INVERSES[name]), *(script for script in head[1:] if script.kind == "base")]
        return applied(inverse, arguments, scope, build)
    count = len(let.parameters) if let else _arity(name)
    if len(arguments) != count and (let or name not in ("min", "max") or len(arguments) < 2):
        raise error(f"{name} takes {count} argument{'s' * (count != 1)}, not {len(arguments)}", head[0])
    if "base" in scripts and name != "log":
        raise error(f"{name} takes no subscript", head[0], head[-1])
    if let:
        result = let.at(*arguments)
        result = call("occurs", result) if let.body.sort == CONDITION else result
    else:
        result = _value(name, arguments, scripts.get("base", scope.log_base))
    for script in head[1:]:
        if script.kind == "exponent" and (scripts["exponent"] is -ONE or script.children[2].kind == "bracket"):
            raise ambiguous(result ** scripts["exponent"], f"an inverse or iterate of {name}", head[0], script)
    return result ** scripts["exponent"] if "exponent" in scripts else result


def root(degree: Term, body: Term, node: Node) -> Term:
    """An odd root takes negative numbers, as a power does not."""
    if degree is TWO or degree is rational(3):
        return call("sqrt" if degree is TWO else "cbrt", body)
    power = ONE / degree
    is_odd = degree.op == "number" and degree.value.q == 1 and degree.value.p % 2 == 1
    if body.op == "number" or degree.op == "number" and not is_odd:
        return body**power
    if is_odd and body.op == "neg" and body.argument.op == "number":
        return -(body.argument**power)
    if is_odd:
        return call("max", body, 0) ** power - call("max", -body, 0) ** power
    if body.op == "neg" or degree.op in ("add", "sub") and degree.left.op == "mul" and degree.left.left is TWO:
        raise error("a root of unknown degree takes no negative number; write it as a power, with its sign", node)
    return body**power
