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

from py4j.protocol import Py4JError

from pulib.errors import InputError
from pulib.storage.location import Location

_PREFIX = ".pulib-"
_STAGING = re.compile(re.escape(_PREFIX) + "[0-9a-f]{32}")
_HEARTBEAT_SECONDS = 20
_STALE_MS = 10 * 60 * 1000


class Staging:
    def __init__(self, folder: Location) -> None:
        self.folder = folder
        self.new, self.old, self.scratch = folder / "new", folder / "old", folder / "scratch"
        self.heartbeat = folder / "heartbeat"

    @staticmethod
    def beside(output: Location) -> "Staging":
        return Staging(output.parent / f"{_PREFIX}{uuid.uuid4().hex}")

    @property
    def run_id(self) -> str:
        return self.folder.name.removeprefix(_PREFIX)

    def create(self) -> None:
        try:
            self.new.make_folder()
            self.old.make_folder()
            self.heartbeat.write_bytes(b"")
        except (OSError, Py4JError) as error:
            cause = getattr(error, "strerror", None) or "the file system refuses"
            raise InputError(
                f"Cannot write in {self.folder.parent}: {cause}. Give another --output."
            ) from None

    def last_sign_of_life(self) -> int:
        entry = self.heartbeat.entry() or self.folder.entry()
        return entry.modified_ms if entry else 0

    def restore(self, only: str | None = None) -> None:
        """Put back the earlier result, if the run moved it away and never published its own."""
        if self.old.exists() and self.new.exists():
            for entry in self.old.children():
                if only in (None, entry.name):
                    (self.old / entry.name).move_to(self.folder.parent / entry.name)

    def discard(self) -> None:
        self.restore()
        self.new.delete()  # While this is there, `restore` takes `old` to be whole.
        if not self.new.exists():
            self.folder.delete()


@contextmanager
def claimed(staging: Staging, output: Location) -> Iterator[None]:
    """Hold this run's staging. On the way in, clear up after the runs that died beside it."""
    if output.is_pinned():
        raise InputError(
            f"{output} is a mount point or the working folder, so it cannot be replaced. "
            f"Give an --output inside it, such as {output / 'result'}."
        )
    output.check_rename()
    ended = threading.Event()
    try:
        staging.create()
        threading.Thread(target=_beat, args=(staging, ended), daemon=True).start()
        _recover(output, staging)
        yield
    finally:
        ended.set()
        with suppress(OSError, Py4JError):  # Whatever is left, the next run clears.
            staging.discard()


def _beat(staging: Staging, ended: threading.Event) -> None:
    while not ended.wait(_HEARTBEAT_SECONDS):
        with suppress(OSError, Py4JError):
            if staging.heartbeat.exists():
                staging.heartbeat.write_bytes(staging.run_id.encode())


def _recover(output: Location, ours: Staging) -> None:
    now = ours.last_sign_of_life()  # By the file system's clock, which may not be ours.
    for entry in output.parent.children():
        if entry.is_folder and _STAGING.fullmatch(entry.name) and entry.name != ours.folder.name:
            other = Staging(output.parent / entry.name)
            with suppress(OSError, Py4JError):  # It may be another user's.
                other.restore(only=output.name)
                if now - other.last_sign_of_life() > _STALE_MS:
                    # Take it away first: its run may only be asleep, and must not publish a part.
                    taken = Staging.beside(output)
                    if other.folder.move_to(taken.folder):
                        taken.discard()
