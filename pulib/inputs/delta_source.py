"""A Delta table's live rows. deltalake reads the log, and Spark the files that it names."""

import json
import re
from typing import Any
from urllib.parse import unquote

import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import functions as F
from pyspark.sql.types import StructField, StructType

from pulib.errors import InputError
from pulib.inputs.parquet import quoted
from pulib.inputs.pruning import PLACE, Values, may_match
from pulib.inputs.scan import scan, with_partitions
from pulib.inputs.sources import ROW, Request, Rows, Source, filtered, is_needed
from pulib.storage.location import Entry, Location

_FEATURES = {
    "columnMapping",
    "deletionVectors",  # As long as no file that is read has one.
    "timestampNtz",
    "v2Checkpoint",
    "vacuumProtocolCheck",
    "variantType",
}
_REMEDY = "Give table:NAME, in a Spark that has Delta Lake."


class DeltaSource(Source):
    files: list[Entry]

    def __init__(self, table: Location, roots: list[Entry], name: str, where: str | None) -> None:
        """`roots` are the table itself, or the parts of it to be read."""
        self._table, self._where = table, where
        self.name, self.roots, self.skipped = name, [table.at(root.uri) for root in roots], []
        self._fields, keys, live = _read_log(table)
        self._types = {
            f["name"]: _field(f).dataType.simpleString() for f in self._fields if f["name"] in keys
        }
        self.definition = json.dumps(self._fields, sort_keys=True)

        inside = self._under(roots, live)
        distinct = list({repr(each["values"]): each["values"] for each in inside}.values())
        matches = may_match(table.session, distinct, where, self._types)
        kept = {repr(values) for values, match in zip(distinct, matches, strict=True) if match}
        chosen = [each for each in inside if repr(each["values"]) in kept]
        if any(each.get("deletion_vector") for each in chosen):
            raise InputError(
                f"The Delta table {table} marks deleted rows with deletion vectors, which pulib "
                f"cannot read. {_REMEDY} Or first run REORG TABLE … APPLY (PURGE) on it."
            )
        self._has_rows = bool(inside)
        self._values: dict[str, Values] = {each["path"]: each["values"] for each in chosen}
        self.files = sorted(
            Entry((table / each["path"]).uri, False, each["size_bytes"], each["modification_time"])
            for each in chosen
        )

    def _under(self, roots: list[Entry], live: list[dict[str, Any]]) -> list[dict[str, Any]]:
        given = {self._table.relative(root.uri).rstrip("/") for root in roots}
        if "" in given:
            return live
        inside = [each for each in live if not given.isdisjoint(_with_folders(each["path"]))]
        if not inside:
            raise InputError(
                f"{self.name} lies in the Delta table {self._table}, but holds none of its live "
                "files. Give the table's own folder, and choose rows with --where."
            )
        return inside

    def read(self, request: Request) -> Rows:
        columns = [field["name"] for field in self._fields]
        needed = [f for f in self._fields if is_needed(f["name"], request, self._where)]
        stored = [field for field in needed if field["name"] not in self._types]
        keys = [field["name"] for field in needed if field["name"] in self._types]
        # The cast gives the fields of structs their names back.
        named = [
            F.col(quoted(_field(each, physical=True).name))
            .cast(_field(each).dataType)
            .alias(each["name"])
            for each in stored
        ]
        schema = StructType([_field(each, physical=True) for each in stored])
        frame = scan(self._table, self.files, schema).select(*named, ROW, PLACE)
        values = {path: {key: each[key] for key in keys} for path, each in self._values.items()}
        frame = with_partitions(
            self._table, frame, values or {"": dict.fromkeys(keys)}, self._types
        )
        sizes = [file.size for file in self.files]
        frame = filtered(frame, self._where, self.name, columns)
        return Rows(frame, columns, sum(sizes), max(sizes, default=0), self._has_rows)


def _with_folders(path: str) -> list[str]:
    """
    >>> _with_folders("a/b/c")
    ['a', 'a/b', 'a/b/c']
    """
    return [path[: end.start()] for end in re.finditer("/|$", path)]


def _field(field: dict[str, Any], physical: bool = False) -> StructField:
    """Delta writes a schema as Spark does. With column mapping, the files have other names."""

    def plain(part: dict[str, Any]) -> dict[str, Any]:
        if "nullable" not in part:  # Spark takes all that it reads to be nullable.
            return part | {key: True for key in part if key.endswith("ontainsNull")}
        stored = part["metadata"].get("delta.columnMapping.physicalName") if physical else None
        return part | {"name": stored or part["name"], "nullable": True, "metadata": {}}

    return StructField.fromJson(json.loads(json.dumps(field), object_hook=plain))


def _read_log(table: Location) -> tuple[list[dict[str, Any]], list[str], list[dict[str, Any]]]:
    """The fields, the names of the partition columns, and the live files."""
    from deltalake import DeltaTable  # It takes a while, and few runs need it.
    from deltalake.exceptions import DeltaError

    log = table / "_delta_log"
    try:
        with log.reading(_since_checkpoint(log)) as path:
            delta = DeltaTable(path.parent.as_uri())
            _refuse_features(table, delta)
            added = pa.table(delta.get_add_actions())
            fields, keys = (
                json.loads(delta.schema().to_json())["fields"],
                delta.metadata().partition_columns,
            )
    except (DeltaError, ValueError) as error:
        if isinstance(error, InputError):
            raise
        cause = str(error).strip().splitlines()[0]
        raise InputError(f"Cannot read the Delta table {table}: {cause}. {_REMEDY}") from None
    if not len(added):
        return fields, keys, []
    used = ["path", "size_bytes", "modification_time", "deletion_vector"]
    live = added.select([name for name in used if name in added.column_names]).to_pylist()
    values = {
        k: pc.struct_field(added["partition"], [k]).cast(pa.string()).to_pylist() for k in keys
    }
    for index, each in enumerate(live):
        if re.match(r"[^/]*:/|/|\.\./", each["path"]):
            raise InputError(f"The Delta table {table} has files outside its folder. {_REMEDY}")
        each |= {"path": unquote(each["path"]), "values": {k: values[k][index] for k in keys}}
    return fields, keys, live


def _since_checkpoint(log: Location) -> list[str]:
    """The files of the log that tell its present state, and so must come from another system."""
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
        raise InputError(
            f"The Delta table {table} uses {', '.join(sorted(unknown))}, which pulib cannot "
            f"read. {_REMEDY}"
        )
