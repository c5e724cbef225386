"""One variant as forms. Each carries the ranges that practice.js compares a typed number with."""

from typing import Any

import msgspec

from exgen import document as d
from exgen.answers import input_for
from exgen.export.marking import NumberEntry, ends, entries, plain
from exgen.export.wording import ending, entry_name, explanation, final_only, last_place, prompt
from exgen.inputs import LimitInput, NumberInput, OptionInput, TextInput
from exgen.narrate.solution import Posed
from exgen.render.html import HtmlWriter
from exgen.render.writer import letter

# What practice.js needs to mark one part.
Rules = dict[str, Any]


def variant_html(w: HtmlWriter, posed: Posed, name: str) -> str:
    problem = posed.problem
    # The precision comes first, since a student answers each part before reading on.
    closing = w.small(w.text(problem.closing)) if problem.closing else ""
    parts = "".join(_part(w, posed, index, f"{name}-{index}") for index in range(len(problem.parts)))
    return w.blocks(problem.statement) + closing + parts


def _part(w: HtmlWriter, posed: Posed, index: int, name: str) -> str:
    part, solved = posed.problem.parts[index], posed.solution.parts[index]
    fields, marking = _fields(w, posed, index)
    if marking:
        check = f'<button class="check">{w.word("check")}</button>'
        rules = w.attribute(msgspec.json.encode(marking).decode())
        form = (
            f'<form data-marking="{rules}" autocomplete="off">'
            f'<fieldset aria-labelledby="{name}">{fields}</fieldset>{check}'
            '<div class="verdict" role="status"></div></form>'
        )
    else:
        form = w.small(w.word("self_check"))
    steps = map(w.block, d.stepwise(solved.blocks))
    last = w.answer(solved.answer, solved.accept) if solved.answer else ""
    last += ending(w, posed.solution) if index == len(posed.problem.parts) - 1 else ""
    hidden = "".join(f"<div hidden>{step}</div>" for step in (*steps, last) if step)
    buttons = (
        f'<p class="reveal"><button class="step">{w.word("next_step")}</button> '
        f'<button class="all">{w.word("whole_solution")}</button></p>'
    )
    solution = f'<div class="steps" aria-live="polite">{hidden}</div>{buttons}' if hidden else ""
    return f'<div class="part"><div id="{name}">{prompt(w, part)}</div>{form}{solution}</div>'


def _fields(w: HtmlWriter, posed: Posed, index: int) -> tuple[str, Rules]:
    """Nothing for a formula or a reason, which students mark themselves."""
    match input_for(posed.scheme[index]):
        case OptionInput(several):
            return _options(w, posed.problem.parts[index], posed.solution.parts[index], several)
        case NumberInput() as box:
            return _numbers(w, posed, index, box)
        case LimitInput(value):
            return _boxes(w, posed, index, 1, w.word("type_limit")), {
                "ranges": [[value, value]],
                "mistakes": [],
            }
        case TextInput():
            return "", {}


def _options(w: HtmlWriter, part: d.Part, solved: d.PartSolution, several: bool) -> tuple[str, Rules]:
    kind = "checkbox" if several else "radio"
    fields = "".join(
        f'<label class="option"><input type="{kind}" name="option">'
        f"<span><strong>{letter(position)}.</strong> {w.text(option)}</span></label>"
        for position, option in enumerate(part.options)
    )
    reasons = [
        w.paragraph(w.run_in(letter(position), w.text(reason))) if reason else ""
        for position, reason in enumerate(solved.feedback)
    ]
    return fields, {"correct": solved.correct, "reasons": reasons}


def _numbers(w: HtmlWriter, posed: Posed, index: int, box: NumberInput) -> tuple[str, Rules]:
    numbers, hints = entries(posed, index), []
    if box.skips_gaps:
        hints.append(final_only(w, posed.problem.parts[index]))
    if box.is_exact:
        hints.append(w.sentence("type_fraction", unit=last_place(w, max(entry.places for entry in numbers))))
    return _boxes(w, posed, index, len(numbers), " ".join(hints)), _marking(w, numbers)


def _marking(w: HtmlWriter, numbers: list[NumberEntry]) -> Rules:
    """The ends of each entry's range, for the key and for each mistake. A mistake may leave an entry right."""
    right = [list(map(plain, ends(entry.key, entry.tolerance))) for entry in numbers]
    mistakes: dict[d.MistakeNote, list[list[str]]] = {}
    for position, entry in enumerate(numbers):
        for wrong in entry.wrong():
            for note in wrong.notes:
                mistakes.setdefault(note, right.copy())[position] = list(
                    map(plain, ends(wrong.value, wrong.tolerance))
                )
    known = [{"ranges": ranges, "says": explanation(w, [note])} for note, ranges in mistakes.items()]
    return {"ranges": right, "mistakes": known}


def _boxes(w: HtmlWriter, posed: Posed, index: int, count: int, hint: str) -> str:
    part = posed.problem.parts[index]

    def box(position: int) -> str:
        label = w.word("your_answer")
        if count > 1:
            label = w.sentence("labelled.entry_box", entry=entry_name(w, posed, index, position))
        # No inputmode: the iPhone's keypad for decimals has no minus sign.
        return f'<input type="text" aria-label="{label}" maxlength="400" autocapitalize="off" spellcheck="false">'

    boxes = "".join(map(box, range(count)))
    if count > 1:
        grid = f' style="--columns:{part.shape[1]}"' if len(part.shape) == 2 else ""
        boxes = f'<span class="entries"{grid}>{boxes}</span>'
    symbol = w.maths(f"{part.symbol} = {{}}") if part.symbol else ""
    unit = f"<span>{w.escape(part.unit)}</span>" if part.unit else ""
    return f'<div class="typed">{symbol}{boxes}{unit}</div>' + (w.small(hint) if hint else "")
