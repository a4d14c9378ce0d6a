"""Files and folders on any file system that the cluster reads."""

import errno
import os
import re
import shutil
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from glob import glob
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

from py4j.protocol import Py4JJavaError

from pulib.errors import InputError
from pulib.spark.session import Session

_SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+.-]+:/")
_STATUS = re.compile(
    r"path=(.*?); isDirectory=(true|false);(?: length=(\d+);)?.*? modification_time=(\d+)", re.S
)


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
    def __init__(self, session: Session, uri: str) -> None:
        self.session, self.uri = session, uri

    @staticmethod
    def of(session: Session, path: str) -> "Location":
        if not path.strip():
            raise InputError("A path is empty. If it comes from a variable, check that it is set.")
        if not _SCHEME.match(path) and session.default_file_system.startswith("file:"):
            path = f"file:{Path(path).expanduser().absolute()}"
        if path.startswith("file:"):
            return _Local(session, "file:" + os.path.realpath("/" + path[5:].lstrip("/")))
        try:
            unqualified = _Hadoop(session, path)
            return _Hadoop(session, unqualified.system.makeQualified(unqualified.path).toString())
        except Py4JJavaError as error:
            raise InputError(f"Cannot reach {path}: {error.java_exception.getMessage()}") from None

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

    def exists(self) -> bool:
        return self.entry() is not None

    def contains(self, other: "Location") -> bool:
        """Is `other` this location or inside it, by whichever link or mount it is reached?"""
        return f"{other.resolved().rstrip('/')}/".startswith(f"{self.resolved().rstrip('/')}/")

    def is_pinned(self) -> bool:
        """Is it a mount point or the working folder, which no rename can replace?"""
        local = self.uri.startswith("file:")
        return local and (os.path.ismount(str(self)) or Path(str(self)) == Path.cwd())

    def walk(self, partitions: bool = True) -> Iterator[Entry]:
        """The files here or below. Without `partitions`, only up to the first Hive partition's."""
        entry = self.entry()
        if entry and not entry.is_folder:
            yield entry
        sampled = False
        for child in self.children() if entry and entry.is_folder else ():
            is_partition = "=" in child.name
            if not child.is_folder:
                yield child
            elif partitions or not (is_partition and sampled):
                for file in self.at(child.uri).walk(partitions):
                    sampled |= is_partition and not file.name.startswith(("_", "."))
                    yield file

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
    def matches(self) -> list[Entry]:
        """What this location matches as a glob."""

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


class _Local(Location):
    """Without its native library Hadoop starts a process for each local file, and may rename by
    copying, so the operating system is asked directly."""

    @property
    def path(self) -> Path:
        return Path(str(self))

    def entry(self) -> Entry | None:
        return _local_entry(self.path) if self.path.exists() else None

    def children(self) -> list[Entry]:
        """Without the links that lead back up, which a walk would follow for ever."""
        above = {folder.resolve() for folder in (self.path, *self.path.parents)}
        paths = (p for p in self.path.iterdir() if not (p.is_symlink() and p.resolve() in above))
        return sorted(filter(None, map(_local_entry, paths)))

    def matches(self) -> list[Entry]:
        return sorted(filter(None, (_local_entry(Path(path)) for path in glob(str(self)))))  # noqa: PTH207

    def resolved(self) -> str:
        return f"file:{self.path.resolve()}"

    def make_folder(self) -> None:
        self.path.mkdir(parents=True, exist_ok=True)

    def delete(self) -> None:
        if self.path.is_file():
            self.path.unlink()
        shutil.rmtree(self.path, ignore_errors=True)

    def move_to(self, target: Location) -> bool:
        if Path(str(target)).is_file():
            return False
        try:
            self.path.rename(str(target))
        except OSError as error:
            if error.errno in (errno.ENOENT, errno.ENOTEMPTY, errno.EEXIST, errno.EISDIR):
                return False
            raise
        return True

    @contextmanager
    def reading(self, only: Iterable[str] | None = None) -> Iterator[Path]:
        yield self.path

    @contextmanager
    def writing(self) -> Iterator[Path]:
        yield self.path


def _local_entry(path: Path) -> Entry | None:
    try:
        status = path.stat()
    except FileNotFoundError:  # Another run may be tidying the same folder.
        return None
    return Entry(f"file:{path}", path.is_dir(), status.st_size, status.st_mtime_ns // 10**6)


class _Hadoop(Location):
    @cached_property
    def _package(self) -> Any:
        return self.session.jvm.org.apache.hadoop.fs

    @cached_property
    def path(self) -> Any:
        return self._package.Path(self.uri)

    @cached_property
    def system(self) -> Any:
        return self.path.getFileSystem(self.session.hadoop_configuration)

    def entry(self) -> Entry | None:
        if not self.system.exists(self.path):
            return None
        return _hadoop_entry(self.system.getFileStatus(self.path))

    def children(self) -> list[Entry]:
        return sorted(map(_hadoop_entry, self.system.listStatus(self.path)))

    def matches(self) -> list[Entry]:
        return sorted(map(_hadoop_entry, self.system.globStatus(self.path) or []))

    def resolved(self) -> str:
        if self.path.isRoot() or self.exists():
            uri = self.system.resolvePath(self.path).toString()
            return Location.of(self.session, uri).uri
        parent = self.at(self.path.getParent().toString())
        return f"{parent.resolved().rstrip('/')}/{self.name}"

    def make_folder(self) -> None:
        if not (self.exists() or self.system.mkdirs(self.path)):
            raise OSError(f"Cannot make the folder {self}")

    def delete(self) -> None:
        self.system.delete(self.path, True)

    def move_to(self, target: Location) -> bool:
        # FileSystem.rename would nest this inside an existing target, and report success.
        configuration = self.session.hadoop_configuration
        context = self._package.FileContext.getFileContext(self.path.toUri(), configuration)
        rename = self._package.Options.Rename
        destination = self._package.Path(target.uri)
        try:
            if target.exists() and not target.children():
                self.system.delete(destination, False)
            context.rename(self.path, destination, self.session.java_array(rename, rename.NONE))
        except Py4JJavaError:
            if target.exists() or not (self.exists() and target.parent.exists()):
                return False
            raise
        return True

    @contextmanager
    def reading(self, only: Iterable[str] | None = None) -> Iterator[Path]:
        with self._local_twin() as path:
            parts = [(self, path)] if only is None else [(self / n, path / n) for n in only]
            for part, local in parts:
                self.system.copyToLocalFile(False, part.path, self._local(local), True)
            yield path

    @contextmanager
    def writing(self) -> Iterator[Path]:
        with self._local_twin() as path:
            yield path
            self.system.copyFromLocalFile(False, True, self._local(path), self.path)

    @contextmanager
    def _local_twin(self) -> Iterator[Path]:
        with TemporaryDirectory(prefix="pulib-") as folder:
            yield Path(folder, self.name)

    def _local(self, path: Path) -> Any:
        return self._package.Path(f"file:{path}")


def _hadoop_entry(status: Any) -> Entry:
    size = 0 if (is_folder := status.isDirectory()) else status.getLen()
    return Entry(status.getPath().toString(), is_folder, size, status.getModificationTime())
