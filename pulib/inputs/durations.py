"""Lengths of time are kept as text. Spark would write them as integers that only it understands."""

import re

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F


def without_intervals(frame: DataFrame) -> DataFrame:
    texts = {name: _text(name, kind) for name, kind in frame.dtypes if kind.startswith("interval")}
    return frame.withColumns(texts) if texts else frame


def _text(name: str, kind: str) -> Column:
    """Such as 26:00:00 or 0:00:01.5, which pandas, DuckDB and Spark all read as a duration."""
    if not re.search("day|hour|minute|second", kind):
        return F.col(name).cast("string")
    literal = F.col(name).cast("interval hour to second").cast("string")
    return F.regexp_replace(literal, r"^INTERVAL '(-?)0?(\d+:.*)'.*", "$1$2")
