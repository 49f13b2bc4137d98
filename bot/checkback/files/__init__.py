"""Attached files: what is stored of one, reading it for a model, and reading it again later."""
