"""The command line. Every option is made from a field of the command's settings."""

import signal
import sys
import threading
import tomllib
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, Literal, get_args, get_origin

import click
from click.core import ParameterSource
from pydantic.fields import FieldInfo

from pulib import __version__
from pulib.errors import InputError, PulibError
from pulib.settings import commands, sentence_commands
from pulib.settings.base import Settings, flag
from pulib.settings.evaluate import EvaluateSettings
from pulib.settings.export import ExportSettings
from pulib.settings.review import ReviewSettings
from pulib.settings.sections import sections
from pulib.settings.tokenize import TokenizeSettings

# Each command is the function of its name in the module of its name, imported only to be run.
COMMANDS: dict[str, type[Settings]] = {
    "demo": commands.DemoSettings,
    "classify": commands.ClassifySettings,
    "score": commands.ScoreSettings,
    "tokenize": TokenizeSettings,
    "terms": commands.TermsSettings,
    "evaluate": EvaluateSettings,
    "review": ReviewSettings,
    "export": ExportSettings,
    "sentences train": sentence_commands.TrainSettings,
    "sentences extract": sentence_commands.ExtractSettings,
    "sentences evaluate": sentence_commands.SentenceEvaluateSettings,
}
GROUPS = {"sentences": "Find the sentences that state a paper's problem."}
_INTERRUPTED = 130
_signalled = threading.Event()


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command, and return the exit status."""
    try:
        return _program().main(arguments, "pulib", standalone_mode=False) or 0
    except (Exception, KeyboardInterrupt) as error:
        # An interrupt that lands inside a library may come out of it as any other failure.
        if _signalled.is_set() or isinstance(error, click.Abort | KeyboardInterrupt):
            click.echo("pulib: interrupted.", err=True)
            return _INTERRUPTED
        if isinstance(error, click.ClickException):
            error.show()
            return error.exit_code
        if not isinstance(error, PulibError):
            raise
        if error.__cause__:  # Only --verbose keeps a cause.
            click.echo(error.__cause__, err=True)
        click.echo(f"pulib: {error}", err=True)
        return error.exit_status


def run_as_program(*command: str) -> None:
    """The entry point of `pulib` and of each job."""
    if threading.current_thread() is threading.main_thread():
        # A scheduler stops a job with SIGTERM. Unwind as for Ctrl-C, so that the staging goes.
        signal.signal(signal.SIGTERM, _interrupt)
        signal.signal(signal.SIGINT, _interrupt)
    # Databricks runs a job inside its own Python, and takes even sys.exit(0) for a failure.
    if status := main([*command, *sys.argv[1:]]):
        sys.exit(status)


def _interrupt(*_: object) -> None:
    _signalled.set()
    raise KeyboardInterrupt


class _Command(click.Command):
    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        lines = {
            max(each.opts, key=len): each.get_help_record(ctx) for each in self.get_params(ctx)
        }
        for heading, flags in sections(self.name or "", list(lines)).items():
            with formatter.section(heading):
                formatter.write_dl(list(filter(None, map(lines.get, flags))))


def _program() -> click.Group:
    program = click.Group(
        help="Find the rest of a topic in a large corpus, from a few examples or words.",
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    groups = {"": program} | {name: click.Group(name, help=text) for name, text in GROUPS.items()}
    for path, settings in COMMANDS.items():
        group, _, name = path.rpartition(" ")
        options = [_option(*field) for field in settings.model_fields.items()]
        options.sort(key=lambda option: "[required]" not in (option.help or ""))
        if path == "classify":
            text = "An earlier run. Its options hold unless given again, and its sheets are kept."
            options.append(click.Option(["--from"], metavar="OUT", help=text))
        options.append(
            click.Option(
                ["--config"],
                metavar="FILE.toml",
                help="Settings, named as the options are. Options win.",
            )
        )
        callback = partial(_run, path, settings)
        groups[group].add_command(_Command(name, None, callback, [*options], settings.__doc__))
        if group:
            program.add_command(groups[group])
    return click.version_option(__version__)(program)


def _option(name: str, field: FieldInfo) -> click.Option:
    """Click only gathers the strings. The settings check them, as they do a file's values."""
    kind, notes = field.annotation, ["required"] if field.is_required() else []
    if kind is bool:
        switch = f"{flag(name)}/{flag(f'no_{name}')}"  # Either may overrule a settings file.
        return click.Option([switch], is_flag=True, help=field.description)
    repeats = get_origin(kind) is tuple
    if not field.is_required() and field.default not in (None, ()):
        shown = ", ".join(map(str, field.default)) if repeats else field.default
        notes.append(f"default: {shown}")
    notes += ["repeatable"] * repeats
    metavar = (
        "|".join(get_args(kind)) if get_origin(kind) is Literal else name.rpartition("_")[2].upper()
    )
    text = " ".join([field.description or "", *(f"[{note}]" for note in notes)])
    return click.Option([flag(name)], multiple=repeats, metavar=metavar, help=text)


def _run(path: str, settings: type[Settings], /, config: str | None, **options: Any) -> None:
    if sys.platform == "win32":
        raise InputError(
            "pulib cannot run on Windows itself. Install it inside WSL, the Windows Subsystem for "
            "Linux, which `wsl --install` sets up."
        )
    source = click.get_current_context().get_parameter_source
    given = {
        name: value
        for name, value in options.items()
        if source(name) is ParameterSource.COMMANDLINE
    }
    values = (_read_config(config) if config else {}) | given
    if path == "classify" and "from" in values:
        earlier, command = str(values.pop("from")), _load(path, bool(values.get("verbose")))
        with resolve_name("pulib.review.earlier:continued")(earlier, values) as parsed:
            command(parsed)
    else:
        parsed = settings.parse(values)
        _load(path, getattr(parsed, "verbose", False))(parsed)


def _load(path: str, verbose: bool) -> Callable[[Settings], Any]:
    """A command's function. The JVM starts while it is imported."""
    from pulib.spark.launch import launch

    launch(verbose)
    return resolve_name(f"pulib.commands.{path.replace(' ', '.')}:{path.rpartition(' ')[2]}")


def _read_config(path: str) -> dict[str, Any]:
    try:
        values = tomllib.loads(Path(path).read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise InputError(f"Cannot read the settings file {path}: {error.strerror}.") from None
    except ValueError as error:
        raise InputError(f"The settings file {path} is not TOML in UTF-8: {error}.") from None
    return {key.replace("-", "_"): value for key, value in values.items()}
