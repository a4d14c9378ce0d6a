"""spark-submit jobs/evaluate.py ARGS is `pulib evaluate ARGS`."""

from pulib.cli import run_as_program

if __name__ == "__main__":
    run_as_program("evaluate")
