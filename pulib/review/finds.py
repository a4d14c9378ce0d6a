"""A run's finds, each with its text, which the run itself does not store."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import pyarrow as pa
from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from pulib.errors import InputError
from pulib.formats.finds import Find
from pulib.model.model import Model
from pulib.model.predictions import Predictor
from pulib.record.base import Record
from pulib.record.scores import ScoresResult
from pulib.review.corpus import RunCorpus
from pulib.review.finished_run import load_run
from pulib.review.sorted_rows import SortedRows, read_table
from pulib.runs.run import Run
from pulib.spark.cells import checked_texts
from pulib.spark.passes import Batches, Partitions
from pulib.text.documents import Documents, regroup
from pulib.text.kept import is_kept
from pulib.text.spec import TokenizerSpec
from pulib.text.tokenizer import tokenizer_for

UNCONFIRMED = 100  # For each topic that has no estimate yet.
_IDS_BROADCAST = 5_000_000
_SAME_SCORE = 1e-4


def choose_finds(run: Run, record: Record[ScoresResult]) -> DataFrame:
    """The positive rows but for the examples, and the top of each unestimated topic's ranking."""
    scores = read_table(run.inputs.files["run"] / "scores", record.run)
    if "answer" not in scores.columns:  # Format 1.
        scores = scores.withColumn("answer", F.lit(None).cast("boolean"))
    scores = scores.where("not example")
    finds = scores.where("positive")
    unread = scores.where("not positive and answer is null and score is not null")
    for name in (name for name, topic in record.result.topics.items() if topic.is_uncounted):
        best = unread.where(F.col("topic") == name).orderBy(F.desc("score"), "id")
        finds = finds.union(best.limit(UNCONFIRMED))
    topics = F.array(*map(F.lit, record.result.topics))
    number = F.call_function("array_position", topics, F.col("topic"))  # 3.5's own takes no column.
    answer = F.when(~F.col("positive"), "unconfirmed").when(F.col("answer"), "yes").otherwise("")
    return finds.select(
        *("id", "topic", "score", "probability", "terms", *filter(is_kept, finds.columns)),
        answer.alias("answer"),
        F.col("id").cast("string").alias("key"),
        number.cast("int").alias("number"),
    )


def list_finds(
    run: Run, record: Record[ScoresResult], finds: DataFrame, count: int, corpus: RunCorpus
) -> SortedRows:
    """The `count` finds with their texts, best first. Refuses unless each has its very own."""
    counts = record.result.counts
    if corpus.unchanged is False:
        raise _changed(corpus, "its files are not those that the run read")
    if not corpus.unchanged and (now := corpus.rows.frame.count()) != counts.documents:
        raise _changed(corpus, f"it has {now:,} documents, and the run read {counts.documents:,}")
    texts = _under_their_ids(corpus.rows, finds, count)
    if corpus.unchanged and not counts.repeated_ids:
        rows = _best_first(run, _joined(finds, texts.frame.select("id", "text")))
        if rows.count == count:  # In a large corpus, the run may have missed a repeated id.
            return rows
    _, model = load_run(run.inputs.files["run"])
    rows = _best_first(run, _matched_by_score(finds, texts, model))
    if lost := count - rows.count:
        raise _changed(corpus, f"{lost:,} of the finds are gone, or have another text")
    return rows


def read_finds(rows: SortedRows, result: ScoresResult) -> Iterator[Find]:
    spec = TokenizerSpec.from_json(result.tokenizer)
    readable = tokenizer_for(spec.settings, spec.cleaning).readable  # It needs no dictionary.
    for row, kept in rows.rows():
        head = (row[name] for name in ("id", "topic", "probability", "answer"))
        yield Find._make([*head, row["terms"] or (), kept, readable(row["text"])])


def _under_their_ids(rows: Partitions, finds: DataFrame, count: int) -> Partitions:
    """The ids go to the corpus, so that its text is never shuffled whole."""
    ids = finds.select("key").hint("broadcast") if count <= _IDS_BROADCAST else finds.select("key")
    frame = rows.frame.withColumn("id", F.col("id").cast("string"))
    return replace(rows, frame=frame.join(ids, F.col("id").eqNullSafe(F.col("key")), "semi"))


def _joined(finds: DataFrame, texts: DataFrame) -> DataFrame:
    texts = texts.withColumnRenamed("id", "theirs")
    return finds.join(texts, F.col("key").eqNullSafe(F.col("theirs")))


def _matched_by_score(finds: DataFrame, texts: Partitions, model: Model) -> DataFrame:
    """Where an id is not enough, a find's text is the one that gets its score again."""
    schema = "id string, text string, scores array<double>"
    scored = texts.map(partial(_score, Predictor(model)), schema).frame
    gap = F.abs(F.element_at("scores", F.col("number")) - F.col("score"))
    pairs = _joined(finds.withColumn("find", F.monotonically_increasing_id()), scored)
    nearest = F.row_number().over(Window.partitionBy("find").orderBy(gap, "text"))
    return pairs.where(gap < _SAME_SCORE).withColumn("place", nearest).where("place = 1")


def _score(predictor: Predictor, batches: Batches) -> Batches:
    tokenizer = predictor.model.tokenizer_spec.tokenizer()
    for table in regroup(checked_texts(batches)):
        scores = pa.array(list(predictor(Documents.of(table, tokenizer, False).counted).scores))
        yield from table.select(["id", "text"]).append_column("scores", scores).to_batches()


def _best_first(run: Run, finds: DataFrame) -> SortedRows:
    unconfirmed = F.col("answer") == "unconfirmed"
    order = [F.col("number"), unconfirmed, F.desc("probability"), F.desc("score")]
    finds = finds.drop("key", "theirs", "scores", "find", "place")
    return SortedRows.of(finds, [*order, F.col("id"), F.col("text")], run.inputs.scratch)


def _changed(corpus: RunCorpus, sign: str) -> InputError:
    remedy = "If they were only copied or touched, give them as --input, and each find is checked. "
    return InputError(
        f"The corpus {corpus.name} has changed since the run: {sign}. "
        f"{remedy if corpus.unchanged is False else ''}"
        "To export what is there now, run `pulib classify --from` or `pulib score` on it first."
    )
