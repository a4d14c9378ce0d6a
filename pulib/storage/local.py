"""The local disk."""

import errno
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from operator import attrgetter
from pathlib import Path
from stat import S_ISDIR

from pulib.storage.location import Entry, Location


class LocalLocation(Location):
    """Without its native library Hadoop starts a process for each local file, and may rename by
    copying, so the operating system is asked directly."""

    @property
    def path(self) -> Path:
        return Path(str(self))

    def entry(self) -> Entry | None:
        return _local_entry(str(self.path))

    def children(self) -> list[Entry]:
        """Without the links that lead back up, which a walk would follow for ever."""
        with os.scandir(self.path) as items:
            paths = [item.path for item in items if not (item.is_symlink() and _leads_up(item))]
        return sorted(filter(None, map(_local_entry, paths)), key=attrgetter("uri"))

    def dead_links(self) -> list[str]:
        with os.scandir(self.path) as items:
            links = [item for item in items if item.is_symlink()]
        dead = [link for link in links if not _local_entry(link.path) or _leads_up(link)]
        return [f"file:{link.path}" + "/" * Path(link).is_dir() for link in dead]

    def read_range(self, start: int, count: int) -> bytes:
        with self.path.open("rb") as file:
            file.seek(start)
            return file.read(count)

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


def _local_entry(path: str) -> Entry | None:
    """None only if nothing is there. A path that cannot be looked at must not seem absent."""
    try:
        status = os.stat(path)  # noqa: PTH116
    except OSError as error:
        if error.errno in (errno.ENOENT, errno.ENOTDIR, errno.ELOOP):
            return None
        raise
    return Entry(
        f"file:{path}", S_ISDIR(status.st_mode), status.st_size, status.st_mtime_ns // 10**6
    )


def _leads_up(link: os.DirEntry) -> bool:
    return os.path.realpath(link) in map(os.path.realpath, Path(link).parents)


def local_uri(uri: str) -> str:
    """One spelling for every `file:` URI of a file."""
    return "file:" + os.path.realpath("/" + uri.removeprefix("file:").lstrip("/"))
