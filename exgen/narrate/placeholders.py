"""Filling the placeholders in an author's prose with one variant's values."""

import re
from functools import lru_cache

from msgspec import structs

from exgen.document import (
    Block,
    Bullets,
    Equation,
    Heading,
    Math,
    Paragraph,
    Span,
    Styled,
    Table,
    Text,
    joined,
)
from exgen.formula.numbers import DomainError
from exgen.narrate.definitions import definition, given_values, model_blocks
from exgen.narrate.numbers import limit_sign, limit_value, unit_of, value_of, with_unit, written_symbol
from exgen.question.prose import FIRST_MARK, MARK, Placeholder, Prose
from exgen.variant.variant import Variant
from exgen.words import Sentence, Words

_SPANS_KEPT = 1024  # every variant fills the same prose
_BEFORE_A_BARE_SIGN = re.compile(r"(^|[=<>(\[{,;&|]|\\(approx|le|ge|leq|geq|ne|to|quad|\\|left.))\s*$")


def blocks(variant: Variant, prose: Prose, words: Words) -> tuple[Block, ...]:
    if not prose.placeholders:
        return prose.blocks
    filler = _Filler(variant, prose.placeholders, words)
    return tuple(filled for block in prose.blocks for filled in filler.block(block))


def sentence(variant: Variant, prose: Prose | Sentence, words: Words) -> Text:
    """Prose as one run of text. A remark whose numbers have no value here is left unsaid."""
    if isinstance(prose, Sentence):
        return prose.text(words)
    try:
        filled = blocks(variant, prose, words)
    except DomainError:
        return ()
    if len(filled) == 1 and isinstance(filled[0], Paragraph):
        return filled[0].text
    return joined(map(_flattened, filled))


def _flattened(block: Block) -> Text:
    if isinstance(block, Equation):
        return (Math(block.tex),)
    if isinstance(block, Bullets | Table):
        cells = (
            block.items
            if isinstance(block, Bullets)
            else [cell for row in (block.header, *block.rows) for cell in row]
        )
        return joined(cells, "; ")
    return block.text if isinstance(block, Paragraph | Heading) else ()


@lru_cache(_SPANS_KEPT)
def _pieces(span: str) -> list[str]:
    """Words and the marks of placeholders, in turn."""
    return re.split(f"({MARK.pattern})", span)


class _Filler:
    def __init__(self, variant: Variant, placeholders: tuple[Placeholder, ...], words: Words) -> None:
        self.variant, self.plan, self.placeholders = variant, variant.plan, placeholders
        self.words = words
        self._shows_model = "model" in [placeholder.kind for placeholder in placeholders]

    def at(self, mark: str) -> Placeholder:
        return self.placeholders[ord(mark) - FIRST_MARK]

    def block(self, block: Block) -> list[Block]:
        if isinstance(block, Paragraph):
            return self._paragraphs(block.text)
        if isinstance(block, Heading):
            return [structs.replace(block, text=self.text(block.text))]
        if isinstance(block, Equation):
            return [structs.replace(block, left=self.maths(block.left))]
        if isinstance(block, Bullets):
            return [structs.replace(block, items=tuple(map(self.text, block.items)))]
        if isinstance(block, Table):
            rows = tuple(tuple(map(self.text, row)) for row in block.rows)
            return [structs.replace(block, header=tuple(map(self.text, block.header)), rows=rows)]
        return [block]

    def _paragraphs(self, text: Text) -> list[Block]:
        """<<model>> is displayed, so it cuts its paragraph in two."""
        for position, span in enumerate(text if self._shows_model else ()):
            for found in MARK.finditer(span) if isinstance(span, str) else ():
                if self.at(found[0]).kind == "model" and isinstance(span, str):
                    before = (*text[:position], span[: found.start()].rstrip())
                    after = (span[found.end() :].lstrip(" .,"), *text[position + 1 :])
                    return [
                        *self._paragraphs(before),
                        *model_blocks(self.plan, self.words),
                        *self._paragraphs(after),
                    ]
        return [Paragraph(filled)] if (filled := self.text(text)) else []

    def text(self, text: Text) -> Text:
        spans: list[Span] = []
        for span in text:
            if isinstance(span, str):
                for position, piece in enumerate(_pieces(span)):
                    if piece:
                        spans += self._in_text(self.at(piece)) if position % 2 else [piece]
            elif isinstance(span, Math):
                spans.append(Math(self.maths(span.tex)))
            else:
                spans.append(Styled(span.style, self.text(span.text)))
        return tuple(spans)

    def _in_text(self, placeholder: Placeholder) -> Text:
        if placeholder.kind in ("givens", "model"):
            return given_values(
                self.variant,
                [name for name in self.plan.statement.givens if not self.plan.model[name].assumed_scope],
                self.words,
            )
        if placeholder.kind == "words":
            return (self._tex(placeholder),)
        numeric = placeholder.kind in ("value", "equation")
        unit = unit_of(self.plan, self.plan.extra_value(placeholder.formula).node) if numeric else ""
        return with_unit(self._tex(placeholder), unit)

    def maths(self, tex: str) -> str:
        def fill(found: re.Match[str]) -> str:
            placeholder = self.at(found[0])
            if placeholder.kind in ("givens", "model"):
                return r",\quad ".join(
                    span.tex for span in self._in_text(placeholder) if isinstance(span, Math)
                )
            value, before, after = self._tex(placeholder), tex[: found.start()], tex[found.end() :].lstrip()
            if placeholder.kind == "words":
                return r"\text{" + re.sub(r"[^\w .,'-]|_", "", value) + "}"
            if placeholder.kind == "value" and not before.rstrip().endswith(("^", "_")):
                signed = value.startswith("-") and not _BEFORE_A_BARE_SIGN.search(before)
                if signed or (after.startswith("^") and not re.fullmatch(r"[\d.]+", value)):
                    return f"({value})"
            return (
                f"{{{value}}}"
                if re.search(r"([\^_}]|\\(?:[dt]?frac|sqrt))\s*$", before) or after[:1] in ("^", "_")
                else f" {value} "
            )

        return MARK.sub(fill, tex).strip()

    def _tex(self, placeholder: Placeholder) -> str:
        plan, extra = self.plan, self.plan.extra_value(placeholder.formula)
        symbol = written_symbol(plan, extra.node)
        if placeholder.kind == "symbol":
            return symbol
        if placeholder.kind == "def":
            return " = ".join(definition(plan, extra.node.value)) if extra.node.is_name else symbol
        values = extra.computation(self.variant.values)
        if placeholder.kind == "words":
            return placeholder.words[not all(values[name] for name in extra.computation.entry_names)]
        if extra.limit:
            symbol = f"{limit_sign(plan, extra.limit, values)} {symbol}"
            relation, tex = "=", limit_value(extra.limit.value(values))
        else:
            relation, tex = value_of(
                self.variant, values, extra.node, extra.computation.entry_names, placeholder.places
            )
        return tex if placeholder.kind == "value" else f"{symbol} {relation} {tex}"
