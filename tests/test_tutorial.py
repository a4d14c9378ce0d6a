import re
import shlex
from pathlib import Path

import pandas as pd

from tests.outputs import record_in, scores_in

PAGE = Path(__file__).parent.parent / "docs" / "tutorial.md"


def test_the_tutorial_runs_as_written(pulib, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for language, code in re.findall(r"```(\w+)\n(.*?)```", PAGE.read_text("utf-8"), re.S):
        if language == "python":
            exec(code, names)
        elif language != "text":
            program, *arguments = shlex.split(code.replace("\\\n", ""))
            assert (language, program) == ("sh", "pulib")
            pulib(*arguments)

    truth, found = names["astronomy"], set(pd.read_excel("astronomy.xlsx").id)
    assert 2 * len(found & truth) / (len(found) + len(truth)) > 0.8
    first, second = (record_in(tmp_path / run)["topics"]["positive"] for run in ("first", "second"))
    (wide_low, wide_high), (low, high) = (
        t["estimated_positives_interval"] for t in (first, second)
    )
    assert sum(second["reviewed"].values()) == 25
    assert low <= len(truth) <= high
    assert high - low < wide_high - wide_low
    assert "You answered" in (tmp_path / "second" / "report.html").read_text("utf-8")
    searched = scores_in(tmp_path / "searched")
    assert set(searched.query("example").id) < truth
    assert set(searched.query("positive and not example").id) & truth
