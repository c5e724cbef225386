"""The Jinja2 layouts, with a user's own in front of the built-in ones."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import MethodType
from typing import Any

import jinja2
from jinja2.runtime import Context, Macro

from exgen import document
from exgen.errors import ExgenError, suggest
from exgen.files import TEMPLATES
from exgen.render.writer import Writer, letter

_BUILT_IN = TEMPLATES / "layouts"


class _Context(Context):
    def call(self, callee: Any, /, *args: Any, **kwargs: Any) -> Any:
        """Nearly every call is to a writer or a macro, which want little of what Jinja2 would spend time offering."""
        if type(callee) is Macro:
            args = (self.eval_ctx, *args)
        elif not (type(callee) is MethodType and isinstance(callee.__self__, Writer)):
            return super().call(callee, *args, **kwargs)
        kwargs.pop("_loop_vars", None)
        kwargs.pop("_block_vars", None)
        return callee(*args, **kwargs)


def fill(name: str, context: Mapping[str, object], layouts: Path | None) -> str:
    try:
        return _environment(layouts).get_template(name).render(context)
    except jinja2.TemplateSyntaxError as error:
        raise ExgenError(
            str(error.message), "Correct the layout.", str(error.filename), f"line {error.lineno}"
        ) from None
    except jinja2.TemplateNotFound as error:
        remedy = suggest(str(error.name), _environment(layouts).list_templates())
        raise ExgenError(f"there is no layout '{error.name}'", remedy) from None
    except (jinja2.TemplateError, UnicodeDecodeError) as error:
        raise ExgenError(str(error), "Correct the layout, or one that it includes.", name) from None


def preload(names: Iterable[str], layouts: Path | None) -> None:
    """Compile these layouts now. Their faults are reported when they are filled."""
    for name in names:
        with suppress(jinja2.TemplateError, UnicodeDecodeError):
            _environment(layouts).get_template(name)


@cache
def _environment(layouts: Path | None) -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader([layouts, _BUILT_IN] if layouts else _BUILT_IN, encoding="utf-8-sig"),
        # Braces belong to LaTeX and Typst.
        block_start_string="<%",
        block_end_string="%>",
        variable_start_string="<<",
        variable_end_string=">>",
        comment_start_string="<#",
        comment_end_string="#>",
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        optimized=False,  # looking for constants to fold takes longer than it saves
        auto_reload=layouts is not None,
    )
    environment.context_class = _Context
    environment.tests["exercise"] = lambda item: isinstance(item, document.Exercise)
    environment.filters.update(letter=letter, slips=_mistake_notes, explained=_explained, strong=_strong)
    return environment


def _mistake_notes(solution: document.Solution) -> list[tuple[str, document.MistakeNote]]:
    """Each note with its part's label: every part's first, then every part's second."""
    ranked = [(rank, part.label, note) for part in solution.parts for rank, note in enumerate(part.slips)]
    return [(label, note) for _, label, note in sorted(ranked, key=lambda entry: entry[0])]


def _strong(text: str) -> document.Styled:
    return document.Styled("strong", (text,))


def _explained(note: document.MistakeNote, gives: str) -> document.Text:
    """For users' layouts. The built-in ones use the template labelled.mistake_gives."""
    return (*note.explanation, f" {gives} ", *note.answer, ".") if note.answer else note.explanation
