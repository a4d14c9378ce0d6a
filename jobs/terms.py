"""spark-submit jobs/terms.py ARGS is `pulib terms ARGS`."""

from pulib.cli import run_as_program

if __name__ == "__main__":
    run_as_program("terms")
