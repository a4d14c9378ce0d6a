"""Runs with no JVM, each stopped from outside just before one of its changes to the disk."""

import errno
import itertools
import json
import os
import signal
import sys
import time
import traceback
from contextlib import contextmanager, nullcontext
from types import SimpleNamespace

import pytest

from pulib.errors import PulibError
from pulib.record.base import Counts, Result, RunFacts, RunHeader
from pulib.runs.job import job
from pulib.settings.run import RunSettings

pytestmark = pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")

CHANGES = {"os.mkdir", "os.rename", "os.remove", "os.rmdir", "open"}
PARTS = ("scores/part-0", "scores/part-1", "model/weights")
INTERRUPTED, CRASHED = 130, 70


@pytest.fixture(autouse=True)
def no_jvm(monkeypatch):
    session = SimpleNamespace(
        default_file_system="file:///",
        spark=SimpleNamespace(version="0"),
        tasks=None,
        cancel=lambda: None,
    )
    monkeypatch.setattr("pulib.runs.run.open_session", lambda *_: nullcontext(session))
    monkeypatch.setattr("pulib.runs.job.version", lambda library: "0")
    RunSettings(output="built once here, and not in every child")
    for part in (RunHeader, RunFacts, Result, Counts):
        part.model_rebuild()


@job("test", Result, lambda console, record: None)
def write_seed(run, settings):
    for part in PARTS:
        (run.folder / part).parent.make_folder()
        (run.folder / part).write_bytes(b"%d" % settings.seed)
    return Result(counts=Counts(documents=0))


def run(output, seed, overwrite=False):
    """The exit status of a run that writes `seed` in each of its files."""
    try:
        write_seed(RunSettings(output=str(output), seed=seed, overwrite=overwrite))
    except PulibError as error:
        print(error, file=sys.stderr)
        return error.exit_status
    except KeyboardInterrupt:
        return INTERRUPTED
    return 0


def seed_in(output):
    """Of the result in `output`, which must be whole and unmixed. None if there is no folder."""
    if not output.exists():
        return None
    seed = json.loads((output / "run.json").read_text())["settings"]["seed"]
    files = {str(path.relative_to(output)) for path in output.rglob("*") if path.is_file()}
    assert files == {"run.json", *PARTS}
    assert {(output / part).read_text() for part in PARTS} == {str(seed)}
    return seed


def kill():
    os.kill(os.getpid(), signal.SIGKILL)


def interrupt():
    raise KeyboardInterrupt


def fill_disk():
    raise OSError(errno.ENOSPC, "No space left on device")


def pause():
    os.kill(os.getpid(), signal.SIGSTOP)


class Child:
    """A run in a process of its own, which meets `fault` before its change number `step`."""

    def __init__(self, fault, step, *arguments, changes=CHANGES):
        reached, tell = os.pipe()
        counter = itertools.count()

        def watch(event, details):
            reads = event == "open" and not details[2] & os.O_CREAT
            if event in changes and not reads and next(counter) == step:
                os.write(tell, b"!")
                fault()

        self.pid = os.fork()
        if not self.pid:
            try:
                sys.addaudithook(watch)
                os._exit(run(*arguments))
            except BaseException:
                traceback.print_exc()
                os._exit(CRASHED)
        os.close(tell)
        self._wait()
        self.met_fault = bool(os.read(reached, 1))
        os.close(reached)

    def resume(self):
        if self.status is None:
            os.kill(self.pid, signal.SIGCONT)
            self._wait()
        return self.status

    def _wait(self):
        _, status = os.waitpid(self.pid, os.WUNTRACED)
        self.status = None if os.WIFSTOPPED(status) else os.waitstatus_to_exitcode(status)


def at_every_step(folder, fault, earlier, changes=CHANGES):
    """In a new lake each time: OUT, and a run with the seed 2 that has met `fault` there."""
    for step in itertools.count():
        output = folder / str(step) / "out"
        if earlier:
            assert run(output, earlier) == 0
        child = Child(fault, step, output, 2, bool(earlier), changes=changes)
        if not child.met_fault:
            assert step > 0
            return
        try:
            yield output, child
        finally:
            child.resume()


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def age(lake):
    for staging in lake.glob(".pulib-*"):
        for path in (staging, *staging.glob("heartbeat")):
            os.utime(path, (0, 0))


@contextmanager
def paused_with_result_written(output, seed, overwrite=False):
    child = Child(pause, 0, output, seed, overwrite, changes={"os.rename"})
    try:
        yield child
    finally:
        child.resume()


with_and_without_overwrite = pytest.mark.parametrize("earlier", [None, 1])


@with_and_without_overwrite
def test_a_retry_finishes_a_killed_run(tmp_path, earlier):
    for output, child in at_every_step(tmp_path, kill, earlier):
        assert child.status == -signal.SIGKILL
        assert seed_in(output) in (None, earlier, 2)
        assert run(output, 2, overwrite=bool(earlier)) == 0
        assert seed_in(output) == 2


@pytest.mark.parametrize("stale", [False, True])
def test_the_next_run_finds_a_whole_result_after_a_kill(tmp_path, stale):
    left, found = set(), set()
    for output, _ in at_every_step(tmp_path, kill, earlier=1):
        left.add(seed_in(output))
        if stale:
            age(output.parent)
        assert run(output, 3) == 2
        found.add(seed_in(output))
        assert not stale or names(output.parent) == ["out"]
    assert left == {1, None, 2}  # None is a kill between the two renames.
    assert found == {1, 2}


@with_and_without_overwrite
@pytest.mark.parametrize("fault", [interrupt, fill_disk])
def test_a_failure_leaves_a_whole_result_in_place(tmp_path, fault, earlier):
    for output, child in at_every_step(tmp_path, fault, earlier):
        assert child.status != CRASHED
        assert seed_in(output) in ({2} if child.status == 0 else {earlier, 2})
        if output.parent.exists() and seed_in(output) != 2:
            assert not list(output.parent.glob(".pulib-*"))


def test_a_kill_during_recovery_loses_nothing(tmp_path):
    for step in itertools.count():
        output = tmp_path / str(step) / "out"
        run(output, 1)
        Child(kill, 1, output, 2, True, changes={"os.rename"})
        assert seed_in(output) is None
        age(output.parent)
        recovery = Child(kill, step, output.parent / "another-day", 3)
        assert run(output, 4) == 2
        assert seed_in(output) == 1
        if not recovery.met_fault:
            break


def test_a_part_of_a_replaced_result_is_never_put_back(tmp_path):
    for step in itertools.count():
        output = tmp_path / str(step) / "out"
        run(output, 1)
        Child(kill, 1, output, 2, True, changes={"os.rename"})
        (dead,) = output.parent.glob(".pulib-*")
        run(output.parent / "winner", 4)
        (output.parent / "winner").rename(output)
        age(output.parent)
        recovery = Child(kill, step, output.parent / "another-day", 5)
        output.rename(output.parent / "taken-away")
        run(output, 6)
        assert seed_in(output) in (1, 6)
        if not recovery.met_fault:
            assert not dead.exists()
            break


@with_and_without_overwrite
def test_of_two_runs_that_overlap_one_wins_and_the_other_exits_2(tmp_path, earlier):
    losers = 0
    for output, first in at_every_step(tmp_path, pause, earlier):
        began = bool(list(output.parent.glob(".pulib-*/new/*")))
        second = run(output, 3, overwrite=bool(earlier))
        statuses = (first.resume(), second)
        assert (*statuses, seed_in(output)) in {(2, 0, 3), (0, 2, 2), (0, 0, 2), (0, 0, 3)}
        assert not (began and statuses == (0, 0))
        assert names(output.parent) == ["out"]
        losers += 2 in statuses
    assert losers > len(PARTS)


@pytest.mark.parametrize("order", [(2, 3), (3, 2)])
@pytest.mark.parametrize("renames", [0, 1])
def test_two_runs_that_publish_at_the_same_moment_have_one_winner(tmp_path, renames, order):
    output = tmp_path / "out"
    run(output, 1)
    runs = {
        2: Child(pause, 0, output, 2, True, changes={"os.rename"}),
        3: Child(pause, renames, output, 3, True, changes={"os.rename"}),
    }
    statuses = {seed: runs[seed].resume() for seed in order}
    assert sorted(statuses.values()) == [0, 2]
    assert statuses[seed_in(output)] == 0
    assert names(tmp_path) == ["out"]


@with_and_without_overwrite
def test_a_run_that_is_taken_for_dead_publishes_all_or_nothing(tmp_path, earlier):
    for output, sleeper in at_every_step(tmp_path, pause, earlier):
        age(output.parent)
        assert run(output.parent / "another-day", 3) == 0
        assert sleeper.resume() != CRASHED
        assert seed_in(output) == (2 if sleeper.status == 0 else earlier)


def test_a_run_that_wakes_while_it_is_cleared_away_publishes_all_or_nothing(tmp_path):
    for step in itertools.count():
        output = tmp_path / str(step) / "out"
        run(output, 1)
        with paused_with_result_written(output, 2, overwrite=True) as sleeper:
            age(output.parent)
            recovery = Child(pause, step, output.parent / "another-day", 3)
        assert recovery.resume() == 0
        assert seed_in(output) == (2 if sleeper.status == 0 else 1)
        if not recovery.met_fault:
            break


def test_only_stale_staging_is_removed(tmp_path):
    Child(kill, 0, tmp_path / "monday", 1, changes={"os.rename"})
    (tmp_path / ".pulib-notes").mkdir()
    age(tmp_path)
    with paused_with_result_written(tmp_path / "tuesday", 2) as live:
        assert run(tmp_path / "wednesday", 3) == 0
    assert live.status == 0
    assert seed_in(tmp_path / "tuesday") == 2
    assert names(tmp_path) == [".pulib-notes", "tuesday", "wednesday"]


def test_the_heartbeat_keeps_a_long_run_alive(tmp_path, monkeypatch):
    monkeypatch.setattr("pulib.storage.staging._HEARTBEAT_SECONDS", 0.01)

    @job("test", Result, lambda console, record: None)
    def slow(_, settings):
        (heartbeat,) = tmp_path.glob(".pulib-*/heartbeat")
        age(tmp_path)
        for _ in range(1000):
            time.sleep(0 if heartbeat.stat().st_mtime else 0.01)
        assert run(tmp_path / "another-day", 1) == 0
        return Result(counts=Counts(documents=0))

    slow(RunSettings(output=str(tmp_path / "out")))
    assert names(tmp_path) == ["another-day", "out"]


def test_a_result_that_the_user_deleted_stays_deleted(tmp_path):
    output = tmp_path / "out"
    run(output, 1)
    Child(kill, 0, output, 2, True, changes={"os.remove", "os.rmdir"})
    output.rename(tmp_path / "taken-away")
    assert run(output, 3) == 0


@pytest.mark.parametrize("ours", [False, True])
def test_overwrite_never_deletes_the_users_files(tmp_path, ours):
    output = tmp_path / "out"
    run(output, 1) if ours else output.mkdir()
    (output / "notes.txt").write_text("mine")
    assert run(output, 2, overwrite=True) == 2
    assert (output / "notes.txt").read_text() == "mine"


def test_a_file_that_is_saved_in_the_output_during_the_run_is_kept(tmp_path):
    output = tmp_path / "out"
    run(output, 1)
    with paused_with_result_written(output, 2, overwrite=True) as child:
        (output / "notes.txt").write_text("mine")
    assert child.status == 2
    assert (output / "notes.txt").read_text() == "mine"


def test_an_empty_folder_is_free(tmp_path):
    (tmp_path / "out").mkdir()
    assert run(tmp_path / "out", 1) == 0
    assert seed_in(tmp_path / "out") == 1


def test_a_mount_point_is_refused_before_the_work(tmp_path, monkeypatch, capsys):
    (tmp_path / "volume").mkdir()
    monkeypatch.setattr(os.path, "ismount", lambda path: str(path).endswith("volume"))
    assert run(tmp_path / "volume", 1) == 2
    assert "volume/result" in capsys.readouterr().err


def test_an_output_under_a_file_is_refused(tmp_path, capsys):
    (tmp_path / "file").touch()
    assert run(tmp_path / "file" / "out", 1) == 2
    assert "Cannot write in" in capsys.readouterr().err


def test_a_result_of_a_later_format_is_replaced_only_when_asked(tmp_path):
    (output := tmp_path / "out").mkdir()
    (output / "pool").touch()
    later = {"format": 9, "pulib": "9.0", "command": "new", "run_id": "0", "files": ["pool"]}
    (output / "run.json").write_text(json.dumps(later))
    assert run(output, 1) == 2
    assert run(output, 1, overwrite=True) == 0
    assert seed_in(output) == 1
