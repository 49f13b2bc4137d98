"""Read-only queries for people: the console, the commands and the metrics."""
