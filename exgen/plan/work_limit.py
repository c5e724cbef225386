"""A bound on SymPy's work, which a short formula can make endless."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count

from exgen.errors import ExgenError

_MOST_CALLS = 3_000_000  # a few seconds, and 15 times what the bank's hardest limit takes


class _TooLong(BaseException):
    """Not an Exception, which SymPy might swallow."""


@contextmanager
def work_limit(cause: str, remedy: str) -> Iterator[None]:
    """It counts function calls, since a timer would depend on the machine and work only in the main thread."""
    calls, tracer = count(), sys.gettrace()

    def tick(*_: object) -> None:
        if next(calls) > _MOST_CALLS:
            raise _TooLong

    sys.settrace(tick)
    try:
        yield
    except _TooLong:
        raise ExgenError(cause, remedy) from None
    finally:
        sys.settrace(tracer)
