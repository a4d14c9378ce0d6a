"""Stop words, which are never shown to a reader. Every term counts in a score all the same."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

_ENGLISH = (
    "an|the|this|that|these|those|it|its|he|him|his|she|her|we|our|you|your|they|them|their|there"
    "|which|what|when|where|and|or|but|nor|not|if|so|than|then|also|as|at|by|for|from|in|into|of|on"
    "|to|with|be|is|are|was|were|been|being|has|have|had|having|do|does|did|will|would|shall|should"
    "|could|might|must"
)  # Not who, us, am, can or may, which in lower case may stand for WHO, US, AM, a can or May.
_FUNCTION_WORD = f"^([ぁ-ん]{{1,2}}|[a-z]|{_ENGLISH})$"


def is_content_word(terms: pa.StringArray) -> np.ndarray:
    """False for punctuation, bare numbers, particles and the commonest English function words.

    >>> is_content_word(pa.array(["。", "12", "が", "been", "mp3", "雨", "うどん"])).tolist()
    [False, False, False, False, True, True, True]
    """
    has_letter = pc.match_substring_regex(terms, r"\pL")
    content = pc.and_not(has_letter, pc.match_substring_regex(terms, _FUNCTION_WORD))
    return content.to_numpy(zero_copy_only=False)
