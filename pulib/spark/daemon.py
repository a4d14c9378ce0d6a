"""PySpark's worker daemon, imported from the installed package rather than from Spark's archives.

Python compiles an archive's modules anew in every process, and lists it again for every task.
"""

import runpy
import sys
from pathlib import Path

if __name__ == "__main__":
    sys.path[:] = [
        entry
        for entry in sys.path
        if not Path(entry).name.startswith(("pyspark.zip", "py4j-", "spark-core_"))
    ]
    runpy.run_module("pyspark.daemon", run_name="__main__", alter_sys=True)
