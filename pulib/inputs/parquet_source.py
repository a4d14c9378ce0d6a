"""Parquet files, or folders of them that may hold subfolders or Hive partitions."""

import math
import re
from collections.abc import Sequence

from pyspark.errors import AnalysisException
from pyspark.sql import Column
from pyspark.sql import functions as F

from pulib import formats
from pulib.errors import InputError
from pulib.inputs.parquet import Footer, mended, merged_schema
from pulib.inputs.sources import ROW, Request, Rows, Source, filtered, no_rows
from pulib.spark.failures import first_sentence
from pulib.storage.listing import common_folder
from pulib.storage.location import Entry, Location, literal, parse_entries

_FOOTERS_READ = 40
_AUTHORITY = r"^[^:]+:(//[^/]*)?"
_ONLY_PARQUET = {"pathGlobFilter": "*.[pP][aA][rR][qQ][uU][eE][tT]"}


class ParquetSource(Source):
    """Spark would take one file's columns for all, and pass over other files without a word."""

    files: list[Entry]

    def __init__(
        self, roots: list[Location], name: str, where: str | None, seen: list[Entry]
    ) -> None:
        """`seen` lists the files, or of Hive partitions at least the first one's."""
        self.name, self.roots, self._where, self._session = name, roots, where, roots[0].session
        is_folder = len(roots) == 1 and seen[0].uri != roots[0].uri
        self._base = roots[0].uri if is_folder else common_folder(roots)
        self._suffixed = any(_has_suffix(file) for file in seen)
        readable = self._readable(seen)
        self._options = self._layout_options(readable)

        sample = [Footer.of(self._session, readable[0].uri)]
        self._open(sample)
        listed = parse_entries(self._session.describe_scanned_files(self._frame) or "")
        self.files = self._readable(listed) if listed else []
        skipped = {*seen, *listed}.difference(readable, self.files)
        self.skipped = sorted({self._relative(file) for file in skipped})
        by_size = sorted(self.files, key=lambda file: -file.size)
        step = math.ceil(len(by_size) / _FOOTERS_READ) or 1
        self._footers = [Footer.of(self._session, file.uri) for file in by_size[::step]]
        if len(self.files) < len(listed):
            self._options |= _ONLY_PARQUET
        if self.skipped or any(each.schema != sample[0].schema for each in self._footers):
            self._open(self._footers or sample)

    def read(self, request: Request) -> Rows:
        # pandas gives the columns of a table with no rows arbitrary types.
        if len([each for each in self._footers if each.is_empty]) == len(self.files) > 0:
            return no_rows(self._session, request)
        self._refuse_gaps(request.essential)
        sizes = [file.size for file in self.files]
        widest = max(sizes) // max(self._footers[0].row_groups, 1) if sizes else 0
        return Rows(self._frame, self._columns, sum(sizes), widest)

    def _open(self, footers: list[Footer]) -> None:
        """With all the columns that these files have."""
        filled = [each for each in footers if not each.is_empty] or footers
        try:
            reader = self._session.spark.read.schema(merged_schema(filled)).options(**self._options)
            frame = reader.parquet(*(literal(root.uri) for root in self.roots))
        except AnalysisException as error:
            raise InputError(f"Cannot read {self.name}: {first_sentence(error)}") from None
        frame = mended(frame.select("*", self._row_name()), filled)
        self._columns = [name for name in frame.columns if name != ROW]
        self._frame = filtered(frame, self._where, self.name, self._columns)

    def _readable(self, files: list[Entry]) -> list[Entry]:
        for file in files:
            path = self._relative(file)
            if ":" in path:
                raise InputError(
                    f"Hadoop cannot read {path} in {self.name}, for its colon. Rename it."
                )
            if (
                formats.is_readable(path)
                and not path.lower().endswith(".txt")
                and not _is_hidden(path)
            ):
                raise InputError(
                    f"{self.name} holds both Parquet and another kind of table ({path}). "
                    "Convert that, move it away, or name each kind."
                )
        visible = [file for file in files if not _is_hidden(self._relative(file))]
        if not visible:
            raise InputError(
                f"Spark ignores {files[0].name}, whose name starts with _ or a dot. Rename it."
            )
        return [file for file in visible if _has_suffix(file) or not self._suffixed]

    def _layout_options(self, files: list[Entry]) -> dict[str, str]:
        partitioned = {bool(re.search("=.*/", self._relative(file))) for file in files}
        if len(partitioned) != 1:
            raise InputError(
                f"{self.name} holds both Hive partitions and other files. Name one kind."
            )
        return {"basePath": self._base} if partitioned.pop() else {"recursiveFileLookup": "true"}

    def _refuse_gaps(self, essential: Sequence[str]) -> None:
        for wanted in essential:
            name = formats.match_column(wanted, self._frame.columns, self.name)
            lacking = [
                each for each in self._footers if name not in each.columns and not each.is_empty
            ]
            if lacking and any(name in each.columns for each in self._footers):
                raise formats.missing_column(wanted, lacking[0].columns, lacking[0].path)

    def _relative(self, file: Entry) -> str:
        return file.uri.removeprefix(self._base).lstrip("/")

    def _row_name(self) -> Column:
        depth = re.sub(_AUTHORITY, "", self._base.rstrip("/")).count("/")
        escaped = F.regexp_replace("_metadata.file_path", f"{_AUTHORITY}(/[^/]+){{{depth}}}/", "")
        path = F.url_decode(F.regexp_replace(escaped, r"\+", "%2B"))
        number = (F.col("_metadata.row_index") + 1).cast("string")
        return F.concat_ws(":", path, number).alias(ROW)


def _has_suffix(file: Entry) -> bool:
    return file.name.lower().endswith(".parquet")


def _is_hidden(relative: str) -> bool:
    """From Spark, that is."""
    parts = relative.split("/")
    return any(part[:1] == "." or (part[:1] == "_" and "=" not in part) for part in parts)
