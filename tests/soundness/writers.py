"""A term as people write it: loosely, in Unicode, in LaTeX, and with a paper's macros. None of the printers is used.

Brackets are left out wherever the usual conventions allow that, so a reader must agree or refuse.
"""

SUM, PRODUCT, POWER, ATOM = range(4)
RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
MACROS = r"""
\newcommand{\half}[1]{\frac{#1}{2}} \newcommand{\EE}[1]{\mathbb{E}\!\left[#1\right]} \def\Prob#1{\Pr\left(#1\right)}
\DeclarePairedDelimiter{\abs}{\lvert}{\rvert} \newcommand{\norm}[1]{\left\lVert#1\right\rVert}
\DeclareMathOperator{\Var}{Var} \newcommand{\ip}[2]{\langle #1, #2\rangle} \newcommand{\Sum}[2][i]{\sum_{#1=1}^{#2}}
\let\leq\leqslant \newcommand{\given}{\,\middle|\,} \newcommand{\one}[1]{\mathbf{1}\{#1\}}
"""
# The forms of each operator, parted by semicolons, with <0> and <1> for what stands inside their own brackets.
LOOSE = {
    "sqrt": "sqrt(<0>);(<0>)^(1/2);(<0>)**0.5",
    "abs": "abs(<0>);|<0>|",
    "exp": "exp(<0>);e^(<0>)",
    "ln": "ln(<0>);log(<0>)",
    "max": "max(<0>, <1>);max{<0>, <1>}",
    "floor": "floor(<0>)",
    "E": "E(<0>);E[<0>]",
    "P": "P(<0>);Pr[<0>]",
    "Var": "Var(<0>);Var[<0>]",
    "E|": "E(<0> | <1>);E[<0>|<1>]",
    "P|": "P(<0> | <1>)",
    "ind": "ind(<0>)",
    "norm": "norm(<0>);||<0>||",
    "dot": "dot(<0>, <1>)",
    "sum": "sum(i in 1..n, <0>)",
    "prod": "prod(i in 1..n, <0>)",
    "maximum": "max(i in 1..n, <0>)",
}
UNICODE = LOOSE | {"sqrt": "√(<0>)", "floor": "⌊<0>⌋", "E": "𝔼[<0>]", "P": "ℙ(<0>)", "E|": "𝔼[<0> ∣ <1>]"}
UNICODE |= {"norm": "‖<0>‖", "dot": "⟨<0>, <1>⟩", "sum": "(∑_{i=1}^n (<0>))"}
LATEX = {
    "sqrt": r"\sqrt{<0>};(<0>)^{1/2};\left(<0>\right)^{\frac12}",
    "abs": r"|<0>|;\left|<0>\right|;\lvert <0>\rvert;\big|<0>\big|",
    "exp": r"\exp(<0>);e^{<0>};\exp\left\{<0>\right\};\mathrm{e}^{<0>}",
    "ln": r"\ln(<0>);\ln\left(<0>\right);\ln\bigl[<0>\bigr]",
    "max": r"\max(<0>, <1>);\max\{<0>, <1>\}",
    "floor": r"\lfloor <0>\rfloor",
    "E": r"\mathbb{E}[<0>];\mathbb E\left[<0>\right];\mathbf{E}(<0>);\operatorname{E}\big[<0>\big]",
    "P": r"\mathbb{P}(<0>);\Pr[<0>];\mathbb P\left\{<0>\right\}",
    "Var": r"\mathrm{Var}(<0>);\operatorname{Var}[<0>]",
    "E|": r"\mathbb{E}[<0> \mid <1>];\mathbb{E}\left[<0> \,\middle|\, <1>\right];\mathbb{E}\big[<0> \big| <1>\big]",
    "P|": r"\mathbb{P}(<0> \mid <1>);\Pr[<0> | <1>]",
    "ind": r"\mathbf{1}\{<0>\};\mathbb{1}_{\{<0>\}};\mathbb{I}(<0>)",
    "norm": r"\|<0>\|;\left\|<0>\right\|_2;\lVert <0>\rVert",
    "dot": r"\langle <0>, <1>\rangle;\left\langle <0>, <1>\right\rangle",
}
WITH_MACROS = LATEX | {"E": r"\EE{<0>}", "P": r"\Prob{<0>}", "Var": r"\Var(<0>)", "E|": r"\EE{<0> \given <1>}"}
WITH_MACROS |= {"abs": r"\abs{<0>};\abs*{<0>};\abs[\big]{<0>}", "norm": r"\norm{<0>}", "dot": r"\ip{<0>}{<1>}"}
WITH_MACROS |= {"ind": r"\one{<0>}"}
BIG = {
    "sum": r"\sum_{i=1}^n;\sum_{i=1}^{n};\sum\limits_{1 \le i \le n};\sum_{i\in[n]}",
    "prod": r"\prod_{i=1}^n",
    "maximum": r"\max_{1\le i\le n};\max_{i \in [n]}",
}
FORMS = {"loose": LOOSE, "unicode": UNICODE, "latex": LATEX, "paper": WITH_MACROS}


class Writer:
    def __init__(self, draw, spelling):
        self.draw, self.spelling, self.forms = draw, spelling, FORMS[spelling]
        self.is_tex = spelling in ("latex", "paper")

    def pick(self, forms):
        return self.draw.choice(forms.split(";"))

    def sign(self, sign):
        if self.is_tex:
            return {"<=": self.pick(r"\le;\leq"), ">=": r"\ge", "==": "="}.get(sign, sign)
        return {"<=": "≤", ">=": "≥", "==": "="}.get(sign, sign) if self.spelling == "unicode" else sign

    def text(self, term, least=SUM):
        text, level = self._written(term)
        if level >= least:
            return text
        return self.pick(r"(<0>);\left(<0>\right);\bigl(<0>\bigr)" if self.is_tex else "(<0>)").replace("<0>", text)

    def _written(self, term):
        op, args = term.op, term.args
        if op in ("number", "variable"):
            return str(term.label), ATOM
        if op == "entry":
            index = self.text(args[0])
            return f"{term.label}_{{{index}}}" if self.is_tex else f"{term.label}[{index}]", ATOM
        if op == "chain":
            return f"{self.text(args[0])} {self.sign(term.label[0])} {self.text(args[1])}", SUM
        if op in ("add", "sub", "neg"):
            sign = "+" if op == "add" else "−" if self.spelling == "unicode" else "-"
            return f"{'' if op == 'neg' else self.text(args[0])} {sign} {self.text(args[-1], PRODUCT)}".strip(), SUM
        if op in ("mul", "div", "pow"):
            return getattr(self, f"_{op}")(*args)
        if op in BIG and self.is_tex:  # it reaches over a product, and is kept apart from what follows
            big = r"\Sum{n}" if op == "sum" and self.spelling == "paper" else self.pick(BIG[op])
            return f"{big} {self.text(term.body, PRODUCT if op == 'sum' else POWER)}", SUM if op == "sum" else -1
        if op in BIG:
            args = [term.body]
        elif args[-1].op == "group":
            op, args = f"{op}|", [args[0], args[1].args[0]]
        form = self.pick(self.forms[op])
        level = POWER if "^" in form.replace("^n", "") or "**" in form else ATOM
        for place, arg in enumerate(args):
            form = form.replace(f"<{place}>", self.text(arg))
        return form, level

    def _mul(self, left, right):
        a, b = self.text(left, POWER if left.op == "div" else PRODUCT), self.text(right, POWER)
        times = self.pick(r" \cdot ; \times " if self.is_tex else "·;×" if self.spelling == "unicode" else "*; * ")
        may_touch = not b[0].isdigit() and not b.startswith((r"\frac", r"\tfrac", r"\half", "{"))
        if may_touch and self.draw.random() < 0.6:
            times = self.pick(r" ;\, " if self.is_tex else " ")
        return a + times + b, PRODUCT

    def _div(self, left, right):
        if self.is_tex and self.draw.random() < 0.7:
            is_half = self.spelling == "paper" and right.label == 2
            form = r"\half{<0>}" if is_half else self.pick(r"\frac{<0>}{<1>};\tfrac{<0>}{<1>};{<0> \over <1>}")
            return form.replace("<0>", self.text(left)).replace("<1>", self.text(right)), POWER
        return f"{self.text(left, PRODUCT)}/{self.text(right, POWER)}", PRODUCT

    def _pow(self, base, exponent):
        low, high = self.text(base, ATOM), self.text(exponent, SUM if self.is_tex else ATOM)
        if self.spelling == "unicode" and high.isdigit():
            return low + high.translate(RAISED), POWER
        return f"{low}^{{{high}}}" if self.is_tex else f"{low}{self.pick('^;**')}{high}", POWER
