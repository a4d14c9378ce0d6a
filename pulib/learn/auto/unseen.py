"""Allow for a part of the topic that looks unlike all the known positives.

Examples from one period, thread or source hide the rest of their topic among the negatives. The
ranking then looks just like that of a small topic, so a count that is hardly more than the known
positives may be far too low. Only answers can rule that out.
"""

import numpy as np
from scipy.special import ndtri

from pulib.learn.auto.posterior import Evidence

_MOST_LIKELY = 0.2
_SUSPECT = 5  # With a count of this many for each known positive, it is half as likely.
_FACTOR, _SPREAD = 22, 0.7  # Its size, as a multiple of the part that is seen: log-normal.
_ANSWERS_TO_SHRINK, _SHRINKING = 4, 1.3
_FROM_WORDS = 3  # With no examples at all, the answers start from an even narrower part.
_DENSITY, _ANSWERS_TO_THIN = 0.7, 25  # The chance that it gives the documents just below the seen.
_STRAGGLING = 3  # One curve in this many has stragglers.
_STRAGGLERS, _ANSWERS_TO_HALVE = 0.45, 60  # Their share of the seen part, before any answers.
_STRAGGLE_REACH, _MOST_DENSE = 3, 0.25  # They lie down to this many times its rank, and thinly.


def with_unseen_part(evidence: Evidence, plausible: np.ndarray) -> np.ndarray:
    """The curves, with such a part added to some of them."""
    return _with_stragglers(evidence, _with_hidden_bulk(evidence, plausible))


def _with_hidden_bulk(evidence: Evidence, plausible: np.ndarray) -> np.ndarray:
    examples, yes = evidence.examples.sum(), evidence.yes.sum()
    answers, seen = yes + evidence.no.sum(), np.median(plausible, axis=0) @ evidence.unread + yes
    likely = _MOST_LIKELY / (1 + (seen / _SUSPECT / max(examples + yes, 1)) ** 2)
    places = (np.arange(size := round(likely * len(plausible))) + 0.5) / max(size, 1)
    factor = _FACTOR / (1 + answers / _ANSWERS_TO_SHRINK) ** _SHRINKING
    factor *= 1 if examples or not answers else _FROM_WORDS
    unseen = (seen + 1) * factor * np.exp(_SPREAD * ndtri(places))
    density = _DENSITY / (1 + answers / _ANSWERS_TO_THIN)
    reach = unseen[:, None] / density * 2 / np.pi  # So that the chances add up to `unseen`.
    added = density / (1 + (evidence.population.cumsum() / reach) ** 2)
    widened, chosen = plausible.copy(), (places * len(plausible)).astype(int)
    widened[chosen] = np.maximum(plausible[chosen], added)
    return widened


def _with_stragglers(evidence: Evidence, plausible: np.ndarray) -> np.ndarray:
    """Answers pin the curve near the threshold, and say little of a thin scatter well below it."""
    if not (answers := evidence.yes.sum() + evidence.no.sum()):
        return plausible
    seen = np.median(plausible, axis=0) @ evidence.unread + evidence.yes.sum()
    curves = plausible[::_STRAGGLING]
    places = np.random.default_rng(0).permutation(len(curves)) + 0.5
    share = _STRAGGLERS / (1 + answers / _ANSWERS_TO_HALVE)
    sizes = seen * share * np.exp(_SPREAD * ndtri(places / len(curves)))
    scatter = 1 / (1 + (evidence.population.cumsum() / _STRAGGLE_REACH / (seen + 1)) ** 2)
    room = (1 - curves) * scatter
    densities = np.minimum(sizes / np.maximum(room @ evidence.unread, 1e-9), _MOST_DENSE)
    widened = plausible.copy()
    widened[::_STRAGGLING] = curves + densities[:, None] * room
    return widened
