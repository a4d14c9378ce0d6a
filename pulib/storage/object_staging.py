"""Publish on an object store, which has no rename and, through Hadoop, no conditional write.

All that is assumed is that an object appears whole, and that every later request sees it.

    OUT/run-<run>/                  the result, written in place
    OUT/run.json                    names the result that counts; writing it is what publishes
    .pulib/<run>-<OUT>/permit       the right to publish; whoever deletes it takes that away
    .pulib/<run>-<OUT>/claim        the run is about to write OUT/run.json
    .pulib/<run>-<OUT>/replaced     the files of an earlier result that lies directly in OUT

A run writes its claim and then looks at the others' claims and its own permit. Whoever clears a run
away deletes the permit and then looks at the claim. Each writes before it reads, so one of any two
sees the other: two runs never publish at once, and no result is deleted that may yet be named.
"""

import json
import re
import time
from collections import Counter
from contextlib import suppress

from py4j.protocol import Py4JError

from pulib.record.base import RunHeader
from pulib.storage.location import Location
from pulib.storage.publishing import (
    RECORD,
    RUN_FOLDER,
    SIGNPOST,
    child_names,
    earlier_header,
    read_header,
    refuse_foreign_files,
    result_folder,
)
from pulib.storage.staging import STALE_MS, Staging

_STAGING = re.compile("([0-9a-f]{32})-(.+)", re.S)
_POLL_SECONDS, _POLLS = 1.0, 30  # A live run holds its claim for a few requests.
# Nothing can stop a run that has passed its last check, so its result is kept for this long.
_CLAIM_STALE_MS = 24 * 60 * 60 * 1000


class ObjectStaging(Staging):
    """A single file, such as a sheet, is still staged in `new` and moved: its copy is one step."""

    def __init__(self, output: Location, run_id: str) -> None:
        super().__init__(output, run_id)
        self.permit, self.claim = self.folder / "permit", self.folder / "claim"
        self.replaced = self.folder / "replaced"

    def _place(self) -> Location:
        # In a folder of their own, so that finding them never lists the other days.
        return self.output.parent / ".pulib" / f"{self.run_id}-{self.output.name}"

    @property
    def result(self) -> Location:
        return self.output / f"run-{self.run_id}"

    def create(self) -> None:
        self.permit.write_bytes(b"")
        self.heartbeat.write_bytes(b"")

    def last_sign_of_life(self) -> int:
        entry = self.heartbeat.entry() or self.permit.entry()
        return entry.modified_ms if entry else 0

    def recover(self) -> None:
        now = self.last_sign_of_life()
        for other in self._others():
            with suppress(OSError, Py4JError):  # It may be another user's.
                silence, is_rival = now - other.last_sign_of_life(), self._is_rival(other)
                if is_rival:
                    other.restore()
                if silence > _CLAIM_STALE_MS:
                    other.claim.delete()
                if silence > STALE_MS or (is_rival and other._is_published()):
                    other.discard()

    def publish(self, earlier: RunHeader | None) -> None:
        record = json.loads((self.result / RECORD).read_bytes())
        record["files"] = [f"{self.result.name}/{file}" for file in (*record["files"], RECORD)]
        if earlier and result_folder(self.output, earlier) is self.output:
            names = sorted({file.partition("/")[0] for file in earlier.files})
            self.replaced.write_bytes(json.dumps(names).encode())
        try:
            self._take_turn()
            self._refuse_unless_free(earlier)
        except BaseException:
            self.claim.delete()
            raise
        content = json.dumps(record, ensure_ascii=False, indent=1)
        (self.output / RECORD).write_bytes(content.encode())
        with suppress(OSError, Py4JError):  # The result is published, whatever fails from here on.
            self.claim.delete()

    def _take_turn(self) -> None:
        """Be the only run with a claim. Of two that meet, the higher id steps back."""
        polls = Counter[str]()  # How many in a row have found each rival's claim.
        is_first = True
        while True:
            if is_first:
                self.claim.write_bytes(b"")
            rivals = {rival.run_id: rival for rival in self._claimants()}
            if is_first and not rivals:
                return
            if not (is_first := all(self.run_id < run_id for run_id in rivals)):
                self.claim.delete()
            polls = Counter({run_id: polls[run_id] + 1 for run_id in rivals})
            if stuck := [run_id for run_id, count in polls.items() if count > _POLLS]:
                rivals[max(stuck)].permit.delete()  # A lower one may only be waiting for this one.
                polls.clear()
            time.sleep(_POLL_SECONDS)

    def _claimants(self) -> list["ObjectStaging"]:
        rivals = filter(self._is_rival, self._others())
        return [
            r for r in rivals if r.claim.exists() and r.permit.exists() and not r._is_published()
        ]

    def _refuse_unless_free(self, earlier: RunHeader | None) -> None:
        if earlier_header(self.output) != earlier:
            raise self._overtaken()
        if earlier:
            refuse_foreign_files(self.output, earlier)
        if not self.permit.exists():
            raise self._taken_for_dead()

    def discard(self) -> None:
        """The staging goes last, so that any later run beside it finishes what is cut short."""
        self.permit.delete()
        if self.claim.exists() and not self._is_published():
            return
        if not self._is_published():
            self.result.delete()
        self._clear_replaced()
        super().discard()

    def _clear_replaced(self) -> None:
        # In this order: a run that has a folder and then no staging can never be published anew.
        folders = set(filter(RUN_FOLDER.fullmatch, child_names(self.output)))
        folders -= {other.result.name for other in self._others()}
        header = read_header(self.output)
        if not header or (current := result_folder(self.output, header)) is self.output:
            return
        flat = json.loads(self.replaced.read_bytes()) if self.replaced.exists() else []
        for name in sorted({*folders, *flat} - {current.name}):
            (self.output / name).delete()
        signpost = self.output / SIGNPOST
        if not any(file.startswith(f"{current.name}/scores/") for file in header.files):
            signpost.delete()
        elif not signpost.exists():
            signpost.write_bytes(b"../run.json lists the files of the scores.\n")

    def _is_published(self) -> bool:
        header = read_header(self.output)
        return header is not None and header.run_id == self.run_id

    def _is_rival(self, other: "ObjectStaging") -> bool:
        return other.output.name == self.output.name

    def _others(self) -> list["ObjectStaging"]:
        found = filter(None, map(_STAGING.fullmatch, child_names(self.folder.parent)))
        parent = self.output.parent
        return [
            ObjectStaging(parent / each[2], each[1]) for each in found if each[1] != self.run_id
        ]
