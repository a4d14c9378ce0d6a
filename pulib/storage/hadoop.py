"""HDFS, object stores, and any other file system that Hadoop can open."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from py4j.protocol import Py4JJavaError

from pulib.errors import InputError
from pulib.spark.session import Session
from pulib.storage.local import local_uri
from pulib.storage.location import Entry, Location


class HadoopLocation(Location):
    requests_at_once = 16

    @staticmethod
    def qualified(session: Session, path: str) -> "HadoopLocation":
        try:
            given = HadoopLocation(session, path)
            return given.at(given.system.makeQualified(given.path).toString())
        except Py4JJavaError as error:
            raise InputError(f"Cannot reach {path}: {error.java_exception.getMessage()}") from None

    def _class(self, name: str) -> Any:
        return self.session.java(f"org.apache.hadoop.fs.{name}")

    @cached_property
    def path(self) -> Any:
        return self._class("Path")(self.uri)

    @cached_property
    def system(self) -> Any:
        return self.path.getFileSystem(self.session.hadoop_configuration)

    def entry(self) -> Entry | None:
        if not self.system.exists(self.path):
            return None
        return _hadoop_entry(self.system.getFileStatus(self.path))

    def children(self) -> list[Entry]:
        return sorted(map(_hadoop_entry, self.system.listStatus(self.path)))

    def read_range(self, start: int, count: int) -> bytes:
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


def _hadoop_entry(status: Any) -> Entry:
    size = 0 if (is_folder := status.isDirectory()) else status.getLen()
    return Entry(status.getPath().toString(), is_folder, size, status.getModificationTime())
