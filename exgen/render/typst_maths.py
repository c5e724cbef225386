r"""LaTeX maths as Typst maths.

This works from our own tree, since converters can't be trusted with a colleague's file: tylax, the best of them,
drops the brackets of `\bigl(x\bigr)`, splits `\frac{a,b}{c}` at the comma and runs `\text` as code.
"""

import re

from exgen.markup import vocabulary as v
from exgen.markup.maths import MathNode, MathRow, grid
from exgen.markup.numbers import by_skeleton

_COMMA = r' class("normal",\,)'
_NOTHING = 'class("normal","")'
_ATOMS = {
    name: "\\" + char if char.isascii() or name in v.OPENING | v.CLOSING else char
    for name, char in (v.SYMBOLS | {char: char for char in "()[],.;:!?@<>"}).items()
}
_ATOMS |= {name: f'class("opening",{_ATOMS[name]})' for name in (r"\lvert", r"\lVert")}
_ATOMS |= {name: f'class("closing",{_ATOMS[name]})' for name in (r"\rvert", r"\rVert")}
_ATOMS |= {name: f'class("normal",\\{char})' for name, char in (v.FENCES | {"|": "|", "/": "/"}).items()}
_ATOMS |= {name: f'class("normal",{_ATOMS[name]})' for name in (r"\top", r"\bot", r"\%", r"\triangle", ".")}
_ATOMS |= {name: f"#h({width}em);" for name, width in v.SPACES.items()}
_ATOMS |= {name: name[1:] for name in v.FUNCTIONS}
_ATOMS |= {"*": "∗", r"\colon": r'class("punctuation",\:)', r"\imath": "dotless.i", r"\jmath": "dotless.j"}
_ATOMS |= {"&": "&", "\\\\": "\\ "}

# The commands that take arguments, for which P and Q stand.
_ALIKE = ("hat", "overline", "tilde", "dot", "breve", "acute", "grave", "sqrt", "cancel", "underline")
_FORMS = {rf"\{name}": f"{name}(P)" for name in _ALIKE} | {
    r"\frac": "frac(P, Q)",
    r"\dfrac": "display(frac(P, Q))",
    r"\tfrac": "inline(frac(P, Q))",
    r"\binom": "binom(P, Q)",
    r"\widehat": "hat(P)",
    r"\widetilde": "tilde(P)",
    r"\vec": "arrow(P)",
    r"\overrightarrow": "arrow(P)",
    r"\ddot": "dot.double(P)",
    r"\boldsymbol": "bold(P)",
    r"\mathcal": "cal(P)",
    r"\mathfrak": "frak(P)",
    r"\mathit": "italic(P)",
    r"\mathtt": "mono(P)",
    r"\boxed": '#box(stroke:0.5pt,inset:0.3em,text(top-edge:"bounds",bottom-edge:"bounds",'
    'math.equation(alt:"boxed",$display(P)$.body)));',
    r"\bar": "macron(P)",
    r"\phantom": "std.hide(P)",
    r"\mathbf": "upright(bold(P))",
    r"\mathrm": "upright(P)",
    r"\mathbb": "bb(P)",
    r"\check": "caron(P)",
    r"\mathsf": "upright(sans(P))",
    r"\operatorname": "op(upright(P))",
    r"\operatorname*": "op(upright(P),limits:#true)",
    r"\mathop": "op(P,limits:#true)",
    r"\mathbin": 'class("binary",P)',
    r"\mathrel": 'class("relation",P)',
    r"\mathord": 'class("normal",P)',
    r"\overset": "attach(t: P,limits(Q))",
    r"\stackrel": "attach(t: P,limits(Q))",
    r"\underset": "attach(b: P,limits(Q))",
    r"\underbrace": "limits(underbrace(P))",
    r"\overbrace": "limits(overbrace(P))",
    r"\xrightarrow": "stretch(→,size:#(100%+1em))^(P)",
    r"\xleftarrow": "stretch(←,size:#(100%+1em))^(P)",
    r"\pmod": r"quad \( mod P \)",
}
_TEXT_STYLES = {r"\textbf": "bold", r"\textit": "italic", r"\texttt": "mono", r"\textsf": "sans"}
_STYLES = dict(zip(v.STYLES, ("display", "inline", "script"), strict=True))
_SIZES = {"big": 1.2, "Big": 1.8, "bigg": 2.4, "Bigg": 3}
_SIDES = {"l": "opening", "r": "closing", "m": "relation", "": "normal"}
_ALIGN = {"l": "left", "c": "center", "r": "right"}
_ARGUMENT = re.compile(r"\b[PQ]\b")


def inline(tex: str) -> str:
    """A complete Typst inline equation, dollars included."""
    return f"${to_typst(tex)}$"


def quoted(text: str) -> str:
    """A Typst string."""
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def _row(row: MathRow) -> str:
    atoms: list[str] = []
    for index, node in enumerate(row):
        if node.name in ("^", "_", "'"):
            base = atoms.pop() if atoms else "zws"
            base = "zws" if base == "&" else f'class("normal",{base})' if base[0] == "#" else base
            atoms.append(base + node.name + "".join(f"({_row(script)})" for script in node.args))
        elif node.name in v.LIMITS:
            atoms[-1] = ("limits(" if node.name == r"\limits" else "scripts(") + atoms[-1] + ")"
        elif node.name in _STYLES:
            atoms.append(f"{_STYLES[node.name]}({_row(row[index + 1 :])})")
            break
        else:
            atoms.append(_atom(node))
    # Typst prints a space that stands next to a string or a box, but not an empty comment.
    gap = "/**/" if any('"' in atom for atom in atoms) else " "
    return gap.join(atoms) or "zws"


def _atom(node: MathNode) -> str:
    name = node.name
    if name in _ATOMS:
        return _ATOMS[name]
    if name == "{":
        return f'class("normal",{_row(node.args[0])})' if node.args[0] else _NOTHING
    if name[0] != "\\":
        return name.replace("{,}", _COMMA)
    if name in v.TEXTS:
        text = quoted(node.text)
        return f"{_TEXT_STYLES[name]}({text})" if name in _TEXT_STYLES else text
    if name == r"\sqrt" and len(node.args) == 2:
        return f"root({_row(node.args[0])},{_row(node.args[1])})"
    if name in v.ARGUMENTS:
        return _ARGUMENT.sub(lambda found: _row(node.args["PQ".index(found[0])]), _FORMS[name])
    if name == r"\left":
        (opening,), body, (closing,) = node.args
        return f"lr({_delimiter(opening.name)} {_row(body)} {_delimiter(closing.name)})"
    if name == r"\middle":
        return f"mid({_delimiter(node.text)})"
    if name in v.SIZES:
        size = name[1:].rstrip("lrm")
        side = _SIDES[name[1 + len(size) :]]
        return f'class("{side}",stretch({_delimiter(node.text)},size:#{_SIZES[size]}em))'
    if name == r"\hspace":
        return f"#h({node.text.replace('ex', '*0.43em')});"
    if name == r"\not":
        return f'class("relation",cancel({_ATOMS.get(node.text, node.text)},angle:#20deg,length:#1em))'
    if name == r"\substack":
        return f'class("normal",{_row(node.args[0])})'
    return _environment(node)


def _delimiter(name: str) -> str:
    return "zws" if name == "." else "\\" + v.SYMBOLS.get(name, name)


def _environment(node: MathNode) -> str:
    rows = [[_row(cell) for cell in cells] for cells in grid(node.args[0])]
    if node.text == "cases":
        return "display(cases(gap:#0.4em," + ",".join(" & quad ".join(cells) for cells in rows) + "))"
    if node.text in ("aligned", "gathered"):
        lines = (
            " & ".join(f"{'wide ' * (i > 0 and i % 2 == 0)}display({cell})" for i, cell in enumerate(cells))
            for cells in rows
        )
        return f"mat(delim:#none,row-gap:#0.6em,{' ;'.join(lines)})"
    bracket = v.MATRICES.get(node.text)
    options = f"delim:{quoted(bracket) if bracket else '#none'},column-gap:#0.9em,row-gap:#0.3em,"
    columns = "".join(column.name for column in node.args[1])
    if len(kinds := set(columns) - {"|"}) == 1:
        options += f"align:#{_ALIGN[kinds.pop()]},"
    rules = [len(columns[:at].replace("|", "")) for at, char in enumerate(columns) if char == "|"]
    if rules := [rule for rule in rules if rule < max(map(len, rows))]:
        options += f"augment:#(vline:({','.join(map(str, rules))},)),"
    return f"display(mat({options}{' ;'.join(','.join(cells) for cells in rows)}))"


to_typst = by_skeleton(_row, _COMMA)
