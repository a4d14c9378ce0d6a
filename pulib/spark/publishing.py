"""Stage a result beside its output folder, and publish it by an exclusive rename.

    .pulib-<run>/heartbeat   rewritten while the run lives
    .pulib-<run>/new/        the result, until it becomes OUT
    .pulib-<run>/old/<OUT>   the earlier result, from just before that rename
    .pulib-<run>/scratch/

So at every moment a whole result is in OUT or in `old`, from where the next run puts it back.
"""

import json
import re
import threading
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from py4j.protocol import Py4JError

from pulib.errors import InputError, PulibError
from pulib.formats.folder import is_litter
from pulib.spark.locations import Location

RECORD = "run.json"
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
def staging_beside(output: Location) -> Iterator[Staging]:
    """This run's staging. On the way in, clear up after the runs that died in this folder."""
    if output.is_pinned():
        raise InputError(
            f"{output} is a mount point or the working folder, so it cannot be replaced. "
            f"Give an --output inside it, such as {output / 'result'}."
        )
    staging, ended = Staging.beside(output), threading.Event()
    try:
        staging.create()
        threading.Thread(target=_beat, args=(staging, ended), daemon=True).start()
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
        if entry.is_folder and _STAGING.fullmatch(entry.name) and entry.name != ours.folder.name:
            other = Staging(output.parent / entry.name)
            with suppress(OSError, Py4JError):  # It may be another user's.
                other.restore(only=output.name)
                if now - other.last_sign_of_life() > _STALE_MS:
                    # Take it away first: its run may only be asleep, and must not publish a part.
                    taken = Staging.beside(output)
                    if other.folder.move_to(taken.folder):
                        taken.discard()


def refuse_overlap(output: Location, inputs: Iterable[Location]) -> None:
    for source in inputs:
        if output.contains(source) or source.contains(output):
            raise InputError(
                f"The output {output} overlaps the input {source}. Give an --output outside it."
            )


def read_record(folder: Location) -> dict[str, Any] | None:
    """The run.json that pulib wrote in `folder`, if there is one."""
    if not ((entry := folder.entry()) and entry.is_folder and (folder / RECORD).exists()):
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
            f"{output} holds {', '.join(foreign[:5])}, which pulib did not write and --overwrite "
            "would delete. Move that away, or give another --output."
        )


def own_files(folder: Location) -> list[str]:
    paths = (file.uri.removeprefix(folder.uri).lstrip("/") for file in folder.walk())
    return [path for path in paths if not is_litter(path)]


def publish(staging: Staging, output: Location, earlier: dict[str, Any] | None) -> None:
    """Make the staged result OUT, provided that OUT is still as the run found it."""
    alive = staging.heartbeat.exists
    if alive() and _make_way(staging, output, earlier) and staging.new.move_to(output):
        return
    if not alive():
        raise PulibError(
            "This run stood still so long that another removed its files. Run it again."
        )
    raise InputError(
        f"Another run published {output}, or changed it, while this one was working. "
        "What is there stands, and this run's result is discarded."
    )


def _make_way(staging: Staging, output: Location, earlier: dict[str, Any] | None) -> bool:
    if earlier_record(output) != earlier:
        return False
    if earlier is None:
        return True
    files, aside = own_files(output), staging.old / output.name
    refuse_foreign_files(output, earlier)
    # OUT may change up to the rename, so look again at what was moved. `discard` puts it back.
    return output.move_to(aside) and (read_record(aside), own_files(aside)) == (earlier, files)
