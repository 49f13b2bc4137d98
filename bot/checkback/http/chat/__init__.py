"""The web chat: its page, its live updates, and the sample deploy of `dev`."""
