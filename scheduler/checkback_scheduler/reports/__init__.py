"""Read-only queries for the console, the commands and the metrics, and a few for turns."""
