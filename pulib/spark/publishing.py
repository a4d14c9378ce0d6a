"""Stage a result beside its output folder, and publish it by an exclusive rename.

    .pulib-<run>/heartbeat   rewritten while the run lives
    .pulib-<run>/new/        the result, until it becomes OUT
    .pulib-<run>/old/<OUT>   the earlier result, from just before that rename
    .pulib-<run>/scratch/

So at every moment a whole result is in OUT or in `old`, from where the next run puts it back.
"""

import json
import threading
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from py4j.protocol import Py4JError

from pulib.errors import InputError, PulibError
from pulib.spark.locations import Location

RECORD = "run.json"
_PREFIX = ".pulib-"
_HEARTBEAT_SECONDS = 20
_STALE_MS = 10 * 60 * 1000
_LITTER = (".crc", ".DS_Store", "Thumbs.db")


class Staging:
    def __init__(self, folder: Location) -> None:
        self.folder = folder
        self.new, self.old, self.scratch = folder / "new", folder / "old", folder / "scratch"
        self.heartbeat = folder / "heartbeat"

    @property
    def run_id(self) -> str:
        return self.folder.name.removeprefix(_PREFIX)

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
        self.old.delete()  # First, since `restore` must never find a part of it.
        self.folder.delete()


@contextmanager
def staging_beside(output: Location) -> Iterator[Staging]:
    """This run's staging. On the way in, clear up after the runs that died in this folder."""
    staging = Staging(output.parent / f"{_PREFIX}{uuid.uuid4().hex}")
    try:
        staging.new.make_folder()
    except (OSError, Py4JError) as error:
        cause = getattr(error, "strerror", None) or "the file system refuses"
        raise InputError(
            f"Cannot write in {output.parent}: {cause}. Give another --output."
        ) from None
    ended = threading.Event()
    beating = threading.Thread(target=_beat, args=(staging, ended), daemon=True)
    try:
        staging.heartbeat.write_bytes(b"")
        beating.start()
        _recover(output, staging)
        yield staging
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
        if entry.is_folder and entry.name.startswith(_PREFIX) and entry.name != ours.folder.name:
            other = Staging(output.parent / entry.name)
            with suppress(OSError, Py4JError):  # It may be another user's.
                other.restore(only=output.name)
                if now - other.last_sign_of_life() > _STALE_MS:
                    other.discard()


def refuse_overlap(output: Location, inputs: Iterable[Location]) -> None:
    for source in inputs:
        if output.contains(source) or source.contains(output):
            raise InputError(
                f"The output {output} overlaps the input {source}. Give an --output outside it."
            )


def read_record(folder: Location) -> dict[str, Any] | None:
    """The run.json that pulib wrote in `folder`, if there is one."""
    if not (folder / RECORD).exists():
        return None
    try:
        record = json.loads((folder / RECORD).read_bytes())
    except ValueError:
        return None
    return (
        record if isinstance(record, dict) and {"pulib", "run_id", "files"} <= set(record) else None
    )


def earlier_record(output: Location) -> dict[str, Any] | None:
    """The record of the result in `output`; None if that is free. Anything else is refused."""
    entry = output.entry()
    if entry is None or (entry.is_folder and not output.children()):
        return None
    record = read_record(output) if entry.is_folder else None
    if record is None:
        raise InputError(
            f"{output} exists, and is not a result of pulib, so it is never replaced. "
            "Give another --output."
        )
    return record


def refuse_foreign_files(output: Location, record: dict[str, Any]) -> None:
    foreign = sorted(set(own_files(output)) - {RECORD, *record["files"]})
    if foreign:
        raise InputError(
            f"{output} holds {', '.join(foreign)}, which pulib did not write and --overwrite "
            "would delete. Move that away, or give another --output."
        )


def own_files(folder: Location) -> list[str]:
    return [entry.name for entry in folder.children() if not entry.name.endswith(_LITTER)]


def publish(staging: Staging, output: Location, earlier: dict[str, Any] | None) -> None:
    """Make the staged result OUT, provided that OUT is still as the run found it."""
    if not staging.heartbeat.exists():
        raise PulibError(
            "This run stood still so long that another removed its files. Run it again."
        )
    free = earlier_record(output) == earlier
    if free and earlier:
        refuse_foreign_files(output, earlier)
        staging.old.make_folder()
        free = output.move_to(staging.old / output.name)
    if not (free and staging.new.move_to(output)):
        raise InputError(
            f"Another run published {output} while this one was working. "
            "That result stands, and this one is discarded."
        )
