"""What a record holds about one paper. The fields are a stored format, which docs/records.md describes."""

from collections.abc import Mapping
from typing import Any

from gmpy2 import mpq
from msgspec import Struct, structs

from exgen.document import Bullets, Part, PartSolution, Solution, Styled, Text, Working, joined
from exgen.exam.file.identity import QuestionIdentity
from exgen.exam.paper.documents import Key, KeyWithForms
from exgen.formula.numbers import Number
from exgen.narrate.solution import Posed
from exgen.scheme import ByHand, Entries, FormName, KindName, PartScheme
from exgen.words import Words

FORMAT = 2
_NOTICES: dict[str, str] = {
    ByHand.NO_OPTION: "by_hand.no_option",
    ByHand.REWORDED: "by_hand.reworded",
    ByHand.OLD_WORKING: "by_hand.old_working",
}


class IssuedGiven(Struct, frozen=True, omit_defaults=True):
    entries: Entries
    shape: tuple[int, ...] = ()
    unseen: bool = False  # if the paper does not print it
    computed_by: str = ""  # a digest of its formula, if it is worked out from other givens

    @property
    def numbers(self) -> tuple[Number, ...]:
        return tuple(map(mpq, self.entries))


Givens = Mapping[str, IssuedGiven]


class Asked(Struct, frozen=True, omit_defaults=True):
    """What the paper asks for in one [[ask]], and how."""

    form: FormName
    id: str = ""
    find: str = ""
    text: str = ""
    kind: KindName = "decimal"
    in_terms_of: tuple[str, ...] = ()
    places: int | None = None
    figures: int | None = None


class IssuedQuestion(Struct, frozen=True, kw_only=True, rename={"form_seed": "dice"}):
    """All that it takes to pose a paper's question again."""

    identity: QuestionIdentity
    use: str  # as an exam file would refer to it
    field: str  # its place in the exam file, such as question[2]
    setting: str | None
    conventions: dict[str, str | int]
    givens: dict[str, IssuedGiven]
    asked: tuple[Asked, ...]
    keep_figures: int
    form_seed: str  # of its options, claims and gaps
    source: str  # the name in the record of the question file that it was last matched with
    recipe: str  # a digest of that file and of what the exam chooses about it
    wording: str  # a digest of as much of those as can show on the paper


class Marking(Struct, frozen=True, omit_defaults=True):
    """How one question is marked. Each of these runs over the parts as they are printed."""

    scheme: tuple[PartScheme, ...]
    form_data: tuple[dict[str, Any], ...]  # what each part's form adds to its JSON
    stand_ins: dict[int, PartSolution] = {}  # printed in place of a solution that no longer fits, by position
    outdated: str = ""  # why the key could not follow the latest correction


class IssuedPaper(Struct, frozen=True):
    """`questions` and `markings` run over the paper's items, and are None where format 1 left them unknown."""

    format: int
    key: Key
    slot: int | None
    seed: str
    questions: tuple[IssuedQuestion | None, ...]
    markings: tuple[Marking | None, ...]

    def posed(self, at: int) -> Posed | None:
        """One question as it was printed. Its data holds only what the forms add."""
        if not (marking := self.markings[at]):
            return None
        problem, solution = self.key.paper.items[at].problem, self.key.solutions[at]
        return Posed(problem, solution, {"answers": marking.form_data}, marking.scheme)

    def key_to_print(self, words: Words) -> KeyWithForms:
        """With a notice on each part that a correction has left to be marked by hand."""
        solutions = tuple(
            _with_notices(solution, marking, words)
            for solution, marking in zip(self.key.solutions, self.markings, strict=False)
        )
        key = structs.replace(self.key, solutions=solutions) if self.format == FORMAT else self.key
        return KeyWithForms(key, list(map(self._forms, range(len(key.solutions)))))

    def _forms(self, position: int) -> list[FormName]:
        if marking := self.markings[position]:
            return [part.form for part in marking.scheme]
        problem, solution = self.key.paper.items[position].problem, self.key.solutions[position]
        return list(map(_form_in_format_1, problem.parts, solution.parts))

    def numbers(self) -> list[object]:
        """Equal for two papers that ask the same things about the same numbers."""
        return [
            (question.identity.id, _printed_givens(question), [asked.form for asked in question.asked])
            if question and marking
            else item.problem
            for item, question, marking in zip(
                self.key.paper.items, self.questions, self.markings, strict=True
            )
        ]

    def marks(self) -> list[object]:
        """Equal for two papers that can be marked from one key."""
        return [
            self.numbers(),
            *(
                (list(map(_marks, marking.scheme)), marking.outdated) if marking else solution
                for marking, solution in zip(self.markings, self.key.solutions, strict=True)
            ),
        ]


def _form_in_format_1(part: Part, solution: PartSolution) -> FormName:
    """That format kept only the text. True or false looks like a single choice, and is marked like one."""
    if part.options:
        return "select-all" if part.response == "many-options" else "choice"
    if not any(isinstance(block, Working) for block in part.prompt):
        return "open"
    return "gaps" if solution.blocks and isinstance(solution.blocks[-1], Bullets) else "error"


def _printed_givens(question: IssuedQuestion) -> dict[str, Entries]:
    return {name: given.entries for name, given in question.givens.items() if not given.unseen}


def _marks(part: PartScheme) -> object:
    """Where there are options, only the letters count."""
    return part.points, part.by_hand, [option.right for option in part.options] or part


def _with_notices(solution: Solution, marking: Marking | None, words: Words) -> Solution:
    label, parts = Styled("strong", words.text("by_hand.label")), []
    for at, part in enumerate(solution.parts):
        old_key = words.text("by_hand.key_was", answer=part.answer)
        if not marking:
            part = _by_hand(part, words.text("by_hand.not_corrected", label=label), old_key)
        elif marking.outdated:
            notice = words.text("by_hand.not_corrected_because", label=label, cause=marking.outdated)
            part = _by_hand(part, notice, old_key)
        elif stand_in := marking.stand_ins.get(at):
            notice = words.text(_NOTICES[marking.scheme[at].by_hand], label=label)
            new_key = words.text("by_hand.answer_now", answer=stand_in.answer)
            # A part with no `find` has no answer but its options.
            part = _by_hand(stand_in, notice, new_key if stand_in.answer else old_key)
        parts.append(part)
    return structs.replace(solution, parts=tuple(parts))


def _by_hand(part: PartSolution, notice: Text, answer: Text) -> PartSolution:
    return structs.replace(part, answer=joined([notice, answer]), by_hand=True)
