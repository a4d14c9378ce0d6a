"""Runs on a mock object store, killed, failed and interleaved at each of their requests."""

import itertools
import json
import random
from contextlib import nullcontext
from types import SimpleNamespace

import pytest

from pulib.errors import InputError
from pulib.record.base import Counts, Result
from pulib.runs.job import job
from pulib.runs.run import start_run
from pulib.settings.run import RunSettings
from pulib.storage.publishing import SIGNPOST, published, refuse_overlap
from pulib.storage.results import score_files
from tests.storage.bucket import KILLED, Bucket, Run

PARTS = ("scores/part-0", "scores/part-1", "model/weights")
HOUR, TWO_DAYS = 3_600_000, 48 * 3_600_000
OUT = "lake/dt=1"

with_any_earlier = pytest.mark.parametrize("earlier", [None, "nested", "flat"])


@pytest.fixture(autouse=True)
def bucket(monkeypatch):
    bucket = Bucket()
    session = SimpleNamespace(spark=SimpleNamespace(version="0"), tasks=None, cancel=lambda: None)
    monkeypatch.setattr("pulib.runs.run.open_session", lambda *_: nullcontext(session))
    monkeypatch.setattr("pulib.runs.run.locate", lambda _, path: bucket / path)
    monkeypatch.setattr("pulib.runs.job.version", lambda library: "0")
    monkeypatch.setattr("pulib.runs.console.RichConsole", lambda **_: None)
    monkeypatch.setattr("pulib.storage.object_staging._POLL_SECONDS", 0)
    return bucket


@job("test", Result, lambda console, record: None)
def write_seed(run, settings):
    for part in PARTS:
        (run.folder / part).write_bytes(b"%d" % settings.seed)
    return Result(counts=Counts(documents=0))


def start(seed, overwrite=False, output=OUT):
    return Run(lambda: write_seed(RunSettings(output=output, seed=seed, overwrite=bool(overwrite))))


def run(*arguments, **options):
    return start(*arguments, **options).finish()


def prepare(bucket, earlier):
    """An empty bucket but for a result with the seed 1, as the first release laid it out or not."""
    bucket.objects.clear()
    if earlier == "nested":
        assert run(1) == 0
    elif earlier:
        record = {"pulib": "1", "run_id": "1" * 32, "files": PARTS, "settings": {"seed": 1}}
        (bucket / OUT / "run.json").write_bytes(json.dumps(record).encode())
        for part in (*PARTS, "scores/_SUCCESS"):
            (bucket / OUT / part).write_bytes(b"1")
    return 1 if earlier else None


def seed_in(bucket):
    """Of the result that readers get, which must be whole and unmixed. None if they get none."""
    output = bucket / OUT
    if not (output / "run.json").exists():
        with pytest.raises(InputError, match="matches no output"):
            score_files(bucket / "lake/dt=*")
        return None
    seed = json.loads((output / "run.json").read_bytes())["settings"]["seed"]
    files = [*score_files(bucket / "lake/dt=*"), published(output / "model") / "weights"]
    assert [file.read_bytes() for file in files] == [b"%d" % seed] * 3
    return seed


def leftovers(bucket):
    output = bucket / OUT
    found = {*bucket.below(output.uri), *bucket.below((bucket / "lake/.pulib").uri)}
    if not (output / "run.json").exists():
        return found
    files = json.loads((output / "run.json").read_bytes())["files"]
    beside = SIGNPOST if files[0].startswith("run-") else "scores/_SUCCESS"
    return found ^ {(output / file).uri for file in (*files, "run.json", beside)}


def at_every_step(bucket, earlier):
    """The earlier seed, and a run with the seed 2 that is held before one of its requests."""
    seed, objects = prepare(bucket, earlier), dict(bucket.objects)
    for step in itertools.count():
        bucket.objects = dict(objects)
        held = start(2, earlier)
        if not held.advance(step):
            assert (held.status, seed_in(bucket), leftovers(bucket)) == (0, 2, set())
            return
        yield seed, held


def later_run_beside(bucket, after):
    bucket.now += after
    return start(9, True, "lake/another")


def held_before_publishing(bucket, *arguments):
    """Past its last check: its next request writes run.json."""
    held = start(*arguments)
    while held.advance(1):
        claims = [key for key in bucket.objects if key.endswith("/claim")]
        if bucket.requests[-1] in [("HEAD", key.replace("/claim", "/permit")) for key in claims]:
            break
    return held


@with_any_earlier
def test_after_a_kill_a_whole_result_stands_and_a_retry_finishes(bucket, earlier):
    seen = set()
    for seed, held in at_every_step(bucket, earlier):
        assert held.kill() == KILLED
        seen.add(seed_in(bucket))
        assert seen <= {seed, 2}
        assert run(2, earlier) == 0
        assert seed_in(bucket) == 2
        assert later_run_beside(bucket, TWO_DAYS).finish() == 0
        assert not leftovers(bucket)
    assert len(seen) == 2


@with_any_earlier
def test_a_run_on_another_output_clears_up_after_a_kill(bucket, earlier):
    for _, held in at_every_step(bucket, earlier):
        held.kill()
        seed = seed_in(bucket)
        claimed = any(key.endswith("/claim") for key in bucket.objects) and seed != 2
        assert later_run_beside(bucket, TWO_DAYS if claimed else HOUR).finish() == 0
        assert (seed_in(bucket), leftovers(bucket)) == (seed, set())


@with_any_earlier
@pytest.mark.parametrize("failures", [1, 1000])
def test_a_store_that_fails_leaves_a_whole_result(bucket, earlier, failures):
    for seed, held in at_every_step(bucket, earlier):
        left = iter(range(failures))

        def fail(left=left):
            if next(left, None) is not None:
                raise OSError("The store is away")

        status = held.finish(fail)
        assert (status, seed_in(bucket)) in {(0, 2), (1, seed), (2, seed)}


@with_any_earlier
@pytest.mark.parametrize("pause", [0, HOUR])
def test_a_run_that_stands_still_never_spoils_anothers_result(bucket, earlier, pause):
    both_published = 0
    for _, first in at_every_step(bucket, earlier):
        began = any("/run-" in key and value[0] == b"2" for key, value in bucket.objects.items())
        had_published = seed_in(bucket) == 2
        last = 3 if had_published else 2
        bucket.now += pause
        second = run(3, earlier)
        assert seed_in(bucket) == (3 if second == 0 else 2)
        statuses = (first.finish(), second)
        assert (*statuses, seed_in(bucket)) in {(1, 0, 3), (2, 0, 3), (0, 2, 2), (0, 0, last)}
        both_published += began and not had_published and statuses == (0, 0)
        assert not leftovers(bucket)
    assert both_published == 1  # Held between its last check and its write, past all patience.


@with_any_earlier
def test_of_runs_that_publish_at_once_exactly_one_wins(bucket, earlier):
    winners = set()
    for trial in range(24):
        chance, seed = random.Random(trial), prepare(bucket, earlier)
        runs = {number: start(number, earlier) for number in range(2, 4 + trial % 2)}
        for number, each in runs.items():
            while b"%d" % number not in (content for content, _ in bucket.objects.values()):
                assert each.advance(1)
        seen = {seed}
        while running := [each for each in runs.values() if each.status is None]:
            chance.choice(running).advance(chance.randint(1, 6))
            if bucket.requests[-1][0] in ("PUT", "DELETE"):
                seen.add(seed_in(bucket))
        (winner,) = [number for number, each in runs.items() if each.status == 0]
        assert {each.status for each in runs.values()} == {0, 2}
        assert (seed_in(bucket), leftovers(bucket)) == (winner, set())
        assert seen <= {seed, winner}
        winners.add(winner)
    assert winners == {2, 3, 4}


def test_a_sleeper_that_wakes_while_it_is_cleared_away_publishes_all_or_nothing(bucket):
    statuses = set()
    for step in itertools.count():
        prepare(bucket, "nested")
        sleeper = start(2, True)
        while sum(key.endswith("/run.json") for key in bucket.objects) < 3:
            assert sleeper.advance(1)
        sleeper.advance(1)  # It has read its own record, and is about to claim.
        cleaner = later_run_beside(bucket, HOUR)
        was_running = cleaner.advance(step)
        statuses.add(sleeper.finish())
        assert cleaner.finish() == 0
        assert seed_in(bucket) == (2 if sleeper.status == 0 else 1)
        if not was_running:
            break
    assert statuses == {0, 1}


def test_a_run_past_its_last_check_keeps_its_files(bucket):
    prepare(bucket, "nested")
    sleeper = held_before_publishing(bucket, 2, True)
    assert later_run_beside(bucket, HOUR).finish() == 0
    assert (seed_in(bucket), sleeper.finish(), seed_in(bucket)) == (1, 0, 2)


def test_no_request_is_about_another_day_and_no_score_is_written_twice(bucket):
    for day in range(2, 6):
        run(1, output=f"lake/dt={day}")
    bucket.requests.clear()
    assert run(2) == 0
    ours = ((bucket / OUT).uri, (bucket / "lake/.pulib").uri)
    assert all(uri.startswith(ours) for _, uri in bucket.requests)
    assert [kind for kind, uri in bucket.requests if uri.endswith("part-0")] == ["PUT"]


@with_any_earlier
def test_overwrite_never_deletes_the_users_files(bucket, earlier):
    prepare(bucket, earlier)
    (bucket / OUT / "scores/notes.txt").write_bytes(b"mine")
    before = dict(bucket.objects)
    assert run(2, True) == 2
    assert bucket.objects == before


def test_a_result_with_a_file_missing_is_no_result(bucket):
    run(1)
    score_files(bucket / OUT)[0].delete()
    with pytest.raises(InputError, match="only a part"):
        score_files(bucket / "lake/dt=*")
    assert run(1) == 2


def test_an_output_inside_a_result_that_is_read_overlaps_it(bucket):
    run(1)
    with pytest.raises(InputError, match="overlaps"):
        refuse_overlap(bucket / OUT / "sheet.csv", [published(bucket / OUT)])


def test_the_top_of_a_bucket_is_no_output(bucket):
    assert (bucket / "").is_pinned()
    assert not (bucket / "out").is_pinned()


def test_a_file_that_is_replaced_is_never_lost(bucket):
    def write(content):
        with start_run(RunSettings(output="sheet.csv")) as started:
            if content:
                started.staging.new.write_bytes(content)
                started.output.move_to(started.staging.old / "sheet.csv")
                started.staging.new.move_to(started.output)

    for step in itertools.count():
        bucket.objects = {(bucket / "sheet.csv").uri: (b"old", 0)}
        held = Run(lambda: write(b"new"))
        if not held.advance(step):
            break
        held.kill()
        bucket.now += HOUR
        write(None)
        assert [content for content, _ in bucket.objects.values()] in ([b"old"], [b"new"])
    assert (bucket / "sheet.csv").read_bytes() == b"new"
