import pytest

from pulib.cli import main
from scripts.drills.processes import Program
from scripts.drills.results import write_corpus
from tests.conftest import pulib, session, spark  # noqa: F401


def pytest_addoption(parser):
    parser.addoption("--dist", help="A folder that scripts/pack has filled. Default: pack anew.")


@pytest.fixture(scope="session")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    write_corpus(folder)
    return folder


@pytest.fixture(scope="session")
def training(data):
    """The options of `classify`."""
    examples = ["--positives", data / "examples.parquet", "--topic-column", "topic"]
    return [*examples, "--unlabeled", data / "news"]


@pytest.fixture(scope="session")
def local_result(session, data, training):  # noqa: F811
    """What `classify` gives in local mode, undisturbed. It runs once for each method."""

    def result(method, *extra):
        if not (data / method).exists():
            options = [*training, "--method", method, *extra, "--output", data / method]
            assert main(["classify", *map(str, options)]) == 0
        return data / method

    return result


@pytest.fixture(scope="session")
def scoring(data, local_result):
    """The options of `score`."""
    return ["--model", local_result("auto") / "model", "--input", data / "news"]


@pytest.fixture
def start():
    """Start a program that does not outlive the drill."""
    programs = []

    def start(*arguments, **options):
        programs.append(Program(*arguments, **options))
        return programs[-1]

    yield start
    for program in programs:
        program.kill()
