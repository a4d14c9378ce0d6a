"""What every command's run.json holds."""

import json
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from pulib import __version__
from pulib.errors import InputError

FORMAT = 2


class RecordPart(BaseModel):
    """A field with a default is written only if it was set, and older records may lack it."""

    model_config = ConfigDict(defer_build=True)


class Counts(RecordPart):
    documents: int
    empty: int = 0
    repeated_ids: int = 0
    skipped_files: int = 0
    compared: int = 0  # By `evaluate`.
    sentences: int = 0
    with_role: int = 0
    other_language: int = 0


class Result(RecordPart):
    """What a command found. Each command has a subclass."""

    counts: Counts


class InputFacts(RecordPart):
    paths: list[str]
    where: str | None = None
    skipped: list[str] = []
    files: int | None = None
    bytes: int | None = None
    fingerprint: str | None = None  # Changes when any file does. None if that cannot be known.


class RunFacts(RecordPart):
    """How a result came about."""

    format: int
    pulib: str
    command: str
    run_id: str
    finished: str
    fingerprint: str | None
    settings: dict[str, Any]
    versions: dict[str, str]
    inputs: dict[str, InputFacts]  # By the name of their setting.
    warnings: list[str]
    seconds: dict[str, float]  # By stage.
    files: list[str]


R = TypeVar("R", bound=Result)


@dataclass(frozen=True)
class Record(Generic[R]):
    """One JSON object, with the fields of both parts."""

    run: RunFacts
    result: R

    def to_json(self) -> str:
        run, result = (part.model_dump(exclude_unset=True) for part in (self.run, self.result))
        return json.dumps(run | result, ensure_ascii=False, allow_nan=False, indent=1)


class RunHeader(RecordPart):
    """The little that marks a run.json as pulib's, whatever its command and its format."""

    model_config = ConfigDict(extra="allow")

    pulib: str
    run_id: str
    files: list[str]
    command: str | None = None
    fingerprint: str | None = None

    @staticmethod
    def parse(content: bytes) -> "RunHeader | None":
        try:
            return RunHeader.model_validate(json.loads(content))
        except ValueError:
            return None

    def record(self, kind: type[R], name: str) -> Record[R]:
        """The whole record of the run that messages call `name`."""
        values = self.model_dump()
        try:
            return Record(RunFacts.model_validate(values), kind.model_validate(values))
        except ValidationError:
            raise InputError(
                f"The run.json of {name} was edited, or has a later format: pulib {self.pulib} "
                f"wrote it, and this is {__version__}. Restore it, or upgrade pulib."
            ) from None
