"""The steps of finding documents: examples, training, scoring, drift and diagnostics."""
