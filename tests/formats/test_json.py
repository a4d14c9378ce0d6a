import json

import pytest

from pulib.errors import InputError
from pulib.formats import FileOptions, TableReader, json_stream

A, B = '{"id": "1", "text": "東京"}', '{"id": "2", "text": "大阪"}'
ORDINARY = {
    "lines": f"{A}\n{B}\n",
    "windows": f"\ufeff{A}\r\n\r\n{B}",
    "two on a line": A + B,
    "array": f"[{A},{B}]",
    "pretty array": json.dumps([json.loads(A), json.loads(B)], indent=2),
    "key spelling": A + '\n{"Text ": "大阪", "ID": "2", "more": {"a": 1}}',
}


@pytest.mark.parametrize("suffix", ["json", "jsonl", "ndjson"])
@pytest.mark.parametrize("name", ORDINARY)
def test_an_ordinary_file_reads_like_a_clean_one(write, read, name, suffix):
    assert read(write(f"a.{suffix}", ORDINARY[name])) == [("1", "東京"), ("2", "大阪")]


@pytest.mark.parametrize("size", range(1, 70))
def test_a_record_may_be_cut_anywhere_by_the_window(write, read, monkeypatch, size):
    monkeypatch.setattr(json_stream, "_CHUNK_CHARACTERS", size)
    record = r'{"n": -Infinity, "id": -1.5e+3, "ok": false, "text": "\ud83d\ude00\"\\"}'
    assert read(write("a.json", f"[{record} ,\n {record}]")) == [("-1500.0", '😀"\\')] * 2


def test_values_become_text(write, read):
    values = ["7", "true", '["天気", 2]', "null", "NaN", '" "', r'"a\u0000b"']
    path = write("a.jsonl", "\n".join(f'{{"value": {value}}}' for value in values) + "\n{}")
    expected = ["7", "true", '["天気", 2]', None, None, None, "a\0b", None]
    assert [text for (text,) in read(path, ["value"])] == expected


def test_integer_and_optional_columns_are_reported(write, rows_of):
    first = {"a": -(2**63), "b": 1, "c": 1, "d": True, "e": None}
    second = {"a": None, "b": 2**63, "c": "1", "d": 1, "late": 5}
    path = write("a.json", json.dumps([first, second]))
    source = TableReader(
        path, "a.json", ["a", "b", "c", "d"], ["e", "late", "absent"], FileOptions()
    )
    assert rows_of(source)[1] == (None, "9223372036854775808", "1", "1", None, "5", None)
    assert source.integers == {"a", "late"}
    assert source.found == {"a", "b", "c", "d", "e", "late"}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"id": "2", "text": "cut', "is not valid JSON"),
        ("{'id': 2}", "is not valid JSON"),
        ('{"text": "a", "text": "b"}', "is not valid JSON: the key 'text' is repeated"),
        ('{"a":' * 5000, "is not valid JSON"),
        ('"only text"', "is not a JSON object"),
        ('{"text": {"0": "a"}}', "has an object as its 'text'"),
        (r'{"text": "前\ud800後"}', r"has \\ud800 in its 'text'"),
    ],
    ids=lambda value: value[:20],
)
def test_a_broken_record_is_refused_by_its_line(write, read, line, message):
    with pytest.raises(InputError, match=f"a.jsonl, line 20001 {message}"):
        read(write("a.jsonl", f"{A}\n" * 20_000 + f"{line}\n{B}\n"))


@pytest.mark.parametrize("content", [f"[{A}", f"[{A},", f"[{A} {B}]", f"[{A}]]"])
def test_a_broken_array_is_refused(write, read, content):
    with pytest.raises(InputError, match="line 1 is not valid JSON"):
        read(write("a.json", content))


def test_a_key_that_no_record_has_is_a_missing_column(write, read):
    with pytest.raises(InputError, match=r"no column 'text'\. Its columns are: 'id', 'body'"):
        read(write("a.jsonl", '{"id": 1}\n{"id": 2, "body": "a"}\n'))


def test_a_text_in_pieces_is_joined_but_another_list_is_not(write, read):
    line = '\ufeff{"text": [["a.", "b."], ["c.", null]], "tags": ["x"], "id": 1}\n'
    assert read(write("a.jsonl", line * 2), ["text", "tags"]) == [("a. b. c.", '["x"]')] * 2


@pytest.mark.parametrize(
    "content", ['{"text": ["a", "b"]}', '{"v": 1, "id": [1, 2], "text": ["a", "b"]}']
)
def test_a_table_saved_by_columns_is_not_one_document(write, read, content):
    with pytest.raises(InputError, match="saved by columns"):
        read(write("a.json", content), ["text"], ["id"])
