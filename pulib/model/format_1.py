"""Open what format 1 stored differently."""

from dataclasses import replace

import numpy as np
from scipy.special import expit, logit

from pulib.learn.estimate import Estimate, ScoreCounts
from pulib.model.archive import Archive

_PURITY = 0.9  # Its curves rose to this.
_DRAWS = 256
_PURITY_LOGIT, _SHIFT = (2.2, 2.0), (0.3, 1.5)  # A mean and a deviation.


def estimate_of(archive: Archive, prefix: str, training: ScoreCounts) -> Estimate:
    """It held one curve, which stands as it is. Plausible ones are spread widely around it."""
    stored = {
        name: archive.arrays[f"{prefix}.{name}"]
        for name in ("thresholds", "probability", "precision", "recall")
    }
    random = np.random.default_rng(0)
    purity, shift = (random.normal(*prior, (_DRAWS, 1)) for prior in (_PURITY_LOGIT, _SHIFT))
    odds = logit(np.clip(stored["probability"] / _PURITY, 0, 1))
    plausible = (expit(purity) * expit(odds + shift)).astype(np.float32)
    return replace(Estimate.of(stored["thresholds"], plausible, training), **stored)
