"""Serve the page on this machine alone, until Ctrl-C."""

import logging
import secrets
import socket
from collections.abc import Iterator
from contextlib import contextmanager

from werkzeug.serving import BaseWSGIServer, make_server

from pulib.errors import InputError
from pulib.review.page.app import make_app
from pulib.review.page.views import Sitting
from pulib.runs.console import Console

HOST = "127.0.0.1"


def listen(port: int) -> socket.socket:
    try:
        return socket.create_server((HOST, port))
    except OSError:
        raise InputError(f"The port {port} is taken or reserved. Give another --port.") from None


@contextmanager
def serving(sitting: Sitting, listener: socket.socket) -> Iterator[tuple[BaseWSGIServer, str]]:
    """A server that is ready to run, and the page's address."""
    logging.getLogger("werkzeug").setLevel(logging.ERROR)  # Each request's line holds the key.
    port, key = listener.getsockname()[1], secrets.token_hex(16)
    app = make_app(sitting, key, port)
    server = make_server(HOST, port, app, threaded=True, fd=listener.fileno())
    with server, sitting.desk.refitting():
        yield server, f"http://{HOST}:{port}/{key}/"


def summarize_sitting(console: Console, sitting: Sitting) -> None:
    sheet = sitting.desk.sheet
    if not sheet.has_answers:
        console.say("", "Nothing was answered.")
        return
    console.say("")
    for topic in sitting.desk.topics:
        answers = [row.answer for row in sheet.of(topic.name)]
        console.say(f"{topic.name}: {answers.count(True):,} yes and {answers.count(False):,} no.")
    console.say("", f"Output: {sheet.path}", "The same command resumes it.")
    if sitting.commands:
        console.say("To apply the answers to the whole corpus:", "", *sitting.commands)
