"""A quiz as the QTI 1.2 that Canvas reads."""

from collections.abc import Iterator, Sequence
from copy import copy
from decimal import Decimal
from functools import cache
from itertools import count

from lxml import etree

from exgen.export.groups import Group
from exgen.export.marking import ends, plain
from exgen.export.model import PlatformQuestion
from exgen.export.xml import XmlElement, add

_NAMESPACE = "http://www.imsglobal.org/xsd/ims_qtiasiv1p2"
_TYPES = {
    "number": "numerical_question",
    "one-option": "multiple_choice_question",
    "many-options": "multiple_answers_question",
    "essay": "essay_question",
}
_RESPONSE = "response1"


def assessment(ident: str, title: str, groups: Sequence[Group]) -> XmlElement:
    root = etree.Element("questestinterop", xmlns=_NAMESPACE)
    body = add(add(root, "assessment", ident=ident, title=title), "section", ident="root_section")
    labels = map(str, count(1001))  # words in a feedback's ident would change its meaning
    for number, group in enumerate(groups, 1):
        section = add(body, "section", ident=f"{ident}_{number}", title=group.name)
        selection = add(section, "selection_ordering/selection")
        add(selection, "selection_number", str(group.pick))
        add(selection, "selection_extension/points_per_item", f"{group.points:g}")
        for position, (name, question) in enumerate(group.items, 1):
            item = _item(question, group.points, labels)
            item.attrib.update({"ident": f"{ident}_{number}_{position}", "title": name})
            section.append(item)
    return root


def _item(question: PlatformQuestion, points: float, labels: Iterator[str]) -> XmlElement:
    item = copy(_blank(question.question_type, points))  # lxml copies deeply, and much faster than it builds
    text, feedback = item.iter("mattext")
    text.text, feedback.text = question.text, question.feedback
    if question.question_type == "number":
        key, tolerance = question.answers[0].text, question.answers[0].tolerance
        values = (key, *map(plain, ends(Decimal(key), Decimal(tolerance))))
        for test, value in zip(item.iter("varequal", "vargte", "varlte"), values, strict=True):
            test.text = value
        # Without these, New Quizzes' importer works the margin out in floating point, and may come short.
        next(item.iter("varequal")).attrib.update({"margintype": "absolute", "margin": tolerance})
    elif question.answers:
        _choices(item, question, labels)
    return item


@cache
def _blank(question_type: str, points: float) -> XmlElement:
    item = etree.Element("item")
    item.tail = "\n"
    metadata = add(item, "itemmetadata/qtimetadata")
    for label, entry in (("question_type", _TYPES[question_type]), ("points_possible", f"{points:g}")):
        field = add(metadata, "qtimetadatafield")
        add(field, "fieldlabel", label)
        add(field, "fieldentry", entry)
    presentation = add(item, "presentation")
    _material(presentation, "")
    processing = add(item, "resprocessing")
    add(processing, "outcomes/decvar", varname="SCORE", vartype="Decimal", minvalue="0", maxvalue="100")
    add(_feedback(item, processing, "general_fb", ""), "other")
    if question_type in ("number", "essay"):
        response = add(presentation, "response_str", ident=_RESPONSE, rcardinality="Single")
        box = add(response, "render_fib", **({"fibtype": "Decimal"} if question_type == "number" else {}))
        add(box, "response_label", ident="answer1")
    else:
        cardinality = "Single" if question_type == "one-option" else "Multiple"
        add(add(presentation, "response_lid", ident=_RESPONSE, rcardinality=cardinality), "render_choice")
    if question_type == "essay":
        add(_condition(processing, "No"), "other")
    elif question_type == "number":
        either = add(_scoring(processing), "or")
        add(either, "varequal", respident=_RESPONSE)
        between = add(either, "and")
        add(between, "vargte", respident=_RESPONSE)
        add(between, "varlte", respident=_RESPONSE)
    return item


def _choices(item: XmlElement, question: PlatformQuestion, labels: Iterator[str]) -> None:
    choices, processing = item.iter("render_choice", "resprocessing")
    labelled = list(zip(question.answers, labels, strict=False))
    for answer, label in labelled:
        _material(add(choices, "response_label", ident=label), answer.text)
        if answer.feedback:  # before the scoring condition, which ends the processing
            test = _feedback(item, processing, f"{label}_fb", answer.feedback)
            add(test, "varequal", label, respident=_RESPONSE)
    many = question.question_type == "many-options"
    test = add(_scoring(processing), "and") if many else _scoring(processing)
    for answer, label in labelled:
        if answer.percent or many:
            add(test, "varequal" if answer.percent else "not/varequal", label, respident=_RESPONSE)


def _material(parent: XmlElement, markup: str) -> None:
    add(parent, "material/mattext", markup, texttype="text/html")


def _condition(processing: XmlElement, go_on: str) -> XmlElement:
    """The place for a new condition's test."""
    return add(add(processing, "respcondition", None, **{"continue": go_on}), "conditionvar")


def _scoring(processing: XmlElement) -> XmlElement:
    test = _condition(processing, "No")
    add(processing[-1], "setvar", "100", varname="SCORE", action="Set")
    return test


def _feedback(item: XmlElement, processing: XmlElement, ident: str, markup: str) -> XmlElement:
    _material(add(add(item, "itemfeedback", ident=ident), "flow_mat"), markup)
    test = _condition(processing, "Yes")
    add(processing[-1], "displayfeedback", feedbacktype="Response", linkrefid=ident)
    return test
