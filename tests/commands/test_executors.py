"""One run under spark-submit, on executors that are processes of their own."""

import os
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pyspark

from tests.outputs import record_in, scores_in


def test_real_executors_give_local_modes_result(trained, few, tmp_path):
    home = tmp_path / "spark"  # Workers write in Spark's home, so give them one of their own.
    home.mkdir()
    for name in ("bin", "jars", "python"):
        (home / name).symlink_to(Path(pyspark.__file__).parent / name)
    scala = next((home / "jars").glob("scala-library-*.jar")).name.removeprefix("scala-library-")[
        :4
    ]
    environment = {
        "SPARK_HOME": str(home),
        "SPARK_SCALA_VERSION": scala,
        "SPARK_LOCAL_IP": "127.0.0.1",
        "PYSPARK_PYTHON": sys.executable,
    }
    job = Path(__file__).parents[2] / "jobs" / "classify.py"
    submit = [home / "bin" / "spark-submit", "--master", "local-cluster[2,1,1024]", job]
    done = subprocess.run(
        [*submit, *few, "--keep", "kind", "--output", tmp_path / "out"],
        env=os.environ | environment,
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert list((home / "work").glob("app-*/0/stderr"))
    pd.testing.assert_frame_equal(scores_in(tmp_path / "out"), scores_in(trained), atol=1e-5)
    assert record_in(tmp_path / "out")["counts"] == record_in(trained)["counts"]
