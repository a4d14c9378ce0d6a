"""Fill a command's template with its record."""

from collections.abc import Iterable
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from pulib.record.base import Record, RecordPart
from pulib.report import charts, figures, groups, words


def render(record: Record) -> str | None:
    """The page for a run, or None if its command has no report."""
    templates, name = _templates(), record.run.command.replace(" ", "_") + ".html"
    if name not in templates.list_templates():
        return None
    return templates.get_template(name).render(dict(record.run) | dict(record.result))


def templates_of(package: str) -> Environment:
    """A package's templates, with the filters for figures and for users' text."""
    templates = Environment(
        loader=PackageLoader(package),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.filters |= {"number": figures.number, "decimal": figures.decimal}
    templates.filters |= {"percent": figures.percent, "span": figures.span}
    templates.filters |= {"text": words.text, "message": words.message, "snippet": words.snippet}
    return templates


@cache
def _templates() -> Environment:
    templates = templates_of("pulib.report")
    templates.globals |= {"charts": charts, "figures": figures, "groups": groups}
    templates.filters |= {"about": _about, "pick": _pick}
    return templates


def _about(warnings: list[str], topic: str) -> list[str]:
    """A topic's warnings, which begin with its name, as sentences without that."""
    start = f"{topic}: "
    own = (warning.removeprefix(start) for warning in warnings if warning.startswith(start))
    return [warning[:1].upper() + warning[1:] for warning in own]


def _pick(records: Iterable[RecordPart], field: str, name: str) -> list[Any]:
    """Jinja's `map(attribute=...)` would split a user's name at its dots."""
    return [getattr(record, field).get(name) for record in records]
