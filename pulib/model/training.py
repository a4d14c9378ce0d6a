"""From a method's fit to a model, and the checks before it is learned."""

from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from pulib.errors import InputError, Warn
from pulib.learn.auto.ranking import FEWEST_EXAMPLES
from pulib.learn.block import Block, Label
from pulib.learn.corpus import FEWEST_DOCUMENTS, TermStatistics
from pulib.learn.fit import Fit
from pulib.learn.methods import PAPER_METHODS
from pulib.learn.terms import usable_terms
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
    vocabulary: pa.StringArray, terms: TermStatistics, examples: Examples, method: str, warn: Warn
) -> tuple[pa.StringArray, TermStatistics]:
    labelled = Block.labelled(examples.documents.counted.encode(vocabulary), examples.labels)
    _check_against_corpus(labelled, terms, examples, warn)
    usable = usable_terms(labelled, terms, method)
    return vocabulary.take(usable), terms.take(usable)


def _check_against_corpus(
    labelled: Block, terms: TermStatistics, examples: Examples, warn: Warn
) -> None:
    """Is there anything in the corpus for the examples and the words to lead to?"""
    held = np.bincount(labelled.counts.indices, minlength=len(terms.document_frequency))
    in_corpus = terms.document_frequency > held
    shared = (labelled.counts > 0) @ in_corpus.astype(int)
    is_word = (labelled.labels == Label.HINT).any(axis=1)
    absent = is_word & (shared < np.diff(labelled.counts.indptr))
    words = ", ".join(examples.documents.rows["id"].filter(absent).to_pylist())
    for topic, leads in zip(examples.topics, (shared * ~absent) @ labelled.positive, strict=True):
        if not leads and words:
            raise InputError(f"No document holds {words}. Try other words.")
        if not leads:
            raise InputError(
                f"The examples of {topic!r} share no word with the corpus. Check their language "
                "and their text column. A plain list of ids goes to --positive-ids."
            )
    if words:
        warn(f"No document holds {words}.")


def build_model(
    method: str,
    fit: Fit,
    examples: Examples,
    tokenizer_spec: TokenizerSpec,
    vocabulary: pa.StringArray,
    column_types: dict[str, str],
    embedding_column: str | None = None,
) -> Model:
    counted = examples.documents.counted
    scores = fit.scorer.score(counted.encode(vocabulary), counted.embeddings)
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
    return Model(
        method, tokenizer_spec, vocabulary, fit.scorer, topics, column_types, None, embedding_column
    )


def refuse_empty(terms: TermStatistics, examples: Examples) -> None:
    if terms.documents == len(examples.documents):
        raise InputError(
            "The corpus is empty: it has no row with words in it, other than the examples. "
            "Check --text-column and any filter."
        )


def refuse_too_few(examples: Examples, method: str) -> None:
    """`auto` can rank from one example, or from words alone."""
    counts = np.count_nonzero(examples.labels > 0, axis=0)
    if counts.min() < (fewest := FEWEST_EXAMPLES if method in PAPER_METHODS else 1):
        raise InputError(
            f"The topic {examples.topics[counts.argmin()]!r} has {counts.min()} distinct examples. "
            f"Give at least {fewest}, and 30 if you can. "
            "A plain list of ids goes to --positive-ids."
        )
