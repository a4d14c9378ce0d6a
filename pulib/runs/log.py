"""What a run reports as it goes, and remembers for its record."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from pulib.runs.console import Console


class Log:
    def __init__(self) -> None:
        self.console = Console()
        self.warnings: list[str] = []
        self.seconds: dict[str, float] = {}
        self.tasks: Callable[[], tuple[int, int]] = lambda: (0, 0)  # Finished, and in all.

    @contextmanager
    def stage(self, name: str) -> Iterator[None]:
        start = time.perf_counter()
        with self.console.progress(name, self.tasks):
            yield
        self.seconds[name] = round(self.seconds.get(name, 0) + time.perf_counter() - start, 2)

    def warn(self, message: str) -> None:
        self.warnings.append(message)
        self.console.warn(message)
