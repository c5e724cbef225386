"""Running tasks on every core, with results that don't depend on how many there are."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, TypeVar

from exgen.errors import ExgenError

if TYPE_CHECKING:
    from concurrent.futures import Executor

T = TypeVar("T")
Progress = Callable[[str, int, int], object]  # the stage, how much of it is done, and of how much


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def start_method() -> str:
    """Forking saves each worker its imports, but is safe only on Linux and before any thread, Typst's included."""
    chosen = multiprocessing.get_start_method(allow_none=True)
    safe = sys.platform == "linux" and threading.active_count() == 1 and "typst" not in sys.modules
    return chosen if chosen and chosen != "fork" else "fork" if safe else "spawn"


class Workers:
    def __init__(self, pool: "Executor | None", progress: Progress | None) -> None:
        self.pool, self.progress = pool, progress or (lambda *_: None)

    def start(self, task: Callable[[], T]) -> Callable[[], T]:
        """Returns the function that waits for its result."""
        return self.pool.submit(task).result if self.pool else task

    def run(
        self,
        stage: str,
        tasks: Sequence[Callable[[], T]],
        sizes: Sequence[int] = (),
        started: Sequence[Callable[[], T]] = (),
    ) -> list[T]:
        """The results in order, from those `started` on. If several tasks fail, the error is the first one's."""
        sizes = sizes or [1] * (len(started) + len(tasks))
        results, done, total = [], 0, sum(sizes)
        self.progress(stage, 0, total)
        for result, size in zip([*started, *map(self.start, tasks)], sizes, strict=True):
            results.append(result())
            self.progress(stage, done := done + size, total)
        return results


@contextmanager
def workers(count: int, progress: Progress | None, prepare: Callable[[], object]) -> Iterator[Workers]:
    """`prepare` loads what every worker needs. Before a fork that is done once, not once in each."""
    if count == 1:
        yield Workers(None, progress)
        return
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

    if (method := start_method()) == "fork":
        prepare()
    pool = ProcessPoolExecutor(min(count, 61), multiprocessing.get_context(method), _start)
    try:
        yield Workers(pool, progress)
    except BrokenProcessPool:
        raise ExgenError(
            "a worker process died, perhaps for lack of memory",
            "Try --workers 1. In a Python script, make this call under `if __name__ == '__main__':`.",
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


def _start() -> None:
    # At Ctrl-C, stop at once and leave the talking to the parent.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # A stream keeps its variants, and looking through them, or through the imports, finds nothing to free.
    gc.freeze()
    gc.set_threshold(500_000, 50, 100)
    # Typst's own threads would only compete with the other workers.
    os.environ.setdefault("RAYON_NUM_THREADS", "1")
    threading.Thread(target=_die_with_parent, daemon=True).start()


def _die_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
