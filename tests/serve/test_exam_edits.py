import re
import tomllib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from exgen.errors import ExgenError
from exgen.serve.exam_edits import Add, AddSection, Move, Remove, Set, edit_exam
from tests.serve.samples import EXAM

SECTIONS = '''\
instructions = """
[[question]]
"""
# about a
[[question]]
use = "a"   # beside a
[question.set]
eta = 0.10

# loose

[[section]]
title = "One"
# about b
[[ "section" . question ]]  # header of b
use = "b"
# under b

[conventions]
logarithm = "log2"

[[section]]
title = "Two"'''


def test_comments_move_with_their_question():
    top, first, second = EXAM.split("\n\n")
    assert edit_exam(EXAM, Move(("question", 1), ("question", 0))) == f"{top}\n\n{second}\n{first}\n"
    assert edit_exam(EXAM, Move(("question", 0), ("question", 2))) == f"{top}\n\n{second}\n{first}\n"
    assert edit_exam(EXAM, Remove(("question", 0))) == f"{top}\n\n{second}"


@pytest.mark.parametrize(
    ("edit", "old", "new"),
    [
        (Set(("question", 0, "points"), 2.5), "2  # generous", "2.5  # generous"),
        (Set(("question", 0, "points")), "points = 2  # generous", "# generous"),
        (Set(("question", 0, "cell"), "big"), "generous\n", 'generous\ncell = "big"\n'),
        (Set(("title",), "Test"), '"Quiz"', '"Test"'),
        (Set(("versions",), 3), "cover\n", "cover\nversions = 3\n"),
        (Set(("conventions", "hinge"), "max"), "cover\n", 'cover\n\n[conventions]\nhinge = "max"\n'),
        (Add("x", form="choice"), 'error"\n', 'error"\n\n[[question]]\nuse = "x"\nform = "choice"\n'),
    ],
)
def test_an_edit_touches_only_its_own_lines(edit, old, new):
    assert edit_exam(EXAM, edit) == EXAM.replace(old, new)


@pytest.mark.parametrize(
    "text",
    ["", 'conventions = { hinge = "max" }', 'conventions.hinge = "max"', '[conventions]\nhinge = "max"'],
)
def test_a_convention_is_set_however_the_table_is_written(text):
    text = edit_exam(text, Set(("conventions", "labels"), "signed"), Set(("conventions", "hinge")))
    assert tomllib.loads(text) == {"conventions": {"labels": "signed"}}


@given(st.text("a\\'\"\n\r\t#[]é\x1b\x00\x7f") | st.text(), st.sampled_from(["", SECTIONS]))
def test_text_comes_back_as_typed(value, text):
    assert tomllib.loads(edit_exam(text, Set(("instructions",), value)))["instructions"] == value


@pytest.mark.parametrize(
    ("text", "edit"),
    [
        (EXAM, Set(("versions",), 0)),
        (EXAM, Set(("question", 7, "points"), 1)),
        (EXAM, Set(("title", "x"), 1)),
        (EXAM, Remove(())),
        (EXAM, Move(("question", 0), ("section", 0))),
        (EXAM, Move(("question", 0), ("section", 3, "question", 0))),
        ('question = [{ use = "a" }]', Add("b")),
        ("title = ", Add("b")),
    ],
)
def test_an_impossible_edit_is_refused(text, edit):
    with pytest.raises(ExgenError):
        edit_exam(text, edit)


@settings(max_examples=60)
@given(st.data())
def test_edits_do_to_the_text_what_they_would_to_the_data(data):
    def pruned(exam):
        sections = [{key: value for key, value in one.items() if value} for one in exam.get("section", [])]
        return {key: value for key, value in (exam | {"section": sections}).items() if value}

    text, exam = SECTIONS, tomllib.loads(SECTIONS)
    for step in range(8):
        lists = {("question",): exam.setdefault("question", [])}
        lists |= {
            ("section", n, "question"): s.setdefault("question", []) for n, s in enumerate(exam["section"])
        }
        if data.draw(st.integers(0, 3)) == 0:
            lists = {("section",): exam["section"]}
        source, target = (data.draw(st.sampled_from(list(lists))) for _ in range(2))
        verb = (
            data.draw(st.sampled_from(["move", "move", "add", "set", "remove"])) if lists[source] else "add"
        )
        at, to = (data.draw(st.integers(0, max(0, n))) for n in (len(lists[source]) - 1, len(lists[target])))
        if verb == "add" and source == ("section",):
            edit = AddSection(f"s{step}")
            exam["section"].append({"title": f"s{step}"})
        elif verb == "add":
            edit = Add(f"q{step}")
            list(lists.values())[-1].append({"use": f"q{step}"})
        elif verb == "set":
            edit = Set((*source, at, "title"), f"t{step}")
            lists[source][at]["title"] = f"t{step}"
        elif verb == "remove":
            edit = Remove((*source, at))
            del lists[source][at]
        else:
            edit = Move((*source, at), (*target, to))
            lists[target].insert(to - (source == target and at < to), lists[source].pop(at))
        before, text = text, edit_exam(text, edit)
        assert pruned(tomllib.loads(text)) == pruned(exam)
        assert "# loose" in text
        assert verb == "remove" or sorted(re.findall("#.*", text)) == sorted(re.findall("#.*", before))
