"""A topic's page of worked examples."""

from collections.abc import Mapping
from pathlib import Path

from exgen.api.result import Result
from exgen.files import read_toml
from exgen.question.load import find_file
from exgen.topic.cases import draw_cases
from exgen.topic.page import topic_page
from exgen.topic.schema import TopicFile
from exgen.traps import pose
from exgen.words import load_words


def examples(
    topic: str | Path,
    *,
    seed: int | None = None,
    conventions: Mapping[str, str | int] | None = None,
    layouts: str | Path | None = None,
) -> Result:
    """A page with one worked example for every cell. With no seed, it uses the numbers that the author chose."""
    folder = Path(layouts) if layouts else None
    words = load_words(folder)
    path = find_file(topic, "topics")
    content = read_toml(path, TopicFile)
    cases = draw_cases(content, path, seed, conventions or {})
    posed = [pose(case.variant, None, f"{seed}:{case.label}", words) for case in cases]
    page = topic_page(content, path, cases, posed, seed or 0, words)
    return Result(
        path.stem,
        lambda: page,
        lambda: [one.data for one in posed],
        layouts=folder,
    )
