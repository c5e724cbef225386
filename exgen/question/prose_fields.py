"""Where a question keeps its words: its prose, and the tables that annotate its names."""

from collections.abc import Iterator

from exgen.errors import ExgenError, located, suggest
from exgen.formula.naming import gradient_name
from exgen.question.scenario import Scenario


def prose_on_the_paper(scenario: Scenario) -> Iterator[tuple[str, str]]:
    """Each text that a student sees, with its field."""
    yield "text", scenario.content.text
    for number, ask in enumerate(scenario.asks, 1):
        yield f"ask[{number}].text", ask.text
        for option, is_right in ask.options:
            yield f"ask[{number}].{'right' if is_right else 'wrong'}", option.says
    for number, claim in enumerate(scenario.content.claim, 1):
        yield f"claim[{number}].says", claim.says
        yield f"claim[{number}].opposite", claim.opposite


def other_prose(scenario: Scenario) -> Iterator[tuple[str, str]]:
    content = scenario.content
    yield "forecast", content.forecast
    yield "remark", content.remark
    for number, ask in enumerate(scenario.asks, 1):
        yield f"ask[{number}].key", ask.key if isinstance(ask.key, str) else ""
        yield from (
            (f"ask[{number}].why", why) for why in (ask.why, *(option.why for option, _ in ask.options))
        )
    for number, claim in enumerate(content.claim, 1):
        yield f"claim[{number}].why", claim.why
        yield f"claim[{number}].why_not", claim.why_not
    yield from ((f"check[{number}].says", check.says) for number, check in enumerate(content.check, 1))
    yield from ((f"why.{key}", text) for key, text in content.why.items())
    yield from ((f"mistakes.{key}.says", mistake.says) for key, mistake in content.mistakes.items())
    yield from ((f"plot[{number}].caption", plot.caption) for number, plot in enumerate(content.plot, 1))


def annotated(scenario: Scenario, key: str, table: str) -> str:
    """The name or gradient that a key of [why], [names], [units] or [notation] is about."""
    content = scenario.question.content
    # One cell may not use them all, so any overlay's names will do.
    overlays = [content, *content.cells.values(), *content.settings.values()]
    overlays += [overlay for options in content.under.values() for overlay in options.values()]
    known = [*scenario.formulas]
    for overlay in overlays:
        known += [*overlay.given, *overlay.pin, *overlay.model, *(ask.id for ask in overlay.ask if ask.id)]
        known += overlay.repeat.each if overlay.repeat else ()
    if key in known:
        return key
    with located(scenario.question.file, f"{table}.{key}"):
        node = scenario.read(key)
        is_gradient = table == "why" and node.calls("grad") and len(node.args) == 2
        used = [arg.value if arg.is_name else key for arg in node.args] if is_gradient else [key]
        if unknown := [name for name in used if name not in known]:
            raise ExgenError(f"unknown name '{unknown[0]}'", suggest(unknown[0], known))
    of, by = used
    return gradient_name(of, by)
