"""One paper and its key as a build would set them, but with numbers that no student gets."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from exgen.exam.file.dealing import deal
from exgen.exam.file.entries import ExamQuestion
from exgen.exam.file.load import Exam
from exgen.exam.issuing.history import ExamHistory, StoredPapers, read_stored
from exgen.exam.issuing.issued_question import pilot, pose_question
from exgen.exam.issuing.number_sets import NumberSets
from exgen.exam.issuing.samples import UNSEEDED, samples, stream_of
from exgen.exam.paper.assembling import layout_digest, make_paper
from exgen.exam.paper.documents import Key, KeyWithForms
from exgen.exam.paper.printing import PaperPrinter
from exgen.exam.paper.space import SpaceNeeded, largest, needs
from exgen.exam.record.slots import RecordIndex
from exgen.exam.record.store import Record
from exgen.exam.roster.recipients import Recipient

_NO_SLOT = -1  # so that its code is no real paper's, even where all the numbers are fixed


class _Files(NamedTuple):
    code: str
    paper: bytes
    key: bytes


class Preview(_Files):
    """It unpacks as its code, paper and key. `notes` name the questions whose numbers a paper may get too."""

    notes: Sequence[str] = ()


def preview(exam: Exam, index: RecordIndex, version: int, format: str, layouts: Path | None) -> Preview:
    record, file, slot = Record(exam.path), str(exam.path), version - 1
    seed = (index.seed or UNSEEDED) if exam.content.seed is None else exam.content.seed
    history = ExamHistory(exam.path, index, _stored(exam.path, _stamp(record)), exam.questions)
    streams = {one: stream_of(one, seed) for one in exam.questions}

    def needs_of(exam_question: ExamQuestion) -> list[SpaceNeeded]:
        stream = streams[exam_question]
        return needs(pilot(exam_question, stream, stream.__getitem__, file), exam_question.space)

    questions, posed, too_few = deal(exam, seed, slot), [], []
    for number, dealt in enumerate(questions, 1):
        stream = streams[dealt.exam_question]
        on_papers = NumberSets(history.on_papers(dealt.exam_question.question))
        found, set_aside = samples(stream.setting_for(slot), on_papers)
        variant = found[slot // len(stream.settings) % len(found)] if found else stream[slot]
        posed.append(pose_question(dealt.exam_question, variant, stream.form_seed(f"sample {slot}"), file))
        if not set_aside:
            too_few.append(str(number))
    openings = [dealt.opening for dealt in questions]
    recipient = Recipient("", version=version, slot=_NO_SLOT)
    paper = make_paper(
        exam.cover, recipient, [one.problem for one in posed], openings, layout_digest(exam, layouts)
    )
    printer = PaperPrinter(format, layouts, exam.logo)
    space = [largest(list(map(needs_of, dealt.group.questions))) for dealt in questions]
    paper_files = printer.paper(paper, space, "paper")
    key = Key(paper, tuple(one.solution for one in posed))
    forms = [[part.form for part in one.scheme] for one in posed]
    key_files = printer.key(KeyWithForms(key, forms), "key")
    made = Preview(paper.code, next(iter(paper_files.values())), next(iter(key_files.values())))
    if too_few:
        subject = f"Questions {', '.join(too_few)} have" if too_few[1:] else f"Question {too_few[0]} has"
        made.notes = [f"{subject} too few sets of numbers to keep these off every paper."]
    return made


def _stamp(record: Record) -> object:
    """Every build writes the index anew."""
    file = record.index_file
    return file.exists() and (file.stat().st_mtime_ns, file.read_bytes())


@lru_cache(maxsize=1)  # a class's record takes longer to read than a preview to make
def _stored(exam: Path, stamp: object) -> StoredPapers:
    record = Record(exam)
    return read_stored(record, record.read())
