import pytest

from pulib.errors import PulibError
from pulib.spark.failures import explain, plain_failures


@pytest.mark.parametrize("verbose", [False, True])
def test_only_verbose_keeps_the_cause(verbose):
    with pytest.raises(PulibError, match="Cannot read or write") as raised, plain_failures(verbose):
        raise OSError("disk")
    assert isinstance(raised.value.__cause__, OSError) == verbose


@pytest.mark.parametrize(
    ("cause", "status", "words"),
    [
        ("java.net.ConnectException: Connection refused", 1, "does not answer"),
        ("org.apache.hadoop.hdfs.BlockMissingException: No block", 1, "does not answer"),
        ("SdkClientException: Unable to execute HTTP request: timed out", 1, "does not answer"),
        ("java.nio.file.AccessDeniedException: s3a://a/b", 2, "Permission denied: s3a://a/b"),
        ("java.io.IOException: can not read class PageHeader", 2, "damaged"),
    ],
)
def test_why_a_file_cannot_be_read(cause, status, words):
    error = explain(Exception(f"Error while reading file s3a://a/b.parquet. \nCaused by: {cause}"))
    assert error.exit_status == status
    assert words in str(error)
