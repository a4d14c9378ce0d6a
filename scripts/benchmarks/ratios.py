"""Time pulib beside its peers, as whole processes, and print the ratios.

FOLDER is a Japanese corpus. It holds positives/ and unlabeled/: Parquet files with the columns id
and text, and at least as many corpus files as there are cores. Run it on a quiet machine.
"""

import argparse
import gzip
import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import forms
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet as pq
from timing import Timing, serving, timed

HERE = Path(__file__).parent
GROUPS = (
    *("one_fit", "pebl", "score", "topics", "collection", "earlier"),
    *("forms", "export", "page", "answers", "scale", "store", "layouts", "interfaces"),
)
PAGE_ANSWERS = 100


class Benchmark:
    """A method for each group. A corpus goes by its name in `folders`."""

    def __init__(self, options: argparse.Namespace, scratch: Path) -> None:
        self.options, self.scratch = options, scratch
        self.folders = {name: vars(options)[name] for name in ("english", "small", "large")}
        self.folders["japanese"] = options.folder
        self.corpus = options.folder / "unlabeled"

    def given(self, *names: str) -> list[str]:
        return [name for name in names if self.folders[name]]

    def pulib(self, name: str, *arguments: str | Path) -> float:
        return timed(name, "pulib", *arguments, "--output", self.scratch / name).seconds

    def inputs(
        self, on: str, corpus: Path | None = None, examples: Path | None = None
    ) -> tuple[str | Path, ...]:
        return (
            *("--positives", examples or self.folders[on] / "positives"),
            *("--unlabeled", corpus or self.folders[on] / "unlabeled"),
        )

    def classify(self, on: str = "japanese") -> float:
        """The run that the others are compared with. Its output is `scratch / on`."""
        return self.pulib(on, "classify", *self.inputs(on))

    def variant(self, name: str, *more: str, on: str = "japanese", **inputs: Path) -> None:
        took = self.pulib(f"{name}-{on}", "classify", *self.inputs(on, **inputs), *more)
        show(f"{name}, {on}: time against classify", took / self.classify(on))

    def script(self, file: str, *first: str, on: str = "japanese") -> Timing:
        name = "-".join([*(first or [file]), on])
        program = (sys.executable, HERE / f"{file}.py", *first)
        return timed(name, *program, self.folders[on], self.scratch / name)

    def one_fit(self) -> None:
        for on in self.given("japanese", "english"):
            ours, mllib = self.classify(on), self.script("mllib_one_fit", on=on).seconds
            show(f"classify, {on}: speed against MLlib's one fit", mllib / ours)

    def pebl(self) -> None:
        pebl = self.pulib("pebl", "classify", *self.inputs("japanese"), "--method", "pebl")
        mllib = self.script("mllib_baseline").seconds
        show("classify: speed against MLlib's PEBL", mllib / self.classify())
        show("classify --method pebl: speed against MLlib's PEBL", mllib / pebl)

    def score(self) -> None:
        self.classify()
        model = self.scratch / "japanese" / "model"
        score = self.pulib("score", "score", "--model", model, "--input", self.corpus)
        mecab = timed("mecab", sys.executable, HERE / "bare_mecab.py", self.corpus).seconds
        show("score: time against bare MeCab", score / mecab)

    def topics(self) -> None:
        if self.options.topics:
            self.variant("topics", "--topic-column", "topic", examples=self.options.topics)

    def collection(self) -> None:
        for on in self.given("japanese", "english"):
            took = self.script("interfaces", "collection", on=on).seconds
            show(f"Collection and a search, {on}: time against classify", took / self.classify(on))

    def earlier(self) -> None:
        for on in self.given("japanese", "english") if self.options.earlier else ():
            name, pulib = f"earlier-{on}", ("env", f"PYTHONPATH={self.options.earlier}", "pulib")
            took = timed(
                name, *pulib, "classify", *self.inputs(on), "--output", self.scratch / name
            ).seconds
            show(f"classify, {on}: time against the earlier version", self.classify(on) / took)

    def forms(self) -> None:
        for on in self.given("small", "english"):
            examples, corpus = (self.folders[on] / name for name in ("positives", "unlabeled"))
            self.variant("html", on=on, corpus=forms.as_pages(corpus, self.scratch / f"{on}.html"))
            self.variant("delta", on=on, corpus=forms.as_delta(corpus, self.scratch / f"{on}.dt"))
            self.variant(
                *("embeddings", "--embedding-column", "vector"),
                on=on,
                corpus=forms.with_embeddings(corpus, self.scratch / f"{on}.vectors"),
                examples=forms.with_embeddings(examples, self.scratch / f"{on}.examples"),
            )

    def export(self) -> None:
        for on in self.given("small", "english"):
            self.classify(on)
            self.pulib(f"export-{on}.xlsx", "export", "--run", self.scratch / on)
            print(f"  {len(self.finds(on)):,} finds")

    def page(self) -> None:
        """Each answer is the run's own verdict."""
        for on in self.given("small", "english"):
            self.classify(on)
            yes, sheet = self.scratch / f"{on}.txt", self.scratch / f"{on}.xlsx"
            yes.write_text("\n".join(self.finds(on)))
            review = ("pulib", "review", "--run", self.scratch / on, "--output", sheet, "--browser")
            with serving(f"page-{on}", *review) as address:
                keys = (sys.executable, HERE / "page.py", address, yes, f"--answers={PAGE_ANSWERS}")
                print(timed(f"keys-{on}", *keys).output, end="")

    def finds(self, on: str) -> list[str]:
        rows = pq.read_table(self.scratch / on / "scores", filters=pc.field("positive"))
        return list(map(str, rows["id"].to_pylist()))

    def answers(self) -> None:
        for on in self.given("small", "english"):
            print(" ", self.script("interfaces", "answers", on=on).output.splitlines()[-1])

    def scale(self) -> None:
        if self.options.large:
            usual, large = self.submit("japanese"), self.submit("large")
            show("the large corpus: time against FOLDER", large.seconds / usual.seconds)
            show("the large corpus: the driver's Python", large.driver_mb / usual.driver_mb)

    def submit(self, on: str) -> Timing:
        name, job = f"spark-submit-{on}", HERE.parent.parent / "jobs" / "classify.py"
        spark = ("spark-submit", "--master", "local[*]", "--driver-memory", "2g", job)
        return timed(name, *spark, *self.inputs(on), "--output", self.scratch / name)

    def store(self) -> None:
        self.pulib("tokens", "tokenize", "--input", self.corpus)
        self.variant("token-store", corpus=self.scratch / "tokens")

    def layouts(self) -> None:
        table = pq.read_table(self.corpus, columns=["id", "text"])
        pq.write_table(table, self.scratch / "one.parquet")
        with gzip.open(self.scratch / "one.csv.gz", "wb", compresslevel=1) as file:
            pyarrow.csv.write_csv(table, file)
        for name in ("one.parquet", "one.csv.gz"):
            self.variant(name, corpus=self.scratch / name)

    def interfaces(self) -> None:
        timings = {name: self.script("interfaces", name) for name in ("pyspark.ml", "scikit-learn")}
        for name, timing in (timings | {"spark-submit": self.submit("japanese")}).items():
            show(f"{name}: time against classify", timing.seconds / self.classify())


def show(measure: str, ratio: float) -> None:
    print(f"{ratio:5.2f}×  {measure}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/benchmark", description=__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--english", type=Path, help="a FOLDER of English documents")
    parser.add_argument("--topics", type=Path, help="examples of many topics, with a column topic")
    parser.add_argument("--small", type=Path, help="a FOLDER of a few thousand documents")
    parser.add_argument("--large", type=Path, help="a FOLDER of ten times the documents")
    parser.add_argument("--earlier", type=Path, help="a checkout of another version of pulib")
    parser.add_argument("--only", nargs="+", choices=GROUPS, default=GROUPS)
    options = parser.parse_args()
    os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
    with TemporaryDirectory(prefix="pulib-benchmark-") as scratch:
        benchmark = Benchmark(options, Path(scratch))
        for group in options.only:
            getattr(benchmark, group)()


if __name__ == "__main__":
    main()
