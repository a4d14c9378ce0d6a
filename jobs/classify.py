"""spark-submit jobs/classify.py ARGS is `pulib classify ARGS`."""

from pulib.cli import run_as_program

if __name__ == "__main__":
    run_as_program("classify")
