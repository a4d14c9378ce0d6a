"""spark-submit jobs/review.py ARGS is `pulib review ARGS`."""

from pulib.cli import run_as_program

if __name__ == "__main__":
    run_as_program("review")
