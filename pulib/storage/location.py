"""Files and folders on any file system that the cluster reads."""

import os
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from pulib.spark.session import Session

_STATUS = re.compile(
    r"path=(.*?); isDirectory=(true|false);(?: length=(\d+);)?.*? modification_time=(\d+)", re.S
)
_ROOT = re.compile(r"[^:]+:(//[^/]*)?/?")


@dataclass(frozen=True, order=True)
class Entry:
    uri: str
    is_folder: bool
    size: int
    modified_ms: int

    @property
    def name(self) -> str:
        return self.uri.rpartition("/")[2]


def parse_entries(statuses: str) -> list[Entry]:
    """From Hadoop's text for many FileStatus objects; asking for each field is far slower."""
    return sorted(
        Entry(uri, folder == "true", int(size or 0), int(modified))
        for uri, folder, size, modified in _STATUS.findall(statuses)
    )


def literal(uri: str) -> str:
    """The URI as a glob that matches only itself. Spark takes every input path as a glob.

    >>> print(literal("file:/news[2026].parquet"))
    file:/news\\[2026\\].parquet
    """
    return re.sub(r"([\\*?\[\]{}])", r"\\\1", uri)


class Location(ABC):
    requests_at_once = 1  # How many it pays to have waiting for the file system's answer.
    can_rename = True  # A folder, in one step. An object store copies it file by file.

    def __init__(self, session: Session, uri: str) -> None:
        self.session, self.uri = session, uri

    def __truediv__(self, name: str) -> Self:
        return self.at(f"{self.uri.rstrip('/')}/{name}")

    def __str__(self) -> str:
        return self.uri.removeprefix("file:")

    def at(self, uri: str) -> Self:
        return type(self)(self.session, uri)

    @property
    def name(self) -> str:
        return self.uri.rpartition("/")[2]

    @property
    def parent(self) -> Self:
        return self.at(self.uri.rpartition("/")[0] + "/")

    @property
    def is_root(self) -> bool:
        return bool(_ROOT.fullmatch(self.uri))

    def relative(self, uri: str) -> str:
        """The path of something below this folder."""
        return uri.removeprefix(self.uri).lstrip("/")

    def exists(self) -> bool:
        return self.entry() is not None

    def contains(self, other: "Location") -> bool:
        """Is `other` this location or inside it, by whichever link or mount it is reached?"""
        return f"{other.resolved().rstrip('/')}/".startswith(f"{self.resolved().rstrip('/')}/")

    def is_pinned(self) -> bool:
        """Is it a root, a mount point or the working folder, which no rename can replace?"""
        if not self.uri.startswith("file:"):
            return self.is_root
        return os.path.ismount(str(self)) or Path(str(self)) == Path.cwd()

    def walk(self, partitions: bool = True, dead_links: list[str] | None = None) -> Iterator[Entry]:
        """The files here or below. Without `partitions`, only up to the first Hive partition's.

        The links that cannot be followed are added to `dead_links`.
        """
        entry = self.entry()
        if entry and not entry.is_folder:
            yield entry
        elif entry and dead_links is not None:
            dead_links += self.dead_links()
        sampled = False
        for child in self.children() if entry and entry.is_folder else ():
            is_partition = "=" in child.name
            if not child.is_folder:
                yield child
            elif partitions or not (is_partition and sampled):
                for file in self.at(child.uri).walk(partitions, dead_links):
                    is_data = file.size > 0 and not file.name.startswith(("_", "."))
                    sampled |= is_partition and is_data
                    yield file

    def dead_links(self) -> list[str]:
        """The URIs of this folder's links that lead nowhere or, with a final slash, back up."""
        return []

    def check_rename(self) -> None:  # noqa: B027
        """Refuse a file system on which `move_to` cannot work."""

    def read_bytes(self) -> bytes:
        with self.reading() as path:
            return path.read_bytes()

    def write_bytes(self, data: bytes) -> None:
        with self.writing() as path:
            path.write_bytes(data)

    @abstractmethod
    def entry(self) -> Entry | None: ...

    @abstractmethod
    def children(self) -> list[Entry]: ...

    @abstractmethod
    def read_range(self, start: int, count: int) -> bytes: ...

    @abstractmethod
    def resolved(self) -> str: ...

    @abstractmethod
    def make_folder(self) -> None: ...

    @abstractmethod
    def delete(self) -> None: ...

    @abstractmethod
    def move_to(self, target: "Location") -> bool:
        """Rename in one step. False if this or `target`'s parent is gone, or `target` is taken."""

    @abstractmethod
    @contextmanager
    def reading(self, only: Iterable[str] | None = None) -> Iterator[Path]:
        """This file or folder on the local disk, under the same name, with at least `only`."""

    @abstractmethod
    @contextmanager
    def writing(self) -> Iterator[Path]:
        """A local path. The file or folder that is made there ends up here."""
