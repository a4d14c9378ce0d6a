"""A standalone master and two workers, which have pulib only from the packed archive."""

import re
import shutil
import subprocess
from contextlib import ExitStack, suppress
from pathlib import Path

import psutil
import pytest

from scripts.drills import processes
from scripts.drills.processes import PAUSING, QUICK_JAVA, ROOT, SPARK_HOME, Program, submission
from scripts.drills.results import assert_same_result

LOOPBACK = ["--host", "127.0.0.1", "--port", "0", "--webui-port", "0"]
TOP = ("--top", 1000)  # By its own threshold, PEBL flags nothing from so few examples.
SMALL_EXECUTORS = {
    "spark.executor.cores": 1,
    "spark.executor.memory": "1g",
    "spark.cores.max": 2,
    "spark.default.parallelism": 4,
    "spark.driver.host": "127.0.0.1",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.driver.extraJavaOptions": QUICK_JAVA,
    "spark.executor.extraJavaOptions": QUICK_JAVA,
}


class Cluster:
    def __init__(self, folder, stack):
        self.folder, self._stack = folder, stack
        self.master = self._daemon("master", "master.Master")
        self.url = self.master.until(lambda: re.search(r"spark://[\d.:]+", self.master.log))[0]
        self.workers = [
            self._daemon(name, "worker.Worker", "-c", 1, "-m", "1g", "-d", "work", self.url)
            for name in ("worker-1", "worker-2")
        ]
        for worker in self.workers:
            worker.until(lambda worker=worker: "Successfully registered" in worker.log)

    def _daemon(self, name, kind, *options):
        command = [SPARK_HOME / "bin/spark-class", f"org.apache.spark.deploy.{kind}", *LOOPBACK]
        daemon = Program(self.folder / name, [*command, *options], bare=True)
        self._stack.callback(daemon.kill)
        return daemon

    def submit(self, folder, *job):
        command = submission(folder, "cluster", SMALL_EXECUTORS | {"spark.master": self.url})
        driver = Program(folder, [*command, *job], cwd=self.folder, bare=True)
        self._stack.callback(driver.kill)
        return driver

    def check(self, driver):
        """The job succeeds on several executors, and nothing listens beyond loopback."""
        assert driver.finish(self.master, *self.workers) == 0, driver.log
        assert len({task["Task Info"]["Executor ID"] for task in driver.events("TaskEnd")}) >= 2
        for program in (driver, self.master, *self.workers):
            assert program.listened_only_on_loopback(), program.addresses

    def python_seconds(self):
        """For each executor, the CPU time of its Python workers."""
        seconds = {}
        for worker in self.workers:
            with suppress(psutil.NoSuchProcess):
                for executor in worker.process.children():
                    pythons = (p for p in executor.children(True) if "python" in p.name())
                    seconds[executor] = sum(python.cpu_times().user for python in pythons)
        return seconds

    def kill_executor(self, driver, after_seconds):
        """Kill the first executor whose Python works for that long from now on."""
        before = self.python_seconds()

        def busy():
            now = self.python_seconds()
            return [each for each in now if now[each] - before.get(each, 0) > after_seconds]

        executor = driver.until(busy, 0.01)[0]
        processes.kill([executor, *executor.children(recursive=True)])


@pytest.fixture(scope="module")
def cluster(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("cluster")
    with ExitStack() as stack:
        stack.callback(shutil.rmtree, folder)  # Every executor leaves a copy of the environment.
        if packed := request.config.getoption("dist"):
            (folder / "dist").symlink_to(Path(packed).resolve())
        else:
            subprocess.run([ROOT / "scripts/pack", folder / "dist"], check=True)
        yield Cluster(folder, stack)


def test_the_workers_own_python_has_no_pulib(start, tmp_path):
    python = start(tmp_path, ["python3", "-c", "import pulib"], bare=True)
    python.finish()
    assert "No module named 'pulib'" in python.log


def test_classify_gives_local_modes_result(cluster, training, local_result, tmp_path):
    job = [ROOT / "jobs/classify.py", *training, "--output", tmp_path / "out"]
    cluster.check(cluster.submit(tmp_path, *job))
    assert_same_result(tmp_path / "out", local_result("auto"))


def test_score_gives_local_modes_result(cluster, scoring, local_result, tmp_path):
    job = [ROOT / "jobs/score.py", "--config", ROOT / "conf/cluster.toml", *scoring]
    cluster.check(cluster.submit(tmp_path, *job, "--output", tmp_path / "out"))
    assert_same_result(tmp_path / "out", local_result("auto"))


def test_executors_killed_in_tokenizing_pebl_and_scoring(cluster, training, local_result, tmp_path):
    points = [
        "pulib.spark.dataset:Dataset.census",  # The examples share passages, so this pass is first.
        "pulib.learn.pebl:Negatives.plus_rejected_by",
        "pulib.documents.scoring:write_parquet",
    ]
    job = ["classify", *training, "--method", "pebl", *TOP, "--output", tmp_path / "out"]
    driver = cluster.submit(tmp_path, PAUSING, *points, "--", *job)
    driver.paused().resume()
    cluster.kill_executor(driver, after_seconds=1.5)
    driver.paused().resume()
    cluster.kill_executor(driver, after_seconds=0.02)
    driver.paused().resume()
    # By now the accumulator holds some tasks' counts, and not yet the others'.
    driver.until(lambda: list(tmp_path.glob(".pulib-*/new/scores/_temporary/0/task_*")), 0.01)
    cluster.kill_executor(driver, after_seconds=0)
    cluster.check(driver)

    reasons = [task["Task End Reason"] for task in driver.events("TaskEnd")]
    lost = {each["Executor ID"] for each in reasons if each["Reason"] == "ExecutorLostFailure"}
    assert len(lost) == len(points)
    assert_same_result(tmp_path / "out", local_result("pebl", *TOP))
