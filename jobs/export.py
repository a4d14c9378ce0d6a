"""spark-submit jobs/export.py ARGS is `pulib export ARGS`."""

from pulib.cli import run_as_program

if __name__ == "__main__":
    run_as_program("export")
