"""Running Typst. Its embedded fonts make output the same everywhere; the machine's are a last resort."""

from __future__ import annotations

from functools import cache, lru_cache
from typing import TYPE_CHECKING, Literal

from exgen.errors import ExgenError
from exgen.render.typst_maths import quoted

if TYPE_CHECKING:
    from typst import Compiler

_FONT = '#set text(font: ("New Computer Modern", "Libertinus Serif"))\n'


def to_pdf(source: str) -> bytes:
    """A tagged PDF/UA-1 file. That standard forbids missing glyphs, so Typst reports them."""
    from typst import TypstError

    try:
        try:
            return _pdf(source, system_fonts=False)
        except TypstError:
            if not _needs_system_fonts(source):
                raise
            return _pdf(source, system_fonts=True)
    except TypstError as error:
        raise ExgenError(
            f"the page can't be typeset: {error.message}", "If you changed a layout, check its Typst markup."
        ) from error


@lru_cache(maxsize=64)
def to_svg(markup: str) -> bytes:
    return _image(markup, "svg")


def to_png(markup: str) -> bytes:
    return _image(markup, "png")


def _image(markup: str, format: Literal["svg", "png"]) -> bytes:
    """An image just large enough for the markup, on white so that it can be read on a dark page."""
    source = f"#set page(width: auto, height: auto, margin: 4pt, fill: white)\n{_FONT}{markup}"
    image = _compiler(_needs_system_fonts(markup)).compile(source.encode(), format=format, ppi=144)
    assert isinstance(image, bytes)
    return image


def can_print(text: str) -> bool:
    """Whether this machine has a font for every character."""
    characters = _unusual(text)
    return _covered(characters, False) or _covered(characters, True)


def _needs_system_fonts(text: str) -> bool:
    characters = _unusual(text)
    if _covered(characters, False):
        return False
    if not _covered(characters, True):
        char = next(char for char in characters if not _covered(char, True))
        raise ExgenError(
            f"no font on this machine has the character {char} (U+{ord(char):04X})",
            "Install a font that has it, such as one of the Noto family, or take it out.",
        )
    return True


def _unusual(text: str) -> str:
    return "".join(sorted({char for char in text if char > "\xff"}))


@lru_cache(maxsize=4096)
def _covered(characters: str, system_fonts: bool) -> bool:
    if not characters:
        return True
    from typst import TypstError

    try:
        _pdf(f'#set document(title: "-")\n{_FONT}#{quoted(" ".join(characters))}', system_fonts)
    except TypstError:
        return False
    return True


def _pdf(source: str, system_fonts: bool) -> bytes:
    # Typst remembers a paragraph by its text and its place in the file. Inside one string all have the same
    # place, so what this paper shares with the last few is not typeset again.
    wrapped = f'#eval({quoted(source)}, mode: "markup")'
    pdf = _compiler(system_fonts).compile(wrapped.encode(), format="pdf", pdf_standards="ua-1")
    assert isinstance(pdf, bytes)
    return pdf


@cache
def _compiler(system_fonts: bool) -> Compiler:
    from typst import Compiler, Fonts

    return Compiler(font_paths=Fonts(include_system_fonts=system_fonts))
