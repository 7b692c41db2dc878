"""A stand-in for JATOS, on this machine, that follows its source (github.com/JATOS/JATOS).

The import is that of ImportExportService, StudyDeserializer and StudyProperties; the runs are
those of Publix and PublixUtils; the batch session is that of BatchActionHandler.
"""

import json
import queue
import re
import threading
import time
import uuid
import zipfile
from contextlib import suppress
from dataclasses import dataclass, field
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path, PurePosixPath
from urllib.parse import parse_qsl, urlsplit

_RESERVED_FOLDERS = {"jatos", "publix", "public", "assets", "study_assets_root", "study_assets"}


def import_study(path):
    """A .jzip's study and its component's page, if JATOS would take it."""
    with zipfile.ZipFile(path) as archive:
        members = [PurePosixPath(name) for name in archive.namelist()]
        (description,) = [str(name) for name in members if name.parts[0].endswith(".jas")]
        (folder,) = {name.parts[0] for name in members if len(name.parts) > 1}
        stored = json.loads(archive.read(description))
        study = stored["data"]
        (component,) = study["componentList"]
        page = archive.read(f"{folder}/{component['htmlFilePath']}")
    assert int(stored["version"]) == 3 and component["active"]
    assert uuid.UUID(study["uuid"]) != uuid.UUID(component["uuid"])
    assert re.fullmatch(r"\w{1,255}", study["dirName"], re.ASCII)
    assert study["dirName"] not in _RESERVED_FOLDERS
    for text in (study["title"], study["description"], component["title"]):
        assert re.fullmatch(r"[^<>]{1,255}", text)
    return study, page


@dataclass
class StudyResult:
    """``data`` has a text for each component result. The last three fields are faults to plant."""

    number: int
    worker: int
    worker_type: str
    query: dict
    state: str = "STARTED"
    data: list = field(default_factory=list)
    channel: queue.Queue | None = None
    refused: set = field(default_factory=set)
    loses_replies: int = 0
    patch_gate: threading.Barrier | None = None

    @property
    def rows(self):
        return [json.loads(line) for text in self.data for line in text.splitlines()]


class Jatos(ThreadingHTTPServer):
    """``seconds_ahead`` lets the server's time pass. ``completions`` has each visit to /done."""

    def __init__(self, jzip):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.jzip = jzip
        self.results, self.completions = [], []
        self.session, self.version, self.conflicts = {}, 1, 0
        self.seconds_ahead = 0
        self.refused = set()
        self.lock = threading.Lock()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def link(self, query="", worker_type="GeneralMultiple"):
        return f"{self.address}/publix/{worker_type}?{query}"

    def export(self):
        """The results' data as plain text."""
        return "".join(f"{text}\n" for result in self.results for text in result.data)

    def close(self):
        for result in self.results:
            if result.channel:
                result.channel.put(None)
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        """A page that is reloaded or closed breaks its connections."""


class _Handler(BaseHTTPRequestHandler):
    server: Jatos

    def log_message(self, *details):
        pass

    def date_time_string(self, timestamp=None):
        return formatdate(time.time() + self.server.seconds_ahead, usegmt=True)

    def reply(self, body="", status=200, kind="text/html", **headers):
        self.send_response(status)
        for name, value in {"Content-Type": f"{kind}; charset=utf-8", **headers}.items():
            self.send_header(name, value)
        self.send_header("Cache-Control", "no-store")
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body if isinstance(body, bytes) else body.encode())

    def handle_request(self):
        address = urlsplit(self.path)
        self.query = dict(parse_qsl(address.query, keep_blank_values=True))
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        match address.path.split("/")[1:]:
            case ["done"]:
                self.server.completions.append(self.query)
                self.reply("Credit granted")
            case ["publix", worker_type]:
                self.start_study(worker_type)
            case ["publix", run, *_, action]:
                result = self.server.results[int(run.removeprefix("uuid")) - 1]
                if action in result.refused | self.server.refused:
                    return self.reply(status=503)
                getattr(self, action.replace(".", "_").lower())(result)
            case _:
                self.reply(status=404)

    do_GET = do_POST = do_HEAD = handle_request

    def start_study(self, worker_type):
        if worker_type == "GeneralSingle" and "Cookie" in self.headers:
            return self.reopen(int(self.headers["Cookie"].removeprefix("result=")))
        with self.server.lock:
            number = len(self.server.results) + 1
            # Workers are counted across the whole server, and a personal link has just one.
            worker = 500 if worker_type == "PersonalMultiple" else 500 + 2 * number
            self.server.results.append(StudyResult(number, worker, worker_type, self.query))
        cookie = {"Set-Cookie": f"result={number}"}
        self.reply(status=303, Location=f"/publix/uuid{number}/component/start", **cookie)

    def reopen(self, number):
        """A link for one use opens its result again only if the study allows previews."""
        study, _ = import_study(self.server.jzip)
        if not study["allowPreview"]:
            return self.reply("A study can be done only once.", 403)
        self.reply(status=303, Location=f"/publix/uuid{number}/component/start")

    def start(self, result):
        study, page = import_study(self.server.jzip)
        if result.data and not study["componentList"][0]["reloadable"]:
            result.state = "FAIL"
        if result.state != "STARTED":
            return self.reply("This study run is over.", 403)
        result.data.append("")
        self.reply(page)

    def jatos_js(self, result):
        self.reply(Path(__file__).with_name("jatos_mock.js").read_bytes(), kind="text/javascript")

    def initdata(self, result):
        values = {
            "urlQueryParameters": result.query,
            "workerId": str(result.worker),
            "workerType": result.worker_type,
            "studyResultId": str(result.number),
            "studyResultUuid": f"uuid{result.number}",
            "batchId": "1",
        }
        self.reply(json.dumps(values), kind="application/json")

    def resultdata(self, result):
        if result.state != "STARTED":
            return self.reply(status=403)
        result.data[-1] += self.body
        if result.loses_replies:
            result.loses_replies -= 1
            return self.reply(status=504)
        self.reply()

    def end(self, result):
        if result.state == "STARTED":
            result.state = "FAIL" if self.query.get("successful") == "false" else "FINISHED"
        self.reply("This study is finished.")

    def open(self, result):
        channel = queue.Queue()
        with self.server.lock:
            if result.channel:
                result.channel.put(None)
            result.channel = channel
            channel.put({"data": dict(self.server.session), "version": self.server.version})
        self.reply(kind="text/event-stream")
        with suppress(ConnectionError):
            while message := channel.get():
                self.wfile.write(f"data: {json.dumps(message)}\n\n".encode())

    def patch(self, result):
        if result.patch_gate:
            gate, result.patch_gate = result.patch_gate, None
            gate.wait()
        message, server = json.loads(self.body), self.server
        with server.lock:
            if message["version"] == server.version:
                (patch,) = message["patches"]
                server.session[patch["path"][1:]] = patch["value"]
                server.version += 1
                for member in filter(lambda other: other.channel, server.results):
                    member.channel.put({"patches": [patch], "version": server.version})
                result.channel.put({"action": "SESSION_ACK", "version": server.version})
            else:
                server.conflicts += 1
                result.channel.put({"action": "SESSION_FAIL", "version": server.version})
        self.reply()
