"""Paths on any file system, the folder walker, and publishing."""
