"""What the page can ask for."""

import io
import json
import mimetypes
import threading
import zipfile
from contextlib import suppress
from functools import lru_cache
from typing import IO, Any

import pandas as pd
from flask import Flask, Request, Response, abort, request, send_file
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from orthonet.core import OrthonetError, examples, listed
from orthonet.core.files import one_job
from orthonet.core.notes import worded
from orthonet.core.settings import options_of
from orthonet.lexicon.dictionaries import frequency_languages
from orthonet.measures import registry
from orthonet.measures.exploring import Explorer
from orthonet.models.loading import open_model
from orthonet.models.settings import MODEL_FILE
from orthonet.tables.word_lists import read_table
from orthonet.tables.workbook import Sheet, to_xlsx
from orthonet.web import forms
from orthonet.web.examples import provide
from orthonet.web.jobs import Jobs
from orthonet.web.messages import message
from orthonet.web.study import RECORD, Study
from orthonet.web.tools import TOOLS, Tool

MAX_UPLOAD, MAX_FILES, MAX_EXPLORED = 100 * 10**6, 5000, 30
_TOO_LARGE = f"One upload can have {MAX_UPLOAD // 10**6} MB in {MAX_FILES:,} files."
_HEADINGS_UP_TO = 5 * 10**6
# A study may come from anyone, so its pages get no way to act as the app's own.
_PAGES = {
    "report.html": "sandbox allow-same-origin allow-downloads; default-src 'none'; img-src data:; "
    "style-src 'unsafe-inline'; frame-ancestors 'self'",
    "experiment.html": "sandbox allow-scripts allow-forms allow-downloads allow-modals; "
    "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'",
}


class _InMemory(Request):
    def _get_file_stream(self, *args: Any, **given: Any) -> IO[bytes]:
        """A large upload would otherwise pass through a file outside the study."""
        return io.BytesIO()


def make_app(study: Study, jobs: Jobs) -> Flask:
    # Windows may have other types for these, and a browser would then refuse them.
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("text/css", ".css")
    app = Flask(__name__)
    app.request_class = _InMemory
    app.config.update(MAX_CONTENT_LENGTH=MAX_UPLOAD, MAX_FORM_PARTS=MAX_FILES)
    app.add_url_rule("/", "page", lambda: app.send_static_file("index.html"))
    app.add_url_rule("/api/tools", "tools", _catalogue)
    for add in (_errors, _the_study, _exploring, _results):
        add(app, study)
    _running(app, study, jobs)
    return app


def _catalogue() -> dict[str, Any]:
    shown = ("screen", "title", "button", "about", "source", "example", "start", "strike", "takes")
    return {
        "tools": [
            {"name": name, "fields": forms.fields(tool)}
            | {key: getattr(tool, key) for key in shown}
            for name, tool in TOOLS.items()
        ],
        "measures": [
            {
                "name": name,
                "title": registry.title(name, first=True),
                "meaning": measure.meaning,
                "numeric": name in registry.NUMERIC,
            }
            for name, measure in registry.MEASURES.items()
            if measure.needs != "tokenizer"
        ],
        "languages": frequency_languages(),
        "limits": {"upload": MAX_UPLOAD, "files": MAX_FILES, "explored": MAX_EXPLORED},
        "too_large": _TOO_LARGE,
    }


def _body() -> dict[str, Any]:
    body = request.get_json()
    return body if isinstance(body, dict) else abort(400)


def _tool(name: str) -> Tool:
    return TOOLS.get(name) or abort(404)


def _model(study: Study) -> str | None:
    """The model that the request names, or else the study's. The commands would take a model file
    in its folder for their default."""
    chosen = request.args.get("model", study.state["model"])
    if chosen and study.has(chosen):
        return chosen
    return "reference" if (study.folder / MODEL_FILE).exists() else None


def _errors(app: Flask, study: Study) -> None:
    @app.errorhandler(OrthonetError)
    def mistake(error: OrthonetError) -> Any:
        with worded(forms.as_labels):
            return message(error), 400

    @app.errorhandler(HTTPException)
    def refusal(error: HTTPException) -> Any:
        text = _TOO_LARGE if isinstance(error, RequestEntityTooLarge) else error.name
        return message(OrthonetError(text)), error.code


def _the_study(app: Flask, study: Study) -> None:
    @app.put("/api/forms/<name>")
    def keep_form(name: str) -> Any:
        if name not in (*TOOLS, "explore"):
            abort(404)
        study.keep_form(name, _body())
        return {}

    @app.put("/api/model")
    def use_model() -> Any:
        if (name := _body().get("model")) is not None:
            open_model(study.path(str(name)))
        study.change(model=name)
        return {}

    @app.post("/api/files")
    def upload() -> Any:
        uploads = [(file.filename or "", file.read()) for file in request.files.getlist("files")]
        if not uploads:
            raise OrthonetError("There was no file to add.")
        return {"name": study.add(uploads)}

    @app.get("/api/columns")
    def columns() -> Any:
        """Headings to suggest. A file that has none, or is large, gets no suggestions."""
        name = request.args["name"]
        path, found = study.path(name), []
        if study.has(name) and path.is_dir():
            path = min((file for file in path.rglob("[!.]*") if file.is_file()), default=path)
        if path.is_file() and path.stat().st_size < _HEADINGS_UP_TO:
            with suppress(OrthonetError):
                found = list(map(str, read_table(path).others.columns))
        return {"columns": found}


def _running(app: Flask, study: Study, jobs: Jobs) -> None:
    @app.get("/api/study")
    def state() -> Any:
        # A job that has ended must find its result in the list.
        running = jobs.states()
        found = {"folder": str(study.folder), "files": study.files(), "results": study.results()}
        return study.state | found | {"jobs": running}

    @app.post("/api/run/<name>")
    def start(name: str) -> Any:
        tool, typed = _tool(name), _body()
        provide(typed.values(), study)
        with worded(forms.as_labels):
            given = forms.read(tool, typed, study)
        model = _model(study)
        if model and any(declared.name == "model" for declared in options_of(tool.settings)):
            given["model"] = model
        jobs.start(name, given)
        return {}

    @app.delete("/api/run/<name>")
    def cancel(name: str) -> Any:
        jobs.cancel(name)
        return {}


def _exploring(app: Flask, study: Study) -> None:
    # The speech synthesiser and the measures' tables are for one thread at a time.
    lock = threading.Lock()

    @lru_cache(maxsize=1)
    def explorer(name: str | None) -> Explorer:
        return Explorer(
            open_model("reference" if name in (None, "reference") else study.path(name))
        )

    @app.post("/api/explore")
    def explore() -> Any:
        items = str(_body().get("text", "")).replace(",", " ").split(maxsplit=MAX_EXPLORED)
        if len(items) > MAX_EXPLORED:
            raise OrthonetError(
                f"This shows {MAX_EXPLORED} strings at most.", "For more, score a list."
            )
        with lock, one_job():
            found = explorer(_model(study))
            return {"measures": found.names, "rows": found(items)}


def _results(app: Flask, study: Study) -> None:
    def result(name: str) -> str:
        return f"results/{name}" if study.has(f"results/{name}/{RECORD}") else abort(404)

    @app.get("/results/<name>/<file>")
    def stored(name: str, file: str) -> Response:
        if not (path := study.path(f"{result(name)}/{file}")).is_file():
            abort(404)
        shown = file in _PAGES and "download" not in request.args
        title = f"{name}{path.suffix}" if path.stem == "table" else file
        response = send_file(path, as_attachment=not shown, download_name=title)
        if shown:
            response.headers["Content-Security-Policy"] = _PAGES[file]
        return response

    @app.get("/results/<name>/table.xlsx")
    def workbook(name: str) -> Response:
        table = json.loads(study.path(f"{result(name)}/table.json").read_bytes())
        frame = pd.DataFrame(table["rows"], columns=table["columns"], dtype=object)
        return send_file(
            io.BytesIO(to_xlsx(Sheet(frame))), as_attachment=True, download_name=f"{name}.xlsx"
        )

    @app.get("/results/<name>/all.zip")
    def archive(name: str) -> Response:
        buffer = io.BytesIO()
        # This refuses a link that leads out of the study.
        study.has(result(name))
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as packed:
            for path in sorted(study.path(result(name)).glob("[!.]*")):
                packed.write(path, f"{name}/{path.name}")
        buffer.seek(0)
        return send_file(buffer, as_attachment=True, download_name=f"{name}.zip")

    @app.delete("/results/<name>")
    def remove(name: str) -> Any:
        inside = f"{result(name)}/"
        dependents = [str(other["number"]) for other in study.results() if _reads(other, inside)]
        if dependents:
            cause = f"Result {examples(dependents)} was made from this one."
            raise OrthonetError(cause, "Delete that first.")
        study.delete(inside)
        if str(study.state["model"]).startswith(inside):
            study.change(model=None)
        return {}


def _reads(result: dict[str, Any], folder: str) -> bool:
    """Whether one of a result's inputs is in that folder."""
    entries = (entry for value in result["values"].values() for entry in listed(value))
    return any(str(entry).startswith(folder) for entry in entries)
