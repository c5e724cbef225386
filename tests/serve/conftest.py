import pytest

from tests.serve.samples import EXAM, SQUARE


@pytest.fixture
def folder(tmp_path):
    """A course, with room beside it for what must stay out of reach."""
    (course := tmp_path / "course").mkdir()
    (course / "square.toml").write_text(SQUARE)
    (course / "quiz.toml").write_text(EXAM)
    return course
