"""The paper's own method (its section 3.2), its two halves, and its first future work."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from scipy.sparse import csr_array

from pulib.learn.block import Block, Label
from pulib.learn.corpus import Corpus
from pulib.learn.corpus_svm import Svms, SvmTrainer
from pulib.learn.fit import Fit, TopicFit
from pulib.learn.linear import Hyperplanes, LinearScorer
from pulib.learn.shortlist import Shortlist
from pulib.settings.learning import PaperSettings


def hard(corpus: Corpus, settings: PaperSettings) -> Fit:
    """For precision: P against all of U."""
    trainer = SvmTrainer(corpus, settings)
    return _sum_above_alpha(trainer, settings, _hard(trainer))


def soft(corpus: Corpus, settings: PaperSettings) -> Fit:
    """For recall: P against the N documents that Hard scores lowest."""
    trainer = SvmTrainer(corpus, settings)
    d_soft = _soft(trainer, _hard(trainer), [settings.soft_negatives])
    return _sum_above_alpha(trainer, settings, d_soft)


def hard_soft(corpus: Corpus, settings: PaperSettings, scales: Sequence[float] = (1,)) -> Fit:
    """Equation (3): positive where d_hard + d_soft > α."""
    trainer = SvmTrainer(corpus, settings)
    d_hard = _hard(trainer)
    d_soft = _soft(trainer, d_hard, [max(1, int(s * settings.soft_negatives)) for s in scales])
    return _sum_above_alpha(trainer, settings, d_hard, d_soft)


def mixture(corpus: Corpus, settings: PaperSettings) -> Fit:
    """Hard+Soft, with d_soft the mean over N/2, N, 2N and 4N."""
    return hard_soft(corpus, settings, scales=(0.5, 1, 2, 4))


def hard_soft_by_n(corpus: Corpus, settings: PaperSettings, sizes: Sequence[int]) -> list[Fit]:
    """Hard+Soft for each N. Hard does not depend on N, so it is fitted once."""
    trainer = SvmTrainer(corpus, settings)
    d_hard = _hard(trainer)
    return [_sum_above_alpha(trainer, settings, d_hard, _soft(trainer, d_hard, [n])) for n in sizes]


def _hard(trainer: SvmTrainer) -> Svms:
    return trainer.fit(_all_unlabeled_are_negative)


def _all_unlabeled_are_negative(block: Block, vectors: csr_array) -> np.ndarray:
    return np.where(block.positive, 1, -1)


def _soft(trainer: SvmTrainer, d_hard: Svms, sizes: Sequence[int]) -> Svms:
    corpus, scorer = trainer.corpus, LinearScorer.of(trainer.idf, d_hard.planes)
    planes, negatives = [], []
    for topic, lowest in enumerate(corpus.scan_all(partial(_lowest, scorer, max(sizes)))):
        signs = np.sign(corpus.labelled.labels[:, topic])
        fits = [trainer.fit_in_memory(signs, *lowest.first(size)) for size in sizes]
        planes.append(np.mean(fits, axis=0))
        negatives.append(min(max(sizes), lowest.copies.sum()) + (signs < 0).sum())
    return Svms(Hyperplanes.of(planes), np.array(negatives))


def _lowest(scorer: LinearScorer, size: int, block: Block) -> list[Shortlist]:
    scores, unlabeled = scorer.score(block.counts).T, (block.labels == Label.UNLABELED).T
    return [Shortlist.of(block, *topic, size) for topic in zip(scores, unlabeled, strict=True)]


def _sum_above_alpha(trainer: SvmTrainer, settings: PaperSettings, *svms: Svms) -> Fit:
    scorer = LinearScorer.of(trainer.idf, *(each.planes for each in svms))
    return Fit(scorer, [TopicFit(settings.alpha, negatives=int(n)) for n in svms[0].negatives])
