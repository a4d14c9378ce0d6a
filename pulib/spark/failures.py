"""Find the plain cause inside a failure that has travelled through executors and the JVM."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import unquote

from py4j.protocol import Py4JError, Py4JNetworkError
from pyspark.errors import PySparkException

from pulib.errors import InputError, PulibError

_OURS = re.compile(r"^pulib\.errors\.InputError: (.*)", re.M)
_UNREADABLE = re.compile(
    r"(?:while reading file|footer for file:(?: FileStatus\{path=)?|cannot be converted in file)"
    r" ?(?:file:/*(?=/))?(.+?)(?:[.;] |\.?$)",
    re.M,
)
# Spark 3.5 passes on Parquet's own words.
_NOT_PARQUET = re.compile(r"RuntimeException: (?:file:/*(?=/))?(.+) is not a Parquet file")
_BAD_VALUE = re.compile(r"\[(?:CAST_INVALID_INPUT|CANNOT_PARSE_\w+|DIVIDE_BY_ZERO)\] (.*?\.) ")
_CAUSE = re.compile(r"^(?:Caused by)?: (.*)", re.M)
_OUTAGE = re.compile(
    r"\b(?:Connect|ConnectTimeout|HttpHostConnect|NoRouteToHost|UnknownHost|SocketTimeout"
    r"|NoHttpResponse|BlockMissing|SafeMode|Standby)Exception: .*"
    r"|(?:Unable to execute HTTP request|End of File Exception between|Failed on local exception).*"
)
_DENIED = re.compile(r"\bAccess(?:Control|Denied)Exception: (.*)")
_JVM_GONE = "Spark's driver was stopped, or ran out of memory. Run the job again."


@contextmanager
def plain_failures(verbose: bool = False) -> Iterator[None]:
    loggers = [] if verbose else [logging.root, logging.getLogger("py4j.clientserver")]
    for logger in loggers:
        logger.addFilter(_is_not_from_py4j)
    try:
        yield
    except (Py4JError, PySparkException) as error:
        raise explain(error) from (error if verbose else None)
    except ConnectionError as error:
        raise PulibError(_JVM_GONE) from (error if verbose else None)
    except PermissionError as error:
        raise _no_permission(str(error.filename or error)) from (error if verbose else None)
    except OSError as error:
        raise PulibError(f"Cannot read or write: {error}") from (error if verbose else None)
    finally:
        for logger in loggers:
            logger.removeFilter(_is_not_from_py4j)


def _is_not_from_py4j(record: logging.LogRecord) -> bool:
    """Py4J logs traces whenever a call is interrupted, as by SIGTERM."""
    return "py4j" not in record.pathname


def explain(error: Exception) -> PulibError:
    if isinstance(error, Py4JNetworkError):
        return PulibError(_JVM_GONE)
    text = str(error)
    if ours := _OURS.search(text):
        return InputError(ours[1])
    if outage := _OUTAGE.search(text):  # Spark would call the file that it was reading damaged.
        return PulibError(f"A server does not answer. Run the job again once it does. {outage[0]}")
    if denied := _DENIED.search(text):
        return _no_permission(denied[1].removeprefix("Permission denied: "))
    if unreadable := _UNREADABLE.search(text) or _NOT_PARQUET.search(text):
        return InputError(
            f"Cannot read {unquote(unreadable[1])}. It is damaged, or is not Parquet, or its "
            "column types differ from the other files'. Write it again, or move it away."
        )
    if bad_value := _BAD_VALUE.search(text):
        return InputError(f"--where fails on a row: {bad_value[1]} Use try_cast or the like.")
    cause = (_CAUSE.findall(text) or text.strip().splitlines())[-1]
    return PulibError(f"Spark failed: {cause}\nRun again with --verbose for the whole trace.")


def _no_permission(what: str) -> InputError:
    return InputError(f"Permission denied: {what}. Ask for access, or give another path.")


def is_outage(error: Exception) -> bool:
    """Whether a server could not be reached, which a later try may get past."""
    return bool(_OUTAGE.search(str(error)))


def first_sentence(error: Exception) -> str:
    """Of an analysis error, without its query plan."""
    return re.split(r" ?SQLSTATE|; line|\n", str(error).strip())[0]
