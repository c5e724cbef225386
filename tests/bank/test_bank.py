"""Rules that every shipped question keeps."""

from importlib import import_module
from pathlib import Path

import pytest

import exgen
from exgen.document import Exercise
from exgen.files import TEMPLATES, read_toml
from exgen.question.load import load_question, shipped
from exgen.topic.schema import TopicFile
from tests.oracles.libraries import compare

FILES = sorted((TEMPLATES / "questions").rglob("*.toml"))
each_file = pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)


def test_ids_are_unique():
    assert len({path.stem for path in FILES}) == len(FILES)


def test_every_question_has_an_oracle():
    modules = [import_module(f"tests.bank.{path.stem}") for path in Path(__file__).parent.glob("test_*.py")]
    tested = {name for module in modules if hasattr(module, "oracles") for name in module.oracles.functions}
    assert tested == set(shipped("questions"))


@each_file
def test_question_is_filed_and_labelled(path):
    content = load_question(path).content
    assert not content.id
    assert content.title
    assert content.topic == path.parent.name
    assert content.tags
    assert all(tag == tag.lower() for tag in content.tags)
    assert len(content.mistakes) >= 2
    assert content.cells
    assert all(cell.title for cell in content.cells.values())


@each_file
def test_question_is_on_its_topic_page(path):
    topic = read_toml(shipped("topics")[path.parent.name], TopicFile)
    assert path.stem in {entry.partition(":")[0] for section in topic.section for entry in section.examples}


@each_file
def test_every_cell_has_a_verify_line(path):
    for cell in (None, *load_question(path).content.cells):
        for exercise in exgen.solve(path, cell=cell, count=2).page.body:
            assert exercise.solution.verify, cell


@pytest.mark.parametrize("topic", shipped("topics"))
def test_example_numbers_work(topic):
    """With no seed, a topic page shows each cell with its example numbers."""
    result = exgen.examples(topic)
    # The exam trap, which has no title, repeats an example without its checks.
    exercises = [block for block in result.page.body if isinstance(block, Exercise) and block.problem.title]
    assert exercises
    assert not result.notes
    assert [exercise.problem.title for exercise in exercises if not exercise.solution.verify] == []


@pytest.mark.parametrize("wanted", [[0.1236], [[0.1235]], [float("nan")], [float("inf")]])
def test_the_comparison_can_fail(wanted):
    variant = {"given": {}, "answers": [{"find": "L", "value": "0.1235"}]}
    compare(variant, {"L": 0.12346})
    with pytest.raises(AssertionError):
        compare(variant, wanted)
