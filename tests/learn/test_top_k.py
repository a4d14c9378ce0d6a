from collections import Counter

import numpy as np
import pytest

from pulib.learn.corpus import total
from pulib.learn.top_k import TopK


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("distinct", [False, True])
def test_the_sum_over_any_blocks_is_the_start_of_the_sorted_whole(seed, distinct):
    random = np.random.default_rng(seed)
    keys, eligible = random.integers(30, size=80), random.random(80) < 0.7
    blocks = np.split(np.arange(80), np.sort(random.integers(80, size=5)))
    top = total(
        TopK.select(
            keys[b], keys[b] % 4, 12, keys[b], np.ones(len(b)) if distinct else None, eligible[b]
        )
        for b in blocks
    )
    counts = Counter(keys[eligible].tolist())
    expected = sorted(counts if distinct else counts.elements(), key=lambda key: (key % 4, key))[
        :12
    ]
    assert top.items.tolist() == expected
    assert not distinct or top.counts.tolist() == [counts[key] for key in expected]
