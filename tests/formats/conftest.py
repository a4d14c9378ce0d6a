import pytest

from pulib.formats import FileOptions, TableReader
from tests.folders import files_in


@pytest.fixture
def write(tmp_path):
    """Write text as UTF-8, or bytes, to a path under the test's folder."""

    def write(relative, content):
        path = tmp_path / relative
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture(scope="session")
def rows_of():
    def rows_of(source):
        return [tuple(row.values()) for batch in source.batches() for row in batch.to_pylist()]

    return rows_of


@pytest.fixture(scope="session")
def read(rows_of):
    """The rows of a file or folder, as tuples."""

    def read(path, required=("id", "text"), optional=(), **options):
        return rows_of(
            TableReader(path, path.name, required, optional, FileOptions(**options), files_in(path))
        )

    return read
