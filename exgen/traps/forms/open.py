"""The open form: the student works the part out and writes the answer."""

from exgen.inputs import Input
from exgen.scheme import PartScheme
from exgen.traps.forms.form import EditedQuestion, Form
from exgen.traps.posed_part import PosedPart
from exgen.words import Words


class Open(Form):
    name = "open"
    marks_steps = True

    def summary(self, scheme: PartScheme, answer: str, words: Words) -> str:
        return answer

    def input(self, open_input: Input) -> Input:
        return open_input

    def judge_again(self, edit: EditedQuestion, fresh: PosedPart, printed: PosedPart) -> PosedPart | None:
        """A part that had no working to put gaps in was printed open, and may have some now."""
        return fresh if fresh.scheme.form == self.name else edit.open_parts[fresh.position]
