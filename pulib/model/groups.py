"""Documents counted by the value of a kept column."""

from collections import Counter
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

MAX_GROUPS = 400


@dataclass(frozen=True)
class Groups:
    """Documents counted by the value of a kept column; None once there are too many values."""

    counts: Counter[str] | None

    @staticmethod
    def of(values: pa.Array | None) -> "Groups":
        counted = None if values is None else values.value_counts()
        if counted is None or len(counted) > MAX_GROUPS:
            return Groups(None)
        return Groups(Counter({row["values"]: row["counts"] for row in counted.to_pylist()}))

    def __add__(self, other: "Groups") -> "Groups":
        if self.counts is None or other.counts is None:
            return Groups(None)
        counts = self.counts + other.counts
        return Groups(counts if len(counts) <= MAX_GROUPS else None)


def group_of(values: pa.ChunkedArray) -> pa.ChunkedArray | None:
    """Each value as text, and a date as its month. None for lists and the like.

    >>> group_of(pa.chunked_array([["2027/1/2 9:00", "2027-11-02", "wire", None]])).to_pylist()
    ['2027-01', '2027-11', 'wire', '']
    """
    if pa.types.is_nested(values.type) or pa.types.is_binary(values.type):
        return None
    text = pc.utf8_slice_codeunits(values.cast(pa.string()).fill_null(""), 0, 80)
    padded = pc.replace_substring_regex(text, r"^(\d{4})[-/年](\d)[-/月]\d.*", r"\1-0\2")
    return pc.replace_substring_regex(padded, r"^(\d{4})[-/年](\d\d)[-/月]\d.*", r"\1-\2")
