"""A variant's text, for a platform that shows some of its parts at a time."""

from collections.abc import Mapping, Sequence
from decimal import Decimal

from exgen import document as d
from exgen.answers import input_for
from exgen.export.one_number import Terms
from exgen.inputs import NumberInput, OptionInput
from exgen.narrate.solution import Posed
from exgen.render.html import HtmlWriter
from exgen.render.writer import letter


class PlatformWording:
    """Each piece is written once, however many items repeat it."""

    def __init__(self, w: HtmlWriter, posed: Posed) -> None:
        self.w, self.posed = w, posed
        self.parts, self.solved = posed.problem.parts, posed.solution.parts
        self.inputs = list(map(input_for, posed.scheme))
        self.statement = w.blocks(posed.problem.statement)
        self.closing = w.small(w.text(posed.problem.closing)) if posed.problem.closing else ""
        self.prompts = [prompt(w, part) for part in self.parts]
        self.workings = [self._working(part) for part in self.solved]

    def question(self, asked: Mapping[int, str], hint: str = "") -> str:
        """The parts in `asked`, each followed by its markup, after any earlier ones that they may refer to."""
        w, out, earlier = self.w, self.statement, ""
        for index in range(max(asked) + 1):
            if index not in asked:
                earlier += self.prompts[index]
                continue
            if earlier:
                out += w.boxed(w.small(w.word("for_reference")) + earlier) + w.label(w.words["now_answer"])
            out, earlier = out + self.prompts[index] + asked[index], ""
        calculates = any(self.parts[index].symbol for index in asked)  # or the precision is beside the point
        return out + self.closing * calculates + (w.paragraph(hint) if hint else "")

    def feedback(self, last: int, mistakes: bool = False) -> str:
        """The solution as far as one part, whose steps may lean on any before them."""
        out = "".join(self.workings[: last + 1]) + (self.mistakes(last) if mistakes else "")
        return out + ending(self.w, self.posed.solution) if last == len(self.parts) - 1 else out

    def mistakes(self, index: int) -> str:
        w = self.w
        label = w.run_in(w.words["mistake"], "")
        notes = (
            w.sentence(
                "labelled.mistake_gives", explanation=w.text(note.explanation), answer=w.text(note.answer)
            )
            for note in self.solved[index].slips
        )
        return "".join(f"<p>{label}{note}</p>" for note in notes)

    def options(self, index: int) -> list[str]:
        """Lettered, since the solution names them by letter."""
        return [
            f"<strong>{letter(position)}.</strong> {self.w.text(option)}"
            for position, option in enumerate(self.parts[index].options)
        ]

    def reasons(self, index: int) -> list[str]:
        """For each option, why it is right or wrong."""
        return list(map(self.w.text, self.solved[index].feedback)) or [""] * len(self.parts[index].options)

    def takes_several_options(self, index: int) -> bool:
        return self.inputs[index] == OptionInput(several=True)

    def hint(self, index: int, box: NumberInput, places: int, power: int, terms: Terms | None) -> str:
        """How to type a number, where the paper asks for what a box can't take. `terms` are the entries asked."""
        w, sentences = self.w, []
        if terms:
            sentences.append(self._entries_asked(index, terms))
        elif box.skips_gaps:
            sentences.append(final_only(w, self.parts[index]))
        if box.is_exact:
            sentences.append(w.sentence("type_exact", unit=last_place(w, places)))
        if power:
            factor = w.maths(str(10 ** abs(power)) if abs(power) <= 3 else f"10^{{{abs(power)}}}")
            sentences.append(w.sentence("multiply" if power > 0 else "divide", factor=factor))
        return f"<strong>{' '.join(sentences)}</strong>" if sentences else ""

    def _entries_asked(self, index: int, terms: Terms) -> str:
        w, symbol = self.w, self.w.maths(self.parts[index].symbol)
        named = [
            (entry_name(w, self.posed, index, position), weight) for position, weight in sorted(terms.items())
        ]
        if len(named) == 1:
            return w.sentence("one_entry_of", entry=named[0][0], answer=symbol)
        added = " + ".join(
            f"{weight} \N{MULTIPLICATION SIGN} " * (weight > 1) + f"({name})" for name, weight in named
        )
        return w.sentence("sum_of_entries", answer=symbol, sum=added)

    def _working(self, part: d.PartSolution) -> str:
        w = self.w
        label = w.label(w.words["solution"] + (f" ({part.label})" if part.label else ""))
        return label + w.blocks(part.blocks) + (w.answer(part.answer, part.accept) if part.answer else "")


def prompt(w: HtmlWriter, part: d.Part) -> str:
    """What a part asks, without its options."""
    return w.part(d.Part(part.label, part.prompt) if part.options else part)


def ending(w: HtmlWriter, solution: d.Solution) -> str:
    return "".join(map(w.verify, solution.verify)) + w.blocks(solution.closing)


def explanation(w: HtmlWriter, notes: Sequence[d.MistakeNote]) -> str:
    return " ".join([w.word("looks_like"), *[w.text(note.explanation) for note in notes]])


def entry_name(w: HtmlWriter, posed: Posed, index: int, position: int) -> str:
    """One entry of a part's answer, numbered as the question numbers them."""
    shape, first = posed.problem.parts[index].shape, posed.data.get("numbered_from", 1)
    if len(shape) == 1:
        return w.sentence("entry", row=position + first)
    return w.sentence("entry_of_matrix", row=position // shape[1] + first, column=position % shape[1] + first)


def final_only(w: HtmlWriter, part: d.Part) -> str:
    """For working with gaps, of which only the last has a range."""
    return w.sentence("one_entry", entry=w.maths(part.symbol))


def how_to_type(w: HtmlWriter) -> str:
    """Both platforms read the decimal mark of the student's own language setting, whatever the question shows."""
    return (
        f"{w.word('type_decimal')} {w.word('type_mark_despite_commas' if w.decimal_comma else 'type_mark')}"
    )


def last_place(w: HtmlWriter, places: int) -> str:
    return w.maths(f"{Decimal(1).scaleb(-places):f}" if places <= 6 else f"10^{{-{places}}}")
