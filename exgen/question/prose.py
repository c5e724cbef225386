"""An author's prose, parsed once, with `<<placeholders>>` left to fill for each variant."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from exgen.document import Block
from exgen.errors import ExgenError
from exgen.markup.prose import parse_prose

FIRST_MARK, MAX_PLACEHOLDERS = 0xE000, 200
MARK = re.compile("[\ue000-\ue7ff]")

PLACEHOLDER = re.compile(r"<<(?=\S)((?:(?!<<).){1,2000}?)>>", re.DOTALL)


class Placeholder(NamedTuple):
    kind: Literal["value", "equation", "def", "symbol", "words", "givens", "model"]
    formula: str = ""
    places: int | None = None
    words: tuple[str, ...] = ()  # for when the formula holds, and for when it does not

    @property
    def prints_value(self) -> bool:
        return self.kind in ("value", "equation")


class Prose(NamedTuple):
    """In `blocks`, the k-th placeholder stands as the k-th private-use character."""

    blocks: tuple[Block, ...]
    placeholders: tuple[Placeholder, ...]


@lru_cache(maxsize=4096)
def read_prose(source: str) -> Prose:
    placeholders: list[Placeholder] = []

    def hide(match: re.Match[str]) -> str:
        if len(placeholders) == MAX_PLACEHOLDERS:
            raise ExgenError(f"the text has over {MAX_PLACEHOLDERS} placeholders", "Use <<givens>>.")
        placeholders.append(_placeholder(" ".join(match[1].split())))
        return chr(FIRST_MARK + len(placeholders) - 1)

    hidden = PLACEHOLDER.sub(hide, MARK.sub("\ufffd", source))
    if unclosed := re.search(r"<<[^\W\d].{0,20}", hidden):
        raise ExgenError(f"the placeholder '{unclosed[0]}' is not closed", "End it with >>.")
    return Prose(parse_prose(hidden) if hidden.strip() else (), tuple(placeholders))


def _placeholder(text: str) -> Placeholder:
    if text == "givens" or text == "model":
        return Placeholder("givens" if text == "givens" else "model")
    if named := re.fullmatch(r"(def|symbol) (\w.*)", text):
        return Placeholder("def" if named[1] == "def" else "symbol", named[2])
    if choice := re.fullmatch(r"([^?]+)\?([^|]*)\|(.*)", text):
        return Placeholder("words", choice[1].strip(), words=(choice[2].strip(), choice[3].strip()))
    formula, places = (
        (ending[1], int(ending[2])) if (ending := re.fullmatch(r"(.*): ?(\d)", text)) else (text, None)
    )
    formula = formula.strip()
    return Placeholder("equation" if formula.endswith("=") else "value", formula.rstrip("= "), places)
