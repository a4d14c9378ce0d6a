"""When two documents are the same one."""

from dataclasses import dataclass

import numpy as np

from pulib.text.vocabulary import TermCounts


@dataclass(frozen=True)
class Identities:
    """Of some documents. Keep it, and nothing is worked out twice."""

    counted: TermCounts

    @property
    def digests(self) -> np.ndarray:
        return self.counted.digests
