"""From a path as the user typed it to its location."""

import re
from pathlib import Path

from pulib.errors import InputError
from pulib.spark.session import Session
from pulib.storage.hadoop import HadoopLocation
from pulib.storage.local import LocalLocation, local_uri
from pulib.storage.location import Location

_SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+.-]+:/")


def locate(session: Session, path: str) -> Location:
    if not path.strip():
        raise InputError("A path is empty. If it comes from a variable, check that it is set.")
    if not _SCHEME.match(path) and session.default_file_system.startswith("file:"):
        path = f"file:{Path(path).expanduser().absolute()}"
    if path.startswith("file:"):
        return LocalLocation(session, local_uri(path))
    return HadoopLocation.qualified(session, path)
