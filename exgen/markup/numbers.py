r"""The numbers in a line of maths. Many lines differ only in these, so work is cached without them."""

import re
from collections.abc import Callable
from functools import lru_cache

from exgen.errors import ExgenError
from exgen.markup.maths import SLOT, MathRow, parse_maths

# In a converted skeleton, a number that is not printed.
DROPPED = "\1"

# Not the 2 of x^2, \log_2 or \frac12, which TeX reads a digit at a time, nor the 4 of 4em.
_NUMBER = re.compile(r"([0-9](?<![\^_a-zA-Z0-9.].)[0-9]*+(?:(?:\.|\{,\})[0-9]++)?+)(?!e[mx]|pt|[mc]m)")
_SEPARATOR = re.compile(
    r"\\(?:text[a-z]*|mbox|hspace)\s*\{(?:[^{}\\]|\\.)*\}|\\\\\[[0-9.]+[a-z]{2}\]|\\.|\{,\}|_\{[^{}.]*\}"
    r"|(?P<point>(?<=[0-9])\.(?=[0-9]))|(?P<comma>,(?!\s*(?:&|\\\\|\\text\{ |\\end|$)))"
)


def with_decimal_comma(tex: str) -> str:
    """`(4.4, 0)` becomes `(4{,}4; 0)`. Words, lengths, indices and a comma that ends a clause are left."""
    return _SEPARATOR.sub(lambda found: "{,}" if found["point"] else ";" if found["comma"] else found[0], tex)


def split(tex: str) -> tuple[str, list[str]]:
    """The skeleton, which has a slot for each number, and the numbers."""
    pieces = _NUMBER.split(tex)
    skeleton = SLOT.join(pieces[::2])
    return (skeleton, pieces[1::2]) if _readable(skeleton) else (tex, [])


@lru_cache(maxsize=8192)
def _readable(skeleton: str) -> bool:
    r"""False where a number is not an atom of its own, as in `\frac 12`."""
    try:
        parse_maths(skeleton)
    except ExgenError:
        return False
    return True


def by_skeleton(convert: Callable[[MathRow], str], comma: str) -> Callable[[str], str]:
    """Turn a conversion of trees into a cached one of LaTeX. It must keep the slots in their order.

    `comma` is how the target writes a decimal comma.
    """

    @lru_cache(maxsize=8192)
    def template(skeleton: str) -> str:
        return convert(parse_maths(skeleton)).replace("%", "%%").replace(SLOT, "%s").replace(DROPPED, "%.0s")

    @lru_cache(maxsize=8192)
    def converted(tex: str) -> str:
        skeleton, numbers = split(tex)
        if "{,}" in tex:
            numbers = [number.replace("{,}", comma) for number in numbers]
        return template(skeleton) % tuple(numbers)

    return converted
