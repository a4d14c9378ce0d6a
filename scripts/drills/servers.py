"""Real HDFS and S3 servers. Each runs, with its clients, in a network that has only loopback."""

import json
import os
import shutil
import subprocess
import sys
from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path

from scripts.drills import downloads
from scripts.drills.processes import QUICK_JAVA, ROOT, Program

_NAMESPACE = ["unshare", "--map-root-user", "--net", "--uts", "sh", "-ec"]
_LOOPBACK_ONLY = "hostname localhost; ip link set lo up; echo ready; exec sleep infinity"


class Store(ABC):
    """Clients may write below `root`, but can neither read nor write in `root`/closed."""

    root: str
    python = Path(sys.executable)  # The clients'.

    def __init__(self, folder: Path) -> None:
        self.folder, self.servers = folder, list[Program]()
        self.programs = [network := Program(folder / "network", [*_NAMESPACE, _LOOPBACK_ONLY])]
        network.until(lambda: "ready" in network.log)
        self._enter = ["nsenter", f"--target={network.process.pid}", "--preserve-credentials"]
        self._enter += ["--user", "--net", "--uts"]
        self.variables = {"SPARK_CONF_DIR": str(folder), "PYTHONPATH": str(ROOT)}

    def start(self, name: str, *command: object, **variables: str) -> Program:
        """A program in the store's network, with the settings of a client."""
        folder, variables = self.folder / f"{len(self.programs)}-{name}", self.variables | variables
        self.programs.append(Program(folder, [*self._enter, *command], variables=variables))
        return self.programs[-1]

    def call(self, *command: object, **variables: str) -> None:
        program = self.start("setup", *command, **variables)
        assert program.process.wait() == 0, program.log

    def _serve(self, name: str, port: int, *command: object, **variables: str) -> None:
        self.servers.append(server := self.start(name, *command, **variables))
        probe = [*self._enter, "bash", "-c", f": </dev/tcp/127.0.0.1/{port}"]
        server.until(lambda: not subprocess.run(probe, capture_output=True).returncode, 0.3)

    def _configure(self, hadoop: dict[str, object], *lines: str) -> None:
        lines += tuple(f"spark.hadoop.{key} {value}" for key, value in hadoop.items())
        (self.folder / "spark-defaults.conf").write_text("\n".join(lines))

    @abstractmethod
    def set_up(self) -> None: ...

    @abstractmethod
    def start_servers(self) -> None: ...

    def kill_servers(self) -> None:
        while self.servers:
            self.servers.pop().kill()

    def close(self) -> None:
        for program in reversed(self.programs):
            program.kill()


class Hdfs(Store):
    root = "hdfs://127.0.0.1:8020/lake"

    def set_up(self) -> None:
        self.variables["HADOOP_USER_NAME"] = "pulib"  # No permission binds the servers' own user.
        self._configure({"dfs.replication": 1, "ipc.client.connect.max.retries": 1})
        for name in ("hdfs", "datanode", "static"):  # Their web pages are not among the jars.
            (self.folder / "classes/webapps" / name).mkdir(parents=True)
        self._write_site()
        self.call(*self._java("hdfs.server.namenode.NameNode"), "-format", HADOOP_USER_NAME="hdfs")
        self.start_servers()
        for words in ["-mkdir", "-p", "/lake/closed"], ["-chown", "pulib", "/lake"]:
            self.call(*self._java("fs.FsShell"), *words, HADOOP_USER_NAME="hdfs")

    def _write_site(self) -> None:
        site = {
            "fs.defaultFS": "hdfs://127.0.0.1:8020",
            "fs.permissions.umask-mode": "077",
            "hadoop.tmp.dir": self.folder / "data",
            "dfs.replication": 1,
            "dfs.webhdfs.enabled": "false",
            "dfs.namenode.safemode.extension": 0,
            "dfs.namenode.http-address": "127.0.0.1:0",
            "dfs.datanode.address": "127.0.0.1:9866",
            "dfs.datanode.http.address": "127.0.0.1:0",
            "dfs.datanode.ipc.address": "127.0.0.1:0",
        }
        rows = (f"<property><name>{k}</name><value>{v}</value></property>" for k, v in site.items())
        text = f"<configuration>{''.join(rows)}</configuration>"
        for name in ("core", "hdfs"):
            (self.folder / f"classes/{name}-site.xml").write_text(text)

    def _java(self, main: str) -> Sequence[object]:
        home = os.environ.get("JAVA_HOME")
        classes = f"{self.folder}/classes:{downloads.hdfs_jars()}/*"
        java = Path(home, "bin/java") if home else shutil.which("java")
        return [java, *QUICK_JAVA.split(), "-Xmx512m", "-cp", classes, f"org.apache.hadoop.{main}"]

    def start_servers(self) -> None:
        for name, port in (("namenode.NameNode", 8020), ("datanode.DataNode", 9866)):
            self._serve(name, port, *self._java(f"hdfs.server.{name}"), HADOOP_USER_NAME="hdfs")
        admin = self._java("hdfs.tools.DFSAdmin")
        self.call(*admin, "-safemode", "wait", HADOOP_USER_NAME="hdfs")


class S3(Store):
    root = "s3a://lake"
    _ADMIN, _USER = ("dummy-admin", "dummy-admin-secret"), ("dummy-user", "dummy-user-secret")

    def set_up(self) -> None:
        environment = downloads.pyspark_3_5()
        self.python = environment / "bin/python"
        self.variables |= {
            "SPARK_HOME": str(environment / "lib/python3.11/site-packages/pyspark"),
            "SPARK_SCALA_VERSION": "2.12",
            "AWS_EC2_METADATA_DISABLED": "true",
        }
        client = {
            "endpoint": "http://127.0.0.1:9000",
            "path.style.access": "true",
            "aws.credentials.provider": "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
            "access.key": self._USER[0],
            "secret.key": self._USER[1],
            "attempts.maximum": 1,  # Or it would wait many minutes for a server that is gone.
            "retry.limit": 1,
        }
        jars = f"spark.driver.extraClassPath {downloads.s3_jars()}/*"
        self._configure({f"fs.s3a.{key}": value for key, value in client.items()}, jars)
        self.start_servers()
        self._add_bucket_and_user()

    def _add_bucket_and_user(self) -> None:
        rules = [
            {"Effect": "Allow", "Action": "s3:*", "Resource": "arn:aws:s3:::lake*"},
            {"Effect": "Deny", "Action": "s3:*", "Resource": "arn:aws:s3:::lake/closed/*"},
        ]
        policy = self.folder / "policy.json"
        policy.write_text(json.dumps({"Version": "2012-10-17", "Statement": rules}))
        for words in (
            ["ready", "here"],
            ["mb", "here/lake"],
            ["cp", policy, "here/lake/closed/news.jsonl"],
            ["admin", "user", "add", "here", *self._USER],
            ["admin", "policy", "create", "here", "lake", policy],
            ["admin", "policy", "attach", "here", "lake", "--user", self._USER[0]],
        ):
            mc = [downloads.minio() / "mc", "--config-dir", self.folder / "mc"]
            self.call(*mc, *words, MC_HOST_here=f"http://{':'.join(self._ADMIN)}@127.0.0.1:9000")

    def start_servers(self) -> None:
        command = [downloads.minio() / "minio", "server", "--address", "127.0.0.1:9000"]
        command += ["--certs-dir", self.folder / "certs", self.folder / "data"]
        quiet = dict.fromkeys(("MINIO_UPDATE", "MINIO_CALLHOME_ENABLE", "MINIO_BROWSER"), "off")
        keys = dict(zip(("MINIO_ROOT_USER", "MINIO_ROOT_PASSWORD"), self._ADMIN, strict=True))
        self._serve("minio", 9000, *command, **quiet, **keys)
        self.servers[-1].until(lambda: "API:" in self.servers[-1].log)
