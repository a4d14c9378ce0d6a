"""PEBL (Yu, Han and Chang), in the five steps of the paper's section 2.2."""

import time
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from pulib.learn.block import Block
from pulib.learn.chi2 import strongest_terms
from pulib.learn.corpus import Corpus
from pulib.learn.corpus_svm import Svms, SvmTrainer
from pulib.learn.fit import Fit, Round, TopicFit
from pulib.learn.linear import Hyperplanes, LinearScorer
from pulib.settings.learning import PaperSettings


@dataclass(frozen=True)
class Negatives:
    """Nᵢ as a rule, so that no stored document is ever rewritten."""

    strong: np.ndarray  # Terms by topics: is it among the top X?
    earlier: tuple[Hyperplanes, ...] = ()

    def plus_rejected_by(self, svm: Hyperplanes) -> "Negatives":
        return replace(self, earlier=(*self.earlier, svm))

    def signs(self, block: Block, vectors: csr_array) -> np.ndarray:
        negative = (vectors @ self.strong == 0) | block.negative
        for svm in self.earlier:
            negative |= svm.decide(vectors) < 0
        return np.where(block.positive, 1, np.where(negative, -1, 0))


def pebl(corpus: Corpus, settings: PaperSettings) -> Fit:
    trainer, log = SvmTrainer(corpus, settings, in_rounds=True), _Log(corpus)
    # Steps 1 and 2: N₁ is the documents with none of the top X terms. Fit P against it.
    negatives, svms, warnings = _first_round(trainer, settings.strong_terms)
    while log.grew(svms.negatives):
        # Steps 3 and 4: add every document that the SVM rejects, and fit again.
        negatives = negatives.plus_rejected_by(svms.planes)
        svms = trainer.fit(negatives.signs)
    # Step 5: none was added, so the last SVM is the classifier.
    others = corpus.terms.documents - corpus.labelled.positive.sum(axis=0)
    topics = []
    for rounds, said, documents in zip(log.rounds, warnings, others, strict=True):
        size = rounds[-1].negatives
        said += _stalled(size, documents)
        topics.append(TopicFit(settings.alpha, warnings=said, negatives=size, rounds=(*rounds,)))
    return Fit(LinearScorer.of(trainer.idf, svms.planes), topics)


def _first_round(trainer: SvmTrainer, x: int) -> tuple[Negatives, Svms, list[tuple[str, ...]]]:
    """Among all words, particles can rank high and leave N₁ empty: then halve X."""
    corpus = trainer.corpus
    rankings = [strongest_terms(corpus, topic) for topic in range(corpus.topics)]
    used = np.full(corpus.topics, x)
    while True:
        strong = np.zeros((len(corpus.terms.occurrences), corpus.topics), bool)
        for topic, ranking in enumerate(rankings):
            strong[ranking[: used[topic]], topic] = True
        svms = trainer.fit(Negatives(strong).signs)
        if svms.negatives.all():
            break
        used[svms.negatives == 0] //= 2
    note = f"Every unlabeled document holds one of the top {x} terms, so PEBL used the top {{}}."
    return Negatives(strong), svms, [(note.format(n),) if n < x else () for n in used]


def _stalled(negatives: int, documents: int) -> tuple[str, ...]:
    if negatives >= documents / 2:
        return ()
    return (
        f"PEBL rejected only {negatives:,} of {documents:,} documents, so it takes most of the "
        "corpus for the topic. It does that whenever its first negatives are too few, even if the "
        "corpus holds none of the topic. Use the method auto, or fewer strong terms.",
    )


class _Log:
    """Each topic's rounds. The topics share their passes and their time."""

    def __init__(self, corpus: Corpus) -> None:
        self.rounds: list[list[Round]] = [[] for _ in range(corpus.topics)]
        self._corpus = corpus
        self._negatives = np.zeros(corpus.topics, int)
        self._passes, self._clock = corpus.passes, time.perf_counter()

    def grew(self, negatives: np.ndarray) -> bool:
        """Record the round that has just ended, for the topics that gained negatives in it."""
        added = negatives - self._negatives
        passes, seconds = self._corpus.passes - self._passes, time.perf_counter() - self._clock
        for topic in np.flatnonzero(added):
            self.rounds[topic].append(
                Round(int(negatives[topic]), int(added[topic]), passes, round(seconds, 2))
            )
        self._negatives = negatives
        self._passes, self._clock = self._corpus.passes, time.perf_counter()
        return bool(added.any())
