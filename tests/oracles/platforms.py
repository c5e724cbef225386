"""Reads exports back and marks them as Canvas and Moodle do. It is independent of exgen's writers.

Each assertion is a rule that an importer enforces, or breaks in silence.
"""

import re
from base64 import b64decode
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Decimal
from html import unescape
from html.parser import HTMLParser
from io import BytesIO
from xml.etree import ElementTree
from xml.parsers import expat
from zipfile import ZipFile

import numpy as np

GRADES = "100 90 83.33333 80 75 70 66.66667 60 50 40 33.33333 30 25 20 16.66667 14.28571 12.5 11.11111 10 5 0"
PNG = b"\x89PNG"
ADDRESS = re.compile(r"https?://\w|www\.\w", re.IGNORECASE)


class Markup(HTMLParser):
    """What a browser shows of some HTML, and what MathJax finds in it."""

    def __init__(self, source):
        super().__init__()
        self.runs, self.tags, self.images, self.open = [], set(), [], []
        self.unprotected, self.protecting = "", []  # from Moodle's filters, by a span of the class nolink
        self.feed(source)
        self.close()
        assert not self.open, source
        self.text = "".join(self.runs)
        self.maths = [tex for run in self.runs for tex in re.findall(r"\\\((.*?)\\\)", run, re.DOTALL)]

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        if tag == "img":
            assert dict(attrs)["alt"]
            self.images.append(dict(attrs)["src"])
            self.unprotected += "" if any(self.protecting) else dict(attrs)["alt"]
        else:
            self.open.append(tag)
            self.protecting.append((tag, attrs) == ("span", [("class", "nolink")]))

    def handle_endtag(self, tag):
        assert self.open.pop() == tag
        self.protecting.pop()

    def handle_data(self, data):
        self.runs.append(data)
        self.unprotected += "" if any(self.protecting) else data


@dataclass
class Box:
    """One place to answer. `mark` takes what is typed, or the ticked options, to a share and feedback."""

    kind: str
    weight: float
    mark: object = None
    options: list = field(default_factory=list)
    feedback: list = field(default_factory=list)


@dataclass
class Question:
    name: str
    kind: str
    text: str
    feedback: str
    boxes: list
    notes: str = ""

    @property
    def markup(self):
        inner = [text for box in self.boxes for text in (*box.options, *box.feedback)]
        return [Markup(text) for text in (self.text, self.feedback, self.notes, *inner)]


def moodle_box(kind, weight, answers):
    """Each answer is (share, text, tolerance, feedback)."""

    def number(typed):
        if "," in str(typed):  # an English site takes it for a thousands separator, and refuses it
            return 0, ""
        for share, text, tolerance, feedback in answers:
            if text == "*":
                return share, feedback
            room = float(tolerance) + 1e-14 * max(float(tolerance), abs(float(text)), 1e-14)
            if float(text) - room <= float(typed) <= float(text) + room:
                return share, feedback
        return 0, ""

    def choice(ticked):
        total = sum(answers[place][0] for place in ticked)
        return round(min(max(total, 0), 1), 5), "".join(answers[place][3] for place in ticked)

    shares = [answer[0] for answer in answers]
    if kind == "many":
        assert abs(sum(share for share in shares if share > 0) - 1) < 1e-6
    else:
        assert max(shares) == 1
    feedback = [answer[3] for answer in answers]
    if kind == "number":
        assert all(re.fullmatch(r"\*|-?[0-9]+(\.[0-9]+)?", answer[1]) for answer in answers)
        return Box(kind, weight, number, [], feedback)
    assert len(answers) >= 2
    return Box(kind, weight, choice, [answer[1] for answer in answers], feedback)


def cloze(text):
    """The text with □ for each gap, and the gaps."""

    def decoded(piece):
        return unescape(piece).replace(r"\}", "}").replace(r"\#", "#")

    def gap(found):
        kind = {"NUMERICAL": "number", "MULTICHOICE_V": "one", "MULTIRESPONSE": "many"}[found[2]]
        assert "\n" not in found[3]
        answers = []
        for option in re.split(r"(?<!\\)~", found[3]):
            share, rest = re.fullmatch(r"(?:=|%(-?[0-9.]+)%)(.+)", option).groups()
            answer, feedback = (*re.split(r"(?<!\\)#", rest, maxsplit=1), "")[:2]
            answer, _, tolerance = answer.partition(":") if kind == "number" else (decoded(answer), "", "")
            answers.append((float(share or 100) / 100, answer, tolerance or "0", decoded(feedback)))
        if kind == "many":
            total = sum(share for share, *_ in answers if share > 0)
            answers = [(share / total if share > 0 else share, *rest) for share, *rest in answers]
        boxes.append(moodle_box(kind, int(found[1]), answers))
        return "□"

    boxes = []
    assert not re.search(r"\{#[0-9]+\}", text)
    shown = re.sub(r"\{([0-9.]*):([A-Z_]+):(.*?)(?<!\\)\}", gap, text, flags=re.DOTALL)
    assert boxes
    return shown, boxes


def moodle_html(element):
    if element is None:
        return ""
    assert element.get("format") == "html" and not len(element.find("text"))
    text = element.findtext("text")
    files = {file.get("name"): b64decode(file.text) for file in element.findall("file")}
    for name in re.findall('src="@@PLUGINFILE@@/([^"]*)"', text):
        assert files[name].startswith(PNG)
    return text


def moodle_xml(content):
    """Moodle's parser hands text over in chunks, split at each entity, and drops those of white space alone."""
    tree, parser, in_cdata = ElementTree.TreeBuilder(), expat.ParserCreate(), []
    parser.StartElementHandler, parser.EndElementHandler = tree.start, tree.end
    parser.StartCdataSectionHandler, parser.EndCdataSectionHandler = lambda: in_cdata.append(1), in_cdata.pop
    parser.CharacterDataHandler = lambda chunk: (in_cdata or chunk.strip()) and tree.data(chunk)
    parser.Parse(content, True)
    return tree.close()


def assert_no_filter_applies(question):
    """By default "(h)" becomes a heart, any word may link to an activity of its name, and an address is embedded.

    The filter for addresses takes the first </span> for the end of the protection, and MathJax's adds some.
    """
    for markup in question.markup:
        assert not markup.unprotected.replace("□", "").strip()
        assert not any(ADDRESS.search(re.sub(r"\\\(.*?\\\)", "", run)) for run in markup.runs)


def read_moodle(files):
    """The questions of each category, by its path."""
    categories = {}
    for content in files.values():
        questions = None
        for element in moodle_xml(content):
            kind = element.get("type")
            if kind == "category":
                names = re.split("(?<!/)/(?!/)", element.findtext("category/text"))
                assert names[:2] == ["$course$", "top"]
                path = tuple(
                    unescape(re.sub("<[^ ].*?(>|$)", "", n)).replace("//", "/").strip() for n in names[2:]
                )
                assert max(map(len, path)) <= 255
                questions = categories.setdefault(path, [])
                continue
            text = moodle_html(element.find("questiontext"))
            if kind == "cloze":
                text, boxes = cloze(text)
            else:
                boxes = [moodle_plain(element, kind)]
            name = element.findtext("name/text")
            assert 0 < len(name) <= 255
            feedback, notes = (moodle_html(element.find(tag)) for tag in ("generalfeedback", "graderinfo"))
            questions.append(Question(unescape(name), kind, text, feedback, boxes, notes))
            assert_no_filter_applies(questions[-1])
    return categories


def moodle_plain(element, kind):
    weight, answers = float(element.findtext("defaultgrade")), element.findall("answer")
    if kind == "essay":
        assert not answers and element.findtext("responseformat") == "editor"
        return Box("essay", weight)
    assert all(answer.get("fraction").lstrip("-") in GRADES.split() for answer in answers)
    if kind == "multichoice":
        assert element.findtext("shuffleanswers") == "false"
    kind = "number" if kind == "numerical" else {"true": "one", "false": "many"}[element.findtext("single")]
    rows = [
        (
            float(a.get("fraction")) / 100,
            a.findtext("text"),
            a.findtext("tolerance"),
            moodle_html(a.find("feedback")),
        )
        for a in answers
    ]
    return moodle_box(kind, weight, rows)


@dataclass
class Quiz:
    settings: dict
    groups: list  # of (title, how many are picked, points for each, questions)


def parsed(content, namespace):
    root = ElementTree.fromstring(content)
    for element in root.iter():
        assert element.tag.startswith(f"{{{namespace}}}")
        element.tag = element.tag.partition("}")[2]
    return root


def read_canvas(content):
    with ZipFile(BytesIO(content)) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    assert sum(map(len, files.values())) < 100 * len(content)
    manifest = parsed(files["imsmanifest.xml"], "http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1")
    resources = {r.get("identifier"): r for r in manifest.findall("resources/resource")}
    assert {r.find("file").get("href") for r in resources.values()} == set(files) - {"imsmanifest.xml"}
    (quiz,) = (r for r in resources.values() if r.get("type") == "imsqti_xmlv1p2")
    meta = resources[quiz.find("dependency").get("identifierref")]
    assert meta.get("type") == "associatedcontent/imscc_xmlv1p1/learning-application-resource"
    root = parsed(files[quiz.find("file").get("href")], "http://www.imsglobal.org/xsd/ims_qtiasiv1p2")
    settings = parsed(files[meta.get("href")], "http://canvas.instructure.com/xsd/cccv1p0")
    ident = root.find("assessment").get("ident")
    assert ident[0].isalpha() and settings.get("identifier") == ident
    assert meta.get("href") == f"{ident}/assessment_meta.xml"
    idents = [e.get("ident") for e in root.iter() if e.tag in ("section", "item")]
    assert len(set(idents)) == len(idents)
    groups = []
    for section in root.findall("assessment/section/section"):
        pick = int(section.findtext("selection_ordering/selection/selection_number"))
        points = float(section.findtext("selection_ordering/selection/selection_extension/points_per_item"))
        questions = list(map(canvas_item, section.findall("item")))
        assert section.get("title") and 1 <= pick <= len(questions)
        groups.append((section.get("title"), pick, points, questions))
    listed = {r.get("href") for r in resources.values() if r.get("type") == "webcontent"}
    shown = {name for text in root.iter("mattext") for name in re.findall('src="([^"]*)"', text.text or "")}
    assert shown == {f"%24IMS-CC-FILEBASE%24/{name}" for name in listed}
    assert all(files[name].startswith(PNG) for name in listed)
    return Quiz({element.tag: element.text for element in settings}, groups)


def canvas_item(item):
    fields = {f.findtext("fieldlabel"): f.findtext("fieldentry") for f in item.iter("qtimetadatafield")}
    kind, weight = fields["question_type"], float(fields["points_possible"])
    feedback = {f.get("ident"): f.findtext("flow_mat/material/mattext") for f in item.findall("itemfeedback")}
    assert set(feedback) == {link.get("linkrefid") for link in item.iter("displayfeedback")}
    (text,) = (material.text for material in item.findall("presentation/material/mattext"))
    assert len(text) <= 16384
    conditions = item.findall("resprocessing/respcondition")
    assert [c.get("continue") for c in conditions] == ["Yes"] * (len(conditions) - 1) + ["No"]
    scoring = conditions[-1].find("conditionvar")
    if kind == "essay_question":
        assert item.find(".//setvar") is None and scoring.find("other") is not None
        box = Box("essay", weight)
    elif kind == "numerical_question":
        box = canvas_number(item, weight)
    else:
        box = canvas_choice(item, kind, weight, scoring, feedback)
    return Question(item.get("title"), kind, text, feedback["general_fb"], [box])


def canvas_number(item, weight):
    # Any numeric condition counts as right, whatever it scores, so there must be just one.
    (key,), (low,), (high,) = (
        [Decimal(e.text) for e in item.iter(t)] for t in ("varequal", "vargte", "varlte")
    )
    assert item.find(".//vargt") is None and item.find(".//render_fib").get("fibtype") == "Decimal"
    unit = Decimal("0.0001")
    # Classic Quizzes read the ends. New Quizzes read the margin, and without one subtract in floating point.
    equal = item.find(".//varequal")
    margin = Decimal(equal.get("margin") or repr(float(key) - float(low)))
    assert margin == key - low and equal.get("margintype", "absolute") == "absolute"
    assert Decimal(repr(float(key))) == key
    assert key - low == high - key >= unit and not low % unit and not high % unit

    def mark(typed):
        return int(low <= Decimal(typed).quantize(unit, ROUND_HALF_UP) <= high), ""

    return Box("number", weight, mark)


def canvas_choice(item, kind, weight, scoring, feedback):
    labels = item.findall("presentation/response_lid/render_choice/response_label")
    idents = [label.get("ident") for label in labels]
    assert all(map(str.isdigit, idents)) and len(set(idents)) == len(idents)
    many = kind == "multiple_answers_question"
    assert item.find("presentation/response_lid").get("rcardinality") == ("Multiple" if many else "Single")
    right = {idents.index(test.text) for test in scoring.findall("and/varequal" if many else "varequal")}
    assert len(scoring.findall("and/not/varequal")) == (len(idents) - len(right)) * many
    reasons = [feedback.get(f"{ident}_fb", "") for ident in idents]

    def mark(ticked):
        share = max(len(right & set(ticked)) - len(set(ticked) - right), 0) / len(right)
        return share, "".join(reasons[place] for place in ticked)

    return Box(
        "many" if many else "one", weight, mark, [e.findtext("material/mattext") for e in labels], reasons
    )


def asked(text, value, first=1):
    """What a Canvas question tells a student to type, whose whole answer is `value`."""
    array = np.array(value)
    terms = re.findall(
        r"(?:(\d+) . \()?(?:entry|the entry in row) (\d+)(?:, column (\d+))?", text.rpartition("<strong>")[2]
    )
    if array.size == 1:
        return Decimal(array.item()) * factor(text)
    assert terms
    entries = ((weight, tuple(int(n) - first for n in place if n)) for weight, *place in terms)
    return sum(int(weight or 1) * Decimal(str(array[place])) for weight, place in entries) * factor(text)


def factor(text):
    """What the question tells a student to multiply their answer by."""
    found = re.search(r"(Multiply|Divide) your answer by \\\((?:10\^\{([0-9]+)\}|([0-9]+))\\\)", text)
    if not found:
        return Decimal(1)
    by = Decimal(10) ** int(found[2]) if found[2] else Decimal(found[3])
    return by if found[1] == "Multiply" else 1 / by
