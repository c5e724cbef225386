"""Putting posed questions together as a paper with a code, for a build or a preview alike."""

from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path

from exgen.document import Block, Problem
from exgen.exam.file.cover import Cover
from exgen.exam.file.load import Exam
from exgen.exam.paper.documents import Paper, PaperItem, with_code
from exgen.exam.roster.recipients import Recipient

_NOT_ON_PAPERS = ("key.", "answers.", "page.")  # how the names of the other layouts begin


def make_paper(
    cover: Cover,
    recipient: Recipient,
    problems: Sequence[Problem],
    openings: Sequence[tuple[str, tuple[Block, ...]]],
    layout_digest: str,
) -> Paper:
    items = (
        PaperItem(number, problem, *opening)
        for number, (problem, opening) in enumerate(zip(problems, openings, strict=True), 1)
    )
    return with_code(
        Paper(cover, tuple(items), "", recipient.name, recipient.printed_id, recipient.version),
        recipient.slot,
        layout_digest,
    )


def layout_digest(exam: Exam, layouts: Path | None) -> str:
    """A digest of the logo, the working space and the user's layouts, which all show on the paper."""
    found = sha256(repr([one.space for one in exam.questions if one.space]).encode())
    found.update(exam.logo.digest.encode() if exam.logo else b"")
    for path in sorted([*layouts.rglob("*.j2"), *layouts.glob("words.toml")]) if layouts else ():
        if not path.name.startswith(_NOT_ON_PAPERS):
            found.update(path.name.encode() + path.read_bytes())
    return found.hexdigest()
