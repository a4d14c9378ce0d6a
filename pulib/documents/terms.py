"""The terms that are most typical of each topic's examples."""

from operator import itemgetter

from pyspark.sql import Window
from pyspark.sql import functions as F

from pulib.record.terms import TopicTerms
from pulib.storage.location import Location, literal

_SHOWN = 15


def most_typical_terms(folder: Location, topics: list[str]) -> dict[str, TopicTerms]:
    """From the table that `pulib terms` wrote in `folder`."""
    typical = folder.session.spark.read.parquet(literal(folder.uri)).where("direction = 'positive'")
    place = F.row_number().over(Window.partitionBy("topic").orderBy(F.desc("chi2"), "term"))
    batches = folder.session.collect(typical.withColumn("place", place).where(f"place <= {_SHOWN}"))
    found = {name: TopicTerms(top_terms={}) for name in topics}
    for row in sorted((r for batch in batches for r in batch.to_pylist()), key=itemgetter("place")):
        found[row["topic"]].top_terms[row["term"]] = row["chi2"]
    return found
