import re
import tomllib
from pathlib import Path

import pytest

from pulib.settings.commands import ClassifySettings, ScoreSettings

ROOT = Path(__file__).parents[2]
DAILY = {"model": "model", "input": "news", "output": "scores"}


def settings_in(text):
    return {key.replace("-", "_"): value for key, value in tomllib.loads(text).items()}


@pytest.mark.parametrize(
    ("name", "settings", "options"),
    [("local.toml", ClassifySettings, {}), ("cluster.toml", ScoreSettings, DAILY)],
)
def test_settings_files_are_valid_with_and_without_their_suggestions(name, settings, options):
    text = (ROOT / "conf" / name).read_text(encoding="utf-8")
    suggested = re.sub(r"^# (?=[\w-]+ = )", "", text, flags=re.M)
    plain, full = (settings.parse(settings_in(each) | options) for each in (text, suggested))
    assert plain.model_fields_set < full.model_fields_set
