import bz2
import gzip
import lzma
from functools import partial

import pyarrow as pa
import pytest

from pulib.errors import InputError

TEMPLATES = {"a.csv": "text\r\n%s\r\n", "a.jsonl": '{"text": "%s"}\n', "a.txt": "%s"}
PACKED = gzip.compress("id,text\n1,東京\n".encode())


@pytest.mark.parametrize("name", TEMPLATES)
@pytest.mark.parametrize(
    ("encoding", "text"),
    [("cp932", "髙橋①表～"), ("euc-jp", "東京の表"), ("utf-16", "髙橋①😀"), ("utf-8-sig", "東京")],
)
def test_a_given_encoding(write, read, name, encoding, text):
    path = write(name, (TEMPLATES[name] % text).encode(encoding))
    assert read(path, ["text"], encoding=encoding) == [(text,)]


@pytest.mark.parametrize("name", TEMPLATES)
@pytest.mark.parametrize("encoding", ["cp932", "utf-16"])
def test_another_encoding_is_refused_with_the_option_to_try(write, read, name, encoding):
    path = write(name, (TEMPLATES[name] % "東京").encode(encoding))
    with pytest.raises(InputError, match=f"{name}, line .* not valid utf-8.*--positives-encoding"):
        read(path, ["text"], flag_prefix="--positives-")


@pytest.mark.parametrize("name", TEMPLATES)
def test_the_byte_order_mark_of_utf8_outranks_the_given_encoding(write, read, name):
    path = write(name, (TEMPLATES[name] % "café").encode("utf-8-sig"))
    assert read(path, ["text"], encoding="cp1252") == [("café",)]


def test_utf8_is_not_taken_for_utf16(write, read):
    with pytest.raises(InputError, match="line 1 is not valid utf-16"):
        read(write("a.csv", "id,text\n1,a\n"), encoding="utf-16")


def test_a_bad_byte_far_into_a_file_is_refused_by_its_line(write, read):
    content = b"id,text\n" + "1,東京\n".encode() * 30_000 + b"2,a\xffb\n3,c\n"
    with pytest.raises(InputError, match="line 30002 is not valid utf-8"):
        read(write("a.csv.gz", gzip.compress(content)))


@pytest.mark.parametrize("name", ["a.csv.gz", "A.CSV.GZ"])
def test_gzip_in_several_members(write, read, name):
    path = write(name, PACKED + gzip.compress(b"2,b\n"))
    assert read(path) == [("1", "東京"), ("2", "b")]


@pytest.mark.parametrize(
    "content", [PACKED[:-14], PACKED[:-8] + bytes(8), PACKED[:10] + b"\xff" * 30, b"id,text\n1,a\n"]
)
def test_damaged_gzip_is_refused(write, read, content):
    with pytest.raises(InputError, match=r"a\.csv\.gz is cut short, damaged"):
        read(write("a.csv.gz", content))


PACKERS = {
    "gz": gzip.compress,
    "bz2": bz2.compress,
    "xz": lzma.compress,
    "zst": partial(pa.compress, codec="zstd", asbytes=True),
    "lz4": partial(pa.compress, codec="lz4", asbytes=True),
}


@pytest.mark.parametrize("suffix", PACKERS)
def test_each_compression_is_read_whole_or_refused(write, read, suffix):
    first, second = map(PACKERS[suffix], ["\ufeffid,text\n1,東京\n".encode(), b"2,b\n"])
    assert read(write(f"a.csv.{suffix}", first + second)) == [("1", "東京"), ("2", "b")]
    for content in b"", first[:-6], first + second[:-3], b"id,text\n1,a\n":
        with pytest.raises(InputError, match="is cut short, damaged"):
            read(write(f"a.csv.{suffix}", content))
    with pytest.raises(InputError, match="line 3 is not valid utf-8"):
        read(write(f"a.csv.{suffix}", first + PACKERS[suffix](b"2,\xff\n")))
