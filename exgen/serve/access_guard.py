"""Who may ask. Other sites open in the browser, and other users of the machine, can all reach a loopback port."""

import re
import secrets

from flask import Flask, Response, abort, request

_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:\d{1,5})?")  # any port, for the sake of ssh -L
_HEADERS = {
    # A previewed page brings its own styles and figures, and never a script.
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
    "object-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class Guard:
    """The token is never a cookie, which a browser would also send to every other port."""

    def __init__(self) -> None:
        self.token = secrets.token_urlsafe(24)
        # Anyone can read the command that opens a browser, so that gets a ticket, good for one visit.
        self.ticket = secrets.token_urlsafe(24)

    def protect(self, app: Flask) -> None:
        app.before_request(self._check)
        app.after_request(_with_headers)

    def has_token(self) -> bool:
        given = request.headers.get("X-Token") or request.args.get("token", "")
        return secrets.compare_digest(given.encode(), self.token.encode())

    def redeem(self) -> bool:
        valid = secrets.compare_digest(request.args.get("ticket", "").encode(), self.ticket.encode())
        if valid:
            self.ticket = secrets.token_urlsafe(24)
        return valid

    def _check(self) -> None:
        host = request.headers.get("Host", "").lower()
        if not _OWN_HOST.fullmatch(host):
            abort(403, "this server answers only to 127.0.0.1 and localhost")
        if request.headers.get("Origin", f"http://{host}") != f"http://{host}":
            abort(403, "this server answers only its own page")
        if request.endpoint not in ("home", "static") and not self.has_token():
            abort(403, "this needs the link that exgen serve printed when it last started")


def _with_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    return response
