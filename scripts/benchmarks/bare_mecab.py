"""The floor for Japanese: every core segments the corpus, and does nothing else.

bare_mecab.py CORPUS
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import ipadic
import MeCab
import pyarrow.parquet as pq


def segment(path: Path) -> None:
    tagger = MeCab.Tagger(f"{ipadic.MECAB_ARGS} -Owakati")
    for text in pq.read_table(path, columns=["text"])["text"].to_pylist():
        tagger.parse(text)


if __name__ == "__main__":
    with ProcessPoolExecutor() as pool:
        list(pool.map(segment, sorted(Path(sys.argv[1]).glob("*.parquet"))))
