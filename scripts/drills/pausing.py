"""A job that stops itself just before given calls, so that a drill can strike at an exact point.

pausing.py MODULE:FUNCTION[@CALL]... -- COMMAND ARGS...
"""

import itertools
import os
import signal
import sys
from functools import wraps
from pkgutil import resolve_name

from pulib.cli import run_as_program


def pause_before(point: str) -> None:
    name, _, call = point.partition("@")
    owner_name, _, attribute = name.replace(":", ".").rpartition(".")
    owner, calls = resolve_name(owner_name), itertools.count(1)
    function = getattr(owner, attribute)

    @wraps(function)
    def pausing(*arguments: object, **options: object) -> object:
        if next(calls) == int(call or 1):
            os.kill(os.getpid(), signal.SIGSTOP)
        return function(*arguments, **options)

    setattr(owner, attribute, pausing)


if __name__ == "__main__":
    divider = sys.argv.index("--")
    for point in sys.argv[1:divider]:
        pause_before(point)
    del sys.argv[1 : divider + 1]
    run_as_program()
