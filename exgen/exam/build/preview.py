"""One paper and its key as a build would set them, but with numbers that no student gets."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from exgen.exam.build.jobs import make_paper
from exgen.exam.build.request import look
from exgen.exam.file.dealing import deal
from exgen.exam.file.entries import ExamQuestion
from exgen.exam.file.load import Exam
from exgen.exam.issuing.history import History, Stored, read_stored
from exgen.exam.issuing.issued_question import pilot, pose_source
from exgen.exam.issuing.number_sets import NumberSets
from exgen.exam.issuing.samples import UNSEEDED, samples, stream_of
from exgen.exam.paper.documents import Key
from exgen.exam.paper.printing import PaperPrinter
from exgen.exam.paper.space import SpaceNeeded, largest, needs
from exgen.exam.record.recipients import Recipient
from exgen.exam.record.slots import RecordIndex
from exgen.exam.record.store import Record

_NO_SLOT = -1  # so that its code is no real paper's, even where all the numbers are fixed


class _Files(NamedTuple):
    code: str
    paper: bytes
    key: bytes


class Preview(_Files):
    """It unpacks as its code, paper and key. `notes` name the questions whose numbers a paper may get too."""

    notes: Sequence[str] = ()


def preview(exam: Exam, state: RecordIndex, version: int, format: str, layouts: Path | None) -> Preview:
    record, file, slot = Record(exam.path), str(exam.path), version - 1
    seed = (state.seed or UNSEEDED) if exam.content.seed is None else exam.content.seed
    history = History(exam.path, state, _stored(exam.path, _stamp(record)), exam.sources)
    streams = {source: stream_of(source, seed) for source in exam.sources}

    def room(source: ExamQuestion) -> list[SpaceNeeded]:
        stream = streams[source]
        return needs(pilot(source, stream, stream.__getitem__, file), source.space)

    hand, posed, too_few = deal(exam, seed, slot), [], []
    for number, dealt in enumerate(hand, 1):
        stream, on_papers = streams[dealt.source], NumberSets(history.on_papers(dealt.source.question))
        found, set_aside = samples(stream.setting_for(slot), on_papers)
        variant = found[slot // len(stream.settings) % len(found)] if found else stream[slot]
        posed.append(pose_source(dealt.source, variant, stream.form_seed(f"sample {slot}"), file))
        if not set_aside:
            too_few.append(str(number))
    openings = [dealt.opening for dealt in hand]
    holder = Recipient("", version=version, slot=_NO_SLOT)
    paper = make_paper(exam.front, holder, [one.problem for one in posed], openings, look(exam, layouts))
    printer = PaperPrinter(format, layouts, exam.logo)
    rooms = [largest(list(map(room, dealt.group.sources))) for dealt in hand]
    paper_files = printer.paper(paper, rooms, "paper")
    key_files = printer.key(Key(paper, tuple(one.solution for one in posed)), "key")
    made = Preview(paper.code, next(iter(paper_files.values())), next(iter(key_files.values())))
    if too_few:
        subject = f"Questions {', '.join(too_few)} have" if too_few[1:] else f"Question {too_few[0]} has"
        made.notes = [f"{subject} too few sets of numbers to keep these off every paper."]
    return made


def _stamp(record: Record) -> object:
    """Every build writes the index anew."""
    return record.index.exists() and (record.index.stat().st_mtime_ns, record.index.read_bytes())


@lru_cache(maxsize=1)  # a class's record takes longer to read than a preview to make
def _stored(exam: Path, stamp: object) -> Stored:
    record = Record(exam)
    return read_stored(record, record.read())
