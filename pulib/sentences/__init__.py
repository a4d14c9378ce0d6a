"""The steps of the sentence commands."""
