"""The review page: a local server that asks, records and refits, with no Spark."""
