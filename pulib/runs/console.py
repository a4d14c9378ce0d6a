"""What a run says: live progress on a terminal, and plain log lines under a scheduler."""

import re
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

from rich.console import Console as RichConsole
from rich.live import Live
from rich.spinner import Spinner
from rich.table import Table
from rich.text import Text

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


class Console:
    """Progress and warnings go to standard error, and results to standard output."""

    def __init__(self) -> None:
        self._log = RichConsole(stderr=True)
        self._interactive = sys.stderr.isatty()

    @contextmanager
    def progress(self, stage: str, tasks: Callable[[], tuple[int, int]]) -> Iterator[None]:
        start, spinner = time.perf_counter(), Spinner("dots")

        def status() -> Spinner:
            done, total = tasks()
            count = f", {done}/{total} tasks" if total else ""
            spinner.text = Text(f"{stage} ({time.perf_counter() - start:.0f} s{count})")
            return spinner

        if self._interactive:
            with Live(console=self._log, get_renderable=status, transient=True):
                yield
        else:
            self._line(f"{stage} ...")
            yield
        self._line(f"{stage}: {time.perf_counter() - start:.1f} s", "✓", "green")

    def warn(self, message: str) -> None:
        self._line(f"Warning: {message}", "!", "yellow")

    def say(self, *lines: str) -> None:
        for line in lines:
            print(_printable(line))

    def table(self, title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
        table = Table(*header, box=None, pad_edge=False)
        for row in rows:
            table.add_row(*(Text(_printable(cell)) for cell in row))
        self.say("", title)
        RichConsole(width=None if sys.stdout.isatty() else 200).print(table)

    def _line(self, message: str, mark: str = "", style: str = "") -> None:
        message = _printable(message)
        if self._interactive:
            self._log.print(Text.assemble((mark, style), " ", message))
        else:
            print(time.strftime("%Y-%m-%d %H:%M:%S"), "pulib", message, file=sys.stderr, flush=True)


def _printable(text: str) -> str:
    """A document or a topic's name must not steer the terminal, nor forge a log line."""
    return _CONTROL.sub(" ", text)
