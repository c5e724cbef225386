"""The tables that open and close a topic's page."""

from collections.abc import Iterator

from exgen.document import Block, Math, Paragraph, Table, Text, fused, joined
from exgen.narrate.definitions import given_values
from exgen.narrate.numbers import formula_tex
from exgen.narrate.solution import Posed
from exgen.topic.cases import Case
from exgen.variant.variant import Variant
from exgen.words import Sentence, Words

_SMALL_MATRIX = 16  # entries, which still fit in a cell of the table


def scenario_matrix(cases: list[Case], words: Words) -> Table:
    """A cell's first condition is taken to be the one that defines it."""
    rows = []
    for case, before in zip(cases, [None, *cases], strict=False):
        plan, scenario = case.variant.plan, case.variant.plan.scenario
        cell = scenario.question.content.cells.get(scenario.options.cell or "")
        where = () if not cell else (cell.where,) if isinstance(cell.where, str) else cell.where[:1]
        marked = tuple(Math(formula_tex(plan, text)) for text in where)
        title = () if before and before.use == case.use else (scenario.question.title,)
        rows.append(((case.label,), title, (scenario.title,) if cell else (), marked))
    columns = map(words.text, ("topic.question_column", "topic.case_column", "topic.condition_column"))
    return Table((("",), *columns), tuple(rows), "clll")


def coverage(cases: list[Case], posed: list[Posed], words: Words) -> Iterator[Block]:
    questions = len({case.use for case in cases})
    checked = sum(bool(example.solution.verify) for example in posed)
    drawn = words.text(
        "topic.drawn",
        cases=Sentence("topic.cases", count=len(cases)),
        questions=Sentence("topic.questions", count=questions),
    )
    yield Paragraph(fused(joined([drawn, words.text("topic.checked", count=checked)])))
    rows = tuple(
        (
            (case.label,),
            _given(case.variant, words),
            example.solution.parts[-1].answer,
            (Math(str(len(example.solution.verify))),),
        )
        for case, example in zip(cases, posed, strict=True)
    )
    columns = map(words.text, ("topic.given_column", "topic.answer_column", "topic.checks_column"))
    yield Table((("",), *columns), rows, "cllc")


def _given(variant: Variant, words: Words) -> Text:
    """Matrices are only named with their shapes, but for a small one where there is nothing else."""
    plan, model = variant.plan, variant.plan.model
    full = [name for name in plan.statement.givens if len(model[name].shape) < 2]
    full = (
        full or [name for name in plan.statement.givens if len(model[name].entry_names) <= _SMALL_MATRIX][:1]
    )
    items = [given_values(variant, [name], words, with_names=False) for name in full]
    for matrix in (model[name] for name in plan.statement.givens if name not in full):
        items.append((Math(rf"{plan.printer(matrix.node)}\ ({matrix.shape[0]} \times {matrix.shape[1]})"),))
    return joined(items, ", ")
