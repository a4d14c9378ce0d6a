"""Labelled examples, trained models, their predictions and their file format. No Spark."""
