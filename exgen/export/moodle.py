"""Moodle XML: a category of variants for each question."""

import re
from base64 import b64encode
from collections.abc import Iterator, Sequence
from html import escape

from lxml import etree

from exgen.english import counted
from exgen.export.filters import unfiltered
from exgen.export.groups import Group, Notes, grouped, shortened
from exgen.export.model import Export, PlatformQuestion, Pool
from exgen.export.moodle_questions import percent, questions
from exgen.export.wording import PlatformWording
from exgen.export.writer import PlatformWriter
from exgen.export.xml import XmlElement, add, add_text, serialised
from exgen.words import Words

# An import is one web request, within the site's limits on time and upload size.
MOST_QUESTIONS = 500
MOST_BYTES = 8_000_000
_TYPES = {"number": "numerical", "one-option": "multichoice", "many-options": "multichoice"}
_READ_AS_MARKUP = re.compile(r"<(?! )|&(?=#?\w+;)|(?<=\]\])>")  # the last would end CDATA


def moodle(title: str, pools: Sequence[Pool], words: Words, decimal_comma: bool) -> Export:
    w, notes = PlatformWriter(words, "@@PLUGINFILE@@", decimal_comma), Notes()
    groups = grouped(
        pools,
        lambda name, posed, variant_notes: questions(PlatformWording(w, posed), name, variant_notes),
        notes,
        words,
    )
    quizzes = list(map(serialised, _quizzes(title, groups, w, notes)))
    names = [f"moodle-{n}.xml" for n in range(1, len(quizzes) + 1)] if len(quizzes) > 1 else ["moodle.xml"]
    lines = notes.lines("Moodle")
    if decimal_comma:
        lines.append(
            "Moodle reads a typed decimal comma only if the student's language setting uses one. "
            "Each question says so."
        )
    if len(names) > 1:
        lines.append(f"The Moodle export is split into {len(names)} files, so that each is quick to import.")
    which = f"each of {names[0]} to {names[-1]}" if len(names) > 1 else names[0]
    slots = "; ".join(
        f"{group.pick} from '{group.name}' at {counted(group.points, 'point')}" for group in groups
    )
    lines.append(
        f"To import into Moodle: open Question bank > Import, choose Moodle XML format and upload {which}, "
        "once only. In a new quiz, turn off the review options until it closes, then use Add > a random "
        f"question and set each one's mark: {slots}."
    )
    return Export(dict(zip(names, quizzes, strict=True)), tuple(lines))


def _quizzes(title: str, groups: list[Group], w: PlatformWriter, notes: Notes) -> Iterator[XmlElement]:
    """A category may run on into the next file, which then names it again."""
    quiz, count, size = etree.Element("quiz"), 0, 0
    for group in groups:
        path = "$course$/top/" + "/".join(_in_path(_name(n, notes)) for n in (title, group.name))
        for position, (name, question) in enumerate(group.items):
            element = _question(_name(name, notes), question, group.points, w)
            length = len(etree.tostring(element, encoding="UTF-8"))
            if count == MOST_QUESTIONS or (count and size + length > MOST_BYTES):
                yield quiz
                quiz, count, size = etree.Element("quiz"), 0, 0
            if not position or not count:
                add_text(add(add(quiz, "question", type="category"), "category"), path)
            quiz.append(element)
            count, size = count + 1, size + length
    yield quiz


def _in_path(name: str) -> str:
    """A doubled slash is a slash in the name. A space parts one at either end from the separator."""
    return " " * name.startswith("/") + name.replace("/", "//") + " " * name.endswith("/")


def _name(name: str, notes: Notes) -> str:
    """Moodle strips tags from a name, and shows its entities as characters."""
    return shortened(_READ_AS_MARKUP.sub(lambda found: escape(found[0]), name), notes)


def _question(name: str, question: PlatformQuestion, points: float, w: PlatformWriter) -> XmlElement:
    def html(parent: XmlElement, tag: str, markup: str, **attributes: str) -> XmlElement:
        field = add(parent, tag, format="html", **attributes)
        add_text(field, markup)
        for image in w.images_in(markup):
            add(field, "file", b64encode(w.images[image]).decode(), name=image, path="/", encoding="base64")
        return field

    question_type = question.question_type
    element = etree.Element("question", type=_TYPES.get(question_type, question_type))
    element.tail = "\n"
    add_text(add(element, "name"), name)
    # A cloze's text had to be protected before its gaps went in.
    html(element, "questiontext", question.text if question_type == "cloze" else unfiltered(question.text))
    html(element, "generalfeedback", unfiltered(question.feedback))
    if question_type != "cloze":
        add(element, "defaultgrade", f"{points:g}")
    if question_type == "essay":
        add(element, "responseformat", "editor")
        add(element, "attachments", "0")
        html(element, "graderinfo", unfiltered(question.marking))
    if question_type in ("one-option", "many-options"):
        add(element, "single", str(question_type == "one-option").lower())
        add(element, "shuffleanswers", "false")  # the solution names options by letter
        add(element, "answernumbering", "ABCD")
    for answer in question.answers:
        if question_type == "number":
            field = add(element, "answer", fraction=percent(answer.percent))
            add(field, "text", answer.text)
            add(field, "tolerance", answer.tolerance or "0")
        else:
            field = html(element, "answer", unfiltered(answer.text), fraction=percent(answer.percent))
        html(field, "feedback", unfiltered(answer.feedback))
    return element
