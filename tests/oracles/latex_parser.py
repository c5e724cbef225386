"""Printed LaTeX as a tree of tuples, read the way a student reads it.

It is independent of exgen's printer, and of the LaTeX parser that its writers use.
"""

import re
from functools import lru_cache


class Unreadable(AssertionError):
    pass


_BRACED = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"
_GREEK = (
    "alpha|beta|gamma|delta|epsilon|varepsilon|zeta|eta|theta|kappa|lambda|mu|nu|xi|pi|rho|sigma|tau|phi|varphi|"
    "chi|psi|omega|Gamma|Delta|Theta|Lambda|Xi|Pi|Sigma|Phi|Psi|Omega|ell"
)
# A superscript that is part of a name, where any other is a power.
_MARK = r"\^\{(?:(?:\((?:\d+|t(?:\s?-\s?1)?)\)|\[\d+\]|\\ast|\\prime|[+-]|\\text\{\w+\}),?\s?)+\}"
_TAG = r"\^\{[a-zA-Z](?:,[^{}]+)?\}(?=_)"
_FONTS = "mathbf|boldsymbol|mathrm|mathcal|text|hat|bar|tilde"
_NAMED = "ReLU|softplus|sign|argmax|argmin|softmax|onehot|maxpool|avgpool|flatten|all|any"
_TOKEN = re.compile(
    rf"""\s+|\\[ ,;!]
    |(?P<number>\d+(?:\.\d+)?)
    |(?P<function>\\mathrm\{{(?:{_NAMED})\}}'?|\\(?:sigma(?=\(|\\left\()|(?:tanh|cosh|sinh|exp|det|sin|cos)(?![a-z])|(?:max|min)(?![a-z_])))
    |(?P<log>\\ln(?![a-z])|\\log_(?:2|\{{2\}}|\{{10\}}))
    |(?P<big>\\(?:sum|prod|max|min|lim)_{_BRACED})
    |(?P<word>\\text\{{\s*(?:if|otherwise|and|or|not)\s*\}}|\\(?:begin|end)\{{\w+\}}|\\mathbf\{{[01]\}}|\^\\top|\^\{{\\top\}})
    |(?P<symbol>(?:\\(?:{_FONTS}){_BRACED}|\\(?:{_GREEK}|infty)(?![a-zA-Z])|[^\W\d_])(?:_{_BRACED}|{_MARK}|{_TAG}|')*)
    |(?P<label>_{_BRACED}|{_MARK})
    |(?P<sign>\\\\(?:\[\d+pt\])?|\\(?:left|right)(?:\||\\vert)|\\[a-zA-Z]+|.)""",
    re.X,
)
_SYNONYMS = {
    r"\lt": "<",
    r"\gt": ">",
    r"\vert": "|",
    r"\left|": r"\lvert",
    r"\left\vert": r"\lvert",
    r"\right|": r"\rvert",
    r"\right\vert": r"\rvert",
    r"^{\top}": r"^\top",
}
RELATIONS = ("=", r"\approx", "<", ">", r"\le", r"\ge", r"\ne")
_FENCES = {r"\lvert": (r"\rvert", "abs"), r"\lfloor": (r"\rfloor", "floor"), r"\lceil": (r"\rceil", "ceil")}
_OPENERS = {"(", "[", r"\frac", r"\sqrt", r"\cancel", r"\mathbf{1}", r"\mathbf{0}", *_FENCES}
_OPENERS |= {r"\begin{bmatrix}", r"\begin{cases}"}


def _after_group(tex, start):
    depth = 0
    for place in range(tex.index("{", start), len(tex)):
        depth += (tex[place] == "{") - (tex[place] == "}")
        if not depth:
            return place + 1
    raise Unreadable(f"a brace is not closed in {tex}")


def tokens(tex):
    place, tex = 0, re.sub(r"\\(hat|bar|tilde) (\w)", r"\\\1{\2}", tex)
    while place < len(tex):
        start = place
        if tex.startswith(r"\frac{\partial", place):
            kind, place = "symbol", _after_group(tex, _after_group(tex, place))
        elif restricted := re.compile(r"\\left\..*?\\right(\||\\vert)(?=_)").match(tex, place):
            kind, place = "symbol", _after_group(tex, restricted.end())
        else:
            match = _TOKEN.match(tex, place)
            kind, place = match.lastgroup, match.end()
        text = re.sub(r"\s|(?<=\\\\)\[\d+pt\]", "", tex[start:place])
        if kind and not re.fullmatch(r"\\(left|right|[bB]igg?[lr]?)", text):
            yield kind, _SYNONYMS.get(text, text)


@lru_cache(maxsize=20_000)
def parse(tex):
    parser = _Parser(tex)
    tree = parser.logic()
    parser.expect("")
    return tree


class _Parser:
    def __init__(self, tex):
        self.tex, self.tokens, self.place = tex, [*tokens(tex), ("end", "")], 0
        self.in_bars = False

    @property
    def kind(self):
        return self.tokens[self.place][0]

    @property
    def text(self):
        return self.tokens[self.place][1]

    def take(self, *texts):
        if texts and self.text not in texts:
            return None
        self.place += 1
        return self.tokens[self.place - 1][1]

    def expect(self, text):
        if self.take(text) is None:
            raise Unreadable(f"cannot read {self.tex} at {self.text or 'its end'}")

    def until(self, close, rule):
        outer, self.in_bars = self.in_bars, close == "|"
        tree = rule()
        self.in_bars = outer
        self.expect(close)
        return tree

    def braced(self):
        self.expect("{")
        return self.until("}", self.sum)

    def several(self, rule, separator):
        items = [rule()]
        while self.take(separator):
            items.append(rule())
        return items

    def logic(self):
        tree = self.test()
        while word := self.take(r"\text{and}", r"\text{or}"):
            tree = (word[6:-1], tree, self.test())
        return tree

    def test(self):
        if self.take(r"\text{not}"):
            return ("not", self.atom())
        sides, relations = [self.sum()], []
        while relation := self.take(*RELATIONS):
            relations.append(relation)
            sides.append(self.sum())
        return ("compare", tuple(relations), *sides) if relations else sides[0]

    def sum(self):
        terms, sign = [], self.take("-", "+") or "+"
        while sign:
            terms.append(("neg", self.product()) if sign == "-" else self.product())
            sign = self.take("+", "-")
        return ("add", *terms) if len(terms) > 1 else terms[0]

    def product(self):
        factors = self.several(self.factors, r"\odot")
        return ("odot", *factors) if len(factors) > 1 else factors[0]

    def factors(self):
        factors = [self.power()]
        while True:
            if self.take(r"\cdot", r"\times"):
                factors.append(self.power())
            elif self.take("/"):
                factors = [("div", ("mul", *factors), self.power())]
            elif self.take(r"\ast"):
                factors = [("call", "conv", *factors, self.power())]
            elif self.text == r"\frac" and factors[-1][0] == "number":
                raise Unreadable(f"a product reads as a mixed number in {self.tex}")
            elif self.kind in ("symbol", "function", "log", "big") or self.text in _OPENERS:
                factors.append(self.power())
            elif self.text == "|" and (inner := self.attempt_bars()):
                factors.append(inner)
            else:
                return ("mul", *factors) if len(factors) > 1 else factors[0]

    def attempt_bars(self):
        """Between bars, another bar opens only if the outer pair can still close, as in |2|x||."""
        start, inside = self.place, self.in_bars
        if not inside:
            return self.power()
        try:
            tree = self.power()
            if [text for _, text in self.tokens[self.place :]].count("|") % 2 and self.text == "|":
                return tree
        except Unreadable:
            pass
        self.place, self.in_bars = start, inside
        return None

    def power(self):
        tree = self.atom()
        while self.kind == "label" or self.text in ("^", r"^\top"):
            if self.take("^"):
                if tree[0] == "pow":
                    raise Unreadable(f"a double superscript in {self.tex}")
                tree = ("pow", tree, self.braced() if self.text == "{" else self.atom())
            else:
                tree = ("labelled", self.take(), tree)
        return tree

    def atom(self):
        kind, text = self.kind, self.text
        if kind == "end" or not (
            kind in ("number", "symbol", "function", "log", "big") or text in (*_OPENERS, "|", "{")
        ):
            raise Unreadable(f"cannot read {self.tex} at {text or 'its end'}")
        self.take()
        word = re.sub(r"\\mathrm|[\\{}_]", "", text).lower().replace("sigma", "sigmoid")
        if kind in ("number", "symbol"):
            return (kind, text)
        if kind == "log":
            return ("call", word, self.atom() if self.text == "(" else self.power())
        if kind == "function":
            self.expect("(")
            return ("call", word, *self.until(")", lambda: self.several(self.logic, ",")))
        if kind == "big":
            head, _, letters = text.partition("_")
            return ("big", head[1:], letters[1:-1], self.product())
        if text in ("(", "["):
            items = self.until(")" if text == "(" else "]", lambda: self.several(self.logic, ","))
            if len(items) > 1 or (not re.search("symbol|array|list", repr(items)) and self.text == r"^\top"):
                return ("list", tuple(items))
            return ("general" if text == "[" and self.kind == "label" else "bracket", items[0])
        if text in _FENCES or text == "|":
            close, function = _FENCES.get(text, ("|", "abs"))
            return ("call", function, self.until(close, self.sum))
        match text:
            case "{":
                return self.until("}", self.logic)
            case r"\frac":
                return ("div", self.braced(), self.braced())
            case r"\sqrt":
                return ("call", "sqrt", self.braced())
            case r"\cancel":
                return ("struck", self.braced())
            case r"\mathbf{1}" if self.take("["):
                return ("bracket", self.until("]", self.logic))
            case r"\begin{bmatrix}":
                rows = self.until(r"\end{bmatrix}", lambda: self.several(self.row, "\\\\"))
                return ("array", tuple(rows))
            case r"\begin{cases}":
                return ("cases", *self.until(r"\end{cases}", lambda: self.several(self.case, "\\\\")))
        return ("symbol", text)

    def row(self):
        return tuple(self.several(self.sum, "&"))

    def case(self):
        value = self.logic()
        self.expect("&")
        if self.take(r"\text{otherwise}"):
            return (value, ("number", "1"))
        self.expect(r"\text{if}")
        return (value, self.logic())
