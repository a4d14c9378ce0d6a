"""The options that a finished run was given, so that the next round need not repeat them."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from pydantic_core import to_jsonable_python

from pulib.errors import InputError
from pulib.inputs.input import absolute
from pulib.record.base import RunFacts
from pulib.record.scores import ScoresResult
from pulib.settings.commands import ClassifySettings, DriftSettings, ScoreSettings
from pulib.settings.learning import unused_by
from pulib.settings.review import ReviewedSettings
from pulib.settings.run import OutputSettings
from pulib.spark.failures import plain_failures
from pulib.spark.session import open_session
from pulib.storage.paths import locate
from pulib.storage.publishing import read_header

_NEED_AN_ESTIMATE = {"min_recall", "min_precision"}
_NEED_AUTO = {*_NEED_AN_ESTIMATE, "word", "embedding_column"}
_THRESHOLDS = {*_NEED_AN_ESTIMATE, "top", "alpha"}


def given_settings(run: RunFacts) -> dict[str, Any]:
    """The run's settings that are not defaults, with paths that hold in any working folder."""
    fields = (ScoreSettings if run.command == "score" else ClassifySettings).model_fields
    defaults = {name: field.default for name, field in fields.items() if not field.is_required()}
    usual = to_jsonable_python(defaults)
    given = {
        name: value
        for name, value in run.settings.items()
        if value != usual.get(name) and name not in OutputSettings.model_fields
    }
    for name in given.keys() & run.inputs:
        paths = run.inputs[name].paths
        given[name] = paths[0] if isinstance(given[name], str) else paths
    # Format 1 recorded options of `classify` that had no effect.
    return given if run.command == "score" else overruled(given, {})


def overruled(earlier: Mapping[str, Any], new: Mapping[str, Any]) -> dict[str, Any]:
    """The new options, and those of the earlier ones that go with them.

    >>> overruled({"method": "pebl", "cost": 9, "top": 5, "seed": 1}, {"method": "auto"})
    {'method': 'auto', 'top': 5, 'seed': 1}
    """
    both = {**earlier, **new}
    method = both.get("method", "auto")
    dropped = unused_by([method]) | (_NEED_AUTO if method != "auto" else set())
    if _THRESHOLDS & new.keys():
        dropped |= _THRESHOLDS
    if both.get("top"):
        dropped.add("alpha")
    if not both.get("target"):
        dropped |= {"target_where", *DriftSettings.model_fields}
    return {name: value for name, value in both.items() if name in new or name not in dropped}


@contextmanager
def continued(earlier: str, new: Mapping[str, Any]) -> Iterator[ClassifySettings]:
    """The settings of `classify --from`. Spark reads the record, and stays up for the run."""
    verbose = bool(new.get("verbose"))
    with plain_failures(verbose), open_session(verbose, catalog=True) as session:
        header = read_header(locate(session, earlier))
        if not header or header.command != "classify":
            raise InputError(f"{earlier} is not the output of `classify`. Check --from.")
        given = given_settings(header.record(ScoresResult, earlier).run)
        added = ReviewedSettings.parse({"reviewed": new.get("reviewed", ())}).reviewed
        sheets = _each_once(absolute(session, [*given.get("reviewed", ()), *added]))
        yield ClassifySettings.parse(overruled(given, new) | {"reviewed": sheets})


def _each_once(paths: list[str]) -> list[str]:
    """
    >>> _each_once(["/a.csv", "/all/b.csv", "/all", "/a.csv"])
    ['/a.csv', '/all']
    """
    folders = tuple(f"{path}/" for path in paths)
    return [path for path in dict.fromkeys(paths) if not path.startswith(folders)]
