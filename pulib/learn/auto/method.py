"""`auto`, step by step."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from pulib.learn.auto import verdict
from pulib.learn.auto.count import Tally, histogram
from pulib.learn.auto.ranking import Ranker, Ranking
from pulib.learn.auto.roles import Roles
from pulib.learn.auto.sample import Sample
from pulib.learn.auto.scorer import AutoScorer
from pulib.learn.auto.space import Features, Space
from pulib.learn.block import Block
from pulib.learn.corpus import Corpus
from pulib.learn.fit import Fit, TopicFit
from pulib.learn.hashing import uniform
from pulib.settings.learning import PaperSettings


@dataclass(frozen=True)
class _Topic:
    ranking: Ranking
    tally: Tally
    refusal: str | None
    warnings: tuple[str, ...] = ()

    def conclude(self) -> TopicFit:
        if self.refusal:
            return verdict.refused(self.refusal)
        return verdict.accepted(self.tally, self.warnings)


def auto(corpus: Corpus, settings: PaperSettings) -> Fit:
    """Learn from a sample of the corpus, then count in all of it. Two passes at most."""
    sample = Sample.of(corpus, settings.seed)
    space = Space.of(sample.block.counts, corpus.terms, settings.seed)
    features = space.features(sample.block.counts)
    shuffle = uniform(sample.block.keys, settings.seed + 1)
    topics = [_learn(sample, features, labels, shuffle) for labels in sample.block.labels.T]
    scorer = _scorer(space, sample, [topic.ranking for topic in topics])
    if not sample.complete:
        histograms = corpus.scan(partial(_histograms, scorer))
        topics = [
            replace(topic, tally=Tally(unlabeled, topic.tally.examples))
            for topic, unlabeled in zip(topics, histograms, strict=True)
        ]
    return Fit(scorer, [topic.conclude() for topic in topics])


def _learn(sample: Sample, features: Features, labels: np.ndarray, shuffle: np.ndarray) -> _Topic:
    roles = Roles.of(labels, features.terms)

    def tally(ranking: Ranking) -> Tally:
        scores = ranking.scores
        return Tally(histogram(scores, sample.stands_for), histogram(scores[roles.examples]))

    ranker = Ranker(features, roles, shuffle)
    first = tally(ranker.first_round())
    if refusal := verdict.refusal(first):
        return _Topic(ranker.first_round(), first, refusal)
    ranking = ranker.second_round(first.estimate().positives / first.unlabeled.sum())
    return _Topic(ranking, tally(ranking), None)


def _scorer(space: Space, sample: Sample, rankings: list[Ranking]) -> AutoScorer:
    return AutoScorer(
        **vars(space),
        weights=np.column_stack([ranking.weights for ranking in rankings]),
        intercepts=np.array([ranking.intercept for ranking in rankings]),
        seen_keys=sample.block.keys,
        seen_scores=np.column_stack([ranking.scores for ranking in rankings]),
    )


def _histograms(scorer: AutoScorer, block: Block) -> np.ndarray:
    return np.array([histogram(scores) for scores in scorer.score(block.counts).T])
