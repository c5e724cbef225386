"""A real `exgen serve`, on a free loopback port."""

import re
import subprocess
import sys
from contextlib import contextmanager


@contextmanager
def serving(folder):
    """Gives the start-up link."""
    command = [sys.executable, "-P", "-m", "exgen", "serve"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield next(found[0] for line in server.stdout if (found := re.search(r"http://\S+", line)))
        finally:
            server.terminate()
