"""Train a model on a dataset. `classify` and the pyspark.ml estimator share this."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from pulib.errors import QualityGateError, Warn
from pulib.learn.block import Block, Label
from pulib.learn.methods import PAPER_METHODS, learn
from pulib.model.examples import Examples
from pulib.model.training import (
    Training,
    build_model,
    refuse_empty,
    refuse_too_few,
    usable_vocabulary,
)
from pulib.settings.learning import MethodSettings
from pulib.spark.corpus import SparkCorpus
from pulib.spark.dataset import Dataset
from pulib.spark.terms import TermTable


class TrainingData(NamedTuple):
    vocabulary: pa.StringArray
    corpus: SparkCorpus
    answers: Block  # Those that are not among the corpus's labelled documents.


def prepare(
    corpus: Dataset, examples: Examples, method: str, max_terms: int, warn: Warn
) -> TrainingData:
    """One pass, to choose the vocabulary."""
    refuse_too_few(examples, method)
    given, answered = _set_answers_apart(examples, method)
    labelled, answers = given.documents.counted, answered.documents.counted
    vocabulary, terms = TermTable.of(corpus, labelled, given.keys).vocabulary(max_terms)
    refuse_empty(terms, given)
    vocabulary, terms = usable_vocabulary(vocabulary, terms, given, method, warn)
    return TrainingData(
        vocabulary,
        SparkCorpus.of(corpus, labelled, given.labels, vocabulary, terms, given.keys),
        Block.labelled(answers.encode(vocabulary), answered.labels, answers.embeddings),
    )


def train(
    corpus: Dataset,
    examples: Examples,
    settings: MethodSettings,
    max_terms: int,
    stage: Callable[[str], AbstractContextManager[None]],
    warn: Warn,
) -> Training:
    with stage("tokenize"):
        vocabulary, data, answers = prepare(corpus, examples, settings.method, max_terms, warn)
    # auto's two passes would not repay a second cache.
    with stage("train"), data.encoded_once(settings.method in PAPER_METHODS) as encoded:
        fit = learn(encoded, settings, answers)
    if all(topic.refusal for topic in fit.topics):
        raise QualityGateError(f"Nothing is published. {fit.topics[0].refusal}")
    model = build_model(
        settings.method,
        fit,
        examples,
        corpus.tokenizer_spec,
        vocabulary,
        corpus.types,
        corpus.embedding_column,
    )
    return Training(model, fit, data.terms)


def _set_answers_apart(examples: Examples, method: str) -> tuple[Examples, Examples]:
    """For `auto`, so that answers change neither the vocabulary nor the draw of the corpus."""
    given = np.isin(examples.labels, [Label.EXAMPLE, Label.NEGATIVE, Label.HINT]).any(axis=1)
    given |= method in PAPER_METHODS
    return examples.take(np.flatnonzero(given)), examples.take(np.flatnonzero(~given))
