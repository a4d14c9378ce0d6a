"""Stage a result beside its output folder, and publish it by an exclusive rename.

    .pulib-<run>/heartbeat   rewritten while the run lives
    .pulib-<run>/new/        the result, until it becomes OUT
    .pulib-<run>/old/<OUT>   the earlier result, from just before that rename
    .pulib-<run>/scratch/

So at every moment a whole result is in OUT or in `old`, from where the next run puts it back.
"""

import re
import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Self

from py4j.protocol import Py4JError

from pulib.errors import InputError, PulibError
from pulib.record.base import RunHeader
from pulib.spark.failures import is_outage
from pulib.storage.listing import data_paths
from pulib.storage.location import Location
from pulib.storage.publishing import earlier_header, read_header, refuse_foreign_files

STALE_MS = 10 * 60 * 1000
_STAGING = re.compile(r"\.pulib-([0-9a-f]{32})")
_HEARTBEAT_SECONDS = 20


class Staging:
    def __init__(self, output: Location, run_id: str) -> None:
        self.output, self.run_id = output, run_id
        self.folder = folder = self._place()
        self.new, self.old, self.scratch = folder / "new", folder / "old", folder / "scratch"
        self.heartbeat = folder / "heartbeat"

    def _place(self) -> Location:
        return self.output.parent / f".pulib-{self.run_id}"

    @classmethod
    def beside(cls, output: Location) -> Self:
        return cls(output, uuid.uuid4().hex)

    @property
    def result(self) -> Location:
        """Where a run writes a result that is a folder."""
        return self.new

    def create(self) -> None:
        self.new.make_folder()
        self.old.make_folder()
        self.heartbeat.write_bytes(b"")

    def last_sign_of_life(self) -> int:
        entry = self.heartbeat.entry() or self.folder.entry()
        return entry.modified_ms if entry else 0

    def recover(self) -> None:
        """Clear up after the runs that died beside this one."""
        now = self.last_sign_of_life()  # By the file system's clock, which may not be ours.
        for entry in self.output.parent.children():
            found = _STAGING.fullmatch(entry.name)
            if entry.is_folder and found and found[1] != self.run_id:
                other = Staging(self.output, found[1])
                with suppress(OSError, Py4JError):  # It may be another user's.
                    other.restore(only=self.output.name)
                    if now - other.last_sign_of_life() > STALE_MS:
                        # Take it away first: it may only be asleep, and must not publish a part.
                        taken = Staging.beside(self.output)
                        if other.folder.move_to(taken.folder):
                            taken.discard()

    def publish(self, earlier: RunHeader | None) -> None:
        """Make the staged result OUT, provided that OUT is still as the run found it."""
        alive = self.heartbeat.exists
        if not (alive() and self._make_way(earlier) and self.new.move_to(self.output)):
            raise self._overtaken() if alive() else self._taken_for_dead()

    def _make_way(self, earlier: RunHeader | None) -> bool:
        output = self.output
        if earlier_header(output) != earlier:
            return False
        if earlier is None:
            return True
        files, aside = data_paths(output), self.old / output.name
        refuse_foreign_files(output, earlier)
        # OUT may change up to the rename, so look again at what was moved. `discard` puts it back.
        return output.move_to(aside) and (read_header(aside), data_paths(aside)) == (earlier, files)

    def _overtaken(self) -> PulibError:
        return InputError(
            f"Another run published {self.output}, or changed it, while this one was working. "
            "What is there stands, and this run's result is discarded."
        )

    def _taken_for_dead(self) -> PulibError:
        return PulibError(
            "This run stood still so long that another removed its files. Run it again."
        )

    def restore(self, only: str | None = None) -> None:
        """Put back the earlier result, if the run moved it away and never published its own."""
        if self.old.exists() and self.new.exists():
            for entry in self.old.children():
                if only in (None, entry.name):
                    (self.old / entry.name).move_to(self.output.parent / entry.name)

    def discard(self) -> None:
        self.restore()
        self.new.delete()  # While this is there, `restore` takes `old` to be whole.
        if not self.new.exists():
            self.folder.delete()


@contextmanager
def claimed(staging: Staging) -> Iterator[None]:
    """Hold this run's staging. On the way in, clear up after the runs that died beside it."""
    if (output := staging.output).is_pinned():
        raise InputError(
            f"{output} is a root, a mount point or the working folder, so it cannot be replaced. "
            f"Give an --output inside it, such as {output / 'result'}."
        )
    output.check_rename()
    ended = threading.Event()
    try:
        _create(staging)
        threading.Thread(target=_beat, args=(staging, ended), daemon=True).start()
        staging.recover()
        yield
    finally:
        ended.set()
        with suppress(OSError, Py4JError):  # Whatever is left, the next run clears.
            staging.discard()


def _create(staging: Staging) -> None:
    try:
        staging.create()
    except (OSError, Py4JError) as error:
        if is_outage(error):
            raise
        cause = getattr(error, "strerror", None) or "the file system refuses"
        raise InputError(
            f"Cannot write in {staging.output.parent}: {cause}. Give another --output."
        ) from None


def _beat(staging: Staging, ended: threading.Event) -> None:
    while not ended.wait(_HEARTBEAT_SECONDS):
        with suppress(OSError, Py4JError):
            if staging.heartbeat.exists():
                staging.heartbeat.write_bytes(staging.run_id.encode())
