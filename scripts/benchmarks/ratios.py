"""Time pulib beside its peers, as whole processes, and print the ratios.

FOLDER holds positives/ and unlabeled/: Parquet files with the columns id and text, and at least as
many corpus files as there are cores. Run it on a quiet machine.
"""

import argparse
import gzip
import json
import os
import re
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
import pyarrow.csv
import pyarrow.parquet as pq

HERE = Path(__file__).parent
GROUPS = ("peers", "store", "topics", "layouts", "interfaces", "vectorizer", "small", "scale")


@dataclass(frozen=True)
class Timing:
    seconds: float
    driver_mb: float  # The peak of the driver's Python process, under spark-submit.
    output: str


@cache
def timed(name: str, *command: str | Path) -> Timing:
    """Each distinct command runs once."""
    with TemporaryDirectory() as folder, Path(folder, "log").open("w+") as log:
        start, peak = time.perf_counter(), 0
        process = psutil.Popen(command, stdout=log, stderr=subprocess.STDOUT)
        while process.poll() is None:
            with suppress(psutil.Error):
                drivers = [child for child in process.children() if is_job(child)]
                peak = max([peak, *(driver.memory_info().rss for driver in drivers)])
            with suppress(psutil.TimeoutExpired):
                process.wait(0.2)
        seconds = time.perf_counter() - start
        log.seek(0)
        output = log.read()
    if process.wait():
        sys.exit(f"{name} failed:\n{output}")
    print(f"  {name}: {seconds:.1f} s", flush=True)
    return Timing(seconds, peak / 1e6, output)


def is_job(process: psutil.Process) -> bool:
    return any(word.endswith("classify.py") for word in process.cmdline()[:2])


class Benchmark:
    def __init__(self, options: argparse.Namespace, scratch: Path) -> None:
        self.options, self.scratch = options, scratch
        self.corpus, self.examples = options.folder / "unlabeled", options.folder / "positives"

    def pulib(self, name: str, *arguments: str | Path) -> float:
        return timed(name, "pulib", *arguments, "--output", self.scratch / name).seconds

    def classify(
        self, name: str, *more: str, corpus: Path | None = None, examples: Path | None = None
    ) -> float:
        inputs = ("--positives", examples or self.examples, "--unlabeled", corpus or self.corpus)
        return self.pulib(name, "classify", *inputs, *more)

    def peer(self, name: str, corpus: Path) -> Timing:
        return timed(name, sys.executable, HERE / "peers.py", name, corpus)

    def peers(self) -> None:
        pebl, auto = self.classify("pebl", "--method", "pebl"), self.classify("auto")
        model = self.scratch / "auto" / "model"
        score = self.pulib("score", "score", "--model", model, "--input", self.corpus)
        baseline = (sys.executable, HERE / "mllib_baseline.py", self.options.folder)
        mllib, mecab = (
            timed("mllib", *baseline, self.scratch / "mllib"),
            self.peer("mecab", self.corpus),
        )
        training = json.loads((self.scratch / "pebl" / "run.json").read_bytes())["seconds"]["train"]
        mllib_training = float(re.findall(r"train ([\d.]+) s", mllib.output)[-1])
        show("classify --method pebl, speed against MLlib", mllib.seconds / pebl)
        show("classify, speed against MLlib", mllib.seconds / auto)
        show("score, time against bare MeCab", score / mecab.seconds)
        show("PEBL's training, speed against MLlib's", mllib_training / training)

    def store(self) -> None:
        self.pulib("tokens", "tokenize", "--input", self.corpus)
        stored = self.classify("from-tokens", corpus=self.scratch / "tokens")
        show("classify from a token store, time against from text", stored / self.classify("auto"))

    def topics(self) -> None:
        if self.options.topics:
            many = self.classify("topics", "--topic-column", "topic", examples=self.options.topics)
            show("many topics, time against one", many / self.classify("auto"))

    def layouts(self) -> None:
        table = pq.read_table(self.corpus, columns=["id", "text"])
        pq.write_table(table, self.scratch / "one.parquet")
        with gzip.open(self.scratch / "one.csv.gz", "wb", compresslevel=1) as file:
            pyarrow.csv.write_csv(table, file)
        for name in ("one.parquet", "one.csv.gz"):
            single = self.classify(f"from-{name}", corpus=self.scratch / name)
            show(f"{name}, time against many Parquet files", single / self.classify("auto"))

    def interfaces(self) -> None:
        folder = self.options.folder
        seconds = {"spark-submit": self.submit("auto", "usual", folder).seconds}
        for name in ("pyspark.ml", "scikit-learn"):
            program = (sys.executable, HERE / "interfaces.py", name, folder, self.scratch / name)
            seconds[name] = timed(name, *program).seconds
        for name, took in seconds.items():
            show(f"{name}, time against the command", took / self.classify("auto"))

    def vectorizer(self) -> None:
        ratio = float(self.peer("vectorizers", self.corpus).output.split()[-1])
        show("TextVectorizer, speed against MeCab with CountVectorizer", ratio)

    def small(self) -> None:
        if folder := self.options.small:
            ours = self.classify(
                "small", corpus=folder / "unlabeled", examples=folder / "positives"
            )
            idle = self.peer("idle_spark", folder / "unlabeled").seconds
            show("classify on the small corpus, time against an idle Spark job", ours / idle)

    def scale(self) -> None:
        for method in ("auto", "pebl") if self.options.large else ():
            usual, large = (
                self.submit(method, "usual", self.options.folder),
                self.submit(method, "large", self.options.large),
            )
            show(
                f"{method} on the large corpus, time against FOLDER", large.seconds / usual.seconds
            )
            show(
                f"  its driver's {large.driver_mb:.0f} MB of Python, against FOLDER",
                large.driver_mb / usual.driver_mb,
            )

    def submit(self, method: str, size: str, folder: Path) -> Timing:
        name, job = f"{method}-{size}", HERE.parent.parent / "jobs" / "classify.py"
        spark = ("spark-submit", "--master", "local[*]", "--driver-memory", "2g", job)
        inputs = ("--positives", folder / "positives", "--unlabeled", folder / "unlabeled")
        return timed(name, *spark, *inputs, "--method", method, "--output", self.scratch / name)


def show(measure: str, ratio: float) -> None:
    print(f"{ratio:5.2f}×  {measure}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/benchmark", description=__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--topics", type=Path, help="examples of many topics, with a column topic")
    parser.add_argument("--small", type=Path, help="a FOLDER of a few thousand documents")
    parser.add_argument("--large", type=Path, help="a FOLDER of ten times the documents")
    parser.add_argument("--only", nargs="+", choices=GROUPS, default=GROUPS)
    options = parser.parse_args()
    os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
    with TemporaryDirectory(prefix="pulib-benchmark-") as scratch:
        benchmark = Benchmark(options, Path(scratch))
        for group in options.only:
            getattr(benchmark, group)()


if __name__ == "__main__":
    main()
