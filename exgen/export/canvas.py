"""A Canvas quiz as a zip, with a group to pick from for each part."""

from collections.abc import Mapping, Sequence
from hashlib import sha256
from io import BytesIO
from math import ceil
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

import msgspec
from lxml import etree

from exgen.export.canvas_questions import questions
from exgen.export.groups import Group, Notes, grouped, shortened
from exgen.export.model import Export, Pool
from exgen.export.qti import assessment
from exgen.export.wording import PlatformWording
from exgen.export.writer import PlatformWriter
from exgen.export.xml import XmlElement, add, serialised
from exgen.words import Words

MOST_QUESTIONS = 1000
_MOST_PACKED = 90  # Canvas refuses a zip that unpacks to 100 times its size
_SETTINGS = {
    "description": "",
    "quiz_type": "assignment",
    "shuffle_answers": "false",  # the solution names options by letter
    "allowed_attempts": "1",
    # Or the first student to submit would see the solutions while the others are still writing.
    "hide_results": "always",
    "result_view_restricted": "true",  # the same for New Quizzes
    "show_correct_answers": "false",
    "available": "false",
}


def canvas(title: str, pools: Sequence[Pool], words: Words, decimal_comma: bool) -> Export:
    w, notes = PlatformWriter(words, "%24IMS-CC-FILEBASE%24/images", decimal_comma), Notes()
    groups = grouped(
        pools,
        lambda name, posed, variant_notes: questions(PlatformWording(w, posed), name, variant_notes),
        notes,
        words,
    )
    title = shortened(title, notes)
    lines, quizzes = notes.lines("Canvas"), _split(groups)
    if decimal_comma:
        lines.append(
            "Canvas reads a typed decimal comma only if the student's language setting uses one. "
            "Each question says so."
        )
    if len(quizzes) == 1:
        files = {"canvas.zip": _package(title, quizzes[0], w)}
    else:
        files = {f"canvas-{n}.zip": _package(f"{title} ({n})", quiz, w) for n, quiz in enumerate(quizzes, 1)}
        lines.append(
            f"The Canvas export is split by version into {len(files)} zips. Each is the whole exam: "
            "import one for the class, or one for each section."
        )
    lines.append(
        "To import into Canvas: open Settings > Import Course Content, choose QTI .zip file and upload "
        f"{next(iter(files))}. For New Quizzes, tick the box that converts it. In Classic Quizzes it arrives "
        "unpublished, with results hidden: after the exam, let students see their responses and feedback."
    )
    return Export(files, tuple(lines))


def _split(groups: list[Group]) -> list[list[Group]]:
    """A quiz can't span files, so each file gets every group and a share of its variants."""
    most = max(len(group.items) // group.pick for group in groups)
    files = min(ceil(sum(len(group.items) for group in groups) / MOST_QUESTIONS), most)
    while files < most and sum(_size(group, files) for group in groups) > MOST_QUESTIONS:
        files += 1
    return [[_share(group, number, files) for group in groups] for number in range(files)]


def _size(group: Group, files: int) -> int:
    return max(ceil(len(group.items) / files), group.pick)


def _share(group: Group, number: int, files: int) -> Group:
    """A group with too few variants to go round repeats them."""
    total = len(group.items)
    start, stop = total * number // files, total * (number + 1) // files
    positions = range(start, max(stop, start + group.pick))
    return group._replace(items=[group.items[position % total] for position in positions])


def _package(title: str, groups: list[Group], w: PlatformWriter) -> bytes:
    # Canvas replaces a quiz that has the same ident, so only the same content may share one.
    ident = "exgen" + sha256(msgspec.msgpack.encode((title, groups))).hexdigest()[:20]
    shown = (question for group in groups for _, question in group.items)
    names = dict.fromkeys(name for q in shown for text in (q.text, q.feedback) for name in w.images_in(text))
    images = {f"images/{name}": w.images[name] for name in names}
    quiz, settings = f"{ident}/{ident}.xml", f"{ident}/assessment_meta.xml"
    files = {
        "imsmanifest.xml": serialised(_manifest(ident, quiz, settings, list(images))),
        quiz: serialised(assessment(ident, title, groups)),
        settings: serialised(_settings(ident, title, sum(group.pick * group.points for group in groups))),
        **images,
    }
    packed = _zipped(files, ZIP_DEFLATED)
    return (
        packed if len(packed) * _MOST_PACKED > sum(map(len, files.values())) else _zipped(files, ZIP_STORED)
    )


def _zipped(files: Mapping[str, bytes], method: int) -> bytes:
    buffer = BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            entry = ZipInfo(name)  # dated 1980
            entry.create_system, entry.external_attr = 3, 0o100644 << 16  # the same from every system
            archive.writestr(entry, content, ZIP_STORED if name.endswith(".png") else method, 1)
    return buffer.getvalue()


def _manifest(ident: str, quiz: str, settings: str, images: Sequence[str]) -> XmlElement:
    namespace = "http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1"
    root = etree.Element("manifest", identifier=f"{ident}_manifest", xmlns=namespace)
    metadata = add(root, "metadata")
    add(metadata, "schema", "IMS Content")
    add(metadata, "schemaversion", "1.1.3")
    add(root, "organizations")
    resources = add(root, "resources")
    resource = add(resources, "resource", identifier=ident, type="imsqti_xmlv1p2")
    add(resource, "file", href=quiz)
    add(resource, "dependency", identifierref=f"{ident}_settings")
    listed = [("settings", "associatedcontent/imscc_xmlv1p1/learning-application-resource", settings)]
    listed += [(f"image{number}", "webcontent", image) for number, image in enumerate(images, 1)]
    for name, kind, path in listed:
        add(add(resources, "resource", identifier=f"{ident}_{name}", type=kind, href=path), "file", href=path)
    return root


def _settings(ident: str, title: str, points: float) -> XmlElement:
    root = etree.Element("quiz", identifier=ident, xmlns="http://canvas.instructure.com/xsd/cccv1p0")
    for tag, text in {"title": title, "points_possible": f"{points:g}", **_SETTINGS}.items():
        add(root, tag, text)
    return root
