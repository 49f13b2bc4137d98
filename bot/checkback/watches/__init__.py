"""Waiting without a model, on a page, a check or an event. Start at `watches.py`."""
