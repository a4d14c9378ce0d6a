import pytest

from pulib.errors import InputError

CLEAN = [("007", "東京"), ("7", "大阪")]
ORDINARY = {
    "clean": "id,text\n007,東京\n7,大阪\n",
    "excel": '\ufeff"id","text"\r\n"007","東京"\r\n"7","大阪"\r\n',
    "old mac, no last line end": "id,text\r007,東京\r7,大阪",
    "semicolons": '"id";"text"\n007;東京\n7;大阪\n',
    "tabs": "id\ttext\n007\t東京\n7\t大阪\n",
    "bars": "id|text\n007|東京\n7|大阪\n",
    "excel's hint": "sep=^\nid^text\n007^東京\n7^大阪\n",
    "blank rows": "\nid,text\n\n007,東京\n,\n  \n7,大阪\n,,,\n",
    "titles": '"記事" 一覧,\n出力日,2026-01-01\n\nid,text\n007,東京\n7,大阪\n',
    "header spelling": " ＩＤ,Text \n007,東京\n7,大阪\n",
    "empty columns": "id,text,,\n007,東京,,\n7,大阪\n",
    "delimiter after each row": "id,text\n007,東京,\n7,大阪,\n",
    "space after each comma": 'id, text\n007, "東京"\n7, 大阪\n',
    "other columns": ',text,"a\nb",id\n0,東京,x,007\n1,大阪,y,7\n',
}


@pytest.mark.parametrize("name", ORDINARY)
def test_an_ordinary_file_reads_like_a_clean_one(write, read, name):
    assert read(write("a.csv", ORDINARY[name])) == CLEAN


def test_quotes_line_breaks_and_backslashes(write, read):
    path = write("a.csv", 'id,text\r\n1,"一\r\n二"\r\n2,"""はい, そう"""\r\n3,"C:\\d,x\\"\r\n4,""')
    assert read(path) == [("1", "一\r\n二"), ("2", '"はい, そう"'), ("3", "C:\\d,x\\"), ("4", None)]


def test_values_are_never_taken_for_numbers_or_nulls(write, read):
    ids = ["007", "1e3", "12D", "9" * 40, "NA", "null"]
    assert read(write("a.csv", "\n".join(["id", *ids])), ["id"]) == [(each,) for each in ids]


def test_odd_column_names(write, read):
    path = write("a.csv", "text,Text,a.b,本文 (全),,x`y\n1,2,3,4,5,6\n")
    assert read(path, ["Text", "text", "a.b", "本文(全)", "x`y"]) == [("2", "1", "3", "4", "6")]


def test_a_value_that_spells_a_column_name_is_no_header(write, read):
    path = write("a.csv", "no,type,body\n1,image,a\n2,text,b\n3,text,c\n")
    with pytest.raises(
        InputError, match=r"no column 'text'\. Its columns are: 'no', 'type', 'body'"
    ):
        read(path, ["text"])


def test_commas_in_the_text_do_not_hide_semicolons(write, read):
    assert read(write("a.csv", "no;text\n1;a, text, b\n"), ["text"], ["id"]) == [
        ("a, text, b", None)
    ]


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ('1,"a\nb",x\n2,"open,x\n3,c,x\n', "line 4 opens a quote that is never closed"),
        ('1,"open,x\n2,"b",x\n', "line 2 opens a quote that does not end with its cell"),
        ("1,a,x\n2,b,c,x\n", "line 3 has 4 cells, but the header has 3"),
        ("1,a,x\n2,cut\nhere,x\n", "line 3 has 2 cells"),
        ("1,a,\n2,b,c,\n", "line 3 has 4 cells"),
        ("1,b,c,\n2,a,\n", "line 2 has 4 cells"),
    ],
)
def test_a_broken_row_is_refused_by_its_line(write, read, body, message):
    with pytest.raises(InputError, match=f"a.csv, {message}"):
        read(write("a.csv", "id,text,note\n" + body))


def test_missing_column_shows_the_header_and_not_the_title(write, read):
    with pytest.raises(InputError, match=r"no column 'text'\. Its columns are: 'no', '本文'"):
        read(write("a.csv", "一覧\nno;本文\n1;東京\n"), ["text"])


def test_a_list_with_no_header_is_refused_even_if_all_columns_are_optional(write, read):
    with pytest.raises(InputError, match="no column 'id'"):
        read(write("a.csv", "101\n102\n"), [], ["id", "text"])


@pytest.mark.parametrize(
    ("body", "texts"),
    [
        ('1\t"a\nb"\n2\t"say ""hi"""\n', ["a\nb", 'say "hi"']),
        ('1\t"a, b"\n2\t"say ""hi"""\n', ["a, b", 'say "hi"']),
        ('1\t"引用" の話\n2\t"閉じない\n3\tc\n', ['"引用" の話', '"閉じない', "c"]),
        ('1\t5" disk\n', ['5" disk']),
    ],
)
def test_tsv_with_and_without_quoting(write, read, body, texts):
    assert [text for _, text in read(write("a.tsv", "id\ttext\n" + body))] == texts


def test_tsv_that_reads_two_ways_is_refused(write, read):
    with pytest.raises(InputError, match="line 2 opens a quote that closes after a tab"):
        read(write("a.tsv", 'id\ttext\n1\t"open\n2\tb\n3\t5"\n'))


def test_a_given_delimiter(write, read):
    assert read(write("a.csv", "id^text\n1^a,b\n"), delimiter="^") == [("1", "a,b")]
    with pytest.raises(InputError, match="--delimiter '::' is not valid"):
        read(write("a.csv", "id::text\n"), delimiter="::")


def test_excels_unicode_text_is_a_table_once_a_delimiter_is_given(write, read):
    path = write("a.txt", ORDINARY["tabs"].encode("utf-16"))
    assert read(path, encoding="utf-16", delimiter="tab") == CLEAN


def test_quotes_after_backslashes_leave_other_backslashes_alone(write, read):
    content = r"""id,text
\\host\a,"C:\\data, \"x\"
ends in \""
2,"\\"
"""
    assert read(write("a.csv", content)) == [(r"\\host\a", 'C:\\data, "x"\nends in "'), ("2", "\\")]


def test_a_cell_from_excel_may_end_in_a_backslash(write, read):
    assert read(write("a.csv", 'id,text\n1,"C:\\"\n2,"D:\\"\n')) == [("1", "C:\\"), ("2", "D:\\")]


@pytest.mark.parametrize("mark", ["", "\ufeff"])
def test_a_joined_export_may_order_its_columns_otherwise(write, read, mark):
    path = write("a.csv", f"id,text\n1,text\n{mark}text,id,year\nb,2,2020\n")
    assert read(path) == [("1", "text"), ("2", "b")]


def test_a_row_whose_values_are_also_names_is_no_header(write, read):
    path = write("a.csv", "user,type,text\nuser,text,hello\n")
    assert read(path, ["user", "text"]) == [("user", "hello")]
