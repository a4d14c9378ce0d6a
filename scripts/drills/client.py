"""One Spark session in a store's network, which runs the drill's commands one after another.

client.py SOCKET
"""

import io
import sys
import traceback
from contextlib import ExitStack, redirect_stderr, redirect_stdout
from multiprocessing.connection import Listener
from pathlib import Path
from unittest.mock import patch

import pandas as pd

from pulib.cli import main
from pulib.spark.session import Session, open_session
from pulib.storage.paths import locate
from pulib.storage.results import read_scores


class Calls:
    def __init__(self, session: Session) -> None:
        self.session = session

    def pulib(self, arguments: list[str], later: bool = False) -> tuple[int, str]:
        """`later`: as if every other run had been silent for over ten minutes."""
        with redirect_stdout(io.StringIO()) as log, redirect_stderr(log), ExitStack() as stack:
            stack.enter_context(patch("pulib.storage.staging._HEARTBEAT_SECONDS", 3600))
            for module in ("staging", "object_staging") if later else ():
                stack.enter_context(patch(f"pulib.storage.{module}.STALE_MS", -1))
            return main(arguments), log.getvalue()

    def put(self, local: Path, uri: str) -> None:
        for path in filter(Path.is_file, local.rglob("*")):
            target = locate(self.session, f"{uri}/{path.relative_to(local)}")
            target.write_bytes(path.read_bytes())

    def names(self, uri: str) -> list[str]:
        """Of the files and folders below, by Hadoop's own listing."""
        folder = locate(self.session, uri)
        try:
            children = folder.children()
        except FileNotFoundError:
            return []
        below = (f"{c.name}/{name}" for c in children if c.is_folder for name in self.names(c.uri))
        return sorted([*(child.name + "/" * child.is_folder for child in children), *below])

    def read(self, uri: str) -> bytes:
        return locate(self.session, uri).read_bytes()

    def scores(self, outputs: str) -> pd.DataFrame:
        return self._table(read_scores(self.session.spark, outputs))

    def parquet(self, *paths: str) -> pd.DataFrame:
        return self._table(self.session.spark.read.parquet(*paths))

    def _table(self, frame) -> pd.DataFrame:
        rows = pd.DataFrame([row.asDict() for row in frame.collect()])
        keys = [name for name in ("dt", "topic", "id", "term", "text") if name in rows]
        return rows.sort_values(keys, ignore_index=True)

    def requests(self, uri: str) -> tuple[int, int]:
        """How many the connector has made, and how many files it has copied."""
        if uri.startswith("s3a:"):
            statistics = locate(self.session, uri).system.getStorageStatistics()
            return statistics.getLong("store_io_request"), statistics.getLong("files_copied")
        counts = self.session.java("org.apache.hadoop.fs.FileSystem").getGlobalStorageStatistics()
        return sum(map(counts.get("hdfs").getLong, ("readOps", "largeReadOps", "writeOps"))), 0


if __name__ == "__main__":
    with Listener(sys.argv[1]) as listener, listener.accept() as drill, open_session() as session:
        while True:
            name, arguments = drill.recv()
            try:
                drill.send((getattr(Calls(session), name)(*arguments), None))
            except Exception:
                drill.send((None, traceback.format_exc()))
