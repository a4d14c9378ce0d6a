"""Read what a command wrote."""

import json

import pandas as pd


def scores_in(output):
    return pd.read_parquet(output / "scores").sort_values(["topic", "id"], ignore_index=True)


def record_in(output):
    return json.loads((output / "run.json").read_text(encoding="utf-8"))
