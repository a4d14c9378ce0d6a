"""Spread a DataFrame over the cores, or bring a small one to the driver."""

import math

import pyarrow as pa
from pyspark.sql import DataFrame

from pulib.errors import InputError
from pulib.spark.passes import Partitions
from pulib.spark.session import Session

TASK_BYTES = 64_000_000
_LEAST_TASK_BYTES = 256_000
_TOLERATED_SKEW = 1.3


def spread(
    session: Session, frame: DataFrame, size: int | None = None, widest: int = 0
) -> Partitions:
    """Shuffle only if `size` bytes, `widest` of them in one piece, cannot keep the cores busy."""
    if size is None:
        busy, count = session.cores, session.partitions(frame)
        lumpy = count < busy
    else:
        busy = max(1, min(session.cores, size // _LEAST_TASK_BYTES))
        count = busy * math.ceil(size / TASK_BYTES / busy)
        lumpy = widest > _TOLERATED_SKEW * size / busy
    count = max(count, busy)
    frame = frame.repartition(count, *frame.columns[:2]) if lumpy else frame.coalesce(count)
    return Partitions(session, frame, count)


def collect(rows: Partitions, limit: int, name: str) -> pa.Table | None:
    """A small input on the driver, or None if it is empty."""
    batches = rows.session.collect(rows.frame.limit(limit + 1))
    count = sum(map(len, batches))
    if count > limit:
        raise InputError(f"{name} has over {limit:,} rows, the limit here. Give a sample of it.")
    return pa.Table.from_batches(batches) if count else None
