import gzip
import os

import pyarrow as pa
import pytest

from pulib.errors import InputError
from pulib.formats import MAX_DOCUMENT_BYTES, FileOptions, TableReader
from tests.folders import files_in

TEMPLATES = {"a.csv": "text\n%s\n", "a.json": '[\n{"text": "%s"}]', "a.txt": "%s"}


def source_of(path, optional=()):
    return TableReader(path, "in", ["id", "text"], optional, FileOptions(), files_in(path))


def test_a_folder_of_text_files(tmp_path, write, rows_of):
    for name in ["天気/2026/記事 1.txt", "_drafts/12:00.TXT", "_b.txt", ".c.txt"]:
        write(name, "\ufeff東京\r\nです")
    for name in ["empty.txt", "notes.md", ".git/a.txt", "_temporary/a.txt"]:
        write(name, "")
    for litter in ["_SUCCESS", ".a.txt.crc", ".DS_Store", "~$a.xlsx", "._b.txt", "__MACOSX/a.txt"]:
        write(litter, b"\xff")
    source = source_of(tmp_path, ["folder"])
    assert rows_of(source) == [
        (".c.txt", "東京\r\nです", None),
        ("_b.txt", "東京\r\nです", None),
        ("_drafts/12:00.TXT", "東京\r\nです", "_drafts"),
        ("empty.txt", None, None),
        ("天気/2026/記事 1.txt", "東京\r\nです", "天気"),
    ]
    assert source.skipped == [".git/", "_temporary/", "notes.md"]


def test_each_table_in_a_folder_has_its_own_header_and_format(tmp_path, write, rows_of):
    write("a.csv", "id,text\n1,東京\n")
    write("b.csv", "text;month;id\n大阪;May;2\n")
    write("c/d.jsonl", '{"id": 3, "text": "京都"}')
    write("empty.csv", "")
    write("README.txt", "Exported in May.")
    source = source_of(tmp_path, ["month", "absent"])
    assert rows_of(source) == [
        ("1", "東京", None, None),
        ("2", "大阪", "May", None),
        ("3", "京都", None, None),
    ]
    assert (source.found, source.integers) == ({"id", "text", "month"}, set())
    assert source.header == ["id", "text", "month"]
    assert source.skipped == ["README.txt", "empty.csv"]


def test_tables_mixed_with_text_files_are_refused(tmp_path, write, read):
    write("index.csv", "id,text\n1,a\n")
    write("story.txt", "b")
    with pytest.raises(InputError, match=r"both tables \(index.csv\) and text files \(story.txt\)"):
        read(tmp_path)


def test_links_are_followed_but_not_in_circles(tmp_path, write, rows_of):
    write("in/a.txt", "a")
    (tmp_path / "in/linked").symlink_to(write("elsewhere/b.txt", "b").parent)
    (tmp_path / "in/circle").symlink_to(tmp_path / "in")
    (tmp_path / "in/broken.txt").symlink_to(tmp_path / "gone")
    source = source_of(tmp_path / "in")
    assert rows_of(source) == [("a.txt", "a"), ("linked/b.txt", "b")]
    assert source.skipped == ["broken.txt", "circle/"]


@pytest.mark.parametrize("name", ["news[2026].csv", "_under.csv", ".dot.csv", "a 12:00 *.csv"])
def test_a_path_is_taken_literally(write, read, name):
    write("news2.csv", "id,text\n9,other\n")
    assert read(write(name, "id,text\n1,a\n")) == [("1", "a")]


def test_a_file_name_that_cannot_be_an_id_is_refused(tmp_path, write, read):
    try:
        write(os.fsdecode("記事.txt".encode("cp932")), "a")
    except (OSError, UnicodeError):
        pytest.skip("This file system takes only Unicode names.")
    with pytest.raises(InputError, match="not valid UTF-8, so it cannot be an id"):
        read(tmp_path)


@pytest.mark.parametrize(
    ("name", "content"), [("a.csv", ""), ("a.csv", "id,text\n"), ("a.json", "[]")]
)
def test_an_empty_table_has_no_rows(write, read, name, content):
    assert read(write(name, content)) == []


def test_an_unknown_format_is_refused(write, read):
    with pytest.raises(InputError, match=r"a\.xls has nothing in a format that pulib reads"):
        read(write("a.xls", ""))


def test_a_missing_path_is_refused(tmp_path, read):
    with pytest.raises(InputError, match=r"a\.csv does not exist"):
        read(tmp_path / "a.csv")


def test_batches_are_small_and_come_before_the_file_has_been_read(write):
    rows = "".join(f"{number},{'語' * 1000}\n" for number in range(5000))
    batches = source_of(write("a.csv", f'id,text\n{rows}"'), ["id", "absent"]).batches()
    first = next(batches)
    assert first.schema == pa.schema(dict.fromkeys(["id", "text", "absent"], pa.string()))
    assert first.nbytes < 5_000_000
    assert next(batches)["id"][0].as_py() == str(first.num_rows)
    with pytest.raises(InputError, match="line 5002"):
        list(batches)


@pytest.mark.parametrize("name", TEMPLATES)
def test_the_limit_on_a_document_counts_bytes(write, read, name):
    largest = "語" * (MAX_DOCUMENT_BYTES // 3) + "a" * (MAX_DOCUMENT_BYTES % 3)
    assert read(write(name, TEMPLATES[name] % largest), ["text"]) == [(largest,)]
    with pytest.raises(InputError, match=f"{name}(, line 2)? is over 20 MB"):
        read(write(name, TEMPLATES[name] % f"{largest}a"), ["text"])


@pytest.mark.parametrize("name", TEMPLATES)
def test_an_endless_document_is_refused_before_its_end(write, read, name):
    start = gzip.compress(TEMPLATES[name].partition("%")[0].encode())
    path = write(f"{name}.gz", start + gzip.compress(b"a" * 1_000_000) * 100 + b"damage")
    with pytest.raises(InputError, match="is over 20 MB"):
        read(path, ["text"])


def test_an_open_quote_in_a_large_file_is_named_as_a_cause(write, read):
    path = write("a.csv", 'id,text\n1,"open\n' + f"2,{'a' * 1000}\n" * 21_000)
    with pytest.raises(InputError, match=r"line 2 is over 20 MB.*close the quote"):
        read(path)
