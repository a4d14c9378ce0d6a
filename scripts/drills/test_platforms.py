"""What a platform puts around a job: a metastore, no locale, another default file system."""

import itertools
import sys

import pandas as pd
import pytest

from scripts.drills.processes import ROOT, SPARK_HOME, submission
from scripts.drills.results import assert_same_result

SCORE = ROOT / "jobs/score.py"
NO_LOCALE = {"LANG": "", "LC_ALL": "", "LC_CTYPE": ""}
HIVE_SITE = """<configuration><property>
  <name>javax.jdo.option.ConnectionURL</name>
  <value>jdbc:derby:;databaseName={}/derby;create=true</value>
</property></configuration>"""


@pytest.fixture
def run(start, tmp_path):
    """Run a program to its end, each in a folder of its own, and return its log."""
    folders = (tmp_path / f"run-{number}" for number in itertools.count())

    def run(*command, submit=None, status=0, **variables):
        folder = next(folders)
        launcher = [] if submit is None else submission(folder, "local", submit)
        program = start(folder, [*launcher, *command], variables=variables)
        assert program.finish() == status, program.log[-3000:]
        assert not program.addresses or program.listened_only_on_loopback(), program.addresses
        return program.log

    return run


def test_a_table_and_a_view_of_a_hive_metastore(run, data, local_result, tmp_path):
    (tmp_path / "hive-site.xml").write_text(HIVE_SITE.format(tmp_path))
    site = {"SPARK_CONF_DIR": str(tmp_path)}

    def sql(statements):
        conf = [f"spark.sql.warehouse.dir={tmp_path}/warehouse", "spark.ui.enabled=false"]
        options = [word for each in conf for word in ("--conf", each)]
        run(SPARK_HOME / "bin/spark-sql", *options, "-e", statements, **site)

    def score(table, status=0):
        job = [SCORE, "--model", local_result("auto") / "model", "--input", f"table:lake.{table}"]
        job += ["--where", "dt = '2027-01-02'", "--output", tmp_path / table]
        return run(*job, submit={}, status=status, **site)

    sql(f"""
        CREATE DATABASE lake;
        CREATE TABLE lake.news (id bigint, text string) PARTITIONED BY (dt string)
            STORED AS PARQUET;
        INSERT INTO lake.news PARTITION (dt = '2027-01-02') SELECT * FROM parquet.`{data}/news`;
        INSERT INTO lake.news PARTITION (dt = '2027-01-03') VALUES (-1, 'Another day.');
        CREATE VIEW lake.few AS SELECT * FROM lake.news WHERE id < 100 AND length(text) > 0
    """)
    score("news")
    assert_same_result(tmp_path / "news", local_result("auto"))
    assert "Read 100 documents" in score("few")
    assert "already done" in score("few")
    sql("ALTER VIEW lake.few AS SELECT * FROM lake.news WHERE id < 200 AND length(text) > 0")
    assert "result of another run" in score("few", status=2)


def test_japanese_with_no_locale(run, data, local_result, tmp_path):
    news = pd.read_parquet(data / "news")[:100].assign(cat=["天気", "経済"] * 50)
    news.to_parquet(tmp_path / "記事.parquet")
    job = [SCORE, "--model", local_result("auto") / "model", "--input", tmp_path / "記事.parquet"]
    job += ["--where", "cat = '天気'", "--overwrite", "--output", tmp_path / "out"]

    assert "Set LC_ALL=C.UTF-8" in run(*job, submit={}, status=2, **NO_LOCALE)
    assert not (tmp_path / "out").exists()
    assert "Read 50 documents" in run(*job, submit={}, **NO_LOCALE | {"LC_ALL": "C.UTF-8"})
    assert "Read 50 documents" in run(sys.executable, *job, **NO_LOCALE | {"LC_ALL": "C"})


def test_the_demo_where_the_default_file_system_is_not_the_local_disk(run, tmp_path):
    conf = {
        "spark.hadoop.fs.defaultFS": "viewfs://lake/",
        "spark.hadoop.fs.viewfs.mounttable.lake.link./results": tmp_path.as_uri(),
    }
    run(ROOT / "jobs/demo.py", "--output", "/results/demo", submit=conf)
    assert pd.read_parquet(tmp_path / "demo/scores")["positive"].any()
