"""A pseudo-translation: every vowel of every template gets an accent, so any plain word left over is English."""

import json
import re

from exgen.words import BUILT_IN_WORDS

ACCENTED = str.maketrans("aeiouyAEIOUY", "àéïôüýÀÉÏÔÜÝ")
NOT_WORDS = re.compile(r"(\{[@\w:]+\}|\$[^$]+\$)")


def translated(template):
    pieces = NOT_WORDS.split(template)
    return "".join(
        piece if position % 2 else piece.translate(ACCENTED) for position, piece in enumerate(pieces)
    )


def write_words(folder, templates):
    folder.mkdir(exist_ok=True)
    lines = (f"{id} = {json.dumps(template)}\n" for id, template in templates.items())
    (folder / "words.toml").write_text("".join(lines), encoding="utf-8")
    return folder


def write_translation(folder):
    return write_words(
        folder, {id: translated(text) for id, text in BUILT_IN_WORDS.items() if id != "language"}
    )
