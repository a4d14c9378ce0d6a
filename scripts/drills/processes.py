"""Start, watch and end the drills' processes."""

import ipaddress
import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import psutil
import pyspark

ROOT = Path(__file__).parents[2]
SPARK_HOME = Path(pyspark.__file__).parent
PAUSING = Path(__file__).with_name("pausing.py")
QUICK_JAVA = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
_PATIENCE_SECONDS = 600
T = TypeVar("T")


def wait_for(find: Callable[[], T], every: float = 0.05) -> T:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not (found := find()):
        assert time.monotonic() < deadline, "Waited in vain."
        time.sleep(every)
    return found


def environment(with_pulib: bool = True) -> dict[str, str]:
    """Ours, for a Spark on loopback. Without pulib, as on a node that has only Java and Spark."""
    foreign = ("PYSPARK_", "SPARK_", "HADOOP_", "AWS_", "MINIO_", "MC_")
    ours = {k: v for k, v in os.environ.items() if not k.startswith(foreign)}
    path = [each for each in ours["PATH"].split(os.pathsep) if not Path(each, "pulib").is_file()]
    if with_pulib:
        path.insert(0, str(Path(sys.executable).parent))
    else:
        ours.pop("PYTHONPATH", None)
    (library,) = SPARK_HOME.glob("jars/scala-library-*.jar")
    return ours | {
        "PATH": os.pathsep.join(path),
        "SPARK_HOME": str(SPARK_HOME),
        "SPARK_SCALA_VERSION": library.stem.removeprefix("scala-library-").rpartition(".")[0],
        "SPARK_LOCAL_IP": "127.0.0.1",
        "SPARK_DAEMON_JAVA_OPTS": f"{QUICK_JAVA} -Dspark.master.rest.enabled=false",
    }


class Program:
    """A process and all that it starts. It runs in `folder`, and its output is kept there."""

    def __init__(
        self,
        folder: Path,
        command: Sequence[object],
        cwd: Path | None = None,
        bare: bool = False,
        variables: dict[str, str] | None = None,
    ) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.folder, self._family = folder, set[psutil.Process]()
        self.addresses: set[str] = set()  # All that it was seen listening on.
        with (folder / "log").open("w") as log:
            self.process = psutil.Popen(
                [str(word) for word in command],
                cwd=cwd or folder,
                env=environment(with_pulib=not bare) | (variables or {}),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )

    @property
    def log(self) -> str:
        return (self.folder / "log").read_text()

    def family(self) -> list[psutil.Process]:
        """Its living processes, orphans too."""
        with suppress(psutil.NoSuchProcess):
            self._family |= {self.process, *self.process.children(recursive=True)}
        return [each for each in self._family if status(each) != psutil.STATUS_ZOMBIE]

    def note_addresses(self) -> None:
        for process in self.family():
            with suppress(psutil.NoSuchProcess, psutil.AccessDenied):
                listening = (c for c in process.net_connections() if c.status == "LISTEN")
                self.addresses |= {c.laddr.ip.removeprefix("::ffff:") for c in listening}

    def listened_only_on_loopback(self) -> bool:
        return {ipaddress.ip_address(each).is_loopback for each in self.addresses} == {True}

    def until(self, find: Callable[[], T], every: float = 0.05) -> T:
        def find_while_running() -> T:
            assert self.family(), f"It ended too early:\n{self.log[-3000:]}"
            return find()

        return wait_for(find_while_running, every)

    def paused(self) -> psutil.Process:
        """The Python driver, once it has reached its next point in pausing.py."""
        return self.until(lambda: [p for p in self.family() if status(p) == "stopped"], 0.3)[0]

    def finish(self, *others: "Program") -> int:
        """The exit status, once every one of its processes has ended by itself."""

        def ended() -> bool:
            for program in (self, *others):
                program.note_addresses()
            return not self.family()

        wait_for(ended, 1)
        return self.process.wait()

    def kill(self) -> None:
        kill(self.family())
        self.process.wait()

    def events(self, kind: str) -> list[dict[str, Any]]:
        """Of one kind, from the event log of a job that `submission` started."""
        (log,) = self.folder.glob("[al]*-*[0-9]")
        events = map(json.loads, log.read_text().splitlines())
        return [event for event in events if event["Event"] == f"SparkListener{kind}"]


def submission(folder: Path, properties: str, conf: dict[str, object]) -> list[object]:
    """spark-submit and its options: a file of conf/, `conf` over it, and an event log."""
    conf = conf | {
        "spark.eventLog.enabled": "true",
        "spark.eventLog.dir": folder.as_uri(),
        "spark.eventLog.compress": "false",
        "spark.eventLog.rolling.enabled": "false",
    }
    options = [word for key, value in conf.items() for word in ("--conf", f"{key}={value}")]
    file = ROOT / "conf" / f"{properties}.properties"
    return [SPARK_HOME / "bin/spark-submit", "--properties-file", file, *options]


def status(process: psutil.Process) -> str:
    with suppress(psutil.NoSuchProcess):
        if process.is_running():
            return process.status()
    return psutil.STATUS_ZOMBIE


def kill(processes: Sequence[psutil.Process]) -> None:
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()
