"""HDFS, object stores, and any other file system that Hadoop can open."""

import errno
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from py4j.protocol import Py4JJavaError

from pulib.errors import InputError
from pulib.spark.failures import is_outage
from pulib.spark.session import Session
from pulib.storage.local import local_uri
from pulib.storage.location import Entry, Location

_OBJECT_STORES = {"s3", "s3a", "s3n", "gs", "oss", "obs", "cos", "cosn", "wasb", "wasbs"}
_ERRORS = {
    "FileNotFoundException": errno.ENOENT,
    "ParentNotDirectoryException": errno.ENOENT,
    "AccessControlException": errno.EACCES,
    "AccessDeniedException": errno.EACCES,
}


class HadoopLocation(Location):
    requests_at_once = 16

    @staticmethod
    def qualified(session: Session, path: str) -> "HadoopLocation":
        try:
            given = HadoopLocation(session, path)
            uri = given.system.makeQualified(given.path).toString()
        except Py4JJavaError as error:
            if is_outage(error):
                raise
            raise InputError(f"Cannot reach {path}: {error.java_exception.getMessage()}") from None
        is_store = uri.partition(":")[0] in _OBJECT_STORES
        return (ObjectLocation if is_store else HadoopLocation)(session, uri)

    def _class(self, name: str) -> Any:
        return self.session.java(f"org.apache.hadoop.fs.{name}")

    @cached_property
    def path(self) -> Any:
        return self._class("Path")(self.uri)

    @cached_property
    def system(self) -> Any:
        return self.path.getFileSystem(self.session.hadoop_configuration)

    def entry(self) -> Entry | None:
        with suppress(FileNotFoundError), self._os_errors():
            return _hadoop_entry(self.system.getFileStatus(self.path))
        return None

    def children(self) -> list[Entry]:
        with self._os_errors():
            return sorted(map(_hadoop_entry, self.system.listStatus(self.path)))

    @contextmanager
    def _os_errors(self) -> Iterator[None]:
        """Raise what the local disk would, for the failures that callers tell apart."""
        try:
            yield
        except Py4JJavaError as error:
            number = _ERRORS.get(error.java_exception.getClass().getSimpleName())
            if number is None:
                raise
            raise OSError(number, os.strerror(number), self.uri) from error

    def read_range(self, start: int, count: int) -> bytes:
        with self._os_errors():
            stream = self.system.open(self.path)
        try:
            stream.seek(start)
            return bytes(
                self.session.java("org.apache.commons.io.IOUtils").toByteArray(stream, count)
            )
        finally:
            stream.close()

    def resolved(self) -> str:
        if self.path.isRoot() or self.exists():
            uri = self.system.resolvePath(self.path).toString()
            return self._qualified(uri)
        parent = self.at(self.path.getParent().toString())
        return f"{parent.resolved().rstrip('/')}/{self.name}"

    def _qualified(self, uri: str) -> str:
        """A mount may lead to the local disk, or to another file system."""
        if uri.startswith("file:"):
            return local_uri(uri)
        return HadoopLocation.qualified(self.session, uri).uri

    def make_folder(self) -> None:
        with self._os_errors():
            if not (self.exists() or self.system.mkdirs(self.path)):
                raise OSError(f"Cannot make the folder {self}")

    def delete(self) -> None:
        self.system.delete(self.path, True)

    def check_rename(self) -> None:
        try:
            self._context()
        except Py4JJavaError as error:
            scheme = self.uri.partition(":")[0]
            raise InputError(
                f"Cannot publish {self}, as Hadoop has no safe rename there "
                f"({error.java_exception.getMessage()}). Set spark.hadoop.fs.AbstractFileSystem."
                f"{scheme}.impl as the connector's manual says, or give an --output elsewhere."
            ) from None

    def _context(self) -> Any:
        configuration = self.session.hadoop_configuration
        return self._class("FileContext").getFileContext(self.path.toUri(), configuration)

    def move_to(self, target: Location) -> bool:
        # FileSystem.rename would nest this inside an existing target, and report success.
        context, rename = self._context(), self._class("Options.Rename")
        destination = self._class("Path")(target.uri)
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
                with part._os_errors():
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
        return self._class("Path")(f"file:{path}")


class ObjectLocation(HadoopLocation):
    can_rename = False

    def resolved(self) -> str:
        return self.uri

    def check_rename(self) -> None:
        """None is needed."""

    def move_to(self, target: Location) -> bool:
        """For a single file, whose copy appears whole."""
        if target.exists() or not self.exists():
            return False
        target.parent.make_folder()
        return self.system.rename(self.path, self._class("Path")(target.uri))

    def write_bytes(self, data: bytes) -> None:
        with self._os_errors():
            stream = self.system.create(self.path, True)
            stream.write(data)
            stream.close()  # Closing is what stores the object, so it must not follow a failure.


def _hadoop_entry(status: Any) -> Entry:
    size = 0 if (is_folder := status.isDirectory()) else status.getLen()
    return Entry(status.getPath().toString(), is_folder, size, status.getModificationTime())
