"""spark-submit jobs/tokenize.py ARGS is `pulib tokenize ARGS`."""

from pulib.cli import run_as_program

if __name__ == "__main__":
    run_as_program("tokenize")
