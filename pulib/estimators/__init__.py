"""The scikit-learn classes. No Spark."""
