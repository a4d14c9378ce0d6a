"""A text file is one document, unless it holds records."""

import bz2

import pytest

from pulib.errors import InputError
from pulib.formats import FileOptions, TableReader
from tests.folders import files_in

ROWS = [("1", "a"), ("2", "b")]
LINES = '{"id": 1, "text": "a"}\n{"id": 2, "text": "b"}\n'


@pytest.mark.parametrize("name", ["a.txt", "part-00000"])
@pytest.mark.parametrize("content", [LINES, "id,text\n1,a\n2,b", "A list\n\nID\tText\n1\ta\n2\tb"])
def test_records_are_read_whatever_the_name(write, read, name, content):
    path = write(name, content)
    assert read(path) == read(path.parent) == ROWS


@pytest.mark.parametrize(
    "content",
    [
        "%0 Journal Article\n%T Drift\n\n%0 Journal Article\n%T Wear\n",
        "@article{a,\n  title = {Drift}\n}\n",
        "1. Sensors. 2020.\n\nDrift.\n\nPMID: 1001\n\n2. Disks. 2021.\n\nPMID: 1002\n",
        '<doc id="1" title="A">\nText.\n</doc>\n',
        "a1\tSensors drift.\na2\tDisks wear.\n",
        "key,body\n1,Sensors drift.\n",
    ],
)
def test_other_records_are_refused_with_a_remedy_that_works(write, read, content):
    path = write("a.txt", content)
    with pytest.raises(InputError, match="--delimiter none"):
        read(path)
    assert read(path, delimiter="none") == [("a.txt", content)]


@pytest.mark.parametrize(
    "content",
    ["\tIndented.\n\tTwice.\n", "text, images, sound\nand more\n", "[1] A note.\n", "Hi,\nBob,\n"],
)
def test_prose_is_one_document(write, read, content):
    assert read(write("a.txt", content)) == [("a.txt", content)]


def test_a_document_in_columns_among_prose_is_a_document(tmp_path, write, read):
    texts = {"a.txt": "Rain.", "b.txt": "Giants\t3\nTigers\t2\n", "c.txt": "Snow."}
    for name, text in texts.items():
        write(name, text)
    assert read(tmp_path) == list(texts.items())
    write("index.txt", "id\ttext\n1\ta\n")
    with pytest.raises(InputError, match=r"both tables \(index.txt\) and text files"):
        read(tmp_path)


def test_parts_without_a_suffix_are_read_or_refused(tmp_path, write, read):
    write("dt=1/a.csv", "id,text\n0,z\n")
    write("dt=2/wiki_00.bz2", bz2.compress(LINES.encode()))
    write("manifest", '{"files": 2}')
    assert read(tmp_path) == [("0", "z"), *ROWS]
    write("dt=3/000000_0", "3\x01c\n")
    with pytest.raises(InputError, match="000000_0 has no suffix"):
        read(tmp_path)


def test_saved_pages_without_their_folders(tmp_path, write, rows_of):
    page = "<html><body><p>Rain &amp; wind</p></body></html>"
    for name in "a.html", "news/b 1.HTM", "old_files/c.html", "a_files/frame.html":
        write(name, page)
    for name in "a_files/data.json", "a_files/f.txt", "a_files/js", "news/b 1.files/x.csv":
        write(name, b"\xff")
    write("README.txt", "Saved in May.")
    source = TableReader(tmp_path, "in", ["id", "text"], [], FileOptions(), files_in(tmp_path))
    assert rows_of(source) == [(n, page) for n in ("a.html", "news/b 1.HTM", "old_files/c.html")]
    assert source.skipped == ["README.txt", "a_files/", "news/b 1.files/"]


def test_a_page_is_read_alone_and_beside_text_but_not_beside_tables(write, read):
    page = write("in/a.html", "<p>a")
    assert read(page) == [("a.html", "<p>a")]
    text = write("in/b.txt", "b")
    assert read(page.parent) == [("a.html", "<p>a"), ("b.txt", "b")]
    text.unlink()
    write("in/c.jsonl", LINES)
    assert read(page.parent) == ROWS


def test_a_file_that_is_gone_once_listed_is_no_empty_file(tmp_path, write, rows_of):
    write("a.csv", "id,text\n")
    source = TableReader(tmp_path, "in", ["text"], [], FileOptions(), ["a.csv", "b.csv"])
    with pytest.raises(InputError, match=r"b\.csv cannot be read"):
        rows_of(source)
