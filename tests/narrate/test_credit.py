import pytest

import exgen
from tests.support import question, solved


def with_mistake(given, wrong):
    mistake = f'[mistakes.slip]\nsays = "A slip."\nchange = {{ y = "{wrong}" }}\ncredit = 0.75'
    return question(given, "y = 7*x", "y", extra=mistake)


@pytest.mark.parametrize(
    ("given", "wrong", "credit"),
    [
        ("x = 3", "x - x", 0),
        ("x = 3", "x/1000000", 0),  # which is written as 0.0000
        ("x = 3", "x/3", 0.75),
        ("x = 3", "x + 7", 0.75),
        ("x = 3", "x/1000", 0.75),
        ("x = [3, 4]", "0*x", 0),
        ("x = [3, 4]", "x - 3", 0.75),
    ],
)
def test_a_mistake_that_gives_zero_is_listed_but_earns_nothing(given, wrong, credit):
    (part,) = solved(with_mistake(given, wrong)).page.body[0].solution.parts
    assert [(slip.name, slip.credit) for slip in part.slips] == [("slip", credit)]


def test_the_marking_sheet_gives_nothing_for_a_zero(tmp_path):
    (tmp_path / "q.toml").write_text(with_mistake("x = 3", "x - x"))
    (tmp_path / "exam.toml").write_text('seed = 1\n[[question]]\nuse = "q.toml"\npoints = 4')
    exgen.build(tmp_path / "exam.toml", formats=["md"], out=tmp_path / "out", workers=1)
    assert "**0 of 4 points.** A slip." in (tmp_path / "out/staff/keys/version-001.md").read_text("utf-8")
