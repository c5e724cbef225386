"""What a build is asked for."""

from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from exgen.exam.build.output_folder import EXPORTS
from exgen.exam.file.load import Exam
from exgen.exam.record.recipients import Recipient


@dataclass(frozen=True, kw_only=True)
class BuildRequest:
    holders: Sequence[Recipient]  # none for a practice page alone
    redrawn: Sequence[Recipient]
    formats: Sequence[str]
    practice_sets: int
    out: Path
    layouts: Path | None
    processes: int

    @property
    def only_exports(self) -> bool:
        """If so, it adds its files to the folder and leaves any papers there as they are."""
        return bool(self.formats) and set(self.formats) <= set(EXPORTS)


def look(exam: Exam, layouts: Path | None) -> str:
    """A digest of the logo, the working space and the user's layouts, which all show on the paper."""
    found = sha256(repr([source.space for source in exam.sources if source.space]).encode())
    found.update(exam.logo.digest.encode() if exam.logo else b"")
    for path in sorted([*layouts.rglob("*.j2"), *layouts.glob("words.toml")]) if layouts else ():
        if not path.name.startswith(("key.", "answers.", "page.")):
            found.update(path.name.encode() + path.read_bytes())
    return found.hexdigest()
