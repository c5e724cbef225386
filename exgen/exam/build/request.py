"""What a build is asked for, once the caller's choices are laid over the exam file's."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from exgen.errors import ExgenError
from exgen.exam.build.output_folder import EXPORTS
from exgen.exam.file.load import Exam
from exgen.exam.file.schema import MAX_PAPERS
from exgen.exam.record.slots import RecordIndex, current_recipients
from exgen.exam.roster import Roster, read_roster
from exgen.exam.roster.recipients import Recipient, find_recipient, recipients_for
from exgen.workers import cores, start_method

EVERYONE = "all"  # as `redraw` takes it
_PRACTICE_SETS = 20  # for each question, unless `versions` says how many
# Papers times questions below which starting workers costs more than it saves.
_WORTH_SHARING = {"fork": 4, "spawn": 300}
_QUESTIONS_A_WORKER = 2  # at the least


@dataclass(frozen=True, kw_only=True)
class BuildRequest:
    recipients: Sequence[Recipient]  # none for a practice page alone
    redrawn: Sequence[Recipient]
    formats: Sequence[str]
    practice_sets: int
    out: Path
    layouts: Path | None
    processes: int
    skipped: Sequence[str]  # rows of the roster

    @property
    def only_exports(self) -> bool:
        """If so, it adds its files to the folder and leaves any papers there as they are."""
        return _are_exports(self.formats)


def make_request(
    exam: Exam,
    index: RecordIndex,
    *,
    versions: int | None,
    roster: Path | None,
    spares: int,
    redraw: Sequence[str],
    formats: list[str],
    out: Path | None,
    layouts: Path | None,
    workers: int | None,
) -> BuildRequest:
    if versions is not None and roster is not None:
        raise ExgenError(
            "give --versions or --roster, not both", "To add unnamed papers to a roster, use --spares."
        )
    practice_sets = versions or _PRACTICE_SETS
    as_in_file = versions is None and roster is None
    if as_in_file:
        versions, roster = exam.content.versions, exam.roster
    listed = Roster(()) if roster is None else read_roster(roster)
    recipients = recipients_for(listed.students, _unnamed_papers(versions, spares, roster is not None))
    if formats == ["practice"]:
        recipients = []
    elif as_in_file and roster is None:
        recipients = _last_class(exam, index, formats) or recipients
    return BuildRequest(
        recipients=recipients,
        redrawn=recipients if EVERYONE in redraw else [find_recipient(name, recipients) for name in redraw],
        formats=formats,
        practice_sets=practice_sets,
        out=Path("output", exam.path.stem) if out is None else out,
        layouts=layouts,
        processes=_processes(workers, (len(recipients) or practice_sets) * len(exam.groups)),
        skipped=list(map(str, listed.skipped)),
    )


def _are_exports(formats: Sequence[str]) -> bool:
    return bool(formats) and set(formats) <= set(EXPORTS)


def _unnamed_papers(versions: int | None, spares: int, has_roster: bool) -> int:
    if has_roster:
        count, fewest = spares, 0
    elif spares:
        raise ExgenError(
            "spares go with a roster", "Use --versions for papers with no names.", field="--spares"
        )
    else:
        count, fewest = 1 if versions is None else versions, 1
    if not fewest <= count <= MAX_PAPERS:
        raise ExgenError(f"cannot make {count} versions", f"Ask for 1 to {MAX_PAPERS:,}.")
    return count


def _last_class(exam: Exam, index: RecordIndex, formats: Sequence[str]) -> list[Recipient]:
    """The recipients of the last build, if it had a roster. Only an export may leave that roster out."""
    last = current_recipients(index)
    if not any(recipient.id for recipient in last):
        return []
    if not _are_exports(formats):
        raise ExgenError(
            "the last build was for a class, and this one would remove its papers",
            "Give the --roster again. --versions would replace them with unnamed papers.",
            str(exam.path),
        )
    return last


def _processes(workers: int | None, questions: int) -> int:
    if workers is None:
        is_worth_sharing = questions >= _WORTH_SHARING[start_method()]
        return min(cores(), questions // _QUESTIONS_A_WORKER) if is_worth_sharing else 1
    if workers < 1:
        raise ExgenError(f"cannot use {workers} workers", "Ask for 1 or more.", field="--workers")
    return workers
