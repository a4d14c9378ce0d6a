"""From a method's fit to a model, and the checks before it is learned."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from pulib.errors import InputError
from pulib.learn.auto.roles import FEWEST_EXAMPLES, TooFewExamplesError
from pulib.learn.block import Block, Label
from pulib.learn.corpus import TermStatistics
from pulib.learn.fit import Fit
from pulib.learn.terms import FEWEST_DOCUMENTS, usable_terms
from pulib.model.drift import Profile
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
        return replace(model, training=self.for_new_text(statistics.profile()))

    def for_new_text(self, profile: Profile) -> Profile:
        # The corpus knows its own words. To new text, those that only just made the vocabulary
        # would have been unknown too (Good-Turing).
        rarest = self.terms.occurrences[self.terms.document_frequency == FEWEST_DOCUMENTS].sum()
        unknown = profile.unknown_share + float(rarest / self.terms.total_occurrences)
        return replace(profile, unknown_share=unknown)


def usable_vocabulary(
    vocabulary: pa.StringArray, terms: TermStatistics, examples: Examples, method: str
) -> tuple[pa.StringArray, TermStatistics]:
    labelled = Block.labelled(examples.documents.counted.encode(vocabulary), examples.labels)
    usable = usable_terms(labelled, terms, method)
    return vocabulary.take(usable), terms.take(usable)


@contextmanager
def naming_topics(topics: list[str]) -> Iterator[None]:
    """A method knows its topics only by number."""
    try:
        yield
    except TooFewExamplesError as error:
        raise InputError(f"{topics[error.args[0]]}: {error}") from None


def build_model(
    method: str,
    fit: Fit,
    examples: Examples,
    tokenizer_spec: TokenizerSpec,
    vocabulary: pa.StringArray,
    column_types: dict[str, str],
) -> Model:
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
