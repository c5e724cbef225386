"""A variant as Moodle questions: one for all that marks itself, and an essay for each other part."""

import re
from collections.abc import Sequence
from fractions import Fraction
from math import lcm

from exgen.export.filters import unfiltered
from exgen.export.groups import Notes
from exgen.export.items import as_typed, essay, typing
from exgen.export.marking import NumberEntry, entries, plain
from exgen.export.model import PlatformAnswer, PlatformItem, PlatformQuestion, QuestionType
from exgen.export.scaling import Scaled, scaled
from exgen.export.wording import PlatformWording, explanation, how_to_type
from exgen.inputs import NumberInput, OptionInput

# Any other fraction makes the importer reject the whole file.
# fmt: off
GRADES = (
    100, 90, 83.33333, 80, 75, 70, 66.66667, 60, 50, 40, 33.33333, 30, 25, 20, 16.66667, 14.28571, 12.5,
    11.11111, 10, 5, 0,
)
# fmt: on
_MOST_PLACES = 10
_OPENS_GAP = re.compile(r"\{(?=[0-9]*:|#)")
_GAP = "\0"  # no text holds it


def questions(wording: PlatformWording, name: str, notes: Notes) -> list[PlatformItem]:
    parts = wording.parts
    fits = {
        index: fit
        for index, entered in enumerate(wording.inputs)
        if isinstance(entered, NumberInput) and (fit := scaled(entries(wording.posed, index), _MOST_PLACES))
    }
    marked = [
        index
        for index, entered in enumerate(wording.inputs)
        if index in fits or isinstance(entered, OptionInput)
    ]
    found = {
        index: PlatformItem(part.label, part.points, essay(wording, index, name, notes))
        for index, part in enumerate(parts)
        if index not in marked
    }
    if marked:
        single = _single(wording, marked[0], fits.get(marked[0]), name, notes) if len(marked) == 1 else None
        found[marked[0]] = PlatformItem(
            ", ".join(parts[index].label for index in marked) if found else "",
            sum(parts[index].points for index in marked),
            single or _cloze(wording, marked, fits, name, notes),
        )
    return [found[index] for index in sorted(found)]


def percent(value: float) -> str:
    return f"{value:.5f}".rstrip("0").rstrip(".")


def _single(
    wording: PlatformWording, index: int, fit: Scaled | None, name: str, notes: Notes
) -> PlatformQuestion | None:
    """A numerical or multiple-choice question, where one can hold the part."""
    w, part = wording.w, wording.parts[index]
    if not fit:
        answers = _choices(wording, index, list(map(w.text, part.options)))
        if any(round(abs(answer.percent), 5) not in GRADES for answer in answers):
            return None
        kind: QuestionType = "many-options" if wording.takes_several_options(index) else "one-option"
        return PlatformQuestion(kind, wording.question({index: ""}), wording.feedback(index), answers)
    if part.shape:
        return None
    answers = tuple(_allowed(a, name, part.label, notes) for a in _numbers(wording, fit.entries[0]))
    hint = f"{typing(wording, index, fit, name, notes)} {how_to_type(w)}".strip()
    feedback = wording.feedback(index) + as_typed(wording, fit)
    return PlatformQuestion("number", wording.question({index: ""}, hint), feedback, answers)


def _allowed(answer: PlatformAnswer, name: str, label: str, notes: Notes) -> PlatformAnswer:
    grades = GRADES if answer.percent == 100 else GRADES[1:]
    nearest = min(grades, key=lambda grade: abs(grade - answer.percent))
    if percent(nearest) != percent(answer.percent):
        notes.add(
            name,
            label,
            f"a mistake's credit of {answer.percent:g}% is {nearest:g}%, the nearest grade allowed.",
        )
    return answer._replace(percent=nearest)


def _numbers(wording: PlatformWording, entry: NumberEntry) -> tuple[PlatformAnswer, ...]:
    """The first match wins, so the key comes first and the catch-all last."""
    w = wording.w
    return (
        PlatformAnswer(f"{entry.key:f}", 100, w.word("correct"), plain(entry.tolerance)),
        *(
            PlatformAnswer(
                f"{wrong.value:f}", 100 * wrong.credit, explanation(w, wrong.notes), plain(wrong.tolerance)
            )
            for wrong in entry.wrong()
        ),
        PlatformAnswer("*", 0, w.word("incorrect")),
    )


def _choices(wording: PlatformWording, index: int, options: Sequence[str]) -> tuple[PlatformAnswer, ...]:
    correct = wording.solved[index].correct
    many = wording.takes_several_options(index)
    # Ticks are summed, so the wrong options together must undo the right ones.
    cost = -100 / max(len(options) - len(correct), 1) if many else 0
    return tuple(
        PlatformAnswer(option, 100 / len(correct) if position in correct else cost, reason)
        for position, (option, reason) in enumerate(zip(options, wording.reasons(index), strict=True))
    )


def _cloze(
    wording: PlatformWording, marked: list[int], fits: dict[int, Scaled], name: str, notes: Notes
) -> PlatformQuestion:
    w, parts = wording.w, wording.parts
    # Weights must be whole numbers.
    shares = {
        index: Fraction(parts[index].points).limit_denominator(1000)
        / (len(fits[index].entries) if index in fits else 1)
        for index in marked
    }
    if not any(shares.values()):  # Moodle divides by their sum
        shares = dict.fromkeys(shares, Fraction(1))
    scale = lcm(*(share.denominator for share in shares.values()))
    if scale > 1:
        notes.add(
            name, "", "gaps have whole-number weights in proportion to the points, so set the quiz's mark."
        )
    asked, gaps, typed = {}, [], ""
    for index in marked:
        part, weight = parts[index], int(shares[index] * scale)
        if not (fit := fits.get(index)):
            kind = "MULTIRESPONSE" if wording.takes_several_options(index) else "MULTICHOICE_V"
            gaps.append(_gap(weight, kind, _choices(wording, index, wording.options(index))))
            asked[index] = f"<div>{_GAP}</div>"
            continue
        gaps += [_gap(weight, "NUMERICAL", _numbers(wording, entry)) for entry in fit.entries]
        if len(fit.entries) > 1:
            notes.add(name, part.label, "each entry earns its own share of the points.")
        hint = typing(wording, index, fit, name, notes)
        asked[index] = (w.paragraph(hint) if hint else "") + _boxes(wording, index, fit)
        typed += as_typed(wording, fit)
    text = wording.question(asked, how_to_type(w) if fits else "")
    first, *rest = _OPENS_GAP.sub("&#123;", unfiltered(text)).split(_GAP)
    text = first + "".join(gap + after for gap, after in zip(gaps, rest, strict=True))
    return PlatformQuestion("cloze", text, wording.feedback(marked[-1]) + typed)


def _boxes(wording: PlatformWording, index: int, fit: Scaled) -> str:
    w, part = wording.w, wording.parts[index]
    factor = rf"10^{{{fit.power}}} \times " if fit.power else ""
    symbol = w.maths(f"{factor}{part.symbol} =") if part.symbol else ""
    unit = w.escape(part.unit)
    if len(part.shape) < 2:
        boxes = ("; " if w.decimal_comma else ", ").join(_GAP * len(fit.entries))
        return w.paragraph(f"{symbol} {f'({boxes})' if part.shape else boxes} {unit}".strip())
    rows, columns = part.shape
    boxes = f'<td style="padding:0.2em">{_GAP}</td>' * columns
    first = f'<tr><td rowspan="{rows}">{symbol}</td>{boxes}<td rowspan="{rows}">{unit}</td></tr>'
    return w.scrolling(f"<table><tbody>{first}{f'<tr>{boxes}</tr>' * (rows - 1)}</tbody></table>")


def _gap(weight: int, kind: str, answers: Sequence[PlatformAnswer]) -> str:
    written = []
    for answer in answers:
        # A gap needs an option at 100%. Those of a MULTIRESPONSE are then shared out.
        right = answer.percent == 100 or (kind == "MULTIRESPONSE" and answer.percent > 0)
        text = _in_gap(answer.text if kind == "NUMERICAL" else unfiltered(answer.text))
        text += f":{answer.tolerance}" if answer.tolerance else ""
        feedback = f"#{_in_gap(unfiltered(answer.feedback))}" if answer.feedback else ""
        written.append(("=" if right else f"%{percent(answer.percent)}%") + text + feedback)
    return f"{{{weight}:{kind}:{'~'.join(written)}}}"


def _in_gap(markup: str) -> str:
    """Moodle decodes entities once more inside a gap. Text never ends on a backslash: the writer wraps them."""
    markup = markup.replace("~", "&#126;").replace("&", "&amp;")
    return markup.replace("}", r"\}").replace("#", r"\#").replace("\n", " ").strip()
