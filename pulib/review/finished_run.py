"""Open a finished run: its record and its model."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pulib.errors import InputError
from pulib.model.model import Model
from pulib.record.base import Record
from pulib.record.scores import ScoresResult
from pulib.storage.location import Location
from pulib.storage.paths import locate
from pulib.storage.publishing import read_header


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
    if not _scored_with(model, record.result):
        raise InputError(
            f"The model at {saved} was trained again after {folder} was scored with it. "
            "Score the documents again, or give --run the run that trained it."
        )
    stated = [record.result.topics[topic.name].threshold for topic in model.topics]
    return record, model.with_thresholds(np.array([np.inf if t is None else t for t in stated]))


def _scored_with(model: Model, result: ScoresResult) -> bool:
    """A record's top terms and their weights tell one model from another."""
    if [topic.name for topic in model.topics] != list(result.topics):
        return False
    for number, topic in enumerate(result.topics.values()):
        places = pc.index_in(pa.array(topic.top_terms, pa.string()), model.vocabulary)
        weights = pa.array(model.scorer.term_weights(number)).take(places)
        stated = list(topic.top_terms.values())
        if not np.allclose(weights.to_numpy(zero_copy_only=False), stated, atol=1e-4):
            return False
    return True
