"""spark-submit jobs/demo.py ARGS is `pulib demo ARGS`."""

from pulib.cli import run_as_program

if __name__ == "__main__":
    run_as_program("demo")
