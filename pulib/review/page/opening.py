"""From a finished run to a desk that needs no Spark."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from pulib.documents.examples import read_examples
from pulib.documents.labelling import label_documents
from pulib.documents.training import prepare
from pulib.errors import InputError
from pulib.formats.sheet import SheetRow
from pulib.inputs.given import Inputs
from pulib.learn.auto import AutoLearner
from pulib.model.answers import Answers
from pulib.model.examples import Examples
from pulib.model.known import Known
from pulib.model.model import Model
from pulib.record.base import RunFacts
from pulib.review.corpus import read_corpus
from pulib.review.draw import keyed_dataset
from pulib.review.earlier import given_settings
from pulib.review.finished_run import load_run
from pulib.review.from_run import chosen_topics
from pulib.review.page.closing import closing_commands
from pulib.review.page.desk import Desk
from pulib.review.page.live_sheet import LiveSheet
from pulib.review.page.pooling import fetch_shelf, saved_pool
from pulib.review.page.standing import Learning, LiveModel
from pulib.review.page.views import Sitting
from pulib.review.sheets import read_reviewed, read_searches
from pulib.runs.run import Run
from pulib.settings.commands import ClassifySettings
from pulib.settings.review import ReviewSettings
from pulib.spark.dataset import Dataset


def local_sheet(run: Run) -> Path:
    if not run.output.uri.startswith("file:"):
        raise InputError(
            f"The page saves every answer at once, which {run.output} is too far away for. "
            "Give an --output on this machine, such as file:/tmp/answers.xlsx."
        )
    return Path(str(run.output))


def open_sitting(run: Run, settings: ReviewSettings, sheet: LiveSheet) -> Sitting:
    with run.log.stage("read"):
        record, model = load_run(run.inputs.files["run"])
        others = read_reviewed(run.inputs.tables.get("reviewed"), settings.reviewed_encoding)
        model, topics = others.settle(model), chosen_topics(model, settings.topic)
        _refuse_strangers(sheet, model)
        kept = record.run.settings["keep"]
        rows = read_corpus(run, settings, record, [*kept, "title"]).rows
    text = keyed_dataset(rows, model)
    with text.tokenized_once() as corpus:
        learning, fixed = None, _why_fixed(record.run, model)
        try:
            if not fixed:
                model, learning = _learn(run, settings, record.run, corpus, model, others, sheet)
        except InputError as error:
            fixed = f"The run cannot be repeated. {error}"
        with run.log.stage("fetch"):
            pool = learning.pool if learning else saved_pool(corpus, model, settings.seed)
            shelf = fetch_shelf(rows, kept, corpus, model, pool, [key for _, key in sheet.rows])
    if fixed:
        run.log.warn(f"The page records answers, but does not learn from them. {fixed}")
    with run.log.stage("rank"):
        trained_on = bool(learning) or not {"input", "target"} & record.run.inputs.keys()
        desk = Desk(LiveModel(shelf, model, learning, settings.seed, trained_on), sheet, topics)
    commands = closing_commands(run, settings, record.run)
    return Sitting(desk, commands, settings.order, record.run.settings.get("word", []), fixed)


def _refuse_strangers(sheet: LiveSheet, model: Model) -> None:
    if any(row.purpose == "search" for row in sheet.rows.values()):
        raise InputError(
            f"{sheet.path} is a sheet of examples, from --query, and the answers of a review must "
            "stay apart from those. Give another --output."
        )
    if strangers := {name for name, _ in sheet.rows} - {topic.name for topic in model.topics}:
        raise InputError(
            f"{sheet.path} has rows of the topic {min(strangers)!r}, which this run lacks. "
            "Give another --output."
        )


def _why_fixed(run: RunFacts, model: Model) -> str:
    if model.method != "auto":
        return f"The method {model.method} learns only in `pulib classify`."
    if run.command == "score" or "target" in run.inputs:
        return "The model was trained on other documents than these."
    if run.format == 1:
        return "An earlier version of pulib made the run."
    return ""


def _learn(
    run: Run,
    review: ReviewSettings,
    earlier: RunFacts,
    corpus: Dataset,
    model: Model,
    others: Answers,
    sheet: LiveSheet,
) -> tuple[Model, Learning]:
    """The steps of `classify --from` up to its fit, and the model over their vocabulary."""
    moved = {"unlabeled": review.input} if review.input else {}
    settings = ClassifySettings.parse(given_settings(earlier) | moved | {"output": review.output})
    with run.log.stage("label"):
        inputs = Inputs(run.session, settings, run.inputs.scratch)
        before = read_reviewed(inputs.tables.get("reviewed"), settings.reviewed_encoding)
        known = read_examples(
            inputs, settings, read_searches, (), settings.word, corpus.embedding_column
        )
        known += _latest([*before.rows, *others.rows], sheet).training_rows()
        examples = label_documents(known, corpus, False, _said_before)
        if not _are_the_same(examples, model):
            raise InputError("Its examples have changed since.")
    with run.log.stage("tokenize"):
        vocabulary, data, answers = prepare(
            corpus, examples, "auto", settings.max_terms, _said_before
        )
    with run.log.stage("pool"):
        learner = AutoLearner(data, settings.seed)
        pool = learner.pool(answers)
    return replace(model, vocabulary=vocabulary), Learning(learner, pool, settings)


def _latest(earlier: Sequence[SheetRow], sheet: LiveSheet) -> Answers:
    """The page's sheet may be one that the run has had already."""
    rows = [row for row in earlier if (row.topic, row.digest) not in sheet.rows]
    return Answers(rows + [row for row in sheet.rows.values() if row.answer is not None])


def _are_the_same(examples: Examples, model: Model) -> bool:
    return examples.topics == [topic.name for topic in model.topics] and all(
        np.array_equal(Known.of(examples, number).example_keys, topic.known.example_keys)
        for number, topic in enumerate(model.topics)
    )


def _said_before(warning: str) -> None:
    """The run gave these warnings already."""
