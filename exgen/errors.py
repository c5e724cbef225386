"""The errors that users see."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class ExgenError(Exception):
    """Bad input: where it is, what is wrong and what to do about it."""

    def __init__(self, cause: str, remedy: str = "", file: str = "", field: str = "") -> None:
        super().__init__(cause, remedy)
        self.cause, self.remedy, self.file, self.field = cause, remedy, file, field

    def __str__(self) -> str:
        message = ": ".join(piece for piece in (self.file, self.field, self.cause) if piece)
        return f"{message}\n  {self.remedy}" if self.remedy else message


class CheckFailed(ExgenError):
    """An independent check disagreed with the engine, so nothing may be printed."""


@contextmanager
def located(file: object = "", field: str = "") -> Iterator[None]:
    """Give errors from the block a file and a field, unless they already know better."""
    try:
        yield
    except ExgenError as error:
        if not error.file:
            error.file, error.field = str(file), error.field or field
        raise


def suggest(word: str, known: Iterable[str]) -> str:
    """A remedy for a misspelling: the nearest known word, or else the choices."""
    from difflib import get_close_matches

    choices = list(known)
    by_lower = {choice.lower(): choice for choice in choices}
    if close := get_close_matches(word.lower(), by_lower, n=1):
        return f"Did you mean '{by_lower[close[0]]}'?"
    if not choices:
        return "There are none to choose from."
    return f"Choose from: {', '.join(choices[:20])}{', …' if len(choices) > 20 else '.'}"
