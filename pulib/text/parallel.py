"""Count the terms of many texts on every core of this machine."""

import time
from collections.abc import Sequence

from joblib import Parallel, delayed, effective_n_jobs

from pulib.text.spec import TokenizerSpec
from pulib.text.tokenizer import batches
from pulib.text.vocabulary import TermCounts

_TRIAL_SHARE = 100  # One text in this many is counted first, to tell how long the rest will take.
_WORTH_SECONDS = 3  # Starting the workers takes about one.
_TASKS_FOR_A_CORE = 8


def count_on_every_core(texts: Sequence[str | None], spec: TokenizerSpec) -> TermCounts:
    """What `Tokenizer.count` gives. MeCab holds the GIL, so the workers are processes.

    joblib's do not import the caller's script, which therefore needs no `__main__` guard.
    """
    tokenizer, tried = spec.tokenizer(), len(texts) // _TRIAL_SHARE
    tokenizer.count(["試験"])  # Loading MeCab is no part of the trial.
    start = time.thread_time()
    first, rest = tokenizer.count(texts[:tried]), texts[tried:]
    is_quick = (time.thread_time() - start) * _TRIAL_SHARE < _WORTH_SECONDS
    if is_quick or (cores := effective_n_jobs(-1)) == 1:
        return TermCounts.stack([first, tokenizer.count(rest)])
    share = sum(len(text or "") for text in rest) // (cores * _TASKS_FOR_A_CORE) + 1
    tasks = (delayed(_count)(batch, spec) for batch in batches(rest, share))
    return TermCounts.stack([first, *Parallel(cores, batch_size=1)(tasks)])


def _count(texts: list[str | None], spec: TokenizerSpec) -> TermCounts:
    return spec.tokenizer().count(texts)
