"""Draw a sheet that teaches and audits a finished run."""

import hashlib
from collections.abc import Sequence

import numpy as np

from pulib.documents.scoring import score_statistics
from pulib.errors import InputError
from pulib.formats.sheet import SheetRow, Stratum
from pulib.inputs.corpus import layout_of
from pulib.inputs.given import Inputs
from pulib.inputs.input import Input, absolute
from pulib.learn.review import Draw, Plan
from pulib.model.answers import Answers
from pulib.model.drift import EDGES
from pulib.model.model import Model, Topic
from pulib.record.base import Record, RunFacts
from pulib.record.scores import ScoresResult
from pulib.review.draw import Text, draw, fetch, with_keys
from pulib.runs.log import Log
from pulib.settings.review import ReviewSettings
from pulib.settings.run import ColumnSettings
from pulib.spark.dataset import Dataset
from pulib.storage.location import Location
from pulib.storage.paths import locate
from pulib.storage.publishing import read_header


def teach_and_audit(
    inputs: Inputs, settings: ReviewSettings, answers: Answers, log: Log
) -> list[SheetRow]:
    with log.stage("read"):
        record, model = load_run(inputs.files["run"])
        model, layout = answers.settle(model), layout_of(_inherited_columns(settings, record.run))
        source = _with_inherited_filter(inputs.tables["input"], record.run)
        rows = with_keys(source.read(layout, inputs.scratch))
        topics = _chosen_topics(model, settings.topic)
    with log.stage("draw"):
        with Dataset.of_text(rows, ["key"], model.tokenizer_spec, False).tokenized_once() as corpus:
            statistics = score_statistics(corpus, model)
            if not (documents := statistics.census.documents - statistics.census.empty):
                raise InputError(f"{source.name} has no text. Check --text-column.")
            plans = {
                t: _plan(model.topics[t], statistics.topics[t].histogram, settings) for t in topics
            }
            draws = draw(corpus, model, plans)
        texts = fetch(rows, {key for each in draws.values() for key in each.chosen()})
    if settings.audit and documents != record.result.counts.documents - record.result.counts.empty:
        log.warn("The run scored other documents. The audit will measure only a run on these.")
    return [
        row
        for number, each in draws.items()
        for row in _rows(model.topics[number].name, each, texts, documents)
    ]


def load_run(folder: Location) -> tuple[Record[ScoresResult], Model]:
    """A run's record, and its model with the thresholds that the run used."""
    header = read_header(folder)
    if not header or header.command not in ("classify", "score"):
        raise InputError(f"{folder} is not the output of `classify` or `score`. Check --run.")
    record = header.record(ScoresResult, str(folder))
    given = record.run.inputs.get("model")
    saved = locate(folder.session, given.paths[0]) if given else folder / "model"
    if not saved.exists():
        raise InputError(f"The run's model is not at {saved}. Give --run the run that trained it.")
    with saved.reading() as path:
        model = Model.load(path, str(saved))
    stated = [record.result.topics[topic.name].threshold for topic in model.topics]
    return record, model.with_thresholds(np.array([np.inf if t is None else t for t in stated]))


def _with_inherited_filter(source: Input, run: RunFacts) -> Input:
    """The run's filter holds for its own input only."""
    name = next(each for each in ("input", "target", "unlabeled") if each in run.inputs)
    theirs = run.inputs[name]
    same = absolute(source.session, source.paths) == absolute(source.session, theirs.paths)
    if same and theirs.where and not source.where:
        return Input(source.session, source.paths, theirs.where)
    return source


def _inherited_columns(settings: ColumnSettings, run: RunFacts) -> ColumnSettings:
    """The run's way of reading, unless told otherwise."""
    values = run.settings | settings.model_dump(exclude_unset=True)
    fields = ColumnSettings.model_fields.keys() & values  # An older run may lack some.
    return ColumnSettings.parse({field: values[field] for field in fields})


def _chosen_topics(model: Model, chosen: Sequence[str]) -> list[int]:
    names = [topic.name for topic in model.topics]
    if strangers := set(chosen).difference(names):
        raise InputError(f"The run has no topic {min(strangers)!r}, only {', '.join(names)}.")
    return [number for number, name in enumerate(names) if name in (chosen or names)]


def _plan(topic: Topic, histogram: np.ndarray, settings: ReviewSettings) -> Plan:
    # Each round needs new random numbers: the last one used up the lowest of the old.
    labelled = len(topic.known.examples) + len(topic.known.negatives) + topic.known.answers
    seed = _hash(settings.seed, settings.audit, topic.name, labelled)
    return Plan.of(EDGES, histogram, topic.threshold, settings.teach, settings.audit, seed)


def _rows(topic: str, drawn: Draw, texts: dict[int, Text], documents: int) -> list[SheetRow]:
    picks = drawn.audit()
    audit = (_hash(picks), documents, len({pick.stratum for pick in picks}))
    return [
        *(texts[key].row(topic, "teach") for key in drawn.teaching()),
        *(texts[key].row(topic, "audit", Stratum(*audit, *place)) for key, *place in picks),
    ]


def _hash(*facts: object) -> int:
    return int.from_bytes(hashlib.sha256(repr(facts).encode()).digest()[:4])
