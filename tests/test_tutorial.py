import re
import shlex
from pathlib import Path

import pandas as pd

from tests.commands.test_review_page import sit  # noqa: F401
from tests.outputs import record_in
from tests.review.sittings import TRUTH

ROOT = Path(__file__).parent.parent
ASTRONOMY = {id_ for id_, label in TRUTH.items() if label == "astronomy"}


def commands_in(page):
    blocks = re.findall(r"```(\w+)\n(.*?)```", page.read_text("utf-8"), re.S)
    assert {language for language, _ in blocks} == {"sh", "text"}
    return [shlex.split(code.replace("\\\n", "")) for language, code in blocks if language == "sh"]


def answer_30(reader):
    for _ in range(30):
        reader.answer(1, ASTRONOMY.__contains__)
        while reader.get("parts").json["learning"]:  # A person is slower than the refit.
            pass


def test_the_tutorial_runs_as_written(pulib, sit, tmp_path):  # noqa: F811
    (tmp_path / "pulib").symlink_to(ROOT / "pulib")
    commands = commands_in(ROOT / "docs" / "tutorial.md")
    assert [command[0] for command in commands] == ["pulib"] * 4
    rank, review, *rest = (command[1:] for command in commands)
    pulib(*rank)
    assert (review[0], review[-1]) == ("review", "--browser")
    _, advised = sit(answer_30, *review[1:-1])
    assert advised == rest
    for command in rest:
        pulib(*command)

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
