"""Reaching a thread through its channel: finding that channel, posting, and acknowledging."""
