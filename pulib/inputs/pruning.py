"""List a folder's files, and never list a Hive partition that --where rules out."""

import json
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from urllib.parse import unquote

from pyspark.errors import AnalysisException
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from pulib.formats.folder import is_litter
from pulib.inputs.conditions import loosened, mentions
from pulib.inputs.parquet import quoted
from pulib.spark import private
from pulib.spark.session import Session
from pulib.storage.location import Entry, Location

Values = Mapping[str, str | None]

PLACE = "pulib_place"
_NULL = "__HIVE_DEFAULT_PARTITION__"


@dataclass
class Selection:
    files: list[Entry] = field(default_factory=list)  # Without what tools leave beside them.
    passed_over: list[Entry] = field(default_factory=list)  # Folders, and files given by name.
    dead_links: list[str] = field(default_factory=list)  # As URIs.


def select_files(top: Location, roots: Sequence[Entry], where: str | None) -> Selection:
    """The files at or under `roots`. The folders below `top` give the partitions' values."""
    found, level = Selection(), list(roots)
    judged: dict[tuple, bool] = {(): True}
    with ThreadPoolExecutor(top.requests_at_once) as pool:
        while level:
            paths = (top.relative(each.uri) + "/" * each.is_folder for each in level)
            keys = [_named_in(where, partition_values(path)) for path in paths]
            new = list(set(keys).difference(judged))
            judged |= zip(new, may_match(top.session, list(map(dict, new)), where), strict=True)
            chosen = [each for each, key in zip(level, keys, strict=True) if judged[key]]
            found.passed_over += [e for e, key in zip(level, keys, strict=True) if not judged[key]]
            found.files += [each for each in chosen if not each.is_folder]
            level = []
            for children, links in pool.map(_list, [top.at(e.uri) for e in chosen if e.is_folder]):
                level += [child for child in children if not is_litter(child.name)]
                found.dead_links += [link for link in links if not is_litter(top.relative(link))]
    found.files.sort()
    return found


def _list(folder: Location) -> tuple[list[Entry], list[str]]:
    return folder.children(), folder.dead_links()


def _named_in(where: str | None, values: Values) -> tuple:
    return tuple(item for item in values.items() if mentions(where, item[0]))


def partition_values(relative: str) -> dict[str, str | None]:
    """From a file's path. Writers differ in what they escape, and none escapes the plus sign.

    >>> partition_values("cat=%E9%9B%A8+1/shop=007/x=__HIVE_DEFAULT_PARTITION__/a=b.parquet")
    {'cat': '雨+1', 'shop': '007', 'x': None}
    """
    pairs = (folder.split("=", 1) for folder in relative.split("/")[:-1] if "=" in folder[1:])
    return {_unescaped(key): None if value == _NULL else _unescaped(value) for key, value in pairs}


def _unescaped(name: str) -> str:
    try:
        return unquote(name, errors="strict")
    except UnicodeDecodeError:  # Hive's own escape is one character's number.
        return unquote(name, encoding="latin-1")


def may_match(
    session: Session,
    partitions: Sequence[Values],
    where: str | None,
    types: Mapping[str, str] | None = None,
) -> list[bool]:
    """False for each partition in which no row can meet `where`, whatever its other columns."""
    matches = [True] * len(partitions)
    for keys in {tuple(values) for values in partitions if values} if where else ():
        places = [place for place, values in enumerate(partitions) if tuple(values) == keys]
        frame = values_frame(session, {str(place): partitions[place] for place in places}, types)
        if condition := loosened(where or "", partial(_is_decided_by, frame, keys)):
            batches = session.collect(frame.where(condition).select(PLACE))
            kept = {int(place) for batch in batches for place in batch[PLACE].to_pylist()}
            for place in places:
                matches[place] = place in kept
    return matches


def values_frame(
    session: Session, partitions: Mapping[str, Values], types: Mapping[str, str] | None = None
) -> DataFrame:
    """A row for each partition, with its name in PLACE. All have the same keys."""
    keys = list(next(iter(partitions.values())))
    # As one literal, since a DataFrame of Python's rows would start a Python worker.
    rows = json.dumps([[place, *map(values.get, keys)] for place, values in partitions.items()])
    row = F.explode(F.from_json(F.lit(rows), "array<array<string>>")).alias("row")
    columns = [
        F.col("row")[index].cast((types or {}).get(key, "string")).alias(key)
        for index, key in enumerate([PLACE, *keys])
    ]
    return session.spark.range(1, numPartitions=1).select(row).select(*columns)


def _is_decided_by(frame: DataFrame, keys: Sequence[str], part: str) -> bool:
    # Where no column has this name, Spark takes it for a function. The files may have one.
    if mentions(part, "user") and "user" not in keys:
        return False
    try:
        return private.is_deterministic(frame.select(*map(quoted, keys)).where(part))
    except AnalysisException:
        return False
