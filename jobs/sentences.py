"""spark-submit jobs/sentences.py ARGS is `pulib sentences ARGS`."""

from pulib.cli import run_as_program

if __name__ == "__main__":
    run_as_program("sentences")
