"""The command that applies a review's answers, ready to paste."""

import shlex
from collections.abc import Mapping
from typing import Any

from pulib.runs.run import Run
from pulib.settings.base import flag
from pulib.settings.review import ReviewSettings
from pulib.storage.publishing import read_header


def next_step(run: Run, settings: ReviewSettings) -> str:
    """What to do with the answered sheet."""
    header = read_header(run.inputs.files["run"]) if settings.run else None
    if settings.run and header and header.command == "classify":
        options = round_options(settings.run, settings) | {"output": "NEW"}
        return f"Then run: {command_line('classify', options)}"
    option = "--reviewed" if header else "--positives"
    return f"Then give the sheet to `pulib classify` as {option}."


def round_options(trained: str, settings: ReviewSettings) -> dict[str, Any]:
    """For `classify`: the run `trained`, and the sheets of this review."""
    options = {"from": trained, "reviewed": [*settings.reviewed, settings.output]}
    return options | settings.model_dump(include={"reviewed_encoding"}, exclude_unset=True)


def command_line(name: str, options: Mapping[str, Any]) -> str:
    """
    >>> print(command_line("score", {"input": ["a b", "c"], "top": 5, "snippets": False}))
    pulib score --input 'a b' --input c --top 5 --no-snippets
    """
    words = ["pulib", name]
    for option, values in options.items():
        for value in values if isinstance(values, list) else [values]:
            switch = flag(option if value else f"no_{option}")
            words += [switch] if isinstance(value, bool) else [flag(option), str(value)]
    return shlex.join(words)
