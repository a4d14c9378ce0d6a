"""The learning methods, written against `Corpus`. No Spark and no I/O."""
