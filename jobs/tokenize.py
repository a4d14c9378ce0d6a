"""spark-submit jobs/tokenize.py ARGS is `pulib tokenize ARGS`."""

import sys
from pathlib import Path

# Python looks in a job's folder first, so it takes this file for its own module `tokenize`,
# which nearly everything imports. Whichever job is running, step aside for the real one.
sys.path[:] = [each for each in sys.path if Path(each).resolve() != Path(__file__).resolve().parent]

if __name__ == "__main__":
    from pulib.cli import run_as_program

    run_as_program("tokenize")
else:
    del sys.modules["tokenize"]
    import tokenize  # noqa: F401
