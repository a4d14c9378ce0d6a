"""spark-submit jobs/score.py ARGS is `pulib score ARGS`."""

from pulib.cli import run_as_program

if __name__ == "__main__":
    run_as_program("score")
