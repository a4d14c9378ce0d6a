import pytest

from pulib.formats import FileOptions
from pulib.inputs.input import Input
from pulib.inputs.layout import Layout
from pulib.spark.cells import checked_texts
from pulib.spark.failures import plain_failures
from pulib.spark.spreading import collect
from pulib.storage.paths import locate


@pytest.fixture
def read(session, tmp_path_factory):
    """The rows of an input, sorted. The `Input` itself is left in `read.input`."""

    def run(*paths, text=("text",), kept=(), where=None, encoding="utf-8", allow_empty=True):
        scratch = locate(session, str(tmp_path_factory.mktemp("scratch")))
        with plain_failures():
            run.input = Input(session, list(map(str, paths)), where)
            rows = run.input.read(
                Layout(text, None, FileOptions(encoding), kept), scratch, allow_empty
            )
            table = collect(rows, 200, "it")
        return sorted(
            tuple(row.values())
            for b in checked_texts(table.to_batches() if table else [])
            for row in b.to_pylist()
        )

    return run
