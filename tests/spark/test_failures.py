import pytest

from pulib.errors import PulibError
from pulib.spark.failures import plain_failures


@pytest.mark.parametrize("verbose", [False, True])
def test_only_verbose_keeps_the_cause(verbose):
    with pytest.raises(PulibError, match="Cannot read or write") as raised, plain_failures(verbose):
        raise OSError("disk")
    assert isinstance(raised.value.__cause__, OSError) == verbose
