"""Waiting without a model, on a page, a check, an event or a reply. Start at `watches.py`."""
