"""Writes the files that are generated from the bank. Run: python docs/refresh.py"""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

import exgen

ROOT = Path(__file__).parent.parent


def catalogue() -> Iterator[str]:
    questions = sorted(exgen.list_questions(), key=lambda question: question.topic)
    cells = sum(len(question.cells) for question in questions)
    yield "# The question bank\n"
    yield f"{len(questions)} questions with {cells} cells."
    yield "`exgen solve ID --cell CELL` shows one, `exgen new --from ID` copies it,"
    yield "and `exgen examples TOPIC` writes a topic's page. A † marks a question that works without a calculator, with"
    yield "`--answer exact`. `python docs/refresh.py` writes this page from the bank."
    for topic, members in groupby(questions, lambda question: question.topic):
        yield f"\n## {topic}\n\n| id | question | difficulty | cells |\n|---|---|---|---|"
        for question in members:
            title = question.title + " †" * ("no-calculator" in question.tags)
            yield f"| `{question.id}` | {title} | {question.difficulty} | {', '.join(question.cells)} |"


def generated() -> dict[Path, str]:
    logistic = exgen.solve("logistic-step", cell="confident-wrong", values={"w": 1.5, "b": 0.5, "x": -2})
    return {
        ROOT / "docs/catalogue.md": "\n".join(catalogue()) + "\n",
        ROOT / "output/samples/logistic-step.md": logistic.text(),
        ROOT / "output/samples/softmax-exact.md": exgen.solve("softmax-by-hand", answer="exact").text(),
        ROOT / "output/samples/find-the-error.md": exgen.solve("descent-step", form="error").text(),
    }


if __name__ == "__main__":
    for path, text in generated().items():
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, encoding="utf-8")
