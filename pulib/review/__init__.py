"""Asking a person: drawing rows from a run, sheets, and what the answers measure."""
