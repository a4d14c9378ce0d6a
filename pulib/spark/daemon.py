"""PySpark's worker daemon, imported from the installed package rather than from Spark's archives.

Python compiles an archive's modules anew in every process, and lists it again for every task.
"""

import os
import runpy
import sys
from importlib import import_module
from pathlib import Path

if __name__ == "__main__":
    sys.path[:] = [
        entry
        for entry in sys.path
        if not Path(entry).name.startswith(("pyspark.zip", "py4j-", "spark-core_"))
    ]
    if sys.platform == "linux":  # On macOS, a library may not survive a fork.
        # The workers are forks, and so share these imports. A fork keeps no other thread.
        os.environ.setdefault("JE_ARROW_MALLOC_CONF", "background_thread:false")
        import_module("pandas")
        import_module("pulib.spark.corpus")
    runpy.run_module("pyspark.daemon", run_name="__main__", alter_sys=True)
