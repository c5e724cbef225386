"""The work on one question for a whole class. A stream is sequential, so a build's drawing is split this way."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from exgen.answers import kind_named
from exgen.exam.file.entries import ExamQuestion
from exgen.exam.issuing.assigning import Assigner, ExamSeed
from exgen.exam.issuing.history import QuestionHistory
from exgen.exam.issuing.issued_question import issuable, pilot, pose_question
from exgen.exam.issuing.kept_numbers import givens_of
from exgen.exam.issuing.number_sets import NumberSets, narrow_parts, shown_numbers
from exgen.exam.issuing.samples import practice_sets, stream_of
from exgen.exam.issuing.variant_store import StoreAddress, write
from exgen.exam.paper.space import SpaceNeeded, needs
from exgen.exam.record.issued import Givens, IssuedGiven
from exgen.exam.record.store import Record
from exgen.exam.roster.recipients import Recipient
from exgen.narrate.solution import Posed
from exgen.traps.posed_part import posed_parts_of, with_posed_parts
from exgen.variant.variant import Variant
from exgen.variant.variety import answers_by_part, commonest_share

_FEWEST_TO_COMPARE = 10  # papers; among fewer, equal answers may be chance


class DrawnForPapers(NamedTuple):
    addresses: dict[int, StoreAddress]  # by slot
    needs: list[SpaceNeeded]
    distinct: int
    outside: list[Recipient]  # whose kept numbers no longer meet the question's conditions
    shared: list[str]  # the labels of the parts whose answer is the same on every paper


class DrawnForPractice(NamedTuple):
    addresses: list[StoreAddress]
    givens: list[dict[str, IssuedGiven]]
    exposed: list[str]  # the labels of the parts that have too few sets of numbers to keep from the papers


@dataclass(frozen=True)
class QuestionJob:
    exam: str
    seed: ExamSeed
    record: Record
    paged: bool

    def papers(
        self, exam_question: ExamQuestion, recipients: Sequence[Recipient], past: QuestionHistory, file: Path
    ) -> DrawnForPapers:
        assigner = Assigner(exam_question, self.seed, past, self.exam)
        stream, numbers = assigner.stream, assigner.assign(recipients)
        slots = [recipient.slot for recipient in recipients]
        addresses = write(
            file,
            (issuable(exam_question, numbers[k], stream.form_seed(k), self.record, self.exam) for k in slots),
        )
        variants = {recipient: numbers[recipient.slot].variant for recipient in recipients}
        return DrawnForPapers(
            addresses=dict(zip(slots, addresses, strict=True)),
            needs=needs(pilot(exam_question, stream, assigner.usual, self.exam), exam_question.space)
            if self.paged
            else [],
            distinct=len({(one.plan.scenario.setting, shown_numbers(one)) for one in variants.values()}),
            outside=[
                recipient for recipient, one in variants.items() if not one.plan.scenario.options.conditions
            ],
            shared=_shared_parts(list(variants.values())),
        )

    def practice(
        self, exam_question: ExamQuestion, count: int, on_papers: Sequence[Givens], file: Path
    ) -> DrawnForPractice:
        stream = stream_of(exam_question, self.seed.value)
        variants = [one for one in practice_sets(stream, NumberSets(on_papers), count) if _computes(one)]
        posed = (
            _computed_parts(
                pose_question(exam_question, variant, stream.form_seed(f"practice {at}"), self.exam)
            )
            for at, variant in enumerate(variants)
        )
        narrow = (part for variant in variants for part in narrow_parts(variant.plan))
        exposed = sorted({part.label for part in narrow if not part.has_plenty})
        return DrawnForPractice(write(file, posed), list(map(givens_of, variants)), exposed)


def _computes(variant: Variant) -> bool:
    return any(part.is_computed for part in variant.plan.parts)


def _computed_parts(posed: Posed) -> Posed:
    """Other numbers do not change the answer to a conceptual part, so practising it would give the paper's away."""
    return with_posed_parts(
        posed, [part for part in posed_parts_of(posed) if kind_named(part.scheme.answers[0].kind).is_computed]
    )


def _shared_parts(variants: Sequence[Variant]) -> list[str]:
    parts = answers_by_part(variants).values()
    return [
        same[0].part.label for same in parts if len(same) >= _FEWEST_TO_COMPARE and commonest_share(same) == 1
    ]
