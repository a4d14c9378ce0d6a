"""Read the results of many runs as one table."""

from concurrent.futures import ThreadPoolExecutor

from pyspark.sql import DataFrame, SparkSession

from pulib.errors import InputError
from pulib.spark.session import Session
from pulib.storage.location import Location, literal
from pulib.storage.paths import locate
from pulib.storage.patterns import fixed_folder, matches
from pulib.storage.publishing import listed_files, read_header


def read_scores(spark: SparkSession, outputs: str) -> DataFrame:
    """The scores of every whole result among `outputs`, a folder or a pattern such as `lake/dt=*`.

    Folders named `key=value` become columns. A run that has not published is left out.
    """
    pattern = locate(Session(spark), outputs)
    top = pattern.parent if pattern.exists() else fixed_folder(pattern)
    reader = spark.read.options(basePath=top.uri, mergeSchema="true", ignoreMissingFiles="false")
    return reader.parquet(*(literal(file.uri) for file in score_files(pattern)))


def score_files(pattern: Location) -> list[Location]:
    entries = [exact] if (exact := pattern.entry()) else matches(pattern)
    with ThreadPoolExecutor(pattern.requests_at_once) as pool:
        found = pool.map(_scores_in, [pattern.at(entry.uri) for entry in entries])
    if not (files := [file for some in found for file in some]):
        raise InputError(f"{pattern} matches no output of `classify` or `score`. Check the path.")
    return files


def _scores_in(output: Location) -> list[Location]:
    header = read_header(output)
    return listed_files(output, header, "scores") if header else []
