"""Draw a sheet that teaches and audits a finished run."""

import hashlib
from collections.abc import Sequence

import numpy as np

from pulib.documents.scoring import score_statistics
from pulib.errors import InputError
from pulib.formats.sheet import SheetRow, Stratum
from pulib.learn.audit_plan import Pick, Plan
from pulib.model.answers import Answers
from pulib.model.drift import EDGES
from pulib.model.model import Model, Topic
from pulib.model.questions import Questioner
from pulib.review.asking import Asking
from pulib.review.corpus import read_corpus
from pulib.review.draw import Text, draw_audits, draw_questions, fetch, keyed_dataset
from pulib.review.finished_run import load_run
from pulib.runs.run import Run
from pulib.settings.review import ReviewSettings
from pulib.spark.dataset import Dataset


def teach_and_audit(run: Run, settings: ReviewSettings, answers: Answers) -> list[SheetRow]:
    log = run.log
    with log.stage("read"):
        record, model = load_run(run.inputs.files["run"])
        model, kept = answers.settle(model), record.run.settings["keep"]
        rows = read_corpus(run, settings, record, kept).rows
        topics = chosen_topics(model, settings.topic)
    text = keyed_dataset(rows, model)
    with log.stage("draw"):
        with text.tokenized_once(bool(settings.audit)) as corpus:
            audits, documents = _audits(corpus, model, topics, settings)
            questions = _questions(corpus, model, topics, audits, settings)
        keys = {pick.key for picks in audits.values() for pick in picks}.union(*questions.values())
        texts = fetch(rows, model.tokenizer_spec, keys, kept)
    if documents and documents != record.result.counts.documents - record.result.counts.empty:
        log.warn("The run scored other documents. The audit will measure only a run on these.")
    sheet = []
    for number in topics:
        name = model.topics[number].name
        sheet += [texts[key].row(name, "teach") for key in questions.get(number, [])]
        sheet += _audit_rows(name, audits.get(number, []), texts, documents)
        if (topic := record.result.topics[name]).settled and not topic.contradicted:
            log.console.say("", f"{name}: more answers are unlikely to change the run's result.")
    return sheet


def _audits(
    corpus: Dataset, model: Model, topics: list[int], settings: ReviewSettings
) -> tuple[dict[int, list[Pick]], int]:
    """Each topic's rows, and the number of documents that they were drawn from."""
    if not settings.audit:
        return {}, 0
    statistics = score_statistics(corpus, model)
    documents = statistics.census.documents - statistics.census.empty
    plans = {t: _plan(model.topics[t], statistics.topics[t].histogram, settings) for t in topics}
    return draw_audits(corpus, model, plans) if documents else {}, documents


def _questions(
    corpus: Dataset,
    model: Model,
    topics: list[int],
    audits: dict[int, list[Pick]],
    settings: ReviewSettings,
) -> dict[int, list[int]]:
    if not settings.teach:
        return {}
    asking = []
    for number in topics:
        questioner = Questioner(model.method, model.topics[number], settings.order, settings.seed)
        asking.append(Asking(number, questioner, settings.teach, settings.audit))
    questions = {}
    for each, candidates in zip(asking, draw_questions(corpus, model, asking), strict=False):
        audited = [pick.key for pick in audits.get(each.number, [])]
        questions[each.number] = each.questions(candidates, model.scorer, audited)
    return questions


def chosen_topics(model: Model, chosen: Sequence[str]) -> list[int]:
    names = [topic.name for topic in model.topics]
    if strangers := set(chosen).difference(names):
        raise InputError(f"The run has no topic {min(strangers)!r}, only {', '.join(names)}.")
    return [number for number, name in enumerate(names) if name in (chosen or names)]


def _plan(topic: Topic, histogram: np.ndarray, settings: ReviewSettings) -> Plan:
    # Each round needs new random numbers: the last one used up the lowest of the old.
    labelled = len(topic.known.examples) + len(topic.known.negatives) + topic.known.answers
    seed = _hash(settings.seed, settings.audit, topic.name, labelled)
    return Plan.of(EDGES, histogram, topic.threshold, settings.audit, seed)


def _audit_rows(
    topic: str, picks: list[Pick], texts: dict[int, Text], documents: int
) -> list[SheetRow]:
    audit = (_hash(picks), documents, len({pick.stratum for pick in picks}))
    return [texts[key].row(topic, "audit", Stratum(*audit, *place)) for key, *place in picks]


def _hash(*facts: object) -> int:
    return int.from_bytes(hashlib.sha256(repr(facts).encode()).digest()[:4])
