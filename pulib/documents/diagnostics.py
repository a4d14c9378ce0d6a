"""Diagnostics of the examples: which are odd, and whether they show only a part of their topic."""

from collections import Counter
from dataclasses import asdict

import numpy as np

from pulib.errors import Warn
from pulib.learn.auto.bias import keywords
from pulib.learn.block import Label
from pulib.model.examples import Examples
from pulib.model.predictions import Predictor
from pulib.model.statistics import highlight
from pulib.model.training import Training
from pulib.record.quotes import Quote, quotes
from pulib.record.scores import GroupCounts, PeblRound, TopicResult
from pulib.text.kept import kept_name
from pulib.text.stop_words import is_content_word

_MOST = 0.9
_CROWDED_SHARE = 0.3  # Most examples in so small a part of the corpus are crowded.
_ODD_EXAMPLES = 5


def diagnose(
    training: Training,
    examples: Examples,
    kept: list[str],
    topics: dict[str, TopicResult],
    warn: Warn,
) -> None:
    """Add what training showed to each topic's record, and warn of what looks wrong."""
    predictor = Predictor(training.model)
    for number, (name, record) in enumerate(topics.items()):
        fit = training.fit.topics[number]
        record.negatives = fit.negatives
        if training.model.embedding_column:
            record.embedding_weight = fit.embedding_weight
        record.rounds = [PeblRound(**asdict(each)) for each in fit.rounds]
        record.odd_examples = (
            [] if record.is_uncounted else _odd_examples(predictor, examples, number)
        )
        _count_examples_by_group(examples, number, kept, record.kept)
        answered = (examples.labels[:, number] == Label.YES).any()
        said = [
            fit.refusal,
            *fit.warnings,
            *(crowding(column, groups) for column, groups in record.kept.items()),
            # Once answers have widened the topic, the examples' bias no longer matters.
            None if answered else _shared_keyword(training, examples, number),
            _nothing_flagged(training.model.method, record),
        ]
        for message in filter(None, said):
            warn(f"{name}: {message}")


def _odd_examples(predictor: Predictor, examples: Examples, topic: int) -> list[Quote]:
    """Those that the model would not have flagged, lowest first."""
    documents = examples.labelled(topic)
    predictions = predictor(documents.counted)
    scores = predictions.scores[:, topic]
    ranks = np.where(scores <= predictor.model.topics[topic].threshold, scores, np.inf)
    return quotes(highlight(predictor, documents, predictions, topic, ranks))[:_ODD_EXAMPLES]


def _count_examples_by_group(
    examples: Examples, topic: int, kept: list[str], record: dict[str, GroupCounts]
) -> None:
    """The examples' own columns, where they have them, outrank their copies' in the corpus."""
    rows = examples.labelled(topic).rows
    for index, name in enumerate(kept):
        counts = Counter(rows[kept_name(index)].to_pylist())
        if name in record and any(counts):
            record[name].examples = dict(sorted(counts.items()))


def crowding(column: str, groups: GroupCounts) -> str | None:
    """A warning if most examples share a few values that little of the corpus has."""
    examples, corpus = Counter[str](groups.examples), Counter[str](groups.corpus)
    values, held, most = [], 0, _MOST * examples.total()
    for value, count in examples.most_common():
        values.append(value)
        if (held := held + count) >= most:
            break
    share = sum(corpus[value] for value in values) / max(corpus.total(), 1)
    # With nearly as many values as examples, any sample would cover little of the corpus.
    if not any(values) or share > _CROWDED_SHARE or len(values) > examples.total() / 3:
        return None
    return (
        f"{held} of {examples.total()} examples have {column} {', '.join(sorted(values))}, against "
        f"{share:.0%} of the corpus. If the topic goes beyond that, the rest of it is harder "
        "to find. Add examples from elsewhere, or answer a sheet from `pulib review`."
    )


def _shared_keyword(training: Training, examples: Examples, topic: int) -> str | None:
    vocabulary = training.model.vocabulary
    counts = examples.labelled(topic).counted.encode(vocabulary)
    words = vocabulary.take(keywords(counts, training.terms))
    words = words.filter(is_content_word(words)).to_pylist()
    if not words:
        return None
    quoted = ", ".join(map(repr, words[:3]))
    said = f"nearly every example holds {quoted}, as if a search had found them."
    if training.model.method != "auto":
        return f"{said} Documents that lack it will be missed. The method auto allows for that."
    return (
        f"{said} The estimate allows for that, and similar documents that lack it are flagged "
        "too. Answers to a sheet from `pulib review` show how far the topic goes beyond it."
    )


def _nothing_flagged(method: str, record: TopicResult) -> str | None:
    if method == "auto" or record.flagged > (record.reviewed.yes if record.reviewed else 0):
        return None
    return (
        f"the method {method} flagged nothing. It trains on the topic's unlabeled documents as "
        "negatives, so unless most of the topic is labelled, they outweigh the examples and every "
        "score falls below α. Use --method auto, or take the best of this ranking with --top."
    )
