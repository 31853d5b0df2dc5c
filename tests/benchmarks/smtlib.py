"""A statement in SMT-LIB. A solver is asked only whether it holds where it is defined.

Logarithms, roots and inverse functions become fresh variables, tied to their arguments by exp, sin and powers.
There is no erf or gamma.
"""

from fractions import Fraction
from functools import reduce

from proofcheck.kernel.language.terms import Statement, Term, fold, links

OPERATORS = {"add": "+", "sub": "-", "neg": "-", "mul": "*", "abs": "abs", "exp": "exp", "sin": "sin", "cos": "cos"}
RELATIONS = {"==": "=", "!=": "distinct"}
LARGEST_PRODUCT = 64  # a higher power goes through exp


class Unsupported(Exception):
    """SMT-LIB has no such function."""


def fraction(term: Term) -> Fraction | None:
    """The value of a term written as 3, -3, 1/2 or -1/2."""
    if term.op == "number":
        return Fraction(int(term.label.p), int(term.label.q))
    match term.op, [fraction(arg) for arg in term.args]:
        case "neg", [Fraction() as value]:
            return -value
        case "div", [Fraction() as top, Fraction() as bottom] if bottom:
            return top / bottom
    return None


class Encoding:
    """SMT-LIB commands whose models are the statement's counterexamples."""

    def __init__(self, statement: Statement) -> None:
        self.commands: list[str] = []
        self.integers = {c.args[0] for c in statement.conditions if c.op == "integer"}
        self.memo: dict[Term, str] = {}
        self.logarithms: dict[str, str] = {}
        for condition in statement.conditions:
            self.require(self.formula(condition))
        self.require(f"(not {self.formula(statement.claim)})")

    def require(self, formula: str) -> None:
        self.commands.append(f"(assert {formula})")

    def declare(self, definition: str = "true", sort: str = "Real") -> str:
        """A fresh variable, which `definition` calls `?`."""
        name = f"v{len(self.commands)}"
        self.commands.append(f"(declare-const {name} {sort})")
        self.require(definition.replace("?", name))
        return name

    def formula(self, condition: Term) -> str:
        if condition.op == "integer":
            return "true" if condition.args[0].op == "variable" else f"(is_int {self.value(condition.args[0])})"
        if condition.op != "chain":
            raise Unsupported
        parts = [
            f"({RELATIONS.get(link.label[0], link.label[0])} {' '.join(map(self.value, link.args))})"
            for link in links(condition)
        ]
        return f"(and true {' '.join(parts)})"

    def value(self, term: Term) -> str:
        return fold(term, self.visit, self.memo)

    def visit(self, term: Term, args: list[str]) -> str:
        match term.op:
            case "number":
                return f"(/ {term.label.p}.0 {term.label.q}.0)"
            case "variable":
                return f"(to_real {self.declare(sort='Int')})" if term in self.integers else self.declare()
            case "pow":
                return self.power(*args, fraction(term.args[1]), term.args[0].op == "e")
            case "min" | "max":
                sign = "<=" if term.op == "min" else ">="
                return reduce(lambda a, b: f"(ite ({sign} {a} {b}) {a} {b})", args)
        return f"({OPERATORS[term.op]} {' '.join(args)})" if term.op in OPERATORS else self.derived(term.op, args)

    def derived(self, name: str, args: list[str]) -> str:
        match name, args:
            case "pi", []:
                return "real.pi"
            case "e", []:
                return "(exp 1.0)"
            case "div", [a, b]:
                return self.quotient(a, b)
            case "sqrt", [x]:
                return self.root(x, 2)
            case "cbrt", [x]:
                return self.declare(f"(= (* ? ? ?) {x})")
            case "ln", [x]:
                return self.ln(x)
            case "log2", [x]:
                return self.quotient(self.ln(x), self.ln("2.0"))
            case "floor", [x]:
                return f"(to_real (to_int {x}))"
            case "ceil", [x]:
                return f"(- (to_real (to_int (- {x}))))"
            case "tan", [x]:
                return self.quotient(f"(sin {x})", f"(cos {x})")
            case "asin", [x]:
                return self.declare(f"(and (<= (- real.pi) (* 2.0 ?) real.pi) (= (sin ?) {x}))")
            case "acos", [x]:
                return self.declare(f"(and (<= 0.0 ? real.pi) (= (cos ?) {x}))")
            case "atan", [x]:
                return self.declare(f"(and (< (- real.pi) (* 2.0 ?) real.pi) (= (sin ?) (* {x} (cos ?))))")
            case "sinh" | "cosh", [x]:
                return f"(/ ({'-' if name == 'sinh' else '+'} (exp {x}) (exp (- {x}))) 2.0)"
            case "tanh", [x]:
                return f"(- 1.0 (/ 2.0 (+ (exp (* 2.0 {x})) 1.0)))"
            case "asinh" | "atanh", [x]:
                return self.declare(f"(= {self.derived(name[1:], ['?'])} {x})")
            case "rel_entr", [a, b]:
                self.require(f"(or (and (= {a} 0.0) (>= {b} 0.0)) (and (> {a} 0.0) (> {b} 0.0)))")
                return f"(* {a} (- {self.ln_if_positive(a)} {self.ln_if_positive(b)}))"
            case "kl", [p, q]:
                self.require(f"(< 0.0 {q} 1.0)")
                rest = [f"(- 1.0 {p})", f"(- 1.0 {q})"]
                return f"(+ {self.derived('rel_entr', args)} {self.derived('rel_entr', rest)})"
            case "h", [p]:
                self.require(f"(<= 0.0 {p} 1.0)")
                return f"(- 0.0 {' '.join(f'(* {x} {self.ln_if_positive(x)})' for x in (p, f'(- 1.0 {p})'))})"
        raise Unsupported

    def quotient(self, a: str, b: str) -> str:
        self.require(f"(distinct {b} 0.0)")
        return f"(/ {a} {b})"

    def root(self, x: str, degree: int) -> str:
        return self.declare(f"(and (>= ? 0.0) (= (*{' ?' * degree}) {x}))")

    def ln(self, x: str) -> str:
        self.require(f"(> {x} 0.0)")
        return self.ln_if_positive(x)

    def ln_if_positive(self, x: str) -> str:
        if x not in self.logarithms:
            self.logarithms[x] = self.declare(f"(ite (> {x} 0.0) (= (exp ?) {x}) (= ? 0.0))")
        return self.logarithms[x]

    def power(self, base: str, exponent: str, exact: Fraction | None, natural: bool) -> str:
        if natural:
            return f"(exp {exponent})"
        if exact is not None and max(abs(exact.numerator), exact.denominator) <= LARGEST_PRODUCT:
            factor = base if exact.denominator == 1 else self.root(base, exact.denominator)
            product = f"(* 1.0 1.0{f' {factor}' * abs(exact.numerator)})"
            return product if exact >= 0 else self.quotient("1.0", product)
        self.require(f"(or (> {base} 0.0) (and (= {base} 0.0) (> {exponent} 0.0)))")
        return f"(ite (> {base} 0.0) (exp (* {exponent} {self.ln_if_positive(base)})) 0.0)"
