"""One turn, from claimed inputs to the result that is committed. Start at `dispatcher.py`."""
