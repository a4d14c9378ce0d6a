"""What a Delta table's log says of its latest version."""

import json
import re
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote

import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql.types import StructField

from pulib.errors import InputError
from pulib.inputs.pruning import Values
from pulib.storage.location import Entry, Location

_FEATURES = {
    "columnMapping",
    "deletionVectors",  # As long as no file that is read has one.
    "timestampNtz",
    "v2Checkpoint",
    "vacuumProtocolCheck",
    "variantType",
}
_OUTSIDE = re.compile(r"[^/]*:/|/|\.\./")


@dataclass(frozen=True)
class LiveFile:
    path: str  # Below the table's folder.
    entry: Entry
    values: Values
    has_deletion_vector: bool


@dataclass(frozen=True)
class Snapshot:
    fields: dict[str, str]  # As JSON, by name. Delta writes a schema as Spark does.
    partition_columns: list[str]
    files: list[LiveFile]

    def field(self, name: str, stored: bool = False) -> StructField:
        """With column mapping, the `stored` names in the files differ from the table's."""

        def plain(part: dict[str, Any]) -> dict[str, Any]:
            if "nullable" not in part:  # Spark takes all that it reads to be nullable.
                return part | {key: True for key in part if key.endswith("ontainsNull")}
            physical = stored and part["metadata"].get("delta.columnMapping.physicalName")
            return part | {"name": physical or part["name"], "nullable": True, "metadata": {}}

        return StructField.fromJson(json.loads(self.fields[name], object_hook=plain))


def read_log(table: Location) -> Snapshot:
    from deltalake import DeltaTable  # It takes a while, and few runs need it.
    from deltalake.exceptions import DeltaError

    log = table / "_delta_log"
    try:
        # deltalake knows nothing of Hadoop's file systems and their credentials.
        with log.reading(_since_checkpoint(log)) as path:
            delta = DeltaTable(path.parent.as_uri())
            _refuse_features(table, delta)
            added, keys = pa.table(delta.get_add_actions()), delta.metadata().partition_columns
            schema = json.loads(delta.schema().to_json())
    except (DeltaError, json.JSONDecodeError) as error:
        raise refusal(table, f"its log does not open ({str(error).splitlines()[0]})") from None
    fields = {field["name"]: json.dumps(field, sort_keys=True) for field in schema["fields"]}
    return Snapshot(fields, keys, _live_files(table, added, keys) if len(added) else [])


def refusal(table: Location, cause: str, remedy: str = "") -> InputError:
    return InputError(
        f"Cannot read the Delta table {table}: {cause}. "
        f"Give table:NAME, in a Spark that has Delta Lake{remedy}."
    )


def _since_checkpoint(log: Location) -> list[str]:
    """The part of the log that tells the present state."""
    names = [entry.name for entry in log.children() if not entry.name.startswith(".")]
    if "_last_checkpoint" not in names:
        return names
    first = f"{json.loads((log / '_last_checkpoint').read_bytes())['version']:020}"
    return [name for name in names if name >= first]


def _refuse_features(table: Location, delta: Any) -> None:
    unknown = set(delta.protocol().reader_features or ()) - _FEATURES
    if delta.metadata().configuration.get("delta.columnMapping.mode") == "id":
        unknown.add("column mapping by id")
    if unknown:
        raise refusal(table, f"it uses {', '.join(sorted(unknown))}")


def _live_files(table: Location, added: pa.Table, keys: list[str]) -> list[LiveFile]:
    values = {k: pc.struct_field(added["partition"], [k]).cast("string").to_pylist() for k in keys}
    used = {"path", "size_bytes", "modification_time", "deletion_vector"}
    files = []
    for index, row in enumerate(added.select(list(used & set(added.column_names))).to_pylist()):
        if _OUTSIDE.match(row["path"]):
            raise refusal(table, "it has files outside its folder")
        path = unquote(row["path"])
        entry = Entry((table / path).uri, False, row["size_bytes"], row["modification_time"])
        own = {key: values[key][index] for key in keys}
        files.append(LiveFile(path, entry, own, bool(row.get("deletion_vector"))))
    return files
