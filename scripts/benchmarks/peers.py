"""The plain programs that pulib is timed against: peers.py NAME CORPUS."""

import os
import sys
import time
import unicodedata
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import ipadic
import MeCab
import pyarrow.parquet as pq

VECTORIZED_TEXTS = 20_000


def _tagger() -> MeCab.Tagger:
    return MeCab.Tagger(f"{ipadic.MECAB_ARGS} -Owakati")


def _segment(path: Path) -> None:
    tagger = _tagger()
    for text in pq.read_table(path, columns=["text"])["text"].to_pylist():
        tagger.parse(text)


def mecab(corpus: Path) -> None:
    """The floor: every core segmenting the corpus, and nothing else."""
    with ProcessPoolExecutor() as pool:
        list(pool.map(_segment, sorted(corpus.glob("*.parquet"))))


def idle_spark(corpus: Path) -> None:
    """A Spark job that only passes the corpus through one mapInArrow."""
    from pyspark.sql import SparkSession

    os.environ["PYSPARK_PYTHON"] = sys.executable
    builder = SparkSession.builder.master("local[*]").config("spark.ui.enabled", "false")
    frame = builder.config("spark.driver.host", "127.0.0.1").getOrCreate().read.parquet(str(corpus))
    frame.mapInArrow(lambda batches: batches, frame.schema).count()


def vectorizers(corpus: Path) -> None:
    """Print the speed of TextVectorizer against MeCab with CountVectorizer, one core each."""
    from sklearn.feature_extraction.text import CountVectorizer

    from pulib import TextVectorizer

    texts = pq.read_table(corpus, columns=["text"])["text"][:VECTORIZED_TEXTS].to_pylist()
    tagger = _tagger()

    def words(text: str) -> list[str]:
        return tagger.parse(unicodedata.normalize("NFKC", text).lower()).split()

    TextVectorizer().fit(texts)  # Neither should pay for reading the dictionary from the disk.
    seconds = []
    for vectorizer in (CountVectorizer(analyzer=words), TextVectorizer()):
        start = time.perf_counter()
        vectorizer.fit_transform(texts)
        seconds.append(time.perf_counter() - start)
    print(seconds[0] / seconds[1])


if __name__ == "__main__":
    peers = {"mecab": mecab, "idle_spark": idle_spark, "vectorizers": vectorizers}
    peers[sys.argv[1]](Path(sys.argv[2]))
