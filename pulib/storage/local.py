"""The local disk."""

import errno
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from glob import glob
from pathlib import Path

from pulib.storage.location import Entry, Location


class LocalLocation(Location):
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

    def dead_links(self) -> list[str]:
        links = {f"file:{path}": path for path in self.path.iterdir() if path.is_symlink()}
        followed = {child.uri for child in self.children()} if links else set()
        return [uri + "/" * path.is_dir() for uri, path in links.items() if uri not in followed]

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


def local_uri(uri: str) -> str:
    """One spelling for every `file:` URI of a file."""
    return "file:" + os.path.realpath("/" + uri.removeprefix("file:").lstrip("/"))
