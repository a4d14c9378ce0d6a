"""Documents and sentences as a record quotes them."""

from pulib.model.highlights import Highlights
from pulib.record.base import RecordPart


class Quote(RecordPart):
    id: str
    score: float
    text: str
    terms: list[str]


def quotes(found: Highlights) -> list[Quote]:
    return [
        Quote(id=each.id, score=round(each.score, 4), text=each.text, terms=each.terms)
        for each in found.items
    ]
