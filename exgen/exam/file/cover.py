"""What an exam file says about its papers as a whole."""

from pathlib import Path

from msgspec import Struct

from exgen.document import Block, Text, joined
from exgen.errors import located
from exgen.exam.file.schema import ExamFile, PaperLayout, PaperSize
from exgen.files import title_from
from exgen.markup.prose import parse_prose, parse_text
from exgen.question import conventions
from exgen.words import Words


# Records store it. Like the rest of a paper it never omits defaults, which would change the codes.
class Cover(Struct, frozen=True):
    """What all the papers of an exam share."""

    title: str
    course: str = ""
    date: str = ""
    duration: str = ""
    instructions: tuple[Block, ...] = ()
    aids: Text = ()
    size: PaperSize = "a4"
    layout: PaperLayout = "exam"
    decimal_comma: bool = False


def read_cover(content: ExamFile, path: Path, words: Words) -> Cover:
    with located(path, "conventions"):
        comma = conventions.choose(content.conventions)["decimal"] == "comma"
    with located(path, "instructions"):
        instructions = parse_prose(content.instructions)
    with located(path, "aids"):
        listed = [content.aids] if isinstance(content.aids, str) else content.aids
        aids = joined((parse_text(aid) for aid in listed if aid.strip()), "; ")
    duration = content.duration
    return Cover(
        content.title.strip() or title_from(path.stem) or words.plain("titles.exam"),
        content.course.strip(),
        str(content.date).strip(),
        words.plain("labelled.minutes", number=duration) if isinstance(duration, int) else duration.strip(),
        instructions,
        aids,
        content.paper,
        content.layout,
        comma,
    )
