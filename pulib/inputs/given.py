"""All that a command was given to read."""

from collections.abc import Sequence

from pulib.errors import InputError
from pulib.inputs.input import TABLE, Input, describe_files
from pulib.inputs.layout import Layout
from pulib.record.base import InputFacts
from pulib.settings.base import Settings
from pulib.settings.run import Plain, Tabular
from pulib.spark.passes import Partitions
from pulib.spark.session import Session
from pulib.storage.listing import data_files
from pulib.storage.location import Location
from pulib.storage.paths import locate
from pulib.storage.publishing import published


class Inputs:
    """Each input under the name of its setting. Readers may stage files in `scratch`."""

    def __init__(self, session: Session, settings: Settings, scratch: Location) -> None:
        self.session, self.scratch = session, scratch
        self._allow_empty = getattr(settings, "allow_empty", False)
        self.tables: dict[str, Input] = {}
        self.files: dict[str, Location] = {}  # The inputs that are not tables.
        for name, value in settings:
            for kind in type(settings).model_fields[name].metadata if value else ():
                if isinstance(kind, Tabular):
                    where = getattr(settings, kind.where) if kind.where else None
                    self.tables[name] = Input(session, value, where)
                elif isinstance(kind, Plain) and value not in kind.built_in:
                    self.files[name] = _existing(session, value, kind.built_in)

    @property
    def roots(self) -> list[Location]:
        return [
            *(root for each in self.tables.values() for root in each.roots),
            *self.files.values(),
        ]

    @property
    def skipped(self) -> list[str]:
        return [file for each in self.tables.values() for file in each.skipped]

    def read(self, name: str, layout: Layout) -> Partitions:
        # A corpus to learn from is refused if it is empty, for whatever reason.
        allow_empty = self._allow_empty or name == "unlabeled"
        return self.tables[name].read(layout, self.scratch, allow_empty)

    def describe(self) -> dict[str, InputFacts]:
        files = {name: describe_files([f.uri], data_files(f)) for name, f in self.files.items()}
        return {name: each.describe() for name, each in self.tables.items()} | files


def names_a_table(settings: Settings) -> bool:
    """Of Spark's catalog. An earlier run may name one too."""
    if getattr(settings, "run", None):
        return True
    paths = (path for _, value in settings if isinstance(value, tuple) for path in value)
    return any(str(path).startswith(TABLE) for path in paths)


def _existing(session: Session, path: str, built_in: Sequence[str]) -> Location:
    if not (location := published(locate(session, path))).exists():
        others = "".join(f", or give {each}" for each in built_in)
        raise InputError(f"{path} does not exist. Check the path{others}.")
    return location
