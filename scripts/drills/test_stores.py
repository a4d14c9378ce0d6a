"""pulib on real HDFS and a real S3 server. tests/storage/ has every step, with no JVM."""

import json
import shutil
from multiprocessing.connection import Client as Connection

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from scripts.drills.processes import PAUSING, ROOT
from scripts.drills.servers import S3, Hdfs
from tests.abstracts import abstracts

SAMPLE, RELEASED = ROOT / "pulib/sample", ROOT / "tests/stored/format-1"
DAY = "dt = '2026-02'"


class Client:
    """The calls of client.py, in the store's network."""

    def __init__(self, store):
        socket = store.folder / "socket"
        program = store.start("client", store.python, "-m", "scripts.drills.client", socket)
        program.until(socket.exists)
        self.connection = Connection(str(socket))

    def __getattr__(self, name):
        def call(*arguments):
            self.connection.send((name, arguments))
            value, failure = self.connection.recv()
            assert not failure, failure
            return value

        return call

    def run(self, *arguments, status=0, later=False):
        found, log = self.pulib(list(map(str, arguments)), later)
        assert found == status, log
        return log


@pytest.fixture(scope="module", params=["hdfs", "s3"])
def store(request, tmp_path_factory):
    store = {"hdfs": Hdfs, "s3": S3}[request.param](tmp_path_factory.mktemp(request.param))
    try:
        store.set_up()
        yield store
    finally:
        store.close()


@pytest.fixture(scope="module")
def disk(store):
    """The inputs on the local disk. The store has the same under its root."""
    (disk := store.folder / "disk").mkdir()
    news = pd.read_json(SAMPLE / "articles.jsonl", lines=True).rename(columns={"month": "dt"})
    news.to_parquet(disk / "news", partition_cols=["dt"])
    pd.DataFrame(abstracts(20)).to_parquet(disk / "abstracts.parquet")
    shutil.copy(SAMPLE / "examples.jsonl", disk)
    shutil.copytree(RELEASED, disk / "released")
    return disk


@pytest.fixture(scope="module")
def client(store, disk):
    client = Client(store)
    client.put(disk, store.root)
    return client


@pytest.fixture
def output(store, request):
    return f"{store.root}/{request.node.originalname}/dt=2026-02"


@pytest.fixture
def job(store, output):
    return [*scoring(store.root), "--output", output]


@pytest.fixture(scope="module")
def expected(client, disk):
    """What `job` gives on the local disk."""
    client.run(*scoring(disk), "--output", disk / "expected/dt=2026-02")
    return client.scores(f"{disk}/expected/dt=*")


@pytest.fixture
def earlier(client, job, output):
    """The scores of another run, which are in the output already."""
    client.run(*job, "--only-positive")
    return client.scores(output)


def scoring(root, news="news"):
    model = f"{root}/released/auto/model"
    return ["score", "--model", model, "--input", f"{root}/{news}", "--where", DAY]


def pausing(store, point, *job):
    return store.start("driver", store.python, PAUSING, *point.split(), "--", *job)


def assert_only_a_result(client, output):
    """Nothing is in or beside the output but the files that its run.json lists."""
    parent, _, name = output.rpartition("/")
    listed = {f"{name}/{file}" for file in json.loads(client.read(f"{output}/run.json"))["files"]}
    others = {path for path in client.names(parent) if not path.endswith("/")} - listed
    usual = {"run.json", "_SUCCESS", "read-the-files-that-run.json-lists.parquet"}
    assert {path.rpartition("/")[2] for path in others} <= usual
    assert sum(path.endswith("/run.json") for path in others) == 1


def every_command(client, root):
    def run(command, output, *options):
        client.run(*command.split(), *options, "--output", f"{root}/{output}")

    news, labelled = ["--input", f"{root}/news"], ["--input", f"{root}/abstracts.parquet"]
    training = ["--positives", f"{root}/examples.jsonl", "--topic-column", "topic"]
    training += ["--unlabeled", f"{root}/tokens"]
    run("tokenize", "tokens", *news)
    run("terms", "terms", *training)
    run("classify", "trained", *training)
    run("score", "scored", "--model", f"{root}/trained/model", *news, "--where", DAY)
    run("review", "sheet.csv", "--run", f"{root}/scored", *news, "--teach", 2, "--audit", 0)
    run("review", "sheet.csv", "--run", f"{root}/trained", *news, "--audit", 0, "--overwrite")
    run(
        "evaluate",
        "evaluated",
        *news,
        "--label-column",
        "label",
        "--examples",
        10,
        "--method",
        "hard",
    )
    run("export", "found.csv", "--run", f"{root}/trained")
    run("classify", "again", "--from", f"{root}/trained", "--top", 5)
    run("sentences train", "roles", *labelled, "--role", "problem")
    run("sentences evaluate", "roles-evaluated", *labelled, "--draws", 2)
    run("sentences extract", "found", *labelled, "--model", f"{root}/roles/model")


def test_every_command_gives_what_it_gives_on_the_local_disk(store, client, disk):
    def record(root, output):
        return json.loads(client.read(f"{root}/{output}/run.json"))

    def table(root, output):
        files = [file for file in record(root, output)["files"] if "/part-" in file]
        return client.parquet(*(f"{root}/{output}/{file}" for file in files))

    every_command(client, store.root)
    every_command(client, disk)
    for output in ("trained", "again", "scored", "terms", "found"):
        assert_frame_equal(table(store.root, output), table(disk, output), rtol=0, atol=1e-9)
    for output in ("tokens", "evaluated", "roles", "roles-evaluated"):
        assert record(store.root, output)["counts"] == record(disk, output)["counts"]
    for sheet in ("sheet.csv", "found.csv"):
        assert client.read(f"{store.root}/{sheet}") == (disk / sheet).read_bytes()


def test_a_retry_does_nothing_and_the_days_are_one_table(store, client, job, output, expected):
    client.run(*job)
    assert "already done" in client.run(*job)
    assert "--overwrite" in client.run(*job, "--only-positive", status=2)
    assert_only_a_result(client, output)
    client.run(*job, "--where", "dt = '2026-01'", "--output", output.replace("-02", "-01"))
    days = client.scores(output.replace("2026-02", "*"))
    assert set(days["dt"]) == {"2026-01", "2026-02"}
    assert_frame_equal(days.query("dt == '2026-02'").reset_index(drop=True), expected)
    plain = output.replace("2026-02", "*/scores/*.parquet")
    if isinstance(store, Hdfs):
        assert len(client.parquet(plain)) == len(days)
    else:
        with pytest.raises(AssertionError, match="read-the-files-that-run"):
            client.parquet(plain)


def test_folders_of_the_first_release_open_and_are_replaced(store, client, job, output, expected):
    client.put(RELEASED / "auto", output)
    assert len(client.scores(output)) == len(pd.read_parquet(RELEASED / "auto/scores"))
    sheet = f"{store.root}/released.xlsx"
    client.run("review", "--run", output, "--input", f"{store.root}/news", "--output", sheet)
    tokens = ["--input", f"{store.root}/released/tokens", "--output", f"{store.root}/from-tokens"]
    client.run("score", "--model", f"{output}/model", *tokens)
    client.run(*job, "--overwrite")
    assert_frame_equal(client.scores(output), expected)
    assert_only_a_result(client, output)


def test_a_kill_while_writing(store, client, job, output, earlier, expected):
    driver = pausing(store, "", *job, "--overwrite")
    parent = output.rpartition("/")[0]
    driver.until(lambda: any("/_temporary/" in name for name in client.names(parent)), 0.2)
    driver.kill()
    assert_frame_equal(client.scores(output), earlier)
    client.run(*job, "--overwrite", later=True)
    assert_frame_equal(client.scores(output), expected)
    assert_only_a_result(client, output)


def test_a_kill_just_before_the_result_is_published(store, client, job, output, earlier, expected):
    between_the_renames = "pulib.storage.hadoop:HadoopLocation.move_to@2"
    with_its_claim = "pulib.storage.object_staging:ObjectStaging._refuse_unless_free"
    point = between_the_renames if isinstance(store, Hdfs) else with_its_claim
    driver = pausing(store, point, *job, "--overwrite")
    driver.paused()
    driver.kill()
    assert "already done" in client.run(*job, "--only-positive")
    assert_frame_equal(client.scores(output), earlier)
    client.run(*job, "--overwrite")
    assert_frame_equal(client.scores(output), expected)


def test_a_kill_just_after_the_result_is_published(store, client, job, output, earlier, expected):
    kind = "staging:Staging" if isinstance(store, Hdfs) else "object_staging:ObjectStaging"
    driver = pausing(store, f"pulib.storage.{kind}.discard", *job, "--overwrite")
    driver.paused()
    driver.kill()
    assert_frame_equal(client.scores(output), expected)
    assert "already done" in client.run(*job, later=True)
    assert_only_a_result(client, output)


def test_the_loser_of_two_runs_exits_2(store, client, job, output, expected):
    loser = pausing(store, "pulib.runs.job:_write", *job, "--only-positive")
    python = loser.paused()
    client.run(*job)
    python.resume()
    assert loser.finish() == 2
    assert "Another run published" in loser.log
    assert_frame_equal(client.scores(output), expected)
    assert_only_a_result(client, output)


def test_a_folder_without_permission(store, client, job, output):
    closed = f"{store.root}/closed"
    assert "Permission denied" in client.run(*job, "--output", f"{closed}/out", status=2)
    assert "Permission denied" in client.run(*job, "--input", closed, status=2)
    assert not client.names(output)


def test_a_day_takes_as_many_requests_in_a_large_lake(store, client, disk):
    def cost(days):
        lake = disk / f"lake-{days}"
        shutil.copytree(disk / "news/dt=2026-02", lake / "news/dt=2026-02")
        for day in range(days):
            shutil.copytree(disk / "news/dt=2026-01", lake / f"news/dt=2025-{day:03}")
            (lake / f"scores/dt=2025-{day:03}").mkdir(parents=True)
            (lake / f"scores/dt=2025-{day:03}/run.json").touch()
        client.put(lake, f"{store.root}/{lake.name}")
        output = f"{store.root}/{lake.name}/scores/dt=2026-02"
        before = client.requests(store.root)
        client.run(*scoring(store.root, f"{lake.name}/news"), "--output", output)
        requests, copies = (a - b for a, b in zip(client.requests(store.root), before, strict=True))
        parts = sum("/part-" in name for name in client.names(output))
        return requests, copies / parts

    few, many = cost(2), cost(100)
    print("Requests, and copies of each file:", few, many)
    assert few[0] > 0
    assert many == few == (few[0], 0 if isinstance(store, Hdfs) else 1)


def test_the_store_goes_away_in_the_middle(store, client, job, output, earlier, expected):
    driver = pausing(store, "pulib.documents.scoring:write_parquet", *job, "--overwrite")
    python = driver.paused()
    store.kill_servers()
    try:
        python.resume()
        assert driver.finish() == 1
        assert "does not answer" in client.run(*job, "--overwrite", status=1)
    finally:
        store.start_servers()
    assert "does not answer" in driver.log
    assert "Traceback" not in driver.log
    assert_frame_equal(client.scores(output), earlier)
    client.run(*job, "--overwrite", later=True)
    assert_frame_equal(client.scores(output), expected)
    assert_only_a_result(client, output)
