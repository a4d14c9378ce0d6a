"""The commands that find sentences by their role."""
