"""Train a model on a dataset. `classify` and the pyspark.ml estimator share this."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace

import numpy as np

from pulib.commands.examples import Examples
from pulib.errors import InputError, QualityGateError
from pulib.learn.auto.roles import FEWEST_EXAMPLES, TooFewExamplesError
from pulib.learn.corpus import TermStatistics
from pulib.learn.fit import Fit
from pulib.learn.methods import learn
from pulib.model.model import Model, Topic
from pulib.model.tally import Tally
from pulib.settings.learning import MethodSettings
from pulib.spark.corpus import SparkCorpus
from pulib.spark.dataset import Dataset
from pulib.spark.terms import TermTable


@dataclass(frozen=True)
class Training:
    model: Model
    fit: Fit
    terms: TermStatistics

    def profiled(self, model: Model, tally: Tally) -> Model:
        """The model, with how the training corpus scored under it."""
        profile = tally.profile()
        # The corpus knows its own words. New text meets unknown ones about as often as the
        # corpus meets words that no other document has (Good-Turing).
        lone = self.terms.occurrences[self.terms.document_frequency == 1].sum()
        unknown = profile.unknown_share + float(lone / self.terms.total_occurrences)
        return replace(model, training=replace(profile, unknown_share=unknown))


def train(
    corpus: Dataset,
    examples: Examples,
    settings: MethodSettings,
    max_terms: int,
    stage: Callable[[str], AbstractContextManager[None]],
) -> Training:
    _refuse_too_few(examples)
    labelled = examples.documents.counted
    with stage("tokenize"):
        vocabulary, terms = TermTable.of(corpus, labelled).vocabulary(max_terms)
    refuse_empty(terms, examples)
    with stage("train"):
        data = SparkCorpus.of(corpus, labelled, examples.labels, vocabulary, terms)
        fit = _learn(data, settings, examples.topics)
    if all(topic.refusal for topic in fit.topics):
        raise QualityGateError(f"Nothing is published. {fit.topics[0].refusal}")
    scores = fit.scorer.score(labelled.encode(vocabulary))
    topics = [
        Topic(
            name,
            each.threshold,
            each.refusal,
            each.estimate,
            examples.positives(number).counted.digests,
            examples.negatives(number).counted.digests,
            scores[examples.labels[:, number] > 0, number],
        )
        for number, (name, each) in enumerate(zip(examples.topics, fit.topics, strict=True))
    ]
    model = Model(settings.method, corpus.recipe, vocabulary, fit.scorer, topics, corpus.types)
    return Training(model, fit, terms)


def _learn(corpus: SparkCorpus, settings: MethodSettings, topics: list[str]) -> Fit:
    # auto's two passes would not repay a second cache.
    with corpus.encoded_once(settings.method != "auto") as encoded:
        try:
            return learn(encoded, settings)
        except TooFewExamplesError as error:
            raise InputError(f"{topics[error.args[0]]}: {error}") from None


def refuse_empty(terms: TermStatistics, examples: Examples) -> None:
    if terms.documents == len(examples.documents):
        raise InputError(
            "The corpus is empty: it has no row with words in it, other than the examples. "
            "Check --unlabeled, --text-column and --where."
        )


def _refuse_too_few(examples: Examples) -> None:
    counts = np.count_nonzero(examples.labels > 0, axis=0)
    if counts.min() < FEWEST_EXAMPLES:
        raise InputError(
            f"The topic {examples.topics[counts.argmin()]!r} has {counts.min()} distinct examples. "
            f"Give at least {FEWEST_EXAMPLES}, and 30 if you can. "
            "A plain list of ids goes to --positive-ids."
        )
