"""The typed record that is run.json. No Spark."""
