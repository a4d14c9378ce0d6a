"""Text to terms: normalising, segmenting and counting. No Spark."""
