"""The commands that take the page's answers to the whole corpus, ready to paste."""

from itertools import count
from pathlib import Path

from pulib.record.base import RunFacts
from pulib.review.earlier import given_settings
from pulib.review.next_round import command_line, round_options
from pulib.runs.run import Run
from pulib.settings.review import ReviewSettings
from pulib.storage.paths import locate
from pulib.storage.publishing import output_of, read_header


def closing_commands(run: Run, settings: ReviewSettings, earlier: RunFacts) -> list[str]:
    """There are none for a model that no run of `classify` holds."""
    assert settings.run
    trained = settings.run
    if earlier.command == "score":
        folder = locate(run.session, earlier.inputs["model"].paths[0].rpartition("/")[0])
        if not (header := read_header(folder)) or header.command != "classify":
            return []
        trained = str(output_of(folder)).rstrip("/")
    result = _unused(run, trained)
    options = round_options(trained, settings)
    if earlier.command == "classify" and settings.input:
        name = "target" if "target" in earlier.inputs else "unlabeled"
        if not all(_is_there(run, path) for path in earlier.inputs[name].paths):
            options[name] = list(settings.input)
    commands = [command_line("classify", options | {"output": result})]
    if earlier.command == "score":
        model, result = f"{result}/model", _unused(run, settings.run, taken=result)
        again = given_settings(earlier) | {"model": model, "output": result}
        commands.append(command_line("score", again))
    found = _unused(run, "found", ".xlsx", taken=settings.output)
    return [*commands, command_line("export", {"run": result, "output": found})]


def _unused(run: Run, stem: str, suffix: str = "", taken: str = "") -> str:
    """The first of stem, stem-2, stem-3 … that names nothing yet."""
    stem = str(Path(stem).resolve()) if Path(stem).name in ("", "..") else stem.rstrip("/")
    names = (f"{stem}{f'-{number}' * (number > 1)}{suffix}" for number in count(1))
    return next(name for name in names if name != taken and not _is_there(run, name))


def _is_there(run: Run, path: str) -> bool:
    return path.startswith("table:") or locate(run.session, path).exists()
