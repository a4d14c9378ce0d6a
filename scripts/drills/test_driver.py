"""Real drivers that die or fail. tests/storage/test_publishing.py has every step, with no JVM."""

import os
import re
import resource
import shutil
import signal
import sys

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from scripts.drills.processes import PAUSING, ROOT, submission
from scripts.drills.results import assert_same_result, contents

SCORE = ROOT / "jobs/score.py"


@pytest.fixture
def output(tmp_path):
    return tmp_path / "lake" / "out"


@pytest.fixture
def earlier(output, local_result):
    """The contents of a result that is in the output already."""
    return contents(shutil.copytree(local_result("auto"), output))


@pytest.fixture
def submit(start, tmp_path):
    def submit(*job, conf=None):
        return start(tmp_path, [*submission(tmp_path, "local", conf or {}), *job], cwd=ROOT)

    return submit


def stagings(output):
    return list(output.parent.glob(".pulib-*"))


def age_stagings(output):
    for staging in stagings(output):
        os.utime(staging / "heartbeat", (0, 0))


def wait_for_writing(driver, output):
    driver.until(lambda: list(output.parent.glob(".pulib-*/new/scores/_temporary/0/*/attempt_*")))


def assert_one_plain_message(log, words):
    (message,) = [line for line in log.splitlines() if line.startswith("pulib: ")]
    assert words in message
    assert "Traceback" not in log
    assert "\tat " not in log


def test_sigkill_while_writing(submit, scoring, output, pulib, local_result):
    driver = submit(SCORE, *scoring, "--output", output)
    wait_for_writing(driver, output)
    driver.kill()
    assert not output.exists()
    pulib("score", *scoring, "--output", output)
    assert_same_result(output, local_result("auto"))
    assert len(stagings(output)) == 1  # Its heartbeat is still fresh.
    age_stagings(output)
    assert "already done" in pulib("score", *scoring, "--output", output).out
    assert not stagings(output)


def test_sigkill_between_the_two_renames(start, tmp_path, scoring, output, earlier, pulib):
    job = ["score", *scoring, "--output", output, "--overwrite"]
    point = "pulib.storage.local:LocalLocation.move_to@2"
    driver = start(tmp_path, [sys.executable, PAUSING, point, "--", *job])
    driver.paused().kill()
    driver.finish()  # The JVM follows its Python.
    assert not output.exists()
    pulib("score", *scoring, "--output", output, status=2)
    assert contents(output) == earlier


@pytest.mark.parametrize("launcher", ["python", "spark-submit"])
def test_sigterm_while_writing(launcher, start, submit, tmp_path, scoring, output, earlier):
    job = [SCORE, *scoring, "--output", output, "--overwrite"]
    driver = start(tmp_path, [sys.executable, *job]) if launcher == "python" else submit(*job)
    wait_for_writing(driver, output)
    driver.process.terminate()
    assert driver.finish() == (130 if launcher == "python" else 143)
    assert contents(output) == earlier
    assert "Traceback" not in driver.log


def test_ctrl_c_while_writing(start, tmp_path, scoring, output, earlier):
    driver = start(tmp_path, [sys.executable, SCORE, *scoring, "--output", output, "--overwrite"])
    wait_for_writing(driver, output)
    for process in driver.family():  # As a terminal does.
        process.send_signal(signal.SIGINT)
    assert driver.finish() == 130
    assert_one_plain_message(driver.log, "interrupted")
    assert contents(output) == earlier
    assert not stagings(output)


def test_a_write_that_fails(start, tmp_path, scoring, output, earlier):
    job = ["score", *scoring, "--keep", "text", "--output", output, "--overwrite"]
    point = "pulib.documents.scoring:write_parquet"
    driver = start(tmp_path, [sys.executable, PAUSING, point, "--", *job])
    python = driver.paused()
    (jvm,) = python.children()
    jvm.rlimit(resource.RLIMIT_FSIZE, (1_500_000, 1_500_000))
    python.resume()
    assert driver.finish() == 1
    assert_one_plain_message(driver.log, "File too large")
    assert contents(output) == earlier
    assert not stagings(output)


def test_the_loser_of_two_runs_exits_2(submit, scoring, output, pulib):
    job = ["score", *scoring, "--output", output]
    loser = submit(PAUSING, "pulib.storage.staging:Staging.publish", "--", *job)
    python = loser.paused()
    pulib(*job, "--only-positive")
    winner = contents(output)
    python.resume()
    assert loser.finish() == 2
    assert_one_plain_message(loser.log, "Another run published")
    assert contents(output) == winner
    assert not stagings(output)


def test_bad_input_on_an_executor_exits_2_quietly(submit, scoring, output, tmp_path):
    text = pa.array([b"\xff"], pa.binary()).view(pa.string())
    pq.write_table(pa.table({"id": [7], "text": text}), tmp_path / "bad.parquet")
    driver = submit(SCORE, *scoring, "--input", tmp_path / "bad.parquet", "--output", output)
    assert driver.finish() == 2
    assert_one_plain_message(driver.log, "document 7 is not valid UTF-8")
    assert len(re.findall(" (INFO|WARN|ERROR) ", driver.log)) <= 5  # Before the job can act.
    assert driver.listened_only_on_loopback(), driver.addresses


def test_a_refusal_exits_3_and_submitted_configuration_wins(submit, output, tmp_path):
    conf = {"spark.app.name": "nightly", "spark.sql.execution.arrow.maxRecordsPerBatch": "77"}
    (tmp_path / "french.csv").write_text("id,text,month,source\n1,Il pleut beaucoup,,\n")
    job = [ROOT / "jobs/classify.py", "--config", "conf/local.toml", "--output", output]
    driver = submit(*job, "--target", tmp_path / "french.csv", conf=conf)
    assert driver.finish() == 3
    assert_one_plain_message(driver.log, "--max-unknown")
    assert not output.exists()
    used = driver.events("EnvironmentUpdate")[-1]["Spark Properties"]
    assert used.items() >= (conf | {"spark.driver.memory": "4g"}).items()
    assert used["spark.sql.files.openCostInBytes"] == "256k"
