"""A student's name, put together from the columns that hold its pieces."""

from collections.abc import Mapping

from exgen.exam.roster.headings import plain, plain_words

ABSENT = {"-", "–", "—", "n/a", "null", "none", "nan"}
_SUFFIXES = {"jr", "sr", "ii", "iii", "iv"}


def first_and_last(values: Mapping[str, str], whole: str) -> tuple[str, str]:
    """The name to print, from a row's values by field. One that can't be divided is all last name."""
    first, last = values.get("first_name", ""), _last_name(values)
    preferred, preferred_last = _optional(values, "preferred_name"), _optional(values, "preferred_last_name")
    if whole and not (first and last):
        first, last = _divide(whole)
        if not first and " " in last and (preferred or preferred_last):
            first, last = last.split(
                " ", 1
            )  # half of it is to be replaced, so it has to be divided somewhere
    if _is_whole(preferred, f"{last} {preferred_last}"):
        return _divide(preferred)
    return preferred or first, preferred_last or last


def _optional(values: Mapping[str, str], field: str) -> str:
    text = values.get(field, "")
    return "" if text.casefold() in ABSENT else text


def _last_name(values: Mapping[str, str]) -> str:
    """With its particle and its second half: van der Berg, García López."""
    last, particle = values.get("last_name", ""), _optional(values, "particle")
    if last and particle and not last.casefold().startswith(f"{particle.casefold()} "):
        last = f"{particle} {last}"
    return f"{last} {_optional(values, 'second_last_name')}".strip()


def _divide(name: str) -> tuple[str, str]:
    """First and last name. Only a comma shows where they meet: `Ana de la Cruz` stays whole."""
    last, comma, first = name.rpartition(",")
    if not comma or plain(first) in _SUFFIXES:
        return "", name
    return first.strip(), last.strip()


def _is_whole(preferred: str, last: str) -> bool:
    """Whether a preferred name has the last name in it already, as Robin Ames has and Mary Jane has not."""
    words = plain_words(preferred)
    return "," in preferred or (" " in preferred and not set(words).isdisjoint(plain_words(last)))
