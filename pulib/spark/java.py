"""Check Java before Spark starts, since Spark's own complaint names no cause."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pyspark

from pulib.errors import InputError

_REMEDY = (
    "Install OpenJDK 17 (`conda install -c conda-forge openjdk=17`, or `apt-get install "
    "openjdk-17-jre-headless`), or set JAVA_HOME to its folder."
)


def check_java() -> dict[str, str]:
    """Returns its system properties."""
    home = os.environ.get("JAVA_HOME")
    java = shutil.which(Path(home, "bin", "java") if home else "java")
    if java is None:
        cause = f"JAVA_HOME is {home}, which has no bin/java" if home else "none is on the PATH"
        raise InputError(f"Spark needs Java, but {cause}. {_REMEDY}")
    command = [java, "-XshowSettings:properties", "-version"]
    banner = subprocess.run(command, capture_output=True, check=False).stderr.decode(
        errors="replace"
    )
    version = re.search(r'version "(?:1\.)?(\d+)', banner)
    if version is None:
        raise InputError(f"Spark needs Java, but {java} does not run. {_REMEDY}")
    # Spark 3.5 starts on a newer Java, but its Arrow then fails.
    supported = range(8, 18) if pyspark.__version__.startswith("3.") else range(17, 100)
    if int(version[1]) not in supported:
        raise InputError(
            f"PySpark {pyspark.__version__} cannot run on Java {version[1]}. {_REMEDY}"
        )
    return dict(re.findall(r"^ +(\S+) = (.*)", banner, re.M))
