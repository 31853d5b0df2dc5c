"""What the commands of LaTeX and of some packages come to, as far as a formula's meaning goes. This is TeX."""

# These names clash with nothing, so they are there whether or not their package is seen to be loaded.
LATEX = r"""
\def\@empty{} \def\empty{} \let\@xp\expandafter
\def\makeatletter{} \def\makeatother{} \def\ignorespaces{} \def\ignorespacesafterend{} \def\unskip{} \def\leavevmode{}
\def\ExplSyntaxOn{} \def\ExplSyntaxOff{}
\def\z@{0 } \def\@ne{1 } \def\tw@{2 } \def\m@ne{-1 }
\long\def\@firstofone#1{#1} \long\def\@firstoftwo#1#2{#1} \long\def\@secondoftwo#1#2{#2}
\long\def\@gobble#1{} \long\def\@gobbletwo#1#2{}
\def\@namedef#1{\expandafter\def\csname#1\endcsname} \def\@nameuse#1{\csname#1\endcsname}
\def\@ifnotempty#1{\@ifempty{#1}{}}
\def\arabic#1{\number\value{#1}}
\def\mathchoice#1#2#3#4{{#1}} \def\texorpdfstring#1#2{#1}
\def\TextOrMath{\ifmmode\expandafter\@secondoftwo\else\expandafter\@firstoftwo\fi}
\long\def\loop#1\repeat{\def\iterate{#1\relax\expandafter\iterate\fi}\iterate} \let\repeat\fi
\long\def\@for#1:=#2\do#3{\if@loop{\@variable#1#3}}
\def\foreach#1in#2{\@ifnextchar\bgroup{\@foreach{#1}}{}}
\long\def\@foreach#1#2{\if@loop{\begingroup\@variables#1\@nil#2\endgroup}}
\def\@variables#1{\ifx\@nil#1\else\@variable#1\expandafter\@variables\fi}
\def\InputIfFileExists#1#2#3{\IfFileExists{#1}{#2\input{#1}}{#3}}
\def\newunicodechar#1{\def#1}
\def\@begindocumenthook{} \def\AtBeginDocument{\g@addto@macro\@begindocumenthook}
\let\AtEndPreamble\AtBeginDocument \let\AfterEndPreamble\AtBeginDocument \let\AfterPreamble\AtBeginDocument
\excludecomment{comment} \excludecomment{verbatim}
\excludecomment{pycode} \excludecomment{pyblock} \excludecomment{pyverbatim}
% The brace that some papers close just after \right and its delimiter.
\def\aftergroup#1#2{\ifx\right#2\expandafter\@afterright\else\expandafter\@aftergroup\fi#1#2}
\def\@afterright#1#2#3{#2#3#1}
% A note in the page's margin is no part of a formula, any more than a footnote is.
\NewDocumentCommand\marginpar{om}{\TextOrMath{{#2}}{}}
\def\reversemarginpar{} \def\normalmarginpar{} \def\checkoddpage{}

% The options of a package or a class. Each of \@options is given as \@option{name}.
\def\@options{} \def\@option#1{\ifcsname ds@#1\endcsname\csname ds@#1\expandafter\endcsname\fi}
\def\DeclareOption{\@ifstar\@gobble\@declareoption} \def\@declareoption#1{\@namedef{ds@#1}}
\def\ProcessOptions{\@ifstar\@options\@options}
\def\ExecuteOptions#1{\@execute#1,\@nil,} \def\@execute#1,{\ifx\@nil#1\else\@option{#1}\expandafter\@execute\fi}
\def\@nil{\@nil@}

% ifthen and etoolbox
\def\newbool#1{\expandafter\newif\csname if#1\endcsname} \let\newboolean\newbool
\def\providebool#1{\ifcsundef{if#1}{\newbool{#1}}{}} \let\provideboolean\providebool
\def\booltrue#1{\setbool{#1}{true}} \def\boolfalse#1{\setbool{#1}{false}}
\def\toggletrue#1{\settoggle{#1}{true}} \def\togglefalse#1{\settoggle{#1}{false}} \let\newtoggle\togglefalse
\def\providetoggle#1{\ifcsundef{toggle #1}{\newtoggle{#1}}{}}
\let\csdef\@namedef \let\csuse\@nameuse
\def\csgdef#1{\expandafter\gdef\csname#1\endcsname} \def\csedef#1{\expandafter\edef\csname#1\endcsname}
\def\csxdef#1{\expandafter\xdef\csname#1\endcsname} \def\cslet#1{\expandafter\let\csname#1\endcsname}
\def\letcs#1#2{\expandafter\let\expandafter#1\csname#2\endcsname}
\def\undef#1{\let#1\undefined} \def\csundef#1{\cslet{#1}\undefined}
\def\expandonce#1{\unexpanded\expandafter{#1}}

% Boxes that only frame a formula, or change its size
\NewDocumentCommand\resizebox{smm}{\mbox} \NewDocumentCommand\scalebox{mo}{\mbox} \def\adjustbox#1{\mbox} \let\fbox\mbox

% Lengths and struts
\def\settoheight#1#2{} \let\settowidth\settoheight \let\settodepth\settoheight

% Plain TeX
\def\eqalign#1{\begingroup\let\cr\\\begin{aligned}#1\end{aligned}\endgroup} \let\displaylines\eqalign

% amsmath and mathtools
\NewDocumentCommand\MoveEqLeft{o}{} \NewDocumentCommand\displaybreak{o}{} \NewDocumentCommand\allowdisplaybreaks{o}{}
\NewDocumentCommand\cramped{om}{{#2}} \NewDocumentCommand\smashoperator{om}{#2}
\NewDocumentCommand\mathmakebox{oom}{{#3}} \def\Aboxed#1{#1} \def\splitfrac#1#2{#1#2} \let\splitdfrac\splitfrac
\def\adjustlimits{} \def\delimsize{} \def\vdotswithin#1{\vdots} \def\shortvdotswithin#1{&\vdots\\}
\NewDocumentCommand\ArrowBetweenLines{so}{\Updownarrow\iff\\}

% cancel: what is struck out still counts, but a script after it is what takes its place, and a struck sign is negated.
\NewDocumentCommand\cancel{me{^_}}{\IfValueT{#2}\cancelled\IfValueT{#3}\cancelled\@struck{#1}}
\def\@struck#1{\@ifrelation{#1}{\not#1}{{#1}}}
\let\bcancel\cancel \let\xcancel\cancel \def\cancelto#1{\cancel}
"""

_POWERS = "sin cos tan cot sec csc sinh cosh tanh coth arcsin arccos arctan log ln"
_GLOSSARIES = r"""
\NewDocumentCommand\gls{st+omO{}}{\ifcsname glo@#4\endcsname\csname glo@#4\expandafter\endcsname\else\glsunknown\fi#5}
"""
PACKAGES = {
    "glossaries": _GLOSSARIES,
    "glossaries-extra": _GLOSSARIES,
    "breqn": r"""
\def\hiderel#1{#1}
\NewDocumentCommand\condition{som}{,\quad\IfBooleanTF{#1}{#3}{\text{#3}}}
""",
    "braket": r"\def\set#1{\{#1\}} \let\Set\set \def\braket#1{\langle#1\rangle} \let\Braket\braket",
    "stackengine": r"\def\ensurestackMath#1{#1} \NewDocumentCommand\stackon{omm}{\overset{#3}{#2}}",
    "physics": r"""
\def\@fenced#1#2#3{\NewDocumentCommand#1{sm}{\left#2##2\right#3}}
\@fenced\abs\lvert\rvert \@fenced\norm\lVert\rVert \@fenced\pqty() \@fenced\bqty[] \@fenced\vqty\lvert\rvert
\@fenced\Bqty\{\} \let\absolutevalue\abs
\NewDocumentCommand\qty{t\big t\Big t\bigg t\Bigg g o d() d||}{\IfValueTF{#5}{\Bqty{#5}}
  {\IfValueTF{#6}{\bqty{#6}}{\IfValueTF{#7}{\pqty{#7}}{\vqty{#8}}}}} \let\quantity\qty
\NewDocumentCommand\order{sm}{\mathcal{O}\left(#2\right)} \def\flatfrac#1#2{\left.#1\middle/#2\right.}
\NewDocumentCommand\vb{sm}{\mathbf{#2}} \NewDocumentCommand\va{sm}{\vec{#2}} \def\div{\divergence}
\NewDocumentCommand\qq{sm}{\quad\text{#2}\quad} \let\qqtext\qq \def\qc{,\quad} \let\qcomma\qc
\def\qif{\qq{if}} \def\qfor{\qq{for}} \def\qand{\qq{and}} \def\qor{\qq{or}} \def\qall{\qq{all}} \def\qgiven{\qq{given}}
\def\qsince{\qq{since}} \def\qusing{\qq{using}} \def\qinteger{\qq{integer}} \def\qotherwise{\qq{otherwise}}
\NewDocumentCommand\dv{somg}{\IfValueTF{#4}{\frac{\mathrm{d}\IfValueT{#2}{^{#2}}#3}{\mathrm{d}#4}}
  {\frac{\mathrm{d}\IfValueT{#2}{^{#2}}}{\mathrm{d}#3}}}
\DeclareMathOperator\tr{tr} \DeclareMathOperator\Tr{Tr} \DeclareMathOperator\rank{rank} \DeclareMathOperator\erf{erf}
\def\@power#1#2{\let#2#1\RenewDocumentCommand#1{o}{#2\IfValueT{##1}{\@ifnextchar({^{##1}}{[##1]}}}}
"""
    + "".join(rf"\@power\{name}\plain@{name}" for name in _POWERS.split()),
    "marginnote": r"\NewDocumentCommand\marginnote{omo}{\marginpar{#2}}",
    "todonotes": r"\DeclareOption{disable}{\NewDocumentCommand\todo{om}{}} \ProcessOptions\relax",
    "cases": r"\NewEnviron{numcases}[1]{\[#1\begin{cases}\BODY\end{cases}\]}",
    "commath": r"""
\def\@fenced#1#2#3{\NewDocumentCommand#1{om}{\left#2##2\right#3}}
\@fenced\abs\lvert\rvert \@fenced\norm\lVert\rVert \@fenced\del() \@fenced\sbr[] \@fenced\cbr\{\}
""",
}
