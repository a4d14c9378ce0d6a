"""The commands that take the page's answers to the whole corpus, ready to paste."""

import shlex
from collections.abc import Mapping
from itertools import count
from pathlib import Path
from typing import Any

from pulib.record.base import RunFacts
from pulib.review.earlier import given_settings
from pulib.runs.run import Run
from pulib.settings.base import flag
from pulib.settings.review import ReviewSettings
from pulib.storage.paths import locate
from pulib.storage.publishing import read_header


def closing_commands(run: Run, settings: ReviewSettings, earlier: RunFacts) -> list[str]:
    """There are none for a model that no run of `classify` holds."""
    assert settings.run
    trained = settings.run
    if earlier.command == "score":
        folder = locate(run.session, earlier.inputs["model"].paths[0]).parent
        if not (header := read_header(folder)) or header.command != "classify":
            return []
        trained = str(folder).rstrip("/")
    result = _unused(run, trained)
    options = {"from": trained, "reviewed": [*settings.reviewed, settings.output]}
    if "reviewed_encoding" in settings.model_fields_set:
        options["reviewed_encoding"] = settings.reviewed_encoding
    if earlier.command == "classify" and settings.input:
        name = "target" if "target" in earlier.inputs else "unlabeled"
        if not all(_is_there(run, path) for path in earlier.inputs[name].paths):
            options[name] = list(settings.input)
    commands = [_command("classify", options | {"output": result})]
    if earlier.command == "score":
        model, result = f"{result}/model", _unused(run, settings.run, taken=result)
        again = given_settings(earlier) | {"model": model, "output": result}
        commands.append(_command("score", again))
    found = _unused(run, "found", ".xlsx", taken=settings.output)
    return [*commands, _command("export", {"run": result, "output": found})]


def _command(name: str, options: Mapping[str, Any]) -> str:
    """
    >>> print(_command("score", {"input": ["a b", "c"], "top": 5, "snippets": False}))
    pulib score --input 'a b' --input c --top 5 --no-snippets
    """
    words = ["pulib", name]
    for option, values in options.items():
        for value in values if isinstance(values, list) else [values]:
            switch = flag(option if value else f"no_{option}")
            words += [switch] if isinstance(value, bool) else [flag(option), str(value)]
    return shlex.join(words)


def _unused(run: Run, stem: str, suffix: str = "", taken: str = "") -> str:
    """The first of stem, stem-2, stem-3 … that names nothing yet."""
    stem = str(Path(stem).resolve()) if Path(stem).name in ("", "..") else stem.rstrip("/")
    names = (f"{stem}{f'-{number}' * (number > 1)}{suffix}" for number in count(1))
    return next(name for name in names if name != taken and not _is_there(run, name))


def _is_there(run: Run, path: str) -> bool:
    return path.startswith("table:") or locate(run.session, path).exists()
