"""Train a model on a dataset. `classify` and the pyspark.ml estimator share this."""

from collections.abc import Callable
from contextlib import AbstractContextManager

from pulib.errors import InputError
from pulib.learn.auto.roles import TooFewExamplesError
from pulib.learn.fit import Fit
from pulib.learn.methods import learn
from pulib.model.examples import Examples
from pulib.model.training import Training, build_model, refuse_empty, refuse_too_few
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
) -> Training:
    refuse_too_few(examples)
    labelled = examples.documents.counted
    with stage("tokenize"):
        vocabulary, terms = TermTable.of(corpus, labelled).vocabulary(max_terms)
    refuse_empty(terms, examples)
    with stage("train"):
        data = SparkCorpus.of(corpus, labelled, examples.labels, vocabulary, terms)
        fit = _learn(data, settings, examples.topics)
    model = build_model(
        settings.method, fit, examples, corpus.tokenizer_spec, vocabulary, corpus.types
    )
    return Training(model, fit, terms)


def _learn(corpus: SparkCorpus, settings: MethodSettings, topics: list[str]) -> Fit:
    # auto's two passes would not repay a second cache.
    with corpus.encoded_once(settings.method != "auto") as encoded:
        try:
            return learn(encoded, settings)
        except TooFewExamplesError as error:
            raise InputError(f"{topics[error.args[0]]}: {error}") from None
