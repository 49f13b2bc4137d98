"""The HTTP API, the pages and who gets in."""
