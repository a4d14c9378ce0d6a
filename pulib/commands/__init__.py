"""One module for each command: read, learn, write."""
