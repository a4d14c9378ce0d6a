import pytest

from pulib.errors import InputError

RECORD = "TY  - JOUR\nTI  - Drift\nAB  - Sensors drift.\nER  - \n"


def test_other_tags_wrapped_lines_and_repeated_tags(write, read):
    content = (
        "Provider: A database\n\n1.\nTY  - JOUR\nT1  - 台風の\n進路\nN2  - First.\nN2  - Second.\n"
        "KW  - a\nKW  - b\nY1  - 2020/01/05/\nZ9  - 3\nER  -\nLink to the text\n\ufeff" + RECORD
    )
    assert read(write("a.ris", content), ["id", "text", "year", "KW", "Z9", "doi"]) == [
        ("a.ris:1", "台風の 進路\n\nFirst. Second.", "2020", '["a", "b"]', "3", None),
        ("a.ris:2", "Drift\n\nSensors drift.", None, None, None, None),
    ]


def test_a_record_without_an_end_does_not_swallow_the_next(write, read):
    path = write("a.ris", RECORD.replace("ER  - \n", "") + RECORD)
    assert read(path, ["title"]) == [("Drift",), ("Drift",)]


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (RECORD + RECORD[:30], "line 5 starts a record that no ER ends"),
        (RECORD + RECORD[11:], "line 5 is in no record"),
        ("id,text\n1,a\n", "has no line with the tag TY"),
    ],
)
def test_no_record_is_lost_in_silence(write, read, content, problem):
    with pytest.raises(InputError, match=problem):
        read(write("a.ris", content))


def test_web_of_science_as_plain_text(write, read):
    record = "PT J\nAU Doe, J\nTI Drift in\n   sensors\nAB They drift.\nUT WOS:%d\nER\n\n"
    path = write("savedrecs.txt", f"\ufeffFN Clarivate\nVR 1.0\n{record % 1}{record % 2}EF")
    assert read(path) == [(f"WOS:{n}", "Drift in sensors\n\nThey drift.") for n in (1, 2)]


def test_tags_that_were_copied_from_a_web_page(write, read):
    path = write("a.ris", RECORD.replace("AB  - ", "AB\xa0\xa0–\xa0"))
    assert read(path, ["title", "abstract"]) == [("Drift", "Sensors drift.")]
