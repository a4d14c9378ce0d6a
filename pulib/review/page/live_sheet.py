"""The sheet behind the page. It is the only record: there is no other file to keep or to lose."""

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from pulib.errors import InputError
from pulib.formats.file import FileOptions
from pulib.formats.packing import format_of
from pulib.formats.sheet import SheetRow, is_sheet, read_sheet, write_sheet
from pulib.review.page.grids import CsvGrid, Grid, WorkbookGrid
from pulib.storage.publishing import never_replaced

Name = tuple[str, int]  # A topic, and a text's digest.


class LiveSheet:
    """Another program may save the file at any time. What it says then holds, but it cannot take
    away the rows that were added here: it may have opened the file before they were."""

    def __init__(self, path: Path, encoding: str = "utf-8") -> None:
        self.path, self._suffix = path.resolve(), format_of(path.name)
        self._options = FileOptions(encoding, flag_prefix="--reviewed-")
        self.rows: dict[Name, SheetRow] = {}
        self._added: set[Name] = set()
        self._numbers: dict[Name, list[int]] = {}
        self._grid: Grid | None = None
        self._stamp: tuple[int, ...] | None = None
        self.refresh()

    @property
    def has_answers(self) -> bool:
        return any(row.answer is not None for row in self.rows.values())

    def of(self, topic: str) -> list[SheetRow]:
        return [row for row in self.rows.values() if row.topic == topic]

    def refresh(self) -> bool:
        """Read the file again if it has changed, and say whether it had."""
        if (stamp := _stamp(self.path)) == self._stamp:
            return False
        with self._explained():
            found, grid = self._read() if stamp else ([], None)
            earlier, self.rows, self._numbers, self._grid = self.rows, {}, {}, grid
            for row, number in zip(found, grid.keyed if grid else [], strict=True):
                self._numbers.setdefault(name := (row.topic, row.digest), []).append(number)
                if name not in self.rows or row.answer is not None:
                    self.rows[name] = row
            self._stamp = stamp
            lost = [name for name in earlier if name in self._added or not stamp]
            self.rows |= (restored := {n: earlier[n] for n in lost if n not in self.rows})
            if restored:
                self._save(list(restored.values()))
        return True

    def put(self, row: SheetRow) -> None:
        """When this returns, the row is on the disk."""
        self.refresh()
        with self._explained():
            self._save([row])
        if (name := (row.topic, row.digest)) not in self.rows:
            self._added.add(name)
        self.rows[name] = row

    def _save(self, rows: list[SheetRow]) -> None:
        self._stamp = ()  # If this fails, the grid is ahead of the file, and must be read again.
        if self._grid is None:
            self._replace(lambda draft: write_sheet(draft, self._suffix, rows))
            self._grid = self._open_grid()
            keyed = zip(rows, self._grid.keyed, strict=True)
            self._numbers = {(row.topic, row.digest): [number] for row, number in keyed}
            return
        for row in rows:
            cells = row.named_cells()
            numbers = self._numbers.setdefault((row.topic, row.digest), [])
            for number in numbers:
                self._grid.put(number, {"answer": cells["answer"]})
            if not numbers:
                numbers.append(self._grid.put(None, cells))
        self._replace(self._write_grid)

    def _write_grid(self, draft: Path) -> None:
        assert self._grid
        with draft.open("wb") as file:
            self._grid.write(file)

    def _replace(self, write: Callable[[Path], None]) -> None:
        """Whole or not at all, even if the power fails."""
        write(draft := _beside(self.path, "draft"))
        if self.path.exists():
            shutil.copymode(self.path, draft)
        _sync(draft)
        stamp = _stamp(draft)
        draft.replace(self.path)
        _sync(self.path.parent)
        self._stamp = stamp

    def _read(self) -> tuple[list[SheetRow], Grid]:
        if self.path.is_dir() or not is_sheet(self.path):
            raise never_replaced(self.path, "a review sheet")
        return read_sheet(self.path, str(self.path), self._options), self._open_grid()

    def _open_grid(self) -> Grid:
        if self._suffix == ".xlsx":
            return WorkbookGrid(self.path)
        return CsvGrid(self.path, self._options)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise InputError(f"Cannot save {self.path}: {error.strerror}.") from None


@contextmanager
def sole_use(path: Path) -> Iterator[None]:
    """The system lifts the lock if this process is killed."""
    lock = FileLock(_beside(path.resolve(), "lock"), blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise InputError(
            f"Another review page has {path} open. Use that page, or stop it with Ctrl-C."
        ) from None
    except OSError as error:
        raise InputError(
            f"Cannot write in {path.parent}: {error.strerror}. Give another --output."
        ) from None
    try:
        yield
    finally:
        Path(lock.lock_file).unlink(missing_ok=True)
        lock.release()


def _beside(path: Path, role: str) -> Path:
    return path.with_name(f".{path.name}.{role}")


def _stamp(path: Path) -> tuple[int, ...] | None:
    if not path.exists():
        return None
    status = path.stat()
    return status.st_mtime_ns, status.st_size, status.st_ino


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
