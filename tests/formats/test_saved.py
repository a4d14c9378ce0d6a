"""Files as other programs save them."""

from pathlib import Path

import pytest

from pulib.errors import InputError

SAVED = Path(__file__).parent / "saved"
SENSORS = (
    "Sensors are widely deployed. However, their drift is poorly understood. We propose a filter."
)
DISKS = "Disks store most data. However, little is known about their wear. We surveyed forty sites."
FILTERS = "Filters remove noise. However, existing filters are too slow. We present a faster one."
SHEET = [("a1", "Sensors drift over time."), ("a2", "東京で会議を開いた。")]
REFERENCES = [
    ("r1", f"Drift in sensors\n\n{SENSORS}"),
    ("r2", f"Wear of disks\n\n{DISKS}"),
    ("r3", f"Cheap filters\n\n{FILTERS}"),
]
ROWS = {
    "strict.xlsx": SHEET,
    "empty-fill.xlsx": SHEET,
    "spark-written.csv": [("a1", 'He said "stop" and left.'), ("a2", "Plain, with a comma.")],
    "backslash-quotes.tsv": [("a1", 'He said "stop" and left.'), ("a2", "plain")],
    "joined-exports.csv": [("a1", "one"), ("a2", "two")],
    "table-as-text.txt": [("a1", SENSORS), ("a2", DISKS), ("a3", FILTERS)],
    "export.ris": REFERENCES,
    "ris-export.txt": REFERENCES,
    "pubmed-set.txt": [
        ("1001", "Drift in sensors.\n\n" + SENSORS.removesuffix(" We propose a filter.")),
        ("1002", "Wear of disks.\n\n" + DISKS.removesuffix(" We surveyed forty sites.")),
    ],
    "list-text.jsonl": [("list1", SENSORS)],
    "docs.jsonl.zst": [("a1", "Sensors drift.")],
    "no-suffix": [("a1", "Sensors drift.")],
}
TITLES = {
    "trailing-tab-merged.txt": ['"Why sensors drift: a survey', 'On a disk of 5"', "Third"],
    "trailing-tab-refused.txt": ['"Smart" sensors', "Filters"],
    "tab-folder": ["B", "A"],
}


@pytest.mark.parametrize("name", ROWS)
def test_rows(read, name):
    assert read(SAVED / name) == ROWS[name]


def test_japanese_dates(read):
    dates = [date for (date,) in read(SAVED / "japanese-date.xlsx", ["date"])]
    assert dates == ["2026-01-05", "2026-01-06", "2026-01-07"]


@pytest.mark.parametrize("delimiter", ["tab", None])
@pytest.mark.parametrize("name", TITLES)
def test_web_of_science_tables(read, name, delimiter):
    rows = read(SAVED / name, ["TI", "UT"], delimiter=delimiter, text_columns=("TI",))
    assert [title for title, _ in rows] == TITLES[name]
    assert sorted(id_ for _, id_ in rows) == [f"WOS:{n + 1}" for n in range(len(rows))]


@pytest.mark.parametrize("name", TITLES)
def test_a_table_named_as_text_is_never_one_document(read, name):
    with pytest.raises(InputError, match=r"has no column 'text'\. Its columns are: 'PT', 'TI'"):
        read(SAVED / name, ["text"], ["id"])


def test_a_table_saved_by_columns_is_refused(read):
    with pytest.raises(InputError, match=r"saved by columns.*orient='records'"):
        read(SAVED / "columns.json")
