"""From a method's fit to a model, and the checks before it is learned."""

from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from pulib.errors import InputError, QualityGateError
from pulib.learn.auto.roles import FEWEST_EXAMPLES
from pulib.learn.block import Label
from pulib.learn.corpus import TermStatistics
from pulib.learn.fit import Fit
from pulib.model.examples import Examples
from pulib.model.known import Known
from pulib.model.model import Model, Topic
from pulib.model.statistics import ScoreStatistics
from pulib.text.spec import TokenizerSpec


@dataclass(frozen=True)
class Training:
    model: Model
    fit: Fit
    terms: TermStatistics

    def profiled(self, model: Model, statistics: ScoreStatistics) -> Model:
        """The model, with how the training corpus scored under it."""
        profile = statistics.profile()
        # The corpus knows its own words. New text meets unknown ones about as often as the
        # corpus meets words that no other document has (Good-Turing).
        lone = self.terms.occurrences[self.terms.document_frequency == 1].sum()
        unknown = profile.unknown_share + float(lone / self.terms.total_occurrences)
        return replace(model, training=replace(profile, unknown_share=unknown))


def build_model(
    method: str,
    fit: Fit,
    examples: Examples,
    tokenizer_spec: TokenizerSpec,
    vocabulary: pa.StringArray,
    column_types: dict[str, str],
) -> Model:
    if all(topic.refusal for topic in fit.topics):
        raise QualityGateError(f"Nothing is published. {fit.topics[0].refusal}")
    scores = fit.scorer.score(examples.documents.counted.encode(vocabulary))
    topics = [
        Topic(
            name,
            each.threshold,
            each.refusal,
            each.estimate,
            Known.of(examples, number),
            scores[examples.labels[:, number] == Label.EXAMPLE, number],
        )
        for number, (name, each) in enumerate(zip(examples.topics, fit.topics, strict=True))
    ]
    return Model(method, tokenizer_spec, vocabulary, fit.scorer, topics, column_types)


def refuse_empty(terms: TermStatistics, examples: Examples) -> None:
    if terms.documents == len(examples.documents):
        raise InputError(
            "The corpus is empty: it has no row with words in it, other than the examples. "
            "Check --unlabeled, --text-column and --where."
        )


def refuse_too_few(examples: Examples) -> None:
    counts = np.count_nonzero(examples.labels > 0, axis=0)
    if counts.min() < FEWEST_EXAMPLES:
        raise InputError(
            f"The topic {examples.topics[counts.argmin()]!r} has {counts.min()} distinct examples. "
            f"Give at least {FEWEST_EXAMPLES}, and 30 if you can. "
            "A plain list of ids goes to --positive-ids."
        )
