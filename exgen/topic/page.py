"""A topic's page: definitions, conventions, figure, scenario matrix, worked examples and coverage."""

from pathlib import Path

from msgspec import structs

from exgen.document import Block, Bullets, Exercise, Figure, Heading, Math, Note, Page, Text, joined
from exgen.errors import located
from exgen.markup.prose import parse_prose
from exgen.narrate import placeholders
from exgen.narrate.rules import conventions_in_force, definitions_in_force
from exgen.narrate.solution import Posed
from exgen.narrate.statement import shared_precision
from exgen.question import conventions
from exgen.question.prose import read_prose
from exgen.topic import schema
from exgen.topic.cases import Case
from exgen.topic.figure import topic_figure
from exgen.topic.mistakes import with_notes
from exgen.topic.tables import coverage, scenario_matrix
from exgen.topic.trap import exam_trap
from exgen.words import Sentence, Words


def topic_page(
    topic: schema.TopicFile, path: Path, cases: list[Case], posed: list[Posed], seed: int, words: Words
) -> Page:
    def prose(field: str, text: str) -> tuple[Block, ...]:
        with located(path, field):
            return parse_prose(text)

    def heading(id: str) -> Heading:
        return Heading(words.text(id))

    body: list[Block | Exercise] = []
    if topic.definitions:
        body += [heading("topic.definitions"), *prose("definitions", topic.definitions)]
    rules = _shared_rules(cases)
    worded_rules = tuple(rule.text(words) for rule in rules)
    if stated := _conventions(worded_rules, prose("conventions", topic.conventions)):
        body += [heading("topic.conventions"), *stated]
    if topic.figure:
        with located(path, "figure"):
            body += [
                heading("topic.figure"),
                topic_figure(topic.figure, cases, words),
                *parse_prose(topic.figure.text),
            ]
    body += [heading("topic.scenarios"), scenario_matrix(cases, words)]
    noted = with_notes(cases, posed)
    for position, section in enumerate(topic.section):
        body += [Heading((section.title,)), *prose(f"section[{position + 1}].text", section.text)]
        examples = [pair for pair in zip(cases, noted, strict=True) if pair[0].section == position]
        body += [_example(case, solved, rules, words) for case, solved in examples]
    with located(path, "trap"):
        body += exam_trap(topic.trap, cases, seed, words)
    body += [heading("topic.coverage"), *coverage(cases, posed, words)]
    comma = cases[0].variant.plan.scenario.conventions["decimal"] == "comma"
    return Page(topic.title, tuple(body), topic.subtitle, comma)


def _shared_rules(cases: list[Case]) -> tuple[Sentence, ...]:
    """A convention on which the examples differ is stated under each of them instead."""
    rules = dict.fromkeys(rule for case in cases for rule in conventions_in_force(case.variant.plan))
    for convention, options in conventions.catalogue().items():
        said = rules.keys() & {conventions.sentence(convention, option) for option in options}
        if len(said) > 1:
            rules = {rule: None for rule in rules if rule not in said}
    return tuple(rules)


def _conventions(rules: tuple[Text, ...], blocks: tuple[Block, ...]) -> tuple[Block, ...]:
    """The course's conventions, continued by the author's own list if there is one."""
    if blocks and isinstance(blocks[0], Bullets):
        return (Bullets(rules + blocks[0].items), *blocks[1:])
    return ((Bullets(rules),) if rules else ()) + blocks


def _example(case: Case, posed: Posed, rules: tuple[Sentence, ...], words: Words) -> Exercise:
    plan = case.variant.plan
    forecast = placeholders.sentence(case.variant, read_prose(plan.content.forecast), words)
    if not forecast and plan.parts[-1].is_computed:
        symbol = Math(plan.parts[-1].symbol(case.variant))
        forecast = words.text("topic.guess", symbol=symbol)
    # Nobody marks a worked example, and the page has stated its conventions.
    parts = tuple(structs.replace(part, accept=()) for part in posed.solution.parts)
    own = [rule for rule in conventions_in_force(plan) if rule not in rules] + definitions_in_force(plan)
    sentences = [shared_precision(case.variant, words), *(rule.text(words) for rule in own)]
    closing = joined(filter(None, sentences))
    statement = posed.problem.statement
    if plan.content.diagram == "graph":  # the solution has the same graph, filled in
        statement = tuple(block for block in statement if not isinstance(block, Figure))
    problem = structs.replace(posed.problem, title=plan.scenario.title, statement=statement, closing=closing)
    return Exercise(
        problem,
        structs.replace(posed.solution, parts=parts),
        words.plain("topic.example", letter=case.label),
        (Note(words.plain("topic.forecast"), forecast),) if forecast else (),
        show_slips=sum(len(part.slips) for part in parts),
    )
