"""Listening on this machine alone, and for its own page alone."""

import errno
import secrets
import socket
import threading
import webbrowser
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from flask import Flask, Response, request
from werkzeug.serving import WSGIRequestHandler, make_server

from orthonet.core import OrthonetError, public, say
from orthonet.web.jobs import Jobs
from orthonet.web.routes import make_app
from orthonet.web.settings import PORT, AppSettings
from orthonet.web.study import open_study

HOST = "127.0.0.1"
_PORTS_TRIED = 50
_POLICY = "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'; form-action 'none'"
_REFUSAL = "Open the whole address that orthonet printed when it started. It changes each time."


@dataclass(frozen=True)
class App:
    """A running app.

    Attributes
    ----------
    address : str
        What to open in a browser. It includes the token that lets you in.
    folder : Path
        The study's folder.
    """

    address: str = field(repr=False)
    folder: Path
    _stack: ExitStack = field(repr=False)

    def close(self) -> None:
        """Stop the app, and any work in hand."""
        self._stack.close()


@public(AppSettings)
def start_app(settings: AppSettings) -> App:
    """Serve the page for the study in ``folder``, in the background.

    Parameters
    ----------
    folder : path, default "orthonet-study"
        Where the study's files, forms and results are kept. It is made if need be.

    Returns
    -------
    App
        It runs until you call its ``close``, or Python ends.

    Examples
    --------
    >>> import orthonet
    >>> app = orthonet.start_app("study", port=0, browser=False)
    >>> app.address.startswith("http://127.0.0.1:")
    True
    >>> app.close()
    """
    port, token = _free_port(settings.port), secrets.token_urlsafe(32)
    with ExitStack() as stack:
        study = stack.enter_context(open_study(Path(settings.folder)))
        jobs = Jobs(study)
        stack.callback(jobs.close)
        app = make_app(study, jobs)
        _guard(app, port, token)
        server = make_server(HOST, port, app, threaded=True, request_handler=_Quiet)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        stack.callback(server.server_close)
        stack.callback(server.shutdown)
        running = App(f"http://{HOST}:{port}/?token={token}", study.folder, stack.pop_all())
    if settings.browser:
        threading.Thread(target=webbrowser.open, args=[running.address], daemon=True).start()
    return running


class _Quiet(WSGIRequestHandler):
    def log_request(self, *args: Any) -> None:
        """The log would show the token."""


def _free_port(asked: int | None) -> int:
    ports = range(PORT, PORT + _PORTS_TRIED) if asked is None else [asked]
    for port in ports:
        try:
            with socket.create_server((HOST, port)) as probe:
                return probe.getsockname()[1]
        except OSError as error:
            why = "is in use" if error.errno == errno.EADDRINUSE else "cannot be used"
    remedy = say("Give another {port}, or leave it out for the next free one.")
    raise OrthonetError(f"Port {port} {why}.", remedy)


def _guard(app: Flask, port: int, token: str) -> None:
    """Any site that the user visits can send requests here, and can point its own name here."""
    hosts, cookie = (f"{HOST}:{port}", f"localhost:{port}"), f"orthonet-{port}"

    def is_token(given: str | None) -> bool:
        return secrets.compare_digest((given or "").encode(), token.encode())

    @app.before_request
    def check() -> Response | None:
        host, origin = request.headers.get("Host"), request.headers.get("Origin")
        ours = host in hosts and origin in (None, f"http://{host}")
        ours &= request.headers.get("Sec-Fetch-Site", "none") in ("none", "same-origin")
        if ours and (is_token(request.args.get("token")) or is_token(request.cookies.get(cookie))):
            return None
        return Response(_REFUSAL, 403, mimetype="text/plain")

    @app.after_request
    def mark(response: Response) -> Response:
        if response.status_code != 403 and is_token(request.args.get("token")):
            response.set_cookie(cookie, token, httponly=True, samesite="Strict")
        response.headers.setdefault("Content-Security-Policy", _POLICY)
        response.headers["X-Content-Type-Options"] = "nosniff"
        response.headers["Referrer-Policy"] = "same-origin"
        response.headers["Cache-Control"] = "no-store"
        return response
