"""Write a corpus again in another form: as web pages, as a Delta table, or with embeddings."""

import html
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from deltalake import write_deltalake

EMBEDDING_LENGTH = 384
_STYLE = " ".join(f".column{number}{{margin:{number}px}}" for number in range(100))
_MENU = "".join(
    f'<li class="menu-item"><a href="/sections/{number}">Section {number}</a></li>'
    for number in range(25)
)


def as_pages(source: Path, folder: Path) -> Path:
    def pages(table: pa.Table) -> pa.Table:
        return pa.table({"id": table["id"], "text": list(map(_page, table["text"].to_pylist()))})

    return _rewrite(source, folder, pages)


def with_embeddings(source: Path, folder: Path) -> Path:
    """Random numbers cost as much as real ones to read and to score."""
    random = np.random.default_rng(0)

    def embedded(table: pa.Table) -> pa.Table:
        numbers = random.standard_normal(len(table) * EMBEDDING_LENGTH, np.float32)
        offsets = np.arange(len(table) + 1, dtype=np.int32) * EMBEDDING_LENGTH
        return table.append_column("vector", pa.ListArray.from_arrays(offsets, numbers))

    return _rewrite(source, folder, embedded)


def as_delta(source: Path, folder: Path) -> Path:
    """A commit for each file."""
    for file in sorted(source.glob("*.parquet")):
        write_deltalake(folder, pq.read_table(file, columns=["id", "text"]), mode="append")
    return folder


def _rewrite(source: Path, folder: Path, change: Callable[[pa.Table], pa.Table]) -> Path:
    folder.mkdir()
    for file in sorted(source.glob("*.parquet")):
        pq.write_table(change(pq.read_table(file, columns=["id", "text"])), folder / file.name)
    return folder


def _page(text: str) -> str:
    body = "".join(f"<p>{html.escape(block)}</p>" for block in text.split("\n\n"))
    return (
        f"<!DOCTYPE html><html><head><style>{_STYLE}</style></head><body><nav><ul>{_MENU}</ul>"
        f"</nav><article>{body}</article><footer>All rights reserved.</footer></body></html>"
    )
