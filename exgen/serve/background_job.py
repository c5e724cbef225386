"""Builds and checks. Each has a process of its own, so previews stay quick and its workers can be forked."""

import json
import subprocess
import sys
import threading
from contextlib import suppress
from typing import Any

_DIED = {"cause": "the work stopped unexpectedly", "remedy": "The terminal may say why."}


class BackgroundJob:
    """`state` is the worker's latest message: progress, and last a result, an error or that it was cancelled."""

    def __init__(self, verb: str, **arguments: Any) -> None:
        self.state: dict[str, Any] = {"stage": "Starting", "done": 0, "total": 0}
        self.cancelled = False
        threading.Thread(target=self._follow, args=[{"verb": verb, **arguments}], daemon=True).start()

    @property
    def finished(self) -> bool:
        return "stage" not in self.state

    def _follow(self, request: dict[str, Any]) -> None:
        # -P, or a Python file in the course folder could pass for a library.
        command, pipe = [sys.executable, "-P", "-m", "exgen.serve.job_process"], subprocess.PIPE
        last: dict[str, Any] = {"trouble": _DIED}
        with suppress(OSError), subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) as worker:
            assert worker.stdin and worker.stdout
            print(json.dumps(request), file=worker.stdin, flush=True)
            for message in map(json.loads, worker.stdout):
                if "stage" not in message:
                    last = message
                    break
                self.state = message
                print("stop" if self.cancelled else "go", file=worker.stdin, flush=True)
        self.state = last
