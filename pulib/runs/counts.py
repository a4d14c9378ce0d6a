"""How many rows a run read, for its record and for its summary."""

from pulib.errors import Warn
from pulib.model.census import Census
from pulib.record.base import Counts

_NOTABLE_EMPTY_SHARE = 0.1


def census_counts(census: Census, warn: Warn, embedding_column: str | None = None) -> Counts:
    repeats = census.ids.repeats()
    if repeats:
        warn(f"{repeats:,} rows repeat an earlier row's id. All of them are kept.")
    if census.empty > _NOTABLE_EMPTY_SHARE * census.documents:
        warn(f"{census.empty:,} of {census.documents:,} rows have no text.")
    lacking = census.documents - census.empty - census.embedded.total()
    if embedding_column and lacking:
        warn(f"{lacking:,} rows have no vector in {embedding_column!r}. They go by their words.")
    return Counts(documents=census.documents, empty=census.empty, repeated_ids=repeats)


def counts_line(counts: Counts) -> str:
    notes = {
        "with no text": counts.empty,
        "repeated ids": counts.repeated_ids,
        "files skipped": counts.skipped_files,
    }
    noted = [f"{count:,} {note}" for note, count in notes.items() if count]
    return f"Read {counts.documents:,} documents" + (f" ({', '.join(noted)})." if noted else ".")
