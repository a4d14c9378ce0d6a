"""Run Python over the Arrow batches of a DataFrame, with broadcast state."""

import gc
import math
import pickle
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, partial, reduce
from typing import Any

import pyarrow as pa
from pyspark import Broadcast, StorageLevel, cloudpickle
from pyspark.sql import DataFrame
from pyspark.sql.types import StructType

from pulib.learn.corpus import add
from pulib.spark.session import Session

Batches = Iterator[pa.RecordBatch]
Merge = Callable[[Any, Any], Any]

_FAN_IN = 8  # No process, the driver included, is sent many more summaries than this.
# A heap that is full of rows of megabytes has no gap left for a summary. So the operating system
# caches any more than this many tasks' rows.
_TASKS_ON_HEAP = 4
_SUMMARIES = "summary binary"


@dataclass(frozen=True)
class Partitions:
    """A DataFrame, and a bound on its number of partitions."""

    session: Session
    frame: DataFrame
    count: int

    def map(
        self, transform: Callable[[Batches], Batches], schema: StructType | str
    ) -> "Partitions":
        """Spark matches the batches' columns to `schema` by position and exact type."""
        frame = self.frame.mapInArrow(partial(_call, self._share(transform)), schema)
        return Partitions(self.session, frame, self.count)

    def reduce(self, summarize: Callable[[Batches], Iterable[Any]], merge: Merge = add) -> Any:
        """One pass: all that `summarize` yields, merged up a tree. None if it yields nothing."""
        state = self._share(partial(_summarize, summarize, merge))
        frame, count = self.frame.mapInArrow(partial(_call, state), _SUMMARIES), self.count
        while count > _FAN_IN:
            count = math.ceil(count / _FAN_IN)
            frame = frame.repartition(count).mapInArrow(
                partial(_summarize, _load, merge), _SUMMARIES
            )
        batches = self.session.collect(frame)
        state.destroy()
        return _merged(_load(batches.pop() for _ in range(len(batches))), merge)

    @contextmanager
    def persisted(self) -> Iterator["Partitions"]:
        """Keep the rows in memory or on disk. Those of a lost executor are computed again."""
        small = self.count <= _TASKS_ON_HEAP
        self.frame.persist(StorageLevel.MEMORY_AND_DISK_DESER if small else StorageLevel.DISK_ONLY)
        try:
            yield self
        finally:
            self.frame.unpersist()

    def _share(self, function: Callable[..., Any]) -> Broadcast:
        return self.session.broadcast(cloudpickle.dumps(function))


def _call(state: Broadcast, batches: Batches) -> Batches:
    yield from pickle.loads(state.value)(batches)
    _freeze_imports()


@cache
def _freeze_imports() -> None:
    """PySpark collects garbage after every task, and most of that time goes on the libraries."""
    gc.freeze()


def _summarize(
    summarize: Callable[[Batches], Iterable[Any]], merge: Merge, batches: Batches
) -> Batches:
    summary = _merged(summarize(batches), merge)
    if summary is not None:
        yield pa.record_batch({"summary": [pickle.dumps(summary, pickle.HIGHEST_PROTOCOL)]})


def _load(batches: Batches) -> Iterator[Any]:
    return (pickle.loads(cell.as_buffer()) for batch in batches for cell in batch["summary"])


def _merged(summaries: Iterable[Any], merge: Merge) -> Any:
    rest = iter(summaries)
    return reduce(merge, rest, next(rest, None))
