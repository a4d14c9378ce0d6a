"""report.html: one offline page, drawn from run.json's record alone. No Spark."""

from pulib.report.page import render

__all__ = ["render"]
