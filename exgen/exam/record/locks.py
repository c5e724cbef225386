"""One build at a time, and file errors that say what to do."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from exgen.errors import ExgenError


@contextmanager
def locked(folder: Path, what: str) -> Iterator[None]:
    """The system releases the lock when its process dies, so a killed build blocks nothing."""
    from filelock import FileLock, Timeout

    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / "lock", blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise ExgenError(f"another build is using {what}", "Wait for it to finish.", str(folder)) from None
    try:
        yield
    finally:
        lock.release()


@contextmanager
def file_errors(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise ExgenError(
            f"cannot be written ({error.strerror or error})",
            "Check permissions and free space, here and beside the exam file, and close open papers. Nothing was lost.",
            str(error.filename or folder),
        ) from None
