"""Keeping Moodle's text filters off the text.

By default they turn "(h)" into a heart, and a word that names a page of the course into a link, even inside maths.
"""

import re

# An image counts as text, since the emoticon filter reads its description too. "\0" stands for a cloze's gap.
_TEXT_OR_TAG = re.compile(r"(<img [^>]*>|[^<\0]+)|<[^>]*>")


def unfiltered(markup: str) -> str:
    """Each run of text gets its own span, since Moodle filters the pieces between a cloze's gaps one by one."""
    return _TEXT_OR_TAG.sub(_protected, markup)


def _protected(found: re.Match[str]) -> str:
    text = found[1]
    return f'<span class="nolink">{text}</span>' if text and not text.isspace() else found[0]
