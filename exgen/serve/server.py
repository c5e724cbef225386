"""Listening on loopback."""

import logging
import os
import socket
import threading
from pathlib import Path

from waitress.server import create_server

from exgen.errors import ExgenError
from exgen.serve.access_guard import Guard
from exgen.serve.course_folder import Course
from exgen.serve.routes import MAX_REQUEST, make_app, warm_up

LOOPBACK = "127.0.0.1"


class Server:
    """Takes its port at once, or with 0 any free one. `url` holds the token, and works once `run` is called."""

    def __init__(self, folder: str | Path = ".", port: int = 0) -> None:
        self.course, guard = Course(folder), Guard()
        try:
            listener = socket.create_server((LOOPBACK, port))
        except (OSError, OverflowError) as error:
            reason = (
                os.strerror(error.errno) if isinstance(error, OSError) and error.errno else "no such port"
            )
            raise ExgenError(
                f"cannot listen on port {port} ({reason})",
                "Leave it out to take any free port.",
                field="--port",
            ) from None
        origin = f"http://{LOOPBACK}:{listener.getsockname()[1]}"
        self.url, self.single_use_url = f"{origin}/?token={guard.token}", f"{origin}/?ticket={guard.ticket}"
        # Requests queue for the engine by design, which is nothing to warn of.
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        self._server = create_server(
            make_app(self.course, guard), sockets=[listener], threads=8, max_request_body_size=2 * MAX_REQUEST
        )

    def run(self) -> None:
        """Serve until Ctrl-C."""
        threading.Thread(target=warm_up, args=[self.course], daemon=True).start()
        self._server.run()
