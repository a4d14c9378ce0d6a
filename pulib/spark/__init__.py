"""Everything that touches Spark: the session, readers, the corpus and publishing."""
