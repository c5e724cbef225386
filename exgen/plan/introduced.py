"""Which of the author's names the paper introduces. Any other must be defined before an answer or a step uses it."""

import re
from collections.abc import Iterable, Iterator

from exgen.document import Block, Bullets, Equation, Heading, Math, Paragraph, Styled, Table, Text
from exgen.errors import located
from exgen.formula import notation
from exgen.formula.tree import names
from exgen.plan.model import Model
from exgen.question.prose import Placeholder, read_prose
from exgen.question.prose_fields import prose_on_the_paper
from exgen.question.scenario import Scenario

_FONTS = {r"\mathbf", r"\boldsymbol", r"\bm", r"\vec", r"\mathrm", r"\text"}
# A word, as in \text{new}, then a command, then any other character.
_TOKEN = re.compile(r"\\(?:text|mathrm|mathbf|operatorname|begin|end)\{([^{}\\]*)\}|(\\[a-zA-Z]+|[^{}\s])")


def introduced(scenario: Scenario, model: Model) -> set[str]:
    """The names whose symbols stand in the author's text or at an answer box. A repeated name counts by its stem."""
    if not scenario.content.text:  # the model is displayed
        return set(map(scenario.stem, scenario.names))
    found, maths = set[str](), list[str]()
    for field, text in prose_on_the_paper(scenario):
        with located(scenario.question.file, field):
            prose = read_prose(text)
            maths += _maths(prose.blocks)
            found.update(name for placeholder in prose.placeholders for name in _shown(scenario, placeholder))
    for ask in scenario.asks:
        asked = scenario.read(ask.find) if ask.find else None
        if asked and (not ask.text or asked.is_name or asked.is_call or asked.is_index or asked.is_array):
            found.update(names(asked))
    typed = " ".join(map(_letters, maths))
    found |= {name for name in scenario.names if _letters(_symbol(scenario, model, name)) in typed}
    return set(map(scenario.stem, found))


def has_typed_definition(scenario: Scenario, model: Model, name: str) -> bool:
    """Whether the author's own maths sets the name's symbol, or an entry of it, equal to something, as in p_i = …."""
    symbol = re.escape(_letters(_symbol(scenario, model, name)))
    equation = re.compile(rf"(?<!\|_\|){symbol}(\|_\|(\|\w+\|)+)?\|=\|")
    prose = (read_prose(text) for _, text in prose_on_the_paper(scenario))
    return any(equation.search(_letters(tex)) for one in prose for tex in _maths(one.blocks))


def _shown(scenario: Scenario, placeholder: Placeholder) -> list[str]:
    if placeholder.kind == "model":
        return scenario.names
    if placeholder.kind not in ("def", "symbol", "equation"):
        return []
    mentioned = names(scenario.read(placeholder.formula))
    defined = [
        scenario.formulas[name]
        for name in mentioned
        if placeholder.kind == "def" and name in scenario.formulas
    ]
    return [*mentioned, *(name for formula in defined for name in names(formula))]


def _symbol(scenario: Scenario, model: Model, name: str) -> str:
    """Without the number of a step, which a text gives as t."""
    stem = scenario.stem(name)
    return notation.for_name(stem, model[name].shape, scenario.content.notation.get(stem)).whole


def _letters(tex: str) -> str:
    r"""Letters and commands, each between bars, so that \eta is not found in \beta, and x is found in \mathbf{x}_i."""
    return "".join(f"|{word or token}|" for word, token in _TOKEN.findall(tex) if token not in _FONTS)


def _maths(blocks: Iterable[Block]) -> Iterator[str]:
    for block in blocks:
        if isinstance(block, Equation):
            yield block.tex
        elif isinstance(block, Paragraph | Heading):
            yield from _inline(block.text)
        elif isinstance(block, Bullets):
            yield from (tex for item in block.items for tex in _inline(item))
        elif isinstance(block, Table):
            yield from (tex for row in (block.header, *block.rows) for cell in row for tex in _inline(cell))


def _inline(text: Text) -> Iterator[str]:
    for span in text:
        if isinstance(span, Math):
            yield span.tex
        elif isinstance(span, Styled):
            yield from _inline(span.text)
