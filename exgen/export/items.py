"""The conversions that both platforms need."""

from exgen.export.groups import Notes
from exgen.export.model import PlatformQuestion
from exgen.export.one_number import Terms
from exgen.export.scaling import MOST_DIGITS, Scaled
from exgen.export.wording import PlatformWording
from exgen.inputs import NumberInput


def essay(wording: PlatformWording, index: int, name: str, notes: Notes, what: str = "") -> PlatformQuestion:
    """`what` tells the instructor why, where the kind of part does not."""
    w, part, solved = wording.w, wording.parts[index], wording.solved[index]
    what = what or (
        f"a number of over {MOST_DIGITS} digits"
        if isinstance(wording.inputs[index], NumberInput)
        else "a formula, limit or explanation"
    )
    notes.add(name, part.label, f"{what} is asked as an essay, which you mark by hand.")
    marking = w.answer(solved.answer, solved.accept) if solved.answer else wording.workings[index]
    return PlatformQuestion(
        "essay",
        wording.question({index: ""}),
        wording.feedback(index, mistakes=True),
        marking=marking + wording.mistakes(index),
    )


def typing(
    wording: PlatformWording, index: int, fit: Scaled, name: str, notes: Notes, terms: Terms | None = None
) -> str:
    """What the student is told about typing this part, with each conversion noted."""
    label, box = wording.parts[index].label, wording.inputs[index]
    assert isinstance(box, NumberInput)
    if box.is_exact:
        notes.add(name, label, "the exact answer is typed as a decimal, since the box reads no fractions.")
    if box.skips_gaps:
        notes.add(name, label, "only the final answer is marked, and not the gaps on the way to it.")
    if fit.power:
        notes.add(
            name,
            label,
            "where the box could not hold the answer, the student is told to multiply or divide it "
            "by a power of ten. The numbers are those on paper.",
        )
    return wording.hint(index, box, max(one.places for one in fit.entries) + fit.power, fit.power, terms)


def as_typed(wording: PlatformWording, fit: Scaled) -> str:
    """The key in scaled units, for the feedback."""
    if not fit.power:
        return ""
    keys = r",\ ".join(f"{entry.key:f}" for entry in fit.entries)
    return wording.w.paragraph(wording.w.sentence("as_typed", answer=wording.w.maths(keys)))
