"""The page's addresses, and who may use them."""

import secrets
from dataclasses import replace
from typing import get_args

from flask import Flask, abort, request
from werkzeug.exceptions import HTTPException
from werkzeug.wrappers import Response

from pulib.errors import InputError
from pulib.formats.spreadsheet import SUFFIXES
from pulib.review.page.desk import Reply
from pulib.review.page.finds import finds_file
from pulib.review.page.views import Place, Sitting, View

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "connect-src 'self'; img-src 'self'; form-action 'self'; frame-ancestors 'none'; "
    "base-uri 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def make_app(sitting: Sitting, key: str, port: int) -> Flask:
    app, desk = Flask(__name__, static_url_path=f"/{key}/static"), sitting.desk
    _guard(app, key, port)

    def view() -> View:
        return View(sitting, Place.parse(request.args, sitting))

    @app.get(f"/{key}/")
    def page() -> str:
        with desk.held():
            return view().page()

    @app.get(f"/{key}/parts")
    def parts() -> dict:
        with desk.held():
            return view().parts()

    @app.post(f"/{key}/answer")
    def answer() -> dict:
        with desk.held():
            here, reply = view(), request.form["reply"]
            if reply not in get_args(Reply):
                abort(400)
            digest = Place.digest(request.form["document"])
            desk.answer(here.topic, digest, reply, here.place.view != "ask")  # type: ignore[arg-type]
            return here.after_answer().parts()

    @app.post(f"/{key}/undo")
    def undo() -> dict:
        with desk.held():
            here = view()
            if (row := desk.undo(here.topic)) and here.place.view != "answers":
                place = replace(here.place, view="read", document=row.digest)
                asked = row.digest in desk.waiting(here.topic) and here.place.view == "ask"
                here = here if asked else View(sitting, place)
            return here.parts()

    @app.get(f"/{key}/found<suffix>")
    def found(suffix: str) -> Response:
        if suffix not in SUFFIXES or not desk.shelf.is_whole_corpus:
            abort(404)
        attachment = {"Content-Disposition": f"attachment; filename=found{suffix}"}
        content = finds_file(desk, suffix)
        return Response(content, headers=attachment, mimetype="application/octet-stream")

    return app


def _guard(app: Flask, key: str, port: int) -> None:
    """Another site's page can reach this port too, under its own name or from its own origin."""
    hosts = {f"{name}:{port}" for name in ("127.0.0.1", "localhost")}

    @app.before_request
    def refuse_strangers() -> None:
        own = f"http://{request.headers.get('Host')}"
        if request.headers.get("Host") not in hosts or request.headers.get("Origin", own) != own:
            abort(403, f"This page answers only as http://127.0.0.1:{port}.")
        if not secrets.compare_digest(request.path.split("/")[1].encode(), key.encode()):
            abort(403, "Open the whole address that `pulib review` printed. It is new each time.")

    @app.after_request
    def confine(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    @app.errorhandler(HTTPException)
    def refused(error: HTTPException) -> Response:
        return Response(error.description, error.code, mimetype="text/plain")

    @app.errorhandler(InputError)
    def cannot(error: InputError) -> Response:
        return Response(str(error), 409, mimetype="text/plain")
