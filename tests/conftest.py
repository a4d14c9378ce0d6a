import uuid
from dataclasses import dataclass

import pytest

from pulib.cli import main


def pytest_collection_modifyitems(items):
    for item in items:
        if "session" in getattr(item, "fixturenames", ()):
            item.add_marker(pytest.mark.spark)


@pytest.fixture(scope="session")
def session():
    """One Spark session for all tests, started as `pulib` starts it. Commands reuse it."""
    from pulib.spark.session import open_session

    with open_session() as session:
        yield session


@pytest.fixture(scope="session")
def spark(session):
    return session.spark


@pytest.fixture
def mount(session, tmp_path):
    """`tmp_path` on viewfs://, which only Hadoop can open. It caches each table, so this is new."""
    table = uuid.uuid4().hex
    session.hadoop_configuration.set(f"fs.viewfs.mounttable.{table}.link./mount", tmp_path.as_uri())
    return f"viewfs://{table}/mount"


@dataclass
class Outcome:
    status: int
    out: str
    err: str


@pytest.fixture
def pulib(spark, capsys):
    """Run a command in this process. Unless told another `status`, it must succeed."""

    def run(*arguments, status=0):
        outcome = Outcome(main([str(each) for each in arguments]), *capsys.readouterr())
        assert outcome.status == status, outcome.err
        assert "Traceback" not in outcome.err
        assert "\tat " not in outcome.err
        return outcome

    return run
