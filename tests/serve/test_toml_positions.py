import pytest
from hypothesis import given
from hypothesis import strategies as st

from exgen.serve.course_folder import Course
from exgen.serve.question_preview import show
from exgen.serve.toml_positions import statements

QUESTION = """\
text = '''
[model]
z = "a decoy, # and no comment"
'''
where = [
  "w > 0",  # ] a bracket in a comment
  "x > 0",
]
[given]
w = 2
x = { from = 1, to = 3 }
[model]
z = "w*x"
L = "z^2"
[[ask]]
find = "L"
[[ask]]
find = "grad(L, w)"
[why]
"grad(L, z)" = "A square."
[cells.big]
where = ["z > 1"]
[cells.other]
model.L = "z^3"
[[cells.other.ask]]
find = "z"
"""


@pytest.mark.parametrize(
    ("old", "new", "cell", "line"),
    [
        ('z = "w*x"', 'z = "w*q"', None, 13),
        ('z = "w*x"', "z = w*x", None, 13),
        ('L = "z^2"', "L = 2", None, 14),
        ('"grad(L, w)"', '"grad(L, q)"', None, 18),
        ('find = "L"', 'fnid = "L"', None, 16),
        ('find = "L"', 'find = "L"\npoints = "many"', None, 17),
        ("to = 3", "to = 0", None, 11),
        ('"grad(L, z)" =', '"grad(L, q)" =', None, 20),
        ('"x > 0"', '"x > 9"', None, 7),
        ('"x > 0"', '"x > 9"', "big", 7),
        ('"z > 1"', '"z > 99"', "big", 22),
        ('"z > 1"', '"z > q"', "big", 22),
        ('"z^3"', '"z^"', "other", 24),
        ('find = "z"', 'find = "q"', "other", 26),
        ('find = "z"', "find = 3", None, 26),
        ('find = "z"', 'find = """z', None, 26),
        ("[why]", "[wyh]", None, 19),
    ],
)
def test_an_error_is_placed_on_its_line(tmp_path, old, new, cell, line):
    shown = show(Course(tmp_path), "q.toml", QUESTION.replace(old, new), cell=cell)
    assert (shown.html, shown.trouble.line) == (None, line), shown.trouble


@given(st.lists(st.sampled_from([*"[]{}#'\"\\\n=. a1", "'''", '"""', "[[a]]\n", "a = "])).map("".join))
def test_any_text_splits_into_statements_that_join_up(text):
    found = statements(text)
    assert "".join(one.text for one in found) == text
    assert all(text.split("\n")[one.line - 1] == one.text.split("\n")[0] for one in found)
