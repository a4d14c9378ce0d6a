"""Time a command as a whole process, and note the memory of its Python."""

import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from tempfile import TemporaryFile

import psutil


@dataclass(frozen=True)
class Timing:
    seconds: float
    driver_mb: float  # The peak of the main Python process. Spark's workers are not counted.
    output: str


@cache
def timed(name: str, *command: str | Path) -> Timing:
    """Each distinct command runs once."""
    with TemporaryFile("w+") as log:
        start, peak = time.perf_counter(), 0
        process = psutil.Popen(command, stdout=log, stderr=subprocess.STDOUT)
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, _driver(process).memory_info().rss)
            with suppress(psutil.TimeoutExpired):
                process.wait(0.2)
        seconds = time.perf_counter() - start
        log.seek(0)
        output = log.read()
    if process.wait():
        sys.exit(f"{name} failed:\n{output}")
    print(f"  {name}: {seconds:.1f} s, {peak / 1e6:.0f} MB", flush=True)
    return Timing(seconds, peak / 1e6, output)


@contextmanager
def serving(name: str, *command: str | Path) -> Iterator[str]:
    """The address that a command prints, while it runs."""
    start = time.perf_counter()
    with psutil.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as process:
        try:
            address = next((line for line in process.stdout if line.startswith("http")), None)
            if address is None:
                sys.exit(f"{name} printed no address.")
            print(f"  {name}: {time.perf_counter() - start:.1f} s to start", flush=True)
            yield address.strip()
            held = sum(each.memory_info().rss for each in (process, *process.children(True)))
            print(f"  {name}: {held / 1e6:.0f} MB at the end", flush=True)
        finally:
            process.terminate()


def _driver(process: psutil.Process) -> psutil.Process:
    """Under spark-submit it is a child of the JVM."""
    if process.name() != "java":
        return process
    jobs = (each for each in process.children() if "classify.py" in " ".join(each.cmdline()[:2]))
    if (job := next(jobs, None)) is None:
        raise psutil.NoSuchProcess(process.pid)
    return job
