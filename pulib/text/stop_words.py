"""Stop words, which are never shown to a reader. Every term counts in a score all the same."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

_FUNCTION_WORD = (
    "^([ぁ-ん]{1,2}|[a-z]|an|and|are|as|at|be|but|by|for|from|had|has|have|in|is|it|its|not|of|on"
    "|or|that|the|this|to|was|were|will|with)$"
)


def is_content_word(terms: pa.StringArray) -> np.ndarray:
    """False for punctuation, bare numbers, particles and the commonest English function words.

    >>> is_content_word(pa.array(["。", "12", "が", "the", "mp3", "雨", "うどん"])).tolist()
    [False, False, False, False, True, True, True]
    """
    has_letter = pc.match_substring_regex(terms, r"\pL")
    content = pc.and_not(has_letter, pc.match_substring_regex(terms, _FUNCTION_WORD))
    return content.to_numpy(zero_copy_only=False)
