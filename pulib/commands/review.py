"""`pulib review`: write a sheet of documents for a person to answer."""

import hashlib
from collections import Counter

import numpy as np

from pulib.commands.examples import ONLY_TOPIC
from pulib.commands.reading import layout_of
from pulib.commands.reviewed import Answers
from pulib.commands.run import Record, Run
from pulib.commands.sheets import is_sheet_at
from pulib.errors import InputError
from pulib.formats.file import format_of
from pulib.formats.sheet import SUFFIXES, SheetRow, Stratum, write_sheet
from pulib.learn.hashing import uniform
from pulib.learn.review import Draw, Plan
from pulib.model.drift import EDGES
from pulib.model.model import Model, Topic
from pulib.settings.review import ReviewSettings
from pulib.settings.run import ColumnSettings
from pulib.spark.dataset import Dataset
from pulib.spark.inputs import Input, absolute
from pulib.spark.locations import Location
from pulib.spark.passes import Partitions
from pulib.spark.publishing import read_record
from pulib.spark.review import Text, draw, fetch, search, with_keys
from pulib.spark.scoring import tally_only
from pulib.text.query import query_pattern


def review(settings: ReviewSettings) -> None:
    if not settings.output.lower().endswith(SUFFIXES):
        raise InputError(f"--output {settings.output} must end in {' or '.join(SUFFIXES)}.")
    run = Run("review", settings)
    with run.started():
        _refuse_to_replace(run.output, settings.overwrite)
        answers = Answers.read(run, settings)
        rows = (_sample_matches if settings.query else _teach_and_audit)(run, settings, answers)
        if not rows:
            raise InputError("There is nothing left to review: every document has its answer.")
        with run.stage("write"):
            _publish(run, _shuffled(rows, settings.seed), settings.overwrite)
    _summarize(run, rows, "--positives" if settings.query else "--reviewed")


def _sample_matches(run: Run, settings: ReviewSettings, answers: Answers) -> list[SheetRow]:
    (topic,) = settings.topic or [ONLY_TOPIC]
    answered = {row.digest for row in answers.rows if row.topic == topic}
    with run.stage("search"):
        query, rows = query_pattern(settings.query), _read(run, settings)
        count, keys = search(rows, query, settings.sample + len(answered), settings.seed)
        texts = fetch(rows, keys)
    if not count:
        raise InputError(f"No document contains {' or '.join(settings.query)}. Try other words.")
    run.console.say("", f"{count:,} documents contain {' or '.join(settings.query)}.")
    fresh = [texts[key] for key in keys if texts[key].digest not in answered]
    return [_row(topic, text, "search") for text in fresh[: settings.sample]]


def _teach_and_audit(run: Run, settings: ReviewSettings, answers: Answers) -> list[SheetRow]:
    with run.stage("read"):
        record, model = _load_run(run)
        model, rows = answers.settle(model), _read(run, _inherit(run, settings, record))
        topics = _chosen_topics(model, settings)
    with run.stage("draw"):
        with Dataset.of_text(rows, ["key"], model.recipe, False).tokenized_once() as corpus:
            tally = tally_only(corpus, model)
            if not (documents := tally.census.documents - tally.census.empty):
                raise InputError(f"{run.inputs['input'].name} has no text. Check --text-column.")
            plans = {t: _plan(model.topics[t], tally.topics[t].histogram, settings) for t in topics}
            draws = draw(corpus, model, plans)
        texts = fetch(rows, {key for each in draws.values() for key in each.chosen()})
    if settings.audit and documents != record["counts"]["documents"] - record["counts"]["empty"]:
        run.warn("The run scored other documents. The audit will measure only a run on these.")
    return [
        row
        for number, each in draws.items()
        for row in _rows(model.topics[number].name, each, texts, documents)
    ]


def _load_run(run: Run) -> tuple[Record, Model]:
    folder = run.files["run"]
    record = read_record(folder)
    if not record or record["command"] not in ("classify", "score"):
        raise InputError(f"{folder} is not the output of `classify` or `score`. Check --run.")
    given = record["inputs"].get("model")
    saved = Location.of(run.session, given["paths"][0]) if given else folder / "model"
    if not saved.exists():
        raise InputError(f"The run's model is not at {saved}. Give --run the run that trained it.")
    with saved.reading() as path:
        model = Model.load(path, str(saved))
    stated = [record["topics"][topic.name]["threshold"] for topic in model.topics]
    return record, model.with_thresholds(np.array([np.inf if t is None else t for t in stated]))


def _inherit(run: Run, settings: ReviewSettings, record: Record) -> ColumnSettings:
    """The run's way of reading, unless told otherwise. Its filter holds for its own input only."""
    recorded = record["settings"]
    name = next(each for each in ("input", "target", "unlabeled") if recorded.get(each))
    where = recorded["target_where" if name == "target" else "where"]
    ours, theirs = (
        absolute(run.session, p) for p in (settings.input, record["inputs"][name]["paths"])
    )
    if where and not settings.where and ours == theirs:
        run.inputs["input"] = Input(run.session, settings.input, where)
    given = settings.model_dump(exclude_unset=True)
    fields = ColumnSettings.model_fields
    return ColumnSettings.parse({field: given.get(field, recorded[field]) for field in fields})


def _read(run: Run, settings: ColumnSettings) -> Partitions:
    return with_keys(run.inputs["input"].read(layout_of(settings), run.scratch))


def _chosen_topics(model: Model, settings: ReviewSettings) -> list[int]:
    names = [topic.name for topic in model.topics]
    if strangers := set(settings.topic).difference(names):
        raise InputError(f"The run has no topic {min(strangers)!r}, only {', '.join(names)}.")
    return [number for number, name in enumerate(names) if name in (settings.topic or names)]


def _plan(topic: Topic, histogram: np.ndarray, settings: ReviewSettings) -> Plan:
    # Each round needs new random numbers: the last one used up the lowest of the old.
    labelled = len(topic.positives) + len(topic.negatives)
    seed = _hash(settings.seed, settings.audit, topic.name, labelled)
    return Plan.of(EDGES, histogram, topic.threshold, settings.teach, settings.audit, seed)


def _rows(topic: str, drawn: Draw, texts: dict[int, Text], documents: int) -> list[SheetRow]:
    picks = drawn.audit()
    audit = (_hash(picks), documents, len({pick.stratum for pick in picks}))
    return [
        *(_row(topic, texts[key], "teach") for key in drawn.teaching()),
        *(_row(topic, texts[key], "audit", Stratum(*audit, *place)) for key, *place in picks),
    ]


def _row(topic: str, text: Text, purpose: str, stratum: Stratum | None = None) -> SheetRow:
    return SheetRow(topic, text.start, text.id, purpose, text.digest, stratum)


def _hash(*facts: object) -> int:
    return int.from_bytes(hashlib.sha256(repr(facts).encode()).digest()[:4])


def _shuffled(rows: list[SheetRow], seed: int) -> list[SheetRow]:
    """One topic at a time, and in no order that would hint at a row's score."""
    chance = uniform(np.array([row.digest for row in rows], np.int64).view(np.uint64), seed)
    return [rows[index] for index in np.lexsort((chance, np.array([row.topic for row in rows])))]


def _refuse_to_replace(sheet: Location, overwrite: bool) -> None:
    if not (entry := sheet.entry()):
        return
    if entry.is_folder or not is_sheet_at(sheet):
        raise InputError(
            f"{sheet} exists, and is not a review sheet, so it is never replaced. "
            "Give another --output."
        )
    if not overwrite:
        raise InputError(
            f"{sheet} exists, and may hold answers. "
            "Give another --output, or add --overwrite to replace it."
        )


def _publish(run: Run, rows: list[SheetRow], overwrite: bool) -> None:
    """The staged result is this one file, in place of the usual folder."""
    staged = run.staging.new
    staged.delete()
    with staged.writing() as path:
        write_sheet(path, format_of(run.settings.output), rows)
    _refuse_to_replace(run.output, overwrite)
    if run.output.exists():
        run.output.move_to(run.staging.old / run.output.name)
    if not staged.move_to(run.output):
        raise InputError(f"Another run wrote {run.output} just now. That sheet stands.")


def _summarize(run: Run, rows: list[SheetRow], option: str) -> None:
    counts = Counter((row.topic, row.purpose) for row in rows)
    run.console.say("")
    for topic in sorted({row.topic for row in rows}):
        kinds = [f"{n:,} {kind} rows" for (name, kind), n in counts.items() if name == topic]
        run.console.say(f"{topic}: {' and '.join(kinds)}.")
    run.console.say(
        "",
        f"Output: {run.output}",
        "In its answer column, write y if the text is on the row's topic and n if it is not.",
        f"Then give the sheet to `pulib classify` as {option}.",
    )
