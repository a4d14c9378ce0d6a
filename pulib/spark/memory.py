"""How large a heap the JVM of local mode may have."""

from collections.abc import Iterator
from pathlib import Path

import psutil

_SHARE = 0.3  # The rest is for Python: the driver, and a worker for each core.
_USUAL_LEAST, _SPARKS_LEAST = 1024, 512


def heap_megabytes(root: Path = Path("/")) -> int:
    total = min([psutil.virtual_memory().total, *_container_limits(root)]) >> 20
    return max(int(total * _SHARE), min(_USUAL_LEAST, total // 2), _SPARKS_LEAST)


def _container_limits(root: Path) -> Iterator[int]:
    """Of this process's control group and those above it. psutil tells only the host's memory."""
    groups = root / "proc/self/cgroup"
    for line in groups.read_text().splitlines() if groups.exists() else ():
        _, controllers, path = line.split(":", 2)
        name = "memory.limit_in_bytes" if controllers else "memory.max"  # Versions 1 and 2.
        group = Path(path.lstrip("/"))
        for folder in (group, *group.parents):
            file = root / "sys/fs/cgroup" / controllers / folder / name
            if file.exists() and (limit := file.read_text().strip()).isdigit():
                yield int(limit)
