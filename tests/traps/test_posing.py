import json
import re
from pathlib import Path

import msgspec
import pytest
from click.testing import CliRunner

from exgen.answers import make_plans
from exgen.cli import app
from exgen.errors import ExgenError
from exgen.narrate.solution import Posed
from exgen.question.load import parse_question
from exgen.question.scenario import Options
from exgen.traps.posing import pose, pose_page
from exgen.variant.stream import Stream
from exgen.words import BUILT_IN_WORDS
from tests.support import LOGISTIC, flat, solved
from tests.traps import samples as s

CONCEPTS = re.findall(
    r"```toml\n(.*?)```", (Path(__file__).parents[2] / "docs/traps.md").read_text("utf-8"), re.S
)[-1]


@pytest.mark.parametrize("kind", ["decimal", "exact", "formula"])
@pytest.mark.parametrize(
    "source",
    [s.SIX_LINES, LOGISTIC, s.LAYER, s.RATIO, s.ZERO_ERROR, s.DEAD, s.FIXED],
    ids=["six", "logistic", "layer", "ratio", "zero", "dead", "fixed"],
)
def test_every_form_fits_and_can_be_stored(source, kind):
    for form in s.FORMS:
        posed = s.posed(source, form, 2, kind)
        assert posed == s.posed(source, form, 2, kind)
        for mine in posed:
            assert mine.data["answers"][0]["form"] == form
            assert msgspec.json.decode(msgspec.json.encode(mine), type=Posed) == mine
            assert not re.search("Verify|Why this step|Answer", s.paper(mine))


@pytest.mark.parametrize("form", s.FORMS)
def test_every_form_prints_as_a_pdf(form):
    assert next(iter(solved(s.THREE_PARTS, form=form).files("pdf").values())).startswith(b"%PDF")


def test_a_part_has_its_own_form_unless_told_otherwise():
    source = LOGISTIC + '\nas = "choice"'
    assert [s.posed(source, form, 1)[0].problem.parts[0].response for form in (None, [None], "open")] == [
        "one-option",
        "one-option",
        "number",
    ]


@pytest.mark.parametrize(
    ("form", "message"), [("chioce", "Did you mean 'choice'"), (["open"] * 2, "2 forms")]
)
def test_bad_forms(form, message):
    with pytest.raises(ExgenError, match=message):
        solved(LOGISTIC, form=form)


def test_the_command_takes_a_form_for_each_part(tmp_path):
    (path := tmp_path / "q.toml").write_text(s.THREE_PARTS)
    result = CliRunner().invoke(app, ["solve", str(path), "--as", "choice,,gaps", "--format", "json"])
    assert [a["form"] for a in json.loads(result.stdout)["variants"][0]["answers"]] == [
        "choice",
        "open",
        "gaps",
    ]


def test_conceptual_parts_keep_their_forms_and_shuffle():
    letters = set()
    for mine in s.posed(CONCEPTS, "error", 30):
        parts, keys = mine.problem.parts, mine.solution.parts
        assert [part.response for part in parts] == ["one-option", "one-option", "words"]
        options = list(map(flat, parts[0].options))
        assert options[keys[0].correct[0]] == "To estimate the error on new data."
        assert "validation" in flat(keys[0].feedback[options.index("To tune the learning rate.")])
        assert flat(parts[1].options[keys[1].correct[0]]) == "False"
        assert "one linear map" in flat(keys[2].answer)
        assert not re.search("linear map|validation|flatter|denominator", s.paper(mine))
        letters.add(keys[0].correct)
    assert len(letters) == 3


def test_several_right_options_make_select_all():
    (mine,) = s.posed(
        '[[ask]]\ntext = "Which are convex?"\nright = ["MSE", "Hinge"]\nwrong = ["0-1"]', "choice", 1
    )
    (part,) = mine.problem.parts
    assert part.response == "many-options"
    assert {flat(part.options[place]) for place in mine.data["answers"][0]["correct"]} == {"MSE", "Hinge"}


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        ('text = "Why?"', "missing find"),
        ('key = "Because."', "needs its text"),
        ('text = "Which?"\nwrong = ["a", "b"]', "at least one of them right"),
        ('text = "Which?"\nright = "a"\nwrong = ["a"]', "appears twice"),
        ('text = "Why?"\nkey = "So."\nas = "choice"', "only be set as open"),
        ('find = "1"\nkey = true', "only one of"),
        ('as = "select-all"', "no claims"),
    ],
)
def test_bad_conceptual_parts(ask, message):
    with pytest.raises(ExgenError, match=message):
        solved(f"[[ask]]\n{ask}")


@pytest.mark.parametrize("form", [None, "choice"])
def test_the_page_alone_is_what_posing_prints(form):
    variant = Stream(make_plans(parse_question(LOGISTIC), Options()), 0)[0]
    posed = pose(variant, form, "seed")
    assert pose_page(variant, form, "seed", BUILT_IN_WORDS) == (posed.problem, posed.solution)
