"""The LaTeX maths that authors may use: what pdflatex, Typst and MathJax all print alike."""


def _symbols(table: str) -> dict[str, str]:
    """Each entry is a character, then its command. Of two for one character, the first is usual."""
    return {"\\" + entry[1:]: entry[0] for entry in table.split()}


def _commands(names: str) -> tuple[str, ...]:
    return tuple("\\" + name for name in names.split())


GREEK = _symbols("""
    αalpha βbeta γgamma δdelta ϵepsilon εvarepsilon ζzeta ηeta θtheta ϑvartheta ιiota κkappa λlambda μmu νnu
    ξxi πpi ϖvarpi ρrho ϱvarrho σsigma ςvarsigma τtau υupsilon ϕphi φvarphi χchi ψpsi ωomega
    ΓGamma ΔDelta ΘTheta ΛLambda ΞXi ΠPi ΣSigma ΥUpsilon ΦPhi ΨPsi ΩOmega""")
ORDINARY = _symbols("""
    ∂partial ∇nabla ∞infty ℓell ℏhbar ℜRe ℑIm ℵaleph ∅emptyset ∅varnothing ∀forall ∃exists ∄nexists ¬neg ¬lnot
    ⊤top ⊥bot ⊺intercal ′prime ∠angle △triangle □square □Box ■blacksquare ✓checkmark
    …ldots …dots ⋯cdots ⋮vdots ⋱ddots ıimath ȷjmath %% ## && $$ __""")
BINARY = _symbols("""
    ⋅cdot ×times ÷div ±pm ∓mp ∗ast ⋆star ∘circ ∙bullet ⊙odot ⊗otimes ⊕oplus ⊖ominus ⊘oslash ⊛circledast
    ∪cup ∩cap ∖setminus ∧wedge ∧land ∨vee ∨lor †dagger ⋄diamond""")
RELATIONS = _symbols("""
    ≤le ≤leq ≥ge ≥geq ≠ne ≠neq <lt >gt ⩽leqslant ⩾geqslant ≪ll ≫gg ≈approx ∼sim ≃simeq ≅cong ≡equiv ∝propto
    ≜triangleq ≐doteq ≲lesssim ≳gtrsim ≺prec ≻succ ⪯preceq ⪰succeq ≰nleq ≱ngeq ∈in ∉notin ∋ni ⊂subset ⊃supset
    ⊆subseteq ⊇supseteq ∣mid ∥parallel ⟂perp ⊨models ⊢vdash ∴therefore ∵because ≔coloneqq
    →to →rightarrow ←leftarrow ←gets ↔leftrightarrow ⇒Rightarrow ⇐Leftarrow ⇔Leftrightarrow ↦mapsto
    ⟶longrightarrow ⟵longleftarrow ⟹Longrightarrow ⟹implies ⟸Longleftarrow ⟸impliedby ⟺Longleftrightarrow ⟺iff
    ⟼longmapsto ↑uparrow ↓downarrow ↗nearrow ↘searrow""")
LARGE = _symbols("∑sum ∏prod ∫int ∬iint ∭iiint ∮oint ⋃bigcup ⋂bigcap ⨁bigoplus ⨂bigotimes ⋀bigwedge ⋁bigvee")
OPENING = _symbols("{{ {lbrace [lbrack ⟨langle ⌊lfloor ⌈lceil |lvert ‖lVert")
CLOSING = _symbols("}} }rbrace ]rbrack ⟩rangle ⌋rfloor ⌉rceil |rvert ‖rVert")
FENCES = _symbols("|vert ‖Vert ‖|")
SYMBOLS = GREEK | ORDINARY | BINARY | RELATIONS | LARGE | FENCES | OPENING | CLOSING | {r"\colon": ":"}
DELIMITERS = frozenset([*OPENING, *CLOSING, *FENCES, *"()[]|./"])

FUNCTIONS = _commands("""
    ln log lg exp sin cos tan cot sec csc sinh cosh tanh coth arcsin arccos arctan arg deg dim ker hom
    max min sup inf lim limsup liminf det gcd Pr""")
# Widths in em.
SPACES = {r"\,": 0.17, r"\:": 0.22, r"\;": 0.28, r"\!": -0.17, "\\ ": 0.33, "~": 0.33}
SPACES |= {r"\enspace": 0.5, r"\quad": 1, r"\qquad": 2}
STYLES = _commands("displaystyle textstyle scriptstyle")
LIMITS = _commands("limits nolimits")
SIZES = tuple(size + side for size in _commands("big Big bigg Bigg") for side in ("", "l", "r", "m"))

ACCENTS = _commands(
    "hat widehat bar overline tilde widetilde vec overrightarrow dot ddot check breve acute grave"
)
FONTS = _commands("mathbf boldsymbol mathbb mathcal mathfrak mathrm mathit mathsf mathtt")
TEXTS = _commands("text textrm textbf textit texttt textsf")
NAMED = (r"\operatorname", r"\operatorname*")
CLASSES = _commands("mathop mathbin mathrel mathord")
FRACTIONS = _commands("frac dfrac tfrac binom")
STACKS = _commands("overset underset stackrel")
WRAPPERS = _commands("sqrt underline underbrace overbrace cancel boxed phantom pmod xrightarrow xleftarrow")
ARGUMENTS = dict.fromkeys(ACCENTS + FONTS + NAMED + CLASSES + WRAPPERS, 1) | dict.fromkeys(
    FRACTIONS + STACKS, 2
)

MATRICES = {"matrix": "", "pmatrix": "(", "bmatrix": "[", "Bmatrix": "{", "vmatrix": "|", "Vmatrix": "‖"}
ENVIRONMENTS = (*MATRICES, "cases", "aligned", "gathered", "array")

# Other spellings, which the writers replace.
SYNONYMS = {
    r"\bm": r"\boldsymbol",
    r"\mbox": r"\text",
    r"\mathds": r"\mathbb",
    r"\mathbbm": r"\mathbb",
    r"\mathscr": r"\mathcal",
    r"\thinspace": r"\,",
}
SHORTHANDS = {
    r"\argmax": r"\operatorname*{arg\,max}",
    r"\argmin": r"\operatorname*{arg\,min}",
    r"\bmod": r"\mathbin{\mathrm{mod}}",
    r"\coloneqq": r"\mathrel{:=}",
}

# What a character typed in maths stands for.
CHARACTERS = {char: name for name, char in reversed(SYMBOLS.items()) if not char.isascii()}
CHARACTERS |= {"−": "-", "–": "-", "·": r"\cdot", "µ": r"\mu", "∆": r"\Delta", "′": "'", "’": "'", "″": "''"}
CHARACTERS |= {"\u00a0": "~", "\u2009": r"\,", "\u202f": r"\,", "ᵀ": r"^\top", "ο": "o"}
CHARACTERS |= {char: rf"\mathbb{{{name}}}" for char, name in zip("ℝℕℤℚℂℙ𝔼𝟙", "RNZQCPE1", strict=True)}
CHARACTERS |= {
    char: rf"\mathrm{{{name}}}" for char, name in zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧ", "ABEZHIKMNOPTX", strict=True)
}
COMBINING = {"\u0302": r"\hat", "\u0303": r"\tilde", "\u0304": r"\bar", "\u0307": r"\dot", "\u20d7": r"\vec"}
SUPERSCRIPTS = dict(zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁿⁱ", "0123456789+-()ni", strict=True))
SUBSCRIPTS = dict(zip("₀₁₂₃₄₅₆₇₈₉₊₋ᵢⱼₖₙₜₓ", "0123456789+-ijkntx", strict=True))
