"""Folders in which a log says which Parquet files count. The others hold deleted or older rows."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from py4j.protocol import Py4JJavaError

from pulib.errors import InputError
from pulib.storage.location import Entry, Location

_LOGS = {"_delta_log": "Delta", ".hoodie": "Hudi", "_spark_metadata": "stream"}
_DENIED = re.compile(r"Permission|AccessDenied|AccessControl|\b403\b")
_SIGNS = {
    "Delta": re.compile(r"/_delta_log/"),
    "Hudi": re.compile(r"/\.hoodie/"),
    "Iceberg": re.compile(r"/metadata/(v\d+|\d+-[-0-9a-f]{36})(\.gz)?\.metadata\.json(\.gz)?$"),
    "Hive ACID": re.compile(r"(/[^/]+=[^/]*)*/(base|(delete_)?delta_\d{7,})_\d{7}(_v?\d+)*/[^/]+$"),
}


@dataclass(frozen=True)
class TableFolder:
    kind: str
    uri: str

    def refusal(self, name: str) -> InputError:
        folder = self.uri.removeprefix("file:")
        if self.kind == "Delta":
            return InputError(f"{name} holds the Delta table {folder}. Name each table by itself.")
        return InputError(
            f"{folder} is a table in {self.kind}'s format, whose files also hold deleted and older "
            f"rows. In place of {name} give table:NAME, in a Spark that has the table's catalog."
        )


def table_at(folder: Location) -> TableFolder | None:
    for log, kind in _LOGS.items():
        if (folder / log).exists():
            return TableFolder(kind, folder.uri.rstrip("/"))
    metadata = (folder / "metadata").entry()
    files = (folder / "metadata").children() if metadata and metadata.is_folder else []
    return table_among(folder, files)


def table_among(top: Location, files: Iterable[Entry]) -> TableFolder | None:
    """The first table that one of these files gives away."""
    for file in files:
        for kind, sign in _SIGNS.items():
            if found := sign.search(file.uri, len(top.uri.rstrip("/"))):
                return TableFolder(kind, file.uri[: found.start()])
    return None


def by_table(top: Location, entries: list[Entry]) -> dict[TableFolder | None, list[Entry]]:
    """The entries, by the table that each is or lies in."""

    @cache
    def around(uri: str) -> TableFolder | None:
        if not re.fullmatch(r"[^:]+:(//[^/]*|/[^/]+)(/.*)?", uri):
            return None
        try:
            table = table_at(top.at(f"{uri}/"))
        except (PermissionError, Py4JJavaError) as error:
            # One who may read a folder need not be allowed to look into those above it.
            if not _DENIED.search(f"{type(error)} {error}"):
                raise
            table = None
        return table or around(uri.rpartition("/")[0])

    groups: dict[TableFolder | None, list[Entry]] = {}
    for entry in entries:
        folder = entry.uri if entry.is_folder else entry.uri.rpartition("/")[0]
        groups.setdefault(around(folder.rstrip("/")), []).append(entry)
    return groups
