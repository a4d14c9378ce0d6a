"""Saved models and their file format. No Spark."""
