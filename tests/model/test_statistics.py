import pickle
from collections import Counter
from functools import reduce
from operator import add

import numpy as np
import pyarrow as pa
import pytest
from scipy.stats import ks_2samp

from pulib.model.census import IdSample
from pulib.model.drift import Profile, histogram
from pulib.model.groups import Groups


@pytest.mark.parametrize(("limit", "tolerance"), [(2000, 0), (200, 0.15)])
def test_repeated_ids_are_counted_exactly_within_the_limit(limit, tolerance):
    rng = np.random.default_rng(0)
    ids = rng.integers(2**64, size=50_000, dtype=np.uint64)
    hashes = rng.permutation(np.append(ids, ids[:20_000]))
    sent = [pickle.dumps(IdSample((part,), share=limit)) for part in np.split(hashes, 35)]
    sample = reduce(add, map(pickle.loads, sent))
    assert sample.repeats() == pytest.approx(20_000, rel=tolerance)
    assert sum(map(len, sample.parts)) <= 35 * limit


def test_one_id_on_every_row_is_counted_exactly_and_sent_once():
    sent = pickle.dumps(IdSample((np.full(10_000, 2**62, np.uint64),), share=100))
    assert (pickle.loads(sent) + pickle.loads(sent)).repeats() == 19_999
    assert len(sent) < 1000


def test_groups_give_up_on_a_column_of_many_values():
    few = Groups.of(pa.array(["a", "b", "a"]))
    assert (few + few).counts == Counter(a=4, b=2)
    assert (few + Groups.of(pa.array(map(str, range(399))))).counts is None


@pytest.mark.parametrize("scale", [0.3, 100])
def test_the_shift_is_the_kolmogorov_smirnov_distance(scale):
    before, after = np.random.default_rng(0).normal([[0], [0.5]], size=(2, 2000)) * scale
    profiles = [Profile(0.0, histogram(scores)[None]) for scores in (before, after)]
    assert profiles[1].shift_from(profiles[0], 0) == pytest.approx(
        ks_2samp(before, after).statistic, abs=0.01
    )
    assert profiles[0].share_above(0, scale) == pytest.approx(np.mean(before > scale), abs=0.01)
