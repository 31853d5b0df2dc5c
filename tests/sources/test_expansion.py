"""Macros come to what TeX would typeset. Each case of TYPESET was compared with the output of pdflatex."""

import pytest

from proofcheck.kernel.language.printer import show

PREAMBLE = r"""\documentclass{article}
\usepackage{amsmath,mathtools,etoolbox,ifthen,environ,comment,cancel}\makeatletter
"""
SHOWN = r"\[ \cc < 9 \]"

# A preamble, the text, and the left side of each link in it.
TYPESET = [
    # Displays
    (r"\newenvironment{eqa}{\align}{\endalign}", r"\begin{eqa} 1 &< 9 \\ 2 &< 9 \end{eqa}", "1 2"),
    (r"\newenvironment{eq}{\csname align*\endcsname}{\csname endalign*\endcsname}", r"\begin{eq}1<9\end{eq}", "1"),
    (r"\newenvironment{eq}{\@nameuse{gather*}}{\@nameuse{endgather*}}", r"\begin{eq}1<9\end{eq}", "1"),
    (r"\newenvironment{eq}[1][4]{\[#1}{\]}", r"\begin{eq}<9\end{eq} \begin{eq}[5]<9\end{eq}", "4 5"),
    (r"\newenvironment*{eq}{$$}{$$}", r"\begin{eq}1<9\end{eq}", "1"),
    (r"\newenvironment{a1}{\[}{\]}\newenvironment{b1}{\begin{a1}}{\end{a1}}", r"\begin{b1}1<9\end{b1}", "1"),
    (r"\newenvironment{eq}{\equation\aligned}{\endaligned\endequation}", r"\begin{eq}1&<9\\2&<9\end{eq}", "1 2"),
    (r"\newenvironment{al}{\begin{aligned}}{\end{aligned}}", r"\[\begin{al}1&<9\\2&<9\end{al}\]", "1 2"),
    (r"\def\eq{\[}\def\endeq{\]}", r"\begin{eq}1<9\end{eq}", "1"),
    (r"\let\eq\equation\let\endeq\endequation", r"\begin{eq}1<9\end{eq}", "1"),
    (r"\let\be=\equation \let\ee=\endequation", r"\be 1<9 \ee", "1"),
    (r"\let\bd\[ \let\ed\]", r"\bd 1<9 \ed", "1"),
    (r"\def\bal#1\eal{\begin{align*}#1\end{align*}}", r"\bal 1&<9 \eal \bal 2&<9\eal", "1 2"),
    (r"\def\[#1\]{\begin{align*}#1\end{align*}}", r"\[ 1&<9 \]", "1"),
    (r"\def\[{\left[}\def\]{\right]}", r"$$ 2\[1+2\] < 9 $$", "2*(1+2)"),
    (r"\newcommand\eq[1]{\begin{equation}#1\end{equation}}", r"\eq{1<9}", "1"),
    (r"\newcommand\env{equation}", r"\begin{\env}1<9\end{\env}", "1"),
    (r"\NewEnviron{eq}{\begin{align}\BODY\end{align}}", r"\begin{eq}1&<9\end{eq}", "1"),
    (r"\NewEnviron{eq}[1]{\[\begin{split}#1\BODY\end{split}\]}", r"\begin{eq}{2}1&<9\end{eq}", "21"),
    (r"\NewDocumentEnvironment{eq}{O{3}}{\[#1<}{#1\]}", r"\begin{eq}\end{eq}", "3"),
    (r"\NewDocumentEnvironment{eq}{+b}{\begin{gather}#1\end{gather}}{}", r"\begin{eq}1<9\end{eq}", "1"),
    (r"\let\oldeq\equation\renewenvironment{equation}{\small\oldeq}{$$}", r"\[1<9\]", "1"),
    ("", r"\[ 1<9 \end{equation*}", "1"),
    (r"\def\[{\bigl(}\def\]{\bigr)}", r"$$ 2\[1+2\] < 9 $$", "2*(1+2)"),
    (r"\def\gap{\vskip\z@}", r"\gap\[1<9\]", "1"),
    ("", r"\begin{gather}1<9\\\begin{align}2&<9\\3&<9\end{align}\\4<9\end{gather}", "1 2 3 4"),
    (r"\usepackage{graphicx}", r"\[\resizebox{1cm}{!}{$1<9$}\]\[\scalebox{.5}{$2<9$}\]\[\fbox{$3<9$}\]", "1 2 3"),
    # Hidden text
    (r"\usepackage[disable]{todonotes}", r"\todo[inline]{\[1<9\]}\[2<9\]", "2"),
    (r"\NewEnviron{hide}{}", r"\begin{hide}\[1<9\]\end{hide}\[2<9\]", "2"),
    (
        r"\excludecomment{old}\includecomment{new}",
        "\\begin{old}\n\\[1<9\\]{\n\\end{old}\n\\begin{new}\n\\[2<9\\]\n\\end{new}",
        "2",
    ),
    (r"\newcommand\ignore[1]{}", r"\ignore{\[1<9\]}\[2<9\]", "2"),
    ("", "\\ifnum0=1\n\\[1<9\\]\n\\else\\[2<9\\]\\fi", "2"),
    ("", r"\if01\[1<9\]\fi\[2<9\]", "2"),
    ("", r"\iffalse\ifx ab\[1<9\]\else\[2<9\]\fi\else\[3<9\]\fi", "3"),
    # Conditionals
    (r"\def\full{}\ifdefined\full\def\cc{1}\else\def\cc{2}\fi", SHOWN, "1"),
    (r"\ifdefined\full\def\cc{1}\else\def\cc{2}\fi", SHOWN, "2"),
    (r"\unless\ifdefined\full\def\cc{1}\else\def\cc{2}\fi", SHOWN, "1"),
    (r"\ifdefined\frac\def\cc{1}\else\def\cc{2}\fi", SHOWN, "1"),
    (r"\ifx\full\undefined\def\cc{1}\else\def\cc{2}\fi", SHOWN, "1"),
    (r"\ifx\full\@undefined\def\cc{1}\else\def\cc{2}\fi", SHOWN, "1"),
    (r"\ifx\full\relax\def\cc{1}\else\def\cc{2}\fi", SHOWN, "2"),
    (r"\expandafter\ifx\csname full\endcsname\relax\def\cc{1}\else\def\cc{2}\fi", SHOWN, "1"),
    (r"\def\aa{x y}\def\bb{x y}\ifx\aa\bb\def\cc{1}\else\def\cc{2}\fi", SHOWN, "1"),
    (r"\def\aa{x}\newcommand\bb{x}\ifx\aa\bb\def\cc{1}\else\def\cc{2}\fi", SHOWN, "2"),
    (r"\def\aa{}\ifx\aa\empty\def\cc{1}\else\def\cc{2}\fi", SHOWN, "1"),
    (r"\ifcsname full\endcsname\def\cc{1}\else\def\cc{2}\fi", SHOWN, "2"),
    (r"\def\ver{12}\ifnum\ver>3 \def\cc{1}\else\def\cc{2}\fi", SHOWN, "1"),
    (r"\def\ver{1}\ifnum\ver=1\relax\def\cc{1}\else\def\cc{2}\fi", SHOWN, "1"),
    (r"\def\cc{\ifnum1=1\else3\fi4}", SHOWN, "4"),
    (r"\ifnum0\iftrue1\fi\iffalse1\fi>0 \def\cc{1}\else\def\cc{2}\fi", SHOWN, "1"),
    (r"\ifnum\numexpr(7-2)*3/2\relax=8 \def\cc{1}\else\def\cc{2}\fi", SHOWN, "1"),
    (r"\ifodd-3 \def\cc{1}\else\def\cc{2}\fi", SHOWN, "1"),
    (r"\ifdim1.5pt<2pt \def\cc{1}\else\def\cc{2}\fi", SHOWN, "1"),
    (r"\def\cc{\ifcase2 5\or6\or7\else8\fi}", SHOWN, "7"),
    (r"\def\cc{\ifcase0 5\or6\else8\fi}", SHOWN, "5"),
    (r"\def\cc{\ifcase7 5\or6\else8\fi}", SHOWN, "8"),
    (r"\def\cc{\ifcase-1 5\or6\fi3}", SHOWN, "3"),
    (r"\def\mode{y}\if y\mode\def\cc{1}\else\def\cc{2}\fi", SHOWN, "1"),
    (r"\def\mode{0}\if1\mode\def\cc{1}\else\def\cc{2}\fi", SHOWN, "2"),
    (r"\def\opt#1{\if\relax\detokenize{#1}\relax1\else#1\fi}", r"\[\opt{}<9\]\[\opt{3}<9\]", "1 3"),
    (r"\def\opt#1{\ifx&#1&1\else#1\fi}", r"\[\opt{}<9\]\[\opt{3}<9\]", "1 3"),
    (r"\def\opt#1{\ifx\\#1\\1\else#1\fi}", r"\[\opt{}<9\]\[\opt{3}<9\]", "1 3"),
    (r"\def\cc{\ifmmode1\else2\fi}", SHOWN + r"$$\cc<9$$", "1 1"),
    (r"\def\show{\ifmmode\else\[3<9\]\fi}", r"$\show$ \show", "3"),
    (r"\newif\iflong{\longtrue}\def\cc{\iflong1\else2\fi}", SHOWN + r"{\global\longtrue}" + SHOWN, "2 1"),
    (r"\let\ifshort\iftrue\def\cc{\ifshort1\else2\fi}", SHOWN, "1"),
    (r"\newcount\nn\nn=3 \advance\nn by 2 \multiply\nn2 \divide\nn4 \def\cc{\the\nn}", SHOWN, "2"),
    (r"\newcounter{n}\setcounter{n}{3}{\stepcounter{n}}\def\cc{\ifnum\value{n}=4 \arabic{n}\fi}", SHOWN, "4"),
    (r"\newcount\nn\loop\advance\nn1 \ifnum\nn<5 \repeat\edef\cc{\number\nn}", SHOWN, "5"),
    (r"\@ifundefined{full}{\def\cc{1}}{\def\cc{2}}", SHOWN, "1"),
    (r"\let\full\relax\@ifundefined{full}{\def\cc{1}}{\def\cc{2}}", SHOWN, "1"),
    (r"\@ifpackageloaded{amsmath}{\def\cc{1}}{\def\cc{2}}", SHOWN, "1"),
    (r"\IfFileExists{nowhere.tex}{\def\cc{1}}{\def\cc{2}}", SHOWN, "2"),
    (r"\newtoggle{t}\def\cc{\iftoggle{t}{1}{2}}", SHOWN + r"\toggletrue{t}" + SHOWN, "2 1"),
    (r"\newtoggle{t}{\global\settoggle{t}{true}}\providetoggle{t}\def\cc{\nottoggle{t}12}", SHOWN, "2"),
    (r"\newbool{b}\booltrue{b}\def\cc{\ifbool{b}{1}{2}\ifb3\fi}", SHOWN, "13"),
    (r"\newtoggle{t}\newbool{b}\ifboolexpr{not togl{t} and (bool{b} or test{\ifnumless12})}{\def\cc{1}}{}", SHOWN, "1"),
    (r"\def\vv{a}\def\cc{\ifdefstring{\vv}{a}12\ifstrequal{\vv}{a}12\ifblank{ }12\ifdef\vv12}", SHOWN, "1211"),
    (r"\newboolean{b}\setboolean{b}{True}\ifthenelse{\boolean{b}}{\def\cc{1}}{\def\cc{2}}", SHOWN, "1"),
    (r"\def\vv{long}\ifthenelse{\equal{\vv}{long}\AND\NOT\(1>2\)}{\def\cc{1}}{\def\cc{2}}", SHOWN, "1"),
    (r"\ifthenelse{1=1\OR1=2\AND1=2}{\def\cc{1}}{\def\cc{2}}", SHOWN, "2"),
    (r"\ifthenelse{\isundefined{\full}}{\def\cc{1}}{\def\cc{2}}", SHOWN, "1"),
    (r"\newcommand\cc[1][]{\ifthenelse{\equal{#1}{}}{1}{#1}}", SHOWN + r"\[\cc[4]<9\]", "1 4"),
    (r"\def\opt#1{\ifthenelse{\equal{#1}{}}12\ifx\\#1\\1\else2\fi}", r"\[\opt\alpha<9\]", "22"),
    # Groups
    (r"\def\cc{1}", r"\begingroup\def\cc{2}\endgroup\bgroup\def\cc{3}\egroup$\def\cc{4}$" + SHOWN, "1"),
    (r"\def\cc{1}", r"\begin{center}\def\cc{2}\end{center}\[\def\cc{3}\cc<9\]" + SHOWN, "3 1"),
    (r"\def\cc{1}", r"\begin{align}\def\cc{2}\cc&<9\\\cc&<9\end{align}", "2 1"),
    (r"\def\cc{1}", r"{\def\cc{2}{\global\def\cc{3}}}" + SHOWN + r"{\global\long\def\cc{4}}" + SHOWN, "3 4"),
    (r"\def\cc{1}\newenvironment{two}{\def\cc{2}}{}", r"\begin{two}" + SHOWN + r"\end{two}" + SHOWN, "2 1"),
    (r"\def\cc{1}\AtBeginDocument{\def\cc{2}}\def\cc{3}", SHOWN, "2"),
    # Expansion
    (r"\def\aa{1}\edef\cc{\aa}\def\aa{2}", SHOWN, "1"),
    (r"\def\aa{1}\edef\cc{\noexpand\aa\unexpanded{\aa}\aa}\def\aa{2}", SHOWN, "221"),
    (r"\protected\def\aa{1}{\xdef\cc{\aa}}\def\aa{2}", SHOWN, "2"),
    (r"\def\cc{1}\edef\cc{\cc+\cc}", SHOWN, "1+1"),
    (r"\def\aa{1}\let\cc\aa\def\aa{2}", SHOWN, "1"),
    (r"\def\aa{1}\NewCommandCopy\cc\aa\def\aa{2}", SHOWN, "1"),
    (r"\def\aa{1}\expandafter\def\expandafter\cc\expandafter{\aa2}\def\aa{3}", SHOWN, "12"),
    (r"\def\set#1#2{\expandafter\newcommand\csname c#1\endcsname{#2}}\set c5", SHOWN, "5"),
    (r"\csdef{cc}{1}\appto\cc{2}\preto\cc{3}\g@addto@macro\cc{4}", SHOWN, "3124"),
    (r"\def\make#1{\def\cc##1{#1+##1}}\make2", r"\[\cc3<9\]", "2+3"),
    (r"\def\cc{1}", r"\[\cc 2<19\]", "12"),
    (r"\def\ff(#1,#2){#2-#1}", r"\[\ff(1,{2})<9\]", "2-1"),
    (r"\def\ff#1to#2.{#2-#1}", r"\[\ff 12to3.<9\]", "3-12"),
    (r"\def\ff#1#{#1+}", r"\[\ff1{2}<9\]", "1+2"),
    (r"\def\ff#1{#12}", r"\[\ff1<19\]", "12"),
    (r"\newcommand*\ff{\@ifstar{1+}{2+}}", r"\[\ff*3<9\]\[\ff3<9\]", "1+3 2+3"),
    (r"\def\ff{\@ifnextchar[\gg{\gg[1]}}\def\gg[#1]#2{#1+#2}", r"\[\ff[2]3<9\]\[\ff3<9\]", "2+3 1+3"),
    (r"\def\ff{\futurelet\nx\gg}\def\gg{\ifx\nx+1\else2+\fi}", r"\[\ff+3<9\]\[\ff3<9\]", "1+3 2+3"),
    (r"\NewDocumentCommand\ff{sO{1}m}{\IfBooleanT{#1}{-}#2+#3}", r"\[\ff*[2]3<9\]\[\ff4<9\]", "-2+3 1+4"),
    (r"\NewDocumentCommand\ff{or()}{\IfNoValueTF{#1}{0}{#1}+#2}", r"\[\ff((1+2))<9\]\[\ff[3](4)<9\]", "0+(1+2) 3+4"),
    (r"\NewDocumentCommand\ff{e{_^}}{#1-#2}", r"\[\ff^1_2<9\]", "2-1"),
    (r"\NewDocumentCommand\ff{mO{#1}}{#1+#2}", r"\[\ff1<9\]", "1+1"),
    (r"\def\cc{1}\ProvideDocumentCommand\cc{}{2}\providecommand\log{3}", r"\[\cc+\log2<9\]", "1+ln(2)"),
    (r"\def\ss{1+2}", r"\[\sqrt\ss<9\]\[\frac\ss3<9\]", "sqrt(1)+2 (1+2)/3"),
    (
        r"\def\lft{\mathopen{}\mathclose\bgroup\left}\def\rgt{\aftergroup\egroup\right}",
        r"\[2\lft(1+2\rgt)<9\]",
        "2*(1+2)",
    ),
    (r"\ExplSyntaxOn\cs_new:Npn \ff #1 { 2 + #1 } \tl_const:Nn \cc { 3 }\ExplSyntaxOff", r"\[\ff\cc<9\]", "2+3"),
    (r"\ifdefined\longversion\def\cc{1}\else\def\cc{2}\fi", SHOWN, "2"),
    (r"\ifdefined\newpage\def\cc{1}\else\def\cc{2}\fi", SHOWN, "1"),
    # Packages
    (r"\DeclarePairedDelimiter\abs\lvert\rvert", r"\[\abs*{1}+\abs[\big]{2}<9\]", "abs(1)+abs(2)"),
    (r"\DeclarePairedDelimiterX\dd[2]{(}{)}{#2-#1}", r"\[2\dd*12<9\]", "2*(2-1)"),
    (r"\DeclarePairedDelimiterXPP\ee[1]{\exp}(){}{#1}", r"\[\ee{1}<9\]", "exp(1)"),
    ("", r"\begin{align}\MoveEqLeft[3] 1+2\\&<9\end{align}", "1+2"),
    ("", r"\[\frac{\cancel{2}\cdot3}{\bcancel2}+\cancelto{0}{4}<9\]", "2*3/2+4"),
    (r"\usepackage{physics}", r"\[\abs*{1}+2\qty(1+(2))+\qty\big[3]+\pqty{4}<19\]", "abs(1)+2*(1+2)+3+4"),
    (r"\usepackage{physics}", r"\[\ln[1+2]<9\]", "ln(1+2)"),
    (r"\usepackage{physics}", r"\[\sin[2](1)+\cos(1)<9\]", "sin(1)^2+cos(1)"),
]


def document(preamble, text):
    return f"{PREAMBLE}{preamble}\n\\begin{{document}}\n{text}\n\\end{{document}}\n"


def left_sides(rows):
    return " ".join(show(r.statement.claim.args[0]).replace(" ", "") if r.statement else "?" for r in rows)


@pytest.mark.parametrize("preamble, text, expected", TYPESET)
def test_as_tex_typesets_it(read, preamble, text, expected):
    assert left_sides(read(document(preamble, text))) == expected


@pytest.mark.parametrize(
    "preamble, text, expected",
    [
        (r"\ifpdf\def\cc{1}\else\def\cc{2}\fi", SHOWN + r"\[3<9\]", "? 3"),
        (r"\def\cc{1}\ifdim\textwidth>3cm\def\cc{2}\fi", r"\begin{align}1&<9\\\cc&<9\\3&<9\end{align}", "1 ? 3"),
        (r"\ifpdf\def\cc{1}\else\def\cc{1}\fi", SHOWN, "1"),
        (r"\ifpdf\def\cc{1}\else\def\cc{2}\fi\def\cc{3}", SHOWN, "3"),
        (r"\def\cc{1}\ifpdf{\def\cc{2}}\fi", SHOWN, "1"),
        (r"\def\cc{1}{\ifpdf\def\cc{2}\fi}", SHOWN, "1"),
        (r"\ifpdf\def\aa{1}\else\def\aa{2}\fi\edef\cc{\aa}\def\aa{3}", SHOWN, "?"),
        (r"\ifpdf\def\aa{1}\else\def\aa{2}\fi\let\cc\aa\def\aa{3}", SHOWN, "?"),
        (r"\ifpdf\def\aa{1}\else\def\aa{2}\fi\expandafter\def\expandafter\cc\expandafter{\aa}\def\aa{3}", SHOWN, "?"),
        (r"\ifpdf\def\aa{1}\else\def\aa{2}\fi\ifnum\aa=1 \def\cc{1}\else\def\cc{2}\fi", SHOWN, "?"),
        (r"\ifpdf\def\aa{1}\else\def\aa{2}\fi\ifnum1\aa=1 \def\cc{1}\else\def\cc{2}\fi", SHOWN, "?"),
        (r"\newif\iflong\ifpdf\longtrue\fi\def\cc{\iflong1\else2\fi}", SHOWN, "?"),
        (r"\newtoggle{t}\ifpdf\toggletrue{t}\fi\def\cc{\iftoggle{t}12}", SHOWN, "?"),
        (r"\ifpdf\def\cc{}\else\def\cc{+9}\fi", r"\[1<2\cc\]", "?"),
        (r"\ifpdf\let\rel<\else\let\rel>\fi", r"\[1\rel2\]", "?"),
        (r"\ifpdf\def\be{\[}\def\ee{\]}\else\def\be{$$}\def\ee{$$}\fi", r"\be1<9\ee\[2<9\]", "? 2"),
        (r"\ifpdf\newcommand\more[1]{}\else\newcommand\more[1]{#1}\fi", r"\more{\[1<9\]}\[2<9\]", "? 2"),
        (r"\ifpdf\excludecomment{x}\else\includecomment{x}\fi", r"\begin{x}\[1<9\]\end{x}\[2<9\]", "? 2"),
        (r"\ifpdf\NewEnviron{x}{}\else\NewEnviron{x}{\BODY}\fi", r"\begin{x}\[1<9\]\end{x}\[2<9\]", "? 2"),
        (r"\ifpdf\NewEnviron{x}{\[\BODY\]}\else\NewEnviron{x}{$$\BODY$$}\fi", r"\begin{x}1<9\end{x}\[2<9\]", "? 2"),
        (r"\ifpdf\newenvironment{x}{\bf}{}\else\newenvironment{x}{\it}{}\fi", r"\begin{x}\[1<9\]\end{x}", "1"),
        (r"\@ifundefined{chapter}{\def\cc{1}}{\def\cc{2}}", SHOWN, "?"),
        (r"\usepackage{mystery}\ifdefined\full\def\cc{1}\else\def\cc{2}\fi", SHOWN, "?"),
        (r"\def\cc{1}\IfSubStr{ab}{a}{\def\cc{2}}{}", SHOWN, "?"),
        (r"\def\cc{1}\pgfmathsetmacro\cc{2*3}", SHOWN, "?"),
        (r"\def\cc{1}\patchcmd\cc{1}{2}{}{}", SHOWN, "?"),
        (r"\def\cc{1}\ExplSyntaxOn\cs_set:Npx\cc{2}\ExplSyntaxOff", SHOWN, "?"),
        (r"\def\cc{1}", r"\foreach\cc in {2,3}{" + SHOWN + "}" + SHOWN, "? 1"),
        (r"\NewDocumentCommand\cc{>{\SplitList{;}}m}{1}", SHOWN, "?"),
        (r"\def\cc(#1){1}", SHOWN + r"\[2<9\]", "? 2"),
        (r"\def\cc{\the\value{page}}", SHOWN, "?"),
        (r"\catcode`\*=13 \def*{+}", r"\[2*3<9\]\[2<9\]", "? 2"),
        (r"\def\cc{2}\IfSubStr{ab}{a}{\def\cc{1}}{\def\cc{2}}", SHOWN, "?"),
        (r"\def\cc{1}\lowercase{\def\cc{2}}", SHOWN, "?"),
        (r"\def\cc{1}\ifpdf\def\go{\def\cc{2}}\else\def\go{\def\other{345}x}\fi\go", SHOWN, "?"),
        (r"\ifthenelse{\equal{\jobname}{long}}{\def\cc{1}}{\def\cc{2}}", SHOWN, "?"),
        (r"\ifthenelse{\equal{\given}{long}}{\def\cc{1}}{\def\cc{2}}", SHOWN, "?"),
        (r"\edef\aa{\jobname}\def\bb{long}\ifx\aa\bb\def\cc{1}\else\def\cc{2}\fi", SHOWN, "?"),
        (r"\usepackage{amssymb}\ifdefined\boxdot\def\cc{1}\else\def\cc{2}\fi", SHOWN, "?"),
        (r"\providecommand\ll{<}", r"\[1\ll9\]", "?"),
        (r"\usepackage{cases}", r"\begin{numcases}{1=}1&a\\2&b\end{numcases}\[2<9\]", "1 2"),
        (r"\ifdefined\preccurlyeq\def\cc{1}\else\def\cc{2}\fi", SHOWN, "?"),
        (r"\newenvironment{x}{\setbox0\vbox\bgroup}{\egroup}", r"\begin{x}\[1<9\]\end{x}{\[2<9\]}", "? 2"),
        ("", r"\[1\mystery9\]\[1\cup2\]", "?"),
        ("", r"\ifunknown\[1<9\]\else\[2<9\]\fi\[3<9\]", "? ? 3"),
        ("", r"\ifcase\day\[1<9\]\or\[2<9\]\fi\[3<9\]", "? ? 3"),
        ("", r"\ifpdf\expandafter\@gobble\fi{\[1<9\]}\[2<9\]", "? 2"),
        ("", r"\ifpdf\expandafter\@firstoftwo\else\expandafter\@secondoftwo\fi{\[1<9\]}{\[2<9\]}\[3<9\]", "? ? 3"),
        ("", r"\[1\ifpdf0\fi<9\]\[2<9\ifpdf\quad\fi\]", "? 2"),
        ("", r"\ifpdf\end{document}\fi\[1<9\]", "?"),
        ("", r"\ifpdf\endinput\fi\[1<9\]", "?"),
        ("", r"\[\cancel{4}^2<9\]\[1\cancel{<}9\]", "? ?"),
        ("", r"\begin{mystery}1+1=3\end{mystery}\[2<9\]", "? 2"),
        ("", r"We have \beq x^2 \le 3 \eeq \[2<9\]", "? 2"),
    ],
)
def test_what_is_not_known_costs_only_its_own_rows(read, preamble, text, expected):
    rows = read(document(preamble, text))
    assert left_sides(rows) == expected
    assert all(row.statement or row.skipped and not row.waived for row in rows)


def test_the_reason_names_the_macro_and_the_test(read):
    (row,) = read(r"\ifxetex\def\cc{1}\else\def\cc{2}\fi" + SHOWN)
    assert r"\cc" in row.skipped and r"\ifxetex" in row.skipped


def test_a_body_keeps_its_lines(read):
    rows = read("\\NewEnviron{eq}{\\begin{align}\\BODY\\end{align}}\\begin{eq}\n1&<9\\\\\n2&<9\n\\end{eq}")
    assert [row.line for row in rows] == [2, 3]


def test_a_macro_may_wrap_more_than_one_use_may_make(read):
    text = r"\newcommand\wrap[1]{#1}\def\w{one two three}\wrap{" + r"\w " * 5_000 + r"\[1<9\]}"
    assert left_sides(read(text)) == "1"


@pytest.mark.parametrize(
    "bomb",
    [
        r"\def\a{\a}\a",
        r"\def\a{\a\a}\a",
        r"\def\a{{\a}}\a",
        r"\def\a#1{\a{#1#1}}\a x",
        r"\def\a{x\a}\edef\b{\a}",
        r"\def\a{\csname\a}\a",
        r"\def\a{\ifnum\a}\a",
        r"\def\a{\ifpdf\a\else\a\fi}\a",
        r"\def\a{\expandafter\a\a}\a",
        r"\def\a{\ifthenelse{\a}{}{}}\a",
        r"\newenvironment{a}{\begin{a}}{}\begin{a}",
        r"\loop\iftrue\repeat",
        r"\def\a{xx}\def\b{\edef\a{\a\a}\b}\b",
        r"\def\a{\[1<9\]\a}\a",
    ],
)
def test_a_runaway_costs_one_row(read, bomb):
    *_, stopped, last = read(bomb + r" \[2<9\]")
    assert "limit" in stopped.skipped and left_sides([last]) == "2"


def test_an_undecided_branch_cannot_hide_much_in_silence(read):
    stopped, last = read(r"\ifpdf\expandafter\@gobble\fi{" + "x " * 3_000 + r"\[1<9\]}\[2<9\]")
    assert "limit" in stopped.error and left_sides([last]) == "2"


def test_all_macros_together_have_a_limit(read, monkeypatch):
    for module in ("syntax.macros.machine", "syntax.macros.expansion", "sources.paper.documents"):
        monkeypatch.setattr(f"proofcheck.{module}.MAX_TOTAL_EXPANSION", 60_000)
    rows = read(r"\def\a{\a}\def\cc{1}" + r"\a " * 50 + SHOWN + r"\[2<9\]")
    assert left_sides(rows) == "? ? ? 2" and "all macros" in rows[1].skipped


def test_plain_tex(read):
    assert left_sides(read(r"\def\lb{\log_2}$$\eqalign{\lb 8&<9\cr&<10\cr}$$")) == "log2(8) 9"
