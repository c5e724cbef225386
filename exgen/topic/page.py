"""A topic's page: definitions, conventions, figure, scenario matrix, worked examples and coverage."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec import structs

from exgen.document import Block, Bullets, Exercise, Figure, Heading, Math, Note, Page, Paragraph, Table, Text
from exgen.errors import ExgenError, located, suggest
from exgen.figures.plot import Curve, Mark, Panel, plot
from exgen.formula.numbers import DomainError
from exgen.markup.prose import parse_prose, parse_text
from exgen.narrate import pictures, wording
from exgen.narrate.definitions import given_values, listed
from exgen.narrate.numbers import part_symbol
from exgen.narrate.solution import Posed
from exgen.narrate.statement import conventions_in_force, shared_precision
from exgen.topic import schema
from exgen.topic.cases import Case
from exgen.topic.mistakes import exam_trap, with_notes
from exgen.variant.variant import Variant


def topic_page(topic: schema.TopicFile, path: Path, cases: list[Case], posed: list[Posed], seed: int) -> Page:
    def prose(field: str, text: str) -> tuple[Block, ...]:
        with located(path, field):
            return parse_prose(text)

    body: list[Block | Exercise] = []
    if topic.definitions:
        body += [Heading(("Definitions",)), *prose("definitions", topic.definitions)]
    rules = tuple(dict.fromkeys(rule for case in cases for rule in conventions_in_force(case.variant.plan)))
    if stated := _joined(rules, prose("conventions", topic.conventions)):
        body += [Heading(("Conventions",)), *stated]
    if topic.figure:
        with located(path, "figure"):
            body += [Heading(("The picture",)), _figure(topic.figure, cases), *parse_prose(topic.figure.text)]
    body += [Heading(("Scenario matrix",)), _matrix(cases)]
    noted = with_notes(cases, posed)
    for place, section in enumerate(topic.section):
        body += [Heading((section.title,)), *prose(f"section[{place + 1}].text", section.text)]
        body += [
            _example(case, mine) for case, mine in zip(cases, noted, strict=True) if case.section == place
        ]
    with located(path, "trap"):
        body += exam_trap(topic.trap, cases, seed)
    body += [Heading(("Coverage",)), *_coverage(cases, posed)]
    comma = cases[0].variant.plan.scenario.conventions["decimal"] == "comma"
    return Page(topic.title, tuple(body), topic.subtitle, comma)


def _joined(rules: tuple[Text, ...], blocks: tuple[Block, ...]) -> tuple[Block, ...]:
    """The course's conventions, continued by the author's own list if there is one."""
    if blocks and isinstance(blocks[0], Bullets):
        return (Bullets(rules + blocks[0].items), *blocks[1:])
    return ((Bullets(rules),) if rules else ()) + blocks


def _example(case: Case, posed: Posed) -> Exercise:
    plan = case.variant.plan
    forecast = wording.sentence(case.variant, plan.prose(plan.content.forecast))
    if not forecast and plan.parts[-1].kind != "concept":
        symbol = Math(part_symbol(plan, plan.parts[-1], case.variant))
        forecast = ("Before you work it out, guess the sign and rough size of ", symbol, ".")
    # Nobody marks a worked example, and the page has stated its conventions.
    parts = tuple(structs.replace(part, accept=()) for part in posed.solution.parts)
    precision = shared_precision(case.variant)
    problem = structs.replace(
        posed.problem, title=plan.scenario.title, closing=(precision,) if precision else ()
    )
    return Exercise(
        problem,
        structs.replace(posed.solution, parts=parts),
        f"Example {case.label}",
        (Note("Forecast", forecast),) if forecast else (),
        show_slips=sum(len(part.slips) for part in parts),
    )


def _conditions(variant: Variant, texts: Iterable[str]) -> Text:
    plan = variant.plan
    tests = [plan.resolver.as_written(plan.aside(text).node) for text in texts]
    return listed([(Math(plan.printer(test)),) for test in tests])


def _matrix(cases: list[Case]) -> Table:
    rows = []
    for case in cases:
        scenario = case.variant.plan.scenario
        cell = scenario.question.content.cells.get(scenario.options.cell or "")
        defining = cell.where if cell else ()
        shown = _conditions(case.variant, [defining] if isinstance(defining, str) else defining)
        rows.append(((case.label,), (scenario.question.title,), (scenario.title,) if cell else (), shown))
    return Table((("",), ("Question",), ("Case",), ("Marked by",)), tuple(rows), "clll")


def _coverage(cases: list[Case], posed: list[Posed]) -> Iterator[Block]:
    questions = {case.use for case in cases}
    checked = sum(bool(mine.solution.verify) for mine in posed)
    yield Paragraph(
        (
            f"These are the numbers drawn for this page: {len(cases)} cases from {len(questions)} "
            f"question{'s' * (len(questions) > 1)}, one for each cell. {checked} of them end with a check by another route.",
        )
    )
    rows = []
    for case, mine in zip(cases, posed, strict=True):
        plan = case.variant.plan
        given = given_values(
            case.variant, [key for key in plan.stated if len(plan.model[key].shape) < 2], with_names=False
        )
        checks = str(len(mine.solution.verify))
        rows.append(((case.label,), given, mine.solution.parts[-1].answer, (Math(checks),)))
    yield Table((("",), ("Given",), ("Last answer",), ("Checks",)), tuple(rows), "cllc")


def _figure(figure: schema.TopicFigure, cases: list[Case]) -> Figure:
    panels, described = [], []
    for spec in figure.panel:
        mine = [case for case in cases if case.use == spec.use]
        if not mine:
            raise ExgenError(
                f"no example uses '{spec.use}'", suggest(spec.use, {case.use: 0 for case in cases})
            )
        variant, plan = mine[0].variant, mine[0].variant.plan
        settings = [pictures.fixed_values(plan, fixed) for fixed in spec.curves or [{}]]
        curves = [
            Curve(
                pictures.describe_fixed(plan, fixed),
                pictures.trace(variant, spec.x, spec.y, spec.start, spec.end, fixed),
            )
            for fixed in settings
        ]
        marks = [mark for case in mine for mark in _mark(case, spec)]
        panels.append(
            Panel(pictures.axis_label(plan, spec.x), pictures.axis_label(plan, spec.y), curves, marks)
        )
        described.append(f"{pictures.in_words(plan, spec.y)} against {pictures.in_words(plan, spec.x)}")
    alt = f"Plots of {', and of '.join(described)}, with the examples marked by their letters."
    return Figure(plot(panels), alt, parse_text(figure.caption))


def _mark(case: Case, spec: schema.Panel) -> Iterator[Mark]:
    """An example's dot, if it has one number for each axis and lies in range."""
    plan = case.variant.plan
    if any(plan.aside(formula).node.shape for formula in (spec.x, spec.y)):
        return
    try:
        x, y = (pictures.value_at(case.variant, formula) for formula in (spec.x, spec.y))
    except DomainError:
        return
    if spec.start <= x <= spec.end:
        yield Mark(rf"\text{{{case.label}}}", x, y)
