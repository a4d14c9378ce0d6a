import os

from pulib.spark.launch import class_path


def test_the_class_path_names_the_busiest_jars_that_are_there_in_order(tmp_path):
    for name in ("avro-1.jar", "scala-library-2.jar", "spark-catalyst_2.jar", "janino-3.txt"):
        (tmp_path / name).touch()
    wanted = [str(tmp_path / name) for name in ("spark-catalyst_2.jar", "scala-library-2.jar")]
    assert class_path(tmp_path).split(os.pathsep) == wanted
