"""Look hard at the examples: every estimate assumes that they are a fair draw of their topic."""

from collections import Counter
from dataclasses import asdict

import numpy as np

from pulib.commands.examples import Examples
from pulib.commands.findings import highlights
from pulib.commands.run import Record, Run
from pulib.commands.training import Training
from pulib.model.tally import highlight
from pulib.model.verdicts import Judge
from pulib.text.telling import is_telling

_MOST = 0.9
_CROWDED_SHARE = 0.3  # Most examples in so small a part of the corpus are crowded.
_KEYWORD_IN_EXAMPLES, _KEYWORD_IN_CORPUS = 0.96, 0.15
_ODD_EXAMPLES = 5


def scrutinize(
    run: Run, training: Training, examples: Examples, kept: list[str], topics: Record
) -> None:
    """Add what training showed to each topic's record, and warn of what looks wrong."""
    judge = Judge(training.model)
    for number, (name, record) in enumerate(topics.items()):
        fit = training.fit.topics[number]
        record["negatives"] = fit.negatives
        record["rounds"] = [asdict(each) for each in fit.rounds]
        record["odd_examples"] = _odd_examples(judge, examples, number)
        _count_examples_by_group(examples, number, kept, record["kept"])
        said = [
            fit.refusal,
            *fit.warnings,
            *(crowding(column, groups) for column, groups in record["kept"].items()),
            _shared_keyword(training, examples, number),
            _nothing_flagged(training.model.method, record),
        ]
        for message in filter(None, said):
            run.warn(f"{name}: {message}")


def _odd_examples(judge: Judge, examples: Examples, topic: int) -> list[Record]:
    """Those that the model would not have flagged, lowest first."""
    documents = examples.positives(topic)
    verdicts = judge(documents.counted)
    scores = verdicts.scores[:, topic]
    ranks = np.where(scores <= judge.model.topics[topic].threshold, scores, np.inf)
    return highlights(highlight(judge, documents, verdicts, topic, ranks))[:_ODD_EXAMPLES]


def _count_examples_by_group(
    examples: Examples, topic: int, kept: list[str], record: Record
) -> None:
    """The examples' own columns, where they have them, outrank their copies' in the corpus."""
    rows = examples.positives(topic).rows
    for index, name in enumerate(kept):
        counts = Counter(rows[f"kept_{index}"].to_pylist())
        if name in record and any(counts):
            record[name]["examples"] = dict(sorted(counts.items()))


def crowding(column: str, groups: Record) -> str | None:
    """A warning if most examples share a few values that little of the corpus has."""
    examples, corpus = Counter[str](groups["examples"]), Counter[str](groups["corpus"])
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
        f"{share:.0%} of the corpus. If the topic goes beyond that, the rest of it will be missed "
        "and the count will be low: add examples from elsewhere."
    )


def _shared_keyword(training: Training, examples: Examples, topic: int) -> str | None:
    vocabulary, terms = training.model.vocabulary, training.terms
    counts = examples.positives(topic).counted.encode(vocabulary)
    held = np.bincount(counts.indices, minlength=len(vocabulary))
    elsewhere = (terms.document_frequency - held) / (terms.documents - counts.shape[0])
    shared = np.flatnonzero(
        (held >= _KEYWORD_IN_EXAMPLES * counts.shape[0]) & (elsewhere < _KEYWORD_IN_CORPUS)
    )
    words = vocabulary.take(shared[np.argsort(elsewhere[shared], kind="stable")])
    words = words.filter(is_telling(words)).to_pylist()
    if not words:
        return None
    return (
        f"nearly every example holds {', '.join(words[:3])}. If you found them by searching for "
        "that, documents that lack it will be missed and the count will be low: "
        "`pulib review` can find them and measure the recall."
    )


def _nothing_flagged(method: str, record: Record) -> str | None:
    if method == "auto" or record["flagged"]:
        return None
    return (
        f"{method} flagged nothing. It trains on the topic's unlabeled documents as negatives, so "
        "unless most of the topic is labelled, they outweigh the examples and every score falls "
        "below α. Use --method auto, or take the best of this ranking with --top."
    )
