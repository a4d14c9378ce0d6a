import doctest
import re
import shlex
from pathlib import Path

import pandas as pd
import pytest

from tests.commands.test_review_page import sit  # noqa: F401
from tests.outputs import record_in
from tests.review.sittings import TRUTH

ROOT = Path(__file__).parent.parent
ASTRONOMY = {id_ for id_, label in TRUTH.items() if label == "astronomy"}


def blocks_in(page, language):
    text = (ROOT / "docs" / page).read_text("utf-8")
    return re.findall(rf"```{language}\n(.*?)```", text, re.S)


def wording(printed):
    """Its lines, less the figures and the top terms, which may vary with the processor."""
    lines = (re.sub(r"\d+|(?<=Top terms:).*", "#", line) for line in printed.splitlines())
    return [re.sub(r"(?<=# document)s", "", line) for line in lines if line not in ("", "...")]


def answer_30(reader):
    for _ in range(30):
        reader.answer(1, ASTRONOMY.__contains__)
        while reader.get("parts").json["learning"]:  # A person is slower than the refit.
            pass


def test_the_tutorial_runs_as_written(pulib, sit, tmp_path):  # noqa: F811
    (tmp_path / "pulib").symlink_to(ROOT / "pulib")
    commands = [shlex.split(code.replace("\\\n", "")) for code in blocks_in("tutorial.md", "sh")]
    assert [command[0] for command in commands] == ["pulib"] * 4
    rank, review, *rest = (command[1:] for command in commands)
    printed = [pulib(*rank).out]
    assert (review[0], review[-1]) == ("review", "--browser")
    _, advised = sit(answer_30, *review[1:-1])
    assert advised == rest
    printed += [pulib(*command).out for command in rest]
    ranked, _, *later = blocks_in("tutorial.md", "text")
    for shown, real in zip([ranked, *later], printed, strict=True):
        assert wording(shown) == wording(real)[:-1]  # The last line is the output's full path.

    table = pd.read_excel("found.xlsx")
    found = set(table.id)
    assert 2 * len(found & ASTRONOMY) / (len(found) + len(ASTRONOMY)) > 0.9
    assert set(table.query("answer == 'yes'").id) <= ASTRONOMY
    assert list(table)[-2:] == ["month", "text"]
    topic = record_in(tmp_path / "first-2")["topics"]["positive"]
    low, high = topic["estimated_positives_interval"]
    assert sum(topic["reviewed"].values()) == 30
    assert low <= len(ASTRONOMY) <= high


def test_the_demos_last_line_opens_the_page(pulib, sit):  # noqa: F811
    *command, browser = shlex.split(pulib("demo").out.splitlines()[-1])
    assert (command[:2], browser) == (["pulib", "review"], "--browser")
    count, _ = sit(lambda reader: reader.count(), *command[2:])
    assert count > 0


@pytest.mark.parametrize("page", ["python.md", "text.md"])
def test_a_pages_first_python_example_runs_as_written(page, monkeypatch):
    monkeypatch.chdir(ROOT)
    checker = doctest.OutputChecker()
    checker.check_output = lambda shown, real, _: wording(shown) == wording(real)
    example = doctest.DocTestParser().get_doctest(blocks_in(page, "python")[0], {}, page, page, 0)
    failed, attempted = doctest.DocTestRunner(checker).run(example)
    assert attempted > 0
    assert failed == 0
