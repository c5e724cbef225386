"""The encodings that a text file could be in, according to chardet."""

import re

UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# What spreadsheets write as plain "CSV" in one country or another, with the names that messages use.
CODE_PAGES = {
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1252": "Western",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "mac-roman": "Mac Roman",
    "cp850": "MS-DOS",
    "cp932": "Japanese",
    "cp949": "Korean",
    "gb18030": "Simplified Chinese",
    "big5hkscs": "Traditional Chinese",
}
WESTERN = "cp1252"
# These differ in so few letters that chardet's order among them says little: it takes Núñez for Núńez.
LOOK_ALIKES = (WESTERN, "cp1250", "cp1254")


def candidates(data: bytes) -> list[str]:
    """The likeliest first. There is one for ASCII and Unicode, and none for what isn't text."""
    import chardet

    best = chardet.detect(
        data,
        include_encodings=(*UNICODE, *CODE_PAGES),
        max_bytes=len(data) + 1,
        compat_names=False,
        no_match_encoding=None,
    )["encoding"]
    if best in CODE_PAGES:
        return _code_pages(data) or [best]
    return [best] if best else []


def _code_pages(data: bytes) -> list[str]:
    """The look-alikes, and every other code page that chardet ranks at least as high as the Western one."""
    import chardet

    # chardet scores only the first 16 kB, and a long class's plain cells would drown the few that tell.
    cells = b"".join(cell + b"\n" for cell in re.split(rb'[\t\r\n",;]', data) if not cell.isascii())
    ranking = chardet.detect_all(
        cells,
        ignore_threshold=True,  # names seldom reach it
        include_encodings=CODE_PAGES,
        max_bytes=len(cells) + 1,
        compat_names=False,
        no_match_encoding=None,
        empty_input_encoding=None,
    )
    scores = {found["encoding"]: found["confidence"] for found in ranking if found["encoding"]}
    likely = [page for page, score in scores.items() if score >= scores.get(WESTERN, 0)]
    return list(dict.fromkeys([*likely[:1], *(page for page in LOOK_ALIKES if page in scores), *likely]))
