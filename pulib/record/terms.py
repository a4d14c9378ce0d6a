"""The result of `terms`."""

from pulib.record.base import RecordPart, Result


class TopicTerms(RecordPart):
    top_terms: dict[str, float]  # With their χ².


class TermsResult(Result):
    topics: dict[str, TopicTerms]
