"""Train a model on a dataset. `classify` and the pyspark.ml estimator share this."""

from collections.abc import Callable
from contextlib import AbstractContextManager

import numpy as np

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


def train(
    corpus: Dataset,
    examples: Examples,
    settings: MethodSettings,
    max_terms: int,
    stage: Callable[[str], AbstractContextManager[None]],
    warn: Warn,
) -> Training:
    refuse_too_few(examples, settings.method)
    given, answered = _set_answers_apart(examples, settings.method)
    labelled = given.documents.counted
    with stage("tokenize"):
        vocabulary, terms = TermTable.of(corpus, labelled, given.keys).vocabulary(max_terms)
    refuse_empty(terms, given)
    with stage("train"):
        vocabulary, terms = usable_vocabulary(vocabulary, terms, given, settings.method, warn)
        answers = Block.labelled(answered.documents.counted.encode(vocabulary), answered.labels)
        data = SparkCorpus.of(corpus, labelled, given.labels, vocabulary, terms, given.keys)
        # auto's two passes would not repay a second cache.
        with data.encoded_once(settings.method in PAPER_METHODS) as encoded:
            fit = learn(encoded, settings, answers)
    if all(topic.refusal for topic in fit.topics):
        raise QualityGateError(f"Nothing is published. {fit.topics[0].refusal}")
    model = build_model(
        settings.method, fit, examples, corpus.tokenizer_spec, vocabulary, corpus.types
    )
    return Training(model, fit, terms)


def _set_answers_apart(examples: Examples, method: str) -> tuple[Examples, Examples]:
    """For `auto`, so that answers change neither the vocabulary nor the draw of the corpus."""
    given = np.isin(examples.labels, [Label.EXAMPLE, Label.NEGATIVE, Label.HINT]).any(axis=1)
    given |= method in PAPER_METHODS
    return examples.take(np.flatnonzero(given)), examples.take(np.flatnonzero(~given))
