"""A job's life: its start, its stages, the console, and retries."""
